//! A token is the log-likelihood of the best path to a place, as a plain `f32`.

/// Where no path leads.
pub(crate) const NO_TOKEN: f32 = f32::NEG_INFINITY;

/// One instruction, which `f32::max` with its care for NaN is not.
#[inline(always)]
pub(crate) fn better(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
