//! The default predictor.

use std::fmt;
use std::sync::{Arc, LazyLock};

use phono_rules::{Comparer, Edit, Outcome, Rule};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::belief::Recogniser;
use crate::belief::profile::Profile;
use crate::belief::readings::Belief;
use crate::error::Abstention;
use crate::evidence::{Finding, Findings, Input, Placement, Word};
use crate::grading::context::{Context, ContextLevel, Tally};
use crate::grading::expected::{Above, Doubtful, Reported};
use crate::grading::prediction::{GradedError, Prediction};
use crate::grading::predictor::Predictor;
use crate::parallel;
use crate::scale::{Grade, Probability, RatingScale, Thresholds};
use crate::severity::features::Shape;
use crate::severity::link::{self, Burdens, COVARIATES, Link, Reading, bounded_exp};
use crate::severity::perception::Perception;
use crate::severity::weights::{Evidence, Weights};
use crate::training::fit::Training;

/// The burden of a word that was not said: so great that every listener gives grade 4.
const NOT_SAID: f64 = 1e100;

/// Grades every word as listeners would, with a severity for each of its errors.
///
/// Each error has a positive *burden*. It grows with how far the sound is from its target, how many
/// words that contrast keeps apart, how prominent its place is, and whether it makes another word.
/// Your own ratings refine it through the errors that resemble it: the same rule, phones or classes.
/// A word's burdens add up, and their sum gives the probability of each grade. So an error that
/// nobody has rated still gets a score, and an error that joins the others never lowers it. (An edit
/// can also merge with an error, undo it, or bring another accepted pronunciation closer, and a
/// misplaced stress can explain a wrong vowel.)
///
/// A transcription is taken at its word. A recogniser's errors are believed only as far as its
/// [`Profile`] says, and the score is then the grade to expect.
///
/// [`Grader::english`] is built in. [`GraderParams`](crate::GraderParams) fits your own, or adapts
/// that one. Clones share their data.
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
    pub training: Training,
    pub comparer: Comparer,
    /// By [`ContextLevel`].
    pub links: [Link; 3],
    pub thresholds: [Thresholds; 3],
    pub scale: RatingScale,
    /// The means of a [`Tally`]'s two sums over the training words.
    pub typical: [Probability; 2],
    #[serde(rename = "ear")]
    pub perception: Perception,
    pub weights: Weights,
    #[serde(default = "Doubts::all")]
    pub doubts: Doubts,
    #[serde(default)]
    pub recogniser: Recogniser,
}

/// The kinds of doubt about a transcription that a model's own weights and links allow for. A model
/// of format 1 has them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Doubts {
    /// It was fitted on errors that may not have been there, so its severities are diluted.
    pub errors: bool,
    /// It was fitted on hypotheses, and its link pools them. Otherwise a profile weighs them.
    pub hypotheses: bool,
    /// It was fitted on words for which nothing was heard. Otherwise such a word was not said.
    pub silence: bool,
}

impl Doubts {
    fn all() -> Self {
        Self {
            errors: true,
            hypotheses: true,
            silence: true,
        }
    }
}

/// All that is known of a word apart from its context.
enum Weighed {
    Readings(Readings),
    Doubtful(Box<Doubtful>),
}

/// A transcription, or hypotheses that the link pools.
struct Readings {
    /// The burden of the word without errors.
    own: f64,
    readings: SmallVec<Reading, 1>,
    doubt: [f64; 2],
    mispronounced: Probability,
    errors: Vec<GradedError>,
    is_silent: bool,
    placement: Placement,
}

/// How severe each error would be in one word.
pub(crate) struct Severity<'a> {
    parts: &'a Parts,
    word: &'a Word,
    accepted: usize,
    shape: Shape,
    /// The burden of the word without errors.
    pub own: f64,
}

impl Severity<'_> {
    /// An error as if it were certain, and its burden.
    #[inline]
    pub fn of(&self, error: &Finding) -> (GradedError, f64) {
        let (parts, canonical) = (self.parts, &self.word.accepted()[error.accepted]);
        let other = (error.accepted != self.accepted).then(|| parts.weights.shape(canonical));
        let description = parts.perception.describe(canonical, error);
        let (log_burden, evidence) = parts
            .weights
            .of_error(other.as_ref().unwrap_or(&self.shape), &description);
        let burden = bounded_exp(log_burden) * description.share;
        let distance = (!description.is_stress).then(|| Probability::clamped(description.distance));
        let graded = GradedError {
            severity: parts.links[0].plain_score(self.own, burden),
            evidence: Evidence {
                distance,
                ..evidence
            },
            ..GradedError::found(error)
        };
        (graded, burden)
    }

    /// The burden of a heavy accent on one phone, for which the first stands.
    pub fn accented(&self) -> f64 {
        let mut phones = self.word.accepted()[self.accepted].phones();
        let (first, second) = (phones.next(), phones.next());
        let rule =
            first.and_then(|own| Rule::new(first, Outcome::Distorted(own), None, second).ok());
        rule.map_or(0.0, |rule| {
            let edit = Edit {
                rule,
                canonical: 0,
                heard: 0,
            };
            self.of(&Finding::certain(edit, self.accepted)).1
        })
    }
}

impl Parts {
    pub fn hears_stress(&self) -> bool {
        self.perception.cues().is_some()
    }

    #[inline]
    pub fn analyse(&self, word: &Word) -> Result<(Findings, Belief), Abstention> {
        let findings = Findings::of(word, &self.comparer, self.hears_stress())?;
        let belief = Belief::of(&findings, word.heard());
        Ok((findings, belief))
    }

    #[inline]
    pub fn severity<'a>(&'a self, word: &'a Word, findings: &Findings) -> Severity<'a> {
        let accepted = findings.placement.accepted;
        let shape = self.weights.shape(&word.accepted()[accepted]);
        let accent = self
            .perception
            .accent(&findings.details, self.doubts.errors);
        Severity {
            parts: self,
            word,
            accepted,
            own: bounded_exp(self.weights.of_word(&shape)) * accent,
            shape,
        }
    }

    #[inline]
    fn weigh(&self, word: &Word) -> Result<Weighed, Abstention> {
        let is_pooled = |&(input, profile): &(Input, Option<&Profile>)| {
            self.doubts.hypotheses && profile.is_none() && input != Input::Posteriors
        };
        if let Some((input, profile)) = self
            .recogniser
            .input(word.heard())
            .filter(|own| !is_pooled(own))
        {
            let reported = Reported::new(word, input, &self.comparer, self.hears_stress())?;
            let is_fitted = self.recogniser.fitted(input).is_some();
            return Ok(Weighed::Doubtful(
                Doubtful::new(self, word, reported, profile, is_fitted).into(),
            ));
        }
        let (findings, belief) = self.analyse(word)?;
        let (severity, mut burdens) = (self.severity(word, &findings), SmallVec::<f64, 8>::new());
        let graded = findings.errors.iter().map(|error| {
            let (graded, burden) = severity.of(error);
            burdens.push(burden);
            graded
        });
        let errors = GradedError::listed(&findings, &belief, graded);
        let readings = belief.readings.iter().map(|reading| {
            let burden = if reading.is_silent && !self.doubts.silence {
                NOT_SAID
            } else {
                self.perception
                    .charged(&findings, reading)
                    .map(|error| burdens[error])
                    .sum()
            };
            Reading::new(reading.probability, burden)
        });
        Ok(Weighed::Readings(Readings {
            own: severity.own,
            readings: readings.collect(),
            doubt: belief.doubt,
            mispronounced: belief.mispronounced(),
            errors,
            is_silent: word.heard().best().is_empty(),
            placement: findings.placement,
        }))
    }

    #[inline]
    fn above(&self, word: &Readings, context: &Context) -> Above {
        self.links[context.level() as usize].above(Burdens {
            word: word.own,
            readings: &word.readings,
            covariates: &covariates(word.doubt, context, self.typical),
        })
    }

    #[inline]
    fn predict(&self, word: Weighed, context: &Context) -> Prediction {
        match word {
            Weighed::Doubtful(word) => word.predict(self, context),
            Weighed::Readings(word) => Prediction {
                mispronounced: word.mispronounced,
                placement: Some(word.placement.clone()),
                ..self.prediction(
                    self.above(&word, context),
                    context,
                    word.errors,
                    word.is_silent,
                )
            },
        }
    }

    /// The part of a prediction that follows from its probabilities.
    #[inline]
    pub fn prediction(
        &self,
        above: Above,
        context: &Context,
        errors: Vec<GradedError>,
        is_silent: bool,
    ) -> Prediction {
        let score = link::score(above);
        let probabilities = [
            1.0 - above[0],
            above[0] - above[1],
            above[1] - above[2],
            above[2],
        ];
        Prediction {
            grade: if errors.is_empty() && !is_silent {
                Grade::Correct
            } else {
                self.thresholds[context.level() as usize].grade(score)
            },
            probabilities: Some(probabilities.map(Probability::clamped)),
            allows_for_noise: self.training.allows_for_noise(),
            tolerance: (!self.doubts.errors).then(|| self.thresholds[0].starts()[1]),
            ..Prediction::rounded(score, errors)
        }
    }
}

impl Grader {
    /// The built-in model of English. It is read on the first call, and shared from then on.
    ///
    /// It grades an error that is really there. The five experts of speechocean762 (Zhang et al.,
    /// 2021) say what an accented and a wrong phone cost, where they agree on one. The error itself
    /// decides where it lies between the two. A certain error is at least [minor](Grade::Minor).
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
    /// [`Abstention::NotAssessed`] where noise (`spn`) hides all or part of the word.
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
        Ok(self.0.predict(self.0.weigh(word)?, context))
    }

    /// The same model, for the output of one recogniser.
    ///
    /// Plain phones are then its best guess, and no transcription, unless the profile is of scores or
    /// posteriors. Output that the profile does not [fit](Profile::fits) is graded as before.
    #[must_use]
    pub fn with_profile(mut self, profile: Profile) -> Self {
        Arc::make_mut(&mut self.0).recogniser.profile = Some(profile);
        self
    }

    /// The profile that it was given, or learnt with its ratings.
    pub fn profile(&self) -> Option<&Profile> {
        self.0.recogniser.profile.as_ref()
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
    pub fn thresholds(&self, level: ContextLevel) -> Thresholds {
        self.0.thresholds[level as usize]
    }
}

/// Context enters as the log of how much worse than typical the other words are. Their means are
/// shrunk towards the typical ones, so that a word or two count for little.
#[inline]
pub(crate) fn covariates(
    doubt: [f64; 2],
    context: &Context,
    typical: [Probability; 2],
) -> [f64; COVARIATES] {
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

    fn predict_together(
        &self,
        words: &[&Word],
        contexts: &mut dyn FnMut(&[Tally]) -> Vec<Context>,
    ) -> Vec<Result<Prediction, Abstention>> {
        let weighed = parallel::map(words, |word| self.0.weigh(word));
        let alone = parallel::map(&weighed, |word| match word {
            Ok(Weighed::Readings(word)) => Tally::of(
                link::score(self.0.above(word, &Context::NONE)),
                word.mispronounced.get(),
            ),
            Ok(Weighed::Doubtful(word)) => word.tally(&self.0),
            Err(_) => Tally::default(),
        });
        let placed = weighed.into_iter().zip(contexts(&alone));
        placed
            .map(|(word, context)| Ok(self.0.predict(word?, &context)))
            .collect()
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
