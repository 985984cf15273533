//! One module for each example program.

pub mod align;
pub mod calibrate;
pub mod diagnose;
pub mod distances;
pub mod evaluate;
pub mod grade;
pub mod import;
#[cfg(feature = "listen")]
pub mod listen;
pub mod raters;
pub mod train;
