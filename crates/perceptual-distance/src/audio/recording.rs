//! A recording brought to one sample rate and one loudness, and the segments in it.

use std::ops::Range;

use phono_rules::Phone;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::error::{AudioError, check_range, check_rate, check_samples};
use super::framing::{Framing, sum_of};

/// Audio at a higher rate is brought down to this, in hertz, which holds all 21 Bark bands.
pub const ANALYSIS_RATE: u32 = 16_000;

/// The longest segment, in seconds.
pub const MAX_SEGMENT_S: f64 = 60.0;

/// How far a segment may run past the end of its recording, since aligners round their times.
const OVERRUN_S: f64 = 0.010;

/// A frame is speech if its power is within this ratio, 15.9 dB, of the speech level (ITU-T P.56).
const ACTIVITY_MARGIN: f64 = 38.9;

/// One phone in a recording.
#[derive(Debug, Clone, PartialEq)]
pub struct Segment<'a> {
    /// Who said it. Differences between voices are taken out before phones are compared.
    pub speaker: &'a str,
    /// What was said.
    pub phone: Phone,
    /// When, in seconds from the start of the recording.
    pub seconds: Range<f64>,
}

/// Mono audio made ready for comparison: checked, at no more than [`ANALYSIS_RATE`], without a
/// constant offset, and scaled so that its speech has unit power. Pauses do not affect the scale.
///
/// Give whole words or sentences, not single phones: how loud a phone is beside the speech around
/// it is part of how it sounds.
///
/// ```
/// use perceptual_distance::audio::Recording;
///
/// let tone: Vec<f32> = (0..44_100).map(|i| 0.01 * (i as f32 * 0.1).sin()).collect();
/// let recording = Recording::new(&tone, 44_100)?;
/// assert_eq!((recording.rate(), recording.duration_s()), (16_000, 1.0));
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    samples: Vec<f32>,
    rate: u32,
    duration_s: f64,
}

impl Recording {
    /// Prepares `samples` that were taken `rate` times a second.
    ///
    /// # Errors
    ///
    /// If there are no samples, one is not finite, or the rate is out of range.
    pub fn new(samples: &[f32], rate: u32) -> Result<Self, AudioError> {
        Self::resampled(samples, rate, ANALYSIS_RATE)
    }

    /// As [`new`](Self::new), but at no more than `highest_rate`. A corpus with some telephone
    /// speech needs all of its recordings at 8 kHz, so that they cover the same band.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn resampled(samples: &[f32], rate: u32, highest_rate: u32) -> Result<Self, AudioError> {
        check_rate(rate)?;
        check_rate(highest_rate)?;
        check_samples(samples)?;
        let duration_s = samples.len() as f64 / f64::from(rate);
        let offset = sum_of(samples, |x| x) / samples.len() as f64;
        // The division is headroom for the subtraction and for the resampler's overshoot.
        let mut samples: Vec<f32> = samples.iter().map(|&x| (x - offset as f32) / 4.0).collect();
        let target = rate.min(highest_rate).min(ANALYSIS_RATE);
        if target != rate {
            samples = resample(&samples, rate, target)?;
        }
        let power = speech_power(&samples, target)?;
        if power > 0.0 {
            let gain = power.sqrt().recip();
            samples
                .iter_mut()
                .for_each(|x| *x = (f64::from(*x) * gain) as f32);
        }
        Ok(Self {
            samples,
            rate: target,
            duration_s,
        })
    }

    /// The prepared samples.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Their rate in hertz.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The length in seconds.
    pub fn duration_s(&self) -> f64 {
        self.duration_s
    }

    /// The samples of a segment; there is at least one.
    ///
    /// # Errors
    ///
    /// If the times are not in order, the segment is longer than [`MAX_SEGMENT_S`], or it ends more
    /// than 10 ms after the recording.
    pub fn segment(&self, seconds: Range<f64>) -> Result<&[f32], AudioError> {
        Ok(&self.samples[self.span(&seconds)?])
    }

    pub(super) fn span(&self, seconds: &Range<f64>) -> Result<Range<usize>, AudioError> {
        let Range {
            start: start_s,
            end: end_s,
        } = *seconds;
        if !(start_s >= 0.0 && end_s > start_s && end_s.is_finite()) {
            return Err(AudioError::SegmentTimes { start_s, end_s });
        }
        let duration_s = self.duration_s;
        // The nanosecond lets in exactly 10 ms, however its decimal digits were rounded.
        if end_s > duration_s + OVERRUN_S + 1e-9 {
            return Err(AudioError::SegmentPastEnd {
                start_s,
                end_s,
                duration_s,
            });
        }
        check_range(
            "the segment's length in seconds",
            end_s - start_s,
            0.0..=MAX_SEGMENT_S,
        )?;
        let index = |seconds: f64| (seconds * f64::from(self.rate)).round() as usize;
        let start = index(start_s).min(self.samples.len() - 1);
        Ok(start..index(end_s).clamp(start + 1, self.samples.len()))
    }

    /// Fills `frame` with the samples around `centre`, and with zeros beyond the recording.
    pub(super) fn read_around(&self, centre: usize, frame: &mut [f32]) {
        let half = frame.len() / 2;
        let source = &self.samples[centre.saturating_sub(half)..];
        frame.fill(0.0);
        let target = &mut frame[half.saturating_sub(centre)..];
        let length = source.len().min(target.len());
        target[..length].copy_from_slice(&source[..length]);
    }
}

fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>, AudioError> {
    let run = || -> Result<_, Box<dyn std::error::Error>> {
        let mut resampler = Fft::new(from as usize, to as usize, 2048, 1, FixedSync::Both)?;
        let input = InterleavedSlice::new(samples, 1, samples.len())?;
        Ok(resampler
            .process_all(&input, samples.len(), None)?
            .take_data())
    };
    run().map_err(|error| AudioError::Resampling(error.to_string()))
}

/// The mean power of the frames that are speech; 0 for digital silence.
fn speech_power(samples: &[f32], rate: u32) -> Result<f64, AudioError> {
    let framing = Framing::default();
    let energies = framing.energies(samples, rate)?;
    let mut level = 0.0;
    // The level only rises from round to round, and settles within a few.
    for _ in 0..16 {
        let active = energies
            .iter()
            .filter(|&&energy| energy * ACTIVITY_MARGIN >= level);
        let (sum, count) = active.fold((0.0, 0.0), |(sum, count), e| (sum + e, count + 1.0));
        level = sum / count;
    }
    // Samples after the last whole frame may be all the sound that there is.
    let overall = sum_of(samples, |x| x * x) / samples.len() as f64;
    Ok((level / (framing.frame_s * f64::from(rate))).max(overall))
}
