//! End-to-end tests that run the real binary, one module per command.

mod features;
mod harness;
mod model;
mod other_programs;
mod plot;
mod report;
mod safety;
mod usage;
mod validate;
