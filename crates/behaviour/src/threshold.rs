//! A two-choice decision: evidence, as log odds of yes against no, runs until it crosses a threshold.
//!
//! Trials differ in the odds that they start from and in the time spent outside the decision. Their draws
//! are kept apart from the parameters that scale them, so a fit can try many parameters on the same trials.

use crate::noise::Noise;

/// ln(p / (1 − p)).
pub fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// The inverse of [`log_odds`].
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The log odds at which to respond; `no` is below `yes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    pub yes: f64,
    pub no: f64,
}

/// A response, and when it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub yes: bool,
    /// In the evidence's own unit of time, interpolated between the points on either side.
    pub time: f64,
}

impl Thresholds {
    /// The thresholds that evidence starting from even odds must reach, on a trial whose prior is `bias`.
    #[must_use]
    pub fn less(self, bias: f64) -> Self {
        Self { yes: self.yes - bias, no: self.no - bias }
    }

    /// The first crossing by `evidence`, given as (time, log odds) and read no further than needed.
    #[inline]
    pub fn first_crossing(self, evidence: impl IntoIterator<Item = (f64, f64)>) -> Option<Crossing> {
        let mut before = None;
        evidence.into_iter().find_map(|now| self.crossing(before.replace(now), now))
    }

    /// The crossing, if any, on the way to the point `now` from a point `before` that lay between the thresholds.
    #[inline]
    pub fn crossing(self, before: Option<(f64, f64)>, now: (f64, f64)) -> Option<Crossing> {
        let yes = now.1 >= self.yes;
        (yes || now.1 <= self.no).then(|| {
            let level = if yes { self.yes } else { self.no };
            let between = |(time, odds): (f64, f64)| time + (now.0 - time) * (level - odds) / (now.1 - odds);
            Crossing { yes, time: before.map_or(now.0, between) }
        })
    }
}

/// What chance decides once for each trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrialDraw {
    start: f64,
    non_decision: f64,
}

impl TrialDraw {
    pub fn new(noise: &mut Noise) -> Self {
        Self { start: noise.centred(), non_decision: noise.centred() }
    }

    /// The starting log odds, when the prior probability of yes is uniform over `range` (under 1) around ½.
    #[inline]
    pub fn bias(self, range: f64) -> f64 {
        log_odds(0.5 + range * self.start)
    }

    /// The time outside the decision, uniform over `range` around `mean`.
    #[inline]
    pub fn non_decision(self, mean: f64, range: f64) -> f64 {
        mean + range * self.non_decision
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    const THRESHOLDS: Thresholds = Thresholds { yes: 2.0, no: -1.0 };

    #[test]
    fn the_first_crossing_is_interpolated() {
        let evidence = [(0.0, 0.0), (10.0, 1.0), (20.0, -3.0), (30.0, 5.0)];
        assert_eq!(THRESHOLDS.first_crossing(evidence), Some(Crossing { yes: false, time: 15.0 }));
        assert_eq!(THRESHOLDS.less(1.5).first_crossing(evidence), Some(Crossing { yes: true, time: 5.0 }));
        assert_eq!(THRESHOLDS.less(2.5).first_crossing(evidence), Some(Crossing { yes: true, time: 0.0 }));
        assert_eq!(THRESHOLDS.first_crossing(evidence.into_iter().take(2)), None);
    }

    #[test]
    fn the_prior_covers_its_range() {
        let mut noise = Seed::new(1).noise();
        let priors = (0..2000).map(|_| probability(TrialDraw::new(&mut noise).bias(0.9)));
        let (low, high) = priors.fold((1.0f64, 0.0f64), |(low, high), p| (low.min(p), high.max(p)));
        assert!((0.05..0.06).contains(&low) && (0.94..0.95).contains(&high));
    }
}
