//! A graded word, phone by phone.

use std::borrow::Cow;
use std::ops::Range;

use phono_rules::{Comparer, Letters, Outcome, Phone, Pronunciation, Segment};
use serde::{Deserialize, Serialize};

use super::prediction::{GradedError, Prediction};
use crate::evidence::{Placement, Word};

/// Phones this far apart by their features have nothing in common.
const UNLIKE: f32 = 0.45;
/// A wrong phone is at most this like the right one.
const NEAR: f64 = 0.7;
/// A word whose likeness to what was heard is less than this was not attempted.
const MISREAD: f64 = 0.35;
/// A word that nothing was heard of is unsaid if the loss of each phone is believed this much.
const UNSAID_BELIEF: f64 = 0.5;
/// So is one that scores this badly as a whole.
const UNSAID_SCORE: f64 = 3.25;

/// One expected phone, graded. See [`Prediction::phones`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GradedPhone {
    /// What should have been said.
    #[serde(with = "crate::label")]
    pub phone: Phone,
    /// From 1, for a phone that is surely right, to 4.
    #[serde(deserialize_with = "super::prediction::score")]
    pub score: f64,
    /// What was probably said: the phone itself, unless an error is likelier.
    pub said: Outcome,
    /// The bytes of the word's spelling that stand for it, as [`Letters`] finds them. A word without a
    /// spelling has none, and nor has a number.
    pub letters: Option<Range<usize>>,
    /// Its syllable in the word, from 0; `None` in a word without a vowel.
    pub syllable: Option<usize>,
    /// When it was said, where that is known. The range is empty if no sound was heard for it.
    pub seconds: Option<Range<f64>>,
}

impl GradedPhone {
    /// The phones of a pronunciation as if all were right, each with its index.
    fn of(
        canonical: &Pronunciation,
        spelling: Option<&str>,
    ) -> impl Iterator<Item = (usize, Self)> {
        let letters = spelling.and_then(|own| Letters::new(own, canonical));
        let mut syllables = canonical.syllables().enumerate().peekable();
        canonical
            .iter()
            .enumerate()
            .filter_map(move |(index, segment)| {
                syllables.next_if(|own| own.1.span.end <= index);
                let phone = segment.phone()?;
                let graded = Self {
                    phone,
                    score: 1.0,
                    said: phone.into(),
                    letters: letters.as_ref().and_then(|own| own.phones().nth(index)),
                    syllable: syllables.peek().map(|own| own.0),
                    seconds: None,
                };
                Some((index, graded))
            })
    }

    /// The phones of a word that was skipped.
    pub(crate) fn skipped(word: &Word) -> Vec<Self> {
        let left_out = |(_, own)| Self {
            score: 4.0,
            said: Outcome::Nothing,
            ..own
        };
        Self::of(&word.accepted()[0], word.spelling())
            .map(left_out)
            .collect()
    }
}

impl Prediction {
    /// Each phone of the accepted pronunciation that `word` was graded against.
    ///
    /// A right phone of a transcription scores 1, and a wrong one the severity of its error. From a
    /// recogniser, the score is what to expect given the belief in each error. A sound that was added
    /// belongs to no phone, and is in [`errors`](Self::errors) only.
    ///
    /// ```
    /// use gradation_models::{Grader, Word};
    ///
    /// let word = Word::arpabet("V EH1 R IY0", "W EH R IY")?;
    /// let phones = Grader::english().grade(&word)?.phones(&word);
    /// assert!(phones[0].score > 2.0 && phones[1].score == 1.0);
    /// assert_eq!((phones[0].said.to_string(), phones[3].syllable), ("w".into(), Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn phones(&self, word: &Word) -> Vec<GradedPhone> {
        self.phones_spelled(word, word.spelling())
    }

    /// The same, with the letters of this spelling. Finding them takes a search, which `None` spares.
    pub(super) fn phones_spelled(&self, word: &Word, spelling: Option<&str>) -> Vec<GradedPhone> {
        let placement = self.placement(word);
        let Some(canonical) = word.accepted().get(placement.accepted) else {
            return Vec::new();
        };
        let times = word.heard().times().unwrap_or_default();
        let mut columns = placement
            .alignment
            .columns()
            .filter(|own| own.canonical_index().is_some());
        let grade = |(index, own): (usize, GradedPhone)| {
            let errors = || {
                let is_here =
                    move |error: &&GradedError| error.edit.canonical_span().contains(&index);
                self.errors
                    .iter()
                    .filter(is_here)
                    .filter(|error| error.accepted == placement.accepted)
            };
            let of_sound = || errors().filter(|error| error.stress.is_none());
            let wrong: f64 = of_sound().map(|error| error.confidence.get()).sum();
            let likeliest = of_sound()
                .rev()
                .max_by(|a, b| a.confidence.get().total_cmp(&b.confidence.get()));
            let likeliest = likeliest.filter(|error| error.belief.map_or(wrong, f64::from) >= 0.5);
            let expected = || {
                1.0 + errors()
                    .map(|own| own.confidence.get() * (own.severity - 1.0))
                    .sum::<f64>()
            };
            let seconds =
                columns
                    .find(|column| column.canonical == index)
                    .and_then(|column| {
                        match (column.heard_index(), times.get(column.heard), times.last()) {
                            (Some(_), own, _) => own.cloned(),
                            (None, Some(next), _) => Some(next.start..next.start),
                            (None, None, last) => last.map(|last| last.end..last.end),
                        }
                    });
            GradedPhone {
                score: self
                    .phone_scores
                    .get(index)
                    .copied()
                    .unwrap_or_else(expected)
                    .clamp(1.0, 4.0),
                said: likeliest.map_or(own.said, |error| error.rule().outcome()),
                seconds,
                ..own
            }
        };
        GradedPhone::of(canonical, spelling).map(grade).collect()
    }

    /// Whether what was heard is another word altogether, and not this one with errors: *elephant* for
    /// *cat*. It is graded as any word is, and gives no sound to practise.
    pub fn is_misread(&self, word: &Word) -> bool {
        if self.errors.len() < 2 || word.heard().best().is_empty() {
            return false;
        }
        // A sentence may have set the rest of that other word aside, as extra speech.
        let mut likeness = self.likeness(word);
        if 2.0 * likeness.shared <= likeness.expected as f64 {
            likeness.heard += word.delivery().extra.iter().sum::<usize>();
        }
        likeness.expected.max(likeness.heard) >= 3 && likeness.share() < MISREAD
    }

    /// Whether the learner tried to say this word, so that its errors are errors of pronunciation.
    pub(crate) fn is_attempt(&self, word: &Word) -> bool {
        !self.off_prompt && !word.heard().best().is_empty() && !self.is_misread(word)
    }

    /// The accepted pronunciation that the word was graded against.
    pub(crate) fn canonical<'a>(&self, word: &'a Word) -> Option<&'a Pronunciation> {
        word.accepted().get(self.placement(word).accepted)
    }

    /// Whether a word for which nothing was heard was not said. A recogniser misses short words that
    /// were, so its silence must be believed of every phone, or score as badly.
    pub(crate) fn is_unsaid(&self) -> bool {
        let is_believed = |error: &&GradedError| {
            error.rule().outcome() == Outcome::Nothing
                && error.belief.is_some_and(|own| own.get() >= UNSAID_BELIEF)
        };
        self.errors.iter().filter(is_believed).count() >= self.phone_scores.len()
            || self.score >= UNSAID_SCORE
    }

    /// Predictors that do not say how they aligned the word are taken to have done it as usual.
    fn placement(&self, word: &Word) -> Cow<'_, Placement> {
        if let Some(placement) = &self.placement {
            return Cow::Borrowed(placement);
        }
        let found = word.assess(&Comparer::default()).ok();
        let found = found.map_or_else(Placement::default, |(hypothesis, own)| {
            Placement::new(word, hypothesis, &own)
        });
        let accepted = self
            .errors
            .first()
            .map_or(found.accepted, |error| error.accepted);
        Cow::Owned(Placement { accepted, ..found })
    }

    pub(crate) fn likeness(&self, word: &Word) -> Likeness {
        let placement = self.placement(word);
        let canonical = word
            .accepted()
            .get(placement.accepted)
            .map_or(&[][..], |own| own);
        let heard = word
            .heard()
            .hypotheses()
            .get(placement.hypothesis)
            .map_or(&[][..], |own| &own.phones);
        let phone = |all: &[Segment], index: Option<usize>| all.get(index?)?.phone();
        let alike = |column: phono_rules::Column| {
            let (target, said) = (
                phone(canonical, column.canonical_index())?,
                phone(heard, column.heard_index())?,
            );
            let same =
                Segment::new(target).phonemes().last() == Segment::new(said).phonemes().last();
            Some(if same {
                1.0
            } else {
                NEAR * f64::from(1.0 - target.feature_distance(said) / UNLIKE).max(0.0)
            })
        };
        Likeness {
            shared: placement.alignment.columns().filter_map(alike).sum(),
            expected: canonical.len(),
            heard: heard.len(),
        }
    }
}

/// How much some expected and some heard phones have in common.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Likeness {
    /// The phones that are the same, and a part of each that is near.
    pub shared: f64,
    pub expected: usize,
    pub heard: usize,
}

impl Likeness {
    /// From 0 to 1.
    pub fn share(self) -> f64 {
        2.0 * self.shared / (self.expected + self.heard).max(1) as f64
    }
}
