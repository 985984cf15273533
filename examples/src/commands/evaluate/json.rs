//! What `evaluate --json` prints.

use capt_eval::{Difference, Metrics};
use kappa_agreement::Correlation;
use serde_json::{Value, json};

use super::Args;
use super::experiment::{Experiment, Finding, Size};
use crate::output::{ends, testable};

pub(super) fn of(experiment: &Experiment, args: &Args) -> Value {
    let size = |Size { words, speakers }| json!({"words": words, "speakers": speakers});
    let last = experiment.findings.last().map(|last| last.trial.name());
    let comparison = |finding: &Finding| {
        let paired = finding.against?;
        Some(json!({
            "first": last,
            "second": finding.trial.name(),
            "words": paired.words,
            "speakers": paired.speakers,
            "pearson": paired.pearson.map(difference),
            "kappa": paired.kappa.map(difference),
            "mae": paired.mean_absolute_error.map(difference),
            "rmse": paired.root_mean_square_error.map(difference),
        }))
    };
    json!({
        "simulated": experiment.is_simulated,
        "policy": args.study.comparer().policy().name(),
        "consensus": args.study.consensus,
        "context": args.study.context,
        "all_words": experiment.all_words,
        "weights": args.weights,
        "folds": args.folds,
        "train": size(experiment.train),
        "test": size(experiment.test),
        "raters": experiment.raters,
        "distrusted_raters": experiment.distrusted_raters,
        "rules": experiment.rules,
        "predictors": Value::from_iter(experiment.findings.iter().map(predictor)),
        "comparisons": Value::from_iter(experiment.findings.iter().filter_map(comparison)),
    })
}

fn predictor(finding: &Finding) -> Value {
    let named = |name: &str, found: &Metrics| {
        let mut all = metrics(found);
        all["name"] = name.into();
        all
    };
    let mut all = named(finding.trial.name(), &finding.metrics);
    all["calibration"] = json!(finding.calibration);
    all["levels"] = json!(finding.levels.map(|found| {
        let level =
            |own: Option<Correlation>| own.map(|own| json!({"count": own.n(), "pearson": own.r()}));
        json!({
            "phones": level(found.phones),
            "words": level(found.words),
            "utterances": level(found.utterances),
            "perfect": found.perfect,
            "poor": found.poor,
        })
    }));
    all["bootstrap"] = json!(finding.intervals.map(|found| json!({
        "speakers": found.speakers,
        "pearson": found.pearson.map(ends),
        "kappa": found.kappa.map(ends),
        "mae": found.mean_absolute_error.map(ends),
        "rmse": found.root_mean_square_error.map(ends),
    })));
    all["folds"] = finding.folds.iter().map(metrics).collect();
    all["groups"] = finding
        .groups
        .iter()
        .map(|(name, found)| named(name, found))
        .collect();
    all
}

fn metrics(found: &Metrics) -> Value {
    json!({
        "tested": found.tested,
        "predicted": found.predicted,
        "coverage": found.coverage(),
        "pearson": found.pearson.map(|r| r.r()),
        "pearson_interval": testable(found.pearson).map(|r| ends(r.interval())),
        "pearson_p": testable(found.pearson).map(|r| r.p_value()),
        "spearman": found.spearman.map(|rho| rho.r()),
        "kappa": found.kappa.map(|kappa| kappa.value()),
        "mae": found.mean_absolute_error,
        "rmse": found.root_mean_square_error,
        "bias": found.bias,
        "confusion": Vec::from_iter(found.confusion.rows()),
    })
}

fn difference(found: Difference) -> Value {
    json!({"first": found.first, "second": found.second, "interval": ends(found.interval), "p": found.p_value})
}
