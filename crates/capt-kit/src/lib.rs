#![doc = include_str!("../README.md")]
#![cfg_attr(feature = "capt-eval", doc = include_str!("cookbook.md"))]

#[cfg(feature = "capt-eval")]
pub use capt_eval;
#[cfg(feature = "gradation-models")]
pub use gradation_models;
#[cfg(feature = "kappa-agreement")]
pub use kappa_agreement;
#[cfg(feature = "perceptual-distance")]
pub use perceptual_distance;
#[cfg(feature = "phono-rules")]
pub use phono_rules;
#[cfg(feature = "workerrank")]
pub use workerrank;

/// The types that most programs need: `use capt_kit::prelude::*`.
pub mod prelude {
    #[cfg(feature = "capt-eval")]
    pub use capt_eval::{
        ConsensusMethod, DetectionCounts, DetectionScorer, Levels, Protocol, Split, Study, Trial,
    };
    #[cfg(feature = "gradation-models")]
    pub use gradation_models::{
        Background, ContextLevel, Example, Exercises, Feedback, Fit, Grade, GradedSentence, Grader,
        GraderParams, Heard, Model, Prediction, Predictor, Profile, Progress, RatingScale,
        Sentence, Tally, Verdict, Word, predict_all,
    };
    #[cfg(feature = "kappa-agreement")]
    pub use kappa_agreement::{Ratings, Scale, Weights};
    #[cfg(feature = "perceptual-distance")]
    pub use perceptual_distance::DistanceTable;
    #[cfg(feature = "phono-rules")]
    pub use phono_rules::{
        Accent, Comparer, Lexicon, Notation, Phone, Phoneme, Policy, Posteriors, Pronunciation,
        Rule, Vocabulary,
    };
    #[cfg(feature = "workerrank")]
    pub use workerrank::Consensus;
}
