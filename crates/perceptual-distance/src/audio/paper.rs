//! The distances of Jia, Leung, Tian, Cai and Meng (sections 4.1 and 4.2).

use phono_rules::Phone;
use serde::{Deserialize, Serialize};

use super::bark::BARK_BANDS;
use super::corpus::{Measurements, Sets};
use super::error::{AudioError, check_count};
use super::features::FeatureExtractor;
use super::lpc::{Lpc, LpcParams};
use super::mfcc::MfccParams;
use super::moments::{Observation, euclidean};
use crate::table::LEAST_DISTANCE;
use crate::{DistanceTable, TableError};

/// Vowel spectra are compared at this many frequencies, evenly spaced up to [`TOP`].
const SPECTRUM_POINTS: usize = 64;
/// The share of the band that lies below a recording's anti-aliasing filter.
const TOP: f64 = 0.9;
/// A feature that varies less than this is rounding error, which standardising would magnify.
const LEAST_DEVIATION: f64 = 1e-5;

/// The number of values for a vowel and for a consonant. There are no formants.
pub(super) const WIDTHS: [usize; 3] = [SPECTRUM_POINTS, 17, 0];

/// The settings of the paper's method, which it leaves open.
///
/// A vowel is its mean LPC spectrum in decibels. A consonant is the mean of 17 features: the
/// zero-crossing rate, 6 MFCCs and 10 Bark rates, each standardised, since the zero-crossing rate
/// would otherwise swamp the rest. Distances are Euclidean, and the vowels' and the consonants' are
/// each scaled by their largest. The method has no distance between a vowel and a consonant, and
/// none for a deletion or an insertion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaperParams {
    /// Which of MFCCs 0 to 12 to keep. The default is 1 to 6, the coarse shape of the spectrum.
    pub mfccs: [usize; 6],
    /// Which of Bark bands 1 to 21 to keep. The default is 2, 4, …, 20, which spans the spectrum.
    pub bark_bands: [usize; 10],
    /// The order of the vowels' linear prediction, at most 64. The default is 16.
    pub lpc_order: usize,
}

impl Default for PaperParams {
    fn default() -> Self {
        Self {
            mfccs: [1, 2, 3, 4, 5, 6],
            bark_bands: [2, 4, 6, 8, 10, 12, 14, 16, 18, 20],
            lpc_order: 16,
        }
    }
}

impl PaperParams {
    pub(super) fn check(&self) -> Result<(), AudioError> {
        let mfccs = 0..=MfccParams::default().coefficients - 1;
        for (name, chosen, range) in [
            ("mfccs", &self.mfccs[..], mfccs),
            ("bark_bands", &self.bark_bands, 1..=BARK_BANDS),
        ] {
            for (index, &value) in chosen.iter().enumerate() {
                check_count(name, value, range.clone())?;
                if chosen[..index].contains(&value) {
                    return Err(AudioError::Repeated { name, value });
                }
            }
        }
        check_count("lpc_order", self.lpc_order, 1..=64)
    }
}

#[derive(Debug, Clone)]
pub(super) struct PaperAnalyser {
    params: PaperParams,
    features: FeatureExtractor,
    lpc: Lpc,
    frequencies: Vec<f64>,
}

impl PaperAnalyser {
    pub fn new(params: PaperParams, rate: u32) -> Result<Self, AudioError> {
        let step = TOP * f64::from(rate) / 2.0 / SPECTRUM_POINTS as f64;
        Ok(Self {
            params,
            features: FeatureExtractor::new(rate)?,
            lpc: Lpc::new(
                rate,
                LpcParams {
                    order: params.lpc_order,
                    ..LpcParams::default()
                },
            )?,
            frequencies: (1..=SPECTRUM_POINTS)
                .map(|point| point as f64 * step)
                .collect(),
        })
    }

    pub fn measure(&self, phone: Phone, samples: &[f32]) -> Result<Measurements, AudioError> {
        let values = if phone.is_vowel() {
            self.lpc.spectra(samples, &self.frequencies)?.mean()
        } else {
            let features = self.features.measure(samples)?;
            let mut values = vec![features.zero_crossing_rate];
            values.extend(self.params.mfccs.map(|number| features.mfccs[number]));
            values.extend(
                self.params
                    .bark_bands
                    .map(|band| features.bark_rates[band - 1]),
            );
            values
        };
        Ok(Measurements {
            spectrum: Observation {
                weight: 1.0,
                values,
            },
            formants: None,
        })
    }
}

pub(super) fn table(phones: Vec<Phone>, sets: &Sets) -> Result<DistanceTable, TableError> {
    let vowels = sets.vowels.centroids();
    let mut consonants = sets.consonants.centroids();
    for mean in consonants.means.values_mut() {
        for (value, deviation) in mean.iter_mut().zip(&consonants.deviations) {
            *value /= deviation.max(LEAST_DEVIATION);
        }
    }
    let classes = [vowels.means, consonants.means].map(|means| {
        let pairs = means
            .values()
            .flat_map(|a| means.values().map(|b| euclidean(a, b)));
        let largest = pairs.fold(f64::MIN_POSITIVE, f64::max);
        (means, largest)
    });
    let distance = |a: &Phone, b: &Phone| {
        let (means, largest) = classes.iter().find(|(means, _)| means.contains_key(a))?;
        let scaled = euclidean(means.get(a)?, means.get(b)?) / largest;
        Some(if a == b {
            0.0
        } else {
            scaled.max(LEAST_DISTANCE)
        })
    };
    let matrix: Vec<Vec<_>> = phones
        .iter()
        .map(|a| phones.iter().map(|b| distance(a, b)).collect())
        .collect();
    DistanceTable::new(phones, &matrix)
}
