//! Advice in plain English. The types that it is made from hold all that a translation needs.

use std::fmt;

use phono_rules::{Backness, Diacritic, Height, Manner, Outcome, Phoneme, Place};

use super::key_words::{LIKE, gesture, key_word};
use super::{Contrast, Occurrence, Position, Priority};

/// The most instructions in one line of advice.
const INSTRUCTIONS: usize = 2;

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(stress) = &self.stress {
            return stress.fmt(f);
        }
        if let Some(silent) = &self.silent {
            let (letters, word) = (&silent.letters, &silent.word);
            return write!(f, "the {letters} of “{word}” is silent: leave it out");
        }
        let place = match self.position {
            Some(Position::Initial) => " at the start of a word",
            Some(Position::Medial) => " inside a word",
            Some(Position::Final) => " at the end of a word",
            None => "",
        };
        match (self.target.map(key_word), self.outcome) {
            (None, said) => {
                let added = said.phone().map_or("a sound".into(), key_word);
                write!(f, "{added} added{place}")
            }
            (Some(name), Outcome::Nothing) => write!(f, "{name} left out{place}"),
            (Some(name), Outcome::Unrecognisable) => write!(f, "{name} not recognisable"),
            (Some(name), Outcome::Phone(said) | Outcome::Distorted(said)) => {
                let other = key_word(said);
                match other.trim_start_matches(LIKE) {
                    own if own == name => write!(f, "{name} said with an accent"),
                    own if self.outcome == Outcome::Distorted(said) => {
                        write!(f, "{name} said as {LIKE}{own}")
                    }
                    _ => write!(f, "{name} said as {other}"),
                }
            }
        }?;
        let is_lost =
            self.outcome == Outcome::Nothing && self.target.is_some_and(|own| !own.is_vowel());
        let mut advice = Vec::from_iter(is_lost.then(|| "make it heard".to_owned()));
        // A whole gesture covers every other difference but the puff of air.
        let mut is_covered = false;
        for contrast in self.contrasts.iter().take(INSTRUCTIONS) {
            if !is_covered
                || matches!(
                    contrast,
                    Contrast::Detail {
                        diacritic: Diacritic::Aspirated,
                        ..
                    }
                )
            {
                advice.push(contrast.to_string());
            }
            is_covered |= matches!(contrast, Contrast::Gesture { .. });
        }
        match (self.target, self.position) {
            _ if !advice.is_empty() => write!(f, ": {}", advice.join("; ")),
            (Some(_), _) => f.write_str(": listen to a native speaker, and copy the sound"),
            (None, Some(Position::Initial)) => f.write_str(": start straight on the first sound"),
            (None, Some(Position::Final)) => f.write_str(": stop on the last sound"),
            (None, _) => f.write_str(": go straight from one sound to the next"),
        }
    }
}

impl fmt::Display for Occurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.word)?;
        if let Some(stress) = &self.stress {
            write!(f, " ({})", stress.respelling())?;
        }
        match &self.sounds_like {
            Some(other) => write!(f, " (sounds like {other})"),
            None => Ok(()),
        }
    }
}

fn place(target: Place, said: Place) -> &'static str {
    use Place::*;
    match (target, said) {
        (Bilabial, _) => "close both lips",
        (Labiodental, Bilabial | LabialVelar | LabialPalatal) => {
            "touch the lower lip to the top teeth, not to the other lip"
        }
        (Labiodental, _) => "touch the lower lip to the top teeth",
        (Dental, Labiodental) => "put the tongue tip between the teeth, and keep the lip away",
        (Dental, _) => "put the tongue tip lightly between the teeth",
        (Alveolar, Dental) => "keep the tongue tip behind the top teeth, not between them",
        (Alveolar, Bilabial | Labiodental) => {
            "use the tongue tip behind the top teeth, not the lips"
        }
        (Alveolar, Postalveolar | Retroflex | AlveoloPalatal | Palatal) => {
            "bring the tongue tip forward, just behind the top teeth"
        }
        (Alveolar, _) => "use the tip of the tongue, just behind the top teeth",
        (Postalveolar, Retroflex | AlveoloPalatal | Palatal | Velar) => {
            "raise the front of the tongue, uncurled, and push the lips forward"
        }
        (Postalveolar, _) => "draw the tongue back a little, and push the lips forward",
        (Retroflex, _) => "curl the tongue tip back",
        (AlveoloPalatal | Palatal, _) => "raise the middle of the tongue",
        (Velar | Uvular, _) => "raise the back of the tongue, and keep the tip down",
        (Pharyngeal | Glottal, _) => "make it in the throat, with the mouth open",
        (LabialPalatal | LabialVelar, _) => "round the lips, and keep them off the teeth",
    }
}

fn manner(target: Manner, said: Manner) -> &'static str {
    use Manner::*;
    match (target, said) {
        (Plosive, Affricate) => "release it cleanly, without a hiss",
        (Plosive, Nasal) => "let the air out through the mouth in one burst, not through the nose",
        (Plosive, _) => "stop the air completely, then release it",
        (Affricate, Plosive) => "release it slowly, so that the air hisses",
        (Affricate, _) => "stop the air for a moment with the tongue, then let it hiss",
        (Fricative | Approximant, Nasal) => "let the air out through the mouth, not the nose",
        (Fricative, Approximant) => "narrow the gap until you hear the air rub",
        (Fricative, _) => "let the air flow, without stopping it",
        (Nasal, _) => "let the air out through the nose",
        (Approximant, _) => "let the air flow freely, with no hiss",
        (Trill, _) => "let it roll",
        (Tap, _) => "make one quick tap",
        (Implosive, _) => "draw the air in as you release it",
        (Click, _) => "make a click",
    }
}

/// The details that have everyday words: what to do if the target has one, and if it has not.
pub(super) const fn detail(diacritic: Diacritic) -> Option<[&'static str; 2]> {
    Some(match diacritic {
        Diacritic::Aspirated => [
            "add a strong puff of air",
            "release it gently, with no puff of air",
        ],
        Diacritic::Long | Diacritic::HalfLong => ["make it longer", "make it shorter"],
        Diacritic::Nasalised => [
            "let some air out through the nose",
            "let no air out through the nose",
        ],
        _ => return None,
    })
}

impl fmt::Display for Contrast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Gesture { target } => gesture(target),
            Self::Place { target, said } => place(target, said),
            Self::Manner { target, said } => manner(target, said),
            Self::Detail { diacritic, wanted } => match (detail(diacritic), wanted) {
                (Some(texts), _) => texts[usize::from(!wanted)],
                (None, true) => return write!(f, "make it {}", diacritic.name()),
                (None, false) => return write!(f, "do not make it {}", diacritic.name()),
            },
            Self::Class { vowel: true } => "give it a beat of its own",
            Self::Class { vowel: false } => "make a consonant, not a vowel",
            Self::Voicing { voiced: true } => "keep the voice on, so that the throat buzzes",
            Self::Voicing { voiced: false } => "use breath only, with no buzz in the throat",
            Self::VowelBefore { long: true } => "make the vowel before it longer",
            Self::VowelBefore { long: false } => "cut the vowel before it short",
            Self::NasalEnding => {
                "let the hum of “ng” fade through the nose, with no burst after it"
            }
            Self::Lateral { lateral: true } => gesture(Phoneme::L),
            Self::Lateral { lateral: false } => "keep the sides of the tongue up",
            Self::Rhotic { rhotic: true } => gesture(Phoneme::R),
            Self::Rhotic { rhotic: false } => "keep the tongue tip down, without curling it back",
            Self::Reduction { weak: true } => gesture(Phoneme::Ax),
            Self::Reduction { weak: false } => "give it its full sound",
            Self::Height { target, said } if target < said => {
                "close the jaw a little, and raise the tongue"
            }
            Self::Height { .. } => "open the jaw more, and lower the tongue",
            Self::Backness { target, said } if target < said => "bring the tongue further forward",
            Self::Backness { .. } => "pull the tongue further back",
            Self::Rounding { rounded: true } => "round the lips",
            Self::Rounding { rounded: false } => "do not round the lips",
            Self::Tenseness { tense: true } => "make it longer, with the tongue high and tense",
            Self::Tenseness { tense: false } => {
                "make it shorter, with the tongue relaxed and a little lower"
            }
            Self::Glide { target: None } => "hold the vowel steady, without gliding",
            Self::Glide { target: Some(end) } => match (end.height, end.backness) {
                (Height::Close | Height::NearClose, Backness::Front | Backness::NearFront) => {
                    "make it longer, and glide towards “ee” at the end"
                }
                (Height::Close | Height::NearClose, _) => {
                    "make it longer, and glide towards “oo” at the end"
                }
                _ => "glide towards “uh” at the end",
            },
        })
    }
}
