//! The errors that a word may have, and the ways in which they may combine.

use phono_rules::{Comparer, Edit, Forgiven, Leniency, Rule};
use smallvec::SmallVec;

use crate::{Abstention, GradedError, Heard, Probability, Word};

/// With a confidence for each phone, every combination of this many doubtful errors is a reading.
const COMBINED: usize = 5;

/// An error that only lesser hypotheses have is listed from this confidence up.
const LISTED: f64 = 0.05;

/// One set of errors that the learner may have made.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub probability: f64,
    /// Indices into [`Analysis::errors`].
    pub errors: SmallVec<[u32; 4]>,
}

#[derive(Debug)]
pub(crate) struct Analysis {
    /// The accepted pronunciation that is closest to the best hypothesis.
    pub accepted: usize,
    /// Each distinct error, not yet graded.
    pub errors: Vec<GradedError>,
    /// For a [narrow](Word::narrow) word, how its phones differ without being errors.
    pub details: Vec<Rule>,
    /// Their probabilities are positive, and sum to 1.
    pub readings: SmallVec<[Reading; 1]>,
}

impl Analysis {
    /// The best hypothesis alone, taken as certain.
    #[inline]
    pub fn of_best(word: &Word, comparer: &Comparer) -> Result<Self, Abstention> {
        let comparison = word.compare(comparer)?;
        let accepted = comparison.accepted();
        let errors: Vec<_> = comparison
            .errors()
            .iter()
            .map(|&edit| GradedError::found(edit, accepted))
            .collect();
        let reading = Reading {
            probability: 1.0,
            errors: (0..errors.len() as u32).collect(),
        };
        let forgiven = if word.is_narrow() {
            comparison.forgiven()
        } else {
            &[]
        };
        let details = forgiven
            .iter()
            .filter(|forgiven| is_accent(forgiven))
            .map(|forgiven| forgiven.edit.rule)
            .collect();
        Ok(Self {
            accepted,
            errors,
            details,
            readings: SmallVec::from_buf([reading]),
        })
    }

    #[inline]
    pub fn of(word: &Word, comparer: &Comparer) -> Result<Self, Abstention> {
        let mut analysis = Self::of_best(word, comparer)?;
        let heard = word.heard();
        if let Some(confidences) = heard.confidences() {
            analysis.combine(confidences);
        } else if heard.hypotheses().len() > 1 || heard.doubt() > 0.0 {
            analysis.add_hypotheses(word, comparer);
        }
        Ok(analysis)
    }

    fn add_hypotheses(&mut self, word: &Word, comparer: &Comparer) {
        let hypotheses = word.heard().hypotheses();
        self.readings[0].probability = hypotheses[0].probability.get();
        for (index, hypothesis) in hypotheses.iter().enumerate().skip(1) {
            let probability = hypothesis.probability.get();
            if let Ok(comparison) = word.compare_with(comparer, &hypothesis.phones)
                && probability > 0.0
            {
                let mut reading = Reading {
                    probability,
                    errors: SmallVec::new(),
                };
                for &edit in comparison.errors() {
                    let error = GradedError {
                        hypothesis: index,
                        ..GradedError::found(edit, comparison.accepted())
                    };
                    reading.errors.push(self.number(error, &reading.errors));
                }
                self.readings.push(reading);
            }
        }
        let assessed: f64 = self
            .readings
            .iter()
            .map(|reading| reading.probability)
            .sum();
        let mut shares: SmallVec<[f64; 16]> = smallvec::smallvec![0.0; self.errors.len()];
        for reading in &mut self.readings {
            reading
                .errors
                .iter()
                .for_each(|&error| shares[error as usize] += reading.probability);
            reading.probability /= assessed;
        }
        let trusted = 1.0 - word.heard().doubt().powi(2);
        for (error, share) in self.errors.iter_mut().zip(shares) {
            error.confidence = Probability::clamped(share * trusted);
        }
    }

    /// The index of `error`, which is added unless an earlier hypothesis had it. One hypothesis can
    /// insert the same phone twice in one place, so those `taken` by it already do not match.
    fn number(&mut self, error: GradedError, taken: &[u32]) -> u32 {
        let key = |error: &GradedError| (error.edit.canonical, error.accepted, error.edit.rule);
        let twin = taken
            .iter()
            .rev()
            .find(|&&index| key(&self.errors[index as usize]) == key(&error));
        let from = twin.map_or(0, |&index| index as usize + 1);
        let known =
            (from..self.errors.len()).find(|&index| key(&self.errors[index]) == key(&error));
        known.unwrap_or_else(|| {
            self.errors.push(error);
            self.errors.len() - 1
        }) as u32
    }

    /// Takes each error to be independently real with its phone's confidence. Beyond the most
    /// doubtful few, an error is real if it is more likely than not.
    fn combine(&mut self, confidences: &[Probability]) {
        for error in &mut self.errors {
            error.confidence = confidence_in(error.edit, confidences);
        }
        let confidence = |error: u32| self.errors[error as usize].confidence.get();
        let mut by_doubt: Vec<u32> = (0..self.errors.len() as u32).collect();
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
        let wrong = self
            .readings
            .iter()
            .filter(|reading| !reading.errors.is_empty());
        Probability::clamped(wrong.map(|reading| reading.probability).sum())
    }

    /// The probability that a recogniser gave to none of its hypotheses, and to the word being right
    /// where it may be wrong. Hypotheses that only differ in how it is wrong raise no doubt.
    #[inline]
    pub fn doubt(&self, heard: &Heard) -> [f64; 2] {
        let is_open = heard.hypotheses().len() > 1 && !self.errors.is_empty();
        let right = self
            .readings
            .iter()
            .filter(|reading| is_open && reading.errors.is_empty());
        [
            heard.doubt(),
            right.fold(0.0, |sum, reading| sum + reading.probability),
        ]
    }

    /// The errors that a prediction lists.
    #[inline]
    pub fn into_listed(mut self) -> Vec<GradedError> {
        self.errors
            .retain(|error| error.hypothesis == 0 || error.confidence.get() >= LISTED);
        self.errors
    }
}

/// Whether a difference is in how a phone is made, and not one that speaking naturally brings about.
fn is_accent(forgiven: &Forgiven) -> bool {
    let rule = forgiven.edit.rule;
    let (Some(target), Some(said)) = (rule.target(), rule.outcome().phone()) else {
        return false;
    };
    match forgiven.reason {
        Leniency::Detail => true,
        // With the same letters, only the marking of length differs.
        Leniency::Spelling => target.bare() != said.bare(),
        _ => false,
    }
}

fn confidence_in(edit: Edit, confidences: &[Probability]) -> Probability {
    let span = edit.heard_span();
    let phones = if span.is_empty() {
        span.start.saturating_sub(1)..confidences.len().min(span.start + 1)
    } else {
        span
    };
    Probability::clamped(
        confidences[phones]
            .iter()
            .map(|confidence| confidence.get())
            .fold(1.0, f64::min),
    )
}
