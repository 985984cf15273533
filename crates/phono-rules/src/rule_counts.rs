//! How often each rule applies in a corpus.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{AlignError, Comparison, Phone, Rule, Segment};

/// A place where rules can apply: a canonical phone or the gap between two, with its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Environment {
    pub target: Option<Phone>,
    pub left: Option<Phone>,
    pub right: Option<Phone>,
}

impl Environment {
    pub fn of(rule: Rule) -> Self {
        Self {
            target: rule.target(),
            left: rule.left(),
            right: rule.right(),
        }
    }

    /// Each gap and each phone of a word, from left to right.
    pub fn all_in(phones: &[Phone]) -> impl Iterator<Item = Self> {
        (0..=2 * phones.len()).map(|slot| {
            let (index, is_phone) = (slot / 2, slot % 2 == 1);
            Self {
                target: is_phone.then(|| phones[index]),
                left: phones[..index].last().copied(),
                right: phones.get(index + usize::from(is_phone)).copied(),
            }
        })
    }
}

/// A rule with how often it applied and how often it could have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleRate {
    /// The rule.
    pub rule: Rule,
    /// How often it applied.
    pub count: u64,
    /// How often its target stood in its context.
    pub opportunities: u64,
    /// The first over the second.
    pub rate: f64,
}

/// The rules of a corpus, each with the rate at which it applies in its context.
///
/// ```
/// use phono_rules::{Comparer, Pronunciation, RuleCounts};
///
/// let bad: Pronunciation = "b ae d".parse()?;
/// let mut counts = RuleCounts::new();
/// for heard in ["b ae d", "b ae t", "b ae t", "b eh t"] {
///     counts.add(&[&bad], &Comparer::default().compare(&[&bad], &heard.parse::<Pronunciation>()?)?)?;
/// }
/// assert_eq!(counts.rate("d → t / ae _ #".parse()?), Some(0.75));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct RuleCounts {
    pub(crate) rules: FxHashMap<Rule, u64>,
    pub(crate) environments: FxHashMap<Environment, u64>,
}

impl RuleCounts {
    /// Empty counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts a word, from its accepted pronunciations and their comparison with what was heard.
    /// A phone that is inserted twice in one place counts once.
    ///
    /// # Errors
    /// If the comparison was not made with these pronunciations.
    pub fn add(
        &mut self,
        accepted: &[impl AsRef<[Segment]>],
        comparison: &Comparison,
    ) -> Result<(), AlignError> {
        let phones: Vec<Phone> = comparison.canonical_phones(accepted)?.collect();
        if !comparison.is_assessed() {
            return Ok(());
        }
        let mut applied: Vec<_> = comparison
            .errors()
            .iter()
            .map(|edit| (edit.canonical, edit.rule))
            .collect();
        applied.sort_unstable();
        applied.dedup();
        Environment::all_in(&phones)
            .for_each(|environment| increase(&mut self.environments, environment, 1));
        applied
            .into_iter()
            .for_each(|(_, rule)| increase(&mut self.rules, rule, 1));
        Ok(())
    }

    /// Adds the counts of another part of the corpus.
    pub fn merge(&mut self, other: &Self) {
        other
            .rules
            .iter()
            .for_each(|(&rule, &count)| increase(&mut self.rules, rule, count));
        other
            .environments
            .iter()
            .for_each(|(&own, &count)| increase(&mut self.environments, own, count));
    }

    /// How often `rule` applied.
    pub fn count(&self, rule: Rule) -> u64 {
        self.rules.get(&rule).copied().unwrap_or(0)
    }

    /// How often the rule's target stood in its context.
    pub fn opportunities(&self, rule: Rule) -> u64 {
        self.environments
            .get(&Environment::of(rule))
            .copied()
            .unwrap_or(0)
    }

    /// The share of its opportunities at which `rule` applied; `None` if it had none.
    pub fn rate(&self, rule: Rule) -> Option<f64> {
        let opportunities = self.opportunities(rule);
        (opportunities > 0).then(|| self.count(rule) as f64 / opportunities as f64)
    }

    /// Every rule that applied, the commonest first.
    pub fn rates(&self) -> Vec<RuleRate> {
        let rate = |(&rule, &count)| {
            Some(RuleRate {
                rule,
                count,
                opportunities: self.opportunities(rule),
                rate: self.rate(rule)?,
            })
        };
        let mut rates: Vec<_> = self.rules.iter().filter_map(rate).collect();
        rates.sort_unstable_by_key(|rate| (std::cmp::Reverse(rate.count), rate.rule));
        rates
    }
}

fn increase<K: Eq + Hash>(counts: &mut FxHashMap<K, u64>, key: K, by: u64) {
    if by > 0 {
        let count = counts.entry(key).or_default();
        *count = count.saturating_add(by);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    rules: BTreeMap<Rule, u64>,
    environments: Vec<(Environment, u64)>,
}

#[derive(Debug, Error)]
#[error("{0} is counted more often than its context")]
struct Overcounted(Rule);

impl From<RuleCounts> for Stored {
    fn from(counts: RuleCounts) -> Self {
        let mut environments: Vec<_> = counts.environments.into_iter().collect();
        environments.sort_unstable();
        Self {
            rules: counts.rules.into_iter().collect(),
            environments,
        }
    }
}

impl TryFrom<Stored> for RuleCounts {
    type Error = Overcounted;

    fn try_from(stored: Stored) -> Result<Self, Overcounted> {
        let mut counts = Self::new();
        stored
            .environments
            .into_iter()
            .for_each(|(own, count)| increase(&mut counts.environments, own, count));
        for (rule, count) in stored.rules {
            if count > counts.opportunities(rule) {
                return Err(Overcounted(rule));
            }
            increase(&mut counts.rules, rule, count);
        }
        Ok(counts)
    }
}
