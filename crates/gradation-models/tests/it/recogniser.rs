//! Hypotheses and confidences.

use gradation_models::{
    Abstention, Context, DistanceGrader, Grader, Heard, Prediction, Predictor, Word,
};
use phono_rules::Pronunciation;

use crate::{assert_fails, assert_near, graded, word};

fn phones(text: &str) -> Pronunciation {
    text.parse().unwrap()
}

fn heard(hypotheses: &[(&str, f64)]) -> Result<Heard, gradation_models::Error> {
    Heard::from_probabilities(hypotheses.iter().map(|&(text, p)| (phones(text), p)))
}

fn think(heard: Heard) -> Word {
    Word::new([phones("th ih ng k")], heard).unwrap()
}

fn confidences(prediction: &Prediction) -> Vec<(String, f64)> {
    let rounded = |p: f64| (p * 1e6).round() / 1e6;
    prediction
        .errors
        .iter()
        .map(|error| (error.rule().to_string(), rounded(error.confidence.get())))
        .collect()
}

#[test]
fn an_error_is_as_sure_as_the_hypotheses_that_have_it() {
    let hypotheses = [
        ("s ih ng k", 0.5),
        ("s iy ng k", 0.28),
        ("th ih ng k", 0.2),
        ("th ih ng", 0.02),
    ];
    let prediction = graded(&think(heard(&hypotheses).unwrap()));
    assert_eq!(
        confidences(&prediction),
        [
            ("th → s / # _ ih".into(), 0.78),
            ("ih → iy / th _ ng".into(), 0.28)
        ]
    );
    assert_near(prediction.mispronounced.get(), 0.8, 1e-12);
    assert_eq!(prediction.errors[1].hypothesis, 1);
}

/// Three quarters of the hypotheses, times 1 - 0.5².
#[test]
fn missing_mass_lowers_confidence_and_never_raises_the_score() {
    let prediction = graded(&think(
        heard(&[("s ih ng k", 0.375), ("th ih ng k", 0.125)]).unwrap(),
    ));
    assert_eq!(confidences(&prediction)[0].1, 0.5625);
    let sure = graded(&word("th ih ng k", "s ih ng k")).score;
    assert!(graded(&think(heard(&[("s ih ng k", 0.1)]).unwrap())).score <= sure);
}

#[test]
fn the_score_rises_from_the_clean_word_to_the_sure_error() {
    let score = |p: f64| {
        graded(&think(
            heard(&[("s ih ng k", p), ("th ih ng k", 1.0 - p)]).unwrap(),
        ))
        .score
    };
    let scores = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.999, 1.0].map(score);
    assert!(scores.is_sorted(), "{scores:?}");
    assert_eq!(scores[0], graded(&word("th ih ng k", "th ih ng k")).score);
    assert_near(
        scores[6],
        graded(&word("th ih ng k", "s ih ng k")).score,
        0.02,
    );
}

#[test]
fn doubt_between_two_errors_is_no_doubt_that_there_is_one() {
    let word =
        think(heard(&[("s ih ng k", 0.45), ("t ih ng k", 0.3), ("f ih ng k", 0.25)]).unwrap());
    let prediction = graded(&word);
    assert!(
        prediction
            .errors
            .iter()
            .any(|error| error.severity < prediction.score)
    );
    let flagged = gradation_models::Feedback::new().flagged(&word, &prediction);
    assert_eq!(flagged, [&prediction.errors[0]]);
}

#[test]
fn the_score_lies_between_those_of_the_hypotheses() {
    for pair in [
        ["s ih ng k", "s ih ng"],
        ["s ih ng k", "th iy ng k"],
        ["s ih1 ng k", "s ih0 ng k"],
    ] {
        let [a, b] = pair.map(|text| graded(&word("th ih ng k", text)).score);
        let both = graded(&think(heard(&pair.map(|text| (text, 0.5))).unwrap())).score;
        assert!(
            a.min(b) - 1e-9 <= both && both <= a.max(b) + 1e-9,
            "{pair:?}"
        );
    }
}

#[test]
fn order_and_repeats_of_hypotheses_make_no_difference() {
    let once = heard(&[("s ih ng k", 0.5), ("f ih ng k", 0.25)]);
    assert_eq!(
        once,
        heard(&[
            ("s ih ng k", 0.25),
            ("f ih ng k", 0.25),
            ("s ih ng k", 0.25),
            ("t", 0.0)
        ])
    );
}

#[test]
fn a_doubled_insertion_is_two_errors_in_each_hypothesis() {
    let prediction = graded(&think(
        heard(&[("th ih ng k m m", 0.5), ("s ih ng k m m", 0.5)]).unwrap(),
    ));
    let sure = prediction
        .errors
        .iter()
        .filter(|error| error.confidence.get() == 1.0);
    assert_eq!((sure.count(), prediction.errors.len()), (2, 3));
}

#[test]
fn phone_confidences_are_independent_chances() {
    let word = think(Heard::from_confidences(phones("s ih ng"), [0.8, 1.0, 0.5]).unwrap());
    assert_eq!(
        confidences(&graded(&word)),
        [
            ("th → s / # _ ih".into(), 0.8),
            ("k → 0 / ng _ #".into(), 0.5)
        ]
    );
    assert_near(graded(&word).mispronounced.get(), 1.0 - 0.2 * 0.5, 1e-12);

    let by_distance = DistanceGrader::default()
        .predict(&word, &Context::NONE)
        .unwrap();
    let kept = by_distance
        .errors
        .iter()
        .map(|error| 1.0 - error.confidence.get() * error.evidence.distance.unwrap().get());
    assert_near(by_distance.score, 4.0 - 3.0 * kept.product::<f64>(), 1e-12);
}

#[test]
fn only_noise_is_not_assessed() {
    assert_eq!(
        Grader::english().grade(&word("t uw", "spn")),
        Err(Abstention::NotAssessed)
    );
}

#[test]
fn bad_recogniser_output_is_named() {
    assert_fails(heard(&[]), "at least one hypothesis");
    assert_fails(heard(&[("t", 0.5), ("d", -3.2)]), "probability 1 is -3.2");
    assert_fails(heard(&[("t", 0.7), ("d", 0.7)]), "sum to 1.4");
    assert_fails(heard(&[("t", 0.001); 257]), "limit of 256");
    assert_fails(
        Heard::from_log_scores([(phones("t"), f64::NAN)]),
        "log score 0 is NaN",
    );
    assert_fails(
        Heard::from_confidences(phones("t uw"), [0.5]),
        "expected 2 confidences, but there are 1",
    );
}

/// Odds of 4 to 1 for the error, times an eighth for a false alarm, are a belief of one third.
#[test]
fn the_score_is_the_expected_grade_and_severity_does_not_depend_on_belief() {
    let [clean, wrong] = ["th ih ng k", "s ih ng k"].map(|text| graded(&word("th ih ng k", text)));
    let unsure = graded(&think(
        heard(&[("s ih ng k", 0.8), ("th ih ng k", 0.2)]).unwrap(),
    ));
    assert_near(unsure.score, (2.0 * clean.score + wrong.score) / 3.0, 1e-9);
    assert_eq!(unsure.errors[0].severity, wrong.errors[0].severity);
}
