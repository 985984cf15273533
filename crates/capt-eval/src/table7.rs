//! The experiment of Wang, Qian and Meng.

use gradation_models::{Example, LinearRegression, Lookup, MaximumRule};
use serde::{Deserialize, Serialize};

use crate::{Error, Protocol, Trial};

/// Table 7 of the gradation paper for any corpus: its three predictors, fitted and tested.
///
/// Each column's figures are its trial's [`metrics`](Trial::metrics). It prints as a plain table.
///
/// ```
/// use capt_eval::{ConsensusMethod, Protocol, SimulatedStudy, Table7};
///
/// let study = SimulatedStudy::with_speakers(1, 10)?.study(ConsensusMethod::Paper)?;
/// let table = Table7::new(&study.train, &study.test, &Protocol::default())?;
/// println!("{table}");
/// // Rules carry over to words that were never said this way.
/// assert!(table.linear.metrics()?.coverage() > table.lookup.metrics()?.coverage());
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table7 {
    /// The number of different rules in the training words.
    pub rules: usize,
    /// The baseline, which looks up the transcription.
    pub lookup: Trial,
    /// The maximum rule score.
    pub maximum: Trial,
    /// Linear regression over the rules.
    pub linear: Trial,
}

impl Table7 {
    /// Fits the three predictors with the protocol's comparer, and tests them.
    ///
    /// # Errors
    /// If no training word is mispronounced, or the ratings look reversed.
    pub fn new(train: &[Example], test: &[Example], protocol: &Protocol) -> Result<Self, Error> {
        let maximum = MaximumRule::fit(train, protocol.comparer)?;
        Ok(Self {
            rules: maximum.rules().len(),
            lookup: Trial::run(&Lookup::fit(train, protocol.comparer)?, test, protocol)?,
            maximum: Trial::run(&maximum, test, protocol)?,
            linear: Trial::run(
                &LinearRegression::fit(train, protocol.comparer)?,
                test,
                protocol,
            )?,
        })
    }

    /// The three trials, in the paper's order.
    pub fn into_trials(self) -> [Trial; 3] {
        [self.lookup, self.maximum, self.linear]
    }
}

impl std::fmt::Display for Table7 {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rules = format!("{} rules", self.rules);
        write!(
            f,
            "{rules:<14}  tested  predicted  {:<23}  kappa",
            "Pearson [95%]"
        )?;
        for trial in [&self.lookup, &self.maximum, &self.linear] {
            let found = trial.metrics().map_err(|_| std::fmt::Error)?;
            let pearson = found.pearson.map_or("–".into(), |r| r.to_string());
            let kappa = found
                .kappa
                .map_or("–".into(), |kappa| format!("{:.3}", kappa.value()));
            write!(
                f,
                "\n{:<14}  {:>6}  {:>9}  {pearson:<23}  {kappa}",
                trial.name(),
                found.tested,
                found.predicted
            )?;
        }
        Ok(())
    }
}
