//! The reader's parameters: the seven of Norris's Table 3, and those that his text leaves open.

use std::fmt;
use std::str::FromStr;

use diana_behaviour::{Thresholds, log_odds};
use serde::{Deserialize, Serialize};

/// How the reader comes by the standard deviation of its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SamplingNoise {
    /// It knows the trial's value, as in the paper's footnote.
    Known,
    /// It estimates one for each letter feature from the samples so far (A2).
    Estimated,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    /// The P(word) at which to respond "word".
    pub yes: f64,
    /// The P(word) at which to respond "nonword".
    pub no: f64,
    /// The standard deviation of `sigma` across trials ("SDSD").
    pub sigma_sd: f64,
    /// The width of the uniform range of the starting P(word), centred on 0.5 ("bias noise").
    pub bias_range: f64,
    pub non_decision_ms: f64,
    /// The width of the non-decision time's uniform range ("start noise").
    pub non_decision_range_ms: f64,
    /// "Slope".
    pub ms_per_sample: f64,
    /// The share of the nonword prior that lies on strings one letter away from a word. The rest is uniform.
    pub near_share: f64,
    /// The standard deviation of each word's ln frequency across trials.
    pub frequency_sd: f64,
    /// A word is forgotten for one trial when noise of this standard deviation takes its ln frequency below 0.
    pub retrieval_sd: f64,
    /// The probability that a nonword is taken, for one trial, to be a word with a count of zero.
    pub false_words: f64,
    /// A word's prior is proportional to its count plus one, raised to this power.
    pub frequency_power: f64,
    /// The standard deviation of the noise in one sample.
    pub sigma: f64,
    /// The probability at which a word is named, in identification.
    pub identify: f64,
    pub noise: SamplingNoise,
}

impl Default for Parameters {
    /// Round values near the fit to words among pseudowords, moved to suit the British Lexicon Project's items.
    fn default() -> Self {
        Self {
            yes: 0.997,
            no: 0.0005,
            sigma_sd: 0.6,
            bias_range: 0.0,
            non_decision_ms: 425.0,
            non_decision_range_ms: 90.0,
            ms_per_sample: 1.7,
            near_share: 0.03,
            frequency_sd: 0.0,
            retrieval_sd: 2.0,
            false_words: 0.05,
            frequency_power: 1.0,
            sigma: 3.0,
            identify: 0.95,
            noise: SamplingNoise::Known,
        }
    }
}

/// The name of a numerical parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter(usize);

/// A parameter's name, its limits, and its place in [`Parameters`].
type Entry = (&'static str, f64, f64, fn(&mut Parameters) -> &mut f64);

const TABLE: [Entry; 14] = [
    ("yes", 0.5, 0.9999, |all| &mut all.yes),
    ("no", 0.0001, 0.5, |all| &mut all.no),
    ("sigma_sd", 0.0, 10.0, |all| &mut all.sigma_sd),
    ("bias_range", 0.0, 0.99, |all| &mut all.bias_range),
    ("non_decision_ms", 0.0, 5000.0, |all| &mut all.non_decision_ms),
    ("non_decision_range_ms", 0.0, 5000.0, |all| &mut all.non_decision_range_ms),
    ("ms_per_sample", 0.001, 100.0, |all| &mut all.ms_per_sample),
    ("near_share", 0.0, 0.999, |all| &mut all.near_share),
    ("frequency_sd", 0.0, 6.0, |all| &mut all.frequency_sd),
    ("frequency_power", 0.0, 2.0, |all| &mut all.frequency_power),
    ("retrieval_sd", 0.0, 6.0, |all| &mut all.retrieval_sd),
    ("false_words", 0.0, 0.5, |all| &mut all.false_words),
    ("sigma", 0.1, 20.0, |all| &mut all.sigma),
    ("identify", 0.5, 0.9999, |all| &mut all.identify),
];

impl Parameter {
    pub(crate) const YES: Self = Self(0);
    pub(crate) const NO: Self = Self(1);
    pub(crate) const SIGMA_SD: Self = Self(2);
    pub(crate) const BIAS_RANGE: Self = Self(3);
    pub(crate) const NON_DECISION: Self = Self(4);
    pub(crate) const NON_DECISION_RANGE: Self = Self(5);
    pub(crate) const MS_PER_SAMPLE: Self = Self(6);
    pub(crate) const NEAR_SHARE: Self = Self(7);
    pub(crate) const FREQUENCY_SD: Self = Self(8);
    pub(crate) const FREQUENCY_POWER: Self = Self(9);
    pub(crate) const RETRIEVAL_SD: Self = Self(10);
    pub(crate) const FALSE_WORDS: Self = Self(11);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    pub(crate) fn limits(self) -> (f64, f64) {
        (TABLE[self.0].1, TABLE[self.0].2)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(TABLE[self.0].0)
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let place = TABLE.iter().position(|entry| entry.0 == name.replace('-', "_"));
        place
            .map(Self)
            .ok_or_else(|| format!("\"{name}\" is not one of {}", TABLE.map(|entry| entry.0).join(", ")))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidParameters {
    #[error("{0} is {1}, but must be between {low} and {high}", low = .0.limits().0, high = .0.limits().1)]
    OutOfRange(Parameter, f64),
    #[error("non_decision_range_ms cannot be more than twice non_decision_ms")]
    NegativeTime,
}

impl Parameters {
    pub fn get(mut self, parameter: Parameter) -> f64 {
        *TABLE[parameter.0].3(&mut self)
    }

    pub fn set(&mut self, parameter: Parameter, value: f64) {
        *TABLE[parameter.0].3(self) = value;
    }

    pub fn check(&self) -> Result<(), InvalidParameters> {
        for parameter in Parameter::all() {
            let (value, (low, high)) = (self.get(parameter), parameter.limits());
            if !(low..=high).contains(&value) {
                return Err(InvalidParameters::OutOfRange(parameter, value));
            }
        }
        if self.non_decision_range_ms > 2.0 * self.non_decision_ms {
            return Err(InvalidParameters::NegativeTime);
        }
        Ok(())
    }

    pub(crate) fn thresholds(&self) -> Thresholds {
        Thresholds { yes: log_odds(self.yes), no: log_odds(self.no) }
    }
}

#[cfg(test)]
impl Parameters {
    /// A reader with nothing but sampling noise, whose behaviour has closed forms.
    pub(crate) fn ideal() -> Self {
        let noiseless = Self { sigma_sd: 0.0, bias_range: 0.0, frequency_sd: 0.0, ..Self::default() };
        Self { retrieval_sd: 0.0, false_words: 0.0, frequency_power: 1.0, ..noiseless }
    }
}
