//! How the scores of paths combine, so that one token-passing routine finds either the best path or the sum of all.

use pulp::Simd;

/// `plus` joins alternative paths, and `times` extends a path.
pub(crate) trait Semiring: Copy + 'static {
    /// The score of no path at all.
    const ZERO: f32;
    /// The score of the empty path.
    const ONE: f32;
    fn from_log(log_probability: f32) -> f32;
    fn plus(a: f32, b: f32) -> f32;
    fn times(a: f32, b: f32) -> f32;
    fn plus_lanes<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s;
    fn times_lanes<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s;
    fn total<S: Simd>(simd: S, lanes: S::f32s) -> f32;
}

/// Log probabilities, of which the best survives.
#[derive(Clone, Copy)]
pub(crate) struct Viterbi;

impl Semiring for Viterbi {
    const ZERO: f32 = f32::NEG_INFINITY;
    const ONE: f32 = 0.0;

    #[inline(always)]
    fn from_log(log_probability: f32) -> f32 {
        log_probability
    }

    /// One instruction, which `f32::max` with its care for NaN is not.
    #[inline(always)]
    fn plus(a: f32, b: f32) -> f32 {
        if a > b { a } else { b }
    }

    #[inline(always)]
    fn times(a: f32, b: f32) -> f32 {
        a + b
    }

    #[inline(always)]
    fn plus_lanes<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
        simd.max_f32s(a, b)
    }

    #[inline(always)]
    fn times_lanes<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
        simd.add_f32s(a, b)
    }

    #[inline(always)]
    fn total<S: Simd>(simd: S, lanes: S::f32s) -> f32 {
        simd.reduce_max_f32s(lanes)
    }
}
