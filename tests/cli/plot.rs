//! `diana plot`.

use std::fs;

use crate::diana;

const SEVENTEEN: &str = "corpora/demo/words/seventeen.flac";

#[test]
fn a_plot_shows_the_word_and_the_decision_that_simulate_reports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("figure.svg");
    diana!("plot", SEVENTEEN, "--beta", "0", "--title", "<7 & 10>", "-o", path).exits(0);
    let row = &diana!("simulate", SEVENTEEN, "--beta", "0").exits(0).rows()[0];
    let verdict =
        format!("decides “{}” (RT {:.0} ms)", row["response"], row["rt_ms"].parse::<f64>().unwrap());
    let svg = fs::read_to_string(path).unwrap();
    for text in [&row["winner"], &verdict, "&lt;7 &amp; 10&gt;", "S", "IY"] {
        assert!(svg.contains(&format!(">{text}</text>")), "no {text}");
    }
}

#[test]
fn any_word_can_be_tracked() {
    let folder = tempfile::tempdir().unwrap();
    let (svg, png) = (folder.path().join("figure.svg"), folder.path().join("figure.PNG"));
    diana!("plot", SEVENTEEN, "--track", "walrus,seven", "-o", svg).exits(0);
    assert!(fs::read_to_string(&svg).unwrap().contains(">walrus</text>"));
    diana!("plot", SEVENTEEN, "--track", "walrus,seven", "--luce", "--width", "127", "-o", png).exits(0);
    assert_eq!(fs::read(png).unwrap()[16..20], 1_500u32.to_be_bytes(), "five inches at 300 dpi");
    diana!("plot", SEVENTEEN, "--track", "walruss", "-o", svg).exits(2).says("Did you mean");
}

#[test]
fn a_plot_needs_one_recording_and_a_figures_name() {
    let folder = tempfile::tempdir().unwrap();
    diana!("plot", "corpora/demo", "-o", folder.path().join("figure.svg")).exits(2).says("diana report");
    diana!("plot", SEVENTEEN, "-o", folder.path().join("figure.pdf")).exits(2).says(".svg or .png");
}
