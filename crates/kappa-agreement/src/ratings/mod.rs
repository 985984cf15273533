//! The sparse item × rater table.

mod build;
mod ids;
mod repeats;
mod rows;
mod stored;

use std::sync::OnceLock;

pub use build::RatingsBuilder;
pub use ids::{Id, Ids, ItemId, RaterId};
pub use repeats::{Conflict, RepeatPolicy, Repeats};
pub use rows::{Row, Rows};

use crate::{Category, Contingency, Error, Scale};
use repeats::Value;
use rows::{Grouping, Sparse};

/// The most ratings that a table can hold.
pub const MAX_RATINGS: usize = 1_000_000_000;

/// Who gave which item which label, on a declared [`Scale`].
///
/// The table is sparse (six bytes a rating on a scale of categories), immutable, and the same
/// whatever the order of the input's rows. A rater counts once for an item: see [`RepeatPolicy`].
///
/// ```
/// use kappa_agreement::{Ratings, Scale};
///
/// let scale: Scale = "1-4".parse()?;
/// let rows = [("south", "bo", "4"), ("north", "ann", "1"), ("north", "bo", "2")];
/// let ratings = Ratings::from_rows(&scale, rows)?;
/// assert_eq!(ratings.items().names().collect::<Vec<_>>(), ["north", "south"]);
/// assert_eq!(ratings.item_means()?, [1.5, 4.0]);
///
/// let bo = ratings.raters().find("bo").unwrap();
/// assert_eq!(ratings.values_by_rater()?.row(bo).labels, [2.0, 4.0]);
/// assert_eq!(ratings.filter(|_, rater| rater != bo).len(), 1);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ratings {
    scale: Scale,
    items: Ids<ItemId>,
    raters: Ids<RaterId>,
    labels: Labels,
    /// The categories' numbers by item and by rater, worked out when first asked for.
    numbers: [OnceLock<Vec<f64>>; 2],
    repeats: Repeats,
}

#[derive(Debug, Clone, PartialEq)]
enum Labels {
    Categories(Layouts<Category>),
    Reals(Layouts<f64>),
}

#[derive(Debug, Clone)]
struct Layouts<V> {
    by_item: Sparse<RaterId, V>,
    by_rater: OnceLock<Sparse<ItemId, V>>,
}

impl<V> From<Sparse<RaterId, V>> for Layouts<V> {
    fn from(by_item: Sparse<RaterId, V>) -> Self {
        Self {
            by_item,
            by_rater: OnceLock::new(),
        }
    }
}

impl<V: PartialEq> PartialEq for Layouts<V> {
    fn eq(&self, other: &Self) -> bool {
        self.by_item == other.by_item
    }
}

impl<V: Value> Layouts<V> {
    fn by_rater(&self, raters: usize) -> Rows<'_, RaterId, ItemId, V> {
        self.by_rater
            .get_or_init(|| self.by_item.transpose(raters))
            .rows()
    }
}

/// Tables are equal when they hold the same ratings, whatever repeats their inputs had.
impl PartialEq for Ratings {
    fn eq(&self, other: &Self) -> bool {
        (&self.scale, &self.items, &self.raters, &self.labels)
            == (&other.scale, &other.items, &other.raters, &other.labels)
    }
}

impl Ratings {
    fn new(scale: &Scale, items: Ids<ItemId>, raters: Ids<RaterId>, labels: Labels) -> Self {
        let (numbers, repeats) = Default::default();
        Self {
            scale: scale.clone(),
            items,
            raters,
            labels,
            numbers,
            repeats,
        }
    }

    /// The scale of the labels.
    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The items and their names.
    pub fn items(&self) -> &Ids<ItemId> {
        &self.items
    }

    /// The raters and their names.
    pub fn raters(&self) -> &Ids<RaterId> {
        &self.raters
    }

    /// The number of ratings.
    pub fn len(&self) -> usize {
        match &self.labels {
            Labels::Categories(layouts) => layouts.by_item.ids.len(),
            Labels::Reals(layouts) => layouts.by_item.ids.len(),
        }
    }

    /// Whether there are no ratings.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The repeated rows of the input. A [`filter`](Self::filter)ed table has none.
    pub fn repeats(&self) -> &Repeats {
        &self.repeats
    }

    fn categories(&self) -> Result<&Layouts<Category>, Error> {
        match &self.labels {
            Labels::Categories(layouts) => Ok(layouts),
            Labels::Reals(_) => Err(Error::WrongScale {
                operation: "counting labels",
                needs: "a scale of categories",
                scale: self.scale.to_string(),
            }),
        }
    }

    /// Each item's raters and their categories.
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn by_item(&self) -> Result<Rows<'_, ItemId, RaterId, Category>, Error> {
        Ok(self.categories()?.by_item.rows())
    }

    /// Each rater's items and their categories. The first call sorts them, in linear time.
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn by_rater(&self) -> Result<Rows<'_, RaterId, ItemId, Category>, Error> {
        Ok(self.categories()?.by_rater(self.raters.len()))
    }

    /// Each item's raters and their labels as numbers.
    ///
    /// # Errors
    /// On a nominal scale.
    pub fn values_by_item(&self) -> Result<Rows<'_, ItemId, RaterId, f64>, Error> {
        match &self.labels {
            Labels::Categories(_) => self.numbers(self.by_item()?, &self.numbers[0]),
            Labels::Reals(layouts) => Ok(layouts.by_item.rows()),
        }
    }

    /// Each rater's items and their labels as numbers.
    ///
    /// # Errors
    /// On a nominal scale.
    pub fn values_by_rater(&self) -> Result<Rows<'_, RaterId, ItemId, f64>, Error> {
        match &self.labels {
            Labels::Categories(_) => self.numbers(self.by_rater()?, &self.numbers[1]),
            Labels::Reals(layouts) => Ok(layouts.by_rater(self.raters.len())),
        }
    }

    fn numbers<'a, K: Id, I: Id>(
        &self,
        rows: Rows<'a, K, I, Category>,
        cache: &'a OnceLock<Vec<f64>>,
    ) -> Result<Rows<'a, K, I, f64>, Error> {
        self.scale.require_order("taking labels as numbers")?;
        let values = self.scale.values();
        let numbers =
            cache.get_or_init(|| rows.labels().iter().map(|c| values[c.index()]).collect());
        Ok(Rows::new(rows.starts(), rows.ids(), numbers))
    }

    /// The mean rating of each item, by [`ItemId::index`].
    ///
    /// # Errors
    /// On a nominal scale.
    pub fn item_means(&self) -> Result<Vec<f64>, Error> {
        fn means<V: Value>(layouts: &Layouts<V>, number: impl Fn(&V) -> f64) -> Vec<f64> {
            let rows = layouts.by_item.rows::<ItemId>().iter();
            rows.map(|row| row.labels.iter().map(&number).sum::<f64>() / row.len() as f64)
                .collect()
        }
        self.scale.require_order("a mean")?;
        let values = self.scale.values();
        Ok(match &self.labels {
            Labels::Categories(layouts) => means(layouts, |category| values[category.index()]),
            Labels::Reals(layouts) => means(layouts, |&value| value),
        })
    }

    /// How often each category was given, by [`Category::index`].
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn category_totals(&self) -> Result<Vec<u64>, Error> {
        let mut totals = vec![0; self.scale.category_count()];
        self.by_item()?
            .labels()
            .iter()
            .for_each(|category| totals[category.index()] += 1);
        Ok(totals)
    }

    /// The table of two raters over the items that both rated.
    ///
    /// # Errors
    /// On a continuous scale, or if the table has no such rater.
    pub fn contingency(&self, first: RaterId, second: RaterId) -> Result<Contingency, Error> {
        self.raters.check(first)?;
        self.raters.check(second)?;
        let mut table = Contingency::new(&self.scale)?;
        let rows = self.by_rater()?;
        let others = rows.row(second);
        for (item, label) in rows.row(first).iter() {
            if let Some(other) = others.get(item) {
                table.add(label, other)?;
            }
        }
        Ok(table)
    }

    /// The ratings for which `keep` holds: a subset by items, by raters or by both.
    ///
    /// Items and raters that are left without a rating go, so the new table has ids of its own.
    /// Names, and their order, carry over.
    #[must_use]
    pub fn filter(&self, keep: impl FnMut(ItemId, RaterId) -> bool) -> Self {
        match &self.labels {
            Labels::Categories(layouts) => self.subset(&layouts.by_item, keep),
            Labels::Reals(layouts) => self.subset(&layouts.by_item, keep),
        }
    }

    fn subset<V: Value>(
        &self,
        by_item: &Sparse<RaterId, V>,
        mut keep: impl FnMut(ItemId, RaterId) -> bool,
    ) -> Self {
        let kept = by_item
            .entries()
            .filter(|&(item, rater, _)| keep(item, rater));
        let (mut keys, mut ids, labels): (Vec<_>, Vec<_>, Vec<_>) = kept.collect();
        let (items, raters) = (self.items.used_by(&mut keys), self.raters.used_by(&mut ids));
        let labels = V::store(Sparse::group(
            items.len(),
            Grouping::Keys(keys),
            ids,
            labels,
        ));
        Self::new(&self.scale, items, raters, labels)
    }
}
