//! Band-limited resampling with no delay, since a delay would shift every reaction time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};

/// Brings audio at any rate to one rate.
pub struct Resampler {
    to: u32,
    /// Designing a filter costs more than running it over a word, so those not in use wait here by input rate.
    idle: Mutex<Vec<(u32, Fft<f32>)>>,
}

impl Resampler {
    pub fn new(to: u32) -> Self {
        Self { to, idle: Mutex::default() }
    }

    pub fn resample(&self, samples: &[f32], from: u32) -> Vec<f32> {
        const MOST_IDLE: usize = 64;
        let mut filter = self.take_idle(from).unwrap_or_else(|| self.design(from));
        let input = InterleavedSlice::new(samples, 1, samples.len()).expect("one channel fills the slice");
        let output =
            filter.process_all(&input, samples.len(), None).expect("the buffers are sized by rubato");
        let mut idle = self.idle();
        if idle.len() < MOST_IDLE {
            idle.push((from, filter));
        }
        output.take_data()
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(u32, Fft<f32>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_idle(&self, from: u32) -> Option<Fft<f32>> {
        let mut idle = self.idle();
        let index = idle.iter().position(|(rate, _)| *rate == from)?;
        Some(idle.swap_remove(index).1)
    }

    fn design(&self, from: u32) -> Fft<f32> {
        // Long enough to pass 98% of the band.
        const SHORTEST_FILTER: usize = 600;
        let (from, to) = (from as usize, self.to as usize);
        let common = greatest_common_divisor(from, to);
        // The delay is half a block, which is a whole number of samples only if the block is even at both rates.
        let periods = SHORTEST_FILTER.div_ceil(from.min(to) / common).next_power_of_two().max(2);
        let block = periods * from / common;
        Fft::new_custom(from, to, block, 1, 1, WindowFunction::BlackmanHarris2, FixedSync::Both)
            .expect("both rates are positive")
    }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone_burst(rate: u32) -> Vec<f32> {
        let at = |time: f64| (-((time - 0.1) / 0.01).powi(2)).exp() * (time * 40_000.0).sin();
        (0..rate / 5).map(|n| at(f64::from(n) / f64::from(rate)) as f32).collect()
    }

    #[test]
    fn a_burst_keeps_its_time_and_phase_from_any_rate() {
        let (resampler, expected) = (Resampler::new(16_000), tone_burst(16_000));
        for rate in [15_000, 22_050, 44_100, 48_000, 24_414, 44_100] {
            let found = resampler.resample(&tone_burst(rate), rate);
            assert_eq!(found.len(), expected.len());
            let error = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(error < 1e-3, "{rate} Hz is off by {error}");
        }
    }
}
