//! Inputs of the example programs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use hound::{SampleFormat, WavSpec, WavWriter};
use perceptual_distance::DistanceTable;
use phono_rules::Notation;
use rand::RngExt;

use super::ratings::Crowd;
use super::seeded;
use super::speech::{RATE, sounds, speech};
use super::words::{Dictionary, speaker};

/// The length of each recording, in seconds.
const RECORDING: usize = 6;

/// Writes the files for a number of `ratings`, `words` or `seconds` into a folder.
///
/// # Errors
/// On any other unit, or if a file cannot be written.
pub fn write(unit: &str, size: usize, dictionary: &Dictionary, folder: &Path) -> Result<()> {
    match unit {
        "ratings" => {
            let text = format!("item,worker,label\n{}", Crowd::open(size).lines());
            Ok(fs::write(folder.join("ratings.csv"), text)?)
        }
        "words" => study(size, dictionary, folder),
        "seconds" => recordings(size, folder),
        _ => bail!("there are no files of {unit}"),
    }
}

/// Words, of which every second speaker's are for testing, and three ratings of each.
fn study(count: usize, dictionary: &Dictionary, folder: &Path) -> Result<()> {
    let rng = &mut seeded();
    let mut words = String::from("item,speaker,split,canonical,heard\n");
    let mut ratings = String::from("item,worker,label\n");
    for (item, word) in dictionary.attempts(count).iter().enumerate() {
        let speaker = speaker(item, count);
        let split = ["train", "test"][speaker % 2];
        writeln!(
            words,
            "word{item},{speaker},{split},{},{}",
            word.canonical, word.heard
        )?;
        for seat in 0..3 {
            let rater = 3 * rng.random_range(0..100) + seat;
            let label = (word.grade + rng.random_range(-0.8..0.8))
                .round()
                .clamp(1.0, 4.0);
            writeln!(ratings, "word{item},rater{rater},{label}")?;
        }
    }
    fs::write(folder.join("words.csv"), words)?;
    Ok(fs::write(folder.join("ratings.csv"), ratings)?)
}

/// 16-bit recordings by three speakers, and their segments.
fn recordings(seconds: usize, folder: &Path) -> Result<()> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let table = DistanceTable::american_english();
    let mut phones = table.phones().iter().copied().cycle();
    let mut segments = String::from("file,speaker,start_s,end_s,phone\n");
    for (file, samples) in speech(seconds)
        .chunks(RECORDING * RATE as usize)
        .enumerate()
    {
        let mut wav = WavWriter::create(folder.join(format!("{file}.wav")), spec)?;
        for sample in samples {
            wav.write_sample((sample * f32::from(i16::MAX)) as i16)?;
        }
        wav.finalize()?;
        for (time, phone) in sounds(samples.len() / RATE as usize).zip(&mut phones) {
            let phone = Notation::Arpabet.render(&[phone.into()])?;
            writeln!(
                segments,
                "{file}.wav,{},{},{},{phone}",
                file % 3,
                time.start,
                time.end
            )?;
        }
    }
    Ok(fs::write(folder.join("segments.csv"), segments)?)
}
