//! Conger's kappa.

use super::distance::{Distance, weighted};
use super::estimator::{Estimator, Source, Term};
use crate::counts::Tally;
use crate::{Agreement, Error, Ratings, Weights};

impl Ratings {
    /// Conger's kappa, where chance is each rater keeping to their own distribution of labels. For
    /// two raters who rate every item it is Cohen's. Ratings may be missing.
    ///
    /// ```
    /// use kappa_agreement::{Ratings, Scale, Weights};
    ///
    /// let rows = [[1, 2], [2, 1], [4, 4], [4, 2]].map(|row| row.map(Some));
    /// let ratings = Ratings::from_matrix(&Scale::integers(1, 4)?, &rows)?;
    /// assert!((ratings.conger(&Weights::Quadratic)?.value() - 0.52).abs() < 1e-12);
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scale is continuous or the weights do not fit it. [`Error::Undefined`] if no item has
    /// two ratings or all labels are the same.
    pub fn conger(&self, weights: &Weights) -> Result<Agreement, Error> {
        let distance = Distance::of_weights(weights, self.scale())?;
        let (by_item, by_rater) = (self.by_item()?, self.by_rater()?);
        let size = self.scale().category_count();
        let (mut tally, mut scratch) = (Tally::new(size), Vec::new());
        let mut terms: Vec<Term> = (by_item.iter())
            .map(|row| Term {
                items: 1.0,
                weight: f64::from(row.len() > 1),
                observed: distance.within(tally.of_categories(row.labels), &mut scratch),
                chance: 0.0,
            })
            .collect();

        let mut summed_shares = vec![0.0; size];
        for row in by_rater.iter() {
            for entry in tally.of_categories(row.labels) {
                summed_shares[entry.label] += entry.count / row.len() as f64;
            }
        }
        let to_all = distance.to_shares(&summed_shares);
        let (items, raters) = (by_item.len() as f64, by_rater.len() as f64);
        let pairs = raters * (raters - 1.0);
        // A label's mean distance to the other raters, for the rater at hand.
        let mut to_others = vec![0.0; size];
        let mut expected = 0.0;
        for row in by_rater.iter() {
            let (own, rated) = (tally.of_categories(row.labels), row.len() as f64);
            distance.sums(own, &mut scratch);
            for (entry, to_own) in own.iter().zip(&scratch) {
                to_others[entry.label] = (to_all[entry.label] - to_own / rated) / pairs;
            }
            let mean = weighted(own, |label| to_others[label]) / rated;
            expected += mean;
            for (item, label) in row.iter() {
                terms[item.index()].chance +=
                    2.0 * items / rated * (to_others[label.index()] - mean);
            }
        }
        Estimator::new(terms, expected, Source::Items).finish()
    }
}
