//! From counted rules to rules over classes.

use std::collections::{BTreeMap, BTreeSet};

use super::{GeneralRule, Pattern, RuleSet};
use crate::rule_counts::Environment;
use crate::{Outcome, RuleCounts};

/// How many opportunities the wider rule's probability is worth when a narrower one is estimated.
const PRIOR_WEIGHT: f64 = 4.0;

/// The log likelihood that a narrower rule must gain: Akaike's price for one parameter.
const LEAST_GAIN: f64 = 1.0;

/// Ever narrower views of an environment, as indices into [`Pattern::matching`] for the target, the
/// left and the right. Each view divides the groups of the one before.
const VIEWS: [[usize; 3]; 6] = [
    [1, 3, 3],
    [0, 3, 3],
    [0, 3, 2],
    [0, 2, 2],
    [0, 1, 1],
    [0, 0, 0],
];

#[derive(Default)]
struct Tally {
    opportunities: f64,
    counts: BTreeMap<Outcome, f64>,
    /// The patterns of the wider group that this one is part of.
    parent: Option<[Pattern; 3]>,
}

impl RuleCounts {
    /// Generalises the rules to classes of phones, so that they apply in contexts never seen.
    ///
    /// Each change starts as one rule for every context, and a deletion as one for its target's
    /// whole class. The context is then narrowed in steps: a vowel, a consonant or the edge on the
    /// right, then on the left too, then [classes](crate::PhoneClass), then phones. A narrower rule
    /// is kept only where its rate differs enough to pay for it by Akaike's criterion, and its
    /// probability is shrunk towards the wider rule's.
    ///
    /// ```
    /// use phono_rules::{Comparer, Pronunciation, RuleCounts};
    ///
    /// let mut counts = RuleCounts::new();
    /// for (word, heard) in [("b ae d", "b ae t"), ("r eh d", "r eh t"), ("d ey", "d ey")].repeat(10) {
    ///     let (word, heard): (Pronunciation, Pronunciation) = (word.parse()?, heard.parse()?);
    ///     counts.add(&[&word], &Comparer::default().compare(&[&word], &heard)?)?;
    /// }
    /// let rules = counts.generalise();
    /// assert!(rules.probability("d → t / uw _ #".parse()?) > 0.9);
    /// assert!(rules.probability("d → t / # _ uw".parse()?) < 0.2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generalise(&self) -> RuleSet {
        let mut set = RuleSet::new();
        let mut wider: BTreeMap<[Pattern; 3], BTreeMap<Outcome, f64>> = BTreeMap::new();
        for view in 0..VIEWS.len() {
            let mut narrower = BTreeMap::new();
            for (patterns, tally) in self.tallies(view) {
                let mut in_force = tally
                    .parent
                    .and_then(|parent| wider.get(&parent))
                    .cloned()
                    .unwrap_or_default();
                let outcomes: BTreeSet<Outcome> = in_force
                    .keys()
                    .chain(tally.counts.keys())
                    .copied()
                    .collect();
                // What a phone turns into says little about the others of its class.
                for outcome in outcomes
                    .into_iter()
                    .filter(|&outcome| view > 0 || outcome == Outcome::Nothing)
                {
                    let count = tally
                        .counts
                        .get(&outcome)
                        .copied()
                        .unwrap_or(0.0)
                        .min(tally.opportunities);
                    let repeats_parent =
                        tally.parent == Some(patterns) && in_force.contains_key(&outcome);
                    if let Some(probability) =
                        estimate(count, tally.opportunities, in_force.get(&outcome).copied())
                            .filter(|_| !repeats_parent)
                    {
                        let [target, left, right] = patterns;
                        set.set(
                            GeneralRule {
                                target,
                                left,
                                right,
                                outcome,
                            },
                            probability,
                        );
                        in_force.insert(outcome, probability);
                    }
                }
                narrower.insert(patterns, in_force);
            }
            wider = narrower;
        }
        set
    }

    fn tallies(&self, view: usize) -> BTreeMap<[Pattern; 3], Tally> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        for (&environment, &count) in &self.environments {
            let tally = tallies.entry(seen_as(environment, view)).or_default();
            tally.opportunities += count as f64;
            tally.parent = view.checked_sub(1).map(|wider| seen_as(environment, wider));
        }
        for (&rule, &count) in &self.rules {
            if let Some(tally) = tallies.get_mut(&seen_as(Environment::of(rule), view)) {
                *tally.counts.entry(rule.outcome()).or_default() += count as f64;
            }
        }
        tallies
    }
}

fn seen_as(environment: Environment, view: usize) -> [Pattern; 3] {
    let parts = [environment.target, environment.left, environment.right];
    std::array::from_fn(|part| Pattern::matching(parts[part])[VIEWS[view][part]])
}

/// The probability for a group, unless the `wider` rule's serves as well.
fn estimate(count: f64, opportunities: f64, wider: Option<f64>) -> Option<f64> {
    // The added half keeps a rule that always applied from being certain.
    let Some(wider) = wider else {
        return Some(count / (opportunities + 0.5));
    };
    let own = (count + PRIOR_WEIGHT * wider) / (opportunities + PRIOR_WEIGHT);
    let log_likelihood = |p: f64| count * p.ln() + (opportunities - count) * (1.0 - p).ln();
    (log_likelihood(own) - log_likelihood(wider) > LEAST_GAIN).then_some(own)
}
