//! Tails and quantiles of the normal, t and F distributions, for any degrees of freedom.

use std::f64::consts::SQRT_2;

use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::{erfc, erfc_inv};

/// Past this many degrees of freedom t is normal to five digits, and the incomplete beta function
/// starts to lose its own.
const NORMAL_FROM: f64 = 1e6;

pub(crate) fn normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

/// The probability that Student's t is at least this far from zero.
pub(crate) fn t_two_sided(t: f64, freedom: f64) -> f64 {
    if freedom > NORMAL_FROM {
        return erfc(t.abs() / SQRT_2);
    }
    checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)).unwrap_or(1.0)
}

/// A quantile of Student's t above the median.
pub(crate) fn t_quantile(probability: f64, freedom: f64) -> f64 {
    invert(2.0 * (1.0 - probability), |t| t_two_sided(t, freedom))
}

/// Where a falling tail reaches a probability, by bisection on the logarithm. Unlike statrs's own
/// inverses it takes a fixed number of steps, whatever the degrees of freedom.
fn invert(probability: f64, tail: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (-64.0_f64, 64.0_f64);
    for _ in 0..56 {
        let middle = low.midpoint(high);
        if tail(middle.exp()) > probability {
            low = middle;
        } else {
            high = middle;
        }
    }
    high.exp()
}
