//! Light's kappa.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

use super::agreement::Figures;
use super::distance::weighted;
use super::estimator::{NO_DISAGREEMENT, influence};
use crate::counts::Tally;
use crate::error::check_limit;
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

        let raters: Vec<RaterId> = self.raters().iter().collect();
        let start = || Comparer::new(&matrix, by_item, raters.len());
        let compare = |comparer: &mut Comparer<'_>, &rater: &RaterId| {
            comparer.compare(rater, by_rater.row(rater))
        };
        #[cfg(feature = "rayon")]
        let sums: Vec<PairSums> = raters.par_iter().map_init(start, compare).collect();
        #[cfg(not(feature = "rayon"))]
        let sums: Vec<PairSums> = raters
            .iter()
            .scan(start(), |state, rater| Some(compare(state, rater)))
            .collect();

        let total = |of: fn(&PairSums) -> f64| sums.iter().map(of).sum::<f64>();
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

/// An item that two raters share: its place among the first's items, and their two labels.
#[derive(Clone, Copy)]
struct Shared {
    place: u32,
    labels: [Category; 2],
}

/// The buffers for comparing one rater with all later ones.
struct Comparer<'a> {
    matrix: &'a WeightMatrix,
    by_item: Rows<'a, ItemId, RaterId, Category>,
    shared: Vec<Vec<Shared>>,
    tallies: [Tally; 2],
    /// For each of the two raters, a label's mean distance to the other's labels.
    margins: [Vec<f64>; 2],
}

impl<'a> Comparer<'a> {
    fn new(
        matrix: &'a WeightMatrix,
        by_item: Rows<'a, ItemId, RaterId, Category>,
        raters: usize,
    ) -> Self {
        let tallies = [(); 2].map(|()| Tally::new(matrix.size()));
        let margins = [(); 2].map(|()| vec![0.0; matrix.size()]);
        Self {
            matrix,
            by_item,
            shared: vec![Vec::new(); raters],
            tallies,
            margins,
        }
    }

    fn compare(&mut self, rater: RaterId, own: Row<'_, ItemId, Category>) -> PairSums {
        let mut partners = Vec::new();
        for (place, (item, label)) in (0..).zip(own.iter()) {
            let row = self.by_item.row(item);
            for (other, theirs) in row.iter().skip(row.ids.partition_point(|&id| id <= rater)) {
                let shared = &mut self.shared[other.index()];
                if shared.is_empty() {
                    partners.push(other.index());
                }
                shared.push(Shared {
                    place,
                    labels: [label, theirs],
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
        let (shared, matrix) = (&self.shared[partner], self.matrix);
        let items = shared.len() as f64;
        let [first, second] = &mut self.tallies;
        let first = first.of(shared.iter().map(|item| item.labels[0].index()));
        let second = second.of(shared.iter().map(|item| item.labels[1].index()));
        for (margin, (own, other)) in self
            .margins
            .iter_mut()
            .zip([(first, second), (second, first)])
        {
            for entry in own {
                margin[entry.label] =
                    weighted(other, |label| matrix.at(entry.label, label)) / items;
            }
        }
        let expected = weighted(first, |label| self.margins[0][label]) / items;
        if expected <= NO_DISAGREEMENT {
            return;
        }
        let distance = |item: &Shared| matrix.at(item.labels[0].index(), item.labels[1].index());
        let observed = shared.iter().map(distance).sum::<f64>() / items;
        // The influence is linear in its two parts, so the divisions stay out of the loop.
        let by_distance = influence(1.0, 0.0, observed, expected) / items;
        let by_chance = influence(0.0, 1.0, observed, expected) / items;
        for item in shared {
            let [a, b] = item.labels.map(Category::index);
            let chance = self.margins[0][a] + self.margins[1][b] - 2.0 * expected;
            sums.influences[item.place as usize] +=
                by_distance * (distance(item) - observed) + by_chance * chance;
        }
        sums.pairs += 1.0;
        sums.kappa += 1.0 - observed / expected;
        sums.expected += expected;
    }
}
