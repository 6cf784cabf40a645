//! Chooses the words that compete for one stimulus, from the stimulus's phones.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::builder::MAX_WORD_PHONES;
use crate::{Lexicon, PhoneId, WordId};

/// A rule for choosing competitors. As text: `all`, `cohort`, `trace` or `nearest:N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum CompetitorSet {
    #[default]
    All,
    /// The DIANA paper's rule: words of up to three phones, and words that share the first three.
    Cohort,
    /// TRACE's cohorts (the same first two phones), rhymes (the same last two) and embedded words.
    Trace,
    /// This many words with the least edit distance in phones. Ties go to the more frequent word.
    Nearest(usize),
}

impl CompetitorSet {
    /// The competitors, in order of id, of a stimulus that may be pronounced as any of `targets`.
    pub fn select(self, lexicon: &Lexicon, targets: &[&[PhoneId]]) -> Vec<WordId> {
        let words_where = |competes: fn(&[PhoneId], &[PhoneId]) -> bool| {
            let is_competitor = |phones| targets.iter().any(|target| competes(phones, target));
            lexicon.words().filter(|&word| lexicon.pronunciations(word).any(is_competitor)).collect()
        };
        match self {
            Self::All => lexicon.words().collect(),
            Self::Cohort => words_where(|word, target| word.len() <= 3 || target.starts_with(&word[..3])),
            Self::Trace => words_where(|word, target| {
                let is_cohort = word.first_chunk::<2>().is_some_and(|start| target.starts_with(start));
                let is_rhyme = word.last_chunk::<2>().is_some_and(|end| target.ends_with(end));
                is_cohort || is_rhyme || target.windows(word.len()).any(|part| part == word)
            }),
            Self::Nearest(count) => nearest(lexicon, targets, count),
        }
    }
}

impl FromStr for CompetitorSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text, text.strip_prefix("nearest:").and_then(|count| count.parse().ok())) {
            ("all", _) => Ok(Self::All),
            ("cohort", _) => Ok(Self::Cohort),
            ("trace", _) => Ok(Self::Trace),
            (_, Some(count @ 1..)) => Ok(Self::Nearest(count)),
            _ => Err(format!("{text:?} is not all, cohort, trace or nearest:N, such as nearest:30000")),
        }
    }
}

impl fmt::Display for CompetitorSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Cohort => f.write_str("cohort"),
            Self::Trace => f.write_str("trace"),
            Self::Nearest(count) => write!(f, "nearest:{count}"),
        }
    }
}

impl TryFrom<String> for CompetitorSet {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<CompetitorSet> for String {
    fn from(set: CompetitorSet) -> Self {
        set.to_string()
    }
}

fn nearest(lexicon: &Lexicon, targets: &[&[PhoneId]], count: usize) -> Vec<WordId> {
    let targets: Vec<_> =
        targets.iter().map(|target| EditDistance::from(target, lexicon.phone_names().len())).collect();
    let distance = |word| {
        lexicon.pronunciations(word).flat_map(|phones| targets.iter().map(|target| target.to(phones))).min()
    };
    let mut ranked: Vec<_> =
        lexicon.words().map(|word| (distance(word), lexicon.tie_rank(word), word)).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    let mut words: Vec<_> = ranked.into_iter().map(|(.., word)| word).collect();
    words.sort_unstable();
    words
}

/// Levenshtein distances from one string of phones, by Myers's bit-parallel algorithm: a column of the
/// usual table is held as two masks, of the places where it rises and where it falls.
struct EditDistance {
    /// For each phone, the places that it has in the string.
    places: Vec<u128>,
    length: usize,
}

impl EditDistance {
    fn from(phones: &[PhoneId], phone_count: usize) -> Self {
        let length = phones.len().min(MAX_WORD_PHONES);
        let mut places = vec![0; phone_count];
        phones[..length].iter().enumerate().for_each(|(place, phone)| places[phone.index()] |= 1 << place);
        Self { places, length }
    }

    fn to(&self, phones: &[PhoneId]) -> usize {
        let (mut rises, mut falls) = (u128::MAX, 0);
        for phone in phones {
            let matches = self.places[phone.index()] | falls;
            let diagonal_is_flat = ((matches & rises).wrapping_add(rises) ^ rises) | matches;
            let rises_across = (falls | !(diagonal_is_flat | rises)) << 1 | 1;
            let falls_across = (rises & diagonal_is_flat) << 1;
            rises = falls_across | !(diagonal_is_flat | rises_across);
            falls = rises_across & diagonal_is_flat;
        }
        let steps = |mask: u128| (mask & ((1 << self.length) - 1)).count_ones() as usize;
        phones.len() + steps(rises) - steps(falls)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn competitors_of_tales(rule: &str) -> Vec<String> {
        let words = ["t a l z", "t a l r", "t a b l", "p a l z", "a l", "d o g", "k r o s"];
        let lexicon = Lexicon::from_pairs(words.map(|phones| (phones.replace(' ', ""), phones)));
        let target = lexicon.parse_phones("t a l z").unwrap();
        let chosen = rule.parse::<CompetitorSet>().unwrap().select(&lexicon, &[&target]);
        chosen.into_iter().map(|word| lexicon.spelling(word).to_owned()).collect()
    }

    #[test]
    fn each_rule_chooses_its_own_words() {
        assert_eq!(competitors_of_tales("cohort"), ["al", "dog", "talr", "talz"]);
        assert_eq!(competitors_of_tales("trace"), ["al", "palz", "tabl", "talr", "talz"]);
        assert_eq!(competitors_of_tales("nearest:3"), ["palz", "talr", "talz"]);
        assert_eq!(competitors_of_tales("nearest:99"), competitors_of_tales("all"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn edit_distance_is_levenshteins(a in prop::collection::vec(0..4u16, 0..100), b in prop::collection::vec(0..4u16, 0..100)) {
            let phones = |ids: &[u16]| ids.iter().copied().map(PhoneId).collect::<Vec<_>>();
            prop_assert_eq!(EditDistance::from(&phones(&a), 4).to(&phones(&b)), strsim::generic_levenshtein(&a, &b));
        }
    }
}
