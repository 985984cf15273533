//! Ratings grouped by item or by rater, as compressed sparse rows.

use std::marker::PhantomData;

use super::Id;

/// The ratings of one item or one rater, in the order of the other side's ids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row<'a, I, V> {
    /// The raters of the item, or the items of the rater; rising, none twice.
    pub ids: &'a [I],
    /// The label that goes with each id.
    pub labels: &'a [V],
}

impl<'a, I: Id, V: Copy> Row<'a, I, V> {
    /// The number of ratings.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Each id with its label.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (I, V)> + Clone + use<'a, I, V> {
        self.ids.iter().copied().zip(self.labels.iter().copied())
    }

    /// The label that goes with an id, in `O(log n)`.
    pub fn get(&self, id: I) -> Option<V> {
        self.labels.get(self.ids.binary_search(&id).ok()?).copied()
    }
}

/// A view of all ratings, with a [`Row`] for each `K` that lists `I`s and their labels `V`.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a, K, I, V> {
    starts: &'a [u32],
    ids: &'a [I],
    labels: &'a [V],
    key: PhantomData<K>,
}

impl<'a, K: Id, I: Id, V: Copy> Rows<'a, K, I, V> {
    pub(super) fn new(starts: &'a [u32], ids: &'a [I], labels: &'a [V]) -> Self {
        Self {
            starts,
            ids,
            labels,
            key: PhantomData,
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row. It is empty only for an id from a larger table.
    #[inline]
    pub fn row(&self, key: K) -> Row<'a, I, V> {
        let ends = self
            .starts
            .get(key.index()..)
            .and_then(|rest| rest.get(..2));
        self.between(ends.unwrap_or(&[0, 0]))
    }

    /// All rows, in the order of their ids.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'a, I, V>> + Clone + use<'a, K, I, V> {
        let rows = *self;
        self.starts.windows(2).map(move |ends| rows.between(ends))
    }

    #[inline]
    fn between(&self, ends: &[u32]) -> Row<'a, I, V> {
        let range = ends[0] as usize..ends[1] as usize;
        Row {
            ids: &self.ids[range.clone()],
            labels: &self.labels[range],
        }
    }

    /// Where each row starts in [`ids`](Self::ids) and [`labels`](Self::labels), then their length.
    pub fn starts(&self) -> &'a [u32] {
        self.starts
    }

    /// The ids of all rows, end to end.
    pub fn ids(&self) -> &'a [I] {
        self.ids
    }

    /// The labels of all rows, end to end.
    pub fn labels(&self) -> &'a [V] {
        self.labels
    }
}

/// The arrays behind [`Rows`].
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sparse<I, V> {
    pub starts: Vec<u32>,
    pub ids: Vec<I>,
    pub labels: Vec<V>,
}

/// Which row each rating belongs to.
#[derive(Debug)]
pub(super) enum Grouping<K> {
    /// The row of each rating.
    Keys(Vec<K>),
    /// The ratings already come row by row: where each row starts, then their number.
    Starts(Vec<u32>),
}

impl<I: Id, V: Copy + Default> Sparse<I, V> {
    /// Groups ratings by key, keeping their order within a row.
    pub fn group<K: Id>(rows: usize, grouping: Grouping<K>, ids: Vec<I>, labels: Vec<V>) -> Self {
        match grouping {
            Grouping::Starts(starts) => Self {
                starts,
                ids,
                labels,
            },
            Grouping::Keys(keys) => {
                let (starts, places) = places(rows, keys);
                Self {
                    starts,
                    ids: scatter(ids, &places),
                    labels: scatter(labels, &places),
                }
            }
        }
    }

    pub fn rows<K: Id>(&self) -> Rows<'_, K, I, V> {
        Rows::new(&self.starts, &self.ids, &self.labels)
    }

    /// Every rating with its key, row by row.
    pub fn entries<K: Id>(&self) -> impl Iterator<Item = (K, I, V)> {
        let rows = self.rows::<K>().iter().zip(0..);
        rows.flat_map(|(row, key)| row.iter().map(move |(id, label)| (K::new(key), id, label)))
    }

    /// The same ratings grouped by the other side, which has `rows` ids.
    pub fn transpose<K: Id>(&self, rows: usize) -> Sparse<K, V> {
        let (starts, places) = places(rows, self.ids.clone());
        let mut ids = vec![K::default(); places.len()];
        for (key, ends) in (0..).zip(self.starts.windows(2)) {
            places[ends[0] as usize..ends[1] as usize]
                .iter()
                .for_each(|&place| ids[place as usize] = K::new(key));
        }
        Sparse {
            starts,
            ids,
            labels: scatter(self.labels.iter().copied(), &places),
        }
    }

    /// Sorts each row by id. Returns whether an id occurs twice in a row.
    pub fn sort_rows(&mut self) -> bool {
        // Looking at each row before sorting it would mispredict on every row of unsorted input.
        let unsorted = self.rows::<I>().iter().position(|row| !is_rising(row.ids));
        let mut repeats = false;
        let mut pairs = Vec::new();
        for ends in self.starts[unsorted.unwrap_or(self.starts.len())..].windows(2) {
            let range = ends[0] as usize..ends[1] as usize;
            let (ids, labels) = (&mut self.ids[range.clone()], &mut self.labels[range]);
            let sorted = match ids.len() {
                2 => sort_short::<2, I, V>(ids, labels),
                3 => sort_short::<3, I, V>(ids, labels),
                4 => sort_short::<4, I, V>(ids, labels),
                5 => sort_short::<5, I, V>(ids, labels),
                6 => sort_short::<6, I, V>(ids, labels),
                _ => is_rising(ids),
            };
            if sorted {
                continue;
            }
            pairs.clear();
            pairs.extend(ids.iter().copied().zip(labels.iter().copied()));
            pairs.sort_unstable_by_key(|&(id, _)| id);
            for (index, &pair) in pairs.iter().enumerate() {
                (ids[index], labels[index]) = pair;
            }
            repeats |= !is_rising(ids);
        }
        repeats
    }
}

/// A counting sort: where each row starts, and the place that each rating moves to. Moving one array
/// at a time afterwards keeps the random writes in cache.
fn places<K: Id>(rows: usize, keys: Vec<K>) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0_u32; rows + 1];
    keys.iter().for_each(|key| starts[key.index() + 1] += 1);
    // Each row's cursor is kept one place on, so that it ends as the next row's start.
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let place = |key: K| {
        let cursor = &mut starts[key.index() + 1];
        std::mem::replace(cursor, *cursor + 1)
    };
    let places = keys.into_iter().map(place).collect();
    (starts, places)
}

fn scatter<T: Copy + Default>(values: impl IntoIterator<Item = T>, places: &[u32]) -> Vec<T> {
    let mut moved = vec![T::default(); places.len()];
    values
        .into_iter()
        .zip(places)
        .for_each(|(value, &place)| moved[place as usize] = value);
    moved
}

#[inline]
fn is_rising<I: Id>(ids: &[I]) -> bool {
    ids.is_sorted_by(|a, b| a < b)
}

/// Puts each of `N` ratings at the count of smaller ids, which has no branch to mispredict. Leaves
/// the row alone and returns false if two ids are equal.
#[inline]
fn sort_short<const N: usize, I: Id, V: Copy>(ids: &mut [I], labels: &mut [V]) -> bool {
    let (Some(ids), Some(labels)) = (ids.first_chunk_mut::<N>(), labels.first_chunk_mut::<N>())
    else {
        return false;
    };
    let (old_ids, old_labels) = (*ids, *labels);
    let mut places = [0; N];
    for (place, id) in places.iter_mut().zip(old_ids) {
        *place = old_ids.iter().map(|&other| usize::from(other < id)).sum();
    }
    if places.iter().sum::<usize>() != N * (N - 1) / 2 {
        return false;
    }
    for (index, place) in places.into_iter().enumerate() {
        (ids[place], labels[place]) = (old_ids[index], old_labels[index]);
    }
    true
}
