//! Finds two spellings of one name, which would silently be taken for two people.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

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
