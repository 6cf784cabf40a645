//! `diana plot`: one stimulus's competition as a figure.

use std::path::PathBuf;

use anyhow::{Result, bail};
use diana::Unfolding;
use diana_decision::Reach;
use diana_report::{FigureFile, TimeCourse};

use super::recognize::find_word;
use crate::bayes_options::BayesOptions;
use crate::console::{Failures, Outcome};
use crate::decision_options::{DecisionOptions, finite};
use crate::listening::ListeningOptions;
use crate::options::SeedOption;

/// Draw one stimulus's activation curves over its phones and spectrogram, with the moment of decision
#[derive(clap::Args)]
#[command(after_help = "Examples:
  diana plot corpora/demo/words/seventeen.flac -o seventeen.svg
  diana plot beaker.wav --track beaker,beetle,speaker,carriage --luce -o looks.png
  diana plot corpora/demo/words/seventeen.flac --decision bayes -o posterior.svg")]
pub struct Args {
    #[command(flatten)]
    listening: ListeningOptions,

    /// Where to write the figure: an .svg or .png file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,

    /// How many words to draw: the winner, the target, and their closest competitors
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=16))]
    words: u8,

    /// Draw these words instead, whatever their rank
    #[arg(long, value_name = "WORDS", value_delimiter = ',', conflicts_with = "words")]
    track: Vec<String>,

    /// Draw each word's probability among those drawn, by Luce's choice rule with --entropy-scale
    #[arg(long)]
    luce: bool,

    /// The bottom of the vertical axis [default: a little below a winning lead; with --track, the lowest value]
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = finite)]
    lowest: Option<f64>,

    /// The title; "" for none [default: the item]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The figure's width in millimetres
    #[arg(long, value_name = "MM", default_value_t = 160, value_parser = clap::value_parser!(u16).range(60..=600))]
    width: u16,

    /// The figure's height in millimetres
    #[arg(long, value_name = "MM", default_value_t = 110, value_parser = clap::value_parser!(u16).range(60..=600))]
    height: u16,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    bayes: BayesOptions,

    #[command(flatten)]
    diana: DecisionOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut failures = Failures::default();
    let mut listening = args.listening.load(&mut failures)?;
    listening.listener.seed = args.seed.seed;
    listening.inputs.extend(args.diana.setup.params.clone());
    let [stimulus] = &listening.stimuli[..] else {
        bail!(
            "a plot shows one recording, and {} were given. `diana report` shows many",
            listening.stimuli.len()
        );
    };
    let file = FigureFile::new(&args.output, &listening.inputs)?;
    let (listener, lexicon) = (&listening.listener, listening.listener.lexicon());
    let (parameters, bayes) = &args.diana.with_rule(&args.bayes, listener, &[("luce", args.luce, false)])?;
    listening.check_counts(parameters.gamma);
    let tracked: Vec<_> = args.track.iter().map(|word| find_word(lexicon, word)).collect::<Result<_>>()?;

    let heard = listener.hear_file(&stimulus.path)?;
    let mut course = listener.search(&heard.scores, stimulus, parameters.competitors, |search| {
        let evidence = listener.evidence_in(search, &heard, stimulus, &Reach::of(parameters, []))?;
        let race = &evidence.race(parameters.gamma);
        let phones = listener.phone_tier(stimulus, &heard.scores, search);
        let unfolding =
            Unfolding { phones, search, lexicon, parameters, race, decision: race.decide(parameters) };
        let words = if tracked.is_empty() {
            let count = usize::from(args.words);
            let target = stimulus.word.filter(|_| !listener.leave_out);
            unfolding.notable_words(target, &search.n_best(3 * count, parameters.gamma), count)
        } else {
            tracked
        };
        anyhow::Ok(if let Some(bayes) = bayes {
            bayes.time_course(search, stimulus, &words, unfolding.phones)?
        } else if args.luce {
            unfolding.choice_probabilities(&words)
        } else {
            unfolding.activations(&words)
        })
    })?;
    args.set_lowest(&mut course)?;
    let figure = course.figure(args.title.as_ref().unwrap_or(&stimulus.item), &heard.audio);
    file.write(&figure.size_mm(args.width.into(), args.height.into()))?;
    failures.outcome(1, "recordings")
}

impl Args {
    fn set_lowest(&self, course: &mut TimeCourse) -> Result<()> {
        match self.lowest {
            Some(lowest) if lowest >= course.range.1 => bail!("--lowest must be below {}", course.range.1),
            Some(lowest) => course.range.0 = lowest,
            None if !self.track.is_empty() && course.range.0 < 0.0 => course.range.0 = f64::NAN,
            None => {}
        }
        Ok(())
    }
}
