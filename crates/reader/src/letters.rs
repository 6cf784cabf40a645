//! Noisy samples of a letter string, and the likelihood of every letter at every position (A1 to A6).
//!
//! A letter is a vector with one feature at 1 and the rest at 0. In the product A6 the letters differ only
//! in that feature, so after t samples whose sum on it is S, a letter's log-likelihood is (S − t/2) / σ²,
//! plus a term that all share.

use diana_behaviour::Noise;

use crate::parameters::SamplingNoise;

/// How many looks at the evidence are computed together, one in each vector lane.
pub(crate) const LOOKS: usize = diana_simd::MAX_LANES;

/// No probability is computed from fewer samples, because σ is too poorly estimated before then.
pub(crate) const FIRST_LOOK: u32 = 10;

/// The samples of one trial.
pub(crate) struct Sampler {
    sigma: f64,
    /// The number of samples from one look to the next.
    stride: u32,
    kind: SamplingNoise,
    noise: Noise,
    taken: u32,
    /// For each position and letter, the sum of the standard normal deviates so far and of their squares.
    sums: Vec<(f64, f64)>,
}

impl Sampler {
    pub fn new(features: usize, sigma: f64, stride: u32, kind: SamplingNoise, noise: Noise) -> Self {
        Self { sigma, stride, kind, noise, taken: 0, sums: vec![(0.0, 0.0); features] }
    }

    /// Takes the samples of the next [`LOOKS`] looks at the letters `shown`, and returns their running count.
    /// Fills `log_likelihoods`, which is indexed by position, letter and look.
    pub fn advance(&mut self, shown: &[usize], log_likelihoods: &mut [f32]) -> [u32; LOOKS] {
        let first = if self.taken == 0 { FIRST_LOOK } else { self.taken + self.stride };
        let counts: [u32; LOOKS] = std::array::from_fn(|look| first + look as u32 * self.stride);
        let mut new = [self.stride; LOOKS];
        new[0] = first - self.taken;
        let (times, spreads) = (counts.map(f64::from), new.map(|samples| f64::from(samples).sqrt()));
        let (alphabet, sigma, precision) = (self.sums.len() / shown.len(), self.sigma, self.sigma.powi(-2));
        let mut noise = self.noise.clone();

        let features = self.sums.iter_mut().zip(log_likelihoods.chunks_exact_mut(LOOKS));
        for (feature, (sums, looks)) in features.enumerate() {
            let signal = if shown[feature / alphabet] == feature % alphabet { 0.5 } else { -0.5 };
            let (mut sum, mut squares) = *sums;
            match self.kind {
                SamplingNoise::Known => {
                    for look in 0..LOOKS {
                        sum += spreads[look] * noise.normal();
                        looks[look] = ((signal * times[look] + sigma * sum) * precision) as f32;
                    }
                }
                SamplingNoise::Estimated => {
                    for look in 0..LOOKS {
                        for deviate in (0..new[look]).map(|_| noise.normal()) {
                            (sum, squares) = (sum + deviate, squares + deviate * deviate);
                        }
                        let time = times[look];
                        let known_over_estimated = time * (time - 1.0) / (time * squares - sum * sum);
                        looks[look] =
                            ((signal * time + sigma * sum) * precision * known_over_estimated) as f32;
                    }
                }
            }
            *sums = (sum, squares);
        }
        (self.noise, self.taken) = (noise, counts[LOOKS - 1]);
        counts
    }
}

#[cfg(test)]
mod tests {
    use diana_behaviour::{Seed, mean, standard_deviation};

    use super::*;

    #[test]
    fn likelihood_ratios_are_those_of_the_appendix() {
        let (sigma, samples) = (3.0, FIRST_LOOK as usize + LOOKS - 1);
        let mut found = [0.0; 3 * LOOKS];
        Sampler::new(3, sigma, 1, SamplingNoise::Estimated, Seed::new(1).noise()).advance(&[1], &mut found);

        let mut noise = Seed::new(1).noise();
        let features = [0.0, 1.0, 0.0].map(|value| {
            let drawn: Vec<f64> = (0..samples).map(|_| value + sigma * noise.normal()).collect();
            (mean(&drawn).unwrap(), standard_deviation(&drawn).unwrap() / (samples as f64).sqrt())
        });
        let likelihood = |letter: usize| -> f64 {
            let height = |(feature, &(mean, error)): (usize, &(f64, f64))| {
                (-(mean - f64::from(feature == letter)).powi(2) / (2.0 * error * error)).exp() / error
            };
            features.iter().enumerate().map(height).product()
        };
        for letter in [1, 2] {
            let ratio = f64::from(found[(letter + 1) * LOOKS - 1] - found[LOOKS - 1]);
            assert!((ratio - (likelihood(letter) / likelihood(0)).ln()).abs() < 1e-5);
        }
    }
}
