#![doc = include_str!("../README.md")]

mod notation;
mod phone;
mod pronunciation;
mod serde_text;

pub use notation::{MAX_ACCEPTED, Notation, ParseError, RenderError, UnknownNotation};
pub use phone::{
    Backness, Consonant, Diacritic, Features, Height, MAX_DIACRITICS, MAX_LETTERS, Manner, Phone,
    Phoneme, Place, Quality, Vowel,
};
pub use pronunciation::{Mark, Pronunciation, Segment, Stress};

/// The most phones on either side of one alignment.
pub const MAX_PHONES: usize = 4096;
