//! The page that `diagnose --report` writes.

use anyhow::Result;
use capt_eval::{Diagnosis, PhoneProfile, Scope, Transfer};
use phono_rules::Outcome;

use super::{Corpus, tables};
use crate::output::Section;
use crate::report::{Bar, Chart, HeatMap, Point, Report, Scatter, bar_chart};

/// A chart shows at most this many phones, the hardest first.
const CHARTED_PHONES: usize = 30;
/// The pairs with the highest rates are named in the scatter plot.
const NAMED_PAIRS: usize = 8;
const KINDS: [Scope; 2] = [Scope::Vowels, Scope::Consonants];

pub(super) fn page(
    summary: &str,
    corpus: &Corpus,
    diagnosis: &Diagnosis,
    transfer: Option<&Transfer>,
) -> Result<Report> {
    let mut page = Report::new("Diagnosis of learners' phones");
    page.text(summary);
    if let Some(section) = tables::detection(corpus) {
        page.add(&section);
    }
    page.add(&tables::practice(diagnosis));

    page.section("How each phone is said");
    let charted = |scope| Vec::from_iter(diagnosis.ranked(scope).take(CHARTED_PHONES));
    for (colour, scope) in KINDS.into_iter().enumerate() {
        let bar = |p: &&PhoneProfile| {
            Bar::new(p.phone.label(), 100.0 * (1.0 - p.correct_rate)).coloured(colour)
        };
        let bars: Vec<Bar> = charted(scope).iter().map(bar).collect();
        page.chart(
            bar_chart(&bars, "mispronounced, %")?,
            &format!("The {}, hardest first.", scope.name()),
        );
    }
    for scope in KINDS {
        let caption = format!(
            "What the {} are said as, in % (from 0.5 %). 0 is a deletion.",
            scope.name()
        );
        page.chart(confusion_map(&charted(scope))?, &caption);
    }
    for section in tables::extremes(diagnosis, transfer)
        .into_iter()
        .chain(transfer.map(tables::transfer))
    {
        page.add(&section);
    }

    page.add(&tables::correlations(diagnosis));
    for (colour, scope) in KINDS.into_iter().enumerate() {
        let caption = format!("Every pair of {}, confused or not.", scope.name());
        page.chart(pair_plot(diagnosis, scope, colour)?, &caption);
    }
    page.chart(
        apd_plot(diagnosis, "APD", |p| p.apd)?,
        "Against the distance to all others of the kind.",
    );
    page.chart(
        apd_plot(diagnosis, "confusion APD", |p| p.confusion_apd)?,
        "Against the distance to the phone's own confusions.",
    );
    page.add(&Section::new(
        "All phones",
        "The hardest first.",
        tables::phones(&diagnosis.phones, transfer),
    ));
    Ok(page)
}

fn confusion_map(profiles: &[&PhoneProfile]) -> Result<Chart> {
    let cell = |profile: &PhoneProfile, heard: Outcome| {
        let found = profile
            .confusions
            .iter()
            .find(|confusion| confusion.heard == heard);
        found
            .map(|confusion| 100.0 * confusion.rate)
            .filter(|&rate| rate >= 0.5)
    };
    let mut by_rate: Vec<_> = profiles
        .iter()
        .flat_map(|profile| &profile.confusions)
        .collect();
    by_rate.sort_by(|a, b| b.rate.total_cmp(&a.rate));
    let mut outcomes = Vec::new();
    for confusion in by_rate
        .into_iter()
        .take_while(|confusion| 100.0 * confusion.rate >= 0.5)
    {
        if outcomes.len() < CHARTED_PHONES && !outcomes.contains(&confusion.heard) {
            outcomes.push(confusion.heard);
        }
    }
    let map = HeatMap {
        rows: &Vec::from_iter(profiles.iter().map(|profile| profile.phone.label())),
        columns: &Vec::from_iter(outcomes.iter().map(Outcome::to_string)),
        row_title: "canonical",
        column_title: "heard",
        decimals: Some(0),
    };
    map.draw(|row, column| cell(profiles[row], outcomes[column]))
}

fn pair_plot(diagnosis: &Diagnosis, scope: Scope, colour: usize) -> Result<Chart> {
    let mut pairs = Vec::from_iter(
        (diagnosis.pairs.iter())
            .filter(|pair| scope.contains(pair.phone) && scope.contains(pair.heard)),
    );
    pairs.sort_by(|a, b| b.rate.total_cmp(&a.rate));
    let points = pairs.iter().enumerate().map(|(rank, pair)| {
        let point = Point::new(pair.distance, 100.0 * pair.rate).coloured(colour);
        if rank < NAMED_PAIRS && pair.rate > 0.0 {
            point.labelled(format!("{} → {}", pair.phone.label(), pair.heard.label()))
        } else {
            point
        }
    });
    let plot = Scatter {
        x_title: "perceptual distance",
        y_title: "said for the phone, %",
        ..Scatter::default()
    };
    plot.draw(&Vec::from_iter(points))
}

fn apd_plot(
    diagnosis: &Diagnosis,
    x_title: &str,
    apd: fn(&PhoneProfile) -> Option<f64>,
) -> Result<Chart> {
    let point = |profile: &PhoneProfile| {
        let point =
            Point::new(apd(profile)?, 100.0 * profile.correct_rate).labelled(profile.phone.label());
        Some(point.coloured(usize::from(Scope::Consonants.contains(profile.phone))))
    };
    let plot = Scatter {
        x_title,
        y_title: "correct, %",
        legend: &KINDS.map(Scope::name),
        ..Scatter::default()
    };
    plot.draw(&Vec::from_iter(
        diagnosis.ranked(Scope::All).filter_map(point),
    ))
}
