//! `diana reader`.

use std::fs;

use crate::diana;
use crate::harness::{number, read_rows};

#[test]
fn frequent_words_are_faster_and_no_stimulus_depends_on_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let [all, one, figure] = ["all.txt", "one.csv", "paths.svg"].map(|name| folder.path().join(name));
    fs::write(&all, format!("house\nword\nnewt\nxqzvkt\ntwo words\n{}\n", "a".repeat(70))).unwrap();
    fs::write(&one, "list;Item\n1;NEWT\n").unwrap();
    let run =
        diana!("reader", "simulate", all, "--trajectories", figure).exits(1).says("line 5").says("line 6");
    let rows = run.rows();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["item"])), ["house", "word", "newt", "xqzvkt"]);
    assert!(number(&rows[1], "p_word") > 0.9 && number(&rows[3], "p_word") < 0.15);
    assert!(number(&rows[1], "rt_ms") + 30.0 < number(&rows[2], "rt_ms"));
    assert!(fs::read_to_string(figure).unwrap().contains(">xqzvkt</text>"));

    let alone =
        |seed: &str| diana!("reader", "simulate", one, "--threads", "1", "--seed", seed).exits(0).rows();
    assert_eq!(alone("1")[0]["rt_ms"], rows[2]["rt_ms"]);
    assert_ne!(alone("2")[0]["rt_ms"], rows[2]["rt_ms"]);
}

#[test]
fn words_of_any_alphabet_are_identified_and_bad_parameters_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [counts, list, params, trials] =
        ["counts.tsv", "list.txt", "params.json", "trials.csv"].map(|name| folder.path().join(name));
    fs::write(&counts, "word\tcount\nкот\t500\nкит\t900\nдом\t20\nмолоко\t70\n").unwrap();
    fs::write(&list, "Кит\n").unwrap();
    let run = diana!(
        "reader",
        "simulate",
        list,
        "--frequencies",
        counts,
        "--task",
        "identification",
        "--each-trial",
        trials
    );
    run.exits(0);
    let rows = read_rows(&trials);
    assert!(rows.len() == 200 && rows.iter().filter(|row| row["response"] == "кит").count() > 175);

    diana!("reader", "simulate", list, "--set", "yes=1").exits(2).says("yes is 1, but must be between");
    fs::write(&params, r#"{"format_version": 1, "reader": {"yess": 0.9}}"#).unwrap();
    diana!("reader", "simulate", list, "--params", params).exits(2).says("yess");
}

#[test]
fn a_fit_recovers_the_parameters_of_simulated_trials() {
    let folder = tempfile::tempdir().unwrap();
    let [stimuli, trials, params] =
        ["stimuli.csv", "trials.csv", "params.json"].map(|name| folder.path().join(name));
    diana!("reader", "stimuli", "--length", "3", "--per-band", "20", "-o", stimuli).exits(0);
    let truth = "yes=0.97,non_decision_ms=380,frequency_power=0.45";
    diana!(
        "reader",
        "simulate",
        stimuli,
        "--set",
        truth,
        "--trials",
        "40",
        "--seed",
        "7",
        "--each-trial",
        trials
    )
    .exits(0);
    let fixed = "no,sigma_sd,bias_range,non_decision_range_ms,ms_per_sample,near_share,frequency_sd,retrieval_sd,false_words";
    diana!("reader", "fit", trials, "--fix", fixed, "--trials", "2000", "-o", params).exits(0);

    let file: serde_json::Value = serde_json::from_str(&fs::read_to_string(&params).unwrap()).unwrap();
    for (name, value, tolerance) in
        [("yes", 0.97, 0.012), ("non_decision_ms", 380.0, 12.0), ("frequency_power", 0.45, 0.1)]
    {
        assert!((file["reader"][name].as_f64().unwrap() - value).abs() < tolerance, "{file}");
    }
    diana!("reader", "simulate", stimuli, "--params", params, "--trials", "1").exits(0);
}
