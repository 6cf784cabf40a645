//! Fitting the reader to lexical decisions, by the quantile chi-square.
//!
//! Three parameters shape the evidence itself, and each try at them needs a simulation; the rest only read
//! it. So an outer search over the three runs on quick sketches, with an inner search on each one's stored
//! paths. A last inner search then runs on exact trials. Every simulation uses the same random numbers.

use diana_behaviour::{Bounded, Optimiser, Summary, log_odds, probability};
use rayon::prelude::*;

use crate::parameters::{Parameter, Parameters};
use crate::paths::{Fidelity, Paths};
use crate::posterior::Unreadable;
use crate::trial::Reader;

/// A condition's letter strings, and how people responded to them. Times are in milliseconds.
#[derive(Clone, Debug)]
pub struct Condition {
    pub stimuli: Vec<String>,
    pub observed: Summary,
}

#[derive(Clone, Debug)]
pub struct FitOptions {
    /// The parameters that keep the reader's values.
    pub fixed: Vec<Parameter>,
    /// Simulated trials for each condition in the last search. Sketches have a quarter as many.
    pub trials: usize,
    /// The most sketches that the outer search may simulate.
    pub sketches: usize,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub parameters: Parameters,
    pub chi_square: f64,
    /// For each condition, from the trials that were fitted.
    pub predicted: Vec<Summary>,
}

const EVIDENCE: [Parameter; 4] = [Parameter::RETRIEVAL_SD, Parameter::NEAR_SHARE, Parameter::FREQUENCY_SD, Parameter::FREQUENCY_POWER];

const DECISION: [Parameter; 7] = [
    Parameter::YES,
    Parameter::NO,
    Parameter::SIGMA_SD,
    Parameter::BIAS_RANGE,
    Parameter::NON_DECISION,
    Parameter::NON_DECISION_RANGE,
    Parameter::MS_PER_SAMPLE,
];

impl Reader<'_> {
    /// Fits from this reader's parameters, calling `progress` with the chi-square after each simulation.
    ///
    /// # Panics
    /// If a condition has no stimuli, or no trials are asked for.
    pub fn fit(&self, conditions: &[Condition], options: &FitOptions, mut progress: impl FnMut(f64)) -> Result<Fit, Unreadable> {
        let search = Search { reader: *self, conditions, options };
        let mut best = search.decision(self.parameters, Fidelity::Sketch)?;
        let space = Space::new(&EVIDENCE, self.parameters, &options.fixed, f64::INFINITY);
        Optimiser { evaluations: options.sketches, tolerance: 0.3, step: 0.15 }.minimise(&space.bounds, |values| {
            let Ok(tried) = search.decision(space.apply(values, best.parameters), Fidelity::Sketch) else {
                return f64::INFINITY;
            };
            let chi_square = tried.chi_square;
            progress(chi_square);
            if chi_square < best.chi_square {
                best = tried;
            }
            chi_square
        });
        let fit = search.decision(best.parameters, Fidelity::Exact)?;
        progress(fit.chi_square);
        Ok(fit)
    }
}

struct Search<'a> {
    reader: Reader<'a>,
    conditions: &'a [Condition],
    options: &'a FitOptions,
}

impl Search<'_> {
    /// Simulates once with the evidence parameters of `start`, and fits the others.
    fn decision(&self, start: Parameters, fidelity: Fidelity) -> Result<Fit, Unreadable> {
        let mut fixed = self.options.fixed.clone();
        let (trials, reach, optimiser) = match fidelity {
            Fidelity::Sketch => (self.options.trials.div_ceil(4), 2.0, Optimiser { evaluations: 400, tolerance: 0.3, step: 0.1 }),
            Fidelity::Exact => {
                fixed.push(Parameter::SIGMA_SD);
                (self.options.trials, 0.7, Optimiser { evaluations: 600, tolerance: 0.05, step: 0.05 })
            }
        };
        let space = Space::new(&DECISION, start, &fixed, reach);
        let reader = Reader { parameters: space.widest(start), ..self.reader };
        let paths = self.conditions.iter().map(|condition| Paths::simulate(&reader, &condition.stimuli, trials, fidelity));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;

        let compare = |parameters: Parameters| -> (f64, Vec<Summary>) {
            let each = paths.par_iter().zip(self.conditions).map(|(paths, Condition { observed, .. })| {
                let prediction = paths.predict(&parameters).expect("every condition has trials");
                let predicted = prediction.summary();
                let bins = observed.chi_square(|correct, ms| prediction.cdf(correct, ms));
                (bins + observed.mean_error_chi_square(predicted.error.mean), predicted)
            });
            let (chi_squares, predicted): (Vec<f64>, _) = each.unzip();
            (if parameters.check().is_ok() { chi_squares.iter().sum() } else { f64::INFINITY }, predicted)
        };
        let minimum = optimiser.minimise(&space.bounds, |values| compare(space.apply(values, start)).0);
        let parameters = space.apply(&minimum.values, start);
        let (chi_square, predicted) = compare(parameters);
        Ok(Fit { parameters, chi_square, predicted })
    }
}

/// Some parameters as the optimiser sees them, each on a scale where equal steps have similar effects.
struct Space {
    free: Vec<Parameter>,
    bounds: Vec<Bounded>,
}

impl Space {
    /// The parameters in `group` that are not fixed, each within `reach` steps of its value in `start`.
    fn new(group: &[Parameter], start: Parameters, fixed: &[Parameter], reach: f64) -> Self {
        let free: Vec<Parameter> = group.iter().copied().filter(|parameter| !fixed.contains(parameter)).collect();
        let bounds = free.iter().map(|&parameter| {
            let (low, high) = parameter.limits();
            let [here, low, high] = [start.get(parameter), low, high].map(|value| to_steps(parameter, value));
            Bounded::new(here, low.max(here - reach), high.min(here + reach))
        });
        Self { bounds: bounds.collect(), free }
    }

    fn apply(&self, steps: &[f64], mut parameters: Parameters) -> Parameters {
        for (&parameter, &steps) in self.free.iter().zip(steps) {
            let (low, high) = parameter.limits();
            parameters.set(parameter, from_steps(parameter, steps).clamp(low, high));
        }
        parameters
    }

    /// The parameters in this space under which trials last longest.
    fn widest(&self, start: Parameters) -> Parameters {
        let corner = |end: fn(&Bounded) -> f64| self.apply(&Vec::from_iter(self.bounds.iter().map(end)), start);
        let (low, high) = (corner(|bounds| bounds.low), corner(|bounds| bounds.high));
        Parameters { yes: high.yes, no: low.no, bias_range: high.bias_range, ..start }
    }
}

fn to_steps(parameter: Parameter, value: f64) -> f64 {
    match parameter {
        Parameter::YES | Parameter::NO => log_odds(value),
        Parameter::MS_PER_SAMPLE => 2.0 * value.ln(),
        Parameter::NON_DECISION | Parameter::NON_DECISION_RANGE => value / 100.0,
        Parameter::BIAS_RANGE => 4.0 * value,
        _ => value,
    }
}

fn from_steps(parameter: Parameter, steps: f64) -> f64 {
    match parameter {
        Parameter::YES | Parameter::NO => probability(steps),
        Parameter::MS_PER_SAMPLE => (steps / 2.0).exp(),
        Parameter::NON_DECISION | Parameter::NON_DECISION_RANGE => steps * 100.0,
        Parameter::BIAS_RANGE => steps / 4.0,
        _ => steps,
    }
}
