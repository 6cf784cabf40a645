//! Token passing, frame by frame, through a graph of steps that may have cycles.
//!
//! Nodes with the same incoming arcs share one junction, which is what makes a loop over phones cheap.

use rustc_hash::FxHashMap;

use crate::steps::{StepId, Steps};
use crate::token::{NO_TOKEN, better};

/// An arc between two nodes, with a log weight. The index after the last node means the outside: the
/// network's start as `from`, and its end as `to`.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub from: u32,
    pub to: u32,
    pub weight: f32,
}

/// A token waits at a *port*. The ports are each node's exit, then the start, then the junctions.
pub(crate) struct Network {
    nodes: Vec<Node>,
    refunds: Vec<f32>,
    /// Each junction's arcs as (port, weight), one junction after another.
    feeds: Vec<(u32, f32)>,
    feed_counts: Vec<u32>,
    end: u32,
}

struct Node {
    source: u32,
    step: StepId,
    release: f32,
}

/// One pass through a network. For each frame, call `route` and then `consume`.
pub(crate) struct Tokens<'a> {
    network: &'a Network,
    held: Vec<f32>,
    pub ports: Vec<f32>,
}

impl Network {
    pub fn new(steps: &Steps, node_steps: &[StepId], arcs: impl IntoIterator<Item = Link>) -> Self {
        let mut incoming = vec![Vec::new(); node_steps.len() + 1];
        arcs.into_iter().for_each(|arc| incoming[arc.to as usize].push((arc.from, arc.weight.to_bits())));
        for arcs in &mut incoming {
            arcs.sort_unstable();
            arcs.dedup();
        }
        // Junctions of one size run together, so that the processor foresees where each one ends.
        let mut by_size: Vec<usize> = (0..incoming.len()).collect();
        by_size.sort_by_key(|&node| incoming[node].len());
        let (mut feeds, mut feed_counts, mut junctions) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut sources = vec![0; incoming.len()];
        for node in by_size {
            sources[node] = match incoming[node][..] {
                [(from, 0)] => from,
                _ => *junctions.entry(&incoming[node]).or_insert_with_key(|arcs| {
                    feeds.extend(arcs.iter().map(|&(from, bits)| (from, f32::from_bits(bits))));
                    feed_counts.push(arcs.len() as u32);
                    (node_steps.len() + feed_counts.len()) as u32
                }),
            };
        }
        let node = |(&step, &source)| Node { source, step, release: steps.all[step as usize].release() };
        Self {
            nodes: node_steps.iter().zip(&sources).map(node).collect(),
            refunds: node_steps.iter().map(|&step| steps.all[step as usize].refund()).collect(),
            feeds,
            feed_counts,
            end: sources[node_steps.len()],
        }
    }

    pub fn port_count(&self) -> usize {
        self.nodes.len() + 1 + self.feed_counts.len()
    }

    pub fn tokens(&self) -> Tokens<'_> {
        Tokens {
            network: self,
            held: vec![NO_TOKEN; self.nodes.len()],
            ports: vec![NO_TOKEN; self.port_count()],
        }
    }

    /// The node that gave the end its token, given the `ports` of that moment.
    pub fn last_node(&self, ports: &[f32]) -> Option<usize> {
        self.node_behind(self.end, ports)
    }

    /// Whether the token that `node` had after the next frame came in by its source rather than by staying.
    pub fn was_entered(&self, node: usize, ports: &[f32]) -> bool {
        let Node { source, release, .. } = self.nodes[node];
        ports[source as usize] > ports[node] - release
    }

    /// The node whose token entered `node`, or `None` if it came from the start.
    pub fn previous_node(&self, node: usize, ports: &[f32]) -> Option<usize> {
        self.node_behind(self.nodes[node].source, ports)
    }

    fn node_behind(&self, port: u32, ports: &[f32]) -> Option<usize> {
        let mut port = port as usize;
        if let Some(junction) = port.checked_sub(self.nodes.len() + 1) {
            let skipped: u32 = self.feed_counts[..junction].iter().sum();
            let feeds = &self.feeds[skipped as usize..][..self.feed_counts[junction] as usize];
            port = feeds.iter().find(|&&(from, weight)| ports[from as usize] + weight == ports[port])?.0
                as usize;
        }
        (port < self.nodes.len()).then_some(port)
    }
}

impl Tokens<'_> {
    /// Moves the tokens that leave nodes, and one `starting`, along the arcs. Returns the one at the end.
    pub fn route(&mut self, starting: f32) -> f32 {
        let (exits, junctions) = self.ports.split_at_mut(self.held.len() + 1);
        exits[self.held.len()] = starting;
        let mut feeds = &self.network.feeds[..];
        for (junction, &count) in junctions.iter_mut().zip(&self.network.feed_counts) {
            let own;
            (own, feeds) = feeds.split_at(count as usize);
            *junction =
                own.iter().fold(NO_TOKEN, |sum, &(from, weight)| better(sum, exits[from as usize] + weight));
        }
        self.ports[self.network.end as usize]
    }

    /// Takes one frame, given each step's `sustain` in it.
    pub fn consume(&mut self, sustain: &[f32]) {
        for (held, node) in self.held.iter_mut().zip(&self.network.nodes) {
            *held = better(*held, self.ports[node.source as usize]) + sustain[node.step as usize];
        }
        for ((exit, &held), node) in self.ports.iter_mut().zip(&self.held).zip(&self.network.nodes) {
            *exit = held + node.release;
        }
    }

    /// The best token in any node.
    pub fn inside(&self) -> f32 {
        const WIDTH: usize = 16;
        let mut sums = [NO_TOKEN; WIDTH];
        let mut add = |held: &[f32], refunds: &[f32]| {
            for ((sum, &held), &refund) in sums.iter_mut().zip(held).zip(refunds) {
                *sum = better(*sum, held + refund);
            }
        };
        let (held, refunds) = (self.held.as_chunks::<WIDTH>(), self.network.refunds.as_chunks::<WIDTH>());
        held.0.iter().zip(refunds.0).for_each(|(held, refunds)| add(held, refunds));
        add(held.1, refunds.1);
        sums.into_iter().fold(NO_TOKEN, better)
    }

    /// In a reversed network, lets a path stop inside any node, without leaving it, and gain `score`.
    pub fn stop_anywhere(&mut self, score: f32) {
        for ((held, node), refund) in self.held.iter_mut().zip(&self.network.nodes).zip(&self.network.refunds)
        {
            *held = better(*held, score + refund - node.release);
        }
    }
}
