//! WorkerRank and its covering set (section 3.4.2 of the paper).

use kappa_agreement::{RaterId, Ratings, Weights};
use serde::{Deserialize, Serialize};

use crate::error::{Error, check_stored, check_tolerance};
use crate::{Edge, RaterGraph};

/// Scores closer than this share of themselves are tied.
const TIE: f64 = 1e-9;

/// The ranking of Wang, Qian and Meng: a rater is reliable who agrees with reliable raters.
///
/// The scores solve the paper's equation 3 on the [`RaterGraph`], with `N` raters, damping `d` and
/// kappas `k`:
///
/// ```text
/// W(i) = (1 − d) / N + d · Σⱼ k(i, j) / Σₘ k(j, m) · W(j)
/// ```
///
/// A rater without edges scores `(1 − d) / N`. A score grows with the number of co-raters, so a
/// busy rater ranks high whatever the answers. To vet raters, use [`Consensus`](crate::Consensus).
///
/// ```
/// use workerrank::{RaterGraph, WorkerRank};
///
/// let path = RaterGraph::from_edges(3, [(0, 1, 0.8), (1, 2, 0.1)])?;
/// let ranking = WorkerRank::default().rank(&path)?;
/// assert!((ranking.scores()[1] - 0.499162).abs() < 1e-6);
/// assert_eq!(ranking.order()[0].index(), 1);
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct WorkerRank {
    damping: f64,
    weights: Option<Weights>,
    tolerance: f64,
    max_iterations: usize,
}

impl Default for WorkerRank {
    fn default() -> Self {
        Self {
            damping: 0.99,
            weights: None,
            tolerance: 1e-13,
            max_iterations: 10_000,
        }
    }
}

impl WorkerRank {
    /// Sets `d`, from 0 to below 1. The default is the paper's 0.99.
    #[must_use]
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the kappa weights. The default is quadratic, or unweighted on a nominal scale.
    #[must_use]
    pub fn weights(self, weights: Weights) -> Self {
        let weights = Some(weights);
        Self { weights, ..self }
    }

    /// Sets how far one more step of equation 3 may move the converged scores, in sum. The default
    /// is 10⁻¹³.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the number of steps after which to give up. The default is 10,000.
    #[must_use]
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }

    /// Builds the rater graph of a table and ranks its raters.
    ///
    /// # Errors
    /// As for [`RaterGraph::new`] and [`rank`](Self::rank).
    pub fn fit(&self, ratings: &Ratings) -> Result<Ranking, Error> {
        self.fit_on(ratings, None)
    }

    pub(crate) fn fit_on(
        &self,
        ratings: &Ratings,
        judged: Option<&[bool]>,
    ) -> Result<Ranking, Error> {
        let default = Weights::default_for(ratings.scale());
        let weights = self.weights.as_ref().unwrap_or(&default);
        self.rank(&RaterGraph::on_items(ratings, weights, judged)?)
    }

    /// Ranks the raters of a graph.
    ///
    /// # Errors
    /// If the damping or the tolerance is out of range, or the scores do not converge.
    pub fn rank(&self, graph: &RaterGraph) -> Result<Ranking, Error> {
        check_tolerance(self.tolerance)?;
        if !(0.0..1.0).contains(&self.damping) {
            return Err(Error::Parameter {
                name: "damping",
                value: self.damping,
                range: "from 0 to below 1",
            });
        }
        let scores = self.solve(graph)?;
        Ok(Ranking { scores })
    }

    /// With `S` the diagonal of summed kappas and `W = S·y`, equation 3 is the symmetric system
    /// `(S − d·K)·y = (1 − d) / N`. Conjugate gradients reach its fixed point in tens of steps where
    /// substitution takes thousands, and their residual is what one substitution would change.
    fn solve(&self, graph: &RaterGraph) -> Result<Vec<f64>, Error> {
        let raters = graph.rater_count();
        let mut sums = vec![0.0; raters];
        let runs: Vec<&[Edge]> = graph.edges().chunk_by(|a, b| a.first == b.first).collect();
        add_product(&runs, 1.0, &vec![1.0; raters], &mut sums);
        // Any diagonal entry gives a rater without edges the first term alone.
        (sums.iter_mut().filter(|sum| **sum == 0.0)).for_each(|sum| *sum = 1.0);

        let mut scores = vec![0.0; raters];
        let mut residual = vec![(1.0 - self.damping) / raters as f64; raters];
        let (mut direction, mut image) = (scores.clone(), scores.clone());
        let (mut iterations, mut last_norm) = (0, f64::INFINITY);
        loop {
            let change: f64 = residual.iter().map(|r| r.abs()).sum();
            if iterations > 0 && change <= self.tolerance || raters == 0 {
                return Ok(scores);
            }
            let norm: f64 = residual.iter().zip(&sums).map(|(r, s)| r * r / s).sum();
            for rater in 0..raters {
                let kept = norm / last_norm * direction[rater];
                direction[rater] = residual[rater] / sums[rater] + kept;
                image[rater] = sums[rater] * direction[rater];
            }
            add_product(&runs, -self.damping, &direction, &mut image);
            let step = norm / (direction.iter().zip(&image).map(|(a, b)| a * b)).sum::<f64>();
            if iterations == self.max_iterations || !(step.is_finite() && step > 0.0) {
                return Err(Error::NotConverged { iterations, change });
            }
            for rater in 0..raters {
                scores[rater] += step * sums[rater] * direction[rater];
                residual[rater] -= step * image[rater];
            }
            (iterations, last_norm) = (iterations + 1, norm);
        }
    }
}

/// Adds `factor · K · vector` to `sums`. Each run holds the edges that have one first rater.
fn add_product(runs: &[&[Edge]], factor: f64, vector: &[f64], sums: &mut [f64]) {
    let sums = &mut sums[..vector.len()];
    for run in runs {
        let first = run[0].first.index();
        let sent = factor * vector[first];
        let mut exchange = |edge: &Edge| {
            sums[edge.second.index()] += edge.kappa * sent;
            edge.kappa * vector[edge.second.index()]
        };
        // In fours, so that an addition need not wait for the one before.
        let (fours, rest) = run.as_chunks::<4>();
        let mut received: f64 = rest.iter().map(&mut exchange).sum();
        for [a, b, c, d] in fours {
            received += (exchange(a) + exchange(b)) + (exchange(c) + exchange(d));
        }
        sums[first] += factor * received;
    }
}

/// The [`WorkerRank`] scores of a table's raters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Ranking {
    scores: Vec<f64>,
}

#[derive(Deserialize)]
struct Stored {
    scores: Vec<f64>,
}

impl TryFrom<Stored> for Ranking {
    type Error = Error;

    fn try_from(Stored { scores }: Stored) -> Result<Self, Error> {
        let valid = scores
            .iter()
            .all(|score| score.is_finite() && *score >= 0.0);
        check_stored(valid, "a score is negative or not finite")?;
        Ok(Self { scores })
    }
}

impl Ranking {
    /// Each rater's score, by [`RaterId::index`].
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The raters, best first.
    pub fn order(&self) -> Vec<RaterId> {
        best_first(self.scores.len(), |rater| self.scores[rater])
    }

    /// The paper's reliable raters: the fewest from the top who between them rated every item,
    /// best first.
    ///
    /// Where the cut falls among raters with the same score, those are kept who rated an item that
    /// nobody above them did, so that names never decide.
    ///
    /// ```
    /// use workerrank::{Ratings, Scale, WorkerRank};
    ///
    /// let rows = [[1, 1, 2], [2, 2, 1], [3, 3, 4], [4, 3, 2]].map(|row| row.map(Some));
    /// let ratings = Ratings::from_matrix(&Scale::integers(1, 4)?, &rows)?;
    /// let reliable = WorkerRank::default().fit(&ratings)?.covering_set(&ratings)?;
    /// assert_eq!(reliable.len(), 1); // The best rater saw everything.
    /// # Ok::<(), workerrank::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table has another number of raters, or a continuous scale.
    pub fn covering_set(&self, ratings: &Ratings) -> Result<Vec<RaterId>, Error> {
        if ratings.raters().len() != self.scores.len() {
            return Err(Error::OtherTable);
        }
        let score = |rater: &RaterId| self.scores[rater.index()];
        let best = |raters: &[RaterId]| raters.iter().map(score).fold(0.0, f64::max);
        let by_item = ratings.by_item()?;
        let cut = (by_item.iter().map(|row| best(row.ids))).fold(f64::INFINITY, f64::min);
        let (low, high) = (cut * (1.0 - TIE), cut * (1.0 + TIE));
        let mut kept: Vec<bool> = self.scores.iter().map(|&score| score > high).collect();
        for row in by_item.iter() {
            if row.ids.iter().all(|rater| score(rater) <= high) {
                let tied = row.ids.iter().filter(|rater| score(rater) >= low);
                tied.for_each(|rater| kept[rater.index()] = true);
            }
        }
        let mut order = self.order();
        order.retain(|rater| kept[rater.index()]);
        Ok(order)
    }
}

/// Raters by falling score, and by id among equals.
pub(crate) fn best_first(raters: usize, score: impl Fn(usize) -> f64) -> Vec<RaterId> {
    let mut order: Vec<RaterId> = (0..raters as u32).map(RaterId::new).collect();
    order.sort_by(|a, b| score(b.index()).total_cmp(&score(a.index())));
    order
}
