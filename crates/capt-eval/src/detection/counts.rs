//! The counts of a detector's decisions, and the rates that follow from them.

use phono_rules::Outcome;
use serde::{Deserialize, Serialize};

/// How a detector's decisions compare with a listener's. A mispronunciation is the positive class.
///
/// Each rate is a fraction, and `None` where its denominator is zero.
///
/// ```
/// use capt_eval::DetectionCounts;
///
/// let counts = DetectionCounts { correct_diagnoses: 3, false_rejections: 1, ..Default::default() };
/// assert_eq!((counts.precision(), counts.recall()), (Some(0.75), Some(1.0)));
/// assert_eq!(counts.phone_error_rate(), None);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DetectionCounts {
    /// Correct phones that the detector accepted.
    pub true_acceptances: u64,
    /// Errors that the detector found where there were none.
    pub false_rejections: u64,
    /// Errors that the detector missed.
    pub false_acceptances: u64,
    /// Errors that the detector found, and heard as the listener did.
    pub correct_diagnoses: u64,
    /// Errors that the detector found, but heard as something else.
    pub diagnosis_errors: u64,
    /// Phones that the detector added and the [convention](super::Convention) does not judge.
    pub uncounted_insertions: u64,
    /// The Levenshtein distance from the listener's phones to the detector's.
    pub phone_errors: u64,
    /// The number of phones that the listener heard.
    pub heard_phones: u64,
}

impl DetectionCounts {
    /// Errors that the detector found, however it diagnosed them.
    pub fn true_rejections(&self) -> u64 {
        self.correct_diagnoses.saturating_add(self.diagnosis_errors)
    }

    /// The share of the detector's rejections that are real errors.
    pub fn precision(&self) -> Option<f64> {
        share(self.true_rejections(), self.false_rejections)
    }

    /// The share of the real errors that the detector found.
    pub fn recall(&self) -> Option<f64> {
        share(self.true_rejections(), self.false_acceptances)
    }

    /// The harmonic mean of precision and recall: `2 TR / (2 TR + FR + FA)`.
    pub fn f1(&self) -> Option<f64> {
        let wrong = self.false_rejections.saturating_add(self.false_acceptances);
        share(self.true_rejections().saturating_mul(2), wrong)
    }

    /// The share of the real errors that the detector missed: `FA / (FA + TR)`.
    pub fn false_acceptance_rate(&self) -> Option<f64> {
        share(self.false_acceptances, self.true_rejections())
    }

    /// `FR / (FR + TA)`.
    pub fn false_rejection_rate(&self) -> Option<f64> {
        share(self.false_rejections, self.true_acceptances)
    }

    /// The share of the true rejections that were diagnosed wrongly.
    pub fn diagnosis_error_rate(&self) -> Option<f64> {
        share(self.diagnosis_errors, self.correct_diagnoses)
    }

    /// The detector's errors as a recogniser, for each phone heard. Insertions can take it past 1.
    pub fn phone_error_rate(&self) -> Option<f64> {
        (self.heard_phones > 0).then(|| self.phone_errors as f64 / self.heard_phones as f64)
    }

    /// Adds the counts of another part of the corpus.
    pub fn merge(&mut self, other: &Self) {
        for (own, added) in [
            (&mut self.true_acceptances, other.true_acceptances),
            (&mut self.false_rejections, other.false_rejections),
            (&mut self.false_acceptances, other.false_acceptances),
            (&mut self.correct_diagnoses, other.correct_diagnoses),
            (&mut self.diagnosis_errors, other.diagnosis_errors),
            (&mut self.uncounted_insertions, other.uncounted_insertions),
            (&mut self.phone_errors, other.phone_errors),
            (&mut self.heard_phones, other.heard_phones),
        ] {
            *own = own.saturating_add(added);
        }
    }

    /// Counts one decision, from the error that each side reports there, if any.
    pub(super) fn decide(&mut self, listener: Option<Outcome>, detector: Option<Outcome>) {
        *match (listener, detector) {
            (None, None) => &mut self.true_acceptances,
            (None, Some(_)) => &mut self.false_rejections,
            (Some(_), None) => &mut self.false_acceptances,
            _ if listener == detector => &mut self.correct_diagnoses,
            _ => &mut self.diagnosis_errors,
        } += 1;
    }
}

fn share(part: u64, rest: u64) -> Option<f64> {
    (part > 0 || rest > 0).then(|| part as f64 / (part as f64 + rest as f64))
}
