//! Keeping a spreadsheet from running a user's text as a formula.
//!
//! The only defence in a CSV file is a leading apostrophe, which R and pandas then see too. So it is kept
//! for text that could compute something, and spared the suffix `-ing` and the SAMPA string `@ b aU t`.

pub(super) const GUARD: u8 = b'\'';

#[inline]
pub(super) fn is_formula(text: &str) -> bool {
    // Any letter, digit or non-ASCII character above these opens plain text, which is nearly every cell.
    if text.as_bytes().first().is_none_or(|&first| first > b'@') {
        return false;
    }
    let text = text.trim_start();
    match text.as_bytes().first() {
        Some(b'=') => text.len() > 1,
        Some(b'@') => text.contains(['(', '!', '=', '+']),
        Some(b'+' | b'-') => {
            text.parse::<f64>().is_err()
                && text.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic() && !"+-' ".contains(c))
        }
        _ => false,
    }
}

/// The text of a cell without the guard that we may have written before it.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix(char::from(GUARD)).filter(|text| is_formula(text)).unwrap_or(cell)
}
