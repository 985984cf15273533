//! The features of one segment that Jia et al. start from.

use serde::{Deserialize, Serialize};

use super::bark::BarkRates;
use super::error::AudioError;
use super::framing::Framing;
use super::mfcc::{Mfcc, MfccParams};

/// A segment's duration, and the mean of each other feature over its frames.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SegmentFeatures {
    /// The length in seconds.
    pub duration_s: f64,
    /// The short-time energy.
    pub energy: f64,
    /// The zero crossings in a frame.
    pub zero_crossing_rate: f64,
    /// MFCCs 0 to 12.
    pub mfccs: Vec<f64>,
    /// The 21 Bark rates.
    pub bark_rates: Vec<f64>,
}

/// Measures [`SegmentFeatures`], with the default [`Framing`] and [`MfccParams`].
///
/// The MFCCs and Bark rates cover the same band at every sample rate. Energy and zero crossings
/// count all that the samples hold: to compare them between rates or levels, measure the
/// [segments](super::Recording::segment) of a [`Recording`](super::Recording).
///
/// ```
/// use perceptual_distance::audio::FeatureExtractor;
///
/// // A tone of 1 kHz crosses zero about 50 times in a frame of 25 ms.
/// let tone: Vec<f32> = (0..1600).map(|i| (0.1 + i as f32 * std::f32::consts::TAU / 16.0).sin()).collect();
/// let features = FeatureExtractor::new(16_000)?.measure(&tone)?;
/// assert_eq!((features.duration_s, features.zero_crossing_rate), (0.1, 49.0));
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone)]
pub struct FeatureExtractor {
    rate: u32,
    mfcc: Mfcc,
    bark: BarkRates,
}

impl FeatureExtractor {
    /// Prepares for audio at `rate` samples a second.
    ///
    /// # Errors
    ///
    /// If the rate is out of range.
    pub fn new(rate: u32) -> Result<Self, AudioError> {
        Ok(Self {
            rate,
            mfcc: Mfcc::new(rate, MfccParams::default())?,
            bark: BarkRates::new(rate, Framing::default())?,
        })
    }

    /// The features of one segment's samples.
    ///
    /// # Errors
    ///
    /// If there are no samples, or one is not finite.
    pub fn measure(&self, samples: &[f32]) -> Result<SegmentFeatures, AudioError> {
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
        Ok(SegmentFeatures {
            duration_s: samples.len() as f64 / f64::from(self.rate),
            energy: mean(Framing::default().energies(samples, self.rate)?),
            zero_crossing_rate: mean(Framing::default().zero_crossings(samples, self.rate)?),
            mfccs: self.mfcc.compute(samples)?.mean(),
            bark_rates: self.bark.compute(samples)?.mean(),
        })
    }
}
