//! Estimating affine transforms row by row, which MLLR, fMLLR and MLLT have in common.
//!
//! With diagonal Gaussians each of them maximises `Σᵢ (wᵢ·kᵢ − ½ wᵢ Gᵢ wᵢ)` over the rows `wᵢ` of `[A b]`.
//! A transform of the features, not the means, adds the Jacobian `count · ln |det A|` (Gales 1998).

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use crate::linalg::invert;

/// `[A b]`: one row per output, and one more column than there are inputs.
pub type Affine = Array2<f32>;

/// The statistics `G` and `k` of a weighted regression of targets on inputs, for each output.
#[derive(Clone)]
pub struct Regression {
    /// Per output, the lower triangle of `Gᵢ`, row after row.
    triangles: Array2<f64>,
    k: Array2<f64>,
    count: f64,
    pending: Pending,
}

/// Observations wait here until there are enough for a matrix product.
#[derive(Clone, Default)]
struct Pending {
    inputs: Vec<f32>,
    precisions: Vec<f32>,
    targets: Vec<f32>,
}

const BLOCK: usize = 256;
const SWEEPS: usize = 20;

pub fn identity(dimension: usize) -> Affine {
    Array2::from_shape_fn((dimension, dimension + 1), |(row, column)| f32::from(row == column))
}

/// Transforms each row.
pub fn apply(transform: &Affine, rows: ArrayView2<f32>) -> Array2<f32> {
    rows.dot(&transform.slice(s![.., ..-1]).t()) + transform.slice(s![.., -1])
}

/// `second` after `first`.
pub fn compose(second: &Affine, first: Option<&Affine>) -> Affine {
    let Some(first) = first else { return second.clone() };
    let mut both = second.slice(s![.., ..-1]).dot(first);
    both.slice_mut(s![.., -1]).scaled_add(1.0, &second.slice(s![.., -1]));
    both
}

impl Regression {
    pub fn zeros(dimension: usize) -> Self {
        let triangles = Array2::zeros((dimension, (dimension + 1) * (dimension + 2) / 2));
        Self {
            triangles,
            k: Array2::zeros((dimension, dimension + 1)),
            count: 0.0,
            pending: Pending::default(),
        }
    }

    /// Observes `count` times that `input` should map to `target`, with errors of the given variances.
    pub fn observe(
        &mut self,
        input: impl Iterator<Item = f32>,
        target: impl Iterator<Item = f32>,
        variances: ArrayView1<f32>,
        count: f32,
    ) {
        self.count += f64::from(count);
        self.pending.inputs.extend(input.chain([1.0]));
        self.pending.precisions.extend(variances.iter().map(|variance| count / variance));
        self.pending
            .targets
            .extend(target.zip(variances).map(|(target, variance)| count * target / variance));
        if self.pending.targets.len() == BLOCK * self.k.nrows() {
            self.flush();
        }
    }

    pub fn add(&mut self, other: &mut Self) {
        other.flush();
        self.triangles += &other.triangles;
        self.k += &other.k;
        self.count += other.count;
    }

    /// The best transform of means, pulled towards `prior` as if by `frames` of data.
    pub fn solve(&mut self, prior: &Affine, frames: f64) -> Affine {
        let Some(rows) = self.rows(prior, frames) else { return prior.clone() };
        let mut transform = prior.clone();
        for (mut row, (inverse, k)) in transform.outer_iter_mut().zip(rows) {
            row.assign(&inverse.dot(&k).mapv(|value| value as f32));
        }
        transform
    }

    /// The best transform of features, pulled towards the identity as if by `frames` of data.
    pub fn solve_with_jacobian(&mut self, frames: f64) -> Affine {
        let dimension = self.k.nrows();
        let Some(rows) = self.rows(&identity(dimension), frames) else { return identity(dimension) };
        let mut transform = identity(dimension).mapv(f64::from);
        let mut inverse = Array2::<f64>::eye(dimension);
        for (index, (g_inverse, k)) in rows.iter().enumerate().cycle().take(SWEEPS * dimension) {
            // det A is linear in one row, with coefficients proportional to a column of the inverse.
            let cofactors: Array1<f64> = inverse.column(index).iter().copied().chain([0.0]).collect();
            let direction = g_inverse.dot(&cofactors);
            let (a, b) = (direction.dot(&cofactors), direction.dot(k));
            let step = ((b * b + 4.0 * a * self.count).sqrt() - b) / (2.0 * a);
            let row = step * direction + g_inverse.dot(k);
            let change = (&row - &transform.row(index)).slice(s![..-1]).dot(&inverse);
            let column = &inverse.column(index) / (1.0 + change[index]);
            inverse -= &(&column.insert_axis(Axis(1)) * &change);
            transform.row_mut(index).assign(&row);
        }
        let transform = transform.mapv(|value| value as f32);
        if transform.iter().all(|value| value.is_finite()) { transform } else { identity(dimension) }
    }

    /// `Gᵢ⁻¹` and `kᵢ` with a ridge towards `prior`; `None` if there is too little data to invert.
    fn rows(&mut self, prior: &Affine, frames: f64) -> Option<Vec<(Array2<f64>, Array1<f64>)>> {
        self.flush();
        let size = self.k.ncols();
        let row = |index: usize| {
            let at =
                |(a, b): (usize, usize)| self.triangles[[index, a.max(b) * (a.max(b) + 1) / 2 + a.min(b)]];
            let mut g = Array2::from_shape_fn((size, size), at);
            let ridge = &g.diag() * (frames / self.count);
            g.diag_mut().scaled_add(1.0, &ridge);
            Some((invert(&g)?, &self.k.row(index) + ridge * prior.row(index).mapv(f64::from)))
        };
        (self.count > 0.0).then(|| (0..size - 1).map(row).collect())?
    }

    fn flush(&mut self) {
        let Pending { inputs, precisions, targets } = std::mem::take(&mut self.pending);
        let (outputs, size) = self.k.dim();
        let observations = inputs.len() / size;
        let mut products = Vec::with_capacity(observations * self.triangles.ncols());
        for input in inputs.chunks_exact(size) {
            for (index, &x) in input.iter().enumerate() {
                products.extend(input[..=index].iter().map(|y| x * y));
            }
        }
        let matrix =
            |values, columns| Array2::from_shape_vec((observations, columns), values).expect("whole rows");
        let triangles = matrix(precisions, outputs).t().dot(&matrix(products, self.triangles.ncols()));
        self.triangles.zip_mut_with(&triangles, |sum, &part| *sum += f64::from(part));
        let k = matrix(targets, outputs).t().dot(&matrix(inputs, size));
        self.k.zip_mut_with(&k, |sum, &part| *sum += f64::from(part));
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{arr1, arr2};
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn assert_near(found: &Affine, wanted: &Affine) {
        assert!((found - wanted).iter().all(|error| error.abs() < 0.03), "{found}");
    }

    #[test]
    fn known_transforms_of_means_and_of_features_are_recovered() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let distortion = arr2(&[[1.5, 0.4, 1.0], [-0.3, 0.7, -2.0]]);
        let variances = arr1(&[0.25f32, 1.0]);
        let (mut of_means, mut of_features) = (Regression::zeros(2), Regression::zeros(2));
        for _ in 0..30_000 {
            let mean = Array2::from_shape_fn((1, 2), |_| random.random_range(-2.0..2.0));
            let noise = variances
                .mapv(|variance| variance.sqrt() * random.sample::<f32, _>(rand_distr::StandardNormal));
            let frame = apply(&distortion, (&mean + &noise).view());
            of_means.observe(mean.iter().copied(), frame.iter().copied(), variances.view(), 1.0);
            of_features.observe(frame.iter().copied(), mean.iter().copied(), variances.view(), 1.0);
        }
        assert_near(&of_means.solve(&identity(2), 1.0), &distortion);
        assert_near(&of_means.solve(&identity(2), 1e9), &identity(2));
        assert_near(&compose(&of_features.solve_with_jacobian(1.0), Some(&distortion)), &identity(2));
    }

    #[test]
    fn no_data_gives_the_prior() {
        assert_eq!(Regression::zeros(3).solve_with_jacobian(100.0), identity(3));
    }
}
