//! `diana model`.

use std::fs;

use crate::diana;

#[test]
fn an_htk_model_goes_in_and_out_and_no_file_of_the_users_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let hmm = |name| {
        let state = "<STATE> 2 <MEAN> 1 0.5 <VARIANCE> 1 2";
        format!("~h {name} <BEGINHMM> <NUMSTATES> 3 {state} <TRANSP> 3 0 1 0 0 0.5 0.5 0 0 0 <ENDHMM>\n")
    };
    let config = "TARGETKIND = PLP\nNUMCEPS = 1\nSOURCERATE = 1250\n";
    fs::write(path("in.mmf"), ["a", "hum", "sil"].map(hmm).concat()).unwrap();
    fs::write(path("in.cfg"), config).unwrap();
    let import = |mmf, config, noise: &str, output| {
        diana!(
            "model",
            "import",
            path(mmf),
            "--config",
            path(config),
            "--non-speech",
            noise,
            "-o",
            path(output)
        )
    };
    import("in.mmf", "in.cfg", "humm", "m.diana").exits(2).says("Did you mean \"hum\"?");
    import("in.mmf", "in.cfg", "hum", "in.mmf").exits(2);
    import("in.mmf", "in.cfg", "hum", "m.diana").exits(0);
    let shown = diana!("model", "show", path("m.diana")).exits(0).stdout;
    assert!(
        ["8000 Hz", "1 (PLP)", "1 monophones: a\n", " hum\n"].iter().all(|part| shown.contains(part)),
        "{shown}"
    );

    diana!("model", "export", "--model", path("m.diana"), "-o", path("out.mmf")).exits(0);
    import("out.mmf", "out.cfg", "hum", "again.diana").exits(0).says("8000 Hz");
    diana!("model", "export", path("m.diana"), "-o", path("in.txt")).exits(0).says("in.cfg was kept");
    assert_eq!(fs::read_to_string(path("in.cfg")).unwrap(), config);
}

#[test]
fn a_threshold_that_simulate_would_refuse_is_not_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.diana");
    diana!("model", "set", "--theta-wc", "2e6", "-o", path).exits(2).says("--theta-wc is 2000000");
    assert!(!path.exists());
}

#[test]
fn each_threshold_that_falls_back_on_the_papers_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.diana");
    let (bare, lexicon) = ("tests/fixtures/model-v1.diana", "tests/fixtures/model-v1.dict");
    let recording = "corpora/demo/words/seven.flac";
    diana!("simulate", recording, "-m", bare, "-l", lexicon, "--theta-lb", "50").says("stores no theta_wc,");
    diana!("model", "set", bare, "--theta-wc", "150", "-o", path).exits(0);
    diana!("simulate", recording, "-m", path, "-l", lexicon).exits(0).says("stores no theta_lb,");
}
