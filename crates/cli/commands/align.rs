//! `diana align`: a TextGrid with word and phone tiers for each recording.

use std::path::PathBuf;

use anyhow::Result;
use diana_formats::{OutputFolder, output_names};
use diana_train::ForcedAligner;
use diana_train::corpus::{CorpusOptions, Recording};

use crate::console::{self, Failures, Outcome};
use crate::corpus::{CorpusOption, warn_of_unknown_words};
use crate::options::{LexiconOption, ModelOption};

/// Find the words and phones of transcripts in their recordings, and write TextGrids
///
/// Where the transcript is a TextGrid, its tiers are copied, and each speaker's words and phones are added.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana align interviews/ -o aligned/")]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusOption,

    /// The folder for the TextGrids
    #[arg(long, short, value_name = "FOLDER")]
    output: PathBuf,

    #[command(flatten)]
    model: ModelOption,

    #[command(flatten)]
    lexicon: LexiconOption,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (model, lexicon) = args.model.load_for_transcripts(&args.lexicon)?;
    let mut failures = Failures::default();
    let corpus =
        args.corpus.find(&lexicon, CorpusOptions { keep_clipped: true, ..Default::default() }, &mut failures);
    warn_of_unknown_words(&corpus, &lexicon);
    let inputs: Vec<_> =
        corpus.inputs.iter().chain(&args.model.model).chain(&args.lexicon.lexicon).cloned().collect();
    let folder = OutputFolder::new(&args.output, &inputs)?;

    let paths: Vec<_> = corpus.recordings.iter().map(|recording| recording.path.clone()).collect();
    let jobs: Vec<_> = corpus.recordings.iter().zip(output_names(&paths, "TextGrid")).collect();
    let aligner = ForcedAligner::new(&model, &lexicon);
    let align = |(recording, name): &(&Recording, PathBuf)| {
        let result = aligner.align(recording)?;
        if result.aligned > 0 {
            folder.write(name, result.grid.to_string().as_bytes())?;
        }
        Ok::<_, diana_formats::Error>(result)
    };
    let (progress, mut used) = (console::progress(jobs.len(), "Aligning"), 0);
    diana::for_each_in_order(&jobs, align, |_, result| {
        progress.inc(1);
        used += result.as_ref().map_or(0, |result| result.aligned);
        result
            .map_or_else(|error| vec![error], |result| result.failures)
            .iter()
            .for_each(|error| failures.report(error));
        anyhow::Ok(())
    })?;
    failures.outcome(used, "utterances")
}
