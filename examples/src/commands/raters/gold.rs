//! Reads the known answers of some items.

use anyhow::{Result, bail};
use kappa_agreement::Ratings;
use workerrank::Gold;

use crate::program::note;
use crate::ratings::{RatingColumns, has_label};
use crate::table::Table;

/// Reads a table with the columns `item` and `label`, or those that the ratings have. Answers for
/// items that nobody rated are passed over with a note.
pub fn read_gold<'a>(
    table: &Table,
    ratings: &'a Ratings,
    columns: &RatingColumns,
) -> Result<Gold<'a>> {
    let own = [columns.item.as_str(), columns.label.as_str()];
    let names = if table.rows(&own).is_ok() {
        own
    } else {
        ["item", "label"]
    };
    let mut rows = table.rows(&names)?;
    let (item, label) = (rows.column(names[0])?, rows.column(names[1])?);
    let (scale, mut gold, mut unrated) = (ratings.scale(), Gold::new(ratings), Vec::new());
    while let Some(row) = rows.next_row()? {
        if !has_label(&row, label, scale) {
            continue;
        }
        let answer = match scale.label(&row.name(label)) {
            Err(_) if row.text(label).contains(',') => scale.label_of(row.number(label)?),
            answer => answer,
        };
        let answer = answer.map_err(|error| row.error_in(label, error))?;
        let name = row.id(item)?;
        match ratings.items().find(&name) {
            Some(id) => gold.insert(id, answer).map_err(|error| row.error(error))?,
            None => unrated.push(name.to_string()),
        }
    }
    if gold.answers().next().is_none() {
        let example = unrated.first().zip(ratings.items().names().next());
        let hint = example.map_or(String::new(), |(ours, theirs)| {
            format!("; it has ids such as `{ours}`, and the ratings such as `{theirs}`")
        });
        bail!(
            "{} has no answer for any item that was rated{hint}",
            table.name()
        );
    }
    if let Some(first) = unrated.first() {
        note(format_args!(
            "{}: {} answer(s) are for items that nobody rated, such as `{first}`",
            table.name(),
            unrated.len()
        ));
    }
    Ok(gold)
}
