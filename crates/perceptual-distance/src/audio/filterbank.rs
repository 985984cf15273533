//! Banks of weighted sums: band filters over a spectrum, and the cosine transform over bands.

use std::f64::consts::PI;

use pulp::Simd;

/// A matrix whose rows are zero outside one stretch each.
#[derive(Debug, Clone)]
pub(super) struct Filterbank {
    /// Each filter's first input, and its weights from there on.
    filters: Vec<(usize, Vec<f32>)>,
}

impl Filterbank {
    /// `weight(filter, input)` gives the matrix.
    pub fn new(filters: usize, inputs: usize, weight: impl Fn(usize, usize) -> f64) -> Self {
        let filters = (0..filters).map(|filter| {
            let row: Vec<f32> = (0..inputs)
                .map(|input| weight(filter, input) as f32)
                .collect();
            let start = row.iter().position(|&weight| weight != 0.0).unwrap_or(0);
            let end = row
                .iter()
                .rposition(|&weight| weight != 0.0)
                .map_or(0, |last| last + 1);
            (start, row[start..end].to_vec())
        });
        Self {
            filters: filters.collect(),
        }
    }

    /// The first rows of the orthonormal DCT-II.
    pub fn cosine(coefficients: usize, inputs: usize) -> Self {
        let n = inputs as f64;
        Self::new(coefficients, inputs, |k, i| {
            let scale = if k == 0 { 1.0 / n } else { 2.0 / n }.sqrt();
            scale * (PI * k as f64 * (i as f64 + 0.5) / n).cos()
        })
    }

    pub fn len(&self) -> usize {
        self.filters.len()
    }

    pub fn apply(&self, input: &[f32], output: &mut [f32]) {
        self.apply_lanes(pulp::Scalar::new(), input, output);
    }

    /// Filters one frame in each lane.
    #[inline(always)]
    pub fn apply_lanes<S: Simd>(&self, simd: S, input: &[S::f32s], output: &mut [S::f32s]) {
        for (output, (start, weights)) in output.iter_mut().zip(&self.filters) {
            let mut sum = simd.splat_f32s(0.0);
            for (&weight, &value) in weights.iter().zip(&input[*start..]) {
                sum = simd.add_f32s(sum, simd.mul_f32s(simd.splat_f32s(weight), value));
            }
            *output = sum;
        }
    }
}
