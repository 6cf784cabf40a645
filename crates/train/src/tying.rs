//! Tying states by decision trees whose questions come from the data.
//!
//! Phones are clustered bottom-up by how they sound, and each cluster is a question: "is the neighbour one of
//! these?" The split that gains the most likelihood is then made, again and again (Young, Odell and Woodland 1994).
//! A phone's first state is asked only about its left neighbour and its last only about its right, which keeps the
//! free-phone loop over all contexts small enough to search exactly.

use std::collections::BTreeMap;

use diana_acoustic::{Context, Hmm, HmmId, HmmSet, Role, StateId, Tying};
use ndarray::Array2;
use rayon::prelude::*;

use crate::moments::Moments;

/// One position of one HMM between two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Triphone {
    pub hmm: HmmId,
    pub position: usize,
    pub neighbours: [Context; 2],
}

pub type TriphoneMoments = BTreeMap<Triphone, Moments>;

pub struct Tied {
    pub hmms: HmmSet,
    /// The frames of each tied state.
    pub states: Vec<Moments>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub states: usize,
    pub min_frames: f64,
}

/// A state, as the triphones seen in it.
struct Leaf<'a> {
    members: Vec<(&'a Triphone, &'a Moments)>,
    best_split: Option<Split>,
}

#[derive(Clone, Copy)]
struct Split {
    gain: f64,
    side: usize,
    question: usize,
}

/// Which contexts answer yes.
type Question = Vec<bool>;

/// Starts from the monophones of `hmms`, and splits their states until a limit is reached.
pub fn tie_states(hmms: &HmmSet, seen: &TriphoneMoments, floor: &[f32], limits: Limits) -> Tied {
    let hmms = &untie(hmms);
    let questions = find_questions(hmms, seen, floor);
    let new_leaf = |members: Vec<_>| {
        let best_split = best_split(hmms, &members, &questions, floor, limits.min_frames);
        Leaf { members, best_split }
    };
    let mut members = vec![Vec::new(); hmms.state_count()];
    for (triphone, moments) in seen {
        let [left, right] = triphone.neighbours;
        members[hmms[triphone.hmm].states[triphone.position].state(left, right).index()]
            .push((triphone, moments));
    }
    let mut leaves: Vec<Leaf> = members.into_par_iter().map(new_leaf).collect();

    let contexts = hmms.phones().len() + 1;
    let mut tied: Vec<Hmm> = hmms.all().to_vec();
    while leaves.len() < limits.states {
        let splits = leaves.iter().enumerate().filter_map(|(state, leaf)| Some((state, leaf.best_split?)));
        let Some((state, split)) = splits.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else { break };
        let answers = &questions[split.question];
        let members = std::mem::take(&mut leaves[state].members);
        let tying = &mut tied[members[0].0.hmm.index()].states[members[0].0.position];
        *tying = Tying::ByContext(Array2::from_shape_fn((contexts, contexts), |(left, right)| {
            let old = tying.state(Context(left as u16), Context(right as u16));
            if old.index() == state && answers[[left, right][split.side]] {
                StateId(leaves.len() as u32)
            } else {
                old
            }
        }));
        let (yes, no) = members
            .into_iter()
            .partition(|(triphone, _)| answers[usize::from(triphone.neighbours[split.side].0)]);
        let (yes, no) = rayon::join(|| new_leaf(yes), || new_leaf(no));
        leaves[state] = no;
        leaves.push(yes);
    }
    let frames = |leaf: &Leaf| Moments::pooled(floor.len(), leaf.members.iter().map(|member| member.1));
    Tied {
        hmms: HmmSet::new(tied).expect("only phones are split"),
        states: leaves.iter().map(frames).collect(),
    }
}

/// The same HMMs with one state per position.
fn untie(hmms: &HmmSet) -> HmmSet {
    let mut renumbered = BTreeMap::new();
    let mut monophones = hmms.all().to_vec();
    for tying in monophones.iter_mut().flat_map(|hmm| &mut hmm.states) {
        let next = StateId(renumbered.len() as u32);
        *tying = Tying::Fixed(*renumbered.entry(tying.state(hmms.edge(), hmms.edge())).or_insert(next));
    }
    HmmSet::new(monophones).expect("only the tying changes")
}

fn best_split(
    hmms: &HmmSet,
    members: &[(&Triphone, &Moments)],
    questions: &[Question],
    floor: &[f32],
    min_frames: f64,
) -> Option<Split> {
    let first = members.first()?.0;
    let hmm = &hmms[first.hmm];
    let all = Moments::pooled(floor.len(), members.iter().map(|member| member.1));
    if hmm.role != Role::Phone || all.count < 2.0 * min_frames {
        return None;
    }
    let may_ask = [first.position + 1 < hmm.states.len(), first.position > 0];
    let (unsplit, mut best) = (all.fit(floor), None::<Split>);
    for side in (0..2).filter(|&side| may_ask[side]) {
        let mut by_context = BTreeMap::new();
        for (triphone, moments) in members {
            let context = usize::from(triphone.neighbours[side].0);
            by_context.entry(context).or_insert_with(|| Moments::zeros(floor.len())).add(moments, 1.0);
        }
        let mut tried = rustc_hash::FxHashSet::default();
        for (question, answers) in questions.iter().enumerate() {
            let said_yes = || by_context.iter().filter(|(context, _)| answers[**context]);
            let count: f64 = said_yes().map(|(_, moments)| moments.count).sum();
            if count.min(all.count - count) < min_frames
                || !tried.insert(said_yes().map(|(context, _)| *context).collect::<Vec<_>>())
            {
                continue;
            }
            let yes = Moments::pooled(floor.len(), said_yes().map(|(_, moments)| moments));
            let mut no = all.clone();
            no.add(&yes, -1.0);
            let gain = yes.fit(floor) + no.fit(floor) - unsplit;
            if gain > best.map_or(0.0, |best| best.gain) {
                best = Some(Split { gain, side, question });
            }
        }
    }
    best
}

/// Clusters the contexts by each position's sound in turn, and by all positions together. Larger sets come first,
/// so that where the data can't tell two questions apart, an unseen context goes with the phones that sound like it.
fn find_questions(hmms: &HmmSet, seen: &TriphoneMoments, floor: &[f32]) -> Vec<Question> {
    const PARTS: usize = 3;
    let edge = hmms.phones().len();
    let mut sounds = vec![vec![Moments::zeros(floor.len()); PARTS]; edge + 1];
    for (triphone, moments) in seen.iter().filter(|(triphone, _)| triphone.hmm <= hmms.silence()) {
        let part = triphone.position * PARTS / hmms[triphone.hmm].states.len();
        sounds[triphone.hmm.index()][part].add(moments, 1.0);
    }
    // Equal counts make the clusters follow sound, not frequency.
    for moments in sounds.iter_mut().flatten().filter(|moments| moments.count > 0.0) {
        let whole = moments.clone();
        moments.add(&whole, whole.count.recip() - 1.0);
    }
    let views = [0..1, 1..2, 2..PARTS, 0..PARTS];
    let clusters = views
        .into_par_iter()
        .flat_map_iter(|view| cluster(sounds.iter().map(|parts| parts[view.clone()].to_vec()), floor));
    let mut questions: Vec<Question> = clusters.collect();
    for index in 0..questions.len() {
        questions.push(questions[index].clone());
        questions[index][edge] ^= true;
    }
    questions.sort_by_cached_key(|answers| (answers.iter().filter(|&&yes| !yes).count(), answers.clone()));
    questions.dedup();
    questions
}

/// Every cluster formed on the way from single items to one, always merging the pair that loses least likelihood.
fn cluster(items: impl ExactSizeIterator<Item = Vec<Moments>>, floor: &[f32]) -> Vec<Question> {
    let count = items.len();
    let merged = |a: &[Moments], b: &[Moments]| -> Vec<Moments> {
        a.iter().zip(b).map(|(a, b)| Moments::pooled(floor.len(), [a, b])).collect()
    };
    let fit = |parts: &[Moments]| parts.iter().map(|part| part.fit(floor)).sum::<f64>();
    let loss = |a: &[Moments], b: &[Moments]| fit(a) + fit(b) - fit(&merged(a, b));
    let mut sounds: Vec<Vec<Moments>> = items.collect();
    let mut sets: Vec<Question> =
        (0..count).map(|item| (0..count).map(|other| other == item).collect()).collect();
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut losses: Vec<(usize, usize, f64)> =
        pairs.map(|(a, b)| (a, b, loss(&sounds[a], &sounds[b]))).collect();
    let mut open: Vec<usize> = (0..count).collect();
    while let Some(&(a, b, _)) = losses.iter().min_by(|x, y| x.2.total_cmp(&y.2)) {
        let new = sounds.len();
        sounds.push(merged(&sounds[a], &sounds[b]));
        sets.push(sets[a].iter().zip(&sets[b]).map(|(a, b)| a | b).collect());
        open.retain(|other| ![a, b].contains(other));
        losses.retain(|pair| ![a, b].contains(&pair.0) && ![a, b].contains(&pair.1));
        losses.extend(open.iter().map(|&other| (new, other, loss(&sounds[new], &sounds[other]))));
        open.push(new);
    }
    sets
}

#[cfg(test)]
mod tests {
    use ndarray::arr1;

    use super::*;

    #[test]
    fn states_split_where_the_neighbour_matters_and_unseen_neighbours_follow_their_likes() {
        // Phones 0 and 1 sound alike, as do 2 and 3. Phone 4 ends differently before each pair, but is never seen before 3.
        let sound = [0.0, 0.5, 10.0, 10.5, 30.0, -20.0];
        let hmm = |index: u32| {
            let states = (0..3).map(|position| Tying::Fixed(StateId(3 * index + position))).collect();
            Hmm::chain(&index.to_string(), if index < 5 { Role::Phone } else { Role::Silence }, states, 0.5)
        };
        let hmms = HmmSet::new((0..6).map(hmm).collect()).unwrap();
        let mut seen = TriphoneMoments::new();
        for (phone, position, right) in (0..6).flat_map(|phone| {
            (0..3).flat_map(move |position| [0, 1, 2, 5].map(|right| (phone, position, right)))
        }) {
            let shift = if (phone, position, right) == (4, 2, 2) { 5.0 } else { 0.0 };
            let mut moments = Moments::zeros(1);
            moments.add_gaussian(
                arr1(&[sound[usize::from(phone)] + shift]).view(),
                arr1(&[1.0]).view(),
                100.0,
            );
            seen.insert(
                Triphone { hmm: HmmId(phone), position, neighbours: [Context(5), Context(right)] },
                moments,
            );
        }
        let tied = tie_states(&hmms, &seen, &[0.01], Limits { states: 19, min_frames: 50.0 });
        let last_state_before = |right| tied.hmms[HmmId(4)].states[2].state(Context(5), Context(right));
        let [a, b, c, d] = [0, 1, 2, 3].map(last_state_before);
        assert!(a == b && b != c && c == d);
        assert_eq!(tied.states[c.index()].mean().next(), Some(35.0));
        assert_eq!(untie(&tied.hmms), hmms);
    }
}
