//! Sparse counts of labels.

use rustc_hash::FxHashMap;

use crate::{Category, ItemId, RaterId, Rows};

/// How often one label occurs. A slice of these, with no label twice, is a tally.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Entry {
    pub label: usize,
    pub count: f64,
}

impl Entry {
    /// The tally of a count for each label.
    pub fn of_counts(counts: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Self> {
        let used = counts
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0);
        used.map(|(label, count)| Self {
            label,
            count: count as f64,
        })
    }
}

/// The number of ratings in a tally.
pub(crate) fn total(tally: &[Entry]) -> f64 {
    tally.iter().map(|entry| entry.count).sum()
}

/// A reusable counter whose cost does not grow with the number of possible labels.
#[derive(Debug)]
pub(crate) struct Tally {
    counts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Tally {
    pub fn new(labels: usize) -> Self {
        Self {
            counts: vec![0; labels],
            entries: Vec::new(),
        }
    }

    /// Counts labels, and lists them as they first occur.
    pub fn of(&mut self, labels: impl IntoIterator<Item = usize>) -> &[Entry] {
        self.entries.clear();
        for label in labels {
            if self.counts[label] == 0 {
                self.entries.push(Entry { label, count: 0.0 });
            }
            self.counts[label] += 1;
        }
        for entry in &mut self.entries {
            entry.count = std::mem::take(&mut self.counts[entry.label]).into();
        }
        &self.entries
    }

    pub fn of_categories(&mut self, categories: &[Category]) -> &[Entry] {
        self.of(categories.iter().map(|category| category.index()))
    }
}

/// The tallies of many items. Items with the same tally may share one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tallies {
    /// For each tally, the number of items that have it and the end of its entries.
    rows: Vec<(f64, usize)>,
    entries: Vec<Entry>,
}

impl Tallies {
    /// Adds a tally, unless it or the number of its items is empty.
    pub fn push(&mut self, items: f64, tally: impl IntoIterator<Item = Entry>) {
        let start = self.entries.len();
        self.entries
            .extend(tally.into_iter().filter(|_| items > 0.0));
        if self.entries.len() > start {
            self.rows.push((items, self.entries.len()));
        }
    }

    /// Each tally with the number of items that have it.
    pub fn iter(&self) -> impl Iterator<Item = (f64, &[Entry])> + Clone {
        self.rows.iter().scan(0, |start, &(items, end)| {
            Some((items, &self.entries[std::mem::replace(start, end)..end]))
        })
    }

    /// On a short scale, many items have the same few tallies. Each item's counts are packed into
    /// one integer and the integers counted, so that all later work is on the distinct tallies.
    pub fn of_categories(rows: Rows<'_, ItemId, RaterId, Category>, categories: usize) -> Self {
        let bits = (64 / categories).min(32);
        let fits = (1_u64 << bits) - 1;
        let (mut tallies, mut tally) = (Self::default(), Tally::new(categories));
        let mut packed = FxHashMap::<u64, u32>::default();
        for row in rows.iter() {
            if row.len() as u64 <= fits {
                let key = row
                    .labels
                    .iter()
                    .map(|label| 1 << (bits * label.index()))
                    .sum();
                *packed.entry(key).or_default() += 1;
            } else {
                tallies.push(1.0, tally.of_categories(row.labels).iter().copied());
            }
        }
        let mut packed: Vec<(u64, u32)> = packed.into_iter().collect();
        packed.sort_unstable();
        for (key, items) in packed {
            let counts = (0..categories).map(|label| (key >> (bits * label)) & fits);
            tallies.push(items.into(), Entry::of_counts(counts));
        }
        tallies
    }

    /// The tallies of real values, and the distinct values, rising, that their labels index.
    pub fn of_values(rows: Rows<'_, ItemId, RaterId, f64>) -> (Self, Vec<f64>) {
        let mut sorted: Vec<(f64, u32)> = rows.labels().iter().copied().zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut values, mut labels) = (Vec::new(), vec![0; sorted.len()]);
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            same.iter()
                .for_each(|&(_, rating)| labels[rating as usize] = values.len());
            values.push(same[0].0);
        }
        drop(sorted);
        let (mut tallies, mut tally) = (Self::default(), Tally::new(values.len()));
        for ends in rows.starts().windows(2) {
            let row = &labels[ends[0] as usize..ends[1] as usize];
            tallies.push(1.0, tally.of(row.iter().copied()).iter().copied());
        }
        (tallies, values)
    }
}
