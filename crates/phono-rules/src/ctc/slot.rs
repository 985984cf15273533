//! What may have been said at one place of a word.

use std::ops::Range;

use smallvec::SmallVec;

use super::vocabulary::{BLANK, phoneme};
use super::{Goodness, Vocabulary};
use crate::policy::Word;
use crate::{Column, Edit, Op, Outcome, Phone, Policy, Segment, WordContext};

/// An outcome that is less probable than this share of both the expected one and its likeliest rival
/// is not put to the policy, since it could change nothing.
const NEGLIGIBLE: f32 = 0.01;

/// An expected phone, or a gap between two, with the probability of all that may have been said there.
///
/// Each is the probability of the whole recording with that outcome here, and the rest as in the best
/// reading, scaled to sum to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// The expected phone; `None` for a gap.
    pub target: Option<Phone>,
    /// Its index in the pronunciation, or for a gap that of the phone after it.
    pub index: usize,
    /// What the best reading has here.
    pub heard: Outcome,
    /// When that was said. Where nothing was, the range is empty.
    pub seconds: Range<f64>,
    /// How strongly the frames show the expected phone. For a gap, each measure is [`correct`](Self::correct).
    pub goodness: Goodness,
    vocabulary: Vocabulary,
    probabilities: Vec<f32>,
    /// The sounds that are no error here.
    correct: SmallVec<u16, 8>,
}

impl Slot {
    pub(super) fn new(
        (target, index): (Option<Phone>, usize),
        sound: usize,
        seconds: Range<f64>,
        vocabulary: &Vocabulary,
        probabilities: Vec<f32>,
    ) -> Self {
        Self {
            target,
            index,
            heard: vocabulary.0.sounds[sound],
            seconds,
            goodness: Goodness::NONE,
            vocabulary: vocabulary.clone(),
            probabilities,
            correct: SmallVec::new(),
        }
    }

    /// Every outcome that the recogniser can report, with its probability. [`Outcome::Nothing`] is
    /// the deletion of a phone, or an empty gap.
    pub fn outcomes(&self) -> impl Iterator<Item = (Outcome, f64)> {
        let sounds = self.vocabulary.0.sounds.iter().copied();
        sounds.zip(self.probabilities.iter().map(|&own| own.into()))
    }

    /// The outcomes that are errors: the substitutions and the deletion of a phone, or the insertions
    /// in a gap, apart from what the policy forgives.
    pub fn errors(&self) -> impl Iterator<Item = (Outcome, f64)> {
        let errors = (0..).zip(self.outcomes());
        errors
            .filter(|own| !self.correct.contains(&own.0))
            .map(|own| own.1)
    }

    /// The probability of what is expected, or forgiven.
    pub fn correct(&self) -> f64 {
        let probability = |&sound: &u16| f64::from(self.probabilities[usize::from(sound)]);
        self.correct.iter().map(probability).sum::<f64>().min(1.0)
    }

    /// The column of an alignment in which `said` stands here.
    fn op(&self, said: Outcome) -> Option<Op> {
        match (self.target, said) {
            (None, Outcome::Nothing) => None,
            (None, _) => Some(Op::Insert),
            (_, Outcome::Nothing) => Some(Op::Delete),
            _ => Some(Op::Pair),
        }
    }

    /// The sound that stands for the expected outcome: the phone itself, or else the nearest that
    /// the recogniser has.
    pub(super) fn expected(&self) -> usize {
        let (known, Some(target)) = (&self.vocabulary.0, self.target) else {
            return BLANK;
        };
        let among = |phone: Phone| known.sounds.iter().position(|&own| own == phone.into());
        let nearest = || {
            known
                .phonemes
                .iter()
                .position(|&own| own == Some(phoneme(target)))
        };
        (among(target.broad())
            .or_else(|| among(phoneme(target).phone()))
            .or_else(nearest))
        .unwrap_or(BLANK)
    }
}

/// Finds the outcomes of each slot of one word that are no errors, and raises its goodness to theirs.
pub(super) fn forgive(
    slots: &mut [Slot],
    canonical: &[Segment],
    context: WordContext<'_>,
    policy: Policy,
) {
    let mut heard = Vec::from_iter(slots.iter().filter_map(|slot| slot.heard.segment()));
    let mut ops = Vec::from_iter(slots.iter().filter_map(|slot| slot.op(slot.heard)));
    let (mut in_heard, mut in_ops) = (0, 0);
    for slot in slots {
        // Puts `new` in place of `old` in the word's reading.
        let mut change = |slot: &Slot, old: Outcome, new: Outcome| {
            heard.splice(
                in_heard..in_heard + usize::from(old != Outcome::Nothing),
                new.segment(),
            );
            ops.splice(
                in_ops..in_ops + usize::from(slot.op(old).is_some()),
                slot.op(new),
            );
            let column = slot.op(new).map(|op| Column {
                op,
                canonical: slot.index,
                heard: in_heard,
            });
            let edit = column.and_then(|column| Edit::in_column(column, canonical, &heard));
            let word = Word {
                canonical,
                heard: &heard,
                context,
            };
            edit.is_none_or(|edit| policy.excuse(&word, &ops, in_ops, edit).is_some())
        };
        let (expected, mut current) = (slot.expected(), slot.heard);
        let others = || {
            slot.probabilities
                .iter()
                .enumerate()
                .filter(|own| own.0 != expected)
        };
        let rival = others().map(|own| *own.1).fold(0.0, f32::max);
        let least = NEGLIGIBLE * rival.min(slot.probabilities[expected]);
        let (mut correct, mut forgiven) = (SmallVec::from([expected as u16]), 0.0_f64);
        for (sound, &probability) in others().filter(|own| *own.1 >= least && !policy.is_strict()) {
            let said = slot.vocabulary.0.sounds[sound];
            if change(slot, std::mem::replace(&mut current, said), said) {
                correct.push(sound as u16);
                forgiven += f64::from(probability);
            }
        }
        change(slot, current, slot.heard);
        in_heard += usize::from(slot.heard != Outcome::Nothing);
        in_ops += usize::from(slot.op(slot.heard).is_some());
        slot.correct = correct;
        slot.goodness = slot.goodness.at_least(if slot.target.is_some() {
            forgiven
        } else {
            slot.correct()
        });
    }
}
