use std::fs;

use diana_formats::{Interval, Tier};
use proptest::prelude::*;
use tempfile::{TempDir, tempdir};

use super::*;

fn lexicon() -> Lexicon {
    let words = "the cat dog don't 'em mr. x-ray well known track l' eau café हूं ʃĩːp a b";
    Lexicon::from_pairs(words.split(' ').map(|word| (word, "K AE T")))
}

fn tone(seconds: f64) -> Audio {
    Audio {
        samples: (0..(seconds * 16000.0) as usize).map(|n| 0.3 * (0.3 * n as f32).sin()).collect(),
        sample_rate: 16000,
    }
}

/// A folder with these files. Each `.wav` holds a tone, and its text is its length in seconds.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let bytes = if name.ends_with(".wav") {
            tone(text.parse().unwrap()).to_wav()
        } else {
            text.as_bytes().into()
        };
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn find(folder: &TempDir) -> Corpus {
    Corpus::find(&[folder.path().into()], &lexicon(), &CorpusOptions::default())
}

type Labels<'a> = &'a [(f64, f64, &'a str)];

fn grid(tiers: &[(&str, Labels)]) -> String {
    let interval = |&(start, end, text): &(f64, f64, &str)| Interval { start, end, text: text.into() };
    let tiers = tiers.iter().map(|(name, labels)| Tier::filled(name, 0.0, 20.0, labels.iter().map(interval)));
    TextGrid { start: 0.0, end: 20.0, tiers: tiers.collect() }.to_string()
}

fn summary(corpus: &Corpus) -> Vec<String> {
    let line = |(_, utterance): (_, &Utterance)| {
        let span = utterance.span.map(|span| format!(" {}-{}", span.start, span.end)).unwrap_or_default();
        format!("{}{span}: {}", utterance.speaker, utterance.words.join(" "))
    };
    corpus.utterances().map(line).collect()
}

#[test]
fn running_speech_is_refused_only_without_labels() {
    let folder = folder(&[("cat.wav", "11")]);
    let fault = |unlabelled| {
        let options = CorpusOptions { unlabelled, ..Default::default() };
        Corpus::find(&[folder.path().into()], &lexicon(), &options).recordings[0].read().err()
    };
    assert!(fault(false).is_none());
    assert!(fault(true).unwrap().to_string().contains("one word"));
}

#[test]
fn transcripts_are_split_as_the_lexicon_spells() {
    for (typed, expected) in [
        ("“The CAT,” don’t—the dog...", "the cat don't the dog"),
        ("‘the dog’ - 'em, Mr. X-ray's", "the dog 'em mr. x-ray's"),
        ("well-known (x-ray) zib-zob cat--dog", "well known x-ray zib-zob cat dog"),
        ("L’eau, cafe\u{301}!", "l' eau café"),
        ("हूं। हैंः ʃi\u{303}ːp ˈtʰaʊ", "हूं हैंः ʃĩːp ˈtʰaʊ"),
        ("<s> the [door slams] {LG} sp cat[cough] </s>", "the [door slams] {lg} cat [cough]"),
        ("0 46797 The cat.\n", "the cat"),
        ("0 100000 sil\n100000 900000 cat -812.5\n", "cat"),
        ("separator ;\n#\n0.3 125 pau\n0.5 125 dog\n", "dog"),
        ("10 20 30", "10 20 30"),
    ] {
        assert_eq!(transcript::words(&transcript::without_times(typed), &lexicon()).join(" "), expected);
    }
}

#[test]
fn words_come_from_a_transcript_a_table_or_the_name() {
    let folder = folder(&[
        ("ann/cat.wav", "1"),
        ("ann/cat.LAB", "the zorp"),
        ("ann/cat.txt", "dog"),
        ("ann/s1.wav", "1"),
        ("ann/stray.lab", "cat"),
        ("bob/1-2.trans.txt", "1-2-3 THE DOG ZORP"),
        ("bob/1-2-3.wav", "1"),
        ("bob/Cat.wav", "1"),
        ("bob/blank.wav", "1"),
        ("bob/blank.txt", " ...\n"),
        ("bob/short.wav", "0.01"),
        ("bob/track_01.wav", "1"),
        ("MALD1_1_ItemData.txt", "Item\tWAV\n1\tdon't\ts1.wav\n"),
    ]);
    let corpus = find(&folder);
    assert_eq!(summary(&corpus), ["0: the zorp", "0: don't", "1: the dog zorp", "1: cat"]);
    let names = |errors: &[Error]| {
        errors.iter().map(|error| error.file.file_name().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names(&corpus.problems), ["blank.wav", "short.wav", "track_01.wav"]);
    assert!(corpus.problems[1].cause.contains("too short for speech, and it has no transcript"));
    assert_eq!(names(&corpus.notes), ["stray.lab"]);
    assert!(corpus.inputs.contains(&folder.path().join("ann/cat.txt")));
    let first_in = folder.path().join("ann/cat.LAB");
    assert_eq!(
        corpus.unknown_words(&lexicon()),
        [UnknownWord { word: "zorp", count: 2, first_in: &first_in }]
    );

    let options = CorpusOptions { unlabelled: true, ..Default::default() };
    let unlabelled = Corpus::find(&[folder.path().into()], &lexicon(), &options);
    assert!(unlabelled.recordings.len() == 7 && unlabelled.problems.is_empty());
}

#[test]
fn only_speech_tiers_are_speakers() {
    let phones: Labels = &[(1.0, 1.2, "K"), (1.2, 1.4, "AE1"), (1.4, 2.0, "T")];
    let text = grid(&[
        ("Ann", &[(1.0, 3.0, "The cat."), (4.0, 5.0, "[laughter]"), (5.0, 6.0, "sil")]),
        ("Bob", &[(2.0, 4.0, "the dog")]),
        ("Ann - words", &[(1.0, 2.0, "the"), (2.0, 3.0, "cat")]),
        ("Ann - phones", phones),
        ("level 3", phones),
        ("notes", &[(7.0, 8.0, "the dog")]),
        ("stress", &[(7.0, 8.0, "S w w")]),
        ("empty", &[]),
    ]);
    let corpus = find(&folder(&[("talk.wav", "1"), ("talk.TextGrid", &text)]));
    assert_eq!(summary(&corpus), ["0 1-3: the cat", "1 2-4: the dog"]);
    assert_eq!(corpus.notes.len(), 3, "{:?}", corpus.notes);
}

#[test]
fn aligned_words_are_joined_between_pauses() {
    let words: Labels = &[(1.0, 2.0, "the"), (2.0, 3.0, "cat"), (4.0, 5.0, "dog")];
    let text = grid(&[("words", words), ("phones", &[(1.0, 2.0, "a")])]);
    let taken = TextGrid::parse(Path::new(""), text.as_bytes()).unwrap().tiers;
    let [second_words, _] = aligned_tier_names(None, &taken);
    let twice = grid(&[("words", words), (&second_words, &words[..2])]);
    for text in [text, twice] {
        let corpus = find(&folder(&[("talk.wav", "1"), ("talk.textgrid", &text)]));
        assert_eq!(summary(&corpus), ["0 1-3: the cat", "0 4-5: dog"]);
    }
}

#[test]
fn each_interval_gives_its_samples_or_its_cause() {
    let labels: Labels = &[
        (0.5, 1.0, "the cat"),
        (1.0, 1.1, "the cat"),
        (2.0, 3.0, "dog"),
        (3.0, 4.0, "dog"),
        (4.5, 9.0, "dog"),
    ];
    let folder = folder(&[("talk.TextGrid", &grid(&[("Ann", labels)]))]);
    let mut audio = tone(5.0);
    audio.samples[32000..48000].iter_mut().for_each(|sample| *sample *= 20.0);
    audio.samples[48000..64000].fill(0.0);
    fs::write(folder.path().join("talk.wav"), audio.to_wav()).unwrap();
    let corpus = find(&folder);
    let outcomes: Vec<String> = corpus.recordings[0]
        .read()
        .unwrap()
        .map(|(_, excerpt)| match excerpt {
            Ok(excerpt) => format!("{} samples from {:.2}", excerpt.samples.len(), excerpt.samples[0]),
            Err(Unusable::Clipped(error)) => format!("skipped {}", error.place.unwrap()),
            Err(Unusable::Fault(error)) => error.cause,
        })
        .collect();
    let first = format!("8000 samples from {:.2}", audio.samples[8000]);
    let expected =
        [first.as_str(), "too short for its text", "skipped \"Ann\" at 2.00–3.00 s", "silent", "outside"];
    assert!(
        outcomes.len() == 5 && outcomes.iter().zip(expected).all(|(is, part)| is.contains(part)),
        "{outcomes:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn splitting_loses_no_letter(text in "[abहूंʃː'’.,\\[\\]<> \n—-]{0,30}") {
        let letters = |text: &str| text.chars().filter(|&c| "abहूंʃː".contains(c)).collect::<String>();
        let words = transcript::words(&text, &lexicon());
        prop_assert!(words.iter().all(|word| !word.is_empty()));
        prop_assert_eq!(letters(&words.concat()), letters(&text));
    }
}
