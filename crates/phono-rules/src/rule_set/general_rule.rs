//! Rules over classes of phones.

use std::fmt;
use std::str::FromStr;

use crate::rule::{read_phone, read_target, split};
use crate::rule_counts::Environment;
use crate::{Outcome, Phone, PhoneClass, Rule, RuleError};

/// What a part of a [`GeneralRule`] matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pattern {
    /// Anything, written as nothing at all. As a target, any phone.
    Any,
    /// Any phone of a class, written as its name in brackets: `[nasal]`.
    Class(PhoneClass),
    /// One phone.
    Phone(Phone),
    /// No phone: the edge of the word, `#`, or the target of an insertion, `0`.
    Nothing,
}

impl Pattern {
    /// Whether the pattern matches `phone`, where `None` is no phone.
    pub fn matches(self, phone: Option<Phone>) -> bool {
        match self {
            Self::Any => true,
            Self::Class(class) => phone.is_some_and(|phone| class.contains(phone)),
            _ => self == phone.into(),
        }
    }

    /// Every pattern that matches `phone`, from the narrowest to the widest.
    pub(super) fn matching(phone: Option<Phone>) -> [Self; 4] {
        let class = |class: Option<PhoneClass>| class.map_or(Self::Nothing, Self::Class);
        let own = phone.map(Phone::class);
        [
            phone.into(),
            class(own),
            class(own.map(PhoneClass::major)),
            Self::Any,
        ]
    }

    fn specificity(self) -> u8 {
        match self {
            Self::Any => 0,
            Self::Class(class) if class == class.major() => 1,
            Self::Class(_) => 2,
            Self::Phone(_) | Self::Nothing => 3,
        }
    }

    fn label(self, nothing: &str) -> String {
        match self {
            Self::Any => String::new(),
            Self::Class(class) => format!("[{class}]"),
            Self::Phone(phone) => phone.label(),
            Self::Nothing => nothing.to_owned(),
        }
    }

    fn read(
        text: &str,
        phone: impl FnOnce(&str) -> Result<Option<Phone>, RuleError>,
    ) -> Result<Self, RuleError> {
        let name = text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        match PhoneClass::ALL
            .iter()
            .find(|class| name.is_some_and(|name| class.name().eq_ignore_ascii_case(name)))
        {
            Some(&class) => Ok(Self::Class(class)),
            None if text.is_empty() => Ok(Self::Any),
            None => phone(text).map(Self::from),
        }
    }
}

impl From<Option<Phone>> for Pattern {
    fn from(phone: Option<Phone>) -> Self {
        phone.map_or(Self::Nothing, Self::Phone)
    }
}

/// A rule whose target and context may be classes of phones, or left open. It prints, parses and
/// serialises as text.
///
/// ```
/// use phono_rules::GeneralRule;
///
/// let rule: GeneralRule = "[voiceless stop] → 0 / _ #".parse()?;
/// assert!(rule.covers("k → 0 / ng _ #".parse()?));
/// assert!(!rule.covers("k → 0 / ng _ s".parse()?));
/// # Ok::<(), phono_rules::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GeneralRule {
    /// What changes.
    pub target: Pattern,
    /// What comes before it.
    pub left: Pattern,
    /// What comes after it.
    pub right: Pattern,
    /// What it becomes.
    pub outcome: Outcome,
}

impl GeneralRule {
    /// Whether `rule` is an instance of this one.
    pub fn covers(self, rule: Rule) -> bool {
        let Environment {
            target,
            left,
            right,
        } = Environment::of(rule);
        self.outcome == rule.outcome()
            && self.target.matches(target)
            && (target.is_some() || self.target == Pattern::Nothing)
            && self.left.matches(left)
            && self.right.matches(right)
    }

    /// The narrower target goes first, then the narrower context.
    pub(super) fn specificity(self) -> (u8, u8) {
        (
            self.target.specificity(),
            self.left.specificity() + self.right.specificity(),
        )
    }
}

impl From<Rule> for GeneralRule {
    fn from(rule: Rule) -> Self {
        Self {
            target: rule.target().into(),
            left: rule.left().into(),
            right: rule.right().into(),
            outcome: rule.outcome(),
        }
    }
}

impl fmt::Display for GeneralRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let context = format!("{} _ {}", self.left.label("#"), self.right.label("#"));
        f.pad(
            format!(
                "{} → {} / {}",
                self.target.label("0"),
                self.outcome,
                context.trim()
            )
            .trim(),
        )
    }
}

impl FromStr for GeneralRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let [target, outcome, left, right] = split(text)?;
        let side = |part, text| {
            Pattern::read(text, |text| {
                (text != "#").then(|| read_phone(part, text)).transpose()
            })
        };
        Ok(Self {
            target: Pattern::read(target, read_target)?,
            outcome: outcome.parse()?,
            left: side("left context", left)?,
            right: side("right context", right)?,
        })
    }
}

crate::serde_text::serde_as_text!(GeneralRule);
