//! Stored values come back the same, and are checked like any other input.

use std::fmt::Debug;

use kappa_agreement::{Correlation, Counts, IccForm, Metric, RaterId, Ratings, Weights};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{matrix, scale};

/// Checks the round trip, then that each change to the stored form is refused.
#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    value: &T,
    changes: &[(&str, Value)],
) {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
    for (pointer, bad) in changes {
        let mut stored: Value = serde_json::from_str(&text).unwrap();
        *stored.pointer_mut(pointer).unwrap() = bad.clone();
        assert!(
            serde_json::from_value::<T>(stored).is_err(),
            "{pointer} = {bad} was accepted"
        );
    }
}

fn ratings() -> Ratings {
    matrix("1-4", &[[1, 2, 1], [4, 3, 0], [2, 2, 3], [4, 4, 4]])
}

#[test]
fn scales_and_tables() {
    check(&scale("nominal:b,a"), &[("/nominal/0", json!("a"))]);
    check(&scale("continuous:0-1"), &[("/continuous/max", json!(-1))]);
    check(
        &ratings(),
        &[
            ("/ratings/0/0", json!(9)),
            ("/ratings/0/1", json!(1)),
            ("/ratings/0/2", json!(5)),
            ("/items/numbers/0", json!(1)),
        ],
    );
    check(
        &Ratings::from_rows(&scale("continuous"), [("a", "b", "0.1")]).unwrap(),
        &[],
    );
    let table = ratings()
        .contingency(RaterId::new(0), RaterId::new(1))
        .unwrap();
    check(
        &table,
        &[("/counts/0", json!([1])), ("/counts/0/0", json!(u64::MAX))],
    );
}

#[test]
fn counts() {
    let stored = serde_json::to_value(ratings().counts().unwrap()).unwrap();
    let counts: Counts = serde_json::from_value(stored).unwrap();
    assert_eq!(
        counts.fleiss(&Weights::Linear),
        ratings().fleiss(&Weights::Linear)
    );
}

#[test]
fn results() {
    let alpha = ratings().alpha(Metric::Ordinal).unwrap();
    check(
        &alpha,
        &[
            ("/value", json!(1.5)),
            ("/items", json!(1)),
            ("/standard_error", json!(-1)),
        ],
    );
    check(&alpha.interval(), &[("/low", json!(2))]);
    check(
        &ratings().icc(IccForm::Agreement).unwrap(),
        &[("/anova/error/freedom", json!(0))],
    );
    check(
        &ratings().category_agreement().unwrap(),
        &[("/0/specific", json!(2))],
    );
    check(
        &Correlation::from_r(0.5, 10).unwrap(),
        &[("/r", json!(2)), ("/n", json!(0))],
    );
}
