use kappa_agreement::{IccForm, Undefined};

use crate::{assert_near, matrix};

/// Shrout and Fleiss 1979, Table 2.
const JUDGES: [[i32; 4]; 6] = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
];

/// The values are the paper's; the intervals and the test are those of R's psych.
#[test]
fn the_six_forms_of_shrout_and_fleiss() {
    let ratings = matrix("1-10", &JUDGES);
    let printed = IccForm::ALL.map(|form| format!("{form} {:.2}", ratings.icc(form).unwrap()));
    assert_eq!(
        printed,
        [
            "ICC(1,1) 0.17 [-0.13, 0.72]",
            "ICC(2,1) 0.29 [0.02, 0.76]",
            "ICC(3,1) 0.71 [0.34, 0.95]",
            "ICC(1,k) 0.44 [-0.88, 0.91]",
            "ICC(2,k) 0.62 [0.07, 0.93]",
            "ICC(3,k) 0.91 [0.68, 0.99]",
        ]
    );
    let icc = ratings.icc(IccForm::Agreement).unwrap();
    assert_eq!(icc.degrees_of_freedom(), (5, 15));
    assert_near(icc.f().unwrap(), 11.027, 1e-3);
    assert_near(icc.p_value(), 0.000_134_6, 1e-7);
    assert_near(ratings.kendall_w().unwrap(), 0.887, 1e-3);
}

/// Expected values are Henderson's third method on dense design matrices, solved with NumPy.
#[test]
fn missing_ratings_drop_no_item() {
    let mut rows = JUDGES;
    for (item, rater) in [(1, 1), (2, 3), (4, 0), (5, 2), (5, 3)] {
        rows[item][rater] = 0;
    }
    let ratings = matrix("1-10", &rows);
    for (form, expected) in [
        (IccForm::OneWay, -0.079_126_581),
        (IccForm::Agreement, 0.281_654_784),
        (IccForm::Consistency, 0.678_677_745),
        (IccForm::AgreementMean, 0.540_497_141),
    ] {
        assert_near(ratings.icc(form).unwrap().value(), expected, 1e-8);
    }
    assert!(ratings.kendall_w().is_err());
}

#[test]
fn a_constant_bias_spoils_agreement_but_not_consistency() {
    let ratings = matrix("1-10", &[[1, 3], [2, 4], [3, 5]]);
    assert_near(
        ratings.icc(IccForm::Consistency).unwrap().value(),
        1.0,
        1e-12,
    );
    // The items' variance is 1 and the raters' is 2.
    assert_near(
        ratings.icc(IccForm::Agreement).unwrap().value(),
        1.0 / 3.0,
        1e-12,
    );
}

#[test]
fn raters_of_one_item_each_allow_only_the_one_way_model() {
    let ratings = matrix("1-10", &[[1, 2, 0, 0], [0, 0, 5, 6]]);
    assert_eq!(
        ratings.icc(IccForm::Agreement),
        Err(Undefined::NoOverlap.into())
    );
    // The mean squares are 16 between items and 0.5 within.
    assert_near(
        ratings.icc(IccForm::OneWay).unwrap().value(),
        15.5 / 16.5,
        1e-12,
    );
}

#[test]
fn equal_ratings_give_no_correlation_and_flawless_ones_no_bounds() {
    let one_item = matrix("1-4", &[[2, 2, 2], [3, 0, 0]]);
    let equal = matrix("1-4", &[[2, 2, 2], [2, 2, 0], [3, 0, 0]]);
    let flawless = matrix("1-4", &[[1, 1, 1], [3, 3, 3]]);
    for form in IccForm::ALL {
        let too_few = Undefined::TooFewItems {
            needed: 2,
            found: 1,
        };
        assert_eq!(one_item.icc(form), Err(too_few.into()));
        assert_eq!(equal.icc(form), Err(Undefined::NoVariation.into()));
        let icc = flawless.icc(form).unwrap();
        assert_eq!(
            (format!("{icc:.1}"), icc.f()),
            ("1.0 [-1.0, 1.0]".into(), None)
        );
    }
}
