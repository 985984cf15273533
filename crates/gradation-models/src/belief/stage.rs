//! What ratings teach about one recogniser, beyond the weights of the signs.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::forest::Forest;
use super::profile::slot_site;
use super::signs::Signs;
use super::sites::SiteMeans;
use crate::evidence::{Delivery, Findings, Place, Slot, Word};
use crate::severity::link::COVARIATES;

/// The features of a phone within its word, and then with those of the context. Their order is part
/// of the stored format.
pub(crate) const ALONE: usize = 34;
pub(crate) const FEATURES: usize = ALONE + 12;

/// A fault costs about half of the scale, so its log odds are this much more than those of the loss.
const FAULT: f64 = 0.7;

pub(crate) type Features = [f32; FEATURES];

/// The belief in a phone's fault at one level of context.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    /// What it says of a phone, by [`ask`], is the phone's score.
    pub forest: Forest,
    /// Those log odds, times this and plus `shift`, are the belief's.
    #[serde(deserialize_with = "bounded")]
    pub slope: f64,
    #[serde(deserialize_with = "bounded")]
    pub shift: f64,
    /// The same shift for a gap, on the log odds of its signs.
    #[serde(deserialize_with = "bounded")]
    pub gap_shift: f64,
}

/// Where the trees start from: the log odds by the signs.
#[inline]
pub(crate) fn start(features: &Features) -> f64 {
    f64::from(features[0].clamp(-6.0, 4.0)) - FAULT
}

/// The log odds of the share of the scale that listeners take off a phone.
#[inline]
pub(crate) fn ask(forest: &Forest, features: &Features) -> f64 {
    start(features) + forest.predict(features)
}

/// The features of each phone slot, without context. `log_odds` are those by the signs.
pub(crate) fn features(
    word: &Word,
    findings: &Findings,
    slots: &[Slot],
    signs: &[Signs],
    log_odds: &[f64],
) -> Vec<Features> {
    let phones = Vec::from_iter((0..slots.len()).filter(|&at| slots[at].place == Place::Phone));
    let mean = |value: &dyn Fn(usize) -> f64| {
        phones.iter().map(|&at| value(at)).sum::<f64>() / phones.len() as f64
    };
    let whole = [
        mean(&|at| log_odds[at]),
        phones
            .iter()
            .map(|&at| log_odds[at])
            .fold(f64::MIN, f64::max),
        mean(&|at| slots[at].weakness),
        mean(&|at| signs[at].usual_weakness),
        mean(&|at| slots[at].log_odds.clamp(-15.0, 15.0)),
        word.heard()
            .seconds()
            .map_or(0.0, |own| (own.end - own.start) / phones.len() as f64),
        mean(&|at| slots[at].trace[1]),
    ];
    let said = Vec::from_iter(findings.placement.heard_indices());
    let of_phone = |(order, &at): (usize, &usize)| {
        let (slot, own) = (&slots[at], &signs[at]);
        let canonical = &word.accepted()[slot.accepted];
        let neighbour = |order: usize| phones.get(order).map_or(-1.0, |&at| slots[at].weakness);
        let gap = |at: usize| {
            slots
                .get(at)
                .filter(|own| own.is_gap())
                .map_or(-10.0, |own| own.log_odds)
        };
        let outcome = |error: &(u32, f64)| findings.errors[error.0 as usize].edit.rule.outcome();
        let named = slot
            .errors
            .iter()
            .filter(|error| outcome(error).phone().is_some());
        let deleted = slot
            .errors
            .iter()
            .filter(|error| outcome(error).segment().is_none());
        let time = said
            .get(slot.index)
            .and_then(|&heard| word.heard().times()?.get(heard?));
        let phoneme = canonical[slot.index]
            .phone()
            .map(phono_rules::Phone::nearest_english);
        let alone: [f64; ALONE] = [
            log_odds[at],
            slot.log_odds,
            slot.weakness,
            slot.weakness - own.usual_weakness,
            own.usual_weakness,
            own.others,
            own.familiar,
            own.others_familiar,
            own.halting,
            own.doubt,
            neighbour(order.wrapping_sub(1)),
            neighbour(order + 1),
            gap(at.wrapping_sub(1)),
            gap(at + 1),
            named.map(|error| error.1).fold(0.0, f64::max),
            deleted.map(|error| error.1).sum(),
            time.map_or(0.0, |own| own.end - own.start),
            phoneme.is_some_and(|own| own.is_vowel()).into(),
            phoneme.map_or(0.0, |own| own.index() as f64),
            slot.index as f64,
            (canonical.len() - slot.index) as f64,
            canonical.len() as f64,
            whole[0],
            whole[1],
            whole[2],
            whole[2] - whole[3],
            whole[4],
            whole[5],
            whole[6],
            slot.trace[0],
            slot.trace[1],
            word.heard().duration() / phones.len() as f64,
            0.0,
            0.0,
        ];
        std::array::from_fn(|k| alone.get(k).map_or(0.0, |&own| own as f32))
    };
    phones.iter().enumerate().map(of_phone).collect()
}

/// Adds the last two features of a word's phones: how difficult each is, and how difficult they all are.
pub(crate) fn add_difficulty(
    features: &mut [Features],
    word: &Word,
    slots: &[Slot],
    difficulty: &SiteMeans,
) {
    let phones = slots.iter().filter(|slot| slot.place == Place::Phone);
    for (own, slot) in features.iter_mut().zip(phones) {
        own[ALONE - 2] = difficulty.excess(slot_site(word, slot)) as f32;
    }
    let mean = features.iter().map(|own| own[ALONE - 2]).sum::<f32>() / features.len() as f32;
    features.iter_mut().for_each(|own| own[ALONE - 1] = mean);
}

/// Adds the features of the context: how the other words went, and the sentence's timing.
#[inline]
pub(crate) fn in_context(
    mut features: Features,
    covariates: &[f64; COVARIATES],
    delivery: Delivery,
) -> Features {
    let sentence = delivery.sentence;
    let context: [f64; FEATURES - ALONE] = [
        covariates[3],
        covariates[4],
        covariates[5],
        covariates[6],
        delivery.extra[0] as f64,
        delivery.extra[1] as f64,
        delivery.pauses[0],
        delivery.pauses[1],
        sentence.map_or(0.0, |own| own.pace()),
        sentence.map_or(0.0, |own| own.pause()),
        sentence.map_or(0.0, |own| own.speaking / own.phones.max(1) as f64),
        sentence.map_or(0.0, |own| own.phones as f64),
    ];
    features[ALONE..].copy_from_slice(&context.map(|own| own as f32));
    features
}

/// Reads a parameter, and refuses one that no fit gives.
pub(crate) fn bounded<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        value if value.abs() <= 100.0 => Ok(value),
        value => Err(de::Error::custom(format_args!(
            "the parameter {value} is outside -100 to 100"
        ))),
    }
}
