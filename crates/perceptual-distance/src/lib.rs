#![doc = include_str!("../README.md")]

mod articulation;
#[cfg(feature = "audio")]
pub mod audio;
mod built_in;
mod dendrogram;
mod error;
mod table;

pub use dendrogram::{Dendrogram, Linkage, Merge};
pub use error::TableError;
pub use phono_rules::{Phone, Phoneme};
pub use table::{DistanceTable, MAX_TABLE_PHONES};
