//! Why a transcription cannot be read or written.

use std::ops::Range;

use thiserror::Error;

use super::{MAX_ACCEPTED, Notation, Transcript, arpabet};
use crate::{MAX_DIACRITICS, MAX_LETTERS, Phone};

/// Why text is not a transcription. A position counts characters from 1.
///
/// ```
/// use phono_rules::Notation;
///
/// let error = Notation::Arpabet.parse("s ɪ ŋ k").unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "unknown arpabet symbol \"ɪ\" at character 3; the text fits the ipa notation"
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The notation has no such symbol.
    #[error(
        "unknown {notation} symbol \"{}\" at character {position}{}",
        printable(symbol),
        fits.map(|other| format!("; the text fits the {other} notation")).unwrap_or_default()
    )]
    UnknownSymbol {
        /// The symbol.
        symbol: String,
        /// Where it starts.
        position: usize,
        /// The notation that was asked for.
        notation: Notation,
        /// Another notation in which the whole text can be read.
        fits: Option<Notation>,
    },
    /// A diacritic, tie bar or stress mark has no phone to go with.
    #[error(
        "\"{}\" at character {position} has no phone to attach to",
        printable(symbol)
    )]
    Unattached {
        /// The symbol.
        symbol: String,
        /// Where it starts.
        position: usize,
    },
    /// A segment has more letters or diacritics than a phone holds.
    #[error(
        "\"{}\" at character {position} is past the limit of {MAX_LETTERS} letters and {MAX_DIACRITICS} diacritics in one phone",
        printable(symbol)
    )]
    Overloaded {
        /// The symbol that did not fit.
        symbol: String,
        /// Where it starts.
        position: usize,
    },
    /// One phone was expected.
    #[error("{text:?} is not one phone")]
    NotOnePhone {
        /// What stood in its place.
        text: String,
    },
    /// One of several accepted pronunciations has no phones.
    #[error("accepted pronunciation {number} is empty")]
    EmptyAlternative {
        /// Which one, from 1.
        number: usize,
    },
    /// There are more than [`MAX_ACCEPTED`] accepted pronunciations.
    #[error("a word may have at most {MAX_ACCEPTED} accepted pronunciations")]
    TooManyAlternatives,
}

/// A notation has no symbol for a phone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("{notation} has no symbol for [{phone}], segment {}", index + 1)]
#[non_exhaustive]
pub struct RenderError {
    /// The phone.
    pub phone: Phone,
    /// Its index in the pronunciation.
    pub index: usize,
    /// The notation.
    pub notation: Notation,
}

/// A name that is not a notation's.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("unknown notation {0:?}: expected arpabet, ipa, espeak, xsampa or misaki")]
pub struct UnknownNotation(pub String);

/// A reader's cheap report of what it could not read, with the bytes concerned.
pub(super) enum Fault {
    Unknown(Range<usize>),
    Unattached(Range<usize>),
    Overloaded(Range<usize>),
}

impl Fault {
    /// The error for a fault met while reading `part` of `text`.
    #[cold]
    pub(super) fn explain(self, notation: Notation, text: &str, part: Range<usize>) -> ParseError {
        let (Self::Unknown(span) | Self::Unattached(span) | Self::Overloaded(span)) = &self;
        let position = text[..part.start + span.start].chars().count() + 1;
        let part = &text[part];
        let symbol = excerpt(&part[span.clone()]);
        match self {
            Self::Unknown(_) => ParseError::UnknownSymbol {
                symbol,
                position,
                notation,
                fits: fitting(notation, part),
            },
            Self::Unattached(_) => ParseError::Unattached { symbol, position },
            Self::Overloaded(_) => ParseError::Overloaded { symbol, position },
        }
    }
}

/// Another notation that reads `text`. Nearly any letters are valid X-SAMPA or IPA, so a slip in
/// otherwise good ARPAbet gets no suggestion.
fn fitting(asked: Notation, text: &str) -> Option<Notation> {
    if asked == Notation::Arpabet && arpabet::is_mistyped(text) {
        return None;
    }
    use Notation::{Arpabet, Espeak, Ipa, Misaki, Xsampa};
    // Capitals among ASCII letters are X-SAMPA's, and among IPA letters misaki's.
    let order = if text.is_ascii() {
        [Arpabet, Ipa, Espeak, Xsampa, Misaki]
    } else {
        [Ipa, Espeak, Misaki, Xsampa, Arpabet]
    };
    let mut others = order.into_iter().filter(|&other| other != asked);
    others.find(|other| other.read(text, &mut Transcript::default()).is_ok())
}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `symbol` with combining and invisible characters written as code points.
fn printable(symbol: &str) -> String {
    let show = |symbol: char| match symbol {
        ' '..='~' => symbol.to_string(),
        _ if symbol.escape_debug().len() > 1 => format!("U+{:04X}", u32::from(symbol)),
        _ => symbol.to_string(),
    };
    symbol.chars().map(show).collect()
}
