//! A graded word as runs of letters, each with the grade of its sounds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Feedback;
use super::change::SilentLetters;
use crate::evidence::Word;
use crate::grading::prediction::Prediction;
use crate::grading::sentence::SentenceWord;
use crate::scale::{Grade, Thresholds};

/// Letters of a word that take one colour. In order, a word's highlights spell all of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Highlight {
    /// The letters. There are none at a place where a sound was added.
    pub text: String,
    /// The grade of their sounds; `None` in a word without a score.
    pub grade: Option<Grade>,
    /// Whether they stand for no sound.
    pub is_silent: bool,
}

impl Highlight {
    /// A word that takes one colour throughout.
    pub fn whole(spelling: &str, grade: Option<Grade>) -> Vec<Self> {
        vec![Self {
            text: spelling.to_owned(),
            grade,
            is_silent: false,
        }]
    }
}

impl Feedback<'_> {
    /// A word's spelling, cut into the runs to colour.
    ///
    /// The letters of a [flagged](Self::flagged) error take its severity, and those of a phone that is only
    /// in doubt are minor at most. A number, and a word for which another was heard, take the word's grade
    /// throughout. A word without a spelling is shown by its phones.
    ///
    /// ```
    /// use gradation_models::{Feedback, Grade, Grader, Word};
    ///
    /// let word = Word::arpabet("TH AH1 M", "S AH M")?.with_spelling("thumb");
    /// let runs = Feedback::new().highlights(&word, &Grader::english().grade(&word)?);
    /// assert_eq!(Vec::from_iter(runs.iter().map(|run| &run.text)), ["th", "um", "b"]);
    /// assert!(runs[0].grade >= Some(Grade::Medium) && runs[1].grade == Some(Grade::Correct) && runs[2].is_silent);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn highlights(&self, word: &Word, prediction: &Prediction) -> Vec<Highlight> {
        let phones = prediction.phones(word);
        let (text, spans): (_, Option<Vec<_>>) = match word.spelling() {
            Some(spelling) => (
                spelling.to_owned(),
                phones.iter().map(|own| own.letters.clone()).collect(),
            ),
            None => {
                let (mut text, mut spans) = (String::new(), Vec::new());
                for own in &phones {
                    text.push(if text.is_empty() { '/' } else { ' ' });
                    let start = text.len();
                    text += &own.phone.label();
                    spans.push(start..text.len());
                }
                (text + "/", Some(spans))
            }
        };
        let Some(spans) = spans.filter(|own| !own.is_empty() && prediction.is_attempt(word)) else {
            return Highlight::whole(&text, Some(prediction.grade));
        };

        let rounded = |score: f64| Thresholds::ROUNDING.grade(score);
        let doubt = |score: f64| rounded(score).min(prediction.grade).min(Grade::Minor);
        let mut marks = Vec::from_iter(
            spans
                .iter()
                .cloned()
                .zip(phones.iter().map(|own| doubt(own.score))),
        );
        for error in self.select(word, prediction) {
            let (wrong, grade) = (
                error.edit.canonical_span(),
                rounded(error.severity).max(Grade::Minor),
            );
            if wrong.is_empty() {
                let at = spans[..wrong.start.min(spans.len())]
                    .last()
                    .map_or(0, |own| own.end);
                marks.push((SilentLetters::bytes(word, error).unwrap_or(at..at), grade));
            }
            marks.extend(
                spans
                    .get(wrong)
                    .into_iter()
                    .flatten()
                    .map(|own| (own.clone(), grade)),
            );
        }
        runs(&text, &spans, &marks)
    }
}

/// `spans` are the bytes that have a sound, and each mark gives some bytes a grade.
fn runs(text: &str, spans: &[Range<usize>], marks: &[(Range<usize>, Grade)]) -> Vec<Highlight> {
    let worst = |applies: &dyn Fn(&Range<usize>) -> bool| {
        marks
            .iter()
            .filter(|own| applies(&own.0))
            .map(|own| own.1)
            .max()
    };
    let mut runs: Vec<Highlight> = Vec::new();
    for (at, letter) in text.match_indices(|_| true).chain([(text.len(), "")]) {
        if let Some(grade) = worst(&|own| *own == (at..at)) {
            runs.extend(Highlight::whole("", Some(grade)));
        }
        let grade = worst(&|own| own.contains(&at)).or(Some(Grade::Correct));
        let is_silent =
            letter.contains(char::is_alphabetic) && !spans.iter().any(|own| own.contains(&at));
        match runs.last_mut() {
            _ if letter.is_empty() => {}
            Some(last)
                if (last.grade, last.is_silent) == (grade, is_silent) && !last.text.is_empty() =>
            {
                last.text += letter
            }
            _ => runs.push(Highlight {
                text: letter.to_owned(),
                grade,
                is_silent,
            }),
        }
    }
    runs
}

impl SentenceWord {
    /// Its [highlights](Feedback::highlights). A word that was skipped or has no score is one run.
    pub fn highlights(&self, feedback: &Feedback) -> Vec<Highlight> {
        match self.verdict.graded() {
            Some((word, prediction)) => feedback.highlights(word, prediction),
            None => Highlight::whole(&self.spelling, self.grade()),
        }
    }
}
