//! Severity from perceptual distance alone, as Jia, Leung, Tian, Cai and Meng propose.

use perceptual_distance::DistanceTable;
use phono_rules::Comparer;
use serde::{Deserialize, Serialize};

use crate::belief::readings::Belief;
use crate::error::Abstention;
use crate::evidence::{Finding, Findings, Word};
use crate::grading::context::Context;
use crate::grading::prediction::{GradedError, Prediction};
use crate::grading::predictor::Predictor;
use crate::scale::Probability;
use crate::severity::perception;
use crate::severity::weights::Evidence;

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
        let findings = Findings::of(word, &self.0.comparer, false)?;
        let belief = Belief::of(&findings, word.heard());
        let distance = |error: &Finding| perception::distance(&self.0.distances, error.edit.rule);
        let distances: Vec<f64> = findings.errors.iter().map(distance).collect();
        let lost = belief.readings.iter().map(|reading| {
            let kept = reading
                .errors
                .iter()
                .map(|&error| 1.0 - distances[error as usize]);
            reading.probability * (1.0 - kept.product::<f64>())
        });
        let score = (1.0 + 3.0 * lost.sum::<f64>()).clamp(1.0, 4.0);
        let graded = findings.errors.iter().zip(&distances).map(|(error, &own)| {
            let distance = Some(Probability::clamped(own));
            GradedError {
                severity: 1.0 + 3.0 * own,
                evidence: Evidence {
                    distance,
                    ..Evidence::default()
                },
                ..GradedError::found(error)
            }
        });
        let errors = GradedError::listed(&findings, &belief, graded);
        Ok(Prediction {
            mispronounced: belief.mispronounced(),
            ..Prediction::rounded(score, errors)
        })
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}
