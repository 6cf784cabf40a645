//! Words that a model hasn't been fitted to, for measuring it and for setting its default thresholds.

use std::collections::{BTreeMap, BTreeSet};

use diana_acoustic::Model;
use diana_decode::Paths;
use diana_features::Features;
use diana_lexicon::WordId;
use ndarray::s;
use rayon::prelude::*;

use crate::Error;
use crate::aligner::{Aligned, Aligner};
use crate::dataset::{Dataset, Utterance, sample, scramble};

/// A model, and words that were held out of its data.
pub struct Fold {
    pub model: Model,
    pub words: Vec<SpokenWord>,
}

pub struct SpokenWord {
    pub word: WordId,
    /// Before context and transform, so that any model with the same analysis can be tried on them.
    statics: ndarray::Array2<f32>,
}

/// Fills in [`Model::defaults`]. Decisions are made downstream of this crate.
pub type SetDefaults<'a> = &'a (dyn Fn(&mut Model, Fold) + Sync);

/// A choice of original utterances, which takes their perturbed copies along.
pub(crate) struct HeldOut(BTreeSet<usize>);

/// Enough to place a threshold's 92% within about two points.
pub(crate) const ENOUGH_WORDS: usize = 250;
const MAX_FRAMES: usize = 100_000;
/// With this many speakers, training can spare whole ones.
const MANY_SPEAKERS: usize = 10;

impl SpokenWord {
    pub fn features(&self, model: &Model) -> Features {
        Features { frames: model.front_end.expand(self.statics.view()), blank_before: 0, blank_after: 0 }
    }
}

impl Fold {
    /// Takes single words whole. From running speech it cuts the longest words, with any silence around them, as
    /// those are most like words spoken alone.
    pub(crate) fn new(model: Model, data: &Dataset, held: &[&Utterance]) -> Result<Self, Error> {
        let aligner = Aligner::new(&model, data, &[]);
        let cut = |utterance: &Utterance| -> Result<Vec<(usize, SpokenWord)>, Error> {
            let statics = data.statics(utterance)?;
            if let [Some(word)] = utterance.words[..] {
                return Ok(vec![(usize::MAX, SpokenWord { word, statics })]);
            }
            let (graph, frames) =
                (data.graph(&model.hmms, utterance), model.front_end.expand(statics.view()));
            let Some(Aligned { graph, alignment, .. }) =
                Aligned::new(&aligner.scorer, graph, frames, Paths::Best)
            else {
                return Ok(vec![]);
            };
            let segments = alignment.segments(&graph);
            let span = |stretches: std::ops::RangeInclusive<usize>| {
                let mut inside = segments.iter().filter(|segment| stretches.contains(&segment.slot.stretch));
                inside
                    .next()
                    .map_or(0..0, |first| first.frames.start..inside.next_back().unwrap_or(first).frames.end)
            };
            let word = |(index, word): (usize, &Option<WordId>)| {
                let (stretch, word) = (2 * index + 1, (*word)?);
                let mut statics = statics.slice(s![span(stretch - 1..=stretch + 1), ..]).to_owned();
                model.front_end.normalise_cepstra(&mut statics);
                Some((span(stretch..=stretch).len(), SpokenWord { word, statics }))
            };
            Ok(utterance.words.iter().enumerate().filter_map(word).collect())
        };
        let originals =
            sample(held.iter().copied().filter(|utterance| !utterance.origin.perturbed), MAX_FRAMES, 0);
        let words: Vec<_> = originals.into_par_iter().map(cut).collect::<Result<_, _>>()?;
        let mut words: Vec<_> = words.into_iter().flatten().collect();
        words.sort_by_key(|(frames, _)| std::cmp::Reverse(*frames));
        let words = words.into_iter().take(ENOUGH_WORDS).map(|(_, word)| word).collect();
        Ok(Self { model, words })
    }
}

impl HeldOut {
    /// About a tenth of the speakers where there are many, so that thresholds suit a new voice. Otherwise a tenth
    /// of the utterances.
    pub fn for_training(data: &Dataset) -> Self {
        let speakers: BTreeSet<usize> = data.originals().map(|utterance| utterance.origin.speaker).collect();
        let by_speaker = speakers.len() >= MANY_SPEAKERS;
        let mut groups = BTreeMap::<u64, Vec<usize>>::new();
        for Utterance { origin, .. } in data.originals() {
            let group = if by_speaker { origin.speaker } else { origin.utterance };
            groups.entry(scramble([group])).or_default().push(origin.utterance);
        }
        let mut room = data.originals().count() / 10;
        let fitting = groups
            .into_values()
            .filter(|group| room.checked_sub(group.len()).map(|left| room = left).is_some());
        Self(fitting.flatten().collect())
    }

    /// Disjoint parts of at most a fifth each, until they hold enough words between them.
    pub fn folds(data: &Dataset) -> Vec<Self> {
        let shuffled = sample(data.originals(), usize::MAX, 0);
        let size = shuffled.len().div_ceil(5).min(ENOUGH_WORDS);
        let mut words = 0;
        let needed = shuffled.chunks(size.max(1)).take_while(|fold| {
            let short = words < ENOUGH_WORDS * 3 / 5 && fold.len() < shuffled.len();
            words += fold.iter().map(|utterance| utterance.words.len()).sum::<usize>();
            short
        });
        needed.map(|fold| Self(fold.iter().map(|utterance| utterance.origin.utterance).collect())).collect()
    }

    pub fn contains(&self, utterance: &Utterance) -> bool {
        self.0.contains(&utterance.origin.utterance)
    }
}
