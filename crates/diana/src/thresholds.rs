//! Sets a model's default thresholds, which depend on the scale of its scores, from words that it was not trained on.

use diana_acoustic::{Model, Scorer};
use diana_decision::{Evidence, ParameterFile, Parameters, Reach, theta_lb_for, theta_wc_for};
use diana_decode::Decoder;
use diana_features::FRAME_MS;
use diana_lexicon::{Lexicon, WordId};
use diana_train::{FEWEST_WORDS, Fold, SpokenWord};
use rayon::prelude::*;

use crate::listener::gather;

/// Listeners accept about this share of words, and answer this share before the word is over.
const ACCEPTED: f64 = 0.92;
const EARLY: f64 = 0.25;

/// Decoded words, which may be pooled over the folds of a cross-validation.
#[derive(Default)]
pub struct HeldOutWords {
    words: Vec<Evidence>,
}

impl HeldOutWords {
    /// Decodes a fold's words with its model, against the `vocabulary` of a lexicon that is fitted to it.
    pub fn add(&mut self, Fold { model, words }: &Fold, lexicon: &Lexicon, vocabulary: &[WordId]) {
        let scorer = Scorer::new(model);
        let decoder = Decoder::for_words(&model.hmms, lexicon, vocabulary.iter().copied());
        let reach = Reach::of(&Parameters { theta_wc: 0.0, ..Parameters::default() }, []);
        let decode = |word: &SpokenWord| {
            let scores = scorer.score(&word.features(model));
            gather(&decoder.search(&scores), lexicon, &reach, scores.frames() as f64 * FRAME_MS, &[], 0.0)
        };
        self.words.par_extend(words.par_iter().filter_map(decode));
    }

    /// Stores in `model.defaults` the θ_lb that accepts 92% of the words, and the θ_wc with which 25% win early.
    /// The result is what was stored. It is `None`, and the model is as it was, if the words are too few.
    pub fn set_default_thresholds(&self, model: &mut Model) -> Option<Parameters> {
        let theta_lb = theta_lb_for(ACCEPTED, &self.words).filter(|_| self.words.len() >= FEWEST_WORDS)?;
        // Each is rounded to what a person would type, in the direction that keeps its share.
        let mut parameters =
            Parameters { theta_lb: (10.0 * theta_lb).ceil() / 10.0, ..Parameters::default() };
        let theta_wc = theta_wc_for(EARLY / ACCEPTED, &self.words, &parameters)?;
        parameters.theta_wc = (10.0 * theta_wc).floor().max(1.0) / 10.0;
        let Parameters { theta_lb, theta_wc, beta, .. } = parameters;
        let stored = serde_json::json!({"theta_lb": theta_lb, "theta_wc": theta_wc, "beta": beta});
        model.defaults.insert(ParameterFile::DIANA.to_owned(), stored);
        Some(parameters)
    }
}
