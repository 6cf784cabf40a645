use std::fs;
use std::path::{Path, PathBuf};

use diana_formats::{Output, OutputFolder, output_names};
use tempfile::tempdir;

use crate::save;

#[test]
fn a_file_changes_only_when_its_replacement_is_complete() {
    let folder = tempdir().unwrap();
    let path = save(folder.path(), "out.csv", "old");
    let output = Output::new(&path, &[]).unwrap();
    let mut abandoned = output.open().unwrap();
    abandoned.append(&vec![b'x'; 1 << 20]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    drop(abandoned);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    output.write(b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn an_input_is_refused_however_its_path_is_spelled() {
    let folder = tempdir().unwrap();
    let inputs = [save(folder.path(), "data/trials.csv", "precious")];
    for spelling in ["data/trials.csv", "data/../data/./trials.csv", "absent/../data/trials.csv"] {
        let error = Output::new(&folder.path().join(spelling), &inputs).unwrap_err();
        assert!(error.cause.contains("one of the inputs"), "{spelling}: {error}");
    }
}

#[test]
fn a_recording_is_refused_even_if_it_is_no_input() {
    let folder = tempdir().unwrap();
    assert!(Output::new(&save(folder.path(), "cat.WAV", "precious"), &[]).is_err());
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_kept() {
    let folder = tempdir().unwrap();
    let (target, link) = (save(folder.path(), "target.csv", "old"), folder.path().join("link.csv"));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    assert!(Output::new(&link, std::slice::from_ref(&target)).is_err());
    Output::new(&link, &[]).unwrap().write(b"new").unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == b"new");
}

#[test]
fn a_folder_replaces_only_our_own_unedited_files() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    let write = |name: &str, text: &str, inputs: &[PathBuf]| {
        OutputFolder::new(root, inputs).unwrap().write(Path::new(name), text.as_bytes())
    };
    let theirs = save(root, "theirs.TextGrid", "by hand");
    assert!(write("theirs.TextGrid", "ours", &[]).is_err());
    assert_eq!(fs::read(theirs).unwrap(), b"by hand");

    let ours = write("ann/cat.TextGrid", "first", &[]).unwrap();
    write("ann/cat.TextGrid", "second", &[]).unwrap();
    assert!(write("ann/cat.TextGrid", "third", std::slice::from_ref(&ours)).is_err());
    assert_eq!(fs::read(&ours).unwrap(), b"second");
    fs::write(&ours, "corrected in Praat").unwrap();
    assert!(write("ann/cat.TextGrid", "third", &[]).unwrap_err().cause.contains("edited"));
    assert!(write("../outside", "ours", &[]).is_err());
}

#[test]
fn output_names_never_collide() {
    let names = |inputs: &[&str]| output_names(&inputs.iter().map(PathBuf::from).collect::<Vec<_>>(), "npy");
    assert_eq!(names(&["../speech/v1.2.wav"]), [Path::new("v1.2.npy")]);
    assert_eq!(
        names(&["s/ann/cat.wav", "s/bob/cat.wav", "s/bob/cat.flac", "s/bob/CAT.wav"]),
        ["ann/cat.npy", "bob/cat.wav.npy", "bob/cat.flac.npy", "bob/CAT.wav.2.npy"].map(Path::new)
    );
}
