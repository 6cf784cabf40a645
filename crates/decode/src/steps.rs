//! Steps: the distinct combinations of a tied state and its two transitions, of which phones are chains.
//!
//! A token that is *held* in a step has already paid for staying one more frame, so that a frame costs
//! one comparison and one addition: `held ← max(held, entering) + sustain`, where `sustain = emission + stay`.

use diana_acoustic::{Context, Hmm, HmmSet, StateId, Tying};
use diana_lexicon::PhoneId;
use rustc_hash::FxHashMap;

pub(crate) type StepId = u32;

/// Every step of a model, and the chain of them that a phone takes in each context.
pub(crate) struct Steps {
    pub all: Vec<Step>,
    chains: Vec<Chains>,
}

/// The transitions are log probabilities.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub state: StateId,
    pub stay: f32,
    pub leave: f32,
}

/// One phone's chains, by left context, right context and position. A monophone has just one.
struct Chains {
    steps: Vec<StepId>,
    length: usize,
    left_stride: usize,
    right_stride: usize,
}

/// Stands in for a self-loop that a model forbids, since a held token must be able to take `stay` back.
const LEAST_STAY: f32 = -1000.0;

impl Steps {
    pub fn new(hmms: &HmmSet) -> Self {
        let (mut all, mut known) = (Vec::new(), FxHashMap::default());
        let mut id_of = |step: Step| {
            *known.entry((step.state, step.stay.to_bits(), step.leave.to_bits())).or_insert_with(|| {
                all.push(step);
                all.len() as StepId - 1
            })
        };
        let chains = hmms.phones().iter().map(|phone| Chains::new(phone, hmms.edge(), &mut id_of)).collect();
        Self { all, chains }
    }

    /// The context at either end of a word.
    pub fn edge(&self) -> Context {
        Context(self.chains.len() as u16)
    }

    #[inline]
    pub fn chain(&self, left: Context, phone: PhoneId, right: Context) -> &[StepId] {
        let chains = &self.chains[phone.index()];
        let start = usize::from(left.0) * chains.left_stride + usize::from(right.0) * chains.right_stride;
        &chains.steps[start..][..chains.length]
    }

    /// The chain of each phone of a word.
    #[inline]
    pub fn spell(&self, phones: &[PhoneId]) -> impl Iterator<Item = &[StepId]> {
        let context = |index: usize| phones.get(index).map_or(self.edge(), |phone| Context(phone.0));
        phones
            .iter()
            .enumerate()
            .map(move |(at, &phone)| self.chain(context(at.wrapping_sub(1)), phone, context(at + 1)))
    }

    /// The chains for every right context. Left contexts with equal rows are interchangeable.
    pub fn row(&self, left: Context, phone: PhoneId) -> &[StepId] {
        let chains = &self.chains[phone.index()];
        &chains.steps[usize::from(left.0) * chains.left_stride..][..chains.left_stride.max(chains.length)]
    }
}

impl Step {
    /// Turns a held token into the one that leaves.
    pub fn release(&self) -> f32 {
        self.leave - self.stay
    }

    /// Turns a held token into the score of the path so far.
    pub fn refund(&self) -> f32 {
        -self.stay
    }
}

impl Chains {
    fn new(phone: &Hmm, edge: Context, id_of: &mut impl FnMut(Step) -> StepId) -> Self {
        let length = phone.states.len();
        let is_monophone = phone.states.iter().all(|tying| matches!(tying, Tying::Fixed(_)));
        let contexts = if is_monophone { 1 } else { edge.0 + 1 };
        let transitions =
            |at| (phone.log_transition(at, at).max(LEAST_STAY), phone.log_transition(at, at + 1));
        let transitions: Vec<_> = (1..=length).map(transitions).collect();
        let mut steps = Vec::new();
        for left in (0..contexts).map(Context) {
            for right in (0..contexts).map(Context) {
                for (tying, &(stay, leave)) in phone.states.iter().zip(&transitions) {
                    steps.push(id_of(Step { state: tying.state(left, right), stay, leave }));
                }
            }
        }
        let right_stride = if is_monophone { 0 } else { length };
        Self { steps, length, left_stride: right_stride * usize::from(contexts), right_stride }
    }
}
