//! What long jobs tell whoever is watching.

pub trait Progress: Sync {
    /// A stage starts, and will advance by about `work` in all.
    fn begin(&self, _stage: &str, _work: usize) {}
    fn advance(&self, _work: usize) {}
    /// A result worth keeping in a log, such as a pass's likelihood.
    fn report(&self, _line: &str) {}
}

/// Shows nothing.
pub struct Quiet;

impl Progress for Quiet {}
