//! The Bark scale, and the share of a frame's power in each critical band.

use super::error::AudioError;
use super::filterbank::Filterbank;
use super::frames::Frames;
use super::framing::{Framer, Framing};
use super::spectrum::Spectrum;

/// The number of Bark bands.
pub const BARK_BANDS: usize = 21;

/// The edges of Zwicker's first 21 critical bands, in hertz.
pub const BARK_EDGES_HZ: [f64; BARK_BANDS + 1] = [
    20.0, 100.0, 200.0, 300.0, 400.0, 510.0, 630.0, 770.0, 920.0, 1080.0, 1270.0, 1480.0, 1720.0,
    2000.0, 2320.0, 2700.0, 3150.0, 3700.0, 4400.0, 5300.0, 6400.0, 7700.0,
];

/// Traunmüller's formula for the critical-band rate.
pub(super) fn bark(hz: f64) -> f64 {
    26.81 * hz / (1960.0 + hz) - 0.53
}

/// Computes the 21 Bark rates, `yᵢ = xᵢ / Σ xⱼ` (equation 3 of Jia et al.), where `xᵢ` is the
/// integral of the power spectrum over band `i`.
///
/// The rates of a frame sum to 1. In digital silence they are all equal.
///
/// ```
/// use perceptual_distance::audio::{BarkRates, Framing};
///
/// // 1 kHz lies in the ninth band, from 920 to 1080 Hz.
/// let tone: Vec<f32> = (0..400).map(|i| (i as f32 * std::f32::consts::TAU / 16.0).sin()).collect();
/// let rates = BarkRates::new(16_000, Framing::default())?.compute(&tone)?;
/// assert!(rates.mean()[8] > 0.99);
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone)]
pub struct BarkRates {
    spectrum: Spectrum,
    bands: Filterbank,
}

impl BarkRates {
    /// Prepares for audio at `rate` samples a second.
    ///
    /// # Errors
    ///
    /// If the rate or a length is out of range.
    pub fn new(rate: u32, framing: Framing) -> Result<Self, AudioError> {
        let spectrum = Spectrum::new(Framer::new(&framing, rate)?, None)?;
        // A bin on an edge is shared, so that a band is the same at every sample rate.
        let bands = Filterbank::new(BARK_BANDS, spectrum.bins(), |band, bin| {
            let low = (BARK_EDGES_HZ[band] / spectrum.bin_hz()).max(bin as f64 - 0.5);
            let high = (BARK_EDGES_HZ[band + 1] / spectrum.bin_hz()).min(bin as f64 + 0.5);
            (high - low).max(0.0)
        });
        Ok(Self { spectrum, bands })
    }

    /// The rates of every frame.
    ///
    /// # Errors
    ///
    /// If there are no samples, or one is not finite.
    pub fn compute(&self, samples: &[f32]) -> Result<Frames<f32>, AudioError> {
        Frames::compute(
            &self.spectrum.framer,
            samples,
            BARK_BANDS,
            |signal, first, rows| {
                let mut buffers = self.spectrum.buffers();
                for (index, row) in rows.as_chunks_mut::<BARK_BANDS>().0.iter_mut().enumerate() {
                    let frame = self.spectrum.framer.frame(signal, first + index);
                    self.bands
                        .apply(self.spectrum.power(frame, &mut buffers), row);
                    let total: f32 = row.iter().sum();
                    if total.is_normal() {
                        row.iter_mut().for_each(|power| *power /= total);
                    } else {
                        row.fill(1.0 / BARK_BANDS as f32);
                    }
                }
            },
        )
    }
}
