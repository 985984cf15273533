//! Laws that hold on any input.

use kappa_agreement::{Agreement, Contingency, Error, IccForm, Metric, Ratings, Scale, Weights};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_near, matrix, scale};

const WEIGHTS: [Weights; 3] = [Weights::Unweighted, Weights::Linear, Weights::Quadratic];
const METRICS: [Metric; 4] = [
    Metric::Nominal,
    Metric::Ordinal,
    Metric::Interval,
    Metric::Ratio,
];

type Row = (u8, u8, u8);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    (1..8_u8, 1..14_u8).prop_flat_map(|(items, raters)| vec((0..items, 0..raters, 1..=4_u8), 0..50))
}

fn table(rows: &[Row]) -> Ratings {
    let (items, raters, labels): (Vec<_>, Vec<_>, Vec<_>) = rows.iter().copied().collect();
    Ratings::from_arrays(&scale("1-4"), &items, &raters, &labels).unwrap()
}

fn coefficients(ratings: &Ratings) -> Vec<Result<Agreement, Error>> {
    let family = [
        Ratings::fleiss,
        Ratings::conger,
        Ratings::light,
        Ratings::gwet,
        Ratings::brennan_prediger,
    ];
    let weighted = family
        .iter()
        .flat_map(|of| WEIGHTS.map(|weights| of(ratings, &weights)));
    weighted
        .chain(METRICS.map(|metric| ratings.alpha(metric)))
        .collect()
}

/// Every statistic is undefined for a reason, or finite and inside its interval.
fn assert_sound(ratings: &Ratings) {
    let agreements = coefficients(ratings)
        .into_iter()
        .map(|found| found.map(|a| (a.value(), a.interval(), a.p_value())));
    let iccs = IccForm::ALL.map(|form| {
        ratings
            .icc(form)
            .map(|i| (i.value(), i.interval(), i.p_value()))
    });
    for found in agreements.chain(iccs) {
        match found {
            Ok((value, interval, p)) => {
                assert!(
                    interval.contains(value)
                        && interval.low().is_finite()
                        && interval.high() <= 1.0,
                    "{found:?}"
                );
                assert!((0.0..=1.0).contains(&p), "{found:?}");
            }
            Err(error) => assert!(
                matches!(error, Error::Undefined(_) | Error::WrongScale { .. }),
                "{error}"
            ),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn kappa_is_symmetric_and_bounded(pairs in vec((1..=4, 1..=4), 1..30)) {
        let (first, second): (Vec<i32>, Vec<i32>) = pairs.into_iter().unzip();
        let forward = Contingency::from_slices(&scale("1-4"), &first, &second).unwrap();
        let backward = Contingency::from_slices(&scale("1-4"), &second, &first).unwrap();
        for weights in WEIGHTS {
            let bare = weights.matrix(forward.scale()).unwrap().kappa(&forward.rows().collect::<Vec<_>>().concat());
            prop_assert_eq!(forward.cohen(&weights).is_ok(), bare.is_some());
            if let Ok(kappa) = forward.cohen(&weights) {
                assert_near(backward.cohen(&weights).unwrap().value(), kappa.value(), 1e-12);
                assert_near(bare.unwrap(), kappa.value(), 1e-12);
                prop_assert!(kappa.value().abs() <= 1.0 + 1e-12);
            }
        }
    }

    #[test]
    fn for_two_raters_conger_and_light_are_cohen_and_fleiss_is_scott(pairs in vec([1..=4, 1..=4], 2..30)) {
        let (first, second): (Vec<i32>, Vec<i32>) = pairs.iter().map(|&[a, b]| (a, b)).unzip();
        let (table, ratings) = (Contingency::from_slices(&scale("1-4"), &first, &second).unwrap(), matrix("1-4", &pairs));
        for weights in WEIGHTS {
            let Ok(cohen) = table.cohen(&weights) else { continue };
            for (found, expected) in [
                (ratings.conger(&weights), cohen),
                (ratings.light(&weights), cohen),
                (ratings.fleiss(&weights), table.scott(&weights).unwrap()),
            ] {
                let found = found.unwrap();
                assert_near(found.value(), expected.value(), 1e-9);
                assert_near(found.interval().low(), expected.interval().low(), 1e-6);
            }
        }
    }

    #[test]
    fn row_order_changes_nothing((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        let (ratings, other) = (table(&rows), table(&shuffled));
        prop_assert_eq!(ratings.repeats(), other.repeats());
        prop_assert_eq!(ratings, other);
    }

    #[test]
    fn both_views_hold_each_pair_of_the_input_once(rows in rows()) {
        let ratings = table(&rows);
        let (by_item, by_rater) = (ratings.by_item().unwrap(), ratings.by_rater().unwrap());
        let pairs: std::collections::BTreeSet<_> = rows.iter().map(|row| (row.0, row.1)).collect();
        prop_assert_eq!((by_item.ids().len(), by_rater.ids().len()), (pairs.len(), pairs.len()));
        for (item, rater) in pairs {
            let ids = ratings.items().find(&item.to_string()).zip(ratings.raters().find(&rater.to_string())).unwrap();
            let label = by_item.row(ids.0).get(ids.1).unwrap();
            prop_assert_eq!(by_rater.row(ids.1).get(ids.0), Some(label));
            prop_assert!(rows.contains(&(item, rater, label.index() as u8 + 1)));
        }
    }

    #[test]
    fn renaming_items_and_raters_changes_no_coefficient(rows in rows()) {
        let renamed: Vec<Row> = rows.iter().map(|&(item, rater, label)| (99 - item, 99 - rater, label)).collect();
        for (found, expected) in coefficients(&table(&renamed)).into_iter().zip(coefficients(&table(&rows))) {
            prop_assert_eq!(found.as_ref().err(), expected.as_ref().err());
            if let (Ok(found), Ok(expected)) = (found, expected) {
                assert_near(found.value(), expected.value(), 1e-9);
            }
        }
    }

    #[test]
    fn no_table_of_grades_gives_nan(rows in rows()) {
        assert_sound(&table(&rows));
    }

    #[test]
    fn no_table_of_extreme_values_gives_nan(
        rows in vec((0..4, 0..4, prop::sample::select(vec![0.0, 5e-324, 1e-160, 0.1, 0.3, 1.0, 1e30, -1e30])), 0..14),
    ) {
        let (items, raters, values): (Vec<i32>, Vec<i32>, Vec<f64>) = rows.into_iter().collect();
        assert_sound(&Ratings::from_values(&Scale::continuous(), &items, &raters, &values).unwrap());
    }

    #[test]
    fn any_text_is_refused_or_gives_a_scale_that_prints_and_parses_back(text in "(nominal:|continuous:)?[-–0-3.,ea é]{0,8}") {
        if let Ok(parsed) = text.parse::<Scale>() {
            prop_assert_eq!(parsed.to_string().parse::<Scale>(), Ok(parsed));
        }
    }
}
