//! Finds the parameters with which DIANA is most like listeners: the best point of a grid, which the
//! optimiser then refines along any axis that is a continuous range.

use std::str::FromStr;

use diana_behaviour::{Bounded, Optimiser};
use serde::Serialize;

use crate::{Exclusions, Item, Measures, Parameters, Task, sweep};

/// The most settings in a grid.
const MAX_SETTINGS: usize = 50_000;
/// A correlation over fewer items than this can be anything.
pub const FEWEST_ITEMS: usize = 10;

/// A parameter that can vary without decoding again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Axis {
    Gamma,
    ThetaLb,
    ThetaWc,
    Beta,
    ThetaPw,
    HalfKnown,
    ExecutionMs,
}

impl Axis {
    /// As in a parameter file.
    pub fn name(self) -> &'static str {
        ["gamma", "theta_lb", "theta_wc", "beta", "theta_pw", "half_known", "execution_ms"][self as usize]
    }

    pub fn get(self, p: &Parameters) -> Option<f64> {
        [
            Some(p.gamma),
            Some(p.theta_lb),
            Some(p.theta_wc),
            Some(p.beta),
            p.theta_pw,
            Some(p.half_known),
            Some(p.execution_ms),
        ][self as usize]
    }

    pub fn set(self, parameters: &mut Parameters, value: f64) {
        match self {
            Self::Gamma => parameters.gamma = value,
            Self::ThetaLb => parameters.theta_lb = value,
            Self::ThetaWc => parameters.theta_wc = value,
            Self::Beta => parameters.beta = value,
            Self::ThetaPw => parameters.theta_pw = Some(value),
            Self::HalfKnown => parameters.half_known = value,
            Self::ExecutionMs => parameters.execution_ms = value,
        }
    }
}

/// The values to try along an axis. As text: `25`, `0,25,50`, `0:100:10` or the continuous `0:100`.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    List(Vec<f64>),
    Between(f64, f64),
}

impl Values {
    /// Those that a grid has.
    pub fn points(&self) -> Vec<f64> {
        const STEPS: u8 = 5;
        match *self {
            Self::List(ref values) => values.clone(),
            Self::Between(low, high) => {
                (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS)).collect()
            }
        }
    }
}

impl FromStr for Values {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || {
            "write a number, a list (0,25,50), steps (0:100:10) or a range to optimise over (0:100)"
                .to_owned()
        };
        let numbers = |separator| {
            let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
            text.split(separator).map(number).collect::<Option<Vec<f64>>>().ok_or_else(usage)
        };
        if !text.contains(':') {
            return numbers(',').map(Self::List);
        }
        match numbers(':')?[..] {
            [low, high] if low < high => Ok(Self::Between(low, high)),
            [low, high, step] if low <= high && step > 0.0 => {
                let steps = ((high - low) / step + 1e-9).floor();
                if steps >= MAX_SETTINGS as f64 {
                    return Err(format!("that is more than the limit of {MAX_SETTINGS} values"));
                }
                // Rounding keeps 3 × 0.1 from being written as 0.30000000000000004.
                Ok(Self::List(
                    (0..=steps as u32).map(|n| ((low + step * f64::from(n)) * 1e9).round() / 1e9).collect(),
                ))
            }
            _ => Err(usage()),
        }
    }
}

/// Every combination of the axes' values, with the other parameters as in `base`. γ varies slowest.
pub fn grid(base: &Parameters, axes: &[(Axis, Values)]) -> Result<Vec<Parameters>, String> {
    let mut axes: Vec<(Axis, Vec<f64>)> =
        axes.iter().map(|(axis, values)| (*axis, values.points())).collect();
    axes.sort_by_key(|&(axis, _)| axis);
    let mut settings = vec![base.clone()];
    for (axis, points) in axes {
        if settings.len() * points.len() > MAX_SETTINGS {
            return Err(format!(
                "the grid has more than the limit of {MAX_SETTINGS} settings. Take larger steps"
            ));
        }
        let moved = |setting: &Parameters, &point: &f64| {
            let mut setting = setting.clone();
            axis.set(&mut setting, point);
            setting
        };
        settings = settings
            .iter()
            .flat_map(|setting| points.iter().map(move |point| moved(setting, point)))
            .collect();
    }
    settings.iter().try_for_each(Parameters::validate).map(|()| settings)
}

/// What it means for the model's times to be like the listeners'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// The paper's criterion, which ignores how fast listeners are on the whole.
    Correlation,
    /// The times themselves must match.
    Rmse,
}

impl Objective {
    /// A negative log-likelihood per item, up to a constant: that of normal errors in log time, plus in
    /// lexical decision that of listeners who give the model's response except for lapses.
    pub fn cost(self, measures: &Measures, task: Task) -> Option<f64> {
        let unexplained = match self {
            Self::Correlation => measures.correlation.map(|r| 1.0 - r * r.abs())?,
            Self::Rmse => measures.rmse?.powi(2),
        };
        let lapses = match task {
            Task::LexicalDecision => {
                let agreement = measures.agreement?.clamp(0.5, 1.0 - 1e-12);
                -agreement * agreement.ln() - (1.0 - agreement) * (1.0 - agreement).ln()
            }
            Task::Repetition => 0.0,
        };
        (measures.compared >= FEWEST_ITEMS).then_some(0.5 * unexplained.max(1e-12).ln() + lapses)
    }
}

pub struct Fit {
    pub best: Parameters,
    /// The measures of each setting of the grid.
    pub measures: Vec<Measures>,
}

/// `settings` is the [`grid`] of `axes`. `None` if no setting leaves enough items to compare.
pub fn fit(
    items: &[Item],
    settings: &[Parameters],
    axes: &[(Axis, Values)],
    exclusions: &Exclusions,
    objective: Objective,
) -> Option<Fit> {
    let measures = sweep(items, settings, exclusions);
    let costs = settings
        .iter()
        .zip(&measures)
        .filter_map(|(setting, measures)| Some((setting, objective.cost(measures, setting.task)?)));
    let (start, _) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;

    let continuous = axes.iter().filter_map(|(axis, values)| match *values {
        Values::Between(low, high) => Some((*axis, Bounded::new(axis.get(start)?, low, high))),
        Values::List(_) => None,
    });
    let (free, bounds): (Vec<Axis>, Vec<Bounded>) = continuous.unzip();
    let setting_at = |values: &[f64]| {
        let mut setting = start.clone();
        free.iter().zip(values).for_each(|(axis, &value)| axis.set(&mut setting, value));
        setting
    };
    let cost = |values: &[f64]| {
        objective
            .cost(&sweep(items, &[setting_at(values)], exclusions)[0], start.task)
            .unwrap_or(f64::INFINITY)
    };
    let optimiser = Optimiser { evaluations: 150 * free.len().max(1), tolerance: 1e-5, step: 0.1 };
    Some(Fit { best: setting_at(&optimiser.minimise(&bounds, cost).values), measures })
}

#[cfg(test)]
mod tests {
    use diana_behaviour::{ItemResponses, Seed, correlation, rmse};

    use super::*;
    use crate::decision::tests::evidence_from;

    fn truth() -> Parameters {
        Parameters { gamma: 3.0, theta_lb: 37.0, theta_wc: 52.0, beta: 33.0, ..Parameters::default() }
    }

    /// Random races, and ten listeners who are DIANA with lapses and noisy times.
    fn simulated_listeners() -> Vec<Item> {
        let mut noise = Seed::new(2).noise();
        let item = |index: usize| {
            let rates = [(); 3].map(|()| 2.0 * noise.uniform());
            let table: Vec<[f64; 3]> =
                (1..40 + noise.below(50)).map(|frame| rates.map(|rate| rate * frame as f64)).collect();
            let evidence = evidence_from(&table, table.len(), 0.0, &truth());
            let (is_word, decision) = (!index.is_multiple_of(3), evidence.race(3.0).decide(&truth()));
            let correct =
                (0..10).filter(|_| (decision.is_word == is_word) != (noise.uniform() < 0.05)).count();
            let log_rts: Vec<f64> =
                (0..correct).map(|_| decision.rt_ms.ln() + 0.05 * noise.normal()).collect();
            let rts_ms = log_rts.iter().map(|log_rt| log_rt.exp()).collect();
            let listeners = Some(ItemResponses { trials: 10, rts_ms, log_rts, ..Default::default() });
            Item { name: index.to_string(), is_word, log_count: 0.0, evidence, listeners }
        };
        (0..600).map(item).collect()
    }

    #[test]
    fn known_parameters_are_recovered() {
        let items = simulated_listeners();
        let ranges =
            [(Axis::Gamma, 10.0), (Axis::ThetaLb, 100.0), (Axis::ThetaWc, 150.0), (Axis::Beta, 100.0)];
        let axes = ranges.map(|(axis, high)| (axis, Values::Between(0.0, high)));
        let settings = grid(&Parameters::default(), &axes).unwrap();
        for objective in [Objective::Correlation, Objective::Rmse] {
            let best = fit(&items, &settings, &axes, &Exclusions::default(), objective).unwrap().best;
            for (axis, _) in ranges {
                let error = axis.get(&best).unwrap() / axis.get(&truth()).unwrap() - 1.0;
                assert!(error.abs() < 0.1, "{objective:?} gave {best:?}");
            }
        }
    }

    #[test]
    fn a_sweep_measures_what_plain_statistics_do() {
        let (items, setting) =
            (simulated_listeners(), Parameters { theta_wc: 30.0, theta_lb: 20.0, ..Parameters::default() });
        let measures = sweep(&items, &[truth(), setting.clone()], &Exclusions::paper())[1];
        let pair = |item: &Item| {
            let race = item.evidence.race(0.0);
            let decision = race.decide(&setting);
            let is_kept =
                item.is_word && decision.is_word && race.winner?.is_correct && decision.rt_ms >= 420.0;
            is_kept.then_some((decision.rt_ms.ln(), item.listeners.as_ref()?.mean_log_rt()?))
        };
        let (model, listeners): (Vec<f64>, Vec<f64>) = items.iter().filter_map(pair).unzip();
        assert_eq!(measures.compared, model.len());
        assert!((measures.correlation.unwrap() - correlation(&model, &listeners).unwrap()).abs() < 1e-9);
        assert!((measures.rmse.unwrap() - rmse(&model, &listeners).unwrap()).abs() < 1e-9);
        let accepted = items.iter().filter(|item| item.is_word && item.evidence.difference() <= 20.0).count();
        assert_eq!(
            (measures.word_accuracy, measures.cross_table[1].iter().sum()),
            (Some(accepted as f64 / 400.0), accepted)
        );
    }

    #[test]
    fn values_are_lists_steps_or_ranges() {
        assert_eq!("-0.1:0.2:0.1".parse(), Ok(Values::List(vec![-0.1, 0.0, 0.1, 0.2])));
        assert_eq!("1, 5".parse(), Ok(Values::List(vec![1.0, 5.0])));
        assert_eq!("1:5".parse(), Ok(Values::Between(1.0, 5.0)));
        assert!(["5:1", "0:1:0", "nan", "0:1e9:1", ""].iter().all(|text| text.parse::<Values>().is_err()));
    }
}
