//! Options that several commands share, to `#[command(flatten)]` into their arguments.

use std::path::{Path, PathBuf};

use diana::bundled;
use diana_acoustic::Model;
use diana_formats::Result;
use diana_lexicon::{Frequencies, Lexicon};

#[derive(clap::Args)]
pub struct ModelOption {
    /// An acoustic model from `diana train`, `adapt` or `model import` [default: the bundled English model]
    #[arg(long, short, value_name = "FILE")]
    pub model: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct LexiconOption {
    /// A pronouncing dictionary, or a bundled one: `english` (words that an adult could know) or `cmudict`
    /// [default: english for listening, cmudict for transcripts]
    #[arg(long, short, value_name = "FILE")]
    pub lexicon: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FrequenciesOption {
    /// A table of words and their counts [default: the lexicon's own column of counts, or else SUBTLEX-US]
    #[arg(long, value_name = "FILE")]
    pub frequencies: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct SeedOption {
    /// The seed of all randomness: the same seed gives the same results
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
}

#[derive(clap::Args)]
pub struct TableOutput {
    /// Where to write the table: a .csv, .tsv or .json file [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl ModelOption {
    /// The model, and the lexicon for transcripts in its phones.
    pub fn load_for_transcripts(&self, lexicon: &LexiconOption) -> Result<(Model, Lexicon)> {
        let (model, lexicon) = rayon::join(|| self.load(), || lexicon.for_transcripts());
        let model = model?;
        let lexicon = lexicon?.for_model(&model.hmms.phone_names())?;
        Ok((model, lexicon))
    }

    pub fn load(&self) -> Result<Model> {
        diana::load_model(self.model.as_deref())
    }
}

impl LexiconOption {
    /// The lexicon in which to look up the words of transcripts, without counts.
    pub fn for_transcripts(&self) -> Result<Lexicon> {
        diana::load_lexicon(self.lexicon.as_deref().unwrap_or(Path::new(bundled::CMUDICT)))
    }
}

impl FrequenciesOption {
    pub fn load(&self) -> Result<Frequencies> {
        diana::load_frequencies(self.frequencies.as_deref())
    }
}

/// Refuses two outputs of one command that would replace each other.
pub fn ensure_distinct(outputs: &[Option<&Path>]) -> anyhow::Result<()> {
    let mut seen = std::collections::HashSet::new();
    for path in outputs.iter().flatten() {
        let absolute = std::path::absolute(path)?;
        // The file may not exist yet, so links and `..` are resolved in its folder.
        let folder = absolute.parent().map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.into()));
        let is_new = seen.insert((folder, path.file_name()));
        anyhow::ensure!(is_new, "{} is named for two outputs. Give each a file of its own", path.display());
    }
    Ok(())
}
