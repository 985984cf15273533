//! Reads a table that has a row for each item and a column for each rater.

use anyhow::{Result, bail};
use kappa_agreement::{Ratings, RatingsBuilder, Scale};

use super::summary::{SummaryColumns, SummaryRows, is_summary_name};
use super::{CheckItem, RaterOptions, RatingColumns, has_label, push, two_spellings};
use crate::names::look_alike;
use crate::program::note;
use crate::table::{Column, Row, Rows, Table, same_name};

/// The columns of a words table, which are no raters'.
const WORD_COLUMNS: [&str; 13] = [
    "item",
    "speaker",
    "utterance",
    "word",
    "canonical",
    "heard",
    "split",
    "l1",
    "detected",
    "phone_scores",
    "phone_times",
    "phone_ratings",
    "utterance_rating",
];

/// Columns that show a table to have a row for each rating.
const WHO_RATED: [&str; 5] = ["worker", "rater", "annotator", "judge", "listener"];

/// Summaries stand in at most this many rows at the foot of a table.
const FOOT_ROWS: usize = 3;

/// A note names at most this many raters.
const SHOWN_RATERS: usize = 50;

/// What to do about a column that was wrongly taken for a rater's.
pub const NAME_THE_RATERS: &str = "name the raters' columns with --raters A,B,C";

/// A wide table's rows, and what its columns are.
#[derive(Debug)]
pub struct WideTable<'t> {
    /// The rows below the header.
    pub rows: Rows<'t>,
    /// The raters' columns, with their names.
    pub raters: Vec<(Column, String)>,
    item: Column,
    item_is_named: bool,
    /// Whether the table says more about an item than its id, such as who spoke.
    describes_items: bool,
}

impl<'t> WideTable<'t> {
    /// Items are in the column that `columns` names, or else in the first. Raters are in those that
    /// `--raters` names, or else in all that have no other use.
    pub fn new(table: &'t Table, columns: &RatingColumns, options: &RaterOptions) -> Result<Self> {
        let mut rows = table.rows(&[&columns.item]).or_else(|_| table.rows(&[]))?;
        let named_item = rows.optional(&columns.item)?;
        let mut raters = rows.all_columns();
        if raters.len() < 2 {
            bail!(rows.error("a wide table needs a column of items and a column for each rater"));
        }
        let item = named_item.unwrap_or(raters[0].0);
        raters.retain(|(column, _)| *column != item);
        let is_about_words = |name: &str| {
            let mut known = WORD_COLUMNS.into_iter().chain(columns.other.as_deref());
            known.any(|known| same_name(name, known))
        };
        let describes_items = raters.iter().any(|(_, name)| is_about_words(name));
        if options.raters.is_empty() {
            raters.retain(|(_, name)| !is_about_words(name));
            check_is_wide(&rows, &raters)?;
        } else {
            raters = named(&mut rows, &raters, &options.raters)?;
        }
        let mut names = Vec::from_iter(raters.iter().map(|(_, name)| name.as_str()));
        names.retain(|name| !name.is_empty());
        if !options.distinct_raters {
            let alike = look_alike(&names, |name| name);
            if let Some((first, second)) = alike {
                bail!(rows.error(two_spellings(second, format_args!("`{first:.60}`"))));
            }
        }
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!(rows.error(format_args!("two raters' columns are named `{}`", pair[0])));
        }
        Ok(Self {
            rows,
            raters,
            item,
            item_is_named: named_item.is_some(),
            describes_items,
        })
    }
}

fn check_is_wide(rows: &Rows, raters: &[(Column, String)]) -> Result<()> {
    if raters.is_empty() {
        bail!(rows.error(
            "no column is a rater's; add a column for each rater, or give the ratings in a file of their own"
        ));
    }
    let says_who = |name: &str| WHO_RATED.iter().any(|known| same_name(name, known));
    match raters.iter().find(|(_, name)| says_who(name)) {
        Some((_, name)) if raters.len() > 1 => bail!(rows.error(format_args!(
            "column `{name}` suggests a row for each rating; give such ratings in a file with the columns \
             `item`, `worker` and `label` and without --wide, or else {NAME_THE_RATERS}"
        ))),
        _ => Ok(()),
    }
}

/// The columns that `--raters` names, from left to right.
fn named(
    rows: &mut Rows,
    all: &[(Column, String)],
    names: &[String],
) -> Result<Vec<(Column, String)>> {
    let mut chosen = vec![false; all.len()];
    for name in names.iter().map(|name| name.trim()) {
        if name.is_empty() {
            bail!("--raters holds an empty name; write it as A,B,C");
        }
        let mut exact = (0..all.len()).filter(|&place| all[place].1 == name);
        let place = match (exact.next(), exact.next()) {
            (Some(place), None) => Some(place),
            _ => {
                let column = rows.column(name).map_err(|e| e.context("--raters"))?;
                all.iter().position(|(other, _)| *other == column)
            }
        };
        match place {
            Some(place) => chosen[place] = true,
            None => bail!(rows.error(format_args!(
                "--raters names `{name}`, which is taken for the items' column; add a column named `item`"
            ))),
        }
    }
    let chosen = all.iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen);
    Ok(chosen.map(|(column, _)| column.clone()).collect())
}

pub(super) fn read(
    table: &Table,
    scale: &Scale,
    columns: &RatingColumns,
    options: &RaterOptions,
    check_item: Option<CheckItem>,
) -> Result<Ratings> {
    let WideTable {
        mut rows,
        raters,
        item,
        item_is_named,
        describes_items,
    } = WideTable::new(table, columns, options)?;
    let canonical = rows.optional("canonical")?;
    let are_guessed = options.raters.is_empty();
    let has_summary_name = Vec::from_iter(
        (raters.iter()).map(|(_, name)| are_guessed && raters.len() > 1 && is_summary_name(name)),
    );

    let mut builder = RatingsBuilder::new(scale);
    let mut summary_rows = SummaryRows::new(raters.len());
    let mut summary_columns = SummaryColumns::new(if are_guessed { raters.len() } else { 0 });
    let (mut numbers, mut is_used) = (Vec::new(), vec![false; raters.len()]);
    let (mut item_rows, mut items_are_labels) = (0, !item_is_named);
    // A row that is refused if fewer than so many rated rows follow it.
    let mut doubt: Option<(usize, anyhow::Error)> = None;
    while let Some(row) = rows.next_row()? {
        let id = row.id(item)?;
        items_are_labels = items_are_labels && scale.label(&id).is_ok();
        numbers.clear();
        numbers.extend(raters.iter().map(|(column, _)| number_in(&row, *column)));
        // *Total* may be a word that was rated. Where it has phones, it is.
        let is_word = check_item.map_or_else(
            || canonical.is_some_and(|column| !row.is_missing(column)),
            |check| check(&id).is_ok(),
        );
        let is_named = !is_word && is_summary_name(&id);
        let fits = !is_word && summary_rows.fits(&numbers, is_named);
        if is_named && (fits || canonical.is_some()) {
            bail!(row.error(format_args!(
                "`{id:.60}` sums up the rows above it, and is no item; remove the row"
            )));
        }
        let may_be_summary = || {
            row.error(format_args!(
                "`{id:.60}` looks like a summary of the other rows; remove the row or, if it is an item, \
                 move it to the middle of the table"
            ))
        };
        let mut is_rated = false;
        for (place, (column, rater)) in raters.iter().enumerate() {
            if numbers[place].is_none() && !has_label(&row, *column, scale) {
                continue;
            }
            if rater.is_empty() {
                bail!(row.error(format_args!(
                    "a rating stands in a column that has no rater's name above it; name it, or {NAME_THE_RATERS}"
                )));
            }
            if has_summary_name[place] {
                let cause = format!(
                    "by its name it sums up other columns, and is no rater's; {NAME_THE_RATERS}"
                );
                bail!(row.error_in(*column, cause));
            }
            match push(&mut builder, &row, &id, rater, *column, scale) {
                Ok(()) => (is_rated, is_used[place]) = (true, true),
                Err(_) if is_named || fits => bail!(may_be_summary()),
                Err(error) if are_guessed => {
                    bail!("{error}. If `{rater:.60}` is no rater, {NAME_THE_RATERS}")
                }
                Err(error) => return Err(error),
            }
        }
        if !is_rated {
            continue;
        }
        if let (Some(check), false) = (check_item, is_word) {
            check(&id).map_err(|error| row.error(error))?;
        }
        if is_named && item_rows == 0 {
            bail!(may_be_summary());
        }
        item_rows += 1;
        if is_named || fits {
            doubt = Some((item_rows + FOOT_ROWS, may_be_summary()));
        }
        summary_rows.add(&numbers);
        summary_columns.add(&numbers);
    }
    if let Some((_, error)) = doubt.filter(|(safe_from, _)| item_rows < *safe_from) {
        return Err(error);
    }
    if let Some((place, figure)) = summary_columns.found() {
        bail!(rows.error(format_args!(
            "column `{:.60}` is the {figure} of other columns in every row, so it may be no rater's; {NAME_THE_RATERS}",
            raters[place].1
        )));
    }
    let ratings = builder.build()?;
    if ratings.items().len() < item_rows {
        if items_are_labels {
            bail!(rows.error(format_args!(
                "the first column looks like a rater's, not like items; add a column named `{}`",
                columns.item
            )));
        }
        if describes_items {
            bail!(repeated_item(table, columns, options));
        }
    }
    let used = raters.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    let used = Vec::from_iter(used.map(|((_, name), _)| name.as_str()));
    if !used.is_empty() {
        note(format_args!("{}: {}", table.name(), taken(&used)));
    }
    Ok(ratings)
}

/// A cell's number. Other text is passed over without making an error of it, which is slow.
fn number_in(row: &Row, column: Column) -> Option<f64> {
    match *row.text(column).as_bytes() {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        [b'0'..=b'9' | b'-' | b'+' | b'.' | b',', ..] => row.number(column).ok(),
        _ => None,
    }
}

/// Names the first id that is on two rows, which may be two speakers' recordings of one word.
fn repeated_item(table: &Table, columns: &RatingColumns, options: &RaterOptions) -> anyhow::Error {
    let search = || {
        let WideTable { mut rows, item, .. } = WideTable::new(table, columns, options)?;
        let mut lines = rustc_hash::FxHashMap::default();
        while let Some(row) = rows.next_row()? {
            let id = row.id(item)?;
            if let Some(first) = lines.insert(id.to_string(), row.line()) {
                let cause = format!(
                    "the item `{id:.60}` is also on line {first}; give each row an id of its own, in a column named `{}`",
                    columns.item
                );
                return Ok(row.error_in(item, cause));
            }
        }
        Ok(rows.error("an item is on two rows"))
    };
    search().unwrap_or_else(|error| error)
}

/// Says which columns were taken as raters.
pub(super) fn taken(names: &[&str]) -> String {
    let shown =
        Vec::from_iter((names.iter().take(SHOWN_RATERS)).map(|name| format!("`{name:.60}`")));
    let more = match names.len() - shown.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("the columns taken as raters are {}{more}", shown.join(", "))
}
