//! The state graph of a known transcript: its words in order, a choice among pronunciations, optional
//! silences, and each phone expanded for the neighbours that it can have, across word boundaries too.

use diana_acoustic::{Context, Hmm, HmmId, HmmSet, Role, StateId};

/// One stretch of an utterance, such as a word: any one of several sequences of HMMs.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub alternatives: Vec<Vec<HmmId>>,
    pub optional: bool,
}

/// Emitting nodes in left-to-right order. Node 0 is the start, which emits nothing.
#[derive(Debug)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    /// Sorted by destination. The arcs that end the utterance go to one past the last node.
    pub(crate) arcs: Vec<Arc>,
    first_arc: Vec<u32>,
    slots: Vec<Slot>,
}

/// One HMM at one place in the transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub hmm: HmmId,
    pub stretch: usize,
    pub alternative: usize,
}

/// A cell of an HMM's transition matrix.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub hmm: HmmId,
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub state: StateId,
    pub slot: u32,
    /// The state's index in its HMM's transition matrix.
    pub position: u8,
    /// The fewest further frames in which the utterance can end.
    pub frames_to_end: u32,
    /// The nodes that this one has arcs to lie in `successors.0..successors.1`.
    pub successors: (u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub from: u32,
    pub weight: f32,
    to: u32,
    skipped: Option<HmmId>,
    /// Whether the arc stays inside one HMM, rather than leaving one and entering the next.
    inside: bool,
}

/// A way into a slot, or into the end: from an earlier slot or the start, perhaps through a tee model.
#[derive(Clone, Copy)]
struct Link {
    from: Option<usize>,
    skipped: Option<HmmId>,
    weight: f32,
}

/// A slot's states for some of its contexts, as consecutive nodes.
struct Instance {
    first_node: usize,
    contexts: Vec<(Context, Context)>,
}

impl Graph {
    /// `[sil] word (pause word)* [sil]`.
    pub fn utterance(hmms: &HmmSet, words: impl IntoIterator<Item = Vec<Vec<HmmId>>>) -> Self {
        let silence = Stretch { alternatives: vec![vec![hmms.silence()]], optional: true };
        let pause = match hmms.first_with_role(Role::Pause) {
            Some(pause) => Stretch { alternatives: vec![vec![pause]], optional: !is_tee(&hmms[pause]) },
            None => silence.clone(),
        };
        let mut stretches = Vec::new();
        for alternatives in words {
            stretches.push(if stretches.is_empty() { silence.clone() } else { pause.clone() });
            stretches.push(Stretch { alternatives, optional: false });
        }
        stretches.push(silence);
        Self::new(hmms, &stretches)
    }

    /// Which word of an [`utterance`](Self::utterance) a slot is part of; `None` between words.
    pub fn word_index(slot: Slot) -> Option<usize> {
        (slot.stretch % 2 == 1).then_some(slot.stretch / 2)
    }

    pub fn new(hmms: &HmmSet, stretches: &[Stretch]) -> Self {
        let (slots, links) = link_slots(hmms, stretches);
        let context = |slot: Option<usize>| match slot.and_then(|slot| slots.get(slot)) {
            Some(slot) => hmms.context_of(slot.hmm),
            None => hmms.edge(),
        };
        let mut right_contexts = vec![Vec::new(); slots.len()];
        for (slot, links) in links.iter().enumerate() {
            links
                .iter()
                .filter_map(|link| link.from)
                .for_each(|from| right_contexts[from].push(context(Some(slot))));
        }

        let mut graph =
            Self { nodes: vec![Node::new(StateId(0), 0, 0)], arcs: vec![], first_arc: vec![], slots: vec![] };
        let mut copies: Vec<Vec<Instance>> = Vec::with_capacity(slots.len());
        let ways_out = |copies: &[Vec<Instance>], link: &Link, next: Context| -> Vec<(usize, f32)> {
            let Some(from) = link.from else { return vec![(0, link.weight)] };
            let hmm = &hmms[slots[from].hmm];
            let fitting = copies[from].iter().filter(|copy| copy.contexts.iter().any(|pair| pair.1 == next));
            let exits = || (1..hmm.exit()).filter(|&position| hmm.transitions[[position, hmm.exit()]] > 0.0);
            let way = |first: usize, position| {
                (first + position - 1, link.weight + hmm.log_transition(position, hmm.exit()))
            };
            fitting.flat_map(|copy| exits().map(move |position| way(copy.first_node, position))).collect()
        };
        for (index, slot) in slots.iter().enumerate() {
            let hmm = &hmms[slot.hmm];
            let left_contexts: Vec<_> = links[index].iter().map(|link| context(link.from)).collect();
            let own = graph.add_copies(hmm, index, &left_contexts, &right_contexts[index]);
            for copy in &own {
                for position in 1..hmm.exit() {
                    let to = copy.first_node + position - 1;
                    for from in (1..hmm.exit()).filter(|&from| hmm.transitions[[from, position]] > 0.0) {
                        graph.add_arc(
                            (copy.first_node + from - 1, hmm.log_transition(from, position)),
                            to,
                            None,
                        );
                    }
                    if hmm.transitions[[0, position]] == 0.0 {
                        continue;
                    }
                    let fits = |link: &&Link| copy.contexts.iter().any(|pair| pair.0 == context(link.from));
                    for link in links[index].iter().filter(fits) {
                        for (from, weight) in ways_out(&copies, link, context(Some(index))) {
                            graph.add_arc((from, weight + hmm.log_transition(0, position)), to, Some(link));
                        }
                    }
                }
            }
            copies.push(own);
        }
        for link in links[slots.len()].iter().filter(|link| link.from.is_some()) {
            for way in ways_out(&copies, link, hmms.edge()) {
                graph.add_arc(way, graph.nodes.len(), Some(link));
            }
        }
        graph.slots = slots;
        graph.index_arcs();
        graph
    }

    /// The fewest frames in which the transcript can be spoken.
    pub fn shortest(&self) -> usize {
        self.nodes[0].frames_to_end as usize
    }

    pub fn slot(&self, node: u32) -> Slot {
        self.slots[self.nodes[node as usize].slot as usize]
    }

    pub fn state(&self, node: u32) -> StateId {
        self.nodes[node as usize].state
    }

    /// The node's place among its HMM's emitting states, from 0.
    pub fn position(&self, node: u32) -> usize {
        usize::from(self.nodes[node as usize].position) - 1
    }

    /// The transitions that taking an arc uses.
    pub fn transitions(&self, hmms: &HmmSet, arc: usize) -> impl Iterator<Item = Transition> {
        let arc = self.arcs[arc];
        let place = |node: u32| {
            let node = self.nodes.get(node as usize).filter(|_| node > 0)?;
            Some((self.slots[node.slot as usize].hmm, usize::from(node.position)))
        };
        let (from, to) = (place(arc.from), place(arc.to));
        let leaving = from.map(|(hmm, from)| {
            let to = to.filter(|_| arc.inside).map_or(hmms[hmm].exit(), |(_, to)| to);
            Transition { hmm, from, to }
        });
        let skipping = arc.skipped.map(|hmm| Transition { hmm, from: 0, to: hmms[hmm].exit() });
        let entering = to.filter(|_| !arc.inside).map(|(hmm, to)| Transition { hmm, from: 0, to });
        [leaving, skipping, entering].into_iter().flatten()
    }

    /// The indices of the arcs into `node`, or into the end for one past the last node.
    #[inline]
    pub(crate) fn arcs_into(&self, node: usize) -> std::ops::Range<usize> {
        self.first_arc[node] as usize..self.first_arc[node + 1] as usize
    }

    /// Contexts that give the same states share a copy, so a monophone has just one.
    fn add_copies(&mut self, hmm: &Hmm, slot: usize, lefts: &[Context], rights: &[Context]) -> Vec<Instance> {
        let states = |(left, right)| hmm.states.iter().map(move |tying| tying.state(left, right));
        let alike = |a, b| states(a).eq(states(b));
        let left_classes = classes(lefts, |a, b| rights.iter().all(|&right| alike((a, right), (b, right))));
        let right_classes = classes(rights, |a, b| lefts.iter().all(|&left| alike((left, a), (left, b))));
        let mut copies = Vec::new();
        for lefts in &left_classes {
            for rights in &right_classes {
                let contexts = lefts.iter().flat_map(|&left| rights.iter().map(move |&right| (left, right)));
                copies.push(Instance { first_node: self.nodes.len(), contexts: contexts.collect() });
                let positions = states((lefts[0], rights[0])).zip(1..);
                self.nodes.extend(positions.map(|(state, position)| Node::new(state, slot, position)));
            }
        }
        copies
    }

    fn add_arc(&mut self, (from, weight): (usize, f32), to: usize, link: Option<&Link>) {
        let skipped = link.and_then(|link| link.skipped);
        self.arcs.push(Arc { from: from as u32, weight, to: to as u32, skipped, inside: link.is_none() });
    }

    fn index_arcs(&mut self) {
        let end = self.nodes.len() as u32;
        self.first_arc =
            (0..end + 2).map(|node| self.arcs.partition_point(|arc| arc.to < node) as u32).collect();
        // Only the arcs back inside a silence model need a second sweep.
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for arc in self.arcs.iter().rev() {
                let frames =
                    self.nodes.get(arc.to as usize).map_or(0, |to| to.frames_to_end.saturating_add(1));
                let from = &mut self.nodes[arc.from as usize];
                changed |= frames < from.frames_to_end;
                from.frames_to_end = from.frames_to_end.min(frames);
                from.successors = (from.successors.0.min(arc.to), from.successors.1.max(arc.to + 1).min(end));
            }
        }
    }
}

impl Node {
    fn new(state: StateId, slot: usize, position: u8) -> Self {
        Self { state, slot: slot as u32, position, frames_to_end: u32::MAX, successors: (u32::MAX, 0) }
    }
}

fn is_tee(hmm: &Hmm) -> bool {
    hmm.transitions[[0, hmm.exit()]] > 0.0
}

/// The slots in order, and the links into each. The last list of links leads to the end.
fn link_slots(hmms: &HmmSet, stretches: &[Stretch]) -> (Vec<Slot>, Vec<Vec<Link>>) {
    let (mut slots, mut links) = (Vec::new(), Vec::new());
    let mut frontier = vec![Link { from: None, skipped: None, weight: 0.0 }];
    for (stretch, Stretch { alternatives, optional }) in stretches.iter().enumerate() {
        let mut next = if *optional { frontier.clone() } else { Vec::new() };
        for (alternative, sequence) in alternatives.iter().enumerate() {
            let mut open = frontier.clone();
            for &hmm in sequence {
                let mut after = vec![Link { from: Some(slots.len()), skipped: None, weight: 0.0 }];
                if is_tee(&hmms[hmm]) {
                    let tee = hmms[hmm].log_transition(0, hmms[hmm].exit());
                    after.extend(open.iter().map(|link| Link {
                        skipped: Some(hmm),
                        weight: link.weight + tee,
                        ..*link
                    }));
                }
                slots.push(Slot { hmm, stretch, alternative });
                links.push(std::mem::replace(&mut open, after));
            }
            next.extend(open);
        }
        frontier = next;
    }
    links.push(frontier);
    (slots, links)
}

fn classes(contexts: &[Context], alike: impl Fn(Context, Context) -> bool) -> Vec<Vec<Context>> {
    let mut classes: Vec<Vec<Context>> = Vec::new();
    for &context in contexts {
        match classes.iter_mut().find(|class| alike(class[0], context)) {
            Some(class) => class.push(context),
            None => classes.push(vec![context]),
        }
    }
    classes
}
