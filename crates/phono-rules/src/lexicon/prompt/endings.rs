//! Words that are another word with a regular English ending.

use crate::Phoneme::{self, *};
use crate::policy::has_r_colour;
use crate::{Lexicon, Phone, Pronunciation, Segment, Stress};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    S,
    Ed,
    Ing,
    /// The *-in'* of *walkin'*.
    In,
    Would,
    Will,
    Have,
}

/// The word before an apostrophe, and the ending after it.
pub(super) fn contracted(word: &str) -> Option<(&str, Ending)> {
    let (stem, ending) = word.rsplit_once('\'')?;
    let ending = match &*ending.to_ascii_lowercase() {
        "s" => Ending::S,
        "d" => Ending::Would,
        "ll" => Ending::Will,
        "ve" => Ending::Have,
        _ => return None,
    };
    Some((stem, ending))
}

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

/// The spellings that a folded word's stem may have, and its ending.
fn stems(word: &str) -> Option<(Vec<String>, Ending)> {
    let endings = [
        ("s", Ending::S),
        ("ed", Ending::Ed),
        ("ing", Ending::Ing),
        ("in'", Ending::In),
    ];
    let (rest, ending) = endings
        .into_iter()
        .find_map(|own| Some((word.strip_suffix(own.0)?, own.1)))?;
    let mut stems = Vec::new();
    if ending == Ending::S {
        let hisses = |stem: &&str| {
            ["s", "x", "z", "ch", "sh", "o"]
                .iter()
                .any(|own| stem.ends_with(own))
        };
        stems.extend((!rest.ends_with('s')).then(|| rest.to_owned()));
        stems.extend(rest.strip_suffix('e').filter(hisses).map(String::from));
        stems.extend(rest.strip_suffix("ie").map(|stem| format!("{stem}y")));
    } else {
        let mut back = rest.chars().rev();
        let (last, before) = (back.next()?, back.next()?);
        // *Hoped* is not of *hop*, whose p would be doubled.
        let would_double =
            is_vowel(before) && rest.matches(is_vowel).count() == 1 && !"wxy".contains(last);
        stems.push(format!("{rest}e"));
        stems.extend((!would_double).then(|| rest.to_owned()));
        stems.extend(
            (last == before || (before, last) == ('c', 'k'))
                .then(|| rest[..rest.len() - last.len_utf8()].to_owned()),
        );
        stems.extend(rest.strip_suffix('i').map(|stem| format!("{stem}y")));
    }
    stems.retain(|stem| stem.len() >= 3 && stem.contains(is_vowel));
    Some((stems, ending))
}

/// The ways to say `stem`, which is spelled so, with `ending`.
pub(super) fn inflect(
    stem: &[Pronunciation],
    spelling: &str,
    ending: Ending,
) -> Vec<Pronunciation> {
    let mut accepted = Vec::new();
    for said in stem {
        let Some(last) = said.last().and_then(|own| own.phone()) else {
            continue;
        };
        // A non-rhotic stem gets its r back before a vowel: *hammering*.
        let links =
            last.is_vowel() && !has_r_colour(last) && spelling.trim_end_matches('e').ends_with('r');
        let sound = last.nearest_english();
        let is_voiceless = matches!(sound, P | T | K | F | Th | S | Sh | Ch);
        let forms: &[&[Phoneme]] = match (ending, sound) {
            (Ending::S, S | Z | Sh | Zh | Ch | Jh) => &[&[Ih, Z], &[Ax, Z]],
            (Ending::S, _) if is_voiceless => &[&[S]],
            (Ending::S, _) => &[&[Z]],
            (Ending::Ed, T | D) => &[&[Ih, D], &[Ax, D]],
            (Ending::Ed, _) if is_voiceless => &[&[T]],
            (Ending::Ed, _) => &[&[D]],
            (Ending::Ing, _) if links => &[&[R, Ih, Ng]],
            (Ending::Ing, _) => &[&[Ih, Ng]],
            (Ending::In, _) => &[&[Ih, N], &[Ax, N], &[Ih, Ng]],
            (Ending::Would, _) if last.is_vowel() => &[&[D], &[Ax, D]],
            (Ending::Would, _) => &[&[Ax, D], &[D]],
            (Ending::Will, _) => &[&[Ax, L], &[L]],
            (Ending::Have, _) => &[&[Ax, V], &[V]],
        };
        for form in forms {
            let weak = |&own: &Phoneme| {
                let stress = if own.is_vowel() {
                    Stress::Unstressed
                } else {
                    Stress::Unmarked
                };
                Segment::from(own).with_stress(stress)
            };
            accepted.push(said.iter().copied().chain(form.iter().map(weak)).collect());
        }
    }
    accepted
}

impl Lexicon {
    /// The pronunciations of a folded word, from those of its stem. An everyday stem is preferred, and
    /// is the only kind for what `may_be_name`, since many names look like the plural of another.
    pub(super) fn derive(&self, word: &str, may_be_name: bool) -> Vec<Pronunciation> {
        let Some((stems, ending)) = stems(word).filter(|_| self.is_english()) else {
            return Vec::new();
        };
        let mut accepted = Vec::new();
        let mut entries = Vec::from_iter(stems.iter().filter_map(|stem| self.entry(stem)));
        if may_be_name || entries.iter().any(|entry| entry.is_everyday) {
            entries.retain(|entry| entry.is_everyday);
        }
        for entry in entries {
            let stem = &entry.word;
            // The e of *passé* is not a silent one.
            let is_silent = |said: &Pronunciation| {
                !said
                    .phones()
                    .last()
                    .is_some_and(|own| Phone::nearest_english(own) == Ey)
            };
            if ending == Ending::S || !stem.ends_with('e') || entry.accepted.iter().all(is_silent) {
                accepted.extend(inflect(&entry.accepted, stem, ending));
            }
        }
        accepted
    }
}
