//! The model file.
//!
//! In order: the 8 bytes `DIANAMDL`; the format version and the header's length, as 32-bit integers; a JSON
//! header; each mixture's weights, means and variances as 32-bit floats; the monophones, if any, as a model
//! file of their own; a CRC-32 of all that. Numbers are
//! little-endian. The Gaussians stay out of the JSON because parsing them would take longer than decoding a word.

use std::path::{Path, PathBuf};

use diana_features::FrontEnd;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{HmmSet, Mixture, Model};

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_MODEL_BYTES: u64 = 1 << 30;
const MAGIC: &[u8; 8] = b"DIANAMDL";

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ModelFileError {
    pub path: PathBuf,
    pub fault: ModelFault,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelFault {
    #[error("can't read the model: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("this is not a diana model. Convert an HTK model first, with `diana model import`")]
    NotAModel,
    #[error(
        "the model has format version {0}, and this diana reads up to {FORMAT_VERSION}. Install a newer diana"
    )]
    Newer(u32),
    #[error("the file is larger than the limit of 1 GB for a model")]
    TooLarge,
    #[error("the model is damaged: {0}. Copy it again, or make it again")]
    Damaged(String),
}

#[derive(Serialize, Deserialize)]
struct Header {
    history: Vec<String>,
    defaults: serde_json::Map<String, serde_json::Value>,
    front_end: FrontEnd,
    hmms: HmmSet,
    variance_floor: Vec<f32>,
    phone_bigram: Option<Array2<f32>>,
    gaussians: Vec<u16>,
    canonical_gaussians: Option<Vec<u16>>,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self, ModelFileError> {
        let read = || match std::fs::metadata(path)?.len() {
            ..=MAX_MODEL_BYTES => Self::from_bytes(&std::fs::read(path)?),
            _ => Err(ModelFault::TooLarge),
        };
        read().map_err(|fault| ModelFileError { path: path.to_owned(), fault })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFault> {
        Self::parse(bytes, false)
    }

    fn parse(bytes: &[u8], is_nested: bool) -> Result<Self, ModelFault> {
        let cut_off = || ModelFault::Damaged("it ends too soon".to_owned());
        let rest = bytes.strip_prefix(MAGIC).ok_or(ModelFault::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        let version = u32::from_le_bytes(*version);
        if version > FORMAT_VERSION {
            return Err(ModelFault::Newer(version));
        }
        let (rest, checksum) = rest.split_last_chunk().ok_or_else(cut_off)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(ModelFault::Damaged("its contents don't match their checksum".to_owned()));
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
        let (header, rest) =
            rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut_off)?;
        let header: Header =
            serde_json::from_slice(header).map_err(|fault| ModelFault::Damaged(fault.to_string()))?;
        header.front_end.validate().map_err(|fault| ModelFault::Damaged(fault.to_string()))?;

        let mut floats = rest.as_chunks().0;
        let mut mixtures = |sizes: &[u16]| {
            let dimension = header.front_end.dimension();
            let mixtures =
                sizes.iter().map(|&gaussians| take_mixture(&mut floats, gaussians.into(), dimension));
            mixtures.collect::<Option<Vec<_>>>().ok_or_else(cut_off)
        };
        let model = Self {
            mixtures: mixtures(&header.gaussians)?,
            canonical: header.canonical_gaussians.as_deref().map(mixtures).transpose()?,
            monophones: match &rest[rest.len() - rest.len() % 4 - 4 * floats.len()..] {
                [] => None,
                _ if is_nested => return Err(ModelFault::Damaged("it goes on too long".to_owned())),
                nested => Some(Box::new(Self::parse(nested, true)?)),
            },
            front_end: header.front_end,
            hmms: header.hmms,
            variance_floor: header.variance_floor,
            phone_bigram: header.phone_bigram,
            defaults: header.defaults,
            history: header.history,
        };
        model.validate().map_err(ModelFault::Damaged)?;
        Ok(model)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes =
            |mixtures: &[Mixture]| mixtures.iter().map(|mixture| mixture.gaussians() as u16).collect();
        let header = Header {
            history: self.history.clone(),
            defaults: self.defaults.clone(),
            front_end: self.front_end.clone(),
            hmms: self.hmms.clone(),
            variance_floor: self.variance_floor.clone(),
            phone_bigram: self.phone_bigram.clone(),
            gaussians: sizes(&self.mixtures),
            canonical_gaussians: self.canonical.as_deref().map(sizes),
        };
        let header = serde_json::to_vec(&header).expect("every key of the header is a string");
        let mut bytes =
            [MAGIC, &FORMAT_VERSION.to_le_bytes()[..], &(header.len() as u32).to_le_bytes(), &header]
                .concat();
        for mixture in self.mixtures.iter().chain(self.canonical.iter().flatten()) {
            for float in mixture.weights.iter().chain(&mixture.means).chain(&mixture.variances) {
                bytes.extend_from_slice(&float.to_le_bytes());
            }
        }
        bytes.extend(self.monophones.iter().flat_map(|monophones| monophones.to_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

fn take_mixture(floats: &mut &[[u8; 4]], gaussians: usize, dimension: usize) -> Option<Mixture> {
    let mut take = |count| Some(floats.split_off(..count)?.iter().copied().map(f32::from_le_bytes).collect());
    let shape = (gaussians, dimension);
    Some(Mixture {
        weights: take(gaussians)?,
        means: Array2::from_shape_vec(shape, take(gaussians * dimension)?).ok()?,
        variances: Array2::from_shape_vec(shape, take(gaussians * dimension)?).ok()?,
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::tests::random_model;

    #[test]
    fn a_model_comes_back_whole_and_any_damage_is_noticed() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(4);
        let mut model = random_model(&mut random);
        model.canonical = Some(random_model(&mut random).mixtures);
        model.monophones = Some(Box::new(random_model(&mut random)));
        model.history.push("made for a test".to_owned());
        let bytes = model.to_bytes();
        assert_eq!(Model::from_bytes(&bytes).unwrap(), model);
        for _ in 0..200 {
            let place = random.random_range(0..bytes.len());
            assert!(Model::from_bytes(&bytes[..place]).is_err());
            let mut flipped = bytes.clone();
            flipped[place] ^= 1 << random.random_range(0..8);
            assert!(Model::from_bytes(&flipped).is_err());
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        let newer = [&MAGIC[..], &(FORMAT_VERSION + 1).to_le_bytes()].concat();
        assert!(Model::from_bytes(&newer).unwrap_err().to_string().contains("Install a newer diana"));
    }
}
