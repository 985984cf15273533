//! How two sounds differ in the mouth, and which differences to teach first.

use phono_rules::{
    Backness, Consonant, Diacritic, Features, Height, Manner, Outcome, Phone, Phoneme, Place,
    Quality, Vowel,
};
use serde::{Deserialize, Serialize};

use super::change::{Change, Setting};
use super::key_words::is_english;
use super::wording::detail;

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
/// assert_eq!(contrasts[0].to_string(), "put the tongue tip between the teeth, and keep the lip away");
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
    /// A full vowel for the weak one of *about*, or the reverse.
    Reduction {
        /// Whether the target is the weak one.
        weak: bool,
    },
    /// The length of the vowel before a word's last consonant, by which listeners tell *bad* from *bat*.
    VowelBefore {
        /// Whether it should be long.
        long: bool,
    },
    /// A *g* or *k* was added to the *ng* of *sing*.
    NasalEnding,
    /// The sound is best taught whole: it was left out or unclear, or is far from what was said.
    Gesture {
        /// The sound.
        target: Phoneme,
    },
}

impl Contrast {
    /// The differences between a target and what was said, the most useful first.
    ///
    /// Those of a [`Priority`](crate::Priority) also allow for the sound's place in the word.
    pub fn between(target: Phone, said: Phone) -> Vec<Self> {
        let mut contrasts = match (target.features(), said.features()) {
            (Features::Consonant(target), Features::Consonant(said)) => consonants(target, said),
            _ if is_schwa(target) && !is_schwa(said) => vec![Self::Reduction { weak: true }],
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

    /// What to teach for a change, first things first.
    pub(crate) fn to_teach(change: Change, setting: Setting) -> Vec<Self> {
        let said = change.outcome.phone();
        let Some(target) = change.target else {
            return Vec::from_iter(match said.map(Phone::nearest_english) {
                _ if change.is_silent => None,
                Some(Phoneme::G | Phoneme::K) if setting == Setting::AfterNg => {
                    Some(Self::NasalEnding)
                }
                Some(Phoneme::R) => Some(Self::Rhotic { rhotic: false }),
                _ => None,
            });
        };
        let Some(said) = said else {
            let beat = (change.outcome == Outcome::Nothing && target.is_vowel())
                .then_some(Self::Class { vowel: true });
            return beat.into_iter().chain(gesture(target)).collect();
        };
        let puff = |wanted| Self::Detail {
            diacritic: Diacritic::Aspirated,
            wanted,
        };
        let mut contrasts = Self::between(target, said);
        contrasts
            .retain(|own| setting != Setting::AtTheTeeth || !matches!(own, Self::Place { .. }));
        if let (Some(own), [Self::Voicing { voiced }]) = (target.consonant(), &contrasts[..]) {
            let (voiced, is_stop) = (
                *voiced,
                matches!(own.manner, Manner::Plosive | Manner::Affricate),
            );
            match setting {
                Setting::Onset if is_stop => contrasts.insert(0, puff(!voiced)),
                Setting::Final => {
                    contrasts.insert(usize::from(!is_stop), Self::VowelBefore { long: voiced })
                }
                _ => {}
            }
        } else if is_schwa(said)
            && target.vowel().is_some_and(|own| !own.rhotic)
            && !is_schwa(target)
        {
            contrasts.splice(
                ..0,
                [Self::Reduction { weak: false }]
                    .into_iter()
                    .chain(gesture(target)),
            );
        } else if is_taught_whole(target, &contrasts) {
            let is_aspirated = setting == Setting::Onset
                && matches!(
                    target.nearest_english(),
                    Phoneme::P | Phoneme::T | Phoneme::K
                );
            contrasts.splice(
                ..0,
                gesture(target)
                    .into_iter()
                    .chain(is_aspirated.then_some(puff(true))),
            );
        }
        contrasts
    }
}

fn is_schwa(phone: Phone) -> bool {
    phone.bare() == Phoneme::Ax.phone() && !phone.has(Diacritic::Rhotic)
}

/// `None` for a target that is not made as its nearest phoneme is, such as a British *bird* or *hot*.
fn gesture(target: Phone) -> Option<Contrast> {
    let phoneme = target.nearest_english();
    let outline = |own: Phone| {
        own.vowel()
            .map(|own| (own.rhotic, own.quality.rounded, own.glide.is_some()))
    };
    let is_alike = is_english(target)
        && (outline(target) == outline(phoneme.phone()) || phoneme == Phoneme::Ow);
    is_alike.then_some(Contrast::Gesture { target: phoneme })
}

/// Whether a learner is better told how to make the target than how to get there from what was said.
fn is_taught_whole(target: Phone, contrasts: &[Contrast]) -> bool {
    let is_far = |contrast: &Contrast| match *contrast {
        Contrast::Class { .. } => true,
        Contrast::Height { target, said } => (target as u8).abs_diff(said as u8) > 3,
        Contrast::Backness { target, said } => (target as u8).abs_diff(said as u8) > 2,
        _ => false,
    };
    match (target.nearest_english(), contrasts) {
        (_, []) => true,
        (_, [Contrast::Detail { diacritic, .. }, ..]) => detail(*diacritic).is_none(),
        // These have no landmark in the mouth to move towards.
        (Phoneme::Hh | Phoneme::W | Phoneme::Y | Phoneme::Ah, _) => true,
        _ => contrasts.len() > 2 || contrasts.iter().any(is_far),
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
    let is_alike =
        (target.manner, target.lateral, target.rhotic) == (said.manner, said.lateral, said.rhotic);
    let manner = (target.manner != said.manner).then_some(Contrast::Manner {
        target: target.manner,
        said: said.manner,
    });
    if let Some(gesture) = liquid(target).filter(|_| !is_alike) {
        return [
            Some(gesture),
            manner.filter(|_| said.manner == Manner::Nasal),
        ]
        .into_iter()
        .flatten()
        .collect();
    }
    let place = (target.place != said.place).then_some(Contrast::Place {
        target: target.place,
        said: said.place,
    });
    // Those who stop a *th* mostly have the tongue near the teeth already.
    let is_stopped = target.place == Place::Dental && said.manner == Manner::Plosive;
    let [first, second] = if is_stopped {
        [manner, place]
    } else {
        [place, manner]
    };
    let contrasts = [
        first,
        second,
        (target.voiced != said.voiced).then_some(Contrast::Voicing {
            voiced: target.voiced,
        }),
        // A change of manner puts the sides of the tongue right by itself.
        (target.lateral != said.lateral && manner.is_none()).then_some(Contrast::Lateral {
            lateral: target.lateral,
        }),
    ];
    contrasts.into_iter().flatten().collect()
}

fn vowels(target: Vowel, said: Vowel) -> Vec<Contrast> {
    if target.rhotic && !said.rhotic {
        return vec![Contrast::Rhotic { rhotic: true }];
    }
    let (want, got) = (target.quality, said.quality);
    let heights = (want.height.min(got.height), want.height.max(got.height));
    let are_neighbours = (want.backness as u8).abs_diff(got.backness as u8) <= 1;
    let by_tenseness = heights == (Height::Close, Height::NearClose) && are_neighbours;
    let height = Contrast::Height {
        target: want.height,
        said: got.height,
    };
    let backness = Contrast::Backness {
        target: want.backness,
        said: got.backness,
    };
    let starts_near =
        are_neighbours && heights.1 as u8 - heights.0 as u8 <= 2 && want.rounded == got.rounded;
    if starts_near && target.glide.is_some() && said.glide.is_none() && !said.rhotic {
        return vec![Contrast::Glide {
            target: target.glide,
        }];
    }
    // A learner can see the jaw and the lips, so they come before the tongue.
    let contrasts = [
        (target.rhotic != said.rhotic).then_some(Contrast::Rhotic { rhotic: false }),
        (target.glide != said.glide).then_some(Contrast::Glide {
            target: target.glide,
        }),
        by_tenseness.then_some(Contrast::Tenseness {
            tense: want.height == Height::Close,
        }),
        (!by_tenseness && want.height != got.height).then_some(height),
        (want.rounded != got.rounded).then_some(Contrast::Rounding {
            rounded: want.rounded,
        }),
        (!are_neighbours || want.height == got.height && want.backness != got.backness)
            .then_some(backness),
    ];
    contrasts.into_iter().flatten().collect()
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
            "open the jaw more, and lower the tongue"
        );
    }
}
