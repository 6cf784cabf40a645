//! The files people bring: audio, text, tables and TextGrids.
