//! The predictors that can be fitted, by name.

use std::fmt;
use std::str::FromStr;

use phono_rules::Comparer;
use serde::{Deserialize, Serialize};

use super::fit::FOLDS;
use super::folds::folds_of;
use super::order::in_order;
use super::validation;
use crate::error::Error;
use crate::grading::context::Context;
use crate::grading::predictor::Predictor;
use crate::model::Model;
use crate::paper::{LinearRegression, Lookup, MaximumRule};
use crate::training::example::{Example, Fit};
use crate::training::params::GraderParams;

/// A kind of predictor to fit, for programs that choose one at run time.
///
/// ```
/// use gradation_models::{Example, Fit, Method, Predictor, Word};
/// use phono_rules::Policy;
///
/// let examples = [Example::new(Word::arpabet("r ey t", "r iy t")?, [3.0, 4.0])?];
/// let method: Method = "max".parse()?;
/// assert_eq!(method.with_comparer(Policy::strict()).fit(&examples)?.name(), "max");
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// [`Lookup`].
    Lookup,
    /// [`MaximumRule`].
    #[serde(rename = "max")]
    Maximum,
    /// [`LinearRegression`].
    Linear,
    /// [`Grader`](crate::Grader), with the default [`GraderParams`].
    #[default]
    Default,
}

impl Method {
    /// The paper's three, in the order of its Table 7.
    pub const PAPER: [Self; 3] = [Self::Lookup, Self::Maximum, Self::Linear];
    /// Those, then the default.
    pub const ALL: [Self; 4] = [Self::Lookup, Self::Maximum, Self::Linear, Self::Default];

    /// `lookup`, `max`, `linear` or `default`.
    pub const fn name(self) -> &'static str {
        ["lookup", "max", "linear", "default"][self as usize]
    }

    /// The method with another policy or other costs than the default.
    pub fn with_comparer(self, comparer: impl Into<Comparer>) -> MethodParams {
        MethodParams {
            method: self,
            comparer: comparer.into(),
        }
    }
}

/// A [`Method`], and how it finds errors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MethodParams {
    method: Method,
    comparer: Comparer,
}

impl MethodParams {
    /// As [`Fit::fit`], but a model of the paper's is first tried on held-out speakers, as the default
    /// one always is. Use it for a model that is to grade learners, and `fit` for a baseline.
    ///
    /// # Errors
    /// As [`Fit::fit`], and [`Error::Worse`] or [`Error::Unrelated`] for a model that is not worth having.
    pub fn fit_validated<'a>(
        &self,
        examples: impl IntoIterator<Item = &'a Example>,
    ) -> Result<Model, Error> {
        let examples = Vec::from_iter(examples);
        let model = self.fit(examples.iter().copied())?;
        if self.method == Method::Default {
            return Ok(model);
        }
        let examples = in_order(examples, |example: &&'a Example| {
            (example.word(), example.numbers())
        })?;
        let words = Vec::from_iter(examples.iter().map(|example| example.word()));
        let fold_of = folds_of(&words, FOLDS).unwrap_or_default();
        let mut held_out = Vec::new();
        // A large corpus has enough words in its first fold.
        for fold in 0..FOLDS {
            let part = |is_held| {
                let rows = examples.iter().zip(&fold_of);
                rows.filter_map(move |(&example, &own)| {
                    ((own == fold) == is_held).then_some(example)
                })
            };
            if held_out.len() < validation::SAMPLE
                && let Ok(model) = self.fit(part(false))
            {
                held_out.extend(part(true).filter_map(|example| {
                    let prediction = model.predict(example.word(), &Context::NONE).ok()?;
                    Some((example, prediction.score.clamp(1.0, 4.0)))
                }));
            }
        }
        validation::check(&held_out, None).map(|()| model)
    }
}

impl Fit for MethodParams {
    type Model = Model;

    fn fit<'a>(&self, examples: impl IntoIterator<Item = &'a Example>) -> Result<Model, Error> {
        Ok(match self.method {
            Method::Lookup => Lookup::fit(examples, self.comparer)?.into(),
            Method::Maximum => MaximumRule::fit(examples, self.comparer)?.into(),
            Method::Linear => LinearRegression::fit(examples, self.comparer)?.into(),
            Method::Default => GraderParams::new()
                .with_comparer(self.comparer)
                .fit(examples)?
                .into(),
        })
    }
}

impl Fit for Method {
    type Model = Model;

    fn fit<'a>(&self, examples: impl IntoIterator<Item = &'a Example>) -> Result<Model, Error> {
        self.with_comparer(Comparer::default()).fit(examples)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Error::choose("predictor", text, &Self::ALL, Self::name)
    }
}
