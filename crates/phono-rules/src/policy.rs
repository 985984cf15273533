//! Which differences are errors.

mod consonants;
mod fusion;
mod site;
mod vowels;
mod weak_forms;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use site::Site;
pub(crate) use site::Word;

use crate::{Diacritic, Edit, Op, Outcome, Phone};

/// The accent that is taught. Its own habits are not errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accent {
    /// Whether r must be said where no vowel follows, as in *north* and *water*.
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
/// distorted or unrecognisable phone is always an error. [`Policy::strict`] counts every difference
/// of phone. Stress is no part of a phone, so neither counts a difference of stress alone.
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
}

impl Policy {
    /// The policy under which every difference is an error.
    pub const fn strict() -> Self {
        Self {
            strict: true,
            accent: Accent::GENERAL_AMERICAN,
        }
    }

    /// The policy that forgives what native speakers of `accent` do.
    pub const fn native(accent: Accent) -> Self {
        Self {
            strict: false,
            accent,
        }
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
        match (
            self.strict,
            self.accent.rhotic,
            self.accent.cot_caught_merged,
        ) {
            (true, ..) => "strict",
            (_, true, false) => "default",
            (_, true, true) => "cot-caught",
            (_, false, false) => "non-rhotic",
            (_, false, true) => "non-rhotic-cot-caught",
        }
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
        if let (Some(target), Some(said)) = (target, said)
            && target.broad() == said.broad()
        {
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
        let site = Site::new(word, edit, self.accent);
        let by_kind = if site.concerns_a_vowel() {
            vowels::excuse(&site)
        } else {
            consonants::excuse(&site)
        };
        by_kind
            .or_else(|| fusion::excuse(&site, ops, index))
            .or_else(|| weak_forms::excuse(&site))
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
    "unknown policy {0:?}: expected default, strict, non-rhotic, cot-caught or non-rhotic-cot-caught"
)]
pub struct UnknownPolicy(pub String);

impl FromStr for Policy {
    type Err = UnknownPolicy;

    fn from_str(name: &str) -> Result<Self, UnknownPolicy> {
        let accents = [(true, false), (true, true), (false, false), (false, true)];
        let native = accents.map(|(rhotic, cot_caught_merged)| {
            Self::native(Accent {
                rhotic,
                cot_caught_merged,
            })
        });
        let mut policies = native.into_iter().chain([Self::strict()]);
        policies
            .find(|policy| policy.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownPolicy(name.to_owned()))
    }
}
