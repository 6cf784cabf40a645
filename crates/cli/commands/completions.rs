//! `diana completions`: tab completion for a shell.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

use crate::console::Outcome;

/// Print a script that makes your shell complete diana's commands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diana completions bash > ~/.local/share/bash-completion/completions/diana"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Outcome> {
    // clap_complete panics when a write fails, as it does in a closed pipe.
    let mut script = vec![];
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "diana", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Outcome::Complete)
}
