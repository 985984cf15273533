//! The ratings as a few classes, whatever their scale.

use std::borrow::Cow;

use kappa_agreement::{Ratings, Scale};

use crate::Error;

/// An ordered scale with more grades than this is cut into bands, as a continuous one is.
const MAX_GRADES: usize = 15;
const BANDS: usize = 9;

/// A table on the scale that raters are modelled on. It has the ids of the table that it came from.
pub(crate) struct Classes<'a> {
    pub table: Cow<'a, Ratings>,
    /// The least value of each band but the first; `None` if the classes are the categories.
    cuts: Option<Vec<f64>>,
}

impl<'a> Classes<'a> {
    /// Bands hold about equal numbers of the ratings of the `judged` items.
    pub fn new(ratings: &'a Ratings, judged: &[bool]) -> Result<Self, Error> {
        let scale = ratings.scale();
        let is_fine = scale.is_continuous() || scale.category_count() > MAX_GRADES;
        if !(is_fine && scale.is_ordered()) {
            let table = Cow::Borrowed(ratings);
            return Ok(Self { table, cuts: None });
        }
        let rows = ratings.values_by_item()?;
        let mut values: Vec<f64> = (rows.iter().zip(judged))
            .filter(|(_, judged)| **judged)
            .flat_map(|(row, _)| row.labels.iter().copied())
            .collect();
        values.sort_unstable_by(f64::total_cmp);
        let cuts = cuts(&values);

        let items: Vec<u32> = (rows.iter().zip(0..))
            .flat_map(|(row, item)| std::iter::repeat_n(item, row.len()))
            .collect();
        let raters: Vec<u32> = rows.ids().iter().map(|id| id.index() as u32).collect();
        let bands: Vec<u8> = (rows.labels().iter().map(|&v| band(&cuts, v) as u8)).collect();
        let scale = Scale::integers(0, cuts.len().max(1) as i32)?;
        Ok(Self {
            table: Cow::Owned(Ratings::from_arrays(&scale, &items, &raters, &bands)?),
            cuts: Some(cuts),
        })
    }

    pub fn count(&self) -> usize {
        self.table.scale().category_count()
    }

    pub fn are_bands(&self) -> bool {
        self.cuts.is_some()
    }

    /// The class of a number on the original scale.
    pub fn of(&self, value: f64) -> usize {
        match &self.cuts {
            Some(cuts) => band(cuts, value),
            None => (self.table.scale().nearest(value)).map_or(0, |category| category.index()),
        }
    }
}

/// Each band takes an equal share of the values that are left, and all the ties of its last one.
fn cuts(mut sorted: &[f64]) -> Vec<f64> {
    let mut cuts = Vec::new();
    for bands_left in (2..=BANDS).rev() {
        let Some(&last) = sorted.get(sorted.len().saturating_sub(1) / bands_left) else {
            break;
        };
        let mut end = sorted.partition_point(|&value| value <= last);
        if end == sorted.len() {
            // The top value is common: what lies below it still needs a band of its own.
            end = sorted.partition_point(|&value| value < last);
        }
        if end == 0 {
            break;
        }
        sorted = &sorted[end..];
        cuts.push(sorted[0]);
    }
    cuts
}

fn band(cuts: &[f64], value: f64) -> usize {
    cuts.partition_point(|&cut| cut <= value)
}
