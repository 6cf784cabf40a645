//! Tables: read as spreadsheets and R save them, and written so that R and pandas load them as they are.

mod dialect;
mod formula;
mod number;
mod read;
mod rows;
mod write;

pub use read::{Column, Row, Table};
pub use rows::{RowFormat, Rows};
pub use write::TableWriter;
