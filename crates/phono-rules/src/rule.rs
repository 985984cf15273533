//! Context-dependent phonological rules, `α → β / σ _ λ`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::notation::excerpt;
use crate::{Mark, ParseError, Phone, Segment};

/// What was said in a phone's place: the `β` of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// A phone.
    Phone(Phone),
    /// A heavily accented phone, printed `r*`.
    Distorted(Phone),
    /// A wrong sound that was not identified, printed `<unk>`.
    Unrecognisable,
    /// Nothing, printed `0`.
    Nothing,
}

impl Outcome {
    /// The phone that was said, distorted or not.
    #[inline]
    pub const fn phone(self) -> Option<Phone> {
        match self {
            Self::Phone(phone) | Self::Distorted(phone) => Some(phone),
            Self::Unrecognisable | Self::Nothing => None,
        }
    }

    /// The outcome as a segment of what was heard.
    pub const fn segment(self) -> Option<Segment> {
        match self {
            Self::Phone(phone) => Some(Segment::new(phone)),
            Self::Distorted(phone) => Some(Segment::distorted(phone)),
            Self::Unrecognisable => Some(Segment::UNRECOGNISABLE),
            Self::Nothing => None,
        }
    }

    /// The outcome with its phone, if it has one, passed through `change`.
    #[inline]
    pub fn map(self, change: impl FnOnce(Phone) -> Phone) -> Self {
        match self {
            Self::Phone(phone) => Self::Phone(change(phone)),
            Self::Distorted(phone) => Self::Distorted(change(phone)),
            other => other,
        }
    }

    /// What hearing `segment` amounts to. Noise is no outcome.
    #[inline]
    pub fn of(segment: Segment) -> Option<Self> {
        match (segment.phone(), segment.mark()) {
            (Some(phone), None) => Some(Self::Phone(phone)),
            (Some(phone), Some(_)) => Some(Self::Distorted(phone)),
            (None, Some(Mark::Noise)) => None,
            (None, _) => Some(Self::Unrecognisable),
        }
    }
}

impl From<Phone> for Outcome {
    fn from(phone: Phone) -> Self {
        Self::Phone(phone)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.segment() {
            Some(segment) => segment.fmt(f),
            None => f.pad("0"),
        }
    }
}

impl FromStr for Outcome {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if is_null(text) {
            return Ok(Self::Nothing);
        }
        let segment = text
            .parse()
            .map_err(|source| RuleError::phone("outcome", text, source))?;
        let noise = || {
            RuleError::phone(
                "outcome",
                text,
                ParseError::NotOnePhone {
                    text: excerpt(text),
                },
            )
        };
        Self::of(segment).ok_or_else(noise)
    }
}

/// The kind of change that a rule makes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    /// Another phone was said, distorted or not.
    Substitution,
    /// The phone was left out.
    Deletion,
    /// Something was added.
    Insertion,
    /// The right phone was said with a heavy accent.
    Distortion,
    /// An unidentified wrong sound was said in the phone's place.
    Unrecognisable,
}

/// Why something is not a rule.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The text does not have a rule's shape.
    #[error("{text:?} is not a rule of the form \"a → b / c _ d\": expected {expected}")]
    Malformed {
        /// The text.
        text: String,
        /// What is missing.
        expected: &'static str,
    },
    /// One of the four parts is not a phone.
    #[error("the rule's {part}, {text:?}, cannot be read: {cause}")]
    Phone {
        /// Which part.
        part: &'static str,
        /// Its text.
        text: String,
        /// Why it is not a phone.
        cause: ParseError,
    },
    /// The outcome is the target.
    #[error("the rule {0} → {0} changes nothing")]
    NoChange(Outcome),
}

impl RuleError {
    #[inline]
    pub(crate) fn phone(part: &'static str, text: &str, cause: ParseError) -> Self {
        Self::Phone {
            part,
            text: excerpt(text),
            cause,
        }
    }
}

/// A mispronunciation in its context: target `α` is said as `β` between `σ` and `λ`.
///
/// The context is the canonical neighbours, whatever became of them. `0` is the target of an
/// insertion and the outcome of a deletion, and `#` is the edge of the word. A rule has no
/// position, so it serves as a key; an [`Edit`](crate::Edit) has one. It prints, parses and
/// serialises as text, with each phone's [label](Phone::label). `->` may stand for the arrow.
///
/// ```
/// use phono_rules::{Phoneme, Rule, RuleKind};
///
/// let rule: Rule = "R -> 0 / AO _ #".parse()?;
/// assert_eq!(rule.to_string(), "r → 0 / ao _ #");
/// assert_eq!((rule.kind(), rule.target()), (RuleKind::Deletion, Some(Phoneme::R.phone())));
/// # Ok::<(), phono_rules::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule {
    target: Option<Phone>,
    outcome: Outcome,
    left: Option<Phone>,
    right: Option<Phone>,
}

impl Rule {
    /// The rule `target → outcome / left _ right`, where `None` is `0` or `#`.
    ///
    /// # Errors
    /// If the outcome is the target.
    pub fn new(
        target: Option<Phone>,
        outcome: Outcome,
        left: Option<Phone>,
        right: Option<Phone>,
    ) -> Result<Self, RuleError> {
        Self::of_change(target, outcome, left, right).ok_or(RuleError::NoChange(outcome))
    }

    #[inline]
    pub(crate) fn of_change(
        target: Option<Phone>,
        outcome: Outcome,
        left: Option<Phone>,
        right: Option<Phone>,
    ) -> Option<Self> {
        (outcome != target.map_or(Outcome::Nothing, Outcome::Phone)).then_some(Self {
            target,
            outcome,
            left,
            right,
        })
    }

    /// The canonical phone `α`; `None` for an insertion.
    #[inline]
    pub const fn target(self) -> Option<Phone> {
        self.target
    }

    /// What was said, `β`.
    #[inline]
    pub const fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The canonical phone before, `σ`; `None` at the start of the word.
    #[inline]
    pub const fn left(self) -> Option<Phone> {
        self.left
    }

    /// The canonical phone after, `λ`; `None` at the end of the word.
    #[inline]
    pub const fn right(self) -> Option<Phone> {
        self.right
    }

    /// The kind of change.
    #[inline]
    pub fn kind(self) -> RuleKind {
        match (self.target, self.outcome) {
            (None, _) => RuleKind::Insertion,
            (_, Outcome::Nothing) => RuleKind::Deletion,
            (_, Outcome::Unrecognisable) => RuleKind::Unrecognisable,
            (Some(target), Outcome::Distorted(said)) if said == target => RuleKind::Distortion,
            _ => RuleKind::Substitution,
        }
    }

    /// The rule with [broad](Phone::broad) phones, or `None` if its change is only in the detail.
    #[inline]
    pub fn broad(self) -> Option<Self> {
        let broad = |phone: Option<Phone>| phone.map(Phone::broad);
        Self::of_change(
            broad(self.target),
            self.outcome.map(Phone::broad),
            broad(self.left),
            broad(self.right),
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label =
            |phone: Option<Phone>, none| phone.map_or(Cow::Borrowed(none), Phone::label_text);
        let outcome = match self.outcome {
            Outcome::Phone(phone) => phone.label_text(),
            Outcome::Nothing => "0".into(),
            marked => marked.to_string().into(),
        };
        let (target, left, right) = (
            label(self.target, "0"),
            label(self.left, "#"),
            label(self.right, "#"),
        );
        f.pad(&[&target, " → ", &outcome, " / ", &left, " _ ", &right].concat())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let [target, outcome, left, right] = split(text)?;
        let side = |part, text| {
            if text == "#" {
                Ok(None)
            } else {
                read_phone(part, text).map(Some)
            }
        };
        Self::new(
            read_target(target)?,
            outcome.parse()?,
            side("left context", left)?,
            side("right context", right)?,
        )
    }
}

/// The four parts of a rule's text.
pub(crate) fn split(text: &str) -> Result<[&str; 4], RuleError> {
    let missing = |expected| RuleError::Malformed {
        text: excerpt(text),
        expected,
    };
    let (target, rest) = text
        .split_once('→')
        .or_else(|| text.split_once("->"))
        .ok_or_else(|| missing("an arrow"))?;
    let (outcome, context) = rest
        .split_once('/')
        .ok_or_else(|| missing("\"/\" and a context"))?;
    let (left, right) = context
        .split_once('_')
        .ok_or_else(|| missing("\"_\" in the context"))?;
    Ok([target, outcome, left, right].map(str::trim))
}

pub(crate) fn read_target(text: &str) -> Result<Option<Phone>, RuleError> {
    if is_null(text) {
        Ok(None)
    } else {
        read_phone("target", text).map(Some)
    }
}

pub(crate) fn read_phone(part: &'static str, text: &str) -> Result<Phone, RuleError> {
    Phone::from_label(text).map_err(|cause| RuleError::phone(part, text, cause))
}

fn is_null(text: &str) -> bool {
    matches!(text, "0" | "∅")
}

crate::serde_text::serde_as_text!(Outcome);
crate::serde_text::serde_as_text!(Rule);
