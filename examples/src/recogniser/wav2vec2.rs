//! The base model of wav2vec 2.0 (Baevski et al., 2020), as far as the last layer that is needed.

use anyhow::Result;
use rayon::prelude::*;
use rten_gemm::GemmInputB;
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::features::{CHANNELS, FeatureEncoder, by_frame};
use super::layers::{LayerNorm, Linear, add, gelu, product, side_by_side, windows};
use super::weights::Weights;

/// The values in a hidden state.
pub(super) const WIDTH: usize = 768;
const FEED_FORWARD: usize = 3072;
const HEAD_WIDTH: usize = 64;
/// The convolution that gives positions: its frames, and the channels in each of its groups.
const POSITION_KERNEL: usize = 128;
const GROUP_WIDTH: usize = 48;

pub(super) struct Wav2Vec2 {
    features: FeatureEncoder,
    feature_norm: LayerNorm,
    projection: Linear,
    positions: Vec<Linear>,
    pub norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Wav2Vec2 {
    /// Reads the first `depth` layers of what `transformers` saves, with or without its letters' head.
    pub fn read(file: &mut Weights, depth: usize) -> Result<Self> {
        let is_bare = file.shape("encoder.layer_norm.bias").is_some();
        let name = |part: &str| format!("{}{part}", if is_bare { "" } else { "wav2vec2." });
        Ok(Self {
            features: FeatureEncoder::read(file, &name("feature_extractor.conv_layers"))?,
            feature_norm: LayerNorm::read(file, &name("feature_projection.layer_norm"), CHANNELS)?,
            projection: Linear::read(
                file,
                &name("feature_projection.projection"),
                CHANNELS,
                WIDTH,
            )?,
            positions: read_positions(file, &name("encoder.pos_conv_embed.conv"))?,
            norm: LayerNorm::read(file, &name("encoder.layer_norm"), WIDTH)?,
            layers: (0..depth)
                .map(|layer| Layer::read(file, &name(&format!("encoder.layers.{layer}"))))
                .collect::<Result<_>>()?,
        })
    }

    /// The states before the first layer and after each, for samples of mean 0 and variance 1.
    pub fn hidden_states(&self, samples: &[f32]) -> Vec<Vec<f32>> {
        let features = self.feature_norm.apply(self.features.apply(samples));
        let frames = self.projection.apply(&features);
        let mut states = vec![self.norm.apply(add(self.positions(&frames), &frames))];
        for (index, layer) in self.layers.iter().enumerate() {
            states.push(layer.apply(&states[index]));
        }
        states
    }

    fn positions(&self, frames: &[f32]) -> Vec<f32> {
        let group = |(index, convolution): (usize, &Linear)| {
            let mut own = vec![0.0; POSITION_KERNEL / 2 * GROUP_WIDTH];
            for frame in frames.as_chunks::<WIDTH>().0 {
                own.extend_from_slice(&frame[index * GROUP_WIDTH..][..GROUP_WIDTH]);
            }
            own.resize(own.len() + (POSITION_KERNEL / 2 - 1) * GROUP_WIDTH, 0.0);
            convolution.slide(&own, GROUP_WIDTH)
        };
        let groups: Vec<_> = self.positions.par_iter().enumerate().map(group).collect();
        gelu(side_by_side(&groups, GROUP_WIDTH))
    }
}

/// The weights at each tap are stored as a length and a direction, under one of two pairs of names.
fn read_positions(file: &mut Weights, name: &str) -> Result<Vec<Linear>> {
    let [lengths, directions] = match file.shape(&format!("{name}.weight_g")) {
        Some(_) => ["weight_g", "weight_v"],
        None => [
            "parametrizations.weight.original0",
            "parametrizations.weight.original1",
        ],
    };
    let lengths = file.read(&format!("{name}.{lengths}"), &[1, 1, POSITION_KERNEL])?;
    let shape = [WIDTH, GROUP_WIDTH, POSITION_KERNEL];
    let mut weights = file.read(&format!("{name}.{directions}"), &shape)?;
    let mut squares = [0.0; POSITION_KERNEL];
    for taps in weights.as_chunks::<POSITION_KERNEL>().0 {
        squares = std::array::from_fn(|tap| squares[tap] + f64::from(taps[tap]).powi(2));
    }
    let scales: [f32; POSITION_KERNEL] =
        std::array::from_fn(|tap| lengths[tap] / squares[tap].sqrt() as f32);
    for (weight, scale) in weights.iter_mut().zip(scales.iter().cycle()) {
        *weight *= scale;
    }
    let (inputs, bias) = (
        GROUP_WIDTH * POSITION_KERNEL,
        file.read(&format!("{name}.bias"), &[WIDTH])?,
    );
    let group = |(weights, bias): (&[f32], &[f32])| {
        let weights = by_frame(weights, GROUP_WIDTH, POSITION_KERNEL);
        Linear::new(&weights, inputs, Some(bias.to_vec()))
    };
    let groups = weights.chunks_exact(GROUP_WIDTH * inputs);
    Ok(groups.zip(bias.chunks(GROUP_WIDTH)).map(group).collect())
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl Layer {
    fn read(file: &mut Weights, name: &str) -> Result<Self> {
        let mut linear = |part: &str, inputs, outputs| {
            Linear::read(file, &format!("{name}.{part}"), inputs, outputs)
        };
        Ok(Self {
            query: linear("attention.q_proj", WIDTH, WIDTH)?,
            key: linear("attention.k_proj", WIDTH, WIDTH)?,
            value: linear("attention.v_proj", WIDTH, WIDTH)?,
            attended: linear("attention.out_proj", WIDTH, WIDTH)?,
            widen: linear("feed_forward.intermediate_dense", WIDTH, FEED_FORWARD)?,
            narrow: linear("feed_forward.output_dense", FEED_FORWARD, WIDTH)?,
            attention_norm: LayerNorm::read(file, &format!("{name}.layer_norm"), WIDTH)?,
            norm: LayerNorm::read(file, &format!("{name}.final_layer_norm"), WIDTH)?,
        })
    }

    fn apply(&self, frames: &[f32]) -> Vec<f32> {
        let attended = self.attended.apply(&self.attend(frames));
        let frames = self.attention_norm.apply(add(attended, frames));
        let fed = self.narrow.apply(&gelu(self.widen.apply(&frames)));
        self.norm.apply(add(fed, &frames))
    }

    fn attend(&self, frames: &[f32]) -> Vec<f32> {
        let [mut queries, keys, values] =
            [&self.query, &self.key, &self.value].map(|own| own.apply(frames));
        let (count, scale) = (frames.len() / WIDTH, (HEAD_WIDTH as f32).sqrt().recip());
        queries.iter_mut().for_each(|own| *own *= scale);
        let head = |first: usize| {
            let [queries, keys, values] =
                [&queries, &keys, &values].map(|own| windows(&own[first..], HEAD_WIDTH, WIDTH));
            let mut weights = product(queries, GemmInputB::Unpacked(keys.transposed()), None);
            for row in weights.chunks_exact_mut(count) {
                Softmax::new_mut(row).dispatch();
            }
            product(
                windows(&weights, count, count),
                GemmInputB::Unpacked(values),
                None,
            )
        };
        let heads = (0..WIDTH).into_par_iter().step_by(HEAD_WIDTH).map(head);
        side_by_side(&heads.collect::<Vec<_>>(), HEAD_WIDTH)
    }
}
