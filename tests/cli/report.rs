//! `diana report`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::diana;

const HOSTILE_WORD: &str = "a</script><img/src=x>b";

/// Writes a report on the demo, on a recording of a word that looks like markup, and on a broken file.
fn report(folder: &Path, audio_mb: &str) -> String {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpora/demo/words");
    let (extra, page) = (folder.join("more #1"), folder.join("pages/run.html"));
    fs::create_dir_all(&extra).unwrap();
    fs::copy(demo.join("seven.flac"), extra.join("50% é.flac")).unwrap();
    fs::write(extra.join("broken.wav"), "").unwrap();
    let (items, lexicon, trials) =
        (folder.join("items.csv"), folder.join("words.dict"), folder.join("trials.csv"));
    fs::write(&items, format!("Item,WAV\n{HOSTILE_WORD},50% é.flac\n")).unwrap();
    fs::write(
        &lexicon,
        format!("{HOSTILE_WORD} S EH V AH N\nhello HH AH L OW\nstar S T AA R\nthree TH R IY\n"),
    )
    .unwrap();
    let trial = |(n, word): (usize, &str)| format!("s{},{word},{},1\n", n / 3, 700 + 37 * n % 200);
    let rows: String = ["hello", "star", "three"].repeat(4).into_iter().enumerate().map(trial).collect();
    fs::write(&trials, format!("Subject,Item,RT,ACC\n{rows}")).unwrap();
    diana!(
        "report",
        demo,
        extra,
        "--items",
        items,
        "--lexicon",
        lexicon,
        "--responses",
        trials,
        "--theta-lb",
        "1000",
        "--adapted",
        "0=acoustic_models/english.diana",
        "--audio-mb",
        audio_mb,
        "-o",
        page
    )
    .exits(1)
    .says("broken.wav");
    fs::read_to_string(page).unwrap()
}

#[test]
fn a_page_names_its_failures_and_keeps_words_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let html = report(folder.path(), "30");
    assert!(html.contains("Inputs that could not be used: 1") && html.contains("broken.wav"));
    assert!(html.contains("\\u003cimg/src=x>") && !html.contains("<img/"));
    assert!(!html.contains("http://") && !html.contains("https://"));
    diana!("report", "corpora/demo", "-o", folder.path().join("run.csv")).exits(2).says(".html");
}

#[test]
#[ignore = "needs Chromium, as `chromium` on the path or named by CHROMIUM"]
fn a_page_sorts_filters_draws_and_plays_in_a_browser() {
    for (audio_mb, embedded) in [("30", true), ("0", false)] {
        let folder = tempfile::tempdir().unwrap();
        let script = format!("<script>{}</script></body>", include_str!("report_in_browser.js"));
        let page = folder.path().join("pages/probe.html");
        let html = report(folder.path(), audio_mb).replace("</body>", &script);
        fs::write(&page, html).unwrap();
        let seen = seen_in_chromium(&page);

        assert_eq!((&seen["count"], &seen["secondPage"]), (&json!("1–25 of 37"), &json!("26–37 of 37")));
        let times = |name: &str| -> Vec<f64> { serde_json::from_value(seen[name].clone()).unwrap() };
        assert!(times("rising").is_sorted() && times("rising")[0] < times("rising")[24]);
        assert!(times("falling").iter().rev().eq(&times("rising")[..12]));
        let mentions =
            seen["chosen"].as_array().unwrap().iter().filter(|text| *text == "a(/script)(img/src=x)b");
        assert_eq!((mentions.count(), &seen["curves"]), (3, &json!(4)), "{seen}");
        assert!(seen["seconds"].as_f64().is_some_and(|seconds| (0.3..2.0).contains(&seconds)), "{seen}");
        assert_eq!(seen["embedded"], embedded);
        let figures = "adaptation target-rank difference word-responses accuracy duration early-wins \
            early-accuracy mean-rt correlation items";
        assert_eq!(seen["figures"], json!(figures.split(' ').collect::<Vec<_>>()));
    }
}

fn seen_in_chromium(page: &Path) -> Value {
    const OFFLINE: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --mute-audio --dump-dom";
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(OFFLINE.split(' ')).arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium refuses to start its sandbox as root, who owns the files that root makes.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(page).output().expect("Chromium is installed");
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.split("SEEN").nth(1).and_then(|seen| serde_json::from_str(seen).ok());
    seen.unwrap_or_else(|| panic!("the page's script failed: {}", String::from_utf8_lossy(&output.stderr)))
}
