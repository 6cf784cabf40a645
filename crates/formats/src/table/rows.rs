//! Rows as bytes. Any thread can fill a [`Rows`], and no cell allocates.

use std::io::Write;
use std::sync::Arc;

use super::formula::{GUARD, is_formula};
use crate::error::printable;

/// How a table's rows are spelled. Share it among the threads that make them.
#[derive(Clone, Debug)]
pub struct RowFormat {
    pub(super) syntax: Syntax,
    /// What comes before the cell of each column.
    openings: Arc<[Vec<u8>]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Delimited(u8),
    Json,
    /// Separated by tabs, to be lined up for a terminal once the widths are known.
    Aligned,
}

impl RowFormat {
    pub(super) fn new(syntax: Syntax, columns: &[&str]) -> Self {
        let opening = |(index, name): (usize, &&str)| match (syntax, index) {
            (Syntax::Json, 0) => format!(",\n{{{}:", serde_json::Value::from(*name)).into_bytes(),
            (Syntax::Json, _) => format!(",{}:", serde_json::Value::from(*name)).into_bytes(),
            (_, 0) => Vec::new(),
            (Syntax::Delimited(separator), _) => vec![separator],
            (Syntax::Aligned, _) => vec![b'\t'],
        };
        Self { syntax, openings: columns.iter().enumerate().map(opening).collect() }
    }

    /// An empty run of rows.
    pub fn rows(&self) -> Rows {
        Rows { format: self.clone(), bytes: Vec::new(), column: 0 }
    }
}

/// Consecutive rows of a table. Give each row one cell for each column, then [`end`](Self::end) it.
#[derive(Clone, Debug)]
pub struct Rows {
    format: RowFormat,
    pub(super) bytes: Vec<u8>,
    column: usize,
}

impl Rows {
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.open_cell();
        match self.format.syntax {
            Syntax::Delimited(separator) => self.delimited_text(text, separator),
            Syntax::Json => serde_json::to_writer(&mut self.bytes, text).expect(IN_MEMORY),
            Syntax::Aligned => self.bytes.extend(printable(text).as_bytes()),
        }
        self
    }

    /// A whole number of any integer type.
    pub fn integer(&mut self, value: impl TryInto<i64>) -> &mut Self {
        let Ok(value) = value.try_into() else { return self.missing() };
        self.open_cell();
        self.digits(value < 0, value.unsigned_abs(), 0);
        self
    }

    /// A number with `decimals` digits after the point, at most 9. NaN and infinity are written as missing.
    pub fn fixed(&mut self, value: impl Into<f64>, decimals: usize) -> &mut Self {
        const SCALES: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
        let value = value.into();
        let scaled = value.abs() * SCALES[decimals] + 0.5;
        if scaled < 1e15 {
            let units = scaled as i64;
            self.open_cell();
            self.digits(value < 0.0 && units > 0, units as u64, decimals);
            self
        } else {
            self.number(value)
        }
    }

    /// A number with as many digits as give it back exactly. NaN and infinity are written as missing.
    pub fn number(&mut self, value: f64) -> &mut Self {
        if !value.is_finite() {
            return self.missing();
        }
        self.open_cell();
        write!(self.bytes, "{value:?}").expect(IN_MEMORY);
        self
    }

    pub fn boolean(&mut self, value: bool) -> &mut Self {
        let spellings =
            if self.format.syntax == Syntax::Json { ["false", "true"] } else { ["FALSE", "TRUE"] };
        self.open_cell();
        self.bytes.extend(spellings[usize::from(value)].as_bytes());
        self
    }

    /// An empty cell, or `null` in JSON.
    pub fn missing(&mut self) -> &mut Self {
        self.open_cell();
        if self.format.syntax == Syntax::Json {
            self.bytes.extend(b"null");
        }
        self
    }

    /// [`text`](Self::text) if there is any, else [`missing`](Self::missing).
    pub fn optional_text(&mut self, text: Option<&str>) -> &mut Self {
        match text {
            Some(text) => self.text(text),
            None => self.missing(),
        }
    }

    /// Ends the row.
    ///
    /// # Panics
    /// If it does not have one cell for each column.
    pub fn end(&mut self) {
        assert_eq!(self.column, self.format.openings.len(), "a row needs one cell for each column");
        self.column = 0;
        self.bytes.push(if self.format.syntax == Syntax::Json { b'}' } else { b'\n' });
    }

    fn open_cell(&mut self) {
        match self.format.openings[self.column].as_slice() {
            &[separator] => self.bytes.push(separator),
            opening => self.bytes.extend_from_slice(opening),
        }
        self.column += 1;
    }

    fn delimited_text(&mut self, text: &str, separator: u8) {
        // Semicolons are quoted for the spreadsheets that split on them. A fold has no early exit, so it vectorises.
        let special = |byte: u8| (byte == separator) | (byte == b'"') | (byte == b';') | (byte < b' ');
        let formula = is_formula(text);
        if !formula && !text.bytes().fold(false, |found, byte| found | special(byte)) {
            return self.bytes.extend_from_slice(text.as_bytes());
        }
        self.bytes.push(b'"');
        self.bytes.extend(formula.then_some(GUARD));
        for byte in text.bytes() {
            self.bytes.extend((byte == b'"').then_some(b'"'));
            self.bytes.push(byte);
        }
        self.bytes.push(b'"');
    }

    /// Writes `units` with a point before its last `decimals` digits.
    fn digits(&mut self, negative: bool, mut units: u64, decimals: usize) {
        const ROOM: usize = 24;
        let count = (units.checked_ilog10().unwrap_or(0) as usize).max(decimals) + 1;
        let length = usize::from(negative) + count + usize::from(decimals > 0);
        // Growing by a fixed amount and trimming afterwards avoids a call to copy a few bytes.
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&[b'-'; ROOM]);
        let mut places = self.bytes[start..start + length].iter_mut().rev();
        for written in 0..count {
            if written == decimals
                && decimals > 0
                && let Some(place) = places.next()
            {
                *place = b'.';
            }
            if let Some(place) = places.next() {
                *place = b'0' + (units % 10) as u8;
            }
            units /= 10;
        }
        self.bytes.truncate(start + length);
    }
}

const IN_MEMORY: &str = "writing to memory cannot fail";
