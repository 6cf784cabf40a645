//! The graph of every string of phones, each phone in its true context, with equal continuations merged.

use diana_acoustic::Context;
use diana_lexicon::PhoneId;
use ndarray::Array2;
use rustc_hash::FxHashMap;

use crate::network::Link;
use crate::steps::{StepId, Steps};

pub(crate) struct PhoneGraph {
    pub node_steps: Vec<StepId>,
    pub places: Vec<Place>,
    links: Vec<Link>,
}

/// Where in which phone a node is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub phone: PhoneId,
    pub position: usize,
}

/// Nodes that agree in all of this have the same futures, so they are one node.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Future {
    place: Place,
    step: StepId,
    next: Next,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Next {
    Nodes(Vec<u32>),
    Phones(Vec<Context>),
}

struct Builder<'a> {
    steps: &'a Steps,
    futures: Vec<Future>,
    known: FxHashMap<Future, u32>,
}

impl PhoneGraph {
    pub fn new(steps: &Steps) -> Self {
        let edge = steps.edge();
        let contexts: Vec<Context> = (0..=edge.0).map(Context).collect();
        let mut builder = Builder { steps, futures: Vec::new(), known: FxHashMap::default() };
        let mut entries_of = |phone| -> Vec<Vec<u32>> {
            let mut by_row = FxHashMap::default();
            let entries = contexts.iter().map(|&left| {
                let first = || builder.nodes(left, Place { phone, position: 0 }, contexts.clone());
                by_row.entry(steps.row(left, phone)).or_insert_with(first).clone()
            });
            entries.collect()
        };
        let entries: Vec<_> = (0..edge.0).map(|phone| entries_of(PhoneId(phone))).collect();

        let futures = builder.futures;
        let outside = [futures.len() as u32];
        let after = |left: u16, right: Context| match entries.get(usize::from(right.0)) {
            Some(by_left) => &by_left[usize::from(left)][..],
            None => &outside[..],
        };
        let mut links = Vec::new();
        let mut link =
            |from, targets: &[u32]| links.extend(targets.iter().map(|&to| Link { from, to, weight: 0.0 }));
        (0..edge.0).for_each(|first| link(outside[0], after(edge.0, Context(first))));
        for (future, from) in futures.iter().zip(0..) {
            match &future.next {
                Next::Nodes(nodes) => link(from, nodes),
                Next::Phones(rights) => {
                    rights.iter().for_each(|&right| link(from, after(future.place.phone.0, right)))
                }
            }
        }
        let (node_steps, places) = futures.iter().map(|future| (future.step, future.place)).unzip();
        Self { node_steps, places, links }
    }

    /// The links, with each move between phones weighted by `bigram[[from, to]]`, if there is one.
    pub fn links(&self, bigram: Option<&Array2<f32>>) -> impl Iterator<Item = Link> {
        self.links.iter().map(move |&link| {
            let [from, to] = [link.from, link.to].map(|node| self.places.get(node as usize));
            let Some(bigram) = bigram.filter(|_| to.is_none_or(|place| place.position == 0)) else {
                return link;
            };
            let contexts =
                [from, to].map(|place| place.map_or(bigram.nrows() - 1, |place| place.phone.index()));
            Link { weight: bigram[contexts], ..link }
        })
    }
}

impl Builder<'_> {
    /// The nodes at `place` for a phone after `left` and before any of `rights`.
    fn nodes(&mut self, left: Context, place: Place, mut rights: Vec<Context>) -> Vec<u32> {
        let steps = self.steps;
        let step_before = |right: &Context| steps.chain(left, place.phone, *right)[place.position];
        let is_last = place.position + 1 == steps.chain(left, place.phone, left).len();
        rights.sort_by_key(step_before);
        let groups = rights.chunk_by(|a, b| step_before(a) == step_before(b));
        let nodes = groups.map(|group| {
            let next = match is_last {
                true => Next::Phones(group.to_vec()),
                false => Next::Nodes(self.nodes(
                    left,
                    Place { position: place.position + 1, ..place },
                    group.to_vec(),
                )),
            };
            *self.known.entry(Future { place, step: step_before(&group[0]), next }).or_insert_with_key(
                |future| {
                    self.futures.push(future.clone());
                    self.futures.len() as u32 - 1
                },
            )
        });
        nodes.collect()
    }
}
