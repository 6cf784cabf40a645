//! An upper bound on what a token in the lexicon's tree can still gain: the free-phone loop's backward score.
//!
//! The loop can follow any word. It would also follow far longer ones, and most of the tree is near the end of
//! its words, so the loop is unrolled: one layer for each number of phones that may still follow, and a last
//! one without limit. Within a layer, nodes with one step are merged, which only adds paths.

use crate::Gating;
use crate::frames::FrameScores;
use crate::network::{Link, Network};
use crate::phone_graph::PhoneGraph;
use crate::silence::Silence;
use crate::steps::{StepId, Steps};
use crate::token::NO_TOKEN;

pub(crate) struct Bound {
    reversed: Network,
    steps: usize,
    layers: usize,
}

/// What a path gains by being scored at each time, from 0 to the number of frames.
pub(crate) struct Exits {
    pub gains: Vec<f32>,
    pub gating: Gating,
}

const MOST_LAYERS: usize = 6;
/// Past this size, another layer costs more than it prunes.
const MOST_NODES: usize = 1500;

impl Bound {
    pub fn new(steps: &Steps, graph: &PhoneGraph) -> Self {
        let count = steps.all.len();
        let layers = (MOST_NODES / count).clamp(1, MOST_LAYERS);
        let outside = (layers * count) as u32;
        let node = |node: u32, layer| {
            graph.node_steps.get(node as usize).map_or(outside, |step| (layer * count) as u32 + step)
        };
        let in_layer = |layer: usize| {
            graph.links(None).filter_map(move |link| {
                let starts_phone =
                    graph.places.get(link.to as usize).is_some_and(|place| place.position == 0);
                let next = if starts_phone && layer + 1 < layers { layer.checked_sub(1)? } else { layer };
                let (from, to) = (node(link.to, next), node(link.from, layer));
                (to != outside).then_some(Link { from, to, ..link })
            })
        };
        let node_steps: Vec<StepId> = (0..count as StepId).cycle().take(layers * count).collect();
        Self {
            reversed: Network::new(steps, &node_steps, (0..layers).flat_map(in_layer)),
            steps: count,
            layers,
        }
    }

    pub fn columns(&self) -> usize {
        self.layers * self.steps + 1
    }

    /// The column for a token that enters `step`, when at most `phones_left` follow that step's phone.
    pub fn column(&self, step: StepId, phones_left: usize) -> u32 {
        (phones_left.min(self.layers - 1) * self.steps) as u32 + step
    }

    /// The column for a token that leaves a word's last phone.
    pub fn word_end(&self) -> u32 {
        self.columns() as u32 - 1
    }

    /// The most that a token can still gain, by time and then by column.
    pub fn gains(&self, silence: &Silence, emissions: &FrameScores, exits: &Exits) -> Vec<f32> {
        let trailing = exits.through_silence(silence, emissions);
        let mut gains = vec![0.0; trailing.len() * self.columns()];
        let mut tokens = self.reversed.tokens();
        for (time, row) in gains.chunks_exact_mut(self.columns()).enumerate().rev() {
            tokens.route(trailing[time]);
            row.copy_from_slice(&tokens.ports[..self.columns()]);
            if time > 0 {
                if let Some(gain) = exits.inside(time) {
                    tokens.stop_anywhere(gain);
                }
                tokens.consume(emissions.sustain(time - 1));
            }
        }
        gains
    }
}

impl Exits {
    pub fn at_end(frames: usize) -> Self {
        let mut gains = vec![NO_TOKEN; frames];
        gains.push(0.0);
        Self { gains, gating: Gating::Whole }
    }

    /// The most that a token can gain after its last phone, for each time at which it leaves that phone.
    pub fn through_silence(&self, silence: &Silence, emissions: &FrameScores) -> Vec<f32> {
        let reversed = silence.reversed();
        let mut tokens = reversed.tokens::<1>();
        let mut gains = self.gains.clone();
        for frame in (0..emissions.frames()).rev() {
            let any_state = self.inside(frame + 1).unwrap_or(NO_TOKEN);
            tokens.consume([self.gains[frame + 1]], any_state, emissions.silence(frame));
            gains[frame] = gains[frame].max(tokens.leaving()[0]);
        }
        gains
    }

    /// The gain of a path that is not complete at `time`, if such a path counts then.
    fn inside(&self, time: usize) -> Option<f32> {
        self.gating.counts_prefixes(time, self.gains.len() - 1).then_some(self.gains[time])
    }
}
