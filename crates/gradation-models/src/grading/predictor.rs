//! The trait that every model implements, and prediction for a whole corpus.

use phono_rules::Comparer;
use rustc_hash::FxHashMap;

use crate::error::Abstention;
use crate::evidence::Word;
use crate::grading::context::{Context, ContextLevel, Tally};
use crate::grading::prediction::Prediction;
use crate::parallel::map;

/// Anything that grades words. `capt-eval` measures any implementation.
///
/// ```
/// use gradation_models::{Abstention, Context, Prediction, Predictor, Word};
///
/// /// One grade for each error.
/// struct Counter;
///
/// impl Predictor for Counter {
///     fn name(&self) -> &str {
///         "counter"
///     }
///
///     fn predict(&self, word: &Word, _: &Context) -> Result<Prediction, Abstention> {
///         let errors = word.compare(&self.comparer())?.errors().len();
///         Ok(Prediction::new(1.0 + errors.min(3) as f64).expect("the score is from 1 to 4"))
///     }
/// }
///
/// let predictor: Box<dyn Predictor> = Box::new(Counter);
/// assert_eq!(predictor.predict(&Word::arpabet("b ae d", "b eh t")?, &Context::NONE)?.score, 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Predictor: Send + Sync {
    /// A short name for tables.
    fn name(&self) -> &str;

    /// Grades a word. A predictor is free to ignore the context.
    ///
    /// # Errors
    /// The reason why it gives no score.
    fn predict(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention>;

    /// Grades words that are each other's context.
    ///
    /// `contexts` takes each word's tally when it is graded alone, and gives each word's context.
    /// This predicts every word twice; a predictor that can keep its analysis overrides it.
    fn predict_together(
        &self,
        words: &[&Word],
        contexts: &mut dyn FnMut(&[Tally]) -> Vec<Context>,
    ) -> Vec<Result<Prediction, Abstention>> {
        let alone = map(words, |word| {
            self.predict(word, &Context::NONE)
                .map(|own| Tally::from(&own))
                .unwrap_or_default()
        });
        let placed: Vec<_> = words.iter().zip(contexts(&alone)).collect();
        map(&placed, |(word, context)| self.predict(word, context))
    }

    /// How the predictor finds errors. Sentences are cut into words with it.
    fn comparer(&self) -> Comparer {
        Comparer::default()
    }
}

impl<P: Predictor + ?Sized> Predictor for Box<P> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn predict(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention> {
        (**self).predict(word, context)
    }

    fn predict_together(
        &self,
        words: &[&Word],
        contexts: &mut dyn FnMut(&[Tally]) -> Vec<Context>,
    ) -> Vec<Result<Prediction, Abstention>> {
        (**self).predict_together(words, contexts)
    }

    fn comparer(&self) -> Comparer {
        (**self).comparer()
    }
}

/// Grades many words, in their order, each with as much context as `level` allows.
///
/// Context is made of the predictions for the other words with the same
/// [utterance](Word::with_utterance) or [speaker](Word::with_speaker); a word that names neither has
/// none. With the `rayon` feature the work is spread over the cores, with the same results.
///
/// ```
/// use gradation_models::{ContextLevel, DistanceGrader, Word, predict_all};
///
/// let words = [Word::arpabet("b ae d", "b ae t")?, Word::arpabet("g uh d", "g uh d")?];
/// let predictions = predict_all(&DistanceGrader::default(), &words, ContextLevel::Word);
/// assert_eq!(predictions[1].as_ref().unwrap().score, 1.0);
/// # Ok::<(), gradation_models::Error>(())
/// ```
pub fn predict_all<'a>(
    predictor: &(impl Predictor + ?Sized),
    words: impl IntoIterator<Item = &'a Word>,
    level: ContextLevel,
) -> Vec<Result<Prediction, Abstention>> {
    let words: Vec<&Word> = words.into_iter().collect();
    if level == ContextLevel::Word {
        return map(&words, |word| predictor.predict(word, &Context::NONE));
    }
    predictor.predict_together(&words, &mut |alone| contexts(&words, alone, level))
}

/// The context of each word, from each word's own tally.
pub(crate) fn contexts(words: &[&Word], own: &[Tally], level: ContextLevel) -> Vec<Context> {
    let mut totals: FxHashMap<_, Tally> = FxHashMap::default();
    let keys = |word: &'_ Word| -> [bool; 2] {
        [
            word.utterance().is_some(),
            word.speaker().is_some() && level == ContextLevel::Speaker,
        ]
    };
    for (word, own) in words.iter().zip(own) {
        for (used, utterance) in keys(word).into_iter().zip([word.utterance(), None]) {
            if used {
                totals
                    .entry((word.speaker(), utterance))
                    .or_default()
                    .merge(own);
            }
        }
    }
    let context = |(word, own): (&&Word, &Tally)| {
        let [in_utterance, in_history] = keys(word);
        let utterance = if in_utterance {
            totals[&(word.speaker(), word.utterance())]
        } else {
            *own
        };
        let all = if in_history {
            totals[&(word.speaker(), None)]
        } else {
            utterance
        };
        Context {
            utterance: utterance.without(own),
            history: all.without(&utterance),
        }
    };
    words.iter().zip(own).map(context).collect()
}
