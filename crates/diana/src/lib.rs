//! From recordings to simulated listeners.
