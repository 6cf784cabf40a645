//! One stimulus before the reader: how the odds of "word", or of the leading word, change during a trial.
//!
//! A8 gives every nonword the weight that all words share, so P(word) would start near 0. Here the nonwords'
//! prior sums to 1 like the words', and the odds start even, as the paper's text requires.

use diana_behaviour::Seed;
use diana_lexicon::normalise_word;
use pulp::Arch;

use crate::letters::{LOOKS, Sampler};
use crate::memory::Memory;
use crate::parameters::Parameters;
use crate::vocabulary::{LONGEST_STRING, Vocabulary, Words};
use crate::word_sums::{FLOOR, Sums, WordSums, Workspace};

/// What the reader is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Is it a word? (A10)
    LexicalDecision,
    /// Which word is it? (A7)
    Identification,
}

/// Why a letter string cannot be put to the reader.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has more than {LONGEST_STRING} letters")]
    TooLong,
    #[error("the lexicon has no word of {0} letters to compare it with")]
    NoWordOfLength(usize),
    #[error("it is not in the lexicon, so it cannot be identified")]
    NotAWord,
}

/// Log odds beyond any threshold, for evidence too one-sided to resolve.
const CERTAIN: f64 = 30.0;

pub(crate) struct Posterior<'a> {
    pub spelling: String,
    pub words: &'a Words,
    pub parameters: Parameters,
    pub task: Task,
    /// The lexicon's letters, and then any others that the stimulus has.
    alphabet: Vec<char>,
    shown: Vec<usize>,
    memory: Memory,
    /// On a trial where the nonword shown passes for a word: its number of neighbours.
    false_word: Option<f32>,
    workspace: Workspace,
    arch: Arch,
}

impl<'a> Posterior<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        stimulus: &str,
        parameters: Parameters,
        task: Task,
    ) -> Result<Self, Unreadable> {
        let spelling = normalise_word(stimulus).into_owned();
        let length = spelling.chars().count();
        if length > LONGEST_STRING {
            return Err(Unreadable::TooLong);
        }
        let words = vocabulary.of_length(length).ok_or(Unreadable::NoWordOfLength(length))?;
        if task == Task::Identification && words.find(&spelling).is_none() {
            return Err(Unreadable::NotAWord);
        }
        // The reader is asked to identify only words that it knows, so it forgets none.
        let retrieval_sd = if task == Task::Identification { 0.0 } else { parameters.retrieval_sd };
        let parameters = Parameters { retrieval_sd, ..parameters };
        let mut alphabet = vocabulary.alphabet().to_vec();
        let code = |letter| {
            alphabet.iter().position(|&known| known == letter).unwrap_or_else(|| {
                alphabet.push(letter);
                alphabet.len() - 1
            })
        };
        let shown = spelling.chars().map(code).collect();
        let (workspace, arch) = (Workspace::new(words, length, alphabet.len()), diana_simd::arch());
        Ok(Self {
            spelling,
            words,
            parameters,
            task,
            alphabet,
            shown,
            memory: Memory::default(),
            false_word: None,
            workspace,
            arch,
        })
    }

    /// One trial's endless evidence as (samples, log odds), with a look after every `stride` samples.
    pub fn evidence(&mut self, trial: Seed, sigma: f64, stride: u32) -> impl Iterator<Item = (f64, f64)> {
        let mut sampler = self.begin(trial, sigma, stride);
        std::iter::repeat_with(move || self.next_looks(&mut sampler)).flatten()
    }

    /// The word that leads at look number `look` among those last computed.
    pub fn leader(&self, look: usize) -> &'a str {
        let likelihood = |(position, letter): (usize, char)| {
            let code = self.alphabet.iter().position(|&known| known == letter).unwrap_or_default();
            f64::from(self.workspace.letters[(position * self.alphabet.len() + code) * LOOKS + look % LOOKS])
        };
        let scores = self.words.spellings.iter().zip(&self.memory.priors).map(|(word, &prior)| {
            (f64::from(prior) * word.chars().enumerate().map(likelihood).product::<f64>(), &**word)
        });
        scores.max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, word)| word)
    }

    /// Draws the trial's word frequencies, and readies its samples.
    fn begin(&mut self, trial: Seed, sigma: f64, stride: u32) -> Sampler {
        self.memory.retrieve(
            self.words,
            &self.parameters,
            trial.with_bytes(b"frequencies").noise(),
            self.arch,
        );
        let is_mistaken = trial.with_bytes(b"false word").noise().uniform() < self.parameters.false_words;
        self.false_word = (is_mistaken && self.words.find(&self.spelling).is_none())
            .then(|| self.words.neighbours(&self.spelling) as f32);
        let features = self.shown.len() * self.alphabet.len();
        Sampler::new(features, sigma, stride, self.parameters.noise, trial.with_bytes(b"samples").noise())
    }

    fn next_looks(&mut self, sampler: &mut Sampler) -> [(f64, f64); LOOKS] {
        let counts = sampler.advance(&self.shown, &mut self.workspace.letters);
        let odds = self.log_odds();
        std::array::from_fn(|look| (f64::from(counts[look]), odds[look]))
    }

    /// The log odds at each look, from the letters' log-likelihoods in the workspace.
    fn log_odds(&mut self) -> [f64; LOOKS] {
        let (words, memory, shown, workspace) = (self.words, &self.memory, &*self.shown, &mut self.workspace);
        let odds = match self.task {
            Task::LexicalDecision => {
                let sums = self.arch.dispatch(WordSums::<false> { words, memory, shown, workspace });
                sums.map(|sums| self.odds_of_a_word(sums))
            }
            Task::Identification => {
                let sums = self.arch.dispatch(WordSums::<true> { words, memory, shown, workspace });
                sums.map(|sums| f64::from(sums.best) / remainder(sums.weighted.into(), sums.best))
            }
        };
        odds.map(|odds| odds.ln().clamp(-CERTAIN, CERTAIN))
    }

    fn odds_of_a_word(&self, mut sums: Sums) -> f64 {
        if let Some(neighbours) = self.false_word {
            // The string shown has a likelihood of 1, since all are relative to it.
            sums.weighted += self.memory.rarest;
            sums.words += 1.0;
            sums.rewrites_to_words += neighbours;
        }
        if sums.weighted < 100.0 * FLOOR {
            return 0.0;
        }
        let (letters, length, words) =
            (self.alphabet.len() as f64, self.shown.len(), self.words.entries.len() as f64);
        let nonwords = letters.powi(length as i32) - self.memory.known_words;
        let near_nonwords = words * length as f64 * letters - self.memory.known_rewrites;
        let uniform = remainder(sums.strings, sums.words) / nonwords.max(1.0);
        let near = remainder(sums.rewrites.into(), sums.rewrites_to_words) / near_nonwords.max(1.0);
        let share = self.parameters.near_share;
        f64::from(sums.weighted) / (share * near + (1.0 - share) * uniform)
    }
}

/// `whole − part`, or zero where rounding in `f32` could account for the difference.
fn remainder(whole: f64, part: f32) -> f64 {
    let rest = whole - f64::from(part);
    if rest > 4e-6 * whole { rest } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use diana_lexicon::Frequencies;

    use super::*;

    const WORDS: [(&str, f64); 7] =
        [("άλα", 9.0), ("άλλ", 0.0), ("αλα", 400.0), ("λαβ", 30.0), ("βαβ", 2.0), ("ββα", 5.0), ("αβ", 70.0)];

    /// The odds of a word and of the best word, by listing every string. `likelihood` is of (position, letter).
    fn by_enumeration(
        alphabet: &[char],
        likelihood: impl Fn(usize, usize) -> f64,
        set: Parameters,
    ) -> [f64; 2] {
        let size = alphabet.len();
        let (mut terms, mut priors, mut near, mut uniform) = (Vec::new(), 0.0, [0.0; 2], [0.0; 2]);
        for codes in
            (0..size.pow(3)).map(|number| [number % size, number / size % size, number / size / size])
        {
            let string = String::from_iter(codes.map(|code| alphabet[code]));
            let likelihood: f64 = (0..3).map(|position| likelihood(position, codes[position])).product();
            if let Some((_, count)) = WORDS.iter().find(|(word, _)| *word == string) {
                let prior = (count + 1.0).powf(set.frequency_power);
                terms.push(prior * likelihood);
                priors += prior;
            } else {
                let distance = |word: &str| word.chars().zip(string.chars()).filter(|(a, b)| a != b).count();
                let neighbours = WORDS[..6].iter().filter(|(word, _)| distance(word) == 1).count() as f64;
                near = [near[0] + neighbours * likelihood, near[1] + neighbours];
                uniform = [uniform[0] + likelihood, uniform[1] + 1.0];
            }
        }
        let nonword = set.near_share * near[0] / near[1] + (1.0 - set.near_share) * uniform[0] / uniform[1];
        let (sum, best) = (terms.iter().sum::<f64>(), terms.iter().copied().fold(0.0, f64::max));
        [sum / priors / nonword, best / (sum - best)]
    }

    #[test]
    fn odds_match_a_sum_over_every_string_on_every_path() {
        let vocabulary = Vocabulary::new(Frequencies::from_pairs(WORDS));
        let set = Parameters { frequency_power: 0.7, near_share: 0.6, ..Parameters::ideal() };
        let cases =
            [("ΛΑΒ", Task::LexicalDecision), ("λxβ", Task::LexicalDecision), ("άλα", Task::Identification)];
        for (arch, (stimulus, task)) in
            diana_simd::every_arch().into_iter().flat_map(|a| cases.map(|c| (a, c)))
        {
            let mut posterior =
                Posterior { arch, ..Posterior::new(&vocabulary, stimulus, set, task).unwrap() };
            let mut sampler = posterior.begin(Seed::new(1), 3.0, 2);
            sampler.advance(&posterior.shown, &mut posterior.workspace.letters);
            let (letters, size) = (posterior.workspace.letters.to_vec(), posterior.alphabet.len());
            for (look, found) in posterior.log_odds().into_iter().enumerate() {
                let likelihood =
                    |position, letter| f64::from(letters[(position * size + letter) * LOOKS + look]).exp();
                let expected = by_enumeration(&posterior.alphabet, likelihood, set)[task as usize].ln();
                assert!(
                    (found - expected).abs() < 2e-3,
                    "{stimulus}, look {look}: {found} against {expected}"
                );
            }
        }
    }

    #[test]
    fn the_odds_are_even_before_any_evidence() {
        let vocabulary = Vocabulary::new(Frequencies::from_pairs(WORDS));
        for near_share in [0.0, 0.9] {
            let set = Parameters { near_share, frequency_sd: 2.0, retrieval_sd: 3.0, ..Parameters::ideal() };
            let mut posterior = Posterior::new(&vocabulary, "λαβ", set, Task::LexicalDecision).unwrap();
            let (_, log_odds) = posterior.evidence(Seed::new(1), 1e5, 1).next().unwrap();
            assert!(log_odds.abs() < 1e-3);
        }
    }
}
