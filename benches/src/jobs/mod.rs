//! The timed jobs. Each starts from plain arrays or text, as its peer does.

mod agreement;
mod audio;
mod evaluation;
mod grading;
mod phones;
mod posteriors;
mod raters;

use std::fmt::{self, Debug, Write};
use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;

use anyhow::{Result, bail};

use crate::arrays::Arrays;
use crate::inputs::words::Dictionary;

/// Each crate, or path through several, and its jobs.
pub const CRATES: &[(&str, &[Job])] = &[
    ("kappa-agreement", agreement::JOBS),
    ("workerrank", raters::JOBS),
    ("phono-rules", phones::JOBS),
    ("perceptual-distance", audio::JOBS),
    ("gradation-models", grading::JOBS),
    ("posteriors", posteriors::JOBS),
    ("capt-eval", evaluation::JOBS),
];

/// Every job, crate by crate.
pub fn all() -> impl Iterator<Item = &'static Job> {
    CRATES.iter().flat_map(|(_, jobs)| jobs.iter())
}

type Prepared = Result<Box<dyn Work>>;

/// One use of a library, on an input of any size.
#[derive(Debug)]
pub struct Job {
    /// Its name on the command line.
    pub name: &'static str,
    /// The standard size of its input.
    pub size: usize,
    /// What the size counts.
    pub unit: &'static str,
    /// Generates an input of some size.
    pub prepare: fn(usize, &Dictionary) -> Prepared,
}

const fn job(
    name: &'static str,
    size: usize,
    unit: &'static str,
    prepare: fn(usize, &Dictionary) -> Prepared,
) -> Job {
    Job {
        name,
        size,
        unit,
        prepare,
    }
}

/// A job with its input.
pub trait Work {
    /// Does the timed work once, and drops the answer.
    ///
    /// # Errors
    /// If the library refuses the input.
    fn run(&self) -> Result<()>;

    /// A hash of the whole answer, to the last bit of every number.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    fn fingerprint(&self) -> Result<u64>;

    /// Writes the input for the peer, and our answer to compare with the peer's.
    ///
    /// # Errors
    /// As for [`run`](Self::run), if the job has no peer, or if a file cannot be written.
    fn export(&self, arrays: &Arrays) -> Result<()>;
}

struct Task<I, A> {
    input: I,
    run: fn(&I) -> Result<A>,
    record: fn(&I, A, &Arrays) -> Result<()>,
}

/// Work that a peer can repeat from what `record` writes. Only `run` is timed.
fn with_peer<I: 'static, A: Debug + 'static>(
    input: I,
    run: fn(&I) -> Result<A>,
    record: fn(&I, A, &Arrays) -> Result<()>,
) -> Prepared {
    Ok(Box::new(Task { input, run, record }))
}

/// Work that no peer does.
fn alone<I: 'static, A: Debug + 'static>(input: I, run: fn(&I) -> Result<A>) -> Prepared {
    with_peer(input, run, |_, _, _| bail!("this job has no peer"))
}

impl<I, A: Debug> Work for Task<I, A> {
    fn run(&self) -> Result<()> {
        black_box((self.run)(black_box(&self.input))?);
        Ok(())
    }

    fn fingerprint(&self) -> Result<u64> {
        let mut text = HashedText::default();
        write!(text, "{:?}", (self.run)(&self.input)?)?;
        Ok(text.0.finish())
    }

    fn export(&self, arrays: &Arrays) -> Result<()> {
        (self.record)(&self.input, (self.run)(&self.input)?, arrays)
    }
}

#[derive(Default)]
struct HashedText(DefaultHasher);

impl Write for HashedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}
