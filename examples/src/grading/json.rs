//! Graded words for programs.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use gradation_models::{
    ContextLevel, Evidence, Feedback, Grade, GradedError, GradedPhone, Mitigation, Model,
    Predictor, Priority, Probability, RatingScale, Word,
};
use phono_rules::{MisplacedStress, Outcome, Rule, Segment};
use serde::{Serialize, Serializer};

use super::sheet::{Extra, Line, Sheet, Whole, own_scale};
use crate::output::write_json;

#[derive(Serialize)]
struct Output<'a> {
    predictor: &'a str,
    policy: &'static str,
    context: ContextLevel,
    score: Option<f64>,
    words: Words<'a>,
    utterances: &'a [Whole],
    extra: &'a [Extra],
    feedback: Vec<Advice>,
    speakers: Vec<Speaker<'a>>,
}

/// Each word is made as it is written, so that a long table is not held twice.
struct Words<'a>(&'a Sheet, &'a Feedback<'a>, Option<RatingScale>);

#[derive(Serialize)]
#[serde(untagged)]
#[expect(
    clippy::large_enum_variant,
    reason = "one at a time is made and written"
)]
enum Entry<'a> {
    Unread {
        item: &'a str,
        utterance: Option<&'a str>,
        error: &'a str,
    },
    Read {
        item: &'a str,
        word: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<[usize; 2]>,
        utterance: Option<&'a str>,
        text_span: Option<[usize; 2]>,
        start_s: Option<f64>,
        end_s: Option<f64>,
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
        misread: bool,
        ambiguous: bool,
        errors: Vec<Mistake>,
        phones: Vec<Sound<'a>>,
    },
}

#[derive(Serialize)]
struct Sound<'a> {
    phone: Segment,
    score: f64,
    said: Outcome,
    letters: Option<&'a str>,
    syllable: Option<usize>,
    start_s: Option<f64>,
    end_s: Option<f64>,
}

/// The start and the end of a time, to the microsecond.
fn ends(seconds: Option<&Range<f64>>) -> (Option<f64>, Option<f64>) {
    let rounded = |own: f64| (own * 1e6).round() / 1e6;
    seconds
        .map(|own| (rounded(own.start), rounded(own.end)))
        .unzip()
}

#[derive(Serialize)]
struct Mistake {
    rule: Rule,
    stress: Option<MisplacedStress>,
    mitigation: Option<Mitigation>,
    severity: f64,
    confidence: Probability,
    belief: Option<Probability>,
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
        score: sheet.score(),
        words: Words(sheet, feedback, own_scale(model)),
        utterances: &sheet.utterances,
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
                utterance: line.utterance(),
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
        belief: error.belief,
        flagged: flagged.iter().any(|&own| std::ptr::eq(own, error)),
        accepted: error.accepted,
        canonical_index: error.edit.canonical,
        hypothesis: error.hypothesis,
        heard_index: error.edit.heard,
        evidence: error.evidence,
    };
    let sound = |own: &GradedPhone| {
        let (start_s, end_s) = ends(own.seconds.as_ref());
        Sound {
            phone: own.phone.into(),
            score: own.score,
            said: own.said,
            letters: own
                .letters
                .clone()
                .and_then(|bytes| line.spelling()?.get(bytes)),
            syllable: own.syllable,
            start_s,
            end_s,
        }
    };
    let ((start_s, end_s), found) = (ends(line.seconds().as_ref()), line.found.as_deref());
    Entry::Read {
        item: &line.item,
        word: line.spelling(),
        span: found.map(|own| [own.span.start, own.span.end]),
        utterance: line.utterance(),
        text_span: found
            .and_then(|own| own.text_span.as_ref())
            .map(|own| [own.start, own.end]),
        start_s,
        end_s,
        misread: graded.is_some_and(|(word, prediction)| prediction.is_misread(word)),
        ambiguous: line.word().is_some_and(Word::is_ambiguous),
        phones: line.phones().iter().map(sound).collect(),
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
