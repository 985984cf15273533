//! Pearson's and Spearman's correlation.

use serde::{Deserialize, Serialize};

use crate::distribution::{normal_quantile, t_two_sided};
use crate::error::{Error, Undefined, check_length, check_range};
use crate::{Confidence, Interval};

/// Which correlation a [`Correlation`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CorrelationMethod {
    /// Of the values.
    Pearson,
    /// Of their ranks.
    Spearman,
}

/// A correlation, with its interval and p-value.
///
/// ```
/// use kappa_agreement::Correlation;
///
/// let found = Correlation::pearson(&[1.0, 2.0, 3.0, 4.0, 5.0], &[2.0, 1.0, 4.0, 3.0, 5.0])?;
/// assert!((found.r() - 0.8).abs() < 1e-12);
/// assert!(found.interval().contains(0.0) && found.p_value() > 0.05);
///
/// let published = Correlation::from_r(0.8, 100)?;
/// assert_eq!(published.interval().to_string(), "[0.716, 0.861]");
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Correlation {
    method: CorrelationMethod,
    r: f64,
    n: usize,
}

impl Correlation {
    /// Pearson's r.
    ///
    /// # Errors
    /// If the lengths differ or a value is not finite. [`Error::Undefined`] with fewer than two
    /// pairs, or if either side is constant.
    pub fn pearson(x: &[f64], y: &[f64]) -> Result<Self, Error> {
        check_length("paired values", x.len(), y.len())?;
        check_count(x.len())?;
        let (of_x, of_y) = (Centring::of(x)?, Centring::of(y)?);
        let [sum_x, sum_y, xx, xy, yy] = sums(x, y, |x, y| {
            let (x, y) = (of_x.apply(x), of_y.apply(y));
            [x, y, x * x, x * y, y * y]
        });
        // These corrections take out whatever the centres missed of the means.
        let n = x.len() as f64;
        let spread = (xx - sum_x * sum_x / n) * (yy - sum_y * sum_y / n);
        let r = (xy - sum_x * sum_y / n) / spread.sqrt();
        Self::from_r(r.clamp(-1.0, 1.0), x.len())
    }

    /// Spearman's ρ: Pearson's r of the [`ranks`], in `O(n log n)`.
    ///
    /// # Errors
    /// As for [`pearson`](Self::pearson).
    pub fn spearman(x: &[f64], y: &[f64]) -> Result<Self, Error> {
        let of_ranks = Self::pearson(&ranks(x)?, &ranks(y)?)?;
        Ok(Self {
            method: CorrelationMethod::Spearman,
            ..of_ranks
        })
    }

    /// A known Pearson's r of `n` pairs.
    ///
    /// # Errors
    /// Unless `r` is between −1 and 1 and `n` is at least 2.
    pub fn from_r(r: f64, n: usize) -> Result<Self, Error> {
        check_range("a correlation", "from -1 to 1", r, r.abs() <= 1.0)?;
        check_count(n)?;
        Ok(Self {
            method: CorrelationMethod::Pearson,
            r,
            n,
        })
    }

    /// Which correlation this is.
    pub fn method(&self) -> CorrelationMethod {
        self.method
    }

    /// The coefficient, from −1 to 1.
    pub fn r(&self) -> f64 {
        self.r
    }

    /// The number of pairs.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The 95 % interval; see [`interval_at`](Self::interval_at).
    pub fn interval(&self) -> Interval {
        self.interval_at(Confidence::default())
    }

    /// The interval by Fisher's z, whose variance is `1 / (n − 3)` for Pearson and
    /// `(1 + ρ² / 2) / (n − 3)` for Spearman (Bonett and Wright). With fewer than four pairs it is
    /// all of −1 to 1.
    pub fn interval_at(&self, confidence: Confidence) -> Interval {
        if self.n < 4 {
            return Interval::between(-1.0, 1.0);
        }
        let spread = match self.method {
            CorrelationMethod::Pearson => 1.0,
            CorrelationMethod::Spearman => 1.0 + self.r * self.r / 2.0,
        };
        let margin = normal_quantile(confidence.upper()) * (spread / (self.n - 3) as f64).sqrt();
        let z = self.r.atanh();
        Interval::between((z - margin).tanh(), (z + margin).tanh())
    }

    /// The two-sided p-value against no correlation, from Student's t with `n − 2` degrees of
    /// freedom.
    pub fn p_value(&self) -> f64 {
        if self.n == 2 {
            return 1.0;
        }
        let freedom = (self.n - 2) as f64;
        t_two_sided(self.r * (freedom / (1.0 - self.r * self.r)).sqrt(), freedom)
    }
}

/// The coefficient and its 95 % interval, to three decimals or the precision asked.
impl std::fmt::Display for Correlation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.interval().write_around(self.r, f)
    }
}

/// The rank of each value, from 1. Equal values share the mean of their ranks.
///
/// ```
/// assert_eq!(kappa_agreement::ranks(&[0.3, 0.1, 0.3])?, [2.5, 1.0, 2.5]);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
///
/// # Errors
/// If a value is not finite.
pub fn ranks(values: &[f64]) -> Result<Vec<f64>, Error> {
    check_finite(values)?;
    let mut sorted: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, index)| ranks[index] = rank);
        below += tied.len();
    }
    Ok(ranks)
}

/// Loops keep this many independent results, which lets them use vector instructions.
const LANES: usize = 4;

/// Takes values to about their deviations from the mean, scaled so that their squares neither
/// overflow nor vanish.
#[derive(Clone, Copy)]
struct Centring {
    factor: f64,
    centre: f64,
}

impl Centring {
    fn of(values: &[f64]) -> Result<Self, Error> {
        let (mut sums, mut lows, mut highs) = ([0.0; LANES], [f64::MAX; LANES], [f64::MIN; LANES]);
        let mut add = |lane: usize, value: f64| {
            sums[lane] += value;
            lows[lane] = if lows[lane] < value {
                lows[lane]
            } else {
                value
            };
            highs[lane] = if highs[lane] > value {
                highs[lane]
            } else {
                value
            };
        };
        let (chunks, rest) = values.as_chunks::<LANES>();
        for chunk in chunks {
            (0..LANES).for_each(|lane| add(lane, chunk[lane]));
        }
        rest.iter().for_each(|&value| add(0, value));
        let sum: f64 = sums.iter().sum();
        if !sum.is_finite() {
            check_finite(values)?;
        }
        let low = lows.into_iter().fold(f64::MAX, f64::min);
        let high = highs.into_iter().fold(f64::MIN, f64::max);
        if low == high {
            return Err(Undefined::NoVariation.into());
        }
        // Scaling by a power of two is exact, so values that differ still do.
        let greatest = high.max(-low).max(f64::MIN_POSITIVE);
        let factor = 1.0 / f64::from_bits(greatest.to_bits() & f64::INFINITY.to_bits());
        // Where the sum overflows, an end of the range serves.
        let centre = (sum / values.len() as f64).max(low).min(high) * factor;
        Ok(Self { factor, centre })
    }

    fn apply(self, value: f64) -> f64 {
        value * self.factor - self.centre
    }
}

/// The sums of several terms over all pairs.
fn sums<const N: usize>(x: &[f64], y: &[f64], terms: impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
    let mut sums = [[0.0; LANES]; N];
    let mut add = |lane: usize, x: f64, y: f64| {
        let terms = terms(x, y);
        (0..N).for_each(|term| sums[term][lane] += terms[term]);
    };
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    for (x, y) in x.iter().zip(y) {
        (0..LANES).for_each(|lane| add(lane, x[lane], y[lane]));
    }
    x_rest.iter().zip(y_rest).for_each(|(&x, &y)| add(0, x, y));
    sums.map(|lanes| lanes.iter().sum())
}

fn check_finite(values: &[f64]) -> Result<(), Error> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::NotFinite {
            value: values[index],
            index,
        }),
        None => Ok(()),
    }
}

fn check_count(found: usize) -> Result<(), Undefined> {
    if found < 2 {
        Err(Undefined::TooFewItems { needed: 2, found })
    } else {
        Ok(())
    }
}

#[derive(Deserialize)]
struct Stored {
    method: CorrelationMethod,
    r: f64,
    n: usize,
}

impl TryFrom<Stored> for Correlation {
    type Error = Error;

    fn try_from(Stored { method, r, n }: Stored) -> Result<Self, Error> {
        Ok(Self {
            method,
            ..Self::from_r(r, n)?
        })
    }
}
