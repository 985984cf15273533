//! The graph of agreement between raters (section 3.4.1 of the paper).

mod moments;
mod tables;

use kappa_agreement::{RaterId, Ratings, Weights};
use petgraph::graph::{NodeIndex, UnGraph};
use serde::{Deserialize, Serialize};

use crate::error::{Error, check_limit};
use crate::posterior::{ItemRows, MAX_CELLS};

/// The most pairs of raters that a [`RaterGraph`] may have to join, and the most raters in one.
pub const MAX_RATER_PAIRS: u64 = 50_000_000;

/// The most steps that building a [`RaterGraph`] may take: one for each two ratings of an item,
/// and one for each cell in the table of a pair of raters.
pub const MAX_COMPARISONS: u64 = 20_000_000_000;

/// A kappa below this is zero with a rounding error. It has to go, since equation 3 divides by a
/// rater's summed kappa and would make it as strong as any other edge.
const ROUNDING: f64 = 1e-12;

/// Two raters who agree more than by chance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edge {
    /// The rater with the lower id.
    pub first: RaterId,
    /// The rater with the higher id.
    pub second: RaterId,
    /// Cohen's weighted kappa over the items that both rated.
    pub kappa: f64,
}

/// Raters, joined by their weighted kappa over the items that they share.
///
/// Pairs whose kappa is undefined, zero or negative have no edge: with negative weights,
/// WorkerRank diverges.
///
/// ```
/// use workerrank::{RaterGraph, Ratings, Scale, Weights};
///
/// let rows = [[1, 2, 4], [2, 1, 4], [4, 4, 1], [4, 2, 1]].map(|row| row.map(Some));
/// let ratings = Ratings::from_matrix(&Scale::integers(1, 4)?, &rows)?;
/// let graph = RaterGraph::new(&ratings, &Weights::Quadratic)?;
/// assert_eq!(graph.edges().len(), 1);
/// assert!((graph.edges()[0].kappa - 0.52).abs() < 1e-12);
/// assert_eq!(workerrank::petgraph::algo::connected_components(&graph.to_petgraph()), 2);
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct RaterGraph {
    raters: usize,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Stored {
    raters: usize,
    edges: Vec<Edge>,
}

impl TryFrom<Stored> for RaterGraph {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        let edges = stored.edges.iter();
        let edges = edges.map(|edge| (edge.first.index(), edge.second.index(), edge.kappa));
        Self::from_edges(stored.raters, edges)
    }
}

impl RaterGraph {
    /// Compares every two raters who share items, in time linear in the pairs of ratings that
    /// share an item.
    ///
    /// # Errors
    /// If the weights do not suit the scale, or the table is past [`MAX_RATER_PAIRS`],
    /// [`MAX_COMPARISONS`] or [`MAX_CELLS`].
    pub fn new(ratings: &Ratings, weights: &Weights) -> Result<Self, Error> {
        Self::on_items(ratings, weights, None)
    }

    /// The graph of all the raters, from the items that `judged` marks.
    pub(crate) fn on_items(
        ratings: &Ratings,
        weights: &Weights,
        judged: Option<&[bool]>,
    ) -> Result<Self, Error> {
        let (scale, rows) = (ratings.scale(), ratings.by_item()?);
        let (matrix, size) = (
            weights.matrix(scale)?,
            Size::of(rows, ratings.raters().len()),
        );
        let parts = if moments::suit(scale, weights, rows, &size) {
            size.check(1)?;
            moments::edges(rows, judged, matrix.size(), &size)
        } else {
            size.check(matrix.size().pow(2) as u64)?;
            tables::edges(ratings, judged, &matrix)?
        };
        let join = |mut edges: Vec<Edge>, more: Vec<Edge>| {
            edges.extend(more);
            edges
        };
        Ok(Self {
            raters: size.raters,
            edges: parts.into_iter().reduce(join).unwrap_or_default(),
        })
    }

    /// A graph from kappas that are already known, as `(rater, rater, kappa)` with raters counted
    /// from 0. Kappas of zero or less are left out.
    ///
    /// # Errors
    /// If an edge is given twice, joins a rater to itself or to one past `raters`, or its kappa is
    /// not finite or is above 1; or if `raters` is past [`MAX_RATER_PAIRS`].
    pub fn from_edges(
        raters: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        check_limit("raters", raters as u64, MAX_RATER_PAIRS)?;
        let error = |first, second, problem| Error::Edge {
            first,
            second,
            problem,
        };
        let check = |(first, second, kappa): (usize, usize, f64)| {
            if first == second || first.max(second) >= raters {
                return Err(error(first, second, "must join two of the graph's raters"));
            }
            if !kappa.is_finite() || kappa > 1.0 {
                return Err(error(first, second, "needs a finite kappa of at most 1"));
            }
            Ok(Edge {
                first: RaterId::new(first.min(second) as u32),
                second: RaterId::new(first.max(second) as u32),
                kappa,
            })
        };
        let mut edges: Vec<Edge> = edges.into_iter().map(check).collect::<Result<_, _>>()?;
        let ends = |edge: &Edge| (edge.first.index(), edge.second.index());
        edges.sort_unstable_by_key(ends);
        if let Some(twins) = edges.windows(2).find(|two| ends(&two[0]) == ends(&two[1])) {
            let (first, second) = ends(&twins[0]);
            return Err(error(first, second, "is given twice"));
        }
        edges.retain(|edge| edge.kappa > ROUNDING);
        Ok(Self { raters, edges })
    }

    /// The number of raters, with or without edges.
    pub fn rater_count(&self) -> usize {
        self.raters
    }

    /// The edges, in the order of their raters' ids.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The graph as a petgraph value. Node `n` is rater `n`, and an edge's weight is its kappa.
    pub fn to_petgraph(&self) -> UnGraph<RaterId, f64> {
        let mut graph = UnGraph::with_capacity(self.raters, self.edges.len());
        for rater in 0..self.raters as u32 {
            graph.add_node(RaterId::new(rater));
        }
        let node = |rater: RaterId| NodeIndex::new(rater.index());
        for edge in &self.edges {
            graph.add_edge(node(edge.first), node(edge.second), edge.kappa);
        }
        graph
    }
}

/// How much work a table's graph is.
struct Size {
    raters: usize,
    all_pairs: u64,
    /// The pairs of ratings that share an item.
    meetings: u64,
}

impl Size {
    fn of(rows: ItemRows, raters: usize) -> Self {
        let pairs = |count: usize| count as u64 * (count as u64).saturating_sub(1) / 2;
        Self {
            raters,
            all_pairs: pairs(raters),
            meetings: (rows.starts().windows(2))
                .map(|ends| pairs((ends[1] - ends[0]) as usize))
                .sum(),
        }
    }

    /// Each pair of raters takes `cells` numbers.
    fn check(&self, cells: u64) -> Result<(), Error> {
        // A pair needs two shared items to have a kappa above zero.
        let pairs = self.all_pairs.min(self.meetings / 2);
        check_limit("pairs of raters to compare", pairs, MAX_RATER_PAIRS)?;
        check_limit(
            "cells in the raters' tables",
            self.raters as u64 * cells,
            MAX_CELLS,
        )?;
        check_limit(
            "comparisons",
            self.meetings + pairs * cells,
            MAX_COMPARISONS,
        )
    }
}
