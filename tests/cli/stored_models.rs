//! Model files from earlier versions open, and damaged or newer ones are refused.

use std::fs;

use crate::diana;

const MODEL: &str = "tests/fixtures/model-v1.diana";
const LEXICON: &str = "tests/fixtures/model-v1.dict";
const RECORDING: &str = "corpora/demo/words/seven.flac";

#[test]
fn version_1_gives_the_score_that_it_always_gave() {
    let rows = diana!("recognize", RECORDING, "--model", MODEL, "--lexicon", LEXICON).exits(0).rows();
    assert_eq!(rows[0]["word"], "seven");
    assert!((rows[0]["acoustic"].parse::<f64>().unwrap() + 2596.78).abs() < 0.5, "{rows:?}");
}

#[test]
fn a_damaged_or_newer_model_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("model.diana"), fs::read(MODEL).unwrap());
    let changed = |place: usize| [&bytes[..place], &[!bytes[place]], &bytes[place + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a diana model"),
        (bytes[..bytes.len() / 2].to_vec(), "damaged"),
        (changed(bytes.len() - 100), "damaged"),
        (changed(8), "Install a newer diana"),
    ] {
        fs::write(&path, bytes).unwrap();
        diana!("recognize", RECORDING, "--model", path, "--lexicon", LEXICON)
            .exits(2)
            .says("model.diana")
            .says(cause);
    }
}
