//! One predictor's answers on test words, beside the listeners'.

use std::collections::BTreeMap;

use gradation_models::{
    Abstention, ContextLevel, Example, Grade, Prediction, Predictor, Probability, Thresholds,
    predict_all,
};
use kappa_agreement::{Scale, WeightMatrix, Weights};
use phono_rules::Comparer;
use serde::{Deserialize, Serialize};

use crate::{Error, Metrics};

/// How a predictor is tested. The default is the paper's: mispronounced words only, each by itself,
/// with quadratic kappa.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Protocol {
    /// Decides which words are mispronounced.
    pub comparer: Comparer,
    /// Whether words without an error are tested too. They serve as context either way.
    pub all_words: bool,
    /// How much of the test corpus a prediction may draw on. It never sees a rating.
    pub context: ContextLevel,
    /// The weights of kappa.
    pub weights: Weights,
}

impl Default for Protocol {
    fn default() -> Self {
        Self {
            comparer: Comparer::default(),
            all_words: false,
            context: ContextLevel::Word,
            weights: Weights::Quadratic,
        }
    }
}

impl Protocol {
    fn tests(&self, example: &Example) -> bool {
        self.all_words || example.word().is_mispronounced(&self.comparer)
    }
}

/// One tested word.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestedWord {
    /// Where it stood among the examples.
    pub index: usize,
    /// Its speaker's place among the examples' speakers, in the order of their names.
    pub speaker: Option<usize>,
    /// The listeners' score.
    pub score: f64,
    /// The weighted share of its ratings that are nearest to each grade.
    pub shares: [f64; 4],
    /// What the predictor said, unless it abstained.
    pub answer: Option<Answer>,
}

/// The part of a [`Prediction`] that is measured.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The score, unclamped.
    pub score: f64,
    /// The grade.
    pub grade: Grade,
    /// The probability of each grade, where the predictor has them.
    pub probabilities: Option<[Probability; 4]>,
}

impl TestedWord {
    /// The listeners' grade: their score rounded, with halves going up.
    pub fn grade(&self) -> Grade {
        Thresholds::ROUNDING.grade(self.score)
    }

    fn new(
        index: usize,
        speaker: Option<usize>,
        example: &Example,
        prediction: Option<Prediction>,
    ) -> Self {
        let mut shares = [0.0; 4];
        for (rating, weight) in example.ratings() {
            shares[Thresholds::ROUNDING.grade(rating).index()] += weight;
        }
        let whole: f64 = shares.iter().sum();
        let answer = |Prediction {
                          score,
                          grade,
                          probabilities,
                          ..
                      }| Answer {
            score,
            grade,
            probabilities,
        };
        Self {
            index,
            speaker,
            score: example.score(),
            shares: shares.map(|share| share / whole),
            answer: prediction.map(answer),
        }
    }

    fn is_valid(&self) -> bool {
        (1.0..=4.0).contains(&self.score)
            && self.shares.iter().all(|share| (0.0..=1.0).contains(share))
            && self
                .answer
                .is_none_or(|answer| Prediction::new(answer.score).is_ok())
    }
}

/// The words that have an answer, with it.
pub(crate) fn answered<'a>(
    words: impl IntoIterator<Item = &'a TestedWord>,
) -> impl Iterator<Item = (&'a TestedWord, Answer)> {
    words
        .into_iter()
        .filter_map(|word| Some((word, word.answer?)))
}

/// A predictor's answers on test words. Every measure starts from one.
///
/// ```
/// use capt_eval::{Protocol, Trial};
/// use gradation_models::{DistanceGrader, Example, Word};
///
/// let mut test = Vec::new();
/// for (heard, rating) in [("th ih n", 1.0), ("f ih n", 2.0), ("s iy n", 3.0), ("s iy", 4.0)] {
///     test.push(Example::new(Word::arpabet("th ih n", heard)?, [rating])?);
/// }
/// let metrics = Trial::run(&DistanceGrader::default(), &test, &Protocol::default())?.metrics()?;
/// assert_eq!((metrics.tested, metrics.coverage()), (3, Some(1.0)));
/// assert!(metrics.pearson.unwrap().r() > 0.5);
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Trial {
    name: String,
    weights: Weights,
    words: Vec<TestedWord>,
}

#[derive(Deserialize)]
struct Stored {
    name: String,
    weights: Weights,
    words: Vec<TestedWord>,
}

impl TryFrom<Stored> for Trial {
    type Error = Error;

    fn try_from(
        Stored {
            name,
            weights,
            words,
        }: Stored,
    ) -> Result<Self, Error> {
        Self::checked(name, weights, words)
    }
}

impl Trial {
    /// Has a predictor grade the examples.
    ///
    /// # Errors
    /// If the predictor gives a score that is NaN or enormous, or the weights do not fit four grades.
    pub fn run<'a>(
        predictor: &(impl Predictor + ?Sized),
        examples: impl IntoIterator<Item = &'a Example>,
        protocol: &Protocol,
    ) -> Result<Self, Error> {
        let examples: Vec<&Example> = examples.into_iter().collect();
        let predictions = predict_all(
            predictor,
            examples.iter().map(|example| example.word()),
            protocol.context,
        );
        Self::from_predictions(predictor.name(), examples, predictions, protocol)
    }

    /// A trial of predictions that you already have, one for each example, such as another system's.
    ///
    /// ```
    /// use capt_eval::{Protocol, Trial};
    /// use gradation_models::{Example, Prediction, Word};
    ///
    /// let test = [Example::new(Word::arpabet("b ae d", "b ae t")?, [2.0, 3.0])?];
    /// let trial = Trial::from_predictions("theirs", &test, [Ok(Prediction::new(3.0)?)], &Protocol::default())?;
    /// assert_eq!(trial.metrics()?.mean_absolute_error, Some(0.5));
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the numbers of examples and predictions differ, and as [`run`](Self::run).
    pub fn from_predictions<'a>(
        name: &str,
        examples: impl IntoIterator<Item = &'a Example>,
        predictions: impl IntoIterator<
            Item = Result<Prediction, Abstention>,
            IntoIter: ExactSizeIterator,
        >,
        protocol: &Protocol,
    ) -> Result<Self, Error> {
        let (examples, predictions): (Vec<&Example>, _) =
            (examples.into_iter().collect(), predictions.into_iter());
        if examples.len() != predictions.len() {
            return Err(Error::Length {
                examples: examples.len(),
                predictions: predictions.len(),
            });
        }
        let mut speakers: Vec<&str> = examples
            .iter()
            .filter_map(|example| example.word().speaker())
            .collect();
        speakers.dedup();
        speakers.sort_unstable();
        speakers.dedup();
        let mut words = Vec::new();
        for (index, (example, prediction)) in examples.into_iter().zip(predictions).enumerate() {
            if protocol.tests(example) {
                let speaker = example
                    .word()
                    .speaker()
                    .and_then(|name| speakers.binary_search(&name).ok());
                words.push(TestedWord::new(index, speaker, example, prediction.ok()));
            }
        }
        Self::checked(name.to_owned(), protocol.weights.clone(), words)
    }

    fn checked(name: String, weights: Weights, words: Vec<TestedWord>) -> Result<Self, Error> {
        if let Some(word) = words.iter().find(|word| !word.is_valid()) {
            return Err(Error::BadScore {
                predictor: name,
                index: word.index,
            });
        }
        let trial = Self {
            name,
            weights,
            words,
        };
        trial.weight_matrix().map(|_| trial)
    }

    /// The predictor's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same trial under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self
        }
    }

    /// The tested words, in the examples' order.
    pub fn words(&self) -> &[TestedWord] {
        &self.words
    }

    /// Coverage, correlations, errors, kappa and the confusion between grades.
    ///
    /// # Errors
    /// Only past the counts that a [`Contingency`](kappa_agreement::Contingency) holds. A figure that
    /// the words do not define is `None`.
    pub fn metrics(&self) -> Result<Metrics, Error> {
        Metrics::new(&self.words, &self.weights)
    }

    /// The metrics of each group of words. `group` gets a word's index among the examples.
    ///
    /// ```
    /// # use capt_eval::{ConsensusMethod, Protocol, SimulatedStudy, Trial};
    /// # let study = SimulatedStudy::with_speakers(1, 4)?.study(ConsensusMethod::Mean)?;
    /// # let trial = Trial::run(&gradation_models::DistanceGrader::default(), &study.test, &Protocol::default())?;
    /// let by_speaker = trial.metrics_by(|index| study.test[index].word().speaker())?;
    /// assert_eq!(by_speaker.len(), 2);
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`metrics`](Self::metrics).
    pub fn metrics_by<K: Ord>(
        &self,
        mut group: impl FnMut(usize) -> K,
    ) -> Result<BTreeMap<K, Metrics>, Error> {
        let mut groups: BTreeMap<K, Vec<TestedWord>> = BTreeMap::new();
        for word in &self.words {
            groups.entry(group(word.index)).or_default().push(*word);
        }
        let measure =
            |(key, words): (K, Vec<TestedWord>)| Ok((key, Metrics::new(&words, &self.weights)?));
        groups.into_iter().map(measure).collect()
    }

    pub(crate) fn weight_matrix(&self) -> Result<WeightMatrix, Error> {
        Ok(self.weights.matrix(&Scale::integers(1, 4)?)?)
    }
}
