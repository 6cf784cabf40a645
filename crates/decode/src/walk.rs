//! The walk over the lexicon's tree: depth first, a batch of nodes at a time, all frames at once.
//!
//! A child is entered only if its *promise*, the best over time of the parent's tokens plus the gains of the child's
//! first step, satisfies the visitor. What is done with the tokens is the visitor's business.

use diana_simd::Aligned;
use pulp::{Simd, WithSimd};

use crate::steps::StepId;
use crate::stripes::{StripedSteps, Stripes, best_sum};
use crate::token::NO_TOKEN;
use crate::tree::{LONGEST_RUN, NO_STEP, Node, NodeId, ROOT, Tree};

/// Enough nodes to overlap their scans, and few enough that their tokens stay in the fastest cache.
const BATCH: usize = 64;

pub(crate) trait Visitor {
    /// Whether it needs the tokens inside each node, and not only those at the ends of words.
    fn looks_inside(&self) -> bool;
    /// The least that a node's promise plus its bonus must be for it to be entered. It may rise.
    fn cutoff(&self) -> f32;
    /// What the words below a node can add to its promise.
    fn bonus(&self, tree: &Tree, node: NodeId) -> f32;
    /// `leaving` are the tokens that leave the last phone of the leaf's words.
    fn word_end(&mut self, leaf: NodeId, promise: f32, leaving: &[f32]);
    /// `inside` are the node's own tokens. The visitor may change them, and gets them back as its children's `above`.
    fn node(&mut self, node: NodeId, inside: &mut [f32], above: &[f32]);
}

/// The tree, and one recording in striped form.
pub(crate) struct Walk<'a> {
    pub tree: &'a Tree,
    pub stripes: &'a Stripes,
    pub steps: &'a StripedSteps,
    /// A row for each column of the bound's gains.
    pub gains: &'a [f32],
    /// Follow only this many nodes at each depth: quick, and no longer exact.
    pub beam: Option<usize>,
}

/// Nodes with a row each of the tokens that leave them, and of those inside.
#[derive(Default)]
struct Batch {
    nodes: Vec<NodeId>,
    leaving: Aligned,
    inside: Aligned,
}

/// A child that passed the test, and its parent's place in the batch.
#[derive(Clone, Copy, Default)]
struct Arrival {
    node: NodeId,
    parent: u32,
    promise: f32,
    with_bonus: f32,
    length: usize,
}

/// The buffers of one depth, kept between visits to it.
#[derive(Default)]
struct Level {
    batch: Batch,
    inner: Vec<Arrival>,
    leaves: Vec<Arrival>,
    steps: Vec<StepId>,
}

impl Walk<'_> {
    /// Walks from the root, given the tokens `leaving` the leading silence and those `inside` it.
    pub fn run(&self, leaving: &[f32], inside: &[f32], visitor: &mut impl Visitor) {
        let (leaving, inside) = (self.stripes.row(leaving, NO_TOKEN), self.stripes.row(inside, NO_TOKEN));
        let mut root = Batch { nodes: vec![ROOT], leaving, inside };
        if visitor.looks_inside() {
            visitor.node(ROOT, &mut root.inside, &self.stripes.row(&[], NO_TOKEN));
        }
        self.descend(&root, &mut Vec::new(), visitor);
    }

    fn descend(&self, parents: &Batch, spare: &mut Vec<Level>, visitor: &mut impl Visitor) {
        let mut level = spare.pop().unwrap_or_default();
        let Level { batch, inner, leaves, steps } = &mut level;
        let admit = Admit::<_> { walk: self, parents, visitor: &*visitor, inner, leaves };
        let (inner_count, leaf_count) = self.stripes.arch.dispatch(admit);
        for leaf in &leaves[..leaf_count] {
            visitor.word_end(leaf.node, leaf.promise, self.row(&parents.leaving, leaf.parent));
        }
        let mut inner = &mut inner[..inner_count];
        // The best go first, so that the cutoff rises early.
        let width = self.beam.unwrap_or(BATCH);
        if inner.len() > width {
            inner.select_nth_unstable_by(width, |a, b| b.with_bonus.total_cmp(&a.with_bonus));
            if self.beam.is_some() {
                inner = &mut inner[..width];
            }
        }
        for arrivals in inner.chunks_mut(width) {
            self.pass_tokens(arrivals, parents, batch, steps, visitor.looks_inside());
            if visitor.looks_inside() {
                for (arrival, inside) in
                    arrivals.iter().zip(batch.inside.chunks_exact_mut(self.stripes.width))
                {
                    visitor.node(arrival.node, inside, self.row(&parents.inside, arrival.parent));
                }
            }
            self.descend(batch, spare, visitor);
        }
        spare.push(level);
    }

    /// Fills `batch` with the nodes of `arrivals` and their tokens.
    fn pass_tokens(
        &self,
        arrivals: &mut [Arrival],
        parents: &Batch,
        batch: &mut Batch,
        steps: &mut Vec<StepId>,
        looks_inside: bool,
    ) {
        // Longest runs first, so that the nodes with a step still to take are always the first rows.
        let mut placed = 0;
        for length in (2..=LONGEST_RUN).rev() {
            let unplaced = placed..arrivals.len();
            for index in unplaced {
                let fits = arrivals[index].length == length;
                arrivals.swap(placed, index);
                placed += usize::from(fits);
            }
        }
        batch.nodes.clear();
        batch.nodes.extend(arrivals.iter().map(|arrival| arrival.node));
        let room = arrivals.len().next_power_of_two() * self.stripes.width;
        batch.leaving.reuse(room);
        for (arrival, row) in arrivals.iter().zip(batch.leaving.chunks_exact_mut(self.stripes.width)) {
            row.copy_from_slice(self.row(&parents.leaving, arrival.parent));
        }
        if looks_inside {
            batch.inside.reuse(room);
            batch.inside[..arrivals.len() * self.stripes.width].fill(NO_TOKEN);
        }
        for position in 0..LONGEST_RUN {
            steps.clear();
            let next = batch.nodes.iter().map(|&node| self.tree.node(node).steps[position]);
            steps.extend(next.take_while(|&step| step != NO_STEP));
            self.steps.scan(
                self.stripes,
                steps,
                &mut batch.leaving,
                looks_inside.then_some(&mut batch.inside),
            );
        }
    }

    #[inline(always)]
    fn row<'t>(&self, table: &'t [f32], index: u32) -> &'t [f32] {
        &table[index as usize * self.stripes.width..][..self.stripes.width]
    }
}

/// Tests every child of a batch, and returns how many inner nodes and leaves it put in the two lists.
struct Admit<'a, V> {
    walk: &'a Walk<'a>,
    parents: &'a Batch,
    visitor: &'a V,
    inner: &'a mut Vec<Arrival>,
    leaves: &'a mut Vec<Arrival>,
}

impl<V: Visitor> WithSimd for Admit<'_, V> {
    type Output = (usize, usize);
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> (usize, usize) {
        let Self { walk, parents, visitor, inner, leaves, .. } = self;
        let children: usize = parents.nodes.iter().map(|&parent| walk.tree.node(parent).children.len()).sum();
        // Children are seldom in the cache. Touching them all first lets those misses overlap.
        for &parent in &parents.nodes {
            std::hint::black_box(
                walk.tree.nodes.get(walk.tree.node(parent).children.start as usize).map(|child| child.gains),
            );
        }
        inner.resize(inner.len().max(children), Arrival::default());
        leaves.resize(leaves.len().max(children), Arrival::default());
        let cutoff = visitor.cutoff();
        let (mut inner_count, mut leaf_count) = (0, 0);
        for (&parent_node, parent) in parents.nodes.iter().zip(0..) {
            let leaving = S::as_simd_f32s(walk.row(&parents.leaving, parent)).0;
            for node in walk.tree.node(parent_node).children.clone() {
                let Node { gains, steps, .. } = *walk.tree.node(node);
                let length = steps.iter().filter(|&&step| step != NO_STEP).count();
                let promise = best_sum::<S>(simd, leaving, S::as_simd_f32s(walk.row(walk.gains, gains)).0);
                let with_bonus = promise + visitor.bonus(walk.tree, node);
                // Whether a child passes can't be predicted, so it is written either way and only the count branches.
                let arrival = Arrival { node, parent, promise, with_bonus, length };
                (inner[inner_count], leaves[leaf_count]) = (arrival, arrival);
                inner_count += usize::from((with_bonus >= cutoff) & (length > 0));
                leaf_count += usize::from((with_bonus >= cutoff) & (length == 0));
            }
        }
        (inner_count, leaf_count)
    }
}
