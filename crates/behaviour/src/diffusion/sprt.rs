//! Wald's sequential probability ratio test (Norris's equations 1 to 4), which links the two models.
//!
//! Each sample adds its log-likelihood ratio to a random walk. That walk is the Bayesian Reader with two
//! hypotheses on one dimension and, as its steps shrink, the diffusion model without variability across trials.

use super::Diffusion;
use crate::noise::Noise;
use crate::threshold::{Crossing, Thresholds};

/// A test of whether Gaussian samples have the mean `yes` or the mean `no`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub yes: f64,
    pub no: f64,
    /// The samples' standard deviation.
    pub sigma: f64,
    pub thresholds: Thresholds,
}

impl Sprt {
    /// ln f(sample | yes) − ln f(sample | no): one step of equation 3.
    pub fn step(&self, sample: f64) -> f64 {
        (self.yes - self.no) * (sample - self.yes.midpoint(self.no)) / self.sigma.powi(2)
    }

    /// Runs the test on at most `limit` samples whose true mean is `mean`. Time is counted in samples.
    pub fn run(&self, mean: f64, limit: u32, noise: &mut Noise) -> Option<Crossing> {
        self.thresholds.first_crossing((1..=limit).scan(0.0, |sum, count| {
            *sum += self.step(mean + self.sigma * noise.normal());
            Some((f64::from(count), *sum))
        }))
    }

    /// The diffusion model that behaves like this test, when a sample takes `seconds` and the true mean is `mean`.
    pub fn as_diffusion(&self, mean: f64, seconds: f64) -> Diffusion {
        // A Gaussian walk passes a threshold by −ζ(½) / √(2π) of a step's standard deviation, on average.
        const OVERSHOOT: f64 = 0.5826;
        let step_sd = (self.yes - self.no).abs() / self.sigma;
        let z = OVERSHOOT * step_sd - self.thresholds.no;
        let a = z + self.thresholds.yes + OVERSHOOT * step_sd;
        let in_log_odds =
            Diffusion { a, v: self.step(mean) / seconds, z, ter: 0.0, eta: 0.0, sz: 0.0, st: 0.0 };
        in_log_odds.scaled(seconds.sqrt() / step_sd)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Boundary::{Lower, Upper};
    use super::*;
    use crate::{Seed, Summary, log_odds};

    #[test]
    fn the_test_is_a_diffusion_without_variability() {
        let thresholds = Thresholds { yes: log_odds(0.9), no: log_odds(0.2) };
        let test = Sprt { yes: 1.0, no: 0.0, sigma: 8.0, thresholds };
        let mut noise = Seed::new(1).noise();
        let trials = (0..10_000).map(|_| test.run(1.0, 100_000, &mut noise).unwrap());
        let observed = Summary::of(trials.map(|crossing| (crossing.yes, crossing.time * 0.002))).unwrap();
        let misfit = |mean: f64| {
            let distribution = test.as_diffusion(mean, 0.002).distribution().unwrap();
            observed.chi_square(|yes, time| distribution.cdf(if yes { Upper } else { Lower }, time))
        };
        assert!(misfit(1.0) < 31.3, "{} on 11 degrees of freedom has p < .001", misfit(1.0));
        assert!(misfit(0.9) > 100.0, "the comparison must be able to tell a wrong drift");
    }
}
