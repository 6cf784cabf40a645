//! Linear discriminant analysis: the directions of spliced frames that best tell the tied states apart.

use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

use crate::linalg::eigen;
use crate::occupancy::Occupancy;
use crate::transform::Affine;

pub struct Lda {
    counts: Array1<f64>,
    sums: Array2<f64>,
    scatter: Array2<f64>,
}

/// Keeps directions in which a small corpus never varies from looking infinitely informative.
const RIDGE: f64 = 1e-5;

impl Lda {
    pub fn zeros(states: usize, inputs: usize) -> Self {
        Self {
            counts: Array1::zeros(states),
            sums: Array2::zeros((states, inputs)),
            scatter: Array2::zeros((inputs, inputs)),
        }
    }

    /// Adds the frames that best paths gave to the states that `counts`.
    pub fn add(&mut self, batch: &[&Occupancy], counts: impl Fn(usize) -> bool + Sync) {
        let visits = |occupancy: &Occupancy| -> Vec<_> {
            occupancy.visits.iter().filter(|visit| counts(visit.state.index())).copied().collect()
        };
        let scatter = |utterances: &[&Occupancy]| {
            let mut sum = Array2::<f32>::zeros(self.scatter.dim());
            for occupancy in utterances {
                let frames: Vec<usize> = visits(occupancy).iter().map(|visit| visit.frame as usize).collect();
                let frames = occupancy.frames.select(Axis(0), &frames);
                ndarray::linalg::general_mat_mul(1.0, &frames.t(), &frames, 1.0, &mut sum);
            }
            sum
        };
        for part in batch.par_chunks(batch.len().div_ceil(16).max(1)).map(scatter).collect::<Vec<_>>() {
            self.scatter.zip_mut_with(&part, |sum, &part| *sum += f64::from(part));
        }
        for occupancy in batch {
            for visit in visits(occupancy) {
                self.counts[visit.state.index()] += 1.0;
                let frame = occupancy.frames.row(visit.frame as usize);
                self.sums.row_mut(visit.state.index()).zip_mut_with(&frame, |sum, &x| *sum += f64::from(x));
            }
        }
    }

    /// The projection whose outputs have mean 0, and variance 1 within a state.
    pub fn solve(&self, outputs: usize) -> Option<Affine> {
        let frames = self.counts.sum();
        let mean = self.sums.sum_axis(Axis(0)) / frames;
        let means = &self.sums / &self.counts.mapv(|count| count.max(1.0)).insert_axis(Axis(1));
        let of_means = self.sums.t().dot(&means) / frames;
        let within = &self.scatter / frames - &of_means;
        let between = of_means - &mean.view().insert_axis(Axis(1)) * &mean;
        if !within.iter().all(|value| value.is_finite()) {
            return None;
        }
        let (variances, axes) = eigen(&within)?;
        let deviations = variances.mapv(|variance| (variance.max(0.0) + RIDGE * variances[0]).sqrt());
        let whitening = axes / deviations.insert_axis(Axis(1));
        let (_, directions) = eigen(&whitening.dot(&between).dot(&whitening.t()))?;
        let mut projection = directions.slice(s![..outputs, ..]).dot(&whitening);
        projection.push_column((-projection.dot(&mean)).view()).ok()?;
        Some(projection.as_standard_layout().mapv(|value| value as f32))
    }
}

#[cfg(test)]
mod tests {
    use diana_acoustic::StateId;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::occupancy::StateVisit;

    #[test]
    fn the_informative_direction_beats_the_noisy_one() {
        // The classes differ in x − y, while x + y varies far more and says nothing.
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut frames = Array2::zeros((0, 2));
        let visits = (0..4000).map(|frame| {
            let mut normal = || random.sample::<f32, _>(rand_distr::StandardNormal);
            let (noise, signal) = (5.0 * normal(), 3.0 * (frame % 2) as f32 + normal());
            frames.push_row(ndarray::aview1(&[noise + signal, noise - signal])).unwrap();
            StateVisit { frame, state: StateId(frame % 2), share: 1.0 }
        });
        let mut lda = Lda::zeros(2, 2);
        lda.add(&[&Occupancy { visits: visits.collect(), frames }], |_| true);
        let projection = lda.solve(1).unwrap();
        let projection = &projection * projection[[0, 0]].signum();
        assert!((projection - ndarray::arr2(&[[0.5, -0.5, -1.5]])).iter().all(|error| error.abs() < 0.06));
    }
}
