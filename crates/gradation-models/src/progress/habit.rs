//! One kind of error in a learner's history.

use phono_rules::{Outcome, Phone, Phoneme, Segment};
use serde::{Deserialize, Serialize};

use super::fading::{Fading, excess};
use crate::evidence::Word;
use crate::feedback::change::{Change, Setting, sound};
use crate::feedback::{Contrast, Position, Priority, SilentLetters, StressAdvice, USUAL_RATE};
use crate::grading::prediction::GradedError;
use crate::scale::Probability;

/// A priority needs this many recent errors beyond the usual.
const LEAST_EXCESS: f64 = 0.5;
/// An error belongs to a position that has this share of its occurrences.
const MOSTLY: f64 = 0.75;
const POSITIONS: [Position; 3] = [Position::Initial, Position::Medial, Position::Final];

/// What a learner makes attempts at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub(super) enum Skill {
    Sound(Phoneme),
    /// Adding no sound to a word.
    Added,
    Stress,
}

impl Skill {
    pub fn of(segment: Segment) -> Option<Self> {
        sound(segment).map(Self::Sound)
    }

    pub const fn sound(self) -> Option<Phoneme> {
        match self {
            Self::Sound(own) => Some(own),
            Self::Added | Self::Stress => None,
        }
    }
}

impl From<Skill> for &str {
    fn from(skill: Skill) -> Self {
        match skill {
            Skill::Sound(own) => own.name(),
            Skill::Added => "added",
            Skill::Stress => "stress",
        }
    }
}

impl TryFrom<String> for Skill {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let mut all = Phoneme::ALL
            .map(Self::Sound)
            .into_iter()
            .chain([Self::Added, Self::Stress]);
        all.find(|&own| <&str>::from(own) == name)
            .ok_or("a sound is not one of English".into())
    }
}

/// What the advice needs to know of the latest occurrence, besides its skill and outcome.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Example {
    /// A target that is not its nearest phoneme, such as a British vowel.
    Target(#[serde(with = "crate::label")] Phone),
    Silent(SilentLetters),
    /// The vowel to stress, and its word.
    Stress(Phoneme, StressAdvice),
    /// A setting that the position does not tell.
    Setting(Setting),
}

/// The recent sums: the confidence in each position; then, by confidence, the stake and the severity; and the count.
type Errors = Fading<[u32; 6]>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub(super) struct Habit {
    pub skill: Skill,
    pub outcome: Outcome,
    pub errors: Errors,
    pub example: Option<Example>,
}

/// A habit is stored without its names, which would be most of its size.
type Row = (Skill, Outcome, Errors, Option<Example>);

impl From<Row> for Habit {
    fn from((skill, outcome, errors, example): Row) -> Self {
        Self {
            skill,
            outcome,
            errors,
            example,
        }
    }
}

impl From<Habit> for Row {
    fn from(own: Habit) -> Self {
        (own.skill, own.outcome, own.errors, own.example)
    }
}

impl Habit {
    /// One occurrence, at the `attempt` of its skill. `None` if it is too doubtful to count.
    pub fn one(
        word: &Word,
        error: &GradedError,
        stake: f64,
        attempt: impl Fn(Skill) -> u64,
    ) -> Option<Self> {
        let (rule, confidence) = (error.rule(), error.confidence.get());
        let setting = Some(Setting::of(word, error))
            .filter(|own| matches!(own, Setting::AfterNg | Setting::AtTheTeeth));
        let setting = setting.map(Example::Setting);
        let (skill, outcome, example) = match (
            Change::of(word, error).target,
            StressAdvice::of(word, error),
        ) {
            (Some(vowel), Some(advice)) => (
                Skill::Stress,
                Outcome::Nothing,
                Some(Example::Stress(vowel.nearest_english(), advice)),
            ),
            (Some(target), None) => {
                let skill = Skill::of(
                    *word
                        .accepted()
                        .get(error.accepted)?
                        .get(error.edit.canonical)?,
                )?;
                (
                    skill,
                    rule.outcome(),
                    target
                        .phoneme()
                        .is_none()
                        .then_some(Example::Target(target))
                        .or(setting),
                )
            }
            (None, _) => (
                Skill::Added,
                rule.outcome(),
                SilentLetters::of(word, error)
                    .map(Example::Silent)
                    .or(setting),
            ),
        };
        let [start, middle, end] = POSITIONS.map(|own| {
            if own == Position::of(rule) {
                confidence
            } else {
                0.0
            }
        });
        let sums = [
            start,
            middle,
            end,
            confidence * stake,
            confidence * error.severity,
            1.0,
        ];
        let errors = Fading::one(attempt(skill), confidence, sums);
        (errors.total() > 0.0).then_some(Self {
            skill,
            outcome,
            errors,
            example,
        })
    }

    pub const fn key(&self) -> (Skill, Outcome, bool) {
        (
            self.skill,
            self.outcome,
            matches!(self.example, Some(Example::Silent(_))),
        )
    }

    pub fn recent(&self, attempts: u64) -> f64 {
        self.errors.recent(attempts)[..POSITIONS.len()].iter().sum()
    }

    pub fn priority(&self, attempts: u64) -> Option<Priority> {
        let ([by_position @ .., stake, severity, count], recent) =
            (self.errors.recent(attempts), self.recent(attempts));
        let excess = excess(attempts, recent, USUAL_RATE)
            .filter(|&own| own >= LEAST_EXCESS && stake > 0.0)?;
        let (commonest, most) = POSITIONS
            .into_iter()
            .zip(by_position)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let mut priority = Priority {
            target: self.skill.sound().map(Phoneme::phone),
            outcome: self.outcome,
            position: (most >= MOSTLY * recent).then_some(commonest),
            occurrences: count.round().max(1.0) as usize,
            severity: severity / recent,
            confidence: Probability::clamped(recent / count.max(recent)),
            weight: stake * excess / recent,
            examples: Vec::new(),
            contrasts: Vec::new(),
            stress: None,
            silent: None,
        };
        let mut setting = commonest.into();
        match self.example.clone() {
            Some(Example::Stress(vowel, advice)) => {
                let (target, outcome) = (Some(vowel.phone()), Outcome::Distorted(vowel.phone()));
                return Some(Priority {
                    target,
                    outcome,
                    position: None,
                    stress: Some(advice),
                    ..priority
                });
            }
            Some(Example::Target(target)) => priority.target = Some(target),
            Some(Example::Silent(silent)) => priority.silent = Some(silent),
            Some(Example::Setting(own)) => setting = own,
            None => {}
        }
        let change = Change {
            target: priority.target,
            outcome: self.outcome,
            is_silent: self.key().2,
        };
        Some(Priority {
            contrasts: Contrast::to_teach(change, setting),
            ..priority
        })
    }
}
