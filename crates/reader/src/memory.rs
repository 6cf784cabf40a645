//! The lexicon as the reader retrieves it on one trial, with noise on every word's frequency.
//!
//! Norris suggests that such noise would give slow errors, by sometimes leaving a word with no frequency at
//! all. A word like that is forgotten: for that trial it is one of the nonwords.

use diana_behaviour::Noise;
use diana_simd::exp;
use pulp::{Arch, Simd, WithSimd};

use crate::parameters::Parameters;
use crate::vocabulary::Words;

#[derive(Default)]
pub(crate) struct Memory {
    /// For each word. They sum to 1.
    pub priors: Vec<f32>,
    /// For each word, 1, or 0 if it is forgotten.
    pub known: Vec<f32>,
    /// How many words are known, and the sum of their `rewrites`.
    pub known_words: f64,
    pub known_rewrites: f64,
    /// The prior that a word with a count of zero would have.
    pub rarest: f32,
}

impl Memory {
    pub fn retrieve(&mut self, words: &Words, parameters: &Parameters, mut noise: Noise, arch: Arch) {
        let [power, frequency_sd, retrieval_sd] =
            [parameters.frequency_power, parameters.frequency_sd, parameters.retrieval_sd]
                .map(|value| value as f32);
        let is_constant = frequency_sd == 0.0 && retrieval_sd == 0.0;
        if is_constant && !self.priors.is_empty() {
            return;
        }
        self.priors.resize(words.entries.len(), 0.0);
        self.known.resize(words.entries.len(), 0.0);
        let (mut known_words, mut known_rewrites) = (0, 0);
        let slots = self.priors.iter_mut().zip(&mut self.known);
        for ((prior, known), (&log_count, entry)) in slots.zip(words.log_counts.iter().zip(&words.entries)) {
            let deviate = noise.normal() as f32;
            let is_known = u32::from(log_count + retrieval_sd * deviate >= 0.0);
            *known = is_known as f32;
            *prior = power * log_count + frequency_sd * deviate - 1000.0 * (1.0 - *known);
            known_words += is_known;
            known_rewrites += is_known * entry.rewrites as u32;
        }
        (self.known_words, self.known_rewrites) = (known_words.into(), known_rewrites.into());
        arch.dispatch(Normalise(self));
    }
}

/// Turns log priors into priors that sum to 1, in place. A known word's stays well above the sums' floor.
struct Normalise<'a>(&'a mut Memory);

impl WithSimd for Normalise<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const SMALLEST_PRIOR: f32 = 1e-14;
        let (vectors, rest) = S::as_mut_simd_f32s(&mut self.0.priors);
        let mut largest = simd.splat_f32s(rest.iter().copied().fold(f32::MIN, f32::max));
        for vector in &*vectors {
            largest = simd.max_f32s(largest, *vector);
        }
        let largest = simd.reduce_max_f32s(largest);
        let mut sum = simd.splat_f32s(0.0);
        for vector in vectors {
            *vector = exp(simd, simd.sub_f32s(*vector, simd.splat_f32s(largest)));
            sum = simd.add_f32s(sum, *vector);
        }
        rest.iter_mut().for_each(|value| *value = (*value - largest).exp());
        let scale = 1.0 / (simd.reduce_sum_f32s(sum) + rest.iter().sum::<f32>());
        self.0.rarest = ((-largest).min(0.0).exp() * scale).max(SMALLEST_PRIOR);
        for (value, known) in self.0.priors.iter_mut().zip(&self.0.known) {
            *value = known * (*value * scale).max(SMALLEST_PRIOR);
        }
    }
}
