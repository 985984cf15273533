//! Which heard phone goes with which canonical one.

mod aligner;
mod costs;
mod phonetic;
mod search;

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;
use thiserror::Error;

pub use aligner::Aligner;
pub use costs::{Costs, UnitCosts};
pub(crate) use costs::{SegmentCosts, validate};
pub use phonetic::PhoneticCosts;

use crate::{MAX_ACCEPTED, MAX_PROMPT_PHONES, MAX_WORDS, Rule};

/// The most phones on either side of one alignment: several minutes of speech.
pub const MAX_PHONES: usize = 4096;

/// Why two strings cannot be aligned or compared.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum AlignError {
    /// One side has more than [`MAX_PHONES`] phones.
    #[error("{phones} phones are too many for one alignment; the limit is {MAX_PHONES}")]
    TooLong {
        /// How many it has.
        phones: usize,
    },
    /// A word has no accepted pronunciation, or more than [`MAX_ACCEPTED`].
    #[error("a word needs 1 to {MAX_ACCEPTED} accepted pronunciations, not {count}")]
    AcceptedCount {
        /// How many it has.
        count: usize,
    },
    /// A prompt is past [`MAX_WORDS`] or [`MAX_PROMPT_PHONES`].
    #[error(
        "the prompt has {words} words and {phones} phones; the limits are {MAX_WORDS} and {MAX_PROMPT_PHONES}"
    )]
    PromptTooLong {
        /// How many words it has.
        words: usize,
        /// How many phones all their accepted pronunciations have.
        phones: usize,
    },
    /// A cost is negative, huge or not a number.
    #[error("an alignment cost must be between 0 and 1e9, not {cost}")]
    InvalidCost {
        /// The cost.
        cost: f32,
    },
    /// An alignment's text has a letter other than `M`, `D` and `I`.
    #[error("{letter:?} at character {position} of the alignment is not M, D or I")]
    UnknownOp {
        /// The letter.
        letter: char,
        /// Its position, from 1.
        position: usize,
    },
    /// The caller's alignment is of strings of other lengths.
    #[error(
        "the alignment covers {} canonical and {} heard phones, but there are {} and {}",
        covered.0, covered.1, given.0, given.1
    )]
    LengthMismatch {
        /// The canonical and heard lengths that the alignment covers.
        covered: (usize, usize),
        /// The lengths of the strings.
        given: (usize, usize),
    },
    /// A comparison is counted with pronunciations other than those that it was made with.
    #[error("{rule} does not fit the pronunciation: the comparison is of another word")]
    OtherWord {
        /// The first error that does not fit.
        rule: Rule,
    },
}

/// What happens in one column of an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    /// `M`: a canonical phone goes with a heard one, the same or not.
    Pair,
    /// `D`: a canonical phone was not heard.
    Delete,
    /// `I`: an extra phone was heard.
    Insert,
}

impl Op {
    /// `M`, `D` or `I`.
    pub const fn letter(self) -> char {
        match self {
            Self::Pair => 'M',
            Self::Delete => 'D',
            Self::Insert => 'I',
        }
    }
}

/// One column of an alignment, with its place in both strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    /// What happens in the column.
    pub op: Op,
    /// How many canonical phones come before the column.
    pub canonical: usize,
    /// How many heard phones come before the column.
    pub heard: usize,
}

impl Column {
    /// The index of the column's canonical phone; `None` for an insertion.
    #[inline]
    pub fn canonical_index(self) -> Option<usize> {
        (self.op != Op::Insert).then_some(self.canonical)
    }

    /// The index of the column's heard phone; `None` for a deletion.
    #[inline]
    pub fn heard_index(self) -> Option<usize> {
        (self.op != Op::Delete).then_some(self.heard)
    }
}

/// The columns in which two strings line up. It prints, parses and serialises as letters.
///
/// ```
/// use phono_rules::Alignment;
///
/// let alignment: Alignment = "MMDM".parse()?;
/// let heard: Vec<_> = alignment.columns().map(|column| column.heard_index()).collect();
/// assert_eq!(heard, [Some(0), Some(1), None, Some(2)]);
/// # Ok::<(), phono_rules::AlignError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alignment(SmallVec<Op, INLINE_OPS>);

const INLINE_OPS: usize = 24;

impl Alignment {
    /// `count` pairs.
    #[inline]
    pub(crate) fn pairs(count: usize) -> Self {
        Self(if count <= INLINE_OPS {
            SmallVec::inline_with_length([Op::Pair; INLINE_OPS], count)
        } else {
            SmallVec::from_vec(vec![Op::Pair; count])
        })
    }

    /// What happens in each column.
    #[inline]
    pub fn ops(&self) -> &[Op] {
        &self.0
    }

    /// Each column with its indices.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = Column> {
        let (mut canonical, mut heard) = (0, 0);
        self.0.iter().map(move |&op| {
            let column = Column {
                op,
                canonical,
                heard,
            };
            canonical += usize::from(op != Op::Insert);
            heard += usize::from(op != Op::Delete);
            column
        })
    }

    /// The lengths of the canonical and the heard string.
    pub fn lengths(&self) -> (usize, usize) {
        let without = |gap| self.0.iter().filter(|&&op| op != gap).count();
        (without(Op::Insert), without(Op::Delete))
    }

    pub(crate) fn check_lengths(&self, given: (usize, usize)) -> Result<(), AlignError> {
        let covered = self.lengths();
        if covered == given {
            Ok(())
        } else {
            Err(AlignError::LengthMismatch { covered, given })
        }
    }
}

impl FromIterator<Op> for Alignment {
    fn from_iter<I: IntoIterator<Item = Op>>(ops: I) -> Self {
        Self(ops.into_iter().collect())
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|op| op.letter()).collect::<String>())
    }
}

impl FromStr for Alignment {
    type Err = AlignError;

    fn from_str(letters: &str) -> Result<Self, AlignError> {
        let op = |(letter, position)| {
            let known = [Op::Pair, Op::Delete, Op::Insert]
                .into_iter()
                .find(|op| op.letter() == letter);
            known.ok_or(AlignError::UnknownOp { letter, position })
        };
        letters.chars().zip(1..).map(op).collect()
    }
}

crate::serde_text::serde_as_text!(Alignment);

#[inline]
pub(crate) fn check_length(phones: usize) -> Result<(), AlignError> {
    if phones > MAX_PHONES {
        Err(AlignError::TooLong { phones })
    } else {
        Ok(())
    }
}
