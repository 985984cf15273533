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
