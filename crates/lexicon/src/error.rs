//! What can be wrong with a lexicon or a list of frequencies.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file}, line {line}: \"{word}\" {problem}")]
    Entry { file: String, line: usize, word: String, problem: String },
}

impl Error {
    pub(crate) fn entry(file: &str, line: usize, word: &str, problem: impl Into<String>) -> Self {
        Self::Entry {
            file: file.to_owned(),
            line,
            word: word.chars().take(60).collect(),
            problem: problem.into(),
        }
    }
}
