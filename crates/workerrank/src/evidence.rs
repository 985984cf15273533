//! What each step of the default method works from.

use kappa_agreement::{Ratings, WeightMatrix, Weights};

use crate::Error;
use crate::posterior::{self, ItemRows, dot};

pub(crate) struct Evidence<'a> {
    pub table: &'a Ratings,
    pub rows: ItemRows<'a>,
    pub raters: usize,
    pub classes: usize,
    pub distances: WeightMatrix,
    /// Whether raters are judged on each item.
    pub judged: &'a [bool],
    /// Each label's share of those items' ratings.
    pub shares: Vec<f64>,
    /// Each item's known class; empty without gold.
    gold: Vec<Option<u16>>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        table: &'a Ratings,
        judged: &'a [bool],
        gold: Vec<Option<u16>>,
    ) -> Result<Self, Error> {
        let (rows, scale) = (table.by_item()?, table.scale());
        posterior::table_cells(table)?;
        let mut shares = vec![0.0; scale.category_count()];
        for (row, _) in rows.iter().zip(judged).filter(|(_, judged)| **judged) {
            (row.labels.iter()).for_each(|label| shares[label.index()] += 1.0);
        }
        posterior::normalise(&mut shares);
        Ok(Self {
            table,
            rows,
            raters: table.raters().len(),
            classes: shares.len(),
            distances: Weights::default_for(scale).matrix(scale)?,
            judged,
            shares,
            gold,
        })
    }

    #[inline(always)]
    pub fn known(&self, item: usize) -> Option<usize> {
        self.gold.get(item).copied().flatten().map(usize::from)
    }

    /// Whether raters are judged by an item's known answer.
    pub fn is_test(&self, item: usize) -> bool {
        self.judged[item] && self.known(item).is_some()
    }
}

/// The summed distance between each label counted in `first` and each in `second`.
pub(crate) fn by_chance(distances: &WeightMatrix, first: &[f64], second: &[f64]) -> f64 {
    let rows = distances.disagreements().chunks_exact(first.len());
    rows.zip(first).map(|(row, n)| n * dot(row, second)).sum()
}
