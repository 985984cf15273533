//! How many raters gave each item each category.

mod tally;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Undefined, check_length, check_limit};
use crate::{Contingency, Ratings, Scale};
pub(crate) use tally::{Entry, Tallies, Tally, total};

/// How many raters gave each item each category, without who they were.
///
/// It is all that [Fleiss](Self::fleiss), [Gwet](Self::gwet),
/// [Brennan-Prediger](Self::brennan_prediger) and [alpha](Self::alpha) need. Counts and [`Ratings`]
/// are different types, so neither can be taken for the other.
///
/// ```
/// use kappa_agreement::{Counts, Scale, Weights};
///
/// let counts = Counts::new(&Scale::nominal(["yes", "no"])?, &[[3, 0], [0, 2], [1, 1]])?;
/// assert!((counts.fleiss(&Weights::Unweighted)?.value() - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
///
/// ```compile_fail,E0308
/// # use kappa_agreement::{Counts, Ratings};
/// fn pool(counts: &mut Counts, ratings: &Ratings) {
///     let _ = counts.merge(ratings); // It takes `ratings.counts()`.
/// }
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Counts {
    scale: Scale,
    tallies: Tallies,
}

impl Counts {
    /// From a row for each item and a column for each category. Rows of zeros are left out.
    ///
    /// # Errors
    /// If the scale is continuous, or a row does not have one count for each category.
    pub fn new(scale: &Scale, rows: &[impl AsRef<[u32]>]) -> Result<Self, Error> {
        Self::of_rows(scale, rows.iter().map(|row| (1, row.as_ref())))
    }

    fn of_rows<'a>(
        scale: &Scale,
        rows: impl Iterator<Item = (u64, &'a [u32])>,
    ) -> Result<Self, Error> {
        scale.require_categories("a table of counts")?;
        let (mut tallies, mut all) = (Tallies::default(), 0_u64);
        for (items, row) in rows {
            check_length("counts in a row", scale.category_count(), row.len())?;
            all = all.saturating_add(items);
            check_limit("items", all, crate::contingency::MAX_COUNT)?;
            tallies.push(
                items as f64,
                Entry::of_counts(row.iter().map(|&count| count.into())),
            );
        }
        Ok(Self::of_tallies(scale, tallies))
    }

    pub(crate) fn of_tallies(scale: &Scale, tallies: Tallies) -> Self {
        Self {
            scale: scale.clone(),
            tallies,
        }
    }

    pub(crate) fn tallies(&self) -> &Tallies {
        &self.tallies
    }

    /// The scale of the categories.
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The number of items.
    pub fn items(&self) -> u64 {
        self.tallies.iter().map(|(items, _)| items as u64).sum()
    }

    /// Adds the counts of other items, such as another shard of a corpus.
    ///
    /// # Errors
    /// If the scales differ, or there would be more than 2⁵³ items.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        self.scale.require_same(&other.scale)?;
        check_limit(
            "items",
            self.items() + other.items(),
            crate::contingency::MAX_COUNT,
        )?;
        other
            .tallies
            .iter()
            .for_each(|(items, tally)| self.tallies.push(items, tally.iter().copied()));
        Ok(())
    }

    /// The share of an item's pairs of ratings that are the same, averaged over the items.
    ///
    /// # Errors
    /// [`Error::Undefined`] if no item has two ratings.
    pub fn raw_agreement(&self) -> Result<f64, Error> {
        let pairs = |ratings: f64| ratings * (ratings - 1.0);
        let (mut sum, mut paired) = (0.0, 0.0);
        for (items, tally) in self.tallies.iter().filter(|(_, tally)| total(tally) > 1.0) {
            sum += items * tally.iter().map(|entry| pairs(entry.count)).sum::<f64>()
                / pairs(total(tally));
            paired += items;
        }
        if paired == 0.0 {
            Err(Undefined::NoPairs.into())
        } else {
            Ok(sum / paired)
        }
    }
}

impl Ratings {
    /// How many raters gave each item each category. Several coefficients from one `Counts` cost
    /// one pass over the ratings.
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn counts(&self) -> Result<Counts, Error> {
        let tallies = Tallies::of_categories(self.by_item()?, self.scale().category_count());
        Ok(Counts::of_tallies(self.scale(), tallies))
    }

    /// Raw agreement; see [`Counts::raw_agreement`].
    ///
    /// # Errors
    /// As there, and on a continuous scale.
    pub fn raw_agreement(&self) -> Result<f64, Error> {
        self.counts()?.raw_agreement()
    }
}

impl From<&Contingency> for Counts {
    fn from(table: &Contingency) -> Self {
        let (mut tallies, mut tally) = (
            Tallies::default(),
            Tally::new(table.scale().category_count()),
        );
        for (row, column, items) in table.cells() {
            tallies.push(items as f64, tally.of([row, column]).iter().copied());
        }
        Self::of_tallies(table.scale(), tallies)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    scale: Scale,
    rows: Vec<StoredRow>,
}

#[derive(Serialize, Deserialize)]
struct StoredRow {
    items: u64,
    counts: Vec<u32>,
}

impl From<Counts> for Stored {
    fn from(Counts { scale, tallies }: Counts) -> Self {
        let rows = tallies.iter().map(|(items, tally)| {
            let mut counts = vec![0; scale.category_count()];
            tally
                .iter()
                .for_each(|entry| counts[entry.label] = entry.count as u32);
            StoredRow {
                items: items as u64,
                counts,
            }
        });
        Self {
            rows: rows.collect(),
            scale,
        }
    }
}

impl TryFrom<Stored> for Counts {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        Self::of_rows(
            &stored.scale,
            stored.rows.iter().map(|row| (row.items, &row.counts[..])),
        )
    }
}
