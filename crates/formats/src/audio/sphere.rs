//! The header of a NIST SPHERE file, as in TIMIT: its length, then lines of `name -type value`.

use symphonia::core::codecs::audio::well_known::*;

use super::Source;
use super::decode::{Bytes, PcmLayout};
use crate::{Result, quoted};

pub(super) fn layout(source: &Source, bytes: &Bytes) -> Result<PcmLayout> {
    let length_line = bytes.head.get(8..16).and_then(|line| str::from_utf8(line).ok());
    let start: usize = length_line.and_then(|line| line.trim().parse().ok()).unwrap_or(usize::MAX);
    let header = bytes.head.get(..start).ok_or_else(|| source.damaged("its SPHERE header is incomplete"))?;
    let header = String::from_utf8_lossy(header);
    let field = |name: &str| {
        header.lines().take_while(|line| *line != "end_head").find_map(|line| {
            let mut words = line.split_whitespace();
            if words.next() == Some(name) { words.nth(1) } else { None }
        })
    };
    let number = |name: &str| field(name).and_then(|value| value.parse::<f64>().ok());

    let sample_rate = number("sample_rate").ok_or_else(|| source.damaged("its header has no sample_rate"))?;
    let channels = number("channel_count").unwrap_or(1.0) as usize;
    let coding = field("sample_coding").unwrap_or("pcm");
    let sample_bytes = number("sample_n_bytes").unwrap_or(if coding == "pcm" { 2.0 } else { 1.0 }) as usize;
    let codec = match (coding, sample_bytes, field("sample_byte_format").unwrap_or("01")) {
        ("pcm", 1, _) => CODEC_ID_PCM_S8,
        ("pcm", 2, "01") => CODEC_ID_PCM_S16LE,
        ("pcm", 2, "10") => CODEC_ID_PCM_S16BE,
        ("pcm", 3, "01" | "012") => CODEC_ID_PCM_S24LE,
        ("pcm", 3, "10" | "210") => CODEC_ID_PCM_S24BE,
        ("pcm", 4, "01" | "0123") => CODEC_ID_PCM_S32LE,
        ("pcm", 4, "10" | "3210") => CODEC_ID_PCM_S32BE,
        ("ulaw" | "mu-law", 1, _) => CODEC_ID_PCM_MULAW,
        ("alaw", 1, _) => CODEC_ID_PCM_ALAW,
        _ => {
            let cause = format!("this SPHERE file is compressed or unusually coded ({})", quoted(coding));
            return Err(source.error(cause).remedy("Convert it with `sph2pipe -f wav`."));
        }
    };

    let rest = bytes.size - start as u64;
    let frames = number("sample_count").filter(|&frames| frames > 0.0);
    let length = frames.map_or(rest, |frames| (frames * channels as f64 * sample_bytes as f64) as u64);
    if length > rest {
        return Err(source.cut_off(rest, length));
    }
    Ok(PcmLayout {
        codec,
        sample_bytes,
        channels,
        sample_rate: sample_rate as u32,
        start: start as u64,
        length,
    })
}
