//! A CTC recogniser's frames against a prompt.
//!
//! A Viterbi search finds the best reading of the prompt, with its errors, skipped words and extra
//! speech. One forward and one backward pass over that reading then give the probability of every
//! other outcome at each place. A second search, with edits all but ruled out, gives each phone's goodness.

mod band;
mod error;
mod goodness;
mod lattice;
mod posteriors;
mod recognition;
mod slot;
mod spelled;
mod viterbi;
mod vocabulary;

pub use error::CtcError;
pub use goodness::Goodness;
pub use posteriors::Posteriors;
pub use recognition::{RecognisedWord, Recognition};
pub use slot::Slot;
pub use vocabulary::Vocabulary;
