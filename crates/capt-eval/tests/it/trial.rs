use capt_eval::{Error, Protocol, Table7, Trial};
use gradation_models::{
    Abstention, Context, ContextLevel, Example, Prediction, Predictor, Probability, Word,
};
use kappa_agreement::{Correlation, Weights};
use proptest::prelude::*;

use crate::{assert_near, mispronounced, trial_of};

const ROWS: [(usize, f64, Option<f64>); 10] = [
    (0, 1.0, Some(1.2)),
    (0, 1.5, Some(1.1)),
    (0, 2.0, Some(2.6)),
    (0, 2.5, Some(2.4)),
    (1, 3.0, Some(2.0)),
    (1, 4.0, Some(4.4)),
    (1, 3.5, Some(3.0)),
    (1, 1.25, Some(1.9)),
    (1, 4.0, None),
    (2, 1.0, None),
];

#[test]
fn metrics_match_scipy_and_scikit_learn() {
    let found = trial_of(&ROWS, &Protocol::default()).metrics().unwrap();
    assert_eq!(
        (found.tested, found.predicted, found.coverage()),
        (10, 8, Some(0.8))
    );
    let pearson = found.pearson.unwrap();
    assert_near(pearson.r(), 0.8527971607, 1e-9);
    assert_near(pearson.p_value(), 0.0071197736, 1e-9);
    assert_near(pearson.interval().low(), 0.3711857182, 1e-8);
    assert_near(found.spearman.unwrap().r(), 0.8333333333, 1e-9);
    assert_near(found.kappa.unwrap().value(), 0.6666666667, 1e-9);
    assert_near(found.mean_absolute_error, 0.48125, 1e-9);
    assert_near(found.root_mean_square_error, 0.5480077554, 1e-9);
    assert_near(found.bias, -0.01875, 1e-9);
    assert_eq!(
        Vec::from_iter(found.confusion.rows()),
        [[1, 1, 0, 0], [1, 0, 1, 0], [0, 2, 0, 0], [0, 0, 1, 1]]
    );

    let linear = Protocol {
        weights: Weights::Linear,
        ..Protocol::default()
    };
    assert_near(
        trial_of(&ROWS, &linear)
            .metrics()
            .unwrap()
            .kappa
            .unwrap()
            .value(),
        0.3684210526,
        1e-9,
    );
}

#[test]
fn table_7s_printed_intervals_follow_from_its_r_and_numbers_of_words() {
    for (r, predicted, low, high) in [(0.627, 13_766, 0.617, 0.637), (0.644, 14_736, 0.635, 0.653)]
    {
        let found = Correlation::from_r(r, predicted).unwrap();
        assert_near(found.interval().low(), low, 0.001);
        assert_near(found.interval().high(), high, 0.001);
        assert!(found.p_value() < 0.0001);
    }
}

#[test]
fn table_7_tests_mispronounced_words_and_skips_what_was_not_seen() {
    let example = |canonical, heard, ratings: &[f64]| {
        Example::new(
            Word::arpabet(canonical, heard).unwrap(),
            ratings.iter().copied(),
        )
        .unwrap()
    };
    // The paper's Table 6.
    let train = [
        example("r ey t", "r iy t", &[3.0, 4.0, 4.0]),
        example("r ey t er", "r iy t ax", &[4.0, 4.0]),
    ];
    let test = [
        example("r ey t", "r iy t", &[4.0]),
        example("g r ey t", "g r iy t", &[3.0]),
        example("r ey t", "l ey t", &[3.0]),
        example("r ey t", "r ey t", &[1.0]),
    ];
    let table = Table7::new(&train, &test, &Protocol::default()).unwrap();
    assert_eq!(table.rules, 2);
    assert_near(table.maximum.words()[1].answer.unwrap().score, 3.8, 1e-9);
    assert_eq!(table.to_string().lines().count(), 4);
    let counts = table
        .into_trials()
        .map(|trial| trial.metrics().map(|m| (m.tested, m.predicted)).unwrap());
    assert_eq!(counts, [(3, 1), (3, 2), (3, 2)]);
}

/// Scores a word by the number of its speaker's other words.
struct Neighbours;

impl Predictor for Neighbours {
    fn name(&self) -> &str {
        "neighbours"
    }

    fn predict(&self, _: &Word, context: &Context) -> Result<Prediction, Abstention> {
        Ok(Prediction::new(1.0 + context.history.words() as f64).unwrap())
    }
}

#[test]
fn correct_words_are_context_even_where_they_are_not_tested() {
    let correct = Word::arpabet("s ow", "s ow").unwrap().with_speaker("0");
    let examples =
        [mispronounced(0), correct.clone(), correct].map(|word| Example::new(word, [2.0]).unwrap());
    let mut protocol = Protocol {
        context: ContextLevel::Speaker,
        ..Protocol::default()
    };
    let trial = Trial::run(&Neighbours, &examples, &protocol).unwrap();
    assert_eq!(
        Vec::from_iter(trial.words().iter().map(|word| word.answer.unwrap().score)),
        [3.0]
    );
    protocol.all_words = true;
    assert_eq!(
        Trial::run(&Neighbours, &examples, &protocol)
            .unwrap()
            .words()
            .len(),
        3
    );
}

#[test]
fn groups_are_measured_apart() {
    let groups = trial_of(&ROWS, &Protocol::default())
        .metrics_by(|index| ROWS[index].0)
        .unwrap();
    assert_near(
        groups[&0].mean_absolute_error,
        (0.2 + 0.4 + 0.6 + 0.1) / 4.0,
        1e-9,
    );
    assert_eq!(
        (groups[&1].coverage(), groups[&2].coverage()),
        (Some(0.8), Some(0.0))
    );
    assert_eq!(
        (groups[&2].pearson, groups[&2].kappa, groups[&2].bias),
        (None, None, None)
    );
}

#[test]
fn calibration_compares_with_each_listener() {
    let examples = [Example::new(mispronounced(0), [1.0, 2.0, 2.0, 2.0]).unwrap()];
    let mut prediction = Prediction::new(1.5).unwrap();
    prediction.probabilities = Some([0.55, 0.45, 0.0, 0.0].map(|p| Probability::new(p).unwrap()));
    let trial = Trial::from_predictions("given", &examples, [Ok(prediction)], &Protocol::default())
        .unwrap();
    let found = trial.calibration();
    assert_near(found.scores.unwrap().expected_error, 0.25, 1e-9);
    assert_near(
        found.probabilities.unwrap().expected_error,
        (0.3 + 0.3) / 4.0,
        1e-9,
    );
    // One listener leaves 2 × 0.45², and three leave 2 × 0.55².
    assert_near(found.brier, 0.25 * 0.405 + 0.75 * 0.605, 1e-9);
}

#[test]
fn bad_predictions_are_refused_with_their_place() {
    let examples = [0, 1].map(|speaker| Example::new(mispronounced(speaker), [2.0]).unwrap());
    let good = Prediction::new(2.0).unwrap();
    let mut bad = good.clone();
    bad.score = f64::NAN;
    let run = |predictions: Vec<_>| {
        Trial::from_predictions("own", &examples, predictions, &Protocol::default())
    };
    assert!(matches!(
        run(vec![Ok(good.clone()), Ok(bad)]),
        Err(Error::BadScore { index: 1, .. })
    ));
    assert_eq!(
        run(vec![Ok(good)]),
        Err(Error::Length {
            examples: 2,
            predictions: 1
        })
    );
}

#[test]
fn a_stored_trial_loads_and_is_checked() {
    let trial = trial_of(&ROWS, &Protocol::default());
    let json = serde_json::to_string(&trial).unwrap();
    assert_eq!(serde_json::from_str::<Trial>(&json).unwrap(), trial);
    assert!(serde_json::from_str::<Trial>(&json.replace("\"score\":3.5", "\"score\":35")).is_err());
    assert!(
        serde_json::from_str::<Trial>(&json.replace("\"score\":4.4", "\"score\":1e300")).is_err()
    );
}

proptest! {
    #[test]
    fn results_are_finite_and_blind_to_the_order_of_the_words(
        mut rows in prop::collection::vec((0..5_usize, 1.0..=4.0, prop::option::of(prop_oneof![0.0..5.0, -1e6..1e6, Just(2.0)])), 0..30),
    ) {
        let measure = |rows: &[_]| {
            let trial = trial_of(rows, &Protocol::default());
            (trial.metrics().unwrap(), trial.calibration(), trial.bootstrap(&capt_eval::Bootstrap::new(100, 1).unwrap()))
        };
        let forwards = measure(&rows);
        let printed = format!("{forwards:?}");
        prop_assert!(!printed.contains("NaN") && !printed.contains("inf"));
        rows.reverse();
        prop_assert_eq!(forwards, measure(&rows));
    }
}
