//! How severe an error must be, and how sure, to be worth raising.

use crate::evidence::Word;
use crate::grading::prediction::{GradedError, Prediction};

/// Below this confidence an error is unsure.
const SURE: f64 = 0.9;

/// An error that makes another word costs more to miss, so it needs only this share of the usual belief.
const MISLEADING_BELIEF: f64 = 0.75;

#[derive(Debug, Clone, Copy)]
pub(super) struct Tolerance {
    /// The severity that a certain error needs, and the score that its word needs.
    pub certain: f64,
    /// The score that the word of an unsure error needs.
    unsure: f64,
    /// The severity that a sure error needs if it makes another word.
    misleading: f64,
}

impl Tolerance {
    pub const fn new(certain: f64, unsure: f64) -> Self {
        Self {
            certain,
            unsure,
            misleading: f64::NEG_INFINITY,
        }
    }

    /// The default for a prediction. A predictor's own tolerance has allowed for other words already.
    pub fn of(prediction: &Prediction) -> Self {
        Self {
            misleading: prediction.tolerance.unwrap_or(f64::NEG_INFINITY),
            ..Self::new(prediction.tolerance.unwrap_or(1.5), 3.5)
        }
    }

    /// The score that a word needs, for an error of this confidence to be worth raising.
    pub fn least_score(&self, word: &Word, prediction: &Prediction, confidence: f64) -> f64 {
        let doubt = (1.0 - sureness(word, confidence)) / (1.0 - SURE);
        let caution = if prediction.allows_for_noise {
            0.25
        } else {
            1.0
        };
        self.certain
            + (self.unsure - self.certain).max(0.0) * caution * doubt.clamp(0.0, 1.0).sqrt()
    }

    /// Whether an error is kept if it makes another word, whatever its word's score. `confidence` is
    /// what any other error needs.
    pub fn keeps_if_misleading(&self, word: &Word, error: &GradedError, confidence: f64) -> bool {
        error.severity >= self.misleading
            && match error.belief {
                Some(belief) => belief.get() >= MISLEADING_BELIEF * confidence,
                None => sureness(word, error.confidence.get()) >= SURE,
            }
    }
}

fn sureness(word: &Word, confidence: f64) -> f64 {
    confidence * (1.0 - word.heard().doubt())
}
