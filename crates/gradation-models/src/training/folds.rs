//! Folds that keep each speaker's words together.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::evidence::Word;

/// Gives each row one of `folds` folds, so that no speaker is in two.
///
/// Speakers are dealt out from the most talkative down, each to the fold with the fewest rows.
/// The folds are therefore about equal in size, and do not depend on the order of the rows.
///
/// ```
/// use gradation_models::speaker_folds;
///
/// assert_eq!(speaker_folds(["ann", "bo", "ann", "cy"], 2)?, [0, 1, 0, 1]);
/// # Ok::<(), gradation_models::Error>(())
/// ```
///
/// # Errors
/// [`Error::Folds`] for fewer than two folds, or more folds than speakers.
pub fn speaker_folds<S: Hash + Ord + Clone>(
    speakers: impl IntoIterator<Item = S>,
    folds: usize,
) -> Result<Vec<usize>, Error> {
    let rows: Vec<S> = speakers.into_iter().collect();
    let mut sizes: FxHashMap<&S, usize> = FxHashMap::default();
    for speaker in &rows {
        *sizes.entry(speaker).or_default() += 1;
    }
    if folds < 2 || folds > sizes.len() {
        return Err(Error::Folds {
            folds,
            speakers: sizes.len(),
        });
    }
    let mut sizes: Vec<_> = sizes.into_iter().collect();
    sizes.sort_unstable_by_key(|&(speaker, size)| (Reverse(size), speaker));

    let mut emptiest: std::collections::BinaryHeap<_> =
        (0..folds).map(|fold| Reverse((0, fold))).collect();
    let mut fold_of = FxHashMap::default();
    for (speaker, size) in sizes {
        if let Some(mut entry) = emptiest.peek_mut() {
            let Reverse((filled, fold)) = &mut *entry;
            *filled += size;
            fold_of.insert(speaker, *fold);
        }
    }
    Ok(rows.iter().map(|speaker| fold_of[speaker]).collect())
}

/// The fold of each word, of at most `folds`. Each speaker's words are together. Without two named
/// speakers, the utterances are dealt out, or else the words. `None` if there are not two of those.
pub(super) fn folds_of(words: &[&Word], folds: usize) -> Option<Vec<usize>> {
    let named = |name: fn(&Word) -> Option<&str>| {
        let together = move |a: &&Word, b: &&Word| name(a).is_some() && name(a) == name(b);
        let groups = Vec::from_iter(words.chunk_by(together));
        (groups
            .iter()
            .filter(|group| name(group[0]).is_some())
            .count()
            >= 2)
            .then_some(groups)
    };
    let groups = named(Word::speaker)
        .or_else(|| named(Word::utterance))
        .unwrap_or_else(|| words.chunks(1).collect());
    let numbers = groups
        .iter()
        .enumerate()
        .flat_map(|(number, group)| std::iter::repeat_n(number, group.len()));
    speaker_folds(numbers, folds.min(groups.len())).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn folds_are_disjoint_used_and_blind_to_row_order(mut rows in prop::collection::vec(0..9_u8, 0..60)) {
            rows.extend([0, 1, 2]);
            let folds = speaker_folds(&rows, 3).unwrap();
            for (i, j) in (0..rows.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
                prop_assert!(rows[i] != rows[j] || folds[i] == folds[j]);
            }
            prop_assert!((0..3).all(|fold| folds.contains(&fold)));
            let mut backwards = speaker_folds(rows.iter().rev(), 3).unwrap();
            backwards.reverse();
            prop_assert_eq!(folds, backwards);
        }
    }

    #[test]
    fn every_fold_needs_a_speaker() {
        assert!(matches!(
            speaker_folds(["a", "a"], 2),
            Err(Error::Folds {
                folds: 2,
                speakers: 1
            })
        ));
        assert!(speaker_folds(["a", "b"], 1).is_err());
    }
}
