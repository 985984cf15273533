//! The first stage: what was expected, what may have been said, and how the two differ.

mod findings;
mod frames;
mod heard;
mod input;
mod sentence;
mod slots;
mod timing;
mod word;

pub use findings::Mitigation;
pub(crate) use findings::{Finding, Findings, Placement, Reading};
pub use heard::{Heard, Hypothesis};
pub use input::Input;
pub(crate) use sentence::Found;
pub use sentence::{Sentence, Speech};
pub(crate) use slots::{Place, Slot, slots};
pub(crate) use timing::{Delivery, Timing};
pub use word::Word;
