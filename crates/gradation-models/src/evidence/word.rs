//! A word to grade.

use std::borrow::Cow;

use phono_rules::{
    Column, Comparer, Comparison, Diacritic, Edit, MAX_ACCEPTED, MAX_PHONES, Notation, Op, Phone,
    Pronunciation, RuleKind, Segment, WordContext,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::{Abstention, Error};
use crate::evidence::{Delivery, Heard};

/// What a learner should have said, and what was heard.
///
/// ```
/// use gradation_models::Word;
/// use phono_rules::Notation;
///
/// let typed = Word::arpabet("DH AH0 | DH IY0", "d ah")?.with_spelling("the");
/// let built = Word::new(Notation::Arpabet.parse_accepted("TH IH1 NG K")?, Notation::Ipa.parse("sɪŋk")?)?;
/// assert_eq!((typed.accepted().len(), built.heard().best().len()), (2, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Word {
    accepted: SmallVec<Pronunciation, 1>,
    heard: Heard,
    setting: Setting,
}

/// Where a word was said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Setting {
    spelling: Option<Box<str>>,
    previous: Option<Phone>,
    next: Option<Phone>,
    narrow: bool,
    /// Whether noise was heard just before it, and just after.
    noise: [bool; 2],
    speaker: Option<Box<str>>,
    utterance: Option<Box<str>>,
    position: Option<usize>,
    delivery: Option<Box<Delivery>>,
}

impl Word {
    /// A word from its accepted pronunciations and what was heard: a [`Pronunciation`], or a
    /// recogniser's output as [`Heard`].
    ///
    /// # Errors
    /// Without an accepted pronunciation, with an empty one, or past [`MAX_ACCEPTED`] of them,
    /// [`MAX_PHONES`] on either side or [`Heard::MAX_TOTAL_PHONES`].
    #[inline]
    pub fn new(
        accepted: impl IntoIterator<Item = Pronunciation>,
        heard: impl Into<Heard>,
    ) -> Result<Self, Error> {
        Self::checked(accepted.into_iter().collect(), heard.into())
    }

    /// A word from two transcriptions. In `canonical`, ` | ` separates accepted pronunciations.
    ///
    /// ```
    /// use gradation_models::Word;
    /// use phono_rules::Notation;
    ///
    /// let word = Word::parse(Notation::Arpabet, "W AO1 T ER0", Notation::Ipa, "wɔːɾɚ")?;
    /// assert_eq!(word.heard().best().len(), 4);
    /// # Ok::<(), gradation_models::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Phones`] for a symbol that cannot be read, and as [`Self::new`].
    #[inline]
    pub fn parse(
        notation: Notation,
        canonical: &str,
        heard_notation: Notation,
        heard: &str,
    ) -> Result<Self, Error> {
        let blame = |side| move |cause| Error::Phones { side, cause };
        // Letters and digits alone cannot list alternatives, and then no list need be allocated.
        let accepted = if canonical.bytes().fold(true, |plain, byte| {
            plain & (byte.is_ascii_alphanumeric() | (byte == b' '))
        }) {
            notation.parse(canonical).map(|only| SmallVec::from([only]))
        } else {
            notation.parse_accepted(canonical).map(SmallVec::from_vec)
        };
        Self::checked(
            accepted.map_err(blame("canonical"))?,
            heard_notation.parse(heard).map_err(blame("heard"))?.into(),
        )
    }

    /// A word from two ARPAbet transcriptions.
    ///
    /// # Errors
    /// As [`Self::parse`].
    #[inline]
    pub fn arpabet(canonical: &str, heard: &str) -> Result<Self, Error> {
        Self::parse(Notation::Arpabet, canonical, Notation::Arpabet, heard)
    }

    /// A word from two IPA transcriptions.
    ///
    /// # Errors
    /// As [`Self::parse`].
    pub fn ipa(canonical: &str, heard: &str) -> Result<Self, Error> {
        Self::parse(Notation::Ipa, canonical, Notation::Ipa, heard)
    }

    #[inline]
    fn checked(accepted: SmallVec<Pronunciation, 1>, heard: Heard) -> Result<Self, Error> {
        if accepted.is_empty() || accepted.iter().any(|phones| phones.is_empty()) {
            return Err(Error::Empty("canonical phone"));
        }
        Error::limit("accepted pronunciations", accepted.len(), MAX_ACCEPTED)?;
        Error::limit(
            "canonical phones",
            accepted.iter().map(|phones| phones.len()).sum(),
            MAX_PHONES,
        )?;
        heard.check_size()?;
        if let Some(frames) = heard.frames() {
            frames.check(&accepted, heard.best())?;
        }
        Ok(Self {
            accepted,
            heard,
            setting: Setting::default(),
        })
    }

    /// The same word with something else heard for it.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn with_heard(self, heard: impl Into<Heard>) -> Result<Self, Error> {
        let heard = if self.heard.is_narrow() {
            heard.into().narrow()
        } else {
            heard.into()
        };
        Ok(Self {
            setting: self.setting,
            ..Self::checked(self.accepted, heard)?
        })
    }

    /// Names the word. Its weak forms are then accepted, and feedback can quote it.
    #[must_use]
    pub fn with_spelling(mut self, spelling: &str) -> Self {
        self.setting.spelling = Some(spelling.into());
        self
    }

    /// Gives the sounds heard just before and after the word, so that one that merged with a
    /// neighbour is no error.
    #[must_use]
    pub fn with_neighbours(mut self, previous: Option<Phone>, next: Option<Phone>) -> Self {
        (self.setting.previous, self.setting.next) = (previous, next);
        self
    }

    /// Says that both sides are narrow transcriptions, made by the same conventions.
    ///
    /// A trilled r or a missing aspiration is then no matter of spelling. It is still no error, but
    /// the [`Grader`](crate::Grader) hears it as accent, which raises the score as a share of an
    /// accented phone would.
    /// [`Heard::narrow`] leaves it to each word's pronunciations whether they are narrow.
    ///
    /// ```
    /// use gradation_models::{Grader, Word};
    ///
    /// let trilled = Word::ipa("ɹɛd", "rɛd")?;
    /// let (broad, narrow) = (Grader::english().grade(&trilled)?, Grader::english().grade(&trilled.narrow())?);
    /// assert!(narrow.score > broad.score && narrow.errors.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn narrow(mut self) -> Self {
        self.setting.narrow = true;
        self
    }

    pub(crate) fn neighbours(&self) -> [Option<Phone>; 2] {
        [self.setting.previous, self.setting.next]
    }

    pub(crate) fn is_narrow(&self) -> bool {
        let is_detail = |own| {
            !matches!(
                own,
                Diacritic::Long | Diacritic::Rhotic | Diacritic::Syllabic
            )
        };
        let mut phones = self.accepted.iter().flat_map(Pronunciation::phones);
        self.setting.narrow
            || self.heard.is_narrow() && phones.any(|own| own.diacritics().any(is_detail))
    }

    pub(crate) fn with_noise_beside(mut self, noise: [bool; 2]) -> Self {
        self.setting.noise = noise;
        self
    }

    pub(crate) fn context(&self) -> WordContext<'_> {
        WordContext {
            spelling: self.spelling(),
            previous: self.setting.previous,
            next: self.setting.next,
        }
    }

    /// Says who spoke. Training keeps a speaker's words in one fold, and
    /// [`predict_all`](crate::predict_all) can use them as context.
    #[must_use]
    pub fn with_speaker(mut self, speaker: &str) -> Self {
        self.setting.speaker = Some(speaker.into());
        self
    }

    /// Says which of the speaker's utterances the word is in.
    #[must_use]
    pub fn with_utterance(mut self, utterance: &str) -> Self {
        self.setting.utterance = Some(utterance.into());
        self
    }

    /// Says where the word stands, from 0, so that [feedback](crate::Occurrence::position) can point
    /// to it. The words of a sentence have their places in its prompt.
    #[must_use]
    pub fn with_position(mut self, position: usize) -> Self {
        self.setting.position = Some(position);
        self
    }

    /// Where the word stands.
    pub fn position(&self) -> Option<usize> {
        self.setting.position
    }

    pub(crate) fn with_delivery(mut self, delivery: Delivery) -> Self {
        self.setting.delivery = Some(delivery.into());
        self
    }

    pub(crate) fn delivery(&self) -> Delivery {
        self.setting
            .delivery
            .as_deref()
            .copied()
            .unwrap_or_default()
    }

    /// The accepted pronunciations. There is at least one.
    #[inline]
    pub fn accepted(&self) -> &[Pronunciation] {
        &self.accepted
    }

    /// What was heard.
    #[inline]
    pub fn heard(&self) -> &Heard {
        &self.heard
    }

    /// The written word.
    pub fn spelling(&self) -> Option<&str> {
        self.setting.spelling.as_deref()
    }

    /// Who spoke.
    pub fn speaker(&self) -> Option<&str> {
        self.setting.speaker.as_deref()
    }

    /// The utterance that the word is in.
    pub fn utterance(&self) -> Option<&str> {
        self.setting.utterance.as_deref()
    }

    /// Compares the best hypothesis that can be assessed with the closest accepted pronunciation.
    ///
    /// # Errors
    /// [`Abstention::NotAssessed`] where noise (`spn`) stands for any of the word's phones, in
    /// hypotheses that have over half of the probability.
    #[inline]
    pub fn compare(&self, comparer: &Comparer) -> Result<Comparison, Abstention> {
        self.assess(comparer).map(|found| found.1)
    }

    /// [`Self::compare`], with the number of the hypothesis.
    #[inline]
    pub(crate) fn assess(&self, comparer: &Comparer) -> Result<(usize, Comparison), Abstention> {
        if let Some(frames) = self.heard.frames() {
            let (canonical, alignment) = (&self.accepted[frames.accepted], frames.alignment());
            let found =
                comparer.compare_aligned(canonical, self.heard.best(), alignment, self.context());
            return Ok((
                0,
                found.map_err(|error| Abstention::Other(error.to_string()))?,
            ));
        }
        match self.compare_with(comparer, self.heard.best()) {
            Err(Abstention::NotAssessed) => {
                let all = self.heard.hypotheses().iter().enumerate().skip(1);
                let assessed = all.filter_map(|(number, own)| {
                    Some((
                        number,
                        self.compare_with(comparer, &own.phones).ok()?,
                        own.probability.get(),
                    ))
                });
                let pooled = assessed.reduce(|best, next| (best.0, best.1, best.2 + next.2));
                let (number, comparison, _) = pooled
                    .filter(|own| own.2 >= 0.5)
                    .ok_or(Abstention::NotAssessed)?;
                Ok((number, comparison))
            }
            found => Ok((0, found?)),
        }
    }

    /// One hypothesis. Posteriors have errors that their only one lacks, so there `edit` is put in.
    pub(crate) fn heard_with(
        &self,
        hypothesis: usize,
        edit: Edit,
    ) -> Option<Cow<'_, Pronunciation>> {
        let heard = &self.heard.hypotheses().get(hypothesis)?.phones;
        let Some(frames) = self.heard.frames() else {
            return Some(Cow::Borrowed(heard));
        };
        let is_here = |own: &Column| {
            own.canonical == edit.canonical
                && (own.op == Op::Insert) == edit.rule.target().is_none()
        };
        let replaced = frames
            .alignment()
            .columns()
            .find(is_here)
            .and_then(|own| own.heard_index());
        let (before, after) = heard.split_at_checked(replaced.unwrap_or(edit.heard))?;
        let after = after.iter().skip(replaced.is_some().into()).copied();
        Some(Cow::Owned(
            before
                .iter()
                .copied()
                .chain(edit.rule.outcome().segment())
                .chain(after)
                .collect(),
        ))
    }

    /// Whether the best hypothesis has an error. These are the words on which Wang, Qian and Meng
    /// fit and test.
    pub fn is_mispronounced(&self, comparer: &Comparer) -> bool {
        self.compare(comparer)
            .is_ok_and(|comparison| !comparison.errors().is_empty())
    }

    #[inline]
    pub(crate) fn compare_with(
        &self,
        comparer: &Comparer,
        heard: &Pronunciation,
    ) -> Result<Comparison, Abstention> {
        match comparer.compare_in(&self.accepted, heard, self.context()) {
            Ok(comparison) if comparison.is_assessed() && !self.is_masked(&comparison, heard) => {
                Ok(comparison)
            }
            Ok(_) => Err(Abstention::NotAssessed),
            Err(error) => Err(Abstention::Other(error.to_string())),
        }
    }

    /// Whether noise is where a phone should be, or beside one that seems to be left out.
    #[inline]
    fn is_masked(&self, comparison: &Comparison, heard: &[Segment]) -> bool {
        let [before, after] = self.setting.noise;
        if !(before || after || heard.contains(&Segment::NOISE)) {
            return false;
        }
        let is_noise = |at: usize| heard.get(at).map_or(after, |&own| own == Segment::NOISE);
        let mut columns = comparison.alignment().columns();
        let mut gaps = comparison
            .errors()
            .iter()
            .filter(|own| own.rule.kind() == RuleKind::Deletion);
        columns.any(|own| {
            own.canonical_index()
                .and(own.heard_index())
                .is_some_and(is_noise)
        }) || gaps
            .any(|gap| is_noise(gap.heard) || gap.heard.checked_sub(1).map_or(before, is_noise))
    }
}

#[derive(Deserialize)]
struct Stored {
    accepted: SmallVec<Pronunciation, 1>,
    heard: Heard,
    #[serde(default)]
    setting: Setting,
}

impl TryFrom<Stored> for Word {
    type Error = Error;

    fn try_from(
        Stored {
            accepted,
            heard,
            setting,
        }: Stored,
    ) -> Result<Self, Error> {
        Ok(Self {
            setting,
            ..Self::checked(accepted, heard)?
        })
    }
}
