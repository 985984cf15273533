//! What can go wrong.

use std::ops::RangeInclusive;

/// Input that cannot be evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a figure outside its range.
    #[error("{what} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// What it is.
        what: &'static str,
        /// The value given.
        value: f64,
        /// The least that is allowed.
        least: f64,
        /// The most that is allowed.
        most: f64,
    },
    /// More of something than the stated limit.
    #[error("{found} {what} are too many; the limit is {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// A diagnosis of counts that hold no phone.
    #[error("there are no assessed phones to diagnose")]
    NoPhones,
    /// A name that is not a [`Convention`](crate::Convention)'s.
    #[error("unknown convention {0:?}: expected canonical or three-alignments")]
    UnknownConvention(String),
    /// Phones that cannot be compared.
    #[error(transparent)]
    Align(#[from] phono_rules::AlignError),
    /// A scale or a table of ratings that does not allow the statistic.
    #[error(transparent)]
    Agreement(#[from] kappa_agreement::Error),
}

impl Error {
    pub(crate) fn check_range(
        what: &'static str,
        value: f64,
        range: RangeInclusive<f64>,
    ) -> Result<(), Self> {
        let (least, most) = (*range.start(), *range.end());
        (range.contains(&value).then_some(())).ok_or(Self::OutOfRange {
            what,
            value,
            least,
            most,
        })
    }

    pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        (found <= limit)
            .then_some(())
            .ok_or(Self::TooMany { what, found, limit })
    }
}
