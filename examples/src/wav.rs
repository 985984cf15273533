//! WAV files of 8- to 32-bit integers, floats, A-law or μ-law, with any number of channels.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use audioadapter_buffers::direct::InterleavedSlice;
use waveadapter::WavReader;

/// The most samples in each channel of one file: three hours at 48 kHz.
pub const MAX_WAV_SAMPLES: u64 = 1 << 29;

/// A mix that keeps less of the channels' power than this has lost the speech.
const LEAST_MIXED_POWER: f64 = 0.01;

/// A file that was written to a pipe declares about 2 or 4 GiB, and some recorders count the header as sound.
const UNKNOWN_LENGTH: u64 = 0x7FFF_0000;
const HEADER_SLIP: u64 = 1024;

/// Samples decoded in one go. It is more than a file can have channels.
const BLOCK: usize = 1 << 16;

/// A WAV file whose header has been read.
pub struct Wav<R: Read + Seek = BufReader<File>> {
    reader: WavReader<R>,
    /// The samples in each channel.
    length: usize,
}

impl Wav {
    /// Reads the header.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a file");
        Self::new(BufReader::with_capacity(BLOCK, file))
    }
}

impl<R: Read + Seek> Wav<R> {
    /// The same, from a file's bytes.
    pub fn new(mut source: R) -> Result<Self> {
        let size = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let mut start = Vec::new();
        source.by_ref().take(64).read_to_end(&mut start)?;
        source.rewind()?;
        if let Some(format) = other_format(&start) {
            bail!("it is {format}, not WAV; convert it, as `ffmpeg -i FILE OUT.wav` does");
        }
        let reader = WavReader::new(source)
            .map_err(|cause| anyhow!("it is not an intact WAV file ({cause})"))?;
        ensure!(
            reader.sample_format().is_some() && reader.channels() > 0,
            "its samples are compressed or of an unknown kind; save it as 16-bit PCM"
        );
        let (bytes, frame) = (
            size.saturating_sub(reader.params().data_offset),
            reader.params().frame_bytes() as u64,
        );
        let declared = (reader.frames() as u64).saturating_mul(frame);
        ensure!(
            declared <= bytes + HEADER_SLIP || declared >= UNKNOWN_LENGTH,
            "it is cut short, with {bytes} of its {declared} bytes of sound"
        );
        let length = bytes.min(declared) / frame;
        ensure!(
            length <= MAX_WAV_SAMPLES,
            "it has {length} samples, and the limit is {MAX_WAV_SAMPLES}"
        );
        Ok(Self {
            reader,
            length: length as usize,
        })
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.reader.params().fmt.sample_rate
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.rate())
    }

    /// The mean of the channels, where full scale is 1.
    pub fn mono(mut self) -> Result<Vec<f32>> {
        let channels = self.reader.channels();
        let mut mono = Vec::with_capacity(self.length);
        let mut block = vec![0.0f32; BLOCK];
        let (mut apart, mut mixed) = (0.0, 0.0);
        while mono.len() < self.length {
            let frames = (BLOCK / channels).min(self.length - mono.len());
            let block = &mut block[..frames * channels];
            let mut target = InterleavedSlice::new_mut(block, channels, frames)?;
            let read = self.reader.read_into_float(&mut target)?;
            ensure!(
                read == frames,
                "it breaks off at sample {}",
                mono.len() + read
            );
            if channels == 1 {
                mono.extend_from_slice(block);
                continue;
            }
            for frame in block.chunks_exact(channels) {
                let sum: f32 = frame.iter().sum();
                apart += frame.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>();
                mixed += f64::from(sum).powi(2);
                mono.push(sum / channels as f32);
            }
        }
        if mixed < LEAST_MIXED_POWER * apart {
            bail!("its channels are in opposite phase and cancel each other; keep one of them");
        }
        Ok(mono)
    }
}

/// What a file that starts so is, if that is known and no WAV. TIMIT names its SPHERE files `.WAV`.
fn other_format(start: &[u8]) -> Option<String> {
    match infer::get(start).map(|kind| kind.extension()) {
        _ if start.starts_with(b"NIST_1A") => Some("NIST SPHERE".into()),
        None | Some("wav") => None,
        Some(other) => Some(other.to_uppercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_format_is_named() {
        for (start, format) in [
            (&b"NIST_1A\n   1024\n"[..], "NIST SPHERE"),
            (b"fLaC\0\0\0\x22", "FLAC"),
            (b"ID3\x04\0\0\0\0", "MP3"),
            (b"OggS\0\x02\0\0", "OGG"),
        ] {
            let error = Wav::new(std::io::Cursor::new(start)).err().unwrap();
            assert!(
                error.to_string().contains(&format!("{format}, not WAV")),
                "{error}"
            );
        }
    }
}
