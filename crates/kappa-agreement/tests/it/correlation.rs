//! Expected values are SciPy's.

use kappa_agreement::{Confidence, Correlation, Error, Undefined};

use crate::assert_near;

const X: [f64; 8] = [1.0, 2.0, 2.0, 4.0, 5.0, 7.0, 9.0, 10.0];
const Y: [f64; 8] = [2.0, 1.0, 4.0, 4.0, 7.0, 6.0, 12.0, 8.0];

#[test]
fn pearson_with_interval_and_p_value() {
    let found = Correlation::pearson(&X, &Y).unwrap();
    assert_near(found.r(), 0.870_034_612_7, 1e-9);
    assert_near(found.p_value(), 0.004_967_070_3, 1e-9);
    assert_eq!(format!("{:.6}", found.interval()), "[0.427390, 0.976206]");
    assert_eq!(
        found
            .interval_at(Confidence::new(0.99).unwrap())
            .to_string(),
        "[0.179, 0.986]"
    );
}

#[test]
fn spearman_with_ties() {
    let found = Correlation::spearman(&X, &Y).unwrap();
    assert_near(found.r(), 0.897_590_361_4, 1e-9);
    assert_near(found.p_value(), 0.002_483_100_7, 1e-9);
}

#[test]
fn p_values_of_large_samples() {
    for (r, n, p) in [
        (0.3, 1000, 3.037_483e-22),
        (0.01, 50_000, 0.025_347_32),
        (0.001, 900_000, 0.342_782_3),
        (0.001, 5_000_000, 0.025_347_32),
    ] {
        assert_near(Correlation::from_r(r, n).unwrap().p_value() / p, 1.0, 1e-5);
    }
}

#[test]
fn the_unit_and_origin_do_not_matter() {
    for x in [
        X.map(|x| x * 1e307),
        X.map(|x| x * 1e-310),
        X.map(|x| x + 1e15),
    ] {
        assert_near(
            Correlation::pearson(&x, &Y).unwrap().r(),
            0.870_034_612_7,
            1e-9,
        );
    }
}

/// 1 2 3 4 5 against 2 1 4 3 5 is 0.8, however often it is repeated and wherever it is cut.
#[test]
fn every_pair_of_a_long_input_counts() {
    for copies in [1, 2, 3, 4, 1001] {
        let x = [1.0, 2.0, 3.0, 4.0, 5.0].repeat(copies);
        let mut y = [2.0, 1.0, 4.0, 3.0, 5.0].repeat(copies);
        assert_near(Correlation::pearson(&x, &y).unwrap().r(), 0.8, 1e-12);
        for bad in [f64::NAN, f64::NEG_INFINITY] {
            y[copies] = bad;
            let found = Correlation::pearson(&x, &y);
            assert!(matches!(found, Err(Error::NotFinite { index, .. }) if index == copies));
        }
    }
}

#[test]
fn a_perfect_correlation_has_finite_figures() {
    let found = Correlation::pearson(&X, &X).unwrap();
    assert_eq!(
        (found.r(), found.interval().low(), found.p_value()),
        (1.0, 1.0, 0.0)
    );
}

#[test]
fn bad_and_constant_input() {
    assert_eq!(
        Correlation::pearson(&X, &[0.1; 8]),
        Err(Undefined::NoVariation.into())
    );
    assert!(matches!(
        Correlation::pearson(&[], &[]),
        Err(Error::Undefined(_))
    ));
    assert!(matches!(
        Correlation::pearson(&X, &Y[1..]),
        Err(Error::Length { .. })
    ));
    assert!(matches!(
        Correlation::spearman(&[1.0, f64::NAN], &[1.0, 2.0]),
        Err(Error::NotFinite { index: 1, .. })
    ));
}
