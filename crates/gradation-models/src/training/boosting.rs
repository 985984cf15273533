//! Gradient boosting of a [`Forest`] on the logistic loss (Friedman, 2001), with Newton steps.

use crate::belief::forest::{DEPTH, Forest, STEP, Tree};
use crate::belief::stage::{FEATURES, Features, start};
use crate::scale::logistic;

/// A feature is cut at so many of its quantiles.
const BINS: usize = 32;
/// The share of each Newton step that is taken.
const RATE: f32 = 0.06;
/// Keeps a leaf with few rows near zero.
const RIDGE: f32 = 8.0;
/// Each question is the best about so many features, drawn at random.
const DRAWN: usize = 3;
/// A tree for so many rows, up to a most.
const ROWS_A_TREE: usize = 75;
const MOST_TREES: usize = 400;

/// Fits targets from 0 to 1, on the first `width` features.
pub(super) fn boost(rows: &[(&Features, f64)], width: usize) -> Forest {
    let cuts: Vec<Vec<f32>> = (0..width.min(FEATURES))
        .map(|feature| quantiles(rows, feature))
        .collect();
    let usable = Vec::from_iter((0..cuts.len()).filter(|&feature| !cuts[feature].is_empty()));
    if usable.is_empty() {
        return Forest::default();
    }
    let bin = |feature: usize, row: &Features| {
        cuts[feature].partition_point(|&cut| cut < row[feature]) as u8
    };
    let bins: Vec<Vec<u8>> = (0..cuts.len())
        .map(|feature| rows.iter().map(|row| bin(feature, row.0)).collect())
        .collect();
    let mut log_odds = Vec::from_iter(rows.iter().map(|row| start(row.0)));
    // Knuth's linear congruential generator: the same on every platform.
    let mut state = 1_u64;
    let mut draw = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        usable[(state >> 33) as usize % usable.len()]
    };

    let grow = |_| {
        let derivatives = |(row, &own): (&(_, f64), &f64)| {
            let predicted = logistic(own);
            [
                (row.1 - predicted) as f32,
                (predicted * (1.0 - predicted)) as f32,
            ]
        };
        let steps = Vec::from_iter(rows.iter().zip(&log_odds).map(derivatives));
        let mut leaf_of = vec![0_u8; rows.len()];
        let questions = std::array::from_fn(|depth| {
            let first = (f32::MIN, 0, 0);
            let (_, feature, cut) = (0..DRAWN).map(|_| draw()).fold(first, |best, feature| {
                let (gain, cut) = best_cut(
                    &bins[feature],
                    cuts[feature].len(),
                    &leaf_of,
                    1 << depth,
                    &steps,
                );
                if gain > best.0 {
                    (gain, feature, cut)
                } else {
                    best
                }
            });
            for (leaf, &bin) in leaf_of.iter_mut().zip(&bins[feature]) {
                *leaf = 2 * *leaf + u8::from(usize::from(bin) > cut);
            }
            (feature as u8, cuts[feature][cut])
        });
        let mut sums = [[0.0; 2]; 1 << DEPTH];
        leaf_of
            .iter()
            .zip(&steps)
            .for_each(|(&leaf, step)| add(&mut sums[usize::from(leaf)], step));
        let leaves = sums
            .map(|[slope, curvature]| (RATE * slope / (curvature + RIDGE) / STEP).round() as i16);
        for (own, &leaf) in log_odds.iter_mut().zip(&leaf_of) {
            *own += f64::from(f32::from(leaves[usize::from(leaf)]) * STEP);
        }
        Tree { questions, leaves }
    };
    Forest(
        (0..MOST_TREES.min(rows.len() / ROWS_A_TREE))
            .map(grow)
            .collect(),
    )
}

/// The distinct quantiles of a feature, short of its greatest value. Half are spread evenly over the
/// range, since the rare, extreme values are the faulty phones.
fn quantiles(rows: &[(&Features, f64)], feature: usize) -> Vec<f32> {
    let mut values = Vec::from_iter(rows.iter().map(|row| row.0[feature]));
    values.sort_unstable_by(f32::total_cmp);
    let at = |share: usize, of: usize| {
        values
            .get(values.len() * share / of)
            .copied()
            .unwrap_or(0.0)
    };
    let (half, low, high) = (BINS / 2, at(1, 200), at(199, 200));
    let even = (1..half).map(|step| low + (high - low) * step as f32 / half as f32);
    let mut cuts = Vec::from_iter((0..half).map(|step| at(step, half)).chain(even));
    cuts.sort_unstable_by(f32::total_cmp);
    cuts.dedup();
    cuts.retain(|cut| values.last().is_some_and(|most| cut < most));
    cuts
}

/// The gain of a feature's best cut over all leaves, and that cut.
fn best_cut(
    bins: &[u8],
    cuts: usize,
    leaf_of: &[u8],
    leaves: usize,
    steps: &[[f32; 2]],
) -> (f32, usize) {
    let mut histogram = vec![[[0.0; 2]; BINS]; leaves];
    for ((&bin, &leaf), step) in bins.iter().zip(leaf_of).zip(steps) {
        add(
            &mut histogram[usize::from(leaf)][usize::from(bin) % BINS],
            step,
        );
    }
    let gain = |[slope, curvature]: [f32; 2]| slope * slope / (curvature + RIDGE);
    let mut gains = vec![0.0; cuts];
    for leaf in &histogram {
        let (mut total, mut below) = ([0.0; 2], [0.0; 2]);
        leaf.iter().for_each(|own| add(&mut total, own));
        for (sum, own) in gains.iter_mut().zip(leaf) {
            add(&mut below, own);
            *sum += gain(below) + gain([total[0] - below[0], total[1] - below[1]]);
        }
    }
    gains.into_iter().zip(0..).fold(
        (f32::MIN, 0),
        |best, own| if own.0 > best.0 { own } else { best },
    )
}

#[inline]
fn add(sum: &mut [f32; 2], step: &[f32; 2]) {
    *sum = [sum[0] + step[0], sum[1] + step[1]];
}
