//! A recogniser's output in one form, whatever its kind: for each expected phone and each gap, how
//! probably something is wrong, and what.

use phono_rules::{Comparer, Edit, Outcome, Pronunciation, Rule};
use smallvec::SmallVec;

use super::frames::Frames;
use super::{Finding, Findings, Input, Mitigation, Word};
use crate::scale::logistic;

/// This share of what a recogniser gave to none of its hypotheses has any one phone wrong.
const WRONG_IN_DOUBT: f64 = 0.3;
/// A probability of 0 or 1 is taken to be this far from it.
const NEVER_SURE: f64 = 1e-7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// The gap before the phone. A second sound that is added there has a slot of its own.
    Gap(usize),
    Phone,
    Stress,
}

#[derive(Debug, Clone)]
pub(crate) struct Slot {
    /// The accepted pronunciation, and the phone in it.
    pub accepted: usize,
    pub index: usize,
    pub place: Place,
    /// The recogniser's log odds of an error, and the same as a probability.
    pub log_odds: f64,
    pub wrong: f64,
    /// How little trace there is of what is expected: 0 for a clear one, and about 1 for none.
    pub weakness: f64,
    /// From posteriors, the frames and the purity of its [`Goodness`](phono_rules::Goodness).
    pub trace: [f64; 2],
    /// Indices into [`Findings::errors`], each with its share. They sum to at most 1.
    pub errors: SmallVec<(u32, f64), 3>,
}

impl Slot {
    fn new(accepted: usize, index: usize, place: Place) -> Self {
        Self {
            accepted,
            index,
            place,
            log_odds: 0.0,
            wrong: 0.0,
            weakness: 0.0,
            trace: [0.0; 2],
            errors: SmallVec::new(),
        }
    }

    fn key(&self) -> (usize, Place, usize) {
        (self.index, self.place, self.accepted)
    }

    /// Turns the errors' probabilities into shares of `wrong`.
    fn settle(&mut self, wrong: f64) {
        let sure = wrong.clamp(NEVER_SURE, 1.0 - NEVER_SURE);
        let total = self.errors.iter().map(|own| own.1).sum::<f64>().max(sure);
        self.errors.iter_mut().for_each(|own| own.1 /= total);
        (self.wrong, self.weakness, self.log_odds) = (wrong, wrong, (sure / (1.0 - sure)).ln());
    }

    pub fn is_gap(&self) -> bool {
        matches!(self.place, Place::Gap(_))
    }
}

/// The slots of a word, in order. Errors that no hypothesis has are added to `findings`.
pub(crate) fn slots(
    word: &Word,
    findings: &mut Findings,
    input: Input,
    comparer: &Comparer,
) -> Vec<Slot> {
    let mut slots = match word.heard().frames() {
        Some(frames) => of_frames(word, frames, findings, comparer),
        None => of_readings(word, findings, input),
    };
    let (accepted, mut said) = (
        findings.placement.accepted,
        Vec::from_iter(findings.placement.heard_indices()).into_iter(),
    );
    for slot in slots
        .iter_mut()
        .filter(|slot| slot.place == Place::Phone && slot.accepted == accepted)
    {
        // An error points to a phone of its hypothesis. Only posteriors tell of sounds that this lacks.
        let has_sound = said.next().flatten().is_some() || input == Input::Posteriors;
        let unnamed = 1.0 - slot.errors.iter().map(|own| own.1).sum::<f64>();
        if unnamed > 1e-3 && has_sound {
            let number = findings.error_at(word, slot, Outcome::Unrecognisable, comparer);
            match slot.errors.iter_mut().find(|own| Some(own.0) == number) {
                Some(known) => known.1 += unnamed,
                None => slot.errors.extend(number.map(|number| (number, unnamed))),
            }
        }
    }
    slots
}

fn of_readings(word: &Word, findings: &Findings, input: Input) -> Vec<Slot> {
    let (heard, accepted) = (word.heard(), findings.placement.accepted);
    let phones = 0..word.accepted()[accepted].len();
    let mut slots = Vec::from_iter(phones.map(|index| Slot::new(accepted, index, Place::Phone)));
    let mut assessed = 0.0;
    for reading in &findings.readings {
        assessed += reading.probability;
        let mut last = None;
        for &number in &reading.errors {
            let error = &findings.errors[number as usize];
            let place = match (error.edit.rule.target(), last) {
                _ if error.stress.is_some() => Place::Stress,
                (Some(_), _) => Place::Phone,
                (None, Some((index, Place::Gap(count)))) if index == error.edit.canonical => {
                    Place::Gap(count + 1)
                }
                (None, _) => Place::Gap(0),
            };
            last = Some((error.edit.canonical, place));
            let new = Slot::new(error.accepted, error.edit.canonical, place);
            let at = slots
                .binary_search_by_key(&new.key(), Slot::key)
                .unwrap_or_else(|at| {
                    slots.insert(at, new);
                    at
                });
            let probability = reading.probability * heard.confidence_in(error.edit);
            match slots[at].errors.iter_mut().find(|own| own.0 == number) {
                Some(known) => known.1 += probability,
                None => slots[at].errors.push((number, probability)),
            }
        }
    }
    let unlisted = heard.unlisted();
    let mut said = findings.placement.heard_indices();
    for slot in &mut slots {
        slot.errors
            .iter_mut()
            .for_each(|own| own.1 *= 1.0 - unlisted);
        let named: f64 = slot.errors.iter().map(|own| own.1).sum();
        let unnamed = match (slot.place, input, heard.confidences()) {
            (Place::Phone, Input::Scores, Some(confidences)) => {
                // A phone that is in doubt is wrong if it is the expected one, and may be right otherwise.
                let own = said.next().flatten().filter(|_| slot.errors.is_empty());
                own.map_or(0.0, |at| 1.0 - confidences[at].get())
            }
            (Place::Phone, ..) => WRONG_IN_DOUBT * (1.0 - assessed * (1.0 - unlisted)).max(0.0),
            _ => 0.0,
        };
        slot.settle((named + unnamed).min(1.0));
    }
    slots
}

fn of_frames(
    word: &Word,
    frames: &Frames,
    findings: &mut Findings,
    comparer: &Comparer,
) -> Vec<Slot> {
    let (mut slots, mut index, mut added) = (Vec::with_capacity(frames.slots.len()), 0, 0);
    for own in &frames.slots {
        let place = if own.is_gap {
            Place::Gap(added)
        } else {
            Place::Phone
        };
        let mut slot = Slot::new(frames.accepted, index, place);
        (index, added) = if own.is_gap {
            (index, added + 1)
        } else {
            (index + 1, 0)
        };
        slot.log_odds = own.log_odds.into();
        slot.wrong = logistic(slot.log_odds);
        slot.weakness = (-f64::from(own.peak) / 3.0).ln_1p();
        slot.trace = own.trace.map(f64::from);
        for &(outcome, share) in &own.errors {
            let number = findings.error_at(word, &slot, outcome, comparer);
            slot.errors
                .extend(number.map(|number| (number, share.into())));
        }
        slots.push(slot);
    }
    slots
}

impl Findings {
    /// The number of the error that puts `outcome` in a slot, which is added if it is new. `None` if
    /// that changes nothing.
    fn error_at(
        &mut self,
        word: &Word,
        slot: &Slot,
        outcome: Outcome,
        comparer: &Comparer,
    ) -> Option<u32> {
        let canonical = &word.accepted()[slot.accepted];
        let phone = |index: usize| canonical.get(index)?.phone();
        let target = phone(slot.index).filter(|_| !slot.is_gap());
        let right = phone(slot.index + usize::from(!slot.is_gap()));
        let rule = Rule::new(target, outcome, phone(slot.index.wrapping_sub(1)), right).ok()?;
        let rule = if comparer.policy().is_strict() {
            rule
        } else {
            rule.broad()?
        };
        let is_same = |own: &Finding| {
            (own.accepted, own.edit.canonical, own.edit.rule) == (slot.accepted, slot.index, rule)
        };
        if let Some(known) = self.errors.iter().position(is_same) {
            return Some(known as u32);
        }
        // By itself, the error leaves the phones before it where they were.
        let alone = Edit {
            rule,
            canonical: slot.index,
            heard: slot.index,
        };
        let is_variant = |said: Pronunciation| {
            comparer
                .policy()
                .is_native_variant(canonical, &said, alone, word.context())
        };
        let is_variant =
            outcome != Outcome::Unrecognisable && canonical.apply(&[alone]).is_ok_and(is_variant);
        let mut columns = self.placement.alignment.columns();
        let column = columns.find(|own| {
            own.canonical == slot.index && (slot.is_gap() || own.canonical_index().is_some())
        });
        self.errors.push(Finding {
            edit: Edit {
                heard: column.map_or(self.placement.alignment.lengths().1, |own| own.heard),
                ..alone
            },
            accepted: slot.accepted,
            hypothesis: self.placement.hypothesis,
            is_best: false,
            stress: None,
            mitigation: is_variant.then_some(Mitigation::NativeVariant),
        });
        Some(self.errors.len() as u32 - 1)
    }
}
