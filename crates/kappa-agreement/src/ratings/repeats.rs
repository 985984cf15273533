//! What happens when a rater rates an item more than once.

use std::cmp::{Ordering, Reverse};

use serde::{Deserialize, Serialize};

use super::rows::Sparse;
use super::{Ids, ItemId, Labels, RaterId};
use crate::{Category, Error, Scale};

/// What to do when one rater gave one item different labels.
///
/// A rater never counts twice for an item, and the order of the rows never decides. Repeats of the
/// same label count once under every policy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepeatPolicy {
    /// Keep the rater's typical label. On an ordered scale that is the median: the lower of two
    /// middle grades, or the mean of two middle real values. On a nominal scale it is the most
    /// frequent label, or of several the one declared first.
    #[default]
    Typical,
    /// Treat the rating as missing.
    Drop,
    /// Fail with [`Error::Conflict`].
    Reject,
}

/// The repeated rows that were found while a table was built.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repeats {
    /// The number of rows beyond the first for their item and rater, conflicting or not.
    pub rows: usize,
    /// The repeats whose labels differ, by item and then by rater.
    pub conflicts: Vec<Conflict>,
}

/// One rater's different labels for one item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The item's name.
    pub item: String,
    /// The rater's name.
    pub rater: String,
    /// The different labels, in the scale's order.
    pub labels: Vec<String>,
    /// The label that the table holds, unless the rating was dropped.
    pub kept: Option<String>,
}

/// What a table holds: a category or a real value.
pub(super) trait Value: Copy + Default + PartialEq {
    fn order(&self, other: &Self) -> Ordering;
    fn typical(sorted: &[Self], scale: &Scale) -> Self;
    fn text(self, scale: &Scale) -> String;
    fn store(by_item: Sparse<RaterId, Self>) -> Labels;
}

impl Value for Category {
    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn typical(sorted: &[Self], scale: &Scale) -> Self {
        if scale.is_ordered() {
            return sorted[(sorted.len() - 1) / 2];
        }
        sorted
            .chunk_by(Self::eq)
            .min_by_key(|run| Reverse(run.len()))
            .unwrap_or(sorted)[0]
    }

    fn text(self, scale: &Scale) -> String {
        scale.names()[self.index()].clone()
    }

    fn store(by_item: Sparse<RaterId, Self>) -> Labels {
        Labels::Categories(by_item.into())
    }
}

impl Value for f64 {
    fn order(&self, other: &Self) -> Ordering {
        self.total_cmp(other)
    }

    fn typical(sorted: &[Self], _: &Scale) -> Self {
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }

    fn text(self, _: &Scale) -> String {
        self.to_string()
    }

    fn store(by_item: Sparse<RaterId, Self>) -> Labels {
        Labels::Reals(by_item.into())
    }
}

impl RepeatPolicy {
    /// Leaves one rating for each item and rater in rows that are sorted by rater.
    pub(super) fn resolve<V: Value>(
        self,
        table: &mut Sparse<RaterId, V>,
        scale: &Scale,
        items: &Ids<ItemId>,
        raters: &Ids<RaterId>,
    ) -> Result<Repeats, Error> {
        let mut repeats = Repeats::default();
        let (mut read, mut write) = (0, 0);
        for item in items.iter() {
            let end = table.starts[item.index() + 1] as usize;
            while read < end {
                let rater = table.ids[read];
                let run = table.ids[read..end]
                    .iter()
                    .take_while(|&&id| id == rater)
                    .count();
                let given = &mut table.labels[read..read + run];
                read += run;
                repeats.rows += run - 1;
                let mut kept = Some(given[0]);
                if given.iter().any(|&label| label != given[0]) {
                    given.sort_unstable_by(V::order);
                    let labels = given
                        .chunk_by(V::eq)
                        .map(|same| same[0].text(scale))
                        .collect();
                    let item = items.name(item).unwrap_or_default().into_owned();
                    let rater = raters.name(rater).unwrap_or_default().into_owned();
                    kept = match self {
                        Self::Typical => Some(V::typical(given, scale)),
                        Self::Drop => None,
                        Self::Reject => {
                            return Err(Error::Conflict {
                                item,
                                rater,
                                labels,
                            });
                        }
                    };
                    let kept = kept.map(|label| label.text(scale));
                    repeats.conflicts.push(Conflict {
                        item,
                        rater,
                        labels,
                        kept,
                    });
                }
                if let Some(label) = kept {
                    (table.ids[write], table.labels[write]) = (rater, label);
                    write += 1;
                }
            }
            table.starts[item.index() + 1] = write as u32;
        }
        table.ids.truncate(write);
        table.labels.truncate(write);
        Ok(repeats)
    }
}
