#![doc = include_str!("../README.md")]

mod analysis;
mod by_distance;
mod context;
mod direction;
mod error;
mod example;
mod feedback;
mod folds;
mod grade;
mod grader;
mod heard;
mod method;
mod model;
mod paper;
mod parallel;
mod perception;
mod prediction;
mod predictor;
mod probability;
mod rating_scale;
mod sentence;
mod sorted_map;
mod thresholds;
mod word;

pub use by_distance::DistanceGrader;
pub use context::{Context, ContextLevel, Tally};
pub use error::Error;
pub use example::Example;
pub use feedback::{Contrast, Feedback, Occurrence, Position, Priority};
pub use folds::speaker_folds;
pub use grade::Grade;
pub use grader::{Grader, GraderParams, Ingredient, Training};
pub use heard::{Heard, Hypothesis};
pub use method::{Method, MethodParams};
pub use model::Model;
pub use paper::{LinearRegression, Lookup, MaximumRule, RuleSolution, RuleSystem};
pub use prediction::{Abstention, Evidence, GradedError, Prediction};
pub use predictor::{Fit, Predictor, predict_all};
pub use probability::Probability;
pub use rating_scale::RatingScale;
pub use sentence::{Background, GradedSentence, SentenceWord, Verdict};
pub use thresholds::Thresholds;
pub use word::Word;

/// The crate whose distances the graders use.
pub use perceptual_distance;
/// The crate whose phones, lexicons and policies this one takes.
pub use phono_rules;
