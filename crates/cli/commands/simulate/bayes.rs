//! `diana simulate --decision bayes`: many noisy trials for each stimulus.

use std::path::PathBuf;

use anyhow::Result;
use diana::{BayesianListener, Stimulus};
use diana_behaviour::{mean, probability};
use diana_decision::Task;
use diana_decision::bayes::{DEFAULT_TRIALS, Odds, Response, Tally};
use diana_features::FRAME_MS;
use diana_formats::{Rows, TableWriter};
use diana_lexicon::{Lexicon, WordId};

use crate::console::{self, Failures, Outcome};
use crate::listening::Listening;
use crate::options::ensure_distinct;

const COLUMNS: [&str; 16] = [
    "file",
    "item",
    "duration_ms",
    "p_word",
    "rt_ms",
    "word_rt_ms",
    "pseudoword_rt_ms",
    "p_early",
    "winner",
    "onset_ms",
    "offset_ms",
    "log_odds",
    "in_lexicon",
    "winner_correct",
    "p_target",
    "trials",
];
const TRIAL_COLUMNS: [&str; 6] = ["file", "item", "trial", "response", "rt_ms", "leader"];
const TIME_COURSE_COLUMNS: [&str; 6] = ["file", "item", "time_ms", "leader", "log_odds", "probability"];

#[derive(clap::Args)]
#[command(next_help_heading = "Decision rule")]
pub struct TrialOptions {
    /// How many trials the Bayesian listener gives each stimulus [default: 500]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub trials: Option<u32>,

    /// Also write each of those trials to this table
    #[arg(long, value_name = "FILE")]
    pub each_trial: Option<PathBuf>,
}

/// One stimulus and its trials.
struct Simulated<'a> {
    stimulus: &'a Stimulus,
    /// The stimulus's word, if the listener knows it.
    target: Option<WordId>,
    duration_ms: f64,
    odds: Odds,
    responses: Vec<Response>,
    tally: Tally,
    lexicon: &'a Lexicon,
}

pub fn simulate(
    args: &super::Args,
    bayes: &BayesianListener,
    listening: &Listening,
    failures: &mut Failures,
) -> Result<Outcome> {
    let (listener, options) = (&listening.listener, &args.trials);
    let [output, each_trial, time_course] =
        [&args.table.output, &options.each_trial, &args.time_course].map(Option::as_deref);
    listening.check_counts(1.0);
    ensure_distinct(&[output, each_trial, time_course])?;
    type Write = for<'a> fn(&Simulated<'a>, Rows) -> Rows;
    let mut tables: Vec<(TableWriter, Write)> =
        vec![(TableWriter::create(output, &COLUMNS, &listening.inputs)?, |one, rows| one.row(rows))];
    if each_trial.is_some() {
        tables.push((TableWriter::create(each_trial, &TRIAL_COLUMNS, &listening.inputs)?, |one, rows| {
            one.trials(rows)
        }));
    }
    if time_course.is_some() {
        tables.push((
            TableWriter::create(time_course, &TIME_COURSE_COLUMNS, &listening.inputs)?,
            |one, rows| one.time_course(rows),
        ));
    }
    let formats: Vec<_> = tables.iter().map(|(table, write)| (table.format(), *write)).collect();

    let work = |stimulus: &Stimulus| {
        let heard = listener.hear_file(&stimulus.path)?;
        let odds = bayes.odds(&heard, stimulus)?;
        let responses =
            bayes.trials(&odds, &heard, options.trials.map_or(DEFAULT_TRIALS, |trials| trials as usize));
        let simulated = Simulated {
            stimulus,
            target: stimulus.word.filter(|_| !listener.leave_out),
            duration_ms: 1000.0 * heard.audio.seconds(),
            tally: responses.iter().collect(),
            lexicon: listener.lexicon(),
            odds,
            responses,
        };
        let rows: Vec<_> = formats.iter().map(|(format, write)| write(&simulated, format.rows())).collect();
        Ok((rows, simulated.target.is_some(), simulated.accuracy(), simulated.tally.rt_ms()))
    };
    let mut by_kind: [(Vec<f64>, Vec<f64>); 2] = Default::default();
    let outcome = listening.for_each(failures, work, |_, (rows, in_lexicon, accuracy, rt_ms)| {
        by_kind[usize::from(!in_lexicon)].extend(accuracy.map(|accuracy| (accuracy, rt_ms)));
        Ok(tables.iter_mut().zip(&rows).try_for_each(|((table, _), rows)| table.append(rows))?)
    })?;
    tables.into_iter().try_for_each(|(table, _)| table.finish())?;

    console::note(format_args!(
        "Parameters: {}. The likelihoods' scale is {:.3}.",
        bayes.parameters, bayes.scale
    ));
    for (kind, (accuracies, rts_ms)) in ["in", "not in"].into_iter().zip(by_kind) {
        if let Some((accuracy, rt_ms)) = mean(&accuracies).zip(mean(&rts_ms)) {
            let (count, percent) = (accuracies.len(), 100.0 * accuracy);
            console::note(format_args!(
                "The {count} items {kind} the lexicon got {percent:.1}% correct responses, in {rt_ms:.0} ms on average."
            ));
        }
    }
    Ok(outcome)
}

impl Simulated<'_> {
    fn is_target(&self, word: Option<WordId>) -> Option<bool> {
        self.target.map(|target| word.is_some_and(|word| self.lexicon.share_pronunciation(word, target)))
    }

    /// The share of trials on which the leader at the moment of decision was the stimulus's word.
    fn p_target(&self) -> Option<f64> {
        let hits = self.responses.iter().map(|response| self.is_target(response.leader).map(f64::from));
        mean(&hits.collect::<Option<Vec<_>>>()?)
    }

    fn accuracy(&self) -> Option<f64> {
        match self.odds.task {
            Task::Repetition => self.p_target(),
            Task::LexicalDecision if self.target.is_some() => Some(self.tally.p_word()),
            Task::LexicalDecision => Some(1.0 - self.tally.p_word()),
        }
    }

    fn begin<'r>(&self, rows: &'r mut Rows) -> &'r mut Rows {
        rows.text(&self.stimulus.path.to_string_lossy()).text(&self.stimulus.item)
    }

    fn spelling(&self, word: Option<WordId>) -> Option<&str> {
        word.map(|word| self.lexicon.spelling(word))
    }

    fn row(&self, mut rows: Rows) -> Rows {
        let (Self { odds, tally, .. }, winner) = (self, self.odds.leaders.last().copied().flatten());
        self.begin(&mut rows).fixed(self.duration_ms, 1).fixed(tally.p_word(), 4).fixed(tally.rt_ms(), 1);
        for is_word in [true, false] {
            rows.fixed(tally.rt_ms_of(is_word).unwrap_or(f64::NAN), 1);
        }
        rows.fixed(tally.p_early(), 4).optional_text(self.spelling(winner));
        rows.fixed(odds.onset as f64 * FRAME_MS, 1).fixed(odds.offset as f64 * FRAME_MS, 1);
        rows.fixed(odds.by_frame.last().copied().unwrap_or(f32::NAN), 3).boolean(self.target.is_some());
        match self.is_target(winner) {
            Some(is_correct) => rows.boolean(is_correct),
            None => rows.missing(),
        };
        rows.fixed(self.p_target().unwrap_or(f64::NAN), 4).integer(tally.trials()).end();
        rows
    }

    fn trials(&self, mut rows: Rows) -> Rows {
        for (response, trial) in self.responses.iter().zip(1usize..) {
            self.begin(&mut rows).integer(trial).text(if response.is_word { "word" } else { "pseudoword" });
            rows.fixed(response.rt_ms, 1).optional_text(self.spelling(response.leader)).end();
        }
        rows
    }

    fn time_course(&self, mut rows: Rows) -> Rows {
        for ((&odds, &leader), frames) in self.odds.by_frame.iter().zip(&self.odds.leaders).zip(1usize..) {
            self.begin(&mut rows).integer(frames * FRAME_MS as usize).optional_text(self.spelling(leader));
            rows.fixed(odds, 3).fixed(probability(odds.into()), 6).end();
        }
        rows
    }
}
