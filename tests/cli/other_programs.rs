//! Files from other programs give the right results, and other programs read ours.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use crate::diana;
use crate::harness::shared;

/// Runs `script` with another program, and returns what it printed.
fn run_script(program: &[&str], script: &str, folder: &Path) -> String {
    fs::write(folder.join("script"), script).unwrap();
    let run = Command::new(program[0]).args(&program[1..]).arg("script").current_dir(folder).output();
    let run = run.unwrap_or_else(|error| panic!("this test needs {}: {error}", program[0]));
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

#[test]
#[ignore = "needs DIANA_SHARED"]
fn one_word_saved_in_many_ways_is_heard_by_the_bundled_and_an_adapted_model() {
    let folder = tempdir().unwrap();
    let adapted = folder.path().join("adapted.diana");
    diana!("adapt", shared("speech/words/adapt/list1"), "--recipe", "paper", "-o", adapted).exits(0);
    let count = |kind: &str| shared("inputs/audio").join(kind).read_dir().unwrap().count();
    for run in [
        diana!("recognize", shared("inputs/audio")),
        diana!("recognize", shared("inputs/audio"), "-m", adapted),
    ] {
        let run = run.exits(1);
        let rows = run.rows();
        assert_eq!(rows.len(), count("same-word"));
        assert_eq!(rows.iter().find(|row| row["word"] != "crossword"), None);
        assert_eq!(run.stderr.lines().filter(|line| line.contains("unusable")).count(), count("unusable"));
        let exact = [
            "pcm16", "pcm24", "float", "piped", "chunk", "size", "SPHERE", "aiff", "flac", "stereo",
            "channel",
        ];
        let same_samples = rows.iter().filter(|row| exact.iter().any(|name| row["file"].contains(name)));
        assert_eq!(same_samples.map(|row| &row["acoustic"]).collect::<HashSet<_>>().len(), 1);
    }
}

#[test]
#[ignore = "needs DIANA_SHARED"]
fn one_lexicon_saved_in_many_ways_gives_one_result() {
    let recognize = |lexicon: &Path| {
        diana!("recognize", shared("inputs/audio/same-word/pcm16.wav"), "-n", "20", "-l", lexicon)
    };
    let files = |kind: &str| shared("inputs").join(kind).read_dir().unwrap().map(|file| file.unwrap().path());
    let plain = recognize(&shared("inputs/lexicons/plain.dict")).exits(0).rows();
    assert_eq!((plain.len(), &*plain[0]["word"]), (10, "crossword"));
    files("lexicons")
        .for_each(|path| assert_eq!(recognize(&path).exits(0).rows(), plain, "{}", path.display()));
    files("lexicons-unusable").for_each(|path| drop(recognize(&path).exits(2).says("line 2: \"crossword\"")));
}

#[test]
#[ignore = "needs R and pandas"]
fn r_and_pandas_give_each_column_its_type() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    diana!("simulate", "corpora/demo", "-o", path("simulate.csv")).exits(0);
    diana!("recognize", "corpora/demo", "--frames", "-o", path("recognize.csv")).exits(0);
    let columns = [
        (
            "simulate.csv",
            "file item response winner",
            "duration_ms rt_ms offset_ms word_activation difference",
        ),
        ("recognize.csv", "file word phones", "time_ms rank activation acoustic free_phone tied"),
    ];
    for (table, text, numbers) in columns {
        let rows = fs::read_to_string(path(table)).unwrap().lines().count() - 1;
        let r = format!(
            "t <- read.csv('{table}'); all_are <- function(is, names) all(sapply(t[strsplit(names, ' ')[[1]]], is))
             cat(nrow(t), all_are(is.character, '{text}'), all_are(function(x) all(is.finite(x)), '{numbers}'))"
        );
        assert_eq!(run_script(&["Rscript"], &r, folder.path()), format!("{rows} TRUE TRUE"));
        let python = format!(
            "import pandas; t = pandas.read_csv('{table}'); kinds = lambda names: {{t[n].dtype.kind for n in names.split()}}\n\
             print(len(t), kinds('{text}') == {{'O'}}, kinds('{numbers}') <= {{'i', 'f'}})"
        );
        assert_eq!(run_script(&["python3"], &python, folder.path()).trim(), format!("{rows} True True"));
    }
}

#[test]
#[ignore = "needs Praat"]
fn praat_makes_a_transcript_and_opens_its_alignment() {
    let folder = tempdir().unwrap();
    let praat = |script| run_script(&["praat", "--no-pref-files", "--run"], script, folder.path());
    fs::copy("corpora/demo/words/seven.flac", folder.path().join("take 1.flac")).unwrap();
    praat(
        r#"Read from file: "take 1.flac"
        To TextGrid: "Zoë tones", "tones"
        Set interval text: 1, 1, """Seven!"""
        Insert point: 2, 0.2, "ˈH*"
        Save as text file: "take 1.TextGrid""#,
    );
    diana!("align", folder.path(), "-o", folder.path().join("aligned")).exits(0);
    let tiers = praat(
        r#"Read from file: "aligned/take 1.TextGrid"
        tiers = Get number of tiers
        for tier to tiers
            name$ = Get tier name: tier
            appendInfo: name$, "|"
        endfor
        said$ = Get label of interval: 1, 1
        words = Count intervals where: 3, "is equal to", "seven"
        phones = Count intervals where: 4, "is not equal to", ""
        appendInfo: said$, " ", words, " ", phones"#,
    );
    assert_eq!(tiers, "Zoë|tones|Zoë - words|Zoë - phones|\"Seven!\" 1 5");
}
