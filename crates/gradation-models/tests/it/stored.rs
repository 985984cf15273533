//! Saving and loading.

use gradation_models::{
    Context, DistanceGrader, Error, Example, Fit, GradedSentence, Grader, Method, Model,
    Prediction, Predictor, Priority, Word,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::{assert_fails, assert_near, corpus, graded, word};

/// Files in format 1, which every later version must open. Never change them.
const FORMAT_1: [&str; 5] = [
    include_str!("../format-1/lookup.json"),
    include_str!("../format-1/max.json"),
    include_str!("../format-1/linear.json"),
    include_str!("../format-1/distance.json"),
    include_str!("../format-1/default.json"),
];

#[test]
fn a_loaded_model_equals_the_saved_one() {
    let examples = corpus([1.0, 2.3, 3.7]);
    let fitted = Method::ALL.map(|method| method.fit(&examples).unwrap());
    for model in fitted
        .into_iter()
        .chain([DistanceGrader::default().into(), Grader::english().into()])
    {
        let loaded = Model::from_json(&model.to_json()).unwrap();
        assert_eq!(loaded, model);
        assert_eq!(
            loaded.predict(examples[1].word(), &Context::NONE),
            model.predict(examples[1].word(), &Context::NONE)
        );
    }
}

/// The files were written for this test, and the scores worked out from them by hand.
///
/// In `default.json`, *rate* said as *late* has one key in each template, with a weight of 1/16 in
/// the first channel. The word's scales sum to 8.5 + ℓ and the error's to 15.6 + ℓ, where
/// ℓ = 2 (ln 3 - 1.1). So S = 4.35147, and the score is 1 + σ(ln S) + σ(ln S - 1) + σ(ln S - 2).
#[test]
fn format_1_opens_and_predicts_as_it_did() {
    let late = word("r ey t", "l ey t").with_spelling("rate");
    for (json, expected) in FORMAT_1.into_iter().zip([3.4, 3.8, 2.38, 2.2, 2.7993]) {
        assert_near(
            Model::from_json(json)
                .unwrap()
                .predict(&late, &Context::NONE)
                .unwrap()
                .score,
            expected,
            1e-4,
        );
    }
}

/// The file holds two sentences and the first one's priorities, as the release of format 1 wrote them.
#[test]
fn results_of_format_1_open_whole() {
    fn holds(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (Value::Object(new), Value::Object(old)) => old
                .iter()
                .all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old))),
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
            }
            _ => new == old,
        }
    }
    let json = include_str!("../format-1/sentences.json");
    let loaded: (GradedSentence, GradedSentence, Vec<Priority>) =
        serde_json::from_str(json).unwrap();
    // A priority's target was in the IPA, and is saved again by its label.
    let mut saved = serde_json::to_value(&loaded).unwrap();
    for (index, priority) in loaded.2.iter().enumerate() {
        saved[2][index]["target"] = serde_json::to_value(priority.target).unwrap();
    }
    assert!(holds(&saved, &serde_json::from_str(json).unwrap()));
    let again = serde_json::to_string(&loaded).unwrap();
    assert_eq!(serde_json::from_str(&again).ok(), Some(loaded));

    // The same letter is another sound in ARPAbet.
    saved[2][0]["target"] = "y".into();
    let target = |saved: &Value| {
        serde_json::from_value::<Priority>(saved[2][0].clone())
            .unwrap()
            .target
            .unwrap()
    };
    assert!(!target(&saved).is_vowel());
    saved[2][0].as_object_mut().unwrap().remove("notation");
    assert!(target(&saved).is_vowel());
}

#[test]
fn a_format_1_model_is_saved_again_without_loss_and_hears_no_stress() {
    let old = Grader::from_json(FORMAT_1[4]).unwrap();
    assert_eq!(Grader::from_json(&old.to_json()).unwrap(), old);
    assert!(
        old.grade(&word("hh ow0 t eh1 l", "hh ow1 t eh0 l"))
            .unwrap()
            .errors
            .is_empty()
    );
}

#[test]
fn a_model_that_names_another_table_of_everyday_words_is_refused() {
    let json = Grader::english()
        .to_json()
        .replace("\"everyday_words\":1", "\"everyday_words\":2");
    assert_fails(
        Grader::from_json(&json),
        "version 2 of the table of everyday words",
    );
}

#[test]
fn a_newer_or_damaged_file_is_refused() {
    let newer = r#"{"predictor": {"neural": {}}, "format_version": 7}"#;
    assert_eq!(
        Model::from_json(newer),
        Err(Error::NewerFormat {
            found: 7,
            newest: 2
        })
    );
    assert_fails(Model::from_json(""), "damaged");
    assert_fails(
        Model::from_json(&FORMAT_1[1].replace("3.8", "1e300")),
        "not a usable score",
    );
    assert_fails(
        Model::from_json(&FORMAT_1[1].replace("r → l", "r → qq")),
        "qq",
    );
    assert_fails(
        Model::from_json(&FORMAT_1[4].replace("2.5, 3.5", "3.5, 2.5")),
        "must rise",
    );
    assert_fails(
        serde_json::from_str::<Grader>(FORMAT_1[0]),
        "a `lookup` model",
    );
}

#[test]
fn words_examples_and_predictions_load_with_their_checks() {
    let example = corpus([1.0, 2.0, 3.0]).remove(1);
    let json = serde_json::to_string(&example).unwrap();
    assert_eq!(serde_json::from_str::<Example>(&json).unwrap(), example);
    assert_fails(
        serde_json::from_str::<Example>(&json.replace("[2.0,", "[9.0,")),
        "off the scale",
    );
    let json = serde_json::to_string(example.word()).unwrap();
    assert_fails(
        serde_json::from_str::<Word>(&json.replace("\"probability\":1.0", "\"probability\":0.5")),
        "sum to 1",
    );
    let prediction = graded(example.word());
    assert_eq!(
        serde_json::from_str::<Prediction>(&serde_json::to_string(&prediction).unwrap()).unwrap(),
        prediction
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_model_with_any_numbers_is_refused_or_gives_finite_scores(
        json in select(&FORMAT_1[..]),
        changes in prop::collection::vec((any::<Index>(), select(&["0", "1", "-30", "30", "32767", "-32768", "1e-320", "1e6", "1e308"][..])), 1..5),
    ) {
        let mut pieces: Vec<&str> = json.split_inclusive([' ', ',', '[', ']', '}']).flat_map(|piece| {
            let (token, end) = piece.split_at(piece.len() - 1);
            [token, end]
        }).collect();
        let numbers: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].parse::<f64>().is_ok()).collect();
        for (place, number) in changes {
            pieces[*place.get(&numbers)] = number;
        }
        if let Ok(model) = Model::from_json(&pieces.concat()) {
            let heard = gradation_models::Heard::from_probabilities([("l ey t".parse().unwrap(), 0.5), ("m".parse().unwrap(), 1e-300)]);
            let word = word("r ey t", "").with_heard(heard.unwrap()).unwrap();
            let context = Context { history: [&graded(&word)].into_iter().collect(), ..Context::NONE };
            for prediction in [Context::NONE, context].iter().flat_map(|context| model.predict(&word, context)) {
                prop_assert!(prediction.score.is_finite() && prediction.errors.iter().all(|error| error.severity.is_finite()));
            }
        }
    }
}

#[test]
fn any_value_of_a_cue_gives_finite_scores() {
    let model = serde_json::to_value(Grader::english()).unwrap();
    let path = "/predictor/default/ear/cues/parameters";
    for name in model.pointer(path).unwrap().as_object().unwrap().keys() {
        for value in [0.0, -1e308, 1e308] {
            let mut changed = model.clone();
            changed.pointer_mut(path).unwrap()[name] = value.into();
            let grader: Grader = serde_json::from_value(changed).unwrap();
            for heard in ["k aa1 m p y ah0 t er0", "g ah m p uw t er ah", "<unk>"] {
                let score = grader
                    .grade(&word("k ah0 m p y uw1 t er0", heard))
                    .unwrap()
                    .score;
                assert!((1.0..=4.0).contains(&score), "{name} {value}");
            }
        }
    }
}
