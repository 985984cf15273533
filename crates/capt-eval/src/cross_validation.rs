//! Cross-validation that keeps each speaker in one fold.

use gradation_models::{Abstention, Example, Predictor, predict_all};
use serde::{Deserialize, Serialize};

use crate::study::folds_of;
use crate::{Error, Metrics, Protocol, Trial};

/// Every word graded by a model that was fitted without its speaker.
///
/// ```
/// use capt_eval::{CrossValidation, ConsensusMethod, Protocol, SimulatedStudy};
/// use gradation_models::MaximumRule;
///
/// let study = SimulatedStudy::with_speakers(1, 10)?.study(ConsensusMethod::Mean)?;
/// let protocol = Protocol::default();
/// let found = CrossValidation::run(&study.train, 5, &protocol, |train| {
///     MaximumRule::fit(train, protocol.comparer)
/// })?;
/// assert_eq!(found.folds.len(), 5);
/// assert!(found.trial.metrics()?.pearson.unwrap().r() > 0.3);
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The answers of all the folds together.
    pub trial: Trial,
    /// The metrics of each fold that has a tested word.
    pub folds: Vec<Metrics>,
}

impl CrossValidation {
    /// Calls `fit` once for each of the [`speaker_folds`](crate::speaker_folds), with the examples
    /// outside it, and tests the model on those inside.
    ///
    /// # Errors
    /// If a word has no speaker, there are fewer than two folds or more folds than speakers, or `fit`
    /// fails; and as [`Trial::run`].
    pub fn run<'a, P: Predictor>(
        examples: impl IntoIterator<Item = &'a Example>,
        folds: usize,
        protocol: &Protocol,
        mut fit: impl FnMut(Vec<&'a Example>) -> Result<P, gradation_models::Error>,
    ) -> Result<Self, Error> {
        let examples: Vec<&Example> = examples.into_iter().collect();
        let fold_of = folds_of(examples.iter().map(|example| example.word()), folds)?;
        let mut predictions = vec![Err(Abstention::NotAssessed); examples.len()];
        let mut name = String::new();
        for fold in 0..folds {
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                (0..examples.len()).partition(|&i| fold_of[i] == fold);
            let model = fit(outside.into_iter().map(|index| examples[index]).collect())?;
            let answers = predict_all(
                &model,
                inside.iter().map(|&index| examples[index].word()),
                protocol.context,
            );
            inside
                .into_iter()
                .zip(answers)
                .for_each(|(index, answer)| predictions[index] = answer);
            model.name().clone_into(&mut name);
        }
        let trial = Trial::from_predictions(&name, examples, predictions, protocol)?;
        let folds = trial
            .metrics_by(|index| fold_of[index])?
            .into_values()
            .collect();
        Ok(Self { trial, folds })
    }
}
