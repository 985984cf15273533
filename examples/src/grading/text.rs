//! Graded words for the terminal.

use std::io::Write;

use anyhow::Result;
use gradation_models::{
    Feedback, Grade, GradedError, Mitigation, Occurrence, RatingScale, Verdict,
};

use super::NO_ATTEMPT;
use super::sheet::Sheet;
use crate::output::{TextTable, decimal, plain};

/// A recogniser's error is left out of the table below this confidence: in a correct word, and in another.
const SHOWN: [f64; 2] = [0.2, 0.05];

pub(super) fn write(
    sheet: &Sheet,
    scale: Option<RatingScale>,
    feedback: &Feedback,
    out: &mut dyn Write,
) -> Result<()> {
    let has_experts = !sheet.experts.is_empty();
    let items_are_words = has_experts
        || sheet
            .lines
            .iter()
            .all(|line| line.verdict.is_err() || line.spelling() == Some(&line.item));
    let has_spellings =
        !items_are_words && sheet.lines.iter().any(|line| line.spelling().is_some());
    let has_utterances = !has_experts
        && items_are_words
        && sheet.lines.iter().any(|line| line.utterance().is_some());
    let has_times = sheet.lines.iter().any(|line| line.seconds().is_some());
    let names: &[&str] = match (items_are_words, has_spellings) {
        (true, _) if has_utterances => &["utterance", "word"],
        (true, _) => &["word"],
        (_, true) => &["item", "word"],
        _ => &["item"],
    };
    let mut table = TextTable::new(
        [
            names,
            has_times.then_some("seconds").as_slice(),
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
        let spelling = has_spellings.then(|| line.spelling().unwrap_or_default().to_owned());
        let utterance = has_utterances.then(|| line.utterance().unwrap_or_default().to_owned());
        let time = has_times.then(|| {
            line.seconds()
                .map(|own| format!("{:.2}–{:.2}", own.start, own.end))
                .unwrap_or_default()
        });
        let details = match (&line.verdict, line.graded()) {
            (Err(cause), _) => cause.clone(),
            (_, Some((word, prediction))) if prediction.is_misread(word) => {
                "another word".to_owned()
            }
            (_, Some((word, prediction))) => {
                let least = SHOWN[usize::from(prediction.grade > Grade::Correct)];
                let shown = prediction
                    .errors
                    .iter()
                    .filter(|error| error.belief.is_none() || error.confidence.get() >= least);
                let doubt = word
                    .is_ambiguous()
                    .then(|| "ambiguous: either reading passes".to_owned());
                Vec::from_iter(shown.map(describe).chain(doubt)).join("; ")
            }
            _ => line.reason().unwrap_or_default(),
        };
        table.row(
            utterance
                .into_iter()
                .chain([line.item.to_string()])
                .chain(spelling)
                .chain(time)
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
        let name = extra
            .utterance
            .as_ref()
            .map(|name| format!(" of {}", plain(name)))
            .unwrap_or_default();
        writeln!(
            out,
            "Extra speech after {} word(s){name}: {}",
            extra.position, extra.heard
        )?;
    }
    write_utterances(sheet, out)?;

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
    if sheet.score().is_none() && sheet.utterances.iter().any(|own| !own.summary.on_prompt) {
        return Ok(writeln!(out, "{NO_ATTEMPT}")?);
    }
    writeln!(
        out,
        "Mean score: {} (1 is native-like, 4 is worst)\n",
        decimal(sheet.score(), 2)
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

/// Sums up each sentence. Words that were given one by one say little about theirs.
fn write_utterances(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    if sheet.lines.iter().all(|line| line.found.is_none()) {
        return Ok(());
    }
    let mut table = TextTable::new([
        "utterance",
        "accuracy",
        "completeness",
        "fluency",
        "on the prompt",
    ]);
    for (whole, number) in sheet.utterances.iter().zip(1..) {
        let (name, summary) = (
            whole.utterance.clone().unwrap_or(number.to_string()),
            whole.summary,
        );
        let measures =
            [summary.accuracy, summary.completeness, summary.fluency].map(|own| decimal(own, 0));
        table.row(
            [name]
                .into_iter()
                .chain(measures)
                .chain([if summary.on_prompt { "yes" } else { "no" }.into()]),
        );
    }
    let gap = if sheet.extra.is_empty() { "" } else { "\n" };
    Ok(writeln!(out, "{gap}{table}")?)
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
