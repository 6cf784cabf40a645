//! Nothing is lost, whatever the command and however it ends.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::tempdir;

use crate::diana;

const WORDS: &str = "corpora/demo/words";

fn start(arguments: &[&str], output: Option<&Path>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diana"));
    command.args(arguments).args(output.iter().flat_map(|path| ["-o".as_ref(), path.as_os_str()]));
    command.arg("--quiet").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn kill_when(mut run: Child, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(
            run.try_wait().unwrap().is_none() && Instant::now() < deadline,
            "the moment to kill never came"
        );
        std::thread::sleep(Duration::from_millis(1));
    }
    run.kill().unwrap();
    assert!(!run.wait().unwrap().success(), "the run ended before it was killed");
}

#[test]
fn no_command_replaces_one_of_its_inputs() {
    let folder = tempdir().unwrap();
    let lexicon = ("--lexicon", "word,phones\nseven,S EH V AH N\n");
    let items = ("--items", "Item,WAV\nseven,seven.flac\n");
    let counts = ("--frequencies", "word,count\nseven,3\n");
    let responses = ("--responses", "subject,item,rt,acc\n1,seven,800,1\n");
    let recording = "corpora/demo/words/seven.flac";
    for (commands, inputs) in [
        (&["train", "adapt", "validate"][..], &[lexicon, items][..]),
        (&["recognize", "simulate"], &[lexicon, items, counts]),
        (&["fit"], &[responses]),
    ] {
        for (command, (option, text)) in
            commands.iter().flat_map(|command| inputs.iter().map(move |i| (command, i)))
        {
            let path = folder.path().join("input.csv");
            fs::write(&path, text).unwrap();
            diana!(command, recording, option, path, "-o", path).exits(2).says("one of the inputs");
            assert_eq!(fs::read_to_string(&path).unwrap(), *text, "{command} {option}");
        }
    }
}

#[test]
fn a_killed_run_leaves_the_old_output() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("frames.csv");
    fs::write(&path, "old").unwrap();
    let run = start(&["recognize", WORDS, "--frames", "--n-best", "500"], Some(&path));
    let is_large = |entry: fs::DirEntry| fs::metadata(entry.path()).is_ok_and(|file| file.len() > 100_000);
    kill_when(run, || folder.path().read_dir().unwrap().flatten().any(is_large));
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn killed_training_goes_on_to_the_same_model() {
    let folder = tempdir().unwrap();
    let [whole, resumed] = ["whole.diana", "resumed.diana"].map(|name| folder.path().join(name));
    let checkpoint = resumed.with_added_extension("checkpoint");
    kill_when(start(&["train", WORDS], Some(&resumed)), || checkpoint.exists());
    assert!(!resumed.exists());
    assert!(!diana!("train", WORDS, "-o", resumed).exits(0).stderr.contains("Step 1 of"));
    diana!("train", WORDS, "-o", whole).exits(0).says("Step 1 of");
    assert!(fs::read(whole).unwrap() == fs::read(resumed).unwrap() && !checkpoint.exists());
}

/// A limit on the size of files makes a write fail part of the way in, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_output_and_no_draft() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("frames.csv");
    fs::write(&path, "old").unwrap();
    let script = format!(r#"trap '' XFSZ; ulimit -f 8; exec "$0" recognize {WORDS} --frames -o "$1""#);
    let run =
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_diana")]).arg(&path).output().unwrap();
    assert!(
        run.status.code() == Some(2) && String::from_utf8_lossy(&run.stderr).contains("frames.csv"),
        "{run:?}"
    );
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_run_that_did_nothing_keeps_the_old_output() {
    let folder = tempdir().unwrap();
    let [path, empty] = ["old.csv", "seven.wav"].map(|name| folder.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::write(&empty, "").unwrap();
    for command in ["recognize", "simulate", "features", "train", "adapt"] {
        diana!(command, empty, "-o", path).exits(2).says("seven.wav: the file is empty");
        assert_eq!(fs::read(&path).unwrap(), b"old", "{command}");
    }
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let mut run = start(&["recognize", WORDS, "--frames", "--n-best", "50"], None);
    run.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let run = run.wait_with_output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty(), "{run:?}");
}

#[test]
fn two_outputs_cannot_reach_one_file_by_different_paths() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("below")).unwrap();
    let [direct, roundabout] = ["table.csv", "below/../table.csv"].map(|name| folder.path().join(name));
    diana!("simulate", WORDS, "-o", direct, "--time-course", roundabout).exits(2).says("two outputs");
}
