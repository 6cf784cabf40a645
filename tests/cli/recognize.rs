//! `diana recognize`.

use std::fs;

use crate::diana;
use crate::harness::{Row, number, shared};

const SEVENTEEN: &str = "corpora/demo/words/seventeen.flac";

#[test]
fn the_last_frames_list_is_the_list_at_the_end() {
    let at_end = diana!("recognize", SEVENTEEN, "-n", "5").exits(0).says("Correct: 100.0% of 1").rows();
    assert_eq!([&at_end[0]["word"], &at_end[0]["phones"]], ["seventeen", "S EH V AH N T IY N"]);
    assert!(at_end.windows(2).all(|pair| number(&pair[0], "activation") >= number(&pair[1], "activation")));
    assert!(number(&at_end[0], "free_phone") >= number(&at_end[0], "acoustic") - 0.02);

    let by_frame = diana!("recognize", SEVENTEEN, "-n", "5", "--frames").exits(0).rows();
    assert_eq!(by_frame.len() as f64, 5.0 * number(&at_end[0], "time_ms") / 10.0);
    let words = |rows: &[Row]| rows.iter().map(|row| row["word"].clone()).collect::<Vec<_>>();
    assert_eq!(words(&by_frame[by_frame.len() - 5..]), words(&at_end));
}

#[test]
fn the_bigram_costs_the_free_phone_loop_something() {
    let at_end = diana!("recognize", SEVENTEEN, "--bigram").exits(0).rows().remove(0);
    let cost = number(&at_end, "free_phone") - number(&at_end, "free_phone_bigram");
    assert!((1.0..200.0).contains(&cost), "{cost}");
    let last_frame = diana!("recognize", SEVENTEEN, "--bigram", "--frames").exits(0).rows().pop().unwrap();
    assert_eq!(last_frame["free_phone_bigram"], at_end["free_phone_bigram"]);
}

#[test]
fn a_homophone_is_correct_and_a_missed_target_is_ranked() {
    let folder = tempfile::tempdir().unwrap();
    let (lexicon, counts) = (folder.path().join("words.dict"), folder.path().join("counts.txt"));
    fs::write(&lexicon, "seventeen S EH V AH N T IY N\nxvii S EH V AH N T IY N\ncat K AE T\n").unwrap();
    fs::write(&counts, "xvii 99\n").unwrap();
    fs::copy(SEVENTEEN, folder.path().join("seventeen.flac")).unwrap();
    fs::copy(SEVENTEEN, folder.path().join("a.flac")).unwrap();
    fs::write(folder.path().join("a.lab"), "Cat.").unwrap();

    let rows = diana!("recognize", folder.path(), "-l", lexicon, "--frequencies", counts, "--gamma", "2")
        .exits(0)
        .rows();
    let cells = |row: &Row| ["word", "target", "correct", "target_rank"].map(|column| row[column].clone());
    assert_eq!(cells(&rows[0]), ["xvii", "cat", "FALSE", "3"]);
    assert_eq!(cells(&rows[1]), ["xvii", "seventeen", "TRUE", "1"]);
    assert!((number(&rows[1], "activation") - number(&rows[1], "acoustic") - 2.0 * 100f64.ln()).abs() < 0.01);
}

#[test]
fn named_words_are_tracked_and_lists_can_be_an_mlf() {
    let folder = tempfile::tempdir().unwrap();
    let mlf = folder.path().join("best.mlf");
    diana!("recognize", SEVENTEEN, "--track", "banana,Seventeen", "-o", mlf).exits(0);
    let text = fs::read_to_string(mlf).unwrap();
    let words: Vec<&str> = text.lines().filter_map(|line| line.split(' ').nth(2)).collect();
    assert!(text.starts_with("#!MLF!#\n") && words == ["seventeen", "banana"], "{text}");
    diana!("recognize", SEVENTEEN, "--lexicon", "cmu").exits(2).says("english or cmudict");
    diana!("recognize", SEVENTEEN, "--track", "bananna").exits(2).says("Did you mean \"banana\"?");
}

#[test]
fn unusable_recordings_are_named_and_the_rest_are_done() {
    let folder = tempfile::tempdir().unwrap();
    let (empty, output) = (folder.path().join("empty.wav"), folder.path().join("old.csv"));
    fs::write(&empty, "").unwrap();
    assert_eq!(
        diana!("recognize", empty, SEVENTEEN, "missing")
            .exits(1)
            .says("empty.wav")
            .says("missing")
            .rows()
            .len(),
        1
    );
    fs::write(&output, "old").unwrap();
    diana!("recognize", empty, "-o", output).exits(2);
    assert_eq!(fs::read_to_string(output).unwrap(), "old");
}

#[test]
#[ignore = "needs DIANA_SHARED"]
fn an_unusable_lexicon_is_refused_with_its_line_and_word() {
    for (name, cause) in [
        ("unknown-phone", "uses the phone \"OA\", which the model lacks. Did you mean \"AO\"?"),
        ("word-without-phones", "has no phones"),
    ] {
        let lexicon = shared(&format!("inputs/lexicons-unusable/{name}.dict"));
        diana!("recognize", SEVENTEEN, "-l", lexicon)
            .exits(2)
            .says(&format!("{name}.dict, line 2: \"crossword\" {cause}"));
    }
}
