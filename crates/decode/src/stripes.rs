//! Passing a token through a step for all frames at once, with time in the lanes of vectors.
//!
//! A row has one value per time, from 0 to the number of frames. It is cut into one stripe per lane, and its
//! `k`-th vector holds the `k`-th time of every stripe. The recurrence `held ← max(held, entering) + sustain`
//! then takes three moves: run each stripe from nothing, carry the results across lanes in a logarithmic
//! number of rotations, and run each stripe again from its true start.

use diana_simd::Aligned;
use pulp::{Arch, Simd, WithSimd};

use crate::frames::{FrameScores, TRANSPOSE_BLOCK};
use crate::steps::{StepId, Steps};
use crate::token::NO_TOKEN;

/// The layout of rows for one recording on one instruction set.
pub(crate) struct Stripes {
    pub arch: Arch,
    lanes: usize,
    /// The length of a row, padding included.
    pub width: usize,
    /// Where in a row each time is.
    pub places: Vec<usize>,
}

/// Every step's `sustain` in striped form.
pub(crate) struct StripedSteps {
    /// Per step: a row, then for each rotation the sum of the stripes that it jumps over.
    table: Aligned,
    /// Per step: release and refund.
    weights: Vec<(f32, f32)>,
}

/// A scan is one long chain of dependent instructions, so it takes several to keep the processor busy.
const INTERLEAVED: usize = 4;

impl Stripes {
    pub fn new(arch: Arch, frames: usize) -> Self {
        let lanes = arch.dispatch(Lanes);
        let vectors = (frames + 1).div_ceil(lanes);
        let places = (0..=frames).map(|time| time % vectors * lanes + time / vectors).collect();
        Self { arch, lanes, width: vectors * lanes, places }
    }

    /// Turns each of the `columns` of a table `by_time` into a row, `stride` apart, padded with `padding`.
    pub fn transpose(&self, by_time: &[f32], columns: usize, stride: usize, padding: f32) -> Aligned {
        let mut table = Aligned::zeros(columns * stride);
        for (block, first) in table.chunks_mut(TRANSPOSE_BLOCK * stride).zip((0..).step_by(TRANSPOSE_BLOCK)) {
            block.fill(padding);
            for (values, &place) in by_time.chunks_exact(columns).zip(&self.places) {
                block
                    .chunks_exact_mut(stride)
                    .zip(&values[first..])
                    .for_each(|(row, &value)| row[place] = value);
            }
        }
        table
    }

    pub fn row(&self, by_time: &[f32], padding: f32) -> Aligned {
        self.transpose(by_time, 1, self.width, padding)
    }

    pub fn by_time<'a>(&'a self, row: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        self.places.iter().map(|&place| row[place])
    }
}

impl StripedSteps {
    pub fn new(stripes: &Stripes, steps: &Steps, emissions: &FrameScores) -> Self {
        let stride = stripes.width + stripes.lanes * stripes.lanes.ilog2() as usize;
        // No frame follows the last time, so the last stripe always holds padding. That stops every token
        // that a rotation would carry from the end round to the start.
        let mut table = stripes.transpose(&emissions.sustain, emissions.steps, stride, NO_TOKEN);
        stripes.arch.dispatch(Spans { table: &mut table, width: stripes.width, stride });
        let weights = steps.all.iter().map(|step| (step.release(), step.refund())).collect();
        Self { table, weights }
    }

    /// Replaces each row of `tokens`, which enter the matching one of `steps`, by the tokens that leave it.
    /// The tokens inside the step are added to the matching row of `inside`.
    pub fn scan(&self, stripes: &Stripes, steps: &[StepId], tokens: &mut [f32], inside: Option<&mut [f32]>) {
        let width = stripes.width;
        match inside {
            Some(inside) => {
                stripes.arch.dispatch(Scan::<true> { striped: self, width, steps, tokens, inside })
            }
            None => {
                stripes.arch.dispatch(Scan::<false> { striped: self, width, steps, tokens, inside: &mut [] })
            }
        }
    }
}

/// The best over time of `a + b`.
#[inline(always)]
pub(crate) fn best_sum<S: Simd>(simd: S, a: &[S::f32s], b: &[S::f32s]) -> f32 {
    let mut sum = simd.splat_f32s(NO_TOKEN);
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.max_f32s(sum, simd.add_f32s(a, b));
    }
    simd.reduce_max_f32s(sum)
}

struct Lanes;

impl WithSimd for Lanes {
    type Output = usize;
    fn with_simd<S: Simd>(self, _: S) -> usize {
        S::F32_LANES
    }
}

struct Spans<'a> {
    table: &'a mut [f32],
    width: usize,
    stride: usize,
}

impl WithSimd for Spans<'_> {
    type Output = ();
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for step in self.table.chunks_exact_mut(self.stride) {
            let (row, spans) = S::as_mut_simd_f32s(step).0.split_at_mut(self.width / S::F32_LANES);
            let mut span = simd.splat_f32s(0.0);
            for &sustain in &*row {
                span = simd.add_f32s(span, sustain);
            }
            for (rotation, slot) in spans.iter_mut().enumerate() {
                *slot = span;
                span = simd.add_f32s(span, simd.rotate_right_f32s(span, 1 << rotation));
            }
        }
    }
}

struct Scan<'a, const INSIDE: bool> {
    striped: &'a StripedSteps,
    width: usize,
    steps: &'a [StepId],
    tokens: &'a mut [f32],
    inside: &'a mut [f32],
}

impl<const INSIDE: bool> WithSimd for Scan<'_, INSIDE> {
    type Output = ();
    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (groups, rest) = self.steps.as_chunks::<INTERLEAVED>();
        for (index, &group) in groups.iter().enumerate() {
            self.scan_together(simd, index * INTERLEAVED, group);
        }
        for (index, &step) in rest.iter().enumerate() {
            self.scan_together(simd, groups.len() * INTERLEAVED + index, [step]);
        }
    }
}

impl<const INSIDE: bool> Scan<'_, INSIDE> {
    // One index runs through several arrays of rows, which iterators would only obscure.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn scan_together<S: Simd, const N: usize>(&mut self, simd: S, first: usize, steps: [StepId; N]) {
        let (vectors, rotations) = (self.width / S::F32_LANES, S::F32_LANES.ilog2() as usize);
        let table = S::as_simd_f32s(&self.striped.table).0;
        let (mut sustain, mut spans) = ([table; N], [table; N]);
        for row in 0..N {
            let own = &table[steps[row] as usize * (vectors + rotations)..];
            (sustain[row], spans[row]) = (&own[..vectors], &own[vectors..][..rotations]);
        }
        let tokens = rows::<S, N>(self.tokens, first, vectors);

        let mut held = [simd.splat_f32s(NO_TOKEN); N];
        for k in 0..vectors {
            for row in 0..N {
                held[row] = simd.add_f32s(simd.max_f32s(held[row], tokens[row][k]), sustain[row][k]);
            }
        }
        for rotation in 0..rotations {
            for row in 0..N {
                let earlier = simd.rotate_right_f32s(held[row], 1 << rotation);
                held[row] = simd.max_f32s(held[row], simd.add_f32s(earlier, spans[row][rotation]));
            }
        }
        let (mut release, mut refund) = (held, held);
        for row in 0..N {
            let weights = self.striped.weights[steps[row] as usize];
            (release[row], refund[row]) = (simd.splat_f32s(weights.0), simd.splat_f32s(weights.1));
            held[row] = simd.rotate_right_f32s(held[row], 1);
        }
        let inside =
            if INSIDE { rows::<S, N>(self.inside, first, vectors) } else { rows::<S, N>(&mut [], 0, 0) };
        for k in 0..vectors {
            for row in 0..N {
                let entering = std::mem::replace(&mut tokens[row][k], simd.add_f32s(held[row], release[row]));
                if INSIDE {
                    inside[row][k] = simd.max_f32s(inside[row][k], simd.add_f32s(held[row], refund[row]));
                }
                held[row] = simd.add_f32s(simd.max_f32s(held[row], entering), sustain[row][k]);
            }
        }
    }
}

/// `N` consecutive rows of `vectors` each.
#[inline(always)]
fn rows<S: Simd, const N: usize>(table: &mut [f32], first: usize, vectors: usize) -> [&mut [S::f32s]; N] {
    let mut rest = &mut S::as_mut_simd_f32s(table).0[first * vectors..];
    let mut rows: [&mut [S::f32s]; N] = std::array::from_fn(|_| Default::default());
    for row in &mut rows {
        (*row, rest) = rest.split_at_mut(vectors);
    }
    rows
}
