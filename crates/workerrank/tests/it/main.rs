//! Tests through the public API.

mod crowds;
mod dawid_skene;
mod diagnostics;
mod gold;
mod input_cases;
mod limits;
mod panels;
mod paper;
mod properties;
mod simulated;
mod stored;

use workerrank::{Method, Ratings};

const METHODS: [Method; 3] = [Method::Mean, Method::Paper, Method::Default];

/// A table from a word for each item, which has a digit for each rater or `.` for no rating.
fn table(scale: &str, items: &str) -> Ratings {
    let row = |item: &str| item.chars().map(|c| c.to_digit(10)).collect::<Vec<_>>();
    let rows: Vec<_> = items.split_whitespace().map(row).collect();
    Ratings::from_matrix(&scale.parse().unwrap(), &rows).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(close),
        "{found:?} is not {expected:?}"
    );
}
