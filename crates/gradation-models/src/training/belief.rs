//! Fitting belief to ratings: which of a recogniser's errors listeners bear out. Severities stay as they are.
//!
//! The well-rated words give the recogniser's profile. With few words, the weights of the signs are then
//! refitted. With many, trees learn how listeners score each phone, for each level of context, and
//! their held-out answers are scaled into beliefs that give the words' ratings.

mod stages;

use nalgebra::DVector;
use smallvec::SmallVec;

use super::example::Example;
use super::fit::Training;
use super::folds::folds_of;
use super::minimise::{Effort, minimise};
use super::params::GraderParams;
use super::profile::{self, count, input_of};
use super::{direction, validation};
use crate::belief::profile::Profile;
use crate::belief::signs::Signs;
use crate::error::Error;
use crate::evidence::{Place, Slot};
use crate::grading::context::{Context, ContextLevel, Tally};
use crate::grading::expected::{Doubtful, Reported, Stakes};
use crate::grading::grader::{Parts, covariates};
use crate::grading::predictor::contexts;
use crate::parallel;
use crate::scale::Probability;
use crate::severity::link::{self, COVARIATES, Target};

/// Trees need this many words.
const ENOUGH_FOR_TREES: usize = 1500;
/// The most words that are learnt from. More, spread over the speakers, would only take longer.
const MOST_WORDS: usize = 100_000;
/// A word is well said up to this score, or if it is among this share of the best.
const WELL_SAID: f64 = 1.25;
const BEST_SHARE: f64 = 0.3;
/// How strongly a parameter is held to where it starts, in ratings.
const RIDGE: f64 = 30.0;
/// What the rating of a phone counts for, beside a word's at one cut.
const PHONE_WEIGHT: f64 = 0.25;

const EFFORT: Effort = Effort {
    steps: 100,
    gain: 1e-6,
};

struct Row<'a> {
    example: &'a Example,
    fold: usize,
    word: Doubtful,
    signs: Vec<Signs>,
    target: Target,
    /// The share of the scale that listeners take off each slot, where they rated its phone.
    losses: Vec<Option<f64>>,
    /// The number of errors in the best hypothesis.
    errors: usize,
}

/// `examples` are in order.
pub(super) fn fit(
    mut parts: Parts,
    params: &GraderParams,
    examples: &[&Example],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Parts, Error> {
    let input = input_of(examples.iter().map(|example| example.word()))?;
    // Whole utterances are kept, since their words are each other's context.
    let utterances = examples.chunk_by(|a, b| {
        a.word().utterance().is_some() && a.word().utterance() == b.word().utterance()
    });
    let examples = Vec::from_iter(
        utterances
            .step_by(examples.len().div_ceil(MOST_WORDS))
            .flatten()
            .copied(),
    );
    let report = |example: &&Example| {
        Reported::new(example.word(), input, &parts.comparer, parts.hears_stress()).ok()
    };
    let assessed = examples.iter().zip(parallel::map(&examples, report));
    let (examples, reported): (Vec<&Example>, Vec<_>) = assessed
        .filter_map(|(&example, own)| Some((example, (example.word(), own?))))
        .unzip();
    let words = Vec::from_iter(examples.iter().map(|example| example.word()));
    let fold_of = folds_of(&words, profile::FOLDS).ok_or(Error::NoExamples)?;

    let mut scores = Vec::from_iter(examples.iter().map(|example| example.score()));
    scores.sort_unstable_by(f64::total_cmp);
    let well_said = WELL_SAID.max(scores[(BEST_SHARE * scores.len() as f64) as usize]);
    let known = parts
        .recogniser
        .profile
        .clone()
        .filter(|own| own.fits(words[0].heard()));
    let (held_out, all) = count(input, &reported, &fold_of, |row| {
        examples[row].score() <= well_said
    });
    let with_trees = params.grows_trees && examples.len() >= ENOUGH_FOR_TREES;
    // Too few words for new trees only rescale earlier ones, which keep the profile that they grew with.
    let earlier = parts
        .recogniser
        .fitted(input)
        .filter(|_| !with_trees)
        .cloned();
    let enough = Profile::MIN_WORDS.max(known.as_ref().map_or(0, Profile::words) / 2);
    let has_own = earlier.is_none() && known != Some(Profile::typical()) && all.words >= enough;
    let placed = Vec::from_iter(examples.iter().zip(reported).zip(fold_of));
    let mut rows = parallel::map_owned(placed, |((&example, (_, reported)), fold)| {
        let profile = if has_own {
            held_out.get(fold)
        } else {
            known.as_ref()
        };
        Row::new(
            &parts,
            example,
            reported,
            profile,
            fold,
            with_trees || earlier.is_some(),
        )
    });
    direction::check(rows.iter().map(|row| (row.errors, row.example)))?;
    if scores.first() == scores.last() {
        return Err(Error::Empty("word that is rated otherwise than the rest"));
    }
    progress(1, 4);

    // The trees' answers are held out. So few weights are fitted besides that they need not be.
    let mut correlations = [None; 3];
    let alone;
    if let Some(mut fitted) = earlier {
        alone = stages::rescale(&rows, &parts, &mut fitted);
        parts.recogniser.fitted = Some(fitted);
    } else if with_trees {
        let fitted;
        (fitted, correlations, alone) =
            stages::fit(&mut rows, input, &parts, &mut |done| progress(1 + done, 4));
        parts.recogniser.fitted = Some(fitted);
    } else {
        let is_profiled = has_own || known.is_some_and(|own| own.words() > 0);
        let weights = &mut parts.recogniser.weights[input as usize][usize::from(is_profiled)];
        (*weights, alone) = fit_weights(&rows, *weights, parts.typical);
    }
    let score = |tally: &Tally| tally.score().unwrap_or(1.0);
    let scored = rows
        .iter()
        .map(|row| row.example)
        .zip(alone.iter().map(score));
    validation::check(&Vec::from_iter(scored), params.adapted())?;
    if has_own {
        parts.recogniser.profile = Some(Profile(Some(all.into())));
    }
    parts.training = Training {
        words: rows.len(),
        mispronounced: rows.iter().filter(|row| row.errors > 0).count(),
        with_hypotheses: words
            .iter()
            .filter(|word| word.heard().hypotheses().len() > 1)
            .count(),
        speakers: words
            .chunk_by(|a, b| a.speaker() == b.speaker())
            .filter(|own| own[0].speaker().is_some())
            .count(),
        held_out: correlations,
        recogniser: Some(input),
        ..parts.training
    };
    progress(4, 4);
    Ok(parts)
}

impl<'a> Row<'a> {
    fn new(
        parts: &Parts,
        example: &'a Example,
        reported: Reported,
        profile: Option<&Profile>,
        fold: usize,
        with_features: bool,
    ) -> Self {
        let signs = reported.signs(example.word(), profile);
        let errors = reported
            .findings
            .errors
            .iter()
            .filter(|error| error.is_best)
            .count();
        let phones = reported.findings.placement.heard_indices().count();
        let word = Doubtful::new(parts, example.word(), reported, profile, with_features);
        let rated = example
            .phone_scores()
            .filter(|own| own.len() == phones)
            .unwrap_or_default();
        let loss = |slot: &Slot| {
            Some(
                (rated
                    .get(slot.index)
                    .filter(|_| slot.place == Place::Phone)?
                    - 1.0)
                    / 3.0,
            )
        };
        Self {
            example,
            fold,
            losses: word.slots.iter().map(loss).collect(),
            word,
            signs,
            target: Target::of(example.ratings()),
            errors,
        }
    }

    /// The cross-entropy of the word's ratings at the three cuts, plus the squared error of its score.
    fn loss(&self, log_odds: &[f64]) -> f64 {
        let (above, target) = (self.word.above(log_odds), &self.target);
        let gap = above.iter().sum::<f64>() - target.above.iter().sum::<f64>() / target.weight;
        let entropy: f64 = (0..3)
            .map(|k| cross_entropy(above[k], target.above[k] / target.weight))
            .sum();
        target.weight * (entropy + gap * gap)
    }

    /// The same for the ratings of its phones.
    fn phone_loss(&self, log_odds: &[f64]) -> f64 {
        let one = |((stakes, &own), rated): ((&Stakes, &f64), &Option<f64>)| {
            let (rated, predicted) = ((*rated)?, (link::score(stakes.raised(own)) - 1.0) / 3.0);
            Some(cross_entropy(predicted, rated) + 6.0 * (predicted - rated).powi(2))
        };
        PHONE_WEIGHT
            * self.target.weight
            * self
                .word
                .stakes
                .iter()
                .zip(log_odds)
                .zip(&self.losses)
                .filter_map(one)
                .sum::<f64>()
    }
}

fn cross_entropy(predicted: f64, rated: f64) -> f64 {
    let predicted = predicted.clamp(1e-9, 1.0 - 1e-9);
    -rated * predicted.ln() - (1.0 - rated) * (1.0 - predicted).ln()
}

/// The few parameters that minimise the rows' summed `loss`, with a pull towards `prior`.
fn least<const N: usize>(
    rows: &[Row],
    prior: [f64; N],
    loss: impl Fn(usize, &[f64; N]) -> f64 + Sync,
) -> [f64; N] {
    const STEP: f64 = 1e-6;
    // In batches, so that the sum is the same on any number of threads.
    let batches = Vec::from_iter((0..rows.len()).step_by(1024));
    let total = |at: [f64; N]| {
        let batch = |&first: &usize| {
            (first..rows.len().min(first + 1024))
                .map(|row| loss(row, &at))
                .sum::<f64>()
        };
        let pull: f64 = at
            .iter()
            .zip(prior)
            .map(|(own, prior)| (own - prior).powi(2))
            .sum();
        parallel::map(&batches, batch).iter().sum::<f64>() + 0.5 * RIDGE * pull
    };
    let mut point = DVector::from_column_slice(&prior);
    let reach = DVector::from_element(N, 1.0 / (RIDGE + 0.5 * rows.len() as f64));
    minimise(&mut point, &reach, EFFORT, |point, gradient| {
        let value = total(std::array::from_fn(|k| point[k]));
        for (moved, slope) in gradient.iter_mut().enumerate() {
            *slope = (total(std::array::from_fn(|k| {
                point[k] + if k == moved { STEP } else { 0.0 }
            })) - value)
                / STEP;
        }
        value
    });
    let doubt = 1.0 - validation::trust(rows.len());
    std::array::from_fn(|k| (point[k] + doubt * (prior[k] - point[k])).clamp(-100.0, 100.0))
}

/// The weights of a word's own signs, and then that of each level of context; and each row's tally
/// without context.
fn fit_weights(rows: &[Row], prior: Signs, typical: [Probability; 2]) -> (Signs, Vec<Tally>) {
    let log_odds = |row: &Row, weights: Signs, context: Signs| {
        let shift = context.weigh(weights);
        let moved =
            |(own, signs): (&f64, &Signs)| own + signs.weigh(weights) - signs.weigh(prior) + shift;
        SmallVec::<f64, 16>::from_iter(row.word.log_odds.iter().zip(&row.signs).map(moved))
    };
    let loss = |row: &Row, weights, context| {
        let log_odds = log_odds(row, weights, context);
        row.loss(&log_odds) + row.phone_loss(&log_odds)
    };
    let own = |at| Signs::from_array(at).monotone();
    let mut weights = own(least(rows, prior.to_array(), |row, &at| {
        loss(&rows[row], own(at), Signs::default())
    }));

    let alone = Vec::from_iter(
        rows.iter()
            .map(|row| row.word.tally_at(&log_odds(row, weights, Signs::default()))),
    );
    if let Some(contexts) = covariates_at(rows, &alone, ContextLevel::Utterance, typical) {
        let loss = |row: usize, &[utterance]: &[f64; 1]| {
            loss(
                &rows[row],
                Signs {
                    utterance,
                    ..weights
                },
                Signs::of_context(&contexts[row]),
            )
        };
        [weights.utterance] = least(rows, [prior.utterance], loss);
    }
    if let Some(contexts) = covariates_at(rows, &alone, ContextLevel::Speaker, typical) {
        let loss = |row: usize, &[history]: &[f64; 1]| {
            loss(
                &rows[row],
                Signs { history, ..weights },
                Signs::of_context(&contexts[row]),
            )
        };
        [weights.history] = least(rows, [prior.history], loss);
    }
    (weights, alone)
}

/// Each row's covariates at a level of context, if most have that. `alone` are their tallies.
fn covariates_at(
    rows: &[Row],
    alone: &[Tally],
    level: ContextLevel,
    typical: [Probability; 2],
) -> Option<Vec<[f64; COVARIATES]>> {
    let words = Vec::from_iter(rows.iter().map(|row| row.example.word()));
    let contexts = match level {
        ContextLevel::Word => vec![Context::NONE; rows.len()],
        _ => contexts(&words, alone, level),
    };
    let has_level = 2 * contexts
        .iter()
        .filter(|context| context.level() == level)
        .count()
        > rows.len();
    has_level.then(|| {
        contexts
            .iter()
            .map(|context| covariates([0.0; 2], context, typical))
            .collect()
    })
}
