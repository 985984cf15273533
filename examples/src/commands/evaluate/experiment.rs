//! Fits and measures the predictors that were asked for.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use capt_eval::{
    Bootstrap, Calibration, CrossValidation, Difference, Levels, Metrics, Protocol, Resampled,
    Trial,
};
use gradation_models::{
    DistanceGrader, Example, Fit, Grader, Input, Method, Model, Profile, predict_all,
};
use kappa_agreement::{Interval, Weights};
use phono_rules::{Comparer, Lexicon};

use super::{Args, PredictorName, WeightsName};
use crate::model_file::check_profile;
use crate::progress::Progress;
use crate::prompt::feedback;
use crate::study::{Loaded, Needs};
use crate::table::read_text;

pub(super) struct Experiment {
    pub source: String,
    pub is_simulated: bool,
    pub all_words: bool,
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
    /// `None` in cross-validation.
    pub levels: Option<Levels>,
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

fn contenders(
    args: &Args,
    stored: Vec<(String, Model)>,
    profile: Option<&Profile>,
    is_recognised: bool,
) -> Vec<(String, Contender)> {
    let fitted = |method: Method| (method.name().to_owned(), Contender::Fitted(method));
    let ready = |name: &str, model: Model| match (model, profile) {
        (Model::Default(grader), Some(profile)) => (
            name.to_owned(),
            Contender::Ready(grader.with_profile(profile.clone()).into()),
        ),
        (model, _) => (name.to_owned(), Contender::Ready(model)),
    };
    let named = |name: &PredictorName| match name {
        PredictorName::Lookup => fitted(Method::Lookup),
        PredictorName::Max => fitted(Method::Maximum),
        PredictorName::Linear => fitted(Method::Linear),
        PredictorName::Default => fitted(Method::Default),
        PredictorName::Distance => ready(
            "distance",
            DistanceGrader::new(Default::default(), args.study.comparer()).into(),
        ),
        PredictorName::BuiltIn => ready("built-in", Grader::english().into()),
    };
    let names: &[PredictorName] = match &args.predictors[..] {
        [] if is_recognised || profile.is_some() => {
            &[PredictorName::BuiltIn, PredictorName::Default]
        }
        [] => &[
            PredictorName::Lookup,
            PredictorName::Max,
            PredictorName::Linear,
            PredictorName::Default,
        ],
        named => named,
    };
    let stored = stored.into_iter().map(|(name, model)| ready(&name, model));
    names.iter().map(named).chain(stored).collect()
}

impl Experiment {
    pub fn run(args: &Args) -> Result<Self> {
        let bootstrap = Bootstrap::new(args.resamples, args.seed).context("--resamples")?;
        let read = |path: &std::path::PathBuf| {
            let name = path.display().to_string();
            Ok((
                name.clone(),
                Model::from_json(&read_text(path)?).context(name)?,
            ))
        };
        let (stored, profile) = (
            args.model.iter().map(read).collect::<Result<_>>()?,
            args.profile.read()?,
        );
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
        let words = || study.train.iter().map(Example::word);
        check_profile(profile.as_ref(), words())?;
        let is_recognised = words().any(|word| {
            matches!(
                word.heard().input(),
                Some(Input::Scores | Input::Posteriors)
            )
        });
        let contenders = contenders(args, stored, profile.as_ref(), is_recognised);
        let protocol = protocol(args, args.all_words || is_recognised);
        let lexicon = Lexicon::english();
        let feedback = feedback(&lexicon, args.study.hypotheses.is_none());
        let (test, indices) = match args.folds {
            Some(_) => (&study.train, &study.train_indices),
            None => (&study.test, &study.test_indices),
        };
        if !protocol.all_words
            && !test
                .iter()
                .any(|example| example.word().is_mispronounced(&protocol.comparer))
        {
            bail!(
                "{source}: no test word is mispronounced under the {} policy; --all-words tests the others",
                args.study.comparer().policy()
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
            let (trial, folds, levels) = if let Some(folds) = args.folds {
                let found = CrossValidation::run(test, folds.into(), &protocol, fit)
                    .with_context(failed)?;
                (found.trial, found.folds, None)
            } else {
                let model = fit(study.train.iter().collect()).with_context(failed)?;
                rules = rules.or_else(|| match (contender, &model) {
                    (Contender::Fitted(_), Model::Maximum(model)) => Some(model.rules().len()),
                    (Contender::Fitted(_), Model::Linear(model)) => Some(model.rules().len()),
                    _ => None,
                });
                let predictions =
                    predict_all(&model, test.iter().map(Example::word), protocol.context);
                let levels = Levels::from_predictions(test, &predictions, &feedback)?;
                (
                    Trial::from_predictions(name, test, predictions, &protocol)?,
                    Vec::new(),
                    Some(levels),
                )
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
                levels,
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
            all_words: protocol.all_words,
            rules,
            findings,
        })
    }
}

fn protocol(args: &Args, all_words: bool) -> Protocol {
    Protocol {
        comparer: args.study.comparer(),
        all_words,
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
