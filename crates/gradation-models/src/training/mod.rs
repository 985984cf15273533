//! Fitting a predictor to listeners' ratings.

mod calibration;
mod design;
pub(crate) mod direction;
pub(crate) mod example;
pub(crate) mod fit;
pub(crate) mod folds;
pub(crate) mod method;
mod minimise;
pub(crate) mod params;
