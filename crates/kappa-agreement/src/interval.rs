//! Confidence levels and intervals.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, check_range};

/// A confidence level; 0.95 by default.
///
/// ```
/// use kappa_agreement::{Confidence, Correlation};
///
/// let found = Correlation::from_r(0.2, 100)?;
/// assert!(!found.interval().contains(0.0));
/// assert!(found.interval_at(Confidence::new(0.99)?).contains(0.0));
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Confidence(f64);

impl Confidence {
    /// A level such as 0.99.
    ///
    /// # Errors
    /// Unless it lies between 0.5 and 0.999999.
    pub fn new(level: f64) -> Result<Self, Error> {
        let holds = (0.5..=0.999_999).contains(&level);
        check_range("a confidence level", "from 0.5 to 0.999999", level, holds)?;
        Ok(Self(level))
    }

    /// The level, as a fraction.
    pub fn level(self) -> f64 {
        self.0
    }

    /// The probability below the upper end of a two-sided interval.
    pub(crate) fn upper(self) -> f64 {
        self.0.midpoint(1.0)
    }
}

impl Default for Confidence {
    fn default() -> Self {
        Self(0.95)
    }
}

impl TryFrom<f64> for Confidence {
    type Error = Error;

    fn try_from(level: f64) -> Result<Self, Error> {
        Self::new(level)
    }
}

/// A closed interval with finite ends. It prints as `[0.392, 0.591]`, or to the precision asked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Ends")]
pub struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// The interval from `low` to `high`.
    ///
    /// # Errors
    /// Unless both are finite and `low <= high`.
    pub fn new(low: f64, high: f64) -> Result<Self, Error> {
        check_range("an interval's lower end", "finite", low, true)?;
        check_range(
            "an interval's upper end",
            "finite and not below the lower",
            high,
            low <= high,
        )?;
        Ok(Self { low, high })
    }

    /// The interval between two finite ends, in either order.
    pub(crate) fn between(a: f64, b: f64) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    /// Writes an estimate followed by this interval, to the same precision.
    pub(crate) fn write_around(self, value: f64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{value:.digits$} {self:.digits$}")
    }

    /// The lower end.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The upper end.
    pub fn high(self) -> f64 {
        self.high
    }

    /// Whether a value lies in the interval.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "[{:.digits$}, {:.digits$}]", self.low, self.high)
    }
}

#[derive(Deserialize)]
struct Ends {
    low: f64,
    high: f64,
}

impl TryFrom<Ends> for Interval {
    type Error = Error;

    fn try_from(ends: Ends) -> Result<Self, Error> {
        Self::new(ends.low, ends.high)
    }
}
