#![doc = include_str!("../README.md")]

mod blocs;
mod classes;
mod consensus;
mod continuous;
mod dawid_skene;
mod diagnostics;
mod error;
mod evidence;
mod gold;
mod graph;
mod habits;
mod parallel;
mod posterior;
mod rank;
mod reliability;

pub use consensus::{Consensus, ConsensusParams, Method, Need, Standing, Suspicion, Verdict};
pub use dawid_skene::{DawidSkene, DawidSkeneParams};
pub use diagnostics::{Diagnostics, Group, Profile, Summary};
pub use error::Error;
pub use gold::{Gold, GoldScore};
pub use graph::{Edge, MAX_COMPARISONS, MAX_RATER_PAIRS, RaterGraph};
pub use posterior::MAX_CELLS;
pub use rank::{Ranking, WorkerRank};

/// The crate whose table of ratings this one reads.
pub use kappa_agreement;
pub use kappa_agreement::{Category, ItemId, Label, RaterId, Ratings, Scale, Weights};
/// The crate that [`RaterGraph::to_petgraph`] builds on.
pub use petgraph;
