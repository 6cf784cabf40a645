//! A wide-band spectrogram like Praat's: short windows, 6 dB of emphasis per octave, and 55 dB from white to black.

use std::f32::consts::PI;

use diana_formats::Audio;
use realfft::RealFftPlanner;

use crate::Mark;

const WINDOW_SECONDS: f32 = 0.008;
const RANGE_DB: f32 = 55.0;
const HIGHEST_HZ: f32 = 8_000.0;
/// As many as a printer can show across a page.
const MOST_COLUMNS: usize = 1_000;

/// The image, over ms and kHz, and its highest frequency in kHz.
pub fn spectrogram(audio: &Audio) -> (Mark, f64) {
    let (rate, samples) = (audio.sample_rate as f32, &audio.samples);
    let window_len = (WINDOW_SECONDS * rate) as usize;
    // Padding with zeros makes the picture smooth.
    let fft = RealFftPlanner::new().plan_fft_forward(2 * window_len.next_power_of_two());
    let bin_hz = rate / fft.len() as f32;
    let rows = (HIGHEST_HZ.min(rate / 2.0) / bin_hz).round() as usize;
    let columns = samples.len().min(MOST_COLUMNS);
    let difference = |n: usize| Some(samples.get(n)? - samples.get(n.checked_sub(1)?)?);

    let mut power = vec![0.0; rows * columns];
    let mut spectrum = fft.make_output_vec();
    for column in 0..columns {
        let start = ((2 * column + 1) * samples.len() / (2 * columns)).wrapping_sub(window_len / 2);
        let mut frame = fft.make_input_vec();
        for (n, value) in frame[..window_len].iter_mut().enumerate() {
            let hann = (PI * n as f32 / window_len as f32).sin().powi(2);
            *value = hann * difference(start.wrapping_add(n)).unwrap_or(0.0);
        }
        fft.process(&mut frame, &mut spectrum).expect("the plan sized the buffers");
        for (row, bin) in spectrum[..rows].iter().rev().enumerate() {
            power[row * columns + column] = bin.norm_sqr();
        }
    }
    let peak = power.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let greys = power.iter().map(|power| (-255.0 * 10.0 * (power / peak).log10() / RANGE_DB) as u8).collect();
    let top_khz = f64::from(rows as f32 * bin_hz) / 1000.0;
    (Mark::image((0.0, 1000.0 * audio.seconds()), (0.0, top_khz), columns, greys), top_khz)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::Shape;

    #[test]
    fn a_tone_is_darkest_at_its_time_and_frequency() {
        let tone = |n: usize| if n < 22_050 { 0.0 } else { (2.0 * PI * 2_000.0 * n as f32 / 44_100.0).sin() };
        let (mark, top_khz) =
            spectrogram(&Audio { samples: (0..44_100).map(tone).collect(), sample_rate: 44_100 });
        let Shape::Image { columns, greys, .. } = mark.shape else { panic!("not an image") };
        let column = |column: usize| greys[column..].iter().step_by(columns).copied();
        assert!(column(490).all(|grey| grey == u8::MAX));
        let darkest = column(510).enumerate().min_by_key(|row| row.1).unwrap().0;
        let khz = top_khz * (1.0 - (darkest as f64 + 0.5) / (greys.len() / columns) as f64);
        assert!((khz - 2.0).abs() < 0.07, "{khz} kHz");
    }
}
