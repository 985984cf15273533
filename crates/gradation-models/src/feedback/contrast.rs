//! How two sounds differ in the mouth, and how to tell a learner.

use std::fmt;

use phono_rules::{
    Backness, Consonant, Diacritic, Features, Height, Manner, Phone, Place, Quality, Vowel,
};
use serde::{Deserialize, Serialize};

/// One way in which what was said differs from the target.
///
/// `Display` gives a plain English instruction; match on the variants for another language or for
/// a picture.
///
/// ```
/// use gradation_models::Contrast;
/// use phono_rules::{Phone, Place};
///
/// let contrasts = Contrast::between("θ".parse::<Phone>()?, "f".parse::<Phone>()?);
/// assert_eq!(contrasts, [Contrast::Place { target: Place::Dental, said: Place::Labiodental }]);
/// assert_eq!(contrasts[0].to_string(), "put the tongue to the teeth, not the lip");
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "feature", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Contrast {
    /// A vowel was said for a consonant, or the reverse.
    Class {
        /// Whether the target is a vowel.
        vowel: bool,
    },
    /// Where the consonant is made.
    Place {
        /// Where it should be.
        target: Place,
        /// Where it was.
        said: Place,
    },
    /// How the air passes.
    Manner {
        /// How it should.
        target: Manner,
        /// How it did.
        said: Manner,
    },
    /// Whether the vocal folds vibrate.
    Voicing {
        /// Whether they should.
        voiced: bool,
    },
    /// Whether the air passes the sides of the tongue, as in *l*.
    Lateral {
        /// Whether it should.
        lateral: bool,
    },
    /// Whether the sound has the colour of *r*.
    Rhotic {
        /// Whether it should.
        rhotic: bool,
    },
    /// How high the tongue is in a vowel.
    Height {
        /// Where it should be.
        target: Height,
        /// Where it was.
        said: Height,
    },
    /// How far back the tongue is in a vowel.
    Backness {
        /// Where it should be.
        target: Backness,
        /// Where it was.
        said: Backness,
    },
    /// Whether the lips are rounded.
    Rounding {
        /// Whether they should be.
        rounded: bool,
    },
    /// A tense vowel for its lax neighbour, as in *sheep* for *ship*, or the reverse.
    Tenseness {
        /// Whether the target is the tense one.
        tense: bool,
    },
    /// Whether and where the vowel glides.
    Glide {
        /// Where it should end; `None` for a steady vowel.
        target: Option<Quality>,
    },
    /// A detail such as aspiration or length.
    Detail {
        /// The detail.
        diacritic: Diacritic,
        /// Whether the target has it.
        wanted: bool,
    },
}

impl Contrast {
    /// The differences between a target and what was said, the most useful first.
    pub fn between(target: Phone, said: Phone) -> Vec<Self> {
        let mut contrasts = match (target.features(), said.features()) {
            (Features::Consonant(target), Features::Consonant(said)) => consonants(target, said),
            (Features::Vowel(target), Features::Vowel(said)) => vowels(target, said),
            (Features::Consonant(target), _) => [Self::Class { vowel: false }]
                .into_iter()
                .chain(liquid(target))
                .collect(),
            _ => vec![Self::Class { vowel: true }],
        };
        if contrasts.is_empty() {
            for (has, lacks, wanted) in [(target, said, true), (said, target, false)] {
                let details = has.diacritics().filter(|&diacritic| !lacks.has(diacritic));
                contrasts.extend(details.map(|diacritic| Self::Detail { diacritic, wanted }));
            }
        }
        contrasts
    }
}

/// English *l* and *r* are each best taught by one gesture, whatever was said for them.
fn liquid(target: Consonant) -> Option<Contrast> {
    match target.manner {
        Manner::Approximant if target.lateral => Some(Contrast::Lateral { lateral: true }),
        Manner::Approximant if target.rhotic => Some(Contrast::Rhotic { rhotic: true }),
        _ => None,
    }
}

fn consonants(target: Consonant, said: Consonant) -> Vec<Contrast> {
    let alike =
        (target.manner, target.lateral, target.rhotic) == (said.manner, said.lateral, said.rhotic);
    let gesture = liquid(target).filter(|_| !alike);
    let contrasts = [
        gesture,
        (target.place != said.place && gesture.is_none()).then_some(Contrast::Place {
            target: target.place,
            said: said.place,
        }),
        (target.manner != said.manner).then_some(Contrast::Manner {
            target: target.manner,
            said: said.manner,
        }),
        (target.voiced != said.voiced).then_some(Contrast::Voicing {
            voiced: target.voiced,
        }),
        (target.lateral != said.lateral && gesture.is_none()).then_some(Contrast::Lateral {
            lateral: target.lateral,
        }),
    ];
    contrasts.into_iter().flatten().collect()
}

fn vowels(target: Vowel, said: Vowel) -> Vec<Contrast> {
    let (want, got) = (target.quality, said.quality);
    let heights = (want.height.min(got.height), want.height.max(got.height));
    let neighbours = (want.backness as u8).abs_diff(got.backness as u8) <= 1;
    let by_tenseness = heights == (Height::Close, Height::NearClose) && neighbours;
    let contrasts = [
        (target.rhotic != said.rhotic).then_some(Contrast::Rhotic {
            rhotic: target.rhotic,
        }),
        (target.glide != said.glide).then_some(Contrast::Glide {
            target: target.glide,
        }),
        by_tenseness.then_some(Contrast::Tenseness {
            tense: want.height == Height::Close,
        }),
        (!by_tenseness && want.height != got.height).then_some(Contrast::Height {
            target: want.height,
            said: got.height,
        }),
        (!by_tenseness && want.backness != got.backness).then_some(Contrast::Backness {
            target: want.backness,
            said: got.backness,
        }),
        (want.rounded != got.rounded).then_some(Contrast::Rounding {
            rounded: want.rounded,
        }),
    ];
    contrasts.into_iter().flatten().collect()
}

/// What to do for a place, and a short name for having gone there by mistake.
const fn place_words(place: Place) -> (&'static str, &'static str) {
    match place {
        Place::Bilabial => ("put the lips together", "the lips"),
        Place::Labiodental => ("put the lower lip to the upper teeth", "the lip"),
        Place::Dental => ("put the tongue to the teeth", "the teeth"),
        Place::Alveolar => ("put the tongue tip to the gum ridge", "the gum ridge"),
        Place::Postalveolar => ("put the tongue just behind the gum ridge", "behind it"),
        Place::Retroflex => (
            "curl the tongue tip back to the hard palate",
            "the hard palate",
        ),
        Place::AlveoloPalatal | Place::Palatal => (
            "raise the middle of the tongue to the hard palate",
            "the hard palate",
        ),
        Place::Velar => (
            "raise the back of the tongue to the soft palate",
            "the soft palate",
        ),
        Place::Uvular => ("raise the back of the tongue to the uvula", "the uvula"),
        Place::Pharyngeal => ("narrow the throat", "the throat"),
        Place::Glottal => ("make it in the throat, with the mouth open", "the throat"),
        Place::LabialPalatal | Place::LabialVelar => {
            ("round the lips and keep them off the teeth", "the lips")
        }
    }
}

fn write_place(f: &mut fmt::Formatter<'_>, target: Place, said: Place) -> fmt::Result {
    use Place::*;
    let mistake = match (target, said) {
        (Labiodental, Bilabial | LabialVelar | LabialPalatal) => "the other lip",
        (Bilabial, Labiodental) => "lip to teeth",
        (Bilabial | Labiodental, Dental | Alveolar | Postalveolar | Retroflex) => "the tongue",
        (Postalveolar, Alveolar) => "on it",
        (Alveolar, Postalveolar) => "behind it",
        (Glottal | Pharyngeal | LabialVelar | LabialPalatal, _) | (_, Postalveolar) => "",
        _ => place_words(said).1,
    };
    f.write_str(place_words(target).0)?;
    if mistake.is_empty() {
        Ok(())
    } else {
        write!(f, ", not {mistake}")
    }
}

impl fmt::Display for Contrast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let either =
            |choice: bool, yes: &'static str, no: &'static str| if choice { yes } else { no };
        f.write_str(match *self {
            Self::Place { target, said } => return write_place(f, target, said),
            Self::Detail { diacritic, wanted } => {
                return write!(
                    f,
                    "{} {}",
                    either(wanted, "make it", "do not make it"),
                    diacritic.name()
                );
            }
            Self::Class { vowel } => either(
                vowel,
                "open the mouth for a full vowel",
                "make a consonant, not a vowel",
            ),
            Self::Manner { target, said } => match (target, said) {
                (Manner::Plosive, Manner::Affricate) => "release it cleanly, without hiss",
                (Manner::Plosive, _) => "stop the air completely, then release it",
                (Manner::Affricate, _) => "stop the air, then release it into a hiss",
                (Manner::Fricative, Manner::Approximant) => "narrow the gap until the air rubs",
                (Manner::Fricative, _) => {
                    "keep the air flowing through the mouth, without stopping it"
                }
                (Manner::Nasal, _) => "let the air out through the nose",
                (Manner::Approximant, Manner::Nasal) => {
                    "let the air out through the mouth, not the nose"
                }
                (Manner::Approximant, _) => "let the air flow freely",
                (Manner::Trill, _) => "let it roll",
                (Manner::Tap, _) => "make one quick tap",
                (Manner::Implosive, _) => "draw the air in as you release it",
                (Manner::Click, _) => "make a click",
            },
            Self::Voicing { voiced } => either(
                voiced,
                "keep the voice on, so that the throat buzzes",
                "use breath only, without voice",
            ),
            Self::Lateral { lateral } => either(
                lateral,
                "press the tongue tip to the gum ridge and let the air pass its sides",
                "send the air over the middle of the tongue",
            ),
            Self::Rhotic { rhotic } => either(
                rhotic,
                "curl or bunch the tongue back without touching the roof of the mouth",
                "keep the tongue flat, with no r sound",
            ),
            Self::Height { target, said } => either(
                target < said,
                "raise the tongue and close the jaw a little",
                "lower the tongue and open the jaw more",
            ),
            Self::Backness { target, said } => either(
                target < said,
                "push the tongue further forward",
                "pull the tongue further back",
            ),
            Self::Rounding { rounded } => {
                either(rounded, "round the lips", "keep the lips unrounded")
            }
            Self::Tenseness { tense } => either(
                tense,
                "make it longer, with the tongue high and tense",
                "make it shorter, with the tongue relaxed and a little lower",
            ),
            Self::Glide { target: None } => "hold the vowel steady, without gliding",
            Self::Glide { target: Some(end) } => match (end.height, end.backness) {
                (Height::Close | Height::NearClose, Backness::Front | Backness::NearFront) => {
                    "glide towards \"ee\" at the end"
                }
                (Height::Close | Height::NearClose, _) => "glide towards \"oo\" at the end",
                _ => "glide towards \"uh\" at the end",
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use phono_rules::Phoneme;

    use super::*;

    #[test]
    fn any_two_english_phonemes_have_a_contrast_and_no_phoneme_has_one_with_itself() {
        for (a, b) in Phoneme::ALL
            .into_iter()
            .flat_map(|a| Phoneme::ALL.map(|b| (a, b)))
        {
            assert_eq!(
                Contrast::between(a.phone(), b.phone()).is_empty(),
                a == b,
                "{a} {b}"
            );
        }
    }

    #[test]
    fn textbook_pairs_differ_in_the_textbook_feature() {
        let first = |a: Phoneme, b: Phoneme| Contrast::between(a.phone(), b.phone())[0];
        assert_eq!(
            first(Phoneme::Z, Phoneme::S),
            Contrast::Voicing { voiced: true }
        );
        assert_eq!(
            first(Phoneme::R, Phoneme::L),
            Contrast::Rhotic { rhotic: true }
        );
        assert_eq!(
            first(Phoneme::L, Phoneme::N),
            Contrast::Lateral { lateral: true }
        );
        assert_eq!(
            first(Phoneme::Ih, Phoneme::Iy),
            Contrast::Tenseness { tense: false }
        );
        assert_eq!(
            first(Phoneme::Ae, Phoneme::Eh).to_string(),
            "lower the tongue and open the jaw more"
        );
    }
}
