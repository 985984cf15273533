//! The report and its charts.

use anyhow::Result;
use workerrank::Method;

use super::findings::Findings;
use super::records::Worker;
use super::sections::{self, Section};
use crate::report::{Bar, Chart, Point, Report, Scatter, bar_chart};

const TABLE_ROWS: usize = 200;
const BARS: usize = 24;
/// The standard errors in half a 95% interval.
const WHISKER: f64 = 1.96;

type Figure = (Chart, String);

pub fn report(findings: &Findings) -> Result<Report> {
    let mut report = Report::new("Raters");
    report.text(&sections::overview(findings));
    let mut add = |section: Section, figures: Vec<Figure>| {
        report.section(section.heading);
        for line in &section.text {
            report.text(line);
        }
        for (chart, caption) in figures {
            report.chart(chart, &caption);
        }
        if let Some(table) = &section.table {
            report.table(table);
        }
    };
    add(sections::agreement(findings), Vec::new());
    add(sections::raters(findings, TABLE_ROWS), raters(findings)?);
    if let Some(section) = sections::groups(findings, TABLE_ROWS) {
        add(section, Vec::new());
    }
    if let Some(section) = sections::grades(findings) {
        add(section, grades(findings)?);
    }
    add(
        sections::items(findings, TABLE_ROWS),
        vec![doubts(findings)?],
    );
    Ok(report)
}

fn raters(findings: &Findings) -> Result<Vec<Figure>> {
    let colour = |worker: &Worker| match (worker.suspicion, worker.bloc) {
        (None, _) => 0,
        (Some(_), None) => 1,
        (Some(_), Some(_)) => 2,
    };
    let (score, legend): (_, &[_]) = match findings.consensus.method() {
        Method::Default => (
            "expected kappa with the truth",
            &["not suspected", "spammer", "colluder"],
        ),
        Method::Paper => ("WorkerRank", &["above the cut", "below the cut"]),
        _ => ("score", &[]),
    };
    let count = findings.ranking.len();
    let bar = |place: usize| {
        let worker = findings.worker(findings.ranking[place]);
        let reach = worker.standard_error.map(|error| WHISKER * error);
        let ends = reach.map(|reach| (worker.score - reach, (worker.score + reach).min(1.0)));
        let bar = Bar::new(&*worker.worker, worker.score);
        bar.with_interval(ends).coloured(colour(&worker))
    };
    let bars: Vec<Bar> = sections::ends(count, BARS).map(bar).collect();
    let mut caption = match count > BARS {
        true => format!("The best and the worst {} of {count} raters", BARS / 2),
        false => "The raters, best first".into(),
    };
    if findings.consensus.method() == Method::Default {
        caption += ", with 95% intervals";
    }
    let mut figures = vec![(bar_chart(&bars, score)?, caption)];

    let mut scatter = |x_title, caption: &str, x: fn(&Worker) -> Option<f64>| {
        let point = |w: Worker| Some(Point::new(x(&w)?, w.score).coloured(colour(&w)));
        let points: Vec<Point> = findings.workers().filter_map(point).collect();
        let plot = Scatter {
            x_title,
            y_title: score,
            legend,
            ..Scatter::default()
        };
        if !points.is_empty() {
            figures.push((plot.draw(&points)?, caption.into()));
        }
        anyhow::Ok(())
    };
    let volume = |worker: &Worker| Some((worker.ratings as f64).log10());
    scatter("ratings given (log₁₀)", "Score against volume", volume)?;
    scatter("bias", "Score against bias", |worker| worker.bias)?;
    let caption = "Score against the known answers, for raters with ten or more";
    scatter("kappa on gold items", caption, |worker| {
        worker.gold_kappa.filter(|_| worker.gold_items >= 10)
    })?;
    Ok(figures)
}

fn grades(findings: &Findings) -> Result<Vec<Figure>> {
    let (names, diagnostics) = (findings.ratings.scale().names(), &findings.diagnostics);
    let rest = sections::remaining(findings).map(|rest| (diagnostics.after(), rest));
    let summaries = [(diagnostics.before(), "all raters")]
        .into_iter()
        .chain(rest);
    // The table alone shows a scale that is too long to draw.
    (summaries.filter(|_| names.len() <= BARS))
        .map(|(summary, who)| {
            let share = |&count: &u64| 100.0 * count as f64 / summary.ratings.max(1) as f64;
            let shares = names.iter().zip(summary.distribution.iter().map(share));
            let bars: Vec<Bar> = shares.map(|(name, share)| Bar::new(name, share)).collect();
            Ok((bar_chart(&bars, "% of ratings")?, format!("Labels, {who}")))
        })
        .collect()
}

fn doubts(findings: &Findings) -> Result<Figure> {
    let mut counts = [0.0; 10];
    for verdict in findings.consensus.items() {
        counts[((verdict.uncertainty * 10.0) as usize).min(9)] += 1.0;
    }
    let bar = |(tenth, &count): (usize, &f64)| {
        let name = format!("{}–{}%", 10 * tenth, 10 * tenth + 10);
        Bar::new(name, count).coloured(usize::from(tenth >= 5))
    };
    let bars: Vec<Bar> = counts.iter().enumerate().map(bar).collect();
    let caption = "Items by uncertainty: the estimated chance that the consensus is wrong";
    Ok((bar_chart(&bars, "items")?, caption.into()))
}
