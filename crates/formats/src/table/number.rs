//! Numbers as spreadsheets in different countries write them: `1234.5`, `1,234.5`, `1.234,5`, `1 234,5`.
//!
//! `1,234` alone could be either of two numbers. The other cells of its table settle it, or nothing does.

/// What a cell says, under each choice of decimal mark that makes it a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Readings {
    pub with_point: Option<f64>,
    pub with_comma: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl Readings {
    pub fn of(cell: &str) -> Self {
        if !cell.contains(['.', ','])
            && let Ok(value) = cell.parse::<f64>()
        {
            let value = value.is_finite().then_some(value);
            return Self { with_point: value, with_comma: value };
        }
        Self { with_point: parse(cell, '.', ','), with_comma: parse(cell, ',', '.') }
    }
}

/// The decimal mark that `cells` prove, unless they prove none or both.
pub(super) fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<DecimalMark> {
    let mut proofs =
        cells.filter(|cell| cell.contains(['.', ','])).filter_map(|cell| match Readings::of(cell) {
            Readings { with_point: Some(_), with_comma: None } => Some(DecimalMark::Point),
            Readings { with_point: None, with_comma: Some(_) } => Some(DecimalMark::Comma),
            _ => None,
        });
    let first = proofs.next()?;
    proofs.all(|mark| mark == first).then_some(first)
}

/// Whether the marks in a column can only be grouping thousands: it has hundreds, and no thousands without one.
pub(super) fn groups_thousands<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    cells.filter_map(|cell| cell.parse::<u64>().ok()).max().is_some_and(|plain| (100..1000).contains(&plain))
}

fn parse(cell: &str, decimal: char, grouping: char) -> Option<f64> {
    let (sign, cell) = match cell.strip_prefix(['-', '−']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, ""));
    if !cell.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    if let [first, rest @ ..] = groups.as_slice()
        && !rest.is_empty()
        && (first.len() > 3 || first.starts_with('0') || rest.iter().any(|group| group.len() != 3))
    {
        return None;
    }
    let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
    plain.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| sign * value)
}
