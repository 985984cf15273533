//! WAV files of 8- to 32-bit integers or 32-bit floats, with any number of channels.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hound::{SampleFormat, WavReader};

/// The most samples in each channel of one file: three hours at 48 kHz.
pub const MAX_WAV_SAMPLES: u32 = 1 << 29;

/// A mix that keeps less of the channels' power than this has lost the speech.
const LEAST_MIXED_POWER: f64 = 0.01;

/// A WAV file whose header has been read.
pub struct Wav(WavReader<BufReader<File>>);

impl Wav {
    /// Reads the header.
    pub fn open(path: &Path) -> Result<Self> {
        let reader = match WavReader::open(path) {
            Err(
                hound::Error::Unsupported | hound::Error::FormatError(_) | hound::Error::TooWide,
            ) => {
                bail!("it is not an intact WAV file of uncompressed integers or 32-bit floats")
            }
            opened => opened?,
        };
        ensure!(
            reader.duration() <= MAX_WAV_SAMPLES,
            "its header declares {} samples, and the limit is {MAX_WAV_SAMPLES}",
            reader.duration()
        );
        Ok(Self(reader))
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.0.spec().sample_rate
    }

    /// The mean of the channels, where full scale is 1.
    pub fn mono(self) -> Result<Vec<f32>> {
        let spec = self.0.spec();
        match spec.sample_format {
            SampleFormat::Float => mix(self.0.into_samples::<f32>(), spec.channels),
            SampleFormat::Int => {
                let step = 0.5f32.powi(i32::from(spec.bits_per_sample) - 1);
                let scaled = self
                    .0
                    .into_samples::<i32>()
                    .map(|sample| Ok(sample? as f32 * step));
                mix(scaled, spec.channels)
            }
        }
    }
}

fn mix(samples: impl Iterator<Item = hound::Result<f32>>, channels: u16) -> Result<Vec<f32>> {
    let mut mono = Vec::new();
    let (mut sum, mut channel, mut power) = (0.0, 0, 0.0);
    for sample in samples {
        let sample = sample.with_context(|| format!("it breaks off at sample {}", mono.len()))?;
        power += f64::from(sample).powi(2);
        sum += sample;
        channel += 1;
        if channel == channels {
            mono.push(sum / f32::from(channels));
            (sum, channel) = (0.0, 0);
        }
    }
    // With one live channel among n, the mix has 1/n² of the total power.
    let mixed: f64 = mono
        .iter()
        .map(|&x| (f64::from(x) * f64::from(channels)).powi(2))
        .sum();
    if mixed < LEAST_MIXED_POWER * power {
        bail!("its channels are in opposite phase and cancel each other; keep one of them");
    }
    Ok(mono)
}
