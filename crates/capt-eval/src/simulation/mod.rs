//! A made-up study of the shape of Wang, Qian and Meng's.

mod crowd;
mod speech;

use gradation_models::{RatingScale, Word};
use kappa_agreement::Ratings;
use phono_rules::Pronunciation;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use crate::{ConsensusMethod, Error, Split, Study};

/// The most speakers in a simulated study: about 1.2 million words.
pub const MAX_SIMULATED_SPEAKERS: usize = 2000;

/// A simulation of the gradation paper's study, whose own corpus is not public: 100 speakers read 86
/// prompts, which are cut into 200 tasks, each done by 3 of 287 raters of mixed quality and volume.
///
/// The words are made up, and are mispronounced about as often as Jia et al. report for Chinese
/// learners. How much each error matters is drawn at random. The study exercises the whole chain
/// with a known truth; figures measured on it say nothing about real speech.
///
/// ```
/// use capt_eval::SimulatedStudy;
///
/// let study = SimulatedStudy::with_speakers(7, 4)?;
/// assert_eq!(study.ratings.len(), 3 * study.words.len());
/// assert_eq!(study, SimulatedStudy::with_speakers(7, 4)?);
/// # Ok::<(), capt_eval::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SimulatedStudy {
    /// Every word that was read, speaker by speaker.
    pub words: Vec<SimulatedWord>,
    /// The truth about the raters.
    pub raters: Vec<SimulatedRater>,
    /// Three grades from 1 to 4 for each word.
    pub ratings: Ratings,
}

/// One reading of a made-up word.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SimulatedWord {
    /// Its name in the ratings.
    pub item: String,
    /// Who read it.
    pub speaker: String,
    /// The utterance that it is part of.
    pub utterance: String,
    /// Its written form.
    pub spelling: String,
    /// What should have been said.
    pub canonical: Pronunciation,
    /// What was said.
    pub heard: Pronunciation,
    /// Its true severity, from 1 to 4.
    pub severity: f64,
    /// What its speaker's words are for.
    pub split: Split,
}

/// How a made-up rater behaves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SimulatedRater {
    /// The rater's name in the ratings.
    pub name: String,
    /// How many tasks the rater took.
    pub tasks: usize,
    /// What the rater adds to every severity.
    pub bias: f64,
    /// The standard deviation of the rater's error.
    pub noise: f64,
    /// Whether the rater answers at random instead.
    pub is_spammer: bool,
}

impl SimulatedStudy {
    /// The study at the paper's size. One seed always gives the same study.
    ///
    /// # Errors
    /// None for any seed; it shares the signature of [`with_speakers`](Self::with_speakers).
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_speakers(seed, 100)
    }

    /// A smaller or larger study, with tasks and raters in the paper's proportion.
    ///
    /// # Errors
    /// Unless there are 2 to [`MAX_SIMULATED_SPEAKERS`] speakers.
    pub fn with_speakers(seed: u64, speakers: usize) -> Result<Self, Error> {
        let range = 2.0..=MAX_SIMULATED_SPEAKERS as f64;
        Error::check_range("the number of simulated speakers", speakers as f64, range)?;
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let words = speech::words(speakers, &mut rng);
        let (raters, ratings) = crowd::rate(&words, speakers, &mut rng)?;
        Ok(Self {
            words,
            raters,
            ratings,
        })
    }

    /// The words with the consensus of their ratings, ready to fit and to test on.
    ///
    /// # Errors
    /// As [`Study::new`].
    pub fn study(&self, method: ConsensusMethod) -> Result<Study, Error> {
        let mut words = Vec::with_capacity(self.words.len());
        for made in &self.words {
            let word =
                Word::new([made.canonical.clone()], &made.heard)?.with_spelling(&made.spelling);
            words.push((
                &made.item,
                word.with_speaker(&made.speaker)
                    .with_utterance(&made.utterance),
                made.split,
            ));
        }
        Study::new(words, &self.ratings, RatingScale::GRADES, method)
    }
}

/// Nearly a standard normal, without the logarithms whose last digit differs between platforms.
fn normal(rng: &mut Pcg64Mcg) -> f64 {
    2.0 * (rng.random::<f64>() + rng.random::<f64>() + rng.random::<f64>() - 1.5)
}
