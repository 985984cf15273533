//! How fast a sentence was said, and where it paused.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The timing of a whole sentence.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timing {
    /// The words that were heard, and the phones that they should have.
    pub words: usize,
    pub phones: usize,
    /// The time that those words took, and all that lies between them: pauses and extra speech.
    pub speaking: f64,
    pub between: f64,
}

impl Timing {
    /// From each word's time and phones, in order. `None` without words.
    pub fn of(words: impl Iterator<Item = (Range<f64>, usize)>) -> Option<Self> {
        let (mut timing, mut previous) = (None::<Self>, None);
        for (seconds, phones) in words {
            let sums = timing.get_or_insert(Self {
                words: 0,
                phones: 0,
                speaking: 0.0,
                between: 0.0,
            });
            sums.words += 1;
            sums.phones += phones;
            sums.speaking += seconds.end - seconds.start;
            sums.between += previous
                .replace(seconds.end)
                .map_or(0.0, |end| (seconds.start - end).max(0.0));
        }
        timing
    }

    /// Seconds a phone, pauses included.
    pub fn pace(&self) -> f64 {
        (self.speaking + self.between) / self.phones.max(1) as f64
    }

    /// The mean time between two words.
    pub fn pause(&self) -> f64 {
        self.between / self.words.saturating_sub(1).max(1) as f64
    }
}

/// What surrounds a word in its sentence. Each pair is before it and after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delivery {
    /// The phones of extra speech.
    pub extra: [usize; 2],
    /// The seconds to the nearest word that was heard, or 0.
    pub pauses: [f64; 2],
    pub sentence: Option<Timing>,
}
