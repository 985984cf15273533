//! Tails and quantiles of the normal, t and F distributions, for any degrees of freedom.

use std::f64::consts::SQRT_2;

use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::{erfc, erfc_inv};

/// Past this many degrees of freedom t is normal to five digits, and the incomplete beta function
/// starts to lose its own.
const NORMAL_FROM: f64 = 1e6;

/// Past this many degrees of freedom on both sides, Paulson's cube-root approximation of F is closer
/// than the incomplete beta function's continued fraction.
const PAULSON_FROM: f64 = 1e4;

pub(crate) fn normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

/// The probability that a standard normal variable is at least this far from zero.
pub(crate) fn normal_two_sided(z: f64) -> f64 {
    erfc(z.abs() / SQRT_2)
}

/// The probability that Student's t is at least this far from zero.
pub(crate) fn t_two_sided(t: f64, freedom: f64) -> f64 {
    if freedom > NORMAL_FROM {
        return normal_two_sided(t);
    }
    checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)).unwrap_or(1.0)
}

/// A quantile of Student's t above the median.
pub(crate) fn t_quantile(probability: f64, freedom: f64) -> f64 {
    invert(2.0 * (1.0 - probability), |t| t_two_sided(t, freedom))
}

/// The probability that F exceeds a value.
pub(crate) fn f_upper(f: f64, numerator: f64, denominator: f64) -> f64 {
    if numerator.min(denominator) > PAULSON_FROM {
        let (a, b, root) = (2.0 / 9.0 / numerator, 2.0 / 9.0 / denominator, f.cbrt());
        let z = ((1.0 - b) * root - (1.0 - a)) / (a + b * root * root).sqrt();
        return erfc(z / SQRT_2) / 2.0;
    }
    let x = denominator / (denominator + numerator * f);
    checked_beta_reg(denominator / 2.0, numerator / 2.0, x).unwrap_or(1.0)
}

pub(crate) fn f_quantile(probability: f64, numerator: f64, denominator: f64) -> f64 {
    invert(1.0 - probability, |f| f_upper(f, numerator, denominator))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_scipy_at_any_degrees_of_freedom() {
        for (numerator, denominator, expected) in [
            (9999.0, 4e4, 1.031_326_996),
            (9999.0, 9e6, 1.027_924_469),
            (2e4, 8e4, 1.022_080_785),
            (2e6, 8e6, 1.002_192_978),
            (5.0, 9e6, 2.566_501_801),
            (2e6, 3.0, 13.902_067_514),
        ] {
            let found = f_quantile(0.975, numerator, denominator);
            assert!(
                (found / expected - 1.0).abs() < 1e-6,
                "{found} is not {expected}"
            );
        }
        assert!((t_quantile(0.975, 1.0) - 12.706_205).abs() < 1e-6);
        assert!((t_quantile(0.975, 1e12) - 1.959_964).abs() < 1e-6);
    }
}
