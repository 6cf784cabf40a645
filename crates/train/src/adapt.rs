//! Adapting a model to one speaker. Every stage is pulled towards the stage before, so twenty recordings move the
//! model a little and twelve thousand all but retrain it.

use diana_acoustic::Model;
use diana_lexicon::WordId;

use crate::aligner::{Aligner, followed_by};
use crate::dataset::{Dataset, Utterance, sample, total_frames};
use crate::duration::discourage_extra_phones;
use crate::estimate::Pass;
use crate::held_out::{Fold, HeldOut};
use crate::mmi::Mmi;
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::tying::{Limits, split_states};
use crate::{Error, knob};

pub struct Adaptation<'a> {
    pub model: &'a Model,
    pub recipe: Recipe,
    pub data: &'a Dataset<'a>,
    /// The words of the dataset's lexicon that a recording could be taken for.
    pub vocabulary: &'a [WordId],
    pub progress: &'a dyn Progress,
}

pub struct Adapted {
    /// Adapted to all the recordings.
    pub model: Model,
    /// The same adaptation with some recordings held out. Empty if there is only one.
    pub folds: Vec<Fold>,
}

/// More frames than this don't improve a single transform.
const FRAMES_PER_TRANSFORM: usize = 60_000;

impl Adaptation<'_> {
    pub fn supervised(&self) -> Result<Adapted, Error> {
        let mut mmi = Mmi::new(self.data, self.vocabulary, self.progress);
        let mut adapt = |utterances: &[&Utterance], label: &str| {
            let mut model = self.fit(utterances, label)?;
            if self.recipe == Recipe::Best {
                mmi.train(&mut model, utterances, label)?;
            }
            model.validate().map_err(Error::Degenerate)?;
            Ok::<_, Error>(model)
        };
        let model = adapt(&self.data.utterances().iter().collect::<Vec<_>>(), "Adapting")?;
        let parts = if knob("FOLDS", 1.0) > 0.0 { HeldOut::folds(self.data) } else { vec![] };
        let fold = |(index, held_out): (usize, &HeldOut)| {
            let (held, rest): (Vec<_>, Vec<_>) =
                self.data.utterances().iter().partition(|utterance| held_out.contains(utterance));
            Fold::new(adapt(&rest, &format!("Check {} of {}", index + 1, parts.len()))?, self.data, &held)
        };
        Ok(Adapted { model, folds: parts.iter().enumerate().map(fold).collect::<Result<_, _>>()? })
    }

    /// The stages that maximise likelihood: fMLLR, MLLR and MAP.
    pub(crate) fn fit(&self, utterances: &[&Utterance], label: &str) -> Result<Model, Error> {
        let mut model = self.model.clone();
        if let Some(canonical) = model.canonical.take().filter(|_| knob("CANONICAL", 1.0) > 0.0) {
            model.mixtures = canonical;
        }
        let originals: Vec<_> =
            utterances.iter().copied().filter(|utterance| !utterance.origin.perturbed).collect();
        let few = sample(originals.iter().copied(), FRAMES_PER_TRANSFORM, 0);
        // A model without a feature transform stays without one, so that it can still be exported to HTK.
        let has_transform = model.front_end.transform.is_some();
        for _ in 0..if has_transform { knob("FMLLR", 3.0) as usize } else { 0 } {
            let transform = self.pass(&model, &few, label, "fMLLR", |pass| pass.fmllr())?;
            model.front_end = followed_by(&model.front_end, &transform);
        }
        for _ in 0..if has_transform { knob("MLLR", 1.0) as usize } else { 2 } {
            let statistics = self.pass(&model, &originals, label, "MLLR", |pass| pass.baum_welch())?;
            self.progress.report(&format!("{label}, MLLR: {}", statistics.summary(&model)));
            crate::mllr::transform_means(&mut model, &statistics);
        }
        if knob("REFINE", 0.0) > 0.0 {
            let seen =
                self.pass(&model, &originals, label, "tying", |pass| pass.triphones(&model.front_end))?;
            let limits = Limits {
                states: model.mixtures.len() + knob("REFINE", 0.0) as usize,
                min_frames: knob("REFINE_MIN", 60.0),
            };
            let tied = split_states(&model.hmms, &seen, &model.variance_floor, limits);
            model.mixtures =
                tied.states.iter().map(|(origin, _)| model.mixtures[origin.index()].clone()).collect();
            model.hmms = tied.hmms;
        }
        let mut prior = model.clone();
        for round in 0..knob("MAPS", 2.0) as usize {
            if round > 0 && has_transform && knob("AMLLT", 0.0) > 0.0 {
                let rotation = self.pass(&model, &originals, label, "MLLT", |pass| pass.mllt())?;
                crate::trainer::rotate(&mut model, &rotation);
                crate::trainer::rotate(&mut prior, &rotation);
            }
            let mut statistics = self.pass(&model, utterances, label, "MAP", |pass| pass.baum_welch())?;
            self.progress.report(&format!("{label}, MAP: {}", statistics.summary(&model)));
            statistics.add_prior(&prior, knob("MAP", 8.0) * utterances.len() as f64 / originals.len() as f64);
            statistics.update(&mut model, knob("AVARPRIOR", 0.0));
        }
        if self.recipe == Recipe::Best {
            discourage_extra_phones(&mut model);
        }
        Ok(model)
    }

    fn pass<T>(
        &self,
        model: &Model,
        utterances: &[&Utterance],
        label: &str,
        stage: &str,
        run: impl FnOnce(Pass) -> T,
    ) -> T {
        self.progress.begin(&format!("{label}, {stage}"), total_frames(utterances));
        run(Pass { aligner: &Aligner::new(model, self.data, &[]), utterances, progress: self.progress })
    }
}
