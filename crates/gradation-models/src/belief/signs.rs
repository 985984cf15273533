//! The signs that a recogniser's error is real, and what each weighs.
//!
//! The log odds that a phone or a gap is faulty are the weighted sum of its signs.

use phono_rules::{Phone, RuleKind};
use serde::{Deserialize, Serialize};

use super::profile::{Habits, Profile};
use crate::evidence::{Findings, Input, Place, Slot, UNSTATED_DOUBT, Word};
use crate::severity::link::COVARIATES;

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
    /// From posteriors, the share of other sounds in the phone's frames.
    impure,
    /// The mean of that over the word's other phones.
    others_impure,
    /// The frames that do show the phone, up to one and a half. With `impure`, that tells a phone that is
    /// drowned by another from one that is only brief.
    frames,
    /// The mean of `crowded` over the other phones.
    others_crowded,
    /// The probability of another vowel for a vowel, which learners do say.
    vowel,
    /// That of a vowel for a consonant or the reverse, which they seldom do.
    unlike,
    /// That of a vowel left out.
    lost_vowel,
    /// That of a consonant left out.
    lost_consonant,
    /// By a profile, 1 for the first phone of a word.
    first,
    /// How much worse than typical the other words of the utterance are.
    utterance,
    /// The same for the learner's earlier words.
    history,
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
    impure: 0.0,
    others_impure: 0.0,
    frames: 0.0,
    others_crowded: 0.0,
    vowel: 0.0,
    unlike: 0.0,
    lost_vowel: 0.0,
    lost_consonant: 0.0,
    first: 0.0,
    utterance: 0.0,
    history: 0.0,
};

const ONE_BEST: [Signs; 2] = [
    Signs {
        constant: -4.70,
        gap: -0.15,
        weakness: 3.37,
        others: 0.88,
        vowel: 0.44,
        unlike: -0.36,
        lost_vowel: -0.73,
        lost_consonant: -0.22,
        utterance: 1.16,
        history: 0.77,
        ..NONE
    },
    Signs {
        constant: -4.40,
        gap: 0.06,
        weakness: 2.42,
        others: 0.68,
        familiar: -0.27,
        others_familiar: -0.18,
        vowel: 0.88,
        unlike: -0.86,
        lost_vowel: 0.31,
        lost_consonant: 0.93,
        first: -0.83,
        utterance: 1.19,
        history: 0.79,
        ..NONE
    },
];

const HYPOTHESES: [Signs; 2] = [
    Signs {
        constant: -5.43,
        gap: 0.58,
        against: 0.83,
        weakness: 4.08,
        others: 1.64,
        doubt: 3.09,
        vowel: 0.80,
        unlike: -1.08,
        lost_vowel: -1.09,
        lost_consonant: -0.31,
        utterance: 1.08,
        history: 0.66,
        ..NONE
    },
    Signs {
        constant: -5.91,
        gap: 0.75,
        against: 0.23,
        in_favour: 0.33,
        weakness: 4.09,
        others: 0.74,
        doubt: 4.07,
        familiar: -0.60,
        others_familiar: -0.38,
        vowel: 0.95,
        unlike: -1.79,
        lost_vowel: 0.90,
        lost_consonant: 1.55,
        first: -0.83,
        utterance: 1.09,
        history: 0.60,
        ..NONE
    },
];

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

const POSTERIORS: [Signs; 2] = [
    Signs {
        constant: -5.37,
        gap: -3.53,
        against: 0.54,
        in_favour: 0.04,
        weakness: 2.02,
        others: 1.05,
        crowded: 0.75,
        added: 1.29,
        halting: 2.68,
        impure: 1.66,
        others_impure: -0.20,
        frames: 1.24,
        others_crowded: 0.71,
        vowel: -0.32,
        lost_vowel: -0.03,
        lost_consonant: 0.18,
        utterance: 1.24,
        history: 0.84,
        ..NONE
    },
    Signs {
        constant: -5.29,
        gap: -2.89,
        against: 0.51,
        in_favour: 0.09,
        weakness: 2.19,
        others: 0.78,
        crowded: 0.62,
        added: 1.03,
        halting: 2.51,
        usual_weakness: -1.67,
        familiar: -0.18,
        others_familiar: -0.09,
        impure: 1.23,
        others_impure: -0.30,
        frames: 1.31,
        others_crowded: 0.80,
        vowel: 0.27,
        unlike: -0.43,
        lost_vowel: 0.49,
        lost_consonant: 0.62,
        first: -0.93,
        utterance: 1.20,
        history: 0.75,
        ..NONE
    },
];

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

    /// The signs that all the slots of a word share in a context. A good speaker's lone error is as real
    /// as another's, so doing well elsewhere lowers belief only a little.
    pub fn of_context(covariates: &[f64; COVARIATES]) -> Self {
        Self {
            utterance: covariates[3].max(-0.2),
            history: covariates[5].max(-0.2),
            ..NONE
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
            (signs.impure, signs.frames) = (1.0 - slot.trace[1], slot.trace[0].min(1.5));
            signs.halting = slowness * super::logistic(slot.log_odds / 3.0);
        }
        for &(number, share) in &slot.errors {
            let rule = findings.errors[number as usize].edit.rule;
            let (target, said) = (
                rule.target().map(Phone::is_vowel),
                rule.outcome().phone().map(Phone::is_vowel),
            );
            *match (rule.kind(), target, said) {
                (RuleKind::Substitution, Some(true), Some(true)) => &mut signs.vowel,
                (RuleKind::Substitution, ..) if target != said => &mut signs.unlike,
                (RuleKind::Deletion, Some(true), _) => &mut signs.lost_vowel,
                (RuleKind::Deletion, ..) => &mut signs.lost_consonant,
                _ => continue,
            } += slot.wrong * share;
        }
        if let Some(habits) = habits.filter(|_| slot.place != Place::Stress) {
            (signs.usual_weakness, signs.familiar) = habits.at(word, findings, slot);
            signs.first = (slot.index == 0).into();
        }
        signs
    };
    let mut all = Vec::from_iter(slots.iter().enumerate().map(own_signs));

    let counted = |slot: &Slot, signs: &Signs| match slot.place {
        Place::Phone => [
            1.0,
            signs.weakness,
            signs.familiar,
            signs.impure,
            signs.crowded,
        ],
        _ => [0.0; 5],
    };
    let mut sums = [0.0; 5];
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
        [
            signs.others,
            signs.others_familiar,
            signs.others_impure,
            signs.others_crowded,
        ] = [1, 2, 3, 4].map(mean);
    }
    all
}
