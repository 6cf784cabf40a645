//! The JSON file in which `fit` leaves parameters for `simulate`.

use std::path::Path;

use diana_formats::{Error, Result, read_text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const FORMAT_VERSION: u32 = 1;

/// A section for each decision rule that it has parameters for, as a model's `defaults` have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterFile {
    format_version: u32,
    #[serde(flatten)]
    pub sections: Map<String, Value>,
}

impl ParameterFile {
    /// The section that holds any of DIANA's [`Parameters`](crate::Parameters).
    pub const DIANA: &str = "diana";
    /// The section for the Bayesian listener's [`Parameters`](crate::bayes::Parameters).
    pub const BAYES: &str = "bayes";
    /// The section that says how the parameters were found. No command reads it.
    pub const FIT: &str = "fit";

    pub fn new<'a>(sections: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let sections = sections.into_iter().map(|(name, section)| (name.to_owned(), section));
        Self { format_version: FORMAT_VERSION, sections: sections.collect() }
    }

    /// Reads one section of the file at `path`.
    pub fn read_section(path: &Path, name: &str) -> Result<Value> {
        let example = format!(r#"A parameter file looks like {{"format_version": 1, "{name}": {{…}}}}."#);
        let mut file: Self = serde_json::from_str(&read_text(path)?).map_err(|error| {
            Error::new(path, format!("this is not a parameter file: {error}")).remedy(&example)
        })?;
        if file.format_version > FORMAT_VERSION {
            let cause = format!(
                "its format version is {}, and this diana reads up to {FORMAT_VERSION}",
                file.format_version
            );
            return Err(Error::new(path, cause).remedy("Install a newer diana."));
        }
        let missing = || {
            Error::new(path, format!("it has no parameters for the decision rule \"{name}\"")).remedy(example)
        };
        file.sections.remove(name).ok_or_else(missing)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("JSON values can be written") + "\n"
    }
}
