//! Corpora, Baum-Welch training, state tying and speaker adaptation.

pub mod corpus;
