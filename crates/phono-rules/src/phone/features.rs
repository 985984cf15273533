//! Articulatory features.

use serde::{Deserialize, Serialize};

use super::{Diacritic, Phone};

/// Defines an enum whose values have an English name, used for its docs and for `Display`.
macro_rules! named_values {
    ($(#[$doc:meta])* $type:ident { $($value:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $type {
            $(#[doc = concat!("Named \"", $name, "\".")] $value,)*
        }

        impl $type {
            /// Every value, in order. A value's place here is `value as usize`.
            pub const ALL: &[Self] = &[$(Self::$value),*];

            /// The value's English name.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

pub(super) use named_values;

named_values! {
    /// Where a consonant is made, from the lips to the glottis, then the double articulations.
    Place {
        Bilabial = "bilabial",
        Labiodental = "labiodental",
        Dental = "dental",
        Alveolar = "alveolar",
        Postalveolar = "postalveolar",
        Retroflex = "retroflex",
        AlveoloPalatal = "alveolo-palatal",
        Palatal = "palatal",
        Velar = "velar",
        Uvular = "uvular",
        Pharyngeal = "pharyngeal",
        Glottal = "glottal",
        LabialPalatal = "labial-palatal",
        LabialVelar = "labial-velar",
    }
}

named_values! {
    /// How a consonant is made.
    Manner {
        Plosive = "plosive",
        Affricate = "affricate",
        Fricative = "fricative",
        Nasal = "nasal",
        Trill = "trill",
        Tap = "tap",
        Approximant = "approximant",
        Implosive = "implosive",
        Click = "click",
    }
}

named_values! {
    /// How high the tongue is in a vowel, from highest to lowest.
    Height {
        Close = "close",
        NearClose = "near-close",
        CloseMid = "close-mid",
        Mid = "mid",
        OpenMid = "open-mid",
        NearOpen = "near-open",
        Open = "open",
    }
}

named_values! {
    /// How far back the tongue is in a vowel.
    Backness {
        Front = "front",
        NearFront = "near-front",
        Central = "central",
        NearBack = "near-back",
        Back = "back",
    }
}

/// The articulation of a consonant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Consonant {
    /// Where it is made. An affricate has the place of its release.
    pub place: Place,
    /// How it is made.
    pub manner: Manner,
    /// Whether the vocal folds vibrate.
    pub voiced: bool,
    /// Whether air passes beside the tongue, as in `l`.
    pub lateral: bool,
    /// Whether it hisses, as `s` and `tʃ` do.
    pub sibilant: bool,
    /// Whether it is a kind of r.
    pub rhotic: bool,
}

impl Consonant {
    /// Whether it is a stop, an affricate or a fricative.
    pub const fn is_obstruent(self) -> bool {
        use Manner::*;
        matches!(
            self.manner,
            Plosive | Affricate | Fricative | Implosive | Click
        )
    }

    /// Whether it is a semivowel such as `j` or `w`.
    pub const fn is_glide(self) -> bool {
        matches!(self.manner, Manner::Approximant) && !self.lateral && !self.rhotic
    }
}

/// A point on the vowel chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quality {
    /// How high the tongue is.
    pub height: Height,
    /// How far back the tongue is.
    pub backness: Backness,
    /// Whether the lips are rounded.
    pub rounded: bool,
}

/// The articulation of a vowel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vowel {
    /// Its quality, or where a diphthong starts.
    pub quality: Quality,
    /// Where a diphthong ends.
    pub glide: Option<Quality>,
    /// Whether it is r-coloured, as `ɝ` is.
    pub rhotic: bool,
}

/// The primary articulation of a phone. [`Phone::has`] gives the secondary features, such as
/// length, aspiration and nasalisation.
///
/// ```
/// use phono_rules::{Features, Phone, Place};
///
/// let Features::Consonant(theta) = "θ".parse::<Phone>()?.features() else { unreachable!() };
/// assert_eq!((theta.place, theta.voiced), (Place::Dental, false));
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Features {
    /// A consonant, syllabic or not.
    Consonant(Consonant),
    /// A monophthong, diphthong or triphthong.
    Vowel(Vowel),
}

impl Features {
    /// The vowel that a vowel or a semivowel sounds like.
    pub(crate) fn vocalic_quality(self) -> Option<Quality> {
        let (backness, rounded) = match self {
            Self::Vowel(vowel) => return Some(vowel.quality),
            Self::Consonant(consonant) if !consonant.is_glide() => return None,
            Self::Consonant(glide) => match glide.place {
                Place::Palatal => (Backness::Front, false),
                Place::LabialPalatal => (Backness::Front, true),
                Place::Velar => (Backness::Back, false),
                _ => (Backness::Back, true),
            },
        };
        Some(Quality {
            height: Height::Close,
            backness,
            rounded,
        })
    }

    /// The features of a segment that starts as `self` and ends as `end`.
    fn gliding_to(self, end: Self) -> Self {
        match (self, end) {
            (Self::Vowel(start), _) => Self::Vowel(Vowel {
                glide: end.vocalic_quality(),
                ..start
            }),
            (Self::Consonant(start), Self::Consonant(end)) => {
                Self::Consonant(match (start.manner, end.manner) {
                    (Manner::Plosive, Manner::Fricative) => Consonant {
                        manner: Manner::Affricate,
                        voiced: start.voiced,
                        ..end
                    },
                    (Manner::Nasal, _) if end.is_obstruent() => end,
                    _ if (start.place, end.place) == (Place::Velar, Place::Bilabial) => Consonant {
                        place: Place::LabialVelar,
                        ..start
                    },
                    _ => start,
                })
            }
            (Self::Consonant(start), Self::Vowel(_)) if start.is_glide() => end,
            _ => self,
        }
    }

    fn modify(&mut self, diacritic: Diacritic) {
        match (self, diacritic) {
            (Self::Vowel(vowel), Diacritic::Rhotic) => vowel.rhotic = true,
            (Self::Consonant(consonant), Diacritic::Voiceless) => consonant.voiced = false,
            (Self::Consonant(consonant), Diacritic::Voiced) => consonant.voiced = true,
            (Self::Consonant(consonant), Diacritic::Dental) => {
                consonant.place = match consonant.place {
                    Place::Bilabial => Place::Labiodental,
                    Place::Alveolar => Place::Dental,
                    other => other,
                }
            }
            _ => {}
        }
    }
}

impl Phone {
    /// The phone's articulation, with the diacritics for voicing, dental place and r-colour applied.
    #[inline]
    pub fn features(self) -> Features {
        let mut features = self.first_letter().features();
        if let Some(end) = self.letters().skip(1).last() {
            features = features.gliding_to(end.features());
        }
        for diacritic in self.diacritics() {
            features.modify(diacritic);
        }
        features
    }

    /// The features of a consonant; `None` for a vowel.
    pub fn consonant(self) -> Option<Consonant> {
        match self.features() {
            Features::Consonant(consonant) => Some(consonant),
            Features::Vowel(_) => None,
        }
    }

    /// The features of a vowel; `None` for a consonant.
    pub fn vowel(self) -> Option<Vowel> {
        match self.features() {
            Features::Vowel(vowel) => Some(vowel),
            Features::Consonant(_) => None,
        }
    }

    /// Whether the phone is a vowel or a diphthong.
    #[inline]
    pub fn is_vowel(self) -> bool {
        self.vowel().is_some()
    }

    /// Whether the phone is the peak of a syllable: a vowel or a syllabic consonant.
    #[inline]
    pub fn is_syllabic(self) -> bool {
        if let Some(phoneme) = self.phoneme() {
            return phoneme.is_vowel();
        }
        self.is_vowel() || self.has(Diacritic::Syllabic)
    }
}
