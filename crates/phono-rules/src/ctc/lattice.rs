//! The probability of a reading with one sound changed, left out or added, summed over all the ways
//! in which it can lie in the frames (Graves et al., 2006).
//!
//! A forward pass gives the probability of each prefix of the reading up to each row, and a backward
//! pass that of each suffix. Any change then needs only the rows between one prefix and one suffix.

use std::ops::Range;

use super::Posteriors;
use super::viterbi::Sound;
use super::vocabulary::BLANK;

/// A sound may move as far as the rows of so many neighbours on each side. That keeps time linear.
const REACH: usize = 3;

/// A prefix or a suffix of the reading, at each boundary between rows where it may meet the rest.
struct Part {
    first: usize,
    /// The probability that it meets the rest with its own nearest sound, and with a blank. They are
    /// on a scale of the part's own.
    ends: Vec<[f64; 2]>,
    /// That sound; the blank for an empty part.
    sound: usize,
}

impl Part {
    fn boundaries(&self) -> Range<usize> {
        self.first..self.first + self.ends.len()
    }

    #[inline]
    fn at(&self, boundary: usize) -> [f64; 2] {
        self.ends
            .get(boundary.wrapping_sub(self.first))
            .copied()
            .unwrap_or_default()
    }

    /// The probability that another sound can meet it. The same one needs a blank between.
    #[inline]
    fn meets(&self, boundary: usize, is_same: bool) -> f64 {
        let [sound, blank] = self.at(boundary);
        if is_same { blank } else { sound + blank }
    }
}

pub(super) struct Lattice<'a> {
    posteriors: &'a Posteriors,
    /// By the number of sounds before the cut.
    prefixes: Vec<Part>,
    suffixes: Vec<Part>,
}

impl<'a> Lattice<'a> {
    pub fn new(posteriors: &'a Posteriors, sounds: &[Sound]) -> Self {
        let rows = posteriors.rows();
        let boundaries = |cut: usize| {
            let first = cut
                .checked_sub(REACH + 1)
                .map_or(0, |at| sounds[at].rows.start);
            first..sounds.get(cut + REACH).map_or(rows, |own| own.rows.end) + 1
        };
        let forward = (0..sounds.len()).map(|at| (sounds[at].number, boundaries(at + 1)));
        let prefixes = pass(|row| posteriors.row(row), boundaries(0), forward);

        // The backward pass is the forward one in a mirror.
        let mirror = |own: Range<usize>| rows + 1 - own.end..rows + 1 - own.start;
        let backward = (0..sounds.len())
            .rev()
            .map(|at| (sounds[at].number, mirror(boundaries(at))));
        let last = mirror(boundaries(sounds.len()));
        let mut suffixes = pass(|row| posteriors.row(rows - 1 - row), last, backward);
        suffixes.reverse();
        for suffix in &mut suffixes {
            suffix.first = mirror(suffix.boundaries()).start;
            suffix.ends.reverse();
        }
        Self {
            posteriors,
            prefixes,
            suffixes,
        }
    }

    /// The probability of each sound in place of `replaced`, which is one sound of the reading or an
    /// empty place in it. The blank stands for no sound. They sum to 1.
    pub fn outcomes(&self, replaced: Range<usize>) -> Vec<f32> {
        let (prefix, suffix) = (&self.prefixes[replaced.start], &self.suffixes[replaced.end]);
        let mut totals = vec![0.0; self.posteriors.sounds()];
        self.between(prefix, suffix, 0, &mut totals);
        for sound in [prefix.sound, suffix.sound] {
            self.between(prefix, suffix, sound, &mut totals[sound..=sound]);
        }
        let is_same = prefix.sound == suffix.sound && prefix.sound != BLANK;
        let joined = |boundary| prefix.at(boundary)[0] * suffix.meets(boundary, is_same);
        totals[BLANK] = prefix.boundaries().map(joined).sum();
        let total: f64 = totals.iter().sum();
        totals.iter().map(|own| (own / total) as f32).collect()
    }

    /// Sets `totals` to the probability of each sound from `first` on, between the two parts. A sound
    /// that one of them ends with must be asked for by itself.
    fn between(&self, prefix: &Part, suffix: &Part, first: usize, totals: &mut [f64]) {
        let mut sounding = vec![0.0; totals.len()];
        totals.fill(0.0);
        for row in prefix.first..suffix.boundaries().end - 1 {
            let entering = prefix.meets(row, first != BLANK && first == prefix.sound);
            let leaving = suffix.meets(row + 1, first != BLANK && first == suffix.sound);
            let values = &self.posteriors.row(row)[first..];
            for ((sounding, total), &value) in sounding.iter_mut().zip(&mut *totals).zip(values) {
                *sounding = (*sounding + entering + TINY) * f64::from(value);
                *total += *sounding * (leaving + TINY);
            }
        }
    }
}

/// Far below anything that counts. It keeps products clear of zero, and of slow subnormal numbers.
const TINY: f64 = 1e-120;

/// The empty prefix, and then one for each of `sounds`, each at its boundaries.
fn pass<'a>(
    row: impl Fn(usize) -> &'a [f32],
    start: Range<usize>,
    sounds: impl Iterator<Item = (usize, Range<usize>)>,
) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for (sound, boundaries) in [(BLANK, start)].into_iter().chain(sounds) {
        let shorter = parts.last();
        let mut ends = Vec::with_capacity(boundaries.len());
        let mut now = [f64::from(shorter.is_none()), 0.0];
        ends.push(now);
        for at in boundaries.start..boundaries.end - 1 {
            let values = row(at);
            let entering = shorter.map(|own| now[0] + own.meets(at, own.sound == sound) + TINY);
            now = [
                entering.unwrap_or(0.0) * f64::from(values[sound]),
                (now[0] + now[1] + TINY) * f64::from(values[BLANK]),
            ];
            ends.push(now);
        }
        let scale = ends.iter().flatten().copied().fold(TINY, f64::max).recip();
        ends.iter_mut().flatten().for_each(|own| *own *= scale);
        parts.push(Part {
            first: boundaries.start,
            ends,
            sound,
        });
    }
    parts
}
