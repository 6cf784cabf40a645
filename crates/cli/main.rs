//! The `diana` binary: parses the command line, runs one command and sets the exit status.
//!
//! The status is 0 when every input was used, 1 when some could not be, and 2 when nothing could be done.

mod bayes_options;
mod commands;
mod console;
mod corpus;
mod decision_options;
mod learning;
mod listening;
mod observations;
mod options;
mod quantile_output;
mod response_options;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::console::Outcome;

/// From recordings to simulated listeners: word activations, lexical decisions and reaction times.
#[derive(Parser)]
#[command(name = "diana", version, max_term_width = 110)]
#[command(after_help = "Example:\n  diana simulate stimuli/ -o responses.csv")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use [default: one per processor]
    #[arg(long, global = true, value_name = "N", help_heading = "General", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Show errors and warnings only: no progress bars or summaries
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Simulate(commands::simulate::Args),
    Recognize(commands::recognize::Args),
    Fit(commands::fit::Args),
    Features(commands::features::Args),
    Model(commands::model::Args),
    Train(commands::train::Args),
    Adapt(commands::adapt::Args),
    Align(commands::align::Args),
    Validate(commands::validate::Args),
    Plot(commands::plot::Args),
    Report(commands::report::Args),
    Reader(commands::reader::Args),
    Diffusion(commands::diffusion::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Complete) => ExitCode::SUCCESS,
        Ok(Outcome::Partial) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Outcome> {
    console::set_quiet(cli.quiet);
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into()).build_global()?;
    match cli.command {
        Command::Simulate(args) => commands::simulate::run(args),
        Command::Recognize(args) => commands::recognize::run(args),
        Command::Fit(args) => commands::fit::run(args),
        Command::Features(args) => commands::features::run(args),
        Command::Model(args) => commands::model::run(args),
        Command::Train(args) => commands::train::run(args),
        Command::Adapt(args) => commands::adapt::run(args),
        Command::Align(args) => commands::align::run(args),
        Command::Validate(args) => commands::validate::run(args),
        Command::Plot(args) => commands::plot::run(args),
        Command::Report(args) => commands::report::run(args),
        Command::Reader(args) => commands::reader::run(args),
        Command::Diffusion(args) => commands::diffusion::run(args),
        Command::Completions(args) => commands::completions::run(args),
    }
}

/// `diana … | head` has done what was asked of it.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(diana_formats::Error::is_closed_pipe)
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        super::Cli::command().debug_assert();
        let mut commands = vec![super::Cli::command()];
        while let Some(mut command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let help = command.render_long_help().to_string();
            assert!(help.contains("Example"), "`{}` has no example", command.get_name());
        }
    }
}
