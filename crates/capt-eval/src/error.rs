//! What can go wrong.

use std::ops::RangeInclusive;

/// Input that cannot be evaluated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a figure outside its range.
    #[error("{what} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// What it is.
        what: &'static str,
        /// The value given.
        value: f64,
        /// The least that is allowed.
        least: f64,
        /// The most that is allowed.
        most: f64,
    },
    /// More of something than the stated limit.
    #[error("{found} {what} are too many; the limit is {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// A diagnosis of counts that hold no phone.
    #[error("there are no assessed phones to diagnose")]
    NoPhones,
    /// A name that is not a [`Convention`](crate::Convention)'s.
    #[error("unknown convention {0:?}: expected canonical or three-alignments")]
    UnknownConvention(String),
    /// A word without the speaker that a split, a fold or a resample needs.
    #[error("the word at index {index} has no speaker")]
    NoSpeaker {
        /// Its place in the input, from 0.
        index: usize,
    },
    /// A bootstrap of too few speakers.
    #[error(
        "a bootstrap needs predicted words of at least {} speakers, not {found}",
        crate::Bootstrap::MIN_SPEAKERS
    )]
    TooFewSpeakers {
        /// How many speakers have one.
        found: usize,
    },
    /// Two words of a study with one name.
    #[error("two words are named `{0}`")]
    RepeatedItem(String),
    /// A study without a rated training word.
    #[error("no training word has a rating")]
    NoTrainingWords,
    /// Predictions that do not go with their examples.
    #[error("there are {predictions} predictions for {examples} examples")]
    Length {
        /// The number of examples.
        examples: usize,
        /// The number of predictions.
        predictions: usize,
    },
    /// A score that is NaN or enormous, or in a stored trial a listeners' figure off its range.
    #[error("`{predictor}` has no usable score for the word at index {index}")]
    BadScore {
        /// The predictor's name.
        predictor: String,
        /// The word's place among the examples, from 0.
        index: usize,
    },
    /// A paired comparison of trials on different words.
    #[error("the two predictors were not tested on the same words in the same order")]
    OtherWords,
    /// A word, a rating or a fit that `gradation-models` refuses.
    #[error(transparent)]
    Model(#[from] gradation_models::Error),
    /// Ratings from which no consensus can be reached.
    #[error(transparent)]
    Consensus(#[from] workerrank::Error),
    /// Phones that cannot be compared.
    #[error(transparent)]
    Align(#[from] phono_rules::AlignError),
    /// A scale or a table of ratings that does not allow the statistic.
    #[error(transparent)]
    Agreement(#[from] kappa_agreement::Error),
}

impl Error {
    pub(crate) fn check_range(
        what: &'static str,
        value: f64,
        range: RangeInclusive<f64>,
    ) -> Result<(), Self> {
        let (least, most) = (*range.start(), *range.end());
        (range.contains(&value).then_some(())).ok_or(Self::OutOfRange {
            what,
            value,
            least,
            most,
        })
    }

    pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        (found <= limit)
            .then_some(())
            .ok_or(Self::TooMany { what, found, limit })
    }
}
