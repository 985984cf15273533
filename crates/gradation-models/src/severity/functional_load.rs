//! How many everyday words each contrast of two phonemes keeps apart.

use phono_rules::Phoneme;
use serde::{Deserialize, Serialize};

use super::everyday::Entry;

const CONTRASTS: usize = Phoneme::COUNT * (Phoneme::COUNT - 1) / 2;

/// The number of minimal pairs of each two phonemes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u16>")]
pub(super) struct FunctionalLoad(Vec<u16>);

impl FunctionalLoad {
    /// Counts over the usual pronunciations of the two commonest bands, about 12,000 words.
    pub fn of_everyday_words() -> Self {
        let common = Entry::all().filter(|entry| entry.is_usual && entry.band <= 1);
        let mut frames: Vec<_> = common.flat_map(|entry| entry.sounds.frames()).collect();
        frames.sort_unstable();
        let mut pairs = vec![0; CONTRASTS];
        for words in frames.chunk_by(|a, b| a.0 == b.0) {
            for (index, word) in words.iter().enumerate() {
                for other in &words[..index] {
                    pairs[place(other.1, word.1)] += 1;
                }
            }
        }
        Self(pairs)
    }

    #[inline]
    pub fn minimal_pairs(&self, a: Phoneme, b: Phoneme) -> u16 {
        if a == b {
            0
        } else {
            self.0[place(a.min(b), a.max(b))]
        }
    }
}

fn place(earlier: Phoneme, later: Phoneme) -> usize {
    later.index() * (later.index() - 1) / 2 + earlier.index()
}

impl TryFrom<Vec<u16>> for FunctionalLoad {
    type Error = String;

    fn try_from(pairs: Vec<u16>) -> Result<Self, String> {
        match pairs.len() {
            CONTRASTS => Ok(Self(pairs)),
            found => Err(format!(
                "expected {CONTRASTS} counts of minimal pairs, but there are {found}"
            )),
        }
    }
}
