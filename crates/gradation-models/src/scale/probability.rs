//! A number that is known to lie between 0 and 1.

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// A number from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Probability(f64);

impl Probability {
    /// 0.
    pub const ZERO: Self = Self(0.0);
    /// 1.
    pub const CERTAIN: Self = Self(1.0);

    /// Checks the value.
    ///
    /// # Errors
    /// [`Error::Probability`] for NaN or a value outside 0 to 1.
    pub fn new(value: f64) -> Result<Self, Error> {
        if (0.0..=1.0).contains(&value) {
            Ok(Self(value))
        } else {
            Err(Error::Probability(value))
        }
    }

    /// For sums and differences of probabilities, which rounding can push just off the range.
    pub(crate) fn clamped(value: f64) -> Self {
        Self(if value > 0.0 { value.min(1.0) } else { 0.0 })
    }

    /// The value.
    pub const fn get(self) -> f64 {
        self.0
    }
}

impl From<Probability> for f64 {
    fn from(probability: Probability) -> Self {
        probability.0
    }
}

impl TryFrom<f64> for Probability {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        Self::new(value)
    }
}

#[inline]
pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
