//! The other word that an error makes.

use std::borrow::Cow;

use phono_rules::{Lexicon, Phone};

use crate::evidence::Word;
use crate::grading::prediction::GradedError;

/// Dictionaries list these, and learners say them by accident: *sheet*, *beach*, *fork*, *peace*.
const RUDE_STEMS: &[&str] = &[
    "arse", "bastard", "bitch", "chink", "cunt", "fagg", "fagot", "fuck", "nigg", "orgasm",
    "penis", "piss", "puss", "retard", "semen", "sex", "shit", "slut", "sperm", "twat", "vagina",
    "whore",
];
const RUDE_WORDS: &[&str] = &[
    "anal", "anus", "ass", "asses", "cock", "cocks", "crap", "cum", "dick", "dicks", "fag", "fags",
    "horny", "prick", "pricks", "queer", "queers", "rape", "raped", "rapes", "raping", "tit",
    "tits",
];

/// The everyday word of the lexicon that was heard instead. Of homophones, it is the one spelled most like
/// the target.
pub(super) fn find<'a>(lexicon: &'a Lexicon, word: &Word, error: &GradedError) -> Option<&'a str> {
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
    if others.iter().any(is_meant) {
        return None;
    }
    others
        .into_iter()
        .filter(|other| lexicon.is_everyday(other))
        .min_by_key(|other| {
            other.chars().count() as isize - 2 * shared_ends(other, &spelling) as isize
        })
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

/// The word as it can be shown to a child: a rude one keeps only its first letter.
pub(super) fn presentable(word: &str) -> Cow<'_, str> {
    let is_rude = RUDE_WORDS.contains(&word)
        || RUDE_STEMS
            .iter()
            .any(|stem| word.starts_with(stem) && word.len() <= stem.len() + 3);
    if is_rude {
        word.chars()
            .enumerate()
            .map(|(at, letter)| if at == 0 { letter } else { '*' })
            .collect()
    } else {
        word.into()
    }
}
