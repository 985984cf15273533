//! The usual words for a coefficient's size.

use serde::{Deserialize, Serialize};

/// A convention for putting a coefficient into words. Each is a rule of thumb: describe the ends of
/// the interval too.
///
/// ```
/// use kappa_agreement::Bands;
///
/// assert_eq!(Bands::LandisKoch.describe(0.7), "substantial");
/// assert_eq!(Bands::Krippendorff.describe(0.7), "tentative");
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bands {
    /// For kappas: poor below 0, slight to 0.2, fair to 0.4, moderate to 0.6, substantial to 0.8,
    /// then almost perfect.
    #[default]
    LandisKoch,
    /// For kappas: poor to 0.2, fair to 0.4, moderate to 0.6, good to 0.8, then very good.
    Altman,
    /// For kappas: poor below 0.4, fair to good to 0.75, then excellent.
    Fleiss,
    /// For alpha: unreliable below 0.667, tentative below 0.8, then reliable.
    Krippendorff,
    /// For intraclass correlations: poor below 0.4, fair below 0.6, good below 0.75, then excellent.
    Cicchetti,
    /// For intraclass correlations: poor below 0.5, moderate below 0.75, good to 0.9, then excellent.
    KooLi,
}

impl Bands {
    /// The word for a value; `undefined` for NaN.
    pub fn describe(self, value: f64) -> &'static str {
        // Rounding must not carry a value that is exactly on a boundary across it.
        const SLACK: f64 = 1e-9;
        let (from, above) = (|bound: f64| bound - SLACK, |bound: f64| bound + SLACK);
        let (lowest, higher): (_, &[(f64, &str)]) = match self {
            Self::LandisKoch => (
                "poor",
                &[
                    (from(0.0), "slight"),
                    (above(0.2), "fair"),
                    (above(0.4), "moderate"),
                    (above(0.6), "substantial"),
                    (above(0.8), "almost perfect"),
                ],
            ),
            Self::Altman => (
                "poor",
                &[
                    (above(0.2), "fair"),
                    (above(0.4), "moderate"),
                    (above(0.6), "good"),
                    (above(0.8), "very good"),
                ],
            ),
            Self::Fleiss => (
                "poor",
                &[(from(0.4), "fair to good"), (above(0.75), "excellent")],
            ),
            Self::Krippendorff => (
                "unreliable",
                &[(from(0.667), "tentative"), (from(0.8), "reliable")],
            ),
            Self::Cicchetti => (
                "poor",
                &[
                    (from(0.4), "fair"),
                    (from(0.6), "good"),
                    (from(0.75), "excellent"),
                ],
            ),
            Self::KooLi => (
                "poor",
                &[
                    (from(0.5), "moderate"),
                    (from(0.75), "good"),
                    (above(0.9), "excellent"),
                ],
            ),
        };
        if value.is_nan() {
            return "undefined";
        }
        higher
            .iter()
            .rfind(|(bound, _)| value > *bound)
            .map_or(lowest, |(_, word)| word)
    }
}
