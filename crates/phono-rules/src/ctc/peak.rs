//! The strongest trace of each expected phone, whether or not the best reading has it.

use std::ops::Range;

use super::Posteriors;

/// Gives each sound one row of its own range, in order, so that the product of their probabilities is
/// greatest. Returns the log of each. A sound for which no row is left shares one.
pub(super) fn peaks(posteriors: &Posteriors, sounds: &[(usize, Range<usize>)]) -> Vec<f64> {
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
            let earlier = at.checked_sub(1).map_or(0.0, |at| before(&table, at, row).0);
            let score = earlier + posteriors.row(row)[*sound].ln();
            if score > best.0 {
                best = (score, row);
            }
            best
        });
        let bests = bests.collect();
        table.push(bests);
    }
    let (mut peaks, mut row) = (vec![0.0; sounds.len()], usize::MAX);
    for (at, peak) in peaks.iter_mut().enumerate().rev() {
        row = before(&table, at, row).1;
        let values = posteriors.row(row);
        *peak = f64::from(values[sounds[at].0] / values.iter().sum::<f32>()).ln();
    }
    peaks
}
