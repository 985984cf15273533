//! Sums in which an error counts for less with each later attempt, and what they say of a learner.

use serde::{Deserialize, Serialize};

/// An error counts half after so many more attempts at its sound.
const HALF_LIFE: f64 = 30.0;
/// Sums are kept in thousandths, so that they are short and exact as text.
const UNIT: f64 = 1000.0;

/// The recent rate leans on the long-run rate as on so many attempts, and that one on the prior.
const LONG_RUN_ATTEMPTS: f64 = 10.0;
const PRIOR_ATTEMPTS: f64 = 4.0;
/// Standard errors to each end of a 95 % interval.
const INTERVAL: f64 = 1.96;
/// A trend needs so many attempts and standard errors. That is stricter than usual, since an app asks
/// again after every sentence.
const TREND_ATTEMPTS: u64 = 10;
const TREND: f64 = 2.5;
/// A sound is mastered once its interval lies below this rate.
const MASTERY: f64 = 0.15;

fn decay(attempts: u64) -> f64 {
    (-(attempts as f64) / HALF_LIFE).exp2()
}

/// What so many attempts weigh together, and how many equal ones would be as informative.
fn weights(attempts: u64) -> (f64, f64) {
    let sum = (1.0 - decay(attempts)) / (1.0 - decay(1));
    let squares = (1.0 - decay(attempts).powi(2)) / (1.0 - decay(2));
    (
        sum,
        if attempts == 0 {
            0.0
        } else {
            sum * sum / squares
        },
    )
}

/// The errors of one kind: their total, the attempt of the last one, and `Recent` sums as they stood then.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fading<Recent>(u64, u64, Recent);

impl<const N: usize> Fading<[u32; N]> {
    pub const NONE: Self = Self(0, 0, [0; N]);

    /// One error, made at this attempt with this confidence.
    pub fn one(attempt: u64, confidence: f64, sums: [f64; N]) -> Self {
        Self(
            (confidence * UNIT).round() as u64,
            attempt,
            sums.map(|own| (own * UNIT).round() as u32),
        )
    }

    pub fn total(&self) -> f64 {
        self.0 as f64 / UNIT
    }

    pub const fn last_attempt(&self) -> u64 {
        self.1
    }

    /// The sums after so many attempts in all.
    pub fn recent(&self, attempts: u64) -> [f64; N] {
        let scale = decay(attempts.saturating_sub(self.1)) / UNIT;
        self.2.map(|own| f64::from(own) * scale)
    }

    /// Adds errors whose attempts are counted from `start`.
    pub fn extend(&mut self, other: &Self, start: u64) {
        if other.0 > 0 {
            let now = self.1.max(start.saturating_add(other.1));
            let (own, others) = (self.recent(now), other.recent(now - start));
            let sums = std::array::from_fn(|at| ((own[at] + others[at]) * UNIT).round() as u32);
            *self = Self(self.0.saturating_add(other.0), now, sums);
        }
    }
}

/// How a learner stands with a sound, or with one error of it. [`Progress`](crate::Progress) gives it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// How often the sound was attempted.
    pub attempts: u64,
    /// The errors in all those attempts. A doubtful one counts by its confidence.
    pub errors: f64,
    /// The probability of an error at the next attempt. Recent attempts count most, and after only a
    /// few it stays near the learner's rate for all sounds.
    pub rate: f64,
    /// A 95 % interval for the rate.
    pub interval: [f64; 2],
    /// Which way the rate is going.
    pub trend: Trend,
}

/// Which way an error rate is going.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// There were fewer than ten attempts.
    TooFewAttempts,
    /// The rate has risen by more than chance explains.
    Worsening,
    /// No change shows.
    Steady,
    /// The rate has fallen by more than chance explains.
    Improving,
    /// The rate is surely under 15 %, and not rising.
    Mastered,
}

impl Standing {
    /// From the errors in all and lately, and the rate to expect before any attempt.
    pub(super) fn new(attempts: u64, errors: f64, recent: f64, prior: f64) -> Self {
        let (count, (weight, effective)) = (attempts as f64, weights(attempts));
        let (capped, recent) = (errors.min(count), recent.min(weight));
        let long_run = (capped + PRIOR_ATTEMPTS * prior) / (count + PRIOR_ATTEMPTS);
        let rate = (recent + LONG_RUN_ATTEMPTS * long_run) / (weight + LONG_RUN_ATTEMPTS);
        let interval = wilson(rate, effective);

        // At a constant rate p, the recent mean less the plain one has variance p(1 − p)(1/effective − 1/count).
        // For p we take the rate with more variance, so that one slip at an easy sound is no trend.
        let rise = recent / weight - capped / count;
        let variance = (long_run * (1.0 - long_run)).max(rate * (1.0 - rate));
        let spread = (variance * (effective.recip() - count.recip())).sqrt();
        let trend = match rise / spread {
            _ if attempts < TREND_ATTEMPTS => Trend::TooFewAttempts,
            TREND.. => Trend::Worsening,
            _ if interval[1] < MASTERY => Trend::Mastered,
            fall if fall <= -TREND => Trend::Improving,
            _ => Trend::Steady,
        };
        Self {
            attempts,
            errors,
            rate,
            interval,
            trend,
        }
    }
}

/// The recent errors beyond those of a learner who makes them at this rate, if chance does not explain them.
pub(super) fn excess(attempts: u64, recent: f64, usual: f64) -> Option<f64> {
    let (weight, effective) = weights(attempts);
    (wilson((recent / weight).min(1.0), effective)[0] > usual).then_some(recent - usual * weight)
}

/// Wilson's score interval for a share of so many trials.
fn wilson(share: f64, trials: f64) -> [f64; 2] {
    let squared = INTERVAL * INTERVAL;
    let half = INTERVAL * (trials * share * (1.0 - share) + squared / 4.0).sqrt();
    [-half, half]
        .map(|own| ((trials * share + squared / 2.0 + own) / (trials + squared)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Newcombe (1998), Table II: 81 of 263, and 0 of 20.
    #[test]
    fn the_interval_is_wilsons() {
        for (found, expected) in [
            (wilson(81.0 / 263.0, 263.0), [0.2553, 0.3662]),
            (wilson(0.0, 20.0), [0.0, 0.1611]),
            (wilson(0.3, 0.0), [0.0, 1.0]),
        ] {
            assert!(
                (found[0] - expected[0]).abs() < 1e-4 && (found[1] - expected[1]).abs() < 1e-4,
                "{found:?}"
            );
        }
    }

    #[test]
    fn an_error_halves_in_a_half_life() {
        let mut errors = Fading::one(5, 1.0, [1.0]);
        errors.extend(&Fading::one(10, 0.5, [0.5]), 25);
        assert_eq!(
            (errors.total(), errors.recent(35), errors.recent(95)),
            (1.5, [1.0], [0.25])
        );
    }
}
