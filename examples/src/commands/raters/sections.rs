//! The findings in words and tables, for the terminal and the report alike.

use std::fmt::{self, Display};
use std::io::Write;

use anyhow::Result;
use kappa_agreement::Bands;
use workerrank::{Method, Need, Suspicion};

use super::agreement::Coefficient;
use super::findings::Findings;
use super::records::{Label, Worker};
use crate::output::{TextTable, UNDEFINED, decimal, percent, plain, shown};

/// One label with more than this share of the ratings leaves raters little to agree on.
const LOPSIDED: f64 = 0.9;

pub struct Section {
    pub heading: &'static str,
    pub text: Vec<String>,
    pub table: Option<TextTable>,
}

impl Section {
    fn new(heading: &'static str, text: Vec<String>, table: TextTable) -> Self {
        let table = (!table.rows().is_empty()).then_some(table);
        Self {
            heading,
            text,
            table,
        }
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\n{}", self.heading)?;
        (self.text.iter()).try_for_each(|line| writeln!(f, "{}", plain(line)))?;
        (self.table.iter()).try_for_each(|table| write!(f, "\n{table}"))
    }
}

pub fn print(findings: &Findings, rows: usize, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}", plain(&overview(findings)))?;
    let sections = [
        Some(agreement(findings)),
        Some(raters(findings, rows)),
        groups(findings, rows),
        grades(findings),
        Some(items(findings, rows)),
    ];
    Ok((sections.iter().flatten()).try_for_each(|section| write!(out, "{section}"))?)
}

pub fn overview(findings: &Findings) -> String {
    let (all, scale) = (findings.diagnostics.before(), findings.ratings.scale());
    format!(
        "{}: {} ratings of {} items by {} raters. Scale: {scale}. Method: {}.",
        findings.source,
        all.ratings,
        all.items,
        all.raters,
        findings.consensus.method()
    )
}

/// What the raters who remain are called; `None` if nobody was dropped.
pub fn remaining(findings: &Findings) -> Option<&'static str> {
    let dropped = findings.diagnostics.after().raters < findings.diagnostics.before().raters;
    dropped.then_some(match findings.consensus.method() {
        Method::Paper => "above the cut",
        _ => "without suspects",
    })
}

pub fn agreement(findings: &Findings) -> Section {
    let (before, after, rest) = (&findings.before, &findings.after, remaining(findings));
    let mut header = vec!["coefficient", "all raters", "95% interval"];
    header.extend(rest.into_iter().flat_map(|rest| [rest, "95% interval"]));
    let (width, mut table) = (header.len(), TextTable::new(header));
    let cells = |coefficient: Option<&Coefficient>| match coefficient.map(|c| &c.found) {
        Some(Ok((value, interval))) => [decimal(*value, 3), shown(*interval)],
        _ => [UNDEFINED.into(), UNDEFINED.into()],
    };
    for all in &before.all {
        let trusted = after.all.iter().find(|other| other.name == all.name);
        let figures = [Some(all), trusted].into_iter().flat_map(cells);
        table.row([all.name.clone()].into_iter().chain(figures).take(width));
    }
    if before.raw.is_some() {
        let (all, trusted) = (decimal(before.raw, 3), decimal(after.raw, 3));
        let cells = ["pairs that are the same", &all, "", &trusted];
        table.row(cells.into_iter().take(width));
    }
    let band = |alpha: &Coefficient| match &alpha.found {
        Ok((value, _)) => Bands::LandisKoch.describe(*value).to_owned(),
        Err(reason) => format!("unknown ({reason})"),
    };
    let mut text = vec![format!("Agreement is {}.", band(&before.all[0]))];
    if rest.is_some() {
        let (all, trusted) = (findings.diagnostics.before(), findings.diagnostics.after());
        text.push(format!(
            "Without {} rater(s) and their {} ratings it is {}; those who remain were chosen for agreeing.",
            all.raters - trusted.raters,
            all.ratings - trusted.ratings,
            band(&after.all[0])
        ));
    }
    let counts = &findings.diagnostics.before().distribution;
    if before.all[0].found.is_ok()
        && counts
            .iter()
            .any(|&count| count as f64 > LOPSIDED * findings.ratings.len() as f64)
    {
        text.push("Nearly all ratings have one label, so a few slips make alpha, kappa and scores low. Gwet's AC allows for that.".into());
    }
    text.extend(before.icc_advice().map(String::from));
    Section::new("Agreement", text, table)
}

/// The places of the first and the last of `count` things, at most `rows` in all.
pub fn ends(count: usize, rows: usize) -> impl Iterator<Item = usize> {
    let first = rows.div_ceil(2).min(count);
    (0..first).chain(count.saturating_sub(rows / 2).max(first)..count)
}

/// A name, whether the column is shown, and how a cell is written.
type Column<'a> = (&'a str, bool, &'a dyn Fn(&Worker) -> String);

pub fn raters(findings: &Findings, rows: usize) -> Section {
    let (method, count) = (findings.consensus.method(), findings.ranking.len());
    let (scale, has_gold) = (findings.ratings.scale(), findings.gold.is_some());
    let places = if method == Method::Paper { 6 } else { 3 };
    let (modelled, several) = (
        method == Method::Default,
        findings.diagnostics.groups().len() > 1,
    );
    let columns: [Column; 12] = [
        ("worker", true, &|w| w.worker.to_string()),
        ("score", true, &|w| decimal(w.score, places)),
        ("± s.e.", modelled, &|w| decimal(w.standard_error, 3)),
        (
            "suspicion",
            remaining(findings).is_some(),
            &|w| match w.bloc {
                Some(bloc) => format!("colluder, bloc {bloc}"),
                None => w.suspicion.unwrap_or_default().replace('_', " "),
            },
        ),
        ("weight", true, &|w| decimal(w.weight, 2)),
        ("ratings", true, &|w| w.ratings.to_string()),
        ("overlap", true, &|w| w.overlap.to_string()),
        ("bias", scale.is_ordered(), &|w| {
            (w.bias).map_or(UNDEFINED.into(), |bias| {
                format!("{bias:+.2}").replace("-0.00", "+0.00")
            })
        }),
        ("top label", !scale.is_continuous(), &|w| {
            percent(w.repetition)
        }),
        ("group", several, &|w| w.group.to_string()),
        ("gold items", has_gold, &|w| w.gold_items.to_string()),
        ("right", has_gold, &|w| percent(w.gold_accuracy)),
    ];
    let columns = columns.iter().filter(|column| column.1);
    let mut table = TextTable::new(["rank"].into_iter().chain(columns.clone().map(|c| c.0)));
    for place in ends(count, rows) {
        let worker = findings.worker(findings.ranking[place]);
        let cells = columns.clone().map(|column| column.2(&worker));
        table.row([(place + 1).to_string()].into_iter().chain(cells));
    }

    let under = |test: fn(Suspicion) -> bool| {
        let standings = findings.consensus.raters().iter();
        standings.filter(|s| s.suspicion.is_some_and(test)).count()
    };
    let mut text = vec![match method {
        Method::Default => format!(
            "A score is the rater's expected kappa with the truth. Likely spammers: {}. Likely colluders: {}.",
            under(|suspicion| suspicion == Suspicion::Spammer),
            under(|suspicion| matches!(suspicion, Suspicion::Colluder { .. })),
        ),
        Method::Paper => format!(
            "A score is the rater's WorkerRank, which grows with volume. The best {} cover every item.",
            findings.diagnostics.after().raters
        ),
        _ => "All raters count alike.".into(),
    }];
    if modelled && !findings.consensus.tells_raters_apart() {
        text.push(match count {
            ..=2 if !has_gold => "Nobody can be judged without a third rater or --gold, so all count alike.".into(),
            _ => "These ratings cannot tell the raters apart, so all count alike. Their order may be chance.".into(),
        });
    }
    if scale.is_ordered() {
        text.push(
            "Bias is how far a rater's grades lie above the others' on the same items.".into(),
        );
    }
    if count > rows {
        text.push(format!(
            "These are the best and the worst of {count}; --out-workers and --json have all."
        ));
    }
    Section::new("Raters", text, table)
}

pub fn groups(findings: &Findings, rows: usize) -> Option<Section> {
    let groups = findings.diagnostics.groups();
    let mut table = TextTable::new(["group", "raters", "items"]);
    for (group, number) in groups.iter().take(rows).zip(1_usize..) {
        table.row([number, group.raters, group.items].map(|n| n.to_string()));
    }
    let text = format!(
        "The raters form {} groups that share no item, so nothing shows whether one group is stricter. Give them some items in common.",
        groups.len()
    );
    (groups.len() > 1).then(|| Section::new("Groups", vec![text], table))
}

pub fn grades(findings: &Findings) -> Option<Section> {
    let (scale, rest) = (findings.ratings.scale(), remaining(findings));
    let mut header = vec!["label", "kappa", "all raters", "share"];
    header.extend(rest.into_iter().flat_map(|rest| [rest, "share"]));
    let (width, mut table) = (header.len(), TextTable::new(header));
    for (category, name) in scale.categories().zip(scale.names()) {
        let mut cells = vec![name.clone(), decimal(findings.category_kappa(category), 3)];
        for summary in [findings.diagnostics.before(), findings.diagnostics.after()] {
            let count = summary.distribution[category.index()];
            let share = count as f64 / summary.ratings.max(1) as f64;
            cells.extend([count.to_string(), percent(share)]);
        }
        table.row(cells.into_iter().take(width));
    }
    let text = "How often each label was given, and how well the raters agree on it.";
    (!scale.is_continuous()).then(|| Section::new("Labels", vec![text.into()], table))
}

fn reason(need: Need) -> &'static str {
    match need {
        Need::OnlySuspects => "rated only by suspects",
        Need::SingleRating => "only one rating counts",
        Need::Tie => "tied",
        _ => "uncertain",
    }
}

pub fn items(findings: &Findings, rows: usize) -> Section {
    let (needy, all) = (
        findings.consensus.items_in_need(),
        findings.consensus.items(),
    );
    let mut text = vec![format!(
        "{} of {} items need more ratings.",
        needy.len(),
        all.len()
    )];
    let need = |item: &kappa_agreement::ItemId| all[item.index()].need;
    for alike in needy.chunk_by(|a, b| need(a) == need(b)) {
        let why = need(&alike[0]).map_or("", reason);
        text[0] += &format!(
            " {}{}: {}.",
            why[..1].to_uppercase(),
            &why[1..],
            alike.len()
        );
    }
    if let Some(gold) = &findings.gold {
        text.push(format!(
            "The {} gold items have their known answers. Without being told them, the consensus gets {} right (kappa {}).",
            gold.unaided.items(),
            percent(gold.unaided.accuracy()),
            decimal(gold.unaided.kappa(), 3)
        ));
    }
    let shown = if all.len() <= rows {
        findings.ratings.items().iter().collect()
    } else {
        text.push("--out and --json have every item's score and label.".into());
        needy
    };
    let mut table = TextTable::new(["item", "score", "label", "uncertainty", "ratings", "need"]);
    for item in shown.into_iter().take(rows).map(|id| findings.item(id)) {
        table.row([
            item.item.into_owned(),
            decimal(item.score, 2),
            match item.label {
                Some(Label::Number(number)) => number.to_string(),
                Some(Label::Name(name)) => name.into_owned(),
                None => UNDEFINED.into(),
            },
            decimal(item.uncertainty, 2),
            item.ratings.to_string(),
            item.need.map_or("", reason).into(),
        ]);
    }
    Section::new("Items", text, table)
}
