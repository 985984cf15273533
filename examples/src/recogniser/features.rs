//! The convolutions with which wav2vec 2.0 turns samples into frames.

use anyhow::Result;
use rayon::prelude::*;

use super::layers::{EPSILON, LayerNorm, Linear, gelu};
use super::weights::Weights;

/// The values in a frame.
pub(super) const CHANNELS: usize = 512;
/// A frame starts every so many samples, and reaches this far into the next.
pub(super) const HOP: usize = 320;
pub(super) const OVERLAP: usize = 80;

/// The kernel and the stride of the first convolution, in samples.
const TAPS: usize = 10;
const STRIDE: usize = 5;
/// The kernels of the others, whose stride is two frames.
const KERNELS: [usize; 6] = [3, 3, 3, 3, 2, 2];

/// The frames that are made in one go, so that what lies between the layers stays in the cache.
const TILE: usize = 64;

pub(super) struct FeatureEncoder {
    filters: Vec<f32>,
    norm: LayerNorm,
    convolutions: Vec<Linear>,
}

impl FeatureEncoder {
    pub fn read(file: &mut Weights, name: &str) -> Result<Self> {
        let mut convolutions = Vec::new();
        for (kernel, layer) in KERNELS.into_iter().zip(1..) {
            let name = format!("{name}.{layer}.conv.weight");
            let weights = file.read(&name, &[CHANNELS, CHANNELS, kernel])?;
            let weights = by_frame(&weights, CHANNELS, kernel);
            convolutions.push(Linear::new(&weights, kernel * CHANNELS, None));
        }
        Ok(Self {
            filters: file.read(&format!("{name}.0.conv.weight"), &[CHANNELS, 1, TAPS])?,
            norm: LayerNorm::read(file, &format!("{name}.0.layer_norm"), CHANNELS)?,
            convolutions,
        })
    }

    /// There must be samples for one frame.
    pub fn apply(&self, samples: &[f32]) -> Vec<f32> {
        let (first, frames) = (self.normalised(samples), (samples.len() - OVERLAP) / HOP);
        let tile = |start: usize| {
            let samples = &samples[start * HOP..frames.min(start + TILE) * HOP + OVERLAP];
            let mut values = gelu(first.slide(samples, STRIDE));
            for convolution in &self.convolutions {
                values = gelu(convolution.slide(&values, 2 * CHANNELS));
            }
            values
        };
        let tiles = (0..frames).into_par_iter().step_by(TILE).map(tile);
        tiles.collect::<Vec<_>>().concat()
    }

    /// The first convolution, with the normalisation of each channel over the whole recording folded
    /// in. A filter's mean and variance follow from those of the samples that it slides over.
    fn normalised(&self, samples: &[f32]) -> Linear {
        let (mut sums, mut products, mut count) = ([0.0; TAPS], [[0.0; TAPS]; TAPS], 0.0);
        for window in samples.windows(TAPS).step_by(STRIDE) {
            let window: [f64; TAPS] = std::array::from_fn(|tap| window[tap].into());
            for (tap, own) in window.into_iter().enumerate() {
                sums[tap] += own;
                products[tap] = std::array::from_fn(|k| products[tap][k] + own * window[k]);
            }
            count += 1.0;
        }
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for (channel, filter) in self.filters.as_chunks::<TAPS>().0.iter().enumerate() {
            let dot = |values: [f64; TAPS]| -> f64 {
                (0..TAPS).map(|k| values[k] * f64::from(filter[k])).sum()
            };
            let mean = dot(sums) / count;
            let variance = dot(products.map(dot)) / count - mean * mean;
            let scale = self.norm.scale[channel] / (variance.max(0.0) as f32 + EPSILON).sqrt();
            weights.extend(filter.iter().map(|own| own * scale));
            bias.push(self.norm.bias[channel] - mean as f32 * scale);
        }
        Linear::new(&weights, TAPS, Some(bias))
    }
}

/// PyTorch keeps a filter channel by channel. This gives it frame by frame, as our values lie.
pub(super) fn by_frame(filters: &[f32], channels: usize, kernel: usize) -> Vec<f32> {
    let mut turned = Vec::with_capacity(filters.len());
    for filter in filters.chunks_exact(channels * kernel) {
        for tap in 0..kernel {
            turned.extend(filter[tap..].iter().step_by(kernel));
        }
    }
    turned
}
