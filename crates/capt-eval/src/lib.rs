#![doc = include_str!("../README.md")]

mod bootstrap;
mod calibration;
mod cross_validation;
mod detection;
mod diagnosis;
mod error;
mod levels;
mod metrics;
mod moments;
mod simulation;
mod study;
mod table7;
mod trial;

pub use bootstrap::{Bootstrap, Difference, MAX_RESAMPLES, Resampled};
pub use calibration::{Bin, Calibration, Reliability};
pub use cross_validation::CrossValidation;
pub use detection::{Convention, DetectionCounts, DetectionScorer};
pub use diagnosis::{
    Association, Claim, Diagnosis, DiagnosisParams, MAX_DIAGNOSED_PHONES, Mispronunciation,
    PhonePair, PhoneProfile, Practice, Scope, Transfer, TransferTest,
};
pub use error::Error;
pub use levels::{Flagged, Levels};
pub use metrics::Metrics;
pub use simulation::{MAX_SIMULATED_SPEAKERS, SimulatedRater, SimulatedStudy, SimulatedWord};
pub use study::{Split, Study, split_by_speaker};
pub use table7::Table7;
pub use trial::{Answer, Protocol, TestedWord, Trial};

pub use gradation_models::{Grade, Thresholds, speaker_folds};
pub use workerrank::Method as ConsensusMethod;
/// The crates whose types this one takes and returns.
pub use {gradation_models, kappa_agreement, perceptual_distance, phono_rules};
