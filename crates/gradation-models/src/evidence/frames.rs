//! What a word keeps of a recogniser's frames.

use phono_rules::{Alignment, Op, Outcome, Pronunciation, RecognisedWord};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::Error;

/// The errors of a slot that are kept by name. The rest count as one that has none.
const NAMED: usize = 2;
/// Below these log odds of an error, its name does not matter, and an empty gap is dropped.
const NEGLIGIBLE: f64 = -6.0;
/// No log odds or peak is further from 0.
const BOUND: f32 = 60.0;
/// Recognisers differ in how far their probabilities fall, so a peak is no less than e to minus this.
const FAINTEST: f32 = 25.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frames {
    /// The accepted pronunciation that the slots are of.
    pub accepted: usize,
    pub slots: Vec<FrameSlot>,
    pub forced_seconds: f32,
    /// For each phone of the whole recording, the summed squares of its slots' lesser probabilities: of being
    /// right, or of being wrong.
    pub undecided: f32,
}

/// A [`phono_rules::Slot`] in short.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameSlot {
    pub is_gap: bool,
    /// Whether the best reading has a sound here.
    pub is_heard: bool,
    /// Of an error, against what is expected or forgiven.
    pub log_odds: f32,
    /// Its [`Goodness`](phono_rules::Goodness): the log of the peak, and then the frames and the purity.
    pub peak: f32,
    pub trace: [f32; 2],
    /// The likeliest errors, each with its share of all.
    pub errors: SmallVec<(Outcome, f32), NAMED>,
}

impl Frames {
    /// Each word of one recording.
    pub fn of(words: &[RecognisedWord]) -> Vec<Self> {
        let slots = || words.iter().flat_map(|word| &word.slots);
        let undecided: f64 = slots()
            .map(|slot| slot.correct().min(1.0 - slot.correct()).powi(2))
            .sum();
        let undecided =
            (undecided / slots().filter(|slot| slot.target.is_some()).count().max(1) as f64) as f32;
        let of_word = |word: &RecognisedWord| Self {
            accepted: word.accepted,
            forced_seconds: word.forced_seconds as f32,
            undecided,
            slots: word.slots.iter().filter_map(FrameSlot::of).collect(),
        };
        words.iter().map(of_word).collect()
    }

    /// That of the best reading.
    pub fn alignment(&self) -> Alignment {
        let op = |slot: &FrameSlot| match (slot.is_gap, slot.is_heard) {
            (true, false) => None,
            (true, true) => Some(Op::Insert),
            (false, false) => Some(Op::Delete),
            (false, true) => Some(Op::Pair),
        };
        self.slots.iter().filter_map(op).collect()
    }

    /// Refuses slots that are not of these pronunciations and this reading.
    pub fn check(&self, accepted: &[Pronunciation], heard: &Pronunciation) -> Result<(), Error> {
        let count = |is: fn(&FrameSlot) -> bool| self.slots.iter().filter(|slot| is(slot)).count();
        let expected = accepted.get(self.accepted).map_or(0, |own| own.len());
        Error::length(
            "phones with posteriors",
            expected,
            count(|slot| !slot.is_gap),
        )?;
        Error::length(
            "heard phones with posteriors",
            heard.len(),
            count(|slot| slot.is_heard),
        )?;
        let is_sound = |slot: &FrameSlot| {
            slot.log_odds.abs() <= BOUND
                && (-BOUND..=0.0).contains(&slot.peak)
                && slot.errors.iter().all(|own| own.1 >= 0.0)
                && slot.errors.iter().map(|own| own.1).sum::<f32>() < 1.001
        };
        if expected > 0
            && self.forced_seconds >= 0.0
            && self.undecided >= 0.0
            && self.slots.iter().all(is_sound)
        {
            Ok(())
        } else {
            Err(Error::Damaged(
                "a word's posteriors are out of range".into(),
            ))
        }
    }
}

impl FrameSlot {
    fn of(slot: &phono_rules::Slot) -> Option<Self> {
        let (mut wrong, mut likeliest) = (0.0, [(Outcome::Nothing, 0.0); NAMED + 1]);
        for error in slot.errors() {
            wrong += error.1;
            if error.1 > likeliest[NAMED - 1].1 {
                likeliest[NAMED] = error;
                likeliest.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
        }
        let log_odds = (wrong / slot.correct()).ln();
        let (is_gap, is_heard) = (slot.target.is_none(), slot.heard != Outcome::Nothing);
        let named = likeliest[..NAMED]
            .iter()
            .filter(|own| log_odds > NEGLIGIBLE && own.1 > 0.02 * wrong);
        (!is_gap || is_heard || log_odds > NEGLIGIBLE).then(|| Self {
            is_gap,
            is_heard,
            log_odds: (log_odds as f32).clamp(-BOUND, BOUND),
            peak: (slot.goodness.peak.ln() as f32).clamp(-FAINTEST, 0.0),
            trace: [slot.goodness.frames as f32, slot.goodness.purity as f32],
            errors: named.map(|own| (own.0, (own.1 / wrong) as f32)).collect(),
        })
    }
}
