//! What an error is counted as: the sound to teach, what was said for it, and where.

use std::ops::Range;

use phono_rules::{Letters, Outcome, Phone, Phoneme, Place, Pronunciation, Segment, Stress};
use serde::{Deserialize, Serialize};

use super::Position;
use crate::evidence::Word;
use crate::grading::prediction::GradedError;

/// Errors that are the same change are practised together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Change {
    /// `None` where a sound was added.
    pub target: Option<Phone>,
    pub outcome: Outcome,
    /// Whether the added sound is that of a silent letter.
    pub is_silent: bool,
}

impl Change {
    pub fn of(word: &Word, error: &GradedError) -> Self {
        let (target, outcome) = (error.rule().target(), error.rule().outcome());
        let segment = canonical(word, error).and_then(|own| own.get(error.edit.canonical));
        let is_schwa = |own: Segment| {
            target == Some(Phoneme::Ah.phone())
                && outcome.phone() != target
                && sound(own) == Some(Phoneme::Ax)
        };
        // A rule has the American vowel for a British *bird* or *hot*, which is made otherwise.
        let shape = |own: Option<Phone>| {
            own?.vowel()
                .filter(|own| own.glide.is_none())
                .map(|own| (own.rhotic, own.quality.rounded))
        };
        let is_british = |own: Segment| {
            shape(target)
                .zip(shape(own.phone()))
                .is_some_and(|(a, b)| a != b)
        };
        Self {
            target: match segment.copied() {
                Some(own) if is_schwa(own) => Some(Phoneme::Ax.phone()),
                Some(own) if is_british(own) => own.phone(),
                _ => target,
            },
            outcome,
            is_silent: SilentLetters::bytes(word, error).is_some(),
        }
    }
}

/// The sound that a learner practises in a segment. Dictionaries write schwa as an unstressed `ah`.
pub(crate) fn sound(segment: Segment) -> Option<Phoneme> {
    match (segment.phone()?.nearest_english(), segment.stress()) {
        (Phoneme::Ah, Stress::Unstressed) => Some(Phoneme::Ax),
        (phoneme, _) => Some(phoneme),
    }
}

fn canonical<'a>(word: &'a Word, error: &GradedError) -> Option<&'a Pronunciation> {
    word.accepted().get(error.accepted)
}

/// What it is about an error's place that changes the advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setting {
    Plain,
    /// The start of a word or of a stressed syllable, where *p*, *t* and *k* have a puff of air.
    Onset,
    /// The end of a word, where the vowel's length tells *bad* from *bat*.
    Final,
    /// After the *ng* of *sing*.
    AfterNg,
    /// A *th* was said as a stop with the tongue at the teeth, which a broad rule writes as *t* or *d*.
    AtTheTeeth,
}

impl Setting {
    pub fn of(word: &Word, error: &GradedError) -> Self {
        let rule = error.rule();
        // Where the stress is not marked, any syllable may have it.
        let starts_stress = || {
            let mut syllables = canonical(word, error)
                .into_iter()
                .flat_map(Pronunciation::syllables);
            syllables.any(|own| {
                own.span.start == error.edit.canonical && own.stress != Stress::Unstressed
            })
        };
        let heard = word.heard().hypotheses().get(error.hypothesis);
        let said = heard.and_then(|own| own.phones.get(error.edit.heard_span())?.first()?.phone());
        let is_dental = |own: Option<Phone>| {
            own.and_then(Phone::consonant)
                .is_some_and(|own| own.place == Place::Dental)
        };
        match Position::of(rule) {
            _ if is_dental(rule.target())
                && is_dental(said)
                && !is_dental(rule.outcome().phone()) =>
            {
                Self::AtTheTeeth
            }
            _ if rule.target().is_none()
                && rule.left().map(Phone::nearest_english) == Some(Phoneme::Ng) =>
            {
                Self::AfterNg
            }
            Position::Medial if starts_stress() => Self::Onset,
            position => position.into(),
        }
    }
}

impl From<Position> for Setting {
    fn from(position: Position) -> Self {
        match position {
            Position::Initial => Self::Onset,
            Position::Medial => Self::Plain,
            Position::Final => Self::Final,
        }
    }
}

/// Letters that a learner sounded, and that are silent: the *k* of *knife*.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SilentLetters {
    /// The letters, in lower case.
    pub letters: String,
    /// The word that has them.
    pub word: String,
    /// The letter after them there, which is mostly what makes them silent.
    pub before: Option<char>,
}

impl SilentLetters {
    pub(crate) fn of(word: &Word, error: &GradedError) -> Option<Self> {
        Some(Self::at(word.spelling()?, Self::bytes(word, error)?))
    }

    pub(super) fn at(word: &str, bytes: Range<usize>) -> Self {
        Self {
            before: word[bytes.end..]
                .chars()
                .next()
                .map(|own| own.to_ascii_lowercase()),
            letters: word[bytes].to_lowercase(),
            word: word.to_owned(),
        }
    }

    /// Where they are in the word's spelling.
    pub(super) fn bytes(word: &Word, error: &GradedError) -> Option<Range<usize>> {
        let rule = error.rule();
        let (added, spelling) = (
            rule.outcome().phone().filter(|_| rule.target().is_none())?,
            word.spelling()?,
        );
        // Many learners add a weak vowel after any last consonant, whether or not an e is written there.
        let is_weak = matches!(
            added.nearest_english(),
            Phoneme::Ah | Phoneme::Ax | Phoneme::Uh | Phoneme::Uw
        );
        if is_weak && rule.right().is_none() {
            return None;
        }
        let letters =
            Letters::new(spelling, canonical(word, error)?).filter(Letters::is_regular)?;
        letters.misread_as(added, error.edit.canonical)
    }
}
