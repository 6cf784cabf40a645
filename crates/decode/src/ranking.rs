//! From the scores of a few tree nodes at one moment to words in order of activation.
//!
//! A word scores as the best node on its path, and each node lists its words in tie-break order, which for
//! γ ≥ 0 is also their order of activation. So the ranking is a merge of those lists, and it costs
//! only as much as is read of it, even when the whole lexicon ties.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use diana_lexicon::PronunciationId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Entry, NodeId, Tree};

/// A node and its best token, with what is needed of the node's first word to rank it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub score: f32,
    pub log_count: f32,
    pub node: NodeId,
    entry: u32,
}

/// A word, by its best pronunciation. The scores are relative, as the candidates' are.
#[derive(Clone, Copy)]
pub(crate) struct Ranked<'a> {
    pub entry: &'a Entry,
    pub score: f32,
    index: usize,
}

/// The tree's words, less the pronunciations left out.
pub(crate) struct Vocabulary<'a> {
    pub tree: &'a Tree,
    left_out: &'a [PronunciationId],
    /// The number of words in each stretch of a node's list that has been counted.
    sizes: RefCell<FxHashMap<(NodeId, usize), usize>>,
}

/// An iterator over distinct words, best first.
pub(crate) struct Ranking<'a> {
    vocabulary: &'a Vocabulary<'a>,
    gamma: f64,
    cursors: BinaryHeap<Cursor>,
    listed: FxHashSet<u32>,
}

/// Room for this many words spares most rankings from growing their set.
const USUAL_LIST: usize = 24;

/// A position in a node's list.
struct Cursor {
    activation: f64,
    position: u32,
    /// With the word at that position in place of the first.
    candidate: Candidate,
}

impl Candidate {
    /// `None` for the root of an empty tree.
    #[inline]
    pub fn new(tree: &Tree, node: NodeId, score: f32) -> Option<Self> {
        Some(Self { score, log_count: tree.node(node).log_count, node, entry: *tree.members(node).first()? })
    }

    pub fn best_first(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.entry.cmp(&other.entry))
    }

    #[inline]
    pub fn scoring(self, score: f32) -> Self {
        Self { score, ..self }
    }
}

impl Ranked<'_> {
    pub fn activation(&self, gamma: f64) -> f64 {
        activation(self.score, self.entry.log_count, gamma)
    }
}

impl<'a> Vocabulary<'a> {
    pub fn new(tree: &'a Tree, left_out: &'a [PronunciationId]) -> Self {
        Self { tree, left_out, sizes: RefCell::default() }
    }

    pub fn rank(&'a self, candidates: &[Candidate], gamma: f64) -> Ranking<'a> {
        let cursors = candidates.iter().map(|&candidate| Cursor::new(candidate, 0, gamma)).collect();
        Ranking {
            vocabulary: self,
            gamma,
            cursors,
            listed: FxHashSet::with_capacity_and_hasher(USUAL_LIST, Default::default()),
        }
    }

    #[inline]
    pub fn has(&self, entry: &Entry) -> bool {
        !self.left_out.contains(&entry.pronunciation)
    }

    fn ranked(&self, entry: u32, score: f32) -> Ranked<'a> {
        Ranked { entry: &self.tree.entries[entry as usize], score, index: entry as usize }
    }

    /// The sounds of all of a word's pronunciations, whose entries are neighbours.
    fn sounds(&self, word: Ranked) -> impl Iterator<Item = u32> {
        let (before, after) = self.tree.entries.split_at(word.index);
        let (rank, is_own) = (word.entry.rank, |rank| move |entry: &&Entry| entry.rank == rank);
        let own = before.iter().rev().take_while(is_own(rank)).chain(after.iter().take_while(is_own(rank)));
        own.map(|entry| entry.sound)
    }

    /// The ranks of the words of `entries`, in order and with repeats.
    fn words(&self, entries: &'a [u32]) -> impl Iterator<Item = u32> {
        let entries = entries.iter().map(|&entry| &self.tree.entries[entry as usize]);
        entries.filter(|entry| self.has(entry)).map(|entry| entry.rank)
    }
}

impl<'a> Ranking<'a> {
    /// The next word that can't sound like `word`, whichever of their pronunciations turn out best.
    pub fn next_unlike(&mut self, word: Ranked) -> Option<Ranked<'a>> {
        let vocabulary = self.vocabulary;
        self.find(|&other| {
            vocabulary.sounds(other).all(|sound| vocabulary.sounds(word).all(|own| own != sound))
        })
    }

    /// The number of words not yet listed whose activation is that of `last`, the word listed last.
    pub fn count_tied(mut self, last: Ranked) -> usize {
        let (vocabulary, activation) = (self.vocabulary, last.activation(self.gamma));
        let mut stretches = Vec::new();
        while let Some(Cursor { candidate, .. }) =
            self.cursors.pop().filter(|top| top.activation == activation)
        {
            let members = vocabulary.tree.members(candidate.node);
            let activation_of =
                |entry: &u32| vocabulary.ranked(*entry, candidate.score).activation(self.gamma);
            let start = members.partition_point(|entry| activation_of(entry) > activation);
            let length = members[start..].partition_point(|entry| activation_of(entry) == activation);
            stretches.push(((candidate.node, start), &members[start..][..length]));
        }
        let [(key, stretch)] = stretches[..] else {
            let words = stretches.iter().flat_map(|(_, stretch)| vocabulary.words(stretch));
            return words.filter(|&word| self.listed.insert(word)).count();
        };
        // The usual case, and it can be the whole lexicon frame after frame: count it once, and subtract.
        let size = *vocabulary.sizes.borrow_mut().entry(key).or_insert_with(|| {
            let mut previous = None;
            vocabulary.words(stretch).filter(|&word| previous.replace(word) != Some(word)).count()
        });
        let is_in_stretch = |&&word: &&u32| {
            let start = stretch.partition_point(|&entry| vocabulary.tree.entries[entry as usize].rank < word);
            vocabulary.words(&stretch[start..]).next() == Some(word)
        };
        size - self.listed.iter().filter(is_in_stretch).count()
    }
}

impl<'a> Iterator for Ranking<'a> {
    type Item = Ranked<'a>;

    fn next(&mut self) -> Option<Ranked<'a>> {
        loop {
            let mut top = self.cursors.peek_mut()?;
            let word = self.vocabulary.ranked(top.candidate.entry, top.candidate.score);
            let (tree, position) = (self.vocabulary.tree, top.position + 1);
            match tree.members(top.candidate.node).get(position as usize) {
                Some(&entry) => {
                    let next = Candidate {
                        entry,
                        log_count: tree.entries[entry as usize].log_count,
                        ..top.candidate
                    };
                    *top = Cursor::new(next, position, self.gamma);
                }
                None => drop(PeekMut::pop(top)),
            }
            if self.vocabulary.has(word.entry) && self.listed.insert(word.entry.rank) {
                return Some(word);
            }
        }
    }
}

impl Cursor {
    #[inline]
    fn new(candidate: Candidate, position: u32, gamma: f64) -> Self {
        Self { activation: activation(candidate.score, candidate.log_count, gamma), position, candidate }
    }
}

#[inline]
fn activation(score: f32, log_count: f32, gamma: f64) -> f64 {
    f64::from(score) + gamma * f64::from(log_count)
}

impl Ord for Cursor {
    fn cmp(&self, other: &Self) -> Ordering {
        self.activation.total_cmp(&other.activation).then(other.candidate.entry.cmp(&self.candidate.entry))
    }
}

impl PartialOrd for Cursor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cursor {}
