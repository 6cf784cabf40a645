//! The sufficient statistics of one diagonal Gaussian: a count, a sum and a sum of squares.

use ndarray::ArrayView1;

#[derive(Clone, Debug)]
pub struct Moments {
    pub count: f64,
    pub sum: Vec<f64>,
    pub squares: Vec<f64>,
}

impl Moments {
    pub fn zeros(dimension: usize) -> Self {
        Self { count: 0.0, sum: vec![0.0; dimension], squares: vec![0.0; dimension] }
    }

    #[inline(always)]
    pub fn add_frame(&mut self, frame: ArrayView1<f32>, share: f32) {
        let share = f64::from(share);
        let frame = frame.to_slice().expect("frames are rows of a row-major matrix");
        self.count += share;
        for ((sum, squares), &x) in self.sum.iter_mut().zip(&mut self.squares).zip(frame) {
            let weighted = share * f64::from(x);
            *sum += weighted;
            *squares += weighted * f64::from(x);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.count += weight * other.count;
        self.sum.iter_mut().zip(&other.sum).for_each(|(own, other)| *own += weight * other);
        self.squares.iter_mut().zip(&other.squares).for_each(|(own, other)| *own += weight * other);
    }

    /// Adds what `count` frames drawn from a Gaussian would add on average: the form of every prior here.
    pub fn add_gaussian(&mut self, mean: ArrayView1<f32>, variance: ArrayView1<f32>, count: f64) {
        self.count += count;
        for (index, (&mean, &variance)) in mean.iter().zip(variance).enumerate() {
            self.sum[index] += count * f64::from(mean);
            self.squares[index] += count * (f64::from(mean).powi(2) + f64::from(variance));
        }
    }

    pub fn pooled<'a>(dimension: usize, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut pooled = Self::zeros(dimension);
        parts.into_iter().for_each(|part| pooled.add(part, 1.0));
        pooled
    }

    pub fn mean(&self) -> impl Iterator<Item = f64> {
        let scale = self.count.recip();
        self.sum.iter().map(move |sum| sum * scale)
    }

    pub fn variance(&self) -> impl Iterator<Item = f64> {
        let scale = self.count.recip();
        self.squares.iter().zip(self.mean()).map(move |(squares, mean)| squares * scale - mean * mean)
    }

    /// The log-likelihood of the frames under their own Gaussian, less a constant per frame.
    pub fn fit(&self, variance_floor: &[f32]) -> f64 {
        if self.count <= 0.0 {
            return 0.0;
        }
        // Relative to the floor, the product of a frame's variances stays far inside the range of `f64`.
        let ratios = self
            .variance()
            .zip(variance_floor)
            .map(|(variance, &floor)| (variance / f64::from(floor)).max(1.0));
        -0.5 * self.count * ratios.product::<f64>().min(f64::MAX).ln()
    }
}
