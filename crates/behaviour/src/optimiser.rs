//! Minimising a cost over bounded parameters, by argmin's Nelder-Mead simplex with restarts.
//!
//! The search runs on angles, `x = low + (high − low) · (1 + sin u) / 2`, so it never leaves the bounds and
//! can still settle on one. It is deterministic.

use std::cell::RefCell;

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::neldermead::NelderMead;

/// A parameter's first guess and its limits. One whose limits are equal is fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded {
    pub start: f64,
    pub low: f64,
    pub high: f64,
}

impl Bounded {
    /// `start` is moved inside the limits if it lies outside them.
    pub fn new(start: f64, low: f64, high: f64) -> Self {
        Self { start: start.clamp(low, high), low, high }
    }

    pub fn fixed(value: f64) -> Self {
        Self::new(value, value, value)
    }

    pub fn is_free(&self) -> bool {
        self.low < self.high
    }

    fn angle(&self, value: f64) -> f64 {
        (2.0 * (value - self.low) / (self.high - self.low) - 1.0).clamp(-1.0, 1.0).asin()
    }

    fn value(&self, angle: f64) -> f64 {
        (self.low + (self.high - self.low) * (1.0 + angle.sin()) / 2.0).min(self.high)
    }
}

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optimiser {
    /// The most times that the cost is evaluated.
    pub evaluations: usize,
    /// The search ends when a restart lowers the cost by less than this.
    pub tolerance: f64,
    /// The size of the first moves, as a share of each parameter's range.
    pub step: f64,
}

impl Default for Optimiser {
    fn default() -> Self {
        Self { evaluations: 5000, tolerance: 1e-6, step: 0.1 }
    }
}

/// The best point that a search saw.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimum {
    /// Every parameter, the fixed ones included.
    pub values: Vec<f64>,
    /// Infinite if the cost was finite nowhere.
    pub cost: f64,
    pub evaluations: usize,
    /// False if the evaluations ran out first.
    pub converged: bool,
}

impl Optimiser {
    /// Minimises a cost that may be rough, as one from simulated trials is. NaN counts as infinite.
    pub fn minimise(&self, parameters: &[Bounded], cost: impl FnMut(&[f64]) -> f64) -> Minimum {
        self.restarting(parameters, cost, |search, start| {
            let corner = |axis: usize| {
                let mut corner = start.clone();
                corner[axis] -= 2.0 * self.step * start[axis].signum();
                corner
            };
            let simplex = (0..start.len()).map(corner).chain([start.clone()]).collect();
            let solver = NelderMead::new(simplex).with_sd_tolerance(self.tolerance / 4.0)?;
            // argmin panics on an error while it sets up the simplex, so the budget must outlast that.
            if search.remaining() > start.len() {
                Executor::new(search, solver).ctrlc(false).run()?;
            } else {
                return Err(Error::msg("no evaluations left"));
            }
            Ok(())
        })
    }

    /// Runs `descend` from the best point so far until it stops helping.
    fn restarting<F: FnMut(&[f64]) -> f64>(
        &self,
        parameters: &[Bounded],
        mut cost: F,
        descend: impl Fn(&Search<F>, Vec<f64>) -> Result<(), Error>,
    ) -> Minimum {
        let values: Vec<f64> = parameters.iter().map(|parameter| parameter.start).collect();
        let best =
            Minimum { cost: cost(&values).min(f64::INFINITY), values, evaluations: 1, converged: false };
        let search = Search { parameters, budget: self.evaluations, cost: cost.into(), best: best.into() };
        loop {
            let before = search.best.borrow().clone();
            let free = parameters.iter().zip(&before.values).filter(|(parameter, _)| parameter.is_free());
            let start: Vec<f64> = free.map(|(parameter, &value)| parameter.angle(value)).collect();
            let finished = start.is_empty() || descend(&search, start).is_ok();
            let improved = search.best.borrow().cost < before.cost - self.tolerance;
            if !(finished && improved) {
                let best = search.best.into_inner();
                return Minimum { converged: finished && best.cost.is_finite(), ..best };
            }
        }
    }
}

/// The cost as argmin sees it: a function of the free parameters' angles, which remembers its best point.
struct Search<'a, F> {
    parameters: &'a [Bounded],
    budget: usize,
    cost: RefCell<F>,
    best: RefCell<Minimum>,
}

impl<F> Search<'_, F> {
    fn remaining(&self) -> usize {
        self.budget.saturating_sub(self.best.borrow().evaluations)
    }
}

impl<F: FnMut(&[f64]) -> f64> CostFunction for &Search<'_, F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, angles: &Vec<f64>) -> Result<f64, Error> {
        // The solvers take differences of costs, which infinities would turn into NaN.
        const WORST: f64 = 1e100;
        if self.remaining() == 0 {
            return Err(Error::msg("no evaluations left"));
        }
        let mut values: Vec<f64> = self.parameters.iter().map(|parameter| parameter.start).collect();
        let free = self.parameters.iter().zip(&mut values).filter(|(parameter, _)| parameter.is_free());
        for ((parameter, value), &angle) in free.zip(angles) {
            *value = parameter.value(angle);
        }
        let cost = self.cost.borrow_mut()(&values);
        let mut best = self.best.borrow_mut();
        best.evaluations += 1;
        if cost < best.cost {
            (best.values, best.cost) = (values, cost);
        }
        Ok(cost.min(WORST))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rosenbrock(x: &[f64]) -> f64 {
        x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
    }

    #[test]
    fn finds_the_bottom_of_a_curved_valley() {
        let minimum = Optimiser::default().minimise(&[Bounded::new(-1.2, -3.0, 3.0); 4], rosenbrock);
        assert!(minimum.converged && minimum.values.iter().all(|x| (x - 1.0).abs() < 0.01), "{minimum:?}");
    }

    #[test]
    fn respects_bounds_and_fixed_parameters() {
        let parameters = [Bounded::new(0.0, 0.0, 0.5), Bounded::fixed(4.0)];
        let minimum = Optimiser::default().minimise(&parameters, |x| {
            assert!((0.0..=0.5).contains(&x[0]) && x[1] == 4.0);
            rosenbrock(x)
        });
        assert!((minimum.values[0] - 0.5).abs() < 1e-4);
    }

    #[test]
    fn keeps_to_its_budget_and_survives_undefined_costs() {
        for evaluations in [1, 3, 4, 50] {
            let mut calls = 0;
            let optimiser = Optimiser { evaluations, ..Optimiser::default() };
            let minimum = optimiser.minimise(&[Bounded::new(-1.2, -3.0, 3.0); 3], |x| {
                calls += 1;
                if x[0] < -1.0 { f64::NAN } else { rosenbrock(x) }
            });
            assert!(calls <= evaluations && !minimum.converged && !minimum.cost.is_nan());
        }
    }
}
