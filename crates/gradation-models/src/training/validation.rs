//! The check that a new model is worth having, on words that it was not fitted on.

use kappa_agreement::Correlation;

use crate::error::Error;
use crate::grading::grader::Grader;
use crate::parallel;
use crate::training::example::Example;

/// Fewer held-out words than this support no figure, and no verdict.
pub(super) const ENOUGH_WORDS: usize = 30;
/// More than this would only take longer.
pub(super) const SAMPLE: usize = 10_000;
/// So many standard errors are no chance.
const CLEARLY: f64 = 3.0;
/// A model whose held-out r is below this has learnt next to nothing.
const LEAST_CORRELATION: f64 = 0.1;
/// A model is worse than another with this many times its error.
const WORSE: f64 = 1.1;
/// Ratings that go with their words rise by at least this much for each grade of the built-in model.
const LEAST_SLOPE: f64 = 1.0 / 3.0;
/// Listeners' scores are taken to vary by at least this much, even where a few happen to be equal.
const LEAST_DEVIATION: f64 = 0.5;

/// The share of a fit's change that is kept, given the number of telling words. Too few cannot be
/// validated, and move a model only a little however many listeners agree on them.
pub(super) fn trust(words: usize) -> f64 {
    (words as f64 / ENOUGH_WORDS as f64).min(1.0).powi(2)
}

/// Pearson's r, if there are enough words for it to mean something.
pub(super) fn correlation(scores: &[f64], rated: &[f64]) -> Option<Correlation> {
    Correlation::pearson(scores, rated)
        .ok()
        .filter(|found| found.n() >= ENOUGH_WORDS)
}

/// Refuses a model that is clearly worse than a constant or than the `base` that it adapts, or that
/// has only learnt to ignore the errors. `held_out` has its score for each word.
pub(super) fn check(held_out: &[(&Example, f64)], base: Option<&Grader>) -> Result<(), Error> {
    let every = held_out.len().div_ceil(SAMPLE).max(1);
    let sample = Vec::from_iter(held_out.iter().step_by(every));
    let known = base.cloned().unwrap_or_else(Grader::english);
    let graded = parallel::map(&sample, |(example, score)| {
        Some((
            example.score(),
            *score,
            known.grade(example.word()).ok()?.score,
        ))
    });
    let (rated, new, old): (Vec<f64>, Vec<f64>, Vec<f64>) = graded.into_iter().flatten().collect();
    if rated.len() < ENOUGH_WORDS {
        return Ok(());
    }
    let (words, (mean, variance)) = (rated.len(), moments(&rated));
    let squares = |scores: &[f64]| {
        Vec::from_iter(
            scores
                .iter()
                .zip(&rated)
                .map(|(score, rated)| (score - rated).powi(2)),
        )
    };
    let error = moments(&squares(&new)).0.sqrt();

    // On ratings that have nothing to do with their words, a fit becomes a constant. That beats its
    // base on those very ratings, so they are held against what is known of the errors instead.
    let learnt = correlation(&new, &rated).map_or(0.0, |found| found.r());
    let has_learnt = learnt - CLEARLY / (words as f64).sqrt() > LEAST_CORRELATION;
    let (r, spread) = (
        correlation(&old, &rated).map_or(0.0, |found| found.r()),
        moments(&old).1,
    );
    let slope = r * (variance / spread).sqrt();
    let doubt = LEAST_DEVIATION.max(variance.sqrt()) / (spread * words as f64).sqrt();
    if !has_learnt && slope + 2.0 * doubt < LEAST_SLOPE {
        return Err(Error::Unrelated {
            error,
            constant_error: variance.sqrt(),
            words,
        });
    }

    let rivals = [
        ("a constant", vec![mean; words]),
        ("the model that it adapts", old),
    ];
    for (rival, scores) in rivals.into_iter().take(1 + usize::from(base.is_some())) {
        let (ours, theirs) = (squares(&new), squares(&scores));
        let (loss, spread) = moments(&Vec::from_iter(
            ours.iter().zip(&theirs).map(|(a, b)| a - b),
        ));
        let rival_error = moments(&theirs).0.sqrt();
        let is_worse = error > WORSE * rival_error.max(LEAST_DEVIATION);
        if is_worse && loss > CLEARLY * (spread / words as f64).sqrt() {
            return Err(Error::Worse {
                rival,
                error,
                rival_error,
                words,
            });
        }
    }
    Ok(())
}

/// The mean and the variance.
fn moments(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (
        mean,
        values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / count,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::Word;

    #[test]
    fn a_model_that_is_clearly_worse_than_a_rival_is_refused_with_both_errors() {
        let rated = |heard, rating| {
            Example::new(Word::arpabet("k ae t", heard).unwrap(), [rating]).unwrap()
        };
        let (good, bad) = (rated("k ae t", 1.0), rated("d ao g", 4.0));
        let scoring = |low, high| [(&good, low), (&bad, high)].repeat(20);
        let base = Grader::english();
        assert_eq!(check(&scoring(1.2, 3.8), Some(&base)), Ok(()));
        // Off by 1, where a constant is off by 1.5 and the base is nearly right.
        assert_eq!(check(&scoring(2.0, 3.0), None), Ok(()));
        let error = check(&scoring(2.0, 3.0), Some(&base))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("worse than the model that it adapts") && error.contains("1.00"),
            "{error}"
        );
        let expected = Error::Worse {
            rival: "a constant",
            error: 2.0,
            rival_error: 1.5,
            words: 40,
        };
        assert_eq!(check(&scoring(3.0, 2.0), None), Err(expected));
    }
}
