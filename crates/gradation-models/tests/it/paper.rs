//! The worked examples of Wang, Qian and Meng, and the reading of what they leave open.

use gradation_models::{
    Abstention, Context, DistanceGrader, Error, Grade, LinearRegression, Lookup, MaximumRule,
    Prediction, Predictor, Word,
};
use perceptual_distance::DistanceTable;
use phono_rules::{Comparer, Phoneme, Rule};

use crate::{assert_near, rated, word};

fn rate(heard: &str) -> Word {
    word("r ey t", heard).with_spelling("rate")
}

fn rater(heard: &str) -> Word {
    word("r ey t er", heard).with_spelling("rater")
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn predict(model: &dyn Predictor, word: &Word) -> Result<Prediction, Abstention> {
    model.predict(word, &Context::NONE)
}

fn rules(prediction: &Prediction) -> Vec<String> {
    prediction
        .errors
        .iter()
        .map(|error| error.rule().to_string())
        .collect()
}

#[test]
fn table_5() {
    let examples = [
        rated(rate("r ey t"), &[1.0, 1.0, 1.0]),
        rated(rate("r iy t"), &[3.0, 3.0, 4.0]),
        rated(rate("r iy t"), &[4.0, 3.0]),
        rated(rater("r iy t"), &[4.0, 4.0]),
        rated(rater("r iy t ax"), &[4.0, 3.0, 4.0]),
    ];
    let lookup = Lookup::fit(&examples, Comparer::default()).unwrap();
    for (word, expected) in [
        (rate("r ey t"), 1.0),
        (rate("r iy t"), 3.4),
        (rater("r iy t"), 4.0),
        (rater("r iy t ax"), 3.67),
    ] {
        assert_near(predict(&lookup, &word).unwrap().score, expected, 0.005);
    }
    assert_eq!(
        predict(&lookup, &rate("r ae t")),
        Err(Abstention::UnseenTranscription)
    );
}

#[test]
fn table_6() {
    let examples = [
        rated(rate("r iy t"), &[3.0, 4.0, 4.0]),
        rated(rater("r iy t ax"), &[4.0, 4.0]),
    ];
    let model = MaximumRule::fit(&examples, Comparer::default()).unwrap();
    assert_eq!(
        model.rules(),
        [
            (rule("er -> ax / t _ #"), 4.0),
            (rule("ey -> iy / r _ t"), 3.8)
        ]
    );
    assert_eq!(
        predict(&model, &rate("l iy t")),
        Err(Abstention::UnseenRule(rule("r -> l / # _ ey")))
    );
}

#[test]
fn aching_takes_its_worse_rule() {
    let scores = [
        (rule("ey → ae / # _ k"), 3.26),
        (rule("k → ch / ey _ ih"), 3.57),
    ];
    let model = MaximumRule::from_scores(scores, Comparer::default()).unwrap();
    let aching = predict(&model, &word("ey k ih ng", "ae ch ih ng")).unwrap();
    assert_eq!(rules(&aching), ["ey → ae / # _ k", "k → ch / ey _ ih"]);
    assert_eq!(
        (aching.score, aching.grade, aching.errors[0].severity),
        (3.57, Grade::Major, 3.26)
    );
}

#[test]
fn salient_adds_its_rules_to_the_offset() {
    let scores = [
        (rule("ey → ae / s _ l"), 0.74),
        (rule("iy → 0 / l _ ax"), 1.27),
    ];
    let model = LinearRegression::from_scores(scores, 1.64, Comparer::default()).unwrap();
    let salient = predict(&model, &word("s ey l iy ax n t", "s ae l ax n t")).unwrap();
    assert_eq!(rules(&salient), ["ey → ae / s _ l", "iy → 0 / l _ ax"]);
    assert_near(salient.score, 3.65, 1e-12);
}

/// `b + x = 2`, `b + y = 3` and `b + x + y = 4`. The word without errors takes no part.
#[test]
fn regression_solves_a_system_worked_by_hand() {
    let examples = [
        ("r ey t", 4.0),
        ("r ey t", 1.0),
        ("l ey t", 2.0),
        ("r iy t", 3.0),
        ("l iy t", 4.0),
    ];
    let model = LinearRegression::fit(
        &examples.map(|(heard, rating)| rated(rate(heard), &[rating])),
        Comparer::default(),
    )
    .unwrap();
    assert_near(model.offset(), 1.0, 1e-9);
    assert_near(
        model.rule_score(rule("ey -> iy / r _ t")).unwrap(),
        2.0,
        1e-9,
    );
}

#[test]
fn a_rule_that_occurs_twice_counts_once() {
    let twice = word("b ae b ae b", "b iy b iy b");
    let linear =
        LinearRegression::from_scores([(rule("ae -> iy / b _ b"), 4.0)], 1.0, Comparer::default())
            .unwrap();
    let prediction = predict(&linear, &twice).unwrap();
    assert_eq!((prediction.score, prediction.grade), (5.0, Grade::Major));

    let examples = [
        rated(twice, &[4.0]),
        rated(word("b ae b", "b iy b"), &[2.0]),
    ];
    assert_eq!(
        MaximumRule::fit(&examples, Comparer::default())
            .unwrap()
            .rules()[0]
            .1,
        3.0
    );
}

#[test]
fn there_must_be_a_mispronounced_word_to_fit() {
    assert_eq!(
        Lookup::fit(&[rated(rate("r ey t"), &[1.0])], Comparer::default()),
        Err(Error::NoExamples)
    );
}

/// `4 - 3 (1 - 0.4)(1 - 0.5) = 3.1`.
#[test]
fn the_distance_grader_follows_its_formula() {
    let table = DistanceTable::new(
        [Phoneme::R, Phoneme::L, Phoneme::S],
        &[[0.0, 0.4, 1.0], [0.4, 0.0, 1.0], [1.0, 1.0, 0.0]],
    );
    let grader = DistanceGrader::new(
        table.unwrap().with_gap_costs(&[0.5; 3], &[0.5; 3]).unwrap(),
        Comparer::default(),
    );
    let prediction = predict(&grader, &word("r ay s", "l ay")).unwrap();
    assert_near(prediction.score, 3.1, 1e-9);
    assert_near(prediction.errors[0].severity, 2.2, 1e-9);
}
