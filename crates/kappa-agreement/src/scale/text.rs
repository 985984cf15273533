//! A scale as text and as stored data.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{MAX_MAGNITUDE, Scale, invalid};
use crate::Error;

const FORMS: &str = "write a range of integers (1-5), grades in order (low,mid,high), \
                     nominal:cat,dog or continuous";

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if text == "continuous" {
            return Ok(Self::continuous());
        }
        if let Some(bounds) = text.strip_prefix("continuous:") {
            let (min, max) = range(bounds).ok_or_else(|| invalid(text, FORMS))?;
            return Self::continuous_between(min, max);
        }
        let nominal = text.strip_prefix("nominal:");
        let grades = nominal.unwrap_or(text);
        let scale = if grades.contains(',') {
            Self::ordered(grades.split(','))?
        } else {
            let (min, max) = range(grades).ok_or_else(|| invalid(text, FORMS))?;
            Self::integers(min, max)?
        };
        if nominal.is_some() {
            scale.to_nominal()
        } else {
            Ok(scale)
        }
    }
}

/// Splits `min-max`, where either may have a minus sign of its own.
fn range<T: FromStr>(text: &str) -> Option<(T, T)> {
    ["..=", "..", "–", "-"].into_iter().find_map(|separator| {
        // A sign and an exponent's sign can come before the separator.
        text.match_indices(separator).take(3).find_map(|(at, _)| {
            let (min, max) = (&text[..at], &text[at + separator.len()..]);
            Some((min.trim().parse().ok()?, max.trim().parse().ok()?))
        })
    })
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max) = self.bounds();
        let separator = if min < 0.0 { ".." } else { "-" };
        if self.is_continuous() {
            if (min, max) == (-MAX_MAGNITUDE, MAX_MAGNITUDE) {
                return f.write_str("continuous");
            }
            return write!(f, "continuous:{min}{separator}{max}");
        }
        if !self.is_ordered() {
            f.write_str("nominal:")?;
        }
        let mut grades = self.names().iter().zip(self.values());
        if self.0.first.is_some() && grades.all(|(name, value)| *name == value.to_string()) {
            return write!(f, "{min}{separator}{max}");
        }
        f.write_str(&self.names().join(","))
    }
}

/// The stored form, which unlike the text allows a comma in a name.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Declaration {
    Ordered(Vec<String>),
    Nominal(Vec<String>),
    Continuous { min: f64, max: f64 },
}

impl From<Scale> for Declaration {
    fn from(scale: Scale) -> Self {
        let (min, max) = scale.bounds();
        match (scale.is_continuous(), scale.is_ordered()) {
            (true, _) => Self::Continuous { min, max },
            (false, true) => Self::Ordered(scale.names().to_vec()),
            (false, false) => Self::Nominal(scale.names().to_vec()),
        }
    }
}

impl TryFrom<Declaration> for Scale {
    type Error = Error;

    fn try_from(declaration: Declaration) -> Result<Self, Error> {
        match declaration {
            Declaration::Ordered(names) => Self::ordered(names),
            Declaration::Nominal(names) => Self::nominal(names),
            Declaration::Continuous { min, max } => Self::continuous_between(min, max),
        }
    }
}
