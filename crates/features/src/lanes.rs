//! One quantity in 16 consecutive frames. Formulas written on `Lanes` read as if for one frame, and compile to
//! vector instructions when they are inlined into a kernel that `diana_simd::arch()` dispatches.

use std::ops::{Add, Div, Mul, Sub};

use pulp::Simd;

pub const LANES: usize = diana_simd::MAX_LANES;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// `Σ weights[i] · values[i]`
    #[inline(always)]
    pub fn weighted_sum<S: Simd>(simd: S, weights: &[f32], values: &[Self]) -> Self {
        let mut total = Self::ZERO;
        for (&weight, value) in weights.iter().zip(values) {
            for (sum, &value) in total.vectors::<S>().iter_mut().zip(S::as_simd_f32s(&value.0).0) {
                *sum = simd.mul_add_e_f32s(simd.splat_f32s(weight), value, *sum);
            }
        }
        total
    }

    #[inline(always)]
    fn vectors<S: Simd>(&mut self) -> &mut [S::f32s] {
        S::as_mut_simd_f32s(&mut self.0).0
    }

    #[inline(always)]
    pub fn at_least(mut self, floor: f32) -> Self {
        for value in &mut self.0 {
            *value = if *value > floor { *value } else { floor };
        }
        self
    }
}

macro_rules! functions {
    ($($name:ident = $function:path),*) => {impl Lanes {$(
        #[inline(always)]
        pub fn $name<S: Simd>(mut self, simd: S) -> Self {
            for vector in self.vectors::<S>() {
                *vector = $function(simd, *vector);
            }
            self
        }
    )*}};
}
functions!(ln = diana_simd::ln, exp = diana_simd::exp, sqrt = Simd::sqrt_f32s);

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }

        impl $operator<f32> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul, Div::div);
