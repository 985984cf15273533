//! Kappas under any weights, from each rater's contingency table with each partner.

use kappa_agreement::{RaterId, Ratings, WeightMatrix};

use super::{Edge, ROUNDING};
use crate::{Error, parallel};

pub(super) fn edges(
    ratings: &Ratings,
    judged: Option<&[bool]>,
    weights: &WeightMatrix,
) -> Result<Vec<Vec<Edge>>, Error> {
    let (by_item, raters) = (ratings.by_item()?, ratings.raters().len());
    let by_rater = ratings.by_rater()?;
    let buffer = || Partners::new(raters, weights.size());
    let edges = parallel::map_with(raters, buffer, |partners, rater| {
        let rater = RaterId::new(rater as u32);
        for (item, label) in by_rater.row(rater).iter() {
            if judged.is_some_and(|judged| !judged[item.index()]) {
                continue;
            }
            let row = by_item.row(item);
            let later = row.ids.iter().zip(row.labels).rev();
            for (&other, theirs) in later.take_while(|(other, _)| **other != rater) {
                partners.count(other, label.index(), theirs.index());
            }
        }
        partners.take_edges(rater, weights)
    });
    Ok(edges)
}

/// One rater's contingency table with each of the raters met so far.
struct Partners {
    categories: usize,
    /// For each rater, a place in `met`.
    places: Vec<u32>,
    /// Each partner, and the number of shared items.
    met: Vec<(RaterId, u32)>,
    tables: Vec<u32>,
}

impl Partners {
    const UNMET: u32 = u32::MAX;

    fn new(raters: usize, categories: usize) -> Self {
        Self {
            categories,
            places: vec![Self::UNMET; raters],
            met: Vec::new(),
            tables: Vec::new(),
        }
    }

    #[inline]
    fn count(&mut self, partner: RaterId, ours: usize, theirs: usize) {
        let size = self.categories;
        let place = &mut self.places[partner.index()];
        if *place == Self::UNMET {
            *place = self.met.len() as u32;
            self.met.push((partner, 0));
            self.tables.resize(self.met.len() * size * size, 0);
        }
        let place = *place as usize;
        self.met[place].1 += 1;
        self.tables[(place * size + ours) * size + theirs] += 1;
    }

    /// The edges from `first` to its partners. Leaves the buffer empty.
    fn take_edges(&mut self, first: RaterId, weights: &WeightMatrix) -> Vec<Edge> {
        let tables = self.tables.chunks_exact(self.categories * self.categories);
        let mut edges = Vec::new();
        for ((second, shared), table) in self.met.drain(..).zip(tables) {
            self.places[second.index()] = Self::UNMET;
            let kappa = (shared > 1).then(|| weights.kappa(table)).flatten();
            if let Some(kappa) = kappa.filter(|&kappa| kappa > ROUNDING) {
                edges.push(Edge {
                    first,
                    second,
                    kappa,
                });
            }
        }
        self.tables.clear();
        edges.sort_unstable_by_key(|edge| edge.second);
        edges
    }
}
