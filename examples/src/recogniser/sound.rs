//! A WAV file at the acoustic model's rate.

use std::io::{Read, Seek};

use anyhow::{Result, bail, ensure};
use audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use crate::wav::Wav;

/// Samples a second.
pub const RATE: u32 = 16_000;
/// The longest recording.
pub const MAX_MINUTES: usize = 30;
/// Below the first rate too little of speech is left, and no recorder goes beyond the second.
const RATES: [u32; 2] = [4_000, 768_000];

/// The samples of a WAV file, in one channel at [`RATE`].
pub fn samples(wav: Wav<impl Read + Seek>) -> Result<Vec<f32>> {
    let (rate, [least, most]) = (wav.rate(), RATES);
    ensure!(
        (least..=most).contains(&rate),
        "it has {rate} samples a second, and must have from {least} to {most}"
    );
    let minutes = wav.seconds() / 60.0;
    ensure!(
        minutes <= MAX_MINUTES as f64,
        "it lasts {minutes:.1} minutes, and the limit is {MAX_MINUTES}"
    );
    let samples = wav.mono()?;
    if let Some(index) = samples.iter().position(|own| !own.is_finite()) {
        bail!("sample {index} is not a number");
    }
    if rate == RATE || samples.is_empty() {
        return Ok(samples);
    }
    let mut resampler = Fft::new(rate as usize, RATE as usize, 1024, 1, FixedSync::Both)?;
    let input = InterleavedSlice::new(&samples, 1, samples.len())?;
    Ok(resampler
        .process_all(&input, samples.len(), None)?
        .take_data())
}
