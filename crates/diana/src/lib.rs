//! From recordings to simulated listeners.

mod batch;
pub mod bundled;
mod sources;

pub use batch::for_each_in_order;
pub use sources::{Sources, load_frequencies, load_lexicon, load_model};
