//! Fits the links and the thresholds to words whose burdens came from other speakers' ratings.

use nalgebra::DVector;
use smallvec::SmallVec;

use super::design::Row;
use super::minimise::{Effort, minimise};
use super::validation;
use crate::error::Error;
use crate::grading::context::{Context, ContextLevel, Tally};
use crate::grading::grader::{Parts, covariates};
use crate::grading::predictor::contexts;
use crate::scale::{Probability, Thresholds};
use crate::severity::link::{self, Burdens, COVARIATES, Link, Reading, at};
use crate::training::params::GraderParams;

/// Thresholds are fitted from this many mispronounced words up.
const ENOUGH_FOR_THRESHOLDS: usize = 100;

const EFFORT: Effort = Effort {
    steps: 40,
    gain: 1e-5,
};

/// A word that the weights were not fitted on.
pub(super) struct HeldOut<'r, 'a> {
    pub row: &'r Row<'a>,
    pub word: f64,
    pub readings: SmallVec<Reading, 5>,
}

impl HeldOut<'_, '_> {
    fn burdens<'s>(&'s self, covariates: &'s [f64; COVARIATES]) -> Burdens<'s> {
        Burdens {
            word: self.word,
            readings: &self.readings,
            covariates,
        }
    }
}

/// Returns Pearson's r on the mispronounced words at each level of context that the words have.
/// Refuses a model that fails [`validation::check`].
///
/// What counts as a typical speaker is set only for a new model.
pub(super) fn calibrate(
    parts: &mut Parts,
    first: &Link,
    words: &[HeldOut],
    params: &GraderParams,
) -> Result<[Option<f64>; 3], Error> {
    let base = parts.links.clone();
    let spoken: Vec<_> = words.iter().map(|word| word.row.example.word()).collect();
    let (mut own, mut correlations) = (Vec::new(), [None; 3]);
    for (index, level) in ContextLevel::ALL.into_iter().enumerate() {
        let contexts = if index == 0 {
            vec![Context::NONE; words.len()]
        } else {
            contexts(&spoken, &own, level)
        };
        let covariates = words
            .iter()
            .zip(&contexts)
            .map(|(word, context)| covariates(word.row.doubt, context, parts.typical));
        let covariates: Vec<_> = covariates.collect();

        // A wider level starts as far from the one below as it was in the base model.
        let prior = match index {
            0 => first.clone(),
            _ => parts.links[index - 1].shifted(&base[index - 1], &base[index]),
        };
        let has_level = contexts.iter().any(|context| context.level() == level);
        parts.links[index] = if has_level {
            fit_link(&prior, words, &covariates)
        } else {
            prior
        };

        let score = |(word, covariates): (&HeldOut, _)| {
            link::score(parts.links[index].above(word.burdens(covariates)))
        };
        let scores: Vec<f64> = words.iter().zip(&covariates).map(score).collect();
        if index == 0 {
            let examples = words.iter().map(|word| word.row.example);
            validation::check(
                &Vec::from_iter(examples.zip(scores.iter().copied())),
                params.adapted(),
            )?;
            own = words
                .iter()
                .zip(&scores)
                .map(|(word, &score)| Tally::of(score, word.row.mispronounced))
                .collect();
            if params.base.training().words == 0 {
                let mut all = Tally::default();
                own.iter().for_each(|tally| all.merge(tally));
                parts.typical = all
                    .sums()
                    .map(|sum| Probability::clamped(sum / all.words() as f64));
            }
        }

        let wrong = words
            .iter()
            .zip(scores)
            .filter(|(word, _)| word.row.errors > 0);
        let (scores, rated): (Vec<f64>, Vec<f64>) = wrong
            .map(|(word, score)| (score, word.row.example.score()))
            .unzip();
        correlations[index] = validation::correlation(&scores, &rated)
            .filter(|_| has_level)
            .map(|found| found.r());
        if scores.len() >= ENOUGH_FOR_THRESHOLDS && !params.is_agreed {
            let grades = rated.iter().map(|&score| Thresholds::ROUNDING.grade(score));
            parts.thresholds[index] = Thresholds::fit(scores.into_iter().zip(grades))?;
        }
    }
    Ok(correlations)
}

fn fit_link(prior: &Link, words: &[HeldOut], covariates: &[[f64; COVARIATES]]) -> Link {
    let ratings: f64 = words.iter().map(|word| word.row.target.weight).sum();

    let reach = DVector::from_fn(at::END, |parameter, _| {
        1.0 / (Link::prior(parameter) + 0.1 * ratings)
    });
    let mut point = DVector::from_column_slice(prior.parameters());
    minimise(&mut point, &reach, EFFORT, |point, gradient| {
        let link = Link::new(point);
        let mut total = prior.pull(point, gradient);
        for (word, covariates) in words.iter().zip(covariates) {
            total += link
                .loss(
                    word.burdens(covariates),
                    &word.row.target,
                    gradient,
                    |_, _| {},
                )
                .0;
        }
        total
    });
    Link::new(point.as_slice())
}
