//! What can be wrong with audio, and the checks that find it.

use std::ops::RangeInclusive;

use phono_rules::Phone;

/// The sample rates that can be analysed, in hertz.
pub const SAMPLE_RATES: RangeInclusive<u32> = 4_000..=384_000;

/// The largest magnitude of a sample. It leaves room for 32-bit integers cast to `f32`.
pub const MAX_AMPLITUDE: f32 = 1e10;

/// Why audio could not be analysed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AudioError {
    /// There is nothing to analyse.
    #[error("the audio has no samples")]
    Empty,
    /// A sample is NaN, infinite or beyond [`MAX_AMPLITUDE`].
    #[error("sample {index} is {value}; samples must be finite and within ±{MAX_AMPLITUDE:e}")]
    Sample {
        /// The sample's place, counted from 0.
        index: usize,
        /// Its value.
        value: f32,
    },
    /// A setting or a size is outside its range.
    #[error("{name} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// What was given.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The least that is allowed.
        min: f64,
        /// The most that is allowed.
        max: f64,
    },
    /// A segment's times are not finite, are negative or are not in order.
    #[error(
        "the segment from {start_s} s to {end_s} s must start at 0 or later and end after it starts"
    )]
    SegmentTimes {
        /// The segment's start in seconds.
        start_s: f64,
        /// Its end in seconds.
        end_s: f64,
    },
    /// A segment ends more than 10 ms after its recording.
    #[error(
        "the segment from {start_s} s to {end_s} s runs past the end of the recording, at {duration_s:.3} s"
    )]
    SegmentPastEnd {
        /// The segment's start in seconds.
        start_s: f64,
        /// Its end in seconds.
        end_s: f64,
        /// The recording's length in seconds.
        duration_s: f64,
    },
    /// The recordings of one corpus do not cover the same band.
    #[error(
        "audio analysed at {found} Hz cannot be compared with audio at {expected} Hz; \
         read every recording with `Recording::resampled` at the lower rate"
    )]
    MixedRates {
        /// The rate of the audio that came first.
        expected: u32,
        /// The rate of this audio.
        found: u32,
    },
    /// One of several segments is at fault.
    #[error("segment {index}: {cause}")]
    InSegment {
        /// The segment's place, counted from 0.
        index: usize,
        /// What is wrong with it.
        cause: Box<AudioError>,
    },
    /// A feature is chosen twice.
    #[error("{name} lists {value} twice")]
    Repeated {
        /// The setting.
        name: &'static str,
        /// The repeated number.
        value: usize,
    },
    /// Two corpora that measure different things were merged.
    #[error("corpora with different methods cannot be merged")]
    MixedMethods,
    /// A stored corpus does not hold what its method measures.
    #[error("the stored sums of {0} do not fit its count and the corpus's method")]
    StoredSums(Phone),
    /// The resampler refused the audio.
    #[error("cannot resample: {0}")]
    Resampling(String),
    /// The measurements do not make a table.
    #[error(transparent)]
    Table(#[from] crate::TableError),
}

pub(super) fn check_range(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), AudioError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(AudioError::OutOfRange {
        name,
        value,
        min,
        max,
    })
}

pub(super) fn check_count(
    name: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), AudioError> {
    check_range(
        name,
        value as f64,
        *range.start() as f64..=*range.end() as f64,
    )
}

pub(super) fn check_rate(rate: u32) -> Result<(), AudioError> {
    let range = f64::from(*SAMPLE_RATES.start())..=f64::from(*SAMPLE_RATES.end());
    check_range("the sample rate in Hz", rate.into(), range)
}

pub(super) fn check_samples(samples: &[f32]) -> Result<(), AudioError> {
    if samples.is_empty() {
        return Err(AudioError::Empty);
    }
    let valid = |sample: &f32| sample.abs() <= MAX_AMPLITUDE;
    // A scan that cannot stop early is vectorised; the place is sought only after a failure.
    if samples.iter().fold(true, |all, sample| all & valid(sample)) {
        return Ok(());
    }
    let index = samples.iter().take_while(|sample| valid(sample)).count();
    Err(AudioError::Sample {
        index,
        value: samples[index],
    })
}
