//! What to practise first.

pub(crate) mod change;
mod contrast;
mod exercises;
mod habit;
mod highlight;
mod key_words;
mod other_word;
mod priority;
mod stress;
mod tolerance;
mod word_list;
mod wording;

use std::cmp::Ordering;

use phono_rules::Lexicon;
use rustc_hash::FxHashMap;

pub use change::SilentLetters;
use change::{Change, Setting};
pub use contrast::Contrast;
pub use exercises::{Exercise, Exercises, MinimalPair, PracticeWord};
pub(crate) use habit::USUAL_RATE;
pub use highlight::Highlight;
pub use key_words::key_word;
pub use priority::{Occurrence, Position, Priority};
pub use stress::StressAdvice;
use tolerance::Tolerance;

use crate::error::Error;
use crate::evidence::Word;
use crate::grading::prediction::{GradedError, Prediction};
use crate::scale::{Grade, Probability};

/// An error that makes another word ranks as if it were at least this severe, since the listener is misled.
const MISLEADING: f64 = 2.5;

/// A doubtful word's score averages over its being right, so it may fall this far short of the tolerance.
/// That was chosen on speechocean762's training speakers, to flag about 2 % of perfect words.
const MILDER_ON_AVERAGE: f64 = 0.2;

/// The words that a priority quotes.
const EXAMPLES: usize = 3;

/// Chooses the few errors that a learner should work on.
///
/// It leaves out errors that listeners tolerate and errors that the recogniser is unsure of. It
/// never flags a word of grade 1, or an error with a [`Mitigation`](crate::Mitigation). With a lexicon
/// it keeps a sure error that makes another word, and names that word. That holds however mild the
/// error is, unless [the predictor's own tolerance](Prediction::tolerance) has allowed for it.
///
/// A recogniser's error is sure enough if it is [believed](GradedError::belief), or if it is the likeliest
/// in a word that is probably faulty and scores badly. One that makes another word needs less belief.
/// Among priorities, a doubtful error counts once it recurs more often than chance explains.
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
/// assert!(priorities[0].to_string().starts_with("the vowel of “sit” said as the vowel of “see”: make it shorter"));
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
    /// are [the predictor's own](Prediction::tolerance) or else 1.5, and 3.5.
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
    /// file of all CMUdict, whose many surnames match almost any slip. With any lexicon, a word is
    /// [named](Occurrence::sounds_like) only if it is everyday English and inoffensive.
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
    /// `unsure` is for a recogniser's errors that have no [belief](GradedError::belief). The mild ones
    /// are mostly its own. So as such an error's confidence falls from 1 to 0.9, the score that its word
    /// needs rises to `unsure`; or a quarter of the way there, if the score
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

    pub(crate) fn flags(&self, word: &Word, prediction: &Prediction) -> bool {
        self.select(word, prediction).next().is_some()
    }

    fn tolerance(&self, prediction: &Prediction) -> Tolerance {
        self.tolerance.unwrap_or_else(|| Tolerance::of(prediction))
    }

    fn misleads(&self, word: &Word, error: &GradedError) -> bool {
        self.lexicon
            .is_some_and(|lexicon| other_word::misleads(lexicon, word, error))
    }

    /// The severity by which an error ranks.
    fn rank(&self, word: &Word, error: &GradedError) -> f64 {
        match error.severity < MISLEADING && self.misleads(word, error) {
            true => MISLEADING,
            false => error.severity.clamp(1.0, 4.0),
        }
    }

    /// What an error weighs if it is real: nothing, if listeners would let it pass.
    pub(crate) fn stake(&self, word: &Word, prediction: &Prediction, error: &GradedError) -> f64 {
        let matters = error.severity >= self.tolerance(prediction).certain
            || self
                .select(word, prediction)
                .any(|own| std::ptr::eq(own, error));
        if matters {
            self.rank(word, error) - 1.0
        } else {
            0.0
        }
    }

    fn select<'p>(
        &self,
        word: &Word,
        prediction: &'p Prediction,
    ) -> impl Iterator<Item = &'p GradedError> {
        let is_faulted = !word.heard().best().is_empty() && prediction.grade > Grade::Correct;
        let (tolerance, least) = (self.tolerance(prediction), self.confidence.get());
        let errors = || {
            prediction
                .errors
                .iter()
                .filter(move |error| is_faulted && error.mitigation.is_none())
        };
        let are_all_mild = prediction
            .errors
            .iter()
            .all(|error| error.severity < tolerance.certain);
        let has_rivals = word.heard().hypotheses().len() > 1 || prediction.is_believed();
        let is_faulty = prediction.is_believed()
            && prediction.score >= tolerance.certain - MILDER_ON_AVERAGE
            && prediction.mispronounced.get() >= least;
        let stake = |error: &&GradedError| error.confidence.get() * (error.severity - 1.0);
        let worst = errors()
            .filter(|_| is_faulty)
            .reduce(|a, b| if stake(&b) > stake(&a) { b } else { a });
        errors().filter(move |&error| {
            let wrong = match has_rivals {
                true => pooled(error, &prediction.errors),
                false => Some(error.confidence.get()),
            };
            let is_severe = error.severity >= tolerance.certain;
            let misleads =
                || tolerance.keeps_if_misleading(word, error, least) && self.misleads(word, error);
            match (wrong, error.belief) {
                (None, _) => false,
                (_, Some(belief)) => {
                    is_severe && belief.get() >= least || worst == Some(error) || misleads()
                }
                (Some(wrong), None) => {
                    let is_enough = (is_severe || are_all_mild && wrong >= 1.0)
                        && prediction.score >= tolerance.least_score(word, prediction, wrong);
                    wrong >= least && (is_enough || misleads())
                }
            }
        })
    }

    /// The few things to practise first, from an utterance or from a whole history, most urgent
    /// first. The order of the words makes no difference.
    ///
    /// A word that was [misread](Prediction::is_misread) gives no sound to practise, and nor does a
    /// sentence that was no [attempt](crate::Summary::on_prompt) at its prompt.
    pub fn priorities<'w>(
        &self,
        graded: impl IntoIterator<Item = (&'w Word, &'w Prediction)>,
    ) -> Vec<Priority> {
        let mut groups: FxHashMap<Option<Change>, Vec<Flag>> = FxHashMap::default();
        let mut add = |word: &'w Word, error: &'w GradedError, confidence: f64| {
            let flag = Flag {
                word,
                error,
                other: None,
                confidence,
                weight: confidence * (self.rank(word, error) - 1.0),
            };
            groups
                .entry(error.stress.is_none().then(|| Change::of(word, error)))
                .or_default()
                .push(flag);
        };
        let mut believed = Vec::new();
        for (word, prediction) in graded
            .into_iter()
            .filter(|(word, own)| own.is_attempt(word))
        {
            believed.extend(prediction.is_believed().then_some((word, prediction)));
            self.select(word, prediction)
                .for_each(|error| add(word, error, error.confidence.get()));
        }
        for (word, prediction, error, confidence) in habit::confidences(&believed) {
            let is_habit =
                confidence >= self.confidence.get() && confidence > error.confidence.get();
            let is_severe =
                error.mitigation.is_none() && error.severity >= self.tolerance(prediction).certain;
            if is_habit
                && is_severe
                && self
                    .select(word, prediction)
                    .all(|own| !std::ptr::eq(own, error))
            {
                add(word, error, confidence);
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
                    flag.other = self
                        .lexicon
                        .and_then(|own| other_word::name(own, flag.word, flag.error));
                }
                summarise(weight, flags)
            })
            .collect()
    }
}

/// One occurrence of an error that is worth pointing out.
#[derive(Clone, Copy)]
struct Flag<'w> {
    word: &'w Word,
    error: &'w GradedError,
    /// The word that it makes. That is looked up only for the groups that become priorities.
    other: Option<&'w str>,
    confidence: f64,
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
                (flag.word.utterance(), flag.word.position()),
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
    if error.rule().target().is_none() && error.belief.is_none() {
        return Some(error.confidence.get());
    }
    let place = |error: &GradedError| {
        (
            error.accepted,
            error.edit.canonical_span(),
            error.stress.is_some(),
            // Sounds that are added in turn have beliefs of their own.
            error.belief,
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

fn summarise(weight: f64, mut flags: Vec<Flag>) -> Priority {
    let best = flags
        .iter()
        .min_by(|a, b| a.cmp_as_example(b))
        .unwrap_or(&flags[0]);
    let (change, silent) = (
        Change::of(best.word, best.error),
        SilentLetters::of(best.word, best.error),
    );
    let stress = StressAdvice::of(best.word, best.error);
    let mean = |value: fn(&Flag) -> f64| sum(flags.iter().map(value)) / flags.len() as f64;
    let (severity, confidence) = (
        mean(|flag| flag.error.severity),
        mean(|flag| flag.confidence),
    );
    let position = Some(Position::of(flags[0].error.rule())).filter(|&first| {
        stress.is_none()
            && flags
                .iter()
                .all(|flag| Position::of(flag.error.rule()) == first)
    });

    let mut settings = Vec::from_iter(flags.iter().map(|flag| Setting::of(flag.word, flag.error)));
    settings.sort_unstable();
    let commonest = settings.chunk_by(Setting::eq).max_by_key(|run| run.len());
    let contrasts = match (&stress, commonest) {
        (None, Some(run)) => Contrast::to_teach(change, run[0]),
        _ => Vec::new(),
    };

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
        target: change.target,
        outcome: change.outcome,
        position,
        occurrences,
        severity,
        confidence: Probability::clamped(confidence),
        weight,
        examples,
        stress,
        contrasts,
        silent,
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
