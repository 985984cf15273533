//! Graded words for programs.

use std::io::Write;

use anyhow::Result;
use gradation_models::{
    ContextLevel, Evidence, Feedback, Grade, GradedError, Mitigation, Model, Predictor, Priority,
    Probability, RatingScale,
};
use phono_rules::{MisplacedStress, Rule};
use serde::{Serialize, Serializer};

use super::sheet::{Extra, Line, Sheet, own_scale};
use crate::output::write_json;

#[derive(Serialize)]
struct Output<'a> {
    predictor: &'a str,
    policy: &'static str,
    context: ContextLevel,
    score: Option<f64>,
    words: Words<'a>,
    extra: &'a [Extra],
    feedback: Vec<Advice>,
    speakers: Vec<Speaker<'a>>,
}

/// Each word is made as it is written, so that a long table is not held twice.
struct Words<'a>(&'a Sheet, &'a Feedback<'a>, Option<RatingScale>);

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Unread {
        item: &'a str,
        error: &'a str,
    },
    Read {
        item: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        word: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<[usize; 2]>,
        score: Option<f64>,
        grade: Option<Grade>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rating: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        experts: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        probabilities: Option<[Probability; 4]>,
        flagged: bool,
        errors: Vec<Mistake>,
    },
}

#[derive(Serialize)]
struct Mistake {
    rule: Rule,
    stress: Option<MisplacedStress>,
    mitigation: Option<Mitigation>,
    severity: f64,
    confidence: Probability,
    flagged: bool,
    accepted: usize,
    canonical_index: usize,
    hypothesis: usize,
    heard_index: usize,
    evidence: Evidence,
}

#[derive(Serialize)]
struct Advice {
    text: String,
    #[serde(flatten)]
    priority: Priority,
}

#[derive(Serialize)]
struct Speaker<'a> {
    speaker: &'a str,
    words: u64,
    score: Option<f64>,
    feedback: Vec<Advice>,
}

pub(super) fn write(
    sheet: &Sheet,
    model: &Model,
    context: ContextLevel,
    feedback: &Feedback,
    out: &mut dyn Write,
) -> Result<()> {
    let advise = |priorities: Vec<Priority>| {
        priorities
            .into_iter()
            .map(|priority| Advice {
                text: priority.to_string(),
                priority,
            })
            .collect()
    };
    let speakers = sheet.learners(feedback).into_iter().map(|learner| Speaker {
        speaker: learner.speaker,
        words: learner.tally.words(),
        score: learner.tally.score(),
        feedback: advise(learner.priorities),
    });
    let output = Output {
        predictor: model.name(),
        policy: model.comparer().policy().name(),
        context,
        score: sheet.score,
        words: Words(sheet, feedback, own_scale(model)),
        extra: &sheet.extra,
        feedback: advise(feedback.priorities(sheet.graded())),
        speakers: speakers.collect(),
    };
    write_json(out, &output)
}

impl Serialize for Words<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let experts = |index: usize| self.0.experts.get(index).copied();
        let lines = self.0.lines.iter().enumerate();
        serializer
            .collect_seq(lines.map(|(index, line)| entry(line, experts(index), self.1, self.2)))
    }
}

fn entry<'a>(
    line: &'a Line,
    experts: Option<f64>,
    feedback: &Feedback,
    scale: Option<RatingScale>,
) -> Entry<'a> {
    let verdict = match &line.verdict {
        Ok(verdict) => verdict,
        Err(error) => {
            return Entry::Unread {
                item: &line.item,
                error,
            };
        }
    };
    let graded = verdict.graded();
    let flagged = graded
        .map(|(word, prediction)| feedback.flagged(word, prediction))
        .unwrap_or_default();
    let mistake = |error: &GradedError| Mistake {
        rule: error.rule(),
        stress: error.stress,
        mitigation: error.mitigation,
        severity: error.severity,
        confidence: error.confidence,
        flagged: flagged.iter().any(|&own| std::ptr::eq(own, error)),
        accepted: error.accepted,
        canonical_index: error.edit.canonical,
        hypothesis: error.hypothesis,
        heard_index: error.edit.heard,
        evidence: error.evidence,
    };
    Entry::Read {
        item: &line.item,
        word: line.word().and_then(|word| word.spelling()),
        span: line.span.as_ref().map(|span| [span.start, span.end]),
        score: verdict.score(),
        grade: verdict.grade(),
        rating: scale
            .zip(verdict.score())
            .map(|(scale, score)| scale.rating(score)),
        experts,
        reason: line.reason(),
        probabilities: graded.and_then(|(_, prediction)| prediction.probabilities),
        flagged: !flagged.is_empty(),
        errors: graded
            .iter()
            .flat_map(|(_, prediction)| &prediction.errors)
            .map(mistake)
            .collect(),
    }
}
