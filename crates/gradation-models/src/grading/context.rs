//! What else the learner has said.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::grading::prediction::Prediction;

/// Sums are whole multiples of one over this, so that they do not depend on the order of the words.
const UNIT: f64 = (1 << 20) as f64;
/// Far more words than anyone says, and few enough that the sums cannot overflow.
const MAX_WORDS: u64 = 1 << 40;

/// A running summary of graded words: an utterance, a lesson or a learner's whole history.
///
/// It has a score of its own, and is what a [`Context`] is made of. It is a few numbers whatever
/// it has seen, so it is cheap to store with a learner's account. For use as context, fill it with
/// predictions that were made without context.
///
/// ```
/// use gradation_models::{Grader, Tally, Word};
///
/// let mut history = Tally::default();
/// for (canonical, heard) in [("th ih ng k", "s ih ng k"), ("s ow", "s ow")] {
///     history.add(&Grader::english().grade(&Word::arpabet(canonical, heard)?)?);
/// }
/// assert_eq!(history.words(), 2);
/// assert_eq!(history.mispronounced(), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Tally {
    words: u64,
    severity: u64,
    mispronounced: u64,
    skipped: u64,
    hidden: u64,
}

#[derive(Deserialize)]
struct Stored {
    words: u64,
    severity: u64,
    mispronounced: u64,
    #[serde(default)]
    skipped: u64,
    #[serde(default)]
    hidden: u64,
}

impl TryFrom<Stored> for Tally {
    type Error = Error;

    fn try_from(
        Stored {
            words,
            severity,
            mispronounced,
            skipped,
            hidden,
        }: Stored,
    ) -> Result<Self, Error> {
        if words.max(skipped).max(hidden) <= MAX_WORDS
            && severity.max(mispronounced) <= words * UNIT as u64
        {
            Ok(Self {
                words,
                severity,
                mispronounced,
                skipped,
                hidden,
            })
        } else {
            Err(Error::Damaged(
                "a tally's sums do not fit its number of words".into(),
            ))
        }
    }
}

impl Tally {
    /// Counts one more word. A score off the scale counts as the nearest end.
    pub fn add(&mut self, prediction: &Prediction) {
        self.merge(&prediction.into());
    }

    /// Counts another tally's words too. A tally stops growing at 2⁴⁰ words.
    pub fn merge(&mut self, other: &Self) {
        if self.asked() + other.asked() <= MAX_WORDS {
            self.words += other.words;
            self.severity += other.severity;
            self.mispronounced += other.mispronounced;
            self.skipped += other.skipped;
            self.hidden += other.hidden;
        }
    }

    /// The number of graded words.
    pub const fn words(&self) -> u64 {
        self.words
    }

    /// The number of words of [sentences](crate::GradedSentence::tally) that were skipped. They are
    /// no part of the context that a tally gives.
    pub const fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The mean score of the words, from 1 to 4, where a skipped one scores 4; `None` without words.
    pub fn score(&self) -> Option<f64> {
        let scored = (self.words + self.skipped) as f64;
        (scored > 0.0).then(|| 1.0 + 3.0 * (self.sums()[0] + self.skipped as f64) / scored)
    }

    /// The share of the words that were said, and not skipped or lost in noise, from 0 to 100; `None`
    /// without words.
    pub fn completeness(&self) -> Option<f64> {
        (self.asked() > 0).then(|| 100.0 * self.words as f64 / self.asked() as f64)
    }

    const fn asked(&self) -> u64 {
        self.words + self.skipped + self.hidden
    }

    /// Counts a word that was not said: one that was skipped, or else lost in noise.
    pub(crate) fn add_unsaid(&mut self, is_skipped: bool) {
        self.skipped += u64::from(is_skipped);
        self.hidden += u64::from(!is_skipped);
    }

    /// The same words, had none been said.
    pub(crate) fn all_skipped(self) -> Self {
        Self {
            skipped: self.skipped + self.words,
            hidden: self.hidden,
            ..Self::default()
        }
    }

    /// The expected share of the words that have an error; `None` without words.
    pub fn mispronounced(&self) -> Option<f64> {
        (self.words > 0).then(|| self.sums()[1] / self.words as f64)
    }

    pub(crate) fn of(score: f64, mispronounced: f64) -> Self {
        let units = |share: f64| (share.clamp(0.0, 1.0) * UNIT).round() as u64;
        Self {
            words: 1,
            severity: units((score - 1.0) / 3.0),
            mispronounced: units(mispronounced),
            ..Self::default()
        }
    }

    /// The summed scores, rescaled to run from 0 to 1, and the expected words with an error.
    pub(crate) fn sums(&self) -> [f64; 2] {
        [
            self.severity as f64 / UNIT,
            self.mispronounced as f64 / UNIT,
        ]
    }

    /// Takes out words that were counted in.
    pub(crate) fn without(&self, part: &Self) -> Self {
        Self {
            words: self.words.saturating_sub(part.words),
            severity: self.severity.saturating_sub(part.severity),
            mispronounced: self.mispronounced.saturating_sub(part.mispronounced),
            skipped: self.skipped.saturating_sub(part.skipped),
            hidden: self.hidden.saturating_sub(part.hidden),
        }
    }
}

impl From<&Prediction> for Tally {
    fn from(prediction: &Prediction) -> Self {
        Self::of(prediction.score, prediction.mispronounced.get())
    }
}

impl<'a> FromIterator<&'a Prediction> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Prediction>>(predictions: I) -> Self {
        let mut tally = Self::default();
        predictions
            .into_iter()
            .for_each(|prediction| tally.add(prediction));
        tally
    }
}

/// How the learner did on other words.
///
/// Listeners judge the same slip more harshly in a weak speaker, and a weak speaker's transcription
/// hides more. Context may therefore move a score. It never adds or removes an error of a transcription; of a
/// recogniser's errors, more are real in a weak speaker, so there it moves the belief.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Context {
    /// The other words of this utterance.
    pub utterance: Tally,
    /// The learner's words outside this utterance.
    pub history: Tally,
}

impl Context {
    /// The word alone.
    pub const NONE: Self = {
        let empty = Tally {
            words: 0,
            severity: 0,
            mispronounced: 0,
            skipped: 0,
            hidden: 0,
        };
        Self {
            utterance: empty,
            history: empty,
        }
    };

    /// The widest kind of context that this holds.
    pub const fn level(&self) -> ContextLevel {
        match (self.utterance.words, self.history.words) {
            (0, 0) => ContextLevel::Word,
            (_, 0) => ContextLevel::Utterance,
            _ => ContextLevel::Speaker,
        }
    }
}

/// How much of a corpus a word's prediction may draw on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContextLevel {
    /// The word alone.
    #[default]
    Word,
    /// The other words of its utterance.
    Utterance,
    /// All the other words of its speaker.
    Speaker,
}

impl ContextLevel {
    /// The levels from narrowest to widest.
    pub const ALL: [Self; 3] = [Self::Word, Self::Utterance, Self::Speaker];

    /// `word`, `utterance` or `speaker`.
    pub const fn name(self) -> &'static str {
        ["word", "utterance", "speaker"][self as usize]
    }
}

impl std::fmt::Display for ContextLevel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for ContextLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Error::choose("context", text, &Self::ALL, Self::name)
    }
}
