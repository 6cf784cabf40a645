//! Token passing: word and free-phone scores, n-best lists and alignments.

mod graph;
mod trellis;

pub use graph::{Graph, Slot, Stretch, Transition};
pub use trellis::{Alignment, Emissions, Paths, Segment, Visit, align};
