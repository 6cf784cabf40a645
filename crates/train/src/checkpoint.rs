//! The state of a training run after a step, saved so that an interrupted run goes on from there.
//!
//! The file is a line that marks it as ours, a line of JSON, and then a model file.

use std::path::{Path, PathBuf};

use diana_acoustic::Model;
use diana_formats::Output;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::transform::Affine;

pub struct Checkpoint {
    path: PathBuf,
}

pub(crate) struct Stage {
    pub steps_done: usize,
    pub speaker_transforms: Vec<Affine>,
    pub model: Model,
}

#[derive(Serialize, Deserialize)]
struct Header {
    inputs: String,
    steps_done: usize,
    speaker_transforms: Vec<Affine>,
}

const MARK: &[u8] = b"diana training checkpoint\n";

impl Checkpoint {
    /// The checkpoint of the run that will write `model`.
    pub fn beside(model: &Path) -> Self {
        Self { path: model.with_added_extension("checkpoint") }
    }

    /// Call once the model is safely written. A checkpoint that stays is harmless, so failure is ignored.
    pub fn remove(self) {
        let _ = std::fs::remove_file(self.path);
    }

    /// The saved stage, if there is a whole one and it was made from `inputs`.
    pub(crate) fn load(&self, inputs: &str) -> Result<Option<Stage>, Error> {
        if !self.path.exists() {
            return Ok(None);
        }
        let bytes =
            std::fs::read(&self.path).map_err(|error| diana_formats::Error::io(&self.path, &error))?;
        let Some(bytes) = bytes.strip_prefix(MARK) else {
            let error = diana_formats::Error::new(
                &self.path,
                "training keeps its progress under this name, and the file there is something else",
            );
            return Err(error.remedy("Move it, or give the model another name.").into());
        };
        let parse = || {
            let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
            let header: Header = serde_json::from_slice(parts.next()?).ok()?;
            let model = Model::from_bytes(parts.next().filter(|_| header.inputs == inputs)?).ok()?;
            Some(Stage {
                steps_done: header.steps_done,
                speaker_transforms: header.speaker_transforms,
                model,
            })
        };
        Ok(parse())
    }

    pub(crate) fn save(&self, inputs: &str, stage: &Stage) -> Result<(), Error> {
        let header = Header {
            inputs: inputs.to_owned(),
            steps_done: stage.steps_done,
            speaker_transforms: stage.speaker_transforms.clone(),
        };
        let header = serde_json::to_vec(&header).expect("the header has no maps");
        Ok(Output::new(&self.path, &[] as &[PathBuf])?
            .write(&[MARK, &header, b"\n", &stage.model.to_bytes()].concat())?)
    }
}
