//! Phones, pronunciations, word frequencies and competitor sets.
