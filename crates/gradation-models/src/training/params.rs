//! How to fit the default predictor.

use std::sync::Arc;

use perceptual_distance::DistanceTable;
use phono_rules::{Accent, Comparer, Policy};

use super::order::in_order;
use super::{belief, fit};
use crate::error::Error;
use crate::evidence::Input;
use crate::grading::grader::{Doubts, Grader, Parts};
use crate::scale::{Probability, RatingScale, Thresholds};
use crate::severity::cues::Cues;
use crate::severity::features::{Ingredient, Template};
use crate::severity::link::Link;
use crate::severity::perception::Perception;
use crate::severity::weights::Weights;
use crate::training::example::{Example, Fit};
use crate::training::fit::Training;

/// Fits a [`Grader`] to rated words.
///
/// Give it well-said words too, and name each word's speaker and utterance where you know them. It
/// holds out speakers in turn to choose how far to trust rare evidence, to calibrate the
/// probabilities with and without context, and to set the thresholds that maximise kappa. From 30
/// words up, it refuses a model that does clearly worse on them than a constant or than the model
/// that it adapts, and one whose ratings do not follow the errors at all.
///
/// Words with phone scores or posteriors do not say what was really said, so they leave the severities
/// as they are: the built-in ones, unless you adapt another model. They teach it how far to believe that
/// recogniser: its [`Profile`](crate::Profile), from the well-rated words, and from 1,500 words up
/// boosted trees over each phone's evidence and timing. [Ratings of phones](Example::with_phone_scores) help.
///
/// ```
/// use gradation_models::{Example, Fit, Grader, GraderParams, Word};
///
/// // These listeners do not mind d for dh, and mind a dropped s very much.
/// let mut examples = Vec::new();
/// for speaker in ["a", "b", "c", "d"] {
///     for (heard, rating) in [("dh ih s", 1.0), ("d ih s", 1.0), ("dh ih", 4.0)] {
///         let word = Word::arpabet("dh ih s", heard)?.with_speaker(speaker);
///         examples.push(Example::new(word, [rating; 3])?);
///     }
/// }
/// let adapted = GraderParams::adapting(&Grader::english()).fit(&examples)?;
/// let dis = Word::arpabet("dh ih s", "d ih s")?;
/// assert!(adapted.grade(&dis)?.score < Grader::english().grade(&dis)?.score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct GraderParams {
    pub(super) base: Grader,
    pub(super) ridge: Option<f64>,
    left_out: Vec<Ingredient>,
    pub(super) is_agreed: bool,
    is_recognised: bool,
    pub(super) grows_trees: bool,
}

impl GraderParams {
    /// The most examples in one fit.
    pub const MAX_EXAMPLES: usize = 20_000_000;
    /// The most phones in their hypotheses and first accepted pronunciations together.
    pub const MAX_PHONES: usize = 200_000_000;

    /// Fits from nothing, with the default policy and the built-in American English distances.
    pub fn new() -> Self {
        Self::adapting(&Grader(Arc::new(Parts {
            training: Training::default(),
            comparer: Comparer::default(),
            links: std::array::from_fn(|_| Link::untrained()),
            thresholds: [Thresholds::ROUNDING; 3],
            scale: RatingScale::GRADES,
            typical: [Probability::ZERO; 2],
            perception: Perception::new(DistanceTable::american_english(), Some(Cues::new())),
            doubts: Doubts {
                errors: true,
                ..Doubts::default()
            },
            weights: Weights::untrained(),
            recogniser: Default::default(),
        })))
    }

    /// Starts from a fitted model, and moves it only as far as the new ratings show. A few hundred
    /// are enough. Under 30 mispronounced words move it less and less, since no fit to them can be checked.
    pub fn adapting(base: &Grader) -> Self {
        Self {
            base: base.clone(),
            ridge: None,
            left_out: Vec::new(),
            is_agreed: false,
            is_recognised: false,
            grows_trees: true,
        }
    }

    /// Finds errors with another policy or other costs.
    #[must_use]
    pub fn with_comparer(mut self, comparer: impl Into<Comparer>) -> Self {
        self.base = self.base.with_comparer(comparer);
        self
    }

    /// Uses other perceptual distances.
    #[must_use]
    pub fn with_distances(mut self, distances: DistanceTable) -> Self {
        let perception = &mut Arc::make_mut(&mut self.base.0).perception;
        *perception = Perception::new(distances, perception.cues().cloned());
        self
    }

    /// Fixes the strength of the ridge, which cross-validation chooses otherwise.
    ///
    /// # Errors
    /// [`Error::Setting`] unless it is from 0.01 to a million.
    pub fn with_ridge(self, ridge: f64) -> Result<Self, Error> {
        if !(0.01..=1e6).contains(&ridge) {
            return Err(Error::Setting {
                what: "the ridge",
                value: ridge,
                expected: "from 0.01 to a million",
            });
        }
        Ok(Self {
            ridge: Some(ridge),
            ..self
        })
    }

    /// Learns nothing from one kind of evidence.
    #[must_use]
    pub fn without(mut self, ingredient: Ingredient) -> Self {
        self.left_out.push(ingredient);
        self
    }

    /// Fits as the built-in model is fitted, for transcriptions whose errors the listeners agree on.
    ///
    /// The ratings then only say what an accented and a wrong phone cost. Nothing is learnt about
    /// particular words or phones, the grade is the nearest to the score, and feedback lets minor
    /// errors pass.
    #[must_use]
    pub fn agreed(mut self) -> Self {
        Arc::make_mut(&mut self.base.0).doubts.errors = false;
        Self {
            is_agreed: true,
            ..self
        }
    }

    /// Says that plain phones and hypotheses are a recogniser's too, and learns from them as from
    /// posteriors. By default they teach the severities, which then allow for the recogniser's noise.
    #[must_use]
    pub fn recognised(self) -> Self {
        Self {
            is_recognised: true,
            ..self
        }
    }

    /// Learns a recogniser's belief without trees, however many words there are: a dozen weights, which
    /// carry over to other recognisers. The built-in model's are fitted so.
    #[must_use]
    pub fn without_trees(self) -> Self {
        Self {
            grows_trees: false,
            ..self
        }
    }

    /// The fitted model that this fit starts from, if it does.
    pub(super) fn adapted(&self) -> Option<&Grader> {
        Some(&self.base).filter(|base| base.training().words > 0)
    }

    pub(super) fn learns(&self, template: Template) -> bool {
        let is_left_out = self.left_out.iter().any(|&own| template.uses(own));
        template.is_general() || !(self.is_agreed || is_left_out)
    }

    /// As [`Fit::fit`], calling `progress` with the steps that are done and their total.
    ///
    /// # Errors
    /// As [`Fit::fit`]; [`Error::Worse`] or [`Error::Unrelated`] for a model that is not worth
    /// having; and past [`Self::MAX_EXAMPLES`] or [`Self::MAX_PHONES`].
    pub fn fit_with_progress<'a>(
        &self,
        examples: impl IntoIterator<Item = &'a Example>,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Grader, Error> {
        let examples = in_order(examples.into_iter().collect(), |example: &&'a Example| {
            (example.word(), example.numbers())
        })?;
        let is_recognised = |example: &&Example| {
            self.is_recognised
                || matches!(
                    example.word().heard().input(),
                    Some(Input::Scores | Input::Posteriors)
                )
        };
        let (recognised, transcribed): (Vec<_>, Vec<_>) =
            examples.into_iter().partition(is_recognised);
        let has_errors = || {
            transcribed
                .iter()
                .any(|own| own.word().is_mispronounced(&self.base.0.comparer))
        };
        let mut parts = if recognised.is_empty() || has_errors() {
            fit::fit(self, &transcribed, &mut progress)?
        } else if self.base.training().words == 0 {
            Parts::clone(&Grader::english().with_comparer(self.base.0.comparer).0)
        } else {
            Parts::clone(&self.base.0)
        };
        if !recognised.is_empty() {
            parts = belief::fit(parts, self, &recognised, &mut progress)?;
        }
        Ok(Grader(Arc::new(parts)))
    }
}

impl Default for GraderParams {
    fn default() -> Self {
        Self::new()
    }
}

impl Fit for GraderParams {
    type Model = Grader;

    fn fit<'a>(&self, examples: impl IntoIterator<Item = &'a Example>) -> Result<Grader, Error> {
        self.fit_with_progress(examples, |_, _| {})
    }
}

impl Grader {
    /// The same model, teaching another accent than General American.
    ///
    /// ```
    /// use gradation_models::{Grader, Word};
    /// use phono_rules::Accent;
    ///
    /// let british = Grader::english().with_accent(Accent { rhotic: false, cot_caught_merged: false });
    /// assert!(british.grade(&Word::arpabet("N AO1 R TH", "N AO TH")?)?.errors.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_accent(self, accent: Accent) -> Self {
        let costs = *self.0.comparer.aligner().costs();
        let policy = match self.0.comparer.policy().is_careful() {
            true => Policy::careful(accent),
            false => Policy::native(accent),
        };
        self.with_comparer(Comparer::with_costs(policy, costs))
    }

    /// The same model, finding errors with another policy or other costs.
    #[must_use]
    pub fn with_comparer(mut self, comparer: impl Into<Comparer>) -> Self {
        let comparer = comparer.into();
        if self.0.comparer != comparer {
            Arc::make_mut(&mut self.0).comparer = comparer;
        }
        self
    }
}
