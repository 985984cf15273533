//! What many native speakers say, though not in the accent or the style that dictionaries give.

use super::consonants::can_flap;
use super::site::Sound::{Gap, Is, Named};
use super::site::{Site, is_weak};
use crate::Phoneme::{self, *};
use crate::{Phone, PhoneClass};

pub(super) fn is_variant(site: &Site<'_>) -> bool {
    is_regional(site) || is_casual(site) || is_contracted(site)
}

fn is_regional(site: &Site<'_>) -> bool {
    let heard = |phone: Option<Phone>| phone.map(Phone::nearest_english);
    let is_palatal = |own: Option<Phoneme>| matches!(own, Some(Y | Sh | Zh | Ch | Jh));
    match (site.target, site.said, site.right) {
        // About half of North America has one vowel in *cot* and *caught*.
        (Is(Ao), Is(Aa) | Named("a"), right) | (Is(Aa), Is(Ao), right) => {
            site.accent.rhotic && right != Some(R)
        }
        // *Sure* and *poor* rhyme with *shore*, and *sure* and *pure* also with *her*.
        (Is(Uh | Uw), Is(Ao | Ow), Some(R)) => true,
        (Is(Uh), Is(Er) | Named("axr"), Some(R)) => is_palatal(site.left),
        (Is(Uh), Gap, Some(R)) => is_palatal(site.left) && heard(site.heard_after()) == Some(Er),
        (Is(R), Gap, _) => site.left == Some(Uh) && heard(site.heard_before()) == Some(Er),
        (Is(R), Is(Er) | Named("axr"), _) => site.left == Some(Uh),
        // Vowels rise before a velar: *thing*, *bank*, *egg*.
        (Is(Ih), Is(Iy), Some(Ng)) | (Is(Ae), Is(Ey | Eh), Some(Ng)) => site.accent.rhotic,
        (Is(Eh), Is(Ey), Some(G | Ng)) => site.accent.rhotic,
        // *Street* as *shtreet*.
        (Is(S), Is(Sh), Some(T)) => site.phoneme_ahead(1) == Some(R),
        _ => false,
    }
}

fn is_casual(site: &Site<'_>) -> bool {
    let next = site.after().filter(|_| site.right.is_none());
    let is_voiceless = |own: Phoneme| {
        matches!(
            own.phone().class(),
            PhoneClass::VoicelessStop | PhoneClass::VoicelessFricative
        )
    };
    match (site.left, site.target, site.said, site.right) {
        // *Walking* as *walkin'*.
        (Some(Ih), Is(Ng), Is(N) | Named("en"), None) => is_ing(site),
        (_, Is(Ih), Is(Ah | Ax) | Gap, Some(Ng)) => {
            is_ing(site) && site.heard_after().map(Phone::nearest_english) == Some(N)
        }
        // The flap of *loyalty*.
        (Some(L), Is(T), Is(D) | Named("dx"), Some(Iy)) => site.ahead(0).is_some_and(is_weak),
        // A flap, from a recogniser that has only `d` for it: *get it*.
        (_, Is(T), Is(D), _) => site.after().is_some() && can_flap(site),
        // The t of *went out* goes as that of *winter* does.
        (Some(N), Is(T), Gap, None) => {
            site.neighbours_survive() && next.is_some_and(Phoneme::is_vowel)
        }
        // *Months*, *clothes*, *asked*, *fifth*.
        (Some(left), Is(Th), Gap, Some(S)) => {
            !left.is_vowel() && left != R && site.neighbours_survive()
        }
        (_, Is(Dh), Gap, Some(Z))
        | (Some(S), Is(K), Gap, Some(T | S))
        | (_, Is(F), Gap, Some(Th)) => site.neighbours_survive() && site.ahead(1).is_none(),
        // *Have to* as *hafta*.
        (_, Is(V), Is(F), None) | (_, Is(Z), Is(S), None) => next.is_some_and(is_voiceless),
        _ => false,
    }
}

fn is_ing(site: &Site<'_>) -> bool {
    let vowels = crate::syllable::nuclei(site.word.canonical);
    let last = vowels.skip(1).last();
    last.is_some_and(|at| {
        at + 2 == site.word.canonical.len()
            && site.edit.canonical >= at
            && !site.word.canonical[at].stress().is_stressed()
    })
}

/// *Wanna*, *gonna*, *gotta*, *dunno*, *lemme* and *gimme*, one word at a time.
fn is_contracted(site: &Site<'_>) -> bool {
    let context = site.word.context;
    let is = |word: &str| {
        context
            .spelling
            .is_some_and(|own| own.eq_ignore_ascii_case(word))
    };
    let [previous, next] =
        [context.previous, context.next].map(|own| own.map(Phone::nearest_english));
    let is_negative = context.spelling.is_some_and(|own| {
        let mut letters = own.chars().rev().map(|own| own.to_ascii_lowercase());
        letters.next() == Some('t') && matches!(letters.next(), Some('\'' | '’'))
    });
    match (site.target, site.said) {
        (Is(T), Gap) if is("to") => matches!(previous, Some(N | T | D)),
        (Is(T), Is(D)) if is("to") => previous.is_some_and(|own| own.is_vowel() || own == N),
        (Is(T), Gap) if is_negative => {
            site.right.is_none() && next.is_some() && site.neighbours_survive()
        }
        (Is(T | V), Gap) if is("let") || is("give") => next == Some(M),
        (Is(Aa | Ao), Is(Ah | Ax)) if is("want") => true,
        _ if is("going") && matches!(next, Some(Ah | Ax)) => {
            let heard = site
                .word
                .heard
                .iter()
                .map(|own| own.phone().map(Phone::nearest_english));
            matches!(
                heard.collect::<Vec<_>>()[..],
                [Some(G), Some(Ah | Ax | Aa | Ao | Ow), Some(N)]
            )
        }
        _ => false,
    }
}
