//! From recordings to simulated listeners.
//!
//! | module | its job |
//! | --- | --- |
//! | [`bundled`], `sources` | the built-in English data, and loading a user's own in its place |
//! | `stimuli` | finding recordings and their labels |
//! | `listener` | samples to scores, and scores to the evidence for a decision |
//! | `bayes` | the same for the Bayesian listener |
//! | `batch` | many stimuli on every thread, in order |
//! | `study` | stimuli joined to listeners' responses |
//! | `thresholds` | a model's default thresholds |
//! | `time_course`, `paper_figures` | what is drawn for one stimulus, and for a whole run |
//!
//! From samples to a decision:
//!
//! ```
//! use diana::decision::Reach;
//! use diana::formats::Audio;
//! use diana::{Listener, Sources, Stimulus};
//!
//! # let path = &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpora/demo/words/seventeen.flac");
//! // Any mono samples will do, as `Audio { samples, sample_rate }`.
//! let audio = Audio::read(path, diana::MAX_STIMULUS_SECONDS)?;
//!
//! let (model, lexicon) = Sources::default().load()?;
//! let listener = Listener::new(model, &lexicon)?;
//! let parameters = listener.default_parameters()?;
//!
//! let stimulus = Stimulus::new(path, "seventeen", listener.lexicon());
//! let heard = listener.hear(audio, path)?;
//! let evidence = listener.search(&heard.scores, &stimulus, parameters.competitors, |search| {
//!     listener.evidence_in(search, &heard, &stimulus, &Reach::of(&parameters, []))
//! })?;
//! let race = evidence.race(parameters.gamma);
//! let decision = race.decide(&parameters);
//!
//! assert_eq!(listener.lexicon().spelling(race.winner.unwrap().word), "seventeen");
//! assert!(decision.is_word && decision.rt_ms > 400.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod bayes;
pub mod bundled;
pub mod learning;
mod listener;
mod paper_figures;
mod sources;
mod stimuli;
mod study;
mod thresholds;
mod time_course;

pub use batch::for_each_in_order;
pub use bayes::BayesianListener;
pub use listener::{Heard, Listener, MAX_STIMULUS_SECONDS};
pub use paper_figures::PaperFigures;
pub use sources::{Sources, load_frequencies, load_lexicon, load_model};
pub use stimuli::{Stimuli, Stimulus};
pub use study::{Overlap, Study};
pub use thresholds::store_default;
pub use time_course::Unfolding;
pub use {
    diana_acoustic as acoustic, diana_behaviour as behaviour, diana_decision as decision,
    diana_decode as decode, diana_formats as formats, diana_lexicon as lexicon,
};
