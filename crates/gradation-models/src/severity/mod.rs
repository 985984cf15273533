//! The third stage: how listeners grade an error that is really there, whoever reported it.
//!
//! [`perception`] says how wrong the error sounds, with the help of [`cues`]. [`features`] and
//! [`weights`] make that a burden, and [`link`] turns a word's burdens into grades.

pub(crate) mod cues;
mod everyday;
pub(crate) mod features;
mod functional_load;
pub(crate) mod link;
pub(crate) mod perception;
pub(crate) mod weights;
