//! The readings of a word as the recogniser weighs them, for a predictor that has learnt to pool them
//! or has no profile.

use smallvec::SmallVec;

use crate::evidence::{Findings, Heard, Reading};
use crate::scale::Probability;

/// With a confidence for each phone, every combination of this many doubtful errors is a reading.
const COMBINED: usize = 5;

#[derive(Debug)]
pub(crate) struct Belief {
    /// How sure the recogniser is of each of [`Findings::errors`].
    pub confidences: SmallVec<Probability, 4>,
    /// What may have been said. The probabilities are positive, and sum to 1.
    pub readings: SmallVec<Reading, 1>,
    /// The probability that the recogniser gave to none of its hypotheses, and to the word being right
    /// where it may be wrong. Hypotheses that only differ in how it is wrong raise no doubt.
    pub doubt: [f64; 2],
}

impl Belief {
    #[inline]
    pub fn of(findings: &Findings, heard: &Heard) -> Self {
        let mut belief = Self {
            confidences: smallvec::from_elem(Probability::CERTAIN, findings.errors.len()),
            readings: findings.readings.clone(),
            doubt: [heard.doubt(), 0.0],
        };
        if heard.confidences().is_some() {
            let errors = findings.errors.iter();
            belief.confidences = errors
                .map(|error| Probability::clamped(heard.confidence_in(error.edit)))
                .collect();
            belief.combine();
        } else if heard.hypotheses().len() > 1 || heard.doubt() > 0.0 {
            belief.share_out();
        }
        belief
    }

    /// Makes each error as sure as the hypotheses that have it.
    fn share_out(&mut self) {
        let assessed: f64 = self.readings.iter().map(|own| own.probability).sum();
        let mut shares: SmallVec<f64, 16> = smallvec::from_elem(0.0, self.confidences.len());
        for reading in &mut self.readings {
            for &error in &reading.errors {
                shares[error as usize] += reading.probability;
            }
            reading.probability /= assessed;
            if reading.errors.is_empty() && !shares.is_empty() {
                self.doubt[1] += reading.probability;
            }
        }
        let trusted = 1.0 - self.doubt[0].powi(2);
        self.confidences = shares
            .iter()
            .map(|share| Probability::clamped(share * trusted))
            .collect();
    }

    /// Takes each error to be independently real with its confidence. Beyond the most doubtful few,
    /// an error is real if it is more likely than not.
    fn combine(&mut self) {
        let confidence = |error: u32| self.confidences[error as usize].get();
        let mut by_doubt: Vec<u32> = (0..self.confidences.len() as u32).collect();
        by_doubt.sort_by(|&a, &b| {
            (confidence(a) - 0.5)
                .abs()
                .total_cmp(&(confidence(b) - 0.5).abs())
        });
        let (doubtful, settled) = by_doubt.split_at(COMBINED.min(by_doubt.len()));
        self.readings[0].errors = settled
            .iter()
            .copied()
            .filter(|&error| confidence(error) >= 0.5)
            .collect();
        for &error in doubtful {
            for index in 0..self.readings.len() {
                let mut with = self.readings[index].clone();
                with.errors.push(error);
                with.probability *= confidence(error);
                self.readings[index].probability *= 1.0 - confidence(error);
                self.readings.push(with);
            }
            self.readings.retain(|reading| reading.probability > 0.0);
        }
    }

    /// The probability that there is an error.
    #[inline]
    pub fn mispronounced(&self) -> Probability {
        let wrong = self.readings.iter().filter(|own| !own.errors.is_empty());
        Probability::clamped(wrong.map(|reading| reading.probability).sum())
    }
}
