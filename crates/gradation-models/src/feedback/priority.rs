//! One thing to practise, as data and in plain English.

use std::fmt;
use std::ops::Range;

use phono_rules::{Outcome, Phone, Pronunciation, Rule};
use serde::{Deserialize, Serialize};

use super::{Contrast, StressAdvice};
use crate::evidence::Word;
use crate::grading::prediction::GradedError;
use crate::scale::Probability;

/// The most instructions in one line of advice.
const INSTRUCTIONS: usize = 2;

/// An error that is worth practising. [`Feedback`](crate::Feedback) makes them.
///
/// `Display` gives one line of plain English, with phones in IPA: "θ said as f: put the tongue to
/// the teeth, not the lip".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Priority {
    /// What should have been said; `None` where a sound was added.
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
    /// How the two sounds differ in the mouth, most useful first.
    pub contrasts: Vec<Contrast>,
    /// If the error is misplaced word stress, the advice for the first example. The target is then
    /// the vowel to stress in that word.
    #[serde(default)]
    pub stress: Option<StressAdvice>,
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
    /// The other word of the lexicon that it became. Of a rude one, only the first letter shows.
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
            sounds_like: other.map(|other| super::other_word::presentable(other).into_owned()),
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
    pub(super) fn of(rule: Rule) -> Self {
        match (rule.left(), rule.right()) {
            (None, _) => Self::Initial,
            (_, None) => Self::Final,
            _ => Self::Medial,
        }
    }
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(stress) = &self.stress {
            return stress.fmt(f);
        }
        let place = match self.position {
            Some(Position::Initial) => " at the start of a word",
            Some(Position::Final) => " at the end of a word",
            Some(Position::Medial) => " inside a word",
            None => "",
        };
        let Some(target) = self.target else {
            let added = self
                .outcome
                .phone()
                .map_or("a sound".into(), |phone| phone.to_string());
            let advice = match self.position {
                Some(Position::Initial) => "start straight on the first sound",
                Some(Position::Final) => "stop on the last sound",
                _ => "go straight from one sound to the next",
            };
            return write!(f, "{added} added{place}: {advice}");
        };
        match self.outcome.phone() {
            Some(said) if said != target => write!(f, "{target} said as {said}: ")?,
            Some(_) => write!(f, "{target} said with a heavy accent: ")?,
            None if self.outcome == Outcome::Nothing => {
                return write!(f, "{target} left out{place}: make it audible");
            }
            None => write!(f, "{target} not recognisable: ")?,
        }
        let advice: Vec<String> = self
            .contrasts
            .iter()
            .take(INSTRUCTIONS)
            .map(Contrast::to_string)
            .collect();
        f.write_str(&if advice.is_empty() {
            "listen to a native speaker, and copy the sound".into()
        } else {
            advice.join("; ")
        })
    }
}

impl fmt::Display for Occurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.word)?;
        if let Some(stress) = &self.stress {
            write!(f, " ({})", stress.respelling())?;
        }
        self.sounds_like
            .iter()
            .try_for_each(|other| write!(f, " (sounds like {other})"))
    }
}
