//! Which differences are errors.

mod british;
mod consonants;
mod fusion;
mod glides;
mod site;
mod variants;
mod vowels;
mod weak_forms;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

pub(crate) use british::ends_in_schwa;
pub(crate) use glides::folded_glide;
use site::Site;
pub(crate) use site::{Word, has_r_colour};

use crate::{Diacritic, Edit, Op, Outcome, Phone, Segment, WordContext};

/// The accent that is taught. Its own habits are not errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accent {
    /// Whether r must be said where no vowel follows, as in *north* and *water*. Without it, the
    /// other habits of British speech are forgiven too.
    pub rhotic: bool,
    /// Whether *cot* and *caught* may have the same vowel. Words like *dog* and *long* may have
    /// either vowel in any case.
    pub cot_caught_merged: bool,
}

impl Accent {
    /// Rhotic, with *cot* and *caught* apart, as in CMUdict. This is the default.
    pub const GENERAL_AMERICAN: Self = Self {
        rhotic: true,
        cot_caught_merged: false,
    };

    /// The standard accent of England, whose policy is named `non-rhotic`. Use it with a British
    /// dictionary, such as Britfone.
    pub const BRITISH: Self = Self {
        rhotic: false,
        cot_caught_merged: false,
    };
}

impl Default for Accent {
    fn default() -> Self {
        Self::GENERAL_AMERICAN
    }
}

/// Why a difference is not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Leniency {
    /// Another way to write the same sound: `iː` for `i`, `ax r` for `er`.
    Spelling,
    /// Phonetic detail that tells no English words apart: aspiration, nasalisation, devoicing.
    Detail,
    /// What native speakers say in this context: a flap or a glottal stop for `t`.
    Allophone,
    /// An unstressed vowel is reduced or dropped.
    Reduction,
    /// A function word has its weak or its strong form.
    WeakForm,
    /// A sound has merged with the neighbouring word's.
    Merge,
    /// The accent that is taught has it.
    Accent,
}

/// Decides which differences between canonical and heard phones are errors.
///
/// The default forgives what native speakers do, for each reason in [`Leniency`], with regard to
/// direction, stress and context: a flap may stand for the `t` of *water* but not of *top*. A
/// distorted or unrecognisable phone is always an error. [`Policy::careful`] also counts a dropped
/// *-ed* or *-s*, and [`Policy::strict`] every difference of phone. Stress is no part of a phone:
/// [`Comparison::misplaced_stress`](crate::Comparison::misplaced_stress) finds errors in it.
///
/// ```
/// use phono_rules::{Comparer, Notation, Policy};
///
/// let water = [Notation::Arpabet.parse("W AO1 T ER0")?];
/// let heard = Notation::Ipa.parse("wɔːɾɚ")?;
/// assert_eq!(Comparer::new(Policy::default()).compare(&water, &heard)?.errors().len(), 0);
/// assert_eq!(Comparer::new(Policy::strict()).compare(&water, &heard)?.errors().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    strict: bool,
    accent: Accent,
    #[serde(default)]
    careful: bool,
}

impl Policy {
    /// The policy under which every difference is an error.
    pub const fn strict() -> Self {
        Self {
            strict: true,
            ..Self::native(Accent::GENERAL_AMERICAN)
        }
    }

    /// The policy that forgives what native speakers of `accent` do.
    pub const fn native(accent: Accent) -> Self {
        Self {
            strict: false,
            accent,
            careful: false,
        }
    }

    /// The policy for careful speech. It forgives what [`native`](Self::native) does, except the
    /// loss of a grammatical [ending](crate::Pronunciation::ending).
    ///
    /// ```
    /// use phono_rules::{Accent, Comparer, Notation::Arpabet, Phoneme, Policy, WordContext};
    ///
    /// // "He call me", for "he called me".
    /// let (called, heard) = ([Arpabet.parse("K AO1 L D")?], Arpabet.parse("K AO L")?);
    /// let context = WordContext { next: Some(Phoneme::M.phone()), ..WordContext::from("called") };
    /// let careful = Comparer::new(Policy::careful(Accent::GENERAL_AMERICAN));
    /// assert_eq!(Comparer::default().compare_in(&called, &heard, context)?.errors().len(), 0);
    /// assert_eq!(careful.compare_in(&called, &heard, context)?.errors().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn careful(accent: Accent) -> Self {
        Self {
            careful: true,
            ..Self::native(accent)
        }
    }

    /// Whether this is a policy for [careful speech](Self::careful).
    pub const fn is_careful(self) -> bool {
        self.careful
    }

    /// Whether every difference is an error.
    #[inline]
    pub const fn is_strict(self) -> bool {
        self.strict
    }

    /// The accent that is taught.
    pub const fn accent(self) -> Accent {
        self.accent
    }

    /// The name that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        const NAMES: [[&str; 2]; 4] = [
            ["default", "careful"],
            ["cot-caught", "careful-cot-caught"],
            ["non-rhotic", "careful-non-rhotic"],
            ["non-rhotic-cot-caught", "careful-non-rhotic-cot-caught"],
        ];
        let accent = 2 * !self.accent.rhotic as usize + self.accent.cot_caught_merged as usize;
        if self.strict {
            "strict"
        } else {
            NAMES[accent][self.careful as usize]
        }
    }

    /// Whether many native speakers of the accent make this error too, by region or in casual
    /// speech: *call* with the vowel of *father*, *sure* as *shore*, *walkin'*, *wanna*.
    ///
    /// It differs from what is taught, and so is listed, but nobody need correct it. The strict
    /// policy teaches no accent, and knows no variants.
    ///
    /// ```
    /// use phono_rules::{Comparer, Notation::Arpabet, Policy};
    ///
    /// let (sure, heard) = (Arpabet.parse("SH UH1 R")?, Arpabet.parse("SH AO R")?);
    /// let error = Comparer::default().compare(&[&sure], &heard)?.errors()[0];
    /// assert!(Policy::default().is_native_variant(&sure, &heard, error, "sure"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_native_variant<'a>(
        self,
        canonical: &[Segment],
        heard: &[Segment],
        error: Edit,
        context: impl Into<WordContext<'a>>,
    ) -> bool {
        let word = Word {
            canonical,
            heard,
            context: context.into(),
        };
        !self.strict
            && matches!(error.rule.outcome(), Outcome::Phone(_) | Outcome::Nothing)
            && error.canonical_span().end <= canonical.len()
            && error.heard_span().end <= heard.len()
            && !self.counts_ending(&word, error)
            && variants::is_variant(&Site::new(&word, error, self.accent))
    }

    /// Whether `edit` drops the consonant of an ending that must be said.
    fn counts_ending(self, word: &Word<'_>, edit: Edit) -> bool {
        self.careful
            && edit.rule.outcome() == Outcome::Nothing
            && edit.rule.right().is_none()
            && crate::syllable::ending(word.canonical, word.context.spelling).is_some()
    }

    /// Why `edit`, in column `index` of `ops`, is no error, leaving any distortion aside.
    pub(crate) fn excuse(
        self,
        word: &Word<'_>,
        ops: &[Op],
        index: usize,
        edit: Edit,
    ) -> Option<Leniency> {
        let (target, said) = (edit.rule.target(), edit.rule.outcome().phone());
        if edit.rule.outcome() == Outcome::Unrecognisable {
            return None;
        }
        if !self.accent.rhotic {
            let site = Site::new(word, edit, self.accent);
            if british::confuses_open_vowels(&site) {
                return weak_forms::excuse(&site);
            }
        }
        if let (Some(target), Some(said)) = (target, said)
            && target.broad() == said.broad()
        {
            if glides::differs(&Site::new(word, edit, self.accent), target, said) {
                return None;
            }
            let plain = |phone: Phone| {
                phone
                    .diacritics()
                    .all(|own| matches!(own, Diacritic::Long | Diacritic::Rhotic))
            };
            return Some(if plain(target) && plain(said) {
                Leniency::Spelling
            } else {
                Leniency::Detail
            });
        }
        if self.counts_ending(word, edit) {
            return None;
        }
        let site = Site::new(word, edit, self.accent);
        let by_kind = if site.concerns_a_vowel() {
            vowels::excuse(&site)
        } else {
            consonants::excuse(&site)
        };
        by_kind
            .or_else(|| fusion::excuse(&site, ops, index))
            .or_else(|| glides::is_folded(&site).then_some(Leniency::Spelling))
            .or_else(|| weak_forms::excuse(&site))
            .or_else(|| (!self.accent.rhotic).then(|| british::excuse(&site))?)
    }
}

impl From<Accent> for Policy {
    fn from(accent: Accent) -> Self {
        Self::native(accent)
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not a policy's.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error(
    "unknown policy {0:?}: expected default, careful, strict, or an accent (non-rhotic, cot-caught or \
     non-rhotic-cot-caught) with or without \"careful-\" before it"
)]
pub struct UnknownPolicy(pub String);

impl FromStr for Policy {
    type Err = UnknownPolicy;

    fn from_str(name: &str) -> Result<Self, UnknownPolicy> {
        let accents = [(true, false), (true, true), (false, false), (false, true)];
        let accents = accents.map(|(rhotic, cot_caught_merged)| Accent {
            rhotic,
            cot_caught_merged,
        });
        let lenient = accents
            .into_iter()
            .flat_map(|own| [Self::native(own), Self::careful(own)]);
        let mut policies = lenient.chain([Self::strict()]);
        policies
            .find(|policy| policy.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownPolicy(name.to_owned()))
    }
}
