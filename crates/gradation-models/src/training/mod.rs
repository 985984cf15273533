//! Fitting a predictor to listeners' ratings.

mod belief;
mod boosting;
mod calibration;
mod design;
pub(crate) mod direction;
pub(crate) mod example;
pub(crate) mod fit;
pub(crate) mod folds;
pub(crate) mod method;
mod minimise;
mod order;
pub(crate) mod params;
mod profile;
mod validation;
