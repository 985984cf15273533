//! Linear prediction by the autocorrelation method, and the spectra of its filters.

use std::f64::consts::TAU;

use pulp::{Simd, WithSimd, bytemuck};
use realfft::num_complex::Complex64;
use serde::{Deserialize, Serialize};

use super::error::{AudioError, check_count, check_range};
use super::frames::{Frames, unpack};
use super::framing::{Framer, Framing};
use super::levinson;

/// The highest order of prediction.
pub const MAX_LPC_ORDER: usize = 256;

/// The most frequencies in an LPC spectrum.
pub const MAX_SPECTRUM_POINTS: usize = 4096;

/// The settings of [`Lpc`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LpcParams {
    /// The frames.
    pub framing: Framing,
    /// The number of coefficients, fewer than the samples in a frame. The default is 16.
    pub order: usize,
    /// The frequency above which the signal is first raised by 6 dB an octave, or `None` to leave
    /// it as it is. The default is 50 Hz.
    pub pre_emphasis_hz: Option<f64>,
}

impl Default for LpcParams {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            order: 16,
            pre_emphasis_hz: Some(50.0),
        }
    }
}

/// Fits an all-pole filter `1 / A(z)` to each frame. The filters are always stable.
///
/// As in Praat, the signal is pre-emphasised, and each frame loses its mean and is then tapered.
/// The filter models everything up to half of the sample rate. To compare audio of different rates,
/// analyse the samples of a [`Recording`](super::Recording).
///
/// ```
/// use perceptual_distance::audio::{Lpc, LpcParams};
///
/// let tone: Vec<f32> = (0..400).map(|i| (i as f32 * std::f32::consts::TAU / 16.0).sin()).collect();
/// let lpc = Lpc::new(16_000, LpcParams::default())?;
/// assert_eq!(lpc.compute(&tone)?.width(), 17);
///
/// let decibels = lpc.spectra(&tone, &[500.0, 1000.0, 2000.0])?.mean();
/// assert!(decibels[1] > decibels[0] + 30.0 && decibels[1] > decibels[2] + 30.0);
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Lpc {
    framer: Framer,
    taper: Vec<f64>,
    order: usize,
    pre_emphasis: f64,
}

impl Lpc {
    /// Prepares for audio at `rate` samples a second.
    ///
    /// # Errors
    ///
    /// If the rate or a setting is out of range.
    pub fn new(rate: u32, params: LpcParams) -> Result<Self, AudioError> {
        let framer = Framer::new(&params.framing, rate)?;
        check_count(
            "order",
            params.order,
            1..=MAX_LPC_ORDER.min(framer.length - 1),
        )?;
        let mut pre_emphasis = 0.0;
        if let Some(hz) = params.pre_emphasis_hz {
            check_range("pre_emphasis_hz", hz, 0.0..=f64::from(rate) / 2.0)?;
            pre_emphasis = (-TAU * hz / f64::from(rate)).exp();
        }
        Ok(Self {
            taper: framer.taper().collect(),
            framer,
            order: params.order,
            pre_emphasis,
        })
    }

    /// Each frame's `1, a₁, …, aₚ`, where `A(z) = 1 + a₁z⁻¹ + … + aₚz⁻ᵖ`.
    ///
    /// # Errors
    ///
    /// If there are no samples, or one is not finite.
    pub fn compute(&self, samples: &[f32]) -> Result<Frames<f64>, AudioError> {
        Frames::compute(
            &self.framer,
            samples,
            self.order + 1,
            |signal, first, rows| {
                pulp::Arch::new().dispatch(Batch {
                    lpc: self,
                    signal,
                    first,
                    rows,
                });
            },
        )
    }

    /// Each frame's LPC spectrum `−20 log₁₀ |A|`, in decibels, at the given frequencies.
    ///
    /// The filter's gain is left out, so loudness has no effect. Silence gives 0 dB throughout.
    ///
    /// # Errors
    ///
    /// As for [`compute`](Self::compute), and if there are no frequencies, more than
    /// [`MAX_SPECTRUM_POINTS`], or one above half of the sample rate.
    pub fn spectra(&self, samples: &[f32], hz: &[f64]) -> Result<Frames<f64>, AudioError> {
        check_count(
            "the number of frequencies",
            hz.len(),
            1..=MAX_SPECTRUM_POINTS,
        )?;
        let rate = f64::from(self.framer.rate);
        let mut delays = Vec::with_capacity(hz.len());
        for &hz in hz {
            check_range("a frequency in Hz", hz, 0.0..=rate / 2.0)?;
            delays.push(Complex64::cis(-TAU * hz / rate));
        }
        let width = self.order + 1;
        Frames::compute(
            &self.framer,
            samples,
            hz.len(),
            |signal, first, rows: &mut [f64]| {
                let mut filters = vec![0.0; rows.len() / hz.len() * width];
                pulp::Arch::new().dispatch(Batch {
                    lpc: self,
                    signal,
                    first,
                    rows: &mut filters,
                });
                for (row, filter) in rows
                    .chunks_exact_mut(hz.len())
                    .zip(filters.chunks_exact(width))
                {
                    for (decibels, delay) in row.iter_mut().zip(&delays) {
                        let response = filter
                            .iter()
                            .rfold(Complex64::ZERO, |sum, a| sum * delay + a);
                        *decibels = -10.0 * response.norm_sqr().max(f64::MIN_POSITIVE).log10();
                    }
                }
            },
        )
    }
}

/// Consecutive frames, which are analysed as many at a time as a vector has lanes.
struct Batch<'a> {
    lpc: &'a Lpc,
    signal: &'a [f32],
    first: usize,
    rows: &'a mut [f64],
}

impl WithSimd for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            lpc,
            signal,
            first,
            rows,
        } = self;
        let (lanes, length, width) = (S::F64_LANES, lpc.framer.length, lpc.order + 1);
        let zero = simd.splat_f64s(0.0);
        let mut frames = vec![zero; length + width + levinson::PADDING];
        let mut autocorrelation = vec![zero; width];
        let mut filters = vec![zero; width];
        for (group, rows) in rows.chunks_mut(lanes * width).enumerate() {
            // Spare lanes of the last group repeat its last frame.
            let last = rows.len() / width - 1;
            let index = |lane: usize| first + group * lanes + lane.min(last);
            lpc.load(simd, signal, index, &mut frames[..length]);
            levinson::autocorrelate(simd, &frames, length, &mut autocorrelation);
            levinson::solve(simd, &autocorrelation, &mut filters);
            unpack(bytemuck::cast_slice(&filters), lanes, rows);
        }
    }
}

impl Lpc {
    /// Puts frame `index(lane)` into each lane: pre-emphasised, without its mean, tapered.
    #[inline(always)]
    fn load<S: Simd>(
        &self,
        simd: S,
        signal: &[f32],
        index: impl Fn(usize) -> usize,
        frames: &mut [S::f64s],
    ) {
        const MAX_LANES: usize = 8;
        let length = frames.len();
        let sources: [&[f32]; MAX_LANES] =
            std::array::from_fn(|lane| &signal[self.framer.start(index(lane))..][..length]);
        let mut previous = lanes(simd, |lane| {
            self.framer
                .start(index(lane))
                .checked_sub(1)
                .map_or(0.0, |before| signal[before])
        });
        let emphasis = simd.splat_f64s(-self.pre_emphasis);
        let mut sum = simd.splat_f64s(0.0);
        for (time, frame) in frames.iter_mut().enumerate() {
            let sample = lanes(simd, |lane| sources[lane][time]);
            *frame = simd.mul_add_e_f64s(emphasis, previous, sample);
            sum = simd.add_f64s(sum, *frame);
            previous = sample;
        }
        let mean = simd.div_f64s(sum, simd.splat_f64s(length as f64));
        for (frame, &weight) in frames.iter_mut().zip(&self.taper) {
            *frame = simd.mul_f64s(simd.sub_f64s(*frame, mean), simd.splat_f64s(weight));
        }
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, value: impl Fn(usize) -> f32) -> S::f64s {
    let mut vector = [simd.splat_f64s(0.0)];
    for (lane, slot) in bytemuck::cast_slice_mut::<_, f64>(&mut vector)
        .iter_mut()
        .enumerate()
    {
        *slot = value(lane).into();
    }
    vector[0]
}
