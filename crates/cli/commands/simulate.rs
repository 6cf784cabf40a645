//! `diana simulate`: a lexical decision and a reaction time for each stimulus.

mod bayes;

use std::path::PathBuf;

use anyhow::Result;
use diana::Stimulus;
use diana_behaviour::Proportion;
use diana_decision::{Candidate, Decision, Parameters, Race, Reach};
use diana_decode::Search;
use diana_features::FRAME_MS;
use diana_formats::{Rows, TableWriter};
use diana_lexicon::Lexicon;

use self::bayes::TrialOptions;
use crate::bayes_options::BayesOptions;
use crate::console::{self, Failures, Outcome};
use crate::decision_options::{DecisionOptions, describe};
use crate::listening::{Listening, ListeningOptions};
use crate::options::{SeedOption, TableOutput, ensure_distinct};

/// Simulate a listener: a response and a reaction time for each stimulus
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana simulate corpora/demo
  diana simulate stimuli/ --model speaker.diana --params fitted.json -o responses.csv
  diana simulate corpora/demo --decision bayes --each-trial trials.csv")]
pub struct Args {
    #[command(flatten)]
    listening: ListeningOptions,

    /// Also write the leader, its lead and the lexicon's entropy at each gate to this table; for the Bayesian
    /// listener, the leader and the posterior
    #[arg(long, value_name = "FILE")]
    time_course: Option<PathBuf>,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    table: TableOutput,

    #[command(flatten)]
    bayes: BayesOptions,

    #[command(flatten)]
    trials: TrialOptions,

    #[command(flatten)]
    diana: DecisionOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut failures = Failures::default();
    let mut listening = args.listening.load(&mut failures)?;
    listening.listener.seed = args.seed.seed;
    listening.inputs.extend(args.diana.setup.params.clone());
    let TrialOptions { trials, each_trial } = &args.trials;
    let own = [("trials", trials.is_some(), true), ("each-trial", each_trial.is_some(), true)];
    match args.bayes.listener(&listening.listener, &args.diana.setup, &args.diana.numbers.given(), &own)? {
        Some(listener) => bayes::simulate(&args, &listener, &listening, &mut failures),
        None => simulate(&args, &listening, &mut failures),
    }
}

fn simulate(args: &Args, listening: &Listening, failures: &mut Failures) -> Result<Outcome> {
    let (listener, lexicon) = (&listening.listener, listening.listener.lexicon());
    let parameters = args.diana.parameters(listener)?;
    listening.check_counts(parameters.gamma);
    let reach = Reach::of(&parameters, []);
    ensure_distinct(&[args.table.output.as_deref(), args.time_course.as_deref()])?;
    let mut table = TableWriter::create(args.table.output.as_deref(), &COLUMNS, &listening.inputs)?;
    let create = |path| TableWriter::create(Some(path), &TIME_COURSE_COLUMNS, &listening.inputs);
    let mut time_course = args.time_course.as_deref().map(create).transpose()?;
    let (format, time_course_format) = (table.format(), time_course.as_ref().map(TableWriter::format));

    let work = |stimulus: &Stimulus| {
        let heard = listener.hear_file(&stimulus.path)?;
        listener.search(&heard.scores, stimulus, parameters.competitors, |search| {
            let evidence = listener.evidence_in(search, &heard, stimulus, &reach)?;
            let race = evidence.race(parameters.gamma);
            let in_lexicon = stimulus.word.is_some() && !listener.leave_out;
            let trial = Trial {
                stimulus,
                in_lexicon,
                decision: race.decide(&parameters),
                race,
                parameters: &parameters,
                lexicon,
            };
            let frames = time_course_format.as_ref().map(|format| trial.time_course(format.rows(), search));
            Ok((trial.row(format.rows()), frames, in_lexicon, trial.decision))
        })
    };
    let mut summary = Summary::default();
    let outcome = listening.for_each(failures, work, |_, (row, frames, in_lexicon, decision)| {
        summary.add(in_lexicon, decision);
        table.append(&row)?;
        Ok(time_course.as_mut().zip(frames).map_or(Ok(()), |(table, frames)| table.append(&frames))?)
    })?;
    table.finish()?;
    time_course.map(TableWriter::finish).transpose()?;
    summary.report(&parameters);
    Ok(outcome)
}

const COLUMNS: [&str; 19] = [
    "file",
    "item",
    "duration_ms",
    "response",
    "winner",
    "early_winner",
    "rt_ms",
    "offset_ms",
    "word_activation",
    "free_phone_activation",
    "difference",
    "in_lexicon",
    "winner_correct",
    "p_word",
    "recognition_point_ms",
    "competitors",
    "entropy",
    "winner_activation",
    "free_phones",
];
const TIME_COURSE_COLUMNS: [&str; 6] = ["file", "item", "time_ms", "leader", "lead", "entropy"];

/// One stimulus, decided.
struct Trial<'a> {
    stimulus: &'a Stimulus,
    in_lexicon: bool,
    race: Race<'a>,
    decision: Decision,
    parameters: &'a Parameters,
    lexicon: &'a Lexicon,
}

impl Trial<'_> {
    fn row(&self, mut rows: Rows) -> Rows {
        let Self { stimulus, race, decision, parameters, lexicon, .. } = self;
        let evidence = race.evidence;
        let spelling = |word: Option<Candidate>| word.map(|word| lexicon.spelling(word.word));
        let or_missing = |value: Option<f64>| value.unwrap_or(f64::NAN);
        rows.text(&stimulus.path.to_string_lossy()).text(&stimulus.item).fixed(evidence.duration_ms, 1);
        rows.text(decision.response());
        rows.optional_text(spelling(race.winner)).optional_text(spelling(decision.early_winner));
        rows.fixed(decision.rt_ms, 1).fixed(evidence.offset_ms, 1);
        rows.fixed(or_missing(evidence.word_score), 3)
            .fixed(evidence.free_phone_score, 3)
            .fixed(evidence.difference(), 3);
        rows.boolean(self.in_lexicon);
        match race.winner.filter(|_| self.in_lexicon) {
            Some(winner) => rows.boolean(winner.is_correct),
            None => rows.missing(),
        };
        rows.fixed(decision.p_word, 3).fixed(or_missing(race.recognition_point_ms()), 1);
        rows.integer(race.competitors(parameters.theta_wc)).fixed(race.entropy(parameters), 4);
        rows.fixed(or_missing(race.winner_activation()), 3)
            .text(&lexicon.phone_string(&evidence.free_phones))
            .end();
        rows
    }

    fn time_course(&self, mut rows: Rows, search: &Search) -> Rows {
        let Parameters { entropy_scale, gamma, gating, .. } = *self.parameters;
        let (file, posteriors) =
            (self.stimulus.path.to_string_lossy(), search.posterior_by_frame(entropy_scale, gamma, gating));
        for standing in self.race.standings() {
            rows.text(&file).text(&self.stimulus.item).integer(standing.time_ms);
            rows.text(self.lexicon.spelling(standing.leader.word))
                .fixed(standing.lead.unwrap_or(f32::NAN), 3);
            let posterior = posteriors[standing.time_ms as usize / FRAME_MS as usize - 1].as_ref();
            rows.fixed(posterior.map_or(f64::NAN, |posterior| posterior.entropy), 4).end();
        }
        rows
    }
}

#[derive(Default)]
struct Summary {
    words: Proportion,
    others: Proportion,
    early: Proportion,
    total_rt_ms: f64,
}

impl Summary {
    fn add(&mut self, in_lexicon: bool, decision: Decision) {
        if in_lexicon {
            self.words.add(decision.is_word)
        } else {
            self.others.add(!decision.is_word)
        }
        if decision.is_word {
            self.early.add(decision.is_early);
            self.total_rt_ms += decision.rt_ms;
        }
    }

    fn report(&self, parameters: &Parameters) {
        console::note(format_args!("Parameters: {}.", describe(parameters)));
        if self.words.trials > 0 {
            console::note(format_args!("Items in the lexicon that were taken for words: {}.", self.words));
        }
        if self.others.trials > 0 {
            console::note(format_args!(
                "Items not in the lexicon that were taken for pseudowords: {}.",
                self.others
            ));
        }
        if let Some(early) = self.early.share() {
            let (mean, early) = (self.total_rt_ms / self.early.trials as f64, 100.0 * early);
            console::note(format_args!(
                "\"Word\" responses took {mean:.0} ms on average, and {early:.0}% were chosen before the offset."
            ));
        }
    }
}
