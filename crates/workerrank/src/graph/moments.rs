//! Quadratic kappas from five sums for each pair of raters, where most pairs meet.
//!
//! Over `n` shared items with grades `a` and `b`, kappa is `1 − n·Σ(a − b)² / (n·Σ(a² + b²) − 2·Σa·Σb)`.
//! The five sums are fields of one integer, so two ratings of an item cost one addition.

use std::ops::Range;

use kappa_agreement::{RaterId, Scale, Weights};

use super::{Edge, ROUNDING, Size};
use crate::parallel;
use crate::posterior::ItemRows;

const FIELD_BITS: usize = 25;
/// With more pairs than this for each meeting, it is quicker to follow each rater's partners.
const MAX_PAIRS_A_MEETING: u64 = 4;
/// The most pairs whose sums are in memory at once, on one thread.
const MAX_PAIRS: u64 = 4_000_000;
/// Each band of raters reads the whole table, and should get this many meetings for each rating.
const MEETINGS_A_RATING: u64 = 8;

/// Whether the grades are evenly spaced, no field can overflow, and the pairs are few enough.
pub(super) fn suit(scale: &Scale, weights: &Weights, rows: ItemRows, size: &Size) -> bool {
    let grades = scale.values();
    let even = (grades.windows(2)).all(|two| two[1] - two[0] == grades[1] - grades[0]);
    let greatest = 2 * (grades.len() as u64 - 1).pow(2) * rows.len() as u64;
    (*weights == Weights::Quadratic && even)
        && greatest < 1 << FIELD_BITS
        && size.all_pairs <= MAX_PAIRS.min(MAX_PAIRS_A_MEETING * size.meetings)
}

pub(super) fn edges(
    rows: ItemRows,
    judged: Option<&[bool]>,
    grades: usize,
    size: &Size,
) -> Vec<Vec<Edge>> {
    let term = |cell: usize| {
        let (a, b) = ((cell / grades) as u128, (cell % grades) as u128);
        let fields = [1, a, b, a * a + b * b, a.abs_diff(b).pow(2)];
        (fields.iter().rev()).fold(0, |packed, field| packed << FIELD_BITS | field)
    };
    let terms: Vec<u128> = (0..grades * grades).map(term).collect();
    let (raters, ratings) = (size.raters, rows.ids().len().max(1) as u64);
    let bands = ((size.meetings / ratings / MEETINGS_A_RATING) as usize).max(parallel::threads());
    let width = raters.div_ceil(bands);
    parallel::map_with(bands, Vec::new, |sums, band| {
        let firsts = band * width..raters.min((band + 1) * width);
        // Each rater has a run of sums, one for each later rater.
        let mut starts = vec![0];
        starts.extend(firsts.clone().scan(0, |end, first| {
            *end += raters - first - 1;
            Some(*end)
        }));
        sums.clear();
        sums.resize(starts[firsts.len()], 0);
        for (item, row) in rows.iter().enumerate() {
            if judged.is_some_and(|judged| !judged[item]) {
                continue;
            }
            for (place, (first, ours)) in row.iter().enumerate().take(row.len() - 1) {
                if firsts.contains(&first.index()) {
                    let run = starts[first.index() - firsts.start].wrapping_sub(first.index() + 1);
                    let later = row.ids[place + 1..].iter().zip(&row.labels[place + 1..]);
                    for (second, theirs) in later {
                        let term = terms[ours.index() * grades + theirs.index()];
                        sums[run.wrapping_add(second.index())] += term;
                    }
                }
            }
        }
        positive_edges(firsts, raters, sums)
    })
}

fn positive_edges(firsts: Range<usize>, raters: usize, mut sums: &[u128]) -> Vec<Edge> {
    let edge = |first: usize, second: usize, kappa| Edge {
        first: RaterId::new(first as u32),
        second: RaterId::new(second as u32),
        kappa,
    };
    let (mut edges, mut run) = (
        Vec::with_capacity(sums.len()),
        vec![edge(0, 0, 0.0); raters],
    );
    for first in firsts {
        let own;
        (own, sums) = sums.split_at(raters - first - 1);
        let mut kept = 0;
        for (second, packed) in (first + 1..).zip(own) {
            let field = |n: usize| (packed >> (n * FIELD_BITS)) as i64 & ((1 << FIELD_BITS) - 1);
            let by_chance = field(0) * field(3) - 2 * field(1) * field(2);
            let kappa = (by_chance - field(0) * field(4)) as f64 / by_chance.max(1) as f64;
            // Writing every edge and keeping some has no branch to mispredict.
            run[kept] = edge(first, second, kappa);
            kept += usize::from(kappa > ROUNDING);
        }
        edges.extend_from_slice(&run[..kept]);
    }
    edges
}
