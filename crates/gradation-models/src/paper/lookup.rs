//! The baseline: a table of rated transcriptions (section 4.1).

use phono_rules::{Comparer, Pronunciation};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Corpus, Rated};
use crate::error::{Abstention, Error};
use crate::evidence::{Findings, Word};
use crate::grading::context::Context;
use crate::grading::prediction::{GradedError, Prediction};
use crate::grading::predictor::Predictor;
use crate::scale::RatingScale;
use crate::training::example::{Example, Pool};

/// The paper's baseline: the mean of all the ratings of the same word said the same way.
///
/// A word is known by its spelling, in any case, or else by its first accepted pronunciation.
/// Stress is ignored. Each error has the word's score as its severity, and a word without errors
/// scores 1.
///
/// ```
/// use gradation_models::{Context, Example, Lookup, Predictor, Word};
///
/// // The paper's Table 5.
/// let rate = Word::arpabet("r ey t", "r iy t")?.with_spelling("rate");
/// let examples = [Example::new(rate.clone(), [3.0, 3.0, 4.0])?, Example::new(rate.clone(), [4.0, 3.0])?];
/// let lookup = Lookup::fit(&examples, Default::default())?;
/// assert_eq!(lookup.predict(&rate, &Context::NONE)?.score, 3.4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Lookup(pub(crate) Table);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    comparer: Comparer,
    #[serde(with = "crate::paper::sorted_map")]
    transcriptions: FxHashMap<(String, Pronunciation), Rated>,
    #[serde(default)]
    pub scale: RatingScale,
}

fn key(word: &Word) -> (String, Pronunciation) {
    let name = word.spelling().map_or_else(
        || format!("/{}/", word.accepted()[0].without_stress()),
        str::to_lowercase,
    );
    (name, word.heard().best().without_stress())
}

impl Lookup {
    /// Pools the ratings of each mispronounced transcription.
    ///
    /// # Errors
    /// As [`Fit::fit`](crate::Fit::fit).
    pub fn fit<'a>(
        examples: impl IntoIterator<Item = &'a Example>,
        comparer: Comparer,
    ) -> Result<Self, Error> {
        let mut pools: FxHashMap<_, Pool> = FxHashMap::default();
        for (example, _) in Corpus::new(examples, &comparer)?.words {
            pools.entry(key(example.word())).or_default().add(example);
        }
        Error::limit(
            "entries in a model",
            pools.len(),
            crate::model::Model::MAX_ENTRIES,
        )?;
        let rated = pools.into_iter().map(|(key, pool)| {
            (
                key,
                Rated {
                    score: pool.mean(),
                    words: pool.words,
                },
            )
        });
        Ok(Self(Table {
            comparer,
            scale: RatingScale::GRADES,
            transcriptions: rated.collect(),
        }))
    }

    /// The number of rated transcriptions.
    pub fn transcriptions(&self) -> usize {
        self.0.transcriptions.len()
    }
}

impl Predictor for Lookup {
    fn name(&self) -> &str {
        "lookup"
    }

    fn predict(&self, word: &Word, _: &Context) -> Result<Prediction, Abstention> {
        let mut errors = Vec::from_iter(
            Findings::of_best(word, &self.0.comparer)?
                .errors
                .iter()
                .map(GradedError::found),
        );
        if errors.is_empty() {
            return Ok(Prediction::rounded(1.0, errors));
        }
        let rated = self
            .0
            .transcriptions
            .get(&key(word))
            .ok_or(Abstention::UnseenTranscription)?;
        for error in &mut errors {
            (error.severity, error.evidence.rule) = (rated.score, rated.words);
        }
        Ok(Prediction::rounded(rated.score, errors))
    }

    fn comparer(&self) -> Comparer {
        self.0.comparer
    }
}
