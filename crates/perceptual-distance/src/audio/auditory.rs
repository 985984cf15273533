//! The default method: what a listener can hear of each phone through noise.

use std::collections::BTreeMap;
use std::ops::Range;

use phono_rules::Phone;
use serde::{Deserialize, Serialize};

use super::bark::bark;
use super::corpus::{Measurements, Sets};
use super::error::{AudioError, check_range};
use super::filterbank::Filterbank;
use super::formant::FormantFinder;
use super::framing::{Framer, Framing};
use super::mfcc::MelScale;
use super::moments::{Observation, euclidean};
use super::recording::Recording;
use super::spectrum::Spectrum;
use crate::articulation::Articulation;
use crate::table::LEAST_DISTANCE;
use crate::{DistanceTable, TableError};

/// Where in a segment it is measured: the onset and offset hold the cues of bursts and glides.
const POINTS: [f64; 3] = [0.2, 0.5, 0.8];
const BANDS: usize = 24;
const BAND_HZ: (f64, f64) = (60.0, 7600.0);
/// Cosine terms kept at each point. They smooth away harmonics, which belong to the voice.
const CEPSTRA: usize = 8;
/// The masking noise is flat up to here and then falls by 6 dB an octave, much as speech does.
const NOISE_CORNER_HZ: f64 = 500.0;
/// Longer segments count for more, as they come closer to their targets, but only within these
/// lengths, so that one with a misplaced boundary cannot outweigh the others.
const WEIGHTED_S: (f64, f64) = (0.005, 0.3);
/// The length of a typical phone, against which the loudness of a deleted one is integrated.
const TYPICAL_S: f64 = 0.1;

/// The number of values in a vowel's spectrum, a consonant's, and a vowel's formants.
pub(super) const WIDTHS: [usize; 3] = [
    POINTS.len() * CEPSTRA + 1,
    POINTS.len() * CEPSTRA + 1,
    POINTS.len() * 3 + 1,
];

/// The settings of the default method.
///
/// Listeners confuse sounds whose audible parts are alike. So each segment is heard against
/// speech-shaped noise as loud as the speech: at its onset, middle and offset, each mel band gives
/// `ln(1 + signal / noise)`, in which whatever is masked counts for nothing. Two vowels are compared
/// by their first three formants in Bark at the same points, and by their duration. Deleting or
/// inserting a phone costs its distance from the noise alone. The square root of each
/// distance is taken, since more contrast adds little once two sounds are told apart.
///
/// A mean spectrum misses cues in time, such as voice onset and the abruptness of a release. They are
/// supplied by the phones' articulatory features, each weighted by how well it survives noise.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct AuditoryParams {
    /// The share of each distance that comes from articulatory features, from 0 to 1. The default is
    /// one half. Use 0 to measure only what is in the audio, as when the speakers are learners whose
    /// phones may not be what their labels say.
    pub articulatory_weight: f64,
}

impl Default for AuditoryParams {
    fn default() -> Self {
        Self {
            articulatory_weight: 0.5,
        }
    }
}

impl AuditoryParams {
    pub(super) fn check(&self) -> Result<(), AudioError> {
        check_range("articulatory_weight", self.articulatory_weight, 0.0..=1.0)
    }
}

#[derive(Debug, Clone)]
pub(super) struct AuditoryAnalyser {
    spectrum: Spectrum,
    filters: Filterbank,
    /// The masking noise's power in each band.
    noise: [f32; BANDS],
    cosine: Filterbank,
    formants: FormantFinder,
}

impl AuditoryAnalyser {
    pub fn new(rate: u32) -> Result<Self, AudioError> {
        let spectrum = Spectrum::new(Framer::new(&Framing::default(), rate)?, None)?;
        let filters = MelScale::Htk.filters(BANDS, BAND_HZ, &spectrum);
        // The noise has unit power over the band, as the speech of a `Recording` has.
        let integral = |hz: f64| NOISE_CORNER_HZ * (hz / NOISE_CORNER_HZ).atan();
        let level =
            spectrum.gain() * spectrum.bin_hz() / (integral(BAND_HZ.1) - integral(BAND_HZ.0));
        let density = |bin: usize| {
            (level / (1.0 + (bin as f64 * spectrum.bin_hz() / NOISE_CORNER_HZ).powi(2))) as f32
        };
        let mut noise = [0.0; BANDS];
        filters.apply(
            &Vec::from_iter((0..spectrum.bins()).map(density)),
            &mut noise,
        );
        Ok(Self {
            formants: FormantFinder::new(&spectrum),
            cosine: Filterbank::cosine(CEPSTRA, BANDS),
            spectrum,
            filters,
            noise,
        })
    }

    /// The spectrum's values are the cepstra at each point, then the logarithm of the duration. The
    /// formants' values likewise end with it.
    pub fn measure(&self, phone: Phone, recording: &Recording, span: Range<usize>) -> Measurements {
        let mut buffers = self.spectrum.buffers();
        let mut frame = vec![0.0; self.spectrum.framer.length];
        let mut values = Vec::with_capacity(WIDTHS[0]);
        let mut formants = phone.is_vowel().then(Vec::new);
        for point in POINTS {
            recording.read_around(
                span.start + (point * span.len() as f64) as usize,
                &mut frame,
            );
            let power = self.spectrum.power(&frame, &mut buffers);
            values.extend(self.audible_cepstra(power).map(f64::from));
            formants = formants.and_then(|mut barks| {
                barks.extend(self.formants.find(power)?.map(bark));
                Some(barks)
            });
        }
        let seconds = span.len() as f64 / f64::from(recording.rate());
        let weight = seconds.clamp(WEIGHTED_S.0, WEIGHTED_S.1);
        let observe = |weight, mut values: Vec<f64>| {
            values.push(seconds.ln());
            Observation { weight, values }
        };
        Measurements {
            spectrum: observe(weight, values),
            // Short vowels undershoot their formant targets (Lindblom 1963).
            formants: formants.map(|barks| observe(weight * weight, barks)),
        }
    }

    fn audible_cepstra(&self, power: &[f32]) -> [f32; CEPSTRA] {
        let mut bands = [0.0; BANDS];
        self.filters.apply(power, &mut bands);
        for (band, noise) in bands.iter_mut().zip(self.noise) {
            // A band above half of the sample rate has neither signal nor noise.
            *band = if noise > 0.0 {
                (*band / noise).ln_1p()
            } else {
                0.0
            };
        }
        let mut cepstra = [0.0; CEPSTRA];
        self.cosine.apply(&bands, &mut cepstra);
        cepstra
    }
}

/// The acoustic distances between the phones of a corpus, all in the unit of the masked spectrum.
struct Acoustics {
    spectra: BTreeMap<Phone, Vec<f64>>,
    formants: BTreeMap<Phone, Vec<f64>>,
    /// What one Bark is worth: the vowels are as far apart on average by either measure.
    bark: f64,
}

impl Acoustics {
    fn new(sets: &Sets) -> Self {
        let mut spectra = sets.vowels.centroids().means;
        spectra.extend(sets.consonants.centroids().means);
        let mut acoustics = Self {
            spectra,
            formants: sets.formants.centroids().means,
            bark: 0.0,
        };
        let vowels = Vec::from_iter(acoustics.formants.keys().copied());
        acoustics.bark = ratio_of_sums(&vowels, |a, b| {
            let formants = euclidean(&acoustics.formants[&a], &acoustics.formants[&b]);
            (acoustics.between_spectra(a, b), formants)
        });
        acoustics
    }

    fn cepstra(&self, phone: Phone) -> &[f64] {
        &self.spectra[&phone][..POINTS.len() * CEPSTRA]
    }

    fn between_spectra(&self, a: Phone, b: Phone) -> f64 {
        euclidean(self.cepstra(a), self.cepstra(b))
    }

    fn between(&self, a: Phone, b: Phone) -> f64 {
        match (self.formants.get(&a), self.formants.get(&b)) {
            (Some(a), Some(b)) => self.bark * euclidean(a, b),
            _ => self.between_spectra(a, b),
        }
    }

    /// The distance from the noise alone. Detectability grows with the root of duration.
    fn audibility(&self, phone: Phone) -> f64 {
        let seconds = self.spectra[&phone][POINTS.len() * CEPSTRA]
            .exp()
            .min(WEIGHTED_S.1);
        euclidean(self.cepstra(phone), &[0.0; POINTS.len() * CEPSTRA])
            * (seconds / TYPICAL_S).sqrt()
    }
}

fn pairs(phones: &[Phone]) -> impl Iterator<Item = (Phone, Phone)> {
    (0..phones.len()).flat_map(move |i| phones[..i].iter().map(move |&other| (phones[i], other)))
}

/// The factor that makes the second measure as large as the first over all pairs, or 0 if the second
/// tells no pair apart.
fn ratio_of_sums(phones: &[Phone], measures: impl Fn(Phone, Phone) -> (f64, f64)) -> f64 {
    let (first, second) = pairs(phones)
        .map(|(a, b)| measures(a, b))
        .fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    if second > 1e-4 { first / second } else { 0.0 }
}

pub(super) fn table(
    params: AuditoryParams,
    phones: Vec<Phone>,
    sets: &Sets,
) -> Result<DistanceTable, TableError> {
    let acoustics = Acoustics::new(sets);
    let articulatory = |a, b| Articulation::of(a).distance(&Articulation::of(b));
    let heard = |a, b| acoustics.between(a, b).sqrt();
    let unit = ratio_of_sums(&phones, |a, b| (articulatory(a, b), heard(a, b)));
    let weight = params.articulatory_weight;
    let blend = |heard: f64, made: f64| (1.0 - weight) * unit * heard + weight * made;
    let between = |a, b| blend(heard(a, b), articulatory(a, b));

    let largest = pairs(&phones)
        .map(|(a, b)| between(a, b))
        .fold(f64::MIN_POSITIVE, f64::max);
    let scale = |distance: f64| (distance / largest).clamp(LEAST_DISTANCE, 1.0);
    let entry = |a, b| if a == b { 0.0 } else { scale(between(a, b)) };
    let matrix: Vec<Vec<f64>> = phones
        .iter()
        .map(|&a| phones.iter().map(|&b| entry(a, b)).collect())
        .collect();
    let gap = |&phone| {
        scale(blend(
            acoustics.audibility(phone).sqrt(),
            Articulation::of(phone).presence(),
        ))
    };
    let gaps: Vec<f64> = phones.iter().map(gap).collect();
    DistanceTable::complete(phones, &matrix, &gaps, &gaps)
}
