//! The most severe rule decides (section 4.2.1).

use phono_rules::{Comparer, Rule};
use serde::{Deserialize, Serialize};

use super::{Corpus, Rated, RuleScores};
use crate::error::{Abstention, Error};
use crate::evidence::Word;
use crate::grading::context::Context;
use crate::grading::prediction::Prediction;
use crate::grading::predictor::Predictor;
use crate::scale::RatingScale;
use crate::training::example::{Example, Pool};

/// The paper's maximum gradation score: a rule scores the mean of all the ratings of the words
/// that have it, and a word scores as its most severe rule. A word without errors scores 1.
///
/// ```
/// use gradation_models::{Context, MaximumRule, Predictor, Word};
///
/// let scores = [("ey -> ae / # _ k".parse()?, 3.26), ("k -> ch / ey _ ih".parse()?, 3.57)];
/// let model = MaximumRule::from_scores(scores, Default::default())?;
/// let aching = Word::arpabet("ey k ih ng", "ae ch ih ng")?;
/// assert_eq!(model.predict(&aching, &Context::NONE)?.score, 3.57);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct MaximumRule(pub(crate) Maximum);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Maximum {
    comparer: Comparer,
    rules: RuleScores,
    #[serde(default)]
    pub scale: RatingScale,
}

impl MaximumRule {
    /// Pools the ratings of each rule over the mispronounced words.
    ///
    /// # Errors
    /// As [`Fit::fit`](crate::Fit::fit).
    pub fn fit<'a>(
        examples: impl IntoIterator<Item = &'a Example>,
        comparer: Comparer,
    ) -> Result<Self, Error> {
        let corpus = Corpus::new(examples, &comparer)?;
        Error::limit(
            "entries in a model",
            corpus.rules.len(),
            crate::model::Model::MAX_ENTRIES,
        )?;
        let mut pools = vec![Pool::default(); corpus.rules.len()];
        for (example, rules) in &corpus.words {
            rules
                .iter()
                .for_each(|&rule| pools[rule as usize].add(example));
        }
        let rated = pools.iter().map(|pool| Rated {
            score: pool.mean(),
            words: pool.words,
        });
        Ok(Self(Maximum {
            comparer,
            scale: RatingScale::GRADES,
            rules: RuleScores(corpus.rules.into_iter().zip(rated).collect()),
        }))
    }

    /// A model with rule scores that you already have.
    ///
    /// # Errors
    /// [`Error::Score`] for a score that is NaN or beyond a million.
    pub fn from_scores(
        scores: impl IntoIterator<Item = (Rule, f64)>,
        comparer: Comparer,
    ) -> Result<Self, Error> {
        Ok(Self(Maximum {
            comparer,
            scale: RatingScale::GRADES,
            rules: RuleScores::given(scores)?,
        }))
    }

    /// A rule's score, if it has one.
    pub fn rule_score(&self, rule: Rule) -> Option<f64> {
        self.0.rules.score(rule)
    }

    /// Every rule with its score, most severe first.
    pub fn rules(&self) -> Vec<(Rule, f64)> {
        self.0.rules.ranked()
    }
}

impl Predictor for MaximumRule {
    fn name(&self) -> &str {
        "max"
    }

    fn predict(&self, word: &Word, _: &Context) -> Result<Prediction, Abstention> {
        let errors = self.0.rules.grade(word, &self.0.comparer)?;
        let worst = errors.iter().map(|error| error.severity).reduce(f64::max);
        Ok(Prediction::rounded(worst.unwrap_or(1.0), errors))
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}
