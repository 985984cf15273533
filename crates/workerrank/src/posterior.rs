//! The two passes over the ratings that every model of raters' confusions makes.
//!
//! Beliefs are laid out as `[item][class]`, and the raters' tables as `[rater][label][class]`, so
//! that one rating touches one short run of each.

use kappa_agreement::{Category, ItemId, RaterId, Ratings, Row, Rows};

use crate::error::{Error, check_limit};
use crate::parallel;

pub(crate) type ItemRows<'a> = Rows<'a, ItemId, RaterId, Category>;
pub(crate) type ItemRow<'a> = Row<'a, RaterId, Category>;

/// The most cells in the raters' confusion tables (raters × categories²), and in the items'
/// probabilities (items × categories).
pub const MAX_CELLS: u64 = 100_000_000;

/// No count or likelihood is smaller, so that no rating can rule a class out.
pub(crate) const FLOOR: f64 = 1e-10;

/// This many likelihoods can be multiplied without underflow.
const SAFE_PRODUCT: usize = 12;

/// Probabilities this close differ only by rounding.
pub(crate) const TIE: f64 = 1e-10;

const ITEMS_PER_CHUNK: usize = 4096;

/// Repeats `$body` for the usual numbers of classes, so that its inner loops unroll.
macro_rules! unrolled {
    ($classes:ident => $body:expr) => {
        unrolled!($classes => $body; 2 3 4 5 6 7)
    };
    ($classes:ident => $body:expr; $($count:literal)*) => {
        match $classes {
            $($count => {
                let $classes = $count;
                $body
            })*
            _ => $body,
        }
    };
}

/// Where each item's ratings start, and who gave each, on a scale of any kind.
pub(crate) fn rows_of(ratings: &Ratings) -> Result<(&[u32], &[RaterId]), Error> {
    Ok(match ratings.by_item() {
        Ok(rows) => (rows.starts(), rows.ids()),
        Err(_) => (ratings.values_by_item()).map(|rows| (rows.starts(), rows.ids()))?,
    })
}

/// Zeroed beliefs for a table's items.
pub(crate) fn blank_beliefs(ratings: &Ratings) -> Result<Vec<f64>, Error> {
    let cells = ratings.items().len() as u64 * ratings.scale().category_count() as u64;
    check_limit("items × categories", cells, MAX_CELLS)?;
    Ok(vec![0.0; cells as usize])
}

/// The number of cells in the confusion tables of a table's raters, if it is within the limit.
pub(crate) fn table_cells(ratings: &Ratings) -> Result<usize, Error> {
    let cells = ratings.raters().len() as u64 * (ratings.scale().category_count() as u64).pow(2);
    check_limit("raters × categories²", cells, MAX_CELLS)?;
    Ok(cells as usize)
}

/// Calls `update` with each item's index, ratings and belief, and a spare buffer as long as the
/// belief. Returns the sum of its results, which does not depend on the number of threads.
pub(crate) fn update_beliefs(
    rows: ItemRows,
    classes: usize,
    beliefs: &mut [f64],
    update: impl Fn(usize, ItemRow, &mut [f64], &mut [f64]) -> f64 + Sync,
) -> f64 {
    let sums = parallel::map_chunks(beliefs, ITEMS_PER_CHUNK * classes, |number, chunk| {
        let (mut spare, mut sum) = (vec![0.0; classes], 0.0);
        let items = number * ITEMS_PER_CHUNK..;
        unrolled!(classes => for (item, belief) in items.zip(chunk.chunks_exact_mut(classes)) {
            let row = rows.row(ItemId::new(item as u32));
            sum += update(item, row, belief, &mut spare[..classes]);
        });
        sum
    });
    sums.iter().sum()
}

/// Sets each rater's table to the summed beliefs of the `counted` items that got each label.
pub(crate) fn tally(
    rows: ItemRows,
    classes: usize,
    beliefs: &[f64],
    counted: impl Fn(usize) -> bool + Sync,
    tables: &mut [f64],
) {
    // A thread takes a range of raters, so every cell is summed in the order of the items.
    let raters = (tables.len() / (classes * classes)).div_ceil(parallel::threads());
    parallel::map_chunks(tables, raters * classes * classes, |number, tables| {
        tables.fill(0.0);
        let first = number * raters;
        unrolled!(classes => {
            for (item, (row, belief)) in rows.iter().zip(beliefs.chunks_exact(classes)).enumerate() {
                if !counted(item) {
                    continue;
                }
                for (rater, label) in row.iter() {
                    let place = rater.index().wrapping_sub(first);
                    if place < raters {
                        let start = (place * classes + label.index()) * classes;
                        add(&mut tables[start..][..classes], belief);
                    }
                }
            }
        });
    });
}

/// Bayes' rule for one item: sets `belief` to the prior times each rating's likelihood, scaled to
/// sum to 1.
#[inline(always)]
pub(crate) fn infer(row: ItemRow, prior: &[f64], tables: &[f64], belief: &mut [f64]) {
    let classes = belief.len();
    belief.copy_from_slice(&prior[..classes]);
    let mut logs = Vec::new();
    for (place, (rater, label)) in row.iter().enumerate() {
        let start = (rater.index() * classes + label.index()) * classes;
        let cells = belief.iter_mut().zip(&tables[start..][..classes]);
        cells.for_each(|(belief, likelihood)| *belief *= likelihood);
        if row.len() > SAFE_PRODUCT && (place + 1) % SAFE_PRODUCT == 0 {
            move_to_logs(belief, &mut logs);
        }
    }
    if !logs.is_empty() {
        move_to_logs(belief, &mut logs);
        let greatest = logs.iter().copied().fold(f64::MIN, f64::max);
        (belief.iter_mut().zip(logs)).for_each(|(p, log)| *p = (log - greatest).exp());
    }
    normalise(belief);
}

fn move_to_logs(product: &mut [f64], logs: &mut Vec<f64>) {
    logs.resize(product.len(), 0.0);
    for (log, factor) in logs.iter_mut().zip(product) {
        *log += std::mem::replace(factor, 1.0).ln();
    }
}

#[inline(always)]
pub(crate) fn normalise(values: &mut [f64]) {
    let scale = values.iter().sum::<f64>().recip();
    (values.iter_mut()).for_each(|value| *value = (*value * scale).min(1.0));
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f64], values: &[f64]) {
    (sums.iter_mut().zip(values)).for_each(|(sum, value)| *sum += value);
}

#[inline(always)]
pub(crate) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Replaces a belief, and returns how much of its probability moved.
#[inline(always)]
pub(crate) fn replace(belief: &mut [f64], new: &[f64]) -> f64 {
    let moves = belief.iter().zip(new).map(|(old, new)| (old - new).abs());
    let moved = moves.sum::<f64>() / 2.0;
    belief.copy_from_slice(new);
    moved
}

/// The sums down the columns of a table that has `classes` of them.
pub(crate) fn class_totals(table: &[f64], classes: usize) -> Vec<f64> {
    let mut totals = vec![0.0; classes];
    unrolled!(classes => for row in table.chunks_exact(classes) {
        add(&mut totals[..classes], row);
    });
    totals
}

/// The most probable class; the first of equals.
pub(crate) fn most_probable(belief: &[f64]) -> usize {
    let better = |best: usize, class| {
        if belief[class] > belief[best] + TIE {
            class
        } else {
            best
        }
    };
    (1..belief.len()).fold(0, better)
}
