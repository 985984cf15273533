#![doc = include_str!("../README.md")]

// The stages from evidence to feedback, in order.
mod evidence;

mod belief;
mod severity;

mod grading;

mod feedback;
mod progress;

// Where models come from, and what all stages share.
mod error;
mod label;
mod model;
mod paper;
mod parallel;
mod scale;
mod training;

pub use belief::profile::Profile;
pub use error::{Abstention, Error};
pub use evidence::{Heard, Hypothesis, Input, Mitigation, Sentence, Speech, Word};
pub use feedback::{
    Contrast, Exercise, Exercises, Feedback, Highlight, MinimalPair, Occurrence, Position,
    PracticeWord, Priority, SilentLetters, StressAdvice, key_word,
};
pub use grading::by_distance::DistanceGrader;
pub use grading::context::{Context, ContextLevel, Tally};
pub use grading::grader::Grader;
pub use grading::phones::GradedPhone;
pub use grading::prediction::{GradedError, Prediction};
pub use grading::predictor::{Predictor, predict_all};
pub use grading::sentence::{Background, GradedSentence, SentenceWord, Verdict};
pub use grading::summary::Summary;
pub use model::Model;
pub use paper::{LinearRegression, Lookup, MaximumRule, RuleSolution, RuleSystem};
pub use progress::{Progress, Standing, Trend};
pub use scale::{Grade, Probability, RatingScale, Thresholds};
pub use severity::features::Ingredient;
pub use severity::weights::Evidence;
pub use training::example::{Example, Fit};
pub use training::fit::Training;
pub use training::folds::speaker_folds;
pub use training::method::{Method, MethodParams};
pub use training::params::GraderParams;

/// The crate whose distances the graders use.
pub use perceptual_distance;
/// The crate whose phones, lexicons and policies this one takes.
pub use phono_rules;
