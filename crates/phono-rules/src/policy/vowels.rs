//! What native speakers do with vowels.

use super::Leniency::{self, Accent, Allophone, Reduction, Spelling};
use super::site::Sound::{Gap, Is, Named};
use super::site::{Site, is_centring, lax};
use crate::Phoneme::{self, *};
use crate::{Diacritic, Phone, Stress};

pub(super) fn excuse(site: &Site<'_>) -> Option<Leniency> {
    respelled(site)
        .or_else(|| reduced(site))
        .or_else(|| before_r(site))
        .or_else(|| breaks(site).then_some(Allophone))
        .or_else(|| by_accent(site))
}

fn respelled(site: &Site<'_>) -> Option<Leniency> {
    let same = match (site.target, site.said) {
        (Is(Ax) | Named("ax-h"), Is(Ah | Ax) | Named("ax-h")) => true,
        (Is(Ah), Is(Ax)) => site.stress() != Stress::Primary || site.said_stress().is_stressed(),
        (Is(Er), Named("axr")) | (Named("axr"), Is(Er)) => true,
        // espeak gives the r of *around* to the vowel too.
        (Is(Ax), Named("axr")) => site.right == Some(R) && site.is_ipa(),
        // `ᵻ` stands for either weak vowel.
        (Is(Ih | Ax), Named("ix")) => {
            site.stress() == Stress::Unmarked && site.either_is_written('ᵻ')
        }
        (Is(Uw), Named("ux")) | (Named("ux"), Is(Uw)) => true,
        // Dictionaries use `a` for the vowels of both *father* and *trap*, `e` for those of *bet*
        // and *bait*, and `ɒ` in words that have either of two American vowels.
        (Is(Aa), Named("a")) | (Named("a"), Is(Aa | Ae)) => true,
        (Is(Ey), Is(Eh)) | (Is(Eh), Is(Ey)) => site.either_is_written('e') && !either_is_long(site),
        (Is(Aa), Is(Ao)) | (Is(Ao), Is(Aa)) => site.either_is_written('ɒ'),
        _ => false,
    };
    same.then_some(Spelling)
}

fn either_is_long(site: &Site<'_>) -> bool {
    [site.edit.rule.target(), site.edit.rule.outcome().phone()]
        .into_iter()
        .flatten()
        .any(|own| own.has(Diacritic::Long))
}

fn reduced(site: &Site<'_>) -> Option<Leniency> {
    let inside = site.right.is_some();
    let unstressed = site.said_stress() != Stress::Primary;
    let native = match (site.target, site.said) {
        // Without a digit, `ah` may be a schwa.
        (Is(Ah), Named("ix" | "ax-h")) if site.stress() == Stress::Unmarked => true,
        _ if !site.is_weak() => false,
        (Is(Ah | Ax | Ih) | Named("ix"), Gap) => is_elided(site),
        (Is(Er) | Named("axr"), Is(R)) => {
            site.left.is_some_and(Phoneme::is_vowel) || !site.in_coda() && site.follows_a_syllable()
        }
        (Is(Ah | Ax | Ih | Uh) | Named("ix"), _) if site.said_schwa() => true,
        (Is(Aa | Ae | Ao | Eh | Iy | Ow | Uw), _) if site.said_schwa() => inside && site.in_coda(),
        // The weak vowels of *roses* and *Rosa's* are one for most Americans.
        (Is(Ah | Ax | Eh) | Named("ix"), Is(Ih)) => inside,
        (Is(Ah | Ax), Is(Uh)) => site.right == Some(L) || matches!(site.left, Some(Y | Ch | Jh)),
        // *Exist* and *enjoy* may keep their full vowel, as *value* does in *valuable*.
        (Is(Ih), Is(Eh)) => {
            site.left.is_none()
                && matches!(site.right, Some(K | G | N | M))
                && unstressed
                && site.precedes_a_syllable()
        }
        (Is(Ah | Ax), Is(Uw)) => {
            matches!(site.left, Some(Y | Ch | Jh | Zh)) && inside && unstressed
        }
        (Is(Iy), Is(Ih)) | (Is(Uw), Is(Uh)) | (Is(Uh), Is(Uw)) => true,
        (Is(Ih) | Named("ix"), Is(Iy)) => {
            !inside || !site.in_coda() || is_prefix_vowel(site) || is_linking_vowel(site)
        }
        (Is(Ah | Ax), Is(Iy)) => is_linking_vowel(site),
        (Is(Iy), Is(Y)) | (Is(Uw), Is(W)) => !site.in_coda(),
        _ => false,
    };
    native.then_some(Reduction)
}

/// A schwa goes before a sonorant: it becomes syllabic (*button*), or the syllable is lost (*family*).
fn is_elided(site: &Site<'_>) -> bool {
    site.left.is_some_and(|left| !left.is_vowel())
        && matches!(site.right, Some(L | M | N | R))
        && site.follows_a_syllable()
        && site.heard_after().map(Phone::nearest_english) == site.right
        && site
            .ahead(1)
            .is_none_or(|next| !next.stress().is_stressed())
}

/// The vowel of *be-*, *de-*, *e-*, *pre-* or *re-*.
pub(super) fn is_prefix_vowel(site: &Site<'_>) -> bool {
    let first_vowel = |word: &str| word.chars().find(|&own| "aeiouAEIOU".contains(own));
    !site.follows_a_syllable()
        && site.precedes_a_syllable()
        && matches!(site.left, Some(B | D | R) | None)
        && !matches!(site.right, Some(N | M | Ng))
        && !matches!(
            site.word.context.spelling.and_then(first_vowel),
            Some('i' | 'I')
        )
}

/// A weak vowel that ends a syllable within the word may be a short `i`: *beautiful*, *multiply*.
fn is_linking_vowel(site: &Site<'_>) -> bool {
    let is_peak = |offset| {
        site.ahead(offset)
            .and_then(|own| own.phone())
            .is_some_and(Phone::is_syllabic)
    };
    let is_cluster = matches!(
        (site.right, site.phoneme_ahead(1)),
        (Some(P | B | K | G | F), Some(L | R | Y)) | (Some(T | D), Some(R))
    );
    site.follows_a_syllable()
        && site.in_coda()
        && (is_peak(1) || is_cluster && is_peak(2))
        && !site.said_stress().is_stressed()
        && !either_is_long(site)
}

/// Tense and lax vowels do not contrast before r, nor do *marry* and *merry* for most Americans.
fn before_r(site: &Site<'_>) -> Option<Leniency> {
    if site.right != Some(R) {
        return None;
    }
    let vowel = |sound, phone: Option<Phone>| match sound {
        // The Montreal Forced Aligner has `ɒ` in *pork*.
        Is(Aa)
            if site.accent.rhotic
                && phone.is_some_and(|own| own.first_letter().symbol() == 'ɒ') =>
        {
            Some(Ao)
        }
        Is(vowel) => Some(vowel),
        _ => phone
            .filter(|&own| is_centring(own))
            .map(Phone::nearest_english),
    };
    let target = vowel(site.target, site.edit.rule.target())?;
    let said = vowel(site.said, site.edit.rule.outcome().phone())?;
    let r_starts_a_syllable = site.phoneme_ahead(1).is_some_and(Phoneme::is_vowel);
    match (target.min(said), target.max(said)) {
        _ if lax(target) == lax(said) => Some(Allophone),
        (Ae, Eh) | (Aa, Ao) if r_starts_a_syllable => Some(Allophone),
        _ => None,
    }
}

/// The schwa that is heard on the way from a vowel to an r or a dark l: *serious*, *really*.
fn breaks(site: &Site<'_>) -> bool {
    let schwa = match (site.target, site.said) {
        (Gap, Is(Ax)) => true,
        (Gap, Is(Ah)) => site.said_stress() == Stress::Unstressed,
        _ => false,
    };
    let before_consonant = site.heard_after().map(Phone::nearest_english) == site.right;
    let before_vowel = site.phoneme_ahead(1).is_some_and(Phoneme::is_vowel);
    schwa
        && before_consonant
        && match site.right {
            Some(R) => matches!(site.left, Some(Iy | Ih | Ey | Eh | Ay | Aw | Ao | Uh | Uw)),
            Some(L) if before_vowel => site.left == Some(Iy) && site.phoneme_ahead(1) == Some(Iy),
            Some(L) => matches!(site.left, Some(Iy | Ey | Ay | Oy | Aw)),
            _ => false,
        }
}

/// Whether the word is like *dog*, *long*, *off* or *wash*, in which Americans who keep *cot* and
/// *caught* apart have either vowel. A spelling rules out those like *sauce* and *pasta*.
fn is_cloth_vowel(site: &Site<'_>) -> bool {
    let is_spelled = |ways: &[&str]| {
        let word = site.word.context.spelling?.to_ascii_lowercase();
        let has = |letters: &&str| word.contains(letters);
        Some(ways.iter().any(has) && !["au", "aw"].iter().any(has))
    };
    match site.right {
        Some(G | Ng | F | Th | S | Sh) => is_spelled(&["o", "wa", "ua"]).unwrap_or(true),
        // Only the spelling tells *gone* from *dawn*.
        Some(N) => site.target == Is(Ao) && is_spelled(&["on", "wan"]).unwrap_or(false),
        _ => false,
    }
}

fn by_accent(site: &Site<'_>) -> Option<Leniency> {
    let native = match (site.target, site.said) {
        (Is(Aa), Is(Ao)) | (Is(Ao), Is(Aa)) if is_cloth_vowel(site) => true,
        (Is(Aa), Is(Ao)) | (Is(Ao), Is(Aa) | Named("a")) => {
            site.accent.cot_caught_merged && site.right != Some(R)
        }
        // British transcriptions write the vowel of *trap* as `a`.
        (Is(Ae), Named("a")) => !site.accent.rhotic,
        (Is(Eh), Named("a")) => !site.accent.rhotic && site.right == Some(R),
        (Is(Er) | Named("axr"), Is(Ax | Ah)) => {
            let nurse_vowel = site
                .edit
                .rule
                .outcome()
                .phone()
                .is_some_and(|said| said.has(Diacritic::Long))
                || site.either_is_written('ɜ');
            !site.accent.rhotic && site.in_coda() && (nurse_vowel || !site.stress().is_stressed())
        }
        (Is(Ax | Ah), Is(Er) | Named("axr")) => {
            site.in_coda() && !site.stress().is_stressed() && site.spelling_has_silent_r()
        }
        _ => false,
    };
    native.then_some(Accent)
}
