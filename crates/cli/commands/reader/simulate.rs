//! `diana reader simulate`: the reader's responses and reaction times to letter strings.

use std::path::PathBuf;

use anyhow::Result;
use diana_behaviour::{Seed, Summary, mean};
use diana_formats::{Rows, TableWriter};
use diana_reader::{Parameters, Presentation, Reader, Response, Task, Trial};
use diana_report::{Figure, FigureFile, Mark, Panel};

use super::items::{Item, read_items};
use super::options::{ParameterOptions, VocabularyOptions, warn_of_small_counts};
use crate::console::{self, Failures, Outcome};
use crate::observations::grouped;
use crate::options::{SeedOption, TableOutput, ensure_distinct};
use crate::quantile_output::{Plotted, quantile_probability_panel, summary_columns, write_summary};

/// Simulate responses and reaction times to letter strings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana reader simulate strings.txt -o responses.csv
  diana reader simulate stimuli.csv --params fitted.json --quantiles quantiles.csv --plot quantiles.svg")]
pub struct Args {
    /// A letter string on each line, or a table with the column item and perhaps condition
    stimuli: PathBuf,

    /// Decide whether each string is a word, or say which word it is
    #[arg(long, default_value = "lexical-decision", value_parser = ["lexical-decision", "identification"])]
    task: String,

    /// How many trials to run with each stimulus
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: u32,

    /// Also write each of those trials to this table
    #[arg(long, value_name = "FILE")]
    each_trial: Option<PathBuf>,

    #[command(flatten)]
    output: TableOutput,

    /// Also write each condition's accuracy and quantiles to this table
    #[arg(long, value_name = "FILE")]
    quantiles: Option<PathBuf>,

    /// Also draw the conditions' quantile-probability plot: an .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Also draw how the probability changes during 20 trials of each of the first 12 stimuli
    #[arg(long, value_name = "FILE")]
    trajectories: Option<PathBuf>,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    vocabulary: VocabularyOptions,

    #[command(flatten)]
    parameters: ParameterOptions,
}

const TRIAL_COLUMNS: &[&str] = &["item", "condition", "trial", "response", "correct", "rt_ms", "samples"];
const STIMULUS_COLUMNS: &[&str] =
    &["item", "p_word", "rt_ms", "accuracy", "correct_rt_ms", "error_rt_ms", "condition", "is_word", "count"];

pub fn run(args: Args) -> Result<Outcome> {
    let inputs =
        [&args.vocabulary.inputs(), args.parameters.params.as_slice(), std::slice::from_ref(&args.stimuli)]
            .concat();
    let outputs = [&args.output.output, &args.each_trial, &args.quantiles, &args.plot, &args.trajectories];
    ensure_distinct(&outputs.map(Option::as_deref))?;
    let (items, parameters) = (read_items(&args.stimuli)?, args.parameters.load()?);
    let (vocabulary, _) = args.vocabulary.load()?;
    let reader = Reader::new(&vocabulary, parameters, Seed::new(args.seed.seed))?;
    let task = if args.task == "identification" { Task::Identification } else { Task::LexicalDecision };
    if task == Task::LexicalDecision {
        warn_of_small_counts(&vocabulary, &parameters);
    }

    let mut table = TableWriter::create(args.output.output.as_deref(), STIMULUS_COLUMNS, &inputs)?;
    let create = |path: &Option<PathBuf>, columns: &[&str]| {
        path.as_deref().map(|path| TableWriter::create(Some(path), columns, &inputs)).transpose()
    };
    let mut each_trial = create(&args.each_trial, TRIAL_COLUMNS)?;
    let quantiles = create(&args.quantiles, &summary_columns(&["condition"]))?;
    let figure =
        |path: &Option<PathBuf>| path.as_deref().map(|path| FigureFile::new(path, &inputs)).transpose();
    let (plot, trajectories) = (figure(&args.plot)?, figure(&args.trajectories)?);

    let work = |item: &Item| -> diana_formats::Result<_> {
        let mut shown = item.present(&reader, task, &args.stimuli)?;
        Ok((shown.count(), Vec::from_iter((0..args.trials as usize).map(|number| shown.trial(number)))))
    };
    let (mut failures, mut used, mut kept) = (Failures::default(), 0, Vec::new());
    let bar = console::progress(items.len(), "Reading");
    diana::for_each_in_order(&items, work, |item, result| {
        bar.inc(1);
        let Ok((count, trials)) = result.map_err(|error| failures.report(error)) else {
            return Ok(());
        };
        used += 1;
        let (mut rows, condition) = (table.rows(), item.group(count.is_some()));
        write_stimulus(&mut rows, item, &condition, count, &trials);
        if let Some(table) = &mut each_trial {
            let mut rows = table.rows();
            write_trials(&mut rows, item, &condition, &trials);
            table.append(&rows)?;
        }
        if quantiles.is_some() || plot.is_some() {
            kept.push((condition, Vec::from_iter(trials.iter().map(|trial| (trial.correct, trial.rt_ms)))));
        }
        table.append(&rows)
    })?;
    drop(bar);
    let outcome = failures.outcome(used, "stimuli")?;

    let summarise = |(name, trials): (String, Vec<Vec<_>>)| {
        Some(Plotted { name, observed: None, predicted: Summary::of(trials.concat())? })
    };
    let conditions: Vec<Plotted> = grouped(kept).into_iter().filter_map(summarise).collect();
    if let Some(mut table) = quantiles {
        let mut rows = table.rows();
        for condition in &conditions {
            write_summary(rows.text(&condition.name), &condition.predicted, 1.0);
        }
        table.append(&rows)?;
        table.finish()?;
    }
    plot.map(|file| file.write(&Figure::new([quantile_probability_panel(&conditions, 1.0)]))).transpose()?;
    if let Some(file) = trajectories {
        let panel = |item: &Item| {
            let shown = item.present(&reader, task, &args.stimuli).ok()?;
            Some(trajectory_panel(shown, task, &parameters, args.trials.min(20) as usize).title(&item.text))
        };
        file.write(&Figure::new(items.iter().filter_map(panel).take(12)))?;
    }
    each_trial.map(TableWriter::finish).transpose()?;
    table.finish()?;
    Ok(outcome)
}

fn write_trials(rows: &mut Rows, item: &Item, condition: &str, trials: &[Trial]) {
    for (index, trial) in trials.iter().enumerate() {
        let response = match trial.response {
            Response::Word => "word",
            Response::Nonword => "nonword",
            Response::Named(word) => word,
        };
        rows.text(&item.text).text(condition).integer(index + 1).text(response).boolean(trial.correct);
        rows.fixed(trial.rt_ms, 1).fixed(trial.samples, 1).end();
    }
}

fn write_stimulus(rows: &mut Rows, item: &Item, condition: &str, count: Option<f64>, trials: &[Trial]) {
    let share = |keep: fn(&Trial) -> bool| {
        trials.iter().filter(|trial| keep(trial)).count() as f64 / trials.len() as f64
    };
    let mean_rt = |keep: fn(&Trial) -> bool| {
        mean(&Vec::from_iter(trials.iter().filter(|trial| keep(trial)).map(|trial| trial.rt_ms)))
            .unwrap_or(f64::NAN)
    };
    rows.text(&item.text)
        .fixed(share(|trial| trial.response != Response::Nonword), 4)
        .fixed(mean_rt(|_| true), 1);
    rows.fixed(share(|trial| trial.correct), 4)
        .fixed(mean_rt(|trial| trial.correct), 1)
        .fixed(mean_rt(|trial| !trial.correct), 1);
    rows.text(condition).boolean(count.is_some()).number(count.unwrap_or(f64::NAN)).end();
}

/// The first `trials` trials of a stimulus, with the errors in a colour of their own.
fn trajectory_panel(mut shown: Presentation, task: Task, parameters: &Parameters, trials: usize) -> Panel {
    let (y_label, thresholds) = match task {
        Task::LexicalDecision => ("P(word)", vec![parameters.yes, parameters.no]),
        Task::Identification => ("P(leading word)", vec![parameters.identify]),
    };
    let mut labels = [Some("correct"), Some("error")];
    let lines = (0..trials).map(|number| {
        let (trial, points) = shown.trajectory(number);
        let kind = usize::from(!trial.correct);
        let line = Mark::line(points).colour(kind).line_width(0.5);
        match labels[kind].take() {
            Some(label) => line.label(label),
            None => line,
        }
    });
    let thresholds = thresholds.into_iter().map(|level| Mark::horizontal(level).dashed().grey());
    Panel::new("Samples", y_label).y_range(0.0, 1.0).with_all(thresholds).with_all(lines)
}
