//! Which letters of an English word spell which of its phones and syllables.

mod graphemes;
mod search;

use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::Phoneme::*;
use crate::{Phone, Pronunciation, Segment};

/// No English word is longer, and the search takes time in proportion to letters × phones.
const LONGEST: usize = 64;

/// A word's letters, aligned with its phones. Places are bytes of the spelling.
///
/// A letter that stands for two phones, such as the *x* of *box*, belongs to both. A doubled letter or
/// a digraph is one unit, and a letter that belongs to no phone is [silent](Self::silent).
///
/// ```
/// use phono_rules::{Letters, Pronunciation};
///
/// let word = "Knight's";
/// let letters = Letters::new(word, &"N AY1 T S".parse::<Pronunciation>()?).unwrap();
/// assert_eq!(Vec::from_iter(letters.phones().map(|bytes| &word[bytes])), ["n", "i", "t", "s"]);
/// assert_eq!(Vec::from_iter(letters.silent().map(|bytes| &word[bytes])), ["K", "gh"]);
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Letters {
    /// In lower case and without accents. A letter of another alphabet is `?`.
    plain: SmallVec<u8, 16>,
    /// The bytes of each of those.
    places: SmallVec<Range<usize>, 12>,
    /// The indices of each phone's letters.
    spans: search::Spans,
    is_regular: bool,
}

impl Letters {
    /// Aligns a spelling with its phones, from any English lexicon.
    ///
    /// `None` for a number, for a word without Latin letters or with more than 64 letters or phones, and
    /// for a pronunciation that is empty or holds anything but phones.
    pub fn new(spelling: &str, phones: &[Segment]) -> Option<Self> {
        if phones.is_empty() || phones.len() > LONGEST {
            return None;
        }
        let phones = phones.iter().map(|own| own.phone());
        let phones: SmallVec<Phone, 16> = phones.collect::<Option<_>>()?;
        let (mut plain, mut places) = (SmallVec::new(), SmallVec::<Range<usize>, 12>::new());
        for (start, symbol) in spelling.char_indices() {
            let place = start..start + symbol.len_utf8();
            if symbol.is_numeric() || plain.len() > LONGEST {
                return None;
            }
            decompose_compatible(symbol, |part| {
                if is_combining_mark(part) {
                    places
                        .last_mut()
                        .into_iter()
                        .for_each(|last| last.end = place.end);
                } else if part.is_alphabetic() && part != 'ʼ' {
                    plain.push(if part.is_ascii() {
                        part.to_ascii_lowercase() as u8
                    } else {
                        b'?'
                    });
                    places.push(place.clone());
                }
            });
        }
        if plain.len() > LONGEST || !plain.iter().any(u8::is_ascii_lowercase) {
            return None;
        }
        let (spans, is_regular) = search::align(&phones, &plain);
        Some(Self {
            plain,
            places,
            spans,
            is_regular,
        })
    }

    /// The letters of each phone, in order. None is empty.
    pub fn phones(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.spans.iter().map(|span| self.bytes(widen(span)))
    }

    /// Each run of letters that stands for no phone.
    pub fn silent(&self) -> impl Iterator<Item = Range<usize>> {
        let gaps = (0..=self.spans.len()).map(|index| self.gap(index));
        gaps.filter(|gap| !gap.is_empty())
            .map(|gap| self.bytes(gap))
    }

    /// The silent letters that a reader would have sounded, in adding `phone` before the phone of this
    /// index: the *k* of *knife*, for a /k/ before the first.
    pub fn misread_as(&self, phone: Phone, index: usize) -> Option<Range<usize>> {
        let gap = (index <= self.spans.len()).then(|| self.gap(index))?;
        let ways = graphemes::ways(phone.nearest_english()).iter();
        let within = |way: &&str| {
            let at = self.plain[gap.clone()]
                .windows(way.len())
                .position(|own| own == way.as_bytes())?;
            Some(gap.start + at..gap.start + at + way.len())
        };
        let found = ways.filter_map(within).max_by_key(Range::len)?;
        Some(self.bytes(found))
    }

    /// Whether every letter is used as English spelling commonly uses it. If not, as in *colonel* or
    /// *Mr*, the odd letters were given to the phones in their place.
    pub const fn is_regular(&self) -> bool {
        self.is_regular
    }

    /// The letters between a phone and the one before it.
    fn gap(&self, index: usize) -> Range<usize> {
        let before = self.spans[..index].last();
        let start = before.map_or(0, |own| own.end.into());
        let end = self
            .spans
            .get(index)
            .map_or(self.plain.len(), |own| own.start.into());
        start..end.max(start)
    }

    fn bytes(&self, letters: Range<usize>) -> Range<usize> {
        self.places[letters.start].start..self.places[letters.end - 1].end
    }

    /// The letter at which the second of two syllables starts, as a reader would cut the word.
    fn cut(
        &self,
        phones: &Pronunciation,
        first: &crate::Syllable,
        second: &crate::Syllable,
    ) -> usize {
        let phoneme = |index: usize| phones[index].phone().map(Phone::nearest_english);
        let (onset, span) = (second.span.start, widen(&self.spans[second.span.start]));
        let (cut, has_onset) = (span.start, onset < second.nucleus);
        let is_doubled = |at: usize| matches!(self.plain.get(at..at + 2), Some(&[a, b]) if a == b && !graphemes::is_vowel(a));
        // Readers take a vowel letter that ends a stressed syllable for a long one: *le-mon*.
        let wants_consonant = first.stress.is_stressed()
            && first.nucleus + 1 == onset
            && has_onset
            && matches!(phoneme(first.nucleus), Some(Aa | Ae | Ah | Eh | Ih | Uh));
        let is_r_before_stress =
            phoneme(onset - 1) == Some(Er) && !has_onset && second.stress.is_stressed();
        match self.plain[span] {
            _ if is_doubled(cut) => cut + 1,
            _ if cut >= 2 && is_doubled(cut - 2) && !has_onset => cut - 1,
            _ if is_r_before_stress => cut.saturating_sub(1),
            [b'c', b'k'] => cut + 2,
            [b'x'] => cut + 1,
            [letter] if wants_consonant && letter != b'q' => cut + 1,
            _ => cut,
        }
    }
}

fn widen(span: &Range<u8>) -> Range<usize> {
    span.start.into()..span.end.into()
}

impl Pronunciation {
    /// Cuts a word's spelling into the letters of each of its [syllables](Self::syllables).
    ///
    /// `None` where some syllable has no letters of its own, as in a number.
    ///
    /// ```
    /// use phono_rules::Pronunciation;
    ///
    /// let photography: Pronunciation = "F AH0 T AA1 G R AH0 F IY0".parse()?;
    /// assert_eq!(photography.spell_syllables("photography").unwrap(), ["pho", "tog", "ra", "phy"]);
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn spell_syllables<'a>(&self, spelling: &'a str) -> Option<Vec<&'a str>> {
        let (letters, syllables) = (
            Letters::new(spelling, self)?,
            Vec::from_iter(self.syllables()),
        );
        let cut = |[first, second]: &[_; 2]| {
            let place = letters.places.get(letters.cut(self, first, second));
            place.map_or(spelling.len(), |own| own.start)
        };
        let cuts = syllables.array_windows().map(cut);
        let cuts = Vec::from_iter([0].into_iter().chain(cuts).chain([spelling.len()]));
        let part = |&[start, end]: &[usize; 2]| {
            Some(spelling.get(start..end)?.trim_matches(['-', ' ', '\u{AD}']))
                .filter(|part| !part.is_empty())
        };
        let parts: Option<Vec<_>> = cuts.array_windows().map(part).collect();
        parts.filter(|_| !syllables.is_empty())
    }
}
