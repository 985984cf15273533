use anyhow::Result;
use serde_json::{Value, json};

use crate::{Files, assert_fails, assert_near, json, run};

pub const WORDS: &str = "item,l1,canonical,heard,detected
a,Mandarin,th ih n,s ih n,s ih n
b,Mandarin,th ih n,s ih n,th ih n
c,Mandarin,th ih n,th ih n,th ih n uw
d,Mandarin,th ih n,ih n,f ih n
e,Hindi,th ih n,t ih n,t ih n
";

pub fn diagnose(words: &str, options: &[&str]) -> Result<String> {
    let files = Files::new();
    run(&[
        &["diagnose", &files.write("w.csv", words), "--json"],
        options,
    ]
    .concat())
}

fn found(words: &str, options: &[&str]) -> Value {
    serde_json::from_str(&diagnose(words, options).unwrap()).unwrap()
}

#[test]
fn a_small_table_gives_the_figures_of_a_hand_calculation() {
    let all = found(WORDS, &["--l1", "mandarin"]);
    let th = &all["phones"][0];
    assert_eq!(
        json!([th["phone"], th["total"], th["correct_rate"]]),
        json!(["th", 4, 0.25])
    );
    assert_eq!(
        json!([th["confusions"][0]["heard"], th["confusions"][0]["rate"]]),
        json!(["s", 0.5])
    );
    assert_eq!(all["practice"][0]["heard"], json!(["s", "0"]));
    // Two errors were found, one was missed, and one was invented.
    for figure in ["precision", "recall", "f1"] {
        assert_near(&all["detection"][figure], 2.0 / 3.0, 1e-12);
    }
    assert_near(&all["detection"]["per"], 3.0 / 11.0, 1e-12);
    let lenient = found(
        WORDS,
        &["--l1", "Mandarin", "--convention", "three-alignments"],
    );
    assert_eq!(lenient["detection"]["precision"], 1.0);
    assert_eq!(found(WORDS, &[])["phones"][0]["total"], 5);
    assert!(
        found(&WORDS.replace("detected", "note"), &[])
            .get("detection")
            .is_none()
    );
}

#[test]
fn bad_input_is_named() {
    assert_fails(
        diagnose(WORDS, &["--l1", "Dutch"]),
        "the column `l1` has `Hindi`, `Mandarin`",
    );
    assert_fails(
        diagnose(&WORDS.replace("l1", "x"), &["--l1", "Hindi"]),
        "no column is named `l1`",
    );
    assert_fails(
        diagnose(&WORDS.replace("uw", "xx"), &[]),
        "w.csv, line 4: column `detected`",
    );
    assert_fails(diagnose(WORDS, &["--common", "5"]), "must be from 0 to 1");
    assert_fails(diagnose("canonical,heard\n", &[]), "no rows");
}

#[test]
fn the_report_stands_alone_and_keeps_names_as_text() {
    let files = Files::new();
    let (words, report) = (
        files.write("w.csv", &WORDS.replace("Hindi", "<i>")),
        files.path("report.html"),
    );
    run(&["diagnose", &words, "--l1", "<i>", "--report", &report]).unwrap();
    let page = std::fs::read_to_string(report).unwrap();
    assert!(
        page.contains("&lt;i&gt;")
            && page.contains("<svg")
            && !page.contains("<i>")
            && !page.contains("src=")
    );
}

#[test]
fn the_built_in_learners_are_said_to_be_simulated_and_show_their_habits() {
    assert!(run(&["diagnose"]).unwrap().contains("simulated"));
    assert_eq!(json(&["diagnose"])["hardest"]["vowels"][0], "er");
}

#[test]
fn the_phones_that_the_first_language_lacks_are_marked_and_tested() {
    let options = [
        "--l1",
        "Mandarin",
        "--least-total",
        "1",
        "--l1-phones",
        "n, s, i",
        "--l1-notation",
        "ipa",
    ];
    let all = found(WORDS, &options);
    assert_eq!(all["transfer"]["lacking"], json!(["th", "ih"]));
    assert_eq!(all["phones"][0]["in_l1"], false);
    // th is harder than n, and ih ties with it. Of the three ways to choose two phones, two have th.
    let test = &all["transfer"]["tests"][0];
    assert_eq!(
        json!([test["scope"], test["lacking"], test["harder_share"]]),
        json!(["all", 2, 0.75])
    );
    assert_near(&test["p_value"], 2.0 / 3.0, 1e-12);
    assert!(found(WORDS, &[]).get("transfer").is_none());

    assert!(
        run(&["diagnose", "--l1-phones", "P T K S AA IY UW"])
            .unwrap()
            .contains("in L1")
    );
    assert_fails(
        diagnose(WORDS, &["--l1-phones", "pʰ ʂ"]),
        "(pass --l1-notation ipa)",
    );
    assert_fails(
        diagnose(WORDS, &["--l1-phones", " "]),
        "--l1-phones: it has no phones",
    );
}

/// The phonemes of each language's standard variety. The lists are model-labelled.
const INVENTORIES: [(&str, &str); 6] = [
    (
        "Mandarin",
        "p pʰ t tʰ k kʰ m n ŋ f s ʂ ɕ x ts tʂ tɕ l ɻ j w i y u ə ɤ a ɚ aɪ aʊ eɪ oʊ",
    ),
    (
        "Arabic",
        "b t d k q ʔ m n f θ ð s z ʃ x ɣ ħ ʕ h dʒ l r j w i u a aɪ aʊ",
    ),
    (
        "Hindi",
        "p b t̪ d̪ ʈ ɖ k ɡ m n ŋ f s z ʃ h tʃ dʒ l r ʋ j i ɪ e ɛ ə ɑ ɔ o ʊ u",
    ),
    (
        "Korean",
        "p pʰ t tʰ k kʰ m n ŋ s h tɕ l j w i e ɛ a ʌ o u ɯ",
    ),
    (
        "Spanish",
        "p b t d k ɡ m n ɲ f s x ʝ tʃ l r ɾ j w i e a o u aɪ aʊ eɪ ɔɪ",
    ),
    (
        "Vietnamese",
        "ɓ t tʰ ɗ k p m n ɲ ŋ f v s z x ɣ h tɕ l j w i e ɛ a ə ɯ u o ɔ aɪ aʊ ɔɪ",
    ),
];

#[test]
#[ignore = "needs the real data"]
fn learners_find_the_phones_that_their_first_language_lacks_harder() {
    let table = crate::data("learners/utterances.csv");
    for (language, phones) in INVENTORIES {
        let all = json(&[
            "diagnose",
            &table,
            "--l1",
            language,
            "--l1-phones",
            phones,
            "--l1-notation",
            "ipa",
        ]);
        let tests = all["transfer"]["tests"].as_array().unwrap();
        tests.iter().for_each(|test| println!("{language}: {test}"));
        assert!(tests[0]["harder_share"].as_f64().unwrap() > 0.5);
    }
}
