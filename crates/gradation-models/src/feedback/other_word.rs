//! The other word that an error makes.

use phono_rules::{Lexicon, Phone};

use super::word_list::rank;
use crate::evidence::Word;
use crate::grading::prediction::GradedError;

/// The word to show as what was heard instead. Of homophones, it is the one spelled most like the target,
/// and then the commonest.
pub(super) fn name<'a>(lexicon: &'a Lexicon, word: &Word, error: &GradedError) -> Option<&'a str> {
    let spelling = word.spelling().unwrap_or_default().to_lowercase();
    let unlikeness =
        |other: &str| other.len() as isize - 2 * shared_ends(other, &spelling) as isize;
    let listed = |other| Some((unlikeness(other), rank(other)?, other));
    let others = find(lexicon, word, error)?.into_iter();
    others.filter_map(listed).min().map(|own| own.2)
}

/// Whether a listener would hear another word, whether or not it can be shown.
pub(super) fn misleads(lexicon: &Lexicon, word: &Word, error: &GradedError) -> bool {
    find(lexicon, word, error)
        .is_some_and(|others| others.iter().any(|other| lexicon.is_everyday(other)))
}

fn find<'a>(lexicon: &'a Lexicon, word: &Word, error: &GradedError) -> Option<Vec<&'a str>> {
    let heard = &*word.heard_with(error.hypothesis, error.edit)?;
    let phoneme = |phone: Option<Phone>| phone.map(Phone::nearest_english);
    if phoneme(error.rule().target()) == phoneme(error.rule().outcome().phone())
        || heard.phones().count() < heard.len()
    {
        return None;
    }
    let others = lexicon.words_for(heard);
    let spelling = word.spelling().unwrap_or_default().to_lowercase();
    let is_meant = |other: &&str| {
        *other == spelling
            || word
                .accepted()
                .iter()
                .any(|own| lexicon.words_for(own).contains(other))
    };
    (!others.iter().any(is_meant)).then_some(others)
}

/// The letters that two spellings share at the start and at the end.
fn shared_ends(a: &str, b: &str) -> usize {
    let equal = |(x, y): &(char, char)| x == y;
    a.chars().zip(b.chars()).take_while(equal).count()
        + a.chars()
            .rev()
            .zip(b.chars().rev())
            .take_while(equal)
            .count()
}
