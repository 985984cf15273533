//! Autocorrelation and the Levinson-Durbin recursion, with one frame in each vector lane.

use pulp::Simd;

/// Lags summed in one pass over a frame: enough to hide the latency of a multiply-add.
const LAGS: usize = 9;

/// Zeros that must follow a frame, beyond one for each lag.
pub(super) const PADDING: usize = LAGS;

/// White noise 90 dB below the frame is assumed. It keeps a pure tone's equations solvable and
/// its poles inside the unit circle.
const NOISE: f64 = 1e-9;

/// `r[k] = Σ x[i] x[i + k]` over the `length` values that start `padded`.
#[inline(always)]
pub(super) fn autocorrelate<S: Simd>(
    simd: S,
    padded: &[S::f64s],
    length: usize,
    r: &mut [S::f64s],
) {
    for (pass, lags) in r.chunks_mut(LAGS).enumerate() {
        let mut sums = [simd.splat_f64s(0.0); LAGS];
        for (&x, later) in padded[..length]
            .iter()
            .zip(padded[pass * LAGS..].windows(LAGS))
        {
            for lag in 0..LAGS {
                sums[lag] = simd.mul_add_e_f64s(x, later[lag], sums[lag]);
            }
        }
        lags.copy_from_slice(&sums[..lags.len()]);
    }
}

/// Writes the prediction-error filter `1, a₁, …, aₚ` for the autocorrelation `r[0..=p]`.
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, r: &[S::f64s], filter: &mut [S::f64s]) {
    let one = simd.splat_f64s(1.0);
    // The smallest positive number makes every coefficient of silence 0 / tiny = 0.
    let tiny = simd.splat_f64s(f64::MIN_POSITIVE);
    let mut error = simd.mul_add_e_f64s(r[0], simd.splat_f64s(1.0 + NOISE), tiny);
    filter[0] = one;
    for order in 1..r.len() {
        let mut residual = r[order];
        for lag in 1..order {
            residual = simd.mul_add_e_f64s(filter[lag], r[order - lag], residual);
        }
        let reflection = simd.neg_f64s(simd.div_f64s(residual, error));
        for low in 1..=order / 2 {
            let (a, b) = (filter[low], filter[order - low]);
            filter[low] = simd.mul_add_e_f64s(reflection, b, a);
            filter[order - low] = simd.mul_add_e_f64s(reflection, a, b);
        }
        filter[order] = reflection;
        error = simd.mul_f64s(
            error,
            simd.sub_f64s(one, simd.mul_f64s(reflection, reflection)),
        );
    }
}
