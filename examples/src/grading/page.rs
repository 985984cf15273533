//! Graded words as the page that a learner would see.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use gradation_models::{Feedback, Grade, Highlight, Priority, Verdict};
use maud::{Markup, PreEscaped, html};

use super::NO_ATTEMPT;
use super::sheet::{Line, Sheet, Whole};
use crate::output::plain;
use crate::report::Report;
use crate::sentences::group;

/// Gives an utterance's samples and their rate, if there is a recording of it.
pub(crate) type Sounds<'a> = dyn Fn(Option<&str>) -> Option<(Vec<f32>, u32)> + 'a;

/// So that a page stays quick to open, it holds no more words, and no more samples: 30 minutes at 16 kHz.
const MAX_WORDS: usize = 5000;
const MAX_SAMPLES: usize = 28_800_000;

/// A recogniser marks a sound for less time than it lasts. So a word is played with this many seconds
/// more at each end, as far as its neighbours leave room.
const MARGINS: [f64; 2] = [0.1, 0.2];

/// What stands where a sound was added.
const ADDED: &str = "‸";

pub(super) fn build(sheet: &Sheet, feedback: &Feedback, sounds: &Sounds) -> Report {
    let mut report = Report::new("Your pronunciation");
    report.push(html! {
        style { (PreEscaped(include_str!("page.css"))) }
        p.legend {
            @for grade in Grade::ALL { span class=(grade) { (grade) } " " }
            span.ungraded { "not graded" }
        }
    });
    let lines = &sheet.lines[..sheet.lines.len().min(MAX_WORDS)];
    let whole = |line: &Line| line.found.as_ref().and_then(|own| own.whole);
    let (mut room, mut is_muted) = (MAX_SAMPLES, false);
    for indices in group(
        lines
            .iter()
            .map(|own| (whole(own), own.speaker(), own.utterance())),
    ) {
        let lines = Vec::from_iter(indices.into_iter().map(|index| &lines[index]));
        let found = (!is_muted).then(|| sounds(lines[0].utterance())).flatten();
        is_muted |= found.as_ref().is_some_and(|own| own.0.len() > room);
        let sound = found.filter(|_| !is_muted);
        room -= sound.as_ref().map_or(0, |own| own.0.len());
        let reading = Reading {
            whole: whole(lines[0]).map(|own| &sheet.utterances[own]),
            lines,
            sound,
            feedback: feedback.with_limit(usize::MAX),
        };
        report.push(reading.section());
    }
    if lines.len() < sheet.lines.len() {
        report.text(&format!(
            "The first {MAX_WORDS} of {} words are shown.",
            sheet.lines.len()
        ));
    }
    if is_muted {
        report.text("The page holds only the first half hour of sound.");
    }
    if sheet.score().is_some() {
        let priorities = feedback.priorities(sheet.graded());
        report.section("Practise first").push(html! {
            @if priorities.is_empty() { p { "No sound to practise." } }
            ol.priorities { @for priority in &priorities { li { (advice(priority)) } } }
        });
    }
    report.push(html! { script { (PreEscaped(include_str!("page.js"))) } });
    report
}

fn advice(priority: &Priority) -> Markup {
    let examples = Vec::from_iter(priority.examples.iter().map(ToString::to_string));
    html! {
        (priority) br;
        small { (priority.occurrences) "×, in " (plain(&examples.join(", "))) }
    }
}

/// One utterance, or all the words that are of none.
struct Reading<'a> {
    lines: Vec<&'a Line>,
    whole: Option<&'a Whole>,
    sound: Option<(Vec<f32>, u32)>,
    feedback: Feedback<'a>,
}

impl Reading<'_> {
    fn section(&self) -> Markup {
        let first = self.lines[0];
        let names = Vec::from_iter(first.speaker().into_iter().chain(first.utterance()));
        let is_attempt = self.whole.is_none_or(|own| own.summary.on_prompt);
        let sound = self.sound.as_ref();
        let all = sound.map(|(samples, rate)| 0.0..samples.len() as f64 / f64::from(*rate));
        html! {
            section data-rate=[sound.map(|own| own.1)] data-samples=[sound.map(|own| encoded(&own.0))] {
                @if !names.is_empty() { h2 { (plain(&names.join(": "))) } }
                p.prompt { (self.prompt()) }
                p {
                    @if all.is_some() { (button(all, "Play all", html! { "▶ Play all" })) " " }
                    @if is_attempt { (self.measures()) } @else { (NO_ATTEMPT) }
                }
                @if is_attempt {
                    dl.errors { @for index in 0..self.lines.len() { (self.errors(index)) } }
                }
            }
        }
    }

    /// The words, with what the prompt has between them.
    fn prompt(&self) -> Markup {
        let text = self.whole.and_then(|own| own.text.as_deref());
        let span = |index: usize| self.lines.get(index)?.found.as_ref()?.text_span.clone();
        let before = |index: usize| {
            let start = index
                .checked_sub(1)
                .map_or(Some(0), |own| Some(span(own)?.end))?;
            text?.get(start..span(index).map_or(text?.len(), |own| own.start))
        };
        let gap = |index: usize| {
            before(index)
                .unwrap_or(" ")
                .replace(char::is_whitespace, " ")
        };
        html! {
            @for index in 0..self.lines.len() { (plain(&gap(index))) (self.word(index)) }
            (plain(&gap(self.lines.len())))
        }
    }

    /// Its coloured letters, on a button if it can be played.
    fn word(&self, index: usize) -> Markup {
        let line = self.lines[index];
        let runs = match (line.graded(), &line.verdict) {
            (Some((word, prediction)), _) => self.feedback.highlights(word, prediction),
            (None, verdict) => Highlight::whole(
                line.spelling().unwrap_or(&line.item),
                verdict.as_ref().ok().and_then(Verdict::grade),
            ),
        };
        let letters = html! {
            @for run in runs.chunk_by(|a, b| a.grade == b.grade) {
                span class=(run[0].grade.map_or("ungraded".into(), |own| own.to_string())) {
                    @for part in run { @if part.text.is_empty() { (ADDED) } @else { (plain(&part.text)) } }
                }
            }
        };
        let label = format!("Play {}", plain(line.spelling().unwrap_or(&line.item)));
        html! { span.word { (button(self.seconds(index), &label, letters)) } }
    }

    fn seconds(&self, index: usize) -> Option<Range<f64>> {
        let own = self.sound.as_ref().and(self.lines[index].seconds())?;
        let before = self.lines[..index]
            .iter()
            .rev()
            .find_map(|own| own.seconds());
        let after = self.lines[index + 1..].iter().find_map(|own| own.seconds());
        let start = before
            .map_or(0.0, |other| other.end)
            .max(own.start - MARGINS[0]);
        let end = after
            .map_or(f64::MAX, |other| other.start)
            .min(own.end + MARGINS[1]);
        Some(start.min(own.start)..end.max(own.end))
    }

    fn measures(&self) -> String {
        let Some(summary) = self.whole.map(|own| own.summary) else {
            return String::new();
        };
        let measures = [
            ("Accuracy", summary.accuracy),
            ("Completeness", summary.completeness),
            ("Fluency", summary.fluency),
        ];
        let shown = |(name, value): (&str, Option<f64>)| Some(format!("{name} {:.0}/100", value?));
        Vec::from_iter(measures.into_iter().filter_map(shown)).join(" · ")
    }

    /// What went wrong in a word, if anything did.
    fn errors(&self, index: usize) -> Markup {
        let line = self.lines[index];
        let explain = |priority: &Priority| {
            let other = priority
                .examples
                .iter()
                .find_map(|own| own.sounds_like.as_ref());
            match other {
                Some(other) => format!("{priority}. It sounds like “{other}”."),
                None => format!("{priority}."),
            }
        };
        let notes = match &line.verdict {
            Err(cause) => vec![format!("Not graded: {cause}")],
            Ok(Verdict::Skipped) => vec!["This word was left out.".into()],
            Ok(Verdict::Graded(word, own)) if own.is_misread(word) => {
                vec!["This sounds like another word altogether.".into()]
            }
            Ok(Verdict::Graded(word, own)) => match self.feedback.priorities([(word, own)]) {
                errors if errors.is_empty() && own.grade > Grade::Correct => {
                    vec!["Not quite clear, but no sound needs correcting.".into()]
                }
                errors => errors.iter().map(explain).collect(),
            },
            Ok(_) => Vec::from_iter(line.reason().map(|own| format!("Not graded: {own}."))),
        };
        html! {
            @if !notes.is_empty() {
                dt { (self.word(index)) }
                dd { @for note in &notes { p { (plain(note)) } } }
            }
        }
    }
}

/// A button that plays these seconds, or without any just its face.
fn button(seconds: Option<Range<f64>>, label: &str, face: Markup) -> Markup {
    let Some(Range { start, end }) = seconds else {
        return face;
    };
    html! {
        button type="button" title=(label) aria-label=(label)
            data-start=(format!("{start:.3}")) data-end=(format!("{end:.3}")) { (face) }
    }
}

/// As 16-bit little-endian integers in base 64, and loud enough to hear.
fn encoded(samples: &[f32]) -> String {
    let peak = samples
        .iter()
        .fold(f32::MIN_POSITIVE, |peak, own| own.abs().max(peak));
    let bytes = |own: &f32| ((own / peak * 30_000.0) as i16).to_le_bytes();
    BASE64_STANDARD.encode(Vec::from_iter(samples.iter().flat_map(bytes)))
}
