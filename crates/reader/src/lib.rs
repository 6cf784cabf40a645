//! Norris's Bayesian Reader.
