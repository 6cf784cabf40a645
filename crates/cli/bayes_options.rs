//! The choice of decision rule, and the options that set the Bayesian listener's parameters. Each layer
//! overrides the one before: the defaults, a parameter file, and `--set`.

use anyhow::{Result, anyhow, bail, ensure};
use diana::{BayesianListener, Listener};
use diana_decision::bayes::Parameters;
use diana_decision::{Axis, ParameterFile, Task};
use diana_formats::Error;
use serde_json::json;

use crate::console;
use crate::decision_options::{SetupOptions, finite};

#[derive(clap::Args)]
#[command(next_help_heading = "Decision rule")]
pub struct BayesOptions {
    /// DIANA's thresholds on activations, or the Bayesian listener's noisy trials on a posterior
    #[arg(long, value_enum, default_value_t = Rule::Diana)]
    decision: Rule,

    /// Set one of the Bayesian listener's parameters, as in deadline_ms=900; `fit` keeps it fixed
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, f64)>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Rule {
    Diana,
    Bayes,
}

impl BayesOptions {
    /// The Bayesian listener, if it was chosen. Options that the chosen rule would ignore are refused: DIANA's
    /// are `setup` and `numbers`, and `others` are a command's own, as (name, whether it was given, whether it is Bayesian).
    pub fn listener<'a, T>(
        &self,
        listener: &'a Listener,
        setup: &SetupOptions,
        numbers: &[(Axis, T)],
        others: &[(&str, bool, bool)],
    ) -> Result<Option<BayesianListener<'a>>> {
        let is_bayes = self.decision == Rule::Bayes;
        let own = [("set", !self.set.is_empty(), true), ("preset", setup.preset.is_some(), false)];
        let mut ignored =
            own.iter().chain(others).filter(|&&(_, given, needs_bayes)| given && needs_bayes != is_bayes);
        if !is_bayes {
            return ignored.next().map_or(Ok(None), |(name, ..)| bail!("--{name} needs --decision bayes"));
        }
        let setup_given = json!(setup);
        let from_setup = setup_given
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| *name != "task" && !value.is_null());
        let names = ignored.map(|option| option.0).chain(numbers.iter().map(|(axis, _)| axis.name()));
        if let Some(name) = names.chain(from_setup.map(|(name, _)| name.as_str())).next() {
            bail!(
                "--{} is for DIANA's rule. The Bayesian listener's parameters are given with --set",
                name.replace('_', "-")
            );
        }

        let mut parameters = Parameters::default();
        if let Some(path) = &setup.params {
            let section = ParameterFile::read_section(path, ParameterFile::BAYES)?;
            parameters = parameters.with(&section).map_err(|fault| Error::new(path, fault))?;
        }
        parameters = parameters
            .with(&self.set.iter().cloned().collect())
            .map_err(|fault| anyhow!("--set: {fault}"))?;
        ensure!(!listener.lexicon().is_empty(), "the lexicon has no words");
        if !listener.model().defaults.contains_key(ParameterFile::DIANA) {
            console::warn(
                "the model stores no thresholds, so the scale of its scores is taken to be the paper's. `diana adapt` measures it",
            );
        }
        let task = serde_json::from_value(setup_given["task"].clone()).unwrap_or(Task::LexicalDecision);
        BayesianListener::new(listener, parameters, task)
            .map(Some)
            .map_err(|fault| anyhow!("the model's defaults are damaged: {fault}"))
    }
}

fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("it must be a name, = and a number, as in doubt=4")?;
    Ok((name.trim().replace('-', "_"), finite(value.trim())?))
}
