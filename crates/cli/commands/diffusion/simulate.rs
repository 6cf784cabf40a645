//! `diana diffusion simulate`: trials drawn from the model, or its exact quantiles.

use std::path::PathBuf;

use anyhow::Result;
use diana_behaviour::Seed;
use diana_behaviour::diffusion::Boundary;
use diana_formats::{Table, TableWriter};

use super::models::{Models, SCALE};
use super::{ScaleOption, UNIT_MS, boundary_name};
use crate::console::{Failures, Outcome};
use crate::options::{SeedOption, TableOutput};
use crate::quantile_output::{summary_columns, write_summary};

/// Draw trials from the model, or give its exact quantiles
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  diana diffusion simulate --a 1.2 --v 2 --ter 0.4 --eta 1 --trials 500 -o trials.csv
  diana diffusion simulate fitted.csv --exact"
)]
pub struct Args {
    /// A table with a condition on each row, in columns named as the options below, such as `fit` writes
    #[arg(conflicts_with = "ModelOptions", required_unless_present_all = ["a", "v", "ter"])]
    table: Option<PathBuf>,

    /// How many trials to draw for each condition
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    trials: u32,

    /// Write each condition's exact accuracy and quantiles, in ms. The boundary that v points to is correct
    #[arg(long)]
    exact: bool,

    #[command(flatten)]
    scale: ScaleOption,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    output: TableOutput,

    #[command(flatten)]
    model: ModelOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "One condition")]
struct ModelOptions {
    /// The separation of the boundaries
    #[arg(long)]
    a: Option<f64>,
    /// The mean drift, positive towards the upper boundary
    #[arg(long)]
    v: Option<f64>,
    /// The mean starting point, between 0 and a [default: a/2]
    #[arg(long)]
    z: Option<f64>,
    /// The mean non-decision time, in seconds
    #[arg(long)]
    ter: Option<f64>,
    /// The drift's standard deviation across trials [default: 0]
    #[arg(long)]
    eta: Option<f64>,
    /// The width of the starting point's range, centred on z [default: 0]
    #[arg(long)]
    sz: Option<f64>,
    /// The width of the non-decision time's range, centred on ter [default: 0]
    #[arg(long)]
    st: Option<f64>,
}

pub fn run(args: Args) -> Result<Outcome> {
    const TRIALS_AT_A_TIME: usize = 4096;
    let models = match &args.table {
        Some(path) => Models::read(path, args.scale.scale)?,
        None => Models::new(args.model.as_table()?, args.scale.scale)?,
    };
    let own = if args.exact {
        summary_columns(&[SCALE, "boundary"])
    } else {
        vec![SCALE, "trial", "boundary", "rt"]
    };
    let (copied, names) = models.copied(&own);
    let mut table =
        TableWriter::create(args.output.output.as_deref(), &[names, own].concat(), args.table.as_slice())?;

    let (mut failures, mut used) = (Failures::default(), 0);
    for (index, row) in models.table.rows().enumerate() {
        let prepared = models.model(row).and_then(|(model, scale)| {
            Ok((model.distribution().map_err(|rule| row.error(rule.to_string()))?, model.v, scale))
        });
        let Ok((distribution, drift, scale)) = prepared.map_err(|error| failures.report(error)) else {
            continue;
        };
        used += 1;
        if args.exact {
            let (mut rows, correct) =
                (table.rows(), if drift < 0.0 { Boundary::Lower } else { Boundary::Upper });
            models.copy(row, &copied, None, &mut rows);
            rows.number(scale).text(boundary_name(correct));
            write_summary(&mut rows, &distribution.summary(correct, args.trials as usize), UNIT_MS);
            table.append(&rows)?;
            continue;
        }
        let (format, seed) = (table.format(), Seed::new(args.seed.seed).nth(index as u64));
        let firsts: Vec<u32> = (1..=args.trials).step_by(TRIALS_AT_A_TIME).collect();
        let draw = |&first: &u32| {
            let mut rows = format.rows();
            for trial in (first..=args.trials).take(TRIALS_AT_A_TIME) {
                let (boundary, rt) = distribution.sample(&mut seed.nth(trial.into()).noise());
                models.copy(row, &copied, None, &mut rows);
                rows.number(scale).integer(trial).text(boundary_name(boundary)).fixed(rt, 6).end();
            }
            rows
        };
        diana::for_each_in_order(&firsts, draw, |_, rows| table.append(&rows))?;
    }
    let outcome = failures.outcome(used, "conditions")?;
    table.finish()?;
    Ok(outcome)
}

impl ModelOptions {
    fn as_table(&self) -> diana_formats::Result<Table> {
        let z = self.z.or(self.a.map(|a| a / 2.0));
        let values = [self.a, self.v, z, self.ter, self.eta, self.sz, self.st]
            .map(|value| value.unwrap_or(0.0).to_string());
        Table::parse(
            "the options".as_ref(),
            &format!("a,v,z,ter,eta,sz,st\n{}", values.join(",")),
            &["a", "v"],
        )
    }
}
