//! The first three formants of a frame, by selective linear prediction (Makhoul 1975).

use std::f64::consts::PI;

use nalgebra::{DMatrix, linalg::Schur};

use super::levinson;
use super::spectrum::Spectrum;

/// Only the spectrum below this is modelled, with a pair of poles for each kilohertz.
const CEILING_HZ: f64 = 5000.0;
/// A pole below this follows the voice's fundamental or hum.
const LOWEST_HZ: f64 = 150.0;
/// A pole this near to the ceiling follows the edge of the band.
const EDGE_HZ: f64 = 100.0;
/// A pole wider than this shapes the spectral tilt and makes no peak.
const WIDEST_HZ: f64 = 700.0;
const PRE_EMPHASIS: f64 = 0.97;

#[derive(Debug, Clone)]
pub(super) struct FormantFinder {
    ceiling_hz: f64,
    /// For each lag, the weights that turn a power spectrum into the pre-emphasised band's
    /// autocorrelation.
    cosines: Vec<Vec<f64>>,
}

impl FormantFinder {
    pub fn new(spectrum: &Spectrum) -> Self {
        let nyquist = f64::from(spectrum.framer.rate) / 2.0;
        // The top twentieth of any recording has been through an anti-aliasing filter.
        let top = (CEILING_HZ.min(0.95 * nyquist) / spectrum.bin_hz()).round() as usize;
        let ceiling_hz = top as f64 * spectrum.bin_hz();
        let order = 2 * (ceiling_hz / 1000.0).round() as usize;
        let weight = |lag: usize, bin: usize| {
            let angle = PI * bin as f64 * spectrum.bin_hz() / nyquist;
            let emphasis = 1.0 + PRE_EMPHASIS.powi(2) - 2.0 * PRE_EMPHASIS * angle.cos();
            let trapezium = if bin == 0 || bin == top { 0.5 } else { 1.0 };
            trapezium * emphasis * (PI * (lag * bin) as f64 / top as f64).cos()
        };
        let cosines = (0..=order).map(|lag| (0..=top).map(|bin| weight(lag, bin)).collect());
        Self {
            ceiling_hz,
            cosines: cosines.collect(),
        }
    }

    /// F1 to F3 in hertz, or `None` if the power spectrum has fewer than three clear peaks.
    pub fn find(&self, power: &[f32]) -> Option<[f64; 3]> {
        let autocorrelation: Vec<f64> = self
            .cosines
            .iter()
            .map(|weights| {
                weights
                    .iter()
                    .zip(power)
                    .map(|(w, &p)| w * f64::from(p))
                    .sum()
            })
            .collect();
        let mut filter = vec![0.0; autocorrelation.len()];
        levinson::solve(pulp::Scalar::new(), &autocorrelation, &mut filter);

        let order = filter.len() - 1;
        let companion = DMatrix::from_fn(order, order, |row, column| match row {
            0 => -filter[column + 1],
            _ => f64::from(row == column + 1),
        });
        let poles = Schur::try_new(companion, 1e-9, 300)?.complex_eigenvalues();
        let mut formants: Vec<f64> = poles
            .iter()
            .filter(|pole| -pole.norm().ln() * 2.0 * self.ceiling_hz / PI < WIDEST_HZ)
            .map(|pole| pole.arg() * self.ceiling_hz / PI)
            .filter(|hz| (LOWEST_HZ..self.ceiling_hz - EDGE_HZ).contains(hz))
            .collect();
        formants.sort_by(f64::total_cmp);
        formants.first_chunk().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::framing::{Framer, Framing};

    fn spectrum(rate: u32) -> Spectrum {
        Spectrum::new(Framer::new(&Framing::default(), rate).unwrap(), None).unwrap()
    }

    #[test]
    fn finds_the_resonances_of_a_synthetic_vowel_at_any_rate() {
        let resonances = [500.0, 1500.0, 2500.0, 3500.0, 4500.0];
        for rate in [8000, 16_000, 44_100] {
            let spectrum = spectrum(rate);
            let power: Vec<f32> = (0..spectrum.bins())
                .map(|bin| {
                    let hz = bin as f64 * spectrum.bin_hz();
                    let peaks: f64 = resonances
                        .iter()
                        .map(|f| 1.0 / (1.0 + ((hz - f) / 40.0).powi(2)))
                        .sum();
                    (peaks / (1.0 + (hz / 100.0).powi(2))) as f32
                })
                .collect();
            let found = FormantFinder::new(&spectrum).find(&power).unwrap();
            for (found, expected) in found.iter().zip(resonances) {
                assert!(
                    (found - expected).abs() < 40.0,
                    "{found} for {expected} at {rate}"
                );
            }
        }
    }

    #[test]
    fn silence_has_no_formants() {
        assert_eq!(
            FormantFinder::new(&spectrum(16_000)).find(&[0.0; 257]),
            None
        );
    }
}
