//! The free-phone loop, `[sil] phone+ [sil]`: the best that any string of phones can do.

use diana_acoustic::HmmSet;
use diana_lexicon::PhoneId;
use ndarray::Array2;

use crate::bound::{Bound, Exits};
use crate::frames::{FrameScores, Passage};
use crate::network::Network;
use crate::phone_graph::PhoneGraph;
use crate::silence::Silence;
use crate::steps::Steps;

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
pub struct BigramLoop(pub(crate) Network);

/// All that the search needs of a model's HMMs, whatever the lexicon.
pub(crate) struct FreePhoneLoop {
    pub steps: Steps,
    pub silence: Silence,
    pub graph: PhoneGraph,
    pub forward: Network,
    pub bound: Bound,
    pub is_context_dependent: bool,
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
        let bound = Bound::new(&steps, &graph);
        Self {
            silence: Silence::new(hmms),
            steps,
            graph,
            forward,
            bound,
            is_context_dependent: hmms.is_context_dependent(),
        }
    }

    pub fn under_bigram(&self, bigram: &Array2<f32>) -> Network {
        Network::new(&self.steps, &self.graph.node_steps, self.graph.links(Some(bigram)))
    }

    /// Runs `network`, which is this loop with or without weights, after the `leading` silence.
    pub fn decode(&self, network: &Network, emissions: &FrameScores, leading: &Passage) -> FreePhoneScores {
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
        let mut passage = Passage::through_silence(&self.silence, emissions, &spoken);
        passage
            .inside
            .iter_mut()
            .zip(inside)
            .for_each(|(trailing, earlier)| *trailing = trailing.max(earlier));

        let trailing = Exits::at_end(frames).through_silence(&self.silence, emissions);
        let total_at = |&time: &usize| spoken[time] + trailing[time];
        let offset = (0..=frames).max_by(|a, b| total_at(a).total_cmp(&total_at(b)));
        let path = offset.filter(|time| total_at(time).is_finite()).map(|offset| FreePhonePath {
            score: emissions.absolute(frames, passage.complete[frames]),
            phones: self.trace_back(network, &history, offset),
        });
        FreePhoneScores { path, passage }
    }

    fn trace_back(&self, network: &Network, history: &[f32], offset: usize) -> Vec<TimedPhone> {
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
