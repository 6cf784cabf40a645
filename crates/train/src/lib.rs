//! Corpora, Baum-Welch training, state tying and speaker adaptation.

mod adapt;
mod aligner;
mod baum_welch;
mod bigram;
mod checkpoint;
pub mod corpus;
mod dataset;
mod duration;
mod estimate;
mod flat_start;
mod forced;
mod held_out;
mod lda;
mod linalg;
mod loading;
mod mllr;
mod mmi;
mod moments;
mod occupancy;
mod progress;
mod recipe;
mod splitting;
mod tokens;
mod trainer;
mod transform;
mod tying;
mod unsupervised;

pub use adapt::{Adaptation, Adapted};
pub use checkpoint::Checkpoint;
pub use dataset::Dataset;
pub use forced::{AlignedRecording, ForcedAligner};
pub use held_out::{Fold, SetDefaults, SpokenWord};
pub use loading::Copies;
pub use progress::{Progress, Quiet};
pub use recipe::Recipe;
pub use trainer::Training;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] diana_formats::Error),
    #[error(
        "can't keep the features in a temporary file: {0}. Free some space, or set TMPDIR (on Windows, TEMP) to another disk"
    )]
    Scratch(std::io::Error),
    #[error("the lexicon's phones can't be trained: {0}")]
    PhoneSet(String),
    #[error("the recordings gave no usable model: {0}. Check them with `diana validate`, or add more")]
    Degenerate(String),
}

pub static HOOK: std::sync::OnceLock<Box<dyn Fn(&diana_acoustic::Model) + Send + Sync>> =
    std::sync::OnceLock::new();
pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(format!("K_{name}")).map_or(default, |value| value.parse().unwrap())
}
