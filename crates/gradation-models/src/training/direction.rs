//! The check that ratings run the right way.

use std::hash::BuildHasher;

use kappa_agreement::Correlation;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Error;
use crate::grading::grader::Grader;
use crate::training::example::Example;

/// So rarely do ratings that have nothing to do with the errors look reversed, or right, by chance.
const SIGNIFICANCE: f64 = 0.05;

/// A word whose ratings all weigh less than this has no say.
const LEAST_WEIGHT: f64 = 0.01;

/// Listeners may well differ from the built-in model on a few errors, so it is heard only on this many.
const DISTINCT: usize = 20;

/// About this many words are put to the built-in model.
const SAMPLE: usize = 20_000;

/// Refuses ratings that improve as words get worse, given each word's number of errors.
///
/// Where that number does not tell, as when every word has one error, the built-in model does.
pub(crate) fn check<'a>(
    words: impl IntoIterator<Item = (usize, &'a Example)>,
) -> Result<(), Error> {
    let has_say = |(_, example): &(usize, &Example)| {
        example.ratings().any(|(_, weight)| weight >= LEAST_WEIGHT)
    };
    let words: Vec<_> = words.into_iter().filter(has_say).collect();
    let by_count = trend(
        words
            .iter()
            .map(|&(errors, example)| (errors as f64, example.score())),
    );
    let found = by_count.or_else(|| {
        let every = words.len().div_ceil(SAMPLE) as u64;
        let sample = words
            .iter()
            .map(|word| word.1)
            .filter(|example| FxBuildHasher.hash_one(example.word().accepted()) % every == 0);
        let grader = Grader::english();
        let distinct = FxHashSet::from_iter(
            sample
                .clone()
                .map(|own| (own.word().accepted(), own.word().heard().best())),
        );
        let pairs = sample.filter_map(|example| {
            Some((grader.grade(example.word()).ok()?.score, example.score()))
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        trend(pairs).filter(|_| distinct.len() >= DISTINCT)
    });
    match found {
        Some(found) if found.r() < 0.0 => Err(Error::Reversed {
            correlation: found.r(),
            words: found.n(),
        }),
        _ => Ok(()),
    }
}

/// The correlation, if it is significant.
fn trend(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Correlation> {
    let (badness, scores): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
    Correlation::pearson(&badness, &scores)
        .ok()
        .filter(|found| found.n() > 3 && found.p_value() < SIGNIFICANCE)
}
