//! Coefficients whose chance does not depend on who gave a label: Scott and Fleiss, Gwet, and
//! Brennan and Prediger.

use super::distance::{Distance, weighted};
use super::estimator::{Estimator, Source, Term};
use crate::counts::{Tallies, total};
use crate::weights::dot;
use crate::{Agreement, Contingency, Counts, Error, Ratings, Weights};

/// Whether every item counts alike, or every rating that has another to be compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Item,
    PairedRating,
}

impl Unit {
    /// The weight of an item with this many ratings.
    fn weight(self, ratings: f64) -> f64 {
        match self {
            Self::Item => 1.0,
            Self::PairedRating if ratings > 1.0 => ratings,
            Self::PairedRating => 0.0,
        }
    }

    /// The share of each of `labels` labels, and the summed weight of the items.
    pub fn shares(self, tallies: &Tallies, labels: usize) -> (Vec<f64>, f64) {
        let mut shares = vec![0.0; labels];
        for (items, tally) in tallies.iter() {
            let ratings = total(tally);
            let weight = items * self.weight(ratings) / ratings;
            tally
                .iter()
                .for_each(|entry| shares[entry.label] += weight * entry.count);
        }
        let sum: f64 = shares.iter().sum();
        shares
            .iter_mut()
            .for_each(|share| *share /= sum.max(f64::MIN_POSITIVE));
        (shares, sum)
    }

    /// The terms of the items that have a weight. `chance` holds the influence on the expected
    /// disagreement of one rating with each label, up to a constant.
    pub fn terms(self, tallies: &Tallies, distance: &Distance<'_>, chance: &[f64]) -> Vec<Term> {
        let (shares, weights) = self.shares(tallies, chance.len());
        let centre = dot(&shares, chance);
        let counted = tallies
            .iter()
            .filter(|(_, tally)| self.weight(total(tally)) > 0.0);
        let mean_weight = weights / counted.clone().map(|(items, _)| items).sum::<f64>();
        let mut scratch = Vec::new();
        let terms = counted.map(|(items, tally)| {
            let ratings = total(tally);
            let weight = self.weight(ratings);
            let deviation = weighted(tally, |label| chance[label]) / ratings - centre;
            Term {
                items,
                weight: if ratings > 1.0 { weight } else { 0.0 },
                observed: distance.within(tally, &mut scratch),
                chance: weight / mean_weight * deviation,
            }
        });
        terms.collect()
    }
}

/// What raters would do by chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Chance {
    /// Draw from the labels of all raters together.
    Pooled,
    /// Guess, but only on as many items as the spread of the labels suggests are hard.
    Gwet,
    /// Pick any category of the scale alike.
    Uniform,
}

fn estimate(
    counts: &Counts,
    weights: &Weights,
    chance: Chance,
    source: Source,
) -> Result<Agreement, Error> {
    let matrix = weights.matrix(counts.scale())?.symmetric();
    let size = matrix.size() as f64;
    let uniform = matrix.disagreements().iter().sum::<f64>() / (size * size);
    let (shares, _) = Unit::Item.shares(counts.tallies(), matrix.size());
    let by_label: Vec<f64> = match chance {
        Chance::Pooled => matrix.rows().map(|row| dot(row, &shares)).collect(),
        Chance::Gwet => {
            let guessing = (1.0 - uniform) * size / (size - 1.0);
            shares
                .iter()
                .map(|share| 1.0 - guessing * (1.0 - share))
                .collect()
        }
        Chance::Uniform => vec![uniform; matrix.size()],
    };
    let null_error = (chance == Chance::Pooled).then(|| {
        let sizes = counts
            .tallies()
            .iter()
            .map(|(items, tally)| (items, total(tally)));
        let paired = sizes.filter(|&(_, ratings)| ratings > 1.0);
        let by_pair: f64 = paired
            .clone()
            .map(|(items, r)| items * 2.0 / (r * (r - 1.0)))
            .sum();
        let items: f64 = paired.map(|(items, _)| items).sum();
        (matrix.null_variance(&shares, &shares) * by_pair).sqrt() / items
    });
    // The expected disagreement is quadratic in the shares, hence the factor.
    let influences: Vec<f64> = by_label.iter().map(|expected| 2.0 * expected).collect();
    let terms = Unit::Item.terms(counts.tallies(), &Distance::Matrix(matrix), &influences);
    Estimator {
        null_error,
        ..Estimator::new(terms, dot(&shares, &by_label), source)
    }
    .finish()
}

impl Counts {
    /// Fleiss's kappa, where chance is drawing from the labels of all raters together. Items may
    /// have different numbers of ratings; each counts alike (Gwet's form).
    ///
    /// # Errors
    /// If the weights do not fit the scale. [`Error::Undefined`] if no item has two ratings or all
    /// labels are the same.
    pub fn fleiss(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(self, weights, Chance::Pooled, Source::Items)
    }

    /// Gwet's AC1 when unweighted, and AC2 otherwise. Unlike kappa it stays high when raters agree
    /// and one category dominates.
    ///
    /// # Errors
    /// If the weights do not fit the scale. [`Error::Undefined`] if no item has two ratings.
    pub fn gwet(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(self, weights, Chance::Gwet, Source::Items)
    }

    /// Brennan and Prediger's coefficient (also Bennett's S and Randolph's kappa), where chance is
    /// picking any category of the scale alike.
    ///
    /// # Errors
    /// As for [`gwet`](Self::gwet).
    pub fn brennan_prediger(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(self, weights, Chance::Uniform, Source::Items)
    }
}

impl Ratings {
    /// Fleiss's kappa, which for two raters is Scott's pi; see [`Counts::fleiss`].
    ///
    /// ```
    /// use kappa_agreement::{Ratings, Scale, Weights};
    ///
    /// let rows = [[Some(1), Some(1), Some(1)], [Some(2), Some(2), None], [Some(1), None, Some(2)]];
    /// let ratings = Ratings::from_matrix(&Scale::integers(1, 2)?, &rows)?;
    /// assert!((ratings.fleiss(&Weights::Unweighted)?.value() - 1.0 / 3.0).abs() < 1e-12);
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// As there, and on a continuous scale.
    pub fn fleiss(&self, weights: &Weights) -> Result<Agreement, Error> {
        self.counts()?.fleiss(weights)
    }

    /// Gwet's AC1 or AC2; see [`Counts::gwet`].
    ///
    /// # Errors
    /// As there, and on a continuous scale.
    pub fn gwet(&self, weights: &Weights) -> Result<Agreement, Error> {
        self.counts()?.gwet(weights)
    }

    /// Brennan and Prediger's coefficient; see [`Counts::brennan_prediger`].
    ///
    /// # Errors
    /// As there, and on a continuous scale.
    pub fn brennan_prediger(&self, weights: &Weights) -> Result<Agreement, Error> {
        self.counts()?.brennan_prediger(weights)
    }
}

impl Contingency {
    /// Scott's pi, where chance is drawing from the labels of both raters together.
    ///
    /// # Errors
    /// As for [`Counts::fleiss`].
    pub fn scott(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(&self.into(), weights, Chance::Pooled, Source::Table)
    }

    /// Gwet's AC1 or AC2; see [`Counts::gwet`].
    ///
    /// # Errors
    /// As there.
    pub fn gwet(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(&self.into(), weights, Chance::Gwet, Source::Table)
    }

    /// Brennan and Prediger's coefficient; see [`Counts::brennan_prediger`].
    ///
    /// # Errors
    /// As there.
    pub fn brennan_prediger(&self, weights: &Weights) -> Result<Agreement, Error> {
        estimate(&self.into(), weights, Chance::Uniform, Source::Table)
    }
}
