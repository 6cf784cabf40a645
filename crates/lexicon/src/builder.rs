//! Collects the entries of a lexicon in any order, and groups them into words.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::lexicon::widen;
use crate::{Error, Lexicon, PhoneId, normalise_word};

/// The most pronunciations that a lexicon may have.
pub const MAX_ENTRIES: usize = 5_000_000;
/// The most phones in one pronunciation.
pub const MAX_WORD_PHONES: usize = 100;
/// The most entries with one spelling.
pub const MAX_VARIANTS: usize = 1000;
/// The most distinct phones.
pub const MAX_PHONES: usize = 4096;
const MAX_SPELLING_BYTES: usize = 500;

pub(crate) struct LexiconBuilder {
    source: String,
    phone_ids: FxHashMap<String, PhoneId>,
    phone_names: Vec<String>,
    spellings: String,
    phones: Vec<PhoneId>,
    entries: Vec<Entry>,
}

struct Entry {
    spelling: Range<u32>,
    phones: Range<u32>,
    count: f64,
    line: u32,
}

impl LexiconBuilder {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            phone_ids: FxHashMap::default(),
            phone_names: vec![],
            spellings: String::new(),
            phones: vec![],
            entries: vec![],
        }
    }

    pub fn add<'a>(
        &mut self,
        word: &str,
        phones: impl Iterator<Item = &'a str>,
        count: Option<f64>,
        line: usize,
    ) -> Result<(), Error> {
        let first_phone = self.phones.len();
        for name in phones.take(MAX_WORD_PHONES + 1) {
            let id = self.phone_id(name);
            self.phones.push(id);
        }
        let length = self.phones.len() - first_phone;
        let problem = if length == 0 {
            Some("has no phones. Write them after the word, separated by spaces".to_owned())
        } else if length > MAX_WORD_PHONES {
            Some(format!("has more than {MAX_WORD_PHONES} phones. Give each pronunciation a line of its own"))
        } else if word.len() > MAX_SPELLING_BYTES {
            Some("is too long for a word. Is this file a lexicon?".to_owned())
        } else if self.phone_names.len() > MAX_PHONES {
            Some(format!("takes the lexicon past {MAX_PHONES} different phones. Separate phones by spaces"))
        } else if self.entries.len() == MAX_ENTRIES {
            Some(format!("takes the lexicon past its limit of {MAX_ENTRIES} pronunciations"))
        } else {
            None
        };
        if let Some(problem) = problem {
            return Err(Error::entry(&self.source, line, word, problem));
        }
        let first_byte = self.spellings.len() as u32;
        self.spellings.push_str(&normalise_word(word));
        self.entries.push(Entry {
            spelling: first_byte..self.spellings.len() as u32,
            phones: first_phone as u32..self.phones.len() as u32,
            count: count.unwrap_or(0.0),
            line: line as u32,
        });
        Ok(())
    }

    pub fn finish(mut self) -> Lexicon {
        let spelling = |entry: &Entry| &self.spellings[widen(&entry.spelling)];
        // A stable sort keeps a word's pronunciations in the file's order, and is linear on a sorted file.
        self.entries.sort_by(|a, b| spelling(a).cmp(spelling(b)));
        let mut lexicon = Lexicon::empty(self.source, self.phone_names);
        for entries in self.entries.chunk_by(|a, b| spelling(a) == spelling(b)) {
            // Tables repeat a word's count beside each of its pronunciations.
            let count = entries.iter().map(|entry| entry.count).fold(0.0, f64::max);
            lexicon.push_word(spelling(&entries[0]), count);
            for entry in entries {
                lexicon.push_pronunciation(&self.phones[widen(&entry.phones)], entry.line);
            }
        }
        lexicon
    }

    fn phone_id(&mut self, name: &str) -> PhoneId {
        if let Some(&id) = self.phone_ids.get(name) {
            return id;
        }
        let id = PhoneId(self.phone_names.len() as u16);
        self.phone_ids.insert(name.to_owned(), id);
        self.phone_names.push(name.to_owned());
        id
    }
}
