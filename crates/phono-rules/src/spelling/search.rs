//! The cheapest alignment of phones and letters, by dynamic programming.

use std::ops::Range;

use smallvec::SmallVec;

use super::graphemes::{is_vowel, may_be_silent, may_follow, name, ways, ways_of_pair};
use crate::Phoneme::{self, *};
use crate::{Manner, Phone, Place};

/// The indices of each phone's letters.
pub(super) type Spans = SmallVec<Range<u8>, 16>;

// What each way of using letters costs. One phone's usual letters cost nothing.
const VOWEL_DIGRAPH: u16 = 1;
const TWO_PHONES: u16 = 1;
const UNWRITTEN_SCHWA: u16 = 3;
const UNSAID_R: u16 = 2;
const SILENT: u16 = 4;
const SLIPPED_IN: u16 = 6;
const LETTER_NAME: u16 = 7;
// These are the fallbacks, for what English spelling does not explain.
const ODD_VOWEL: u16 = 20;
const ODD_SILENT: u16 = 24;
const UNWRITTEN: u16 = 26;
const ODD_LETTER: u16 = 36;

/// The best way to have used so many phones and letters, and what its last step took of each.
#[derive(Clone, Copy)]
struct Cell {
    cost: u16,
    phones: u8,
    letters: u8,
}

const UNREACHED: Cell = Cell {
    cost: u16::MAX,
    phones: 0,
    letters: 0,
};

/// Each phone's letters, and whether that took no fallback. Both inputs hold from 1 to 64 items.
pub(super) fn align(phones: &[Phone], letters: &[u8]) -> (Spans, bool) {
    let phonemes = SmallVec::<_, 16>::from_iter(phones.iter().map(|own| own.nearest_english()));
    let search = Search {
        phones,
        phonemes: &phonemes,
        letters,
    };
    match search.run(false) {
        Some(spans) => (spans, true),
        None => (search.run(true).unwrap_or_default(), false),
    }
}

struct Search<'a> {
    phones: &'a [Phone],
    phonemes: &'a [Phoneme],
    letters: &'a [u8],
}

impl Search<'_> {
    /// With fallbacks there is always an alignment.
    fn run(&self, has_fallbacks: bool) -> Option<Spans> {
        let width = self.letters.len() + 1;
        let mut cells: SmallVec<Cell, 128> =
            smallvec::from_elem(UNREACHED, width * (self.phones.len() + 1));
        cells[0].cost = 0;
        for here in 0..cells.len() {
            let so_far = cells[here].cost;
            if so_far == UNREACHED.cost {
                continue;
            }
            let mut step = |phones: usize, letters: usize, cost: u16| {
                let next = &mut cells[here + phones * width + letters];
                if so_far + cost < next.cost {
                    *next = Cell {
                        cost: so_far + cost,
                        phones: phones as u8,
                        letters: letters as u8,
                    };
                }
            };
            self.usual_steps(here / width, here % width, &mut step);
            if has_fallbacks {
                self.fallbacks(here / width, here % width, &mut step);
            }
        }
        let (mut spans, mut here) = (Spans::new(), cells.len() - 1);
        while here > 0 {
            let (cell, end) = (
                Some(cells[here]).filter(|own| own.cost != UNREACHED.cost)?,
                (here % width) as u8,
            );
            spans.extend(std::iter::repeat_n(
                end - cell.letters..end,
                cell.phones.into(),
            ));
            here -= usize::from(cell.phones) * width + usize::from(cell.letters);
        }
        spans.reverse();
        // A phone that is not written shares the letters before it, or else the first ones.
        let mut written = spans
            .iter()
            .find(|own| !own.is_empty())
            .cloned()
            .unwrap_or(0..1);
        for span in &mut spans {
            if span.start < span.end {
                written = span.clone();
            }
            *span = written.clone();
        }
        Some(spans)
    }

    /// Tells `step` how many phones and letters may be taken from these on, and at what cost.
    fn usual_steps(&self, phone: usize, letter: usize, step: &mut impl FnMut(usize, usize, u16)) {
        let (rest, phonemes) = (&self.letters[letter..], &self.phonemes[phone..]);
        if let ([.., before], [.., last], [own, after @ ..]) =
            (&self.phonemes[..phone], &self.letters[..letter], phonemes)
            && may_follow(*before, *last, *own, after.first())
        {
            step(1, 0, SLIPPED_IN);
        }
        let Some(&first) = rest.first() else {
            return;
        };
        if may_be_silent(self.letters, letter) {
            // Of two vowel letters, the likelier to be silent is the u of *guess*, and then an e.
            let likelihood = match self.letters[..=letter] {
                [.., b'g', b'u'] => 2,
                [.., b'e'] => 1,
                _ => 0,
            };
            step(0, 1, SILENT - likelihood);
        }
        let Some(&phoneme) = phonemes.first() else {
            return;
        };
        let fits = |way: &&&str| way.as_bytes()[0] == first && rest.starts_with(way.as_bytes());
        for way in ways(phoneme)
            .iter()
            .chain(allophone_ways(self.phones[phone]))
            .filter(fits)
        {
            let (last, next) = (rest[way.len() - 1], rest.get(way.len()).copied());
            step(
                1,
                way.len(),
                VOWEL_DIGRAPH * u16::from(phoneme.is_vowel() && way.len() > 1),
            );
            if next == Some(last) && !is_vowel(last) {
                step(1, way.len() + 1, 0);
            } else if next == Some(b'r') && phoneme.is_vowel() {
                step(1, way.len() + 1, UNSAID_R);
            }
        }
        // The schwa that a British dictionary has in place of the r of *hour*.
        if first == b'r' && matches!(phoneme, Ah | Ax) {
            step(1, 1, UNSAID_R);
        }
        if let Some(&second) = phonemes.get(1) {
            for way in ways_of_pair(phoneme, second).iter().filter(fits) {
                step(
                    2,
                    way.len(),
                    if phoneme.is_vowel() {
                        UNWRITTEN_SCHWA
                    } else {
                        TWO_PHONES
                    },
                );
            }
        }
        if name(first).len() > 1 && phonemes.starts_with(name(first)) {
            step(name(first).len(), 1, LETTER_NAME);
        }
    }

    fn fallbacks(&self, phone: usize, letter: usize, step: &mut impl FnMut(usize, usize, u16)) {
        let (phoneme, letter) = (self.phonemes.get(phone), self.letters.get(letter));
        if letter.is_some() {
            step(0, 1, ODD_SILENT);
        }
        if phoneme.is_some() {
            step(1, 0, UNWRITTEN);
        }
        if let (Some(phoneme), Some(&letter)) = (phoneme, letter) {
            let are_vowels = phoneme.is_vowel() && (is_vowel(letter) || letter == b'?');
            step(1, 1, if are_vowels { ODD_VOWEL } else { ODD_LETTER });
        }
    }
}

/// What a narrow dictionary's phone may spell, besides the letters of its nearest phoneme.
fn allophone_ways(phone: Phone) -> &'static [&'static str] {
    if phone.phoneme().is_some() {
        return &[];
    }
    match phone.consonant() {
        Some(own) if own.manner == Manner::Tap || own.place == Place::Glottal => {
            &["t", "d", "nt", "n", "r"]
        }
        Some(own) if own.place == Place::Dental => &["th"],
        Some(_) if phone.is_syllabic() => &[
            "le", "el", "al", "il", "ul", "ol", "en", "on", "an", "in", "ain", "em", "om", "um",
            "am",
        ],
        Some(_) => &[],
        None => &[
            "e", "a", "o", "u", "i", "y", "ay", "ow", "ai", "ea", "ee", "ie", "ei", "oo", "ou",
            "er", "ir", "ur", "or", "ear", "our",
        ],
    }
}
