//! A graded word as runs of letters, each with the grade of its sounds.

use gradation_models::{Feedback, Grade, Thresholds};
use phono_rules::Pronunciation;

use super::sheet::Line;

/// Letters that share a grade. They have none if the word has none.
#[derive(Debug, PartialEq)]
pub(super) struct Run {
    pub text: String,
    pub grade: Option<Grade>,
}

/// What stands where a sound was added.
const ADDED: &str = "‸";

/// A word without a spelling is shown by its phones, and one whose letters are not its sounds, such
/// as a number, takes its own grade throughout.
pub(super) fn runs(line: &Line, feedback: &Feedback) -> Vec<Run> {
    let phones = line.phones();
    let whole = || {
        vec![Run {
            text: line.spelling().unwrap_or(&line.item).to_owned(),
            grade: line.verdict.as_ref().ok().and_then(|own| own.grade()),
        }]
    };
    let Some((word, prediction)) = line.graded().filter(|own| !own.1.is_misread(own.0)) else {
        return whole();
    };
    let (text, spans) = match line.spelling() {
        Some(spelling) => {
            let expected = Pronunciation::from_iter(phones.iter().map(|own| own.phone));
            let Some(spans) = expected.spell_phones(spelling) else {
                return whole();
            };
            (spelling.to_owned(), spans)
        }
        None => {
            let mut text = String::from("/");
            let spans = Vec::from_iter(phones.iter().map(|own| {
                let start = text.len();
                text += &own.phone.to_string();
                start..text.len()
            }));
            (text + "/", spans)
        }
    };

    // An error that is pointed out shows its severity. Any other doubt shows as minor at most.
    let rounded = |score: f64| Thresholds::ROUNDING.grade(score);
    let doubt = |score: f64| rounded(score).min(prediction.grade).min(Grade::Minor);
    let mut grades = Vec::from_iter(phones.iter().map(|own| doubt(own.score)));
    let mut added = Vec::new();
    for error in feedback.flagged(word, prediction) {
        let (span, grade) = (
            error.edit.canonical_span(),
            rounded(error.severity).max(Grade::Minor),
        );
        if span.is_empty() {
            let before = spans[..span.start.min(spans.len())].last();
            added.push((before.map_or(0, |own| own.end), grade));
        }
        for own in grades.get_mut(span).into_iter().flatten() {
            *own = grade.max(*own);
        }
    }

    let mut runs: Vec<Run> = Vec::new();
    let mut push = |letters: &str, grade: Grade| match runs.last_mut() {
        Some(last) if last.grade == Some(grade) => last.text += letters,
        _ => runs.push(Run {
            text: letters.to_owned(),
            grade: Some(grade),
        }),
    };
    for (at, letter) in text.match_indices(|_| true).chain([(text.len(), "")]) {
        if let Some(grade) = added
            .iter()
            .filter(|own| own.0 == at)
            .map(|own| own.1)
            .max()
        {
            push(ADDED, grade);
        }
        let spelled = spans.iter().zip(&grades).filter(|own| own.0.contains(&at));
        if !letter.is_empty() {
            push(
                letter,
                spelled.map(|own| *own.1).max().unwrap_or(Grade::Correct),
            );
        }
    }
    runs
}
