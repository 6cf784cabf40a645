//! The grammar of a master macro file: HMMs of one stream with diagonal Gaussians, and the macros they share.

use std::collections::HashMap;
use std::rc::Rc;

use diana_features::ParameterKind;
use diana_formats::{Error, Result, quoted};
use ndarray::Array2;

use super::tokens::Tokens;
use crate::{MAX_MODEL_BYTES, MAX_STATES_PER_HMM, Mixture};

const MAX_DIMENSION: usize = 512;
const MAX_GAUSSIANS_PER_STATE: usize = 4_096;

/// Everything defined so far. Later files may use the macros of earlier ones.
#[derive(Default)]
pub struct Definitions {
    pub kind: Option<ParameterKind>,
    pub dimension: Option<usize>,
    pub hmms: Vec<Definition>,
    pub mixtures: Vec<Mixture>,
    /// How many Gaussians were left out of the mixtures.
    pub collapsed: usize,
    variances: HashMap<String, Vector>,
    means: HashMap<String, Vector>,
    gaussians: HashMap<String, (Vector, Vector)>,
    states: HashMap<String, usize>,
    transitions: HashMap<String, Rc<Array2<f32>>>,
    /// Macros let a small file describe a huge model, so the size is counted as it grows.
    bytes: u64,
}

/// One `~h` macro.
pub struct Definition {
    pub name: String,
    /// Indices into [`Definitions::mixtures`].
    pub states: Vec<usize>,
    pub transitions: Rc<Array2<f32>>,
}

type Vector = Rc<[f32]>;

impl Definitions {
    pub fn read(&mut self, tokens: &mut Tokens) -> Result<()> {
        while !tokens.is_finished() {
            let letter =
                tokens.macro_type().ok_or_else(|| tokens.expected("an HTK macro such as ~o or ~h"))?;
            if letter == 'o' {
                self.options(tokens)?;
                continue;
            }
            let name = tokens.name()?;
            match letter {
                'h' => self.hmm(tokens, name)?,
                's' => define(self.state(tokens)?, name, &mut self.states, tokens)?,
                'm' => define(self.gaussian(tokens)?, name, &mut self.gaussians, tokens)?,
                'u' => define(self.vector(tokens, "MEAN")?, name, &mut self.means, tokens)?,
                'v' => define(self.variance(tokens)?, name, &mut self.variances, tokens)?,
                't' => define(self.transition_matrix(tokens)?, name, &mut self.transitions, tokens)?,
                _ => return Err(unsupported(tokens, &format!("the macro ~{}", letter.escape_debug()))),
            }
        }
        Ok(())
    }

    pub fn variance_floor(&self) -> Option<Vec<f32>> {
        self.variances.get("varFloor1").map(|floor| floor.to_vec())
    }

    fn options(&mut self, tokens: &mut Tokens) -> Result<()> {
        while let Some(keyword) = tokens.peek_keyword().filter(|key| !key.eq_ignore_ascii_case("NUMSTATES")) {
            if tokens.accept("STREAMINFO") {
                tokens.count("the number of streams", 1)?;
                self.vector_size(tokens)?;
            } else if tokens.accept("VECSIZE") {
                self.vector_size(tokens)?;
            } else if tokens.accept("HMMSETID") {
                tokens.name()?;
            } else if !tokens.accept("NULLD") && !tokens.accept("DIAGC") {
                let kind = keyword
                    .parse()
                    .map_err(|_| unsupported(tokens, &format!("the option {}", quoted(keyword))))?;
                if *self.kind.get_or_insert(kind) != kind {
                    return Err(tokens.error(format!("the kind {kind} differs from the one given earlier")));
                }
                tokens.accept(keyword);
            }
        }
        Ok(())
    }

    fn hmm(&mut self, tokens: &mut Tokens, name: String) -> Result<()> {
        tokens.expect("BEGINHMM")?;
        if tokens.peek_keyword().is_none() && tokens.macro_type() != Some('o') {
            return Err(tokens.expected("<NUMSTATES>"));
        }
        self.options(tokens)?;
        tokens.expect("NUMSTATES")?;
        let size = tokens.count("the number of states", MAX_STATES_PER_HMM + 2)?;
        let mut states = vec![None; size.saturating_sub(2)];
        while tokens.accept("STATE") {
            let number = tokens.count("the state's number", size)?;
            let slot = states.get_mut(number.wrapping_sub(2)).filter(|slot| slot.is_none());
            let slot =
                slot.ok_or_else(|| tokens.error(format!("state {number} is repeated or not emitting")))?;
            *slot = Some(self.state(tokens)?);
        }
        let transitions = self.transition_matrix(tokens)?;
        let states = states.into_iter().collect::<Option<_>>().filter(|_| transitions.nrows() == size);
        let mismatch = || format!("the states or transitions of {} don't fit its <NUMSTATES>", quoted(&name));
        let states = states.ok_or_else(|| tokens.error(mismatch()))?;
        self.hmms.push(Definition { name, states, transitions });
        tokens.expect("ENDHMM")
    }

    fn state(&mut self, tokens: &mut Tokens) -> Result<usize> {
        if let Some(state) = referred('s', &self.states, tokens)? {
            return Ok(state);
        }
        let declared = match tokens.accept("NUMMIXES") {
            true => tokens.count("the number of Gaussians", MAX_GAUSSIANS_PER_STATE)?,
            false => 1,
        };
        if tokens.accept("STREAM") {
            tokens.count("the stream's number", 1)?;
        }
        // HTK leaves out Gaussians whose weight fell to nothing, so numbers may be skipped.
        let (mut weights, mut gaussians) = (Vec::new(), Vec::new());
        while weights.len() < declared && tokens.accept("MIXTURE") {
            tokens.count("the Gaussian's number", declared)?;
            weights.push(tokens.number()?);
            gaussians.push(self.gaussian(tokens)?);
        }
        if weights.is_empty() {
            weights.push(1.0);
            gaussians.push(self.gaussian(tokens)?);
        }
        let (listed, dimension) = (weights.len(), gaussians[0].0.len());
        let usable =
            weights.into_iter().zip(gaussians).filter(|(weight, gaussian)| !is_collapsed(*weight, gaussian));
        let (weights, gaussians): (Vec<f32>, Vec<_>) = usable.unzip();
        self.collapsed += listed - weights.len();
        let shape = (weights.len(), dimension);
        self.bytes += (2 * size_of::<f32>() * shape.0 * shape.1) as u64;
        if self.bytes > MAX_MODEL_BYTES / 4 {
            return Err(tokens.error("the model has more than the limit of 256 MB of Gaussians"));
        }
        let means = Array2::from_shape_fn(shape, |(gaussian, at)| gaussians[gaussian].0[at]);
        let variances = Array2::from_shape_fn(shape, |(gaussian, at)| gaussians[gaussian].1[at]);
        let mixture = Mixture { weights, means, variances };
        if !mixture.is_valid(shape.1) {
            return Err(tokens.error("the state that ends here has a weight, mean or variance out of range"));
        }
        self.mixtures.push(mixture);
        Ok(self.mixtures.len() - 1)
    }

    fn gaussian(&mut self, tokens: &mut Tokens) -> Result<(Vector, Vector)> {
        if let Some(gaussian) = referred('m', &self.gaussians, tokens)? {
            return Ok(gaussian);
        }
        if tokens.accept("RCLASS") {
            tokens.number()?;
        }
        let mean = referred('u', &self.means, tokens)?.map_or_else(|| self.vector(tokens, "MEAN"), Ok)?;
        let variance = self.variance(tokens)?;
        // The constant follows from the variances.
        if tokens.accept("GCONST") {
            tokens.number()?;
        }
        Ok((mean, variance))
    }

    fn variance(&mut self, tokens: &mut Tokens) -> Result<Vector> {
        if tokens.accept("INVCOVAR") || tokens.accept("LLTCOVAR") {
            return Err(unsupported(tokens, "a full covariance"));
        }
        referred('v', &self.variances, tokens)?.map_or_else(|| self.vector(tokens, "VARIANCE"), Ok)
    }

    fn vector(&mut self, tokens: &mut Tokens, keyword: &str) -> Result<Vector> {
        tokens.expect(keyword)?;
        let size = self.vector_size(tokens)?;
        tokens.numbers(size).map(Vector::from)
    }

    fn vector_size(&mut self, tokens: &mut Tokens) -> Result<usize> {
        let size = tokens.count("the vector's size", MAX_DIMENSION)?;
        match *self.dimension.get_or_insert(size) {
            usual if usual == size => Ok(size),
            usual => {
                Err(tokens.error(format!("this vector has {size} numbers, and those before it have {usual}")))
            }
        }
    }

    fn transition_matrix(&self, tokens: &mut Tokens) -> Result<Rc<Array2<f32>>> {
        if let Some(matrix) = referred('t', &self.transitions, tokens)? {
            return Ok(matrix);
        }
        tokens.expect("TRANSP")?;
        let size = tokens.count("the number of states", MAX_STATES_PER_HMM + 2)?;
        let values = tokens.numbers(size * size)?;
        Ok(Rc::new(Array2::from_shape_fn((size, size), |(from, to)| values[from * size + to])))
    }
}

/// Training without a variance floor shrinks some Gaussians onto a single frame. They match no other frame, and
/// scoring them in single precision would give noise.
fn is_collapsed(weight: f32, (mean, variance): &(Vector, Vector)) -> bool {
    let sharpness =
        mean.iter().zip(variance.iter()).map(|(mean, variance)| (mean * mean).max(1e-5) / variance);
    weight == 0.0 || sharpness.sum::<f32>() > 1e6
}

fn define<T>(value: T, name: String, macros: &mut HashMap<String, T>, tokens: &Tokens) -> Result<()> {
    if macros.contains_key(&name) {
        let cause = format!("the macro {} is defined twice", quoted(&name));
        return Err(tokens.error(cause).remedy("Give the files of one model, each once."));
    }
    macros.insert(name, value);
    Ok(())
}

/// The value of the macro that comes next, if one of this type does.
fn referred<T: Clone>(letter: char, macros: &HashMap<String, T>, tokens: &mut Tokens) -> Result<Option<T>> {
    let Some(name) = tokens.reference(letter)? else { return Ok(None) };
    let undefined = || {
        let cause = format!("the macro ~{letter} {} is used before it is defined", quoted(&name));
        tokens.error(cause).remedy("Give the file of macros first, as in `macros hmmdefs`.")
    };
    macros.get(&name).cloned().map(Some).ok_or_else(undefined)
}

fn unsupported(tokens: &Tokens, what: &str) -> Error {
    let remedy = "Models need one stream of MFCC or PLP features, diagonal covariances and no transforms.";
    tokens.error(format!("{what} is not supported")).remedy(remedy)
}
