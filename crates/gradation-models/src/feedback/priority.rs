//! One thing to practise, as data.

use std::ops::Range;

use phono_rules::{Outcome, Phone, Pronunciation, Rule};
use serde::{Deserialize, Serialize};

use super::{Contrast, SilentLetters, StressAdvice};
use crate::evidence::Word;
use crate::grading::prediction::GradedError;
use crate::scale::Probability;

/// An error that is worth practising. [`Feedback`](crate::Feedback) makes them.
///
/// `Display` gives one line of plain English that names sounds by [key words](crate::key_word): "the th of
/// “thin” said as the s of “sun”: put the tongue tip lightly between the teeth". The fields hold all
/// that it is made from, so an app can word it in another language. Serde writes phones as rules do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Priority {
    /// What should have been said; `None` where a sound was added.
    #[serde(flatten, with = "crate::label::target")]
    pub target: Option<Phone>,
    /// What was said for it.
    pub outcome: Outcome,
    /// Where in the word, if that was the same every time.
    pub position: Option<Position>,
    /// How often it was flagged.
    pub occurrences: usize,
    /// Its mean severity.
    pub severity: f64,
    /// Its mean confidence.
    pub confidence: Probability,
    /// What it is ranked by.
    pub weight: f64,
    /// Up to three different words with the error. Those that became another word come first.
    pub examples: Vec<Occurrence>,
    /// What to do about it, most useful first.
    pub contrasts: Vec<Contrast>,
    /// If the error is misplaced word stress, the advice for the first example. The target is then
    /// the vowel to stress in that word.
    #[serde(default)]
    pub stress: Option<StressAdvice>,
    /// If the error is to sound a silent letter, that of the first example.
    #[serde(default)]
    pub silent: Option<SilentLetters>,
}

/// A word in which an error was made. `Display` gives "think (sounds like sink)", or "hotel (ho-TEL)".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// Its spelling, or else its phones between slashes.
    pub word: String,
    /// What should have been said.
    pub canonical: Pronunciation,
    /// What was heard.
    pub heard: Pronunciation,
    /// The other word of the lexicon that it became, if that is an everyday English word and inoffensive.
    pub sounds_like: Option<String>,
    /// Where its stress belongs, if that was the error.
    #[serde(default)]
    pub stress: Option<StressAdvice>,
    /// The utterance that it is in, if that has a name.
    #[serde(default)]
    pub utterance: Option<String>,
    /// Its [position](Word::with_position): for a word of a sentence, its index in the prompt.
    #[serde(default)]
    pub position: Option<usize>,
    /// When it was said, so that it can be replayed.
    #[serde(default)]
    pub seconds: Option<Range<f64>>,
}

/// Times are never NaN.
impl Eq for Occurrence {}

impl Occurrence {
    /// `None` if the error is not of this word.
    pub(super) fn of(word: &Word, error: &GradedError, other: Option<&str>) -> Option<Self> {
        let canonical = word.accepted().get(error.accepted)?.clone();
        Some(Self {
            word: word
                .spelling()
                .map_or_else(|| format!("/{canonical}/"), str::to_owned),
            canonical,
            heard: word.heard_with(error.hypothesis, error.edit)?.into_owned(),
            utterance: word.utterance().map(str::to_owned),
            position: word.position(),
            seconds: word.heard().seconds(),
            stress: StressAdvice::of(word, error),
            sounds_like: other.map(str::to_owned),
        })
    }
}

/// Where in a word an error is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Position {
    /// At the start.
    Initial,
    /// Between two phones.
    Medial,
    /// At the end.
    Final,
}

impl Position {
    pub(crate) fn of(rule: Rule) -> Self {
        match (rule.left(), rule.right()) {
            (None, _) => Self::Initial,
            (_, None) => Self::Final,
            _ => Self::Medial,
        }
    }
}
