//! The ways to make a table.

use std::fmt::Display;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::ids::{Names, compact, sort_names};
use super::repeats::Value;
use super::rows::{Grouping, Sparse};
use super::{Id, Ids, ItemId, MAX_RATINGS, RaterId, Ratings, RepeatPolicy, Repeats};
use crate::error::{Error, check_length, check_limit};
use crate::{Category, Label, Scale};

/// Collects ratings with text ids one at a time, for example from a file.
///
/// ```
/// use kappa_agreement::{RatingsBuilder, RepeatPolicy, Scale};
///
/// let mut builder = RatingsBuilder::new(&Scale::integers(1, 4)?).repeats(RepeatPolicy::Drop);
/// builder.push("north", "ann", "2")?;
/// builder.push("north", "bo", "3.0")?;
/// builder.push("north", "bo", "1")?;
/// assert!(builder.push("north", "cy", "5").is_err());
/// let ratings = builder.build()?;
/// assert_eq!(ratings.len(), 1);
/// assert_eq!(ratings.repeats().conflicts[0].labels, ["1", "3"]);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct RatingsBuilder {
    scale: Scale,
    policy: RepeatPolicy,
    items: TextColumn<ItemId>,
    raters: TextColumn<RaterId>,
    labels: LabelColumn,
}

impl RatingsBuilder {
    /// An empty builder with the default [`RepeatPolicy`].
    pub fn new(scale: &Scale) -> Self {
        Self {
            scale: scale.clone(),
            policy: RepeatPolicy::default(),
            items: TextColumn::default(),
            raters: TextColumn::default(),
            labels: LabelColumn::default(),
        }
    }

    /// Chooses what happens when a rater gave an item different labels.
    #[must_use]
    pub fn repeats(self, policy: RepeatPolicy) -> Self {
        Self { policy, ..self }
    }

    /// Adds a rating whose label is text; see [`Scale::label`]. Ids are taken as they are.
    ///
    /// # Errors
    /// If the label is off the scale, or the builder already holds [`MAX_RATINGS`]. The builder is
    /// then unchanged.
    pub fn push(&mut self, item: &str, rater: &str, label: &str) -> Result<(), Error> {
        self.push_label(item, rater, self.scale.label(label)?)
    }

    /// Adds a rating whose label is a number on the scale.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn push_value(&mut self, item: &str, rater: &str, value: f64) -> Result<(), Error> {
        self.push_label(item, rater, self.scale.label_of(value)?)
    }

    fn push_label(&mut self, item: &str, rater: &str, label: Label) -> Result<(), Error> {
        check_count(self.items.ids.len() + 1)?;
        self.items.push(item);
        self.raters.push(rater);
        self.labels.push(label);
        Ok(())
    }

    /// Makes the table.
    ///
    /// # Errors
    /// On conflicting repeats under [`RepeatPolicy::Reject`].
    pub fn build(self) -> Result<Ratings, Error> {
        let columns = Columns::new(self.items.finish(), self.raters.finish());
        columns.with_labels(&self.scale, self.labels, self.policy)
    }
}

impl Ratings {
    /// A table from `(item, rater, label)` rows of text, under the default [`RepeatPolicy`].
    ///
    /// # Errors
    /// If a label is off the scale, or there are more than [`MAX_RATINGS`] rows.
    pub fn from_rows(
        scale: &Scale,
        rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, Error> {
        let mut builder = RatingsBuilder::new(scale);
        for (index, (item, rater, label)) in rows.into_iter().enumerate() {
            let pushed = builder.push(item.as_ref(), rater.as_ref(), label.as_ref());
            pushed.map_err(|error| error.at(index))?;
        }
        builder.build()
    }

    /// A table from three columns of integers, in linear time, under the default [`RepeatPolicy`].
    /// Labels are the scale's numbers. Ids need not be consecutive; where they run from 0 without
    /// a gap, each id's `index` is the integer itself.
    ///
    /// ```
    /// use kappa_agreement::{Ratings, Scale};
    ///
    /// let scale = Scale::integers(1, 5)?;
    /// let ratings = Ratings::from_arrays(&scale, &[0, 0, 1], &[17, 40, 17], &[4, 5, 2])?;
    /// assert_eq!(ratings.item_means()?, [4.5, 2.0]);
    /// assert_eq!(ratings.raters().numbers(), Some(&[17, 40][..]));
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths differ or pass [`MAX_RATINGS`], an id is negative, or a label is off the
    /// scale.
    pub fn from_arrays<I, R, L>(
        scale: &Scale,
        items: &[I],
        raters: &[R],
        labels: &[L],
    ) -> Result<Self, Error>
    where
        I: Copy + TryInto<u64> + Display,
        R: Copy + TryInto<u64> + Display,
        L: Copy + TryInto<i64> + Display,
    {
        if scale.is_continuous() {
            let value = |&label: &L| label.try_into().map_or(f64::INFINITY, |n: i64| n as f64);
            let values: Vec<f64> = labels.iter().map(value).collect();
            return Self::from_values(scale, items, raters, &values);
        }
        let columns = Columns::of_integers(items, raters, labels.len())?;
        let categories = scale.categories_of_integers(labels)?;
        columns.assemble(scale, categories, RepeatPolicy::default())
    }

    /// As [`from_arrays`](Self::from_arrays), with real numbers for labels.
    ///
    /// # Errors
    /// As for [`from_arrays`](Self::from_arrays). NaN is on no scale.
    pub fn from_values<I, R>(
        scale: &Scale,
        items: &[I],
        raters: &[R],
        values: &[f64],
    ) -> Result<Self, Error>
    where
        I: Copy + TryInto<u64> + Display,
        R: Copy + TryInto<u64> + Display,
    {
        let columns = Columns::of_integers(items, raters, values.len())?;
        let labels = LabelColumn::of_values(scale, values)?;
        columns.with_labels(scale, labels, RepeatPolicy::default())
    }

    /// A table from a row for each item and a column for each rater, with `None` for a missing
    /// rating. Items and raters are named by their positions from 0.
    ///
    /// ```
    /// use kappa_agreement::{Ratings, Scale};
    ///
    /// let rows = [[Some(1), Some(1)], [Some(2), Some(2)], [Some(1), None]];
    /// assert_eq!(Ratings::from_matrix(&Scale::integers(1, 2)?, &rows)?.len(), 5);
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length, a label is off the scale (the error's index is its row), or
    /// there are more than [`MAX_RATINGS`] ratings.
    pub fn from_matrix<L: Copy + Into<f64>>(
        scale: &Scale,
        rows: &[impl AsRef<[Option<L>]>],
    ) -> Result<Self, Error> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        check_count(width)?;
        let (mut items, mut starts, mut raters) = (Vec::new(), vec![0], Vec::new());
        let mut labels = LabelColumn::default();
        for (item, row) in rows.iter().enumerate() {
            check_length("cells in a row", width, row.as_ref().len())?;
            let before = raters.len();
            for (rater, &cell) in (0..).zip(row.as_ref()) {
                let Some(value) = cell else { continue };
                labels.push(
                    scale
                        .label_of(value.into())
                        .map_err(|error| error.at(item))?,
                );
                raters.push(RaterId::new(rater));
            }
            if raters.len() > before {
                check_count(raters.len())?;
                items.push(item as u64);
                starts.push(raters.len() as u32);
            }
        }
        let columns = Columns {
            items: (Ids::new(Names::Numbers(items)), Grouping::Starts(starts)),
            raters: (
                Ids::new(Names::Numbers(compact(&mut raters, width))),
                raters,
            ),
        };
        columns.with_labels(scale, labels, RepeatPolicy::default())
    }
}

pub(super) fn check_count(ratings: usize) -> Result<(), Error> {
    check_limit("ratings", ratings as u64, MAX_RATINGS as u64)
}

#[derive(Debug, Clone, Default)]
struct TextColumn<I> {
    seen: FxHashMap<CompactString, I>,
    ids: Vec<I>,
}

impl<I: Id> TextColumn<I> {
    fn push(&mut self, name: &str) {
        let id = self.seen.get(name).copied().unwrap_or_else(|| {
            let id = I::new(self.seen.len() as u32);
            self.seen.insert(name.into(), id);
            id
        });
        self.ids.push(id);
    }

    fn finish(mut self) -> (Ids<I>, Vec<I>) {
        (
            Ids::new(Names::Text(sort_names(self.seen, &mut self.ids))),
            self.ids,
        )
    }
}

/// Labels of one scale, so only one of the two is ever filled.
#[derive(Debug, Clone, Default)]
pub(super) struct LabelColumn {
    categories: Vec<Category>,
    reals: Vec<f64>,
}

impl LabelColumn {
    pub fn of_values(scale: &Scale, values: &[f64]) -> Result<Self, Error> {
        let mut labels = Self::default();
        for (index, &value) in values.iter().enumerate() {
            labels.push(scale.label_of(value).map_err(|error| error.at(index))?);
        }
        Ok(labels)
    }

    #[inline]
    fn push(&mut self, label: Label) {
        match label {
            Label::Category(category) => self.categories.push(category),
            Label::Real(value) => self.reals.push(value),
        }
    }
}

/// The names of the items and raters, and whose every rating is.
pub(super) struct Columns {
    items: (Ids<ItemId>, Grouping<ItemId>),
    raters: (Ids<RaterId>, Vec<RaterId>),
}

impl Columns {
    pub fn new(
        (items, keys): (Ids<ItemId>, Vec<ItemId>),
        raters: (Ids<RaterId>, Vec<RaterId>),
    ) -> Self {
        Self {
            items: (items, Grouping::Keys(keys)),
            raters,
        }
    }

    fn of_integers<I, R>(items: &[I], raters: &[R], labels: usize) -> Result<Self, Error>
    where
        I: Copy + TryInto<u64> + Display,
        R: Copy + TryInto<u64> + Display,
    {
        check_length("raters", items.len(), raters.len())?;
        check_length("labels", items.len(), labels)?;
        check_count(labels)?;
        Ok(match Ids::of_runs(items) {
            Some((ids, starts)) => Self {
                items: (ids, Grouping::Starts(starts)),
                raters: Ids::of_integers(raters)?,
            },
            None => Self::new(Ids::of_integers(items)?, Ids::of_integers(raters)?),
        })
    }

    pub fn with_labels(
        self,
        scale: &Scale,
        labels: LabelColumn,
        policy: RepeatPolicy,
    ) -> Result<Ratings, Error> {
        if scale.is_continuous() {
            self.assemble(scale, labels.reals, policy)
        } else {
            self.assemble(scale, labels.categories, policy)
        }
    }

    fn assemble<V: Value>(
        self,
        scale: &Scale,
        labels: Vec<V>,
        policy: RepeatPolicy,
    ) -> Result<Ratings, Error> {
        let ((items, grouping), (raters, ids)) = (self.items, self.raters);
        let mut by_item = Sparse::group(items.len(), grouping, ids, labels);
        let mut repeats = Repeats::default();
        if by_item.sort_rows() {
            repeats = policy.resolve(&mut by_item, scale, &items, &raters)?;
        }
        let mut ratings = Ratings::new(scale, items, raters, V::store(by_item));
        if policy == RepeatPolicy::Drop && !repeats.conflicts.is_empty() {
            // An item or a rater may have lost its only rating.
            ratings = ratings.filter(|_, _| true);
        }
        ratings.repeats = repeats;
        Ok(ratings)
    }
}
