//! How closely a predictor follows the listeners.

use kappa_agreement::{Agreement, Contingency, Correlation, Scale, Weights};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::moments::Moments;
use crate::trial::{TestedWord, answered};

/// The figures of a [`Trial`](crate::Trial). All but coverage are over the words that were
/// predicted, and are `None` where those do not define them.
///
/// The intervals of the correlations and of kappa take the words as independent, as the paper does.
/// One speaker's words are not; [`Trial::bootstrap`](crate::Trial::bootstrap) allows for that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The number of words that were tested.
    pub tested: usize,
    /// The number on which the predictor did not abstain.
    pub predicted: usize,
    /// Pearson's r of the unclamped scores, with its interval and p-value.
    pub pearson: Option<Correlation>,
    /// Spearman's ρ.
    pub spearman: Option<Correlation>,
    /// Cohen's weighted kappa between the listeners' grades and the predictor's.
    pub kappa: Option<Agreement>,
    /// The mean distance from the listeners' score, in grades.
    pub mean_absolute_error: Option<f64>,
    /// The root of the mean squared distance.
    pub root_mean_square_error: Option<f64>,
    /// How much more severe than the listeners the predictor is, on average.
    pub bias: Option<f64>,
    /// A row for each of the listeners' grades, and a column for each of the predictor's.
    pub confusion: Contingency,
}

impl Metrics {
    pub(crate) fn new(words: &[TestedWord], weights: &Weights) -> Result<Self, Error> {
        let (listeners, predictor) = in_order(
            answered(words)
                .map(|(word, answer)| (word.score, answer.score))
                .collect(),
        );
        let sums: Moments = answered(words).collect();
        let confusion =
            Contingency::from_counts(&Scale::integers(1, 4)?, sums.grades.as_chunks::<4>().0)?;
        Ok(Self {
            tested: words.len(),
            predicted: listeners.len(),
            pearson: Correlation::pearson(&listeners, &predictor).ok(),
            spearman: Correlation::spearman(&listeners, &predictor).ok(),
            kappa: confusion.cohen(weights).ok(),
            mean_absolute_error: sums.mean_absolute_error(),
            root_mean_square_error: sums.root_mean_square_error(),
            bias: sums.bias(),
            confusion,
        })
    }

    /// The share of the tested words that were predicted; `None` if none was tested.
    pub fn coverage(&self) -> Option<f64> {
        (self.tested > 0).then(|| self.predicted as f64 / self.tested as f64)
    }
}

/// The two sides of sorted pairs, so that sums do not depend on the order of the words.
pub(crate) fn in_order(mut pairs: Vec<(f64, f64)>) -> (Vec<f64>, Vec<f64>) {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    pairs.into_iter().unzip()
}
