//! The expected grade of a word whose errors are in doubt.
//!
//! Each slot is right, accented or wrong, by its belief. If it is not right, it raises a listener's
//! grade as far as that error would by itself. The word gets the highest grade that any slot raises it to.

use phono_rules::Comparer;

use super::context::{Context, Tally};
use super::grader::{Parts, covariates};
use super::prediction::{GradedError, LISTED, Prediction};
use crate::belief::profile::Profile;
use crate::belief::signs::{Signs, offset, signs};
use crate::belief::stage::{self, Features};
use crate::error::Abstention;
use crate::evidence::{
    Delivery, Finding, Findings, Input, Mitigation, Place, Placement, Slot, Word, slots,
};
use crate::scale::Probability;
use crate::scale::logistic;
use crate::severity::link;

/// The log odds that a phone is outright wrong are this much less than that it is at least accented.
const WRONG: f64 = 1.0;

/// The probabilities that a listener gives more than grade 1, 2 and 3.
pub(crate) type Above = [f64; 3];

/// What a slot would do to a word that is otherwise right: for each grade, the share of the listeners
/// who would have kept to it and now go above it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stakes {
    accented: Above,
    wrong: Above,
}

impl Stakes {
    /// Those of each slot, given the burden of each error and of an accented phone, and the word's
    /// probabilities for a burden. Native variants count once.
    fn of(
        slots: &[Slot],
        findings: &Findings,
        burdens: &[f64],
        accented: f64,
        above: impl Fn(f64) -> Above,
    ) -> Vec<Self> {
        let clean = above(0.0);
        let raised = |burden: f64| -> Above {
            let above = above(burden);
            std::array::from_fn(|k| {
                ((above[k] - clean[k]) / (1.0 - clean[k]).max(1e-9)).clamp(0.0, 1.0)
            })
        };
        let (accented, mut has_variant) = (raised(accented), false);
        let stakes = |slot: &Slot| {
            let mut wrong = [0.0; 3];
            for &(number, share) in &slot.errors {
                let error = &findings.errors[number as usize];
                let is_variant =
                    error.is_best && error.mitigation == Some(Mitigation::NativeVariant);
                if !(is_variant && std::mem::replace(&mut has_variant, true)) {
                    let own = raised(burdens[number as usize]);
                    wrong = std::array::from_fn(|k| wrong[k] + share * own[k]);
                }
            }
            Self {
                accented: std::array::from_fn(|k| accented[k].min(wrong[k])),
                wrong,
            }
        };
        slots.iter().map(stakes).collect()
    }

    /// The same shares, given the log odds of a fault.
    #[inline]
    pub fn raised(&self, log_odds: f64) -> Above {
        let odds_against = (-log_odds).min(100.0).exp();
        let [faulty, wrong] = [1.0, WRONG.exp()].map(|factor| 1.0 / (1.0 + factor * odds_against));
        std::array::from_fn(|k| (faulty - wrong) * self.accented[k] + wrong * self.wrong[k])
    }
}

/// A recogniser's evidence for a word, before anything is believed.
#[derive(Clone)]
pub(crate) struct Reported {
    pub findings: Findings,
    pub slots: Vec<Slot>,
    pub input: Input,
}

impl Reported {
    pub fn new(
        word: &Word,
        input: Input,
        comparer: &Comparer,
        with_stress: bool,
    ) -> Result<Self, Abstention> {
        let mut findings = Findings::of(word, comparer, with_stress)?;
        // A recogniser's phonetic detail is its own.
        findings.details.clear();
        let slots = slots(word, &mut findings, input, comparer);
        Ok(Self {
            findings,
            slots,
            input,
        })
    }

    pub fn signs(&self, word: &Word, profile: Option<&Profile>) -> Vec<Signs> {
        signs(
            word,
            &self.findings,
            &self.slots,
            self.input,
            profile.and_then(Profile::habits),
        )
    }
}

/// All that is known of such a word apart from its context.
#[derive(Clone)]
pub(crate) struct Doubtful {
    input: Input,
    placement: Placement,
    pub slots: Vec<Slot>,
    /// By the signs, for each slot.
    pub log_odds: Vec<f64>,
    /// For each phone slot, where a fitted stage will ask.
    pub features: Vec<Features>,
    pub delivery: Delivery,
    weights: Signs,
    /// The word's probabilities without errors, and what each slot would do to them.
    clean: Above,
    pub stakes: Vec<Stakes>,
    /// Each error, and whether the best hypothesis has it.
    errors: Vec<(GradedError, bool)>,
}

impl Doubtful {
    pub fn new(
        parts: &Parts,
        word: &Word,
        reported: Reported,
        profile: Option<&Profile>,
        with_features: bool,
    ) -> Self {
        let (input, signs) = (reported.input, reported.signs(word, profile));
        let Reported {
            findings, slots, ..
        } = reported;
        let weights = parts.recogniser.weights[input as usize]
            [usize::from(profile.and_then(Profile::habits).is_some())];
        let mut log_odds = Vec::from_iter(signs.iter().map(|own| own.weigh(weights)));
        let mut features = match with_features {
            true => stage::features(word, &findings, &slots, &signs, &log_odds),
            false => Vec::new(),
        };
        if let Some(fitted) = parts.recogniser.fitted(input) {
            stage::add_difficulty(&mut features, word, &slots, &fitted.difficulty);
        }
        for (own, slot) in log_odds.iter_mut().zip(&slots) {
            *own += offset(word, slot, input, profile);
        }
        let severity = parts.severity(word, &findings);
        let graded = |error: &Finding| {
            let (graded, burden) = severity.of(error);
            ((graded, error.is_best), burden)
        };
        let (errors, burdens): (_, Vec<f64>) = findings.errors.iter().map(graded).unzip();
        let above = |burden| parts.links[0].plain_above(severity.own, burden);
        Self {
            input,
            log_odds,
            features,
            delivery: word.delivery(),
            weights,
            clean: above(0.0),
            stakes: Stakes::of(&slots, &findings, &burdens, severity.accented(), above),
            errors,
            slots,
            placement: findings.placement,
        }
    }

    /// The word's probabilities, given the log odds of each slot.
    #[inline]
    pub fn above(&self, log_odds: &[f64]) -> Above {
        let mut kept = self.clean.map(|own| 1.0 - own);
        for (stakes, &log_odds) in self.stakes.iter().zip(log_odds) {
            let raised = stakes.raised(log_odds);
            kept = std::array::from_fn(|k| kept[k] * (1.0 - raised[k]));
        }
        kept.map(|own| 1.0 - own)
    }

    /// The log odds of each slot, given what a stage's trees say of each phone, its slope, and its shifts
    /// for phones and for the rest.
    pub fn scaled(&self, phones: &[f64], slope: f64, shifts: [f64; 2]) -> Vec<f64> {
        let mut phones = phones.iter();
        let own = |(slot, &log_odds): (&Slot, &f64)| match slot.place {
            Place::Phone => phones
                .next()
                .map_or(log_odds, |own| slope * own + shifts[0]),
            _ => log_odds + shifts[1],
        };
        self.slots.iter().zip(&self.log_odds).map(own).collect()
    }

    /// The word's probabilities, the log odds of each slot, and the score of each.
    fn grade(&self, parts: &Parts, context: &Context) -> (Above, Vec<f64>, Vec<f64>) {
        let in_context = covariates([0.0; 2], context, parts.typical);
        let fitted = parts.recogniser.fitted(self.input);
        let Some(stage) = fitted.and_then(|own| own.stage(context.level() as usize)) else {
            let shift = Signs::of_context(&in_context).weigh(self.weights);
            let log_odds = Vec::from_iter(self.log_odds.iter().map(|own| own + shift));
            let scores = self
                .stakes
                .iter()
                .zip(&log_odds)
                .map(|(own, &odds)| link::score(own.raised(odds)))
                .collect();
            return (self.above(&log_odds), log_odds, scores);
        };
        let ask = |&own| {
            stage::ask(
                &stage.forest,
                &stage::in_context(own, &in_context, self.delivery),
            )
        };
        let phones = Vec::from_iter(self.features.iter().map(ask));
        let log_odds = self.scaled(&phones, stage.slope, [stage.shift, stage.gap_shift]);
        let above = self.above(&log_odds);
        let mut phones = phones.iter().map(|&own| 1.0 + 3.0 * logistic(own));
        let score = |slot: &Slot| {
            (slot.place == Place::Phone)
                .then(|| phones.next())
                .flatten()
                .unwrap_or(1.0)
        };
        (above, log_odds, self.slots.iter().map(score).collect())
    }

    /// The same word, with every error believed less.
    pub fn lowered(&self, caution: f64) -> Self {
        Self {
            log_odds: self
                .log_odds
                .iter()
                .zip(&self.slots)
                .map(|(own, slot)| own - caution * slot.wrong)
                .collect(),
            ..self.clone()
        }
    }

    /// The word's tally, given the log odds of each slot.
    pub fn tally_at(&self, log_odds: &[f64]) -> Tally {
        Tally::of(link::score(self.above(log_odds)), any_fault(log_odds))
    }

    pub fn tally(&self, parts: &Parts) -> Tally {
        self.tally_at(&self.grade(parts, &Context::NONE).1)
    }

    pub fn predict(&self, parts: &Parts, context: &Context) -> Prediction {
        let (above, log_odds, scores) = self.grade(parts, context);
        let mut errors = Vec::new();
        let mut phone_scores = vec![1.0_f64; self.placement.alignment.lengths().0];
        for ((slot, &log_odds), score) in self.slots.iter().zip(&log_odds).zip(scores) {
            let belief = logistic(log_odds);
            let most = slot.errors.iter().map(|own| own.1).fold(0.0, f64::max);
            for &(number, share) in &slot.errors {
                let (error, is_best) = self.errors[number as usize];
                let is_named = error.rule().outcome() != phono_rules::Outcome::Unrecognisable;
                if is_best || belief * share >= LISTED && (is_named || share == most) {
                    let (confidence, belief) = (
                        Probability::clamped(belief * share),
                        Some(Probability::clamped(belief)),
                    );
                    errors.push((
                        number,
                        GradedError {
                            confidence,
                            belief,
                            ..error
                        },
                    ));
                }
            }
            if let Some(own) = phone_scores.get_mut(slot.index).filter(|_| !slot.is_gap()) {
                *own = own.max(score);
            }
        }
        errors.sort_by_key(|own| own.0);
        let errors = errors.into_iter().map(|own| own.1).collect();
        let mut prediction = parts.prediction(above, context, errors, false);
        prediction.mispronounced = Probability::clamped(any_fault(&log_odds));
        prediction.allows_for_noise = true;
        prediction.placement = Some(self.placement.clone());
        prediction.phone_scores = phone_scores;
        prediction
    }
}

/// The probability that some slot is faulty.
fn any_fault(log_odds: &[f64]) -> f64 {
    1.0 - log_odds.iter().map(|&own| logistic(-own)).product::<f64>()
}
