//! Aligning frames to a transcript's [`Graph`]: the forward-backward algorithm, or Viterbi's best path.
//!
//! The forward pass keeps `α` within a beam. The backward pass needs no `β`: it hands each node's posterior
//! back along its arcs in proportion to `α · weight`, and so touches only the few nodes that have any.

use std::ops::Range;
use std::sync::LazyLock;

use diana_acoustic::{Scores, StateId};

use crate::graph::{Graph, Slot};

/// Log-likelihoods on demand. A beam visits few of the states, and asks for frames in order.
pub trait Emissions {
    fn frames(&self) -> usize;
    fn score(&mut self, state: StateId, frame: usize) -> f32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paths {
    Best,
    All,
}

#[derive(Debug)]
pub struct Alignment {
    pub log_likelihood: f64,
    /// In order of frame. The best path has one for each.
    pub visits: Vec<Visit>,
    /// How often each arc of the graph is expected to be taken.
    pub arc_counts: Vec<f32>,
}

/// The posterior probability of being at a node at a frame.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub frame: u32,
    pub node: u32,
    pub share: f32,
}

/// One pass of the best path through an HMM.
#[derive(Clone, Debug)]
pub struct Segment {
    pub slot: Slot,
    pub frames: Range<usize>,
}

/// Keeps the cost of a long utterance linear when the beam prunes nothing, as at a flat start.
const MAX_ACTIVE_NODES: usize = 1024;
const NEGLIGIBLE_SHARE: f32 = 1e-5;

/// Aligns within `beam` of each frame's best node. `None` if the frames are too few for the transcript.
pub fn align(graph: &Graph, emissions: &mut impl Emissions, paths: Paths, beam: f32) -> Option<Alignment> {
    let trellis = match paths {
        Paths::Best => forward(graph, emissions, beam, |a, b| if a > b { a } else { b }),
        Paths::All => {
            let softplus = &*SOFTPLUS;
            forward(graph, emissions, beam, |a, b| log_add(softplus, a, b))
        }
    };
    Some(trellis?.backward(graph, paths))
}

impl Alignment {
    /// The HMMs on a best path, in order.
    pub fn segments(&self, graph: &Graph) -> Vec<Segment> {
        let slot = |visit: &Visit| graph.nodes[visit.node as usize].slot;
        let segment = |run: &[Visit]| {
            let start = run[0].frame as usize;
            Segment { slot: graph.slot(run[0].node), frames: start..start + run.len() }
        };
        self.visits.chunk_by(|a, b| slot(a) == slot(b)).map(segment).collect()
    }
}

impl Emissions for &Scores {
    fn frames(&self) -> usize {
        Scores::frames(self)
    }

    fn score(&mut self, state: StateId, frame: usize) -> f32 {
        self.row(state)[frame]
    }
}

/// `α` for the nodes in the beam, less its best value at that time so that `f32` stays exact enough.
struct Trellis {
    alphas: Vec<f32>,
    /// Before each frame and after the last: the first active node, and where the values are in `alphas`.
    columns: Vec<(usize, Range<usize>)>,
    subtracted: f64,
}

fn forward(
    graph: &Graph,
    emissions: &mut impl Emissions,
    beam: f32,
    join: impl Fn(f32, f32) -> f32,
) -> Option<Trellis> {
    let frames = emissions.frames();
    let mut trellis = Trellis { alphas: vec![0.0], columns: vec![(0, 0..1)], subtracted: 0.0 };
    let mut previous = vec![f32::NEG_INFINITY; graph.nodes.len()];
    previous[0] = 0.0;
    let (mut active, mut column) = (0..1, Vec::new());
    for frame in 0..frames {
        let reach = graph.nodes[active.clone()].iter().map(|node| node.successors);
        let (first, end) = reach.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let frames_left = (frames - 1 - frame) as u32;
        let mut best = f32::NEG_INFINITY;
        column.clear();
        for index in first as usize..end as usize {
            let ways_in =
                graph.arcs[graph.arcs_into(index)].iter().map(|arc| previous[arc.from as usize] + arc.weight);
            let (node, arriving) = (&graph.nodes[index], ways_in.reduce(&join).unwrap_or(f32::NEG_INFINITY));
            // Dropping what can't finish in time means that the beam always holds a complete path.
            let alive = arriving > f32::NEG_INFINITY && node.frames_to_end <= frames_left;
            let alpha = if alive { arriving + emissions.score(node.state, frame) } else { f32::NEG_INFINITY };
            best = best.max(alpha);
            column.push(alpha);
        }
        for alpha in &mut column {
            *alpha = if *alpha - best > -beam { *alpha - best } else { f32::NEG_INFINITY };
        }
        let mut kept = column.iter().position(|alpha| alpha.is_finite())?
            ..column.iter().rposition(|alpha| alpha.is_finite())? + 1;
        while kept.len() > MAX_ACTIVE_NODES {
            if column[kept.start] < column[kept.end - 1] { kept.start += 1 } else { kept.end -= 1 }
        }
        previous[active].fill(f32::NEG_INFINITY);
        active = first as usize + kept.start..first as usize + kept.end;
        previous[active.clone()].copy_from_slice(&column[kept.clone()]);
        trellis.columns.push((active.start, trellis.alphas.len()..trellis.alphas.len() + kept.len()));
        trellis.alphas.extend_from_slice(&column[kept]);
        trellis.subtracted += f64::from(best);
    }
    (frames > 0).then_some(trellis)
}

impl Trellis {
    fn backward(&self, graph: &Graph, paths: Paths) -> Alignment {
        let mut alignment = Alignment {
            log_likelihood: self.subtracted,
            visits: vec![],
            arc_counts: vec![0.0; graph.arcs.len()],
        };
        let end = graph.nodes.len();
        let (mut later, mut earlier) = (vec![(end, 1.0)], Vec::<(usize, f32)>::new());
        let mut odds = Vec::new();
        for (time, (first, values)) in self.columns.iter().enumerate().rev() {
            let alphas = &self.alphas[values.clone()];
            let alpha = |node: u32| {
                alphas.get((node as usize).wrapping_sub(*first)).copied().unwrap_or(f32::NEG_INFINITY)
            };
            for (node, share) in later.drain(..) {
                odds.clear();
                odds.extend(
                    graph
                        .arcs_into(node)
                        .map(|arc| (arc, alpha(graph.arcs[arc].from) + graph.arcs[arc].weight)),
                );
                let (best_arc, best) =
                    odds.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).expect("a node was reached");
                odds.retain(|&(arc, score)| {
                    arc == best_arc || paths == Paths::All && score - best > NEGLIGIBLE_SHARE.ln()
                });
                odds.iter_mut().for_each(|(arc, score)| {
                    *score = if *arc == best_arc { 1.0 } else { (*score - best).exp() }
                });
                let total: f32 = odds.iter().map(|way| way.1).sum();
                if node == end {
                    alignment.log_likelihood += f64::from(best + total.ln());
                }
                for &(arc, odds) in &odds {
                    let (from, part) = (graph.arcs[arc].from as usize, share * odds / total);
                    alignment.arc_counts[arc] += part;
                    match earlier.iter_mut().find(|(node, _)| *node == from) {
                        Some((_, share)) => *share += part,
                        None => earlier.push((from, part)),
                    }
                }
            }
            later.extend(earlier.drain(..).filter(|&(_, share)| share > NEGLIGIBLE_SHARE));
            if let Some(frame) = (time as u32).checked_sub(1) {
                alignment.visits.extend(later.iter().map(|&(node, share)| Visit {
                    frame,
                    node: node as u32,
                    share,
                }));
            }
        }
        alignment.visits.reverse();
        alignment
    }
}

const SOFTPLUS_STEPS_PER_UNIT: f32 = 64.0;
const SOFTPLUS_STEPS: usize = 1024;

/// `ln(1 + e⁻ᵈ)` at each step of `d`, with its change over the step.
static SOFTPLUS: LazyLock<[(f32, f32); SOFTPLUS_STEPS]> = LazyLock::new(|| {
    let at = |step: usize| (-(step as f32) / SOFTPLUS_STEPS_PER_UNIT).exp().ln_1p();
    std::array::from_fn(|step| (at(step), at(step + 1) - at(step)))
});

/// `ln(eᵃ + eᵇ)` within 1e-5, from a table, since this runs once per arc and frame.
#[inline]
fn log_add(softplus: &[(f32, f32); SOFTPLUS_STEPS], a: f32, b: f32) -> f32 {
    let steps = ((a - b).abs() * SOFTPLUS_STEPS_PER_UNIT).min((SOFTPLUS_STEPS - 1) as f32);
    let (value, slope) = softplus[steps as usize % SOFTPLUS_STEPS];
    a.max(b) + value + slope * (steps - steps as i32 as f32)
}

#[cfg(test)]
mod tests {
    use diana_acoustic::{Hmm, HmmId, HmmSet, Role, Tying};
    use ndarray::{Array2, arr2};
    use rand::{RngExt, SeedableRng};

    use super::*;

    const SIL: HmmId = HmmId(3);
    const SP: HmmId = HmmId(4);

    /// Three one-state triphones, a one-state silence and a tee pause.
    fn triphones(random: &mut impl RngExt) -> HmmSet {
        let mut phone = |name| {
            let table = Array2::from_shape_fn((4, 4), |_| StateId(random.random_range(1..6)));
            Hmm::chain(name, Role::Phone, vec![Tying::ByContext(table)], random.random_range(0.2..0.8))
        };
        let silence = Hmm::chain("sil", Role::Silence, vec![Tying::Fixed(StateId(0))], 0.7);
        let transitions = arr2(&[[0.0, 0.3, 0.7], [0.0, 0.5, 0.5], [0.0, 0.0, 0.0]]);
        let pause = Hmm { name: "sp".to_owned(), role: Role::Pause, transitions, ..silence.clone() };
        HmmSet::new(vec![phone("a"), phone("b"), phone("c"), silence, pause]).unwrap()
    }

    /// The score of every way to share the frames from `start` among `sequence[index..]`.
    fn every_path(
        hmms: &HmmSet,
        scores: &Scores,
        sequence: &[HmmId],
        index: usize,
        start: usize,
    ) -> Vec<f32> {
        let Some(&id) = sequence.get(index) else { return vec![0.0; usize::from(start == scores.frames())] };
        let context = |index: usize| sequence.get(index).map_or(hmms.edge(), |&id| hmms.context_of(id));
        let hmm = &hmms[id];
        let row = scores.row(hmm.states[0].state(context(index.wrapping_sub(1)), context(index + 1)));
        let paths = (start + 1..=scores.frames()).flat_map(|end| {
            let stays = (end - start - 1) as f32 * hmm.log_transition(1, 1);
            let own = hmm.log_transition(0, 1)
                + stays
                + hmm.log_transition(1, 2)
                + row[start..end].iter().sum::<f32>();
            every_path(hmms, scores, sequence, index + 1, end).into_iter().map(move |rest| own + rest)
        });
        paths.collect()
    }

    #[test]
    fn both_passes_agree_with_listing_every_path() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let [a, b, c] = [0, 1, 2].map(HmmId);
        let words = [vec![vec![a, b], vec![c]], vec![vec![b], vec![a, c]]];
        for _ in 0..20 {
            let hmms = triphones(&mut random);
            let scores = Scores::from_fn(6, 8, |_, _| random.random_range(-4.0..0.0));
            let mut paths = Vec::new();
            for choices in 0..32 {
                let chosen = |bit: usize| (choices >> bit) & 1;
                let parts = [
                    &[SIL][..chosen(0)],
                    &words[0][chosen(1)],
                    &[SP][..chosen(2)],
                    &words[1][chosen(3)],
                    &[SIL][..chosen(4)],
                ];
                let tee = if chosen(2) == 0 { hmms[SP].log_transition(0, 2) } else { 0.0 };
                paths.extend(
                    every_path(&hmms, &scores, &parts.concat(), 0, 0)
                        .into_iter()
                        .map(|path| f64::from(path + tee)),
                );
            }
            let graph = Graph::utterance(&hmms, words.clone());
            let best = align(&graph, &mut &scores, Paths::Best, f32::INFINITY).unwrap();
            assert!((best.log_likelihood - paths.iter().copied().fold(f64::MIN, f64::max)).abs() < 1e-3);
            assert_eq!(best.segments(&graph).iter().map(|segment| segment.frames.len()).sum::<usize>(), 8);

            let all = align(&graph, &mut &scores, Paths::All, f32::INFINITY).unwrap();
            assert!(
                (all.log_likelihood - paths.iter().map(|path| path.exp()).sum::<f64>().ln()).abs() < 1e-3
            );
            assert!((all.visits.iter().map(|visit| visit.share).sum::<f32>() - 8.0).abs() < 1e-2);
        }
    }

    #[test]
    fn a_narrow_beam_still_finishes_and_too_few_frames_dont() {
        let hmms = triphones(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2));
        let graph = Graph::utterance(&hmms, [vec![[0, 1, 2].map(HmmId).to_vec()]]);
        let silent = |frames| Scores::from_fn(6, frames, |state, _| if state.0 == 0 { 0.0 } else { -100.0 });
        assert_eq!(graph.shortest(), 3);
        assert!(align(&graph, &mut &silent(9), Paths::Best, 1.0).is_some());
        assert!(align(&graph, &mut &silent(2), Paths::Best, f32::INFINITY).is_none());
    }
}
