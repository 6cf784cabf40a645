//! Standard error: progress bars, summaries, and the inputs that could not be used.

use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// How a command ended, when it did something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Every input was used.
    Complete,
    /// Some inputs could not be used, and each has been named.
    Partial,
}

/// Names the inputs that could not be used, and turns their number into an [`Outcome`].
#[derive(Default)]
pub struct Failures {
    messages: Vec<String>,
}

impl Failures {
    /// `failure` must name the input and the cause.
    pub fn report(&mut self, failure: impl Display) {
        self.messages.push(failure.to_string());
        error(failure);
    }

    pub fn messages(&self) -> &[String] {
        &self.messages
    }

    /// Fails if none of the `inputs` (a plural, such as "recordings") was used. Call it before an output is
    /// put in place, so that a run that did nothing replaces nothing.
    pub fn outcome(&self, used: usize, inputs: &str) -> Result<Outcome> {
        if used == 0 {
            bail!("no {inputs} could be used");
        }
        if self.messages.is_empty() {
            return Ok(Outcome::Complete);
        }
        let failed = self.messages.len();
        error(format_args!("{failed} of {} {inputs} could not be used", failed + used));
        Ok(Outcome::Partial)
    }
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress(steps: usize, label: impl Into<String>) -> ProgressBar {
    if QUIET.load(Ordering::Relaxed) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    let bar = ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"));
    BARS.add(bar.with_message(label.into()).with_finish(ProgressFinish::AndClear))
}

/// A summary or remark, which `--quiet` hides.
pub fn note(message: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        print_line(message);
    }
}

/// Something that may make the results differ from what the user meant.
pub fn warn(message: impl Display) {
    print_line(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    print_line(format_args!("error: {message}"));
}

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

static QUIET: AtomicBool = AtomicBool::new(false);
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

fn print_line(message: impl Display) {
    // A closed standard error is no reason to abandon the run.
    let _ = BARS.suspend(|| std::io::stderr().write_all(format!("{message}\n").as_bytes()));
}
