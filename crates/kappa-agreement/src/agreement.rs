//! A chance-corrected coefficient with its uncertainty.

use serde::{Deserialize, Serialize};

use crate::distribution::t_quantile;
use crate::{Confidence, Interval};

/// A chance-corrected coefficient, `(observed − expected) / (1 − expected)`, with its uncertainty.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub(crate) value: f64,
    pub(crate) standard_error: Option<f64>,
    pub(crate) items: u64,
}

impl Agreement {
    /// The coefficient: 1 for perfect agreement, 0 for chance.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The standard error over samples of items. `None` with a single item.
    pub fn standard_error(&self) -> Option<f64> {
        self.standard_error
    }

    /// The number of items that the coefficient rests on.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// The 95 % interval.
    pub fn interval(&self) -> Interval {
        self.interval_at(Confidence::default())
    }

    /// The interval at another level.
    pub fn interval_at(&self, confidence: Confidence) -> Interval {
        let Some(error) = self.standard_error else {
            return Interval::between(self.value.min(-1.0), 1.0);
        };
        let margin = error * t_quantile(confidence.upper(), self.items as f64 - 1.0);
        Interval::between(self.value - margin, (self.value + margin).min(1.0))
    }
}
