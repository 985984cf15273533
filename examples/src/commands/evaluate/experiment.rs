//! Fits and measures the predictors that were asked for.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use capt_eval::{
    Bootstrap, Calibration, CrossValidation, Difference, Metrics, Protocol, Resampled, Trial,
};
use gradation_models::{DistanceGrader, Example, Fit, Grader, Method, Model};
use kappa_agreement::{Interval, Weights};
use phono_rules::Comparer;

use super::{Args, PredictorName, WeightsName};
use crate::progress::Progress;
use crate::study::{Loaded, Needs};
use crate::table::read_text;

pub(super) struct Experiment {
    pub source: String,
    pub is_simulated: bool,
    pub train: Size,
    /// In cross-validation, the training words again.
    pub test: Size,
    pub raters: usize,
    pub distrusted_raters: usize,
    /// How many different rules the training words have, if a rule model was fitted on them all.
    pub rules: Option<usize>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub words: usize,
    pub speakers: usize,
}

/// All that was measured of one predictor.
pub(super) struct Finding {
    pub trial: Trial,
    pub metrics: Metrics,
    pub calibration: Calibration,
    /// `None` without speakers to resample.
    pub intervals: Option<Resampled<Interval>>,
    /// The last predictor against this one.
    pub against: Option<Resampled<Difference>>,
    pub folds: Vec<Metrics>,
    pub groups: BTreeMap<String, Metrics>,
}

/// A predictor that is fitted here, or one that comes ready.
enum Contender {
    Fitted(Method),
    Ready(Model),
}

impl Contender {
    fn model(
        &self,
        train: Vec<&Example>,
        comparer: Comparer,
    ) -> Result<Model, gradation_models::Error> {
        match self {
            Self::Fitted(method) => method.with_comparer(comparer).fit(train),
            Self::Ready(model) => Ok(model.clone()),
        }
    }
}

fn contenders(args: &Args) -> Result<Vec<(String, Contender)>> {
    let fitted = |method: Method| (method.name().to_owned(), Contender::Fitted(method));
    let ready = |name: &str, model: Model| (name.to_owned(), Contender::Ready(model));
    let named = |name: &PredictorName| match name {
        PredictorName::Lookup => fitted(Method::Lookup),
        PredictorName::Max => fitted(Method::Maximum),
        PredictorName::Linear => fitted(Method::Linear),
        PredictorName::Default => fitted(Method::Default),
        PredictorName::Distance => ready(
            "distance",
            DistanceGrader::new(Default::default(), args.study.policy.comparer()).into(),
        ),
        PredictorName::BuiltIn => ready("built-in", Grader::english().into()),
    };
    let mut all: Vec<_> = args.predictors.iter().map(named).collect();
    for path in &args.model {
        let name = path.display().to_string();
        all.push(ready(
            &name,
            Model::from_json(&read_text(path)?).context(name.clone())?,
        ));
    }
    Ok(all)
}

impl Experiment {
    pub fn run(args: &Args) -> Result<Self> {
        let bootstrap = Bootstrap::new(args.resamples, args.seed).context("--resamples")?;
        let contenders = contenders(args)?;
        let Loaded {
            study,
            source,
            is_simulated,
            groups,
        } = args.study.load(Needs {
            test: args.folds.is_none(),
            shared_speakers: args.shared_speakers,
            speakers: args.folds.is_some(),
            group: args.by.as_deref(),
        })?;
        let protocol = protocol(args);
        let (test, indices) = match args.folds {
            Some(_) => (&study.train, &study.train_indices),
            None => (&study.test, &study.test_indices),
        };
        if !args.all_words
            && !test
                .iter()
                .any(|example| example.word().is_mispronounced(&protocol.comparer))
        {
            bail!(
                "{source}: no test word is mispronounced under the {} policy; --all-words tests the others",
                args.study.policy.policy
            );
        }

        let (mut findings, mut rules) = (Vec::new(), None);
        let progress = Progress::new("fitting and testing");
        let (mut fits, all_fits) = (0, contenders.len() * usize::from(args.folds.unwrap_or(1)));
        for (name, contender) in &contenders {
            let mut fit = |train| {
                progress.set(fits, all_fits);
                fits += 1;
                contender.model(train, protocol.comparer)
            };
            let failed = || format!("{source}: cannot fit `{name}`");
            let (trial, folds) = if let Some(folds) = args.folds {
                let found = CrossValidation::run(test, folds.into(), &protocol, fit)
                    .with_context(failed)?;
                (found.trial, found.folds)
            } else {
                let model = fit(study.train.iter().collect()).with_context(failed)?;
                rules = rules.or_else(|| match (contender, &model) {
                    (Contender::Fitted(_), Model::Maximum(model)) => Some(model.rules().len()),
                    (Contender::Fitted(_), Model::Linear(model)) => Some(model.rules().len()),
                    _ => None,
                });
                (Trial::run(&model, test, &protocol)?, Vec::new())
            };
            let by_group = args
                .by
                .as_ref()
                .map(|_| trial.metrics_by(|index| groups[indices[index]].clone()));
            findings.push(Finding {
                metrics: trial.metrics()?,
                calibration: trial.calibration(),
                intervals: trial.bootstrap(&bootstrap).ok(),
                against: None,
                folds,
                groups: by_group.transpose()?.unwrap_or_default(),
                trial: trial.named(name),
            });
        }
        if let Some((last, others)) = findings.split_last_mut() {
            for other in others {
                other.against = last.trial.compare(&other.trial, &bootstrap).ok();
            }
        }
        Ok(Self {
            train: Size::of(&study.train),
            test: Size::of(test),
            raters: study.raters,
            distrusted_raters: study.distrusted_raters,
            source,
            is_simulated,
            rules,
            findings,
        })
    }
}

fn protocol(args: &Args) -> Protocol {
    Protocol {
        comparer: args.study.policy.comparer(),
        all_words: args.all_words,
        context: args.study.context,
        weights: match args.weights {
            WeightsName::Unweighted => Weights::Unweighted,
            WeightsName::Linear => Weights::Linear,
            WeightsName::Quadratic => Weights::Quadratic,
        },
    }
}

impl Size {
    fn of(examples: &[Example]) -> Self {
        let speakers: BTreeSet<&str> = examples
            .iter()
            .filter_map(|example| example.word().speaker())
            .collect();
        Self {
            words: examples.len(),
            speakers: speakers.len(),
        }
    }
}
