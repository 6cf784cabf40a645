//! Random numbers that depend on the user's seed and the stimulus alone, and are the same on every platform.
//!
//! A [`Seed`] is refined step by step (run, stimulus, trial), so no trial's noise depends on which other
//! stimuli are in the run, on their order or on the number of threads.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The name of one stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(0).nth(seed)
    }

    /// The seed of this one's `index`-th trial, or of any other numbered part.
    #[must_use]
    pub fn nth(self, index: u64) -> Self {
        Self(SplitMix64::seed_from_u64(self.0 ^ index).next_u64())
    }

    /// The seed of a stimulus that is given by its bytes, such as a letter string.
    #[must_use]
    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self.nth(bytes.len() as u64), |seed, &byte| seed.nth(byte.into()))
    }

    /// The seed of a recording.
    #[must_use]
    pub fn with_samples(self, samples: &[f32]) -> Self {
        samples.iter().fold(self.nth(samples.len() as u64), |seed, sample| seed.nth(sample.to_bits().into()))
    }

    pub fn noise(self) -> Noise {
        Noise(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A stream of random numbers.
#[derive(Clone, Debug)]
pub struct Noise(Xoshiro256PlusPlus);

impl Noise {
    /// Uniform on [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform on [−½, ½): times a width, it gives a range centred on zero.
    #[inline]
    pub fn centred(&mut self) -> f64 {
        self.uniform() - 0.5
    }

    /// Standard normal.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// Normal, drawn again until it is positive. `mean` must be positive.
    pub fn positive_normal(&mut self, mean: f64, sd: f64) -> f64 {
        assert!(mean > 0.0 && sd.is_finite(), "no positive draw can be expected from N({mean}, {sd})");
        loop {
            let value = mean + sd * self.normal();
            if value > 0.0 {
                return value;
            }
        }
    }

    /// Uniform on `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::{correlation, mean, standard_deviation};

    #[test]
    fn a_stream_is_fixed_for_all_time() {
        assert_eq!(Seed::new(1).with_bytes(b"word").nth(3).noise().below(1_000_000), 990_720);
    }

    #[test]
    fn neighbouring_stimuli_and_trials_are_independent() {
        let first_draws = |text: &[u8], shift: u64| -> Vec<f64> {
            (0..4000).map(|trial| Seed::new(1).with_bytes(text).nth(trial + shift).noise().normal()).collect()
        };
        let word = first_draws(b"word", 0);
        assert!(mean(&word).unwrap().abs() < 0.05);
        assert!((standard_deviation(&word).unwrap() - 1.0).abs() < 0.05);
        for other in [first_draws(b"work", 0), first_draws(b"word", 1), first_draws(b"word\0", 0)] {
            assert!(correlation(&word, &other).unwrap().abs() < 0.05);
        }
    }
}
