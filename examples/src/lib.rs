//! The example programs' commands, and the readers and writers that they share.

pub mod commands;
mod grading;
pub mod hypotheses;
pub mod model_file;
pub mod names;
pub mod options;
pub mod output;
pub mod posteriors;
pub mod program;
pub mod progress;
pub mod prompt;
pub mod ratings;
pub mod real_data;
#[cfg(feature = "listen")]
pub mod recogniser;
pub mod report;
pub mod save;
pub mod sentences;
pub mod speech;
pub mod speechocean;
pub mod study;
pub mod table;
pub mod wav;
pub mod words;
