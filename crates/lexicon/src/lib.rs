//! Phones, pronunciations, word frequencies and competitor sets.
//!
//! - `lexicon`: [`Lexicon`], the words that a listener knows.
//! - `phone_set`: fitting a lexicon to a model's phones, or choosing the phones to train.
//!
//! ```
//! use diana_lexicon::Lexicon;
//!
//! let lexicon = Lexicon::from_pairs([("Two", "T UW1"), ("too", "T UW1")]).for_model(&["t", "uw"])?;
//! let (two, too) = (lexicon.find("two").unwrap(), lexicon.find("too").unwrap());
//! assert!(lexicon.share_pronunciation(two, too));
//! # Ok::<(), diana_lexicon::Error>(())
//! ```

mod builder;
mod error;
mod lexicon;
mod phone_set;
mod spelling;

pub use builder::{MAX_ENTRIES, MAX_PHONES, MAX_VARIANTS, MAX_WORD_PHONES};
pub use error::Error;
pub use lexicon::{Lexicon, PhoneId, PronunciationId, WordId};

pub use spelling::normalise_word;
