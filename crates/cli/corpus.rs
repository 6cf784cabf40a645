//! The CORPUS arguments of `train`, `adapt`, `align` and `validate`.

use std::path::PathBuf;

use diana_lexicon::Lexicon;
use diana_train::corpus::{Corpus, CorpusOptions};

use crate::console::{self, Failures};

#[derive(clap::Args)]
pub struct CorpusOption {
    /// Recordings, or folders of them. Their words come from a .lab, .txt or .TextGrid of the same name, else
    /// from an item table, else from their own names
    #[arg(required = true, value_name = "CORPUS")]
    pub paths: Vec<PathBuf>,

    /// A table with the columns Item and WAV [default: a MALD ItemData file in or beside the corpus]
    #[arg(long, value_name = "FILE")]
    pub items: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct SampleRateOption {
    /// The rate that recordings are brought to for training [default: 16000, or 8000 if most are narrower]
    #[arg(long, value_name = "HZ", value_parser = parse_sample_rate)]
    sample_rate: Option<u32>,
}

impl SampleRateOption {
    pub fn for_corpus(&self, corpus: &Corpus) -> u32 {
        self.sample_rate.unwrap_or_else(|| corpus.natural_sample_rate())
    }
}

impl CorpusOption {
    /// Finds the corpus, and names what cannot be used and what was passed over.
    pub fn find(&self, lexicon: &Lexicon, options: CorpusOptions, failures: &mut Failures) -> Corpus {
        let options = CorpusOptions { item_table: self.items.clone(), ..options };
        let corpus = Corpus::find(&self.paths, lexicon, &options);
        corpus.notes.iter().for_each(console::warn);
        corpus.problems.iter().for_each(|problem| failures.report(problem));
        corpus
    }
}

/// Says how many words the lexicon lacks, and names the most frequent.
pub fn warn_of_unknown_words(corpus: &Corpus, lexicon: &Lexicon) {
    const SHOWN: usize = 10;
    let unknown = corpus.unknown_words(lexicon);
    if unknown.is_empty() {
        return;
    }
    let shown = unknown
        .iter()
        .take(SHOWN)
        .map(|entry| format!("{} ({})", diana_formats::quoted(entry.word), entry.count));
    console::warn(format_args!(
        "the lexicon lacks {} of the transcripts' words, which count as noise: {}{}",
        unknown.len(),
        shown.collect::<Vec<_>>().join(", "),
        if unknown.len() > SHOWN { ", … `diana validate -o problems.csv` lists them all." } else { "." },
    ));
}

fn parse_sample_rate(text: &str) -> Result<u32, &'static str> {
    let rate = text.parse().ok().filter(|rate| (8_000..=48_000).contains(rate) && rate % 100 == 0);
    rate.ok_or(
        "it must be from 8000 to 48000, and a multiple of 100 so that 10 ms is a whole number of samples",
    )
}
