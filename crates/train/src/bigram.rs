//! The phone bigram of a corpus's words, for scoring the free-phone loop as a language would.

use std::collections::BTreeSet;

use ndarray::{Array2, Axis};

use crate::dataset::Dataset;

/// Added to every pair, so that none is impossible.
const PSEUDO_COUNT: f32 = 0.1;

/// Log probabilities of the column after the row; the last index is a word's edge. Each distinct word counts once,
/// as in measures of phonotactic probability, or a few function words would decide the table.
pub fn phone_bigram(data: &Dataset) -> Array2<f32> {
    let edge = data.lexicon().phone_names().len();
    let mut counts = Array2::from_elem((edge + 1, edge + 1), PSEUDO_COUNT);
    let words: BTreeSet<_> = data.known_words().collect();
    for pronunciations in words.into_iter().map(|word| data.pronunciations(word)) {
        for phones in &pronunciations {
            let inner = || phones.iter().map(|phone| phone.index());
            for pair in [edge].into_iter().chain(inner()).zip(inner().chain([edge])) {
                counts[pair] += (pronunciations.len() as f32).recip();
            }
        }
    }
    (&counts / &counts.sum_axis(Axis(1)).insert_axis(Axis(1))).mapv(f32::ln)
}
