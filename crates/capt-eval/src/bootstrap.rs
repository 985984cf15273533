//! Intervals by resampling speakers, for one predictor and for the difference between two.

use std::collections::BTreeMap;

use kappa_agreement::{Confidence, Interval, WeightMatrix};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::moments::Moments;
use crate::trial::{Answer, TestedWord, answered};
use crate::{Error, Trial};

/// The most resamples in a [`Bootstrap`].
pub const MAX_RESAMPLES: usize = 100_000;
const LEAST_RESAMPLES: usize = 100;

/// A percentile bootstrap that draws whole speakers, since a speaker's words resemble each other.
///
/// Resamples of a few speakers vary less than new speakers would, so the percentiles are widened as
/// Student's t widens the normal distribution. Fewer than [`MIN_SPEAKERS`](Self::MIN_SPEAKERS) give
/// no figure at all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bootstrap {
    resamples: usize,
    seed: u64,
    confidence: Confidence,
}

impl Default for Bootstrap {
    /// 2,000 resamples from seed 0, for 95 % intervals.
    fn default() -> Self {
        Self {
            resamples: 2000,
            seed: 0,
            confidence: Confidence::default(),
        }
    }
}

impl Bootstrap {
    /// With fewer speakers, all may favour one of two equal predictors more often than 1 time in 20.
    pub const MIN_SPEAKERS: usize = 6;

    /// A bootstrap for 95 % intervals.
    ///
    /// # Errors
    /// Unless there are 100 to [`MAX_RESAMPLES`] resamples.
    pub fn new(resamples: usize, seed: u64) -> Result<Self, Error> {
        let range = LEAST_RESAMPLES as f64..=MAX_RESAMPLES as f64;
        Error::check_range("the number of resamples", resamples as f64, range)?;
        Ok(Self {
            resamples,
            seed,
            ..Self::default()
        })
    }

    /// The same at another confidence level.
    #[must_use]
    pub fn with_confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    /// The number of resamples.
    pub fn resamples(&self) -> usize {
        self.resamples
    }

    /// Sums the answers of `N` predictors by speaker, and resamples those sums.
    fn draw<'a, const N: usize>(
        &self,
        words: impl Iterator<Item = (&'a TestedWord, [Answer; N])>,
        weights: &WeightMatrix,
    ) -> Result<Draws<N>, Error> {
        let mut by_speaker = BTreeMap::new();
        for (word, answers) in words {
            let speaker = word.speaker.ok_or(Error::NoSpeaker { index: word.index })?;
            let sums = by_speaker.entry(speaker).or_insert([Moments::default(); N]);
            sums.iter_mut()
                .zip(answers)
                .for_each(|(sums, answer)| sums.add(word, answer));
        }
        let speakers: Vec<[Moments; N]> = by_speaker.into_values().collect();
        if speakers.len() < Self::MIN_SPEAKERS {
            return Err(Error::TooFewSpeakers {
                found: speakers.len(),
            });
        }
        let measure = |pick: &mut dyn FnMut(usize) -> usize| {
            let mut totals = [Moments::default(); N];
            for place in 0..speakers.len() {
                totals
                    .iter_mut()
                    .zip(&speakers[pick(place)])
                    .for_each(|(total, sums)| total.merge(sums));
            }
            totals.map(|sums| {
                [
                    sums.pearson(),
                    weights.kappa(&sums.grades),
                    sums.mean_absolute_error(),
                    sums.root_mean_square_error(),
                ]
            })
        };
        let mut rng = Pcg64Mcg::seed_from_u64(self.seed);
        Ok(Draws {
            speakers: speakers.len(),
            observed: measure(&mut |place| place),
            resampled: (0..self.resamples)
                .map(|_| measure(&mut |_| rng.random_range(0..speakers.len())))
                .collect(),
        })
    }

    /// The interval and two-sided p-value of the values that are defined, if most are.
    fn summarise(
        &self,
        speakers: usize,
        values: impl Iterator<Item = Option<f64>>,
    ) -> Option<(Interval, f64)> {
        let mut values: Vec<f64> = values.flatten().collect();
        if 2 * values.len() <= self.resamples {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let count = values.len();
        let (normal, freedom) = (Normal::standard(), speakers as f64 - 1.0);
        let student = StudentsT::new(0.0, (speakers as f64 / freedom).sqrt(), freedom).ok()?;
        let tail = normal.cdf(student.inverse_cdf((1.0 - self.confidence.level()) / 2.0));
        let tail = (tail * count as f64) as usize;
        let interval = Interval::new(values[tail], values[count - 1 - tail]).ok()?;
        let (at_most_zero, below_zero) = (
            values.partition_point(|&v| v <= 0.0),
            values.partition_point(|&v| v < 0.0),
        );
        let rarer_side = at_most_zero.min(count - below_zero);
        let share = ((rarer_side + 1) as f64 / (count + 1) as f64).min(0.5);
        let unanimous = 0.5_f64.powf(speakers as f64);
        let p_value = 2.0 * student.cdf(normal.inverse_cdf(share)).max(unanimous);
        Some((interval, p_value))
    }
}

/// Each predictor's four figures, in the order of [`Resampled`], on the data and on each resample.
struct Draws<const N: usize> {
    speakers: usize,
    observed: [[Option<f64>; 4]; N],
    resampled: Vec<[[Option<f64>; 4]; N]>,
}

/// What a [`Bootstrap`] finds for four metrics. One is `None` where most resamples do not define it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resampled<T> {
    /// The number of words behind the figures.
    pub words: usize,
    /// The number of their speakers.
    pub speakers: usize,
    /// Pearson's r.
    pub pearson: Option<T>,
    /// Weighted kappa.
    pub kappa: Option<T>,
    /// The mean absolute error.
    pub mean_absolute_error: Option<T>,
    /// The root mean square error.
    pub root_mean_square_error: Option<T>,
}

impl<T> Resampled<T> {
    fn new(words: usize, speakers: usize, figure: impl FnMut(usize) -> Option<T>) -> Self {
        let [pearson, kappa, mean_absolute_error, root_mean_square_error] =
            std::array::from_fn(figure);
        Self {
            words,
            speakers,
            pearson,
            kappa,
            mean_absolute_error,
            root_mean_square_error,
        }
    }
}

/// One metric of two predictors, on the words that both cover.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The first predictor's figure.
    pub first: f64,
    /// The second's.
    pub second: f64,
    /// The interval of the first minus the second.
    pub interval: Interval,
    /// The two-sided p-value against no difference. It is never below 2 / (resamples + 1), nor
    /// below the chance that all the speakers favour one side.
    pub p_value: f64,
}

impl Trial {
    /// Intervals that allow for the speakers being a sample.
    ///
    /// ```
    /// # use capt_eval::{Bootstrap, ConsensusMethod, Protocol, SimulatedStudy, Trial};
    /// # let study = SimulatedStudy::with_speakers(1, 20)?.study(ConsensusMethod::Mean)?;
    /// # let trial = Trial::run(&gradation_models::DistanceGrader::default(), &study.test, &Protocol::default())?;
    /// let intervals = trial.bootstrap(&Bootstrap::default())?;
    /// assert!(intervals.pearson.unwrap().contains(trial.metrics()?.pearson.unwrap().r()));
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a predicted word has no speaker, or fewer than [`Bootstrap::MIN_SPEAKERS`] have one.
    pub fn bootstrap(&self, bootstrap: &Bootstrap) -> Result<Resampled<Interval>, Error> {
        let words = || answered(self.words()).map(|(word, answer)| (word, [answer]));
        let draws = bootstrap.draw(words(), &self.weight_matrix()?)?;
        Ok(Resampled::new(words().count(), draws.speakers, |figure| {
            Some(
                bootstrap
                    .summarise(
                        draws.speakers,
                        draws.resampled.iter().map(|[own]| own[figure]),
                    )?
                    .0,
            )
        }))
    }

    /// A paired comparison with another predictor, on the words that both cover. Both get the same
    /// resamples, and this trial's kappa weights.
    ///
    /// ```
    /// use capt_eval::{Bootstrap, ConsensusMethod, Protocol, SimulatedStudy, Table7};
    ///
    /// let study = SimulatedStudy::with_speakers(1, 20)?.study(ConsensusMethod::Mean)?;
    /// let table = Table7::new(&study.train, &study.test, &Protocol::default())?;
    /// let paired = table.linear.compare(&table.lookup, &Bootstrap::default())?;
    /// assert!(paired.words <= table.lookup.metrics()?.predicted);
    /// let r = paired.pearson.unwrap();
    /// println!("{:.3} against {:.3}: {}, p = {:.3}", r.first, r.second, r.interval, r.p_value);
    /// # Ok::<(), capt_eval::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two were not tested on the same words in the same order, and as
    /// [`bootstrap`](Self::bootstrap).
    pub fn compare(
        &self,
        second: &Self,
        bootstrap: &Bootstrap,
    ) -> Result<Resampled<Difference>, Error> {
        let identity = |word: &TestedWord| (word.index, word.speaker, word.score);
        if !self
            .words()
            .iter()
            .map(identity)
            .eq(second.words().iter().map(identity))
        {
            return Err(Error::OtherWords);
        }
        let words = || {
            let pairs = self.words().iter().zip(second.words());
            pairs.filter_map(|(word, other)| Some((word, [word.answer?, other.answer?])))
        };
        let draws = bootstrap.draw(words(), &self.weight_matrix()?)?;
        Ok(Resampled::new(words().count(), draws.speakers, |figure| {
            let differences = draws
                .resampled
                .iter()
                .map(|[first, second]| Some(first[figure]? - second[figure]?));
            let (interval, p_value) = bootstrap.summarise(draws.speakers, differences)?;
            let [first, second] = draws.observed.map(|own| own[figure]);
            Some(Difference {
                first: first?,
                second: second?,
                interval,
                p_value,
            })
        }))
    }
}
