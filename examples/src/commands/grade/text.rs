//! Graded words for the terminal.

use std::io::Write;

use anyhow::Result;
use gradation_models::{Feedback, GradedError, Mitigation, Occurrence, RatingScale, Verdict};

use super::sheet::{Line, Sheet};
use crate::output::{TextTable, decimal, plain};

pub(super) fn write(
    sheet: &Sheet,
    scale: Option<RatingScale>,
    feedback: &Feedback,
    out: &mut dyn Write,
) -> Result<()> {
    let has_experts = !sheet.experts.is_empty();
    let items_are_words = has_experts || sheet.lines.iter().all(|line| line.span.is_some());
    let has_spellings = !items_are_words
        && sheet
            .lines
            .iter()
            .filter_map(Line::word)
            .any(|word| word.spelling().is_some());
    let names: &[&str] = match (items_are_words, has_spellings) {
        (true, _) => &["word"],
        (_, true) => &["item", "word"],
        _ => &["item"],
    };
    let mut table = TextTable::new(
        [
            names,
            &["heard"],
            scale.map(|_| "rating").as_slice(),
            has_experts.then_some("experts").as_slice(),
            &["score", "grade", "errors (severity)"],
        ]
        .concat(),
    );
    for (index, line) in sheet.lines.iter().enumerate() {
        let verdict = line.verdict.as_ref().ok();
        let score = verdict.and_then(Verdict::score);
        let spelling = has_spellings.then(|| {
            line.word()
                .and_then(|word| word.spelling())
                .unwrap_or_default()
                .to_owned()
        });
        let details = match (&line.verdict, line.graded()) {
            (Err(cause), _) => cause.clone(),
            (_, Some((_, prediction))) => {
                Vec::from_iter(prediction.errors.iter().map(describe)).join("; ")
            }
            _ => line.reason().unwrap_or_default(),
        };
        table.row(
            [line.item.to_string()]
                .into_iter()
                .chain(spelling)
                .chain([line
                    .word()
                    .map(|word| word.heard().best().to_string())
                    .unwrap_or_default()])
                .chain(scale.map(|scale| decimal(score.map(|score| scale.rating(score)), 1)))
                .chain(sheet.experts.get(index).map(|&mean| decimal(mean, 1)))
                .chain([
                    decimal(score, 2),
                    verdict
                        .and_then(Verdict::grade)
                        .map(|grade| format!("{} {grade}", grade.number()))
                        .unwrap_or_default(),
                    details,
                ]),
        );
    }
    writeln!(out, "{table}")?;
    for extra in &sheet.extra {
        writeln!(
            out,
            "Extra speech after {} word(s), not scored: {}",
            extra.position, extra.heard
        )?;
    }

    let learners = sheet.learners(feedback);
    if learners.len() > 1 {
        let mut table = TextTable::new(["speaker", "words", "score", "practise first"]);
        for learner in learners {
            let first = learner
                .priorities
                .first()
                .map(ToString::to_string)
                .unwrap_or_default();
            table.row([
                learner.speaker.to_owned(),
                learner.tally.words().to_string(),
                decimal(learner.tally.score(), 2),
                first,
            ]);
        }
        writeln!(out, "{table}")?;
    }
    writeln!(
        out,
        "Mean score: {} (1 is native-like, 4 is worst)\n",
        decimal(sheet.score, 2)
    )?;

    let priorities = feedback.priorities(sheet.graded());
    writeln!(
        out,
        "{}",
        if priorities.is_empty() {
            "No sound to practise."
        } else {
            "Practise first:"
        }
    )?;
    for (priority, number) in priorities.iter().zip(1..) {
        let examples =
            Vec::from_iter(priority.examples.iter().map(Occurrence::to_string)).join(", ");
        writeln!(
            out,
            "{number}. {priority}\n   {}×, in {}",
            priority.occurrences,
            plain(&examples)
        )?;
    }
    Ok(())
}

fn describe(error: &GradedError) -> String {
    let what = error
        .stress
        .map_or_else(|| error.rule().to_string(), |stress| stress.to_string());
    let sure = match error.confidence.get() {
        0.995.. => String::new(),
        confidence => format!(", {:.0}% sure", 100.0 * confidence),
    };
    let why = match error.mitigation {
        Some(Mitigation::NativeVariant) => ", as many natives say it",
        Some(Mitigation::MisplacedStress) => ", with the stress",
        _ => "",
    };
    format!("{what} ({:.2}{sure}{why})", error.severity)
}
