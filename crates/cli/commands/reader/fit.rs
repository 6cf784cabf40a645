//! `diana reader fit`: the parameters with which the reader's lexical decisions are most like people's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use diana_behaviour::{Seed, Summary, is_correct};
use diana_decision::ParameterFile;
use diana_formats::{Output, TableWriter, quoted};
use diana_reader::{Condition, FitOptions, Method, Parameter, Reader, Task};
use diana_report::{Figure, FigureFile};
use serde_json::json;

use super::items::{ITEM, Item, read_items};
use super::options::{ParameterOptions, SECTION, VocabularyOptions, warn_of_small_counts};
use crate::console::{self, Failures, Outcome};
use crate::observations::{ACCURACY, ObservationOptions, Observations, grouped};
use crate::options::{SeedOption, ensure_distinct};
use crate::quantile_output::{Plotted, quantile_probability_panel, summary_columns, write_summary};

/// Fit the reader's parameters to people's lexical decisions
///
/// Trials need the columns item, rt and correct; quantiles need --stimuli. The search starts from --params and
/// --set. No parameter varies by condition. The data's and the model's quantiles go to standard output.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana reader fit trials.csv --condition frequency -o fitted.json
  diana reader fit quantiles.csv --stimuli stimuli.csv --set false_words=0 --fix false_words -o fitted.json")]
pub struct Args {
    #[command(flatten)]
    data: ObservationOptions,

    /// For quantiles: a table of each condition's letter strings, with the columns item and condition
    #[arg(long, value_name = "FILE")]
    stimuli: Option<PathBuf>,

    /// The column of conditions [default: condition; else stimulus for quantiles, and lexical status for trials]
    #[arg(long, value_name = "COLUMN")]
    condition: Option<String>,

    /// Where to write the parameters, for `diana reader simulate --params`
    #[arg(long, short, value_name = "PARAMS.json")]
    output: PathBuf,

    /// Write the data's and the model's quantiles to this table instead
    #[arg(long, value_name = "FILE")]
    quantiles: Option<PathBuf>,

    /// Also draw a quantile-probability plot: an .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Minimise the quantile chi-square, or squared differences in accuracy, correct quantiles and mean error RT
    #[arg(long, default_value = "chi-square", value_parser = ["chi-square", "least-squares"])]
    method: String,

    /// Parameters to keep at their starting values. sigma and identify always are
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    fix: Vec<Parameter>,

    /// How many trials to simulate for each condition
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    trials: u32,

    /// The most rounds of the search
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: u16,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    vocabulary: VocabularyOptions,

    #[command(flatten)]
    parameters: ParameterOptions,
}

/// A condition's name, its items, and people's responses to them.
type Observed = (String, Vec<Item>, Summary);

const MOST_CONDITIONS: usize = 50;

pub fn run(args: Args) -> Result<Outcome> {
    let table = std::slice::from_ref(&args.data.table);
    let inputs =
        [&args.vocabulary.inputs(), args.parameters.params.as_slice(), args.stimuli.as_slice(), table]
            .concat();
    ensure_distinct(&[Some(&args.output), args.quantiles.as_deref(), args.plot.as_deref()])?;
    let output = Output::new(&args.output, &inputs)?;
    let mut quantiles =
        TableWriter::create(args.quantiles.as_deref(), &summary_columns(&["condition", "source"]), &inputs)?;
    let plot = args.plot.as_deref().map(|path| FigureFile::new(path, &inputs)).transpose()?;

    let (vocabulary, _) = args.vocabulary.load()?;
    let start = args.parameters.load()?;
    warn_of_small_counts(&vocabulary, &start);
    let reader = Reader::new(&vocabulary, start, Seed::new(args.seed.seed))?;
    let source = args.data.read()?;
    let data = args.data.select(&source)?;
    let mut failures = Failures::default();
    let observed = match (&args.stimuli, data.has_quantiles) {
        (Some(stimuli), true) => args.conditions_of_quantiles(&data, stimuli, &reader, &mut failures)?,
        (None, false) => args.conditions_of_trials(&data, &reader, &mut failures)?,
        (None, true) => bail!(
            "quantiles need --stimuli, the letter strings of each condition. `diana reader stimuli` makes some"
        ),
        (Some(_), false) => bail!("trials bring their own letter strings. Leave out --stimuli"),
    };
    let outcome = failures.outcome(observed.iter().map(|(_, items, _)| items.len()).sum(), "stimuli")?;
    ensure!(
        observed.len() <= MOST_CONDITIONS,
        "{} conditions are more than the {MOST_CONDITIONS} that a fit can have. Choose another --condition",
        observed.len()
    );

    let condition = |(_, items, observed): &Observed| Condition {
        stimuli: items.iter().map(|item| item.text.clone()).collect(),
        observed: observed.clone(),
    };
    let method = if args.method == "chi-square" { Method::ChiSquare } else { Method::LeastSquares };
    let options = FitOptions {
        method,
        fixed: args.fix.clone(),
        trials: args.trials as usize,
        rounds: args.rounds.into(),
    };
    let bar = console::progress(options.most_simulations(), "Fitting");
    let fit = reader.fit(&Vec::from_iter(observed.iter().map(condition)), &options, &|| bar.inc(1))?;
    drop(bar);
    let values: Vec<String> =
        Parameter::all().map(|name| format!("{name} {:.3}", fit.parameters.get(name))).collect();
    console::note(format_args!(
        "Best, with a {} cost of {:.1}: {}.",
        args.method,
        fit.cost,
        values.join(", ")
    ));
    if !fit.converged {
        console::warn("the fit was still improving. Give it more --rounds, or go on from it with --params");
    }

    let record = json!({
        "responses": args.data.table.to_string_lossy(),
        "method": method,
        "cost": fit.cost,
        "converged": fit.converged,
        "fixed": Vec::from_iter(args.fix.iter().map(Parameter::to_string)),
        "trials": args.trials,
        "seed": args.seed.seed,
    });
    output.write(
        ParameterFile::new([(SECTION, json!(fit.parameters)), (ParameterFile::FIT, record)])
            .to_json()
            .as_bytes(),
    )?;
    let (mut rows, mut plotted) = (quantiles.rows(), Vec::new());
    for ((name, _, observed), predicted) in observed.into_iter().zip(fit.predicted) {
        write_summary(rows.text(&name).text("data"), &observed, 1.0);
        write_summary(rows.text(&name).text("bayesian_reader"), &predicted, 1.0);
        plotted.push(Plotted { name, observed: Some(observed), predicted });
    }
    plot.map(|file| file.write(&Figure::new([quantile_probability_panel(&plotted, 1.0)]))).transpose()?;
    quantiles.append(&rows)?;
    quantiles.finish()?;
    Ok(outcome)
}

impl Args {
    fn conditions_of_quantiles(
        &self,
        data: &Observations,
        stimuli: &Path,
        reader: &Reader,
        failures: &mut Failures,
    ) -> Result<Vec<Observed>> {
        let column = match &self.condition {
            Some(name) => data.table.column(&[name])?,
            None => data.table.column(&["condition", "stimulus"])?,
        };
        let readable = |item: Item| Some((group_of(&item, reader, stimuli, failures)?, item));
        let mut groups = grouped(read_items(stimuli)?.into_iter().filter_map(readable));
        let rows = grouped(data.rows.iter().map(|&(row, _)| (data.label(row, column), row)));
        let each = rows.into_iter().map(|(name, rows)| {
            if let Some(again) = rows.get(1) {
                bail!(
                    again
                        .error(format!("{} has a row already", quoted(&name)))
                        .remedy("Choose one for each condition with --where.")
                );
            }
            let place = groups.iter().position(|(group, _)| group.eq_ignore_ascii_case(&name));
            let place = place.with_context(|| {
                format!("{}: no stimulus is in the condition {}", stimuli.display(), quoted(&name))
            })?;
            Ok((name, groups.swap_remove(place).1, data.summary(rows[0], 1.0)?))
        });
        each.collect()
    }

    fn conditions_of_trials(
        &self,
        data: &Observations,
        reader: &Reader,
        failures: &mut Failures,
    ) -> Result<Vec<Observed>> {
        let (string, accuracy) = (data.table.column(ITEM)?, data.table.column(ACCURACY)?);
        let condition = match &self.condition {
            Some(name) => Some(data.table.column(&[name])?),
            None => data.table.find_column(&["condition"]),
        };
        let key =
            |row| (diana_formats::Row::text(row, string), condition.map(|column| data.label(row, column)));
        let mut by_item = Vec::new();
        for ((text, condition), rows) in grouped(data.rows.iter().map(|&(row, ms)| (key(row), (row, ms)))) {
            let item = Item { text: text.into(), condition, line: rows[0].0.line() };
            let mut trials = Vec::new();
            for (row, ms) in rows {
                trials.extend(is_correct(row, accuracy)?.map(|correct| (correct, ms)));
            }
            by_item.extend(
                group_of(&item, reader, &self.data.table, failures).map(|group| (group, (item, trials))),
            );
        }
        let summarised = grouped(by_item).into_iter().filter_map(|(name, members)| {
            let (items, trials): (Vec<Item>, Vec<Vec<_>>) = members.into_iter().unzip();
            Some((name, items, Summary::of(trials.concat())?))
        });
        Ok(summarised.collect())
    }
}

/// The condition of an item from the file `path`. `None` if it cannot be read, which is reported.
fn group_of(item: &Item, reader: &Reader, path: &Path, failures: &mut Failures) -> Option<String> {
    let shown =
        item.present(reader, Task::LexicalDecision, path).map_err(|error| failures.report(error)).ok()?;
    Some(item.group(shown.count().is_some()))
}
