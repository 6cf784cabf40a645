//! `diana diffusion fit`: each subject's parameters, by maximum likelihood or by the quantile chi-square.

use std::path::PathBuf;

use anyhow::Result;
use diana_behaviour::diffusion::{Fit, Method, Parameter, fit};
use diana_formats::{TableWriter, quoted};
use diana_report::{Figure, FigureFile};

use super::fit_tables::{comparisons, estimate_columns, quantile_columns, write_estimates, write_quantiles};
use super::subjects::{DesignOptions, Subject};
use super::{UNIT_MS, noise_scale};
use crate::console::{self, Failures, Outcome};
use crate::observations::{ObservationOptions, Observations};
use crate::options::{TableOutput, ensure_distinct};
use crate::quantile_output::quantile_probability_panel;

/// Fit the model to trials or to quantiles, subject by subject
///
/// The table written has a row for each subject and condition, with estimates and their standard errors.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana diffusion fit trials.csv --upper response=word --vary v=frequency --vary a=instruction -o fitted.csv
  diana diffusion fit quantiles.csv --upper stimulus=high,low --scale 0.1 --plot fit.svg")]
pub struct Args {
    #[command(flatten)]
    data: ObservationOptions,

    /// What to minimise [default: likelihood for trials, chi-square for quantiles]
    #[arg(long, value_parser = ["likelihood", "chi-square"])]
    method: Option<String>,

    /// The noise within a trial, in whose units a, v, z, eta and sz are given. Ratcliff's papers use 0.1
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = noise_scale)]
    scale: f64,

    #[command(flatten)]
    output: TableOutput,

    /// Also write the data's and the model's quantiles to this table
    #[arg(long, value_name = "FILE")]
    quantiles: Option<PathBuf>,

    /// Also draw a quantile-probability plot for each of the first 24 subjects: an .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    design: DesignOptions,
}

const MOST_PANELS: usize = 24;

pub fn run(args: Args) -> Result<Outcome> {
    let source = args.data.read()?;
    let data = args.data.select(&source)?;
    let (factors, subjects) = args.design.subjects(&data, args.scale)?;
    let by_chi_square = args.method.map_or(data.has_quantiles, |name| name == "chi-square");
    let method = if by_chi_square { Method::ChiSquare } else { Method::Likelihood };
    if !by_chi_square {
        warn_of_fast_guesses(&data, &subjects[0]);
    }

    ensure_distinct(&[args.output.output.as_deref(), args.quantiles.as_deref()])?;
    let inputs = [args.data.table.clone()];
    let create = |path, columns: Vec<String>| {
        TableWriter::create(path, &Vec::from_iter(columns.iter().map(String::as_str)), &inputs)
    };
    let mut estimates = create(args.output.output.as_deref(), estimate_columns(&factors))?;
    let mut quantiles =
        args.quantiles.as_deref().map(|path| create(Some(path), quantile_columns(&factors))).transpose()?;
    let plot = args.plot.as_deref().map(|path| FigureFile::new(path, &inputs)).transpose()?;

    let (mut failures, mut fits) = (Failures::default(), Vec::<(&Subject, Fit)>::new());
    let bar = console::progress(subjects.len(), "Fitting");
    diana::for_each_in_order(
        &subjects,
        |subject| fit(&subject.design, method),
        |subject, result| {
            let who =
                subject.name.as_deref().map_or(String::new(), |name| format!(", subject {}", quoted(name)));
            match result {
                Ok(fitted) => fits.push((subject, fitted)),
                Err(error) => failures.report(format_args!("{}{who}: {error}", inputs[0].display())),
            }
            bar.inc(1);
            anyhow::Ok(())
        },
    )?;
    drop(bar);
    let outcome = failures.outcome(fits.len(), "subjects")?;
    let unfinished = fits.iter().filter(|(_, fitted)| !fitted.converged).count();
    if unfinished > 0 {
        console::warn(format_args!("{unfinished} of the fits did not converge: see the column converged"));
    }

    let mut panels = Vec::new();
    for (subject, fitted) in &fits {
        write_estimates(&mut estimates, subject, fitted, args.scale)?;
        let compared = comparisons(subject, fitted);
        if let Some(table) = &mut quantiles {
            write_quantiles(table, subject, &compared, args.scale)?;
        }
        if panels.len() < MOST_PANELS {
            let who =
                subject.name.as_deref().map_or("Diffusion model".into(), |name| format!("Subject {name}"));
            let plotted: Vec<_> = compared.into_iter().map(|(plotted, _)| plotted).collect();
            panels.push(
                quantile_probability_panel(&plotted, UNIT_MS)
                    .title(format!("{who} (noise scale {})", args.scale)),
            );
        }
    }
    plot.map(|file| file.write(&Figure::new(panels))).transpose()?;
    quantiles.map(TableWriter::finish).transpose()?;
    estimates.finish()?;
    Ok(outcome)
}

/// The likelihood must explain every trial, so a single fast guess drags the non-decision time below it.
fn warn_of_fast_guesses(data: &Observations, subject: &Subject) {
    const FASTEST_DECISION_MS: f64 = 150.0;
    let count = data.rows.iter().filter(|&&(_, ms)| ms < FASTEST_DECISION_MS).count();
    if count > 0 && subject.design.fixed[Parameter::Contaminants as usize] == Some(0.0) {
        console::warn(format_args!(
            "trials faster than {FASTEST_DECISION_MS} ms ({count} here) distort a likelihood fit. Use --min-rt or --contaminants"
        ));
    }
}
