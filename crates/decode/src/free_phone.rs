//! The free-phone loop, `[sil] phone+ [sil]`: the best that any string of phones can do.
//!
//! Forward, it gives DIANA's free-phone score and string. Backward, it bounds what a token in the lexicon's
//! tree can still gain, since the loop can follow any word.

use diana_acoustic::HmmSet;
use diana_lexicon::PhoneId;
use ndarray::Array2;

use crate::Gating;
use crate::frames::{FrameScores, Passage};
use crate::network::{Link, Network};
use crate::phone_graph::PhoneGraph;
use crate::semiring::{Semiring, Viterbi};
use crate::silence::Silence;
use crate::steps::{StepId, Steps};

/// The best string of phones for a whole recording.
#[derive(Clone, Debug, PartialEq)]
pub struct FreePhonePath {
    /// The natural-log Viterbi likelihood.
    pub score: f64,
    /// At least one.
    pub phones: Vec<TimedPhone>,
}

/// A phone and its frames, of which `end` is the first that it doesn't have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedPhone {
    pub phone: PhoneId,
    pub start: usize,
    pub end: usize,
}

impl FreePhonePath {
    /// The number of frames up to the end of the last phone.
    pub fn offset(&self) -> usize {
        self.phones.last().map_or(0, |phone| phone.end)
    }
}

/// A loop whose moves between phones have weights, from [`Decoder::bigram_loop`](crate::Decoder::bigram_loop).
pub struct BigramLoop(pub(crate) Network<Viterbi>);

/// All that the search needs of a model's HMMs, whatever the lexicon.
pub(crate) struct FreePhoneLoop {
    pub steps: Steps,
    pub silence: Silence,
    pub graph: PhoneGraph,
    pub forward: Network<Viterbi>,
    /// Reversed, with one node per step. Merging nodes only adds paths, so its scores remain upper bounds.
    backward: Network<Viterbi>,
}

/// What a forward pass through the loop found.
pub(crate) struct FreePhoneScores {
    pub path: Option<FreePhonePath>,
    pub passage: Passage,
}

impl FreePhoneLoop {
    pub fn new(hmms: &HmmSet) -> Self {
        let steps = Steps::new(hmms);
        let graph = PhoneGraph::new(&steps);
        let forward = Network::new(&steps, &graph.node_steps, graph.links(None));
        let step_of = |node: u32| graph.node_steps.get(node as usize).copied().unwrap_or(steps.word_end());
        let reversed =
            graph.links(None).map(|link| Link { from: step_of(link.to), to: step_of(link.from), ..link });
        let every_step: Vec<StepId> = (0..steps.word_end()).collect();
        let backward = Network::new(&steps, &every_step, reversed);
        Self { silence: Silence::new(hmms), steps, graph, forward, backward }
    }

    pub fn under_bigram<R: Semiring>(&self, bigram: &Array2<f32>) -> Network<R> {
        Network::new(&self.steps, &self.graph.node_steps, self.graph.links(Some(bigram)))
    }

    /// Runs `network`, which is this loop with or without weights, after the `leading` silence.
    pub fn decode(
        &self,
        network: &Network<Viterbi>,
        emissions: &FrameScores,
        leading: &Passage,
    ) -> FreePhoneScores {
        let frames = emissions.frames();
        let mut tokens = network.tokens();
        let (mut spoken, mut inside) = (Vec::new(), Vec::new());
        let mut history = Vec::with_capacity((frames + 1) * network.port_count());
        for time in 0..=frames {
            spoken.push(tokens.route(leading.complete[time]));
            inside.push(tokens.inside().max(leading.inside[time]));
            history.extend_from_slice(&tokens.ports);
            if time < frames {
                tokens.consume(emissions.sustain(time));
            }
        }
        let mut passage = Passage::through_silence::<Viterbi>(&self.silence, emissions, &spoken);
        passage
            .inside
            .iter_mut()
            .zip(inside)
            .for_each(|(trailing, earlier)| *trailing = trailing.max(earlier));

        let trailing = self.trailing_gains(emissions, &Exits::at_end(frames));
        let total_at = |&time: &usize| spoken[time] + trailing[time];
        let offset = (0..=frames).max_by(|a, b| total_at(a).total_cmp(&total_at(b)));
        let path = offset.filter(|time| total_at(time).is_finite()).map(|offset| FreePhonePath {
            score: emissions.absolute(frames, passage.complete[frames]),
            phones: self.trace_back(network, &history, offset),
        });
        FreePhoneScores { path, passage }
    }

    /// The most that a token can still gain, by time and then by the step that it enters; the last column
    /// is for a word's end.
    pub fn gains(&self, emissions: &FrameScores, exits: &Exits) -> Vec<f32> {
        let (frames, steps) = (emissions.frames(), emissions.steps);
        let trailing = self.trailing_gains(emissions, exits);
        let mut gains = vec![Viterbi::ZERO; (frames + 1) * (steps + 1)];
        let mut tokens = self.backward.tokens();
        for (time, row) in gains.chunks_exact_mut(steps + 1).enumerate().rev() {
            tokens.route(trailing[time]);
            row.copy_from_slice(&tokens.ports[..=steps]);
            if time > 0 {
                if let Some(gain) = exits.inside(time) {
                    tokens.stop_anywhere(gain);
                }
                tokens.consume(emissions.sustain(time - 1));
            }
        }
        gains
    }

    /// The most that a token can gain after the last phone, for each time at which it leaves that phone.
    fn trailing_gains(&self, emissions: &FrameScores, exits: &Exits) -> Vec<f32> {
        let mut tokens = self.silence.reversed().tokens::<Viterbi, 1>();
        let mut gains = exits.gains.clone();
        for frame in (0..emissions.frames()).rev() {
            let any_state = exits.inside(frame + 1).unwrap_or(Viterbi::ZERO);
            tokens.consume([exits.gains[frame + 1]], any_state, emissions.silence(frame));
            gains[frame] = gains[frame].max(tokens.leaving()[0]);
        }
        gains
    }

    fn trace_back(&self, network: &Network<Viterbi>, history: &[f32], offset: usize) -> Vec<TimedPhone> {
        let ports_at = |time: usize| &history[time * network.port_count()..][..network.port_count()];
        let (mut phones, mut end) = (Vec::new(), offset);
        let mut current = network.last_node(ports_at(offset));
        for frame in (0..offset).rev() {
            let Some(node) = current else { break };
            if network.was_entered(node, ports_at(frame)) {
                let place = self.graph.places[node];
                if place.position == 0 {
                    phones.push(TimedPhone { phone: place.phone, start: frame, end });
                    end = frame;
                }
                current = network.previous_node(node, ports_at(frame));
            }
        }
        phones.reverse();
        phones
    }
}

/// What a path gains by being scored at each time, from 0 to the number of frames.
pub(crate) struct Exits {
    pub gains: Vec<f32>,
    pub gating: Gating,
}

impl Exits {
    pub fn at_end(frames: usize) -> Self {
        let mut gains = vec![Viterbi::ZERO; frames];
        gains.push(0.0);
        Self { gains, gating: Gating::Whole }
    }

    /// The gain of a path that is not complete at `time`, if such a path counts then.
    fn inside(&self, time: usize) -> Option<f32> {
        self.gating.counts_prefixes(time, self.gains.len() - 1).then_some(self.gains[time])
    }
}
