//! The default predictor.

mod calibration;
mod design;
mod features;
mod link;
mod minimise;
mod params;
mod training;
mod weights;

use std::fmt;
use std::sync::{Arc, LazyLock};

use phono_rules::Comparer;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use features::Ingredient;
use features::{Ear, Shape};
use link::{Burdens, COVARIATES, Link, Reading, bounded_exp};
pub use params::GraderParams;
pub use training::Training;
use weights::Weights;

use crate::analysis::Analysis;
use crate::{
    Abstention, Context, Grade, Prediction, Predictor, Probability, RatingScale, Tally, Thresholds,
    Word,
};

/// Grades every word as listeners would, with a severity for each of its errors.
///
/// Each error has a positive *burden*, learnt from rated errors that resemble it: the same rule, the
/// same phones, phones of the same classes, the same place in the word, a like perceptual distance.
/// A word's burdens add up, and their sum gives the probability of each grade. So an error that
/// nobody has rated still gets a score, and an error that joins the others never lowers it. (An edit
/// can also merge with an error, undo it, or bring another accepted pronunciation closer.)
///
/// [`Grader::english`] is built in. [`GraderParams`] fits your own, or adapts that one. Clones share
/// their data.
///
/// ```
/// use gradation_models::{Grade, Grader, Word};
///
/// let grader = Grader::english();
/// let rice = grader.grade(&Word::arpabet("R AY1 S", "L AY S")?)?;
/// assert!(rice.grade > Grade::Correct);
/// assert_eq!(rice.errors[0].rule().to_string(), "r → l / # _ ay");
///
/// // A flapped t is what native speakers say.
/// assert_eq!(grader.grade(&Word::arpabet("W AO1 T ER0", "w ao dx er")?)?.grade, Grade::Correct);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Grader(pub(crate) Arc<Parts>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    training: Training,
    comparer: Comparer,
    /// By [`ContextLevel`](crate::ContextLevel).
    links: [Link; 3],
    thresholds: [Thresholds; 3],
    scale: RatingScale,
    /// The means of a [`Tally`]'s two sums over the training words.
    typical: [Probability; 2],
    ear: Ear,
    weights: Weights,
}

impl Grader {
    /// The built-in model of English. It is read on the first call, and shared from then on.
    ///
    /// It reflects how the experts of speechocean762 (Zhang et al., 2021) judged Mandarin-speaking
    /// children and adults. Those data say what an accented or a wrong phone costs in each place; how
    /// wrong a particular substitution is comes from the built-in perceptual distances.
    pub fn english() -> Self {
        static ENGLISH: LazyLock<Grader> = LazyLock::new(|| {
            Grader::from_json(include_str!("../../data/english.json"))
                .expect("the built-in model is valid")
        });
        ENGLISH.clone()
    }

    /// Grades a word by itself.
    ///
    /// # Errors
    /// [`Abstention::NotAssessed`] for a word that is only noise (`spn`).
    #[inline]
    pub fn grade(&self, word: &Word) -> Result<Prediction, Abstention> {
        self.grade_in(word, &Context::NONE)
    }

    /// Grades a word in the light of what else the learner has said.
    ///
    /// ```
    /// use gradation_models::{Context, Grader, Word};
    ///
    /// let grader = Grader::english();
    /// let weak = grader.grade(&Word::arpabet("th r iy", "s l ey")?)?;
    /// let context = Context { history: [&weak; 20].into_iter().collect(), ..Context::NONE };
    /// let ship = Word::arpabet("sh ih p", "sh iy p")?;
    /// assert!(grader.grade_in(&ship, &context)?.score > grader.grade(&ship)?.score);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::grade`].
    pub fn grade_in(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention> {
        let parts = &*self.0;
        let mut analysis = Analysis::of(word, &parts.comparer)?;
        let shape = Shape::of(&word.accepted()[analysis.accepted]);
        let own = bounded_exp(parts.weights.of_word(&shape)) * parts.ear.accent(&analysis.details);
        let mut burdens = SmallVec::<[f64; 8]>::new();
        for error in &mut analysis.errors {
            let other = (error.accepted != analysis.accepted)
                .then(|| Shape::of(&word.accepted()[error.accepted]));
            let (distance, channels) = parts.ear.hear(error.rule());
            let shape = other.as_ref().unwrap_or(&shape);
            let (log_burden, evidence) =
                parts
                    .weights
                    .of_error(shape, error.rule(), error.edit.canonical, channels);
            let burden = bounded_exp(log_burden);
            burdens.push(burden);
            error.severity = parts.links[0].plain_score(own, burden);
            error.evidence = crate::Evidence {
                distance: Some(Probability::clamped(distance)),
                ..evidence
            };
        }

        let mut readings = SmallVec::<[Reading; 5]>::new();
        for reading in &analysis.readings {
            readings.push(Reading::new(
                reading.probability,
                reading
                    .errors
                    .iter()
                    .map(|&error| burdens[error as usize])
                    .sum(),
            ));
        }
        let level = context.level() as usize;
        let covariates = covariates(analysis.doubt(word.heard()), context, parts.typical);
        let above = parts.links[level].above(Burdens {
            word: own,
            readings: &readings,
            covariates: &covariates,
        });
        let score = link::score(above);
        let mispronounced = analysis.mispronounced();
        let errors = analysis.into_listed();
        Ok(Prediction {
            score,
            grade: if errors.is_empty() {
                Grade::Correct
            } else {
                parts.thresholds[level].grade(score)
            },
            probabilities: Some(
                [
                    1.0 - above[0],
                    above[0] - above[1],
                    above[1] - above[2],
                    above[2],
                ]
                .map(Probability::clamped),
            ),
            mispronounced,
            allows_for_noise: parts.training.with_hypotheses > parts.training.words / 2,
            errors,
        })
    }

    /// What the model was fitted on, and how it did on speakers that were held out.
    pub fn training(&self) -> &Training {
        &self.0.training
    }

    /// The scale on which its users rate. [`RatingScale::rating`] puts a score on it.
    pub fn scale(&self) -> RatingScale {
        self.0.scale
    }

    /// The same model, remembering the scale on which its users rate. Scores stay from 1 to 4.
    #[must_use]
    pub fn with_scale(mut self, scale: RatingScale) -> Self {
        Arc::make_mut(&mut self.0).scale = scale;
        self
    }

    /// The scores at which the grades begin, with so much context.
    pub fn thresholds(&self, level: crate::ContextLevel) -> Thresholds {
        self.0.thresholds[level as usize]
    }
}

/// Context enters as the log of how much worse than typical the other words are. Their means are
/// shrunk towards the typical ones, so that a word or two count for little.
#[inline]
fn covariates(doubt: [f64; 2], context: &Context, typical: [Probability; 2]) -> [f64; COVARIATES] {
    /// Keeps a flawless speaker from being infinitely good.
    const FLOOR: f64 = 0.02;
    let excess = |tally: &Tally, shrinkage: f64| -> [f64; 2] {
        if tally.words() == 0 {
            return [0.0; 2];
        }
        std::array::from_fn(|sum| {
            let typical = typical[sum].get();
            let mean =
                (tally.sums()[sum] + shrinkage * typical) / (tally.words() as f64 + shrinkage);
            ((mean + FLOOR) / (typical + FLOOR)).ln()
        })
    };
    let (utterance, history) = (
        excess(&context.utterance, 1.0),
        excess(&context.history, 5.0),
    );
    [
        1.0,
        doubt[0],
        doubt[1],
        utterance[0],
        utterance[1],
        history[0],
        history[1],
    ]
}

impl Predictor for Grader {
    fn name(&self) -> &str {
        "default"
    }

    #[inline]
    fn predict(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention> {
        self.grade_in(word, context)
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}

impl fmt::Debug for Grader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grader")
            .field("training", self.training())
            .field("keys", &self.0.weights.len())
            .finish_non_exhaustive()
    }
}
