//! The units that every stage shares: grades, scores and probabilities.

mod grade;
mod probability;
mod rating_scale;
mod thresholds;

pub use grade::Grade;
pub use probability::Probability;
pub(crate) use probability::logistic;
pub use rating_scale::RatingScale;
pub use thresholds::Thresholds;
