//! Slips in files and command lines that must not cost data or give a wrong answer.

use std::fs;

use gradation_models::Grader;
use phono_rules::Policy;
use serde_json::Value;

use crate::evaluate::{RATINGS, WORDS, evaluate};
use crate::sheets::on;
use crate::{Files, assert_fails, json, run};

#[test]
fn no_program_replaces_a_file_of_another_kind() {
    let files = Files::new();
    let outputs = [
        ["raters", "--report"],
        ["raters", "--out"],
        ["raters", "--out-workers"],
        ["distances", "--report"],
        ["distances", "--out"],
        ["distances", "--csv"],
        ["calibrate", "--out"],
        ["train", "--out"],
        ["evaluate", "--report"],
        ["diagnose", "--report"],
        ["grade", "--report"],
    ];
    let theirs = [
        RATINGS,
        "item,score,label,uncertainty,ratings,need,my notes\n",
        "<!DOCTYPE html><p>My own page",
        r#"{"<pad>": 0}"#,
        "RIFF\0\0\0\0WAVE",
    ];
    for [program, option] in outputs {
        for text in theirs {
            let path = files.write("precious", text);
            assert_fails(run(&[program, option, &path]), "would be overwritten");
            assert_eq!(fs::read_to_string(path).unwrap(), text);
        }
    }
    // Each replaces its own, and a profile is no model.
    for (number, [program, option]) in outputs.into_iter().take(7).enumerate() {
        let path = files.path(&number.to_string());
        (0..2).for_each(|_| _ = run(&[program, option, &path]).unwrap());
        assert_fails(run(&["train", "--out", &path]), "is no model");
    }
}

#[test]
fn a_network_replaces_only_a_network() {
    let files = Files::new();
    let words = files.write("w.csv", WORDS);
    let lexicon = files.write("l.txt", "thin TH IH N\n");
    let prefix = files.path("net");
    let line = [
        "align",
        &words,
        "--lexicon",
        &lexicon,
        "--variants",
        "2",
        "--openfst",
        &prefix,
    ];
    (0..2).for_each(|_| _ = run(&line).unwrap());
    files.write("net.words.txt", "my list of words\n");
    assert_fails(run(&line), "would be overwritten");
}

#[test]
fn a_missing_value_is_a_row_error_and_not_speech() {
    for (notation, marks) in [
        ("xsampa", ["NA", "#N/A", "NULL"]),
        ("ipa", ["n/a", "--undefined--", "null"]),
    ] {
        for mark in marks {
            for table in [
                format!("canonical,heard\nna,{mark}\nna,na\n"),
                format!("canonical,heard\n{mark},na\nna,na\n"),
                format!("text,heard\nno,{mark}\nno,no\n"),
            ] {
                let found = on(&table, &format!("grade T --notation {notation}")).unwrap();
                let words = &serde_json::from_str::<Value>(&found).unwrap()["words"];
                let error = words[0]["error"].as_str().unwrap();
                assert!(
                    error.contains("line 2") && error.contains("missing value"),
                    "{error}"
                );
                assert!(words[1]["score"].is_number());
            }
        }
    }
}

#[test]
fn two_spellings_of_a_speaker_are_refused_with_their_lines() {
    let words = "item,speaker,canonical,heard,x\n1,Anna,S,S,1\n2,Bo,S,S,1\n3,anna,S,Z,2\n";
    let sentences = words.replace("canonical", "text");
    let message = "line 4: the speaker `anna` looks like `Anna` on line 2";
    for line in [
        "grade T",
        "diagnose T",
        "calibrate T --out M",
        "train T --raters x --out M",
    ] {
        assert_fails(on(words, line), message);
    }
    assert_fails(on(&sentences, "grade T"), message);
}

#[test]
fn one_id_for_two_speakers_is_refused_with_their_lines() {
    let message = "line 3: `w1` is the id of speech by `bo` here, and by `ann` on line 2";
    let table = |header: &str, rest: &str| format!("{header}\nw1,ann,{rest}\nw1,bo,{rest}\n");
    assert_fails(
        on(&table("item,speaker,canonical,heard", "S,S"), "grade T"),
        message,
    );
    assert_fails(
        on(&table("item,speaker,worker,label", "x,1"), "raters T"),
        message,
    );

    let files = Files::new();
    let word = files.write("w.csv", "item,canonical,heard\nw1,S,S\n");
    let merged = files.write("m.csv", &table("item,speaker,heard,probability", "S,0.4"));
    assert_fails(run(&["grade", &word, "--hypotheses", &merged]), message);
    let sentences = files.write("s.csv", &table("utterance,speaker,text,heard", "so,S OW"));
    let hypotheses = files.write("h.csv", "utterance,heard,probability\nw1,S OW,0.4\n");
    assert!(run(&["grade", &sentences]).is_ok());
    assert_fails(
        run(&["grade", &sentences, "--hypotheses", &hypotheses]),
        message,
    );
}

#[test]
fn a_quote_that_opens_a_cell_swallows_no_row() {
    let table = "canonical\theard\n\"TINk\tsINk\nk{t\t\"k{t\nk{t\tk{t\n";
    for program in ["grade", "align", "diagnose"] {
        let line = format!("{program} T --notation xsampa");
        assert_fails(on(table, &line), "line 2: a cell opens with a quote");
    }
    let quoted = "canonical\theard\n\"\"\"TINk\"\tsINk\n";
    assert!(
        on(quoted, "grade T --notation xsampa")
            .unwrap()
            .contains("th → s")
    );
}

#[test]
fn two_test_speakers_give_no_comparison() {
    let found: Value = serde_json::from_str(&evaluate(WORDS, RATINGS, &[]).unwrap()).unwrap();
    assert_eq!(found["test"]["speakers"], 2);
    assert_eq!(found["comparisons"], Value::Array(Vec::new()));
    assert!(found["predictors"][0]["bootstrap"].is_null());
}

#[test]
fn an_adapted_model_keeps_its_policy_unless_one_is_named() {
    let files = Files::new();
    let strict = Grader::english().with_comparer(Policy::strict()).to_json();
    let adapt = format!("--adapt={}", files.write("strict.json", &strict));
    let (words, ratings) = (files.write("w.csv", WORDS), files.write("r.csv", RATINGS));
    let line = [
        "train",
        &words,
        &ratings,
        &adapt,
        "--out",
        &files.path("m.json"),
    ];
    let found = json(&line);
    assert!(found["policy"] == "strict" && found["held_out_pearson"].is_null());
    assert_eq!(
        json(&[&line[..], &["--policy", "default"]].concat())["policy"],
        "default"
    );
}
