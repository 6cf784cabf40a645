//! Samples to frames: resampling, MFCC, PLP, deltas and normalisation.
