//! A share of successes, with Wilson's confidence interval.

use std::fmt;

/// Shown as `91.0% of 1471 (95% CI 89.4 to 92.4)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Proportion {
    pub successes: usize,
    pub trials: usize,
}

impl Proportion {
    pub fn add(&mut self, success: bool) {
        self.successes += usize::from(success);
        self.trials += 1;
    }

    pub fn share(self) -> Option<f64> {
        (self.trials > 0).then(|| self.successes as f64 / self.trials as f64)
    }

    /// The 95% interval, which stays within 0 and 1 however few the trials.
    pub fn interval(self) -> Option<(f64, f64)> {
        const Z: f64 = 1.959_964;
        let (share, spread) = (self.share()?, Z * Z / self.trials as f64);
        let half_width = (spread * (share * (1.0 - share) + spread / 4.0)).sqrt();
        let bound = |side: f64| ((share + spread / 2.0 + side) / (1.0 + spread)).clamp(0.0, 1.0);
        Some((bound(-half_width), bound(half_width)))
    }
}

impl fmt::Display for Proportion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((share, (low, high))) = self.share().zip(self.interval()) else {
            return f.write_str("none");
        };
        write!(
            f,
            "{:.1}% of {} (95% CI {:.1} to {:.1})",
            100.0 * share,
            self.trials,
            100.0 * low,
            100.0 * high
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_that_of_prop_test_in_r() {
        // prop.test(8, 10, correct = FALSE)
        assert_eq!(
            super::Proportion { successes: 8, trials: 10 }.to_string(),
            "80.0% of 10 (95% CI 49.0 to 94.3)"
        );
    }
}
