//! What a predictor says about a word.

use phono_rules::{Edit, Rule};
use serde::{Deserialize, Deserializer, Serialize};
use thiserror::Error;

use crate::{Error, Grade, Probability, Thresholds};

/// How severe a word's mispronunciation is, and what it consists of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The mean rating to expect, from 1 (native-like) to 4 (worst). Only
    /// [`LinearRegression`](crate::LinearRegression) can leave that range.
    #[serde(deserialize_with = "score")]
    pub score: f64,
    /// The score's grade. A word without errors is always [`Grade::Correct`].
    pub grade: Grade,
    /// The probability that one listener gives each grade, by [`Grade::index`], where the predictor
    /// has them.
    pub probabilities: Option<[Probability; 4]>,
    /// The probability that the word has an error. It is 0 or 1 for a certain transcription.
    pub mispronounced: Probability,
    /// Whether the score allows for a recogniser's false alarms, as that of a model does that was
    /// fitted on the recogniser's hypotheses.
    pub allows_for_noise: bool,
    /// The errors of the best hypothesis from left to right, then the likelier of the others'.
    pub errors: Vec<GradedError>,
}

impl Prediction {
    /// A bare prediction, for a [`Predictor`](crate::Predictor) of your own. Its grade is the
    /// nearest one; set the other fields as you need.
    ///
    /// # Errors
    /// [`Error::Score`] for a score that is NaN or beyond a million.
    pub fn new(score: f64) -> Result<Self, Error> {
        Error::check_score(score)?;
        let grade = Thresholds::ROUNDING.grade(score);
        let mispronounced = Probability::clamped((grade > Grade::Correct).into());
        Ok(Self {
            grade,
            mispronounced,
            ..Self::rounded(score, Vec::new())
        })
    }

    pub(crate) fn rounded(score: f64, errors: Vec<GradedError>) -> Self {
        Self {
            score,
            grade: if errors.is_empty() {
                Grade::Correct
            } else {
                Thresholds::ROUNDING.grade(score)
            },
            probabilities: None,
            allows_for_noise: false,
            mispronounced: Probability::clamped((!errors.is_empty()).into()),
            errors,
        }
    }
}

/// One error of a word, with its severity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GradedError {
    /// The rule, and its indices into the canonical and the heard phones.
    pub edit: Edit,
    /// Which of the word's accepted pronunciations the canonical index refers to.
    pub accepted: usize,
    /// Which hypothesis the heard index refers to: the most probable one that has the error.
    pub hypothesis: usize,
    /// The score that the word would have, without context, if this were certainly its only error.
    #[serde(deserialize_with = "score")]
    pub severity: f64,
    /// How sure it is that the learner made the error: the probability of the hypotheses that have
    /// it, times one minus the square of the recogniser's [doubt](crate::Heard::doubt).
    pub confidence: Probability,
    /// What the severity rests on.
    pub evidence: Evidence,
}

impl GradedError {
    /// A certain error in the first accepted pronunciation, for a [`Predictor`](crate::Predictor)
    /// of your own.
    ///
    /// # Errors
    /// [`Error::Score`] for a severity that is NaN or beyond a million.
    pub fn new(edit: Edit, severity: f64) -> Result<Self, Error> {
        Error::check_score(severity)?;
        Ok(Self {
            severity,
            ..Self::found(edit, 0)
        })
    }

    #[inline]
    pub(crate) fn found(edit: Edit, accepted: usize) -> Self {
        Self {
            edit,
            accepted,
            hypothesis: 0,
            severity: 1.0,
            confidence: Probability::CERTAIN,
            evidence: Evidence::default(),
        }
    }

    /// What changed, and between which phones.
    pub const fn rule(&self) -> Rule {
        self.edit.rule
    }
}

/// How many rated errors were like this one, from most alike to least, and how it sounds.
///
/// A count is 0 where the predictor does not use that kind of evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Errors with the same rule: the same change between the same phones.
    pub rule: u32,
    /// Errors with the same change, anywhere.
    pub pair: u32,
    /// Errors of any kind in the same phone, or insertions of the same phone.
    pub phone: u32,
    /// The same, for the phone's class.
    pub class: u32,
    /// The perceptual distance of the change, from 0 to 1.
    pub distance: Option<Probability>,
}

/// Why a predictor gives no score.
#[derive(Debug, Clone, PartialEq, Eq, Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Abstention {
    /// The word is only noise (`spn`), so nobody knows how it was said.
    #[error("the word is only noise, and cannot be assessed")]
    NotAssessed,
    /// No rated word had this spelling and transcription.
    #[error("no rated word was said this way")]
    UnseenTranscription,
    /// No rated word had this rule.
    #[error("no rated word has the rule {0}")]
    UnseenRule(Rule),
    /// A reason of the predictor's own.
    #[error("{0}")]
    Other(String),
}

/// Reads a score, and refuses one that no predictor gives.
pub(crate) fn score<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let score = f64::deserialize(deserializer)?;
    Error::check_score(score)
        .map(|()| score)
        .map_err(serde::de::Error::custom)
}
