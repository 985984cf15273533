//! What a predictor says about a word.

use phono_rules::{Edit, MisplacedStress, Rule};
use serde::{Deserialize, Deserializer, Serialize};

use crate::belief::readings::Belief;
use crate::error::Error;
use crate::evidence::{Finding, Findings, Mitigation, Placement};
use crate::scale::{Grade, Probability, Thresholds};
use crate::severity::weights::Evidence;

/// An error that only lesser hypotheses have is listed from this confidence up.
pub(super) const LISTED: f64 = 0.05;

/// How severe a word's mispronunciation is, and what it consists of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The mean rating to expect, from 1 (native-like) to 4 (worst). Only
    /// [`LinearRegression`](crate::LinearRegression) can leave that range.
    #[serde(deserialize_with = "score")]
    pub score: f64,
    /// The score's grade. A word that was said without errors is always [`Grade::Correct`].
    pub grade: Grade,
    /// The probability that one listener gives each grade, by [`Grade::index`], where the predictor
    /// has them.
    pub probabilities: Option<[Probability; 4]>,
    /// The probability that the word has an error. It is 0 or 1 for a certain transcription.
    pub mispronounced: Probability,
    /// Whether the score allows for a recogniser's false alarms: by a [`Profile`](crate::Profile), or
    /// because the model was fitted on the recogniser's hypotheses.
    pub allows_for_noise: bool,
    /// The severity below which listeners let an error pass, where the predictor knows it.
    ///
    /// For the built-in model it is where [`Grade::Medium`] begins. A model that is fitted on doubtful
    /// transcriptions has none, since errors that were not there have diluted its severities.
    #[serde(default)]
    pub tolerance: Option<f64>,
    /// The errors of the best hypothesis, then any others with a confidence of 0.05 or more. A misplaced
    /// stress comes first, and the rest from left to right.
    pub errors: Vec<GradedError>,
    #[serde(default)]
    pub(crate) placement: Option<Placement>,
    /// The score of each expected phone, where its errors are a matter of belief.
    #[serde(default)]
    pub(crate) phone_scores: Vec<f64>,
    /// Whether the word's sentence was no attempt at its prompt.
    #[serde(default)]
    pub(crate) off_prompt: bool,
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

    /// Whether its errors are a matter of belief.
    pub(crate) fn is_believed(&self) -> bool {
        !self.phone_scores.is_empty()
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
            tolerance: None,
            mispronounced: Probability::clamped((!errors.is_empty()).into()),
            errors,
            placement: None,
            phone_scores: Vec::new(),
            off_prompt: false,
        }
    }
}

/// One error of a word, with its severity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GradedError {
    /// The rule, and its indices into the canonical and the heard phones.
    pub edit: Edit,
    /// For a misplaced word stress, its syllables. The rule is then a distortion of the vowel that
    /// should have been stressed.
    #[serde(default)]
    pub stress: Option<MisplacedStress>,
    /// Why the error is not worth pointing out, if it is not.
    #[serde(default)]
    pub mitigation: Option<Mitigation>,
    /// Which of the word's accepted pronunciations the canonical index refers to.
    pub accepted: usize,
    /// Which hypothesis the heard index refers to: the most probable one that has the error, or
    /// the best one if none has it. From posteriors, the error may be a sound that the hypothesis lacks.
    pub hypothesis: usize,
    /// The score that the word would have, without context, if this were certainly its only error.
    #[serde(deserialize_with = "score")]
    pub severity: f64,
    /// How sure it is that the learner made the error: its share of the [belief](Self::belief).
    ///
    /// Without a belief, it is the probability of the hypotheses that have the error, times one minus the
    /// square of the recogniser's [doubt](crate::Heard::doubt).
    pub confidence: Probability,
    /// The probability that this phone or gap is faulty in any way, once the recogniser's false alarms
    /// are allowed for. A transcription has none, and nor has a predictor that takes no
    /// [`Profile`](crate::Profile).
    #[serde(default)]
    pub belief: Option<Probability>,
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
        let found = Finding::certain(edit, 0);
        Ok(Self {
            severity,
            ..Self::found(&found)
        })
    }

    /// A certain error that is not graded yet.
    #[inline]
    pub(crate) fn found(finding: &Finding) -> Self {
        Self {
            edit: finding.edit,
            stress: finding.stress,
            mitigation: finding.mitigation,
            accepted: finding.accepted,
            hypothesis: finding.hypothesis,
            severity: 1.0,
            confidence: Probability::CERTAIN,
            belief: None,
            evidence: Evidence::default(),
        }
    }

    /// The errors that a prediction lists, given each finding graded.
    #[inline]
    pub(crate) fn listed(
        findings: &Findings,
        belief: &Belief,
        graded: impl IntoIterator<Item = Self>,
    ) -> Vec<Self> {
        let mut listed = Vec::with_capacity(findings.errors.len());
        for ((finding, &confidence), error) in
            findings.errors.iter().zip(&belief.confidences).zip(graded)
        {
            if finding.is_best || confidence.get() >= LISTED {
                listed.push(Self {
                    confidence,
                    ..error
                });
            }
        }
        listed
    }

    /// What changed, and between which phones.
    pub const fn rule(&self) -> Rule {
        self.edit.rule
    }
}

/// Reads a score, and refuses one that no predictor gives.
pub(crate) fn score<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let score = f64::deserialize(deserializer)?;
    Error::check_score(score)
        .map(|()| score)
        .map_err(serde::de::Error::custom)
}
