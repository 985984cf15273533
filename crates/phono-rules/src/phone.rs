//! Phones: any segment of the IPA, packed into an integer.

mod class;
mod diacritic;
mod distance;
mod english;
mod features;
mod letter;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::num::NonZeroU64;
use std::str::FromStr;

pub use class::PhoneClass;
pub use diacritic::Diacritic;
pub use english::Phoneme;
pub(crate) use english::{NAMED, NAMED_COUNT};
pub use features::{Backness, Consonant, Features, Height, Manner, Place, Quality, Vowel};
pub(crate) use letter::Letter;

use crate::notation::{self, ParseError};

/// The most letters in one phone: a triphthong has three.
pub const MAX_LETTERS: usize = 3;

/// The most diacritics on one phone.
pub const MAX_DIACRITICS: usize = 5;

/// One speech sound: an IPA letter, diphthong or affricate, with its diacritics.
///
/// Equality is strict: `t` is not `tʰ`. Only ways of typing the same symbols are equal, such as
/// `ʧ`, `tʃ` and `t͡ʃ`. Whether a difference is an error is for a [`Policy`](crate::Policy) to say.
/// A phone prints, parses and serialises as IPA. Its order is arbitrary but fixed.
///
/// ```
/// use phono_rules::Phone;
///
/// let phone: Phone = "t͡ʃ".parse()?;
/// assert_eq!(phone, Phone::from_arpabet("CH")?);
/// assert_eq!(phone.arpabet(), Some("ch"));
/// assert_ne!(phone, "tʃʰ".parse()?);
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
// The low three bytes are letter numbers. Each of the others is a diacritic's number in its low
// six bits and the place of its letter in the top two. Unused bytes are zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Phone(NonZeroU64);

impl Phone {
    /// Reads one ARPAbet name, in either case. A stress digit is allowed, and is no part of the phone.
    ///
    /// # Errors
    /// If `name` is not exactly one phone.
    pub fn from_arpabet(name: &str) -> Result<Self, ParseError> {
        crate::Notation::Arpabet.parse_phone(name)
    }

    /// The ARPAbet name where there is one, or else the IPA, as rules print it. IPA that could be
    /// taken for an ARPAbet name goes in brackets: `r` is English and `[r]` is the trill.
    pub fn label(self) -> String {
        self.label_text().into_owned()
    }

    pub(crate) fn label_text(self) -> Cow<'static, str> {
        if let Some(name) = self.arpabet() {
            return name.into();
        }
        let ipa = self.to_string();
        if ipa.is_ascii() && (ipa.len() > 1 || Self::from_arpabet(&ipa).is_ok()) {
            format!("[{ipa}]").into()
        } else {
            ipa.into()
        }
    }

    /// Reads what [`label`](Self::label) writes.
    ///
    /// # Errors
    /// If `label` is one phone in neither ARPAbet nor IPA.
    pub fn from_label(label: &str) -> Result<Self, ParseError> {
        Self::from_arpabet(label).or_else(|error| {
            if label.bytes().all(|byte| byte.is_ascii_alphanumeric()) && label.len() > 1 {
                Err(error)
            } else {
                label.parse()
            }
        })
    }

    /// Whether any of the phone's letters carries `diacritic`.
    #[inline]
    pub fn has(self, diacritic: Diacritic) -> bool {
        self.diacritics().any(|own| own == diacritic)
    }

    /// The phone's diacritics, in the order in which they are written.
    #[inline]
    pub fn diacritics(self) -> impl Iterator<Item = Diacritic> {
        self.placed_diacritics().map(|(_, diacritic)| diacritic)
    }

    /// The phone without its diacritics.
    #[inline]
    pub const fn bare(self) -> Self {
        Self::from_bits(self.0.get() & 0xFF_FFFF)
    }

    /// The phone with one more diacritic on its last letter, or `None` past [`MAX_DIACRITICS`].
    /// Nor do `s`, `z`, `c` and `j` take a rising tone, whose mark makes other letters of them.
    pub const fn with(self, diacritic: Diacritic) -> Option<Self> {
        let mut bytes = self.0.get().to_le_bytes();
        let mut at = bytes.len() - 1;
        let respells = matches!(
            (self.last_letter().symbol(), diacritic),
            ('s' | 'z' | 'c' | 'j', Diacritic::RisingTone)
        );
        if bytes[at] != 0 || respells {
            return None;
        }
        let place = self.letter_count() as u8 - 1;
        while at > MAX_LETTERS {
            let before = bytes[at - 1];
            if before != 0 && (before >> 6 < place || unpack(before).rank() <= diacritic.rank()) {
                break;
            }
            bytes[at] = before;
            at -= 1;
        }
        bytes[at] = place << 6 | (diacritic as u8 + 1);
        Some(Self::from_bits(u64::from_le_bytes(bytes)))
    }

    #[inline]
    pub(crate) const fn from_letter(letter: Letter) -> Self {
        Self::from_bits(letter.0 as u64)
    }

    /// Builds a constant from its letters and diacritics.
    pub(crate) const fn spelled(symbols: &[char]) -> Self {
        let mut phone = Self::from_letter(Letter::from_symbol(symbols[0]).unwrap());
        let mut index = 1;
        while index < symbols.len() {
            phone = match Letter::from_symbol(symbols[index]) {
                Some(letter) => phone.with_letter(letter).unwrap(),
                None => phone
                    .with(Diacritic::from_symbol(symbols[index]).unwrap())
                    .unwrap(),
            };
            index += 1;
        }
        phone
    }

    /// One segment made of this phone and `next`, or `None` past the limits.
    pub(crate) fn join(self, next: Self) -> Option<Self> {
        next.parts().try_fold(self, |joined, part| {
            part.diacritics()
                .try_fold(joined.with_letter(part.first_letter())?, Self::with)
        })
    }

    /// Each letter with its own diacritics.
    pub(crate) fn parts(self) -> impl Iterator<Item = Self> {
        self.letters().enumerate().map(move |(index, letter)| {
            self.placed_diacritics()
                .filter(|&(place, _)| place == index)
                .fold(Self::from_letter(letter), |part, (_, own)| {
                    part.with(own).unwrap_or(part)
                })
        })
    }

    /// The phone with `letter` in place of its first.
    pub(crate) const fn with_first_letter(self, letter: Letter) -> Self {
        Self::from_bits(self.0.get() & !0xFF | letter.0 as u64)
    }

    #[inline]
    pub(crate) fn letters(self) -> impl Iterator<Item = Letter> {
        bytes(self.bare().0.get()).map(Letter)
    }

    #[inline]
    pub(crate) const fn first_letter(self) -> Letter {
        Letter(self.0.get() as u8)
    }

    #[inline]
    pub(crate) const fn last_letter(self) -> Letter {
        Letter((self.0.get() >> (8 * (self.letter_count() - 1))) as u8)
    }

    #[inline]
    pub(crate) const fn letter_count(self) -> usize {
        self.bare().0.ilog2() as usize / 8 + 1
    }

    const fn with_letter(self, letter: Letter) -> Option<Self> {
        match self.letter_count() {
            MAX_LETTERS => None,
            count => Some(Self::from_bits(
                self.0.get() | (letter.0 as u64) << (8 * count),
            )),
        }
    }

    #[inline]
    fn placed_diacritics(self) -> impl Iterator<Item = (usize, Diacritic)> {
        bytes(self.0.get() >> (8 * MAX_LETTERS)).map(|byte| (usize::from(byte >> 6), unpack(byte)))
    }

    #[inline]
    const fn from_bits(bits: u64) -> Self {
        Self(NonZeroU64::new(bits).expect("a phone has a first letter"))
    }

    /// The IPA symbols, with a tie bar between letters that would otherwise be read apart.
    pub(crate) fn symbols(self) -> impl Iterator<Item = char> {
        let tied = !notation::joins_unaided(self);
        self.parts().enumerate().flat_map(move |(index, part)| {
            let prefixes = part.diacritics().filter(|own| own.is_prefix());
            let suffixes = part.diacritics().filter(|own| !own.is_prefix());
            (tied && index > 0)
                .then_some(notation::TIE)
                .into_iter()
                .chain(prefixes.map(Diacritic::symbol))
                .chain([part.first_letter().symbol()])
                .chain(suffixes.map(Diacritic::symbol))
        })
    }
}

/// The bytes of `bits` from the lowest, up to the first zero.
#[inline]
fn bytes(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let byte = bits as u8;
        bits >>= 8;
        (byte != 0).then_some(byte)
    })
}

#[inline]
const fn unpack(byte: u8) -> Diacritic {
    Diacritic::ALL[(byte & 0x3F) as usize - 1]
}

impl fmt::Display for Phone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for symbol in self.symbols() {
            let ligature = match (text.chars().next_back(), symbol) {
                (Some('ə'), '˞') => Some('ɚ'),
                (Some('ɜ'), '˞') => Some('ɝ'),
                (Some('l'), 'ˠ') => Some('ɫ'),
                _ => None,
            };
            if ligature.is_some() {
                text.pop();
            }
            text.write_char(ligature.unwrap_or(symbol))?;
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Phone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

impl FromStr for Phone {
    type Err = ParseError;

    fn from_str(ipa: &str) -> Result<Self, ParseError> {
        crate::Notation::Ipa.parse_phone(ipa)
    }
}

crate::serde_text::serde_as_text!(Phone);
