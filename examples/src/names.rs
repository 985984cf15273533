//! Finds ids that would silently make two people of one, or one item of two.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::table::Rows;

/// Refuses a table whose faults reach beyond one row, before any row is used: two spellings of a
/// speaker, one id in the column `item` for two speakers, or a quote that may swallow other rows.
pub fn check_table(mut rows: Rows, item: Option<&str>) -> Result<()> {
    let speaker = rows.optional("speaker")?;
    let item = item.map(|name| rows.optional(name)).transpose()?.flatten();
    if speaker.is_none() && !rows.has_quotes() {
        return Ok(());
    }
    // Each speaker with their first line, their number by folded name, and each item's first row.
    let mut speakers: Vec<(String, usize)> = Vec::new();
    let (mut numbers, mut number) = (FxHashMap::default(), 0);
    let (mut items, hasher) = (FxHashMap::default(), RandomState::new());
    while let Some(row) = rows.next_unchecked() {
        row.check_quotes()?;
        let name = speaker.and_then(|column| row.optional_name(column));
        let Some(name) = name.filter(|_| row.check().is_ok()) else {
            continue;
        };
        if speakers.get(number).is_none_or(|last| last.0 != name) {
            number = *numbers.entry(folded(&name)).or_insert(speakers.len());
            match speakers.get(number) {
                None => speakers.push((name.to_string(), row.line())),
                Some((first, line)) if *first != name => bail!(row.error(format_args!(
                    "the speaker `{name:.60}` looks like `{first:.60}` on line {line}; spell them alike or, \
                     if they are two people, more differently"
                ))),
                Some(_) => {}
            }
        }
        let Some(id) = item.and_then(|column| row.optional_name(column)) else {
            continue;
        };
        let (first, line) = *items
            .entry(hasher.hash_one(&id))
            .or_insert((number as u32, row.line() as u32));
        if first as usize != number {
            bail!(row.error(format_args!(
                "`{id:.60}` is the id of speech by `{name:.60}` here, and by `{:.60}` on line {line}; \
                 give each recording an id of its own",
                speakers[first as usize].0
            )));
        }
    }
    Ok(())
}

/// The first two entries whose names differ, but only in case, letter width or a final full stop.
///
/// ```
/// use capt_examples::names::look_alike;
///
/// let names = ["Ann", "Bo", "Ann", "ann."];
/// assert_eq!(look_alike(names, |name| name), Some(("Ann", "ann.")));
/// ```
pub fn look_alike<T>(
    entries: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Option<(T, T)> {
    let mut seen = FxHashMap::default();
    for entry in entries {
        match seen.entry(folded(name(&entry))) {
            Entry::Vacant(place) => _ = place.insert(entry),
            Entry::Occupied(first) if name(first.get()) != name(&entry) => {
                return Some((first.remove(), entry));
            }
            Entry::Occupied(_) => {}
        }
    }
    None
}

/// A name in lower case and ordinary letters, without a final full stop.
pub fn folded(name: &str) -> String {
    let mut name = match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => name.nfkc().collect::<String>().to_lowercase(),
    };
    name.truncate(name.trim_end_matches(['.', '。']).len());
    name
}
