//! Reads a table that has a row for each item and a column for each rater.

use anyhow::{Result, bail};
use kappa_agreement::{Ratings, RatingsBuilder, Scale};

use super::{CheckItem, RaterOptions, RatingColumns, has_label, push, two_spellings};
use crate::names::{folded, look_alike};
use crate::program::note;
use crate::table::{Column, Rows, Table, error_at, same_name};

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

/// What people call the sums and means that they add to a sheet.
const SUMMARIES: &str = "total totals subtotal sum mean average avg median mode min max minimum maximum count \
    sd std stdev variance overall majority consensus summe mittel mittelwert moyenne promedio 合计 平均";

/// Summaries stand in at most this many rows at the foot of a table.
const FOOT_ROWS: usize = 3;

/// A message names at most this many raters.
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
    /// Items are in the column that `columns` names, or else in the first. All the other columns are
    /// among `raters`.
    fn open(table: &'t Table, columns: &RatingColumns) -> Result<Self> {
        let mut rows = table.rows(&[&columns.item]).or_else(|_| table.rows(&[]))?;
        let named_item = rows.optional(&columns.item)?;
        let mut raters = rows.all_columns();
        if raters.len() < 2 {
            bail!(rows.error("a wide table needs a column of items and a column for each rater"));
        }
        if named_item.is_none() && says_who(&raters[0].1) {
            bail!(rows.error(format_args!(
                "column `{}` suggests a row for each rater; transpose the table, so that each rater has a column",
                raters[0].1
            )));
        }
        let item = named_item.unwrap_or(raters[0].0);
        raters.retain(|(column, _)| *column != item);
        Ok(Self {
            describes_items: raters.iter().any(|(_, name)| is_about_words(name, columns)),
            item_is_named: named_item.is_some(),
            rows,
            raters,
            item,
        })
    }

    /// Raters are in the columns that `--raters` names.
    pub fn new(table: &'t Table, columns: &RatingColumns, options: &RaterOptions) -> Result<Self> {
        let mut wide = Self::open(table, columns)?;
        if options.raters.is_empty() {
            let choices = choices(table, columns)?;
            bail!(
                wide.rows
                    .error(format_args!("say which columns are raters': {choices}"))
            );
        }
        match options.takes_all() {
            true => wide.keep_candidates(columns)?,
            false => wide.raters = named(&mut wide.rows, &wide.raters, &options.raters)?,
        }
        let Self { rows, raters, .. } = &wide;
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
        Ok(wide)
    }

    /// Leaves out the columns that have another use.
    fn keep_candidates(&mut self, columns: &RatingColumns) -> Result<()> {
        self.raters
            .retain(|(_, name)| !is_about_words(name, columns));
        match self.raters.iter().find(|(_, name)| says_who(name)) {
            None if self.raters.is_empty() => bail!(self.rows.error(
                "no column is a rater's; add a column for each rater, or give the ratings in a file of their own"
            )),
            Some((_, name)) if self.raters.len() > 1 => bail!(self.rows.error(format_args!(
                "column `{name}` suggests a row for each rating; give such ratings in a file with the columns \
                 `item`, `worker` and `label`, or else {NAME_THE_RATERS}"
            ))),
            _ => Ok(()),
        }
    }
}

fn is_about_words(name: &str, columns: &RatingColumns) -> bool {
    let mut known = WORD_COLUMNS.into_iter().chain(columns.other.as_deref());
    known.any(|known| same_name(name, known))
}

fn says_who(name: &str) -> bool {
    WHO_RATED.iter().any(|known| same_name(name, known))
}

/// Whether a word of the name says so, as in `Grand total:` or `mean_score`.
fn is_summary(name: &str) -> bool {
    let is_known = |word: &str| SUMMARIES.split(' ').any(|known| known == word);
    folded(name)
        .split(|c: char| !c.is_alphanumeric())
        .any(is_known)
}

/// The columns that may be raters', as an option to paste into a shell.
pub(super) fn choices(table: &Table, columns: &RatingColumns) -> Result<String> {
    let mut wide = WideTable::open(table, columns)?;
    wide.keep_candidates(columns)?;
    let names = wide
        .raters
        .iter()
        .map(|(_, name)| name)
        .filter(|name| !name.is_empty());
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(names.clone().take(SHOWN_RATERS))?;
    let list = String::from_utf8(writer.into_inner()?)?;
    let list = match list.trim_end() {
        list if list
            .chars()
            .all(|c| c.is_alphanumeric() || ",._-".contains(c)) =>
        {
            list.into()
        }
        list => format!("'{}'", list.replace('\'', r"'\''")),
    };
    let more = if names.count() > SHOWN_RATERS {
        ",…"
    } else {
        ""
    };
    Ok(format!(
        "pass --raters {list}{more} without any that is no rater, or --raters all"
    ))
}

/// The columns that `--raters` names, from left to right.
fn named(
    rows: &mut Rows,
    all: &[(Column, String)],
    names: &[String],
) -> Result<Vec<(Column, String)>> {
    let mut chosen = vec![false; all.len()];
    let lines = names.join("\n");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .has_headers(false)
        .flexible(true)
        .from_reader(lines.as_bytes());
    let lists: Vec<_> = reader.into_records().collect::<Result<_, _>>()?;
    for name in lists.iter().flatten().map(str::trim) {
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
    let takes_all = options.takes_all();
    let mut builder = RatingsBuilder::new(scale);
    let mut is_used = vec![false; raters.len()];
    let (mut item_rows, mut items_are_labels) = (0, !item_is_named);
    // The ids and lines of the last rated rows that are no words.
    let mut foot: [(String, usize); FOOT_ROWS] = Default::default();
    let summary = |id: &str, line| {
        let cause = format!(
            "`{id:.60}` looks like a summary of the other rows; remove the row or, if it is an item, \
             move it to the middle of the table"
        );
        error_at(table.name(), line, cause)
    };
    while let Some(row) = rows.next_row()? {
        let id = row.id(item)?;
        items_are_labels = items_are_labels && scale.label(&id).is_ok();
        // *Total* may be a word that was rated. Where it has phones, it is.
        let is_word = check_item.map_or_else(
            || canonical.is_some_and(|column| !row.is_missing(column)),
            |check| check(&id).is_ok(),
        );
        let is_named = || !is_word && is_summary(&id);
        let mut is_rated = false;
        for (place, (column, rater)) in raters.iter().enumerate() {
            if !has_label(&row, *column, scale) {
                continue;
            }
            if rater.is_empty() {
                bail!(row.error(format_args!(
                    "a rating stands in a column that has no rater's name above it; name it, or {NAME_THE_RATERS}"
                )));
            }
            if takes_all && !is_used[place] && raters.len() > 1 && is_summary(rater) {
                let cause = format!("by its name it sums up other columns; {NAME_THE_RATERS}");
                bail!(row.error_in(*column, cause));
            }
            match push(&mut builder, &row, &id, rater, *column, scale) {
                Ok(()) => (is_rated, is_used[place]) = (true, true),
                Err(_) if is_named() => bail!(summary(&id, row.line())),
                Err(error) if takes_all => {
                    bail!("{error}. If `{rater:.60}` is no rater, {NAME_THE_RATERS}")
                }
                Err(error) => return Err(error),
            }
        }
        if !is_rated {
            continue;
        }
        if (item_rows == 0 || canonical.is_some()) && is_named() {
            bail!(summary(&id, row.line()));
        }
        if let (Some(check), false) = (check_item, is_word) {
            check(&id).map_err(|error| row.error(error))?;
        }
        let (name, line) = &mut foot[item_rows % FOOT_ROWS];
        (if is_word { "" } else { &id }).clone_into(name);
        (*line, item_rows) = (row.line(), item_rows + 1);
    }
    let summaries = foot.iter().filter(|(id, _)| is_summary(id));
    if let Some((id, line)) = summaries.min_by_key(|(_, line)| line) {
        bail!(summary(id, *line));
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
    let unused = raters.iter().zip(&is_used).find(|(_, is_used)| !**is_used);
    if let Some(((_, name), _)) = unused.filter(|_| !takes_all) {
        note(format_args!(
            "{}: the column `{name:.60}` holds no rating",
            table.name()
        ));
    }
    let used = raters.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    let used = Vec::from_iter(used.map(|((_, name), _)| name.as_str()));
    if takes_all && !used.is_empty() {
        note(format_args!("{}: {}", table.name(), taken(&used)));
    }
    Ok(ratings)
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
