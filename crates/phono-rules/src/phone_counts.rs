//! Who says what for what: the rates C(p) and M(p_m, p).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AlignError, Comparison, Outcome, Phone, Segment};

/// How often each canonical phone of a corpus was said correctly, and what was said otherwise.
///
/// These are the statistics of Jia et al. Deletions, distortions and unrecognisable sounds are
/// outcomes like any other, so their equation 1 holds: `Σ M(p_m, p) + C(p) = 1`. A difference that
/// the policy forgives counts as correct. Insertions belong to no phone, and are counted apart.
///
/// ```
/// use phono_rules::{Comparer, Phoneme::{F, Th}, PhoneCounts, Pronunciation};
///
/// let think: Pronunciation = "th ih ng k".parse()?;
/// let mut counts = PhoneCounts::new();
/// for heard in ["th ih ng k", "f ih ng k", "f ih ng", "ih ng k"] {
///     let comparison = Comparer::default().compare(&[&think], &heard.parse::<Pronunciation>()?)?;
///     counts.add(&[&think], &comparison)?;
/// }
/// assert_eq!(counts.correct_rate(Th.phone()), Some(0.25));
/// assert_eq!(counts.mispronunciation_rate(F.phone(), Th.phone()), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhoneCounts {
    /// For each canonical phone, how often it had each outcome, itself included.
    outcomes: BTreeMap<Phone, BTreeMap<Outcome, u64>>,
    insertions: BTreeMap<Outcome, u64>,
}

/// One wrong outcome of a phone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    /// What was said: `p_m`.
    pub outcome: Outcome,
    /// How often.
    pub count: u64,
    /// Its share of the phone's occurrences: `M(p_m, p)`.
    pub rate: f64,
}

impl PhoneCounts {
    /// Empty counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts a word or an utterance, from its accepted pronunciations and their comparison with
    /// what was heard. One that was not assessed adds nothing.
    ///
    /// # Errors
    /// If the comparison was not made with these pronunciations.
    pub fn add(
        &mut self,
        accepted: &[impl AsRef<[Segment]>],
        comparison: &Comparison,
    ) -> Result<(), AlignError> {
        let mut errors = comparison.errors().iter().peekable();
        for (index, phone) in comparison.canonical_phones(accepted)?.enumerate() {
            let mut outcome = Outcome::Phone(phone);
            while let Some(error) = errors.next_if(|error| error.canonical <= index) {
                if error.rule.target().is_some() {
                    outcome = error.rule.outcome();
                }
            }
            self.record(Some(phone), outcome, 1);
        }
        for insertion in comparison.rules().filter(|rule| rule.target().is_none()) {
            self.record(None, insertion.outcome(), 1);
        }
        Ok(())
    }

    /// Counts `count` times that `target` had `outcome`, as from a published table. A target of
    /// `None` is an insertion.
    pub fn record(&mut self, target: Option<Phone>, outcome: Outcome, count: u64) {
        let outcomes = match target {
            _ if count == 0 => return,
            Some(phone) => self.outcomes.entry(phone).or_default(),
            None if outcome == Outcome::Nothing => return,
            None => &mut self.insertions,
        };
        let total = outcomes.entry(outcome).or_default();
        *total = total.saturating_add(count);
    }

    /// Adds the counts of another part of the corpus.
    pub fn merge(&mut self, other: &Self) {
        let by_target = other
            .outcomes
            .iter()
            .map(|(&phone, outcomes)| (Some(phone), outcomes));
        for (target, outcomes) in by_target.chain([(None, &other.insertions)]) {
            outcomes
                .iter()
                .for_each(|(&outcome, &count)| self.record(target, outcome, count));
        }
    }

    /// The canonical phones that occurred, in the order of [`Phone`].
    pub fn phones(&self) -> impl Iterator<Item = Phone> {
        self.outcomes
            .keys()
            .copied()
            .filter(|&phone| self.total(phone) > 0)
    }

    /// How often `phone` should have been said.
    pub fn total(&self, phone: Phone) -> u64 {
        self.outcomes_of(phone)
            .fold(0, |total, (_, count)| total.saturating_add(count))
    }

    /// How often `phone` was said correctly.
    pub fn correct(&self, phone: Phone) -> u64 {
        self.count(phone, phone)
    }

    /// How often `outcome` was said for `phone`.
    pub fn count(&self, outcome: impl Into<Outcome>, phone: Phone) -> u64 {
        self.outcomes
            .get(&phone)
            .and_then(|outcomes| outcomes.get(&outcome.into()))
            .copied()
            .unwrap_or(0)
    }

    /// `C(p)`, as a fraction; `None` if the phone never occurred.
    pub fn correct_rate(&self, phone: Phone) -> Option<f64> {
        self.share(self.correct(phone), phone)
    }

    /// `M(p_m, p)`, as a fraction; `None` if the phone never occurred.
    pub fn mispronunciation_rate(&self, outcome: impl Into<Outcome>, phone: Phone) -> Option<f64> {
        let outcome = outcome.into();
        self.share(
            if outcome == Outcome::Phone(phone) {
                0
            } else {
                self.count(outcome, phone)
            },
            phone,
        )
    }

    /// The wrong outcomes of `phone`, the commonest first.
    pub fn confusions(&self, phone: Phone) -> Vec<Confusion> {
        let wrong = self
            .outcomes_of(phone)
            .filter(|&(outcome, _)| outcome != Outcome::Phone(phone));
        let total = self.total(phone) as f64;
        let confusion = |(outcome, count)| Confusion {
            outcome,
            count,
            rate: count as f64 / total,
        };
        commonest_first(wrong).into_iter().map(confusion).collect()
    }

    /// What was inserted and how often, the commonest first.
    pub fn insertions(&self) -> Vec<(Outcome, u64)> {
        commonest_first(
            self.insertions
                .iter()
                .map(|(&outcome, &count)| (outcome, count)),
        )
    }

    fn outcomes_of(&self, phone: Phone) -> impl Iterator<Item = (Outcome, u64)> {
        self.outcomes
            .get(&phone)
            .into_iter()
            .flatten()
            .map(|(&outcome, &count)| (outcome, count))
    }

    fn share(&self, count: u64, phone: Phone) -> Option<f64> {
        let total = self.total(phone);
        (total > 0).then(|| count as f64 / total as f64)
    }
}

fn commonest_first(counts: impl Iterator<Item = (Outcome, u64)>) -> Vec<(Outcome, u64)> {
    let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
