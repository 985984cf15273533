//! Light's kappa.

#[cfg(feature = "rayon")]
use rayon::prelude::*;
use smallvec::SmallVec;

use super::agreement::Figures;
use super::distance::weighted;
use super::estimator::{NO_DISAGREEMENT, influence};
use crate::counts::Tally;
use crate::error::check_limit;
use crate::weights::dot;
use crate::{
    Agreement, Category, Error, ItemId, RaterId, Ratings, Row, Rows, Undefined, WeightMatrix,
    Weights,
};

/// The most pairs of ratings of one item, summed over the items, that Light's kappa compares.
pub const MAX_LIGHT_PAIRS: u64 = 10_000_000_000;

impl Ratings {
    /// Light's kappa: the mean of Cohen's kappa over the pairs of raters who share at least two
    /// items and whose kappa is defined. Its time is linear in the pairs of ratings of one item.
    ///
    /// A kappa of few items leans towards 0, so where raters overlap little, as in most crowds,
    /// use [`alpha`](Self::alpha) or [`conger`](Self::conger).
    ///
    /// ```
    /// use kappa_agreement::{Ratings, Scale, Weights};
    ///
    /// // The three pairs have kappas 1, 0.5 and 0.5.
    /// let rows = [[1, 1, 1], [1, 1, 2], [2, 2, 2], [2, 2, 2]].map(|row| row.map(Some));
    /// let ratings = Ratings::from_matrix(&Scale::integers(1, 2)?, &rows)?;
    /// assert!((ratings.light(&Weights::Unweighted)?.value() - 2.0 / 3.0).abs() < 1e-12);
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scale is continuous, the weights do not fit it, or there are more than
    /// [`MAX_LIGHT_PAIRS`]. [`Error::Undefined`] if no pair of raters has a kappa.
    pub fn light(&self, weights: &Weights) -> Result<Agreement, Error> {
        let matrix = weights.matrix(self.scale())?.symmetric();
        let (by_item, by_rater) = (self.by_item()?, self.by_rater()?);
        let sizes = by_item.iter().map(|row| row.len() as u64);
        check_limit(
            "pairs of ratings",
            sizes.clone().map(|r| r * (r - 1) / 2).sum(),
            MAX_LIGHT_PAIRS,
        )?;

        #[cfg(feature = "rayon")]
        let (threads, firsts) = {
            let threads = rayon::current_num_threads();
            (threads, (0..threads).into_par_iter())
        };
        #[cfg(not(feature = "rayon"))]
        let (threads, firsts) = (1, 0..1);
        // Raters are dealt out in turn, so that each thread grows one set of buffers.
        let deal = |first| {
            let mut comparer = Comparer::new(&matrix, by_item, by_rater.len());
            let raters = self.raters().iter().skip(first).step_by(threads);
            raters
                .map(|rater| comparer.compare(rater, by_rater.row(rater)))
                .collect()
        };
        let dealt: Vec<Vec<PairSums>> = firsts.map(deal).collect();
        let sums: Vec<&PairSums> = (0..by_rater.len())
            .map(|rater| &dealt[rater % threads][rater / threads])
            .collect();

        let total = |of: fn(&PairSums) -> f64| sums.iter().copied().map(of).sum::<f64>();
        let pairs = total(|sums| sums.pairs);
        if pairs == 0.0 {
            let overlap = sums.iter().any(|sums| sums.overlap);
            return Err(if overlap {
                Undefined::NoVariation
            } else {
                Undefined::NoOverlap
            }
            .into());
        }
        let mut influences = vec![0.0; by_item.len()];
        for (item, influence) in by_rater
            .ids()
            .iter()
            .zip(sums.iter().flat_map(|sums| &sums.influences))
        {
            influences[item.index()] += influence / pairs;
        }
        let items = sizes.filter(|&ratings| ratings > 1).count() as f64;
        let variance = influences.iter().map(|x| x * x).sum::<f64>() * items / (items - 1.0);
        Figures {
            value: total(|sums| sums.kappa) / pairs,
            expected_disagreement: (total(|sums| sums.expected) / pairs).min(1.0),
            items: items as u64,
            standard_error: Some(variance.sqrt()),
            delta_error: Some(variance.sqrt()),
            null_error: None,
        }
        .try_into()
    }
}

/// Sums over the pairs that one rater forms with the later raters.
#[derive(Default)]
struct PairSums {
    overlap: bool,
    pairs: f64,
    kappa: f64,
    expected: f64,
    /// What each of the rater's items adds to the summed kappa.
    influences: Vec<f64>,
}

/// An item that two raters share: its place among the first's items, and its cell in their table.
#[derive(Clone, Copy)]
struct Shared {
    place: u32,
    cell: u32,
}

/// The buffers for comparing one rater with all later ones.
struct Comparer<'a> {
    matrix: &'a WeightMatrix,
    by_item: Rows<'a, ItemId, RaterId, Category>,
    /// The items shared with each other rater.
    shared: Vec<Vec<Shared>>,
    table: Tally,
    /// The influence of an item in each cell, for the pair at hand.
    influences: Vec<f64>,
}

impl<'a> Comparer<'a> {
    fn new(
        matrix: &'a WeightMatrix,
        by_item: Rows<'a, ItemId, RaterId, Category>,
        raters: usize,
    ) -> Self {
        let cells = matrix.disagreements().len();
        Self {
            matrix,
            by_item,
            shared: vec![Vec::new(); raters],
            table: Tally::new(cells),
            influences: vec![0.0; cells],
        }
    }

    fn compare(&mut self, rater: RaterId, own: Row<'_, ItemId, Category>) -> PairSums {
        let mut partners = Vec::new();
        for (place, (item, label)) in (0..).zip(own.iter()) {
            let row = self.by_item.row(item);
            let later = row.ids.partition_point(|&id| id <= rater);
            let row_start = label.index() * self.matrix.size();
            for (other, theirs) in row.ids[later..].iter().zip(&row.labels[later..]) {
                let shared = &mut self.shared[other.index()];
                if shared.is_empty() {
                    partners.push(other.index());
                }
                shared.push(Shared {
                    place,
                    cell: (row_start + theirs.index()) as u32,
                });
            }
        }
        let mut sums = PairSums {
            influences: vec![0.0; own.len()],
            ..PairSums::default()
        };
        for partner in partners {
            if self.shared[partner].len() > 1 {
                self.add_pair(partner, &mut sums);
            }
            self.shared[partner].clear();
        }
        sums
    }

    fn add_pair(&mut self, partner: usize, sums: &mut PairSums) {
        sums.overlap = true;
        let (shared, matrix, size) = (&self.shared[partner], self.matrix, self.matrix.size());
        let items = shared.len() as f64;
        let cells = self.table.of(shared.iter().map(|item| item.cell as usize));
        let (mut first, mut second) = (Margin::new(size), Margin::new(size));
        for cell in cells {
            first.add(cell.label / size, cell.count / items);
            second.add(cell.label % size, cell.count / items);
        }
        let (by_row, by_column) = (
            first.distances(&second, matrix),
            second.distances(&first, matrix),
        );
        let expected = dot(&first.shares, &by_row);
        if expected <= NO_DISAGREEMENT {
            return;
        }
        let observed = weighted(cells, |cell| matrix.disagreements()[cell]) / items;
        for cell in cells.iter().map(|cell| cell.label) {
            let chance = by_row[cell / size] + by_column[cell % size] - 2.0 * expected;
            let deviation = matrix.disagreements()[cell] - observed;
            self.influences[cell] = influence(deviation, chance, observed, expected) / items;
        }
        for item in shared {
            sums.influences[item.place as usize] += self.influences[item.cell as usize];
        }
        sums.pairs += 1.0;
        sums.kappa += 1.0 - observed / expected;
        sums.expected += expected;
    }
}

type ByLabel<T> = SmallVec<T, 16>;

/// One rater's shares of the labels, with a list of those used, which may be few of a long scale.
struct Margin {
    shares: ByLabel<f64>,
    used: ByLabel<usize>,
}

impl Margin {
    fn new(size: usize) -> Self {
        Self {
            shares: smallvec::from_elem(0.0, size),
            used: SmallVec::new(),
        }
    }

    fn add(&mut self, label: usize, share: f64) {
        if self.shares[label] == 0.0 {
            self.used.push(label);
        }
        self.shares[label] += share;
    }

    /// For each label that this rater used, its mean distance to the other's labels.
    fn distances(&self, other: &Self, matrix: &WeightMatrix) -> ByLabel<f64> {
        let mut distances: ByLabel<f64> = smallvec::from_elem(0.0, matrix.size());
        for &own in &self.used {
            distances[own] = other
                .used
                .iter()
                .map(|&label| other.shares[label] * matrix.at(own, label))
                .sum();
        }
        distances
    }
}
