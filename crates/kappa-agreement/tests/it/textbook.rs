//! Published tables, with the values that statsmodels, irrCAC and krippendorff give for them.

use kappa_agreement::{Agreement, Bands, Contingency, Counts, Error, Metric, Ratings, Weights};

use crate::{assert_near, matrix, scale};

#[track_caller]
fn assert_estimate(found: Result<Agreement, Error>, value: f64, standard_error: f64) {
    let found = found.unwrap();
    assert_near(found.value(), value, 1e-6);
    assert_near(found.standard_error().unwrap(), standard_error, 1e-5);
}

/// Cohen 1968, Table 1.
fn cohen_table() -> Contingency {
    Contingency::from_counts(&scale("1-3"), &[[88, 14, 18], [10, 40, 10], [2, 6, 12]]).unwrap()
}

/// Krippendorff's example of four raters with missing ratings.
const FOUR_RATERS: [[i32; 4]; 12] = [
    [1, 1, 0, 1],
    [2, 2, 3, 2],
    [3, 3, 3, 3],
    [3, 3, 3, 3],
    [2, 2, 2, 2],
    [1, 2, 3, 4],
    [4, 4, 4, 4],
    [1, 1, 2, 1],
    [2, 2, 2, 2],
    [0, 5, 5, 5],
    [0, 0, 1, 1],
    [0, 3, 0, 0],
];

#[test]
fn cohen_with_each_kind_of_weights() {
    let table = cohen_table();
    assert_estimate(table.cohen(&Weights::Unweighted), 0.491525, 0.05100);
    assert_estimate(table.cohen(&Weights::Linear), 0.473684, 0.05443);
    assert_estimate(table.cohen(&Weights::Quadratic), 0.454545, 0.06645);
    let directed = [[0.0, 1.0, 4.0], [1.0, 0.0, 6.0], [2.0, 2.0, 0.0]];
    assert_estimate(
        table.cohen(&Weights::Custom(directed.map(Vec::from).into())),
        0.353383,
        0.06266,
    );
    let null_error = table
        .cohen(&Weights::Unweighted)
        .unwrap()
        .null_standard_error();
    assert_near(null_error.unwrap(), 0.051979, 1e-6);
}

#[test]
fn the_other_two_rater_coefficients() {
    let table = cohen_table();
    assert_estimate(table.scott(&Weights::Unweighted), 0.487179, 0.05228);
    assert_estimate(table.gwet(&Weights::Quadratic), 0.638554, 0.05752);
    assert_estimate(table.brennan_prediger(&Weights::Linear), 0.55, 0.05277);
    assert_estimate(table.alpha(Metric::Interval), 0.445833, 0.07050);
}

#[test]
fn four_raters_with_missing_ratings() {
    let ratings = matrix("1-5", &FOUR_RATERS);
    assert_estimate(ratings.fleiss(&Weights::Unweighted), 0.761169, 0.15302);
    assert_estimate(ratings.gwet(&Weights::Ordinal), 0.898940, 0.10690);
    assert_estimate(ratings.conger(&Weights::Linear), 0.813137, 0.14587);
    assert_estimate(
        ratings.brennan_prediger(&Weights::Quadratic),
        0.901515,
        0.11089,
    );
    assert_estimate(ratings.alpha(Metric::Nominal), 0.743421, 0.14548);
    assert_estimate(ratings.alpha(Metric::Interval), 0.849107, 0.12905);
    let fleiss = ratings.fleiss(&Weights::Unweighted).unwrap();
    assert_near(fleiss.observed(), 9.0 / 11.0, 1e-12);
    assert_near(fleiss.expected(), 0.238715, 1e-6);
}

#[test]
fn alpha_is_the_same_on_grades_and_on_real_values() {
    for scale in ["1-5", "1-200", "continuous"] {
        let ratings = matrix(scale, &FOUR_RATERS);
        for (metric, published) in [
            (Metric::Nominal, 0.743),
            (Metric::Ordinal, 0.815),
            (Metric::Interval, 0.849),
            (Metric::Ratio, 0.797),
        ] {
            assert_near(ratings.alpha(metric).unwrap().value(), published, 5e-4);
        }
    }
}

/// No peer gives these standard errors, so they are held against the jackknife over items.
#[test]
fn standard_errors_agree_with_the_jackknife() {
    let rows = FOUR_RATERS[..11].repeat(30);
    let ratings = matrix("1-5", &rows);
    type Coefficient = fn(&Ratings) -> Result<Agreement, Error>;
    let coefficients: [Coefficient; 3] = [
        |ratings| ratings.alpha(Metric::Ordinal),
        |ratings| ratings.alpha(Metric::Ratio),
        |ratings| ratings.light(&Weights::Quadratic),
    ];
    for coefficient in coefficients {
        let without = |left_out| {
            coefficient(&ratings.filter(|item, _| item.index() != left_out))
                .unwrap()
                .value()
        };
        let values: Vec<f64> = (0..11).map(without).collect();
        let mean = values.iter().sum::<f64>() / 11.0;
        let variance = values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / 11.0
            * 329.0;
        let found = coefficient(&ratings).unwrap().standard_error().unwrap();
        assert_near(found / variance.sqrt(), 1.0, 0.01);
    }
}

#[test]
fn agreement_on_each_category_by_hand() {
    let counts = Counts::new(&scale("1-4"), &[[3, 0, 0, 0], [0, 2, 1, 0], [0, 1, 2, 0]]).unwrap();
    let found = counts.category_agreement().unwrap();
    assert_eq!(
        found.iter().map(|c| c.ratings()).collect::<Vec<_>>(),
        [3, 3, 3, 0]
    );
    assert_near(found[0].kappa().unwrap().value(), 1.0, 1e-12);
    // Fleiss's κⱼ = 1 − Σ nᵢⱼ (n − nᵢⱼ) / (N n (n − 1) pⱼ qⱼ) = 1 − 4 / (18 × 2/9).
    assert_near(found[1].kappa().unwrap().value(), 0.0, 1e-12);
    assert_eq!((found[3].kappa(), found[3].specific()), (None, None));
}

#[test]
fn bands_put_boundaries_where_their_authors_did() {
    let words = [-0.1, 0.0, 0.2, 0.21, 0.2 + 0.4, 0.81].map(|v| Bands::LandisKoch.describe(v));
    assert_eq!(
        words,
        [
            "poor",
            "slight",
            "slight",
            "fair",
            "moderate",
            "almost perfect"
        ]
    );
    assert_eq!(Bands::Krippendorff.describe(0.8), "reliable");
    assert_eq!(Bands::KooLi.describe(0.9), "good");
    assert_eq!(Bands::Fleiss.describe(f64::NAN), "undefined");
}
