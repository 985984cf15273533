//! Whether scores and probabilities mean what they say.

use serde::{Deserialize, Serialize};

use crate::Trial;
use crate::moments::Sum;
use crate::trial::answered;

/// Scores fall into bins a quarter of a grade wide, and probabilities into tenths.
const SCORE_BINS: usize = 12;
const PROBABILITY_BINS: usize = 10;

/// How well a predictor is calibrated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Calibration {
    /// Predicted scores, in bins of a quarter grade, against the listeners' scores.
    pub scores: Option<Reliability>,
    /// The predicted probability of each grade of each word, in bins of a tenth, against the share
    /// of its listeners who gave that grade. `None` for a predictor without probabilities.
    pub probabilities: Option<Reliability>,
    /// The Brier score of the probabilities against one listener's grade: 0 is perfect, 2 the worst.
    pub brier: Option<f64>,
}

/// A reliability diagram.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reliability {
    /// The bins that are not empty, from low to high.
    pub bins: Vec<Bin>,
    /// The expected calibration error: the bins' gaps between predicted and observed, averaged by
    /// their counts.
    pub expected_error: f64,
}

/// Predictions of about one size.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bin {
    /// How many there are.
    pub count: u64,
    /// Their mean.
    pub predicted: f64,
    /// The mean of what was observed for them.
    pub observed: f64,
}

impl Reliability {
    /// Bins (predicted, observed) pairs. A prediction outside `low` to `high` joins the nearest bin.
    fn new<const BINS: usize>(
        pairs: impl Iterator<Item = (f64, f64)>,
        low: f64,
        high: f64,
    ) -> Option<Self> {
        let mut sums = [(0, Sum::default(), Sum::default()); BINS];
        for (predicted, observed) in pairs {
            let bin = &mut sums
                [(((predicted - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)];
            bin.0 += 1;
            bin.1 += Sum::of(predicted);
            bin.2 += Sum::of(observed);
        }
        let bin = |(count, predicted, observed): (u64, Sum, Sum)| {
            Some(Bin {
                count,
                predicted: predicted.over(count)?,
                observed: observed.over(count)?,
            })
        };
        let bins: Vec<Bin> = sums.into_iter().filter_map(bin).collect();
        let count: u64 = bins.iter().map(|bin| bin.count).sum();
        let gaps: f64 = bins
            .iter()
            .map(|bin| bin.count as f64 * (bin.predicted - bin.observed).abs())
            .sum();
        (count > 0).then(|| Self {
            bins,
            expected_error: gaps / count as f64,
        })
    }
}

impl Trial {
    /// The calibration of the scores, and of the probabilities where the predictor gives them.
    ///
    /// ```
    /// # use capt_eval::{ConsensusMethod, Protocol, SimulatedStudy, Table7};
    /// # let study = SimulatedStudy::with_speakers(1, 4)?.study(ConsensusMethod::Mean)?;
    /// # let trial = Table7::new(&study.train, &study.test, &Protocol::default())?.maximum;
    /// let calibration = trial.calibration();
    /// for bin in calibration.scores.unwrap().bins {
    ///     println!("{} words: predicted {:.2}, rated {:.2}", bin.count, bin.predicted, bin.observed);
    /// }
    /// assert!(calibration.probabilities.is_none());
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    pub fn calibration(&self) -> Calibration {
        let scores = answered(self.words()).map(|(word, answer)| (answer.score, word.score));
        let chances = || {
            let known = answered(self.words())
                .filter_map(|(word, answer)| Some((answer.probabilities?, word.shares)));
            known.flat_map(|(probabilities, shares)| {
                probabilities.map(f64::from).into_iter().zip(shares)
            })
        };
        let (mut squares, mut cells) = (Sum::default(), 0);
        for (probability, share) in chances() {
            squares +=
                Sum::of(share * (1.0 - probability).powi(2) + (1.0 - share) * probability.powi(2));
            cells += 1;
        }
        Calibration {
            scores: Reliability::new::<SCORE_BINS>(scores, 1.0, 4.0),
            probabilities: Reliability::new::<PROBABILITY_BINS>(chances(), 0.0, 1.0),
            brier: squares.over(cells / 4),
        }
    }
}
