//! What to practise first.

mod contrast;
mod other_word;
mod priority;
mod stress;
mod tolerance;

use std::cmp::Ordering;

use phono_rules::{Lexicon, Outcome, Phone, Phoneme, RuleKind, Stress};
use rustc_hash::FxHashMap;

pub use contrast::Contrast;
pub use priority::{Occurrence, Position, Priority};
pub use stress::StressAdvice;
use tolerance::Tolerance;

use crate::error::Error;
use crate::evidence::Word;
use crate::grading::prediction::{GradedError, Prediction};
use crate::scale::{Grade, Probability};

/// An error that makes another word ranks as if it were at least this severe, since the listener is misled.
const MISLEADING: f64 = 2.5;

/// The words that a priority quotes.
const EXAMPLES: usize = 3;

/// Chooses the few errors that a learner should work on.
///
/// It leaves out errors that listeners tolerate and errors that the recogniser is unsure of. It
/// never flags a word of grade 1, or an error with a [`Mitigation`](crate::Mitigation). With a lexicon
/// it keeps a sure error that makes another word, and names that word. That holds however mild the
/// error is, unless [the predictor's own tolerance](Prediction::tolerance) has allowed for it.
///
/// The rest are grouped by what was said for what, with all misplaced stresses as one group, and
/// ranked by the sum of confidence × (severity − 1).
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
    tolerance: Option<Tolerance>,
    confidence: Probability,
}

impl Default for Feedback<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Feedback<'a> {
    /// Three priorities, a least confidence of 0.5, and no lexicon. The [tolerances](Self::with_tolerance)
    /// are [the predictor's own](Prediction::tolerance) and 3.82, or else 1.5 and 3.5.
    pub fn new() -> Self {
        Self {
            lexicon: None,
            limit: 3,
            tolerance: None,
            confidence: Probability::clamped(0.5),
        }
    }

    /// The words that a learner can be mistaken to have said. Only its
    /// [everyday words](Lexicon::is_everyday) count, so the built-in lexicon serves better than a
    /// file of all CMUdict, whose many surnames match almost any slip.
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

    /// An error is left out if its severity, or its word's score, is below `tolerance`. Certain
    /// errors that reach it only together are all kept.
    ///
    /// A recogniser's mild errors are mostly its own. So as an error's confidence falls from 1 to 0.9,
    /// the score that its word needs rises to `unsure`; or a quarter of the way there, if the score
    /// [allows for noise](Prediction::allows_for_noise) already.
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
            tolerance: Some(Tolerance::new(tolerance, unsure)),
            ..self
        })
    }

    /// An error is left out if the confidence that its phone is wrong, in any way, is below this.
    #[must_use]
    pub fn with_confidence(self, confidence: Probability) -> Self {
        Self { confidence, ..self }
    }

    /// The errors of one word that are worth pointing out.
    ///
    /// A word for which nothing was heard has none: it was skipped, not mispronounced.
    pub fn flagged<'p>(&self, word: &Word, prediction: &'p Prediction) -> Vec<&'p GradedError> {
        self.select(word, prediction).collect()
    }

    fn other_word(&self, word: &Word, error: &GradedError) -> Option<&'a str> {
        other_word::find(self.lexicon?, word, error)
    }

    fn select<'p>(
        &self,
        word: &Word,
        prediction: &'p Prediction,
    ) -> impl Iterator<Item = &'p GradedError> {
        let is_faulted = !word.heard().best().is_empty() && prediction.grade > Grade::Correct;
        let tolerance = self.tolerance.unwrap_or_else(|| Tolerance::of(prediction));
        let are_all_mild = prediction
            .errors
            .iter()
            .all(|error| error.severity < tolerance.certain);
        let has_rivals = word.heard().hypotheses().len() > 1;
        prediction
            .errors
            .iter()
            .filter(move |error| is_faulted && error.mitigation.is_none())
            .filter(move |error| {
                let wrong = if has_rivals {
                    pooled(error, &prediction.errors)
                } else {
                    Some(error.confidence.get())
                };
                wrong
                    .filter(|&wrong| wrong >= self.confidence.get())
                    .is_some_and(|wrong| {
                        let is_severe = (error.severity >= tolerance.certain
                            || are_all_mild && wrong >= 1.0)
                            && prediction.score >= tolerance.least_score(word, prediction, wrong);
                        is_severe
                            || tolerance.keeps_if_misleading(word, error)
                                && self.other_word(word, error).is_some()
                    })
            })
    }

    /// The few things to practise first, from an utterance or from a whole history, most urgent
    /// first. The order of the words makes no difference.
    ///
    /// A word of three or more phones that are all wrong was misread, and gives no sound to practise.
    pub fn priorities<'w>(
        &self,
        graded: impl IntoIterator<Item = (&'w Word, &'w Prediction)>,
    ) -> Vec<Priority> {
        let mut groups: FxHashMap<Option<Change>, Vec<Flag>> = FxHashMap::default();
        for (word, prediction) in graded
            .into_iter()
            .filter(|(word, prediction)| !is_misread(word, prediction))
        {
            for error in self.select(word, prediction) {
                let misleads =
                    error.severity < MISLEADING && self.other_word(word, error).is_some();
                let severity = if misleads {
                    MISLEADING
                } else {
                    error.severity.clamp(1.0, 4.0)
                };
                let flag = Flag {
                    word,
                    error,
                    other: None,
                    weight: error.confidence.get() * (severity - 1.0),
                };
                groups
                    .entry(error.stress.is_none().then(|| change(word, error)))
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
            .map(|(weight, _, mut flags)| {
                for flag in &mut flags {
                    flag.other = self.other_word(flag.word, flag.error);
                }
                summarise(weight, flags)
            })
            .collect()
    }
}

/// The sound to teach, and what was said for it.
type Change = (Option<Phone>, Outcome);

/// One occurrence of an error that is worth pointing out.
#[derive(Clone, Copy)]
struct Flag<'w> {
    word: &'w Word,
    error: &'w GradedError,
    /// The word that it makes. That is looked up only for the groups that become priorities.
    other: Option<&'w str>,
    weight: f64,
}

impl Flag<'_> {
    /// The better example is less. Ties are broken by content, and so never by order.
    fn cmp_as_example(&self, other: &Self) -> Ordering {
        let content = |flag: &Self| {
            (
                flag.word.spelling(),
                flag.word.accepted(),
                flag.word.heard().best(),
                flag.error.accepted,
                flag.error.hypothesis,
                flag.error.edit.canonical,
            )
        };
        let by_merit = other
            .other
            .is_some()
            .cmp(&self.other.is_some())
            .then(other.weight.total_cmp(&self.weight));
        by_merit.then_with(|| content(self).cmp(&content(other)))
    }
}

/// The confidence that an error's phone is wrong in some way, if this is the likeliest way.
fn pooled(error: &GradedError, all: &[GradedError]) -> Option<f64> {
    if error.rule().target().is_none() {
        return Some(error.confidence.get());
    }
    let place = |error: &GradedError| {
        (
            error.accepted,
            error.edit.canonical_span(),
            error.stress.is_some(),
        )
    };
    let rivals = || all.iter().filter(|other| place(other) == place(error));
    let likeliest = rivals().reduce(|best, other| {
        if other.confidence > best.confidence {
            other
        } else {
            best
        }
    })?;
    std::ptr::eq(likeliest, error).then(|| rivals().map(|other| other.confidence.get()).sum())
}

/// Whether none of a word's three or more phones was said. That is another word, not an accent.
fn is_misread(word: &Word, prediction: &Prediction) -> bool {
    let wrong = || {
        prediction
            .errors
            .iter()
            .filter(|error| error.hypothesis == 0 && error.rule().target().is_some())
    };
    let phones = wrong()
        .next()
        .and_then(|error| word.accepted().get(error.accepted))
        .map_or(0, |canonical| canonical.len());
    phones >= 3
        && wrong()
            .filter(|error| error.rule().kind() != RuleKind::Distortion)
            .count()
            == phones
}

/// The sound to teach. Dictionaries write schwa as an unstressed `ah`.
fn target(word: &Word, error: &GradedError) -> Option<Phone> {
    let target = error.rule().target()?;
    let segment = word
        .accepted()
        .get(error.accepted)
        .and_then(|canonical| canonical.get(error.edit.canonical));
    let is_schwa = target == Phoneme::Ah.phone()
        && error.rule().outcome().phone() != Some(target)
        && segment.is_some_and(|segment| segment.stress() == Stress::Unstressed);
    Some(if is_schwa {
        Phoneme::Ax.phone()
    } else {
        target
    })
}

fn change(word: &Word, error: &GradedError) -> Change {
    (target(word, error), error.rule().outcome())
}

fn summarise(weight: f64, mut flags: Vec<Flag>) -> Priority {
    let best = flags
        .iter()
        .min_by(|a, b| a.cmp_as_example(b))
        .unwrap_or(&flags[0]);
    let (target, outcome) = change(best.word, best.error);
    let stress = StressAdvice::of(best.word, best.error);
    let mean = |value: fn(&GradedError) -> f64| {
        sum(flags.iter().map(|flag| value(flag.error))) / flags.len() as f64
    };
    let (severity, confidence) = (
        mean(|error| error.severity),
        mean(|error| error.confidence.get()),
    );
    let position = Some(Position::of(flags[0].error.rule())).filter(|&first| {
        stress.is_none()
            && flags
                .iter()
                .all(|flag| Position::of(flag.error.rule()) == first)
    });

    let occurrences = flags.len();
    let mut examples = Vec::new();
    while examples.len() < EXAMPLES
        && let Some(&first) = flags.iter().min_by(|a, b| a.cmp_as_example(b))
    {
        examples.extend(Occurrence::of(first.word, first.error, first.other));
        flags.retain(|flag| match (flag.word.spelling(), first.word.spelling()) {
            (Some(a), Some(b)) => !a.eq_ignore_ascii_case(b),
            (a, b) => a != b || flag.word.accepted() != first.word.accepted(),
        });
    }
    Priority {
        target,
        outcome,
        position,
        occurrences,
        severity,
        confidence: Probability::clamped(confidence),
        weight,
        examples,
        stress,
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
