//! The timed jobs. Each starts from plain arrays or text, as its peer does.

mod alignment;
mod audio;
mod ratings;

use std::hint::black_box;

use anyhow::{Result, bail};

use crate::arrays::Arrays;
use crate::inputs::ratings::Crowd;
use crate::inputs::words::Dictionary;

/// The name of every job that has a peer or a fixed target, and the size of its input.
pub const JOBS: &[(&str, usize)] = &[
    ("kappa", 10_000_000),
    ("alpha", 100_000),
    ("workerrank", 156_709),
    ("dawid-skene", 1_000_000),
    ("alignment", 100_000),
    ("alignment-unit", 100_000),
    ("mfcc", 600),
    ("lpc", 600),
];

/// Work on a prepared input.
trait Work: 'static {
    type Answer;

    /// Does all that is timed.
    fn run(&self) -> Result<Self::Answer>;

    /// Writes the input for the peer, and our answer to compare with the peer's.
    fn record(&self, answer: Self::Answer, arrays: &Arrays) -> Result<()>;
}

/// A job with its input.
pub trait Job {
    /// Does the timed work once.
    ///
    /// # Errors
    /// If the library refuses the input.
    fn time(&self) -> Result<()>;

    /// Writes the input and our answer.
    ///
    /// # Errors
    /// As for [`time`](Self::time), or if a file cannot be written.
    fn export(&self, arrays: &Arrays) -> Result<()>;
}

impl<W: Work> Job for W {
    fn time(&self) -> Result<()> {
        black_box(black_box(self).run()?);
        Ok(())
    }

    fn export(&self, arrays: &Arrays) -> Result<()> {
        self.record(self.run()?, arrays)
    }
}

/// Generates a job's input. `size` counts pairs, items, ratings, words or seconds of audio.
///
/// # Errors
/// If there is no such job, or the dictionary is not ARPAbet.
pub fn prepare(name: &str, size: usize, dictionary: &Dictionary) -> Result<Box<dyn Job>> {
    Ok(match name {
        "kappa" => Box::new(ratings::Kappa::new(size)),
        "alpha" => Box::new(ratings::Alpha::new(size)),
        "workerrank" => Box::new(ratings::Rank(Crowd::sparse(size, 287, 3, 1))),
        "dawid-skene" => Box::new(ratings::ErrorRates(Crowd::sparse(size, 1000, 5, 1))),
        "alignment" => Box::new(alignment::Align::<phono_rules::PhoneticCosts>::new(
            size, dictionary,
        )?),
        "alignment-unit" => Box::new(alignment::Align::<phono_rules::UnitCosts>::new(
            size, dictionary,
        )?),
        "mfcc" => Box::new(audio::Cepstra::new(size)),
        "lpc" => Box::new(audio::Prediction::new(size)),
        _ => bail!("there is no job named {name}"),
    })
}
