//! The chance-corrected coefficients.
//!
//! Each is `1 − observed disagreement / expected disagreement`. They differ in what they call
//! chance and in how they weight items; `estimator` turns that into a value and its uncertainty.

mod agreement;
mod alpha;
mod by_category;
mod cohen;
mod conger;
mod distance;
mod estimator;
mod light;
mod pooled;

pub use agreement::Agreement;
pub use alpha::{MAX_RATIO_VALUES, Metric};
pub use by_category::CategoryAgreement;
pub use light::MAX_LIGHT_PAIRS;
