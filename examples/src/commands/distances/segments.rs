//! The segments table, and measuring the audio that it points to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use perceptual_distance::audio::{
    ANALYSIS_RATE, AudioError, Corpus, Method, Recording, SAMPLE_RATES, Segment,
};
use phono_rules::{Notation, ParseError, Phone};

use crate::names::look_alike;
use crate::program::note;
use crate::progress::Progress;
use crate::table::{Table, error_at};
use crate::wav::Wav;

#[derive(Debug)]
struct Labelled {
    line: usize,
    speaker: String,
    phone: Phone,
    seconds: Range<f64>,
}

/// The rows of a segments table, by audio file.
#[derive(Debug)]
pub struct Segments {
    name: String,
    files: BTreeMap<PathBuf, Vec<Labelled>>,
}

impl Segments {
    /// Reads the table, but no audio. Pauses and marked sounds are left out.
    pub fn read(path: &Path, notation: Notation) -> Result<Self> {
        let table = Table::read(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut rows = table.rows(&["file", "start_s", "end_s", "phone"])?;
        let (file, phone) = (rows.column("file")?, rows.column("phone")?);
        let (start, end) = (rows.column("start_s")?, rows.column("end_s")?);
        let speaker = rows.optional("speaker")?;

        let mut files = BTreeMap::<_, Vec<_>>::new();
        let mut left_out = 0;
        while let Some(row) = rows.next_row()? {
            let sound =
                sound(row.speech(phone)?, notation).map_err(|cause| row.error_in(phone, cause))?;
            let Some(phone) = sound else {
                left_out += 1;
                continue;
            };
            if row.text(file).is_empty() {
                return Err(row.error_in(file, "it is empty"));
            }
            files
                .entry(folder.join(row.text(file)))
                .or_default()
                .push(Labelled {
                    line: row.line(),
                    speaker: speaker
                        .map(|column| row.id(column))
                        .transpose()?
                        .unwrap_or_default()
                        .into(),
                    phone,
                    seconds: row.number(start)?..row.number(end)?,
                });
        }
        ensure!(
            !files.is_empty(),
            "{} has no segment with a phone",
            table.name()
        );
        if left_out > 0 {
            note(format_args!(
                "left out {left_out} segments that are pauses, noise or marked as mispronounced"
            ));
        }
        let segments = Self {
            name: table.name().to_owned(),
            files,
        };
        segments.check_speakers()?;
        Ok(segments)
    }

    /// Refuses two spellings of one name, which would silently be taken for two voices.
    fn check_speakers(&self) -> Result<()> {
        let rows = self.files.values().flatten();
        let Some((other, row)) = look_alike(rows, |row| &row.speaker) else {
            return Ok(());
        };
        let cause = format!(
            "the speaker {:?} looks like {:?} on line {}; spell them alike, or name them apart",
            row.speaker, other.speaker, other.line
        );
        Err(error_at(&self.name, row.line, cause))
    }

    /// The table's file name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The audio files.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    /// Measures every segment, with one audio file in memory at a time.
    pub fn measure(&self, method: Method) -> Result<Corpus> {
        let mut corpus = Corpus::new(method)?;
        let rate = self.shared_rate()?;
        let progress = Progress::new("Measuring");
        for (done, (path, rows)) in self.files.iter().enumerate() {
            progress.set(done, self.files.len());
            let recording = self.in_file(path, |wav| {
                let own_rate = wav.rate();
                Ok(Recording::resampled(&wav.mono()?, own_rate, rate)?)
            })?;
            if recording.samples().iter().all(|&sample| sample == 0.0) {
                note(format_args!("{} is digital silence", path.display()));
            }
            let segments = Vec::from_iter(rows.iter().map(|row| Segment {
                speaker: &row.speaker,
                phone: row.phone,
                seconds: row.seconds.clone(),
            }));
            corpus
                .add_all(&recording, &segments)
                .map_err(|error| match error {
                    AudioError::InSegment { index, cause } => error_at(
                        &self.name,
                        rows[index].line,
                        format_args!("{}: {cause}", path.display()),
                    ),
                    other => other.into(),
                })?;
        }
        Ok(corpus)
    }

    /// The highest rate that every file reaches, so that all are compared over one band. Reading
    /// every header first also finds a missing file before the long work.
    fn shared_rate(&self) -> Result<u32> {
        let mut rates = Vec::with_capacity(self.files.len());
        for path in self.files() {
            let rate = self.in_file(path, |wav| {
                let rate = wav.rate();
                let (low, high) = SAMPLE_RATES.into_inner();
                ensure!(
                    SAMPLE_RATES.contains(&rate),
                    "its rate of {rate} Hz is not from {low} to {high} Hz"
                );
                Ok(rate)
            })?;
            rates.push((rate, path));
        }
        let &(lowest, path) = rates.iter().min().context("there is no audio")?;
        if lowest < ANALYSIS_RATE && rates.iter().any(|&(rate, _)| rate > lowest) {
            note(format_args!(
                "{} is sampled at {lowest} Hz, so all files are compared below {} Hz",
                path.display(),
                lowest / 2
            ));
        }
        Ok(lowest)
    }

    /// Opens an audio file and reads from it. A failure names the first line that uses the file.
    fn in_file<T>(&self, path: &Path, read: impl FnOnce(Wav) -> Result<T>) -> Result<T> {
        Wav::open(path).and_then(read).map_err(|cause| {
            let line = self.files[path][0].line;
            error_at(
                &self.name,
                line,
                format_args!("cannot use {}: {cause:#}", path.display()),
            )
        })
    }
}

/// The phone in a cell, or `None` for a pause or a marked sound, which is no example of any phone.
fn sound(text: &str, notation: Notation) -> Result<Option<Phone>, ParseError> {
    match *notation.parse(text)? {
        [] => Ok(None),
        [only] => Ok(only.phone().filter(|_| only.mark().is_none())),
        _ => notation.parse_phone(text).map(Some),
    }
}
