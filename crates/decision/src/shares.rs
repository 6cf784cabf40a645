//! Thresholds chosen to give a wanted share of responses, as the paper chose its own.

use crate::{Evidence, Parameters};

/// The least θ_lb that takes `share` of the stimuli for words. `None` if no word fits any of them.
pub fn theta_lb_for<'a>(share: f64, stimuli: impl IntoIterator<Item = &'a Evidence>) -> Option<f64> {
    let mut differences: Vec<f64> = stimuli.into_iter().map(Evidence::difference).collect();
    differences.sort_by(f64::total_cmp);
    let accepted = count_of(share, differences.len());
    differences[..accepted].iter().copied().rfind(|difference| difference.is_finite())
}

/// The largest θ_wc at which `share` of the "word" responses come early. `None` if none can.
pub fn theta_wc_for<'a>(
    share: f64,
    stimuli: impl IntoIterator<Item = &'a Evidence>,
    parameters: &Parameters,
) -> Option<f64> {
    let races = stimuli.into_iter().map(|evidence| evidence.race(parameters.gamma));
    let accepted = races.filter(|race| race.decide(parameters).is_word);
    let mut leads: Vec<f64> = accepted.map(|race| race.largest_lead().unwrap_or(0.0)).collect();
    leads.sort_by(|a, b| b.total_cmp(a));
    // At zero, a tie would be a win.
    leads[..count_of(share, leads.len())].iter().copied().rfind(|&lead| lead > 0.0)
}

fn count_of(share: f64, total: usize) -> usize {
    ((share * total as f64 - 1e-9).ceil() as usize).max(1).min(total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decision::tests::evidence_from;

    #[test]
    fn thresholds_give_the_shares_asked_for() {
        let parameters = Parameters { theta_lb: 80.0, ..Parameters::default() };
        let stimulus =
            |n: u8| evidence_from(&[[0.0, n.into(), 999.0], [n.into(), 999.0, 999.0]], 2, 0.0, &parameters);
        let stimuli: Vec<Evidence> = (1..=100).map(stimulus).collect();
        assert_eq!(theta_lb_for(0.92, &stimuli), Some(92.0));
        assert_eq!(theta_wc_for(0.25, &stimuli, &parameters), Some(61.0));
    }
}
