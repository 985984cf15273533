//! How often two raters gave each pair of labels.

use std::fmt::Display;

#[cfg(feature = "rayon")]
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Undefined, check_length, check_limit};
use crate::{Category, Scale};

/// Counts stay exact as `f64` up to here.
pub(crate) const MAX_COUNT: u64 = 1 << 53;

/// Counting waits on memory, which delivers faster to several places that are read in step.
const STREAMS: usize = 4;

/// The pairs that one thread counts at a time.
#[cfg(feature = "rayon")]
const SHARD: usize = 1 << 20;

/// How often two raters gave each pair of labels: rows for the first, columns for the second.
///
/// Tables of shards of a corpus [`merge`](Self::merge) into the table of the whole.
///
/// ```
/// use kappa_agreement::{Contingency, Scale, Weights};
///
/// let scale: Scale = "low,mid,high".parse()?;
/// let first = ["low", "mid", "high", "high"];
/// let second = ["low", "high", "high", "mid"];
/// let table = Contingency::from_labels(&scale, &first, &second)?;
/// assert_eq!(table.raw_agreement()?, 0.5);
/// assert!((table.cohen(&Weights::Linear)?.value() - 0.429).abs() < 1e-3);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Contingency {
    scale: Scale,
    counts: Vec<u64>,
    total: u64,
}

impl Contingency {
    /// An empty table.
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn new(scale: &Scale) -> Result<Self, Error> {
        scale.require_categories("a contingency table")?;
        let counts = vec![0; scale.category_count().pow(2)];
        Ok(Self {
            scale: scale.clone(),
            counts,
            total: 0,
        })
    }

    /// Counts two raters' labels, given as the scale's numbers in any integer type.
    ///
    /// # Errors
    /// If the lengths differ, a label is off the scale, or the scale is continuous.
    pub fn from_slices<L>(scale: &Scale, first: &[L], second: &[L]) -> Result<Self, Error>
    where
        L: Copy + TryInto<i64> + Display + Sync,
    {
        check_length("paired labels", first.len(), second.len())?;
        #[cfg(feature = "rayon")]
        if first.len() > SHARD {
            let shards = first
                .par_chunks(SHARD)
                .zip(second.par_chunks(SHARD))
                .enumerate();
            let count =
                |(shard, (first, second))| Self::count_slices(scale, first, second, shard * SHARD);
            let mut table = Self::new(scale)?;
            for shard in shards.map(count).collect::<Vec<_>>() {
                table.merge(&shard?)?;
            }
            return Ok(table);
        }
        Self::count_slices(scale, first, second, 0)
    }

    /// `start` is the index of the first pair, for errors.
    fn count_slices<L>(
        scale: &Scale,
        first: &[L],
        second: &[L],
        start: usize,
    ) -> Result<Self, Error>
    where
        L: Copy + TryInto<i64> + Display,
    {
        let mut table = Self::new(scale)?;
        let counted = table.count_in_streams(first, second).unwrap_or(0);
        // This takes any scale, and names a bad label.
        for index in counted..first.len() {
            let category = |label| scale.category_of_integer(label, start + index);
            table.add(category(first[index])?, category(second[index])?)?;
        }
        table.total = first.len() as u64;
        Ok(table)
    }

    /// Counts all but the last few pairs, and returns how many. `None` unless the scale is of
    /// consecutive integers and holds every label.
    fn count_in_streams<L: Copy + TryInto<i64>>(
        &mut self,
        first: &[L],
        second: &[L],
    ) -> Option<usize> {
        let (offset, size) = (self.scale.offset()?, self.scale.category_count());
        let length = first.len() / STREAMS;
        let streams: [_; STREAMS] = std::array::from_fn(|stream| {
            (
                &first[stream * length..][..length],
                &second[stream * length..][..length],
            )
        });
        let counts = &mut self.counts[..];
        for index in 0..length {
            for (first, second) in streams {
                let (row, column) = (offset(first[index]), offset(second[index]));
                if row >= size as u64 || column >= size as u64 {
                    return None;
                }
                counts[row as usize * size + column as usize] += 1;
            }
        }
        Some(STREAMS * length)
    }

    /// Counts two raters' labels, given as text; see [`Scale::category`].
    ///
    /// # Errors
    /// As for [`from_slices`](Self::from_slices).
    pub fn from_labels<L: AsRef<str>>(
        scale: &Scale,
        first: &[L],
        second: &[L],
    ) -> Result<Self, Error> {
        check_length("paired labels", first.len(), second.len())?;
        let mut table = Self::new(scale)?;
        for (index, (first, second)) in first.iter().zip(second).enumerate() {
            let category = |label: &L| scale.category(label.as_ref()).map_err(|e| e.at(index));
            table.add(category(first)?, category(second)?)?;
        }
        Ok(table)
    }

    /// A table that is already counted, with a row for each of the first rater's categories.
    ///
    /// # Errors
    /// If the shape does not fit the scale, or the counts sum to more than 2⁵³.
    pub fn from_counts(scale: &Scale, rows: &[impl AsRef<[u64]>]) -> Result<Self, Error> {
        let mut table = Self::new(scale)?;
        let size = scale.category_count();
        check_length("rows of counts", size, rows.len())?;
        for (index, row) in rows.iter().enumerate() {
            check_length("counts in a row", size, row.as_ref().len())?;
            for (column, &count) in row.as_ref().iter().enumerate() {
                table.grow(count)?;
                table.counts[index * size + column] = count;
            }
        }
        Ok(table)
    }

    /// Counts one more item.
    ///
    /// # Errors
    /// If a category is not on the table's scale.
    pub fn add(&mut self, first: Category, second: Category) -> Result<(), Error> {
        let scale = &self.scale;
        let cell = scale.check(first)? * scale.category_count() + scale.check(second)?;
        self.grow(1)?;
        self.counts[cell] += 1;
        Ok(())
    }

    /// Adds another table's counts.
    ///
    /// # Errors
    /// If the scales differ, or the counts would sum to more than 2⁵³.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        self.scale.require_same(&other.scale)?;
        self.grow(other.total)?;
        self.counts
            .iter_mut()
            .zip(&other.counts)
            .for_each(|(sum, count)| *sum += count);
        Ok(())
    }

    fn grow(&mut self, pairs: u64) -> Result<(), Error> {
        check_limit("pairs", self.total.saturating_add(pairs), MAX_COUNT)?;
        self.total += pairs;
        Ok(())
    }

    /// The scale of both raters.
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The number of items.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The counts, a row for each of the first rater's categories.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u64]> + Clone {
        self.counts.chunks_exact(self.scale.category_count())
    }

    /// How often the first rater gave one category and the second the other.
    pub fn count(&self, first: Category, second: Category) -> u64 {
        let row = self.rows().nth(first.index());
        row.and_then(|row| row.get(second.index()))
            .copied()
            .unwrap_or(0)
    }

    /// How often the first rater gave each category.
    pub fn row_totals(&self) -> Vec<u64> {
        self.rows().map(|row| row.iter().sum()).collect()
    }

    /// How often the second rater gave each category.
    pub fn column_totals(&self) -> Vec<u64> {
        let columns = 0..self.scale.category_count();
        columns
            .map(|column| self.rows().map(|row| row[column]).sum())
            .collect()
    }

    /// The share of items with the same label from both raters.
    ///
    /// # Errors
    /// [`Error::Undefined`] if the table is empty.
    pub fn raw_agreement(&self) -> Result<f64, Error> {
        if self.total == 0 {
            return Err(Undefined::NoPairs.into());
        }
        let same: u64 = self.rows().enumerate().map(|(index, row)| row[index]).sum();
        Ok(same as f64 / self.total as f64)
    }

    /// The row, column and count of each cell that is not empty.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let size = self.scale.category_count();
        let filled = self
            .counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0);
        filled.map(move |(cell, &count)| (cell / size, cell % size, count))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    scale: Scale,
    counts: Vec<Vec<u64>>,
}

impl From<Contingency> for Stored {
    fn from(table: Contingency) -> Self {
        Self {
            counts: table.rows().map(<[u64]>::to_vec).collect(),
            scale: table.scale,
        }
    }
}

impl TryFrom<Stored> for Contingency {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        Self::from_counts(&stored.scale, &stored.counts)
    }
}
