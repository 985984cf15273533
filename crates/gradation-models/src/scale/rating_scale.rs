//! Other people's scales, laid onto the grades.

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// An ordered rating scale in either direction, mapped linearly onto scores from 1 to 4.
///
/// For named grades, use their positions.
///
/// ```
/// use gradation_models::RatingScale;
///
/// // Marks out of ten, where ten is perfect.
/// let marks = RatingScale::new(10.0, 0.0)?;
/// assert_eq!(marks.score(10.0)?, 1.0);
/// assert_eq!(marks.score(5.0)?, 2.5);
/// assert_eq!(marks.rating(4.0), 0.0);
/// assert!(marks.score(11.0).is_err());
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "[f64; 2]", try_from = "[f64; 2]")]
pub struct RatingScale {
    best: f64,
    worst: f64,
}

impl Default for RatingScale {
    fn default() -> Self {
        Self::GRADES
    }
}

impl RatingScale {
    /// The grades themselves: 1 is best and 4 is worst.
    pub const GRADES: Self = Self {
        best: 1.0,
        worst: 4.0,
    };

    /// The scale that runs from the rating of a perfect word to that of the worst one.
    ///
    /// # Errors
    /// [`Error::Scale`] if the ends are equal or not finite.
    pub fn new(best: f64, worst: f64) -> Result<Self, Error> {
        if (3.0 * (worst - best)).is_normal() {
            Ok(Self { best, worst })
        } else {
            Err(Error::Scale { best, worst })
        }
    }

    /// The score, from 1 to 4, of a rating on this scale.
    ///
    /// # Errors
    /// [`Error::OffScale`] if the rating is not between the ends.
    pub fn score(self, rating: f64) -> Result<f64, Error> {
        let Self { best, worst } = self;
        if (best.min(worst)..=best.max(worst)).contains(&rating) {
            Ok((1.0 + 3.0 * (rating - best) / (worst - best)).clamp(1.0, 4.0))
        } else {
            Err(Error::OffScale {
                rating,
                best,
                worst,
            })
        }
    }

    /// A score as a rating on this scale. A score off 1 to 4 gives the nearest end.
    pub fn rating(self, score: f64) -> f64 {
        let steps = if score > 1.0 {
            score.min(4.0) - 1.0
        } else {
            0.0
        };
        self.best + steps * (self.worst - self.best) / 3.0
    }
}

impl From<RatingScale> for [f64; 2] {
    fn from(scale: RatingScale) -> Self {
        [scale.best, scale.worst]
    }
}

impl TryFrom<[f64; 2]> for RatingScale {
    type Error = Error;

    fn try_from([best, worst]: [f64; 2]) -> Result<Self, Error> {
        Self::new(best, worst)
    }
}
