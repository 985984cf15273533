//! The power spectrum of a frame.

use std::fmt;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use super::error::{AudioError, check_count};
use super::framing::{Framer, MAX_FRAME_SAMPLES};

/// A planned FFT with its taper.
#[derive(Clone)]
pub(super) struct Spectrum {
    pub framer: Framer,
    taper: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
}

/// The working space of one thread.
pub(super) struct Buffers {
    input: Vec<f32>,
    output: Vec<Complex32>,
    scratch: Vec<Complex32>,
    power: Vec<f32>,
}

impl Spectrum {
    /// Without a `length`, the FFT has the next power of two from the frame's.
    pub fn new(framer: Framer, length: Option<usize>) -> Result<Self, AudioError> {
        let length = length.unwrap_or(framer.length.next_power_of_two());
        check_count("fft_length", length, framer.length..=MAX_FRAME_SAMPLES)?;
        Ok(Self {
            taper: framer.taper().map(|weight| weight as f32).collect(),
            fft: RealFftPlanner::new().plan_fft_forward(length),
            framer,
        })
    }

    pub fn bins(&self) -> usize {
        self.fft.complex_len()
    }

    pub fn bin_hz(&self) -> f64 {
        f64::from(self.framer.rate) / self.fft.len() as f64
    }

    /// The sum of [`power`](Self::power) for noise of unit variance.
    pub fn gain(&self) -> f64 {
        let taper: f64 = self
            .taper
            .iter()
            .map(|&weight| f64::from(weight).powi(2))
            .sum();
        taper * self.fft.len() as f64 / 2.0
    }

    pub fn buffers(&self) -> Buffers {
        Buffers {
            input: self.fft.make_input_vec(),
            output: self.fft.make_output_vec(),
            scratch: self.fft.make_scratch_vec(),
            power: vec![0.0; self.bins()],
        }
    }

    /// `|X(k)|²` for each bin.
    #[inline(always)]
    pub fn power<'a>(&self, frame: &[f32], buffers: &'a mut Buffers) -> &'a [f32] {
        let Buffers {
            input,
            output,
            scratch,
            power,
        } = buffers;
        let (tapered, padding) = input.split_at_mut(self.taper.len());
        for ((tapered, sample), weight) in tapered.iter_mut().zip(frame).zip(&self.taper) {
            *tapered = sample * weight;
        }
        padding.fill(0.0);
        self.fft
            .process_with_scratch(input, output, scratch)
            .expect("the plan made these buffers, so their lengths fit it");
        for (power, bin) in power.iter_mut().zip(output.iter()) {
            *power = bin.norm_sqr();
        }
        power
    }
}

impl fmt::Debug for Spectrum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spectrum")
            .field("framer", &self.framer)
            .field("fft_length", &self.fft.len())
            .finish_non_exhaustive()
    }
}
