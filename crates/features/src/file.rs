//! Frames as files for other programs: HTK's parameter files and NumPy's `.npy`.

use ndarray::{Array2, ArrayView2};

use crate::ParameterKind;

/// 10 ms in HTK's unit of 100 ns.
const HTK_FRAME_PERIOD: u32 = 100_000;

/// An uncompressed HTK parameter file.
pub fn to_htk_file(frames: ArrayView2<f32>, kind: ParameterKind) -> Vec<u8> {
    let header = [
        &(frames.nrows() as u32).to_be_bytes()[..],
        &HTK_FRAME_PERIOD.to_be_bytes(),
        &(4 * frames.ncols() as u16).to_be_bytes(),
        &kind.code().to_be_bytes(),
    ];
    with_values(header.concat(), frames, f32::to_be_bytes)
}

/// The frames of an uncompressed HTK parameter file; `None` if its size doesn't fit its header.
pub fn from_htk_file(bytes: &[u8]) -> Option<Array2<f32>> {
    let (&[a, b, c, d, _, _, _, _, high, low, _, _], values) = bytes.split_first_chunk::<12>()?;
    let shape = (u32::from_be_bytes([a, b, c, d]) as usize, usize::from(u16::from_be_bytes([high, low]) / 4));
    Array2::from_shape_vec(shape, values.as_chunks().0.iter().copied().map(f32::from_be_bytes).collect()).ok()
}

/// A NumPy array of 32-bit floats, frames × coefficients.
pub fn to_npy_file(frames: ArrayView2<f32>) -> Vec<u8> {
    // With the 10 bytes before it, the description ends on the 64-byte boundary that the format asks for.
    const WIDTH: usize = 117;
    let description = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {:?}}}", frames.dim());
    let description = format!("{description:WIDTH$}\n");
    let header =
        [&b"\x93NUMPY\x01\x00"[..], &(description.len() as u16).to_le_bytes(), description.as_bytes()];
    with_values(header.concat(), frames, f32::to_le_bytes)
}

fn with_values(mut bytes: Vec<u8>, frames: ArrayView2<f32>, encode: impl Fn(f32) -> [u8; 4]) -> Vec<u8> {
    let frames = frames.as_standard_layout();
    bytes.extend(frames.as_slice().expect("the layout is standard").iter().flat_map(|&value| encode(value)));
    bytes
}
