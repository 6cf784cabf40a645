//! `diana fit`: the parameters with which DIANA is most like a set of listeners, and how well they do on
//! items that the fit never saw.

mod bayes;
mod plan;
mod tables;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use diana_behaviour::Seed;
use diana_decision::{Benchmarks, FEWEST_ITEMS, Item, Objective, ParameterFile, Values, fit, sweep};
use diana_formats::{Output, TableWriter, read_text};
use diana_lexicon::normalise_word;
use serde_json::json;

use self::plan::{Plan, ShareOptions};
use crate::bayes_options::BayesOptions;
use crate::console::{self, Failures, Outcome};
use crate::decision_options::{NumberOptions, SetupOptions, describe};
use crate::listening::ListeningOptions;
use crate::options::{SeedOption, ensure_distinct};
use crate::response_options::{ResponseOptions, share};

/// Sweep or fit the decision's parameters against listeners' responses, decoding once
///
/// Each parameter takes a number, a list (0,25,50), steps (0:100:10) or a range to optimise over (0:100).
/// If none is given more than one value, gamma, theta-lb, theta-wc and beta are optimised, except those
/// that you fix. With --decision bayes, all of the Bayesian listener's are, except those given with --set.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana fit stimuli/ --responses trials.csv -o fitted.json
  diana fit stimuli/ --responses trials.csv --preset paper --beta -50:100:10 --sweep beta.csv -o best.json
  diana fit stimuli/ --responses trials.csv --decision bayes -o bayes.json")]
pub struct Args {
    #[command(flatten)]
    listening: ListeningOptions,

    /// Listeners' trials: MALD's table, or any with the columns Subject, Item, RT and ACC
    #[arg(long, value_name = "TABLE")]
    responses: PathBuf,

    /// Where to write the parameters, for `diana simulate --params`
    #[arg(long, short, value_name = "PARAMS.json")]
    output: PathBuf,

    /// Also write how each setting of the grid does, on the fitted items, to this table
    #[arg(long, value_name = "FILE")]
    sweep: Option<PathBuf>,

    /// Also write each stimulus's listeners' means, beside the best setting's response, to this table
    #[arg(long, value_name = "FILE")]
    item_means: Option<PathBuf>,

    /// Make the model's log times correlate with the listeners', or make them equal
    #[arg(long, default_value = "correlation", value_parser = ["correlation", "rmse"])]
    objective: String,

    /// The share of items to keep out of the fit and test it on, chosen by --seed
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = share)]
    held_out: f64,

    /// Keep out the items in this file, one on each line
    #[arg(long, value_name = "FILE", conflicts_with = "held_out")]
    held_out_items: Option<PathBuf>,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    bayes: BayesOptions,

    /// The most settings that a fit of the Bayesian listener tries [default: 300]
    #[arg(long, value_name = "N", help_heading = "Decision rule", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    evaluations: Option<u32>,

    #[command(flatten)]
    numbers: NumberOptions<Values>,

    #[command(flatten)]
    shares: ShareOptions,

    #[command(flatten)]
    setup: SetupOptions,

    #[command(flatten)]
    cleaning: ResponseOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut failures = Failures::default();
    let mut listening = args.listening.load(&mut failures)?;
    listening.listener.seed = args.seed.seed;
    listening.inputs.extend(
        [Some(args.responses.clone()), args.setup.params.clone(), args.held_out_items.clone()]
            .into_iter()
            .flatten(),
    );
    let own = [
        ("evaluations", args.evaluations.is_some(), true),
        ("sweep", args.sweep.is_some(), false),
        ("item-means", args.item_means.is_some(), false),
        ("objective", args.objective != "correlation", false),
        ("word-share", args.shares.word_share.is_some(), false),
        ("early-share", args.shares.early_share.is_some(), false),
    ];
    if let Some(start) = args.bayes.listener(&listening.listener, &args.setup, &args.numbers.given(), &own)? {
        return bayes::run(&args, &start, &listening, &mut failures);
    }
    ensure_distinct(&[Some(&args.output), args.sweep.as_deref(), args.item_means.as_deref()])?;
    let output = Output::new(&args.output, &listening.inputs)?;
    let create = |path: &Option<PathBuf>, columns: &[&str]| {
        path.as_deref().map(|path| TableWriter::create(Some(path), columns, &listening.inputs)).transpose()
    };
    let sweep_table = create(&args.sweep, &tables::sweep_columns())?;
    let item_table = create(&args.item_means, &tables::ITEM_COLUMNS)?;

    let (_, study) = args.cleaning.load(&args.responses, &listening.stimuli)?;
    let is_held_out = args.held_out_rule(listening.stimuli.iter().map(|stimulus| stimulus.item.as_str()))?;
    let mut plan =
        Plan::new(args.setup.parameters(&listening.listener)?, args.numbers.given(), &args.shares)?;
    listening.check_counts(*plan.reach.gamma.end());
    let decode = |plan: &Plan, failures: &mut Failures| -> Result<(Outcome, Vec<Item>, Vec<Item>)> {
        let (listener, mut fitted, mut held_out) = (&listening.listener, vec![], vec![]);
        let work = |stimulus| Ok(study.item(listener, stimulus, listener.evidence(stimulus, &plan.reach)?));
        let outcome = listening.for_each(failures, work, |_, item| {
            if is_held_out(&item.name) {
                held_out.push(item)
            } else {
                fitted.push(item)
            }
            Ok(())
        })?;
        Ok((outcome, fitted, held_out))
    };
    let (outcome, mut fitted, mut held_out) = decode(&plan, &mut failures)?;
    if plan.settle_shares(&fitted, &args.shares)? {
        console::note(
            "That theta_wc keeps more competitors than were decoded, so the stimuli are decoded again.",
        );
        (_, fitted, held_out) = decode(&plan, &mut Failures::default())?;
    }

    let exclusions = args.cleaning.exclusions(args.setup.preset.is_some());
    let objective = if args.objective == "rmse" { Objective::Rmse } else { Objective::Correlation };
    console::note(format_args!("Trying {} settings on {} stimuli.", plan.settings.len(), fitted.len()));
    let found = fit(&fitted, &plan.settings, &plan.axes, &exclusions, objective).with_context(|| {
        format!("no setting leaves {FEWEST_ITEMS} items with varying times from both the model and the listeners. Give more recordings, or hold out or exclude fewer")
    })?;
    plan.warn_of_limits(&found.best);
    console::note(format_args!("Best: {}.", describe(&found.best)));

    let sets = [("fitted", fitted.as_slice()), ("held_out", held_out.as_slice())];
    let results = sets.map(|(name, items)| {
        let measures = sweep(items, std::slice::from_ref(&found.best), &exclusions)[0];
        (name, items.len(), measures, Benchmarks::of(&fitted, items, &found.best, &exclusions))
    });
    if let Some(accuracy) = results[0].2.early_accuracy.filter(|&accuracy| accuracy < 0.5) {
        console::warn(format_args!(
            "at this theta_wc only {:.0}% of early winners are the right word. For plausible ones, set it with --early-share or --theta-wc",
            100.0 * accuracy
        ));
    }
    let record = json!({
        "model": args.listening.model.model.as_ref().map_or("bundled".into(), |path| path.to_string_lossy()),
        "lexicon": listening.listener.lexicon().source(),
        "responses": args.responses.to_string_lossy(),
        "objective": objective,
        "exclusions": exclusions,
        "results": results.map(|(items, stimuli, diana, benchmarks)| json!({"items": items, "stimuli": stimuli, "diana": diana, "benchmarks": benchmarks})),
    });
    output.write(
        ParameterFile::new([(ParameterFile::DIANA, json!(found.best)), (ParameterFile::FIT, record)])
            .to_json()
            .as_bytes(),
    )?;
    sweep_table.map(|table| tables::write_sweep(table, &plan.settings, &found.measures)).transpose()?;
    item_table.map(|table| tables::write_items(table, &sets, &found.best)).transpose()?;
    tables::print_results(&results)?;
    Ok(outcome)
}

type IsHeldOut = Box<dyn Fn(&str) -> bool + Sync>;

impl Args {
    /// An item's side depends on its name alone, so that all recordings of it are on the same one.
    fn held_out_rule<'a>(&self, mut items: impl Iterator<Item = &'a str>) -> Result<IsHeldOut> {
        let Some(path) = &self.held_out_items else {
            let (seed, share) = (Seed::new(self.seed.seed), self.held_out);
            return Ok(Box::new(move |item| seed.with_bytes(item.as_bytes()).noise().uniform() < share));
        };
        let listed: HashSet<String> = read_text(path)?
            .lines()
            .map(|line| normalise_word(line.trim().trim_matches('"')).into())
            .collect();
        ensure!(
            items.any(|item| listed.contains(item)),
            "{}: none of its lines is the item of a recording",
            path.display()
        );
        Ok(Box::new(move |item| listed.contains(item)))
    }
}
