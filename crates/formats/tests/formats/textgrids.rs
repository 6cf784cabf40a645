use std::path::Path;

use diana_formats::{Interval, Result, TextGrid, Tier, TierKind};
use proptest::prelude::*;
use tempfile::tempdir;

use crate::{damaged, run, save, seeded, shared, utf16};

const SHORT: &str = r#"File type = "ooTextFile"
Object class = "TextGrid"

0 2 <exists> 3
"IntervalTier" "Ann ""A""" 0 2 2
0 5e-1 "" ! a comment with 1 "quote
5e-1 2 "ʃɪp ""ahoy"" 𝔞
xmin = 3"
"TextTier" "tones" 0 2 1 1.25 "H*"
"TextTier" "" 0 2 0
"#;

fn parse(bytes: impl AsRef<[u8]>) -> Result<TextGrid> {
    TextGrid::parse(Path::new("a.TextGrid"), bytes.as_ref())
}

fn interval(start: f64, end: f64, text: &str) -> Interval {
    Interval { start, end, text: text.into() }
}

fn expected() -> TextGrid {
    let points = |name: &str, intervals| Tier {
        name: name.into(),
        kind: TierKind::Points,
        start: 0.0,
        end: 2.0,
        intervals,
    };
    let speech = Tier::filled("Ann \"A\"", 0.0, 2.0, [interval(0.5, 2.0, "ʃɪp \"ahoy\" 𝔞\nxmin = 3")]);
    let tiers = vec![speech, points("tones", vec![interval(1.25, 1.25, "H*")]), points("", vec![])];
    TextGrid { start: 0.0, end: 2.0, tiers }
}

fn same_grid() -> Vec<Vec<u8>> {
    let long = expected().to_string();
    let decimal_commas = long.replace("0.5", "0,5");
    vec![
        SHORT.into(),
        utf16(SHORT, u16::to_be_bytes),
        long.replace('\n', "\r\n").into(),
        decimal_commas.into(),
    ]
}

/// Has Praat open `path` and save it in each of its forms, and reads those.
fn through_praat(path: &Path) -> Option<Vec<TextGrid>> {
    let folder = tempdir().unwrap();
    let forms = ["text", "short text", "binary", "chronological text"];
    let saves = forms.map(|form| format!("Save as {form} file: \"{form}\"\n")).concat();
    save(folder.path(), "resave.praat", format!("Read from file: \"{}\"\n{saves}", path.display()));
    run("praat", &["--no-pref-files", "--run", "resave.praat"], folder.path()).ok()?;
    Some(forms.iter().map(|form| TextGrid::read(&folder.path().join(form)).unwrap()).collect())
}

#[test]
fn long_and_short_forms_agree_in_any_encoding() {
    same_grid().iter().for_each(|bytes| assert_eq!(parse(bytes), Ok(expected())));
}

#[test]
fn a_bad_textgrid_is_refused_with_its_line() {
    for (text, message) in [
        ("crossword".into(), "not a Praat TextGrid"),
        (SHORT.replace("\"TextGrid\"", "\"Pitch 1\""), "a Praat \"Pitch 1\", not a TextGrid"),
        (SHORT.replace("\"\"ahoy\"\"", "\"ahoy\""), "line 7: a label holds a lone quotation mark"),
        (
            SHORT.replace("0 2 2", "0 2 999999999999"),
            "line 9: \"TextTier\" stands where a start time should be",
        ),
        (SHORT.replace("5e-1 2", "5 2"), "line 7: the end time 2 is before the start time 5"),
        (SHORT.replace("<exists> 3", "<exists> 4"), "the file ends where"),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_filled_tier_has_no_gaps_overlaps_or_slivers() {
    let labelled = [interval(0.1 + 0.2, 0.7, "b"), interval(0.1, 0.3, "a"), interval(0.6, 1.2, "c")];
    let expected =
        [interval(0.0, 0.1, ""), interval(0.1, 0.3, "a"), interval(0.3, 0.7, "b"), interval(0.7, 1.0, "c")];
    assert_eq!(Tier::filled("words", 0.0, 1.0, labelled).intervals, expected);
}

#[test]
#[ignore = "needs Praat"]
fn praat_opens_what_we_write_and_we_open_each_of_its_forms() {
    let folder = tempdir().unwrap();
    let path = save(folder.path(), "ours.TextGrid", expected().to_string());
    assert_eq!(through_praat(&path).unwrap(), vec![expected(); 4]);
}

#[test]
#[ignore = "needs Praat and DIANA_SHARED"]
fn other_tools_textgrids_are_read_as_praat_reads_them() {
    let mut compared = 0;
    for path in diana_formats::find_audio(&[shared("inputs/public")]).others {
        if path.extension().is_some_and(|extension| extension == "TextGrid")
            && let Some(praats) = through_praat(&path)
        {
            assert_eq!(TextGrid::read(&path).unwrap(), praats[2], "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared >= 20, "only {compared} were opened");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_label_comes_back(name in "[\"!<=1aʃ \n]{0,8}", text in "[\"!<=1aʃ \n]{0,12}", end in 1e-3..1e5f64) {
        let tier = Tier::filled(&name, 0.0, end, [interval(end / 3.0, end / 2.0, &text)]);
        let grid = TextGrid { start: 0.0, end, tiers: vec![tier] };
        prop_assert_eq!(parse(grid.to_string()), Ok(grid));
    }

    #[test]
    fn damage_gives_an_error_or_a_grid_that_survives_saving(bytes in damaged(same_grid())) {
        if let Ok(grid) = parse(bytes) {
            prop_assert_eq!(parse(grid.to_string()), Ok(grid));
        }
    }
}
