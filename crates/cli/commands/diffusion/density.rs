//! `diana diffusion density`: the density and the CDF for each row of a table.

use std::path::PathBuf;

use anyhow::Result;
use diana_behaviour::diffusion::{Diffusion, Distribution};
use diana_formats::{Row, TableWriter};

use super::models::{Models, SCALE};
use super::{ScaleOption, boundary_in};
use crate::console::{Failures, Outcome};
use crate::options::TableOutput;

/// Compute the density and the CDF of reaction times
///
/// The density is per second, and the CDF is the probability of having reached that boundary by rt.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana diffusion density points.csv --scale 0.1 -o values.csv")]
pub struct Args {
    /// A table with the columns a, v, z (absolute), ter, rt (both in seconds) and boundary (upper or lower).
    /// It may have eta (the drift's standard deviation), and sz and st (widths of ranges centred on z and ter)
    table: PathBuf,

    #[command(flatten)]
    scale: ScaleOption,

    #[command(flatten)]
    output: TableOutput,
}

const COLUMNS: [&str; 3] = ["density", "cdf", SCALE];

pub fn run(args: Args) -> Result<Outcome> {
    let models = Models::read(&args.table, args.scale.scale)?;
    let (rt, boundary) = (models.table.column(&["rt"])?, models.table.column(&["boundary"])?);
    let (copied, names) = models.copied(&COLUMNS);
    let mut table =
        TableWriter::create(args.output.output.as_deref(), &[&names[..], &COLUMNS].concat(), &[args.table])?;

    let all: Vec<Row> = models.table.rows().collect();
    let blocks: Vec<&[Row]> = all.chunks(256).collect();
    let evaluate = |block: &&[Row]| -> Vec<diana_formats::Result<[f64; 3]>> {
        // Neighbouring rows often share a model, and tabulating it is most of the work.
        let mut last: Option<(Diffusion, Distribution)> = None;
        let each = block.iter().map(|&row| {
            let ((model, scale), rt, boundary) =
                (models.model(row)?, row.number(rt)?, boundary_in(row, boundary)?);
            let distribution = match last.take() {
                Some((known, distribution)) if known == model => distribution,
                _ => model.distribution().map_err(|rule| row.error(rule.to_string()))?,
            };
            let (_, distribution) = last.insert((model, distribution));
            Ok([distribution.density(boundary, rt), distribution.cdf(boundary, rt), scale])
        });
        each.collect()
    };
    let (mut failures, mut used) = (Failures::default(), 0);
    diana::for_each_in_order(&blocks, evaluate, |block, results| {
        let mut rows = table.rows();
        for (&row, result) in block.iter().zip(results) {
            match result {
                Ok([density, cdf, scale]) => {
                    models.copy(row, &copied, Some(rt), &mut rows);
                    rows.number(density).number(cdf).number(scale).end();
                    used += 1;
                }
                Err(error) => failures.report(error),
            }
        }
        table.append(&rows)
    })?;
    let outcome = failures.outcome(used, "rows")?;
    table.finish()?;
    Ok(outcome)
}
