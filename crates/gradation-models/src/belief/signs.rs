//! The signs that a recogniser's error is real, and what each weighs.
//!
//! The log odds that a phone or a gap is faulty are the weighted sum of its signs.

use phono_rules::{Phone, RuleKind};
use serde::{Deserialize, Serialize};

use super::profile::{Habits, Profile};
use crate::evidence::{Findings, Input, Place, Slot, Word};
use crate::severity::link::COVARIATES;

/// Hypotheses leave out up to this much even of a well-said word.
const LITTLE_DOUBT: f64 = 0.15;

/// Natives take under this many seconds a phone.
const BRISK: f64 = 0.12;

/// A sound in a gap is faint up to these log odds.
const FAINT: f64 = 4.0;

/// A typical recogniser's hypotheses seldom give an error log odds of more than this. Beyond it
/// they count double, so that belief reaches certainty when the hypotheses do.
const SUREST: f64 = 4.0;

/// The typical recogniser is [undecided](crate::Heard::undecided) by some fifty times `DECISIVE`. One that
/// is far surer of a whole recording is taken to be better, and the log odds of its errors rise by up to `DECISIVE_TRUST`.
const DECISIVE: f64 = 0.0006;
const DECISIVE_TRUST: f64 = 2.5;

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
    /// The extra sounds beside the word, likewise.
    strays,
    /// What the recogniser gave to none of its hypotheses, beyond a little.
    doubt,
    /// How much weaker than others this phone is in well-said speech, by the profile.
    usual_weakness,
    /// How often the recogniser invents this very error, as a log ratio to a typical one.
    familiar,
    /// The mean of that over the word's other phones.
    others_familiar,
    /// From posteriors, the share of other sounds in the phone's frames.
    impure,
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
    strays: 0.0,
    doubt: 0.0,
    usual_weakness: 0.0,
    familiar: 0.0,
    others_familiar: 0.0,
    impure: 0.0,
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
        gap: -0.16,
        weakness: 3.37,
        others: 0.87,
        vowel: 0.44,
        unlike: -0.46,
        lost_vowel: -0.73,
        lost_consonant: -0.23,
        utterance: 1.83,
        history: 2.00,
        ..NONE
    },
    Signs {
        constant: -4.42,
        gap: 0.04,
        weakness: 2.45,
        others: 0.68,
        familiar: -0.27,
        others_familiar: -0.18,
        vowel: 0.86,
        unlike: -0.97,
        lost_vowel: 0.28,
        lost_consonant: 0.90,
        first: -0.82,
        utterance: 1.75,
        history: 1.76,
        ..NONE
    },
];

const HYPOTHESES: [Signs; 2] = [
    Signs {
        constant: -5.44,
        gap: 0.59,
        against: 0.83,
        weakness: 4.08,
        others: 1.65,
        doubt: 3.11,
        vowel: 0.81,
        unlike: -1.38,
        lost_vowel: -1.03,
        lost_consonant: -0.29,
        utterance: 1.70,
        history: 1.56,
        ..NONE
    },
    Signs {
        constant: -5.98,
        gap: 0.75,
        against: 0.16,
        in_favour: 0.28,
        weakness: 4.19,
        others: 0.73,
        doubt: 4.11,
        familiar: -0.60,
        others_familiar: -0.38,
        vowel: 0.95,
        unlike: -2.31,
        lost_vowel: 0.89,
        lost_consonant: 1.54,
        first: -0.82,
        utterance: 1.65,
        history: 1.25,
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
        constant: -5.11,
        gap: -3.46,
        against: 0.45,
        in_favour: 0.08,
        weakness: 2.00,
        others: 1.03,
        crowded: 0.84,
        added: 1.18,
        halting: 3.11,
        strays: 2.08,
        impure: 1.27,
        frames: 0.92,
        others_crowded: 1.04,
        vowel: -0.37,
        unlike: -0.01,
        lost_vowel: -0.49,
        utterance: 1.66,
        history: 1.30,
        ..NONE
    },
    Signs {
        constant: -5.31,
        gap: -2.78,
        against: 0.40,
        in_favour: 0.07,
        weakness: 2.27,
        others: 0.65,
        crowded: 0.55,
        added: 0.97,
        halting: 3.00,
        strays: 2.23,
        usual_weakness: -1.75,
        familiar: -0.18,
        others_familiar: -0.09,
        impure: 1.05,
        frames: 1.12,
        others_crowded: 1.18,
        vowel: 0.19,
        unlike: -0.41,
        lost_vowel: 0.16,
        lost_consonant: 0.45,
        first: -0.86,
        utterance: 1.59,
        history: 1.16,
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
    /// as a typical one's, so only doing worse counts. What that adds on average is taken off.
    pub fn of_context(covariates: &[f64; COVARIATES]) -> Self {
        // Without such words, the covariate is exactly 0.
        let worse = |excess: f64| {
            if excess == 0.0 {
                0.0
            } else {
                excess.max(0.0) - 0.2
            }
        };
        Self {
            utterance: worse(covariates[3]),
            history: worse(covariates[5]),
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

/// What the weights do not cover: the profile's caution, or without one what shows a recogniser to be
/// surer than the typical one.
pub(crate) fn offset(word: &Word, slot: &Slot, input: Input, profile: Option<&Profile>) -> f64 {
    match (profile.and_then(Profile::habits), word.heard().undecided()) {
        (Some(habits), _) => -habits.caution * slot.wrong,
        (None, Some(undecided)) => DECISIVE_TRUST * (-undecided / DECISIVE).exp() * slot.wrong,
        (None, None) if input == Input::Hypotheses => 2.0 * (slot.log_odds - SUREST).max(0.0),
        (None, None) => 0.0,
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
    let pace = word.heard().duration() / phones;
    let strays = (word.delivery().extra.iter().sum::<usize>().min(4) as f64).ln_1p();
    let slowness = (pace / BRISK).ln().clamp(0.0, 1.5);
    let own_signs = |(at, slot): (usize, &Slot)| {
        let beside =
            [at.wrapping_sub(1), at + 1].map(|other| slots.get(other).filter(|own| own.is_gap()));
        let mut signs = Signs {
            constant: 1.0,
            gap: slot.is_gap().into(),
            weakness: slot.weakness,
            doubt: (word.heard().unlisted() - LITTLE_DOUBT).max(0.0),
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
            [signs.halting, signs.strays] =
                [slowness, strays].map(|own| own * crate::scale::logistic(slot.log_odds / 3.0));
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
        Place::Phone => [1.0, signs.weakness, signs.familiar, signs.crowded],
        _ => [0.0; 4],
    };
    let mut sums = [0.0; 4];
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
        [signs.others, signs.others_familiar, signs.others_crowded] = [1, 2, 3].map(mean);
    }
    all
}
