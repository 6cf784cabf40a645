//! The seam between the acoustic model and the decoder: a log-likelihood for every tied state and frame.

use crate::StateId;

/// Natural-log likelihoods, with one contiguous row of frames per tied state.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    values: Vec<f32>,
    frames: usize,
    states: usize,
}

impl Scores {
    pub fn zeros(states: usize, frames: usize) -> Self {
        Self { values: vec![0.0; states * frames], frames, states }
    }

    pub fn from_fn(states: usize, frames: usize, mut score: impl FnMut(StateId, usize) -> f32) -> Self {
        let values = (0..states * frames).map(|cell| score(StateId((cell / frames) as u32), cell % frames));
        Self { values: values.collect(), frames, states }
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn states(&self) -> usize {
        self.states
    }

    #[inline]
    pub fn row(&self, state: StateId) -> &[f32] {
        &self.values[state.index() * self.frames..][..self.frames]
    }

    #[inline]
    pub fn row_mut(&mut self, state: StateId) -> &mut [f32] {
        &mut self.values[state.index() * self.frames..][..self.frames]
    }
}
