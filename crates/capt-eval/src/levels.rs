//! How closely a predictor follows listeners for phones, words and utterances.

use std::collections::BTreeMap;

use gradation_models::{
    Abstention, ContextLevel, Example, Feedback, Grade, Prediction, Predictor, Summary, Thresholds,
    Verdict, predict_all,
};
use kappa_agreement::Correlation;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A predictor against listeners at each level that an app shows, over all the words.
///
/// ```
/// use capt_eval::Levels;
/// use gradation_models::{ContextLevel, Example, Feedback, Grader, Word};
///
/// let mut test = Vec::new();
/// for (heard, word, phones) in [("th ih n", 1.0, [1.0, 1.0, 1.0]), ("s ih n", 3.0, [4.0, 1.0, 1.0])] {
///     test.push(Example::new(Word::arpabet("th ih n", heard)?, [word])?.with_phone_scores(phones)?);
/// }
/// let levels = Levels::run(&Grader::english(), &test, ContextLevel::Word, &Feedback::new());
/// assert!(levels.phones.unwrap().r() > 0.99);
/// assert_eq!((levels.perfect.share(), levels.poor.share()), (Some(0.0), Some(1.0)));
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Levels {
    /// Pearson's r for the phones that [have a score](Example::with_phone_scores), in words that were
    /// graded against a pronunciation of that length.
    pub phones: Option<Correlation>,
    /// The same for words.
    pub words: Option<Correlation>,
    /// The same for the [accuracy](Summary::accuracy) of each named utterance, against
    /// [its own score](Example::with_utterance_score), or else the mean of its words'. Agreement is positive.
    pub utterances: Option<Correlation>,
    /// The words that every listener gave the best rating.
    pub perfect: Flagged,
    /// The words that listeners graded medium or worse.
    pub poor: Flagged,
}

/// How many of some words feedback flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flagged {
    /// The words, with any on which the predictor abstained.
    pub words: usize,
    /// Those that are flagged.
    pub flagged: usize,
}

impl Flagged {
    /// The share that is flagged; `None` without words.
    pub fn share(self) -> Option<f64> {
        (self.words > 0).then(|| self.flagged as f64 / self.words as f64)
    }

    fn count(&mut self, is_among: bool, is_flagged: bool) {
        self.words += usize::from(is_among);
        self.flagged += usize::from(is_among && is_flagged);
    }
}

impl Levels {
    /// Has a predictor grade the examples.
    pub fn run<'a>(
        predictor: &(impl Predictor + ?Sized),
        examples: impl IntoIterator<Item = &'a Example>,
        context: ContextLevel,
        feedback: &Feedback,
    ) -> Self {
        let examples = Vec::from_iter(examples);
        let predictions = predict_all(
            predictor,
            examples.iter().map(|example| example.word()),
            context,
        );
        Self::measure(&examples, &predictions, feedback)
    }

    /// The levels of predictions that you already have, one for each example.
    ///
    /// # Errors
    /// If the numbers of examples and predictions differ.
    pub fn from_predictions<'a>(
        examples: impl IntoIterator<Item = &'a Example>,
        predictions: &[Result<Prediction, Abstention>],
        feedback: &Feedback,
    ) -> Result<Self, Error> {
        let examples = Vec::from_iter(examples);
        if examples.len() != predictions.len() {
            return Err(Error::Length {
                examples: examples.len(),
                predictions: predictions.len(),
            });
        }
        Ok(Self::measure(&examples, predictions, feedback))
    }

    fn measure(
        examples: &[&Example],
        predictions: &[Result<Prediction, Abstention>],
        feedback: &Feedback,
    ) -> Self {
        let (mut phones, mut words) = (Vec::new(), Vec::new());
        let (mut perfect, mut poor) = (Flagged::default(), Flagged::default());
        let mut utterances: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, (example, prediction)) in examples.iter().zip(predictions).enumerate() {
            let word = example.word();
            let is_flagged = prediction
                .as_ref()
                .is_ok_and(|own| !feedback.flagged(word, own).is_empty());
            perfect.count(
                example.ratings().all(|(rating, _)| rating == 1.0),
                is_flagged,
            );
            poor.count(
                Thresholds::ROUNDING.grade(example.score()) >= Grade::Medium,
                is_flagged,
            );
            if let Some(name) = word.utterance() {
                utterances
                    .entry((word.speaker(), name))
                    .or_default()
                    .push(index);
            }
            let Ok(prediction) = prediction else { continue };
            words.push((example.score(), prediction.score));
            if let Some(rated) = example.phone_scores() {
                let graded = Some(prediction.phones(word)).filter(|own| own.len() == rated.len());
                phones.extend(
                    rated
                        .iter()
                        .copied()
                        .zip(graded.into_iter().flatten().map(|own| own.score)),
                );
            }
        }
        let of_utterance = |indices: &Vec<usize>| {
            let verdict = |&index: &usize| {
                Verdict::new(examples[index].word().clone(), predictions[index].clone())
            };
            let accuracy = Summary::of(&Vec::from_iter(indices.iter().map(verdict))).accuracy?;
            let mean = |scores: Vec<f64>| {
                (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
            };
            let rated = mean(
                indices
                    .iter()
                    .filter_map(|&index| examples[index].utterance_score())
                    .collect(),
            );
            Some((
                rated.or_else(|| {
                    mean(
                        indices
                            .iter()
                            .map(|&index| examples[index].score())
                            .collect(),
                    )
                })?,
                -accuracy,
            ))
        };
        Self {
            phones: pearson(phones),
            words: pearson(words),
            utterances: pearson(utterances.values().filter_map(of_utterance).collect()),
            perfect,
            poor,
        }
    }
}

fn pearson(pairs: Vec<(f64, f64)>) -> Option<Correlation> {
    let (listeners, predictor) = crate::metrics::in_order(pairs);
    Correlation::pearson(&listeners, &predictor).ok()
}
