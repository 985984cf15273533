//! One order for any set of words, so that a fit does not depend on the order in which they came.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::params::GraderParams;
use crate::error::Error;
use crate::evidence::Word;
use crate::parallel;

/// Sorts by speaker, utterance and a hash of the content: each item's word, and its further numbers.
pub(super) fn in_order<'a, T: Copy + Sync + Send>(
    items: Vec<T>,
    content: impl Fn(&T) -> (&'a Word, Vec<u64>) + Sync + Send,
) -> Result<Vec<T>, Error> {
    Error::limit("examples", items.len(), GraderParams::MAX_EXAMPLES)?;
    let mut keyed = parallel::map(&items, |item| {
        let ((word, numbers), mut hasher) = (content(item), FxHasher::default());
        (
            word.accepted(),
            word.spelling(),
            word.is_narrow(),
            word.neighbours(),
            word.position(),
            numbers,
        )
            .hash(&mut hasher);
        word.heard().hash_evidence(&mut hasher);
        let phones = word
            .heard()
            .hypotheses()
            .iter()
            .map(|own| own.phones.len() + word.accepted()[0].len());
        (
            (word.speaker(), word.utterance(), hasher.finish()),
            phones.sum::<usize>(),
            *item,
        )
    });
    Error::limit(
        "phones in the examples",
        keyed.iter().map(|entry| entry.1).sum(),
        GraderParams::MAX_PHONES,
    )?;
    keyed.sort_unstable_by_key(|entry| entry.0);
    Ok(keyed.into_iter().map(|entry| entry.2).collect())
}
