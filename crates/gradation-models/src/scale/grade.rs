//! The four grades of severity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// How severe a mispronunciation is to a listener (Wang, Qian and Meng, section 3.2).
///
/// A *score* is a real number on the same axis, from 1 (native-like) to 4 (worst). A grade
/// serialises as its number.
///
/// ```
/// use gradation_models::Grade;
///
/// assert_eq!(Grade::nearest(2.5)?, Grade::Medium);
/// assert_eq!(Grade::nearest(4.7)?.number(), 4);
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Grade {
    /// 1: sounds like a native speaker.
    Correct = 1,
    /// 2: slightly off, and acceptable if never corrected.
    Minor,
    /// 3: clearly off, and worth correcting.
    Medium,
    /// 4: distracts the listener or hinders understanding; correct it first.
    Major,
}

impl Grade {
    /// The grades from best to worst.
    pub const ALL: [Self; 4] = [Self::Correct, Self::Minor, Self::Medium, Self::Major];

    /// The grade with this number.
    ///
    /// # Errors
    /// [`Error::Grade`] unless the number is 1, 2, 3 or 4.
    pub fn new(number: u8) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|grade| grade.number() == number);
        found.ok_or(Error::Grade(f64::from(number)))
    }

    /// The paper's rounding: halves go up, and a score off the scale takes the nearest end.
    ///
    /// # Errors
    /// [`Error::Grade`] for NaN.
    pub fn nearest(score: f64) -> Result<Self, Error> {
        if score.is_nan() {
            return Err(Error::Grade(score));
        }
        Ok(super::Thresholds::ROUNDING.grade(score))
    }

    /// 1 to 4.
    pub const fn number(self) -> u8 {
        self as u8
    }

    /// 0 to 3, for indexing an array with an entry for each grade.
    pub const fn index(self) -> usize {
        self as usize - 1
    }

    /// One lower-case word: `correct`, `minor`, `medium` or `major`.
    pub const fn name(self) -> &'static str {
        ["correct", "minor", "medium", "major"][self.index()]
    }

    /// What the grade means, in words that can be shown to a rater.
    pub const fn definition(self) -> &'static str {
        match self {
            Self::Correct => "No mispronunciation: it sounds like a native speaker.",
            Self::Minor => "Slightly unlike a native speaker, and acceptable if never corrected.",
            Self::Medium => {
                "Clearly unlike a native speaker; correcting it would make the learner sound more proficient."
            }
            Self::Major => {
                "So unlike a native speaker that it distracts or hinders understanding; correct it first."
            }
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<Grade> for u8 {
    fn from(grade: Grade) -> Self {
        grade.number()
    }
}

impl From<Grade> for f64 {
    fn from(grade: Grade) -> Self {
        grade.number().into()
    }
}

impl TryFrom<u8> for Grade {
    type Error = Error;

    fn try_from(number: u8) -> Result<Self, Error> {
        Self::new(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_up_and_the_ends_clamp() {
        let numbers =
            [-3.0, 1.49, 1.5, 2.5, 3.49, 3.5, 9.0].map(|s| Grade::nearest(s).unwrap() as u8);
        assert_eq!(numbers, [1, 1, 2, 3, 3, 4, 4]);
        assert!(Grade::nearest(f64::NAN).is_err());
    }

    #[test]
    fn only_the_four_numbers_load() {
        assert_eq!(serde_json::from_str::<Grade>("3").unwrap(), Grade::Medium);
        assert!(serde_json::from_str::<Grade>("0").is_err());
        assert!(Grade::new(5).is_err());
    }
}
