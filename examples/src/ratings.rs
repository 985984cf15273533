//! Reads ratings: a row for each rating, or a column for each rater.

use std::str::FromStr;

use anyhow::{Result, bail};
use kappa_agreement::{Ratings, RatingsBuilder, Scale};

use crate::program::note;
use crate::table::{Column, Row, Table, error_at};

/// The names of a ratings file's three columns. As text: `item,worker,label`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RatingColumns {
    /// What was rated.
    pub item: String,
    /// Who rated it.
    pub worker: String,
    /// The rating.
    pub label: String,
}

impl Default for RatingColumns {
    fn default() -> Self {
        Self {
            item: "item".into(),
            worker: "worker".into(),
            label: "label".into(),
        }
    }
}

impl FromStr for RatingColumns {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [item, worker, label] if item != worker && item != label && worker != label => {
                Ok(Self {
                    item: item.into(),
                    worker: worker.into(),
                    label: label.into(),
                })
            }
            _ => bail!(
                "name three different columns: the item's, the rater's and the label's, as in `item,worker,label`"
            ),
        }
    }
}

/// Reads a table that has a row for each rating. A row with an empty label is no rating.
pub fn read_ratings(table: &Table, scale: &Scale, columns: &RatingColumns) -> Result<Ratings> {
    read_ratings_of(table, scale, columns, |_| Ok(()))
}

/// As [`read_ratings`], and stops at the first rating of an item that `check_item` refuses.
pub fn read_ratings_of(
    table: &Table,
    scale: &Scale,
    columns: &RatingColumns,
    mut check_item: impl FnMut(&str) -> Result<()>,
) -> Result<Ratings> {
    let mut rows = table.rows(&[&columns.item, &columns.worker, &columns.label])?;
    let item = rows.column(&columns.item)?;
    let worker = rows.column(&columns.worker)?;
    let label = rows.column(&columns.label)?;
    let mut builder = RatingsBuilder::new(scale);
    // An item's ratings usually stand together.
    let mut checked = String::new();
    while let Some(row) = rows.next_row()? {
        if has_label(&row, label, scale) {
            let item = row.id(item)?;
            if item != checked {
                check_item(&item).map_err(|error| row.error(error))?;
                (*item).clone_into(&mut checked);
            }
            push(&mut builder, &row, &item, &row.id(worker)?, label)?;
        }
    }
    finish(builder.build()?, table)
}

/// Reads a table that has a row for each item and a column for each rater. The items are in the
/// column named `item_column`, or without one in the first column.
pub fn read_wide_ratings(table: &Table, scale: &Scale, item_column: &str) -> Result<Ratings> {
    read_wide_ratings_of(table, scale, item_column, |_| Ok(()))
}

/// As [`read_wide_ratings`], and stops at the first rated item that `check_item` refuses.
pub fn read_wide_ratings_of(
    table: &Table,
    scale: &Scale,
    item_column: &str,
    mut check_item: impl FnMut(&str) -> Result<()>,
) -> Result<Ratings> {
    let mut rows = table.rows(&[item_column]).or_else(|_| table.rows(&[]))?;
    let named_item = rows.optional(item_column)?;
    let mut raters = rows.all_columns();
    let header_line = rows.header_line();
    let header_error = |cause: &str| error_at(table.name(), header_line, cause);
    if raters.len() < 2 {
        bail!(header_error(
            "a wide table needs a column of items and a column for each rater"
        ));
    }
    let item = named_item.unwrap_or(raters[0].0);
    raters.retain(|(column, _)| *column != item);
    let mut names: Vec<&str> = raters.iter().map(|(_, name)| name.as_str()).collect();
    names.sort_unstable();
    if let Some(pair) = names
        .windows(2)
        .find(|pair| pair[0] == pair[1] && !pair[0].is_empty())
    {
        bail!(header_error(&format!(
            "two raters' columns are named `{}`",
            pair[0]
        )));
    }

    let mut builder = RatingsBuilder::new(scale);
    let mut summary = Summary(vec![(0.0, 0.0); raters.len()]);
    let (mut item_rows, mut items_are_labels) = (0, named_item.is_none());
    while let Some(row) = rows.next_row()? {
        let id = row.id(item)?;
        items_are_labels = items_are_labels && scale.label(&id).is_ok();
        if summary.is_of(&row, &id, &raters) {
            bail!(row.error(format_args!(
                "`{id}` sums up the rows above it, and is no item; remove the row"
            )));
        }
        let mut is_rated = false;
        for (column, rater) in raters
            .iter()
            .filter(|(column, _)| has_label(&row, *column, scale))
        {
            if rater.is_empty() {
                bail!(row.error("a rating stands in a column that has no rater's name above it"));
            }
            push(&mut builder, &row, &id, rater, *column)?;
            is_rated = true;
        }
        if is_rated {
            check_item(&id).map_err(|error| row.error(error))?;
            item_rows += 1;
        }
    }
    let ratings = builder.build()?;
    if items_are_labels && ratings.items().len() < item_rows {
        bail!(header_error(&format!(
            "the first column looks like a rater's, not like items; add a column named `{item_column}`"
        )));
    }
    finish(ratings, table)
}

/// The sum and the count of the numbers in each rater's column so far.
struct Summary(Vec<(f64, f64)>);

impl Summary {
    const NAMES: [&str; 7] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "avg",
    ];

    /// Whether a row holds the sums or the means of those above it; if not, it is counted in. Its
    /// name alone cannot tell, since *total* may be a word that was rated.
    fn is_of(&mut self, row: &Row, id: &str, raters: &[(Column, String)]) -> bool {
        let number = |(column, _): &(Column, String)| {
            (!row.is_missing(*column)).then(|| row.number(*column).ok())?
        };
        if Self::NAMES.iter().any(|name| id.eq_ignore_ascii_case(name)) {
            let fits = |(rater, &(sum, count)): (_, &(f64, f64))| {
                let is_near = |expected: f64| {
                    number(rater).is_some_and(|found| (found - expected).abs() <= 0.05)
                };
                count >= 2.0 && (is_near(sum) || is_near(sum / count))
            };
            if raters.iter().zip(&self.0).all(fits) {
                return true;
            }
        }
        for (rater, (sum, count)) in raters.iter().zip(&mut self.0) {
            if let Some(number) = number(rater) {
                (*sum, *count) = (*sum + number, *count + 1.0);
            }
        }
        false
    }
}

/// Whether a cell holds a label. `NA` does only if the scale declares it.
pub fn has_label(row: &Row, column: Column, scale: &Scale) -> bool {
    !row.is_missing(column) || scale.label(row.text(column)).is_ok()
}

fn push(
    builder: &mut RatingsBuilder,
    row: &Row,
    item: &str,
    rater: &str,
    label: Column,
) -> Result<()> {
    let text = row.name(label);
    let Err(error) = builder.push(item, rater, &text) else {
        return Ok(());
    };
    if text.contains(',') && builder.push_value(item, rater, row.number(label)?).is_ok() {
        return Ok(());
    }
    Err(row.error_in(
        label,
        format_args!("{error}; --scale declares another scale"),
    ))
}

fn finish(ratings: Ratings, table: &Table) -> Result<Ratings> {
    if ratings.is_empty() {
        bail!("{} holds no ratings", table.name());
    }
    if let conflicts @ [first, ..] = &ratings.repeats().conflicts[..] {
        note(format_args!(
            "{}: raters gave an item different labels {} time(s), as `{}` did for `{}` ({}); each counts once, with the rater's typical label",
            table.name(),
            conflicts.len(),
            first.rater,
            first.item,
            first.labels.join(", "),
        ));
    }
    Ok(ratings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale() -> Scale {
        Scale::integers(1, 4).unwrap()
    }

    fn long(text: &str) -> Result<Ratings> {
        read_ratings(
            &Table::from_text("r.csv", text),
            &scale(),
            &RatingColumns::default(),
        )
    }

    fn wide(text: &str) -> Result<Ratings> {
        read_wide_ratings(&Table::from_text("r.csv", text), &scale(), "item")
    }

    #[test]
    fn long_and_wide_tables_give_the_same_ratings() {
        let expected = Ratings::from_rows(
            &scale(),
            [("a", "x", "3"), ("a", "y", "1"), ("b", "y", "4")],
        )
        .unwrap();
        assert_eq!(
            long("item;worker;label\na;x;3,0\na;y;1.0\nb;x;\nb;y;4\nc;x;NA\n").unwrap(),
            expected
        );
        assert_eq!(wide("Study 1\nword,x,y\na,3,1\nb,,4\n").unwrap(), expected);
        assert_eq!(wide("item,x\na,1\nb,1\ntotal,4\n").unwrap().len(), 3);
        assert_eq!(wide("y,Item,x,\n1,a,3,\n4,b,NA,\n").unwrap(), expected);
    }

    #[test]
    fn bad_tables_are_refused_with_the_cause() {
        for (result, message) in [
            (
                long("item,worker,label\na,x,1\na,y,5\n"),
                "r.csv, line 3: column `label`: `5` is not on the scale",
            ),
            (long("item,worker,label\na,x,\n"), "holds no ratings"),
            (
                wide("item,x,x\na,1,2\n"),
                "two raters' columns are named `x`",
            ),
            (
                wide("item,x,y\na,1,2\nb,2,2\nTotal,3,4\n"),
                "line 4: `Total` sums up the rows above",
            ),
            (wide("x,y,z\n1,1,2\n1,2,2\n"), "looks like a rater's"),
        ] {
            let error = result.unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
