//! The ids of items and raters, and the names behind them.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::marker::PhantomData;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Error;

/// An [`ItemId`] or a [`RaterId`].
pub trait Id: Copy + Default + Ord + Hash + Debug + Send + Sync + sealed::Sealed {
    /// The id at a position from 0.
    fn new(index: u32) -> Self;

    /// The position from 0.
    fn index(self) -> usize;
}

mod sealed {
    pub trait Sealed {
        const ROLE: &'static str;
    }
}

macro_rules! id {
    ($name:ident, $role:literal) => {
        #[doc = concat!("The position of one ", $role, " in one [`Ratings`](crate::Ratings) table.")]
        #[derive(
            Debug,
            Clone,
            Copy,
            Default,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            Serialize,
            Deserialize,
        )]
        #[serde(transparent)]
        pub struct $name(u32);

        impl $name {
            /// The id at a position from 0.
            #[inline]
            pub const fn new(index: u32) -> Self {
                Self(index)
            }

            /// The position from 0, for indexing arrays of results.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Id for $name {
            #[inline]
            fn new(index: u32) -> Self {
                Self(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl sealed::Sealed for $name {
            const ROLE: &'static str = $role;
        }
    };
}

id!(ItemId, "item");
id!(RaterId, "rater");

/// The items or the raters of a table, each with at least one rating.
///
/// Ids run from 0 in the order of the names (bytewise for text, by value for integers), so they do
/// not depend on the order of the input's rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ids<I> {
    names: Names,
    id: PhantomData<I>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Names {
    Numbers(Vec<u64>),
    Text(Vec<CompactString>),
}

impl<I: Id> Ids<I> {
    pub(super) fn new(names: Names) -> Self {
        Self {
            names,
            id: PhantomData,
        }
    }

    pub(super) fn stored(&self) -> Names {
        self.names.clone()
    }

    pub(super) fn restore(names: Names) -> Result<Self, Error> {
        let unsorted = match &names {
            Names::Numbers(numbers) => numbers.windows(2).position(|two| two[0] >= two[1]),
            Names::Text(names) => names.windows(2).position(|two| two[0] >= two[1]),
        };
        match unsorted {
            Some(before) => Err(Error::UnsortedNames {
                role: I::ROLE,
                index: before + 1,
            }),
            None => Ok(Self::new(names)),
        }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        match &self.names {
            Names::Numbers(numbers) => numbers.len(),
            Names::Text(names) => names.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the ids, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = I> + Clone + use<I> {
        (0..self.len() as u32).map(I::new)
    }

    /// All the names, in the order of the ids.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> + Clone {
        self.iter().map(|id| self.name(id).unwrap_or_default())
    }

    /// The name that the input gave, or `None` for an id from a larger table.
    pub fn name(&self, id: I) -> Option<Cow<'_, str>> {
        match &self.names {
            Names::Numbers(numbers) => numbers.get(id.index()).map(|n| n.to_string().into()),
            Names::Text(names) => names.get(id.index()).map(|name| Cow::Borrowed(&**name)),
        }
    }

    /// The integers that the input gave, in the order of the ids; `None` if it gave text.
    pub fn numbers(&self) -> Option<&[u64]> {
        match &self.names {
            Names::Numbers(numbers) => Some(numbers),
            Names::Text(_) => None,
        }
    }

    /// The id that has this name, in `O(log n)`.
    pub fn find(&self, name: &str) -> Option<I> {
        let found = match &self.names {
            Names::Numbers(numbers) => numbers.binary_search(&name.parse().ok()?),
            Names::Text(names) => names.binary_search_by(|other| (**other).cmp(name)),
        };
        found.ok().map(|index| I::new(index as u32))
    }

    pub(crate) fn check(&self, id: I) -> Result<(), Error> {
        if id.index() < self.len() {
            return Ok(());
        }
        Err(Error::UnknownId {
            role: I::ROLE,
            index: id.index(),
        })
    }

    /// Keeps the names that a column uses, and renumbers the column to match.
    pub(super) fn used_by(&self, column: &mut [I]) -> Self {
        let used = compact(column, self.len());
        Self::new(match &self.names {
            Names::Numbers(numbers) => {
                Names::Numbers(used.iter().map(|&n| numbers[n as usize]).collect())
            }
            Names::Text(names) => {
                Names::Text(used.iter().map(|&n| names[n as usize].clone()).collect())
            }
        })
    }

    /// The distinct integers of a column that never falls, and where each one's run starts,
    /// followed by the column's length. `None` for any other column.
    pub(super) fn of_runs<T: Copy + TryInto<u64>>(column: &[T]) -> Option<(Self, Vec<u32>)> {
        let mut current: u64 = (*column.first()?).try_into().ok()?;
        let last: u64 = (*column.last()?).try_into().ok()?;
        let runs = last.checked_sub(current)?.min(column.len() as u64) as usize + 2;
        let (mut numbers, mut starts) = (Vec::with_capacity(runs), Vec::with_capacity(runs));
        numbers.push(current);
        starts.push(0);
        for (index, &number) in column.iter().enumerate() {
            let number = number.try_into().ok()?;
            if number != current {
                if number < current {
                    return None;
                }
                current = number;
                numbers.push(number);
                starts.push(index as u32);
            }
        }
        starts.push(column.len() as u32);
        Some((Self::new(Names::Numbers(numbers)), starts))
    }

    /// The distinct integers of a column, and the id of each row.
    pub(super) fn of_integers<T>(column: &[T]) -> Result<(Self, Vec<I>), Error>
    where
        T: Copy + TryInto<u64> + Display,
    {
        let mut bits = 0;
        let mut ids: Vec<I> = (column.iter())
            .map(|&number| {
                let number = number.try_into().unwrap_or(u64::MAX);
                bits |= number;
                I::new(number as u32)
            })
            .collect();
        // Small numbers index an array; only scattered ones pay for hashing.
        if bits < 4 * column.len() as u64 + 1024 {
            let numbers = compact(&mut ids, bits as usize + 1);
            return Ok((Self::new(Names::Numbers(numbers)), ids));
        }
        let mut seen = FxHashMap::default();
        for (index, (&number, id)) in column.iter().zip(&mut ids).enumerate() {
            let error = |_| Error::Id {
                role: I::ROLE,
                id: number.to_string(),
                index,
            };
            let next = I::new(seen.len() as u32);
            *id = *seen
                .entry(number.try_into().map_err(error)?)
                .or_insert(next);
        }
        Ok((Self::new(Names::Numbers(sort_names(seen, &mut ids))), ids))
    }
}

/// Closes the gaps between a column's ids, all below `bound`. Returns the old index of each new id.
pub(super) fn compact<I: Id>(column: &mut [I], bound: usize) -> Vec<u64> {
    let mut used = vec![false; bound];
    column.iter().for_each(|id| used[id.index()] = true);
    let mut kept = Vec::with_capacity(used.iter().filter(|&&used| used).count());
    kept.extend(
        (0..)
            .zip(&used)
            .filter(|(_, used)| **used)
            .map(|(index, _)| index),
    );
    if kept.last().is_some_and(|&last| last >= kept.len() as u64) {
        let mut renumbered = vec![I::default(); bound];
        (0..)
            .zip(&kept)
            .for_each(|(new, &old)| renumbered[old as usize] = I::new(new));
        column
            .iter_mut()
            .for_each(|id| *id = renumbered[id.index()]);
    }
    kept
}

/// Sorts names that were numbered as they came, and renumbers their column to match.
pub(super) fn sort_names<N: Ord, I: Id>(seen: FxHashMap<N, I>, column: &mut [I]) -> Vec<N> {
    let mut names: Vec<(N, I)> = seen.into_iter().collect();
    names.sort_unstable();
    let mut renumbered = vec![I::default(); names.len()];
    (0..)
        .zip(&names)
        .for_each(|(new, (_, old))| renumbered[old.index()] = I::new(new));
    column
        .iter_mut()
        .for_each(|id| *id = renumbered[id.index()]);
    names.into_iter().map(|(name, _)| name).collect()
}
