//! Finds telephone-band audio that was saved at a higher rate, by the cliff in its spectrum at 4 kHz.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

/// Just under 4 kHz.
const BELOW_HZ: Range<f32> = 3_125.0..3_850.0;
/// Clear of the skirt of any resampler's filter.
const ABOVE_HZ: Range<f32> = 5_000.0..7_500.0;
/// Recorded and synthetic words fall by up to 33 dB between the bands, and upsampled ones by 51 dB or more.
const CLIFF_DB: f32 = 42.0;
/// A sample of the file is enough, and keeps the cost small.
const MOST_FRAMES: usize = 48;

pub struct CliffDetector {
    fft: Arc<dyn RealToComplex<f32>>,
    /// A squared Hann window: the analysis window leaks too much to show an empty band.
    window: Vec<f32>,
    bin_hz: f32,
}

impl CliffDetector {
    /// `None` for a front end that makes little use of the band above the cliff.
    pub fn new(sample_rate: u32, high_hz: f64) -> Option<Self> {
        let len = (sample_rate as usize / 64).next_power_of_two();
        (high_hz > f64::from(ABOVE_HZ.start) && sample_rate as f32 >= 2.0 * ABOVE_HZ.end).then(|| Self {
            fft: RealFftPlanner::new().plan_fft_forward(len),
            window: (0..len).map(|n| (PI * n as f32 / len as f32).sin().powi(4)).collect(),
            bin_hz: sample_rate as f32 / len as f32,
        })
    }

    pub fn is_telephone_band(&self, samples: &[f32]) -> bool {
        let spectrum = self.long_term_spectrum(samples);
        let density = |band: Range<f32>| {
            let bins = &spectrum[(band.start / self.bin_hz) as usize..(band.end / self.bin_hz) as usize];
            bins.iter().sum::<f32>() / bins.len() as f32
        };
        density(BELOW_HZ) > density(ABOVE_HZ) * 10f32.powf(CLIFF_DB / 10.0)
    }

    fn long_term_spectrum(&self, samples: &[f32]) -> Vec<f32> {
        let (mut input, mut output) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        let mut scratch = self.fft.make_scratch_vec();
        let mut total = vec![0.0; output.len()];
        let step = (samples.len() / MOST_FRAMES).max(self.window.len() / 2);
        for frame in samples.windows(self.window.len()).step_by(step) {
            input.iter_mut().zip(frame).zip(&self.window).for_each(|((input, x), w)| *input = x * w);
            self.fft
                .process_with_scratch(&mut input, &mut output, &mut scratch)
                .expect("the plan sized them");
            total.iter_mut().zip(&output).for_each(|(total, bin)| *total += bin.norm_sqr());
        }
        total
    }
}
