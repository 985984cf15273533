//! What can go wrong, and why a statistic can have no value.

use serde::{Deserialize, Serialize};

/// Bad input, or a statistic that the data does not define.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scale that cannot be declared.
    #[error("`{scale}` is not a scale: {reason}")]
    Scale {
        /// The declaration, as text.
        scale: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A label that the scale does not have.
    #[error("`{label}`{} is not on the scale {scale}", at(*.index))]
    OffScale {
        /// The label, as text.
        label: String,
        /// The scale, as text.
        scale: String,
        /// Its place in the input, from 0, where the call took several labels.
        index: Option<usize>,
    },
    /// An integer id that is negative or does not fit in 64 bits.
    #[error("the {role} id {id} at index {index} is not between 0 and 2^64 - 1")]
    Id {
        /// `item` or `rater`.
        role: &'static str,
        /// The id, as text.
        id: String,
        /// Its place in the input, from 0.
        index: usize,
    },
    /// An item or rater that the table does not have.
    #[error("the table has no {role} with index {index}")]
    UnknownId {
        /// `item` or `rater`.
        role: &'static str,
        /// The index that was asked for.
        index: usize,
    },
    /// Inputs whose lengths must match and do not.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The length that the other inputs call for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A NaN or an infinity.
    #[error("the value {value} at index {index} is not finite")]
    NotFinite {
        /// The value.
        value: f64,
        /// Its place in the input, from 0.
        index: usize,
    },
    /// A parameter or stored figure outside its range.
    #[error("{what} must be {range}, not {value}")]
    OutOfRange {
        /// The parameter.
        what: &'static str,
        /// The values that it may take.
        range: &'static str,
        /// The value given.
        value: f64,
    },
    /// A custom weight that is no disagreement.
    #[error(
        "the weight {value} in row {row}, column {column} is no disagreement: \
         weights are finite, at least 0, and 0 on the diagonal"
    )]
    Weight {
        /// The weight.
        value: f64,
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    },
    /// An operation that the kind of scale does not allow.
    #[error("{operation} needs {needs}, but the scale is {scale}")]
    WrongScale {
        /// What was asked for.
        operation: &'static str,
        /// The kind of scale that allows it.
        needs: &'static str,
        /// The scale, as text.
        scale: String,
    },
    /// Two tables on different scales.
    #[error("the scales {left} and {right} differ")]
    DifferentScales {
        /// One scale, as text.
        left: String,
        /// The other.
        right: String,
    },
    /// A rater gave an item different labels, under [`RepeatPolicy::Reject`](crate::RepeatPolicy).
    #[error("rater `{rater}` gave item `{item}` different labels: {}", .labels.join(", "))]
    Conflict {
        /// The item's name.
        item: String,
        /// The rater's name.
        rater: String,
        /// The labels, in the scale's order.
        labels: Vec<String>,
    },
    /// An input past a stated limit.
    #[error("{found} {what} are more than the limit of {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: u64,
        /// How many there may be.
        limit: u64,
    },
    /// An iteration that did not settle.
    #[error("{what} did not converge in {steps} steps")]
    NotConverged {
        /// What was being estimated.
        what: &'static str,
        /// The number of steps taken.
        steps: usize,
    },
    /// Stored names that are not sorted and distinct.
    #[error("the stored {role} name at index {index} does not come after the one before it")]
    UnsortedNames {
        /// `item` or `rater`.
        role: &'static str,
        /// The name's place, from 0.
        index: usize,
    },
    /// The input is valid, but the statistic has no value on it.
    #[error("undefined: {0}")]
    Undefined(#[from] Undefined),
}

/// Why valid data gives a statistic no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Undefined {
    /// The values never vary, so the statistic would divide by zero.
    #[error("the values do not vary")]
    NoVariation,
    /// No item has two ratings to compare.
    #[error("no item has two ratings")]
    NoPairs,
    /// The raters share too few items to be compared.
    #[error("the raters share too few items")]
    NoOverlap,
    /// The items differ too little for their share of the variance to be estimated.
    #[error("the items do not differ")]
    NoItemVariance,
    /// There are too few items.
    #[error("it takes at least {needed} items, and there are {found}")]
    TooFewItems {
        /// The least number that defines the statistic.
        needed: usize,
        /// The number that can be used.
        found: usize,
    },
}

impl Error {
    /// Records where in a slice an off-scale label stood.
    pub(crate) fn at(mut self, position: usize) -> Self {
        if let Self::OffScale { index, .. } = &mut self {
            *index = Some(position);
        }
        self
    }
}

fn at(index: Option<usize>) -> String {
    index.map_or_else(String::new, |index| format!(" at index {index}"))
}

pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::Length {
        what,
        expected,
        found,
    })
}

pub(crate) fn check_limit(what: &'static str, found: u64, limit: u64) -> Result<(), Error> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::TooLarge { what, found, limit })
}

pub(crate) fn check_range(
    what: &'static str,
    range: &'static str,
    value: f64,
    holds: bool,
) -> Result<(), Error> {
    if holds && value.is_finite() {
        return Ok(());
    }
    Err(Error::OutOfRange { what, range, value })
}
