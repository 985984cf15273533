//! Rules with probabilities, which turn a word into its likely mispronunciations.

mod general_rule;
mod generalisation;
mod kaldi;
mod network;
mod variants;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use thiserror::Error;

pub use general_rule::{GeneralRule, Pattern};
pub use kaldi::{KaldiLexicon, OpenFst};
pub use network::Network;
pub use variants::{MAX_VARIANTS, MAX_WORD_PHONES, Variant};

use crate::rule_counts::Environment;
use crate::{Outcome, Rule, RuleCounts};

/// Why rules cannot be stored or applied.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum RuleSetError {
    /// A probability is not between 0 and 1.
    #[error("the probability of {rule} must be between 0 and 1, not {probability}")]
    Probability {
        /// The rule.
        rule: GeneralRule,
        /// Its probability.
        probability: f64,
    },
    /// More than [`MAX_VARIANTS`] variants were asked for.
    #[error("{0} variants of a word are too many; the limit is {MAX_VARIANTS}")]
    TooManyVariants(usize),
    /// A word has more than [`MAX_WORD_PHONES`] phones.
    #[error("a word of {0} phones is too long for variants; the limit is {MAX_WORD_PHONES}")]
    TooLong(usize),
}

/// Rules with the probability that each applies, written by hand or [learnt](RuleCounts::generalise).
///
/// Where several rules give one outcome in one place, the most specific decides: that with the
/// narrowest target, then the narrowest context, then the highest probability. So a rule with
/// probability 0 is an exception to a wider one.
///
/// ```
/// use phono_rules::{GeneralRule, Pronunciation, RuleSet};
///
/// let mut rules = RuleSet::new();
/// rules.insert("th → f / _".parse::<GeneralRule>()?, 0.4)?;
/// rules.insert("r → 0 / [vowel] _ [consonant]".parse::<GeneralRule>()?, 0.3)?;
/// let variants = rules.variants(&"n ao r th".parse::<Pronunciation>()?, 5)?;
/// let said: Vec<_> = variants.iter().map(|variant| variant.pronunciation.to_string()).collect();
/// assert_eq!(said, ["n ao r f", "n ao th", "n ao f"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<GeneralRule, f64>")]
pub struct RuleSet {
    /// The outcomes' probabilities, by target, left and right.
    rules: BTreeMap<[Pattern; 3], BTreeMap<Outcome, f64>>,
}

impl RuleSet {
    /// A set without rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a [`Rule`] or a [`GeneralRule`], or changes its probability.
    ///
    /// # Errors
    /// If the probability is not between 0 and 1.
    pub fn insert(
        &mut self,
        rule: impl Into<GeneralRule>,
        probability: f64,
    ) -> Result<(), RuleSetError> {
        let rule = rule.into();
        if !(0.0..=1.0).contains(&probability) {
            return Err(RuleSetError::Probability { rule, probability });
        }
        self.set(rule, probability);
        Ok(())
    }

    fn set(&mut self, rule: GeneralRule, probability: f64) {
        self.rules
            .entry([rule.target, rule.left, rule.right])
            .or_default()
            .insert(rule.outcome, probability);
    }

    /// Each rule with its probability, grouped by target.
    pub fn iter(&self) -> impl Iterator<Item = (GeneralRule, f64)> {
        self.rules
            .keys()
            .flat_map(|&patterns| self.with_patterns(patterns))
    }

    /// The number of rules.
    pub fn len(&self) -> usize {
        self.rules.values().map(BTreeMap::len).sum()
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The probability of `rule` by the most specific rule that covers it; 0 if none does.
    pub fn probability(&self, rule: Rule) -> f64 {
        self.outcomes(Environment::of(rule))
            .get(&rule.outcome())
            .map_or(0.0, |&(_, probability)| probability)
    }

    fn with_patterns(&self, patterns: [Pattern; 3]) -> impl Iterator<Item = (GeneralRule, f64)> {
        let [target, left, right] = patterns;
        let outcomes = self.rules.get(&patterns).into_iter().flatten();
        outcomes.map(move |(&outcome, &probability)| {
            (
                GeneralRule {
                    target,
                    left,
                    right,
                    outcome,
                },
                probability,
            )
        })
    }

    /// Each outcome in `environment`, with the specificity and probability of the rule that decides it.
    fn outcomes(&self, environment: Environment) -> BTreeMap<Outcome, ((u8, u8), f64)> {
        let targets = Pattern::matching(environment.target);
        let targets = if environment.target.is_some() {
            &targets[..]
        } else {
            &targets[..1]
        };
        let (lefts, rights) = (
            Pattern::matching(environment.left),
            Pattern::matching(environment.right),
        );
        let contexts = lefts
            .into_iter()
            .flat_map(|left| rights.map(|right| (left, right)));
        let patterns = contexts
            .flat_map(|(left, right)| targets.iter().map(move |&target| [target, left, right]));
        let mut outcomes = BTreeMap::new();
        for (rule, probability) in patterns.flat_map(|patterns| self.with_patterns(patterns)) {
            let claim = (rule.specificity(), probability);
            let best = outcomes.entry(rule.outcome).or_insert(claim);
            if claim > *best {
                *best = claim;
            }
        }
        outcomes
    }
}

impl RuleCounts {
    /// The counted rules as they are, each with its rate. They apply only in contexts that the
    /// corpus has; [`generalise`](Self::generalise) reaches further.
    pub fn rule_set(&self) -> RuleSet {
        let mut set = RuleSet::new();
        self.rates()
            .into_iter()
            .for_each(|counted| set.set(counted.rule.into(), counted.rate.min(1.0)));
        set
    }
}

impl Serialize for RuleSet {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter()
            .collect::<BTreeMap<_, _>>()
            .serialize(serializer)
    }
}

impl TryFrom<BTreeMap<GeneralRule, f64>> for RuleSet {
    type Error = RuleSetError;

    fn try_from(rules: BTreeMap<GeneralRule, f64>) -> Result<Self, RuleSetError> {
        let mut set = Self::new();
        rules
            .into_iter()
            .try_for_each(|(rule, probability)| set.insert(rule, probability))?;
        Ok(set)
    }
}
