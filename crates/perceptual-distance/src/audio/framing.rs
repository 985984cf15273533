//! Cutting samples into short overlapping frames, and the features that need no spectrum.

use std::borrow::Cow;
use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::error::{AudioError, check_count, check_range, check_rate, check_samples};
use super::frames::Frames;

/// The most samples in one frame or one FFT.
pub const MAX_FRAME_SAMPLES: usize = 1 << 16;

/// The taper applied to a frame before its spectrum is taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Window {
    /// The periodic Hann window, as in librosa and SciPy.
    #[default]
    Hann,
    /// The periodic Hamming window.
    Hamming,
    /// Praat's Gaussian window. Praat's "window length" is half of the frame.
    Gaussian,
    /// No taper.
    Rectangular,
}

impl Window {
    fn weight(self, index: usize, length: usize) -> f64 {
        let (index, length) = (index as f64, length as f64);
        match self {
            Self::Hann => 0.5 - 0.5 * (TAU * index / length).cos(),
            Self::Hamming => 0.54 - 0.46 * (TAU * index / length).cos(),
            Self::Gaussian => {
                let phase = (index - 0.5 * (length - 1.0)) / (length + 1.0);
                let edge = (-12.0f64).exp();
                ((-48.0 * phase * phase).exp() - edge) / (1.0 - edge)
            }
            Self::Rectangular => 1.0,
        }
    }
}

/// The length and spacing of frames, in seconds, so that it suits any sample rate.
///
/// Frame `i` starts at sample `i × hop`. Samples after the last whole frame are left out. Audio
/// shorter than a frame gives one frame, with the audio in its middle and zeros around it.
///
/// ```
/// use perceptual_distance::audio::Framing;
///
/// let square_wave: Vec<f32> = (0..800).map(|i| if i / 40 % 2 == 0 { 0.5 } else { -0.5 }).collect();
/// let framing = Framing::default();
/// assert_eq!(framing.zero_crossings(&square_wave, 16_000)?, [9.0, 9.0, 9.0]);
/// assert_eq!(framing.energies(&square_wave, 16_000)?, [100.0, 100.0, 100.0]);
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    /// The length of a frame. The default is 25 ms.
    pub frame_s: f64,
    /// The step from one frame to the next, at least a hundredth of a frame. The default is 10 ms.
    pub hop_s: f64,
    /// The taper for spectral features.
    pub window: Window,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            frame_s: 0.025,
            hop_s: 0.010,
            window: Window::Hann,
        }
    }
}

impl Framing {
    /// The frames themselves, without the taper.
    ///
    /// # Errors
    ///
    /// If there are no samples, one is not finite, or the rate or a length is out of range.
    pub fn frames(&self, samples: &[f32], rate: u32) -> Result<Frames<f32>, AudioError> {
        let framer = Framer::new(self, rate)?;
        Frames::compute(&framer, samples, framer.length, |signal, first, rows| {
            for (index, row) in rows.chunks_exact_mut(framer.length).enumerate() {
                row.copy_from_slice(framer.frame(signal, first + index));
            }
        })
    }

    /// Each frame's zero-crossing rate, `½ Σ |sgn x(i) − sgn x(i−1)|` (equation 2 of Jia et al.).
    ///
    /// The sign of zero is zero, so a step from or to an exact zero counts as half a crossing.
    ///
    /// # Errors
    ///
    /// As for [`frames`](Self::frames).
    pub fn zero_crossings(&self, samples: &[f32], rate: u32) -> Result<Vec<f64>, AudioError> {
        self.map(samples, rate, |frame| {
            let sign = |x: f32| i32::from(x > 0.0) - i32::from(x < 0.0);
            let steps = frame
                .iter()
                .zip(&frame[1..])
                .map(|(&a, &b)| (sign(b) - sign(a)).abs());
            f64::from(steps.sum::<i32>()) / 2.0
        })
    }

    /// Each frame's short-time energy, `Σ x(i)²`, without the taper.
    ///
    /// # Errors
    ///
    /// As for [`frames`](Self::frames).
    pub fn energies(&self, samples: &[f32], rate: u32) -> Result<Vec<f64>, AudioError> {
        self.map(samples, rate, |frame| sum_of(frame, |x| x * x))
    }

    fn map(
        &self,
        samples: &[f32],
        rate: u32,
        measure: impl Fn(&[f32]) -> f64,
    ) -> Result<Vec<f64>, AudioError> {
        let framer = Framer::new(self, rate)?;
        let signal = framer.prepare(samples)?;
        Ok((0..framer.count(&signal))
            .map(|index| measure(framer.frame(&signal, index)))
            .collect())
    }
}

/// `Σ term(x)`, in several running sums, which the compiler can keep in vectors.
pub(super) fn sum_of(samples: &[f32], term: impl Fn(f64) -> f64) -> f64 {
    let mut sums = [0.0; 8];
    let mut add = |samples: &[f32]| {
        for (sum, &x) in sums.iter_mut().zip(samples) {
            *sum += term(x.into());
        }
    };
    let (groups, rest) = samples.as_chunks::<8>();
    groups.iter().for_each(|group| add(group));
    add(rest);
    sums.iter().sum()
}

/// A [`Framing`] sized for one sample rate.
#[derive(Debug, Clone)]
pub(super) struct Framer {
    pub rate: u32,
    pub length: usize,
    hop: usize,
    window: Window,
}

impl Framer {
    pub fn new(framing: &Framing, rate: u32) -> Result<Self, AudioError> {
        check_rate(rate)?;
        check_range("frame_s", framing.frame_s, 0.001..=1.0)?;
        check_range("hop_s", framing.hop_s, framing.frame_s / 100.0..=10.0)?;
        let samples = |seconds: f64| ((seconds * f64::from(rate)).round() as usize).max(1);
        let length = samples(framing.frame_s);
        check_count(
            "the number of samples in a frame",
            length,
            1..=MAX_FRAME_SAMPLES,
        )?;
        Ok(Self {
            rate,
            length,
            hop: samples(framing.hop_s),
            window: framing.window,
        })
    }

    pub fn taper(&self) -> impl Iterator<Item = f64> {
        (0..self.length).map(|index| self.window.weight(index, self.length))
    }

    /// Checks the samples, and pads them to one frame if they are fewer.
    pub fn prepare<'a>(&self, samples: &'a [f32]) -> Result<Cow<'a, [f32]>, AudioError> {
        check_samples(samples)?;
        if samples.len() >= self.length {
            return Ok(Cow::Borrowed(samples));
        }
        let mut padded = vec![0.0; self.length];
        let start = (self.length - samples.len()) / 2;
        padded[start..start + samples.len()].copy_from_slice(samples);
        Ok(Cow::Owned(padded))
    }

    /// The number of frames in a prepared signal.
    pub fn count(&self, signal: &[f32]) -> usize {
        1 + (signal.len() - self.length) / self.hop
    }

    #[inline(always)]
    pub fn start(&self, index: usize) -> usize {
        index * self.hop
    }

    #[inline(always)]
    pub fn frame<'a>(&self, signal: &'a [f32], index: usize) -> &'a [f32] {
        &signal[self.start(index)..][..self.length]
    }
}
