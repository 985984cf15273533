//! What can be wrong with a table or a dendrogram.

use phono_rules::Phone;

use crate::MAX_TABLE_PHONES;

/// Why a [`DistanceTable`](crate::DistanceTable) or a [`Dendrogram`](crate::Dendrogram) was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// There are too few phones or too many.
    #[error("from 2 to {MAX_TABLE_PHONES} different phones are needed, but there are {0}")]
    Size(usize),
    /// A phone is listed twice.
    #[error("the phone {0} is listed twice")]
    Repeated(Phone),
    /// A list has the wrong length for the number of phones.
    #[error("{name} has {found} entries, where {expected} are needed")]
    Length {
        /// Which list.
        name: String,
        /// Its length.
        found: usize,
        /// The right length.
        expected: usize,
    },
    /// A distance is out of range.
    #[error(
        "the distance from {from} to {to} is {value}; it must be 0 from a phone to itself, \
         and otherwise above 0 and at most 1"
    )]
    Distance {
        /// The row's phone.
        from: Phone,
        /// The column's phone.
        to: Phone,
        /// The distance.
        value: f64,
    },
    /// The matrix differs from its transpose.
    #[error("the distance from {0} to {1} differs from the distance back")]
    Asymmetric(Phone, Phone),
    /// The cost of a deletion or an insertion is out of range.
    #[error("deleting or inserting {phone} costs {value}; it must be above 0 and at most 1")]
    GapCost {
        /// The phone.
        phone: Phone,
        /// The cost.
        value: f64,
    },
    /// A stored table or corpus has a format that this version does not know.
    #[error("the data has format {found}, but this version reads format {supported}")]
    Version {
        /// The stored format.
        found: u32,
        /// The one that can be read.
        supported: u32,
    },
    /// A stored dendrogram is not a tree with rising heights.
    #[error(
        "merge {0} must join two clusters that exist and are still apart, no lower than the merge before"
    )]
    Merge(usize),
}
