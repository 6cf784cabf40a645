//! `diana train`: an acoustic model from recordings and their words alone.

use std::path::PathBuf;

use anyhow::Result;
use diana::learning::{self, Lesson};
use diana_formats::Output;
use diana_train::Checkpoint;

use crate::console::{self, Failures, Outcome};
use crate::corpus::{CorpusOption, SampleRateOption, warn_of_unknown_words};
use crate::learning::{Bars, RecipeOption, load_dataset, report_defaults, vocabulary};
use crate::options::LexiconOption;

/// Train an acoustic model on recordings and their transcripts
///
/// If a run is interrupted, the same command goes on from its last finished step.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana train corpus/ --lexicon dutch.dict -o dutch.diana")]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusOption,

    /// Where to write the model
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    #[command(flatten)]
    recipe: RecipeOption,

    #[command(flatten)]
    lexicon: LexiconOption,

    /// Train a phone for each stress of an ARPAbet vowel (AH0, AH1, AH2), instead of dropping the digits
    #[arg(long)]
    keep_stress: bool,

    #[command(flatten)]
    sample_rate: SampleRateOption,
}

pub fn run(args: Args) -> Result<Outcome> {
    let recipe = args.recipe.recipe();
    let lexicon = args.lexicon.for_transcripts()?.for_training(args.keep_stress);
    let mut failures = Failures::default();
    let corpus = args.corpus.find(&lexicon, Default::default(), &mut failures);
    warn_of_unknown_words(&corpus, &lexicon);
    let inputs: Vec<_> = corpus.inputs.iter().chain(&args.lexicon.lexicon).cloned().collect();
    let output = Output::new(&args.output, &inputs)?;

    let progress = Bars::default();
    let front_end = recipe.front_end(args.sample_rate.for_corpus(&corpus));
    let (data, outcome) =
        load_dataset(&corpus, &lexicon, front_end, recipe.training_copies(), &progress, failures)?;
    let rare = data.rare_phones();
    if !rare.is_empty() {
        console::warn(format_args!(
            "these phones are too rare in the transcripts to be learned well: {}",
            rare.join(" ")
        ));
    }
    let checkpoint = Checkpoint::beside(&args.output);
    let lesson =
        Lesson { recipe, data: &data, vocabulary: &vocabulary(&args.lexicon, &data), progress: &progress };
    let model = learning::train(&lesson, Some(&checkpoint))?;
    output.write(&model.to_bytes())?;
    checkpoint.remove();
    report_defaults(&model, None);
    Ok(outcome)
}
