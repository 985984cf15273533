//! The distances between the labels of a tally, without a table of all pairs where a closed form
//! exists.

use crate::counts::{Entry, total};
use crate::weights::ratio_distance;
use crate::{Error, Scale, WeightMatrix, Weights};

/// A symmetric disagreement from 0 to 1 between labels.
#[derive(Debug)]
pub(super) enum Distance<'a> {
    Matrix(WeightMatrix),
    Nominal,
    /// The squared difference of these positions.
    Squared(Vec<f64>),
    /// The ratio distance of these values, divided by the greatest that they allow.
    Ratio(&'a [f64], f64),
}

impl Distance<'_> {
    /// Where raters have no roles, a pair counts once in each direction.
    pub fn of_weights(weights: &Weights, scale: &Scale) -> Result<Self, Error> {
        Ok(Self::Matrix(weights.matrix(scale)?.symmetric()))
    }

    /// For each label of a tally, its summed distance to all of the tally's ratings.
    pub fn sums(&self, tally: &[Entry], sums: &mut Vec<f64>) {
        sums.clear();
        let labels = tally.iter().map(|entry| entry.label);
        match self {
            Self::Matrix(matrix) => {
                sums.extend(labels.map(|a| weighted(tally, |b| matrix.at(a, b))))
            }
            Self::Ratio(values, greatest) => {
                let sum = |a: usize| weighted(tally, |b| ratio_distance(values[a], values[b]));
                sums.extend(labels.map(|a| sum(a) / greatest));
            }
            Self::Nominal => {
                let ratings = total(tally);
                sums.extend(tally.iter().map(|entry| ratings - entry.count));
            }
            Self::Squared(positions) => {
                // Measured from one of its own labels, a unanimous tally gives exactly 0.
                let origin = tally.first().map_or(0.0, |entry| positions[entry.label]);
                let ratings = total(tally);
                let mean = weighted(tally, |label| positions[label] - origin) / ratings;
                let square = |label: usize| (positions[label] - origin - mean).powi(2);
                let spread = weighted(tally, square);
                sums.extend(labels.map(|label| ratings * square(label) + spread));
            }
        }
    }

    /// The mean distance between two different ratings of a tally; 0 if it has only one.
    pub fn within(&self, tally: &[Entry], scratch: &mut Vec<f64>) -> f64 {
        self.sums(tally, scratch);
        let ratings = total(tally);
        let sum: f64 = tally
            .iter()
            .zip(scratch)
            .map(|(entry, sum)| entry.count * *sum)
            .sum();
        sum / (ratings * (ratings - 1.0)).max(1.0)
    }

    /// For each label, its mean distance to a label drawn with these shares.
    pub fn to_shares(&self, shares: &[f64]) -> Vec<f64> {
        let used = shares.iter().enumerate().filter(|(_, share)| **share > 0.0);
        let tally: Vec<Entry> = used.map(|(label, &count)| Entry { label, count }).collect();
        let mut sums = Vec::new();
        self.sums(&tally, &mut sums);
        let mut means = vec![0.0; shares.len()];
        tally
            .iter()
            .zip(sums)
            .for_each(|(entry, sum)| means[entry.label] = sum);
        means
    }
}

/// The sum of a function of the label over a tally's ratings.
pub(super) fn weighted(tally: &[Entry], of: impl Fn(usize) -> f64) -> f64 {
    tally
        .iter()
        .map(|entry| entry.count * of(entry.label))
        .sum()
}
