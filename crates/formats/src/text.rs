//! Bytes become text here and nowhere else.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, Result};

/// A lexicon of a million words takes 30 MB.
pub(crate) const MAX_TEXT_BYTES: u64 = 512 << 20;

/// Reads a text file in whatever encoding it was saved. Every line of the result ends in `\n` alone.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(path, &read_bytes(path, MAX_TEXT_BYTES)?)
}

/// As [`read_text`], for bytes already in memory. `path` names them in errors.
pub fn decode_text(path: &Path, bytes: &[u8]) -> Result<String> {
    // The detector takes tens of milliseconds for each megabyte, and would name valid UTF-8 as such anyway.
    let encoding = if str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, _, malformed) = encoding.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Error::new(path, "this is not plain text, or its encoding is damaged")
            .remedy("Save it as UTF-8 text (in Excel, as \"CSV UTF-8\")."));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// Reads a whole file, refusing one of more than `limit` bytes before it fills memory.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| Error::io(path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size <= limit {
        let mut bytes = Vec::with_capacity(size as usize);
        // A pipe has no size to check beforehand.
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(Error::new(path, format!("the file is larger than the limit of {} MB", limit >> 20))
        .remedy("Check that it is the file you meant."))
}
