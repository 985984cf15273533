//! Metrics, splits, intervals and experiments for pronunciation graders and detectors.

mod detection;
mod diagnosis;
mod error;
mod simulation;

pub use detection::{Convention, DetectionCounts, DetectionScorer};
pub use diagnosis::{
    Association, Claim, Diagnosis, DiagnosisParams, MAX_DIAGNOSED_PHONES, Mispronunciation,
    PhonePair, PhoneProfile, Practice, Scope,
};
pub use error::Error;
pub use simulation::{MAX_SIMULATED_SPEAKERS, SimulatedRater, SimulatedStudy, SimulatedWord};
