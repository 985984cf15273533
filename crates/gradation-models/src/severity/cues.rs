//! What makes one wrong sound worse than another.
//!
//! Ratings fix two points: a heavily accented phone, at a *wrongness* of 0, and a phone that
//! listeners agree is wrong, at 1. A corpus whose rubric counts wrong phones says little about where a
//! named error lies between them, so the parameters here decide that, each for its stated reason.

use phono_rules::{
    Edit, Features, Outcome, Phone, Phoneme, Pronunciation, Rule, RuleKind, Segment, Stress,
};
use serde::{Deserialize, Serialize};

use super::everyday::{self, Sounds};
use super::functional_load::FunctionalLoad;
use crate::evidence::{Finding, Mitigation};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cues {
    everyday_words: TableVersion,
    minimal_pairs: FunctionalLoad,
    parameters: Parameters,
}

/// A change's *salience* is `prominence × (distance × its distance + its functional load)`, where the
/// distance is 0 for an accented phone and 1 for a typical wrong one, and the load runs from 0 to 1.
/// Its wrongness rises from `least` to `most` along a logistic curve of that, since listeners hear
/// phonemes as categories.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    /// Where a recogniser is sure of a substitution, distance foretells the experts' grade best of all.
    distance: f64,
    /// The load is the root of a contrast's minimal pairs over this many, about what *l* and *r* have.
    full_load: f64,
    /// A sound that English lacks is only partly taken for the phoneme nearest to it.
    foreign: f64,
    /// The salience at which half of the rise is made: between *th* as *t*, which teachers let
    /// pass, and *v* as *w*, which they correct.
    boundary: f64,
    /// The salience over which the odds of being heard as wrong grow by a factor of e.
    width: f64,
    /// A slight change is a little milder than a heavy accent.
    least: f64,
    /// A gross one is a little worse than the average wrong phone.
    most: f64,

    /// The prominence of a stressed vowel. Listeners find a word by its stressed syllable.
    stressed: f64,
    /// That of an onset, by which they start to look the word up.
    onset: f64,
    /// That of an unstressed vowel, which natives blur too.
    weak: f64,
    /// That of what other native accents do at the end of a syllable: devoice it, or weaken its r or l.
    faint: f64,

    /// The share of the way to `most` that an error goes if it makes another everyday word.
    other_word: f64,
    /// The wrongness of a lost *-ed* or *-s*. The word survives and its grammar does not; the
    /// experts give about 3.
    ending: f64,
    /// That of a misplaced stress: medium, since it hinders finding the word. The corpus's grades
    /// leave stress out.
    stress: f64,
    /// The share of its burden that a vowel keeps which changed because the stress moved.
    with_stress: f64,
    /// The wrongness of what many natives say: noticed by a teacher, and no more.
    native_variant: f64,
    /// Wrongness falls by this share for each factor of e in a word's length, since more of a long
    /// word survives. The corpus's rubric would have about twice as much.
    length: f64,
}

impl Parameters {
    const DEFAULT: Self = Self {
        distance: 0.7,
        full_load: 140.0,
        foreign: 0.5,
        boundary: 0.9,
        width: 0.13,
        least: -0.1,
        most: 1.15,
        stressed: 1.2,
        onset: 1.1,
        weak: 0.6,
        faint: 0.33,
        other_word: 0.5,
        ending: 0.85,
        stress: 0.55,
        with_stress: 0.25,
        native_variant: -0.3,
        length: 0.45,
    };
}

/// No parameter takes wrongness further than this from 0, whatever a stored model says.
const BOUND: f64 = 2.0;

impl Cues {
    pub fn new() -> Self {
        Self {
            everyday_words: TableVersion(everyday::VERSION),
            minimal_pairs: FunctionalLoad::of_everyday_words(),
            parameters: Parameters::DEFAULT,
        }
    }

    /// The wrongness of an error in `canonical`. `audible` is its distance in the table's units, and
    /// `relative` the same from an accented phone, at 0, to a typical wrong one, at 1.
    #[inline]
    pub fn wrongness(
        &self,
        canonical: &Pronunciation,
        error: &Finding,
        audible: f64,
        relative: f64,
    ) -> f64 {
        let (p, edit) = (&self.parameters, error.edit);
        // A word of three phones is the standard. Past eight, a word is no easier to guess.
        let by_length = 1.0 - p.length * (canonical.len().clamp(2, 8) as f64 / 3.0).ln();
        let wrongness = match (edit.rule.kind(), edit.rule.outcome()) {
            _ if error.mitigation == Some(Mitigation::NativeVariant) => p.native_variant,
            _ if error.stress.is_some() => p.stress,
            (RuleKind::Distortion, _) => 0.0,
            _ if keeps_phoneme(edit.rule) => p.least,
            (_, Outcome::Unrecognisable) => by_length,
            (RuleKind::Deletion, _) if loses_ending(canonical, edit) => by_length * p.ending,
            (kind, _) => {
                let heard = match kind {
                    RuleKind::Insertion => audible,
                    _ => self.by_salience(canonical, edit, relative),
                };
                // Another word is another word, however long it is.
                by_length * heard + self.misleads(canonical, edit) * (p.most - by_length * heard)
            }
        };
        if wrongness.is_nan() {
            0.0
        } else {
            wrongness.clamp(-BOUND, BOUND)
        }
    }

    /// The share of its burden that an error keeps.
    #[inline]
    pub fn share(&self, error: &Finding) -> f64 {
        match error.mitigation {
            Some(Mitigation::MisplacedStress) => self.parameters.with_stress.clamp(1e-6, 1.0),
            _ => 1.0,
        }
    }

    #[inline]
    fn by_salience(&self, canonical: &Pronunciation, edit: Edit, distance: f64) -> f64 {
        let p = &self.parameters;
        let (target, said) = (edit.rule.target(), edit.rule.outcome().phone());
        let phoneme = |phone: Option<Phone>| Segment::new(phone?).phonemes().last();
        // That a sound is there at all tells more words apart than any one contrast does.
        let load = phoneme(target).zip(phoneme(said)).map_or(1.0, |(a, b)| {
            let pairs = f64::from(self.minimal_pairs.minimal_pairs(a, b));
            let is_english = said.and_then(Phone::phoneme).is_some();
            (pairs / p.full_load).sqrt().min(1.0) * if is_english { 1.0 } else { p.foreign }
        });
        let salience = self.prominence(canonical, edit) * (p.distance * distance + load);
        p.least + (p.most - p.least) / (1.0 + ((p.boundary - salience) / p.width).exp())
    }

    #[inline]
    fn prominence(&self, canonical: &Pronunciation, edit: Edit) -> f64 {
        let (p, at) = (&self.parameters, edit.canonical);
        let Some(syllable) = canonical.syllables().find(|own| at < own.span.end) else {
            return 1.0;
        };
        match syllable.stress {
            _ if at < syllable.nucleus => p.onset,
            _ if at > syllable.nucleus && is_faint(edit, syllable.span.end == canonical.len()) => {
                p.faint
            }
            _ if at > syllable.nucleus => 1.0,
            _ if loses_r_colour(edit.rule) => p.faint,
            _ if is_schwa(canonical[at]) => p.weak,
            // Dictionaries differ on how to mark a word of one syllable.
            _ if syllable.span.len() == canonical.len() => p.stressed,
            Stress::Primary => p.stressed,
            Stress::Unstressed => p.weak,
            _ => 1.0,
        }
    }

    /// How far an error leads a listener to another word, from 0 to 1. Nobody thinks of one that is
    /// far rarer than the word that was meant: *hiss* for *his*.
    #[inline]
    fn misleads(&self, canonical: &Pronunciation, edit: Edit) -> f64 {
        let span = edit.canonical_span();
        let (before, after) = (&canonical[..span.start], &canonical[span.end..]);
        let said = before
            .iter()
            .copied()
            .chain(edit.rule.outcome().segment())
            .chain(after.iter().copied());
        let Some((said, band)) = Sounds::of(said).and_then(|said| Some((said, said.band()?)))
        else {
            return 0.0;
        };
        match Sounds::of(canonical.iter().copied()) {
            Some(meant) if meant == said => 0.0,
            Some(meant) if meant.band().is_some_and(|own| own + 1 < band) => 0.0,
            _ => self.parameters.other_word,
        }
    }
}

/// Whether a change only lengthens a consonant, gives *her* the schwa of other accents, or puts one
/// kind of r for another. Listeners take a tap, a trill and a uvular for r, however unlike they sound.
fn keeps_phoneme(rule: Rule) -> bool {
    let is_r = |own: Phone| matches!(own.features(), Features::Consonant(own) if own.rhotic);
    let Some(said) = rule.outcome().phone() else {
        return false;
    };
    match rule.target().map(Phone::nearest_english) {
        None => !said.is_vowel() && [rule.left(), rule.right()].contains(&Some(said)),
        Some(Phoneme::Er) => said.nearest_english() == Phoneme::Ax,
        Some(Phoneme::R) => is_r(said),
        Some(_) => false,
    }
}

/// Whether a deletion is in the *-ed* or *-s* of an everyday word. Spelling is not asked, so that a
/// word scores the same without it.
fn loses_ending(canonical: &Pronunciation, edit: Edit) -> bool {
    let stem = |start: usize| Sounds::of(canonical[..start].iter().copied())?.band();
    let start = canonical
        .ending(None)
        .filter(|&start| start <= edit.canonical);
    start.and_then(stem).is_some()
}

fn is_schwa(vowel: Segment) -> bool {
    let phone = vowel.phone().map(|own| own.broad().bare());
    phone == Some(Phoneme::Ax.phone())
        || phone == Some(Phoneme::Ah.phone()) && vowel.stress() == Stress::Unstressed
}

/// Whether the vowel of *her* became a plain central one.
fn loses_r_colour(rule: Rule) -> bool {
    let [target, said] =
        [rule.target(), rule.outcome().phone()].map(|own| own.map(Phone::nearest_english));
    target == Some(Phoneme::Er) && matches!(said, Some(Phoneme::Ah | Phoneme::Ax))
}

/// Whether a change in a coda is the loss of voice at the end of the word, or an r or l that melts
/// into its vowel.
fn is_faint(edit: Edit, ends_word: bool) -> bool {
    let features = |phone: Option<Phone>| phone.map(Phone::features);
    let Some(Features::Consonant(target)) = features(edit.rule.target()) else {
        return false;
    };
    let is_liquid = target.rhotic || target.lateral;
    match features(edit.rule.outcome().phone()) {
        None | Some(Features::Vowel(_)) => is_liquid,
        Some(Features::Consonant(said)) if is_liquid => said.is_glide(),
        Some(Features::Consonant(said)) => {
            ends_word
                && target.voiced
                && !said.voiced
                && (target.place, target.manner) == (said.place, said.manner)
        }
    }
}

/// The version of the table of everyday words that a model predicts with.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct TableVersion(u32);

impl TryFrom<u32> for TableVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            everyday::VERSION => Ok(Self(version)),
            _ => Err(format!(
                "this library lacks version {version} of the table of everyday words"
            )),
        }
    }
}
