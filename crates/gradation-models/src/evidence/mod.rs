//! The first stage: what was expected, what may have been said, and how the two differ.

mod findings;
mod heard;
mod word;

pub use findings::Mitigation;
pub(crate) use findings::{Finding, Findings, Reading};
pub use heard::{Heard, Hypothesis};
pub use word::Word;
