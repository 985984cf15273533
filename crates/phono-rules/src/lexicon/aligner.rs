//! The Montreal Forced Aligner's English dictionaries. They say what an aligner may meet, and a
//! trainer needs what to teach.

use smallvec::SmallVec;

use super::Entry;
use crate::Phoneme::{self, *};
use crate::policy::folded_glide;
use crate::{Comparer, Diacritic, Edit, Phone, Pronunciation, Segment, Stress};

/// Whether a third of the pronunciations show the aligner's phone set, and none has stress.
pub(super) fn is_aligners(entries: &[Entry]) -> bool {
    let is_telling = |phone: Phone| {
        let marks = [
            Diacritic::Palatalised,
            Diacritic::Labialised,
            Diacritic::Aspirated,
            Diacritic::Dental,
            Diacritic::Velarised,
        ];
        phone.arpabet().is_none()
            && (marks.iter().any(|&own| phone.has(own))
                || "cɟɲʎçʉ".contains(phone.first_letter().symbol())
                || phone.is_vowel() && "jw".contains(phone.last_letter().symbol()))
    };
    let all = || entries.iter().flat_map(|entry| &entry.accepted);
    all()
        .flat_map(|own| own.iter())
        .all(|own| own.stress() == Stress::Unmarked)
        && 3 * all().filter(|own| own.phones().any(is_telling)).count() >= all().count()
}

/// Writes out the word's glides, and leaves out its variants that are learners' errors.
pub(super) fn teach(entry: &mut Entry) {
    let mut all = SmallVec::<Pronunciation, 1>::new();
    for listed in &entry.accepted {
        let own = spelled_out(listed, &entry.word);
        if !all.contains(&own) {
            all.push(own);
        }
    }
    let is_taught =
        |own: &&Pronunciation| !all.iter().any(|full| is_casual(own, full, &entry.word));
    let taught: SmallVec<_, 1> = all.iter().filter(is_taught).cloned().collect();
    entry.accepted = if taught.is_empty() { all } else { taught };
}

/// `cʷ` as `c w`, the `mʲ` of *music* as `mʲ j`, and a dental stop as the fricative that it stands for.
fn spelled_out(listed: &[Segment], word: &str) -> Pronunciation {
    let mut said = Pronunciation::new();
    for (at, &segment) in listed.iter().enumerate() {
        let next = listed.get(at + 1).and_then(|own| own.phone());
        let Some(phone) = segment.phone() else {
            said.push(segment);
            continue;
        };
        let is_th = phone.has(Diacritic::Dental)
            && word.contains("th")
            && !matches!(next.map(Phone::nearest_english), Some(Th | Dh));
        let glide = folded_glide(phone, next, Some(word));
        said.push(match (phone.nearest_english(), glide) {
            (T, _) if is_th => Th.into(),
            (D, _) if is_th => Dh.into(),
            (_, Some(W)) => phone.bare().into(),
            _ => segment,
        });
        if let Some(glide) = glide {
            said.push(glide.into());
        }
    }
    said
}

/// Whether `variant` is `full` with errors that learners are taught to avoid, and nothing else wrong.
fn is_casual(variant: &Pronunciation, full: &Pronunciation, word: &str) -> bool {
    let is_learners = |error: &Edit| {
        let phoneme = |phone: Option<Phone>| phone.map(Phone::nearest_english);
        let (target, said) = (
            phoneme(error.rule.target()),
            phoneme(error.rule.outcome().phone()),
        );
        let is_last = error.heard_span().end == variant.len();
        match (target, said) {
            (Some(Th), Some(F)) | (Some(Dh), Some(V | D)) => true,
            (Some(Ng), Some(N)) => is_last,
            (Some(Dh), None) => error.canonical == 0,
            (Some(Hh), None) => {
                error.canonical == 0 && !SILENT_H.iter().any(|own| word.starts_with(own))
            }
            (Some(lost), None) => is_last && is_spelled_last(lost, variant, word),
            _ => false,
        }
    };
    variant != full
        && Comparer::default()
            .compare(&[full], variant)
            .is_ok_and(|found| !found.errors().is_empty() && found.errors().iter().all(is_learners))
}

const SILENT_H: [&str; 7] = ["heir", "herb", "homage", "honest", "hono", "hors", "hour"];

/// Whether the end of the spelling promises the `sound` that `variant` lacks. It does not for the b of
/// *bomb*, the g of *sing*, or the t of *valet*.
fn is_spelled_last(sound: Phoneme, variant: &Pronunciation, word: &str) -> bool {
    let ends = |endings: &[&str]| endings.iter().any(|own| word.ends_with(own));
    let has = |letters: &str| word.chars().rev().take(4).any(|own| letters.contains(own));
    let last = variant.phones().last().map(Phone::nearest_english);
    match sound {
        T => {
            has("td")
                && !(matches!(last, Some(Ey | Ow | Uw))
                    && word.len() > 4
                    && ends(&["et", "ot", "ut"]))
        }
        S | Z => has("sczx") && (!ends(&["is", "ps", "s'", "x"]) || word.len() <= 4),
        B => has("b") && !ends(&["mb"]),
        G => has("g") && !ends(&["ng", "ngue"]),
        N => has("n") && !ends(&["mn"]),
        K => has("kcqx"),
        D | F | L | M | P | Th | V => has(&sound.name()[..1]),
        _ => false,
    }
}
