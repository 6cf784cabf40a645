//! One module per command, each with its `Args` and a `run` that takes them.

pub mod adapt;
pub mod align;
pub mod completions;
pub mod diffusion;
pub mod features;
pub mod fit;
pub mod model;
pub mod plot;
pub mod reader;
pub mod recognize;
pub mod report;
pub mod simulate;
pub mod train;
pub mod validate;
