//! The AUDIO arguments, and the listener who hears them, for every command that decodes stimuli.

use std::path::PathBuf;

use anyhow::Result;
use diana::{Listener, Sources, Stimuli, Stimulus, for_each_in_order};

use crate::console::{self, Failures, Outcome};
use crate::options::{FrequenciesOption, LexiconOption, ModelOption};

#[derive(clap::Args)]
pub struct ListeningOptions {
    /// Recordings of one word or pseudoword each, or folders of them. A recording's item comes from a .lab,
    /// .txt or .TextGrid of the same name, else from an item table, else from its own name
    #[arg(required = true, value_name = "AUDIO")]
    pub paths: Vec<PathBuf>,

    /// A table with the columns Item and WAV, and if it likes IsWord and Pronunciation [default: a MALD
    /// ItemData file in or beside the recordings' folder]
    #[arg(long, value_name = "FILE")]
    pub items: Option<PathBuf>,

    #[command(flatten)]
    pub model: ModelOption,

    #[command(flatten)]
    pub lexicon: LexiconOption,

    #[command(flatten)]
    pub frequencies: FrequenciesOption,

    /// Drop each stimulus's own pronunciations from the lexicon, so that words serve as pseudowords
    #[arg(long)]
    pub leave_out: bool,
}

/// A listener, with the stimuli that it is to hear.
pub struct Listening {
    pub listener: Listener,
    pub stimuli: Vec<Stimulus>,
    /// The files that no output may replace.
    pub inputs: Vec<PathBuf>,
}

impl ListeningOptions {
    /// Loads everything, and names the paths that lead to no recording. It fails if none does.
    pub fn load(&self, failures: &mut Failures) -> Result<Listening> {
        let sources = Sources {
            model: self.model.model.as_deref(),
            lexicon: self.lexicon.lexicon.as_deref(),
            frequencies: self.frequencies.frequencies.as_deref(),
        };
        let (model, lexicon) = sources.load()?;
        let mut listener = Listener::new(model, &lexicon)?;
        listener.leave_out = self.leave_out;

        let Stimuli { found, problems, warnings, mut inputs } =
            Stimuli::find(&self.paths, self.items.as_deref(), listener.lexicon())?;
        warnings.iter().for_each(console::warn);
        problems.iter().for_each(|problem| failures.report(problem));
        if found.is_empty() {
            failures.outcome(0, "recordings")?;
        }
        let unlisted: Vec<&Stimulus> = found.iter().filter(|stimulus| stimulus.word.is_none()).collect();
        if let (true, Some(first)) = (self.leave_out, unlisted.first()) {
            let (count, item) = (unlisted.len(), diana_formats::quoted(&first.item));
            console::warn(format_args!(
                "the lexicon has nothing to leave out for {count} of the items, such as {item}"
            ));
        }
        inputs.extend(
            [sources.model, sources.lexicon, sources.frequencies].into_iter().flatten().map(PathBuf::from),
        );
        Ok(Listening { listener, stimuli: found, inputs })
    }
}

impl Listening {
    /// Runs `work` on every stimulus under a progress bar, and gives `sink` the results in order. Stimuli that
    /// fail are named and passed over; it is an error if all do.
    pub fn for_each<'a, R: Send>(
        &'a self,
        failures: &mut Failures,
        work: impl Fn(&'a Stimulus) -> diana_formats::Result<R> + Sync,
        mut sink: impl FnMut(&'a Stimulus, R) -> Result<()> + Send,
    ) -> Result<Outcome> {
        let (progress, mut used) = (console::progress(self.stimuli.len(), "Listening"), 0);
        for_each_in_order(&self.stimuli, work, |stimulus, result| {
            progress.inc(1);
            match result {
                Ok(result) => sink(stimulus, result).map(|()| used += 1),
                Err(error) => {
                    failures.report(error);
                    Ok(())
                }
            }
        })?;
        drop(progress);
        failures.outcome(used, "recordings")
    }

    /// Warns when γ is asked for and cannot do anything.
    pub fn check_counts(&self, gamma: f64) {
        let lexicon = self.listener.lexicon();
        let counted = lexicon.words().filter(|&word| lexicon.count(word) > 0.0).count();
        if gamma > 0.0 && 4 * counted < lexicon.len() {
            console::warn(format_args!(
                "only {counted} of the lexicon's {} words have a count for gamma to weigh. Give counts for its language with --frequencies",
                lexicon.len()
            ));
        }
    }
}
