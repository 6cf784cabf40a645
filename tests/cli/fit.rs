//! `diana fit`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::diana;
use crate::harness::{number, read_rows};

/// Writes the trials of three listeners who differ in speed, and are otherwise `simulate` with θ_wc 30 and β 40.
fn simulated_listeners(path: &Path) {
    let rows =
        diana!("simulate", "corpora/demo/words", "--theta-lb", "9999", "--theta-wc", "30", "--beta", "40")
            .exits(0)
            .rows();
    let mut table = "Subject;Item;RT;ACC\n".to_owned();
    for (subject, speed) in [0.8, 1.0, 1.25].into_iter().enumerate() {
        rows.iter().for_each(|row| {
            writeln!(table, "{subject};{};{:.0};1", row["item"], speed * number(row, "rt_ms")).unwrap()
        });
    }
    fs::write(path, table).unwrap();
}

#[test]
fn known_parameters_are_recovered_and_simulate_reads_them() {
    let folder = tempfile::tempdir().unwrap();
    let [trials, best, sweep, items] =
        ["trials.csv", "best.json", "sweep.csv", "items.csv"].map(|name| folder.path().join(name));
    simulated_listeners(&trials);
    let run = diana!(
        "fit",
        "corpora/demo/words",
        "--responses",
        trials,
        "-o",
        best,
        "--sweep",
        sweep,
        "--item-means",
        items,
        "--exclude-wrong-responses",
        "--word-share",
        "listeners",
        "--theta-wc",
        "10:50:20",
        "--beta",
        "-20:60:20"
    );
    let rows = run.exits(0).says("theta_wc 30, beta 40").rows();
    let held_out =
        |measure: &str| number(rows.iter().find(|row| row["measure"] == measure).unwrap(), "held_out");
    assert!(
        held_out("stimuli") > 3.0
            && held_out("correlation") > 0.999
            && held_out("regression_correlation") < 0.99
    );
    assert_eq!(read_rows(&sweep).len(), 15);
    let fitted = read_rows(&items).remove(0);
    assert!((number(&fitted, "listeners_log_rt") - number(&fitted, "rt_ms").ln()).abs() < 0.002);
    diana!("simulate", "corpora/demo/words/hello.flac", "--params", best)
        .exits(0)
        .says("theta_wc 30, beta 40");
}

#[test]
fn a_table_that_cannot_be_joined_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [trials, best] = ["trials.csv", "best.json"].map(|name| folder.path().join(name));
    let tables = [
        ("subject,item,acc\n1,hello,1\n", "no column \"rt\""),
        ("subject,item,rt,acc\n1,hello,0.81,1\n", "--rt-in-seconds"),
        ("subject,item,rt,acc\n1,w17,810,1\n", "none of its items, such as \"w17\", matches a recording"),
        ("subject,item,rt,acc\n1,hello,810,1\n", "no setting leaves 10 items"),
    ];
    for (table, cause) in tables {
        fs::write(&trials, table).unwrap();
        diana!("fit", "corpora/demo/words/hello.flac", "--responses", trials, "-o", best)
            .exits(2)
            .says(cause);
        assert!(!best.exists());
    }
}
