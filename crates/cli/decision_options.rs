//! The options that set DIANA's parameters. Each layer overrides the one before: the model's defaults, a
//! preset, a parameter file, and the options themselves.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow};
use diana::{BayesianListener, Listener};
use diana_decision::{Axis, ParameterFile, Parameters};
use diana_formats::Error;
use diana_lexicon::CompetitorSet;
use serde::Serialize;

use crate::bayes_options::BayesOptions;
use crate::console;

/// How the decision is made, apart from the numbers that `fit` can vary.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Set-up")]
pub struct SetupOptions {
    /// Parameters written by `diana fit`
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub params: Option<PathBuf>,

    /// The paper's thresholds, gates, competitors and offset
    #[arg(long, value_parser = ["paper"])]
    #[serde(skip)]
    pub preset: Option<String>,

    /// In word repetition, no pseudowords compete [default: lexical-decision]
    #[arg(long, value_parser = ["lexical-decision", "repetition"])]
    task: Option<String>,

    /// Score a word by how well it has begun, or only once it is whole [default: prefix]
    #[arg(long, value_parser = ["prefix", "whole"])]
    gating: Option<String>,

    /// The words that compete: all, cohort (the paper's rule), trace or nearest:N [default: all]
    #[arg(long, value_name = "SET")]
    competitors: Option<CompetitorSet>,

    /// Take choice time from the number of competitors, or from their entropy [default: count]
    #[arg(long, value_parser = ["count", "entropy"])]
    choice: Option<String>,

    /// What turns activations into log probabilities, for entropies [default: 0.1]
    #[arg(long, value_name = "SCALE", value_parser = finite)]
    entropy_scale: Option<f64>,

    /// The time between chances of an early decision [default: 10]
    #[arg(long, value_name = "MS")]
    gate_ms: Option<u32>,

    /// Allow early decisions only this long before the offset [default: at any time]
    #[arg(long, value_name = "MS")]
    last_ms: Option<u32>,

    /// Count competitors at the offset among this many best words [default: all]
    #[arg(long, value_name = "N")]
    n_best: Option<usize>,

    /// Where a stimulus ends: with its last phone, or with its file [default: speech]
    #[arg(long, value_parser = ["speech", "file"])]
    offset: Option<String>,
}

/// The numerical parameters: each an `f64` for one simulation, or the `Values` to try in a fit.
#[derive(clap::Args)]
#[command(next_help_heading = "Parameters")]
pub struct NumberOptions<
    T: Clone + Send + Sync + FromStr<Err: Into<Box<dyn std::error::Error + Send + Sync>>> + 'static,
> {
    /// The weight of ln(count + 1) in a word's activation [default: 0]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    gamma: Option<T>,

    /// Answer "word" if the free-phone score is at most this far above the best word's [default: the model's]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    theta_lb: Option<T>,

    /// The lead with which a word wins before the offset [default: the model's]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    theta_wc: Option<T>,

    /// Milliseconds of choice time per nat of uncertainty at the offset [default: 25]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    beta: Option<T>,

    /// Reject a pseudoword as soon as the free-phone score is this far above the best word's [default: never]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    theta_pw: Option<T>,

    /// Let rare words be unknown: one whose count + 1 is this is known half of the time [default: 0]
    #[arg(long, value_name = "COUNT", allow_hyphen_values = true)]
    half_known: Option<T>,

    /// The time that it takes to carry out a response [default: 200]
    #[arg(long, value_name = "MS", allow_hyphen_values = true)]
    execution_ms: Option<T>,
}

impl<T: Clone + Send + Sync + FromStr<Err: Into<Box<dyn std::error::Error + Send + Sync>>>> NumberOptions<T> {
    /// The options that were given.
    pub fn given(&self) -> Vec<(Axis, T)> {
        let all = [
            (Axis::Gamma, &self.gamma),
            (Axis::ThetaLb, &self.theta_lb),
            (Axis::ThetaWc, &self.theta_wc),
            (Axis::Beta, &self.beta),
            (Axis::ThetaPw, &self.theta_pw),
            (Axis::HalfKnown, &self.half_known),
            (Axis::ExecutionMs, &self.execution_ms),
        ];
        all.into_iter().filter_map(|(axis, value)| Some((axis, value.clone()?))).collect()
    }
}

impl SetupOptions {
    /// Every layer but the [`NumberOptions`].
    pub fn parameters(&self, listener: &Listener) -> Result<Parameters> {
        let defaults = match self.preset {
            Some(_) => Parameters::paper(),
            None => listener
                .default_parameters()
                .map_err(|fault| anyhow!("the model's defaults are damaged: {fault}"))?,
        };
        layered(defaults, self.params.as_deref(), serde_json::json!(self))
    }
}

/// `parameters`, overridden by a parameter file and then by those of the JSON object `options` that are not null.
pub fn layered(
    mut parameters: Parameters,
    file: Option<&Path>,
    mut options: serde_json::Value,
) -> Result<Parameters> {
    if let Some(path) = file {
        let section = ParameterFile::read_section(path, ParameterFile::DIANA)?;
        parameters = parameters.with(&section).map_err(|fault| Error::new(path, fault))?;
    }
    options.as_object_mut().into_iter().for_each(|options| options.retain(|_, value| !value.is_null()));
    parameters.with(&options).map_err(as_option)
}

/// The options of a command that simulates with one setting.
#[derive(clap::Args)]
pub struct DecisionOptions {
    #[command(flatten)]
    pub numbers: NumberOptions<f64>,

    #[command(flatten)]
    pub setup: SetupOptions,
}

impl DecisionOptions {
    /// For a command that draws: the Bayesian listener if it was chosen, and DIANA's parameters, which are then the
    /// model's defaults and choose the words to show.
    pub fn with_rule<'a>(
        &self,
        rule: &BayesOptions,
        listener: &'a Listener,
        others: &[(&str, bool, bool)],
    ) -> Result<(Parameters, Option<BayesianListener<'a>>)> {
        match rule.listener(listener, &self.setup, &self.numbers.given(), others)? {
            Some(bayes) => Ok((listener.default_parameters().map_err(|fault| anyhow!(fault))?, Some(bayes))),
            None => Ok((self.parameters(listener)?, None)),
        }
    }

    pub fn parameters(&self, listener: &Listener) -> Result<Parameters> {
        let (mut parameters, given) = (self.setup.parameters(listener)?, self.numbers.given());
        given.iter().for_each(|&(axis, value)| axis.set(&mut parameters, value));
        parameters.validate().map_err(as_option)?;

        let stored = listener.model().defaults.get(ParameterFile::DIANA);
        let is_set = |axis: &Axis| {
            stored.is_some_and(|stored| stored.get(axis.name()).is_some())
                || given.iter().any(|(given, _)| given == axis)
        };
        let unset: Vec<_> =
            [Axis::ThetaLb, Axis::ThetaWc].into_iter().filter(|axis| !is_set(axis)).map(Axis::name).collect();
        if !unset.is_empty() && self.setup.preset.is_none() && self.setup.params.is_none() {
            console::warn(format_args!(
                "the model stores no {}, so the paper's is used. `diana adapt` or `diana fit` finds its own",
                unset.join(" or ")
            ));
        }
        Ok(parameters)
    }
}

/// Words a complaint that starts with a parameter's name as one about its option.
pub fn as_option(fault: String) -> anyhow::Error {
    let is_parameter = |name: &str| serde_json::json!(Parameters::default()).get(name).is_some();
    match fault.split_once(' ') {
        Some((name, rest)) if is_parameter(name) => anyhow!("--{} {rest}", name.replace('_', "-")),
        _ => anyhow!(fault),
    }
}

/// The numerical parameters in a line, for a summary.
pub fn describe(parameters: &Parameters) -> impl Display {
    let always = [Axis::Gamma, Axis::ThetaLb, Axis::ThetaWc, Axis::Beta];
    let changed = [Axis::ThetaPw, Axis::HalfKnown, Axis::ExecutionMs].into_iter();
    let shown = always
        .into_iter()
        .chain(changed.filter(|axis| axis.get(parameters) != axis.get(&Parameters::default())));
    let values = shown.filter_map(|axis| {
        Some(format!("{} {}", axis.name(), (100.0 * axis.get(parameters)?).round() / 100.0))
    });
    values.collect::<Vec<_>>().join(", ")
}

pub fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "it must be a number".to_owned())
}
