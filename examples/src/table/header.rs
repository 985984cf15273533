//! Finds a table's separator and its header.

use std::cmp::Reverse;

use anyhow::{Result, bail};

use super::records::Records;
use super::{Table, error_at};

const SEPARATORS: [u8; 3] = *b",;\t";

/// The header is looked for in this many rows from the top.
const SEARCHED_ROWS: usize = 50;

/// A message lists at most this many column names, each cut to [`SHOWN_LETTERS`].
const SHOWN_NAMES: usize = 12;
const SHOWN_LETTERS: usize = 60;

/// A row that might be the header.
struct Candidate {
    separator: u8,
    row: usize,
    matched: usize,
    width: usize,
}

/// A cursor that stands on the header.
pub(super) fn find<'t>(table: &'t Table, required: &[&str]) -> Result<Records<'t>> {
    let has = |records: &Records, name: &str| records.cells().any(|cell| same_name(cell, name));
    let mut candidates = Vec::new();
    for separator in SEPARATORS {
        let mut records = Records::new(&table.text, separator);
        for row in 0..SEARCHED_ROWS {
            if !records.advance() {
                break;
            }
            let matched = required.iter().filter(|name| has(&records, name)).count();
            candidates.push(Candidate {
                separator,
                row,
                matched,
                width: records.width(),
            });
        }
    }
    let best = candidates.iter().min_by_key(|c| {
        // Only where no name helps does width come before position.
        let width_first = if c.matched == 0 { c.width } else { 0 };
        (
            Reverse(c.matched),
            Reverse(width_first),
            c.row,
            Reverse(c.width),
        )
    });
    let Some(best) = best else {
        bail!("{} is empty", table.name)
    };

    let mut records = Records::new(&table.text, best.separator);
    for _ in 0..=best.row {
        records.advance();
    }
    let missing: Vec<&str> = required
        .iter()
        .copied()
        .filter(|name| !has(&records, name))
        .collect();
    if !missing.is_empty() {
        let header: Vec<String> = records.cells().map(str::to_owned).collect();
        bail!(error_at(
            &table.name,
            records.line(),
            missing_columns(&missing, &header)
        ));
    }
    Ok(records)
}

/// Whether two column names differ only in case, spaces, underscores and hyphens.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let kept = |c: &char| !c.is_whitespace() && !matches!(c, '_' | '-');
        name.chars().filter(kept).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

pub(super) fn missing_columns(missing: &[&str], header: &[String]) -> String {
    let quote = |name: &str| format!("`{name:.SHOWN_LETTERS$}`");
    let missing: Vec<String> = missing.iter().map(|name| quote(name)).collect();
    let found: Vec<String> = header
        .iter()
        .take(SHOWN_NAMES)
        .map(|name| quote(name))
        .collect();
    let more = if header.len() > SHOWN_NAMES {
        ", …"
    } else {
        ""
    };
    format!(
        "no column is named {}; the header has {}{more}",
        missing.join(" or "),
        found.join(", ")
    )
}
