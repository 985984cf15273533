//! Fitting a recogniser's profile to well-said speech.

use std::sync::Arc;

use super::folds::folds_of;
use super::order::in_order;
use crate::belief::profile::{Habits, Profile};
use crate::error::Error;
use crate::evidence::{Input, Word};
use crate::feedback::Feedback;
use crate::grading::context::Context;
use crate::grading::expected::{Doubtful, Reported};
use crate::grading::grader::{Grader, Parts};
use crate::parallel;
use crate::scale::Probability;

/// Each word is judged by the habits of the others, which are counted this many times over.
pub(super) const FOLDS: usize = 8;
/// The share of well-said words that may be flagged.
const FALSE_ALARMS: f64 = 0.025;
/// The errors for each well-said phone of the recogniser that the typical profile stands for.
const TYPICAL_RATE: f64 = 0.13;
/// No recogniser of any use gets more of well-said speech wrong.
const MOST_ERRORS: f64 = 0.6;
/// However clean a recogniser is, the log odds of its errors rise by no more than this.
const MOST_TRUST: f64 = 3.0;
/// The caution is found on about this many words, by halving the range up to its most.
const SAMPLE: usize = 20_000;
const MOST_CAUTION: f64 = 16.0;
const HALVINGS: usize = 9;

impl Profile {
    /// The fewest words to fit on. A few hundred are better.
    pub const MIN_WORDS: usize = 100;

    /// Learns how a recogniser errs, from its output for words that were well said. It needs no ratings.
    ///
    /// It counts the errors that the recogniser invents at each phone, in as narrow a context as the
    /// words bear out. A recogniser that errs less than the typical one is believed more. If `feedback`
    /// would flag over 2.5 % of the words under `grader`, when they are held out of those counts, belief is
    /// lowered until it does not. Give each word's speaker where you
    /// know it, and speakers like your learners if you can. The order of the words makes no difference.
    ///
    /// # Errors
    /// With fewer than [`Self::MIN_WORDS`] that can be assessed, with different kinds of [`Input`], or if
    /// over 60 % of their phones are wrong.
    pub fn fit<'a>(
        words: impl IntoIterator<Item = &'a Word>,
        grader: &Grader,
        feedback: &Feedback,
    ) -> Result<Self, Error> {
        let words = in_order(words.into_iter().collect(), |word| (*word, Vec::new()))?;
        let input = input_of(words.iter().copied())?;
        let report = |word| Reported::new(word, input, &grader.0.comparer, grader.0.hears_stress());
        let rows = parallel::map(&words, |&word| Some((word, report(word).ok()?)));
        let rows = Vec::from_iter(rows.into_iter().flatten());
        if rows.len() < Self::MIN_WORDS {
            return Err(Error::TooFewWords {
                words: rows.len(),
                least: Self::MIN_WORDS,
            });
        }
        let fold_of =
            folds_of(&Vec::from_iter(rows.iter().map(|row| row.0)), FOLDS).unwrap_or_default();
        let (held_out, mut all) = count(input, &rows, &fold_of, |_| true);

        if all.error_rate(false) > MOST_ERRORS {
            return Err(Error::NotWellSaid(all.error_rate(false)));
        }

        // Stages that ratings gave have their own caution, so this is for the signs alone.
        let mut parts = Parts::clone(&grader.0);
        parts.recogniser.fitted = None;
        let sample = rows
            .iter()
            .zip(&fold_of)
            .step_by(rows.len().div_ceil(SAMPLE));
        let weigh = |((word, reported), &fold): (&(&'a Word, Reported), &usize)| {
            (
                *word,
                Doubtful::new(&parts, word, reported.clone(), Some(&held_out[fold]), false),
            )
        };
        let sample = Vec::from_iter(sample.map(weigh));
        let flagged = |caution: f64| {
            let flags = parallel::map(&sample, |(word, own)| {
                feedback.flags(word, &own.lowered(caution).predict(&parts, &Context::NONE))
            });
            flags.into_iter().filter(|&own| own).count() as f64 / sample.len() as f64
        };
        // One standard error is left in hand, since other speakers will differ.
        let allowed = FALSE_ALARMS - (FALSE_ALARMS / sample.len() as f64).sqrt();
        // An error says less, in proportion, the more of them the recogniser invents.
        all.caution = (all.error_rate(false) / TYPICAL_RATE).ln().max(-MOST_TRUST);
        if flagged(all.caution) > allowed {
            let halve = |[low, high]: [f64; 2], _| match low.midpoint(high) {
                middle if flagged(middle) <= allowed => [low, middle],
                middle => [middle, high],
            };
            all.caution = (0..HALVINGS).fold([all.caution, MOST_CAUTION], halve)[1];
        }
        all.flagged = Some(Probability::clamped(flagged(all.caution)));
        Ok(Self(Some(Arc::new(all))))
    }
}

/// The one kind of output that the words are. Among hypotheses, plain phones are a sure one.
pub(super) fn input_of<'a>(words: impl Iterator<Item = &'a Word>) -> Result<Input, Error> {
    let mut inputs = words.map(|word| word.heard().input().unwrap_or(Input::OneBest));
    let first = inputs.next().unwrap_or(Input::OneBest);
    inputs.try_fold(first, |all, own| match all.is_like(own) {
        true => Ok(if own == Input::OneBest { all } else { own }),
        false => Err(Error::MixedInput(all, own)),
    })
}

/// The habits of the rows that `is_well_said`: without each fold, and over all.
pub(super) fn count(
    input: Input,
    rows: &[(&Word, Reported)],
    fold_of: &[usize],
    is_well_said: impl Fn(usize) -> bool + Sync,
) -> (Vec<Profile>, Habits) {
    let without = |fold: usize| {
        let kept = rows
            .iter()
            .enumerate()
            .filter(|own| fold_of.get(own.0) != Some(&fold) && is_well_said(own.0));
        Habits::of(
            input,
            kept.map(|(_, (word, own))| (*word, &own.findings, &own.slots[..])),
        )
    };
    let folds = Vec::from_iter(0..fold_of.iter().max().map_or(0, |most| most + 1));
    (
        parallel::map(&folds, |&fold| Profile(Some(without(fold).into()))),
        without(usize::MAX),
    )
}
