//! The two factorisations that training needs: pure Rust by default, LAPACK with the `lapack` feature.

use ndarray::{Array1, Array2};

#[cfg(feature = "lapack")]
#[link(name = "openblas")]
#[allow(unsafe_code, reason = "an empty block, which only names the library to link")]
unsafe extern "C" {}

/// The inverse of a symmetric matrix; `None` unless it is positive definite.
pub fn invert(matrix: &Array2<f64>) -> Option<Array2<f64>> {
    #[cfg(not(feature = "lapack"))]
    use linfa_linalg::cholesky::InverseC;
    #[cfg(feature = "lapack")]
    use ndarray_linalg::InverseC;
    matrix.invc().ok().filter(|inverse: &Array2<f64>| inverse.iter().all(|value| value.is_finite()))
}

/// A symmetric matrix's eigenvalues, largest first, and its eigenvectors as rows.
pub fn eigen(matrix: &Array2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    #[cfg(not(feature = "lapack"))]
    let (values, vectors) = linfa_linalg::eigh::Eigh::eigh(matrix).ok()?;
    #[cfg(feature = "lapack")]
    let (values, vectors): (Array1<f64>, Array2<f64>) =
        ndarray_linalg::Eigh::eigh(matrix, ndarray_linalg::UPLO::Lower).ok()?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    Some((values.select(ndarray::Axis(0), &order), vectors.t().select(ndarray::Axis(0), &order)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factors_multiply_back() {
        let matrix = ndarray::arr2(&[[4.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 6.0]]);
        let near = |a: Array2<f64>, b: Array2<f64>| (a - b).iter().all(|error| error.abs() < 1e-9);
        assert!(near(invert(&matrix).unwrap().dot(&matrix), Array2::eye(3)));
        assert!(invert(&-&matrix).is_none());
        let (values, vectors) = eigen(&matrix).unwrap();
        assert!(values[0] > values[1] && values[1] > values[2]);
        assert!(near(vectors.t().dot(&Array2::from_diag(&values)).dot(&vectors), matrix));
    }
}
