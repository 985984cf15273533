//! What to practise first.

mod contrast;
mod priority;

use std::cmp::Reverse;

use phono_rules::{Lexicon, Outcome, Phone};
use rustc_hash::FxHashMap;

pub use contrast::Contrast;
pub use priority::{Occurrence, Position, Priority};

use crate::{Error, GradedError, Prediction, Probability, Word};

/// An error that makes another word is kept, however mild, from this confidence up.
const SURE: f64 = 0.9;

/// Such an error ranks as if it were at least this severe, since the listener is misled.
const MISLEADING: f64 = 2.5;

/// The words that a priority quotes.
const EXAMPLES: usize = 3;

/// Chooses the few errors that a learner should work on.
///
/// It leaves out errors that listeners tolerate and errors that the recogniser is unsure of. With a
/// lexicon it keeps a sure error that makes another word, and names that word. The rest are grouped
/// by what was said for what, and ranked by the sum of confidence × (severity − 1).
///
/// ```
/// use gradation_models::{Feedback, Grader, Word};
///
/// let mut graded = Vec::new();
/// for (spelling, canonical, heard) in [("ship", "sh ih p", "sh iy p"), ("sit", "s ih t", "s iy t"), ("red", "r eh d", "r* eh d")] {
///     let word = Word::arpabet(canonical, heard)?.with_spelling(spelling);
///     graded.push((Grader::english().grade(&word)?, word));
/// }
/// let priorities = Feedback::new().priorities(graded.iter().map(|(prediction, word)| (word, prediction)));
/// assert_eq!(priorities.len(), 1);
/// assert_eq!(priorities[0].occurrences, 2);
/// assert!(priorities[0].to_string().starts_with("ɪ said as i: make it shorter"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Feedback<'a> {
    lexicon: Option<&'a Lexicon>,
    limit: usize,
    tolerance: f64,
    unsure_tolerance: f64,
    confidence: Probability,
}

impl Default for Feedback<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Feedback<'a> {
    /// Three priorities, tolerances of 1.5 and 2.25, a least confidence of 0.5, and no lexicon.
    pub fn new() -> Self {
        Self {
            lexicon: None,
            limit: 3,
            tolerance: 1.5,
            unsure_tolerance: 2.25,
            confidence: Probability::clamped(0.5),
        }
    }

    /// The words that a learner can be mistaken to have said.
    #[must_use]
    pub fn with_lexicon(self, lexicon: &'a Lexicon) -> Self {
        Self {
            lexicon: Some(lexicon),
            ..self
        }
    }

    /// The most priorities to give.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// An error is left out if its severity, or its word's score, is below `tolerance`. If it is
    /// less than certain, its word must score `unsure` too, since a recogniser's mild errors are
    /// mostly its own.
    ///
    /// # Errors
    /// [`Error::Setting`] unless both are from 1 to 4.
    pub fn with_tolerance(self, tolerance: f64, unsure: f64) -> Result<Self, Error> {
        if let Some(value) = [tolerance, unsure]
            .into_iter()
            .find(|value| !(1.0..=4.0).contains(value))
        {
            return Err(Error::Setting {
                what: "a tolerance",
                value,
                expected: "from 1 to 4",
            });
        }
        Ok(Self {
            tolerance,
            unsure_tolerance: unsure,
            ..self
        })
    }

    /// An error is left out if its confidence is below this.
    #[must_use]
    pub fn with_confidence(self, confidence: Probability) -> Self {
        Self { confidence, ..self }
    }

    /// The errors of one word that are worth pointing out.
    ///
    /// A word for which nothing was heard has none: it was skipped, not mispronounced.
    pub fn flagged<'p>(&self, word: &Word, prediction: &'p Prediction) -> Vec<&'p GradedError> {
        self.select(word, prediction)
            .map(|selected| selected.0)
            .collect()
    }

    /// Each flagged error, with the other word that it makes.
    fn select<'p>(
        &self,
        word: &Word,
        prediction: &'p Prediction,
    ) -> impl Iterator<Item = (&'p GradedError, Option<&'a str>)> {
        let said = !word.heard().best().is_empty();
        prediction
            .errors
            .iter()
            .filter(move |error| said && error.confidence >= self.confidence)
            .filter_map(move |error| {
                let certain = error.confidence.get() > 1.0 - 1e-9;
                let severe = error.severity.min(prediction.score) >= self.tolerance
                    && (certain || prediction.score >= self.unsure_tolerance);
                let other = self
                    .other_word(word, error)
                    .filter(|_| severe || error.confidence.get() >= SURE);
                (severe || other.is_some()).then_some((error, other))
            })
    }

    /// The word that was heard instead. Of homophones, the one spelled most like the target.
    fn other_word(&self, word: &Word, error: &GradedError) -> Option<&'a str> {
        let lexicon = self.lexicon?;
        let heard = &word.heard().hypotheses().get(error.hypothesis)?.phones;
        let (target, outcome) = (error.rule().target(), error.rule().outcome());
        let phoneme = |phone: Option<Phone>| phone.map(Phone::nearest_english);
        if phoneme(target) == phoneme(outcome.phone()) || heard.phones().count() < heard.len() {
            return None;
        }
        let others = lexicon.words_for(heard);
        let spelling = word.spelling().unwrap_or_default().to_lowercase();
        let intended = |other: &&str| {
            *other == spelling
                || word
                    .accepted()
                    .iter()
                    .any(|own| lexicon.words_for(own).contains(other))
        };
        if others.iter().any(intended) {
            return None;
        }
        others
            .into_iter()
            .min_by_key(|other| Reverse(shared_ends(other, &spelling)))
    }

    /// The few things to practise first, from an utterance or from a whole history, most urgent
    /// first. The order of the words makes no difference.
    pub fn priorities<'w>(
        &self,
        graded: impl IntoIterator<Item = (&'w Word, &'w Prediction)>,
    ) -> Vec<Priority> {
        let mut groups: FxHashMap<(Option<Phone>, Outcome), Vec<Flag>> = FxHashMap::default();
        for (word, prediction) in graded {
            for (error, other) in self.select(word, prediction) {
                let severity = error
                    .severity
                    .max(if other.is_some() { MISLEADING } else { 1.0 })
                    .min(4.0);
                let flag = Flag {
                    word,
                    error,
                    other,
                    weight: error.confidence.get() * (severity - 1.0),
                };
                groups
                    .entry((error.rule().target(), error.rule().outcome()))
                    .or_default()
                    .push(flag);
            }
        }
        let weigh = |(change, flags): (_, Vec<_>)| {
            (
                sum(flags.iter().map(|flag: &Flag| flag.weight)),
                change,
                flags,
            )
        };
        let mut ranked: Vec<_> = groups.into_iter().map(weigh).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked
            .into_iter()
            .take(self.limit)
            .map(|(weight, change, flags)| summarise(change, weight, flags))
            .collect()
    }
}

/// One occurrence of an error that is worth pointing out.
struct Flag<'w> {
    word: &'w Word,
    error: &'w GradedError,
    other: Option<&'w str>,
    weight: f64,
}

fn summarise(
    (target, outcome): (Option<Phone>, Outcome),
    weight: f64,
    mut flags: Vec<Flag>,
) -> Priority {
    let mean = |value: fn(&GradedError) -> f64| {
        sum(flags.iter().map(|flag| value(flag.error))) / flags.len() as f64
    };
    let (severity, confidence) = (
        mean(|error| error.severity),
        mean(|error| error.confidence.get()),
    );
    let position = Some(Position::of(flags[0].error.rule())).filter(|&first| {
        flags
            .iter()
            .all(|flag| Position::of(flag.error.rule()) == first)
    });

    flags.sort_unstable_by(|a, b| {
        let by_content = || {
            let key = |flag: &'_ Flag| (flag.error.accepted, flag.error.hypothesis);
            (
                a.word.spelling(),
                a.word.accepted(),
                a.word.heard().best(),
                key(a),
            )
                .cmp(&(
                    b.word.spelling(),
                    b.word.accepted(),
                    b.word.heard().best(),
                    key(b),
                ))
        };
        b.other
            .is_some()
            .cmp(&a.other.is_some())
            .then(b.weight.total_cmp(&a.weight))
            .then_with(by_content)
    });
    let mut examples: Vec<Occurrence> = Vec::new();
    for example in flags
        .iter()
        .filter_map(|flag| Occurrence::of(flag.word, flag.error, flag.other))
    {
        if examples.len() == EXAMPLES {
            break;
        }
        if examples
            .iter()
            .all(|known| known.word.to_lowercase() != example.word.to_lowercase())
        {
            examples.push(example);
        }
    }
    Priority {
        target,
        outcome,
        position,
        occurrences: flags.len(),
        severity,
        confidence: Probability::clamped(confidence),
        weight,
        examples,
        contrasts: target
            .zip(outcome.phone())
            .map_or_else(Vec::new, |(target, said)| Contrast::between(target, said)),
    }
}

/// Adds in fixed point, so that the order makes no difference.
fn sum(values: impl Iterator<Item = f64>) -> f64 {
    const UNIT: f64 = (1_u64 << 40) as f64;
    values
        .map(|value| i128::from((value * UNIT).round() as i64))
        .sum::<i128>() as f64
        / UNIT
}

/// The letters that two spellings share at the start and at the end.
fn shared_ends(a: &str, b: &str) -> usize {
    let equal = |(x, y): &(char, char)| x == y;
    a.chars().zip(b.chars()).take_while(equal).count()
        + a.chars()
            .rev()
            .zip(b.chars().rev())
            .take_while(equal)
            .count()
}
