//! Severity from perceptual distance alone, as Jia, Leung, Tian, Cai and Meng propose.

use perceptual_distance::DistanceTable;
use phono_rules::Comparer;
use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::{Abstention, Context, Prediction, Predictor, Probability, Word, perception};

/// Grades by how different the errors sound, and needs no ratings.
///
/// An error at distance `d` has the severity `1 + 3d`. The paper ranks errors and does not score
/// words; here each error takes its share `d` of what the others have left, so a word scores
/// `4 - 3 Π(1 - d)`, averaged over the hypotheses.
///
/// ```
/// use gradation_models::{Context, DistanceGrader, Predictor, Word};
///
/// // The example in the paper's introduction.
/// let grader = DistanceGrader::default();
/// let it = grader.predict(&Word::arpabet("ih t", "ix t")?, &Context::NONE)?;
/// let fan = grader.predict(&Word::arpabet("f ae n", "f aa n")?, &Context::NONE)?;
/// assert!(1.0 < it.score && it.score < fan.score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DistanceGrader(pub(crate) ByDistance);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ByDistance {
    comparer: Comparer,
    distances: DistanceTable,
}

impl DistanceGrader {
    /// A grader with your own distances and policy. The default has the built-in American English
    /// table and the default policy.
    pub fn new(distances: DistanceTable, comparer: Comparer) -> Self {
        Self(ByDistance {
            comparer,
            distances,
        })
    }
}

impl Predictor for DistanceGrader {
    fn name(&self) -> &str {
        "distance"
    }

    fn predict(&self, word: &Word, _: &Context) -> Result<Prediction, Abstention> {
        let mut analysis = Analysis::of(word, &self.0.comparer)?;
        for error in &mut analysis.errors {
            let distance = perception::distance(&self.0.distances, error.rule());
            error.severity = 1.0 + 3.0 * distance;
            error.evidence.distance = Some(Probability::clamped(distance));
        }
        let lost = analysis.readings.iter().map(|reading| {
            let kept = reading
                .errors
                .iter()
                .map(|&error| (4.0 - analysis.errors[error as usize].severity) / 3.0);
            reading.probability * (1.0 - kept.product::<f64>())
        });
        let score = (1.0 + 3.0 * lost.sum::<f64>()).clamp(1.0, 4.0);
        let mispronounced = analysis.mispronounced();
        let errors = analysis.into_listed();
        Ok(Prediction {
            mispronounced,
            ..Prediction::rounded(score, errors)
        })
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}
