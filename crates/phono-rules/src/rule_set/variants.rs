//! A word's likeliest mispronunciations.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{RuleSet, RuleSetError};
use crate::rule_counts::Environment;
use crate::{Edit, Outcome, Phone, Pronunciation, Rule, Segment, Stress};

/// The most variants of one word.
pub const MAX_VARIANTS: usize = 10_000;

/// The most phones in a word whose variants are listed.
pub const MAX_WORD_PHONES: usize = 256;

/// A way in which a word may be said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// What is said.
    pub pronunciation: Pronunciation,
    /// The probability of exactly these edits, with each place in the word independent of the others.
    pub probability: f64,
    /// The edits that lead to it; none for an accepted pronunciation.
    pub edits: Vec<Edit>,
}

/// A phone or a gap of the word, with what it may become, the likeliest first.
#[derive(Clone)]
pub(super) struct Slot {
    environment: Environment,
    choices: Vec<(Outcome, f64)>,
    /// How much less likely each choice is than the first, as a difference of logarithms.
    regrets: Vec<f64>,
}

pub(super) type Slots = FxHashMap<Environment, Slot>;

impl Slot {
    fn unchanged(&self) -> Outcome {
        self.environment
            .target
            .map_or(Outcome::Nothing, Outcome::Phone)
    }
}

/// The slots that depart from their first choice, each as its rank by regret and its choice.
type Departures = SmallVec<(usize, usize), 4>;

impl RuleSet {
    /// Up to `limit` mispronunciations of a word, the most probable first.
    ///
    /// Rules see the [broad](Phone::broad) canonical phones, so none feeds another, and each gap
    /// takes at most one insertion. A pronunciation that several sets of edits lead to is listed
    /// once, by the likeliest. Rules whose outcome is only a mark make no variant.
    ///
    /// # Errors
    /// Past [`MAX_VARIANTS`] or [`MAX_WORD_PHONES`].
    pub fn variants(
        &self,
        canonical: &[Segment],
        limit: usize,
    ) -> Result<Vec<Variant>, RuleSetError> {
        Ok(self.expand(canonical, limit, &Slots::default())?.1)
    }

    /// The slots of all these words, each worked out once. A rule's outcome is `written` as another
    /// phone, and the rule is left out where that gives none.
    pub(super) fn slots<'a>(
        &self,
        words: impl Iterator<Item = &'a Pronunciation>,
        written: impl Fn(Phone) -> Option<Phone>,
    ) -> Slots {
        let mut slots = Slots::default();
        for word in words {
            let phones: Vec<Phone> = word.phones().map(Phone::broad).collect();
            for environment in Environment::all_in(&phones) {
                slots
                    .entry(environment)
                    .or_insert_with(|| self.slot(environment, &written));
            }
        }
        slots
    }

    /// The probability that the word is said as it stands, and its variants.
    pub(super) fn expand(
        &self,
        canonical: &[Segment],
        limit: usize,
        known: &Slots,
    ) -> Result<(f64, Vec<Variant>), RuleSetError> {
        if limit > MAX_VARIANTS {
            return Err(RuleSetError::TooManyVariants(limit));
        }
        if canonical.len() > MAX_WORD_PHONES {
            return Err(RuleSetError::TooLong(canonical.len()));
        }
        let phones: Option<Vec<Phone>> = canonical
            .iter()
            .map(|own| own.phone().map(Phone::broad))
            .collect();
        let Some(phones) = phones else {
            return Ok((1.0, Vec::new()));
        };
        let slot = |environment| match known.get(&environment) {
            Some(slot) => Cow::Borrowed(slot),
            None => Cow::Owned(self.slot(environment, Some)),
        };
        let slots: Vec<_> = Environment::all_in(&phones).map(slot).collect();
        let kept = |slot: &Cow<'_, Slot>| {
            slot.choices
                .iter()
                .find(|own| own.0 == slot.unchanged())
                .map_or(0.0, |own| own.1)
        };

        let mut seen = FxHashSet::from_iter([Vec::new(), phones]);
        // Repeated phones can give one string in very many ways, so the search has an end.
        let variants = likeliest_first(&slots)
            .take(16 * limit + 1024)
            .map(|choices| realise(canonical, &slots, &choices))
            .filter(|variant| {
                seen.insert(variant.pronunciation.phones().map(Phone::broad).collect())
            })
            .take(limit);
        Ok((slots.iter().map(kept).product(), variants.collect()))
    }

    fn slot(&self, environment: Environment, written: impl Fn(Phone) -> Option<Phone>) -> Slot {
        let mut slot = Slot {
            environment,
            choices: Vec::new(),
            regrets: Vec::new(),
        };
        let unchanged = slot.unchanged();
        let is_a_change = |outcome| {
            outcome != unchanged && matches!(outcome, Outcome::Phone(_) | Outcome::Nothing)
        };
        let changes = self
            .outcomes(environment)
            .into_iter()
            .filter_map(|(outcome, rule)| match outcome {
                Outcome::Phone(phone) => Some((written(phone)?.into(), rule)),
                _ => Some((outcome, rule)),
            })
            .filter(|&(outcome, _)| is_a_change(outcome));
        slot.choices
            .extend(changes.map(|(outcome, (_, probability))| (outcome, probability)));
        let changed: f64 = slot.choices.iter().map(|choice| choice.1).sum();
        slot.choices
            .iter_mut()
            .for_each(|choice| choice.1 /= changed.max(1.0));
        slot.choices.insert(0, (unchanged, 1.0 - changed));
        slot.choices.retain(|choice| choice.1 > 0.0);
        slot.choices.sort_by(|a, b| b.1.total_cmp(&a.1));
        let regret = |choice: &(Outcome, f64)| slot.choices[0].1.ln() - choice.1.ln();
        slot.regrets = slot.choices.iter().map(regret).collect();
        slot
    }
}

/// Every way to choose for each slot, in falling order of probability.
///
/// With the slots ranked by the regret of their second choice, each set of departures has at most
/// three successors, none likelier than itself, and is the successor of exactly one other.
fn likeliest_first(slots: &[Cow<'_, Slot>]) -> impl Iterator<Item = Vec<usize>> {
    let mut ranked: Vec<usize> = (0..slots.len())
        .filter(|&slot| slots[slot].choices.len() > 1)
        .collect();
    ranked.sort_by(|&a, &b| slots[a].regrets[1].total_cmp(&slots[b].regrets[1]));
    let mut queue = BinaryHeap::from([Reverse((0, Departures::new()))]);
    std::iter::from_fn(move || {
        let Reverse((_, departures)) = queue.pop()?;
        let mut offer = |kept: &[(usize, usize)], rank: usize, choice: usize| {
            if ranked
                .get(rank)
                .is_some_and(|&slot| choice < slots[slot].choices.len())
            {
                let next: Departures = kept.iter().copied().chain([(rank, choice)]).collect();
                let regret: f64 = next
                    .iter()
                    .map(|&(rank, choice)| slots[ranked[rank]].regrets[choice])
                    .sum();
                // The bits of a float that is not negative order as it does.
                queue.push(Reverse((regret.to_bits(), next)));
            }
        };
        offer(
            &departures,
            departures.last().map_or(0, |&(rank, _)| rank + 1),
            1,
        );
        if let Some((&(rank, choice), kept)) = departures.split_last() {
            offer(kept, rank, choice + 1);
            if choice == 1 {
                offer(kept, rank + 1, 1);
            }
        }
        let mut choices = vec![0; slots.len()];
        departures
            .iter()
            .for_each(|&(rank, choice)| choices[ranked[rank]] = choice);
        Some(choices)
    })
}

fn realise(canonical: &[Segment], slots: &[Cow<'_, Slot>], choices: &[usize]) -> Variant {
    let marks_stress = canonical.iter().any(|own| own.stress() != Stress::Unmarked);
    let mut variant = Variant {
        pronunciation: Pronunciation::new(),
        probability: 1.0,
        edits: Vec::new(),
    };
    for (place, (slot, &choice)) in slots.iter().zip(choices).enumerate() {
        let (outcome, probability) = slot.choices[choice];
        let Environment {
            target,
            left,
            right,
        } = slot.environment;
        let original = target.map(|_| canonical[place / 2]);
        variant.probability *= probability;
        let said = match Rule::of_change(target, outcome, left, right) {
            None => original,
            Some(rule) => {
                variant.edits.push(Edit {
                    rule,
                    canonical: place / 2,
                    heard: variant.pronunciation.len(),
                });
                // A new vowel takes the stress of the one that it replaces, or else has none.
                let stress = original
                    .map_or(Stress::Unmarked, Segment::stress)
                    .max(Stress::Unstressed);
                let stressable = marks_stress && outcome.phone().is_some_and(Phone::is_vowel);
                outcome.segment().map(|said| {
                    if stressable {
                        said.with_stress(stress)
                    } else {
                        said
                    }
                })
            }
        };
        said.into_iter()
            .for_each(|said| variant.pronunciation.push(said));
    }
    variant
}
