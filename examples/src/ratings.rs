//! Reads ratings: a row for each rating, or a column for each rater.

#[cfg(test)]
mod tests;
mod wide;

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use kappa_agreement::{Ratings, RatingsBuilder, Scale};

use crate::names::{check_table, look_alike};
use crate::program::note;
use crate::table::{Column, Row, Rows, Table, same_name};
pub use wide::{NAME_THE_RATERS, WideTable};

/// Refuses an item that is not among the words.
pub type CheckItem<'a> = &'a dyn Fn(&str) -> Result<()>;

/// `--wide`, `--raters` and `--distinct-raters`. The argument that names the table must be in the
/// group `table`.
#[derive(Debug, Clone, Default, Args)]
pub struct RaterOptions {
    /// The ratings have a row for each item and a column for each rater. Without --raters, this lists
    /// the columns
    #[arg(long, requires = "table")]
    pub wide: bool,
    /// The raters' columns in such a table, or `all` for all but those of a words table
    #[arg(long, value_name = "A,B,C|all", requires = "table")]
    pub raters: Vec<String>,
    /// Names that differ only in case, letter width or a final full stop are different raters
    #[arg(long, requires = "table")]
    pub distinct_raters: bool,
}

impl RaterOptions {
    /// Whether the table has a column for each rater.
    pub fn is_wide(&self) -> bool {
        self.wide || !self.raters.is_empty()
    }

    /// Whether `--raters` is `all`.
    pub fn takes_all(&self) -> bool {
        matches!(&self.raters[..], [only] if only.eq_ignore_ascii_case("all"))
    }

    /// Reads the ratings, and stops at the first rated item that `check_item` refuses.
    pub fn read(
        &self,
        table: &Table,
        scale: &Scale,
        columns: &RatingColumns,
        check_item: Option<CheckItem>,
    ) -> Result<Ratings> {
        let ratings = match self.is_wide() {
            true => wide::read(table, scale, columns, self, check_item)?,
            false => read_long(table, scale, columns, check_item)?,
        };
        if !self.is_wide() && !self.distinct_raters {
            check_spellings(&ratings, table, columns)?;
        }
        finish(ratings, table)
    }
}

/// The names of a ratings file's three columns. As text: `item,worker,label`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RatingColumns {
    /// What was rated.
    pub item: String,
    /// Who rated it.
    pub worker: String,
    /// The rating.
    pub label: String,
    /// A column that has another use, and so is no rater's in a wide table.
    pub other: Option<String>,
}

impl Default for RatingColumns {
    fn default() -> Self {
        Self {
            item: "item".into(),
            worker: "worker".into(),
            label: "label".into(),
            other: None,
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
                    other: None,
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
    RaterOptions::default().read(table, scale, columns, None)
}

/// The rows of a table that has one for each rating.
pub fn long_rows<'t>(table: &'t Table, columns: &RatingColumns) -> Result<Rows<'t>> {
    let rows = table.rows(&[&columns.item, &columns.worker, &columns.label]);
    rows.map_err(|error| {
        let has = |name: &str| table.rows(&[name]).is_ok();
        let has_columns = table.rows(&[]).is_ok();
        match has_columns && !has(&columns.worker) && !has(&columns.label) {
            true => match wide::choices(table, columns) {
                Ok(choices) => {
                    anyhow!("{error}. If the table has a column for each rater, {choices}")
                }
                Err(_) => error,
            },
            false => error,
        }
    })
}

fn read_long(
    table: &Table,
    scale: &Scale,
    columns: &RatingColumns,
    check_item: Option<CheckItem>,
) -> Result<Ratings> {
    let mut rows = long_rows(table, columns)?;
    if rows.optional("speaker")?.is_some() && !same_name(&columns.worker, "speaker") {
        check_table(rows, Some(&columns.item))?;
    }
    let mut rows = long_rows(table, columns)?;
    let item = rows.column(&columns.item)?;
    let worker = rows.column(&columns.worker)?;
    let label = rows.column(&columns.label)?;
    let mut builder = RatingsBuilder::new(scale);
    // An item's ratings usually stand together.
    let mut checked = String::new();
    while let Some(row) = rows.next_row()? {
        if has_label(&row, label, scale) {
            let item = row.id(item)?;
            if let Some(check_item) = check_item.filter(|_| item != checked) {
                check_item(&item).map_err(|error| row.error(error))?;
                (*item).clone_into(&mut checked);
            }
            push(&mut builder, &row, &item, &row.id(worker)?, label, scale)?;
        }
    }
    Ok(builder.build()?)
}

/// Refuses two spellings of one rater's name. Only then is the table read again, for their lines.
fn check_spellings(ratings: &Ratings, table: &Table, columns: &RatingColumns) -> Result<()> {
    let Some((one, other)) = look_alike(ratings.raters().names(), |name| name) else {
        return Ok(());
    };
    let mut rows = long_rows(table, columns)?;
    let worker = rows.column(&columns.worker)?;
    let mut first: Option<(String, usize)> = None;
    while let Some(row) = rows.next_row()? {
        let name = row.name(worker);
        match &first {
            _ if name != one && name != other => {}
            None => first = Some((name.into_owned(), row.line())),
            Some((first, _)) if *first == name => {}
            Some((first, line)) => {
                bail!(row.error(two_spellings(
                    &name,
                    format_args!("`{first:.60}` on line {line}")
                )))
            }
        }
    }
    Err(rows.error(two_spellings(&other, format_args!("`{one:.60}`"))))
}

fn two_spellings(name: &str, other: impl Display) -> String {
    format!(
        "the rater `{name:.60}` looks like {other}; spell them alike, or pass --distinct-raters if they are two raters"
    )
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
    scale: &Scale,
) -> Result<()> {
    let text = row.name(label);
    let Err(error) = builder.push(item, rater, &text) else {
        return Ok(());
    };
    let number = row.number(label);
    match number {
        Ok(number) if text.contains(',') && builder.push_value(item, rater, number).is_ok() => {
            Ok(())
        }
        // Such as a comma that may mark thousands.
        Err(error) if text.contains(',') && text.replace(',', ".").parse::<f64>().is_ok() => {
            Err(error)
        }
        _ => Err(row.error_in(
            label,
            format_args!("{error}; {}", remedy(scale, number.ok())),
        )),
    }
}

/// What to do about a label that is not on the scale.
fn remedy(scale: &Scale, number: Option<f64>) -> String {
    let is_numeric = scale.names().iter().all(|name| name.parse::<f64>().is_ok());
    let has_steps = is_numeric && scale.is_ordered() && !scale.is_continuous();
    let (low, high) = scale.bounds();
    let wider = number
        .filter(|number| has_steps && number.fract() != 0.0)
        .and_then(|n| Scale::continuous_between(low.min(n.floor()), high.max(n.ceil())).ok());
    match wider {
        Some(wider) => format!("to allow ratings between the grades, pass --scale {wider}"),
        None => "--scale declares another scale".into(),
    }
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
