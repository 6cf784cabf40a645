//! The options that say what the reader knows and how it is set.

use std::path::PathBuf;

use anyhow::Result;
use diana_decision::ParameterFile;
use diana_formats::Error;
use diana_lexicon::{Frequencies, normalise_word};
use diana_reader::{Parameter, Parameters, SamplingNoise, Vocabulary};

use super::items::read_items;
use crate::console;
use crate::observations::setting;
use crate::options::FrequenciesOption;

/// The reader's section of a parameter file.
pub const SECTION: &str = "reader";

const FREQUENCIES_HELP: &str =
    "The reader's lexicon: a table of words and their counts [default: SUBTLEX-US]";

#[derive(clap::Args)]
#[command(next_help_heading = "Lexicon", mut_arg("frequencies", |option| option.help(FREQUENCIES_HELP)))]
pub struct VocabularyOptions {
    #[command(flatten)]
    counts: FrequenciesOption,

    /// Know just the words in this list, each with its count from --frequencies, or with none
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
}

impl VocabularyOptions {
    /// The vocabulary, and the size of the corpus that its counts are from.
    pub fn load(&self) -> Result<(Vocabulary, f64)> {
        let mut frequencies = self.counts.load()?;
        let corpus_size = frequencies.iter().map(|(_, count)| count).sum();
        if let Some(path) = &self.words {
            let items = read_items(path)?;
            let words: std::collections::HashSet<_> =
                items.iter().map(|item| normalise_word(&item.text)).collect();
            frequencies = Frequencies::from_pairs(words.iter().map(|word| (word, frequencies.count(word))));
        }
        Ok((Vocabulary::new(frequencies), corpus_size))
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        self.counts.frequencies.iter().chain(&self.words).cloned().collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Parameters")]
pub struct ParameterOptions {
    /// Parameters from `diana reader fit` [default: see --set]
    #[arg(long, value_name = "PARAMS.json")]
    pub params: Option<PathBuf>,

    #[arg(long, value_name = "NAME=NUMBER", value_delimiter = ',', value_parser = setting::<Parameter>, help = set_help())]
    set: Vec<(Parameter, f64)>,

    /// Whether the reader knows the sampling noise, or estimates it from the samples [default: known]
    #[arg(long, value_parser = ["known", "estimated"])]
    noise: Option<String>,
}

impl ParameterOptions {
    pub fn load(&self) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        if let Some(path) = &self.params {
            let section = ParameterFile::read_section(path, SECTION)?;
            parameters =
                serde_json::from_value(section).map_err(|error| Error::new(path, error.to_string()))?;
            parameters.check().map_err(|error| Error::new(path, error.to_string()))?;
        }
        self.set.iter().for_each(|&(parameter, value)| parameters.set(parameter, value));
        if let Some(noise) = &self.noise {
            parameters.noise = if noise == "known" { SamplingNoise::Known } else { SamplingNoise::Estimated };
        }
        Ok(parameters)
    }
}

/// Forgetting depends on the size of the counts, so rates per million would have most words often forgotten.
pub fn warn_of_small_counts(vocabulary: &Vocabulary, parameters: &Parameters) {
    const LEAST_TOP_COUNT: f64 = 1000.0;
    let are_rates = vocabulary.iter().any(|(_, count)| count.fract() != 0.0);
    let are_small = are_rates || vocabulary.iter().all(|(_, count)| count < LEAST_TOP_COUNT);
    if are_small && parameters.retrieval_sd > 0.0 {
        console::warn(
            "the counts look like rates or like a small corpus's, so the reader will often forget words. \
             Scale them to 50 million words, or use --set retrieval_sd=0",
        );
    }
}

fn set_help() -> String {
    let defaults: Vec<String> =
        Parameter::all().map(|name| format!("{name}={}", Parameters::default().get(name))).collect();
    format!(
        "Change parameters. near_share=0 makes the nonword prior uniform [defaults: {}]",
        defaults.join(", ")
    )
}
