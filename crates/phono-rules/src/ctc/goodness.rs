//! The strongest trace of each expected phone, whether or not the best reading has it.

use std::ops::Range;

use super::Posteriors;
use super::vocabulary::BLANK;

/// How strongly the frames show an expected phone, when the word's phones are forced into them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Goodness {
    /// Its log probability in its best frame. Where the policy forgives something else, this is at least
    /// the log probability of that.
    pub peak: f64,
    /// Its probability summed over the frames around that one, as far as halfway to its neighbours'.
    pub frames: f64,
    /// Its share of all the sounds in those frames.
    pub purity: f64,
}

/// Gives each sound one row of its own range, in order, so that the product of their probabilities is
/// greatest. A sound for which no row is left shares one.
pub(super) fn goodness(posteriors: &Posteriors, sounds: &[(usize, Range<usize>)]) -> Vec<Goodness> {
    /// Worse than any row.
    const SHARED: f32 = -30.0;
    // For each sound and each of its rows: the best score up to that row, and the row that has it.
    let mut table: Vec<Vec<(f32, usize)>> = Vec::with_capacity(sounds.len());
    let before = |table: &[Vec<(f32, usize)>], at: usize, row: usize| {
        let bests = &table[at];
        match row.checked_sub(sounds[at].1.start + 1) {
            Some(earlier) => bests[earlier.min(bests.len() - 1)],
            None => (bests[0].0 + SHARED, bests[0].1),
        }
    };
    for (at, (sound, rows)) in sounds.iter().enumerate() {
        let mut best = (f32::NEG_INFINITY, rows.start);
        let bests = rows.clone().map(|row| {
            let earlier = at
                .checked_sub(1)
                .map_or(0.0, |at| before(&table, at, row).0);
            let score = earlier + posteriors.row(row)[*sound].ln();
            if score > best.0 {
                best = (score, row);
            }
            best
        });
        let bests = bests.collect();
        table.push(bests);
    }
    let (mut peaks, mut row) = (vec![0; sounds.len()], usize::MAX);
    for (at, peak) in peaks.iter_mut().enumerate().rev() {
        row = before(&table, at, row).1;
        *peak = row;
    }
    let measure = |(at, (sound, rows)): (usize, &(usize, Range<usize>))| {
        let halfway = |other: usize| peaks.get(other).map(|own| (own + peaks[at]).div_ceil(2));
        let first = halfway(at.wrapping_sub(1))
            .unwrap_or(0)
            .clamp(rows.start, peaks[at]);
        let around = first
            ..halfway(at + 1)
                .unwrap_or(usize::MAX)
                .clamp(peaks[at] + 1, rows.end);
        let frames: f64 = around
            .clone()
            .map(|row| posteriors.probability(row, *sound))
            .sum();
        let all: f64 = around
            .map(|row| 1.0 - posteriors.probability(row, BLANK))
            .sum();
        Goodness {
            peak: posteriors.probability(peaks[at], *sound).ln(),
            frames,
            purity: frames / all.max(frames).max(1e-6),
        }
    };
    sounds.iter().enumerate().map(measure).collect()
}
