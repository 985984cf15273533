//! What a transcriber or a recogniser heard.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use phono_rules::{Edit, MAX_PHONES, Pronunciation, Segment};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::frames::Frames;
use super::input::Input;
use crate::error::Error;
use crate::scale::Probability;

/// Printed probabilities are rounded, so they may sum to a little more than 1.
const MAX_MASS: f64 = 1.05;
/// For each hypothesis after the first, a recogniser's best five leave out about this many times their last.
const TAIL: f64 = 1.3;

/// One thing that may have been said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hypothesis {
    /// Its phones.
    pub phones: Pronunciation,
    /// Its share of the hypotheses' probability.
    pub probability: Probability,
}

/// What was heard for a word or a sentence: one transcription, a recogniser's best few, or one
/// with a score for each phone. A word of a [`Sentence`](crate::Sentence) may also hold its part of a
/// recogniser's posteriors.
///
/// A plain [`Pronunciation`] converts into a transcription, which is taken at its word. The rest is
/// believed as far as the recogniser's [`Profile`](crate::Profile) says.
///
/// ```
/// use gradation_models::Heard;
///
/// let heard = Heard::from_probabilities([("th ih n".parse()?, 0.2), ("s ih n".parse()?, 0.6)])?;
/// assert_eq!(heard.best().to_string(), "s ih n");
/// assert!((heard.hypotheses()[0].probability.get() - 0.75).abs() < 1e-12);
/// assert!((heard.doubt() - 0.2).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Heard {
    hypotheses: SmallVec<Hypothesis, 1>,
    mass: Probability,
    confidences: Option<Box<[Probability]>>,
    narrow: bool,
    /// What a list that sums to 1 is reckoned to leave out.
    tail: Probability,
    times: Option<Box<[Range<f64>]>>,
    frames: Option<Box<Frames>>,
}

impl Heard {
    /// The most hypotheses for one word or sentence.
    pub const MAX_HYPOTHESES: usize = 256;
    /// The most phones in all of them together.
    pub const MAX_TOTAL_PHONES: usize = 32_768;

    /// A recogniser's best few. Their probabilities are scaled to sum to 1, and what was missing is
    /// kept as [doubt](Self::doubt). Equal hypotheses are merged, and impossible ones left out.
    ///
    /// # Errors
    /// For a probability outside 0 to 1, a sum of 0 or of more than 1, no hypothesis, or too many.
    pub fn from_probabilities(
        hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
    ) -> Result<Self, Error> {
        let mut hypotheses = collect(hypotheses)?;
        let probabilities = hypotheses.iter().map(|entry| entry.1);
        Error::check_each("probability", "from 0 to 1", probabilities, |p| {
            (0.0..=1.0).contains(&p)
        })?;
        sort(&mut hypotheses);
        let mass: f64 = hypotheses.iter().map(|entry| entry.1).sum();
        if mass <= 0.0 || mass > MAX_MASS {
            return Err(Error::Mass(mass));
        }
        Ok(Self::from_weights(hypotheses, mass).with_tail())
    }

    /// A recogniser's best few with natural-log scores on any base line, higher being better. Only
    /// their differences count, so there is no [doubt](Self::doubt).
    ///
    /// ```
    /// use gradation_models::Heard;
    ///
    /// let heard = Heard::from_log_scores([("s ih n".parse()?, -1204.0), ("th ih n".parse()?, -1204.0 - 3_f64.ln())])?;
    /// assert!((heard.hypotheses()[0].probability.get() - 0.75).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For a score that is NaN or positive infinity, no possible hypothesis, or too many.
    pub fn from_log_scores(
        hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
    ) -> Result<Self, Error> {
        let mut hypotheses = collect(hypotheses)?;
        let scores = || hypotheses.iter().map(|entry| entry.1);
        Error::check_each("log score", "a number below infinity", scores(), |score| {
            score < f64::INFINITY
        })?;
        let best = scores().fold(f64::NEG_INFINITY, f64::max);
        if best == f64::NEG_INFINITY {
            return Err(Error::Mass(0.0));
        }
        hypotheses
            .iter_mut()
            .for_each(|entry| entry.1 = (entry.1 - best).exp());
        Ok(Self::from_weights(hypotheses, 1.0).with_tail())
    }

    /// Phones with a score from 0 to 1 for each: a recogniser's best guess with its confidences, or
    /// the expected phones as a forced aligner or a goodness-of-pronunciation tool scores them. Take the
    /// exponential of a log score.
    ///
    /// A low score for an expected phone is evidence of an error that has no name. A high one for
    /// another phone is evidence of that error. A deletion is as sure as the less sure of its neighbours.
    ///
    /// ```
    /// use gradation_models::{Grader, Heard, Word};
    ///
    /// let ship: phono_rules::Pronunciation = "SH IH1 P".parse()?;
    /// let aligned = Heard::from_confidences(ship.clone(), [0.99, 0.05, 0.97])?;
    /// let error = Grader::english().grade(&Word::new([ship], aligned)?)?.errors[0];
    /// assert_eq!(error.rule().to_string(), "ih → <unk> / sh _ p");
    /// assert!(error.confidence.get() > 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless there is one confidence from 0 to 1 for each phone. Pauses are not phones.
    pub fn from_confidences(
        phones: Pronunciation,
        confidences: impl IntoIterator<Item = f64>,
    ) -> Result<Self, Error> {
        let confidences: Vec<f64> = confidences.into_iter().take(MAX_PHONES + 1).collect();
        Error::limit("heard phones", phones.len(), MAX_PHONES)?;
        Error::length("confidences", phones.len(), confidences.len())?;
        Error::check_each(
            "confidence",
            "from 0 to 1",
            confidences.iter().copied(),
            |p| (0.0..=1.0).contains(&p),
        )?;
        Ok(Self {
            confidences: Some(confidences.into_iter().map(Probability::clamped).collect()),
            ..phones.into()
        })
    }

    /// A list that was scaled to sum to 1 does not say what it leaves out. That is more, the longer the list
    /// is and the likelier its last entry.
    fn with_tail(mut self) -> Self {
        if let [_, .., last] = &self.hypotheses[..]
            && self.doubt() < 1e-3
        {
            let odds = TAIL * (self.hypotheses.len() - 1) as f64 * last.probability.get();
            self.tail = Probability::clamped(odds / (1.0 + odds));
        }
        self
    }

    /// At least one weight must be positive.
    fn from_weights(mut weighted: Vec<(Pronunciation, f64)>, mass: f64) -> Self {
        weighted.retain(|entry| entry.1 > 0.0);
        sort(&mut weighted);
        weighted.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = weighted.iter().map(|entry| entry.1).sum();
        let share = |(phones, weight)| Hypothesis {
            phones,
            probability: Probability::clamped(weight / total),
        };
        Self {
            hypotheses: weighted.into_iter().map(share).collect(),
            mass: Probability::clamped(mass),
            ..Pronunciation::new().into()
        }
    }

    /// Says when each phone was said, in seconds. Words and phones then have times, a sentence has a
    /// fluency, and pauses count when phones are given to words.
    ///
    /// # Errors
    /// Unless there is one hypothesis, and one range for each of its phones, from 0 to a million
    /// seconds and starting in order.
    pub fn with_times(
        mut self,
        seconds: impl IntoIterator<Item = Range<f64>>,
    ) -> Result<Self, Error> {
        let times: Box<[_]> = seconds
            .into_iter()
            .take(self.best().len() + MAX_PHONES)
            .collect();
        Error::length("hypotheses beside times", 1, self.hypotheses.len())?;
        Error::length("times", self.best().len(), times.len())?;
        let mut earliest = 0.0;
        for (index, own) in times.iter().enumerate() {
            let bad = |what, value, expected| {
                Err(Error::Entry {
                    what,
                    index,
                    value,
                    expected,
                })
            };
            if !(std::mem::replace(&mut earliest, own.start)..=1e6).contains(&own.start) {
                return bad(
                    "start",
                    own.start,
                    "from 0, or the start before it, to a million seconds",
                );
            } else if !(own.start..=1e6).contains(&own.end) {
                return bad("end", own.end, "from its start to a million seconds");
            }
        }
        let phones = &mut self.hypotheses[0].phones;
        *phones = std::mem::take(phones).with_pauses(&times);
        self.times = Some(times);
        Ok(self)
    }

    /// Says that this is as narrow a transcription as the accepted pronunciations are.
    ///
    /// A word whose pronunciations show phonetic detail, such as aspiration, is then
    /// graded as [narrow](crate::Word::narrow). Against a broad one, no detail can be wrong.
    #[must_use]
    pub fn narrow(self) -> Self {
        Self {
            narrow: true,
            ..self
        }
    }

    pub(crate) fn is_narrow(&self) -> bool {
        self.narrow
    }

    /// The most probable phones.
    #[inline]
    pub fn best(&self) -> &Pronunciation {
        &self.hypotheses[0].phones
    }

    /// The hypotheses, most probable first. There is at least one, and their probabilities sum to 1.
    #[inline]
    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    /// The probability that the recogniser kept for none of the hypotheses.
    #[inline]
    pub fn doubt(&self) -> f64 {
        1.0 - self.mass.get()
    }

    /// The confidence in each phone, where that is what was given.
    #[inline]
    pub fn confidences(&self) -> Option<&[Probability]> {
        self.confidences.as_deref()
    }

    /// When each phone was said, where that is known.
    #[inline]
    pub fn times(&self) -> Option<&[Range<f64>]> {
        self.times.as_deref()
    }

    /// From the start of the first phone to the end of the last.
    pub fn seconds(&self) -> Option<Range<f64>> {
        let times = self.times()?;
        Some(times.first()?.start..times.iter().map(|own| own.end).fold(0.0, f64::max))
    }

    /// The kind of a recogniser's output that this is; `None` for plain phones.
    #[inline]
    pub fn input(&self) -> Option<Input> {
        if self.frames.is_some() {
            Some(Input::Posteriors)
        } else if self.confidences.is_some() {
            Some(Input::Scores)
        } else {
            (self.hypotheses.len() > 1 || self.unlisted() > 0.0).then_some(Input::Hypotheses)
        }
    }

    /// Feeds `hasher` all that a fit could learn from.
    pub(crate) fn hash_evidence(&self, hasher: &mut impl Hasher) {
        self.hypotheses
            .iter()
            .for_each(|own| own.phones.hash(hasher));
        let probabilities = self.hypotheses.iter().map(|own| &own.probability);
        let scores = probabilities
            .chain(self.confidences().unwrap_or_default())
            .map(|own| own.get());
        let odds = self
            .frames
            .iter()
            .flat_map(|own| &own.slots)
            .map(|slot| slot.log_odds.into());
        let times = self.times().into_iter().flatten().map(|own| own.end);
        scores
            .chain(odds)
            .chain(times)
            .chain([self.doubt()])
            .for_each(|own| own.to_bits().hash(hasher));
    }

    /// How long the word lasts: in a forced alignment to its posteriors, or else by its times, or else 0.
    pub(crate) fn duration(&self) -> f64 {
        let timed = || self.seconds().map_or(0.0, |own| own.end - own.start);
        self.frames()
            .map_or_else(timed, |frames| frames.forced_seconds.into())
    }

    /// From posteriors, how undecided the recogniser is about the whole recording; 0 if it is sure of all.
    pub(crate) fn undecided(&self) -> Option<f64> {
        self.frames().map(|frames| frames.undecided.into())
    }

    /// The probability of what is not among the hypotheses, whether or not the recogniser stated it.
    #[inline]
    pub(crate) fn unlisted(&self) -> f64 {
        self.doubt().max(self.tail.get())
    }

    #[inline]
    pub(super) fn frames(&self) -> Option<&Frames> {
        self.frames.as_deref()
    }

    pub(super) fn into_best(mut self) -> Pronunciation {
        self.hypotheses.swap_remove(0).phones
    }

    /// The confidence in the phone that an edit puts in, or for a deletion in those beside it.
    pub(crate) fn confidence_in(&self, edit: Edit) -> f64 {
        let (confidences, span) = (self.confidences().unwrap_or_default(), edit.heard_span());
        let beside = span.start.saturating_sub(1)..confidences.len().min(span.start + 1);
        let phones = confidences.get(if span.is_empty() { beside } else { span });
        phones
            .into_iter()
            .flatten()
            .map(|own| own.get())
            .fold(1.0, f64::min)
    }

    /// One of a sentence's `words`, which is `span` of its only hypothesis.
    pub(super) fn part(&self, span: Range<usize>, words: usize, frames: Option<Frames>) -> Self {
        Self {
            confidences: self.confidences().map(|all| all[span.clone()].into()),
            times: self.times().map(|all| all[span.clone()].into()),
            frames: frames.map(Box::new),
            ..self.of_word(Pronunciation::from(&self.best()[span]).into(), words)
        }
    }

    /// One of a sentence's `words`, from its phones in each hypothesis.
    pub(super) fn pooled<'a>(&self, phones: impl Fn(usize) -> &'a [Segment], words: usize) -> Self {
        let readings = self.hypotheses.iter().enumerate();
        let readings = readings.map(|(number, own)| (phones(number).into(), own.probability.get()));
        self.of_word(Self::from_weights(readings.collect(), 1.0), words)
    }

    /// The recogniser's doubt about a sentence is shared equally among its words.
    fn of_word(&self, word: Self, words: usize) -> Self {
        let share = |sure: f64| sure.powf(1.0 / words as f64);
        Self {
            mass: Probability::clamped(share(self.mass.get())),
            narrow: self.narrow,
            tail: Probability::clamped(1.0 - share(1.0 - self.tail.get())),
            ..word
        }
    }

    #[inline]
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let lengths = || {
            self.hypotheses
                .iter()
                .map(|hypothesis| hypothesis.phones.len())
        };
        Error::limit("heard phones", lengths().max().unwrap_or(0), MAX_PHONES)?;
        Error::limit(
            "phones in all the hypotheses",
            lengths().sum(),
            Self::MAX_TOTAL_PHONES,
        )
    }
}

/// Sorted, so that sums do not depend on the order in which the hypotheses came.
fn sort(hypotheses: &mut [(Pronunciation, f64)]) {
    hypotheses.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
}

fn collect(
    hypotheses: impl IntoIterator<Item = (Pronunciation, f64)>,
) -> Result<Vec<(Pronunciation, f64)>, Error> {
    let hypotheses: Vec<_> = hypotheses.into_iter().collect();
    Error::limit("hypotheses", hypotheses.len(), Heard::MAX_HYPOTHESES)?;
    if hypotheses.is_empty() {
        Err(Error::Empty("hypothesis"))
    } else {
        Ok(hypotheses)
    }
}

impl From<Pronunciation> for Heard {
    #[inline]
    fn from(phones: Pronunciation) -> Self {
        let certain = Hypothesis {
            phones,
            probability: Probability::CERTAIN,
        };
        Self {
            hypotheses: SmallVec::from([certain]),
            mass: Probability::CERTAIN,
            confidences: None,
            narrow: false,
            tail: Probability::ZERO,
            times: None,
            frames: None,
        }
    }
}

impl From<&Pronunciation> for Heard {
    fn from(phones: &Pronunciation) -> Self {
        phones.clone().into()
    }
}

#[derive(Deserialize)]
struct Stored {
    hypotheses: SmallVec<Hypothesis, 1>,
    mass: Probability,
    confidences: Option<Box<[Probability]>>,
    #[serde(default)]
    narrow: bool,
    #[serde(default)]
    tail: Option<Probability>,
    #[serde(default)]
    times: Option<Vec<Range<f64>>>,
    #[serde(default)]
    frames: Option<Box<Frames>>,
}

impl TryFrom<Stored> for Heard {
    type Error = Error;

    fn try_from(
        Stored {
            hypotheses,
            mass,
            confidences,
            narrow,
            tail,
            times,
            frames,
        }: Stored,
    ) -> Result<Self, Error> {
        Error::limit("hypotheses", hypotheses.len(), Self::MAX_HYPOTHESES)?;
        let total: f64 = hypotheses
            .iter()
            .map(|hypothesis| hypothesis.probability.get())
            .sum();
        if (total - 1.0).abs() > 1e-6
            || !hypotheses.is_sorted_by(|a, b| a.probability >= b.probability)
        {
            return Err(Error::Damaged(
                "the hypotheses must be in order, and their probabilities sum to 1".into(),
            ));
        }
        if let Some(confidences) = &confidences {
            Error::length("hypotheses beside confidences", 1, hypotheses.len())?;
            Error::length("confidences", hypotheses[0].phones.len(), confidences.len())?;
        }
        let heard = Self {
            hypotheses,
            mass,
            confidences,
            narrow,
            tail: tail.unwrap_or(Probability::ZERO),
            times: None,
            frames,
        };
        match times {
            Some(times) => heard.with_times(times),
            None => Ok(heard),
        }
    }
}
