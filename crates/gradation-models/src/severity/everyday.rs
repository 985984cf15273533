//! How the everyday words of English sound. `data/README.md` gives the table's layout.
//!
//! Models name this table by its version, so it never changes: a new one gets a new version.

use std::sync::LazyLock;

use phono_rules::{Phoneme, Segment};
use rustc_hash::FxHashMap;

pub(super) const VERSION: u32 = 1;

static TABLE: &[u8] = include_bytes!("../../data/everyday-1.bin");

/// The most phonemes in a word of the table. Longer words have hardly any minimal pairs.
const LONGEST: usize = 10;
const PHONEME_BITS: usize = 6;

/// A word's phonemes, from the lowest bits up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Sounds(u64);

impl Sounds {
    /// `None` for a word that is too long to be in the table.
    #[inline]
    pub fn of(segments: impl IntoIterator<Item = Segment>) -> Option<Self> {
        let (mut bits, mut count) = (0, 0);
        for segment in segments {
            for phoneme in segment.phonemes() {
                if count == LONGEST {
                    return None;
                }
                bits |= (phoneme.index() as u64 + 1) << (PHONEME_BITS * count);
                count += 1;
            }
        }
        Some(Self(bits))
    }

    /// How rare the commonest word with these sounds is: 0, 1 or 2 for SCOWL's sizes 10, 20 and 35.
    #[inline]
    pub fn band(self) -> Option<u8> {
        static BANDS: LazyLock<FxHashMap<Sounds, u8>> = LazyLock::new(|| {
            Entry::all()
                .map(|entry| (entry.sounds, entry.band))
                .collect()
        });
        BANDS.get(&self).copied()
    }

    /// Each phoneme, with the word's sounds less that one. Words of a minimal pair share such a frame.
    pub fn frames(self) -> impl Iterator<Item = (Self, Phoneme)> {
        (0..LONGEST).map_while(move |at| {
            let code = self.0 >> (PHONEME_BITS * at) & ((1 << PHONEME_BITS) - 1);
            let phoneme = *Phoneme::ALL.get((code as usize).checked_sub(1)?)?;
            Some((
                Self(self.0 | ((1 << PHONEME_BITS) - 1) << (PHONEME_BITS * at)),
                phoneme,
            ))
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub sounds: Sounds,
    pub band: u8,
    /// Whether this is the word's first pronunciation.
    pub is_usual: bool,
}

impl Entry {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.as_chunks().0.iter().copied().map(Self::read)
    }

    fn read(record: [u8; 8]) -> Self {
        let bits = u64::from_le_bytes(record);
        Self {
            sounds: Sounds(bits >> 4),
            band: (bits >> 1 & 7) as u8,
            is_usual: bits & 1 == 0,
        }
    }
}
