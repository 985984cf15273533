//! The three predictors of Wang, Qian and Meng.

mod least_squares;
mod linear;
mod lookup;
mod maximum;
mod sorted_map;

use phono_rules::{Comparer, Rule};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use least_squares::{RuleSolution, RuleSystem};
pub(crate) use linear::Linear;
pub use linear::LinearRegression;
pub use lookup::Lookup;
pub(crate) use lookup::Table;
pub(crate) use maximum::Maximum;
pub use maximum::MaximumRule;

use crate::error::{Abstention, Error};
use crate::evidence::{Findings, Word};
use crate::grading::prediction::GradedError;
use crate::parallel;
use crate::training::direction;
use crate::training::example::Example;

/// The mispronounced words of a corpus, each with the numbers of its distinct rules.
struct Corpus<'a> {
    /// In order, so that their numbers do not depend on the order of the words.
    rules: Vec<Rule>,
    words: Vec<(&'a Example, SmallVec<u32, 4>)>,
}

impl<'a> Corpus<'a> {
    /// Comparisons are large, so only this many are held at a time.
    const BATCH: usize = 4096;

    fn new(
        examples: impl IntoIterator<Item = &'a Example>,
        comparer: &Comparer,
    ) -> Result<Self, Error> {
        let examples: Vec<_> = examples.into_iter().collect();
        let mut numbers: FxHashMap<Rule, u32> = FxHashMap::default();
        let (mut words, mut trend) = (Vec::new(), Vec::new());
        for batch in examples.chunks(Self::BATCH) {
            let comparisons = parallel::map(batch, |example| example.word().compare(comparer));
            for (&example, comparison) in batch.iter().zip(&comparisons) {
                let Ok(comparison) = comparison else { continue };
                trend.push((comparison.errors().len(), example));
                let mut number = |rule| {
                    let next = numbers.len() as u32;
                    *numbers.entry(rule).or_insert(next)
                };
                let rules: SmallVec<u32, 4> = comparison.rules().map(&mut number).collect();
                words.extend((!rules.is_empty()).then_some((example, rules)));
            }
        }
        if words.is_empty() {
            return Err(Error::NoExamples);
        }
        direction::check(trend)?;

        let mut rules: Vec<(Rule, u32)> = numbers.into_iter().collect();
        rules.sort_unstable();
        let mut renumbered = vec![0; rules.len()];
        rules
            .iter()
            .zip(0..)
            .for_each(|(&(_, old), new)| renumbered[old as usize] = new);
        for (_, own) in &mut words {
            own.iter_mut()
                .for_each(|number| *number = renumbered[*number as usize]);
            own.sort_unstable();
            own.dedup();
        }
        Ok(Self {
            rules: rules.into_iter().map(|(rule, _)| rule).collect(),
            words,
        })
    }
}

/// A score, and the number of rated words behind it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rated {
    #[serde(deserialize_with = "crate::grading::prediction::score")]
    score: f64,
    words: u32,
}

/// The rated rule list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct RuleScores(#[serde(with = "crate::paper::sorted_map")] FxHashMap<Rule, Rated>);

impl RuleScores {
    fn given(scores: impl IntoIterator<Item = (Rule, f64)>) -> Result<Self, Error> {
        let rated =
            |(rule, score)| Error::check_score(score).map(|()| (rule, Rated { score, words: 0 }));
        scores
            .into_iter()
            .map(rated)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    fn score(&self, rule: Rule) -> Option<f64> {
        self.0.get(&rule).map(|rated| rated.score)
    }

    fn ranked(&self) -> Vec<(Rule, f64)> {
        let mut rules: Vec<_> = self
            .0
            .iter()
            .map(|(&rule, rated)| (rule, rated.score))
            .collect();
        rules.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        rules
    }

    /// The errors of the best hypothesis, each with its rule's score as its severity.
    fn grade(&self, word: &Word, comparer: &Comparer) -> Result<Vec<GradedError>, Abstention> {
        let mut errors = Vec::from_iter(
            Findings::of_best(word, comparer)?
                .errors
                .iter()
                .map(GradedError::found),
        );
        for error in &mut errors {
            let rated = self
                .0
                .get(&error.rule())
                .ok_or(Abstention::UnseenRule(error.rule()))?;
            (error.severity, error.evidence.rule) = (rated.score, rated.words);
        }
        Ok(errors)
    }
}
