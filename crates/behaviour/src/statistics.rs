//! Means, correlations and small least-squares regressions. Each is `None` where it is undefined, never NaN.

use linfa_linalg::cholesky::Cholesky;
use linfa_linalg::triangular::{SolveTriangular, UPLO};
use ndarray::{Array1, Array2};

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The sample standard deviation, with n − 1 in the denominator.
pub fn standard_deviation(values: &[f64]) -> Option<f64> {
    let deviations = centred(values)?;
    (values.len() > 1).then(|| (deviations.dot(&deviations) / (values.len() - 1) as f64).sqrt())
}

/// Pearson's r, or `None` if either variable is constant.
pub fn correlation(x: &[f64], y: &[f64]) -> Option<f64> {
    let (x, y) = (unit_length(x)?.0, unit_length(y)?.0);
    Some(x.dot(&y).clamp(-1.0, 1.0))
}

/// The root-mean-square difference between paired values.
pub fn rmse(x: &[f64], y: &[f64]) -> Option<f64> {
    assert_eq!(x.len(), y.len(), "values must be paired");
    mean(&x.iter().zip(y).map(|(x, y)| (x - y).powi(2)).collect::<Vec<_>>()).map(f64::sqrt)
}

/// An ordinary least-squares fit with an intercept.
#[derive(Clone, Debug, PartialEq)]
pub struct Regression {
    pub intercept: f64,
    /// One for each predictor, in their order.
    pub slopes: Vec<f64>,
}

impl Regression {
    /// Regresses `outcome` on `predictors`, each a column. `None` if one is constant or they are collinear.
    pub fn fit(predictors: &[&[f64]], outcome: &[f64]) -> Option<Self> {
        let columns = predictors.iter().map(|column| unit_length(column)).collect::<Option<Vec<_>>>()?;
        let count = columns.len();
        let correlations = Array2::from_shape_fn((count, count), |(i, j)| columns[i].0.dot(&columns[j].0));
        let deviations = centred(outcome)?;
        let products: Array1<f64> = columns.iter().map(|(column, _)| column.dot(&deviations)).collect();
        let weights = invert_positive_definite(&correlations)?.dot(&products);
        let slopes: Vec<f64> =
            weights.iter().zip(&columns).map(|(weight, (_, length))| weight / length).collect();
        let means = predictors.iter().map(|column| mean(column)).collect::<Option<Vec<_>>>()?;
        let through_origin = Self { intercept: 0.0, slopes };
        Some(Self { intercept: mean(outcome)? - through_origin.predict(&means), ..through_origin })
    }

    /// The fitted outcome for one value of each predictor.
    pub fn predict(&self, predictors: &[f64]) -> f64 {
        self.intercept + self.slopes.iter().zip(predictors).map(|(slope, x)| slope * x).sum::<f64>()
    }
}

/// The inverse of a symmetric matrix, or `None` if it is not clearly positive definite.
pub(crate) fn invert_positive_definite(matrix: &Array2<f64>) -> Option<Array2<f64>> {
    const SMALLEST_PIVOT: f64 = 1e-10;
    let root = matrix.cholesky().ok()?;
    if !root.diag().iter().zip(matrix.diag()).all(|(pivot, entry)| pivot * pivot > SMALLEST_PIVOT * entry) {
        return None;
    }
    let inverse_root = root.solve_triangular(&Array2::eye(matrix.nrows()), UPLO::Lower).ok()?;
    Some(inverse_root.t().dot(&inverse_root))
}

fn centred(values: &[f64]) -> Option<Array1<f64>> {
    let mean = mean(values)?;
    Some(values.iter().map(|value| value - mean).collect())
}

/// The deviations from the mean scaled to length 1, and the length that they had.
fn unit_length(values: &[f64]) -> Option<(Array1<f64>, f64)> {
    let deviations = centred(values)?;
    let length = deviations.dot(&deviations).sqrt();
    let varies = values.iter().any(|&value| value != values[0]);
    (varies && length.is_normal()).then(|| (deviations / length, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correlation_matches_a_worked_example_and_is_undefined_for_a_constant() {
        let x = [1.0, 2.0, 3.0, 4.0, 5.0];
        assert!((correlation(&x, &[2.0, 1.0, 4.0, 3.0, 5.0]).unwrap() - 0.8).abs() < 1e-12);
        assert_eq!(correlation(&x, &[0.1; 5]), None);
        assert_eq!(correlation(&[], &[]), None);
    }

    #[test]
    fn regression_recovers_a_plane_and_refuses_collinear_predictors() {
        let (x, y) = ([100.0, 200.0, 300.0, 450.0, 500.0], [2.0, 1.0, 4.0, 3.0, 9.0]);
        let outcome: Vec<f64> = x.iter().zip(y).map(|(x, y)| 7.0 + 0.3 * x - 19.0 * y).collect();
        let fit = Regression::fit(&[&x, &y], &outcome).unwrap();
        assert!(rmse(&[fit.intercept, fit.slopes[0], fit.slopes[1]], &[7.0, 0.3, -19.0]).unwrap() < 1e-9);
        assert_eq!(Regression::fit(&[&x, &x.map(|x| 3.0 * x + 1.0)], &outcome), None);
    }
}
