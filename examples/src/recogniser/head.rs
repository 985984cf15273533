//! Our phone head, which `training/head.py` defines and trains.

use std::io::Cursor;

use anyhow::{Context, Result};
use rten_simd::SimdOp;
use rten_vecmath::LogSoftmax;

use super::layers::{LayerNorm, Linear, add, gelu, side_by_side};
use super::wav2vec2::{WIDTH as STATE, Wav2Vec2};
use super::weights::Weights;

const FILE: &[u8] = include_bytes!("../../data/listen/head.safetensors");

/// The frames that a block sees at once.
const KERNEL: usize = 3;

pub(super) struct Head {
    /// The acoustic model's layers that it reads, in rising order.
    pub layers: Vec<usize>,
    /// The blank, and then the phones in ARPAbet.
    pub tokens: Vec<String>,
    /// A tensor of the acoustic model that it was trained on.
    fingerprint: Vec<f32>,
    mix: Linear,
    blocks: Vec<Block>,
    norm: LayerNorm,
    out: Linear,
    impression: Linear,
}

/// What the head makes of each frame.
pub(super) struct Frames {
    /// The log probability of each token.
    pub posteriors: Vec<f32>,
    /// The accuracy that experts would give to speech like this, from 0 to 1. Only a mean of many says anything.
    pub impressions: Vec<f32>,
}

struct Block {
    norm: LayerNorm,
    near: Linear,
    out: Linear,
}

impl Head {
    pub fn built_in() -> Result<Self> {
        let file = &mut Weights::new(Cursor::new(FILE))?;
        let layers: Vec<usize> = serde_json::from_str(file.note("layers")?)?;
        let tokens: Vec<String> = serde_json::from_str(file.note("tokens")?)?;
        let width = file.shape("mix.bias").context("it has no first layer")?[0];
        let block = |index: usize| {
            let name = |part: &str| format!("blocks.{index}.{part}");
            file.shape(&name("out.bias"))?;
            let mut read = || {
                Ok(Block {
                    norm: LayerNorm::read(file, &name("norm"), width)?,
                    near: Linear::read(file, &name("near"), KERNEL * width, width)?,
                    out: Linear::read(file, &name("out"), width, width)?,
                })
            };
            Some(read())
        };
        Ok(Self {
            blocks: (0..).map_while(block).collect::<Result<_>>()?,
            fingerprint: file.read("fingerprint", &[STATE])?,
            mix: Linear::read(file, "mix", layers.len() * STATE, width)?,
            norm: LayerNorm::read(file, "norm", width)?,
            out: Linear::read(file, "out", width, tokens.len())?,
            impression: Linear::read(file, "impression", layers.len() * STATE, 1)?,
            layers,
            tokens,
        })
    }

    /// Whether this is the model that it was trained on, perhaps in 16-bit floats. Another of the same
    /// shape would give it states that mean nothing.
    pub fn fits(&self, model: &Wav2Vec2) -> bool {
        let mut pairs = self.fingerprint.iter().zip(&model.norm.bias);
        pairs.all(|(own, other)| (own - other).abs() <= 1e-4 + 1e-3 * own.abs())
    }

    /// `states` are those of every layer.
    pub fn apply(&self, mut states: Vec<Vec<f32>>) -> Frames {
        let chosen = self
            .layers
            .iter()
            .map(|&at| std::mem::take(&mut states[at]));
        let states = side_by_side(&Vec::from_iter(chosen), STATE);
        let mut frames = self.mix.apply(&states);
        let width = self.norm.bias.len();
        let margin = vec![0.0; KERNEL / 2 * width];
        for block in &self.blocks {
            let padded = [&margin[..], &block.norm.apply(frames.clone()), &margin].concat();
            let near = gelu(block.near.slide(&padded, width));
            frames = add(block.out.apply(&near), &frames);
        }
        let mut posteriors = self.out.apply(&self.norm.apply(frames));
        for frame in posteriors.chunks_exact_mut(self.tokens.len()) {
            LogSoftmax::new_mut(frame).dispatch();
        }
        Frames {
            posteriors,
            impressions: self.impression.apply(&states),
        }
    }
}
