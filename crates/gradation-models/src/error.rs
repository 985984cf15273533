//! What can go wrong.

use phono_rules::Rule;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::evidence::Input;

/// Why a word, an example or a model was refused.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum Error {
    /// A transcription cannot be read.
    #[error("{side} phones: {cause}")]
    Phones {
        /// `canonical` or `heard`.
        side: &'static str,
        /// The symbol and its position.
        cause: phono_rules::ParseError,
    },
    /// A sentence cannot be aligned.
    #[error(transparent)]
    Align(#[from] phono_rules::AlignError),
    /// A recogniser's frames do not fit the prompt.
    #[error(transparent)]
    Posteriors(#[from] phono_rules::CtcError),
    /// Words that must come from one recogniser are different kinds of output.
    #[error("some words have {0} and others {1}; give one recogniser's output at a time")]
    MixedInput(Input, Input),
    /// There are too few words for a profile.
    #[error("a profile needs at least {least} words that can be assessed, and there are {words}")]
    TooFewWords {
        /// How many there are.
        words: usize,
        /// How many are needed.
        least: usize,
    },
    /// The words for a profile have too many errors for each phone to be a recogniser's own.
    #[error("{:.0} % of the phones are wrong, so this is not well-said speech; check that each prompt goes with its recording", 100.0 * .0)]
    NotWellSaid(f64),
    /// An agreement cannot be computed.
    #[error(transparent)]
    Agreement(#[from] kappa_agreement::Error),
    /// Something of which at least one is needed is missing.
    #[error("there must be at least one {0}")]
    Empty(&'static str),
    /// Two lists that go together differ in length.
    #[error("expected {expected} {what}, but there are {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// An input is past a stated limit.
    #[error("{count} {what} are more than the limit of {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// One entry of a list has a value that it may not have.
    #[error("{what} {index} is {value}, but must be {expected}")]
    Entry {
        /// What the list holds.
        what: &'static str,
        /// The entry's index, from 0.
        index: usize,
        /// Its value.
        value: f64,
        /// What is allowed.
        expected: &'static str,
    },
    /// A setting has a value that it may not have.
    #[error("{what} is {value}, but must be {expected}")]
    Setting {
        /// The setting.
        what: &'static str,
        /// Its value.
        value: f64,
        /// What is allowed.
        expected: &'static str,
    },
    /// The probabilities of the hypotheses sum to 0, or to more than 1.
    #[error("the hypotheses' probabilities sum to {0}, but must sum to more than 0 and at most 1")]
    Mass(f64),
    /// A number is no grade.
    #[error("{0} is not a grade from 1 to 4")]
    Grade(f64),
    /// A number is no probability.
    #[error("{0} is not a probability from 0 to 1")]
    Probability(f64),
    /// A score is NaN or enormous.
    #[error("{0} is not a usable score")]
    Score(f64),
    /// A rating scale has no length.
    #[error("a rating scale needs two different, finite ends, not {best} and {worst}")]
    Scale {
        /// The rating of a perfect word.
        best: f64,
        /// The rating of the worst word.
        worst: f64,
    },
    /// A rating is not on its scale.
    #[error("the rating {rating} is off the scale from {best} (best) to {worst} (worst)")]
    OffScale {
        /// The rating.
        rating: f64,
        /// The rating of a perfect word.
        best: f64,
        /// The rating of the worst word.
        worst: f64,
    },
    /// Thresholds between grades do not rise.
    #[error("the thresholds {0:?} must rise, and lie between 1 and 4")]
    Thresholds([f64; 3]),
    /// The speakers cannot fill the folds.
    #[error(
        "cannot make {folds} folds of {speakers} speakers: at least 2 folds are needed, and a speaker for each"
    )]
    Folds {
        /// The folds that were asked for.
        folds: usize,
        /// The speakers.
        speakers: usize,
    },
    /// There is nothing to fit.
    #[error("there is no rated, mispronounced word to learn from")]
    NoExamples,
    /// Words with errors are rated better than words without.
    #[error(
        "the ratings look reversed: the worse a word is said, the better it is rated \
         (r = {correlation:.2} over {words} words); check which end of the scale is best"
    )]
    Reversed {
        /// Pearson's r between how badly the words are said and their scores.
        correlation: f64,
        /// The number of words.
        words: usize,
    },
    /// The ratings do not follow the errors, so a model of them would give every word one score.
    #[error(
        "the new model is no better than a constant, and would ignore errors: on {words} held-out words \
         it is off by {error:.2} grades, and a constant by {constant_error:.2}; the ratings do not \
         follow the errors, so check that each goes with its word, as it may not after sorting a sheet"
    )]
    Unrelated {
        /// The new model's root mean square error.
        error: f64,
        /// That of the mean rating.
        constant_error: f64,
        /// The number of words.
        words: usize,
    },
    /// A new model is clearly worse, on held-out words, than a constant or the model that it adapts.
    #[error(
        "the new model is worse than {rival}: on {words} held-out words it is off by {error:.2} grades, \
         against {rival_error:.2}; there may be too few words for this predictor, or the speakers may \
         have been rated by different standards"
    )]
    Worse {
        /// What it was compared with.
        rival: &'static str,
        /// The new model's root mean square error.
        error: f64,
        /// The rival's.
        rival_error: f64,
        /// The number of words.
        words: usize,
    },
    /// A row of a [`RuleSystem`](crate::RuleSystem) names a rule that it lacks.
    #[error("there is no rule {number} in a system of {rules} rules")]
    RuleNumber {
        /// The rule's number.
        number: u32,
        /// The number of rules.
        rules: usize,
    },
    /// The least-squares solver did not reach its tolerance.
    #[error("the regression did not converge in {iterations} iterations")]
    NoConvergence {
        /// The iterations that were made.
        iterations: usize,
    },
    /// A name is none of the choices.
    #[error("unknown {what} {name:?}: expected {choices}")]
    Name {
        /// What was being chosen.
        what: &'static str,
        /// The name.
        name: String,
        /// The names that exist.
        choices: String,
    },
    /// A stored model or profile is of a later format than this library knows.
    #[error(
        "this has format version {found}, and this library reads up to version {newest}: update the library"
    )]
    NewerFormat {
        /// The model's version.
        found: u64,
        /// The newest that can be read.
        newest: u64,
    },
    /// A stored model is of another kind than the one that is needed.
    #[error("this is a `{found}` model, and a `{expected}` one is needed")]
    OtherPredictor {
        /// Its kind.
        found: String,
        /// The kind that is needed.
        expected: &'static str,
    },
    /// Stored data is not what was saved.
    #[error("damaged, or not saved by this library: {0}")]
    Damaged(String),
}

/// Why a predictor gives no score.
#[derive(Debug, Clone, PartialEq, Eq, Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Abstention {
    /// Noise (`spn`) hides all or part of the word, so nobody knows how it was said.
    #[error("noise hides the word, so it is not assessed")]
    NotAssessed,
    /// No rated word had this spelling and transcription.
    #[error("no rated word was said this way")]
    UnseenTranscription,
    /// No rated word had this rule.
    #[error("no rated word has the rule {0}")]
    UnseenRule(Rule),
    /// A reason of the predictor's own.
    #[error("{0}")]
    Other(String),
}

/// The largest magnitude of a score. Only a linear model leaves 1 to 4 at all.
pub(crate) const MAX_SCORE: f64 = 1e6;

impl Error {
    pub(crate) fn limit(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit {
            Err(Self::Limit { what, count, limit })
        } else {
            Ok(())
        }
    }

    pub(crate) fn length(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found {
            Ok(())
        } else {
            Err(Self::Length {
                what,
                expected,
                found,
            })
        }
    }

    pub(crate) fn check_score(score: f64) -> Result<(), Self> {
        if score.abs() <= MAX_SCORE {
            Ok(())
        } else {
            Err(Self::Score(score))
        }
    }

    /// Refuses the first of `values` that is not `allowed`.
    pub(crate) fn check_each(
        what: &'static str,
        expected: &'static str,
        values: impl IntoIterator<Item = f64>,
        allowed: impl Fn(f64) -> bool,
    ) -> Result<(), Self> {
        match values
            .into_iter()
            .enumerate()
            .find(|&(_, value)| !allowed(value))
        {
            Some((index, value)) => Err(Self::Entry {
                what,
                index,
                value,
                expected,
            }),
            None => Ok(()),
        }
    }

    /// The choice that `text` names, in any case.
    pub(crate) fn choose<T: Copy>(
        what: &'static str,
        text: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T, Self> {
        let found = choices
            .iter()
            .copied()
            .find(|&choice| name(choice).eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Self::Name {
            what,
            name: text.to_owned(),
            choices: choices
                .iter()
                .map(|&choice| name(choice))
                .collect::<Vec<_>>()
                .join(", "),
        })
    }
}
