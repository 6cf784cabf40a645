//! The decision time's density at one boundary as a piecewise polynomial, so that its integrals are look-ups.
//!
//! A uniform non-decision time turns the density into a difference of CDFs, and the CDF into a difference of
//! the CDF's integral. One table therefore serves every trial of a condition, which is what makes fits fast.
//! Pieces double in length, and are halved where their last Chebyshev coefficients show them too long.

use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::LazyLock;

use super::wiener::Wiener;
use crate::quantiles::invert;

const NODES: usize = 12;

/// `COSINES[k][j]` is the k-th Chebyshev polynomial at the j-th node. Nodes run from right to left.
static COSINES: LazyLock<[[f64; NODES]; NODES]> =
    LazyLock::new(|| from_fn(|k| from_fn(|j| (PI * k as f64 * (j as f64 + 0.5) / NODES as f64).cos())));

#[derive(Clone, Debug)]
pub(super) struct Passage {
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    from: f64,
    to: f64,
    /// The Chebyshev series of the probability since `from`, and that probability at `to`.
    series: [f64; NODES + 2],
    mass: f64,
    /// The CDF at `from`, and its integral up to there.
    cdf: f64,
    integrated_cdf: f64,
}

impl Passage {
    /// Tabulates the density up to `latest` seconds or, if that is infinite, until nothing is left.
    pub fn new(wiener: &Wiener, latest: f64) -> Self {
        // Even without drift, under 1e-12 of the decisions take longer than six units.
        let end = if latest.is_finite() { latest.min(100.0 * wiener.unit) } else { 6.0 * wiener.unit };
        let mut passage = Self { pieces: Vec::with_capacity(16) };
        let mut from = wiener.earliest();
        while from < end {
            passage.extend(wiener, from, end.min(2.0 * from), 0);
            from *= 2.0;
            let spent = passage.pieces.last().is_some_and(|piece| piece.mass < 1e-13 * piece.cdf);
            if spent {
                break;
            }
        }
        passage
    }

    /// The last time in the table.
    pub fn end(&self) -> f64 {
        self.pieces.last().map_or(0.0, |piece| piece.to)
    }

    pub fn mass(&self) -> f64 {
        self.pieces.last().map_or(0.0, |piece| piece.cdf + piece.mass)
    }

    pub fn cdf(&self, time: f64) -> f64 {
        self.piece_at(time).map_or(0.0, |piece| piece.cdf + piece.mass_by(time))
    }

    /// ∫ cdf, from 0 to `time`.
    pub fn integrated_cdf(&self, time: f64) -> f64 {
        self.piece_at(time).map_or(0.0, |piece| piece.integrated_cdf_by(time))
    }

    /// cdf(to) − cdf(from), summed piece by piece so that it stays accurate far out in the tail.
    pub fn mass_between(&self, from: f64, to: f64) -> f64 {
        let first = self.pieces.partition_point(|piece| piece.to <= from);
        let overlapping = self.pieces[first..].iter().take_while(|piece| piece.from < to);
        overlapping
            .map(|piece| piece.mass_by(to) - piece.mass_by(from))
            .fold(0.0, |sum, mass| sum + mass.max(0.0))
    }

    /// The time by which `share` of this boundary's decisions are made.
    pub fn quantile(&self, share: f64) -> f64 {
        let target = share * self.mass();
        let piece = self.pieces.iter().rfind(|piece| piece.cdf <= target);
        piece
            .map_or(0.0, |piece| invert(|time| piece.mass_by(time), target - piece.cdf, piece.from, piece.to))
    }

    fn piece_at(&self, time: f64) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.from < time)].last()
    }

    fn extend(&mut self, wiener: &Wiener, from: f64, to: f64, depth: u32) {
        let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
        let values = COSINES[1].map(|node| wiener.density(middle + half * node));
        let mut density = [0.0; NODES + 2];
        for (coefficient, cosines) in density.iter_mut().zip(&*COSINES) {
            *coefficient =
                values.iter().zip(cosines).map(|(y, cos)| y * cos).sum::<f64>() * 2.0 / NODES as f64;
        }
        density[0] /= 2.0;

        // The tail needs relative accuracy, for the likelihood of slow trials; the leading edge does not.
        let error = density[NODES - 1].abs() + density[NODES - 2].abs() / 4.0;
        let leading_edge = values[0] >= values[NODES - 1] && error * half < 1e-8;
        let vanishing = error * half < 1e-20;
        if error > 1e-5 * values[0] && !leading_edge && !vanishing && depth < 8 {
            self.extend(wiener, from, middle, depth + 1);
            return self.extend(wiener, middle, to, depth + 1);
        }
        let series = antiderivative(&density, half);
        let (cdf, integrated_cdf) = (self.mass(), self.integrated_cdf(from));
        self.pieces.push(Piece { from, to, mass: series.iter().sum(), series, cdf, integrated_cdf });
    }
}

impl Piece {
    #[inline]
    fn mass_by(&self, time: f64) -> f64 {
        if time <= self.from {
            0.0
        } else if time >= self.to {
            self.mass
        } else {
            self.evaluate(&self.series, time)
        }
    }

    fn integrated_cdf_by(&self, time: f64) -> f64 {
        let within =
            self.evaluate(&antiderivative(&self.series, (self.to - self.from) / 2.0), time.min(self.to));
        self.integrated_cdf + self.cdf * (time - self.from) + within + self.mass * (time - self.to).max(0.0)
    }

    /// Clenshaw's recurrence.
    #[inline]
    fn evaluate(&self, series: &[f64; NODES + 2], time: f64) -> f64 {
        let x = (2.0 * time - self.from - self.to) / (self.to - self.from);
        let (next, after) =
            series[1..].iter().rfold((0.0, 0.0), |(next, after), c| ((c - after) + 2.0 * x * next, next));
        series[0] + x * next - after
    }
}

/// The series of the integral from the left end, on a piece whose half-width is `half`.
fn antiderivative(series: &[f64; NODES + 2], half: f64) -> [f64; NODES + 2] {
    let mut integral = [0.0; NODES + 2];
    for k in 1..integral.len() {
        let below = if k == 1 { 2.0 * series[0] } else { series[k - 1] };
        integral[k] = half * (below - series.get(k + 1).unwrap_or(&0.0)) / (2 * k) as f64;
        integral[0] += if k % 2 == 1 { integral[k] } else { -integral[k] };
    }
    integral
}
