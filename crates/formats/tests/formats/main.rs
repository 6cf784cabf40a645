//! Each kind of file that people bring, made here from known contents.

mod audio;
mod outputs;
mod tables;
mod textgrids;

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// One of `files` with a few bytes changed, and perhaps its end lost.
fn damaged(files: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let changes = prop::collection::vec((0..200usize, prop_oneof![Just(0), Just(255), any::<u8>()]), 0..5);
    (prop::sample::select(files), changes, any::<Option<Index>>()).prop_map(|(mut bytes, changes, end)| {
        let length = bytes.len();
        changes.into_iter().for_each(|(place, byte)| bytes[place % length] = byte);
        bytes.truncate(end.map_or(length, |end| end.index(length)));
        bytes
    })
}

fn save(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

fn shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("DIANA_SHARED").expect("DIANA_SHARED must name the test data")).join(path)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(unit).collect()
}

/// Runs another program, and returns what it printed.
fn run(program: &str, arguments: &[&str], folder: &Path) -> Result<String, String> {
    let mut command = std::process::Command::new(program);
    let output = command.args(arguments).current_dir(folder).env("LC_ALL", "C.UTF-8").output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
