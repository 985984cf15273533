//! Analysis of variance of a table with missing ratings, by fitting constants (Henderson's third
//! method). On a complete table it is the textbook analysis.

use serde::{Deserialize, Serialize};

use crate::weights::dot;
use crate::{Error, ItemId, RaterId, Ratings, Row, Rows, Undefined};

/// The most conjugate-gradient steps for the raters' effects. Crowds take a few dozen; only a long
/// chain of raters who each overlap with just the next takes as many as it has raters.
const MAX_STEPS: usize = 5000;

/// One source of variance. Its mean square estimates `error variance + replicates × own variance`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Source {
    pub mean_square: f64,
    pub freedom: f64,
    pub replicates: f64,
}

impl Source {
    fn new(squares: f64, freedom: usize, spare_ratings: usize) -> Self {
        let freedom = freedom as f64;
        Self {
            mean_square: squares.max(0.0) / freedom,
            freedom,
            replicates: spare_ratings as f64 / freedom,
        }
    }
}

/// Mean squares are shares of the total sum of squares, so they do not depend on the unit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Anova {
    pub items: Source,
    /// `None` in the one-way model, where raters' effects are part of the error.
    pub raters: Option<Source>,
    pub error: Source,
}

type ByItem<'a> = Rows<'a, ItemId, RaterId, f64>;

impl Anova {
    pub fn one_way(ratings: &Ratings) -> Result<Self, Error> {
        let rows = ratings.values_by_item()?;
        let (all, items) = (ratings.len(), rows.len());
        let total = total_squares(rows)?;
        let within = rows
            .iter()
            .map(|row| squares(row.labels.iter().copied()))
            .sum::<f64>()
            / total;
        let concentration = rows
            .iter()
            .map(|row| (row.len() as f64).powi(2))
            .sum::<f64>()
            / all as f64;
        let replicates = (all as f64 - concentration) / (items - 1) as f64;
        Ok(Self {
            items: Source {
                replicates,
                ..Source::new(1.0 - within, items - 1, all)
            },
            raters: None,
            error: Source::new(within, all - items, all - items),
        })
    }

    pub fn two_way(ratings: &Ratings) -> Result<Self, Error> {
        let (by_item, by_rater) = (ratings.values_by_item()?, ratings.values_by_rater()?);
        let (all, items, raters) = (ratings.len(), by_item.len(), by_rater.len());
        let total = total_squares(by_item)?;
        let groups = connected_groups(by_item, raters);
        let freedom = all + groups - items - raters;
        if freedom == 0 {
            return Err(Undefined::NoOverlap.into());
        }
        let counts: Vec<f64> = by_rater.iter().map(|row| row.len() as f64).collect();
        let effects = rater_effects(by_item, &counts)?;
        let adjusted = |row: Row<'_, RaterId, f64>| {
            squares(
                row.iter()
                    .map(|(rater, value)| value - effects[rater.index()]),
            )
        };
        let residual = by_item.iter().map(adjusted).sum::<f64>() / total;
        let within_items = by_item
            .iter()
            .map(|row| squares(row.labels.iter().copied()))
            .sum::<f64>()
            / total;
        let within_raters = by_rater
            .iter()
            .map(|row| squares(row.labels.iter().copied()))
            .sum::<f64>()
            / total;
        Ok(Self {
            items: Source::new(within_raters - residual, items - groups, all - raters),
            raters: Some(Source::new(
                within_items - residual,
                raters - groups,
                all - items,
            )),
            error: Source::new(residual, freedom, freedom),
        })
    }
}

/// The deviations from the mean. Measured from the first value, they are exactly 0 for equal values.
fn deviations(values: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f64> {
    let origin = values.clone().next().unwrap_or(0.0);
    let (sum, count) = values.clone().fold((0.0, 0.0), |(sum, count), value| {
        (sum + (value - origin), count + 1.0)
    });
    let mean = sum / count;
    values.map(move |value| value - origin - mean)
}

pub(super) fn squares(values: impl Iterator<Item = f64> + Clone) -> f64 {
    deviations(values)
        .map(|deviation| deviation * deviation)
        .sum()
}

/// Only items with two ratings show how raters agree, so there must be two of those, and variation.
fn total_squares(rows: ByItem<'_>) -> Result<f64, Undefined> {
    let paired = || rows.iter().filter(|row| row.len() > 1);
    let first = paired().next().ok_or(Undefined::NoPairs)?.labels[0];
    if let found @ ..2 = paired().take(2).count() {
        return Err(Undefined::TooFewItems { needed: 2, found });
    }
    let varies = paired()
        .flat_map(|row| row.labels)
        .any(|&label| label != first);
    Some(squares(rows.labels().iter().copied()))
        .filter(|total| varies && total.is_normal())
        .ok_or(Undefined::NoVariation)
}

/// The number of groups of raters that no item links.
fn connected_groups(rows: ByItem<'_>, raters: usize) -> usize {
    let mut parents: Vec<usize> = (0..raters).collect();
    let mut groups = raters;
    for pair in rows.iter().flat_map(|row| row.ids.windows(2)) {
        let [a, b] = [pair[0], pair[1]].map(|rater| {
            let mut node = rater.index();
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        });
        groups -= usize::from(a != b);
        parents[a] = b;
    }
    groups
}

/// The least-squares effect of each rater in `rating = item + rater`, by conjugate gradients on the
/// normal equations with the items eliminated. `counts`, each rater's ratings, precondition them.
fn rater_effects(rows: ByItem<'_>, counts: &[f64]) -> Result<Vec<f64>, Error> {
    // For each rater, the summed deviation of some quantity from its mean over each item.
    let by_rater = |of: &dyn Fn(RaterId, f64) -> f64| {
        let mut sums = vec![0.0; counts.len()];
        for row in rows.iter() {
            let deviations = deviations(row.iter().map(|(rater, value)| of(rater, value)));
            row.ids
                .iter()
                .zip(deviations)
                .for_each(|(rater, deviation)| sums[rater.index()] += deviation);
        }
        sums
    };
    let precondition = |residual: &[f64]| {
        residual
            .iter()
            .zip(counts)
            .map(|(r, n)| r / n)
            .collect::<Vec<_>>()
    };
    let tolerance = 1e-18
        * rows
            .iter()
            .map(|row| squares(row.labels.iter().copied()))
            .sum::<f64>();
    let mut effects = vec![0.0; counts.len()];
    let mut residual = by_rater(&|_, value| value);
    let mut direction = precondition(&residual);
    let mut size = dot(&residual, &direction);
    for _ in 0..MAX_STEPS {
        if size <= tolerance {
            return Ok(effects);
        }
        let image = by_rater(&|rater, _| direction[rater.index()]);
        let step = size / dot(&direction, &image);
        effects
            .iter_mut()
            .zip(&direction)
            .for_each(|(effect, d)| *effect += step * d);
        residual
            .iter_mut()
            .zip(&image)
            .for_each(|(residual, i)| *residual -= step * i);
        let descent = precondition(&residual);
        let previous = std::mem::replace(&mut size, dot(&residual, &descent));
        direction
            .iter_mut()
            .zip(descent)
            .for_each(|(d, descent)| *d = descent + size / previous * *d);
    }
    Err(Error::NotConverged {
        what: "the raters' effects",
        steps: MAX_STEPS,
    })
}
