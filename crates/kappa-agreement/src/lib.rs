#![doc = include_str!("../README.md")]

mod agreement;
mod contingency;
mod correlation;
mod distribution;
mod error;
mod interval;
mod ratings;
mod scale;
mod weights;

pub use agreement::Agreement;
pub use contingency::Contingency;
pub use correlation::{Correlation, CorrelationMethod, ranks};
pub use error::{Error, Undefined};
pub use interval::{Confidence, Interval};
pub use ratings::{
    Conflict, Id, Ids, ItemId, MAX_RATINGS, RaterId, Ratings, RatingsBuilder, RepeatPolicy,
    Repeats, Row, Rows,
};
pub use scale::{Category, Label, MAX_CATEGORIES, MAX_MAGNITUDE, Scale};
pub use weights::{WeightMatrix, Weights};
