//! `diana adapt`: a model fitted to one speaker.

use std::path::PathBuf;

use anyhow::Result;
use diana::learning::{self, Lesson};
use diana_formats::Output;
use diana_train::Copies;
use diana_train::corpus::CorpusOptions;

use crate::console::{self, Failures, Outcome};
use crate::corpus::{CorpusOption, warn_of_unknown_words};
use crate::learning::{Bars, RecipeOption, load_dataset, report_defaults, vocabulary};
use crate::options::{LexiconOption, ModelOption};

/// Adapt an acoustic model to one speaker
///
/// All the recordings are taken as one speaker's. With labels, accuracy is measured before and after on
/// recordings that were held out, and the input model is kept if accuracy falls.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diana adapt labelled-words/ -o speaker.diana\n  diana adapt stimuli/ --unsupervised -o speaker.diana"
)]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusOption,

    /// Where to write the adapted model
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    /// Use no labels or names: adapt to the recordings that are heard as words. Pseudowords may be among them
    #[arg(long, conflicts_with = "items")]
    unsupervised: bool,

    #[command(flatten)]
    recipe: RecipeOption,

    #[command(flatten)]
    model: ModelOption,

    #[command(flatten)]
    lexicon: LexiconOption,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (model, lexicon) = args.model.load_for_transcripts(&args.lexicon)?;
    let mut failures = Failures::default();
    let corpus = args.corpus.find(
        &lexicon,
        CorpusOptions { unlabelled: args.unsupervised, ..Default::default() },
        &mut failures,
    );
    warn_of_unknown_words(&corpus, &lexicon);
    let inputs: Vec<_> =
        corpus.inputs.iter().chain(&args.model.model).chain(&args.lexicon.lexicon).cloned().collect();
    let output = Output::new(&args.output, &inputs)?;

    let progress = Bars::default();
    let (data, outcome) =
        load_dataset(&corpus, &lexicon, model.front_end.clone(), Copies::None, &progress, failures)?;
    let lesson = Lesson {
        recipe: args.recipe.recipe(),
        data: &data,
        vocabulary: &vocabulary(&args.lexicon, &data),
        progress: &progress,
    };
    let adapted = if args.unsupervised {
        learning::adapt_unsupervised(&model, &lesson)?
    } else {
        let (adapted, check) = learning::adapt(&model, &lesson)?;
        console::note(check);
        if check.is_worse() {
            console::warn(
                "accuracy fell, so the output is the input model unchanged. Check the labels with `diana validate`, and that there is one speaker.",
            );
        }
        adapted
    };
    output.write(&adapted.to_bytes())?;
    report_defaults(&adapted, Some(&model));
    if args.unsupervised {
        console::note(
            "Without labels theta_lb stays the input model's, and may accept too many pseudowords. Choose one from the `difference` column of `diana simulate`, or with `diana fit`.",
        );
    }
    Ok(outcome)
}
