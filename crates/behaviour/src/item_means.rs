//! From listeners' trials to what a model is compared with: filtered, de-trended means for each item.
//!
//! A listener's speed drifts, which no model of the stimulus can predict. So each log reaction time is
//! centred on its session's mean and regressed on those of the preceding trials, and the residual is kept.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::{Regression, Responses, Trial, mean, quantile, standard_deviation};

/// Which trials count, and how their times are corrected.
#[derive(Clone, Debug, PartialEq)]
pub struct Cleaning {
    /// A response outside this range is taken for a slip, and dropped.
    pub rt_ms: RangeInclusive<f64>,
    /// A session with a lower share of correct responses is dropped.
    pub least_accuracy: f64,
    /// How many preceding trials de-trending uses. With 0, times stay as they are.
    pub lags: usize,
}

impl Default for Cleaning {
    fn default() -> Self {
        Self { rt_ms: 200.0..=4000.0, least_accuracy: 0.0, lags: 5 }
    }
}

/// The responses to one item that were kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemResponses {
    pub is_word: Option<bool>,
    pub trials: usize,
    /// The times of the correct responses, as measured.
    pub rts_ms: Vec<f64>,
    /// Their natural logarithms, de-trended.
    pub log_rts: Vec<f64>,
    /// The times of the errors, as measured.
    pub error_rts_ms: Vec<f64>,
}

impl ItemResponses {
    pub fn correct(&self) -> usize {
        self.rts_ms.len()
    }

    pub fn mean_log_rt(&self) -> Option<f64> {
        mean(&self.log_rts)
    }
}

/// The quartiles over sessions of three shares. Each is `None` if no session has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SessionQuartiles {
    pub word_share: Option<[f64; 3]>,
    pub word_accuracy: Option<[f64; 3]>,
    pub pseudoword_accuracy: Option<[f64; 3]>,
}

impl Responses {
    pub fn trial_count(&self) -> usize {
        self.sessions.iter().map(Vec::len).sum()
    }

    /// The responses to each item that has any left after cleaning, by its normalised spelling.
    pub fn by_item(&self, cleaning: &Cleaning) -> HashMap<&str, ItemResponses> {
        let sessions = self.kept(cleaning);
        let log_rt = |trial: &Trial| trial.rt_ms.map(f64::ln);
        let mut log_rts: Vec<Vec<f64>> =
            sessions.iter().map(|trials| trials.iter().filter_map(log_rt).collect()).collect();
        if cleaning.lags > 0 {
            detrend(&mut log_rts, if self.is_ordered { cleaning.lags } else { 0 });
        }
        let mut items = HashMap::new();
        for (trial, &log_rt) in sessions.iter().flatten().zip(log_rts.iter().flatten()) {
            let (spelling, is_word) = &self.items[trial.item];
            let item = items
                .entry(spelling.as_str())
                .or_insert(ItemResponses { is_word: *is_word, ..Default::default() });
            item.trials += 1;
            if trial.correct {
                item.rts_ms.extend(trial.rt_ms);
                item.log_rts.push(log_rt);
            } else {
                item.error_rts_ms.extend(trial.rt_ms);
            }
        }
        items
    }

    /// `is_word` is asked about the items whose lexicality the table doesn't give.
    pub fn session_quartiles(&self, cleaning: &Cleaning, is_word: impl Fn(&str) -> bool) -> SessionQuartiles {
        let is_word: Vec<bool> =
            self.items.iter().map(|(item, given)| given.unwrap_or_else(|| is_word(item))).collect();
        let sessions = self.kept(cleaning);
        // `counts` gives whether a trial counts towards the share, or `None` if the share is not about it.
        let quartiles = |counts: fn(bool, bool) -> Option<bool>| {
            let share = |trials: &Vec<Trial>| {
                let counted = trials.iter().filter_map(|trial| counts(is_word[trial.item], trial.correct));
                mean(&counted.map(f64::from).collect::<Vec<_>>())
            };
            let mut shares: Vec<f64> = sessions.iter().filter_map(share).collect();
            shares.sort_by(f64::total_cmp);
            Some([quantile(&shares, 0.25)?, quantile(&shares, 0.5)?, quantile(&shares, 0.75)?])
        };
        SessionQuartiles {
            word_share: quartiles(|is_word, correct| Some(is_word == correct)),
            word_accuracy: quartiles(|is_word, correct| is_word.then_some(correct)),
            pseudoword_accuracy: quartiles(|is_word, correct| (!is_word).then_some(correct)),
        }
    }

    /// The sessions that are accurate enough, with their trials whose times are in range.
    fn kept(&self, cleaning: &Cleaning) -> Vec<Vec<Trial>> {
        let in_range = |trial: &&Trial| trial.rt_ms.is_some_and(|rt| cleaning.rt_ms.contains(&rt));
        let is_accurate = |trials: &Vec<Trial>| {
            trials.iter().filter(|trial| trial.correct).count() as f64
                >= cleaning.least_accuracy * trials.len() as f64
        };
        self.sessions
            .iter()
            .map(|trials| trials.iter().filter(in_range).copied().collect())
            .filter(is_accurate)
            .collect()
    }
}

/// The highest correlation that any model could have with these items' mean log times: the square root of
/// the share of the means' variance that is not sampling error. `None` unless some item was heard twice.
pub fn ceiling<'a>(items: impl IntoIterator<Item = &'a ItemResponses>) -> Option<f64> {
    let (mut means, mut inverse_counts, mut squares, mut freedom) = (vec![], vec![], 0.0, 0);
    for item in items {
        let Some(centre) = item.mean_log_rt() else { continue };
        means.push(centre);
        inverse_counts.push(1.0 / item.log_rts.len() as f64);
        squares += item.log_rts.iter().map(|log_rt| (log_rt - centre).powi(2)).sum::<f64>();
        freedom += item.log_rts.len() - 1;
    }
    let variance = standard_deviation(&means).filter(|&deviation| deviation > 0.0 && freedom > 0)?.powi(2);
    let sampling_error = squares / freedom as f64 * mean(&inverse_counts)?;
    Some((1.0 - sampling_error / variance).max(0.0).sqrt())
}

/// Replaces each value by its residual, plus the mean of all so that it is still a log time.
fn detrend(sessions: &mut [Vec<f64>], lags: usize) {
    let Some(grand_mean) = mean(&sessions.concat()) else { return };
    for session in sessions.iter_mut() {
        let centre = mean(session).unwrap_or(0.0);
        session.iter_mut().for_each(|value| *value -= centre);
    }
    // Before a session's first trial, the best guess at the listener's speed is their mean.
    let lagged = |lag: usize| -> Vec<f64> {
        sessions
            .iter()
            .flat_map(|session| std::iter::repeat_n(&0.0, lag).chain(session).take(session.len()))
            .copied()
            .collect()
    };
    let preceding: Vec<Vec<f64>> = (1..=lags).map(lagged).collect();
    let regression =
        Regression::fit(&preceding.iter().map(Vec::as_slice).collect::<Vec<_>>(), &sessions.concat());
    for (index, value) in sessions.iter_mut().flatten().enumerate() {
        let before: Vec<f64> = preceding.iter().map(|column| column[index]).collect();
        *value += grand_mean - regression.as_ref().map_or(0.0, |regression| regression.predict(&before));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Seed, correlation};

    /// Four listeners hear 2,000 items in orders of their own, while their speed wanders.
    fn drifting_listeners() -> (Vec<f64>, Responses) {
        let mut noise = Seed::new(5).noise();
        let truth: Vec<f64> = (0..2000).map(|_| 6.8 + 0.08 * noise.normal()).collect();
        let session = |_| {
            let mut order: Vec<usize> = (0..truth.len()).collect();
            (1..order.len()).for_each(|last| order.swap(last, noise.below(last + 1)));
            let mut drift = 0.0;
            let trial = |item: usize| {
                drift = 0.98 * drift + 0.04 * noise.normal();
                Trial {
                    item,
                    rt_ms: Some((truth[item] + drift + 0.05 * noise.normal()).exp()),
                    correct: true,
                }
            };
            order.into_iter().map(trial).collect()
        };
        let sessions = (0..4).map(session).collect();
        let items = (0..truth.len()).map(|item| (item.to_string(), Some(true))).collect();
        (truth, Responses { items, sessions, is_ordered: true })
    }

    #[test]
    fn detrending_recovers_the_items_and_the_ceiling_says_how_well() {
        let (truth, responses) = drifting_listeners();
        let [raw, detrended] = [0, 5].map(|lags| {
            let items = responses.by_item(&Cleaning { lags, ..Cleaning::default() });
            let means: Vec<f64> =
                (0..truth.len()).map(|item| items[&*item.to_string()].mean_log_rt().unwrap()).collect();
            let with_truth = correlation(&means, &truth).unwrap();
            assert!((ceiling(items.values()).unwrap() - with_truth).abs() < 0.04, "{lags} lags");
            assert!((mean(&means).unwrap() - 6.8).abs() < 0.05);
            with_truth
        });
        assert!(raw < 0.7 && detrended > 0.85, "{raw} and {detrended}");
    }

    #[test]
    fn slips_and_careless_sessions_are_dropped() {
        let trial = |item, rt_ms, correct| Trial { item, rt_ms: Some(rt_ms), correct };
        let careful =
            vec![trial(0, 800.0, true), trial(0, 50.0, true), trial(1, 900.0, false), trial(1, 990.0, true)];
        let responses = Responses {
            items: vec![("cat".into(), Some(true)), ("dat".into(), None)],
            sessions: vec![careful, vec![trial(0, 700.0, false)]],
            is_ordered: false,
        };
        let cleaning = Cleaning { least_accuracy: 0.6, lags: 0, ..Cleaning::default() };
        let items = responses.by_item(&cleaning);
        assert_eq!((items["cat"].trials, items["cat"].mean_log_rt()), (1, Some(800f64.ln())));
        assert_eq!((items["dat"].trials, items["dat"].correct()), (2, 1));
        let quartiles = responses.session_quartiles(&cleaning, |_| false);
        assert_eq!(
            (quartiles.word_share, quartiles.pseudoword_accuracy),
            (Some([2.0 / 3.0; 3]), Some([0.5; 3]))
        );
    }
}
