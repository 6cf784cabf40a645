//! What is measured on the samples themselves: their range, DC offset, level and digital silence.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use crate::AudioError;
use crate::normalisation::robust_peak;

/// Analysis runs on the scale of 16-bit integers, as in HTK.
pub const FULL_SCALE: f32 = 32_768.0;

/// The level that conditioning brings every recording to: a healthy recording's, 21 dB below full scale.
pub const REFERENCE_LEVEL: f32 = 3_000.0;

/// The distance from the lowest sample to the highest.
pub fn swing(samples: &[f32]) -> Result<f32, AudioError> {
    // Dither alone spans a few 16-bit steps.
    const SILENT_SWING: f32 = 4.0 / FULL_SCALE;
    let (lowest, highest, sum) = diana_simd::arch().dispatch(Extremes(samples));
    // Some programs save floating-point samples on the integer scale, which is harmless.
    if !sum.is_finite() || highest.max(-lowest) > 2.0 * FULL_SCALE {
        Err(AudioError::OutOfRange)
    } else if highest - lowest <= SILENT_SWING {
        Err(AudioError::Silent)
    } else {
        Ok(highest - lowest)
    }
}

/// The samples between the digital silence at either end.
pub fn sounding(samples: &[f32], swing: f32) -> Range<usize> {
    // Half a 16-bit step covers what lossy codecs make of zeros. A very quiet recording gets less.
    let tolerance = 0.5 / FULL_SCALE * (16.0 * swing).min(1.0);
    let start = silent_run(samples.iter().copied(), tolerance);
    start..samples.len() - silent_run(samples[start..].iter().rev().copied(), tolerance)
}

/// The DC offset, and the root-mean-square level of the loud parts.
///
/// Each 10 ms counts in proportion to its power, so the level doesn't depend on how much silence there is, and
/// for no more than the robust peak, so a click doesn't set it.
pub fn offset_and_level(samples: &[f32], sample_rate: u32) -> (f32, f32) {
    let block_len = (sample_rate as usize / 100).max(2);
    let (sum, powers) = diana_simd::arch().dispatch(BlockPowers { samples, block_len });
    let peak = robust_peak(powers.iter().copied());
    let capped = powers.iter().map(|power| f64::from(power.min(peak)));
    let level = (capped.clone().map(|power| power * power).sum::<f64>() / capped.sum::<f64>()).sqrt();
    ((sum / samples.len() as f64) as f32, (level as f32).max(0.1 / FULL_SCALE))
}

pub struct Sums {
    pub values: f32,
    pub squares: f32,
}

/// The sums of `sample − origin` and of its square.
#[inline(always)]
pub fn sum_of<S: Simd>(simd: S, samples: &[f32], origin: f32) -> Sums {
    let (vectors, rest) = S::as_simd_f32s(samples);
    let (mut values, mut squares) = (simd.splat_f32s(0.0), simd.splat_f32s(0.0));
    for &vector in vectors {
        let value = simd.sub_f32s(vector, simd.splat_f32s(origin));
        values = simd.add_f32s(values, value);
        squares = simd.mul_add_e_f32s(value, value, squares);
    }
    let mut sums = Sums { values: simd.reduce_sum_f32s(values), squares: simd.reduce_sum_f32s(squares) };
    for sample in rest {
        sums.values += sample - origin;
        sums.squares += (sample - origin) * (sample - origin);
    }
    sums
}

/// Zeros, and then a constant, which is silence with a DC offset. Taking every zero, however few, makes a
/// padded recording start at the same sample as the original.
fn silent_run(samples: impl Iterator<Item = f32> + Clone, tolerance: f32) -> usize {
    const SHORTEST_CONSTANT: usize = 8;
    let zeros = samples.clone().take_while(|sample| sample.abs() <= tolerance).count();
    let rest = samples.skip(zeros);
    let first = rest.clone().next().unwrap_or_default();
    let constant = rest.take_while(|sample| (sample - first).abs() <= tolerance).count();
    zeros + if constant >= SHORTEST_CONSTANT { constant } else { 0 }
}

/// The lowest sample, the highest, and the sum, which unlike the others shows a NaN.
struct Extremes<'a>(&'a [f32]);

impl WithSimd for Extremes<'_> {
    type Output = (f32, f32, f32);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (vectors, rest) = S::as_simd_f32s(self.0);
        let first = simd.splat_f32s(self.0.first().copied().unwrap_or_default());
        let (mut lowest, mut highest, mut sum) = (first, first, first);
        for &vector in vectors {
            lowest = simd.min_f32s(lowest, vector);
            highest = simd.max_f32s(highest, vector);
            sum = simd.add_f32s(sum, vector);
        }
        let reduced =
            (simd.reduce_min_f32s(lowest), simd.reduce_max_f32s(highest), simd.reduce_sum_f32s(sum));
        rest.iter().fold(reduced, |(lowest, highest, sum), &x| (lowest.min(x), highest.max(x), sum + x))
    }
}

/// The sum of all samples, and the variance of each block of them.
struct BlockPowers<'a> {
    samples: &'a [f32],
    block_len: usize,
}

impl WithSimd for BlockPowers<'_> {
    type Output = (f64, Vec<f32>);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let mut total = 0.0;
        let mut powers = Vec::with_capacity(self.samples.len().div_ceil(self.block_len));
        for block in self.samples.chunks(self.block_len) {
            let (sums, len) = (sum_of(simd, block, block[0]), block.len() as f32);
            total += f64::from(sums.values) + f64::from(block[0]) * f64::from(len);
            powers.push((sums.squares / len - (sums.values / len).powi(2)).max(0.0));
        }
        (total, powers)
    }
}
