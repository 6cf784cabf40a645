//! `diana reader`: Norris's Bayesian Reader. Each subcommand is a module; `items` reads lists of letter
//! strings, and `options` has what the subcommands share.

mod fit;
mod items;
mod options;
mod simulate;
mod stimuli;

use anyhow::Result;

use crate::console::Outcome;

/// Norris's Bayesian Reader: lexical decisions and reaction times for written words
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana reader simulate strings.txt -o responses.csv")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Simulate(simulate::Args),
    Fit(fit::Args),
    Stimuli(stimuli::Args),
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.action {
        Action::Simulate(args) => simulate::run(args),
        Action::Fit(args) => fit::run(args),
        Action::Stimuli(args) => stimuli::run(args),
    }
}
