//! The `grade` and `train` programs.

use std::process::ExitCode;

use capt_examples::commands::grade;
use clap::Parser;
use serde_json::Value;

use crate::{Files, assert_fails, assert_near, json, run};

const WORDS: &str = "item,speaker,split,word,canonical,heard
1,a,train,rate,r ey t,r ey t
2,a,train,rate,r ey t,r iy t
3,b,train,rate,r ey t,r iy t
4,c,test,rate,r ey t,l ey t
";
const RATINGS: &str = "item,worker,label\n1,x,1\n2,x,3\n2,y,3\n2,z,4\n3,x,4\n3,y,3\n4,x,2\n";

#[test]
fn the_built_in_learner_is_graded_beside_the_experts() {
    let all = json(&["grade"]);
    assert_eq!(all["words"].as_array().unwrap().len(), 16);
    let saw = &all["words"][1];
    assert_eq!(
        (&saw["errors"][0]["rule"], &saw["experts"]),
        (&"ao → iy / s _ #".into(), &4.0.into())
    );
    assert!(run(&["grade"]).unwrap().contains("in he (sounds like she)"));
}

#[test]
fn a_sentence_needs_no_lexicon_and_shows_a_misplaced_stress() {
    let line = [
        "grade",
        "--text",
        "The hotel",
        "--heard",
        "DH AH0 HH OW1 T EH0 L",
    ];
    let all = json(&line);
    assert_eq!(
        all["words"][1]["errors"][0]["stress"],
        serde_json::json!({"expected": 1, "heard": 0})
    );
    assert_eq!(
        all["feedback"][0]["text"],
        "stress the second syllable: ho-TEL"
    );
    assert!(run(&line).unwrap().contains("stress on syllable 1, not 2"));
}

#[test]
fn one_word_has_one_score_however_it_is_given() {
    let files = Files::new();
    let lexicon = files.write("l.txt", "red ɹɛd\ntop tʰɑp\n");
    let score = |line: &[&str], heard| {
        json(&[&["grade", "--notation", "ipa", "--heard", heard], line].concat())["words"][0]["score"].clone()
    };
    let red = score(&["--canonical", "ɹɛd"], "rɛd");
    assert_eq!(red, score(&["--text", "red"], "rɛd"));
    assert_eq!(red, score(&["--text", "red", "--lexicon", &lexicon], "rɛd"));
    let top = score(&["--canonical", "tʰɑp"], "tɑp");
    assert_eq!(top, score(&["--text", "top", "--lexicon", &lexicon], "tɑp"));
    assert!(top.as_f64() > red.as_f64());
}

#[test]
fn a_sentence_in_another_notation_reports_skipped_and_unknown_words() {
    let files = Files::new();
    let lexicon = files.write("l.txt", "ship SH IH1 P\nbig B IH1 G\n");
    let all = json(&[
        "grade",
        "--text",
        "Big ship, Zoe",
        "--lexicon",
        &lexicon,
        "--heard",
        "ʃip zoʊi",
        "--heard-notation",
        "ipa",
    ]);
    let column =
        |key: &str| Vec::from_iter((0..3).map(|index| all["words"][index][key].to_string()));
    assert_eq!(
        column("reason"),
        ["\"skipped\"", "null", "\"not in the lexicon\""]
    );
    assert_eq!(
        (&column("score")[0][..], &column("score")[2][..]),
        ("4.0", "null")
    );
}

#[test]
fn a_bad_row_is_reported_and_the_others_are_graded() {
    let files = Files::new();
    let words = files.write("w.csv", "item,canonical,heard\na,t uw,t qq\nb,t uw,d uw\n");
    let mut out = Vec::new();
    let status = grade::run(&Parser::parse_from(["grade", &words, "--json"]), &mut out).unwrap();
    let all: Value = serde_json::from_slice(&out).unwrap();
    assert_eq!(status, ExitCode::FAILURE);
    assert!(
        all["words"][0]["error"]
            .as_str()
            .unwrap()
            .contains("line 2")
    );
    assert_eq!(all["words"][1]["errors"][0]["rule"], "t → d / # _ uw");
}

#[test]
fn a_trained_model_uses_the_training_rows_and_abstains_elsewhere() {
    let files = Files::new();
    let (words, ratings, model) = (
        files.write("w.csv", WORDS),
        files.write("r.csv", RATINGS),
        files.path("m.json"),
    );
    let summary = json(&[
        "train",
        &words,
        &ratings,
        "--out",
        &model,
        "--predictor",
        "lookup",
        "--consensus",
        "mean",
    ]);
    assert_eq!(
        (&summary["words"], &summary["mispronounced"]),
        (&3.into(), &2.into())
    );
    let all = json(&["grade", &words, "--model", &model]);
    assert_near(&all["words"][1]["score"], 3.4, 1e-9);
    assert!(all["words"][3]["score"].is_null());
    assert_fails(
        run(&["grade", &words, "--model", &model, "--policy", "strict"]),
        "trained with",
    );
    assert_fails(
        run(&[
            "train",
            &words,
            &ratings,
            "--out",
            &model,
            &format!("--adapt={model}"),
        ]),
        "a `lookup` model",
    );

    run(&[
        "train", &words, &ratings, "--out", &model, "--adapt", "--scale", "1-7",
    ])
    .unwrap();
    let late = &json(&["grade", &words, "--model", &model])["words"][3];
    assert_near(
        &late["rating"],
        2.0 * late["score"].as_f64().unwrap() - 1.0,
        1e-9,
    );
}

#[test]
fn a_failed_training_leaves_the_model_file_as_it_was() {
    let (files, precious) = (
        Files::new(),
        r#"{"format_version":2,"predictor":{"default""#,
    );
    let (words, model) = (files.write("w.csv", WORDS), files.write("m.json", precious));
    let ratings = files.write("r.csv", &RATINGS.replace("3,x,4", "3,x,7"));
    assert_fails(run(&["train", &words, &ratings, "--out", &model]), "line 6");
    assert_fails(
        run(&["train", &words, &ratings, "--out", &words]),
        "also an input",
    );
    assert_eq!(std::fs::read_to_string(&model).unwrap(), precious);
    assert_fails(run(&["grade", "--model", &model]), "damaged");
}

#[test]
fn every_kind_of_model_gives_a_rating_on_its_own_scale() {
    let files = Files::new();
    let (words, ratings) = (files.write("w.csv", WORDS), files.write("r.csv", RATINGS));
    let model = files.path("m.json");
    for predictor in ["lookup", "max", "linear", "default"] {
        let options = ["--predictor", predictor, "--scale", "1-7", "--out", &model];
        run(&[&["train", &words, &ratings], &options[..]].concat()).unwrap();
        let word = &json(&["grade", &words, "--model", &model])["words"][0];
        assert_near(
            &word["rating"],
            2.0 * word["score"].as_f64().unwrap() - 1.0,
            1e-9,
        );
    }
}

#[test]
fn every_word_has_the_key_word() {
    let found = json(&["grade", "--text", "the cat sat", "--heard", "DH AH K AE T"]);
    let skipped = &found["words"][2];
    assert!(skipped["word"] == "sat" && skipped["reason"] == "skipped");
    let found = json(&["grade", "--canonical", "K AE T", "--heard", "K AE T"]);
    assert!(found["words"][0].get("word").unwrap().is_null());
}
