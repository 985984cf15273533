//! Score to grade.

use kappa_agreement::{Scale, Weights};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::scale::Grade;

/// Candidate thresholds are multiples of one over this. A finer grid would only fit noise.
const STEPS_PER_GRADE: usize = 20;
const STEPS: usize = 3 * STEPS_PER_GRADE;

/// The scores at which grades 2, 3 and 4 begin.
///
/// A predictor that minimises its error pulls scores towards the mean, so plain rounding gives too
/// few extreme grades. [`Thresholds::fit`] undoes that.
///
/// ```
/// use gradation_models::{Grade, Thresholds};
///
/// let scores = [1.2, 1.3, 1.8, 2.2, 2.8, 2.9];
/// let grades = [1, 1, 2, 3, 4, 4].map(|number| Grade::new(number).unwrap());
/// let thresholds = Thresholds::fit(scores.into_iter().zip(grades))?;
/// assert_eq!(scores.map(|score| thresholds.grade(score)), grades);
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "[f64; 3]", try_from = "[f64; 3]")]
pub struct Thresholds([f64; 3]);

impl Thresholds {
    /// The paper's: the nearest grade, with halves going up.
    pub const ROUNDING: Self = Self([1.5, 2.5, 3.5]);

    /// Checks three thresholds.
    ///
    /// # Errors
    /// [`Error::Thresholds`] unless they rise, and lie between 1 and 4.
    pub fn new(starts: [f64; 3]) -> Result<Self, Error> {
        let [a, b, c] = starts;
        if 1.0 < a && a < b && b < c && c <= 4.0 {
            Ok(Self(starts))
        } else {
            Err(Error::Thresholds(starts))
        }
    }

    /// The thresholds, in steps of 0.05, that maximise quadratic kappa between predicted scores and
    /// listeners' grades. Among equals it takes those nearest to rounding.
    ///
    /// Give it scores of words that the predictor was not fitted on.
    ///
    /// # Errors
    /// [`Error::Score`] for a score that is NaN or enormous; [`Error::NoExamples`] without pairs.
    pub fn fit(pairs: impl IntoIterator<Item = (f64, Grade)>) -> Result<Self, Error> {
        let grid: [f64; STEPS + 1] =
            std::array::from_fn(|step| (STEPS_PER_GRADE + step) as f64 / STEPS_PER_GRADE as f64);
        // `below[step][grade]` counts the words of a grade that score less than `grid[step]`.
        let mut below = [[0_u64; 4]; STEPS + 2];
        for (score, grade) in pairs {
            Error::check_score(score)?;
            below[grid.partition_point(|&start| start <= score)][grade.index()] += 1;
        }
        for step in 1..below.len() {
            below[step] = std::array::from_fn(|grade| below[step][grade] + below[step - 1][grade]);
        }
        let all = below[STEPS + 1];
        if all == [0; 4] {
            return Err(Error::NoExamples);
        }

        let weights = Weights::Quadratic.matrix(&Scale::integers(1, 4)?)?;
        let mut best = (f64::NEG_INFINITY, Self::ROUNDING);
        for c in 3..=STEPS {
            for (a, b) in (2..c).flat_map(|b| (1..b).map(move |a| (a, b))) {
                let edges = [[0; 4], below[a], below[b], below[c], all];
                let counts: [u64; 16] = std::array::from_fn(|cell| {
                    edges[cell / 4 + 1][cell % 4] - edges[cell / 4][cell % 4]
                });
                let starts = [grid[a], grid[b], grid[c]];
                let shift: f64 = starts
                    .iter()
                    .zip(Self::ROUNDING.0)
                    .map(|(start, usual)| (start - usual).abs())
                    .sum();
                let merit = weights.kappa(&counts).unwrap_or(1.0) - 1e-9 * shift;
                if merit > best.0 {
                    best = (merit, Self(starts));
                }
            }
        }
        Ok(best.1)
    }

    /// The grade of a score. A score exactly on a threshold takes the higher grade.
    pub fn grade(&self, score: f64) -> Grade {
        // A mean of ratings that is a half on paper can fall one rounding error short of it.
        Grade::ALL[self
            .0
            .iter()
            .filter(|&&start| score + 1e-9 >= start)
            .count()]
    }

    /// The scores at which grades 2, 3 and 4 begin.
    pub const fn starts(&self) -> [f64; 3] {
        self.0
    }
}

impl From<Thresholds> for [f64; 3] {
    fn from(thresholds: Thresholds) -> Self {
        thresholds.0
    }
}

impl TryFrom<[f64; 3]> for Thresholds {
    type Error = Error;

    fn try_from(starts: [f64; 3]) -> Result<Self, Error> {
        Self::new(starts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_stays_where_it_is_already_perfect() {
        let fitted = Thresholds::fit(Grade::ALL.map(|grade| (grade.into(), grade))).unwrap();
        assert_eq!(fitted, Thresholds::ROUNDING);
    }

    #[test]
    fn thresholds_must_rise() {
        assert!(Thresholds::new([2.0, 2.0, 3.0]).is_err());
        assert!(Thresholds::new([1.5, f64::NAN, 3.0]).is_err());
        assert!(serde_json::from_str::<Thresholds>("[3, 2, 1]").is_err());
    }
}
