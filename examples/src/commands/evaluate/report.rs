//! The page that `evaluate --report` writes.

use anyhow::Result;
use capt_eval::{Calibration, Reliability};
use kappa_agreement::Interval;

use super::experiment::{Experiment, Finding};
use super::{Args, tables};
use crate::output::ends;
use crate::report::{Bar, Chart, HeatMap, Point, Report, Scatter, bar_chart};

/// A bin with fewer predictions than this is too noisy to plot, unless all are so small.
const LEAST_PLOTTED: u64 = 10;

pub(super) fn page(experiment: &Experiment, args: &Args) -> Result<Report> {
    let findings = &experiment.findings;
    let mut page = Report::new("Predictors against listeners");
    page.text(&tables::summary(experiment, args))
        .add(&tables::table7(experiment, args));
    let whiskers = "The whiskers are 95% intervals from resampling speakers.";
    let pearson = |f: &Finding| {
        Some((
            f.metrics.pearson?.r(),
            f.intervals.and_then(|found| found.pearson),
        ))
    };
    let kappa = |f: &Finding| {
        Some((
            f.metrics.kappa?.value(),
            f.intervals.and_then(|found| found.kappa),
        ))
    };
    page.chart(bars(findings, "Pearson r", pearson)?, whiskers);
    page.chart(bars(findings, "kappa", kappa)?, whiskers);
    page.add(&tables::further(experiment));
    for section in tables::levels(experiment)
        .into_iter()
        .chain(tables::comparisons(experiment))
    {
        page.add(&section);
    }

    page.section("Calibration")
        .text("Each point is a bin of like predictions. On the diagonal, they mean what they say.");
    page.chart(
        reliability(findings, ["predicted score", "listeners' score"], |found| {
            &found.scores
        })?,
        "Scores.",
    );
    if findings
        .iter()
        .any(|finding| finding.calibration.probabilities.is_some())
    {
        let titles = ["predicted probability", "share of the listeners"];
        page.chart(
            reliability(findings, titles, |found| &found.probabilities)?,
            "The probabilities of the grades.",
        );
    }

    page.section("Confusion between grades")
        .text("The number of words with each pair of grades.");
    let names = tables::grade_names();
    for finding in findings {
        let counts = Vec::from_iter(finding.metrics.confusion.rows());
        let map = HeatMap {
            rows: &names,
            columns: &names,
            row_title: "listeners",
            column_title: "predictor",
            decimals: Some(0),
        };
        page.chart(
            map.draw(|row, column| Some(counts[row][column] as f64))?,
            finding.trial.name(),
        );
    }
    if let Some(section) = tables::groups(experiment, args) {
        page.add(&section);
    }
    Ok(page)
}

fn bars(
    findings: &[Finding],
    title: &str,
    figure: impl Fn(&Finding) -> Option<(f64, Option<Interval>)>,
) -> Result<Chart> {
    let bar = |(colour, finding): (usize, &Finding)| {
        let (value, interval) = figure(finding)?;
        Some(
            Bar::new(finding.trial.name(), value)
                .with_interval(interval.map(ends))
                .coloured(colour),
        )
    };
    bar_chart(
        &Vec::from_iter(findings.iter().enumerate().filter_map(bar)),
        title,
    )
}

fn reliability(
    findings: &[Finding],
    [x_title, y_title]: [&str; 2],
    pick: fn(&Calibration) -> &Option<Reliability>,
) -> Result<Chart> {
    let (mut legend, mut points) = (Vec::new(), Vec::new());
    for (colour, finding) in findings.iter().enumerate() {
        let Some(Reliability { bins, .. }) = pick(&finding.calibration) else {
            legend.push("");
            continue;
        };
        let least = if bins.iter().any(|bin| bin.count >= LEAST_PLOTTED) {
            LEAST_PLOTTED
        } else {
            0
        };
        let plotted = bins.iter().filter(|bin| bin.count >= least);
        points.extend(plotted.map(|bin| Point::new(bin.predicted, bin.observed).coloured(colour)));
        legend.push(finding.trial.name());
    }
    Scatter {
        x_title,
        y_title,
        diagonal: true,
        legend: &legend,
    }
    .draw(&points)
}
