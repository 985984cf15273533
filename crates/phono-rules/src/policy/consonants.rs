//! What native speakers do with consonants.

use super::Leniency::{self, Accent, Allophone, Merge, Spelling};
use super::site::Sound::{Gap, Is, Named};
use super::site::{Site, has_r_colour, is_weak};
use crate::Phoneme::{self, *};
use crate::{Diacritic, Phone, Stress};

pub(super) fn excuse(site: &Site<'_>) -> Option<Leniency> {
    let own = match (site.target, site.said) {
        (Gap, _) => inserted(site),
        (_, Gap) => elided(site),
        _ => replaced(site),
    };
    own.or_else(|| merged(site).then_some(Merge))
}

fn replaced(site: &Site<'_>) -> Option<Leniency> {
    let dental = |phone: Option<Phone>| phone.is_some_and(|own| own.has(Diacritic::Dental));
    let native = match (site.target, site.said) {
        (Is(L), Named("el"))
        | (Is(M), Named("em"))
        | (Is(N), Named("en"))
        | (Is(Ng), Named("eng")) => true,
        (Named("el"), Is(L))
        | (Named("em"), Is(M))
        | (Named("en"), Is(N))
        | (Named("eng"), Is(Ng)) => true,
        (Is(Hh), Named("hv"))
        | (Named("hv"), Is(Hh))
        | (Is(W), Named("wh"))
        | (Named("wh"), Is(W)) => true,
        (Is(T), Named("dx" | "nx")) if site.left == Some(N) => site.ahead(0).is_some_and(is_weak),
        (Is(T | D), Named("dx")) | (Is(N), Named("nx")) => can_flap(site),
        // A recogniser without a flap writes `d`. Only stress can show that this is what it means.
        (Is(T), Is(D)) => can_flap(site) && site.ahead(0).is_some_and(is_weak),
        (Is(T), Named("q")) => can_glottalise(site),
        (Named("dx" | "q"), Is(T) | Named("dx")) | (Named("dx"), Is(D)) | (Named("nx"), Is(N)) => {
            true
        }
        // The Montreal Forced Aligner's dictionaries have dental stops for the dental fricatives.
        (Is(T), Is(Th)) | (Is(D), Is(Dh)) => dental(site.edit.rule.target()),
        (Is(Dh), Is(D)) => {
            let after_vowel = site.before().is_some_and(Phoneme::is_vowel);
            site.left.is_none() && !after_vowel && dental(site.edit.rule.outcome().phone())
        }
        // *In these*, with one long dental nasal.
        (Is(Dh), Is(N)) => {
            let after_n = site
                .before()
                .map_or(dental(site.edit.rule.outcome().phone()), |own| own == N);
            site.left.is_none() && after_n
        }
        (Is(T), Is(Ch)) | (Is(D), Is(Jh)) => site.right == Some(R),
        // The aligner writes `ɲ` for the `ŋ` of *wrongly*.
        (Is(N), Is(Ng)) if site.either_is_written('ɲ') && site.right == Some(L) => true,
        (Is(N), Is(Ng)) => matches!(site.after(), Some(K | G)),
        (Is(N), Is(M)) => matches!(site.after(), Some(P | B | M)),
        (Is(Ch), Is(Sh)) | (Is(Sh), Is(Ch)) => {
            site.left == Some(N) && site.ahead(0).is_some_and(is_weak)
        }
        (Is(Y), Is(Iy)) => site.follows_a_syllable() && site.ahead(0).is_some_and(is_weak),
        (Is(R), Is(Er) | Named("axr")) => site.left.is_some_and(Phoneme::is_vowel),
        (Is(R), Is(Ax | Ah)) if !site.accent.rhotic && site.in_coda() => return Some(Accent),
        _ => false,
    };
    native.then_some(Allophone)
}

/// After a vowel or r, and before an unstressed vowel or one that starts the next word.
pub(super) fn can_flap(site: &Site<'_>) -> bool {
    let opens = site.before().is_some_and(|own| own.is_vowel() || own == R);
    let closes = match site.ahead(0) {
        Some(next) if site.left.is_none() => {
            is_weak(next) || site.ahead(1).is_none() && site.right == Some(Uw)
        }
        Some(next) => {
            next.stress() != Stress::Primary
                && (next.phone().is_some_and(Phone::is_syllabic)
                    || site.right == Some(L) && site.ahead(1).is_none())
        }
        None => site.after().is_none_or(|own| own.is_vowel() || own == Hh),
    };
    opens && closes
}

/// At the end of a syllable (*not*, *atlas*), or before a syllabic n (*button*).
fn can_glottalise(site: &Site<'_>) -> bool {
    let opens = site
        .left
        .is_some_and(|own| own.is_vowel() || matches!(own, N | L | R));
    let syllabic_n = matches!(site.right, Some(Ax | Ah | Ih))
        && site
            .ahead(0)
            .is_some_and(|next| !next.stress().is_stressed())
        && site.phoneme_ahead(1) == Some(N);
    opens && (site.in_coda() && site.right != Some(R) || syllabic_n)
}

fn elided(site: &Site<'_>) -> Option<Leniency> {
    let heard_before = site.heard_before().map(Phone::nearest_english);
    let heard_after = site.heard_after().map(Phone::nearest_english);
    let target = match site.target {
        Is(target) => target,
        Named("q") => return site.left.is_none().then_some(Allophone),
        _ => return None,
    };
    let native = match target {
        R if site.left == Some(Er) && site.heard_before().is_some_and(has_r_colour) => {
            return Some(Spelling);
        }
        R if !site.accent.rhotic && site.in_coda() => return Some(Accent),
        // A doubled consonant is said once: *unnamed*.
        _ if site.left == Some(target) && heard_before == site.left => true,
        _ if site.right == Some(target) && heard_after == site.right => true,
        // *Can't* and *winter*, with the nasal heard only on the vowel or the flap.
        M | N | Ng if matches!(site.right, Some(P | T | K)) => {
            site.heard_before()
                .is_some_and(|own| own.has(Diacritic::Nasalised))
                || site.heard_after().map(Phone::broad) == Some(Phone::NASAL_FLAP)
        }
        _ if !site.neighbours_survive() => false,
        Hh => site.right == Some(W),
        Y => can_drop_yod(site) || links_vowels(site, Y),
        W => {
            links_vowels(site, W)
                || heard_before == Some(Uw)
                    && matches!(site.left, Some(Ah | Ax))
                    && site.ahead(0).is_some_and(is_weak)
        }
        // *Winter* as *winner*.
        T if site.left == Some(N) && !site.in_coda() => {
            site.ahead(0).is_some_and(is_weak) || site.heard_before() == Some(Phone::NASAL_FLAP)
        }
        _ => bridges_nasal(site, target) || is_mid_cluster(site, target),
    };
    native.then_some(Allophone)
}

fn inserted(site: &Site<'_>) -> Option<Leniency> {
    let native = match site.said {
        // A glottal stop starts a vowel, or reinforces a voiceless stop.
        Named("q") => {
            let stop = |own: Option<Phoneme>| matches!(own, Some(P | T | K | Ch));
            !site.in_coda() && site.left.is_none_or(Phoneme::is_vowel)
                || stop(site.right)
                || site.right.is_none() && stop(site.left)
        }
        Is(R) if site.left == Some(Er) => return Some(Spelling),
        // An r between vowels ends one syllable and starts the next, and espeak writes both.
        Is(R) if site.left == Some(R) && !site.in_coda() && site.follows_a_syllable() => {
            return Some(Spelling);
        }
        Is(R) => {
            let linking = !site.accent.rhotic
                && site.right.is_none()
                && site.after().is_some_and(Phoneme::is_vowel);
            let fits = matches!(site.left, Some(Aa | Ao | Ax | Ah)) && site.in_coda();
            return (fits && (linking || site.spelling_has_silent_r())).then_some(Accent);
        }
        Is(Hh) => {
            site.left.is_none()
                && site.right == Some(W)
                && site
                    .word
                    .context
                    .spelling
                    .is_some_and(|word| word.to_lowercase().contains("wh"))
        }
        Is(Y) => can_drop_yod(site) || links_vowels(site, Y),
        Is(W) => links_vowels(site, W),
        Is(stop) => bridges_nasal(site, stop),
        _ => false,
    };
    native.then_some(Allophone)
}

/// *New* and *tune*, with or without their `y`. Other words with `uw`, like *noon*, never have one.
fn can_drop_yod(site: &Site<'_>) -> bool {
    let spelled = |word: &str| {
        let word = word.to_lowercase();
        word.contains("ew") || word.contains('u') && !word.contains("ou")
    };
    matches!(site.left, Some(T | D | N | S | Z | Th | L))
        && matches!(site.right, Some(Uw | Uh))
        && (site.target != Gap || site.word.context.spelling.is_some_and(spelled))
}

/// The glide that is heard between a close vowel and another: *see it*, *going*.
fn links_vowels(site: &Site<'_>, glide: Phoneme) -> bool {
    let from = if glide == Y {
        [Iy, Ey, Ay, Oy]
    } else {
        [Uw, Ow, Aw, Uw]
    };
    let inside_or_added =
        site.target == Gap || site.left.is_some() && site.ahead(0).is_some_and(is_weak);
    site.before().is_some_and(|own| from.contains(&own))
        && site.after().is_some_and(Phoneme::is_vowel)
        && inside_or_added
}

/// The stop that comes and goes between a nasal and a voiceless consonant: *prince*, *prints*.
fn bridges_nasal(site: &Site<'_>, stop: Phoneme) -> bool {
    matches!(
        (site.left, stop, site.right),
        (Some(N), T, Some(S | Sh | Th))
            | (Some(M), P, Some(F | Th | S | Sh | T))
            | (Some(Ng), K, Some(Th | S | Sh | T))
            | (Some(N), D, Some(Z))
    )
}

/// A `t` or `d` between consonants: *exactly*, *handsome*, *last night*.
pub(super) fn is_mid_cluster(site: &Site<'_>, stop: Phoneme) -> bool {
    let opens = matches!(
        (site.left, stop),
        (Some(S | F | K | P | Sh | Ch), T) | (Some(N | L | Z | V), D)
    );
    opens
        && site
            .after()
            .is_some_and(|own| !own.is_vowel() && !matches!(own, R | W | Y | Hh))
}

/// Whether a sound at the edge of the word has joined the neighbouring word's.
fn merged(site: &Site<'_>) -> bool {
    let Is(target) = site.target else {
        return false;
    };
    let previous = site.before().filter(|_| site.left.is_none());
    let next = site.after().filter(|_| site.right.is_none());
    match (site.said, previous, next) {
        (Gap, Some(previous), _) if previous == target => true,
        // *Did you* as *didja*.
        (Gap, Some(Ch | Jh | Sh | Zh), _) if target == Y => true,
        (Gap, _, Some(next)) => {
            next == target
                || matches!(
                    (target, next),
                    (T | D, T | D | Ch | Jh)
                        | (P, B)
                        | (B, P)
                        | (K, G)
                        | (G, K)
                        | (Z, S)
                        | (S | Z, Sh)
                        | (Th | Dh, Th | Dh)
                )
        }
        (Is(said), _, Some(next)) => {
            let palatal = matches!((target, said), (T, Ch) | (D, Jh) | (S, Sh) | (Z, Zh));
            palatal && (next == Y || matches!(next, Uw | Uh))
        }
        _ => false,
    }
}
