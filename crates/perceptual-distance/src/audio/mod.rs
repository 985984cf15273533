//! From samples to features, and from a labelled corpus to a [`DistanceTable`](crate::DistanceTable).
//!
//! To measure distances in your own recordings, wrap each in a [`Recording`] and add its
//! [`Segment`]s to a [`Corpus`]. The analyses also stand alone: [`Framing`], [`Mfcc`], [`Lpc`],
//! [`BarkRates`], and [`FeatureExtractor`] for a segment's means.
//!
//! ```
//! use perceptual_distance::audio::{Corpus, Method, Recording, Segment};
//! use phono_rules::Phoneme::{F, S, Sh};
//!
//! // Three bursts, at 6, 5 and 2.5 kHz, stand in for speech.
//! let burst = |hz: f32| (0..1600).map(move |i| (i as f32 * hz / 2546.5).sin());
//! let samples: Vec<f32> = burst(6000.0).chain(burst(5000.0)).chain(burst(2500.0)).collect();
//! let recording = Recording::new(&samples, 16_000)?;
//!
//! let mut corpus = Corpus::new(Method::default())?;
//! for (phoneme, seconds) in [(S, 0.0..0.1), (Sh, 0.1..0.2), (F, 0.2..0.3)] {
//!     corpus.add(&recording, &Segment { speaker: "ann", phone: phoneme.phone(), seconds })?;
//! }
//! let table = corpus.table()?;
//! assert!(table.distance(S, Sh) < table.distance(S, F));
//! # Ok::<(), perceptual_distance::audio::AudioError>(())
//! ```

mod auditory;
mod bark;
mod corpus;
mod error;
mod features;
mod filterbank;
mod formant;
mod frames;
mod framing;
mod levinson;
mod lpc;
mod mfcc;
mod moments;
mod paper;
mod recording;
mod spectrum;

pub use auditory::AuditoryParams;
pub use bark::{BARK_BANDS, BARK_EDGES_HZ, BarkRates};
pub use corpus::{Corpus, Method};
pub use error::{AudioError, MAX_AMPLITUDE, SAMPLE_RATES};
pub use features::{FeatureExtractor, SegmentFeatures};
pub use frames::{Frames, MAX_FRAME_VALUES};
pub use framing::{Framing, MAX_FRAME_SAMPLES, Window};
pub use lpc::{Lpc, LpcParams, MAX_LPC_ORDER, MAX_SPECTRUM_POINTS};
pub use mfcc::{MAX_MEL_FILTERS, MelScale, Mfcc, MfccParams};
pub use paper::PaperParams;
pub use recording::{ANALYSIS_RATE, MAX_SEGMENT_S, Recording, Segment};
