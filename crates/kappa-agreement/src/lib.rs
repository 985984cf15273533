#![doc = include_str!("../README.md")]

mod bands;
mod coefficients;
mod contingency;
mod correlation;
mod counts;
mod distribution;
mod error;
mod icc;
mod interval;
mod ratings;
mod scale;
mod weights;

pub use bands::Bands;
pub use coefficients::{Agreement, CategoryAgreement, MAX_LIGHT_PAIRS, MAX_RATIO_VALUES, Metric};
pub use contingency::Contingency;
pub use correlation::{Correlation, CorrelationMethod, ranks};
pub use counts::Counts;
pub use error::{Error, Undefined};
pub use icc::{Icc, IccForm};
pub use interval::{Confidence, Interval};
pub use ratings::{
    Conflict, Id, Ids, ItemId, MAX_RATINGS, RaterId, Ratings, RatingsBuilder, RepeatPolicy,
    Repeats, Row, Rows,
};
pub use scale::{Category, Label, MAX_CATEGORIES, MAX_MAGNITUDE, Scale};
pub use weights::{WeightMatrix, Weights};
