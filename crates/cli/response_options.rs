//! The options that say how a table of listeners' responses is read and cleaned, and which stimuli's times
//! are compared with it.

use std::path::Path;

use anyhow::{Result, ensure};
use diana::{Stimulus, Study};
use diana_behaviour::{Cleaning, Responses, TimeUnit};
use diana_decision::Exclusions;
use diana_formats::quoted;

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Listeners' responses")]
pub struct ResponseOptions {
    /// The table's reaction times are in seconds
    #[arg(long)]
    rt_in_seconds: bool,

    /// Drop listeners' responses that are faster than this
    #[arg(long, value_name = "MS", default_value_t = *Cleaning::default().rt_ms.start())]
    min_rt: f64,

    /// Drop listeners' responses that are slower than this
    #[arg(long, value_name = "MS", default_value_t = *Cleaning::default().rt_ms.end())]
    max_rt: f64,

    /// Drop sessions with a lower share of correct responses
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    min_accuracy: f64,

    /// Correct each time for the listener's speed on this many preceding trials; 0 leaves times as they are
    #[arg(long, value_name = "TRIALS", default_value_t = 5, value_parser = clap::value_parser!(u8).range(..=20))]
    detrend: u8,

    /// Whose times to compare with the listeners'
    #[arg(long, value_name = "ITEMS", default_value = "words", value_parser = ["words", "pseudowords", "all"])]
    compare: String,

    /// Compare only the times of stimuli that the model classifies correctly [on with --preset paper]
    #[arg(long)]
    exclude_wrong_responses: bool,

    /// Compare only the times of words that the model recognises [on with --preset paper]
    #[arg(long)]
    exclude_wrong_winners: bool,

    /// Leave out the model's early responses before this time [default: 0; 420 with --preset paper]
    #[arg(long, value_name = "MS")]
    exclude_before: Option<u32>,
}

impl ResponseOptions {
    pub fn cleaning(&self) -> Cleaning {
        Cleaning {
            rt_ms: self.min_rt..=self.max_rt,
            least_accuracy: self.min_accuracy,
            lags: self.detrend.into(),
        }
    }

    pub fn exclusions(&self, as_in_paper: bool) -> Exclusions {
        let preset = if as_in_paper { Exclusions::paper() } else { Exclusions::default() };
        Exclusions {
            words: self.compare == "pseudowords",
            pseudowords: self.compare == "words",
            wrong_responses: preset.wrong_responses || self.exclude_wrong_responses,
            wrong_winners: preset.wrong_winners || self.exclude_wrong_winners,
            before_ms: self.exclude_before.map_or(preset.before_ms, f64::from),
        }
    }

    /// Reads and cleans the table, and says what was dropped and what has no partner among `stimuli`.
    pub fn load(&self, table: &Path, stimuli: &[Stimulus]) -> Result<(Responses, Study)> {
        let unit = if self.rt_in_seconds { TimeUnit::Seconds } else { TimeUnit::Milliseconds };
        let responses = Responses::read(table, unit)?;
        let items = responses.by_item(&self.cleaning());
        let (kept, all) = (items.values().map(|item| item.trials).sum::<usize>(), responses.trial_count());
        ensure!(
            kept > 0,
            "{}: --min-rt, --max-rt and --min-accuracy leave none of its {all} trials",
            table.display()
        );
        console::note(format_args!(
            "Kept {kept} of {all} trials, in {} sessions, on {} items.",
            responses.sessions.len(),
            items.len()
        ));
        if self.detrend > 0 && !responses.is_ordered {
            console::note(
                "The table has no Trial column, so times are corrected only for each session's mean.",
            );
        }

        let study = Study::new(items);
        let overlap = study.overlap(stimuli, table)?;
        if let Some(item) = overlap.unrecorded.first() {
            console::warn(format_args!(
                "items with responses but no recording: {}, such as {}",
                overlap.unrecorded.len(),
                quoted(item)
            ));
        }
        if let Some(stimulus) = overlap.unheard.first() {
            console::warn(format_args!(
                "recordings with no responses: {}, such as {}",
                overlap.unheard.len(),
                quoted(&stimulus.item)
            ));
        }
        Ok((responses, study))
    }
}

pub fn share(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "it must be between 0 and 1".to_owned())
}
