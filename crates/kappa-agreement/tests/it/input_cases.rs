//! Inputs on which other tools go wrong.

use kappa_agreement::{
    Contingency, Counts, Error, Metric, RaterId, Ratings, Scale, Undefined, Weights,
};

use crate::{assert_near, matrix, scale};

#[test]
fn a_grade_that_nobody_used_keeps_its_place() {
    let table = Contingency::from_slices(&scale("1-4"), &[1, 2, 4, 4], &[2, 1, 4, 2]).unwrap();
    assert_near(
        table.cohen(&Weights::Quadratic).unwrap().value(),
        0.52,
        1e-12,
    );
}

#[test]
fn named_grades_keep_their_declared_order() {
    let (first, second) = (
        ["low", "mid", "high", "high"],
        ["low", "high", "high", "mid"],
    );
    let table = Contingency::from_labels(&scale("low,mid,high"), &first, &second).unwrap();
    assert_near(
        table.cohen(&Weights::Linear).unwrap().value(),
        3.0 / 7.0,
        1e-12,
    );
}

#[test]
fn without_variation_kappa_is_undefined_and_raw_agreement_is_one() {
    let undefined = Err(Error::Undefined(Undefined::NoVariation));
    let table = Contingency::from_slices(&scale("1-4"), &[2; 3], &[2; 3]).unwrap();
    assert_eq!(table.cohen(&Weights::Quadratic), undefined);
    assert_eq!(table.raw_agreement(), Ok(1.0));

    let ratings = matrix("1-4", &[[2, 2, 2], [2, 2, 0], [2, 2, 2]]);
    for weights in [Weights::Unweighted, Weights::Quadratic] {
        assert_eq!(ratings.fleiss(&weights), undefined);
        assert_eq!(ratings.conger(&weights), undefined);
        assert_eq!(ratings.light(&weights), undefined);
        assert_eq!(ratings.gwet(&weights).unwrap().value(), 1.0);
    }
    for metric in [
        Metric::Nominal,
        Metric::Ordinal,
        Metric::Interval,
        Metric::Ratio,
    ] {
        assert_eq!(ratings.alpha(metric), undefined);
    }
    assert_eq!(ratings.raw_agreement(), Ok(1.0));
}

#[test]
fn fleiss_takes_unequal_numbers_of_raters() {
    let counts = Counts::new(&scale("1-2"), &[[3, 0], [0, 2], [1, 1]]).unwrap();
    assert_near(
        counts.fleiss(&Weights::Unweighted).unwrap().value(),
        1.0 / 3.0,
        1e-12,
    );
}

#[test]
fn a_doubled_row_counts_once() {
    let (items, raters, labels) = ([0, 1, 2, 0, 1, 2], [0, 0, 0, 1, 1, 1], [1, 2, 1, 1, 2, 2]);
    let ratings = Ratings::from_arrays(
        &scale("1-2"),
        &items.repeat(2),
        &raters.repeat(2),
        &labels.repeat(2),
    )
    .unwrap();
    let table = ratings
        .contingency(RaterId::new(0), RaterId::new(1))
        .unwrap();
    assert_near(
        table.cohen(&Weights::Unweighted).unwrap().value(),
        0.4,
        1e-12,
    );
    assert_eq!((table.total(), ratings.repeats().rows), (3, 6));
    assert!(ratings.repeats().conflicts.is_empty());
}

#[test]
fn a_missing_rating_is_no_disagreement() {
    let alpha = matrix("1-2", &[[1, 1], [2, 2], [1, 0]])
        .alpha(Metric::Nominal)
        .unwrap();
    assert_eq!((alpha.value(), alpha.items()), (1.0, 2));
}

/// A table of all pairs of these 200,000 distinct values would take 320 GB.
#[test]
fn continuous_values_take_linear_memory() {
    let items = 100_000;
    let rows: Vec<_> = (0..items)
        .map(|item| [Some(f64::from(item)), Some(f64::from(item) + 0.5)])
        .collect();
    let ratings = Ratings::from_matrix(&Scale::continuous(), &rows).unwrap();
    // The N values are evenly spaced and each pair is one step apart: 1 − α = 6 / (N (N + 1)).
    let all = f64::from(2 * items);
    for metric in [Metric::Interval, Metric::Ordinal] {
        assert_near(
            (1.0 - ratings.alpha(metric).unwrap().value()) * all * (all + 1.0),
            6.0,
            1e-4,
        );
    }
    assert!(matches!(
        ratings.alpha(Metric::Ratio),
        Err(Error::TooLarge { found: 200_000, .. })
    ));
}

#[test]
fn items_with_one_rating_each_have_no_agreement() {
    let ratings = matrix("1-3", &[[1, 0], [0, 2]]);
    let undefined = Err(Error::Undefined(Undefined::NoPairs));
    assert_eq!(ratings.alpha(Metric::Ordinal), undefined);
    assert_eq!(ratings.conger(&Weights::Linear), undefined);
    assert_eq!(ratings.brennan_prediger(&Weights::Linear), undefined);
    assert_eq!(
        ratings.light(&Weights::Linear),
        Err(Undefined::NoOverlap.into())
    );
}

#[test]
fn perfect_agreement_on_few_items_is_not_certain() {
    let table = Contingency::from_counts(&scale("1-2"), &[[10, 0], [0, 10]]).unwrap();
    let interval = table.cohen(&Weights::Unweighted).unwrap().interval();
    // Clopper and Pearson's bound for 0 of 20 is 0.16843, and chance disagreement is a half.
    assert_near(interval.low(), 1.0 - 0.16843 / 0.5, 1e-4);
    assert_eq!(interval.high(), 1.0);
}

#[test]
fn distances_are_refused_on_a_nominal_scale() {
    let ratings = matrix("nominal:1-3", &[[1, 2], [3, 3]]);
    assert!(matches!(
        ratings.fleiss(&Weights::Linear),
        Err(Error::WrongScale { .. })
    ));
    assert!(matches!(
        ratings.alpha(Metric::Interval),
        Err(Error::WrongScale { .. })
    ));
    assert!(matches!(
        ratings.item_means(),
        Err(Error::WrongScale { .. })
    ));
}

#[test]
fn agreement_weights_are_not_taken_for_disagreements() {
    let weights = Weights::Custom(vec![vec![1.0, 0.0], vec![0.0, 1.0]]);
    assert_eq!(
        weights.matrix(&scale("1-2")),
        Err(Error::Weight {
            value: 1.0,
            row: 0,
            column: 0
        })
    );
}
