//! British English: what its speakers say beside a dictionary's form, and the contrasts that it has
//! and American English lacks. It applies to every non-rhotic accent.

use super::Leniency::{self, Accent, Allophone, Reduction, Spelling};
use super::consonants::is_mid_cluster;
use super::site::Sound::{Gap, Is, Named};
use super::site::{Site, is_centring, lax};
use super::vowels::is_prefix_vowel;
use crate::Phoneme::{self, *};
use crate::{Diacritic, Phone, Stress};

/// The open vowels, by Wells's key words.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Open {
    Trap,
    Palm,
    Lot,
    Thought,
}

impl Open {
    /// A plain `ɑ` or `ɔ`, as ARPAbet has, does not say which it is.
    fn of(phone: Option<Phone>) -> Option<Self> {
        let phone = phone.filter(|own| own.letter_count() == 1)?;
        match (phone.first_letter().symbol(), phone.has(Diacritic::Long)) {
            ('a' | 'æ', false) => Some(Self::Trap),
            ('ɑ', true) => Some(Self::Palm),
            ('ɒ', false) => Some(Self::Lot),
            ('ɒ' | 'ɔ' | 'o', true) => Some(Self::Thought),
            _ => None,
        }
    }
}

/// Whether the site confuses two of *cat*, *cart*, *cot* and *caught*, whose symbols American
/// transcriptions use for each other.
pub(super) fn confuses_open_vowels(site: &Site<'_>) -> bool {
    let rule = site.edit.rule;
    let (Some(target), Some(said)) = (Open::of(rule.target()), Open::of(rule.outcome().phone()))
    else {
        return false;
    };
    let may_vary = match if target < said {
        (target, said)
    } else {
        (said, target)
    } {
        // *Bath* and *dance* have either.
        (Open::Trap, Open::Palm) => {
            matches!(site.right, Some(F | Th | S | N | M))
                && !is_spelled(site, &["ar", "alm", "alf"])
        }
        // So have *salt* and *Austria*.
        (Open::Lot, Open::Thought) => {
            let in_cluster = site.phoneme_ahead(1).is_some_and(|own| !own.is_vowel());
            site.accent.cot_caught_merged
                || matches!(site.right, Some(L | S))
                    && in_cluster
                    && !is_spelled(site, &["or", "ar"])
        }
        _ => target == said,
    };
    !may_vary && !site.is_weak()
}

pub(super) fn excuse(site: &Site<'_>) -> Option<Leniency> {
    if site.concerns_a_vowel() {
        centring(site).or_else(|| vowel(site))
    } else {
        consonant(site)
    }
}

fn is_spelled(site: &Site<'_>, ways: &[&str]) -> bool {
    let word = site
        .word
        .context
        .spelling
        .unwrap_or_default()
        .to_lowercase();
    ways.iter().any(|own| word.contains(own))
}

/// Whether `phone` is the vowel of *near*, *square* or *cure*, with its glide or as a long vowel.
pub(crate) fn ends_in_schwa(phone: Phone) -> bool {
    is_centring(phone)
        || phone.has(Diacritic::Long)
            && phone.letter_count() == 1
            && "ɪɛʊ".contains(phone.first_letter().symbol())
}

/// Dictionaries write those vowels as one phone or two, which start tense or lax.
fn centring(site: &Site<'_>) -> Option<Leniency> {
    let rule = site.edit.rule;
    let (target, said) = (rule.target(), rule.outcome().phone());
    let start = |phone: Option<Phone>| phone.map(|own| lax(own.first_letter().english()));
    let is_schwa =
        |own: Option<Phone>| own.is_some_and(|own| matches!(own.nearest_english(), Ax | Ah));
    let glides = |own: Option<Phone>, next| own.is_some_and(ends_in_schwa) || is_schwa(next);
    // *Sure* and *poor* rhyme with *shore* or with *tour*.
    let is_cure = || {
        is_spelled(
            site,
            &[
                "ure", "uri", "ura", "uro", "ury", "poor", "moor", "tour", "your",
            ],
        )
    };
    let is_force = |own: Option<Phone>| Open::of(own) == Some(Open::Thought);
    match (site.target, site.said) {
        (Gap, _) => {
            let follows_cure =
                is_force(rule.left()) && start(site.heard_before()) == Some(Uh) && is_cure();
            (site.said_schwa() && (rule.left().is_some_and(ends_in_schwa) || follows_cure))
                .then_some(Spelling)
        }
        (Is(Ax), Gap) => {
            let is_smoothed = site.heard_before().is_some_and(ends_in_schwa)
                || site.left == Some(Uh) && is_force(site.heard_before());
            is_smoothed.then_some(Spelling)
        }
        _ if start(target) == start(said) => {
            let is_mid_or_close = matches!(start(target), Some(Ih | Eh | Uh));
            let is_fleece =
                said.is_some_and(|own| own.letter_count() == 2) && !said.is_some_and(is_centring);
            (is_mid_or_close
                && !is_fleece
                && glides(target, rule.right())
                && glides(said, site.heard_after()))
            .then_some(Spelling)
        }
        _ if is_force(target) && start(said) == Some(Uh) => {
            (glides(said, site.heard_after()) && is_cure()).then_some(Accent)
        }
        _ => (start(target) == Some(Uh)
            && glides(target, rule.right())
            && is_force(said)
            && is_cure())
        .then_some(Accent),
    }
}

fn vowel(site: &Site<'_>) -> Option<Leniency> {
    let is_short = !site
        .edit
        .rule
        .target()
        .is_some_and(|own| own.has(Diacritic::Long));
    match (site.target, site.said) {
        // Much of England has the vowel of *lot* in *one*.
        (Is(Ah | Ax), Is(Aa)) if site.either_is_written('ɒ') => {
            let is_one = matches!((site.left, site.right), (Some(W | N), Some(N)))
                && is_spelled(site, &["one", "once"]);
            is_one.then_some(Accent)
        }
        // *Into* ends as *to* does.
        (Is(Uw) | Named("ux"), Is(Uh | Ax))
            if site.right.is_none() && is_spelled(site, &["into", "onto"]) =>
        {
            Some(Reduction)
        }
        // The prefixes of *resort* and *economy*.
        (Is(Iy), Is(Ih))
            if site.stress() == Stress::Unmarked
                && site.said_stress() == Stress::Unstressed
                && is_prefix_vowel(site) =>
        {
            is_spelled(site, &["re", "de", "be", "eco", "ele"]).then_some(Reduction)
        }
        // The vowel of *happy*, where a dictionary has no stress to show that it is weak.
        (Is(Iy), Is(Ih)) | (Is(Uw) | Named("ux"), Is(Uh)) => {
            let is_open = site.right.is_none_or(Phoneme::is_vowel);
            (site.stress() == Stress::Unmarked && is_short && is_open && site.follows_a_syllable())
                .then_some(Reduction)
        }
        (Is(Ih), Is(Iy))
            if site.ahead(1).is_none() && site.is_weak() && is_spelled(site, &["ied", "ies"]) =>
        {
            Some(Reduction)
        }
        // *Interest* and *escape* may keep their full vowel.
        (Is(Ih), Is(Eh)) => {
            let fits = matches!(site.right, Some(S | K | Ng))
                && is_spelled(site, &["enc", "est", "esc", "esp", "ess", "ect"]);
            (fits && site.is_weak() && !site.said_stress().is_stressed()).then_some(Reduction)
        }
        // A dictionary may leave out the schwa of *wonderful*, and the whole syllable of *military*.
        (Gap, _)
            if site.said_schwa()
                && site.follows_a_syllable()
                && site.left.is_some_and(|own| !own.is_vowel()) =>
        {
            let is_syllabic = matches!(site.right, Some(L | M | N))
                && site.phoneme_ahead(1).is_none_or(|own| matches!(own, Z | D))
                && site
                    .edit
                    .rule
                    .left()
                    .and_then(Phone::consonant)
                    .is_some_and(|own| own.is_obstruent());
            let is_compressed = match site.right {
                Some(R) => is_spelled(
                    site,
                    &["ary", "ery", "ory", "era", "ere", "eri", "ura", "ora"],
                ),
                Some(N) => is_spelled(site, &["ona", "oni", "eni", "ene"]),
                Some(L) => is_spelled(site, &["ally", "ully", "ily", "eli", "elli"]),
                _ => false,
            };
            (is_syllabic || is_compressed).then_some(Reduction)
        }
        _ => None,
    }
}

fn consonant(site: &Site<'_>) -> Option<Leniency> {
    let heard_after = site.heard_after().map(Phone::nearest_english);
    let is_palatal = matches!(site.left, Some(Ch | Jh | Sh | Zh));
    let native = match (site.target, site.said) {
        // *Tune*, *dune* and *issue*, with their y apart or merged.
        (Is(T), Is(Ch)) | (Is(D), Is(Jh)) | (Is(S), Is(Sh)) | (Is(Z), Is(Zh)) => {
            let is_palatalised = site
                .edit
                .rule
                .target()
                .is_some_and(|own| own.has(Diacritic::Palatalised));
            site.right == Some(Y) || is_palatalised && matches!(site.right, Some(Uw | Uh | Ax))
        }
        (Is(Ch), Is(T)) | (Is(Jh), Is(D)) | (Is(Sh), Is(S)) | (Is(Zh), Is(Z)) => {
            heard_after == Some(Y) && is_spelled(site, &["tu", "du", "dew", "su"])
        }
        (Is(Y), Is(Ch | Jh)) => matches!(site.left, Some(T | D)),
        (Is(T), Gap) => site.right == Some(Y) && heard_after == Some(Ch),
        (Is(D), Gap) => site.right == Some(Y) && heard_after == Some(Jh),
        (Is(Y), Gap) => is_palatal,
        (Gap, Is(Y)) => is_palatal && is_spelled(site, &["tu", "du", "dew", "su"]),
        // An r links any vowel that is not close to the next: *here is*, *drawing*.
        (Gap, Is(R)) => {
            let is_open = matches!(site.left, Some(Aa | Ao | Ax | Ah))
                || site.edit.rule.left().is_some_and(ends_in_schwa);
            return (is_open && site.after().is_some_and(Phoneme::is_vowel) && site.left.is_some())
                .then_some(Accent);
        }
        // A careful speaker says what the dictionary has assimilated or left out: *confirm*, *handsome*.
        (Is(M), Is(N)) => matches!(site.right, Some(F | V)) && is_spelled(site, &["nf", "nv"]),
        (Gap, Is(stop @ (T | D))) => {
            site.right.is_some()
                && is_mid_cluster(site, stop)
                && is_spelled(
                    site,
                    if stop == T {
                        &["ct", "st", "ft", "pt"]
                    } else {
                        &["nd"]
                    },
                )
        }
        _ => false,
    };
    native.then_some(Allophone)
}
