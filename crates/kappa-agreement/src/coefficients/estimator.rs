//! From each item's disagreement to a coefficient and its standard error.

use super::agreement::{Agreement, Figures};
use crate::{Error, Undefined};

/// An expected disagreement this small is none, and dividing by it could overflow.
pub(super) const NO_DISAGREEMENT: f64 = 1e-40;

/// What one item, or several that are alike, adds to a coefficient.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    /// The number of such items.
    pub items: f64,
    /// Each one's weight in the observed disagreement; 0 for an item with a single rating.
    pub weight: f64,
    /// The mean disagreement between two of its ratings.
    pub observed: f64,
    /// Its influence on the expected disagreement, which averages 0 over all items.
    pub chance: f64,
}

/// Where the items came from, which decides the conventions of the published standard errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// A two-rater table, whose variance divides by n².
    Table,
    /// Ratings or counts, whose variance divides by n (n − 1).
    Items,
}

/// A coefficient before it is summed up.
#[derive(Debug)]
pub(super) struct Estimator {
    pub terms: Vec<Term>,
    /// The disagreement expected by chance.
    pub expected: f64,
    pub source: Source,
    /// A factor on the observed disagreement for small samples, which the variance ignores.
    pub correction: f64,
    /// The standard error of the observed disagreement under chance, where it is known.
    pub null_error: Option<f64>,
}

impl Estimator {
    pub fn new(terms: Vec<Term>, expected: f64, source: Source) -> Self {
        Self {
            terms,
            expected,
            source,
            correction: 1.0,
            null_error: None,
        }
    }

    fn sum(&self, of: impl Fn(&Term) -> f64) -> f64 {
        self.terms.iter().map(|term| term.items * of(term)).sum()
    }

    /// The disagreement that was observed, before the correction.
    pub fn observed(&self) -> Result<f64, Undefined> {
        let weight = self.sum(|term| term.weight);
        if weight == 0.0 {
            return Err(Undefined::NoPairs);
        }
        if self.expected <= NO_DISAGREEMENT {
            return Err(Undefined::NoVariation);
        }
        Ok(self.sum(|term| term.weight * term.observed) / weight)
    }

    pub fn finish(self) -> Result<Agreement, Error> {
        let (observed, expected) = (self.observed()?, self.expected);
        let all = self.sum(|_| 1.0);
        let paired = self.sum(|term| f64::from(term.weight > 0.0));
        let mean_weight = self.sum(|term| term.weight) / all;
        let delta = |term: &Term| {
            let deviation = term.weight / mean_weight * (term.observed - observed);
            influence(deviation, term.chance, observed, expected)
        };
        // Gwet takes the number of paired items as fixed, which adds the spread of being paired.
        let gwet = |term: &Term| {
            let pairing = f64::from(term.weight > 0.0) * all / paired - 1.0;
            delta(term) + (1.0 - observed / expected) * pairing
        };
        let error = |influence: &dyn Fn(&Term) -> f64, freedom: f64| {
            (paired > 1.0)
                .then(|| (self.sum(|term| influence(term).powi(2)) / all / freedom).sqrt())
        };
        Figures {
            value: 1.0 - self.correction * observed.max(0.0) / expected,
            expected_disagreement: expected.min(1.0),
            items: paired as u64,
            standard_error: error(
                &gwet,
                if self.source == Source::Table {
                    all
                } else {
                    all - 1.0
                },
            ),
            delta_error: error(&delta, all - 1.0),
            null_error: self
                .null_error
                .filter(|_| paired > 1.0)
                .map(|error| error / expected),
        }
        .try_into()
    }
}

/// An item's influence on `1 − observed / expected`, from its influences on the two.
pub(super) fn influence(on_observed: f64, on_expected: f64, observed: f64, expected: f64) -> f64 {
    (observed / expected * on_expected - on_observed) / expected
}
