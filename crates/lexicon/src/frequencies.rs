//! How often each word occurs in a corpus.

use std::path::Path;

use diana_formats::{Column, Error, Result, Row, Table, quoted, read_text};

use crate::normalise_word;

pub(crate) const WORD_COLUMNS: &[&str] = &["word", "spelling", "item", "orthography", "ortho", "words"];
pub(crate) const COUNT_COLUMNS: &[&str] =
    &["count", "freqcount", "frequency", "freq", "freqsubtlex", "counts"];

/// Counts by normalised spelling, with or without pronunciations to go with them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frequencies {
    /// In order of spelling.
    counts: Vec<(Box<str>, f64)>,
}

impl Frequencies {
    /// Counts of one spelling, such as those of `Will` and `will`, are added up.
    pub fn from_pairs<W: AsRef<str>>(pairs: impl IntoIterator<Item = (W, f64)>) -> Self {
        let entry = |(word, count): (W, f64)| (normalise_word(word.as_ref()).into(), count);
        let mut counts: Vec<(Box<str>, f64)> = pairs.into_iter().map(entry).collect();
        counts.sort_by(|a, b| a.0.cmp(&b.0));
        counts.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            if is_same {
                first.1 += later.1;
            }
            is_same
        });
        Self { counts }
    }

    /// Reads a table with columns for words and counts, or a list with a word and its count, in either
    /// order, on each line.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &read_text(path)?)
    }

    /// As [`read`](Self::read), for text already in memory. `path` names it in errors.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let table = Table::parse(path, text, &[WORD_COLUMNS, COUNT_COLUMNS].concat())?;
        let columns: Vec<(Column, &str)> = table.columns().collect();
        let is_number = |cell: &str| cell.starts_with(|first: char| first.is_ascii_digit());
        let (word, count, header_rows) = match columns[..] {
            [(_, first)] if first.contains(' ') && !text.contains('\t') => {
                // Spaces separate the cells. Blank lines stay, to keep the lines' numbers.
                let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join("\t"));
                return Self::parse(path, &lines.collect::<Vec<_>>().join("\n"));
            }
            [(word, _), (count, second)] if is_number(second) => (word, count, 0),
            [(count, first), (word, _)] if is_number(first) => (word, count, 0),
            _ => (table.column(WORD_COLUMNS)?, table.column(COUNT_COLUMNS)?, 1),
        };
        let pairs =
            table.header_and_rows().skip(header_rows).map(|row| Ok((row.text(word), count_in(row, count)?)));
        let frequencies = Self::from_pairs(pairs.collect::<Result<Vec<_>>>()?);
        if frequencies.iter().all(|(_, count)| count == 0.0) {
            return Err(Error::new(path, "no word has a count above zero"));
        }
        Ok(frequencies)
    }

    /// The count of a word, whatever its letter case; zero if it isn't listed.
    pub fn count(&self, word: &str) -> f64 {
        let word = normalise_word(word);
        self.counts
            .binary_search_by(|(listed, _)| (**listed).cmp(&word))
            .map_or(0.0, |index| self.counts[index].1)
    }

    /// The words and their counts, in order of spelling.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f64)> + Clone {
        self.counts.iter().map(|(word, count)| (&**word, *count))
    }
}

/// A missing count is zero.
pub(crate) fn count_in(row: Row, column: Column) -> Result<f64> {
    const LARGEST: f64 = 1e15;
    let count = row.optional_number(column)?.unwrap_or(0.0);
    if !(0.0..=LARGEST).contains(&count) {
        let error = row.error(format!("{} cannot be a count", quoted(row.text(column))));
        return Err(error.remedy("Give counts or rates, not their logarithms."));
    }
    Ok(count.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Frequencies> {
        Frequencies::parse(Path::new("counts.txt"), text)
    }

    #[test]
    fn tables_and_lists_give_the_same_counts() {
        let layouts = [
            "Word\tFREQcount\tCDcount\nWill\t5\t1\nnull\t2\t1\nwill\t7\t3\n",
            "freq;word\n12,0;will\n2;null\n",
            "will 12\nnull 2\n",
            "     12 will\n      2 null\n",
            "null,2\nwill,12\n",
        ];
        for layout in layouts {
            assert_eq!(
                parse(layout).unwrap().iter().collect::<Vec<_>>(),
                [("null", 2.0), ("will", 12.0)],
                "{layout}"
            );
        }
    }

    #[test]
    fn what_is_not_a_count_is_refused() {
        let message = |text| parse(text).unwrap_err().to_string();
        assert!(message("word,count\na,1\nb,-0.3\n").contains("line 3"));
        assert!(message("word,zipf\na,1\n").contains("no column \"count\""));
    }
}
