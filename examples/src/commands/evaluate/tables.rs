//! The tables that the terminal and the report share.

use capt_eval::{Bootstrap, ConsensusMethod, Grade, Levels, Metrics, Reliability};
use gradation_models::ContextLevel;
use kappa_agreement::Correlation;

use super::experiment::{Experiment, Finding, Size};
use super::{Args, WeightsName};
use crate::output::{Section, TextTable, decimal, p_value, percent, shown, significance, testable};

pub(super) fn summary(experiment: &Experiment, args: &Args) -> String {
    let size = |Size { words, speakers }| match speakers {
        0 => format!("{words} words"),
        _ => format!("{words} words of {speakers} speakers"),
    };
    let (train, test) = (size(experiment.train), size(experiment.test));
    let split = match args.folds {
        Some(folds) => format!("Cross-validated in {folds} folds over {train}"),
        None => format!("Fitted on {train}, with {test} held out"),
    };
    let Experiment {
        raters,
        distrusted_raters: distrusted,
        ..
    } = *experiment;
    let scores = match args.study.consensus {
        ConsensusMethod::Mean => format!("the mean of its ratings, from {raters} raters"),
        ConsensusMethod::Paper => format!(
            "the mean from WorkerRank's top {} of {raters} raters",
            raters - distrusted
        ),
        _ => format!("the weighted consensus of {raters} raters, of whom {distrusted} are suspect"),
    };
    let context = match args.study.context {
        ContextLevel::Word => "the word alone",
        ContextLevel::Utterance => "the word's utterance",
        ContextLevel::Speaker => "the speaker's other words",
    };
    format!(
        "{}. {split}. A word's score is {scores}, and runs from 1 (best) to 4. Errors are found under the {} \
         comparison policy, and predictions draw on {context}.",
        experiment.source,
        args.study.comparer().policy(),
    )
}

/// A row's name, and its cell for a predictor.
type Measure = (&'static str, fn(&Finding) -> String);

fn by_predictor(experiment: &Experiment, corner: &str, measures: &[Measure]) -> TextTable {
    let findings = &experiment.findings;
    let mut table = TextTable::new(
        [corner]
            .into_iter()
            .chain(findings.iter().map(|found| found.trial.name())),
    );
    for (name, cell) in measures {
        table.row(
            [name.to_string()]
                .into_iter()
                .chain(findings.iter().map(cell)),
        );
    }
    table
}

fn pearson(metrics: &Metrics) -> String {
    decimal(metrics.pearson.map(|r| r.r()), 3)
}

fn kappa(metrics: &Metrics) -> String {
    decimal(metrics.kappa.map(|kappa| kappa.value()), 3)
}

pub(super) fn table7(experiment: &Experiment, args: &Args) -> Section {
    let measures: [Measure; 7] = [
        ("tested words", |f| f.metrics.tested.to_string()),
        ("predicted words", |f| f.metrics.predicted.to_string()),
        ("coverage", |f| percent(f.metrics.coverage())),
        ("Pearson r", |f| pearson(&f.metrics)),
        ("95% interval", |f| {
            shown(testable(f.metrics.pearson).map(|r| r.interval()))
        }),
        ("p", |f| significance(f.metrics.pearson)),
        ("kappa", |f| kappa(&f.metrics)),
    ];
    let text = format!(
        "{}. Each predictor is measured on the words that it predicts, so the columns are of different words. \
         The interval and p take the words as independent, and so hold for these speakers only. Kappa is {}.",
        if experiment.all_words {
            "All words"
        } else {
            "Mispronounced words only"
        },
        match args.weights {
            WeightsName::Unweighted => "unweighted",
            WeightsName::Linear => "linear",
            WeightsName::Quadratic => "quadratic",
        }
    );
    let corner = experiment
        .rules
        .map_or(String::new(), |rules| format!("{rules} rules"));
    Section::new(
        "Table 7: agreement with the listeners",
        text,
        by_predictor(experiment, &corner, &measures),
    )
}

pub(super) fn levels(experiment: &Experiment) -> Option<Section> {
    fn r(finding: &Finding, pick: fn(Levels) -> Option<Correlation>) -> String {
        decimal(finding.levels.and_then(pick).map(|own| own.r()), 3)
    }
    let measures: [Measure; 5] = [
        ("phones, r", |f| r(f, |own| own.phones)),
        ("words, r", |f| r(f, |own| own.words)),
        ("utterances, r", |f| r(f, |own| own.utterances)),
        ("perfect words flagged", |f| {
            percent(f.levels.and_then(|own| own.perfect.share()))
        }),
        ("grades 3 and 4 flagged", |f| {
            percent(f.levels.and_then(|own| own.poor.share()))
        }),
    ];
    let text = "Over all test words. Phones need a column `phone_ratings`. An utterance's accuracy is held against its \
        `utterance_rating`, or else the mean of its words. A perfect word has the best rating from every listener.";
    experiment.findings.first()?.levels?;
    Some(Section::new(
        "Phones, words and utterances",
        text,
        by_predictor(experiment, "", &measures),
    ))
}

pub(super) fn further(experiment: &Experiment) -> Section {
    fn gap(reliability: &Option<Reliability>) -> String {
        decimal(reliability.as_ref().map(|found| found.expected_error), 3)
    }
    let mut measures: Vec<Measure> = vec![
        ("r, over speakers", |f| {
            shown(f.intervals.and_then(|found| found.pearson))
        }),
        ("kappa, over speakers", |f| {
            shown(f.intervals.and_then(|found| found.kappa))
        }),
        ("Spearman", |f| {
            decimal(f.metrics.spearman.map(|rho| rho.r()), 3)
        }),
        ("mean absolute error", |f| {
            decimal(f.metrics.mean_absolute_error, 3)
        }),
        ("root mean square error", |f| {
            decimal(f.metrics.root_mean_square_error, 3)
        }),
        ("bias", |f| decimal(f.metrics.bias, 3)),
        ("calibration of scores", |f| gap(&f.calibration.scores)),
        ("of probabilities", |f| gap(&f.calibration.probabilities)),
    ];
    if experiment
        .findings
        .iter()
        .any(|finding| !finding.folds.is_empty())
    {
        measures.push(("r, range over folds", |f| {
            let all = || {
                f.folds
                    .iter()
                    .filter_map(|fold| fold.pearson.map(|r| r.r()))
            };
            format!(
                "[{}, {}]",
                decimal(all().reduce(f64::min), 3),
                decimal(all().reduce(f64::max), 3)
            )
        }));
    }
    let text = format!(
        "The intervals are 95% ones from resampling speakers. They and the paired comparisons need a speaker \
         column, and at least {} test speakers. Calibration is the mean gap between predicted and observed, so \
         lower is better.",
        Bootstrap::MIN_SPEAKERS
    );
    Section::new(
        "Further measures",
        text,
        by_predictor(experiment, "", &measures),
    )
}

pub(super) fn comparisons(experiment: &Experiment) -> Option<Section> {
    let last = experiment.findings.last()?.trial.name();
    let mut table = TextTable::new([
        "against",
        "words",
        "measure",
        last,
        "other",
        "difference [95%]",
        "p",
    ]);
    for (other, paired) in experiment
        .findings
        .iter()
        .filter_map(|other| Some((other.trial.name(), other.against?)))
    {
        for (measure, found) in [("Pearson r", paired.pearson), ("kappa", paired.kappa)] {
            table.row([
                other.to_owned(),
                paired.words.to_string(),
                measure.to_owned(),
                decimal(found.map(|found| found.first), 3),
                decimal(found.map(|found| found.second), 3),
                shown(
                    found.map(|found| {
                        format!("{:+.3} {}", found.first - found.second, found.interval)
                    }),
                ),
                p_value(found.map(|found| found.p_value)),
            ]);
        }
    }
    let text = "On the words that both predict, by resampling speakers.";
    (!table.rows().is_empty()).then(|| {
        Section::new(
            format!("Paired comparison: {last} against the others"),
            text,
            table,
        )
    })
}

pub(super) fn grade_names() -> [String; 4] {
    Grade::ALL.map(|grade| format!("{} {grade}", grade.number()))
}

pub(super) fn confusion(finding: &Finding) -> Section {
    let mut table = TextTable::new([String::new()].into_iter().chain(grade_names()));
    for (name, counts) in grade_names()
        .into_iter()
        .zip(finding.metrics.confusion.rows())
    {
        table.row([name].into_iter().chain(counts.iter().map(u64::to_string)));
    }
    let text = "A row for each of the listeners' grades, and a column for each of the predictor's.";
    Section::new(
        format!("Confusion between grades: {}", finding.trial.name()),
        text,
        table,
    )
}

pub(super) fn groups(experiment: &Experiment, args: &Args) -> Option<Section> {
    let column = args.by.as_deref()?;
    let mut table = TextTable::new([
        column,
        "predictor",
        "tested",
        "predicted",
        "Pearson r",
        "kappa",
        "MAE",
        "bias",
    ]);
    for group in experiment.findings.first()?.groups.keys() {
        for finding in &experiment.findings {
            let found = finding.groups.get(group)?;
            table.row([
                group.clone(),
                finding.trial.name().to_owned(),
                found.tested.to_string(),
                found.predicted.to_string(),
                pearson(found),
                kappa(found),
                decimal(found.mean_absolute_error, 3),
                decimal(found.bias, 3),
            ]);
        }
    }
    Some(Section::new(
        format!("By {column}"),
        "A positive bias is more severe than the listeners.",
        table,
    ))
}
