//! A chance-corrected coefficient with its uncertainty.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::distribution::{normal_two_sided, t_quantile, t_two_sided};
use crate::error::{Error, check_range};
use crate::{Bands, Confidence, Interval};

/// A standard error below this is rounding noise: every item told the same story.
const NO_SPREAD: f64 = 1e-7;

/// A chance-corrected coefficient, `(observed − expected) / (1 − expected)`, with its uncertainty.
///
/// Items are taken as a random sample, and raters as fixed.
///
/// ```
/// use kappa_agreement::{Contingency, Scale, Weights};
///
/// let counts = [[88, 14, 18], [10, 40, 10], [2, 6, 12]];
/// let table = Contingency::from_counts(&Scale::integers(1, 3)?, &counts)?;
/// let kappa = table.cohen(&Weights::Unweighted)?;
/// assert_eq!(format!("{kappa:.2}"), "0.49 [0.38, 0.59]");
/// assert_eq!(kappa.band(), "moderate");
/// assert!(kappa.p_value() < 0.001);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Figures")]
pub struct Agreement(Figures);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Figures {
    pub value: f64,
    pub expected_disagreement: f64,
    pub items: u64,
    pub standard_error: Option<f64>,
    /// The delta-method error, on which intervals rest.
    pub delta_error: Option<f64>,
    pub null_error: Option<f64>,
}

impl TryFrom<Figures> for Agreement {
    type Error = Error;

    fn try_from(figures: Figures) -> Result<Self, Error> {
        let Figures {
            value,
            expected_disagreement: expected,
            items,
            ..
        } = figures;
        check_range(
            "a coefficient",
            "from -1e100 to 1",
            value,
            (-1e100..=1.0).contains(&value),
        )?;
        let holds = expected > 0.0 && expected <= 1.0;
        check_range(
            "the expected disagreement",
            "above 0 and at most 1",
            expected,
            holds,
        )?;
        check_range("the number of items", "at least 1", items as f64, items > 0)?;
        let errors = [
            figures.standard_error,
            figures.delta_error,
            figures.null_error,
        ];
        for error in errors.into_iter().flatten() {
            let holds = (0.0..1e100).contains(&error) && items > 1;
            check_range(
                "a standard error",
                "from 0 to 1e100, of two items or more",
                error,
                holds,
            )?;
        }
        Ok(Self(figures))
    }
}

impl Agreement {
    /// The coefficient: 1 for perfect agreement, 0 for chance.
    pub fn value(&self) -> f64 {
        self.0.value
    }

    /// The weighted agreement that was observed.
    pub fn observed(&self) -> f64 {
        1.0 - (1.0 - self.0.value) * self.0.expected_disagreement
    }

    /// The weighted agreement that chance alone would give.
    pub fn expected(&self) -> f64 {
        1.0 - self.0.expected_disagreement
    }

    /// The number of items with at least two ratings.
    pub fn items(&self) -> u64 {
        self.0.items
    }

    /// The large-sample standard error, by Gwet's linearisation, as irrCAC reports it. For Cohen's
    /// kappa that is Fleiss, Cohen and Everitt's. `None` with a single item.
    pub fn standard_error(&self) -> Option<f64> {
        self.0.standard_error
    }

    /// The standard error if labels were given by chance alone: for Cohen, Scott and Fleiss.
    pub fn null_standard_error(&self) -> Option<f64> {
        self.0.null_error
    }

    /// The 95 % interval; see [`interval_at`](Self::interval_at).
    pub fn interval(&self) -> Interval {
        self.interval_at(Confidence::default())
    }

    /// A confidence interval that keeps its level on small samples and near 1, where the textbook
    /// `value ± 1.96 × standard error` is too narrow.
    ///
    /// It is Student's interval on Fisher's z scale. Items with a single rating do not widen it as
    /// they widen Gwet's standard error. Where the items show no spread at all, as with perfect
    /// agreement, it allows for as many contrary items as a sample of that size could have missed.
    pub fn interval_at(&self, confidence: Confidence) -> Interval {
        let Figures {
            value,
            expected_disagreement,
            items,
            ..
        } = self.0;
        let Some((z, error)) = self.pivot() else {
            let missed = 1.0 - (1.0 - confidence.upper()).powf(1.0 / items as f64);
            let margin = missed / expected_disagreement;
            return Interval::between(
                (value - margin).max(value.min(-1.0)),
                (value + margin).min(1.0),
            );
        };
        let margin = error * t_quantile(confidence.upper(), (items - 1) as f64);
        let back = |z: f64| 1.0 - self.span() * (1.0 - z.tanh()) / 2.0;
        Interval::between(back(z - margin).min(value), back(z + margin).max(value))
    }

    /// The two-sided p-value against chance agreement: from the
    /// [`null_standard_error`](Self::null_standard_error) where there is one, and otherwise the
    /// level at which the interval reaches 0.
    pub fn p_value(&self) -> f64 {
        let Figures {
            value,
            expected_disagreement,
            items,
            null_error,
            ..
        } = self.0;
        if let Some(error) = null_error.filter(|&error| error > NO_SPREAD) {
            return normal_two_sided(value / error);
        }
        let Some((z, error)) = self.pivot() else {
            let unmissed = (1.0 - value.abs() * expected_disagreement).max(0.0);
            return (2.0 * unmissed.powf(items as f64)).min(1.0);
        };
        t_two_sided(
            (z - (1.0 - 2.0 / self.span()).atanh()) / error,
            (items - 1) as f64,
        )
    }

    /// The value in Landis and Koch's words. [`Bands`] has the other conventions.
    pub fn band(&self) -> &'static str {
        Bands::LandisKoch.describe(self.0.value)
    }

    /// The length of the range below 1 that Fisher's z stretches over the whole line: 2 as for a
    /// correlation, and more for a negative value, since some coefficients go below −1.
    fn span(&self) -> f64 {
        2.0 * (1.0 - self.0.value).max(1.0)
    }

    /// The value and its standard error on Fisher's z scale, if the items show any spread.
    fn pivot(&self) -> Option<(f64, f64)> {
        let r = 1.0 - 2.0 * (1.0 - self.0.value) / self.span();
        let error = self
            .0
            .delta_error
            .filter(|&error| error > NO_SPREAD && r < 1.0)?;
        Some((r.atanh(), error * 2.0 / self.span() / (1.0 - r * r)))
    }
}

/// The value and its 95 % interval, to three decimals or the precision asked.
impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.interval().write_around(self.value(), f)
    }
}
