//! Which settings a fit tries, from the values and the shares of responses that the user asked for.

use anyhow::{Context, Result};
use diana_decision::{
    Axis, Choice, Item, Parameters, Reach, Task, Values, grid, listeners_early_share, listeners_word_share,
    theta_lb_for, theta_wc_for,
};

use crate::console;
use crate::decision_options::as_option;
use crate::response_options::share;

#[derive(clap::Args)]
pub struct ShareOptions {
    /// Choose theta-lb to give this share of "word" responses: 0.5 is balanced, and `listeners` is theirs
    #[arg(long, value_name = "SHARE", value_parser = Share::parse, conflicts_with = "theta_lb")]
    pub word_share: Option<Share>,

    /// Choose theta-wc so that this share of accepted words win early: a number, or `listeners`
    #[arg(long, value_name = "SHARE", value_parser = Share::parse, conflicts_with = "theta_wc")]
    pub early_share: Option<Share>,
}

#[derive(Clone, Copy)]
pub enum Share {
    Given(f64),
    Listeners,
}

impl Share {
    fn parse(text: &str) -> Result<Self, String> {
        if text == "listeners" { Ok(Self::Listeners) } else { share(text).map(Self::Given) }
    }

    fn or_listeners(self, theirs: Option<f64>) -> Option<f64> {
        if let Self::Given(share) = self { Some(share) } else { theirs }
    }
}

pub struct Plan {
    base: Parameters,
    pub axes: Vec<(Axis, Values)>,
    pub settings: Vec<Parameters>,
    pub reach: Reach,
}

impl Plan {
    pub fn new(base: Parameters, mut axes: Vec<(Axis, Values)>, shares: &ShareOptions) -> Result<Self> {
        if axes.iter().all(|(_, values)| values.points().len() == 1) {
            // Without 3^phones there are far fewer nats for β to weigh.
            let counts_pseudowords = (base.task, base.choice) == (Task::LexicalDecision, Choice::Count);
            // The thresholds' ranges follow the model's own, and so the scale of its scores.
            let ranges = [
                (Axis::Gamma, 10.0, true),
                (
                    Axis::ThetaLb,
                    2.0 * base.theta_lb.max(50.0),
                    shares.word_share.is_none() && base.task == Task::LexicalDecision,
                ),
                (Axis::ThetaWc, 2.0 * base.theta_wc.max(20.0), shares.early_share.is_none()),
                (Axis::Beta, if counts_pseudowords { 100.0 } else { 400.0 }, true),
            ];
            for (axis, high, is_free) in ranges {
                if is_free && axes.iter().all(|(given, _)| *given != axis) {
                    axes.push((axis, Values::Between(0.0, high)));
                }
            }
        }
        let settings = grid(&base, &axes).map_err(as_option)?;
        Ok(Self { reach: Reach::of(&settings[0], &settings), base, axes, settings })
    }

    /// Gives each setting the thresholds that yield the shares asked for. True if that widens the reach.
    pub fn settle_shares(&mut self, items: &[Item], shares: &ShareOptions) -> Result<bool> {
        if let Some(share) = shares.word_share {
            let share = share.or_listeners(listeners_word_share(items).share());
            let theta_lb =
                share.and_then(|share| theta_lb_for(share, items.iter().map(|item| &item.evidence)));
            let theta_lb = theta_lb.context("no fitted item can set --word-share")?;
            self.settings.iter_mut().for_each(|setting| setting.theta_lb = theta_lb);
        }
        let Some(share) = shares.early_share else { return Ok(false) };
        let share = share.or_listeners(listeners_early_share(items, self.base.execution_ms).share());
        let words = || items.iter().filter(|item| item.is_word).map(|item| &item.evidence);
        for alike in self.settings.chunk_by_mut(|a, b| (a.gamma, a.theta_lb) == (b.gamma, b.theta_lb)) {
            let theta_wc = share.and_then(|share| theta_wc_for(share, words(), &alike[0]));
            // A θ_lb that accepts no word leaves nothing to choose by, and θ_wc as it was.
            alike.iter_mut().for_each(|setting| setting.theta_wc = theta_wc.unwrap_or(setting.theta_wc));
        }
        // θ_wc gives its share only at the γ and θ_lb that it was chosen for, so those stay on the grid.
        for (_, values) in
            self.axes.iter_mut().filter(|(axis, _)| matches!(axis, Axis::Gamma | Axis::ThetaLb))
        {
            *values = Values::List(values.points());
        }
        let decoded = std::mem::replace(&mut self.reach, Reach::of(&self.settings[0], &self.settings));
        Ok(self.reach.window > decoded.window)
    }

    pub fn warn_of_limits(&self, best: &Parameters) {
        for (axis, values) in &self.axes {
            if let (&Values::Between(low, high), Some(value)) = (values, axis.get(best))
                && value > high - 0.01 * (high - low)
            {
                let (name, option, wider) = (axis.name(), axis.name().replace('_', "-"), 2.0 * high - low);
                console::warn(format_args!(
                    "the best {name} is at the top of its range. Try --{option} {low:.0}:{wider:.0}"
                ));
            }
        }
    }
}
