//! From the burden of a word's errors to the probability of each grade.
//!
//! With covariates `x` (the recogniser's doubt and the context), a reading `h` weighs
//!
//! ```text
//! S_h = word · exp(u·x) + (sum of its errors' burdens) · exp(v·x)
//! ```
//!
//! and `P(grade > k) = σ(slope · ln S - cut_k)`. Every step rises with every burden, so one more
//! error never lowers the score.
//!
//! A model that is fitted on a recogniser's hypotheses learns its habits here too. Its readings are
//! pooled by a power mean of `S_h` with weights `p_h^trust` and exponent `-leniency`.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A constant; two measures of the recogniser's doubt; two of the utterance; two of the speaker.
pub(crate) const COVARIATES: usize = 7;

/// Positions in the parameter vector. Those that must be positive are stored as logarithms.
pub(crate) mod at {
    pub const FIRST_CUT: usize = 0;
    /// From the first cut to the second, and from there to the third.
    pub const GAPS: usize = 1;
    pub const SLOPE: usize = 3;
    pub const TRUST: usize = 4;
    pub const LENIENCY: usize = 5;
    /// `u`.
    pub const WORD: usize = 6;
    /// `v`.
    pub const ERRORS: usize = WORD + super::COVARIATES;
    pub const END: usize = ERRORS + super::COVARIATES;
}

pub(crate) type Parameters = [f64; at::END];

/// One thing that may have been said.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Reading {
    pub log_probability: f64,
    pub burden: f64,
}

impl Reading {
    #[inline]
    pub fn new(probability: f64, burden: f64) -> Self {
        Self {
            log_probability: if probability < 1.0 {
                probability.ln()
            } else {
                0.0
            },
            burden,
        }
    }
}

/// All that the link knows about a word.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Burdens<'a> {
    /// The burden of the word without errors.
    pub word: f64,
    pub readings: &'a [Reading],
    pub covariates: &'a [f64; COVARIATES],
}

/// The ratings of a word: their total weight, and how much of it lies above grades 1, 2 and 3.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Target {
    pub weight: f64,
    pub above: [f64; 3],
}

impl Target {
    /// More ratings of one word than this tell little more about other words.
    const MAX_WEIGHT: f64 = 5.0;

    /// From each rating with its weight. One between two grades counts in part for each.
    pub fn of(ratings: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut target = Self::default();
        let mut ratings: SmallVec<(f64, f64), 8> = ratings.collect();
        ratings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for (rating, weight) in ratings {
            target += Self {
                weight,
                above: [1.0, 2.0, 3.0].map(|grade| weight * (rating - grade).clamp(0.0, 1.0)),
            };
        }
        let share = (Self::MAX_WEIGHT / target.weight).min(1.0);
        Self {
            weight: share * target.weight,
            above: target.above.map(|above| share * above),
        }
    }
}

impl std::ops::AddAssign for Target {
    fn add_assign(&mut self, other: Self) {
        self.weight += other.weight;
        self.above = std::array::from_fn(|k| self.above[k] + other.above[k]);
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Parameters", try_from = "Parameters")]
pub(crate) struct Link {
    parameters: Parameters,
    cuts: [f64; 3],
    cut_odds: [f64; 3],
    slope: f64,
    trust: f64,
    leniency: f64,
    /// `exp(u·x)` and `exp(v·x)` for a certain transcription without context.
    plain_factors: (f64, f64),
}

/// The covariates of a certain transcription without context.
pub(crate) const PLAIN: [f64; COVARIATES] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Fitted parameters stay far below this; the bound keeps a loaded model's arithmetic finite.
const BOUND: f64 = 30.0;

/// The steps of one word through the link, kept for the gradient.
struct Pass {
    word_factor: f64,
    error_factor: f64,
    /// For each reading: `ln S_h`, its weight before leniency, and its weight after.
    readings: SmallVec<[f64; 3], 5>,
    level: f64,
}

impl Link {
    /// How strongly a parameter is held to its prior. The scale of the ratings may move freely. A
    /// speaker's words share their context and their recogniser's habits, and so say less about those
    /// than their number suggests.
    pub const fn prior(parameter: usize) -> f64 {
        match parameter {
            ..at::TRUST | at::WORD | at::ERRORS => 10.0,
            at::TRUST | at::LENIENCY => 60.0,
            _ if (parameter - at::WORD) % COVARIATES <= 2 => 60.0,
            _ => 300.0,
        }
    }

    pub fn new(parameters: &[f64]) -> Self {
        let p: Parameters = std::array::from_fn(|i| parameters[i].clamp(-BOUND, BOUND));
        let second = p[at::FIRST_CUT] + p[at::GAPS].exp();
        let cuts = [p[at::FIRST_CUT], second, second + p[at::GAPS + 1].exp()];
        Self {
            parameters: p,
            cuts,
            cut_odds: cuts.map(bounded_exp),
            slope: p[at::SLOPE].exp(),
            trust: p[at::TRUST].exp(),
            leniency: p[at::LENIENCY].exp(),
            plain_factors: (p[at::WORD].exp(), p[at::ERRORS].exp()),
        }
    }

    /// Before any rating: the cuts lie one logit apart, and readings take their harmonic mean.
    pub fn untrained() -> Self {
        let mut parameters = [0.0; at::END];
        parameters[at::SLOPE] = 2.5_f64.ln();
        Self::new(&parameters)
    }

    /// This link, changed as `to` differs from `from`.
    pub fn shifted(&self, from: &Self, to: &Self) -> Self {
        let moved: Parameters =
            std::array::from_fn(|i| to.parameters[i] + (self.parameters[i] - from.parameters[i]));
        Self::new(&moved)
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The penalty for `parameters` straying from this link's. Its gradient is added to `gradient`.
    pub fn pull(&self, parameters: &[f64], gradient: &mut [f64]) -> f64 {
        let mut penalty = 0.0;
        for (index, (prior, parameter)) in self.parameters.iter().zip(parameters).enumerate() {
            gradient[index] += Self::prior(index) * (parameter - prior);
            penalty += 0.5 * Self::prior(index) * (parameter - prior).powi(2);
        }
        penalty
    }

    /// The probabilities that a listener gives more than grade 1, 2 and 3.
    pub fn above(&self, burdens: Burdens<'_>) -> [f64; 3] {
        self.above_level(self.pass(burdens).level)
    }

    /// The score of a certain transcription without context.
    pub fn plain_score(&self, word: f64, burden: f64) -> f64 {
        score(self.plain_above(word, burden))
    }

    /// Its probabilities.
    pub fn plain_above(&self, word: f64, burden: f64) -> [f64; 3] {
        let (word_factor, error_factor) = self.plain_factors;
        self.above_level((word * word_factor + burden * error_factor).ln())
    }

    fn above_level(&self, level: f64) -> [f64; 3] {
        let odds = bounded_exp(self.slope * level);
        self.cut_odds.map(|cut| odds / (odds + cut))
    }

    fn pass(&self, burdens: Burdens<'_>) -> Pass {
        let factor = |start: usize| {
            let terms = self.parameters[start..].iter().zip(burdens.covariates);
            bounded_exp(terms.map(|(weight, x)| weight * x).sum())
        };
        let (word_factor, error_factor) = if *burdens.covariates == PLAIN {
            self.plain_factors
        } else {
            (factor(at::WORD), factor(at::ERRORS))
        };
        let mut readings = SmallVec::<[f64; 3], 5>::new();
        for reading in burdens.readings {
            readings.push([
                (burdens.word * word_factor + reading.burden * error_factor).ln(),
                1.0,
                1.0,
            ]);
        }
        let mut level = readings
            .iter()
            .fold(f64::INFINITY, |least, reading| least.min(reading[0]));
        if readings.len() > 1 {
            let (mut before, mut after) = (0.0, 0.0);
            for (entry, reading) in readings.iter_mut().zip(burdens.readings) {
                entry[1] = bounded_exp(self.trust * reading.log_probability);
                entry[2] = entry[1] * (self.leniency * (level - entry[0])).exp();
                before += entry[1];
                after += entry[2];
            }
            for entry in &mut readings {
                entry[1] /= before;
                entry[2] /= after;
            }
            level -= (after / before).ln() / self.leniency;
        }
        Pass {
            word_factor,
            error_factor,
            readings,
            level,
        }
    }

    /// The cross-entropy of the ratings at the three cuts, plus the squared error of the score.
    ///
    /// Adds its gradient to `gradient`, passes its derivative by each reading's burden to
    /// `by_burden`, and returns the loss with its derivative by the word's own burden.
    pub fn loss(
        &self,
        burdens: Burdens<'_>,
        target: &Target,
        gradient: &mut [f64],
        mut by_burden: impl FnMut(usize, f64),
    ) -> (f64, f64) {
        let pass = self.pass(burdens);
        let above = self.above_level(pass.level);
        let miss: [f64; 3] = std::array::from_fn(|k| target.weight * above[k] - target.above[k]);
        let logits = self
            .cuts
            .map(|cut| bounded(self.slope * pass.level) - bounded(cut));
        let loss = (0..3)
            .map(|k| (target.weight - target.above[k]) * logits[k])
            .sum::<f64>()
            - target.weight * above.iter().product::<f64>().ln();

        let gap = miss.iter().sum::<f64>() / target.weight;
        let loss = loss + target.weight * gap * gap;
        let miss: [f64; 3] = std::array::from_fn(|k| {
            miss[k] + 2.0 * target.weight * gap * above[k] * (1.0 - above[k])
        });
        let missed: f64 = miss.iter().sum();
        let by_level = missed * self.slope;
        gradient[at::FIRST_CUT] -= missed;
        gradient[at::GAPS] -= (miss[1] + miss[2]) * (self.cuts[1] - self.cuts[0]);
        gradient[at::GAPS + 1] -= miss[2] * (self.cuts[2] - self.cuts[1]);
        gradient[at::SLOPE] += by_level * pass.level;
        let (mut by_word, mut by_errors) = (0.0, 0.0);
        for (h, (&[level, before, after], reading)) in
            pass.readings.iter().zip(burdens.readings).enumerate()
        {
            gradient[at::TRUST] +=
                by_level * (before - after) * reading.log_probability * self.trust / self.leniency;
            gradient[at::LENIENCY] += by_level * after * (level - pass.level);
            let by_sum = by_level * after
                / (burdens.word * pass.word_factor + reading.burden * pass.error_factor);
            by_word += by_sum * pass.word_factor;
            by_errors += by_sum * pass.error_factor * reading.burden;
            by_burden(h, by_sum * pass.error_factor);
        }
        for (i, x) in burdens.covariates.iter().enumerate() {
            gradient[at::WORD + i] += by_word * burdens.word * x;
            gradient[at::ERRORS + i] += by_errors * x;
        }
        (loss, by_word)
    }
}

/// `exp`, kept so far from zero and infinity that products of a few results stay finite.
pub(crate) fn bounded_exp(x: f64) -> f64 {
    bounded(x).exp()
}

fn bounded(x: f64) -> f64 {
    x.clamp(-100.0, 100.0)
}

/// The expected grade.
pub(crate) fn score(above: [f64; 3]) -> f64 {
    1.0 + above.iter().sum::<f64>()
}

impl From<Link> for Parameters {
    fn from(link: Link) -> Self {
        link.parameters
    }
}

impl TryFrom<Parameters> for Link {
    type Error = String;

    fn try_from(parameters: Parameters) -> Result<Self, String> {
        match parameters.iter().find(|p| !(-BOUND..=BOUND).contains(*p)) {
            Some(bad) => Err(format!(
                "the link parameter {bad} is outside -{BOUND} to {BOUND}"
            )),
            None => Ok(Self::new(&parameters)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Slope 1 and cuts 0, 1, 2 give σ(0), σ(-1) and σ(-2) at a burden of 1. The power mean with
    /// exponent -1 of 1/2 and 2, weighted 1/3 and 2/3, is 1 too.
    #[test]
    fn matches_a_hand_calculation() {
        let link = Link::new(&[0.0; at::END]);
        let expected = 1.0 + 0.5 + 0.268_941 + 0.119_203;
        assert!((link.plain_score(0.25, 0.75) - expected).abs() < 1e-6);
        let readings = [(1.0_f64, 0.0), (2.0, 1.5)].map(|(p, burden)| Reading {
            log_probability: (p / 3.0).ln(),
            burden,
        });
        let above = link.above(Burdens {
            word: 0.5,
            readings: &readings,
            covariates: &PLAIN,
        });
        assert!((score(above) - expected).abs() < 1e-6);
    }

    proptest! {
        #[test]
        fn the_gradient_matches_finite_differences(
            parameters in prop::collection::vec(-0.8..0.8_f64, at::END),
            covariates in prop::array::uniform7(-1.0..1.0_f64),
            burdens in prop::array::uniform3(0.1..2.0_f64),
        ) {
            let evaluate = |point: &[f64]| {
                let readings = [(-0.4, 1), (-1.1, 2)]
                    .map(|(log_probability, i)| Reading { log_probability, burden: point[at::END + i] });
                let burdens = Burdens { word: point[at::END], readings: &readings, covariates: &covariates };
                let target = Target { weight: 2.0, above: [1.5, 1.0, 0.25] };
                let (mut gradient, mut by_burden) = (vec![0.0; at::END], [0.0; 2]);
                let (loss, by_word) = Link::new(point).loss(burdens, &target, &mut gradient, |h, d| by_burden[h] = d);
                (loss, [&gradient[..], &[by_word], &by_burden].concat())
            };
            let point = [&parameters[..], &burdens].concat();
            for (i, derivative) in evaluate(&point).1.into_iter().enumerate() {
                let shifted = |by: f64| {
                    let mut point = point.clone();
                    point[i] += by;
                    evaluate(&point).0
                };
                let measured = (shifted(1e-6) - shifted(-1e-6)) / 2e-6;
                prop_assert!((derivative - measured).abs() < 1e-4, "{i}: {derivative} against {measured}");
            }
        }
    }
}
