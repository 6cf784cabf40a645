//! `diana diffusion`: Ratcliff's diffusion model. Each subcommand is a module; `models` reads parameters.

mod density;
mod fit;
mod fit_tables;
mod models;
mod simulate;
mod subjects;

use anyhow::Result;
use diana_behaviour::diffusion::Boundary;
use diana_formats::{Column, Row, quoted};

use crate::console::Outcome;

/// Ratcliff's diffusion model of two-choice decisions: densities, simulation and fitting
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana diffusion fit trials.csv --upper response=word --vary v=frequency")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Density(density::Args),
    Simulate(simulate::Args),
    Fit(fit::Args),
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.action {
        Action::Density(args) => density::run(args),
        Action::Simulate(args) => simulate::run(args),
        Action::Fit(args) => fit::run(args),
    }
}

/// The diffusion model's times are in seconds.
const UNIT_MS: f64 = 1000.0;

#[derive(clap::Args)]
struct ScaleOption {
    /// The noise within a trial, in whose units a, v, z, eta and sz are. Ratcliff's papers use 0.1
    /// [default: a table's column noise_scale, or else 1]
    #[arg(long, value_name = "S", value_parser = noise_scale)]
    scale: Option<f64>,
}

fn noise_scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (1e-3..=1e3).contains(scale)).ok_or("it must be between 0.001 and 1000")
}

fn boundary_name(boundary: Boundary) -> &'static str {
    if boundary == Boundary::Upper { "upper" } else { "lower" }
}

fn boundary_in(row: Row, column: Column) -> diana_formats::Result<Boundary> {
    let text = row.text(column);
    let named =
        [Boundary::Upper, Boundary::Lower].into_iter().find(|&b| text.eq_ignore_ascii_case(boundary_name(b)));
    named
        .ok_or_else(|| row.error(format!("the boundary is {}", quoted(text))).remedy("Write upper or lower."))
}
