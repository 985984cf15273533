//! Tests through the public API.

mod correlation;
mod coverage;
mod icc;
mod input_cases;
mod properties;
mod scale;
mod stored;
mod table;
mod textbook;

use kappa_agreement::{Ratings, Scale};

fn scale(text: &str) -> Scale {
    text.parse().unwrap()
}

/// A table from a row for each item, with 0 for a missing rating.
fn matrix(scale_text: &str, rows: &[impl AsRef<[i32]>]) -> Ratings {
    let cells = |row: &[i32]| {
        row.iter()
            .map(|&label| (label != 0).then_some(label))
            .collect()
    };
    let rows: Vec<Vec<_>> = rows.iter().map(|row| cells(row.as_ref())).collect();
    Ratings::from_matrix(&scale(scale_text), &rows).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
