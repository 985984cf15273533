//! From words and a table of ratings to examples for training and for testing.

use std::cmp::Reverse;

use gradation_models::{Example, RatingScale, Word, speaker_folds};
use kappa_agreement::{ItemId, Ratings};
use serde::{Deserialize, Serialize};
use workerrank::{Consensus, ConsensusParams};

use crate::{ConsensusMethod, Error};

/// What a word is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Fitting predictors, and judging raters.
    Train,
    /// Measuring predictors.
    Test,
}

/// Puts about half of the words in each split, and no speaker in both, whatever their order.
///
/// ```
/// use capt_eval::{Split::{Test, Train}, split_by_speaker};
/// use gradation_models::Word;
///
/// let word = Word::arpabet("s ow", "s ow")?;
/// let words = ["ann", "bo", "ann"].map(|speaker| word.clone().with_speaker(speaker));
/// assert_eq!(split_by_speaker(&words)?, [Train, Test, Train]);
/// # Ok::<(), capt_eval::Error>(())
/// ```
///
/// # Errors
/// If a word has no speaker, or there are fewer than two.
pub fn split_by_speaker<'a>(
    words: impl IntoIterator<Item = &'a Word>,
) -> Result<Vec<Split>, Error> {
    let split = |fold| if fold == 0 { Split::Train } else { Split::Test };
    Ok(folds_of(words, 2)?.into_iter().map(split).collect())
}

pub(crate) fn folds_of<'a>(
    words: impl IntoIterator<Item = &'a Word>,
    folds: usize,
) -> Result<Vec<usize>, Error> {
    let speaker =
        |(index, word): (usize, &'a Word)| word.speaker().ok_or(Error::NoSpeaker { index });
    let speakers: Vec<&str> = words
        .into_iter()
        .enumerate()
        .map(speaker)
        .collect::<Result<_, _>>()?;
    Ok(speaker_folds(speakers, folds)?)
}

/// Rated words, ready to fit and to test on.
///
/// Raters are judged on the training words alone. Each example keeps its individual ratings,
/// weighted as the consensus weights them, and its score is the consensus.
///
/// ```
/// use capt_eval::{ConsensusMethod, Split, Study};
/// use gradation_models::{RatingScale, Word};
/// use kappa_agreement::{Ratings, Scale};
///
/// let rows = [("a", "ann", "4"), ("a", "bo", "3"), ("b", "ann", "2")];
/// let ratings = Ratings::from_rows(&Scale::integers(1, 4)?, rows)?;
/// let words = [
///     ("a", Word::arpabet("th ih n", "s ih n")?, Split::Train),
///     ("b", Word::arpabet("b ae d", "b ae t")?, Split::Test),
/// ];
/// let study = Study::new(words, &ratings, RatingScale::GRADES, ConsensusMethod::Mean)?;
/// assert_eq!((study.train[0].score(), study.test[0].score()), (3.5, 2.0));
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Study {
    /// The training words, in the order of the ratings' items.
    pub train: Vec<Example>,
    /// The test words, in the order of the ratings' items.
    pub test: Vec<Example>,
    /// Where each training word stood among the words that were given.
    pub train_indices: Vec<usize>,
    /// Where each test word stood among the words that were given.
    pub test_indices: Vec<usize>,
    /// How many words were left out because nobody rated them.
    pub unrated: usize,
    /// How many raters there are.
    pub raters: usize,
    /// How many of them the consensus suspects, or leaves out of the paper's covering set.
    pub distrusted_raters: usize,
}

impl Study {
    /// Joins words to their ratings by the item's name. `scale` says which end of the ratings is
    /// best. Ratings of other items are not used for examples.
    ///
    /// # Errors
    /// If two rated words have one name, no training word is rated, a rating is off `scale`, or no
    /// consensus can be reached.
    pub fn new(
        words: impl IntoIterator<Item = (impl AsRef<str>, Word, Split)>,
        ratings: &Ratings,
        scale: RatingScale,
        method: ConsensusMethod,
    ) -> Result<Self, Error> {
        Self::with_progress(words, ratings, scale, method, |_, _| {})
    }

    /// As [`new`](Self::new), calling `progress` with the consensus's rounds done and the most there
    /// can be.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_progress(
        words: impl IntoIterator<Item = (impl AsRef<str>, Word, Split)>,
        ratings: &Ratings,
        scale: RatingScale,
        method: ConsensusMethod,
        progress: impl FnMut(usize, usize),
    ) -> Result<Self, Error> {
        let mut study = Self {
            raters: ratings.raters().len(),
            ..Self::default()
        };
        let look_up = |(index, (name, word, split)): (usize, (_, Word, Split))| {
            let item = ratings.items().find(AsRef::<str>::as_ref(&name));
            study.unrated += usize::from(item.is_none());
            Some((item?, index, word, split))
        };
        let mut words: Vec<_> = words.into_iter().enumerate().filter_map(look_up).collect();
        words.sort_by_cached_key(|entry| Reverse(entry.0));
        if let Some(pair) = words.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let name = ratings.items().name(pair[0].0).unwrap_or_default();
            return Err(Error::RepeatedItem(name.into_owned()));
        }
        let training = words.iter().filter(|entry| entry.3 == Split::Train);
        let training: Vec<ItemId> = training.map(|entry| entry.0).collect();
        if training.is_empty() {
            return Err(Error::NoTrainingWords);
        }
        study.train.reserve_exact(training.len());
        study.test.reserve_exact(words.len() - training.len());
        let consensus = match method {
            ConsensusMethod::Mean => None,
            _ => Some(
                ConsensusParams::new(method)
                    .judged_on(training)
                    .fit_with_progress(ratings, progress)?,
            ),
        };
        let standings = consensus.iter().flat_map(Consensus::raters);
        study.distrusted_raters = standings.filter(|rater| rater.suspicion.is_some()).count();

        let rows = ratings.values_by_item()?;
        while let Some((item, index, word, split)) = words.pop() {
            // Words are large, so their room is given back as they move.
            if words.len() < words.capacity() / 8 * 7 {
                words.shrink_to_fit();
            }
            let mut example =
                Example::on_scale(word, rows.row(item).iter().map(|(_, rating)| rating), scale)?;
            if let Some(consensus) = &consensus {
                example = weighted(example, consensus, item, scale)?;
            }
            let (examples, indices) = match split {
                Split::Train => (&mut study.train, &mut study.train_indices),
                Split::Test => (&mut study.test, &mut study.test_indices),
            };
            examples.push(example);
            indices.push(index);
        }
        Ok(study)
    }
}

/// A word that only distrusted raters saw still counts this much.
const LEAST_WEIGHT: f64 = 1e-3;

fn weighted(
    example: Example,
    consensus: &Consensus,
    item: ItemId,
    scale: RatingScale,
) -> Result<Example, Error> {
    let weights = consensus.weights(item);
    let greatest = weights.iter().copied().fold(0.0, f64::max);
    let lift = (LEAST_WEIGHT / greatest).max(1.0);
    let example = example.with_weights(weights.iter().map(|weight| weight * lift))?;
    Ok(match consensus.items()[item.index()].score {
        Some(score) => example.with_consensus(scale.score(score)?)?,
        None => example,
    })
}
