//! One recording's scores as the search reads them: by frame, and relative to each frame's best.
//!
//! Absolute path scores run into the tens of thousands, where `f32` keeps too few decimals.

use diana_acoustic::Scores;

use crate::silence::Silence;
use crate::steps::Steps;
use crate::token::{NO_TOKEN, better};

pub(crate) struct FrameScores {
    /// By frame, then step: emitting the frame and staying.
    pub sustain: Vec<f32>,
    /// By frame, then state of the silence HMM.
    pub silence: Vec<f32>,
    /// The log-likelihood that was taken out of the first `t` frames, for `t` from 0.
    pub baseline: Vec<f64>,
    pub steps: usize,
    pub silence_states: usize,
}

/// A cache line of `f32`s. Transposing this many rows at a time fills each line in one go.
pub(crate) const TRANSPOSE_BLOCK: usize = 16;

impl FrameScores {
    pub fn new(steps: &Steps, silence: &Silence, scores: &Scores) -> Self {
        let frames = scores.frames();
        let mut best = vec![f32::MIN; frames];
        for state in steps.all.iter().map(|step| step.state).chain(silence.states.iter().copied()) {
            best.iter_mut().zip(scores.row(state)).for_each(|(best, &score)| *best = better(*best, score));
        }
        let mut sustain = vec![0.0; frames * steps.all.len()];
        for (block, first) in steps.all.chunks(TRANSPOSE_BLOCK).zip((0..).step_by(TRANSPOSE_BLOCK)) {
            let rows: Vec<_> = block.iter().map(|step| (scores.row(step.state), step.stay)).collect();
            for (frame, (cells, best)) in sustain.chunks_exact_mut(steps.all.len()).zip(&best).enumerate() {
                cells[first..]
                    .iter_mut()
                    .zip(&rows)
                    .for_each(|(cell, (row, stay))| *cell = row[frame] - best + stay);
            }
        }
        let quiet = best.iter().enumerate().flat_map(|(frame, best)| {
            silence.states.iter().map(move |&state| scores.row(state)[frame] - best)
        });
        let mut baseline = vec![0.0];
        best.iter().enumerate().for_each(|(frame, &best)| baseline.push(baseline[frame] + f64::from(best)));
        Self {
            sustain,
            silence: quiet.collect(),
            baseline,
            steps: steps.all.len(),
            silence_states: silence.states.len(),
        }
    }

    pub fn frames(&self) -> usize {
        self.baseline.len() - 1
    }

    #[inline]
    pub fn sustain(&self, frame: usize) -> &[f32] {
        &self.sustain[frame * self.steps..][..self.steps]
    }

    #[inline]
    pub fn silence(&self, frame: usize) -> &[f32] {
        &self.silence[frame * self.silence_states..][..self.silence_states]
    }

    /// The log-likelihood of a path through the first `time` frames whose relative score is `score`.
    pub fn absolute(&self, time: usize, score: f32) -> f64 {
        self.baseline[time] + f64::from(score)
    }
}

/// Scores at each time from 0 to the number of frames, of paths that have passed a model and of those inside it.
pub(crate) struct Passage {
    pub complete: Vec<f32>,
    pub inside: Vec<f32>,
}

impl Passage {
    /// Through an optional silence, for tokens `entering` at each time and none where that slice has ended.
    pub fn through_silence(silence: &Silence, emissions: &FrameScores, entering: &[f32]) -> Self {
        let entering_at = |time| entering.get(time).copied().unwrap_or(NO_TOKEN);
        let mut tokens = silence.tokens::<1>();
        let mut passage = Self { complete: vec![entering_at(0)], inside: vec![NO_TOKEN] };
        for frame in 0..emissions.frames() {
            tokens.consume([entering_at(frame)], NO_TOKEN, emissions.silence(frame));
            passage.complete.push(better(tokens.leaving()[0], entering_at(frame + 1)));
            passage.inside.push(tokens.inside()[0]);
        }
        passage
    }
}
