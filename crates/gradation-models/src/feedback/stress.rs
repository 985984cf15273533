//! Advice on word stress.

use std::fmt;

use phono_rules::{Pronunciation, Syllable};
use serde::{Deserialize, Serialize};

use crate::evidence::Word;
use crate::grading::prediction::GradedError;

/// Which syllable of a word to stress. `Display` gives "stress the second syllable: ho-TEL".
///
/// ```
/// use gradation_models::{Feedback, Grader, Word};
///
/// let word = Word::arpabet("HH OW0 T EH1 L", "HH OW1 T EH0 L")?.with_spelling("hotel");
/// let priorities = Feedback::new().priorities([(&word, &Grader::english().grade(&word)?)]);
/// assert_eq!(priorities[0].to_string(), "stress the second syllable: ho-TEL");
/// assert_eq!(priorities[0].stress.as_ref().unwrap().syllables, ["ho", "tel"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StressAdvice {
    /// The letters of each syllable, or its phones where the spelling does not show them.
    pub syllables: Vec<String>,
    /// Whether those are letters.
    pub is_spelled: bool,
    /// The syllable to stress, from 0.
    pub stressed: usize,
}

impl StressAdvice {
    pub(crate) fn of(word: &Word, error: &GradedError) -> Option<Self> {
        let stressed = error.stress?.expected.into();
        let canonical = word.accepted().get(error.accepted)?;
        let letters = word
            .spelling()
            .and_then(|own| canonical.spell_syllables(own));
        let phones = |own: Syllable| Pronunciation::from(&canonical[own.span]).to_string();
        Some(Self {
            is_spelled: letters.is_some(),
            syllables: match letters {
                Some(letters) => letters.into_iter().map(str::to_lowercase).collect(),
                None => canonical.syllables().map(phones).collect(),
            },
            stressed,
        })
    }

    /// The word with its stress shown: `ho-TEL`, or in phones `/hh ow0 . t eh1 l/`.
    pub fn respelling(&self) -> String {
        if !self.is_spelled {
            return format!("/{}/", self.syllables.join(" . "));
        }
        let show = |(index, own): (usize, &String)| match index == self.stressed {
            true => own.to_uppercase(),
            false => own.clone(),
        };
        Vec::from_iter(self.syllables.iter().enumerate().map(show)).join("-")
    }
}

impl fmt::Display for StressAdvice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
        match ORDINALS.get(self.stressed) {
            Some(ordinal) => write!(f, "stress the {ordinal} syllable")?,
            None => write!(f, "stress syllable {}", self.stressed.saturating_add(1))?,
        }
        write!(f, ": {}", self.respelling())
    }
}
