//! A condition's responses in the usual few numbers (accuracy, and quantiles and means of correct and error
//! times), and Ratcliff's quantile chi-square between such a summary and a model's prediction.

use crate::statistics::mean;

/// The probabilities at which reaction-time distributions are summarised.
pub const PROBABILITIES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

/// The `probability` quantile of values in ascending order, interpolated as by R's default (type 7).
pub fn quantile(sorted: &[f64], probability: f64) -> Option<f64> {
    let last = sorted.len().checked_sub(1)?;
    let place = probability.clamp(0.0, 1.0) * last as f64;
    let below = place as usize;
    Some(sorted[below] + place.fract() * (sorted[last.min(below + 1)] - sorted[below]))
}

/// The responses of one kind, correct or error, in a condition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Latencies {
    /// Times at [`PROBABILITIES`].
    pub quantiles: Option<[f64; 5]>,
    pub mean: Option<f64>,
}

impl Latencies {
    pub fn of(mut times: Vec<f64>) -> Self {
        times.sort_unstable_by(f64::total_cmp);
        let quantiles =
            (!times.is_empty()).then(|| PROBABILITIES.map(|p| quantile(&times, p).unwrap_or(0.0)));
        Self { quantiles, mean: mean(&times) }
    }
}

/// One condition's responses, human or simulated.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub trials: usize,
    pub accuracy: f64,
    pub correct: Latencies,
    pub error: Latencies,
}

impl Summary {
    /// Summarises trials given as (correct, time). `None` if there are none.
    pub fn of(trials: impl IntoIterator<Item = (bool, f64)>) -> Option<Self> {
        let (correct, error) = split(trials);
        let trials = correct.len() + error.len();
        (trials > 0).then(|| Self {
            trials,
            accuracy: correct.len() as f64 / trials as f64,
            correct: Latencies::of(correct),
            error: Latencies::of(error),
        })
    }

    /// Σ N (observed − predicted)² / predicted, over the bins that the observed quantiles bound.
    ///
    /// `cdf(correct, time)` is the predicted probability of that kind of response by `time`, which may be
    /// infinite. A kind with no quantiles, or too few trials to estimate them, is a single bin.
    pub fn chi_square(&self, cdf: impl FnMut(bool, f64) -> f64) -> f64 {
        self.residuals(cdf).iter().map(|residual| residual * residual).sum()
    }

    /// The signed square roots of the terms of [`Self::chi_square`].
    pub fn residuals(&self, mut cdf: impl FnMut(bool, f64) -> f64) -> Vec<f64> {
        // Keeps the statistic finite where a model predicts an empty bin.
        const SMALLEST_SHARE: f64 = 1e-5;
        let mut residuals = Vec::new();
        for correct in [true, false] {
            let (share, edges) = self.bins(correct);
            let inner = edges.iter().copied().zip(PROBABILITIES);
            let mut below = (0.0, 0.0);
            for (edge, probability) in inner.chain([(f64::INFINITY, 1.0)]) {
                let through = (share * probability, cdf(correct, edge));
                let (observed, predicted) = (through.0 - below.0, through.1 - below.1);
                residuals.push(
                    (observed - predicted) * (self.trials as f64 / predicted.max(SMALLEST_SHARE)).sqrt(),
                );
                below = through;
            }
        }
        residuals
    }

    /// Whether the errors' times are known by their mean alone, as in many published tables.
    pub fn has_only_mean_error(&self) -> bool {
        self.error.quantiles.is_none() && self.error.mean.is_some() && self.correct.quantiles.is_some()
    }

    /// One more residual for the chi-square of such a summary: the z-score of its mean error time.
    /// Errors are taken to be as spread out as correct responses.
    pub fn mean_error_residual(&self, predicted: Option<f64>) -> f64 {
        // The distance from the .1 to the .9 quantile, in standard deviations of a typical skewed distribution.
        const SPREAD: f64 = 2.3;
        match (self.has_only_mean_error(), self.error.mean.zip(predicted), self.correct.quantiles) {
            (true, Some((observed, predicted)), Some([first, .., last])) if last > first => {
                (self.trials as f64 * (1.0 - self.accuracy)).sqrt() * SPREAD * (observed - predicted)
                    / (last - first)
            }
            _ => 0.0,
        }
    }

    /// The number of bins in [`Self::chi_square`], less one because their shares sum to 1.
    pub fn degrees_of_freedom(&self) -> usize {
        self.bins(true).1.len() + self.bins(false).1.len() + 1
    }

    /// The share of trials of one kind, and the edges between its bins.
    fn bins(&self, correct: bool) -> (f64, &[f64]) {
        const FEWEST_TRIALS: f64 = 10.5;
        let (share, latencies) =
            if correct { (self.accuracy, &self.correct) } else { (1.0 - self.accuracy, &self.error) };
        match &latencies.quantiles {
            Some(edges) if share * self.trials as f64 > FEWEST_TRIALS => (share, edges),
            _ => (share, &[]),
        }
    }
}

/// The times of the correct responses and of the errors.
pub(crate) fn split(trials: impl IntoIterator<Item = (bool, f64)>) -> (Vec<f64>, Vec<f64>) {
    let (mut correct, mut error) = (Vec::new(), Vec::new());
    for (is_correct, time) in trials {
        if is_correct { &mut correct } else { &mut error }.push(time);
    }
    (correct, error)
}

/// Where the increasing function `cdf` reaches `target`, between `low` and `high`.
pub(crate) fn invert(cdf: impl Fn(f64) -> f64, target: f64, mut low: f64, mut high: f64) -> f64 {
    for _ in 0..40 {
        let middle = low.midpoint(high);
        if cdf(middle) < target { low = middle } else { high = middle }
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_r() {
        let latencies = Latencies::of(vec![700.0, 400.0, 500.0, 1200.0]);
        for (found, expected) in latencies.quantiles.unwrap().iter().zip([430.0, 490.0, 600.0, 750.0, 1050.0])
        {
            assert!((found - expected).abs() < 1e-9);
        }
        assert_eq!(Latencies::of(Vec::new()), Latencies::default());
    }

    #[test]
    fn chi_square_matches_a_worked_example() {
        // 101 correct responses spread evenly over [0, 1], and 4 errors, which make one bin.
        let trials = (0..=100).map(|i| (true, f64::from(i) / 100.0)).chain([(false, 0.5); 4]);
        let observed = Summary::of(trials).unwrap();
        let uniform = |accuracy: f64| {
            move |correct: bool, time: f64| time.min(1.0) * if correct { accuracy } else { 1.0 - accuracy }
        };
        assert!(observed.chi_square(uniform(101.0 / 105.0)) < 1e-12);
        let expected = (101.0f64 - 84.0).powi(2) / 84.0 + (4.0f64 - 21.0).powi(2) / 21.0;
        assert!((observed.chi_square(uniform(0.8)) - expected).abs() < 1e-9);
        assert_eq!(observed.degrees_of_freedom(), 6);
    }
}
