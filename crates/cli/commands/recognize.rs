//! `diana recognize`: the most active words for each recording, at its end or at every frame.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use diana::Stimulus;
use diana_behaviour::Proportion;
use diana_decode::{BigramLoop, Gating, Hypothesis, Search};
use diana_features::FRAME_MS;
use diana_formats::{Error, Output, Rows, TableWriter, closest, mlf, quoted};
use diana_lexicon::{CompetitorSet, Lexicon, WordId};

use crate::console::{self, Failures, Outcome};
use crate::decision_options::{finite, layered};
use crate::listening::{Listening, ListeningOptions};

const COLUMNS: [&str; 12] = [
    "file",
    "time_ms",
    "rank",
    "word",
    "phones",
    "activation",
    "acoustic",
    "free_phone",
    "tied",
    "target",
    "correct",
    "target_rank",
];
const MAX_N_BEST: i64 = 1_000_000;
/// A recording's rows are held in memory until their turn comes.
const MAX_N_BEST_BY_FRAME: usize = 1000;
/// How far down a target is looked for when it is not in the list asked for.
const DEEPEST_RANK: usize = 1000;

/// List the most active words for each recording, at its end or every 10 ms
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana recognize stimuli/ --n-best 20 -o candidates.csv
  diana recognize beaker.wav --frames --track beaker,beetle,speaker")]
pub struct Args {
    #[command(flatten)]
    listening: ListeningOptions,

    /// How many words to list
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_N_BEST))]
    n_best: u32,

    /// List them at every 10 ms frame
    #[arg(long)]
    frames: bool,

    /// Add a column with the free-phone score under the model's phone bigram
    #[arg(long)]
    bigram: bool,

    /// List these words in place of the best, however they rank
    #[arg(long, value_name = "WORDS", value_delimiter = ',', conflicts_with_all = ["n_best", "competitors"])]
    track: Vec<String>,

    /// The weight of ln(count + 1) in a word's activation [default: 0]
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = finite)]
    gamma: Option<f64>,

    /// Score a word by how well it has begun, or only once it is whole [default: prefix]
    #[arg(long, value_parser = ["prefix", "whole"])]
    gating: Option<String>,

    /// The words that compete: all, cohort (the paper's rule), trace or nearest:N [default: all]
    #[arg(long, value_name = "SET")]
    competitors: Option<CompetitorSet>,

    /// Take gamma, the gating and the competitors from a file written by `diana fit`
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// Where to write the table: a .csv, .tsv or .json file, or .mlf for HTK [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let n = args.n_best as usize;
    ensure!(
        !args.frames || n <= MAX_N_BEST_BY_FRAME,
        "with --frames, --n-best is at most {MAX_N_BEST_BY_FRAME}. Name other words with --track"
    );
    let options =
        serde_json::json!({"gamma": args.gamma, "gating": args.gating, "competitors": args.competitors});
    let parameters = layered(Default::default(), args.params.as_deref(), options)?;

    let mut failures = Failures::default();
    let mut listening = args.listening.load(&mut failures)?;
    listening.inputs.extend(args.params);
    listening.check_counts(parameters.gamma);
    let lexicon = listening.listener.lexicon();
    let tracked = args.track.iter().map(|word| find_word(lexicon, word)).collect::<Result<_>>()?;
    let (gamma, gating, competitors) = (parameters.gamma, parameters.gating, parameters.competitors);
    let no_bigram = || {
        anyhow!("--bigram needs a phone bigram, which this model lacks. Models from `diana train` have one")
    };
    let bigram = args.bigram.then(|| listening.listener.bigram_loop().ok_or_else(no_bigram)).transpose()?;
    let job =
        Job { listening: &listening, bigram, n, by_frame: args.frames, tracked, gamma, gating, competitors };

    match args.output.as_deref() {
        Some(path) if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mlf")) => {
            job.write_mlf(path, &mut failures)
        }
        path => job.write_table(path, &mut failures),
    }
}

/// A word that the user named.
pub fn find_word(lexicon: &Lexicon, word: &str) -> Result<WordId> {
    lexicon.find(word.trim()).ok_or_else(|| {
        let near = closest(word, lexicon.words().map(|word| lexicon.spelling(word)));
        let advice = near
            .map_or("Add it, with its phones.".to_owned(), |near| format!("Did you mean {}?", quoted(near)));
        anyhow!("the lexicon {} lacks {}. {advice}", lexicon.source(), quoted(word))
    })
}

struct Job<'a> {
    listening: &'a Listening,
    bigram: Option<BigramLoop>,
    n: usize,
    by_frame: bool,
    tracked: Vec<WordId>,
    gamma: f64,
    gating: Gating,
    competitors: CompetitorSet,
}

/// The words listed at one moment.
struct List {
    frame: usize,
    words: Vec<Hypothesis>,
    free_phone: f64,
    free_phone_bigram: Option<f64>,
    /// The rank of the first word that sounds like the target.
    target_rank: Option<usize>,
}

impl Job<'_> {
    fn write_table(&self, path: Option<&Path>, failures: &mut Failures) -> Result<Outcome> {
        let extra = self.bigram.as_ref().map(|_| "free_phone_bigram");
        let columns: Vec<&str> = COLUMNS.into_iter().chain(extra).collect();
        let mut table = TableWriter::create(path, &columns, &self.listening.inputs)?;
        let format = table.format();
        let spell = |stimulus: &Stimulus, lists: &[List]| self.rows(format.rows(), stimulus, lists);
        let (outcome, accuracy) = self.for_each(failures, spell, |rows| table.append(&rows))?;
        table.finish()?;
        accuracy.report(self);
        Ok(outcome)
    }

    fn write_mlf(&self, path: &Path, failures: &mut Failures) -> Result<Outcome> {
        ensure!(!self.by_frame, "an MLF holds one list for each recording. Write --frames to a .csv file");
        ensure!(self.bigram.is_none(), "an MLF has no place for --bigram. Write it to a .csv file");
        let mut file = Output::new(path, &self.listening.inputs)?.open()?;
        file.append(mlf::HEADER.as_bytes())?;
        let lexicon = self.listening.listener.lexicon();
        let spell = |stimulus: &Stimulus, lists: &[List]| {
            let words = lists[0].words.iter().map(|word| (lexicon.spelling(word.word), word.activation));
            mlf::alternatives(&stimulus.path, lists[0].frame as f64 * FRAME_MS, words)
        };
        let (outcome, accuracy) = self.for_each(failures, spell, |entry| file.append(entry.as_bytes()))?;
        file.commit()?;
        accuracy.report(self);
        Ok(outcome)
    }

    fn for_each<T: Send>(
        &self,
        failures: &mut Failures,
        spell: impl Fn(&Stimulus, &[List]) -> T + Sync,
        mut write: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<(Outcome, Accuracy)> {
        let listener = &self.listening.listener;
        let work = |stimulus: &Stimulus| {
            let heard = listener.hear_file(&stimulus.path)?;
            let lists = listener
                .search(&heard.scores, stimulus, self.competitors, |search| self.lists(search, stimulus));
            let Some(last) = lists.last().filter(|last| !last.words.is_empty()) else {
                return Err(Error::new(
                    &stimulus.path,
                    "the recording is too short for any of the words that compete",
                ));
            };
            Ok((spell(stimulus, &lists), last.target_rank))
        };
        let mut accuracy = Accuracy::default();
        let outcome = self.listening.for_each(failures, work, |stimulus, (spelled, target_rank)| {
            accuracy.add(stimulus, target_rank);
            Ok(write(spelled)?)
        })?;
        Ok((outcome, accuracy))
    }

    fn lists(&self, search: &Search, stimulus: &Stimulus) -> Vec<List> {
        let lexicon = self.listening.listener.lexicon();
        let rank_in = |words: &[Hypothesis]| {
            let target =
                stimulus.word.filter(|_| self.tracked.is_empty() && !self.listening.listener.leave_out)?;
            Some(
                words
                    .iter()
                    .position(|word| lexicon.share_pronunciation(word.word, target))
                    .map(|place| place + 1),
            )
        };
        let under_bigram =
            self.bigram.as_ref().map(|bigram| search.free_phone_by_frame_under(bigram, self.gating));
        let list = |frame: usize, words: Vec<Hypothesis>, free_phone: f64| {
            let target_rank = rank_in(&words).and_then(|rank| {
                let can_go_deeper = frame == search.frames() && (self.n..DEEPEST_RANK).contains(&words.len());
                rank.or_else(|| {
                    can_go_deeper.then(|| rank_in(&search.n_best(DEEPEST_RANK, self.gamma))?).flatten()
                })
            });
            let free_phone_bigram = under_bigram.as_ref().map(|scores| scores[frame - 1]);
            List { frame, words, free_phone, free_phone_bigram, target_rank }
        };
        if self.tracked.is_empty() && !self.by_frame {
            let at_end = |score| list(search.frames(), search.n_best(self.n, self.gamma), score);
            return search.free_phone().map(|path| at_end(path.score)).into_iter().collect();
        }
        let words = match self.tracked.as_slice() {
            [] => search.n_best_by_frame(self.n, self.gamma, self.gating),
            tracked => search.track(lexicon, tracked, self.gamma, self.gating),
        };
        let frames = (1..).zip(words).zip(search.free_phone_by_frame(self.gating));
        let wanted = frames.filter(|((frame, _), _)| self.by_frame || *frame == search.frames());
        wanted.map(|((frame, words), free_phone)| list(frame, words, free_phone)).collect()
    }

    fn rows(&self, mut rows: Rows, stimulus: &Stimulus, lists: &[List]) -> Rows {
        let lexicon = self.listening.listener.lexicon();
        let (file, mut phones) = (stimulus.path.to_string_lossy(), String::new());
        for list in lists {
            for (rank, word) in (1..).zip(&list.words) {
                lexicon.spell_phones(lexicon.phones(word.pronunciation), &mut phones);
                rows.text(&file).integer(list.frame * FRAME_MS as usize).integer(rank);
                rows.text(lexicon.spelling(word.word)).text(&phones);
                rows.fixed(word.activation, 3)
                    .fixed(word.acoustic, 3)
                    .fixed(list.free_phone, 3)
                    .integer(word.tied);
                match stimulus.word {
                    Some(target) => {
                        rows.text(&stimulus.item).boolean(lexicon.share_pronunciation(word.word, target))
                    }
                    None => rows.missing().missing(),
                };
                match list.target_rank {
                    Some(rank) => rows.integer(rank),
                    None => rows.missing(),
                };
                if let Some(score) = list.free_phone_bigram {
                    rows.fixed(score, 3);
                }
                rows.end();
            }
        }
        rows
    }
}

/// How often the target is among the best 1, 5 and 20 words.
#[derive(Default)]
struct Accuracy {
    within: [Proportion; 3],
    unlabelled: usize,
}

impl Accuracy {
    fn add(&mut self, stimulus: &Stimulus, target_rank: Option<usize>) {
        if stimulus.word.is_none() {
            self.unlabelled += 1;
            return;
        }
        for (share, n) in self.within.iter_mut().zip([1, 5, 20]) {
            share.add(target_rank.is_some_and(|rank| rank <= n));
        }
    }

    fn report(&self, job: &Job) {
        let [best, five, twenty] = self.within;
        if best.trials == 0 || !job.tracked.is_empty() || job.listening.listener.leave_out {
            return;
        }
        let [five, twenty] = [five, twenty].map(|within| 100.0 * within.share().unwrap_or(0.0));
        console::note(format_args!(
            "Correct: {best}. In the best 5: {five:.1}%; in the best 20: {twenty:.1}%."
        ));
        if self.unlabelled > 0 {
            console::note(format_args!(
                "Not counted, because the lexicon lacks their labels: {} recordings.",
                self.unlabelled
            ));
        }
    }
}
