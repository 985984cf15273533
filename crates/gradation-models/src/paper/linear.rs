//! A word's score is the sum of its rules' scores (section 4.2.2).

use phono_rules::{Comparer, Rule};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Corpus, Rated, RuleScores, RuleSystem};
use crate::error::{Abstention, Error, MAX_SCORE};
use crate::evidence::Word;
use crate::grading::context::Context;
use crate::grading::prediction::Prediction;
use crate::grading::predictor::Predictor;
use crate::scale::RatingScale;
use crate::training::example::Example;

/// The paper's linear regression, equation 4: an offset plus the score of each distinct rule.
///
/// Scores are not clamped, and can leave 1 to 4; grades are. An error's severity is the offset
/// plus its rule's score. A word without errors scores 1.
///
/// ```
/// use gradation_models::{Context, LinearRegression, Predictor, Word};
///
/// let scores = [("ey -> ae / s _ l".parse()?, 0.74), ("iy -> 0 / l _ ax".parse()?, 1.27)];
/// let model = LinearRegression::from_scores(scores, 1.64, Default::default())?;
/// let salient = Word::arpabet("s ey l iy ax n t", "s ae l ax n t")?;
/// assert!((model.predict(&salient, &Context::NONE)?.score - 3.65).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct LinearRegression(pub(crate) Linear);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Linear {
    comparer: Comparer,
    #[serde(deserialize_with = "crate::grading::prediction::score")]
    offset: f64,
    rules: RuleScores,
    #[serde(default)]
    pub scale: RatingScale,
}

impl LinearRegression {
    /// Solves equation 5 over the mispronounced words, for the rule scores of least norm.
    ///
    /// # Errors
    /// As [`Fit::fit`](crate::Fit::fit) and [`RuleSystem::solve`].
    pub fn fit<'a>(
        examples: impl IntoIterator<Item = &'a Example>,
        comparer: Comparer,
    ) -> Result<Self, Error> {
        let corpus = Corpus::new(examples, &comparer)?;
        let mut system = RuleSystem::new(corpus.rules.len())?;
        let mut counts = vec![0_u32; corpus.rules.len()];
        for (example, rules) in &corpus.words {
            system.push(rules, example.score())?;
            rules.iter().for_each(|&rule| counts[rule as usize] += 1);
        }
        let solution = system.solve()?;
        let rated = solution
            .scores
            .into_iter()
            .zip(counts)
            .map(|(score, words)| Rated { score, words });
        let rules = RuleScores(corpus.rules.into_iter().zip(rated).collect());
        Ok(Self(Linear {
            comparer,
            scale: RatingScale::GRADES,
            offset: solution.offset,
            rules,
        }))
    }

    /// A model with rule scores and an offset that you already have.
    ///
    /// # Errors
    /// [`Error::Score`] for a number that is NaN or beyond a million.
    pub fn from_scores(
        scores: impl IntoIterator<Item = (Rule, f64)>,
        offset: f64,
        comparer: Comparer,
    ) -> Result<Self, Error> {
        Error::check_score(offset)?;
        Ok(Self(Linear {
            comparer,
            scale: RatingScale::GRADES,
            offset,
            rules: RuleScores::given(scores)?,
        }))
    }

    /// The offset, `b`.
    pub fn offset(&self) -> f64 {
        self.0.offset
    }

    /// What a rule adds to a word's score, if it was seen.
    pub fn rule_score(&self, rule: Rule) -> Option<f64> {
        self.0.rules.score(rule)
    }

    /// Every rule with what it adds, most severe first.
    pub fn rules(&self) -> Vec<(Rule, f64)> {
        self.0.rules.ranked()
    }
}

impl Predictor for LinearRegression {
    fn name(&self) -> &str {
        "linear"
    }

    fn predict(&self, word: &Word, _: &Context) -> Result<Prediction, Abstention> {
        let mut errors = self.0.rules.grade(word, &self.0.comparer)?;
        if errors.is_empty() {
            return Ok(Prediction::rounded(1.0, errors));
        }
        let mut distinct: SmallVec<(Rule, f64), 4> = errors
            .iter()
            .map(|error| (error.rule(), error.severity))
            .collect();
        distinct.sort_unstable_by_key(|entry| entry.0);
        distinct.dedup_by_key(|entry| entry.0);
        let with_offset = |sum: f64| (sum + self.0.offset).clamp(-MAX_SCORE, MAX_SCORE);
        errors
            .iter_mut()
            .for_each(|error| error.severity = with_offset(error.severity));
        Ok(Prediction::rounded(
            with_offset(distinct.iter().map(|entry| entry.1).sum()),
            errors,
        ))
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}
