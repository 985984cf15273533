//! The everyday, inoffensive words that feedback may show. `data/README.md` says how they were chosen.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The words, commonest first.
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    include_str!("../../data/words.txt").lines()
}

/// A word's place among [`words`], if it is one.
pub(super) fn rank(word: &str) -> Option<usize> {
    static RANKS: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| words().zip(0..).collect());
    RANKS.get(word).copied()
}
