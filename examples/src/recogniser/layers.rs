//! The layers that both networks are made of, on RTen's kernels. Frames lie one after another in a slice.

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::weights::Weights;

/// What PyTorch adds to a variance before it divides.
pub(super) const EPSILON: f32 = 1e-5;

/// The rows of `width` values that start every `step` values. They may overlap, which makes a
/// convolution one product.
pub(super) fn windows(values: &[f32], width: usize, step: usize) -> Matrix<'_> {
    let rows = (values.len() + step).saturating_sub(width) / step;
    Matrix::from_slice_with_strides([rows, width], values, [step, 1])
        .expect("the last row ends within the values")
}

/// `left` times `right`, with `bias` added to each row.
pub(super) fn product(left: Matrix, right: GemmInputB<f32>, bias: Option<&[f32]>) -> Vec<f32> {
    let mut out = vec![0.0; left.size(0) * right.cols()];
    let options = GemmOptions {
        bias: bias.map(BiasVector::Row),
        ..GemmOptions::default()
    };
    GemmExecutor::<f32>::new()
        .gemm(&mut out, GemmInputA::Unpacked(left), right, options)
        .expect("the shapes were checked when the weights were read");
    out
}

pub(super) struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
}

impl Linear {
    /// `weights` has the `inputs` weights of each output in turn.
    pub fn new(weights: &[f32], inputs: usize, bias: Option<Vec<f32>>) -> Self {
        let columns = windows(weights, inputs, inputs);
        Self {
            weights: GemmExecutor::<f32>::new().prepack_b(columns.transposed()),
            bias,
        }
    }

    pub fn read(file: &mut Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        let weights = file.read(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = file.read(&format!("{name}.bias"), &[outputs])?;
        Ok(Self::new(&weights, inputs, Some(bias)))
    }

    pub fn apply(&self, frames: &[f32]) -> Vec<f32> {
        self.slide(frames, GemmInputB::Packed(&self.weights).rows())
    }

    /// Applies it at every `step` values.
    pub fn slide(&self, values: &[f32], step: usize) -> Vec<f32> {
        let weights = GemmInputB::Packed(&self.weights);
        let rows = windows(values, weights.rows(), step);
        product(rows, weights, self.bias.as_deref())
    }
}

pub(super) struct LayerNorm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
}

impl LayerNorm {
    pub fn read(file: &mut Weights, name: &str, width: usize) -> Result<Self> {
        Ok(Self {
            scale: file.read(&format!("{name}.weight"), &[width])?,
            bias: file.read(&format!("{name}.bias"), &[width])?,
        })
    }

    pub fn apply(&self, mut frames: Vec<f32>) -> Vec<f32> {
        let width = self.scale.len();
        for frame in frames.chunks_exact_mut(width) {
            let mean = Sum::new(frame).dispatch() / width as f32;
            let variance = SumSquareSub::new(frame, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(frame, options).dispatch();
        }
        frames
    }
}

pub(super) fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    values
        .par_chunks_mut(1 << 16)
        .for_each(|chunk| Gelu {}.map_mut(chunk));
    values
}

pub(super) fn add(mut values: Vec<f32>, others: &[f32]) -> Vec<f32> {
    for (own, other) in values.iter_mut().zip(others) {
        *own += other;
    }
    values
}

/// Puts the frames of several parts side by side. Each part has frames of `width`.
pub(super) fn side_by_side(parts: &[Vec<f32>], width: usize) -> Vec<f32> {
    let mut joined = Vec::with_capacity(parts.len() * parts[0].len());
    for start in (0..parts[0].len()).step_by(width) {
        for part in parts {
            joined.extend_from_slice(&part[start..start + width]);
        }
    }
    joined
}
