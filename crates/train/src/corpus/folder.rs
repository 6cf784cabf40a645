//! Matching recordings with the transcripts in their folder, whatever the case of either's name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use diana_formats::{Error, Result, read_text};
use diana_lexicon::normalise_word;

/// In order of preference. A TextGrid beside a plain transcript is usually an aligner's output.
const EXTENSIONS: [&str; 3] = ["lab", "txt", "textgrid"];

pub(super) enum Transcript<'a> {
    Text(&'a Path),
    TextGrid(&'a Path),
    /// A line of a file that lists many recordings, as LibriSpeech's `.trans.txt` do.
    Listed(&'a Path, &'a str),
}

/// The transcripts in one folder, by the name of their recording.
#[derive(Default)]
pub(super) struct Folder {
    beside: HashMap<String, Vec<PathBuf>>,
    listed: HashMap<String, (PathBuf, String)>,
    failure: Option<Error>,
}

impl Folder {
    pub fn list(path: &Path) -> Self {
        let mut folder = Self::default();
        folder.failure = folder.fill(path).err();
        folder
    }

    pub fn transcript_of(&self, recording: &Path) -> Result<Option<Transcript<'_>>> {
        let preference =
            |path: &&Path| (path.file_stem() != recording.file_stem(), rank(path), path.to_path_buf());
        match (self.beside(recording).min_by_key(preference), self.listed.get(&name(recording))) {
            (Some(path), _) if has_extension(path, "textgrid") => Ok(Some(Transcript::TextGrid(path))),
            (Some(path), _) => Ok(Some(Transcript::Text(path))),
            (None, Some((path, text))) => Ok(Some(Transcript::Listed(path, text))),
            (None, None) => match &self.failure {
                Some(failure) => {
                    Err(Error::new(recording, format!("its transcript may be in {}", failure.file.display()))
                        .remedy(format!("That could not be read: {}.", failure.cause)))
                }
                None => Ok(None),
            },
        }
    }

    /// Every file that transcribes `recording`, used or not.
    pub fn transcripts_of(&self, recording: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        self.beside(recording).chain(self.listed.get(&name(recording)).map(|(path, _)| path.as_path()))
    }

    fn beside(&self, recording: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        let paths = names(recording).map(|name| self.beside.get(&name));
        paths.into_iter().flatten().flatten().map(PathBuf::as_path)
    }

    fn fill(&mut self, path: &Path) -> Result<()> {
        let failed = |error| Error::io(path, &error);
        let mut lists = Vec::new();
        for entry in path.read_dir().map_err(failed)? {
            let file = entry.map_err(failed)?.path();
            let name = name(&file);
            if rank(&file).is_none() || name.starts_with('.') {
                continue;
            }
            if name.ends_with(".trans") {
                lists.push(file)
            } else {
                self.beside.entry(name).or_default().push(file)
            }
        }
        lists.sort();
        for list in lists {
            for (name, text) in
                read_text(&list)?.lines().filter_map(|line| line.split_once(char::is_whitespace))
            {
                self.listed.insert(normalise_word(name).into(), (list.clone(), text.into()));
            }
        }
        Ok(())
    }
}

/// A note for each `.lab` or `.TextGrid` among `others` that lies among recordings and matches none.
pub(super) fn orphans(recordings: &[PathBuf], others: &[PathBuf]) -> Vec<Error> {
    let claimed: HashSet<_> =
        recordings.iter().flat_map(|path| names(path).map(|name| (path.parent(), name))).collect();
    let folders: HashSet<_> = recordings.iter().map(|path| path.parent()).collect();
    let transcripts =
        others.iter().filter(|path| has_extension(path, "lab") || has_extension(path, "textgrid"));
    transcripts
        .filter(|path| folders.contains(&path.parent()) && !claimed.contains(&(path.parent(), name(path))))
        .map(|path| Error::new(path, "no recording beside this transcript has its name"))
        .collect()
}

/// The names that a recording's transcript may have: `cat.wav` goes with `cat.txt` and with `cat.wav.txt`.
fn names(recording: &Path) -> [String; 2] {
    [name(recording), name(&recording.with_added_extension("txt"))]
}

fn name(path: &Path) -> String {
    normalise_word(&path.file_stem().unwrap_or_default().to_string_lossy()).into()
}

fn rank(path: &Path) -> Option<usize> {
    EXTENSIONS.iter().position(|extension| has_extension(path, extension))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
