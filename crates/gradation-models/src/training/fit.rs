//! Fitting: the weights by ridge, then the links on held-out speakers.

use serde::{Deserialize, Serialize};

use super::calibration::{HeldOut, calibrate};
use super::design::{Design, Point, Row};
use super::minimise::Effort;
use super::{direction, validation};
use crate::error::Error;
use crate::evidence::Input;
use crate::grading::grader::{Doubts, Parts};
use crate::model::Model;
use crate::parallel;
use crate::severity::link::{Link, at};
use crate::training::example::Example;
use crate::training::folds::folds_of;
use crate::training::params::GraderParams;

pub(super) const FOLDS: usize = 4;

/// Cross-validation starts here, and walks by this factor, down or else up, while the held-out loss falls.
const FIRST_RIDGE: f64 = 200.0;
const RIDGE_FACTOR: f64 = 2.5;
const RIDGE_TRIES: usize = 6;

/// Cross-validation and calibration set a few dozen numbers, for which this many words are plenty.
const SAMPLE: usize = 30_000;

const FOLD_EFFORT: Effort = Effort {
    steps: 20,
    gain: 1e-4,
};
const FINAL_EFFORT: Effort = Effort {
    steps: 40,
    gain: 2e-5,
};

/// Past this many words, a fit gets only a fold's effort. Later steps refine the rarest keys alone.
const LARGE: usize = 200_000;

/// From this many words for which nothing was heard, a fit learns what that means: a recogniser
/// misses words that were well said.
const ENOUGH_SILENT: usize = 30;

/// What a [`Grader`](crate::Grader) was last fitted on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Training {
    /// The rated words.
    pub words: usize,
    /// Those with an error.
    pub mispronounced: usize,
    /// Those with a recogniser's rival hypotheses.
    pub with_hypotheses: usize,
    /// Their named speakers.
    pub speakers: usize,
    /// The strength of the ridge.
    pub ridge: f64,
    /// Pearson's r on mispronounced words that were held out from the weights, for each
    /// [`ContextLevel`](crate::ContextLevel) that the words have. It takes 30 such words.
    pub held_out: [Option<f64>; 3],
    /// The recogniser's output that it learnt to believe, if it did. The severities then stayed as they
    /// were, and `held_out` is over all words.
    #[serde(default)]
    pub recogniser: Option<Input>,
}

impl Training {
    pub(crate) fn allows_for_noise(&self) -> bool {
        self.recogniser.is_none() && self.with_hypotheses > self.words / 2
    }
}

/// `examples` are in order.
pub(super) fn fit(
    params: &GraderParams,
    examples: &[&Example],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Parts, Error> {
    let base = &*params.base.0;
    let steps = RIDGE_TRIES + 3;
    let design = Design::new(examples, params);
    check(&design.rows)?;
    let mispronounced = design.rows.iter().filter(|row| row.errors > 0).count();
    progress(1, steps);

    let smaller = (design.rows.len() > SAMPLE).then(|| Design::new(&sample(&design.rows), params));
    let sampled = smaller.as_ref().unwrap_or(&design);
    let validation = cross_validate(sampled, &base.links[0], params.ridge, &mut |done| {
        progress(1 + done, steps)
    });
    let ridge = validation
        .as_ref()
        .map_or(params.ridge.unwrap_or(FIRST_RIDGE), |validation| {
            validation.ridge
        });

    let mut point = design.start(&base.links[0]);
    design.fit(
        &mut point,
        &base.links[0],
        &design.targets(|_| true),
        ridge,
        if design.rows.len() > LARGE {
            FOLD_EFFORT
        } else {
            FINAL_EFFORT
        },
    );
    let trust = (params.adapted()).map_or(1.0, |_| validation::trust(mispronounced));
    let mut parts = base.clone();
    let changes = design
        .keys
        .iter()
        .zip(point.as_slice()[at::END..].as_chunks().0);
    parts.weights = base
        .weights
        .plus(changes.map(|(&(key, count), change)| (key, count, change.map(|c| trust * c))));
    Error::limit(
        "entries in a model",
        parts.weights.len(),
        Model::MAX_ENTRIES,
    )?;
    progress(steps - 1, steps);

    let held_out = validation.map_or_else(Vec::new, |validation| validation.words);
    parts.training = Training {
        words: design.rows.len(),
        mispronounced,
        with_hypotheses: design
            .rows
            .iter()
            .filter(|row| row.example.word().heard().hypotheses().len() > 1)
            .count(),
        speakers: by_speaker(&design.rows)
            .filter(|rows| rows[0].example.word().speaker().is_some())
            .count(),
        ridge,
        recogniser: None,
        held_out: calibrate(&mut parts, &Link::new(point.as_slice()), &held_out, params)?,
    };
    for (link, old) in parts.links.iter_mut().zip(&base.links) {
        let (new, old) = (link.parameters(), old.parameters());
        *link = Link::new(&Vec::from_iter(
            new.iter()
                .zip(old)
                .map(|(new, old)| new + (1.0 - trust) * (old - new)),
        ));
    }
    let silent = design
        .rows
        .iter()
        .filter(|row| row.example.word().heard().best().is_empty());
    let is_noisy = parts.training.allows_for_noise();
    parts.doubts = Doubts {
        errors: base.doubts.errors || is_noisy && !params.is_agreed,
        hypotheses: base.doubts.hypotheses || is_noisy,
        silence: base.doubts.silence || silent.count() >= ENOUGH_SILENT,
    };
    progress(steps, steps);
    Ok(parts)
}

fn check(rows: &[Row]) -> Result<(), Error> {
    if rows.iter().all(|row| row.mispronounced == 0.0) {
        return Err(Error::NoExamples);
    }
    direction::check(rows.iter().map(|row| (row.errors, row.example)))
}

fn by_speaker<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r [Row<'a>]> {
    rows.chunk_by(|a, b| a.example.word().speaker() == b.example.word().speaker())
}

/// About [`SAMPLE`] words: the first few thousand of each of an even spread of speakers.
fn sample<'a>(rows: &[Row<'a>]) -> Vec<&'a Example> {
    let most = SAMPLE / by_speaker(rows).count().min(20);
    let speakers: Vec<_> = by_speaker(rows)
        .map(|rows| &rows[..rows.len().min(most)])
        .collect();
    let every = speakers
        .iter()
        .map(|rows| rows.len())
        .sum::<usize>()
        .div_ceil(SAMPLE);
    speakers
        .into_iter()
        .step_by(every)
        .flatten()
        .map(|row| row.example)
        .collect()
}

struct Validation<'r, 'a> {
    ridge: f64,
    words: Vec<HeldOut<'r, 'a>>,
}

fn hold_out<'r, 'a>(design: &Design, row: &'r Row<'a>, burdens: &[f64]) -> HeldOut<'r, 'a> {
    let (word, readings) = design.weigh(row.form, burdens);
    HeldOut {
        row,
        word,
        readings,
    }
}

/// The best ridge, unless it is `fixed`, and every word's burdens under it from the other folds.
fn cross_validate<'r, 'a>(
    design: &'r Design<'a>,
    prior: &Link,
    fixed: Option<f64>,
    progress: &mut dyn FnMut(usize),
) -> Option<Validation<'r, 'a>> {
    let fold_of = folds_of(
        &Vec::from_iter(design.rows.iter().map(|row| row.example.word())),
        FOLDS,
    )?;
    let folds: Vec<_> = (0..=*fold_of.iter().max()?)
        .map(|fold| {
            (
                fold,
                design.targets(|row| fold_of[row] != fold),
                design.targets(|row| fold_of[row] == fold),
            )
        })
        .collect();
    // For each fold, its held-out loss and its fit.
    let mut best: Vec<(f64, Point)> = vec![(f64::INFINITY, design.start(prior)); folds.len()];
    let (mut chosen, mut factor) = (fixed.unwrap_or(FIRST_RIDGE), RIDGE_FACTOR.recip());
    for done in 0..fixed.map_or(RIDGE_TRIES, |_| 1) {
        let ridge = if done == 0 { chosen } else { chosen * factor };
        let fits = parallel::map(&folds, |(fold, training, held_out)| {
            let mut point = best[*fold].1.clone();
            design.fit(&mut point, prior, training, ridge, FOLD_EFFORT);
            (
                design.loss(point.as_slice(), held_out, &mut vec![0.0; point.len()]),
                point,
            )
        });
        progress(done + 1);
        // With few speakers, one fold's gain is often luck, so a weaker ridge must win in all.
        let gains = || best.iter().zip(&fits).map(|(old, new)| old.0 - new.0);
        if gains().sum::<f64>() > 0.0 && (ridge >= chosen || gains().all(|gain| gain > 0.0)) {
            (chosen, best) = (ridge, fits);
        } else if done == 1 {
            factor = RIDGE_FACTOR;
        } else {
            break;
        }
    }
    let burdens: Vec<_> = best
        .iter()
        .map(|fit| design.burdens(fit.1.as_slice()))
        .collect();
    let words = design
        .rows
        .iter()
        .zip(&fold_of)
        .map(|(row, &fold)| hold_out(design, row, &burdens[fold]));
    Some(Validation {
        ridge: chosen,
        words: words.collect(),
    })
}
