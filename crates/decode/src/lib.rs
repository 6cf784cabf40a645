//! Token passing: word and free-phone scores, n-best lists and alignments.
