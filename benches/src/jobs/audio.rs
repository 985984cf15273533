//! Spectral analysis. Setting up filters and transforms is part of the time.

use anyhow::Result;
use perceptual_distance::audio::{Frames, Framing, Lpc, LpcParams, Mfcc, MfccParams, Window};

use super::Work;
use crate::arrays::Arrays;
use crate::inputs::speech::{RATE, speech};

/// 13 MFCCs from 40 filters, on frames of 25 ms every 10 ms.
pub(super) struct Cepstra(Vec<f32>);

impl Cepstra {
    pub fn new(seconds: usize) -> Self {
        Self(speech(seconds))
    }
}

impl Work for Cepstra {
    type Answer = Frames<f32>;

    fn run(&self) -> Result<Self::Answer> {
        Ok(Mfcc::new(RATE, MfccParams::default())?.compute(&self.0)?)
    }

    fn record(&self, frames: Self::Answer, arrays: &Arrays) -> Result<()> {
        arrays.reals("samples", self.0.iter().copied())?;
        arrays.reals("answer", frames.as_slice().iter().copied())
    }
}

/// LPC of order 16 with Praat's window: a Gaussian twice as long as its nominal 25 ms.
pub(super) struct Prediction(Vec<f32>);

impl Prediction {
    pub fn new(seconds: usize) -> Self {
        Self(speech(seconds))
    }
}

impl Work for Prediction {
    type Answer = Frames<f64>;

    fn run(&self) -> Result<Self::Answer> {
        let framing = Framing {
            frame_s: 0.05,
            hop_s: 0.01,
            window: Window::Gaussian,
        };
        Ok(Lpc::new(
            RATE,
            LpcParams {
                framing,
                ..LpcParams::default()
            },
        )?
        .compute(&self.0)?)
    }

    fn record(&self, frames: Self::Answer, arrays: &Arrays) -> Result<()> {
        arrays.reals("samples", self.0.iter().copied())?;
        arrays.reals("answer", frames.as_slice().iter().copied())
    }
}
