//! Reading long columns of integer labels.

use std::fmt::Display;

use super::{Category, Scale};
use crate::Error;

impl Scale {
    /// On a scale of consecutive integers, a function from a label to its position, which is past
    /// the last category if the label is off the scale. It is one subtraction.
    #[inline]
    pub(crate) fn offset<L: TryInto<i64>>(&self) -> Option<impl Fn(L) -> u64 + use<L>> {
        let first = i64::from(self.0.first?);
        Some(move |label: L| wide(label).wrapping_sub(first) as u64)
    }

    /// The category of the label at an index of a column, on any scale of categories.
    pub(crate) fn category_of_integer<L>(&self, label: L, index: usize) -> Result<Category, Error>
    where
        L: Copy + TryInto<i64> + Display,
    {
        let position = label
            .try_into()
            .ok()
            .and_then(|label| self.position(label as f64));
        position
            .map(|position| Category(position as u16))
            .ok_or_else(|| self.off_scale(label).at(index))
    }

    /// The categories of a column.
    pub(crate) fn categories_of_integers<L>(&self, labels: &[L]) -> Result<Vec<Category>, Error>
    where
        L: Copy + TryInto<i64> + Display,
    {
        if let Some(offset) = self.offset() {
            // The loop has no branch, so that it vectorises. The slow path names a bad label.
            let last = self.category_count() as u64 - 1;
            let mut signs = 0;
            let category = |&label: &L| {
                let position = offset(label);
                signs |= position | last.wrapping_sub(position);
                Category(position as u16)
            };
            let categories = labels.iter().map(category).collect();
            if signs >> 63 == 0 {
                return Ok(categories);
            }
        }
        let indexed = labels.iter().enumerate();
        indexed
            .map(|(index, &label)| self.category_of_integer(label, index))
            .collect()
    }
}

/// A label too large for `i64` is off every scale of consecutive integers, as this is.
#[inline]
fn wide(label: impl TryInto<i64>) -> i64 {
    label.try_into().unwrap_or(i64::MAX)
}
