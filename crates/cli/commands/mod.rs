//! One module per command, each with its `Args` and a `run` that takes them.

pub mod completions;
pub mod features;
pub mod model;
pub mod validate;
