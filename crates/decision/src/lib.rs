//! Decisions and latencies from word activations: DIANA and the Bayesian listener.
