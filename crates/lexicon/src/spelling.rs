//! The one spelling under which a word is looked up.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Lower case, composed (NFC), with straight apostrophes.
pub fn normalise_word(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(word);
    }
    Cow::Owned(word.to_lowercase().replace(['\u{2018}', '\u{2019}'], "'").nfc().collect())
}
