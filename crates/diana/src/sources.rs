//! Loads the model, lexicon and counts that a user names, or else the bundled ones.

use std::path::Path;

use diana_acoustic::Model;
use diana_formats::Error;
use diana_lexicon::{Frequencies, Lexicon};

use crate::bundled;

/// Where a listener's knowledge comes from. The default is all bundled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources<'a> {
    pub model: Option<&'a Path>,
    /// A file, or the name of a bundled lexicon.
    pub lexicon: Option<&'a Path>,
    /// Without it, a lexicon keeps its own counts if it has any, and gets the bundled ones otherwise.
    pub frequencies: Option<&'a Path>,
}

impl Sources<'_> {
    /// The model, and the lexicon with its counts, loaded side by side.
    pub fn load(self) -> Result<(Model, Lexicon), Error> {
        let (lexicon, (model, frequencies)) = rayon::join(
            || load_lexicon(self.lexicon.unwrap_or(Path::new(bundled::ENGLISH))),
            || (load_model(self.model), load_frequencies(self.frequencies)),
        );
        let (model, lexicon, frequencies) = (model?, lexicon?, frequencies?);
        if self.frequencies.is_none() && lexicon.has_counts() {
            return Ok((model, lexicon));
        }
        let lexicon = lexicon.with_counts(|word| frequencies.count(word));
        match self.frequencies {
            Some(path) if !lexicon.has_counts() => {
                let cause = format!("none of its words is in the lexicon {}", lexicon.source());
                Err(Error::new(path, cause).remedy("Check that the two spell their words alike."))
            }
            _ => Ok((model, lexicon)),
        }
    }
}

pub fn load_model(path: Option<&Path>) -> Result<Model, Error> {
    path.map_or_else(
        || Ok(bundled::model()),
        |path| Model::read(path).map_err(|error| Error::new(path, error.fault.to_string())),
    )
}

/// Reads the file `name`, or if there is none, the bundled lexicon of that name.
pub fn load_lexicon(name: &Path) -> Result<Lexicon, Error> {
    let bundled = name.to_str().filter(|_| !name.is_file()).and_then(bundled::lexicon);
    match bundled {
        Some(lexicon) => Ok(lexicon),
        None if name.extension().is_none() && !name.exists() => {
            Err(Error::new(name, "there is no such lexicon").remedy(format!(
                "Name a file, or a bundled one: {} or {}.",
                bundled::ENGLISH,
                bundled::CMUDICT
            )))
        }
        None => Lexicon::read(name),
    }
}

pub fn load_frequencies(path: Option<&Path>) -> Result<Frequencies, Error> {
    path.map_or_else(|| Ok(bundled::frequencies()), Frequencies::read)
}
