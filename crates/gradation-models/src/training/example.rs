//! A rated word, and the trait for learning from many.

use std::hash::BuildHasher;

use phono_rules::{Comparer, Edit, Pronunciation, RuleKind};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::evidence::Word;
use crate::grading::predictor::Predictor;
use crate::scale::RatingScale;
use crate::severity::link::Target;

/// Past this, a weight is a mistake, and sums of weights could lose the small ones.
const MAX_WEIGHT: f64 = 1e6;

/// A word with its listeners' individual ratings, to fit or to test a predictor on.
///
/// ```
/// use gradation_models::{Example, RatingScale, Word};
///
/// let word = Word::arpabet("r ey t", "r iy t")?.with_speaker("s1");
/// assert_eq!(Example::new(word.clone(), [3.0, 3.0, 4.0, 4.0])?.score(), 3.5);
///
/// // Stars, where five is best.
/// let stars = RatingScale::new(5.0, 1.0)?;
/// assert_eq!(Example::on_scale(word, [2.0, 4.0], stars)?.score(), 2.5);
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Example {
    word: Word,
    ratings: Box<[f64]>,
    weights: Option<Box<[f64]>>,
    consensus: Option<f64>,
    recognised: Option<Box<Pronunciation>>,
    phone_scores: Option<Box<[f64]>>,
    utterance_score: Option<f64>,
}

impl Example {
    /// A word with ratings from 1 (native-like) to 4 (worst). They need not be whole.
    ///
    /// # Errors
    /// Without ratings, or for one off the scale.
    pub fn new(word: Word, ratings: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        Self::on_scale(word, ratings, RatingScale::GRADES)
    }

    /// A word with ratings on another scale, which are mapped onto 1 to 4.
    ///
    /// # Errors
    /// Without ratings, or for one off the scale.
    pub fn on_scale(
        word: Word,
        ratings: impl IntoIterator<Item = f64>,
        scale: RatingScale,
    ) -> Result<Self, Error> {
        let ratings: Box<[f64]> = ratings
            .into_iter()
            .map(|rating| scale.score(rating))
            .collect::<Result<_, _>>()?;
        if ratings.is_empty() {
            return Err(Error::Empty("rating"));
        }
        Ok(Self {
            word,
            ratings,
            weights: None,
            consensus: None,
            recognised: None,
            phone_scores: None,
            utterance_score: None,
        })
    }

    /// Says how far to trust each rating, where 1 is an ordinary rating.
    ///
    /// # Errors
    /// Unless there is one weight from 0 to a million for each rating, and one is positive.
    pub fn with_weights(self, weights: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let weights: Box<[f64]> = weights.into_iter().collect();
        Error::length("weights", self.ratings.len(), weights.len())?;
        Error::check_each(
            "weight",
            "from 0 to a million",
            weights.iter().copied(),
            |w| (0.0..=MAX_WEIGHT).contains(&w),
        )?;
        if !weights.iter().any(|&weight| weight > 1e-9) {
            return Err(Error::Empty("rating with a positive weight"));
        }
        Ok(Self {
            weights: Some(weights),
            ..self
        })
    }

    /// Gives the word's score, from 1 to 4, where a consensus has a better one than the mean.
    ///
    /// Evaluation, thresholds and the linear regression use it. The other predictors learn from the
    /// individual ratings and their weights.
    ///
    /// # Errors
    /// [`Error::OffScale`] for a score outside 1 to 4.
    pub fn with_consensus(self, score: f64) -> Result<Self, Error> {
        RatingScale::GRADES.score(score)?;
        Ok(Self {
            consensus: Some(score),
            ..self
        })
    }

    /// Adds what a recogniser heard, for a word whose annotator marked phones as accented (`R*`) or
    /// wrong (`<unk>`) without saying what they became.
    ///
    /// The default predictor then also learns from the word with the recogniser's phones in the
    /// marked places. Errors that the annotator did not mark are ignored, so a recogniser's false
    /// alarms teach it nothing.
    #[must_use]
    pub fn with_recognised(self, recognised: Pronunciation) -> Self {
        Self {
            recognised: Some(Box::new(recognised)),
            ..self
        }
    }

    /// Adds the listeners' score for each phone of the first accepted pronunciation, from 1 to 4.
    /// [`RatingScale::score`] converts a rating. A fit to a recogniser's scores or posteriors learns
    /// from them, and `capt-eval` measures phones against them.
    ///
    /// # Errors
    /// Unless there is one score from 1 to 4 for each phone.
    pub fn with_phone_scores(self, scores: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let scores = scores.into_iter().map(|own| RatingScale::GRADES.score(own));
        let scores: Box<[f64]> = scores.collect::<Result<_, _>>()?;
        Error::length(
            "scores of phones",
            self.word.accepted()[0].len(),
            scores.len(),
        )?;
        Ok(Self {
            phone_scores: Some(scores),
            ..self
        })
    }

    /// The listeners' score for each phone, where that was given.
    pub fn phone_scores(&self) -> Option<&[f64]> {
        self.phone_scores.as_deref()
    }

    /// Adds the listeners' score for the whole utterance that the word is in, from 1 to 4. `capt-eval`
    /// measures utterances against it, and no fit uses it.
    ///
    /// # Errors
    /// [`Error::OffScale`] for a score outside 1 to 4.
    pub fn with_utterance_score(self, score: f64) -> Result<Self, Error> {
        Ok(Self {
            utterance_score: Some(RatingScale::GRADES.score(score)?),
            ..self
        })
    }

    /// The listeners' score for the word's utterance, where that was given.
    pub fn utterance_score(&self) -> Option<f64> {
        self.utterance_score
    }

    /// All that a fit learns from besides the word, to tell examples apart by.
    pub(super) fn numbers(&self) -> Vec<u64> {
        let target = Target::of(self.ratings());
        let ratings = target
            .above
            .into_iter()
            .chain([target.weight, self.score()]);
        let numbers = ratings.chain(self.phone_scores().into_iter().flatten().copied());
        numbers
            .map(f64::to_bits)
            .chain([FxBuildHasher.hash_one(self.recognised())])
            .collect()
    }

    fn recognised(&self) -> Option<&Pronunciation> {
        self.recognised.as_deref()
    }

    /// The word with the recogniser's phones in the marked places, if that changes it.
    pub(crate) fn identified(&self, comparer: &Comparer) -> Option<Word> {
        let recognised = self.recognised().filter(|phones| !phones.is_empty())?;
        let marked = self.word.compare(comparer).ok()?;
        let canonical = &self.word.accepted()[marked.accepted()];
        let found = comparer.compare(&[canonical], recognised).ok()?;
        let identify = |mark: &Edit| {
            let vague = matches!(
                mark.rule.kind(),
                RuleKind::Distortion | RuleKind::Unrecognisable
            );
            *found
                .errors()
                .iter()
                .find(|edit| vague && edit.canonical_span() == mark.canonical_span())
                .unwrap_or(mark)
        };
        let edits: Vec<Edit> = marked.errors().iter().map(identify).collect();
        let heard = canonical
            .apply(&edits)
            .ok()
            .filter(|_| edits != marked.errors())?;
        self.word.clone().with_heard(heard).ok()
    }

    /// The word.
    pub fn word(&self) -> &Word {
        &self.word
    }

    /// Each rating, from 1 to 4, with its weight.
    pub fn ratings(&self) -> impl ExactSizeIterator<Item = (f64, f64)> {
        let weight = |index: usize| self.weights.as_ref().map_or(1.0, |weights| weights[index]);
        self.ratings
            .iter()
            .enumerate()
            .map(move |(index, &rating)| (rating, weight(index)))
    }

    /// The listeners' score: the consensus, or else the weighted mean of the ratings.
    pub fn score(&self) -> f64 {
        self.consensus.unwrap_or_else(|| Pool::of(self).mean())
    }
}

/// Parameters that turn rated words into a [`Predictor`].
pub trait Fit {
    /// What fitting gives.
    type Model: Predictor;

    /// Fits a model. The order of the examples makes no difference.
    ///
    /// # Errors
    /// [`Error::NoExamples`] without a mispronounced word; [`Error::Reversed`] if words are rated
    /// better the more errors they have.
    fn fit<'a>(
        &self,
        examples: impl IntoIterator<Item = &'a Example>,
    ) -> Result<Self::Model, Error>;
}

/// Ratings pooled in fixed point, so that a mean does not depend on their order.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pool {
    pub words: u32,
    weight: u128,
    sum: u128,
}

impl Pool {
    const UNIT: f64 = (1_u64 << 40) as f64;

    pub fn of(example: &Example) -> Self {
        let mut pool = Self::default();
        pool.add(example);
        pool
    }

    pub fn add(&mut self, example: &Example) {
        self.words = self.words.saturating_add(1);
        for (rating, weight) in example.ratings() {
            self.weight += u128::from((weight * Self::UNIT) as u64);
            self.sum += u128::from((weight * rating * Self::UNIT) as u64);
        }
    }

    pub fn mean(&self) -> f64 {
        (self.sum as f64 / self.weight as f64).clamp(1.0, 4.0)
    }
}

#[derive(Deserialize)]
struct Stored {
    word: Word,
    ratings: Vec<f64>,
    weights: Option<Vec<f64>>,
    consensus: Option<f64>,
    recognised: Option<Box<Pronunciation>>,
    #[serde(default)]
    phone_scores: Option<Vec<f64>>,
    #[serde(default)]
    utterance_score: Option<f64>,
}

impl TryFrom<Stored> for Example {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        let example = Self {
            recognised: stored.recognised,
            ..Self::new(stored.word, stored.ratings)?
        };
        let example = stored
            .weights
            .into_iter()
            .try_fold(example, Self::with_weights)?;
        let example = match stored.phone_scores {
            Some(scores) => example.with_phone_scores(scores)?,
            None => example,
        };
        let example = match stored.utterance_score {
            Some(score) => example.with_utterance_score(score)?,
            None => example,
        };
        stored
            .consensus
            .into_iter()
            .try_fold(example, Self::with_consensus)
    }
}
