//! A buffer whose vectors never straddle two cache lines, which would double the cost of each load.

use std::ops::{Deref, DerefMut};

use crate::MAX_LANES;

/// A slice of `f32` that starts on a boundary of the widest vector.
#[derive(Debug, Default)]
pub struct Aligned {
    storage: Vec<f32>,
    start: usize,
    len: usize,
}

impl Aligned {
    pub fn zeros(len: usize) -> Self {
        let storage = vec![0.0; len + MAX_LANES];
        let start = storage.as_ptr().align_offset(MAX_LANES * size_of::<f32>()).min(MAX_LANES);
        Self { storage, start, len }
    }

    /// Sets the length, reusing the allocation where it is large enough. The values are left unspecified.
    pub fn reuse(&mut self, len: usize) {
        if self.start + len > self.storage.len() {
            *self = Self::zeros(len);
        }
        self.len = len;
    }
}

impl Deref for Aligned {
    type Target = [f32];
    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..self.start + self.len]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..self.start + self.len]
    }
}
