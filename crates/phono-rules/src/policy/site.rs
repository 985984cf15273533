//! One difference with its surroundings, in the terms that the policy asks about.

use super::Accent;
use crate::phone::NAMED;
use crate::{Diacritic, Edit, Phone, Phoneme, Segment, Stress, WordContext};

/// A canonical pronunciation with what was heard for it.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub canonical: &'a [Segment],
    pub heard: &'a [Segment],
    pub context: WordContext<'a>,
}

/// One side of a difference, by its broad form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sound {
    /// An English phoneme.
    Is(Phoneme),
    /// Another phone with an ARPAbet name.
    Named(&'static str),
    Foreign,
    Gap,
}

impl Sound {
    #[inline]
    pub fn of(phone: Option<Phone>) -> Self {
        match phone.map(|phone| phone.broad().named_index()) {
            Some(Some(index)) if index < Phoneme::COUNT => Self::Is(Phoneme::ALL[index]),
            Some(Some(index)) => Self::Named(NAMED[index].0),
            Some(None) => Self::Foreign,
            None => Self::Gap,
        }
    }
}

pub(super) struct Site<'a> {
    pub word: &'a Word<'a>,
    pub edit: Edit,
    pub accent: Accent,
    pub target: Sound,
    pub said: Sound,
    /// The canonical neighbours within the word.
    pub left: Option<Phoneme>,
    pub right: Option<Phoneme>,
}

impl<'a> Site<'a> {
    #[inline]
    pub fn new(word: &'a Word<'a>, edit: Edit, accent: Accent) -> Self {
        Self {
            word,
            edit,
            accent,
            target: Sound::of(edit.rule.target()),
            said: Sound::of(edit.rule.outcome().phone()),
            left: edit.rule.left().map(Phone::nearest_english),
            right: edit.rule.right().map(Phone::nearest_english),
        }
    }

    /// Whether the target, or what was inserted, is a vowel.
    pub fn concerns_a_vowel(&self) -> bool {
        let subject = self.edit.rule.target().or(self.edit.rule.outcome().phone());
        subject.is_some_and(|phone| phone.nearest_english().is_vowel())
    }

    /// The sound before, in this word or the last.
    pub fn before(&self) -> Option<Phoneme> {
        self.left
            .or_else(|| self.word.context.previous.map(Phone::nearest_english))
    }

    /// The sound after, in this word or the next.
    pub fn after(&self) -> Option<Phoneme> {
        self.right
            .or_else(|| self.word.context.next.map(Phone::nearest_english))
    }

    /// The canonical segment `offset` places after the site: 0 is the right neighbour.
    pub fn ahead(&self, offset: usize) -> Option<Segment> {
        self.word
            .canonical
            .get(self.edit.canonical_span().end + offset)
            .copied()
    }

    pub fn phoneme_ahead(&self, offset: usize) -> Option<Phoneme> {
        self.ahead(offset)?.phone().map(Phone::nearest_english)
    }

    /// The phone heard just before the site, in this word.
    pub fn heard_before(&self) -> Option<Phone> {
        self.word
            .heard
            .get(self.edit.heard.checked_sub(1)?)?
            .phone()
    }

    /// The phone heard just after the site, in this word.
    pub fn heard_after(&self) -> Option<Phone> {
        self.word.heard.get(self.edit.heard_span().end)?.phone()
    }

    /// Whether the neighbours within the word were said, so that a gap is not part of a larger loss.
    pub fn neighbours_survive(&self) -> bool {
        let said = |canonical: Option<Phoneme>, heard: Option<Phone>| {
            canonical.is_none_or(|own| {
                heard.is_some_and(|heard| heard.nearest_english().is_vowel() == own.is_vowel())
            })
        };
        said(self.left, self.heard_before()) && said(self.right, self.heard_after())
    }

    pub fn stress(&self) -> Stress {
        self.word.canonical[self.edit.canonical_span()]
            .first()
            .map_or(Stress::Unmarked, |own| own.stress())
    }

    /// Whether either side has a phone that only the IPA can write.
    pub fn is_ipa(&self) -> bool {
        let mut phones = self
            .word
            .canonical
            .iter()
            .chain(self.word.heard)
            .filter_map(|own| own.phone());
        phones.any(|own| own.arpabet().is_none())
    }

    /// Whether the target is the peak of a weak syllable. Many dictionaries in the IPA mark no stress,
    /// and then that of what was heard must do, for a short vowel in a longer word.
    pub fn is_weak(&self) -> bool {
        let Some(&target) = self.word.canonical[self.edit.canonical_span()].first() else {
            return false;
        };
        let is_short = |phone: Phone| phone.letter_count() == 1 && !phone.has(Diacritic::Long);
        is_weak(target)
            || (target.stress(), self.said_stress()) == (Stress::Unmarked, Stress::Unstressed)
                && (self.is_ipa() || !self.accent.rhotic)
                && target.phone().is_some_and(is_short)
                && self.word.heard.iter().any(|own| own.stress().is_stressed())
                && (self.follows_a_syllable() || self.precedes_a_syllable())
    }

    pub fn said_stress(&self) -> Stress {
        self.word.heard[self.edit.heard_span()]
            .first()
            .map_or(Stress::Unmarked, |own| own.stress())
    }

    /// Whether what was said can be a reduced vowel. Most ARPAbet writes schwa as `ah`.
    pub fn said_schwa(&self) -> bool {
        match self.said {
            Sound::Is(Phoneme::Ax) | Sound::Named("ix" | "ax-h") => true,
            Sound::Is(Phoneme::Ah) => !self.said_stress().is_stressed(),
            _ => false,
        }
    }

    /// Whether either side is written with the single letter `symbol`.
    pub fn either_is_written(&self, symbol: char) -> bool {
        let sides = [self.edit.rule.target(), self.edit.rule.outcome().phone()];
        sides
            .into_iter()
            .flatten()
            .any(|phone| phone.letter_count() == 1 && phone.first_letter().symbol() == symbol)
    }

    /// Whether the site is past the word's first vowel.
    pub fn follows_a_syllable(&self) -> bool {
        self.word.canonical[..self.edit.canonical]
            .iter()
            .filter_map(|own| own.phone())
            .any(Phone::is_syllabic)
    }

    /// Whether the word has a vowel after the site.
    pub fn precedes_a_syllable(&self) -> bool {
        self.word.canonical[self.edit.canonical_span().end..]
            .iter()
            .filter_map(|own| own.phone())
            .any(Phone::is_syllabic)
    }

    /// Whether no vowel follows within the word.
    pub fn in_coda(&self) -> bool {
        !self.right.is_some_and(Phoneme::is_vowel)
    }

    /// Whether the spelling has an r that the canonical form, a non-rhotic one, leaves out.
    pub fn spelling_has_silent_r(&self) -> bool {
        let Some(spelling) = self.word.context.spelling else {
            return false;
        };
        let runs = spelling
            .split(|letter: char| !matches!(letter, 'r' | 'R'))
            .filter(|run| !run.is_empty());
        let said = self
            .word
            .canonical
            .iter()
            .filter_map(|own| own.phone())
            .filter(|&own| has_r_colour(own));
        runs.count() > said.count()
    }
}

pub(crate) fn has_r_colour(phone: Phone) -> bool {
    phone.has(Diacritic::Rhotic) || matches!(phone.nearest_english(), Phoneme::R | Phoneme::Er)
}

/// Whether the transcription shows that `segment` is the peak of a weak syllable.
#[inline]
pub(super) fn is_weak(segment: Segment) -> bool {
    segment.stress() == Stress::Unstressed
        || matches!(
            Sound::of(segment.phone()),
            Sound::Is(Phoneme::Ax) | Sound::Named("ix" | "axr" | "el" | "em" | "en")
        ) && !segment.stress().is_stressed()
}

/// Whether `phone` is a diphthong that ends in schwa, as `ɪə` does.
pub(super) fn is_centring(phone: Phone) -> bool {
    phone.letter_count() == 2 && phone.last_letter().english() == Phoneme::Ax
}

/// The lax partner of a tense vowel. The two do not contrast before r or schwa.
pub(super) fn lax(vowel: Phoneme) -> Phoneme {
    match vowel {
        Phoneme::Iy => Phoneme::Ih,
        Phoneme::Ey => Phoneme::Eh,
        Phoneme::Uw => Phoneme::Uh,
        Phoneme::Ow => Phoneme::Ao,
        other => other,
    }
}
