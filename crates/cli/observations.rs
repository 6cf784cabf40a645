//! A table of two-choice responses to fit a model to: single trials, or a row of quantiles for each condition.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use diana_behaviour::{LEAST_MEDIAN_MS, Latencies, Summary, quantile};
use diana_formats::{Column, Row, Table, quoted};

use crate::console;
use crate::quantile_output::{CORRECT_QUANTILES, ERROR_QUANTILES};

const RT: &[&str] = &["rt", "rt_ms", "reaction_time", "response_time", "latency"];
pub const ACCURACY: &[&str] = &["accuracy", "correct", "acc"];

#[derive(clap::Args)]
pub struct ObservationOptions {
    /// Single trials with a column rt, or conditions with the columns q10, q30, q50, q70, q90 and accuracy.
    /// Times may be in seconds or in milliseconds
    #[arg(value_name = "TABLE")]
    pub table: PathBuf,

    /// Use only the rows that have one of these values; repeat it for more columns
    #[arg(long = "where", value_name = "COLUMN=VALUE,...", help_heading = "Data")]
    keep: Vec<Named>,

    /// Treat these values of a column as one
    #[arg(long, value_name = "COLUMN=VALUE,...", help_heading = "Data")]
    merge: Vec<Named>,

    /// Leave out trials faster than this
    #[arg(long, value_name = "MS", default_value_t = 0, help_heading = "Data")]
    min_rt: u32,

    /// Leave out trials slower than this
    #[arg(long, value_name = "MS", help_heading = "Data")]
    max_rt: Option<u32>,

    /// How many trials a row of quantiles stands for, if there is no column trials
    #[arg(long, value_name = "N", default_value_t = 1000, help_heading = "Data", value_parser = clap::value_parser!(u32).range(1..))]
    row_trials: u32,
}

/// An option's value of the form `NAME=VALUE,VALUE`.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub values: Vec<String>,
}

impl FromStr for Named {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, values) = text.split_once('=').ok_or("it needs a name, an = and a value")?;
        Ok(Self {
            name: name.trim().into(),
            values: values.split(',').map(|value| value.trim().into()).collect(),
        })
    }
}

/// An option of the form `NAME=NUMBER`, whose name is one of `P`.
pub fn setting<P: FromStr<Err = String>>(text: &str) -> Result<(P, f64), String> {
    let (name, value) = text.split_once('=').ok_or("it needs a name, an = and a number")?;
    Ok((
        name.trim().parse()?,
        value.trim().parse().map_err(|_| format!("{} is not a number", quoted(value)))?,
    ))
}

/// The rows that have one of some values in a column.
pub struct Selection {
    column: Column,
    values: Vec<String>,
}

impl Selection {
    /// A value that no row has is refused, since it is probably misspelt.
    pub fn new(table: &Table, named: &Named) -> Result<Self> {
        let column = table.column(&[&named.name])?;
        for value in &named.values {
            let is_there = table.rows().any(|row| row.text(column).eq_ignore_ascii_case(value));
            let example = table.rows().next().map_or("", |row| row.text(column));
            let (path, name) = (table.path().display(), &named.name);
            ensure!(
                is_there,
                "{path}: no row has {} in the column {name}, whose values look like {}",
                quoted(value),
                quoted(example)
            );
        }
        Ok(Self { column, values: named.values.clone() })
    }

    pub fn is_blank(&self, row: Row) -> bool {
        ["", "NA"].contains(&row.text(self.column))
    }

    pub fn includes(&self, row: Row) -> bool {
        self.values.iter().any(|value| row.text(self.column).eq_ignore_ascii_case(value))
    }
}

pub struct Observations<'a> {
    options: &'a ObservationOptions,
    pub table: &'a Table,
    merges: Vec<Selection>,
    /// The rows to use. A trial comes with its time in milliseconds, and a condition with its median.
    pub rows: Vec<(Row<'a>, f64)>,
    pub has_quantiles: bool,
    ms_per_unit: f64,
}

impl ObservationOptions {
    pub fn read(&self) -> Result<Table> {
        Ok(Table::read(&self.table, &[RT, &CORRECT_QUANTILES, ACCURACY].concat())?)
    }

    pub fn select<'a>(&'a self, table: &'a Table) -> Result<Observations<'a>> {
        let selections = |named: &[Named]| {
            named.iter().map(|named| Selection::new(table, named)).collect::<Result<Vec<_>>>()
        };
        let (filters, merges) = (selections(&self.keep)?, selections(&self.merge)?);
        let has_quantiles = table.find_column(&["q50"]).is_some();
        let time = table.column(if has_quantiles { &["q50"] } else { RT })?;

        let (mut rows, mut wanted) = (Vec::new(), 0);
        for row in table.rows().filter(|&row| filters.iter().all(|filter| filter.includes(row))) {
            // Experiment software writes 0 or −1 for a trial that timed out.
            let time = if has_quantiles {
                Some(row.number(time)?)
            } else {
                row.optional_number(time)?.filter(|&rt| rt > 0.0)
            };
            rows.extend(time.map(|time| (row, time)));
            wanted += 1;
        }
        let mut times: Vec<f64> = rows.iter().map(|&(_, time)| time).collect();
        times.sort_unstable_by(f64::total_cmp);
        let Some(median) = quantile(&times, 0.5) else {
            bail!("{}: no row with a reaction time is left to fit", self.table.display());
        };
        let (ms_per_unit, unit) =
            if median < LEAST_MEDIAN_MS { (1000.0, "seconds") } else { (1.0, "milliseconds") };
        ensure!(
            median * ms_per_unit < 1000.0 * LEAST_MEDIAN_MS,
            "{}: the median time is {median}. Give times in seconds or milliseconds",
            self.table.display()
        );
        rows.iter_mut().for_each(|(_, time)| *time *= ms_per_unit);

        let allowed = f64::from(self.min_rt)..=self.max_rt.map_or(f64::INFINITY, f64::from);
        rows.retain(|(_, ms)| has_quantiles || allowed.contains(ms));
        ensure!(!rows.is_empty(), "{}: no trial lies between --min-rt and --max-rt", self.table.display());
        let kind = if has_quantiles { "rows of quantiles" } else { "trials" };
        console::note(format_args!("Using {} {kind}, with times in {unit}.", rows.len()));
        if rows.len() < wanted {
            console::note(format_args!(
                "Left out {} trials with no time or one out of range.",
                wanted - rows.len()
            ));
        }
        Ok(Observations { options: self, table, merges, rows, has_quantiles, ms_per_unit })
    }
}

impl Observations<'_> {
    /// A row's value in a column, or the joint name of the values that it is merged with.
    pub fn label(&self, row: Row, column: Column) -> String {
        let merge = self.merges.iter().find(|merge| merge.column == column && merge.includes(row));
        merge.map_or_else(|| row.text(column).into(), |merge| merge.values.join("+"))
    }

    /// A row of quantiles, with its times in units of `unit_ms` milliseconds.
    pub fn summary(&self, row: Row, unit_ms: f64) -> Result<Summary> {
        let optional = |name: &str| {
            self.table.find_column(&[name]).map_or(Ok(None), |column| row.optional_number(column))
        };
        let latencies = |names: [&str; 5], mean: &str| -> Result<Latencies> {
            let in_unit = |time: f64| time * self.ms_per_unit / unit_ms;
            let given: Vec<f64> =
                names.into_iter().filter_map(|name| optional(name).transpose()).collect::<Result<_, _>>()?;
            let rises = given.len() == 5 && given[0] > 0.0 && given.is_sorted_by(|a, b| a < b);
            if !rises && (!given.is_empty() || names == CORRECT_QUANTILES) {
                bail!(
                    row.error(format!("{} must be five times that rise from above zero", names.join(", ")))
                );
            }
            let quantiles = <[f64; 5]>::try_from(given).ok().map(|times| times.map(in_unit));
            Ok(Latencies { quantiles, mean: optional(mean)?.filter(|&mean| mean > 0.0).map(in_unit) })
        };
        let accuracy = row.number(self.table.column(ACCURACY)?)?;
        if !(accuracy > 0.0 && accuracy <= 1.0) {
            bail!(
                row.error(format!("the accuracy is {accuracy}"))
                    .remedy("Give it as a share, above 0 and up to 1.")
            );
        }
        let trials = optional("trials")?.unwrap_or(self.options.row_trials.into());
        if !(1.0..=1e9).contains(&trials) {
            bail!(row.error(format!("{trials} cannot be a number of trials")));
        }
        let (correct, error) =
            (latencies(CORRECT_QUANTILES, "correct_rt")?, latencies(ERROR_QUANTILES, "error_rt")?);
        Ok(Summary { trials: trials as usize, accuracy, correct, error })
    }
}

/// Items in groups of equal key, in the order in which the keys first appear.
pub fn grouped<K: Clone + Eq + std::hash::Hash, T>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::new(), std::collections::HashMap::new());
    for (key, item) in items {
        let place = *places.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
