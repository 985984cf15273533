//! Krippendorff's alpha.

use serde::{Deserialize, Serialize};

use super::distance::{Distance, weighted};
use super::estimator::{Estimator, Source};
use super::pooled::Unit;
use crate::counts::{Tallies, total};
use crate::error::check_limit;
use crate::weights::{dot, ratio_distance};
use crate::{Agreement, Contingency, Counts, Error, Ratings, Scale, Weights};

/// The most distinct values under [`Metric::Ratio`], which compares all pairs of them.
pub const MAX_RATIO_VALUES: usize = 50_000;

/// How Krippendorff's alpha measures the distance between two labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// Same or different.
    Nominal,
    /// The squared difference of the labels' mean ranks among all ratings.
    Ordinal,
    /// `(a − b)²`.
    Interval,
    /// `((a − b) / (a + b))²`, for values that are not negative.
    Ratio,
    /// Any weights, on a scale of categories.
    Weighted(Weights),
}

impl Metric {
    /// Nominal without an order, ordinal for grades, and interval for real values.
    pub fn default_for(scale: &Scale) -> Self {
        match (scale.is_ordered(), scale.is_continuous()) {
            (false, _) => Self::Nominal,
            (true, false) => Self::Ordinal,
            (true, true) => Self::Interval,
        }
    }

    /// The distance between labels that have these rising values and these shares.
    fn distance<'a>(
        &self,
        scale: &Scale,
        values: &'a [f64],
        shares: &[f64],
    ) -> Result<Distance<'a>, Error> {
        let ordered = matches!(self, Self::Ordinal | Self::Interval | Self::Ratio);
        scale.require(
            scale.is_ordered() || !ordered,
            "this metric",
            "an ordered scale",
        )?;
        let (least, greatest) = (
            *values.first().unwrap_or(&0.0),
            *values.last().unwrap_or(&0.0),
        );
        Ok(match self {
            Self::Nominal => Distance::Nominal,
            Self::Ordinal => Distance::Squared(midpoints(shares)),
            Self::Interval => {
                let range = (greatest - least).max(f64::MIN_POSITIVE);
                Distance::Squared(values.iter().map(|value| (value - least) / range).collect())
            }
            Self::Ratio => {
                scale.require(
                    least >= 0.0,
                    "the ratio metric",
                    "values that are not negative",
                )?;
                check_limit(
                    "distinct values",
                    values.len() as u64,
                    MAX_RATIO_VALUES as u64,
                )?;
                Distance::Ratio(
                    values,
                    ratio_distance(least, greatest).max(f64::MIN_POSITIVE),
                )
            }
            Self::Weighted(weights) => Distance::of_weights(weights, scale)?,
        })
    }
}

impl From<Weights> for Metric {
    fn from(weights: Weights) -> Self {
        Self::Weighted(weights)
    }
}

/// For each entry, the sum of those before it and half of itself.
fn midpoints(masses: &[f64]) -> Vec<f64> {
    let mut below = 0.0;
    let midpoint = |mass: &f64| {
        below += mass;
        below - mass / 2.0
    };
    masses.iter().map(midpoint).collect()
}

fn estimate(
    tallies: &Tallies,
    scale: &Scale,
    values: &[f64],
    metric: &Metric,
    source: Source,
) -> Result<Agreement, Error> {
    const UNIT: Unit = Unit::PairedRating;
    let (shares, ratings) = UNIT.shares(tallies, values.len());
    let distance = metric.distance(scale, values, &shares)?;
    let by_label = distance.to_shares(&shares);
    let expected = dot(&shares, &by_label);
    let mut influences: Vec<f64> = by_label.iter().map(|expected| 2.0 * expected).collect();
    let mut estimator = Estimator::new(
        UNIT.terms(tallies, &distance, &influences),
        expected,
        source,
    );
    let ratio = estimator.observed()? / expected;
    if let (Metric::Ordinal, Distance::Squared(ranks), true) = (metric, &distance, ratio > 0.0) {
        // The ranks are estimated too. A rating lowers, by as much as it leaves them behind, the
        // ranks of the labels up to its own.
        let slopes = rank_slopes(tallies, ranks, &shares, ratings, ratio);
        influences
            .iter_mut()
            .zip(midpoints(&slopes))
            .for_each(|(sum, shift)| *sum -= shift);
        estimator.terms = UNIT.terms(tallies, &distance, &influences);
    }
    Estimator {
        correction: 1.0 - 1.0 / ratings,
        ..estimator
    }
    .finish()
}

/// The derivative of `expected − observed / ratio` by each label's rank.
fn rank_slopes(
    tallies: &Tallies,
    ranks: &[f64],
    shares: &[f64],
    ratings: f64,
    ratio: f64,
) -> Vec<f64> {
    let mut slopes: Vec<f64> = shares
        .iter()
        .zip(ranks)
        .map(|(p, rank)| 4.0 * p * (rank - 0.5))
        .collect();
    for (items, tally) in tallies.iter().filter(|(_, tally)| total(tally) > 1.0) {
        let size = total(tally);
        let mean = weighted(tally, |label| ranks[label]) / size;
        let factor = 4.0 * items * size / (size - 1.0) / ratings / ratio;
        for entry in tally {
            slopes[entry.label] -= factor * entry.count * (ranks[entry.label] - mean);
        }
    }
    slopes
}

impl Ratings {
    /// Krippendorff's alpha, on any scale, with any raters missing. Items with a single rating are
    /// left out. Memory is linear in the ratings, real values included.
    ///
    /// ```
    /// use kappa_agreement::{Metric, Ratings, Scale};
    ///
    /// let rows = [[Some(1.5), Some(1.7)], [Some(4.0), Some(3.6)], [Some(2.2), Some(2.5)], [Some(9.0), None]];
    /// let ratings = Ratings::from_matrix(&Scale::continuous(), &rows)?;
    /// let alpha = ratings.alpha(Metric::Interval)?;
    /// assert!(alpha.value() > 0.9 && alpha.items() == 3);
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the metric does not fit the scale, or the ratio metric meets a negative value or more
    /// than [`MAX_RATIO_VALUES`] distinct ones. [`Error::Undefined`] if no item has two ratings, or
    /// all ratings of those that do are the same.
    pub fn alpha(&self, metric: impl Into<Metric>) -> Result<Agreement, Error> {
        if !self.scale().is_continuous() {
            return self.counts()?.alpha(metric);
        }
        let (tallies, values) = Tallies::of_values(self.values_by_item()?);
        estimate(
            &tallies,
            self.scale(),
            &values,
            &metric.into(),
            Source::Items,
        )
    }
}

impl Counts {
    /// Krippendorff's alpha; see [`Ratings::alpha`].
    ///
    /// # Errors
    /// As there.
    pub fn alpha(&self, metric: impl Into<Metric>) -> Result<Agreement, Error> {
        estimate(
            self.tallies(),
            self.scale(),
            self.scale().values(),
            &metric.into(),
            Source::Items,
        )
    }
}

impl Contingency {
    /// Krippendorff's alpha; see [`Ratings::alpha`].
    ///
    /// # Errors
    /// As there.
    pub fn alpha(&self, metric: impl Into<Metric>) -> Result<Agreement, Error> {
        let (counts, scale) = (Counts::from(self), self.scale());
        estimate(
            counts.tallies(),
            scale,
            scale.values(),
            &metric.into(),
            Source::Table,
        )
    }
}
