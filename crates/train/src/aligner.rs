//! The E step of every estimate: utterances to state posteriors, a batch at a time and on all threads.

use diana_acoustic::{Model, Panel, Scorer, StateId};
use diana_decode::{Alignment, Emissions, Graph, Paths, align};
use diana_features::FrontEnd;
use diana_simd::MAX_LANES;
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use crate::Error;
use crate::dataset::{Dataset, Utterance, transcript_graph};
use crate::occupancy::{Occupancy, StateVisit};
use crate::transform::{Affine, compose};

pub struct Aligner<'a> {
    pub model: &'a Model,
    pub scorer: Scorer,
    pub data: &'a Dataset<'a>,
    /// Per speaker, a transform that follows the model's front end; empty if there are none.
    speaker_transforms: &'a [Affine],
}

pub struct Aligned {
    pub graph: Graph,
    pub alignment: Alignment,
    pub occupancy: Occupancy,
}

/// Scores a state only when the beam reaches it, and then for a whole vector of frames.
pub struct OnDemand<'a> {
    scorer: &'a Scorer,
    frames: ArrayView2<'a, f32>,
    panel: Panel,
    block_in_panel: usize,
    /// Per state and remembered block: which block it is, counted from 1, and where in `scores`.
    places: Vec<(u32, u32)>,
    /// A power of two.
    blocks_remembered: usize,
    scores: Vec<[f32; MAX_LANES]>,
}

/// Bounds the memory of a pass, whatever the corpus's size.
const BATCH_FRAMES: usize = 60_000;
/// In nats. A short utterance costs little whatever the beam, and one misleading stretch can be most of it.
const BEAM: f32 = 200.0;
const SHORT_BEAM: f32 = 2000.0;
const SHORT_FRAMES: usize = 300;

impl<'a> Aligner<'a> {
    pub fn new(model: &'a Model, data: &'a Dataset<'a>, speaker_transforms: &'a [Affine]) -> Self {
        Self { model, scorer: Scorer::new(model), data, speaker_transforms }
    }

    /// Aligns with the model's own features. With `observed`, the posteriors are then paired with that front
    /// end's frames, so that a model for new features starts from the old model's alignment.
    pub fn batches<'b, 'u>(
        &'b self,
        utterances: &'b [&'u Utterance],
        paths: Paths,
        observed: Option<&'b FrontEnd>,
    ) -> impl Iterator<Item = Result<Vec<(&'u Utterance, Aligned)>, Error>> {
        let align = move |&utterance: &&'u Utterance| {
            let statics = self.data.statics(utterance, 0..utterance.frames)?;
            let frames = match self.speaker_transforms.get(utterance.speaker) {
                Some(transform) => followed_by(&self.model.front_end, transform).expand(statics.view()),
                None => self.model.front_end.expand(statics.view()),
            };
            let graph = transcript_graph(&self.model.hmms, self.data.lexicon(), &utterance.words);
            let mut aligned = Aligned::new(&self.scorer, graph, frames, paths);
            if let (Some(aligned), Some(front_end)) = (&mut aligned, observed) {
                aligned.occupancy.frames = front_end.expand(statics.view());
            }
            Ok(aligned.map(|aligned| (utterance, aligned)))
        };
        in_batches(utterances, |utterance| utterance.frames).map(move |batch| {
            batch.par_iter().with_max_len(1).map(align).filter_map(Result::transpose).collect()
        })
    }
}

impl Aligned {
    /// `None` if there are too few frames for the graph.
    pub fn new(scorer: &Scorer, graph: Graph, frames: Array2<f32>, paths: Paths) -> Option<Self> {
        let beam = if frames.nrows() <= SHORT_FRAMES { SHORT_BEAM } else { BEAM };
        let alignment = align(&graph, &mut OnDemand::new(scorer, frames.view(), 1), paths, beam)?;
        let visits = alignment.visits.iter();
        let visits = visits.map(|visit| StateVisit {
            frame: visit.frame,
            state: graph.state(visit.node),
            share: visit.share,
        });
        Some(Self { occupancy: Occupancy { visits: visits.collect(), frames }, graph, alignment })
    }
}

pub fn in_batches<T>(mut items: &[T], frames_of: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut frames = 0;
        let fitting = items.iter().take_while(|item| {
            frames += frames_of(item);
            frames - frames_of(item) < BATCH_FRAMES
        });
        let count = fitting.count();
        items.split_off(..count).filter(|batch| !batch.is_empty())
    })
}

pub fn followed_by(front_end: &FrontEnd, transform: &Affine) -> FrontEnd {
    FrontEnd { transform: Some(compose(transform, front_end.transform.as_ref())), ..front_end.clone() }
}

impl<'a> OnDemand<'a> {
    /// One alignment needs to remember only the current block. Several of the same frames gain from more.
    pub fn new(scorer: &'a Scorer, frames: ArrayView2<'a, f32>, frames_remembered: usize) -> Self {
        let blocks_remembered = frames_remembered.div_ceil(MAX_LANES).next_power_of_two();
        let places = vec![(0, 0); scorer.state_count() * blocks_remembered];
        Self {
            scorer,
            frames,
            panel: Panel::default(),
            block_in_panel: usize::MAX,
            places,
            blocks_remembered,
            scores: vec![],
        }
    }

    #[cold]
    fn score_block(&mut self, state: StateId, block: usize, place: usize) {
        if std::mem::replace(&mut self.block_in_panel, block) != block {
            let frames = block * MAX_LANES..self.frames.nrows().min((block + 1) * MAX_LANES);
            self.panel.load(self.scorer, self.frames.slice(s![frames, ..]).outer_iter());
        }
        let (held, index) = &mut self.places[place];
        if std::mem::replace(held, block as u32 + 1) == 0 {
            *index = self.scores.len() as u32;
            self.scores.push([0.0; MAX_LANES]);
        }
        let scores = self.panel.score(self.scorer, state);
        self.scores[*index as usize][..scores.len()].copy_from_slice(scores);
    }
}

impl Emissions for OnDemand<'_> {
    fn frames(&self) -> usize {
        self.frames.nrows()
    }

    #[inline]
    fn score(&mut self, state: StateId, frame: usize) -> f32 {
        let block = frame / MAX_LANES;
        let place = state.index() * self.blocks_remembered + (block & (self.blocks_remembered - 1));
        if self.places[place].0 != block as u32 + 1 {
            self.score_block(state, block, place);
        }
        self.scores[self.places[place].1 as usize][frame % MAX_LANES]
    }
}
