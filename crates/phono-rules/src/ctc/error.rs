//! Why a recogniser's frames cannot be used.

use thiserror::Error;

use crate::{AlignError, Notation, ParseError, Phone};

/// Why a vocabulary or a matrix of posteriors was refused.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum CtcError {
    /// A token looks like a phone, and is none in the notation.
    #[error("token {index} of the vocabulary, {token:?}, is not {notation}: {cause}")]
    Token {
        /// Its column, from 0.
        index: usize,
        /// Its text.
        token: String,
        /// The notation in which it was read.
        notation: Notation,
        /// The symbol at fault.
        cause: ParseError,
    },
    /// Every token is a phone.
    #[error("the vocabulary has no blank: list a token such as <pad> in the blank's column")]
    NoBlank,
    /// No token is a phone.
    #[error("the vocabulary has no phone")]
    NoPhones,
    /// The recogniser could never report a phone of the prompt.
    #[error("the vocabulary has no token for {phone}, which {word:?} needs")]
    MissingPhone {
        /// The phone.
        phone: Phone,
        /// The word that has it.
        word: String,
    },
    /// The values are not as many as the shape says.
    #[error("there are {values} values, and not {frames} frames × {tokens} tokens")]
    Values {
        /// How many values there are.
        values: usize,
        /// The rows of the shape.
        frames: usize,
        /// Its columns.
        tokens: usize,
    },
    /// The columns are not the vocabulary's tokens.
    #[error(
        "the matrix is {frames} × {columns}, and must be frames × the vocabulary's {tokens} tokens{}",
        if frames == tokens { "; it looks transposed" } else { "" }
    )]
    Columns {
        /// Its rows.
        frames: usize,
        /// Its columns.
        columns: usize,
        /// The vocabulary's tokens.
        tokens: usize,
    },
    /// A value is NaN or positive infinity, or a frame has nothing but negative infinity.
    #[error("frame {frame} has {value} for token {token}; expected logits or log probabilities")]
    Value {
        /// The row, from 0.
        frame: usize,
        /// The column, from 0.
        token: usize,
        /// The value.
        value: f32,
    },
    /// A frame's length is none that a recogniser has.
    #[error("a frame lasts {0} s, but must last from 0.001 to 1 s")]
    FrameSeconds(f64),
    /// The recording cannot hold the prompt.
    #[error("{frames} frames are too few for the {phones} phones of the prompt")]
    TooFewFrames {
        /// How many there are.
        frames: usize,
        /// The phones of each word's shortest pronunciation.
        phones: usize,
    },
    /// An input is past a stated limit.
    #[error("{count} {what} are more than the limit of {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A word's pronunciations are past their limits.
    #[error(transparent)]
    Prompt(#[from] AlignError),
}

impl CtcError {
    pub(super) fn limit(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit {
            Err(Self::Limit { what, count, limit })
        } else {
            Ok(())
        }
    }
}
