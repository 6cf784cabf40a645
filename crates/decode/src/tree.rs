//! The lexicon as a prefix tree over steps, in which every node knows its words in tie-break order.

use std::ops::Range;

use diana_lexicon::{Lexicon, PronunciationId, WordId};

use crate::steps::{StepId, Steps};

pub(crate) type NodeId = u32;
pub(crate) const ROOT: NodeId = 0;

/// A node has a phone's worth of steps at most, since pruning happens between nodes.
pub(crate) const LONGEST_RUN: usize = 3;
pub(crate) const NO_STEP: StepId = StepId::MAX;

/// The root stands for the leading silence. A leaf, whose step is [`Steps::word_end`], stands for the
/// trailing silence of the pronunciations that end there.
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    /// Pronunciations: those of the most frequent word first, and then by spelling.
    pub entries: Vec<Entry>,
    /// Where in `lists` each node has its entries.
    members: Vec<Range<u32>>,
    lists: Vec<u32>,
}

pub(crate) struct Node {
    /// Padded with `NO_STEP`.
    pub steps: [StepId; LONGEST_RUN],
    pub children: Range<NodeId>,
    /// That of the most frequent word below.
    pub log_count: f32,
}

pub(crate) struct Entry {
    pub word: WordId,
    pub pronunciation: PronunciationId,
    pub log_count: f32,
    /// The word's place in tie-break order.
    pub rank: u32,
    /// Equal for entries with the same phones.
    pub sound: u32,
}

struct Builder<'a> {
    tree: Tree,
    lexicon: &'a Lexicon,
    word_end: StepId,
    /// Every entry's steps, one entry after another.
    paths: Vec<StepId>,
    path_starts: Vec<u32>,
    /// Scratch for `partition`: the entries' next steps, and by step a count or a position.
    keys: Vec<StepId>,
    cursors: Vec<u32>,
}

impl Tree {
    pub fn new(steps: &Steps, lexicon: &Lexicon, words: impl Iterator<Item = WordId>) -> Self {
        let mut words: Vec<_> = words.map(|word| (lexicon.tie_rank(word), word)).collect();
        words.sort_unstable_by_key(|&(rank, _)| rank);
        words.dedup();
        let (mut entries, mut paths, mut path_starts) = (Vec::new(), Vec::new(), Vec::new());
        for ((_, word), rank) in words.into_iter().zip(0..) {
            for pronunciation in lexicon.pronunciation_ids(word) {
                let (log_count, sound) = (lexicon.log_count(word), entries.len() as u32);
                entries.push(Entry { word, pronunciation, log_count, rank, sound });
                path_starts.push(paths.len() as u32);
                steps.spell(lexicon.phones(pronunciation), &mut paths);
            }
        }
        let everything = 0..entries.len() as u32;
        let log_count = entries.first().map_or(0.0, |entry| entry.log_count);
        let root = Node { steps: [NO_STEP; LONGEST_RUN], children: 0..0, log_count };
        let tree = Self {
            nodes: vec![root],
            entries,
            lists: everything.clone().collect(),
            members: vec![everything],
        };
        let (word_end, cursors) = (steps.word_end(), vec![0; steps.all.len() + 1]);
        Builder { tree, lexicon, word_end, paths, path_starts, keys: Vec::new(), cursors }.build()
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    /// The indices of the entries whose path goes through a node, in order.
    #[inline]
    pub fn members(&self, id: NodeId) -> &[u32] {
        &self.lists[widen(&self.members[id as usize])]
    }
}

impl Builder<'_> {
    fn build(mut self) -> Tree {
        let mut pending = vec![(ROOT as usize, 0)];
        let mut groups = Vec::new();
        while let Some((parent, depth)) = pending.pop() {
            self.partition(self.tree.members[parent].clone(), depth, &mut groups);
            let first = self.tree.nodes.len();
            for (step, members) in groups.drain(..) {
                let mut steps = [NO_STEP; LONGEST_RUN];
                steps[0] = step;
                if step == self.word_end {
                    self.join_homophones(&members);
                } else {
                    let mut length = 1;
                    while length < LONGEST_RUN
                        && let Some(step) = self.common_step(&members, depth + length)
                    {
                        steps[length] = step;
                        length += 1;
                    }
                    pending.push((self.tree.nodes.len(), depth + length));
                }
                let log_count = self.tree.entries[self.tree.lists[members.start as usize] as usize].log_count;
                self.tree.nodes.push(Node { steps, children: 0..0, log_count });
                self.tree.members.push(members);
            }
            self.tree.nodes[parent].children = first as NodeId..self.tree.nodes.len() as NodeId;
        }
        self.tree
    }

    #[inline]
    fn step_of(&self, entry: u32, depth: usize) -> StepId {
        self.paths[self.path_starts[entry as usize] as usize + depth]
    }

    /// The step at `depth`, if all `members` take the same one and it doesn't end them.
    fn common_step(&self, members: &Range<u32>, depth: usize) -> Option<StepId> {
        let mut steps = self.tree.lists[widen(members)].iter().map(|&entry| self.step_of(entry, depth));
        steps.next().filter(|&first| first != self.word_end && steps.all(|step| step == first))
    }

    /// Groups `members` by their step at `depth`. The sort is stable, so each group stays in tie-break order.
    fn partition(&mut self, members: Range<u32>, depth: usize, groups: &mut Vec<(StepId, Range<u32>)>) {
        self.keys.clear();
        for index in widen(&members) {
            let step = self.step_of(self.tree.lists[index], depth);
            self.keys.push(step);
            if self.cursors[step as usize] == 0 {
                groups.push((step, members.clone()));
            }
            self.cursors[step as usize] += 1;
        }
        if groups.len() > 1 {
            let mut end = self.tree.lists.len() as u32;
            for (step, group) in groups.iter_mut() {
                let count = std::mem::replace(&mut self.cursors[*step as usize], end);
                *group = end..end + count;
                end += count;
            }
            self.tree.lists.resize(end as usize, 0);
            for (index, &step) in widen(&members).zip(&self.keys) {
                self.tree.lists[self.cursors[step as usize] as usize] = self.tree.lists[index];
                self.cursors[step as usize] += 1;
            }
        }
        groups.iter().for_each(|&(step, _)| self.cursors[step as usize] = 0);
    }

    /// Different phones can share all their tied states, so one leaf doesn't imply one sound.
    fn join_homophones(&mut self, members: &Range<u32>) {
        let members = &self.tree.lists[widen(members)];
        for &entry in &members[1..] {
            let phones_of = |entry: u32| self.lexicon.phones(self.tree.entries[entry as usize].pronunciation);
            let first = members.iter().copied().find(|&other| phones_of(other) == phones_of(entry));
            self.tree.entries[entry as usize].sound = first.unwrap_or(entry);
        }
    }
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
