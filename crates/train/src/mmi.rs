//! Discriminative training by boosted maximum mutual information (Povey et al. 2008).
//!
//! Each recorded word competes with its closest rivals in the whole lexicon, found by the exact decoder. A rival's
//! score is raised for each frame that it gives to another phone, so the right word must win by a margin. Gaussians
//! move towards the right word's frames and away from the rivals', by the extended Baum-Welch update.

use diana_acoustic::{HmmId, Model, Scorer};
use diana_decode::{Decoder, Graph, Paths, align};
use rayon::prelude::*;

use crate::aligner::{OnDemand, in_batches};
use crate::baum_welch::{Statistics, add_frames, set_gaussian};
use crate::dataset::{Dataset, Utterance, hmms_of};
use crate::moments::Moments;
use crate::occupancy::{Occupancy, StateVisit};
use crate::progress::Progress;
use crate::{Error, knob};

/// Phone strings that sound like a recorded word but are not it.
pub type Rivals = Vec<Vec<HmmId>>;

pub fn find_rivals(
    model: &Model,
    scorer: &Scorer,
    decoder: &Decoder,
    data: &Dataset,
    utterance: &Utterance,
) -> Result<Rivals, Error> {
    let [Some(word)] = utterance.words[..] else { return Ok(vec![]) };
    let frames = model.front_end.expand(data.statics(utterance)?.view());
    let scores = scorer.score(&diana_features::Features { frames, blank_before: 0, blank_after: 0 });
    let search = decoder.search(&scores);
    let words = search.n_best(knob("RIVALS", 12.0) as usize, 0.0);
    let mut rivals: Rivals =
        words.iter().map(|rival| hmms_of(data.lexicon().phones(rival.pronunciation))).collect();
    if knob("FREE", 0.0) > 0.0 {
        rivals.extend(
            search.free_phone().map(|path| path.phones.iter().map(|timed| HmmId(timed.phone.0)).collect()),
        );
    }
    rivals.sort();
    rivals.dedup();
    let own = data.pronunciations(word);
    rivals.retain(|rival| !own.contains(rival));
    Ok(rivals)
}

/// One update. Returns the mean log posterior of the right word before it.
pub fn discriminate(
    model: &mut Model,
    data: &Dataset,
    contests: &[(&Utterance, &Rivals)],
    progress: &dyn Progress,
) -> Result<f64, Error> {
    let scorer = Scorer::new(model);
    let (mut wanted, mut unwanted) = (Statistics::zeros(model).gaussians, Statistics::zeros(model).gaussians);
    let mut objective = 0.0;
    for batch in in_batches(contests, |(utterance, _)| utterance.frames) {
        let judged =
            batch.par_iter().map(|(utterance, rivals)| judge(model, &scorer, data, utterance, rivals));
        let judged: Vec<Judged> = judged.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        add_frames(&mut wanted, &scorer, judged.iter().map(|judged| &judged.wanted));
        add_frames(&mut unwanted, &scorer, judged.iter().map(|judged| &judged.unwanted));
        objective += judged.iter().map(|judged| judged.log_posterior).sum::<f64>();
        progress.advance(batch.iter().map(|(utterance, _)| utterance.frames).sum());
    }
    let (floor, damping, prior) = (&model.variance_floor, knob("E", 2.0), knob("TAU", 20.0));
    model.mixtures.par_iter_mut().zip(wanted).zip(unwanted).for_each(|((mixture, wanted), unwanted)| {
        for (gaussian, (mut difference, unwanted)) in wanted.into_iter().zip(unwanted).enumerate() {
            if difference.count + unwanted.count == 0.0 {
                continue;
            }
            difference.add(&unwanted, -1.0);
            let (mean, variance) = (mixture.means.row(gaussian), mixture.variances.row(gaussian));
            // More and more of the old Gaussian is mixed in, until no variance would fall by more than half.
            let steady = |moments: &Moments| {
                moments.variance().zip(variance).all(|(new, &old)| new > 0.5 * f64::from(old))
            };
            let mut inertia = damping * unwanted.count + prior;
            difference.add_gaussian(mean, variance, inertia);
            while !steady(&difference) && inertia.is_finite() {
                difference.add_gaussian(mean, variance, inertia / 2.0);
                inertia *= 1.5;
            }
            set_gaussian(mixture, gaussian, &difference, floor);
        }
    });
    Ok(objective / contests.len().max(1) as f64)
}

struct Judged {
    wanted: Occupancy,
    unwanted: Occupancy,
    log_posterior: f64,
}

/// Frames on which the right word and a rival agree cancel, and so are in neither occupancy.
fn judge(
    model: &Model,
    scorer: &Scorer,
    data: &Dataset,
    utterance: &Utterance,
    rivals: &Rivals,
) -> Result<Option<Judged>, Error> {
    let frames = model.front_end.expand(data.statics(utterance)?.view());
    let mut emissions = OnDemand::new(scorer, frames.view(), frames.nrows());
    let mut best_path = |graph: Graph| {
        let alignment = align(&graph, &mut emissions, Paths::Best, 1000.0)?;
        let path: Vec<_> = alignment
            .visits
            .iter()
            .map(|visit| (graph.slot(visit.node).hmm, graph.state(visit.node)))
            .collect();
        Some((alignment.log_likelihood, path))
    };
    let Some((own_score, own_path)) = best_path(data.graph(&model.hmms, utterance)) else { return Ok(None) };
    let (scale, boost) = (knob("KAPPA", 0.03), knob("BOOST", 0.1));
    let contenders =
        rivals.iter().filter_map(|rival| best_path(Graph::utterance(&model.hmms, [vec![rival.clone()]])));
    let with_odds = contenders.map(|(score, path)| {
        let errors = path.iter().zip(&own_path).filter(|(theirs, own)| theirs.0 != own.0).count();
        ((scale * (score - own_score) + boost * errors as f64).min(50.0).exp(), path)
    });
    let contenders: Vec<_> = with_odds.collect();
    let total = 1.0 + contenders.iter().map(|(odds, _)| odds).sum::<f64>();

    let (mut wanted, mut unwanted) = (Vec::new(), Vec::<StateVisit>::new());
    for (frame, &(_, own)) in own_path.iter().enumerate() {
        let first = unwanted.len();
        for (odds, path) in contenders.iter().filter(|(_, path)| path[frame].1 != own) {
            let (state, share) = (path[frame].1, (odds / total) as f32);
            match unwanted[first..].iter_mut().find(|visit| visit.state == state) {
                Some(visit) => visit.share += share,
                None => unwanted.push(StateVisit { frame: frame as u32, state, share }),
            }
        }
        let share = unwanted[first..].iter().map(|visit| visit.share).sum();
        wanted.push(StateVisit { frame: frame as u32, state: own, share });
    }
    let (wanted, unwanted) =
        (Occupancy { frames: frames.clone(), visits: wanted }, Occupancy { frames, visits: unwanted });
    Ok(Some(Judged { wanted, unwanted, log_posterior: -total.ln() }))
}
