//! `diana fit --decision bayes`: the Bayesian listener's parameters, from words and pseudowords together.

use anyhow::{Context, Result, anyhow, ensure};
use diana::{BayesianListener, Stimulus, Study};
use diana_decision::bayes::{Comparison, FEWEST_RESPONSES, Item, Parameters, SHARPNESS_RUNGS, fit};
use diana_decision::{ParameterFile, Task};
use diana_formats::{Output, TableWriter};
use diana_lexicon::CompetitorSet;
use serde_json::json;

use super::Args;
use crate::console::{self, Failures, Outcome};
use crate::listening::Listening;

pub const DEFAULT_EVALUATIONS: u32 = 300;

const SETS: [&str; 4] = ["fitted_words", "fitted_pseudowords", "held_out_words", "held_out_pseudowords"];

/// A row's name, its decimals and its value.
type Measure = (&'static str, usize, fn(&Comparison) -> Option<f64>);

const MEASURES: [Measure; 11] = [
    ("stimuli", 0, |c| Some(c.stimuli as f64)),
    ("responses", 0, |c| Some(c.responses as f64)),
    ("accuracy", 4, |c| c.accuracy[0]),
    ("listeners_accuracy", 4, |c| c.accuracy[1]),
    ("correct_rt_ms", 1, |c| c.correct_rt_ms[0]),
    ("listeners_correct_rt_ms", 1, |c| c.correct_rt_ms[1]),
    ("error_rt_ms", 1, |c| c.error_rt_ms[0]),
    ("listeners_error_rt_ms", 1, |c| c.error_rt_ms[1]),
    ("quantile_rmse_ms", 1, |c| c.quantile_rmse_ms),
    ("correlation", 4, |c| c.correlation),
    ("regression_correlation", 4, |c| c.regression_correlation),
];

pub fn run(
    args: &Args,
    start: &BayesianListener,
    listening: &Listening,
    failures: &mut Failures,
) -> Result<Outcome> {
    ensure!(
        start.task == Task::LexicalDecision,
        "the Bayesian listener is fitted to lexical decisions, so leave out --task"
    );
    let (listener, output) = (&listening.listener, Output::new(&args.output, &listening.inputs)?);
    let (_, study) = args.cleaning.load(&args.responses, &listening.stimuli)?;
    let is_held_out = args.held_out_rule(listening.stimuli.iter().map(|stimulus| stimulus.item.as_str()))?;
    listening.check_counts(1.0);
    let [low, middle, high] = SHARPNESS_RUNGS.map(|multiple| {
        let parameters = Parameters { sharpness: multiple * start.parameters.sharpness, ..start.parameters };
        BayesianListener::new(listener, parameters, start.task).map_err(|fault| anyhow!(fault))
    });
    let rungs = [low?, middle?, high?];

    let (mut fitted, mut held_out) = (vec![], vec![]);
    let outcome = listening.for_each(
        failures,
        |stimulus| decode(stimulus, listening, &rungs, &study),
        |stimulus, item| {
            if is_held_out(&stimulus.item) {
                held_out.extend(item)
            } else {
                fitted.extend(item)
            }
            Ok(())
        },
    )?;
    console::note(format_args!("Fitting to the responses to {} stimuli.", fitted.len()));
    let fixed: Vec<&str> = args.bayes.set.iter().map(|(name, _)| name.as_str()).collect();
    let evaluations = args.evaluations.unwrap_or(DEFAULT_EVALUATIONS) as usize;
    let found = fit(&fitted, &start.parameters, &fixed, evaluations).with_context(|| {
        format!("a fit needs {FEWEST_RESPONSES} correct responses to words and as many to pseudowords. Give more recordings, or hold out fewer")
    })?;
    console::note(format_args!("Best, after {} settings: {}.", found.evaluations, found.parameters));
    for name in &found.at_limits {
        let remedy = if *name == "sharpness" { ". Fit again with --params to go further" } else { "" };
        console::warn(format_args!("{name} ended at a limit of its range{remedy}"));
    }

    let sets = [(&fitted, true), (&fitted, false), (&held_out, true), (&held_out, false)];
    let results = sets.map(|(items, is_word)| found.compare(&fitted, items, is_word));
    let record = json!({
        "model": args.listening.model.model.as_ref().map_or("bundled".into(), |path| path.to_string_lossy()),
        "lexicon": listener.lexicon().source(),
        "responses": args.responses.to_string_lossy(),
        "cost": found.cost,
        "results": SETS.iter().zip(&results).map(|(name, result)| (*name, json!(result))).collect::<serde_json::Value>(),
    });
    let file =
        ParameterFile::new([(ParameterFile::BAYES, json!(found.parameters)), (ParameterFile::FIT, record)]);
    output.write(file.to_json().as_bytes())?;
    print(&results)?;
    Ok(outcome)
}

/// `None` for a stimulus that no listener heard.
fn decode(
    stimulus: &Stimulus,
    listening: &Listening,
    rungs: &[BayesianListener; 3],
    study: &Study,
) -> diana_formats::Result<Option<Item>> {
    let listener = &listening.listener;
    let Some((_, listeners)) = study.responses_to(stimulus) else { return Ok(None) };
    let heard = listener.hear_file(&stimulus.path)?;
    let [low, middle, high] = listener.search(&heard.scores, stimulus, CompetitorSet::All, |search| {
        rungs.each_ref().map(|rung| {
            rung.odds_in(search, stimulus)
                .map(|odds| diana_decision::bayes::Odds { leaders: Vec::new(), ..odds })
        })
    });
    Ok(Some(Item {
        odds: [low?, middle?, high?],
        seed: listener.seed_of(&heard.audio),
        is_word: study.is_word(listener, stimulus),
        log_count: stimulus.word.map_or(0.0, |word| listener.lexicon().log_count(word).into()),
        listeners: listeners.clone(),
    }))
}

fn print(results: &[Comparison; 4]) -> diana_formats::Result<()> {
    let mut table = TableWriter::create(None, &[&["measure"], &SETS[..]].concat(), &[])?;
    let mut rows = table.rows();
    for (name, decimals, value) in MEASURES {
        results
            .iter()
            .fold(rows.text(name), |rows, result| rows.fixed(value(result).unwrap_or(f64::NAN), decimals))
            .end();
    }
    table.append(&rows)?;
    table.finish()
}
