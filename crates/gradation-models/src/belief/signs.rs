//! The signs that a recogniser's error is real, and what each weighs.
//!
//! The log odds that a phone or a gap is faulty are the weighted sum of its signs.

use serde::{Deserialize, Serialize};

use super::profile::{Habits, Profile};
use crate::evidence::{Findings, Input, Place, Slot, UNSTATED_DOUBT, Word};

/// Natives take under this many seconds a phone.
const BRISK: f64 = 0.12;

/// A sound in a gap is faint up to these log odds.
const FAINT: f64 = 4.0;

/// A typical recogniser's hypotheses seldom give an error log odds of more than this. Beyond it
/// they count in full, so that belief reaches certainty when the hypotheses do.
const SUREST: f64 = 4.0;

macro_rules! signs {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One number for each sign: its value at a slot, or its weight.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Signs {
            $($(#[$doc])* #[serde(deserialize_with = "super::stage::bounded")] pub $name: f64,)*
        }

        impl Signs {
            pub const COUNT: usize = [$(stringify!($name)),*].len();

            #[inline]
            pub fn to_array(self) -> [f64; Self::COUNT] {
                [$(self.$name),*]
            }

            pub fn from_array([$($name),*]: [f64; Self::COUNT]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

signs! {
    /// 1 everywhere.
    constant,
    /// 1 in a gap.
    gap,
    /// The recogniser's log odds of an error where they are negative, in fives.
    against,
    /// The same where they are positive, on a scale that flattens.
    in_favour,
    /// How little trace there is of what is expected.
    weakness,
    /// The mean weakness of the word's other phones: errors come together.
    others,
    /// The log odds of a faint sound beside the phone, which may be what was said for it.
    crowded,
    /// In a gap, the log odds of a sound beyond a faint one's, in fives.
    added,
    /// How slowly the word was said, as far as the phone is in doubt. Slow, clear speech is no sign.
    halting,
    /// What the recogniser gave to none of its hypotheses, beyond what any list leaves out.
    doubt,
    /// How much weaker than others this phone is in well-said speech, by the profile.
    usual_weakness,
    /// How often the recogniser invents this very error, as a log ratio to a typical one.
    familiar,
    /// The mean of that over the word's other phones.
    others_familiar,
}

/// By [`Input`], for the typical profile and for a fitted one. `data/README.md` says how they are fitted.
pub(crate) const TYPICAL: [[Signs; 2]; 4] = [ONE_BEST, HYPOTHESES, [SCORES; 2], POSTERIORS];

const NONE: Signs = Signs {
    constant: 0.0,
    gap: 0.0,
    against: 0.0,
    in_favour: 0.0,
    weakness: 0.0,
    others: 0.0,
    crowded: 0.0,
    added: 0.0,
    halting: 0.0,
    doubt: 0.0,
    usual_weakness: 0.0,
    familiar: 0.0,
    others_familiar: 0.0,
};

const ONE_BEST: [Signs; 2] = [Signs { constant: -4.30, gap: -0.24, weakness: 3.03, others: 0.95, ..NONE }, Signs { constant: -4.26, gap: -0.67, weakness: 2.89, others: 0.61, familiar: -0.22, others_familiar: -0.22, ..NONE }];

const HYPOTHESES: [Signs; 2] = [Signs { constant: -5.34, gap: 0.17, against: 0.28, weakness: 4.36, others: 1.45, doubt: 3.07, ..NONE }, Signs { constant: -5.39, gap: -0.20, against: 0.06, in_favour: 1.11, weakness: 4.06, others: 0.61, doubt: 3.66, familiar: -0.47, others_familiar: -0.49, ..NONE }];

/// Tools' scores share no scale, so these are not fitted. They take a score for a probability, and
/// divide the odds of an error by about eight, since a recogniser invents more errors than it hides.
const SCORES: Signs = Signs {
    constant: -2.0,
    against: 5.0,
    in_favour: 6.0,
    usual_weakness: -3.0,
    familiar: -0.25,
    ..NONE
};

const POSTERIORS: [Signs; 2] = [Signs { constant: -3.87, gap: -3.80, against: 0.28, in_favour: 0.11, weakness: 1.97, others: 1.04, crowded: 1.89, added: 0.87, halting: 2.63, ..NONE }, Signs { constant: -3.92, gap: -3.20, against: 0.25, weakness: 2.27, others: 0.48, crowded: 1.43, added: 0.59, halting: 2.29, usual_weakness: -1.42, familiar: -0.11, others_familiar: -0.16, ..NONE }];

impl Signs {
    /// These weights, with none that would let more evidence of an error lower the belief in it, or a
    /// recogniser's habit of inventing one raise it.
    pub fn monotone(self) -> Self {
        Self {
            against: self.against.max(0.0),
            in_favour: self.in_favour.max(0.0),
            weakness: self.weakness.max(0.0),
            others: self.others.max(0.0),
            added: self.added.max(0.0),
            usual_weakness: self.usual_weakness.min(0.0),
            familiar: self.familiar.min(0.0),
            others_familiar: self.others_familiar.min(0.0),
            ..self
        }
    }

    #[inline]
    pub fn weigh(self, weights: Self) -> f64 {
        self.to_array()
            .iter()
            .zip(weights.to_array())
            .map(|(sign, weight)| sign * weight)
            .sum()
    }
}

/// What the weights do not cover: the profile's caution, or without one the surest hypotheses.
pub(crate) fn offset(slot: &Slot, input: Input, profile: Option<&Profile>) -> f64 {
    match (profile.and_then(Profile::habits), input) {
        (Some(habits), _) => -habits.caution * slot.wrong,
        (None, Input::Hypotheses) => 2.0 * (slot.log_odds - SUREST).max(0.0),
        _ => 0.0,
    }
}

/// The signs of each slot of a word.
pub(crate) fn signs(
    word: &Word,
    findings: &Findings,
    slots: &[Slot],
    input: Input,
    habits: Option<&Habits>,
) -> Vec<Signs> {
    let in_favour = |slot: &Slot, most: f64| (slot.log_odds.clamp(0.0, most) / 5.0).ln_1p();
    let phones = word.accepted()[findings.placement.accepted].len() as f64;
    let pace = word
        .heard()
        .seconds()
        .map_or(0.0, |own| (own.end - own.start) / phones);
    let slowness = (pace / BRISK).ln().clamp(0.0, 1.2);
    let own_signs = |(at, slot): (usize, &Slot)| {
        let beside =
            [at.wrapping_sub(1), at + 1].map(|other| slots.get(other).filter(|own| own.is_gap()));
        let mut signs = Signs {
            constant: 1.0,
            gap: slot.is_gap().into(),
            weakness: slot.weakness,
            doubt: (word.heard().doubt() - UNSTATED_DOUBT).max(0.0),
            ..NONE
        };
        if input != Input::OneBest {
            signs.against = slot.log_odds.clamp(-15.0, 0.0) / 5.0;
            signs.in_favour = in_favour(
                slot,
                if input == Input::Hypotheses {
                    SUREST
                } else {
                    50.0
                },
            );
        }
        if input == Input::Posteriors && slot.is_gap() {
            signs.added = (slot.log_odds - FAINT).clamp(0.0, 20.0) / 5.0;
        } else if input == Input::Posteriors {
            signs.crowded = beside
                .into_iter()
                .flatten()
                .map(|gap| in_favour(gap, FAINT))
                .fold(0.0, f64::max);
            signs.halting = slowness * super::logistic(slot.log_odds / 3.0);
        }
        if let Some(habits) = habits.filter(|_| slot.place != Place::Stress) {
            (signs.usual_weakness, signs.familiar) = habits.at(word, findings, slot);
        }
        signs
    };
    let mut all = Vec::from_iter(slots.iter().enumerate().map(own_signs));

    let counted = |slot: &Slot, signs: &Signs| match slot.place {
        Place::Phone => [1.0, signs.weakness, signs.familiar],
        _ => [0.0; 3],
    };
    let mut sums = [0.0; 3];
    for own in slots
        .iter()
        .zip(&all)
        .map(|(slot, signs)| counted(slot, signs))
    {
        sums = std::array::from_fn(|k| sums[k] + own[k]);
    }
    for (slot, signs) in slots.iter().zip(&mut all) {
        let own = counted(slot, signs);
        let mean = |k: usize| (sums[k] - own[k]) / (sums[0] - own[0]).max(1.0);
        (signs.others, signs.others_familiar) = (mean(1), mean(2));
    }
    all
}
