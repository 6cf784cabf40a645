//! The tables of a fit: how the best setting does, on the whole and item by item, and how every setting does.

use diana_behaviour::mean;
use diana_decision::{Axis, Benchmarks, Item, Measures, Parameters};
use diana_formats::{Result, Rows, TableWriter};

const AXES: [Axis; 7] = [
    Axis::Gamma,
    Axis::ThetaLb,
    Axis::ThetaWc,
    Axis::Beta,
    Axis::ThetaPw,
    Axis::HalfKnown,
    Axis::ExecutionMs,
];

/// A column's name, its decimals and its value.
type Column<T> = (&'static str, usize, fn(&T) -> Option<f64>);

const MEASURES: [Column<Measures>; 11] = [
    ("compared", 0, |m| Some(m.compared as f64)),
    ("correlation", 4, |m| m.correlation),
    ("rmse", 4, |m| m.rmse),
    ("mean_rt_ms", 1, |m| m.mean_rt_ms),
    ("agreement", 4, |m| m.agreement),
    ("word_share", 4, |m| m.word_share),
    ("word_accuracy", 4, |m| m.word_accuracy),
    ("pseudoword_accuracy", 4, |m| m.pseudoword_accuracy),
    ("recognition_accuracy", 4, |m| m.recognition_accuracy),
    ("early_share", 4, |m| m.early_share),
    ("early_accuracy", 4, |m| m.early_accuracy),
];

const BENCHMARKS: [Column<Benchmarks>; 4] = [
    ("regression_correlation", 4, |b| b.regression_correlation),
    ("regression_rmse", 4, |b| b.regression_rmse),
    ("ceiling", 4, |b| b.ceiling),
    ("listeners_rt_ms", 1, |b| b.listeners_rt_ms),
];

pub const ITEM_COLUMNS: [&str; 11] = [
    "item",
    "set",
    "is_word",
    "offset_ms",
    "log_count",
    "trials",
    "listeners_accuracy",
    "listeners_rt_ms",
    "listeners_log_rt",
    "response",
    "rt_ms",
];

pub fn sweep_columns() -> Vec<&'static str> {
    AXES.map(Axis::name).into_iter().chain(MEASURES.map(|column| column.0)).collect()
}

pub fn write_sweep(mut table: TableWriter, settings: &[Parameters], measures: &[Measures]) -> Result<()> {
    let mut rows = table.rows();
    for (setting, measures) in settings.iter().zip(measures) {
        for axis in AXES {
            rows.number(axis.get(setting).unwrap_or(f64::NAN));
        }
        cells(&mut rows, &MEASURES, measures).end();
    }
    table.append(&rows)?;
    table.finish()
}

pub fn write_items(mut table: TableWriter, sets: &[(&str, &[Item])], parameters: &Parameters) -> Result<()> {
    let mut rows = table.rows();
    for (set, item) in sets.iter().flat_map(|(set, items)| items.iter().map(move |item| (set, item))) {
        let listeners = item.listeners.clone().unwrap_or_default();
        let decision = item.evidence.race(parameters.gamma).decide(parameters);
        rows.text(&item.name)
            .text(set)
            .boolean(item.is_word)
            .fixed(item.evidence.offset_ms, 1)
            .fixed(item.log_count, 4);
        rows.integer(listeners.trials).fixed(listeners.correct() as f64 / listeners.trials as f64, 4);
        rows.fixed(mean(&listeners.rts_ms).unwrap_or(f64::NAN), 1)
            .fixed(listeners.mean_log_rt().unwrap_or(f64::NAN), 4);
        rows.text(decision.response()).fixed(decision.rt_ms, 1).end();
    }
    table.append(&rows)?;
    table.finish()
}

/// A row for each measure, and a column for each set of items.
pub fn print_results(results: &[(&str, usize, Measures, Benchmarks); 2]) -> Result<()> {
    let mut table = TableWriter::create(None, &["measure", results[0].0, results[1].0], &[])?;
    let mut rows = table.rows();
    rows.text("stimuli").integer(results[0].1).integer(results[1].1).end();
    side_by_side(&mut rows, &MEASURES[..4], results.map(|result| result.2));
    side_by_side(&mut rows, &BENCHMARKS, results.map(|result| result.3));
    side_by_side(&mut rows, &MEASURES[4..], results.map(|result| result.2));
    table.append(&rows)?;
    table.finish()
}

fn side_by_side<T>(rows: &mut Rows, columns: &[Column<T>], sets: [T; 2]) {
    for column in columns {
        rows.text(column.0);
        for set in &sets {
            cells(rows, &[*column], set);
        }
        rows.end();
    }
}

fn cells<'a, T>(rows: &'a mut Rows, columns: &[Column<T>], of: &T) -> &'a mut Rows {
    columns
        .iter()
        .fold(rows, |rows, (_, decimals, value)| rows.fixed(value(of).unwrap_or(f64::NAN), *decimals))
}
