//! Uncertainty among competitors, in nats. By the Hick-Hyman law, choice time is proportional to it.

/// `ln(words + 3^phones)`: the paper guesses that each phone leaves three pseudowords in the running.
pub fn words_and_pseudowords(words: usize, phones: usize) -> f64 {
    // In this form a long string of phones cannot overflow.
    phones as f64 * 3f64.ln() + (words as f64 / 3f64.powi(phones as i32)).ln_1p()
}

/// The entropy of competitors whose probabilities are proportional to `exp(−scale · gap)`.
/// Each level is a gap, and the number of competitors that have it.
pub fn entropy(levels: impl Iterator<Item = (f64, f64)> + Clone, scale: f64) -> f64 {
    /// A competitor this many nats behind has no effect on the digits that are reported.
    const NEGLIGIBLE: f64 = 20.0;
    let least = levels.clone().map(|(gap, _)| gap).fold(f64::INFINITY, f64::min);
    let (mut total, mut weighted) = (0.0, 0.0);
    for (gap, count) in levels {
        let surprise = scale * (gap - least);
        if surprise < NEGLIGIBLE {
            let weight = count * (-surprise).exp();
            total += weight;
            weighted += weight * surprise;
        }
    }
    if total > 0.0 { f64::ln(total) + weighted / total } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms() {
        assert!((words_and_pseudowords(5, 3) - 32f64.ln()).abs() < 1e-12);
        assert!((words_and_pseudowords(5, 900) - 900.0 * 3f64.ln()).abs() < 1e-9);
        assert!((entropy([(7.0, 1.0); 4].into_iter(), 0.1) - 4f64.ln()).abs() < 1e-12);
        let half_and_two_quarters = [(0.0, 1.0), (2f64.ln(), 2.0)];
        assert!((entropy(half_and_two_quarters.into_iter(), 1.0) - 1.5 * 2f64.ln()).abs() < 1e-12);
    }
}
