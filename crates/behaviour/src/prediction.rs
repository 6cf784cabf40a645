//! The reaction-time distribution that simulated trials predict, once a uniform non-decision time is added.
//!
//! The uniform part is integrated exactly instead of sampled, so the prediction has less noise and changes
//! smoothly with the parameters, which an optimiser needs.

use crate::quantiles::{Latencies, PROBABILITIES, Summary, invert, split};

/// One condition's predicted distribution.
#[derive(Clone, Debug)]
pub struct Prediction {
    correct: Times,
    error: Times,
    range: f64,
}

impl Prediction {
    /// From trials given as (correct, time), each spread evenly over `range` centred on its time.
    /// `None` if there are no trials.
    pub fn new(trials: impl IntoIterator<Item = (bool, f64)>, range: f64) -> Option<Self> {
        let (correct, error) = split(trials);
        let prediction = Self { correct: Times::new(correct), error: Times::new(error), range };
        (prediction.trials() > 0).then_some(prediction)
    }

    /// The probability of a correct response, or of an error, by `time`. It suits [`Summary::chi_square`].
    pub fn cdf(&self, correct: bool, time: f64) -> f64 {
        if correct { &self.correct } else { &self.error }.count_by(time, self.range) / self.trials() as f64
    }

    pub fn summary(&self) -> Summary {
        Summary {
            trials: self.trials(),
            accuracy: self.cdf(true, f64::INFINITY),
            correct: self.correct.latencies(self.range),
            error: self.error.latencies(self.range),
        }
    }

    fn trials(&self) -> usize {
        self.correct.sorted.len() + self.error.sorted.len()
    }
}

#[derive(Clone, Debug)]
struct Times {
    sorted: Vec<f64>,
    /// `sums[i]` adds up the first `i` times.
    sums: Vec<f64>,
}

impl Times {
    fn new(mut sorted: Vec<f64>) -> Self {
        sorted.sort_unstable_by(f64::total_cmp);
        let mut sums = vec![0.0; sorted.len() + 1];
        for (i, time) in sorted.iter().enumerate() {
            sums[i + 1] = sums[i] + time;
        }
        Self { sorted, sums }
    }

    fn count_by(&self, time: f64, range: f64) -> f64 {
        let over = self.sorted.partition_point(|&centre| centre + range / 2.0 <= time);
        let begun = self.sorted.partition_point(|&centre| centre - range / 2.0 < time);
        if begun <= over {
            return over as f64;
        }
        let under_way = (begun - over) as f64;
        over as f64 + (under_way * (time + range / 2.0) - (self.sums[begun] - self.sums[over])) / range
    }

    fn latencies(&self, range: f64) -> Latencies {
        let (Some(first), Some(last)) = (self.sorted.first(), self.sorted.last()) else {
            return Latencies::default();
        };
        let count = self.sorted.len() as f64;
        let at = |p: f64| invert(|time| self.count_by(time, range), p * count, first - range, last + range);
        Latencies { quantiles: Some(PROBABILITIES.map(at)), mean: Some(self.sums[self.sorted.len()] / count) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Seed, rmse};

    #[test]
    fn agrees_with_sampling_the_non_decision_time() {
        let mut noise = Seed::new(1).noise();
        let trials: Vec<_> = (0..300).map(|i| (i % 5 > 0, 500.0 + 60.0 * noise.normal().exp())).collect();
        for range in [0.0, 150.0] {
            let sampled = trials.iter().cycle().take(150_000).map(|&(c, t)| (c, t + range * noise.centred()));
            let sampled = Summary::of(sampled).unwrap();
            let exact = Prediction::new(trials.clone(), range).unwrap().summary();
            assert_eq!(exact.accuracy, 0.8);
            assert!(
                rmse(&exact.correct.quantiles.unwrap(), &sampled.correct.quantiles.unwrap()).unwrap() < 2.0
            );
            assert!((exact.error.mean.unwrap() - sampled.error.mean.unwrap()).abs() < 1.0);
        }
    }
}
