//! End-to-end tests that run the real binary, one module per command.

mod features;
mod harness;
mod model;
mod plot;
mod report;
mod usage;
mod validate;
