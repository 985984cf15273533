//! Advice on word stress.

use std::fmt;

use phono_rules::{Notation, Pronunciation, Segment, Stress, Syllable};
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
    /// The letters of each syllable, or its phones in IPA where the spelling does not show them.
    pub syllables: Vec<String>,
    /// Whether those are letters.
    pub is_spelled: bool,
    /// The syllable to stress, from 0.
    pub stressed: usize,
}

impl StressAdvice {
    pub(super) fn of(word: &Word, error: &GradedError) -> Option<Self> {
        let stressed = error.stress?.expected.into();
        let canonical = word.accepted().get(error.accepted)?;
        let letters = word
            .spelling()
            .and_then(|own| canonical.spell_syllables(own));
        Some(Self {
            is_spelled: letters.is_some(),
            syllables: match letters {
                Some(letters) => letters.into_iter().map(str::to_lowercase).collect(),
                None => in_ipa(canonical),
            },
            stressed,
        })
    }

    /// The word with its stress shown: `ho-TEL`, or in phones `/hoʊ.ˈtɛl/`.
    pub fn respelling(&self) -> String {
        let show = |(index, own): (usize, &String)| match (index == self.stressed, self.is_spelled)
        {
            (true, true) => own.to_uppercase(),
            (true, false) => format!("ˈ{own}"),
            (false, _) => own.clone(),
        };
        let syllables: Vec<String> = self.syllables.iter().enumerate().map(show).collect();
        if self.is_spelled {
            syllables.join("-")
        } else {
            format!("/{}/", syllables.join("."))
        }
    }
}

fn in_ipa(canonical: &Pronunciation) -> Vec<String> {
    // An unstressed vowel keeps its digit, by which `ah` is written as schwa.
    let unmarked = |segment: &Segment| match segment.stress() {
        Stress::Unstressed => *segment,
        _ => segment.with_stress(Stress::Unmarked),
    };
    let write = |syllable: Syllable| {
        let phones: Pronunciation = canonical[syllable.span].iter().map(unmarked).collect();
        Notation::Ipa
            .render(&phones)
            .unwrap_or_default()
            .replace(' ', "")
    };
    canonical.syllables().map(write).collect()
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
