//! A table as stored data.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::build::{Columns, LabelColumn};
use super::ids::Names;
use super::{Id, Ids, ItemId, Labels, RaterId, Ratings, RepeatPolicy, Repeats};
use crate::{Error, Scale};

#[derive(Serialize, Deserialize)]
struct Stored {
    scale: Scale,
    items: Names,
    raters: Names,
    /// Positions in `items` and `raters`, and the label's number.
    ratings: Vec<(ItemId, RaterId, f64)>,
    repeats: Repeats,
}

impl Serialize for Ratings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.scale.values();
        let ratings = match &self.labels {
            Labels::Reals(layouts) => layouts.by_item.entries().collect(),
            Labels::Categories(layouts) => {
                let entries = layouts.by_item.entries();
                entries
                    .map(|(item, rater, label)| (item, rater, values[label.index()]))
                    .collect()
            }
        };
        let (items, raters) = (self.items.stored(), self.raters.stored());
        let (scale, repeats) = (self.scale.clone(), self.repeats.clone());
        Stored {
            scale,
            items,
            raters,
            ratings,
            repeats,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ratings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Stored::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn restore(stored: Stored) -> Result<Ratings, Error> {
    let (items, raters, values): (_, _, Vec<f64>) = stored.ratings.into_iter().collect();
    let columns = Columns::new(column(stored.items, items)?, column(stored.raters, raters)?);
    let labels = LabelColumn::of_values(&stored.scale, &values)?;
    let ratings = columns.with_labels(&stored.scale, labels, RepeatPolicy::Reject)?;
    Ok(Ratings {
        repeats: stored.repeats,
        ..ratings
    })
}

fn column<I: Id>(names: Names, mut column: Vec<I>) -> Result<(Ids<I>, Vec<I>), Error> {
    super::build::check_count(column.len())?;
    let ids = Ids::restore(names)?;
    column.iter().try_for_each(|&id| ids.check(id))?;
    Ok((ids.used_by(&mut column), column))
}
