//! Dawid and Skene's (1979) estimate of true labels and raters' error rates.

use kappa_agreement::{Category, ItemId, RaterId, Ratings, Scale};
use serde::{Deserialize, Serialize};

use crate::error::{Error, are_fractions, check_stored, check_tolerance};
use crate::posterior::{self, FLOOR};

/// The version of the stored form.
const FORMAT: u32 = 1;

/// The settings of [`DawidSkene`].
///
/// ```
/// use workerrank::{DawidSkeneParams, Ratings, Scale};
///
/// let rows = [[1, 1, 2], [2, 2, 2], [1, 2, 1]].map(|row| row.map(Some));
/// let ratings = Ratings::from_matrix(&Scale::integers(1, 2)?, &rows)?;
/// let exactly_eight = DawidSkeneParams::default().max_iterations(8).tolerance(0.0);
/// assert_eq!(exactly_eight.fit(&ratings)?.iterations(), 8);
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DawidSkeneParams {
    max_iterations: usize,
    tolerance: f64,
}

impl Default for DawidSkeneParams {
    fn default() -> Self {
        Self {
            max_iterations: 100,
            tolerance: 1e-5,
        }
    }
}

impl DawidSkeneParams {
    /// Sets the most rounds of expectation and maximisation. The default is 100.
    #[must_use]
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }

    /// Stops once a round moves less than this much probability on the average item. The default is
    /// 10⁻⁵; with 0, every round is run.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Fits the model, starting from each item's shares of the votes. A round takes time linear in
    /// ratings × categories.
    ///
    /// # Errors
    /// If the table is empty, continuous or past [`MAX_CELLS`](crate::MAX_CELLS), or the tolerance
    /// is negative or not finite.
    pub fn fit(&self, ratings: &Ratings) -> Result<DawidSkene, Error> {
        check_tolerance(self.tolerance)?;
        let (rows, classes) = (ratings.by_item()?, ratings.scale().category_count());
        if ratings.is_empty() {
            return Err(Error::NoRatings);
        }
        let mut tables = vec![0.0; posterior::table_cells(ratings)?];
        let mut beliefs = posterior::blank_beliefs(ratings)?;
        posterior::update_beliefs(rows, classes, &mut beliefs, |_, row, belief, _| {
            (row.labels.iter()).for_each(|label| belief[label.index()] += 1.0);
            posterior::normalise(belief);
            0.0
        });
        let (mut iterations, mut converged) = (0, false);
        let prior = loop {
            let mut prior = posterior::class_totals(&beliefs, classes);
            posterior::normalise(&mut prior);
            posterior::tally(rows, classes, &beliefs, |_| true, &mut tables);
            (tables.chunks_exact_mut(classes * classes))
                .for_each(|table| to_error_rates(table, classes));
            if converged || iterations == self.max_iterations {
                break prior;
            }
            let moved = posterior::update_beliefs(
                rows,
                classes,
                &mut beliefs,
                #[inline(always)]
                |_, row, belief, new| {
                    posterior::infer(row, &prior, &tables, new);
                    posterior::replace(belief, new)
                },
            );
            iterations += 1;
            converged = moved < self.tolerance * rows.len() as f64;
        };
        Ok(DawidSkene(Fitted {
            format: FORMAT,
            scale: ratings.scale().clone(),
            prior,
            tables,
            beliefs,
            iterations,
            converged,
        }))
    }
}

/// Turns one rater's counts into the probability of each label given each class.
fn to_error_rates(table: &mut [f64], classes: usize) {
    for counts in table.chunks_exact_mut(classes) {
        if counts.iter().any(|&count| count > 0.0) {
            (counts.iter_mut()).for_each(|count| *count = count.max(FLOOR));
        }
    }
    let totals = posterior::class_totals(table, classes);
    for counts in table.chunks_exact_mut(classes) {
        (counts.iter_mut().zip(&totals)).for_each(|(count, total)| *count /= total);
    }
}

/// The classic model of raters: each has a free table of error rates, fitted by maximum likelihood
/// together with the items' true labels (Dawid and Skene, 1979).
///
/// It ignores the order of grades, and overfits raters who gave few ratings.
/// [`Consensus`](crate::Consensus) does neither.
///
/// ```
/// use workerrank::{DawidSkene, RaterId, Ratings, Scale};
///
/// // The third rater always says the opposite.
/// let rows = [[1, 1, 2], [2, 2, 1], [1, 1, 2], [2, 2, 1]].map(|row| row.map(Some));
/// let scale = Scale::integers(1, 2)?;
/// let model = DawidSkene::new(&Ratings::from_matrix(&scale, &rows)?)?;
/// let (one, two) = (scale.category("1")?, scale.category("2")?);
/// assert_eq!(model.labels(), [one, two, one, two]);
/// assert!(model.error_rate(RaterId::new(2), one, two).unwrap() > 0.99);
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fitted")]
pub struct DawidSkene(Fitted);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Fitted {
    format: u32,
    scale: Scale,
    prior: Vec<f64>,
    tables: Vec<f64>,
    beliefs: Vec<f64>,
    iterations: usize,
    converged: bool,
}

impl TryFrom<Fitted> for DawidSkene {
    type Error = Error;

    fn try_from(fitted: Fitted) -> Result<Self, Error> {
        check_stored(
            fitted.format == FORMAT,
            "its format is not one that this version reads",
        )?;
        let classes = fitted.scale.category_count();
        let sized = classes > 0
            && fitted.prior.len() == classes
            && fitted.beliefs.len().is_multiple_of(classes)
            && fitted.tables.len().is_multiple_of(classes * classes);
        check_stored(sized, "its tables do not match its scale")?;
        let all = [&fitted.prior, &fitted.tables, &fitted.beliefs];
        let valid = are_fractions(all.into_iter().flatten());
        check_stored(valid, "a probability is outside 0 to 1")?;
        Ok(Self(fitted))
    }
}

impl DawidSkene {
    /// Fits the model with the default [`DawidSkeneParams`].
    ///
    /// # Errors
    /// As for [`DawidSkeneParams::fit`].
    pub fn new(ratings: &Ratings) -> Result<Self, Error> {
        DawidSkeneParams::default().fit(ratings)
    }

    /// Each item's most probable category, by [`ItemId::index`].
    pub fn labels(&self) -> Vec<Category> {
        (self.0.beliefs.chunks_exact(self.0.prior.len()))
            .filter_map(|belief| self.0.scale.category_at(posterior::most_probable(belief)))
            .collect()
    }

    /// The probability of each category for an item; `None` for an unknown item.
    pub fn probabilities(&self, item: ItemId) -> Option<&[f64]> {
        (self.0.beliefs.chunks_exact(self.0.prior.len())).nth(item.index())
    }

    /// The share of the items that are in each category.
    pub fn prior(&self) -> &[f64] {
        &self.0.prior
    }

    /// The probability that a rater answers `given` where the item is `truth`; `None` for an
    /// unknown rater or category.
    pub fn error_rate(&self, rater: RaterId, truth: Category, given: Category) -> Option<f64> {
        let classes = self.0.prior.len();
        let table = (self.0.tables.chunks_exact(classes * classes)).nth(rater.index())?;
        let rates = table.chunks_exact(classes).nth(given.index())?;
        rates.get(truth.index()).copied()
    }

    /// The number of rounds that were run.
    pub fn iterations(&self) -> usize {
        self.0.iterations
    }

    /// Whether the tolerance was reached before the rounds ran out.
    pub fn converged(&self) -> bool {
        self.0.converged
    }
}
