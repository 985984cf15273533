//! Synthetic sounds that are the same at every sample rate.

use std::f64::consts::TAU;

use perceptual_distance::Phoneme::{self, Aa, F, Iy, S, Sh, Uw};
use perceptual_distance::audio::{Corpus, Method, Recording, Segment};

/// Each phone's spectral peaks in hertz.
pub const SOUNDS: [(Phoneme, [f64; 3]); 6] = [
    (Iy, [300.0, 2300.0, 3000.0]),
    (S, [5500.0, 6000.0, 6500.0]),
    (Aa, [750.0, 1100.0, 2500.0]),
    (Sh, [3000.0, 4500.0, 5500.0]),
    (Uw, [320.0, 900.0, 2300.0]),
    (F, [1200.0, 1800.0, 2400.0]),
];

const SOUND_S: f64 = 0.1;

pub fn methods() -> [Method; 2] {
    [Method::default(), Method::paper()]
}

fn sampled(rate: u32, seconds: f64, wave: impl Fn(f64) -> f64) -> Vec<f32> {
    let rate = f64::from(rate);
    (0..(seconds * rate).round() as u32)
        .map(|i| wave(f64::from(i) / rate) as f32)
        .collect()
}

pub fn tone(hz: f64, rate: u32, seconds: f64) -> Vec<f32> {
    sampled(rate, seconds, |t| (TAU * hz * t + 0.1).sin())
}

/// Harmonics of `pitch` up to 7.5 kHz, shaped by resonances.
pub fn voiced(peaks: [f64; 3], pitch: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let top = 7500f64.min(0.45 * f64::from(rate));
    let harmonics: Vec<(f64, f64)> = (1..=(top / pitch) as u32)
        .map(|number| {
            let hz = f64::from(number) * pitch;
            let gain: f64 = peaks
                .iter()
                .map(|peak| 0.05 / (1.0 + ((hz - peak) / 80.0).powi(2)))
                .sum();
            (hz, gain + 2e-4)
        })
        .collect();
    sampled(rate, seconds, |t| {
        harmonics
            .iter()
            .map(|(hz, gain)| gain * (TAU * hz * t + hz * hz).sin())
            .sum()
    })
}

/// All of [`SOUNDS`] in a row.
pub fn sentence(pitch: f64, rate: u32) -> Vec<f32> {
    SOUNDS
        .iter()
        .flat_map(|&(_, peaks)| voiced(peaks, pitch, rate, SOUND_S))
        .collect()
}

/// The labels of a [`sentence`].
pub fn segments(speaker: &str) -> Vec<Segment<'_>> {
    let labelled = SOUNDS
        .iter()
        .zip(0..)
        .map(|(&(phoneme, _), index)| Segment {
            speaker,
            phone: phoneme.phone(),
            seconds: f64::from(index) * SOUND_S..f64::from(index + 1) * SOUND_S,
        });
    labelled.collect()
}

/// A corpus of one [`sentence`].
pub fn corpus(method: Method, samples: &[f32], rate: u32) -> Corpus {
    let mut corpus = Corpus::new(method).unwrap();
    corpus
        .add_all(&Recording::new(samples, rate).unwrap(), &segments("ann"))
        .unwrap();
    corpus
}

/// The greatest difference between the distances of two corpora.
pub fn largest_change(a: &Corpus, b: &Corpus) -> f64 {
    let [a, b] = [a, b].map(|corpus| corpus.table().unwrap().matrix().concat());
    assert_eq!(a.len(), b.len());
    a.iter()
        .flatten()
        .zip(b.iter().flatten())
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f64::max)
}
