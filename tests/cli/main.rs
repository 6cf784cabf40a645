//! End-to-end tests that run the real binary, one module per command.

mod harness;
mod usage;
