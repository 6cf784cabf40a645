//! `diana report`: one HTML page for a run.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use diana::{BayesianListener, Listener, PaperFigures, Stimulus, Study, Unfolding, for_each_in_order};
use diana_behaviour::{Proportion, mean};
use diana_decision::bayes::{DEFAULT_TRIALS, Tally};
use diana_decision::{Item, Parameters, Reach};
use diana_decode::Hypothesis;
use diana_formats::{Audio, Output};
use diana_lexicon::{Lexicon, WordId};
use diana_report::{Page, PageRow};
use serde_json::{Value, json};

use crate::bayes_options::BayesOptions;
use crate::console::{self, Failures, Outcome};
use crate::decision_options::{DecisionOptions, describe};
use crate::listening::{Listening, ListeningOptions};
use crate::options::SeedOption;
use crate::response_options::ResponseOptions;

const CURVES: usize = 5;
const COMPETITORS: usize = 10;
/// A browser holds a page's data as one string, and those have a limit of 512 MB.
const MAX_STIMULI: usize = 100_000;

const COLUMNS: [&str; 9] = [
    "Item",
    "Kind",
    "Response",
    "RT (ms)",
    "Winner",
    "Early winner",
    "Target's rank",
    "Difference",
    "Offset (ms)",
];
const LISTENERS_COLUMNS: [&str; 2] = ["Listeners' RT (ms)", "Listeners correct (%)"];
const BAYES_COLUMNS: [&str; 2] = ["Bayesian “word” (%)", "Bayesian RT (ms)"];
const COMPETITOR_COLUMNS: [&str; 4] = ["Rank", "Word", "Phones", "Behind the winner"];

/// Write one HTML page for a run: the paper's figures, and a table of stimuli to sort, inspect and play
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana report corpora/demo -o demo.html
  diana report stimuli/ --model speaker.diana --params fitted.json --responses trials.csv -o run.html")]
pub struct Args {
    #[command(flatten)]
    listening: ListeningOptions,

    /// Where to write the page
    #[arg(long, short, value_name = "PAGE.html")]
    output: PathBuf,

    /// Listeners' trials to compare with: MALD's table, or any with the columns Subject, Item, RT and ACC
    #[arg(long, value_name = "TABLE")]
    responses: Option<PathBuf>,

    /// A model adapted on this many words, for the figure of accuracy by adaptation. Give it once for each
    #[arg(long, value_name = "WORDS=MODEL", value_parser = adapted_model)]
    adapted: Vec<(u32, PathBuf)>,

    /// How many megabytes of sound to put in the page. Further recordings play from their own files
    #[arg(long, value_name = "MB", default_value_t = 30, value_parser = clap::value_parser!(u8).range(..=250))]
    audio_mb: u8,

    /// The page's title [default: its file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    bayes: BayesOptions,

    #[command(flatten)]
    diana: DecisionOptions,

    #[command(flatten)]
    cleaning: ResponseOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        extension == "html" || extension == "htm",
        "{}: a page's name must end in .html",
        args.output.display()
    );
    let mut failures = Failures::default();
    let mut listening = args.listening.load(&mut failures)?;
    let count = listening.stimuli.len();
    ensure!(
        count <= MAX_STIMULI,
        "a page holds {MAX_STIMULI} stimuli, and {count} were given. Report on parts"
    );
    listening.listener.seed = args.seed.seed;
    let models = args.adapted.iter().map(|(_, path)| path);
    listening.inputs.extend(models.chain(&args.responses).chain(&args.diana.setup.params).cloned());
    let output = Output::new(&args.output, &listening.inputs)?;
    let (listener, lexicon) = (&listening.listener, listening.listener.lexicon());
    let (parameters, bayes) = &args.diana.with_rule(&args.bayes, listener, &[])?;
    listening.check_counts(parameters.gamma);
    let loaded =
        args.responses.as_ref().map(|table| args.cleaning.load(table, &listening.stimuli)).transpose()?;
    let (responses, study) = loaded.unzip();
    let adaptation = adaptation(&args.adapted, &listening, parameters)?;

    let job =
        Job { listener, parameters, bayes: bayes.as_ref(), reach: PaperFigures::reach(parameters), study };
    let (mut items, mut ranks, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    let (mut room, mut embedded) = (1_000_000 * usize::from(args.audio_mb), 0);
    let keep = |stimulus: &Stimulus, Simulated { item, rank, mut row, audio }| {
        match room.checked_sub(PageRow::embedded_size(&audio)) {
            Some(left) => {
                row.embed(&audio);
                (room, embedded) = (left, embedded + 1);
            }
            None => row.link(&stimulus.path, output.path()),
        }
        ranks.extend(job.target(stimulus).filter(|_| item.is_word).map(|_| rank));
        items.push(item);
        rows.push(row);
        Ok(())
    };
    let outcome = listening.for_each(&mut failures, |stimulus| job.simulate(stimulus), keep)?;

    let is_word = |item: &str| lexicon.find(item).is_some();
    let figures = PaperFigures {
        items: &items,
        parameters,
        exclusions: &args.cleaning.exclusions(args.diana.setup.preset.is_some()),
        ranks: &ranks,
        adaptation: &adaptation,
        sessions: responses.map(|responses| responses.session_quartiles(&args.cleaning.cleaning(), is_word)),
    };
    let listeners_columns = LISTENERS_COLUMNS.into_iter().filter(|_| job.study.is_some());
    let bayes_columns = BAYES_COLUMNS.into_iter().filter(|_| bayes.is_some());
    let mut page = Page {
        title: args
            .title
            .clone()
            .unwrap_or(args.output.file_stem().unwrap_or_default().to_string_lossy().into()),
        facts: args.facts(&figures, lexicon, embedded),
        failures: failures.messages().to_vec(),
        sections: figures.sections(),
        columns: COLUMNS
            .into_iter()
            .chain(listeners_columns)
            .chain(bayes_columns)
            .chain(["File"])
            .map(String::from)
            .collect(),
        competitor_columns: COMPETITOR_COLUMNS.map(String::from).to_vec(),
    };
    page.facts
        .extend(bayes.iter().map(|bayes| ("Bayesian listener".to_owned(), bayes.parameters.to_string())));
    page.write(&rows, &output)?;
    console::note(format_args!("Wrote {}, with {}.", args.output.display(), sound(embedded, rows.len())));
    Ok(outcome)
}

impl Args {
    fn facts(&self, figures: &PaperFigures, lexicon: &Lexicon, embedded: usize) -> Vec<(String, String)> {
        let PaperFigures { items, parameters, .. } = figures;
        let words = items.iter().filter(|item| item.is_word).count();
        let model = self.listening.model.model.as_ref();
        // A shell may have expanded a pattern into thousands of recordings.
        let unlisted: HashSet<&OsStr> =
            self.listening.paths.iter().skip(3).map(|path| path.as_os_str()).collect();
        let shown = |word: OsString| {
            if unlisted.contains(&*word) { "…".into() } else { word.display().to_string() }
        };
        let mut command: Vec<String> = std::env::args_os().skip(1).map(shown).collect();
        command.dedup_by(|a, b| a == "…" && b == "…");
        let command = command.join(" ");
        let facts = [
            ("Stimuli", format!("{words} words and {} pseudowords", items.len() - words)),
            (
                "Model",
                model.map_or("the bundled English model".to_owned(), |path| path.display().to_string()),
            ),
            ("Lexicon", format!("{}, {} words", lexicon.source(), lexicon.len())),
            ("Parameters", describe(parameters).to_string()),
            ("Sound", sound(embedded, items.len())),
            ("Made by", format!("diana {command} (version {})", env!("CARGO_PKG_VERSION"))),
        ];
        facts.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

fn sound(embedded: usize, all: usize) -> String {
    match all - embedded {
        0 => "every recording in the page".to_owned(),
        linked => format!("{embedded} recordings in the page, and {linked} played from their own files"),
    }
}

struct Job<'a> {
    listener: &'a Listener,
    parameters: &'a Parameters,
    bayes: Option<&'a BayesianListener<'a>>,
    reach: Reach,
    study: Option<Study>,
}

struct Simulated {
    item: Item,
    rank: Option<usize>,
    row: PageRow,
    audio: Audio,
}

impl Job<'_> {
    fn simulate(&self, stimulus: &Stimulus) -> diana_formats::Result<Simulated> {
        let Self { listener, parameters, .. } = *self;
        let (lexicon, target) = (listener.lexicon(), self.target(stimulus));
        let heard = listener.hear_file(&stimulus.path)?;
        let (item, rank, row) =
            listener.search(&heard.scores, stimulus, parameters.competitors, |search| {
                let evidence = listener.evidence_in(search, &heard, stimulus, &self.reach)?;
                let item =
                    self.study.as_ref().unwrap_or(&Study::default()).item(listener, stimulus, evidence);
                let race = &item.evidence.race(parameters.gamma);
                let phones = listener.phone_tier(stimulus, &heard.scores, search);
                let unfolding = Unfolding {
                    phones,
                    search,
                    lexicon,
                    parameters,
                    race,
                    decision: race.decide(parameters),
                };
                let best = search.n_best(PaperFigures::RANKS, parameters.gamma);
                let rank = target.and_then(|target| rank_of(target, &best, lexicon));
                let words = unfolding.notable_words(target, &best, CURVES);
                let (course, tally) = match self.bayes {
                    Some(bayes) => {
                        let trials = bayes.trials(&bayes.odds_in(search, stimulus)?, &heard, DEFAULT_TRIALS);
                        (
                            bayes.time_course(search, stimulus, &words, unfolding.phones.clone())?,
                            Some(Tally::from_iter(&trials)),
                        )
                    }
                    None => (unfolding.activations(&words), None),
                };
                let row = PageRow::new(
                    self.cells(stimulus, &item, &unfolding, rank, tally),
                    competitors(&best, lexicon),
                    &course,
                );
                diana_formats::Result::Ok((item, rank, row))
            })?;
        Ok(Simulated { item, rank, row, audio: heard.audio })
    }

    fn target(&self, stimulus: &Stimulus) -> Option<WordId> {
        stimulus.word.filter(|_| !self.listener.leave_out)
    }

    fn cells(
        &self,
        stimulus: &Stimulus,
        item: &Item,
        unfolding: &Unfolding,
        rank: Option<usize>,
        tally: Option<Tally>,
    ) -> Vec<Value> {
        let Unfolding { race, decision, lexicon, .. } = unfolding;
        let lexicality = |is_word| if is_word { "word" } else { "pseudoword" };
        let mut cells = vec![
            json!(item.name),
            json!(lexicality(item.is_word)),
            json!(lexicality(decision.is_word)),
            json!(decision.rt_ms.round()),
            json!(race.winner.map(|winner| lexicon.spelling(winner.word))),
            json!(decision.early_winner.map(|winner| lexicon.spelling(winner.word))),
            json!(rank),
            tenths(item.evidence.difference()),
            json!(item.evidence.offset_ms.round()),
        ];
        if self.study.is_some() {
            let listeners = item.listeners.as_ref();
            cells.push(json!(listeners.and_then(|listeners| mean(&listeners.rts_ms)).map(f64::round)));
            cells.push(json!(
                listeners.map(|heard| (100.0 * heard.correct() as f64 / heard.trials as f64).round())
            ));
        }
        cells.extend(
            tally
                .into_iter()
                .flat_map(|tally| [100.0 * tally.p_word(), tally.rt_ms()].map(|value| json!(value.round()))),
        );
        cells.push(json!(stimulus.path.to_string_lossy()));
        cells
    }
}

fn competitors(best: &[Hypothesis], lexicon: &Lexicon) -> Vec<Vec<Value>> {
    let row = |(rank, word): (usize, &Hypothesis)| {
        let phones = lexicon.phone_string(lexicon.phones(word.pronunciation));
        vec![
            json!(rank),
            json!(lexicon.spelling(word.word)),
            json!(phones),
            tenths(best[0].activation - word.activation),
        ]
    };
    (1..=COMPETITORS).zip(best).map(row).collect()
}

fn tenths(value: f64) -> Value {
    json!((10.0 * value).round() / 10.0)
}

fn rank_of(target: WordId, best: &[Hypothesis], lexicon: &Lexicon) -> Option<usize> {
    best.iter().position(|word| lexicon.share_pronunciation(word.word, target)).map(|place| place + 1)
}

/// Each model's accuracy on the stimuli that are words, in order of the amount of adaptation.
fn adaptation(
    models: &[(u32, PathBuf)],
    listening: &Listening,
    parameters: &Parameters,
) -> Result<Vec<(f64, Proportion)>> {
    let words: Vec<&Stimulus> = listening.stimuli.iter().filter(|stimulus| stimulus.word.is_some()).collect();
    let mut accuracies = Vec::new();
    for (amount, path) in models {
        let listener = Listener::new(diana::load_model(Some(path))?, listening.listener.lexicon())?;
        let is_recognised = |word: &&Stimulus| {
            let stimulus = Stimulus::new(&word.path, &word.item, listener.lexicon());
            // The run itself names the recordings that cannot be used.
            let scores = listener.hear_file(&stimulus.path).ok()?.scores;
            let best = listener.search(&scores, &stimulus, parameters.competitors, |search| {
                search.n_best(1, parameters.gamma)
            });
            Some(rank_of(stimulus.word?, &best, listener.lexicon()).is_some())
        };
        let (progress, mut accuracy) =
            (console::progress(words.len(), path.display().to_string()), Proportion::default());
        for_each_in_order(&words, is_recognised, |_, outcome| {
            outcome.into_iter().for_each(|is_recognised| accuracy.add(is_recognised));
            progress.inc(1);
            anyhow::Ok(())
        })?;
        ensure!(
            accuracy.trials > 0,
            "{}: no recording of a word in the lexicon suits this model",
            path.display()
        );
        accuracies.push((f64::from(*amount), accuracy));
    }
    accuracies.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(accuracies)
}

fn adapted_model(text: &str) -> Result<(u32, PathBuf), String> {
    let parsed = text.split_once('=').and_then(|(words, path)| Some((words.parse().ok()?, path.into())));
    parsed.ok_or_else(|| "it must be a number, = and a file, as in 400=one-list.diana".to_owned())
}
