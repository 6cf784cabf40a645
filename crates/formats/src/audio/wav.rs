//! The header of a WAV file: RIFF, its big-endian twin RIFX, and RF64 for long recordings.
//!
//! We walk the chunks ourselves because real files declare wrong lengths. The outer one is ignored. A data
//! length of 0, or near 2³¹ or above, is a streaming writer's "to the end"; any other that overruns the
//! file means that it was cut off.

use symphonia::core::codecs::audio::AudioCodecId;
use symphonia::core::codecs::audio::well_known::*;

use super::decode::{Bytes, PcmLayout};
use super::{CONVERT, Source};
use crate::Result;

const STREAMING_LENGTH: u64 = 0x7FFF_F000;
/// Fewer stray bytes than this after the sound are ignored.
const LONGEST_JUNK: u64 = 8192;
const MAX_CHUNKS: usize = 1000;

pub(super) fn layout(source: &Source, bytes: &mut Bytes) -> Result<PcmLayout> {
    if *bytes.get(source, 8, 4)? != *b"WAVE" {
        return Err(source.error("this is a RIFF file, but not WAV audio").remedy(CONVERT));
    }
    let big_endian = bytes.head.starts_with(b"RIFX");
    let (mut format, mut data, mut long_length) = (None, None, None);
    let mut position = 12;
    for _ in 0..MAX_CHUNKS {
        let header = bytes.get(source, position, 8)?;
        let (name, length) =
            ([header[0], header[1], header[2], header[3]], integer(&header[4..], big_endian));
        let start = position + 8;
        match &name {
            b"fmt " => format = Some(bytes.get(source, start, length.min(40) as usize)?.into_owned()),
            b"ds64" => long_length = Some(integer(&bytes.get(source, start + 8, 8)?, false)),
            b"data" => data = Some((start, data_length(source, bytes, start, length, long_length)?)),
            _ => {}
        }
        if let (Some(format), Some(data)) = (&format, data) {
            return read_format(source, format, big_endian, data);
        }
        position = start + length;
        // A chunk of odd length is followed by a byte of padding, which some writers forget.
        if length % 2 == 1 && !bytes.get(source, position, 4).is_ok_and(|name| is_chunk_name(&name)) {
            position += 1;
        }
    }
    Err(source.damaged("its header leads to no sound"))
}

fn data_length(
    source: &Source,
    bytes: &mut Bytes,
    start: u64,
    length: u64,
    long: Option<u64>,
) -> Result<u64> {
    let rest = bytes.size - start;
    let declared = match long {
        Some(long) if long > 0 && length == u64::from(u32::MAX) => long,
        // A recording with no samples may still have tags after them.
        _ if length == 0 && bytes.get(source, start, 4).is_ok_and(|name| *name == *b"LIST") => 0,
        _ if length == 0 || length >= STREAMING_LENGTH => rest,
        _ => length,
    };
    if declared > rest {
        return Err(source.cut_off(rest, declared));
    }
    if rest - declared > LONGEST_JUNK && !is_tag_or_padding(&bytes.get(source, start + declared, 32)?) {
        let cause =
            "the file holds more sound than its header declares, as it does when a recorder is interrupted";
        return Err(source.error(cause).remedy("Mend it with `sox --ignore-length old.wav new.wav`."));
    }
    Ok(declared)
}

fn read_format(source: &Source, chunk: &[u8], big_endian: bool, data: (u64, u64)) -> Result<PcmLayout> {
    const EXTENSIBLE: u64 = 0xFFFE;
    let field = |start: usize, length: usize| match chunk.get(start..start + length) {
        Some(bytes) => Ok(integer(bytes, big_endian)),
        None => Err(source.damaged("its format chunk is too short")),
    };
    let tag = if field(0, 2)? == EXTENSIBLE { field(24, 2)? } else { field(0, 2)? };
    let (channels, frame_bytes, bits) = (field(2, 2)?, field(12, 2)?, field(14, 2)?);
    // Some writers give the bits that they use, not the bits that a sample takes up.
    let sample_bytes = if bits == 24 && frame_bytes == 4 * channels { 4 } else { bits.div_ceil(8) as usize };
    let Some(codec) = codec(tag, sample_bytes, big_endian) else {
        let cause = format!("the sound is in a coding that diana does not read (format {tag}, {bits} bits)");
        return Err(source.error(cause).remedy("Export it again as 16-bit PCM."));
    };
    let (start, length) = data;
    Ok(PcmLayout {
        codec,
        sample_bytes,
        channels: channels as usize,
        sample_rate: field(4, 4)? as u32,
        start,
        length,
    })
}

fn codec(tag: u64, sample_bytes: usize, big_endian: bool) -> Option<AudioCodecId> {
    let by_order = |little, big| Some(if big_endian { big } else { little });
    match (tag, sample_bytes) {
        (1, 1) => Some(CODEC_ID_PCM_U8),
        (1, 2) => by_order(CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE),
        (1, 3) => by_order(CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE),
        (1, 4) => by_order(CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE),
        (3, 4) => by_order(CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE),
        (3, 8) => by_order(CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE),
        (6, 1) => Some(CODEC_ID_PCM_ALAW),
        (7, 1) => Some(CODEC_ID_PCM_MULAW),
        _ => None,
    }
}

fn is_tag_or_padding(bytes: &[u8]) -> bool {
    let is_tag = |bytes: &[u8]| is_chunk_name(&bytes[..4]) || bytes.starts_with(b"ID3");
    is_tag(bytes) || is_tag(&bytes[1..]) || bytes.iter().all(|&byte| byte == 0)
}

fn is_chunk_name(name: &[u8]) -> bool {
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || b" _".contains(byte))
}

fn integer(bytes: &[u8], big_endian: bool) -> u64 {
    let shift_in = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    if big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
}
