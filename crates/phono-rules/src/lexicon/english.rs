//! The built-in CMUdict. `data/README.md` gives its layout.
//!
//! Nothing is read in advance: a block of words is unpacked when one of them is first needed.

use std::sync::{LazyLock, OnceLock};

use smallvec::SmallVec;

use super::{BuiltIn, Entry, Lexicon};
use crate::{Phoneme, Pronunciation, Segment, Stress};

static PACKED: &[u8] = include_bytes!("../../data/english.bin");

const BLOCK: usize = 32;
/// Set in the last byte of a run of letters or phones.
const LAST: u8 = 0x80;
/// In the byte before a pronunciation: another follows, and the word is an everyday one.
const MORE: u8 = 0x80;
const EVERYDAY: u8 = 0x40;

impl Lexicon {
    /// CMUdict: 126,000 words of American English with their stress, which knows the
    /// [everyday ones](Self::is_everyday). It is ready at once, and words can be added to it.
    ///
    /// It needs the `english` feature, which is on by default. `data/NOTICE` has the notices of
    /// CMUdict and SCOWL, which go with any program that includes it.
    ///
    /// ```
    /// use phono_rules::Lexicon;
    ///
    /// let english = Lexicon::english();
    /// assert_eq!(english.get("hotel").unwrap()[0].to_string(), "hh ow0 t eh1 l");
    /// assert!(english.is_everyday("sheep") && !english.is_everyday("shipp"));
    /// ```
    pub fn english() -> Self {
        static ENGLISH: LazyLock<Packed> = LazyLock::new(Packed::new);
        Self {
            built_in: Some(&*ENGLISH),
            ..Self::default()
        }
    }
}

struct Packed {
    words: usize,
    /// Where each block starts in `blocks`.
    starts: &'static [[u8; 3]],
    by_sound: &'static [[u8; 3]],
    blocks: &'static [u8],
    unpacked: Box<[OnceLock<Box<[Entry]>>]>,
}

fn number(&[low, middle, high]: &[u8; 3]) -> usize {
    u32::from_le_bytes([low, middle, high, 0]) as usize
}

impl Packed {
    fn new() -> Self {
        let numbers = PACKED.as_chunks().0;
        let (words, pronunciations) = (number(&numbers[0]), number(&numbers[1]));
        let (starts, rest) = numbers[2..].split_at(words.div_ceil(BLOCK));
        Self {
            words,
            starts,
            by_sound: &rest[..pronunciations],
            blocks: &PACKED[3 * (2 + starts.len() + pronunciations)..],
            unpacked: starts.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn unpack(&self, block: usize) -> Box<[Entry]> {
        let mut bytes = &self.blocks[number(&self.starts[block])..];
        let (mut letters, mut phones) = (Vec::new(), Vec::new());
        let read_entry = |_| {
            read_run(&mut bytes, &mut letters);
            let (mut accepted, mut flags) = (SmallVec::new(), MORE);
            while flags & MORE != 0 {
                flags = read_run(&mut bytes, &mut phones);
                accepted.push(
                    phones
                        .iter()
                        .copied()
                        .map(segment)
                        .collect::<Pronunciation>(),
                );
            }
            Entry {
                word: letters.iter().copied().map(char::from).collect(),
                accepted,
                is_everyday: flags & EVERYDAY != 0,
            }
        };
        (0..BLOCK.min(self.words - block * BLOCK))
            .map(read_entry)
            .collect()
    }
}

/// Replaces the end of `run` with what `bytes` start with, and gives the flags that came before it.
fn read_run(bytes: &mut &[u8], run: &mut Vec<u8>) -> u8 {
    let flags = bytes[0];
    let length = 1 + bytes[1..].iter().take_while(|&&byte| byte < LAST).count();
    run.truncate(usize::from(flags & !(MORE | EVERYDAY)));
    run.extend(bytes[1..=length].iter().map(|byte| byte & !LAST));
    *bytes = &bytes[1 + length..];
    flags
}

fn segment(code: u8) -> Segment {
    let phoneme = Phoneme::ALL[usize::from(code) % Phoneme::COUNT];
    let stress =
        Stress::from_digit(b'0' + code / Phoneme::COUNT as u8).filter(|_| phoneme.is_vowel());
    Segment::from(phoneme).with_stress(stress.unwrap_or_default())
}

impl BuiltIn for Packed {
    fn len(&self) -> usize {
        self.words
    }

    fn entry(&self, number: usize) -> &Entry {
        let block = number / BLOCK;
        &self.unpacked[block].get_or_init(|| self.unpack(block))[number % BLOCK]
    }

    fn find(&self, word: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.words);
        while low < high {
            let middle = low.midpoint(high);
            match (*self.entry(middle).word).cmp(word) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    fn sounding_like(&self, phonemes: &[Phoneme]) -> SmallVec<usize, 2> {
        let compare = |packed: &[u8; 3]| {
            let pronunciation = &self.entry(number(packed) >> 3).accepted[number(packed) & 7];
            let own = pronunciation.phones().map(|phone| phone.nearest_english());
            own.cmp(phonemes.iter().copied())
        };
        let first = self.by_sound.partition_point(|own| compare(own).is_lt());
        let equal = self.by_sound[first..]
            .iter()
            .take_while(|own| compare(own).is_eq());
        equal.map(|own| number(own) >> 3).collect()
    }
}

impl std::fmt::Debug for Packed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "CMUdict's {} words", self.words)
    }
}
