//! `diana validate`: every problem with a corpus, a lexicon and a model, found by the checks that training runs.

use std::io::IsTerminal;

use anyhow::{Result, bail};
use diana_features::{Extractor, FrontEnd};
use diana_formats::{Error, TableWriter, quoted};
use diana_lexicon::Lexicon;
use diana_train::Recipe;
use diana_train::corpus::{Corpus, CorpusOptions, Inspection};

use crate::console::{self, Outcome};
use crate::corpus::{CorpusOption, SampleRateOption, warn_of_unknown_words};
use crate::options::{LexiconOption, ModelOption, TableOutput};

const COLUMNS: [&str; 7] = ["severity", "file", "place", "word", "count", "problem", "remedy"];

/// Check a corpus, a lexicon and a model together, and list every problem
///
/// An error is something that `train`, `adapt` and `align` cannot use. A warning is worth a look, and does not
/// change the exit status.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  diana validate recordings/ -o problems.csv\n  \
    diana validate dutch/ --lexicon dutch.dict --for-training")]
#[command(mut_arg("sample_rate", |option| option.requires("for_training")))]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusOption,
    #[command(flatten)]
    model: ModelOption,
    #[command(flatten)]
    lexicon: LexiconOption,

    /// Check for `diana train`, which starts from no model and takes its phones from the lexicon
    #[arg(long, conflicts_with = "model")]
    for_training: bool,

    #[command(flatten)]
    sample_rate: SampleRateOption,

    /// Check the recordings alone, as for `diana adapt --unsupervised`
    #[arg(long, conflicts_with = "for_training")]
    unsupervised: bool,

    #[command(flatten)]
    table: TableOutput,
}

pub fn run(args: Args) -> Result<Outcome> {
    let lexicon = args.lexicon.for_transcripts()?;
    let options = CorpusOptions {
        unlabelled: args.unsupervised,
        item_table: args.corpus.items.clone(),
        ..CorpusOptions::default()
    };
    let corpus = Corpus::find(&args.corpus.paths, &lexicon, &options);
    let (front_end, mut errors) = args.front_end_and_unknown_phones(&corpus, &lexicon)?;
    let inputs: Vec<_> =
        corpus.inputs.iter().chain(&args.model.model).chain(&args.lexicon.lexicon).cloned().collect();
    let table = TableWriter::create(args.table.output.as_deref(), &COLUMNS, &inputs)?;

    let progress = console::progress(corpus.recordings.len(), "Checking recordings");
    let found = Inspection::of(&corpus, &Extractor::new(&front_end), || progress.inc(1));
    drop(progress);
    errors.extend(corpus.problems.iter().cloned().chain(found.faults));
    let warnings: Vec<Error> = corpus.notes.iter().cloned().chain(found.doubts).collect();

    errors.iter().for_each(console::error);
    warnings.iter().for_each(console::warn);
    warn_of_unknown_words(&corpus, &lexicon);
    // A terminal has just shown the same list, in lines that wrap better than a table's.
    if args.table.output.is_some() || !std::io::stdout().is_terminal() {
        write(table, &errors, &warnings, &corpus, &lexicon)?;
    }
    if found.utterances == 0 {
        bail!("no recordings could be used");
    }
    console::note(format_args!(
        "Usable utterances: {} ({:.1} min). Speakers: {}. Errors: {}.",
        found.utterances,
        found.seconds / 60.0,
        corpus.speakers.len(),
        errors.len(),
    ));
    Ok(if errors.is_empty() { Outcome::Complete } else { Outcome::Partial })
}

impl Args {
    fn front_end_and_unknown_phones(
        &self,
        corpus: &Corpus,
        lexicon: &Lexicon,
    ) -> Result<(FrontEnd, Vec<Error>)> {
        if self.for_training {
            return Ok((Recipe::Best.front_end(self.sample_rate.for_corpus(corpus)), Vec::new()));
        }
        let model = self.model.load()?;
        let unknown = lexicon.unknown_phones(&model.hmms.phone_names());
        if !unknown.is_empty() && self.model.model.is_none() {
            console::note("Checking against the bundled English model. For a new model, add --for-training.");
        }
        Ok((model.front_end, unknown))
    }
}

fn write(
    mut table: TableWriter,
    errors: &[Error],
    warnings: &[Error],
    corpus: &Corpus,
    lexicon: &Lexicon,
) -> Result<()> {
    let mut rows = table.rows();
    for (severity, problems) in [("error", errors), ("warning", warnings)] {
        for problem in problems {
            rows.text(severity).text(&problem.file.to_string_lossy()).optional_text(problem.place.as_deref());
            rows.missing().missing().text(&problem.cause).optional_text(problem.remedy.as_deref()).end();
        }
    }
    for unknown in corpus.unknown_words(lexicon) {
        rows.text("warning").text(&unknown.first_in.to_string_lossy()).missing();
        rows.text(unknown.word).integer(unknown.count);
        rows.text(&format!("the lexicon lacks {}, which counts as noise", quoted(unknown.word)));
        rows.text("Correct its spelling, or add it to the lexicon.").end();
    }
    table.append(&rows)?;
    Ok(table.finish()?)
}
