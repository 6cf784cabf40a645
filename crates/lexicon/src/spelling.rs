//! The one spelling under which a word is looked up.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Lower case, composed (NFC), with straight apostrophes and without invisible marks.
pub fn normalise_word(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(word);
    }
    let visible = word.replace(['\u{ad}', '\u{200b}', '\u{feff}'], "");
    Cow::Owned(visible.to_lowercase().replace(['\u{2018}', '\u{2019}', '\u{b4}'], "'").nfc().collect())
}
