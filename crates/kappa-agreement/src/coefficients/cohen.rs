//! Cohen's kappa.

use super::estimator::{Estimator, Source, Term};
use crate::weights::dot;
use crate::{Agreement, Contingency, Error, Weights};

impl Contingency {
    /// Cohen's kappa, where chance is each rater keeping to their own distribution of labels. It is
    /// the only coefficient in which custom weights keep their direction.
    ///
    /// # Errors
    /// If the weights do not fit the scale. [`Error::Undefined`] if the table is empty or both
    /// raters always gave one and the same label.
    pub fn cohen(&self, weights: &Weights) -> Result<Agreement, Error> {
        let matrix = weights.matrix(self.scale())?;
        let items = self.total().max(1) as f64;
        let shares =
            |totals: Vec<u64>| totals.iter().map(|&t| t as f64 / items).collect::<Vec<_>>();
        let (first, second) = (shares(self.row_totals()), shares(self.column_totals()));
        let (by_row, by_column) = matrix.margins(&first, &second);
        let expected = dot(&first, &by_row);
        let terms = self.cells().map(|(row, column, count)| Term {
            items: count as f64,
            weight: 1.0,
            observed: matrix.at(row, column),
            chance: by_row[row] + by_column[column] - 2.0 * expected,
        });
        let null_error = Some((matrix.null_variance(&first, &second) / items).sqrt());
        Estimator {
            null_error,
            ..Estimator::new(terms.collect(), expected, Source::Table)
        }
        .finish()
    }
}
