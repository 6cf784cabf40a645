//! The few words that DIANA's decisions can depend on, for every γ in a range.
//!
//! Activation is a straight line in γ, so the leaders are the upper envelope of those lines.

use std::ops::RangeInclusive;

use diana_lexicon::{PronunciationId, WordId};

use crate::frames::FrameScores;
use crate::ranking::{Candidate, Ranked, Vocabulary};

/// Enough of a search to decide for any γ in its range and any θ_wc up to its window, without decoding again.
/// Words are in tie-break order: the more frequent first, then by spelling.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// By frame, the words that are the leader or its best rival for some γ.
    pub contenders: Vec<Vec<Contender>>,
    /// The words that end within the window of the leader for some γ.
    pub finalists: Vec<Contender>,
    /// The best word score at the end, without γ. `None` if no word fits in the recording.
    pub best_acoustic: Option<f64>,
}

/// A word, by its best pronunciation at that moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contender {
    pub word: WordId,
    pub pronunciation: PronunciationId,
    pub acoustic: f64,
    /// `ln(count + 1)`.
    pub log_count: f64,
}

/// A word, and the range of γ in which it is the best.
type Reign<'a> = (Ranked<'a>, RangeInclusive<f64>);

impl Trace {
    /// Reads the trace off the `candidates` by time, and leaves `best_acoustic` to the caller.
    pub(crate) fn new(
        vocabulary: &Vocabulary,
        emissions: &FrameScores,
        candidates: &[Vec<Candidate>],
        gammas: RangeInclusive<f64>,
        window: f64,
    ) -> Self {
        let mut trace = Self::default();
        for (time, candidates) in candidates.iter().enumerate().skip(1) {
            let ranking = |gamma| vocabulary.rank(candidates, gamma);
            let leaders = envelope(gammas.clone(), &|gamma| ranking(gamma).next());
            let mut words = Vec::new();
            for (leader, reign) in &leaders {
                let best_rival = |gamma| ranking(gamma).find(|word| word.entry.sound != leader.entry.sound);
                words.push(*leader);
                words.extend(envelope(reign.clone(), &best_rival).into_iter().map(|(rival, _)| rival));
            }
            trace.contenders.push(in_tie_break_order(words, emissions, time));
            if time == emissions.frames() {
                // The envelope is convex, so a line comes closest to it at a corner.
                let corners = leaders
                    .iter()
                    .flat_map(|(leader, reign)| [(leader, *reign.start()), (leader, *reign.end())]);
                let close = corners.flat_map(|(leader, gamma)| {
                    ranking(gamma)
                        .take_while(move |word| word.activation(gamma) >= leader.activation(gamma) - window)
                });
                trace.finalists = in_tie_break_order(close.collect(), emissions, time);
            }
        }
        trace
    }
}

/// Splits `gammas` by which word is `best`, asking only at the ends and where two lines cross.
fn envelope<'a>(gammas: RangeInclusive<f64>, best: &impl Fn(f64) -> Option<Ranked<'a>>) -> Vec<Reign<'a>> {
    let (start, end) = (*gammas.start(), *gammas.end());
    let Some(mut current) = best(start) else { return Vec::new() };
    let mut successors: Vec<_> = (end > start).then(|| best(end)).flatten().into_iter().collect();
    let (mut reigns, mut from) = (Vec::new(), start);
    while let Some(&next) = successors.last() {
        let slope = f64::from(next.entry.log_count) - f64::from(current.entry.log_count);
        if slope <= 0.0 {
            successors.pop();
            continue;
        }
        let crossing = ((current.activation(0.0) - next.activation(0.0)) / slope).clamp(from, end);
        let is_between = |word: &Ranked| {
            current.entry.log_count < word.entry.log_count && word.entry.log_count < next.entry.log_count
        };
        match best(crossing).filter(is_between) {
            Some(between) => successors.push(between),
            None => {
                reigns.push((current, from..=crossing));
                (current, from) = (next, crossing);
                successors.pop();
            }
        }
    }
    reigns.push((current, from..=end));
    reigns
}

fn in_tie_break_order(mut words: Vec<Ranked>, emissions: &FrameScores, time: usize) -> Vec<Contender> {
    words.sort_unstable_by_key(|word| word.entry.rank);
    words.dedup_by_key(|word| word.entry.rank);
    let contender = |Ranked { entry, score, .. }: Ranked| Contender {
        word: entry.word,
        pronunciation: entry.pronunciation,
        acoustic: emissions.absolute(time, score),
        log_count: entry.log_count.into(),
    };
    words.into_iter().map(contender).collect()
}
