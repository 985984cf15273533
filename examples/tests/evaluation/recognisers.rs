//! `grade`, `calibrate`, `train` and `evaluate` on what recognisers give.

use npyz::WriterBuilder;
use serde_json::Value;

use crate::{Files, assert_fails, assert_near, json, run};

const TOKENS: &str = "AY TH S IH NG K OW W IY F <pad>";

impl Files {
    /// Saves `name.npy`, with two frames and a blank for each phone of `spoken`, and `vocab.json`.
    fn record(&self, name: &str, spoken: &str) -> String {
        let columns: serde_json::Map<_, _> = TOKENS
            .split(' ')
            .zip(0..)
            .map(|own| (own.0.into(), own.1.into()))
            .collect();
        self.write("vocab.json", &Value::from(columns).to_string());
        let frames = spoken.split(' ').flat_map(|own| [own, own, "<pad>"]);
        let logits = Vec::from_iter(frames.flat_map(|own| {
            TOKENS
                .split(' ')
                .map(move |token| if token == own { 14.0_f32 } else { 0.0 })
        }));
        self.save(
            name,
            &[logits.len() as u64 / 11, 11],
            npyz::Order::C,
            &logits,
        )
    }

    fn save<T: npyz::AutoSerialize + Copy>(
        &self,
        name: &str,
        shape: &[u64],
        order: npyz::Order,
        values: &[T],
    ) -> String {
        let path = self.path(&format!("{name}.npy"));
        let options = npyz::WriteOptions::new()
            .default_dtype()
            .shape(shape)
            .order(order);
        let mut file = options
            .writer(std::fs::File::create(&path).unwrap())
            .begin_nd()
            .unwrap();
        file.extend(values.iter().copied()).unwrap();
        file.finish().unwrap();
        path
    }
}

fn column<'a>(all: &'a Value, key: &str) -> Vec<&'a Value> {
    all.as_array()
        .unwrap()
        .iter()
        .map(|own| &own[key])
        .collect()
}

#[test]
fn one_sentence_from_posteriors_has_its_words_phones_times_and_summary() {
    let files = Files::new();
    let path = files.record("a", "AY S IH NG K S OW");
    let found = json(&[
        "grade",
        "--text",
        "I think so.",
        "--posteriors",
        &path,
        "--frame-ms",
        "40",
    ]);
    let think = &found["words"][1];
    assert_eq!(
        (&think["text_span"], &think["flagged"]),
        (&serde_json::json!([2, 7]), &true.into())
    );
    // The frames of `s` are the fourth and fifth, and it has half of the blank on each side.
    assert_eq!(
        [&think["start_s"], &think["phones"][0]["end_s"]],
        [0.1, 0.22]
    );
    assert_eq!(column(&think["phones"], "phone"), ["th", "ih", "ng", "k"]);
    assert_eq!(
        [
            &think["phones"][0]["said"],
            &found["utterances"][0]["on_prompt"]
        ],
        [&Value::from("s"), &true.into()]
    );
    assert_eq!(found["feedback"][0]["examples"][0]["position"], 1);
    assert!(
        run(&["grade", "--text", "I think so.", "--posteriors", &path])
            .unwrap()
            .contains("0.05–0.29")
    );
}

#[test]
fn a_matrix_is_read_however_it_was_saved_or_else_named() {
    let files = Files::new();
    let path = files.record("a", "S OW");
    let grade = |path: &str| run(&["grade", "--text", "so", "--posteriors", path, "--json"]);
    let (values, _) = capt_examples::posteriors::read_matrix(path.as_ref()).unwrap();
    let by_column = Vec::from_iter((0..66).map(|at| f64::from(values[at % 6 * 11 + at / 6])));
    let halves = Vec::from_iter(values.iter().copied().map(npyz::half::f16::from_f32));
    for other in [
        files.save("b", &[6, 11], npyz::Order::Fortran, &by_column),
        files.save("c", &[1, 6, 11], npyz::Order::C, &halves),
    ] {
        assert_eq!(grade(&other).unwrap(), grade(&path).unwrap());
    }
    assert_fails(
        grade(&files.save("d", &[11, 6], npyz::Order::C, &by_column)),
        "d.npy: the matrix is 11 × 6",
    );
    assert_fails(
        grade(&files.save("e", &[66], npyz::Order::C, &values)),
        "the shape [66]",
    );
    assert_fails(
        grade(&files.save("f", &[6, 11], npyz::Order::C, &[0_i32; 66])),
        "must hold floats",
    );
    assert_fails(
        grade(&files.write("g.npy", "S OW")),
        "g.npy: this is no .npy file",
    );
    for (vocabulary, message) in [
        (r#"{"<pad>":0,"S":2}"#, "no token has column 1"),
        (r#"["<pad>","ʃ"]"#, "pass --heard-notation ipa"),
    ] {
        files.write("vocab.json", vocabulary);
        assert_fails(grade(&path), message);
    }
}

#[test]
fn the_rows_of_an_utterance_are_its_prompt_and_a_bad_file_fails_only_its_own() {
    let files = Files::new();
    files.record("a", "AY S IH NG K");
    files.record("b", "W IY TH IH NG K");
    let rows = "utterance,word,canonical\na,I,AY\nb,we,W IY\na,think,TH IH NG K\nlost,so,S OW\nb,think,TH IH NG K\n";
    let words = json(&[
        "grade",
        &files.write("w.csv", rows),
        "--posteriors",
        &files.path(""),
    ]);
    assert_eq!(column(&words["words"], "item"), ["1", "2", "3", "4", "5"]);
    assert!(words["words"][2]["flagged"] == true && words["words"][4]["flagged"] == false);
    assert!(
        words["words"][3]["error"]
            .as_str()
            .unwrap()
            .contains("lost.npy")
    );

    let table = files.write("s.csv", "utterance,text\na,I think\nb,we think\n");
    let sentences = json(&["grade", &table, "--posteriors", &files.path("")]);
    assert_eq!(
        column(&sentences["words"], "utterance"),
        ["a", "a", "b", "b"]
    );
    assert_eq!(
        column(&sentences["utterances"], "completeness"),
        column(&words["utterances"], "completeness")
    );
    assert_eq!(sentences["utterances"][1]["accuracy"], 100.0);

    let shared = files.write("t.csv", "speaker,utterance,text\nann,a,I\nbo,a,think\n");
    let found = json(&["grade", &shared, "--posteriors", &files.path("")]);
    assert!(
        found["words"][0]["error"]
            .as_str()
            .unwrap()
            .contains("both `ann` and `bo`")
    );
}

#[test]
fn a_sentences_table_takes_phones_scores_and_times() {
    let files = Files::new();
    let rows = "utterance,text,heard,phone_scores,phone_times\n\
        a,I think,AY TH IH NG K,1 0.03 1 1 1,0-0.1 0.1-0.2 0.2-0.3 0.3-0.4 0.4-0.5\nb,so,S OW,1,0-1 1-2\nc,I think,AY,1,0-1\n";
    let found = json(&["grade", &files.write("s.csv", rows)]);
    assert_eq!(
        (&found["words"][1]["flagged"], &found["words"][1]["end_s"]),
        (&true.into(), &0.5.into())
    );
    assert!(
        found["words"][2]["error"]
            .as_str()
            .unwrap()
            .contains("line 3: column `phone_scores`: expected 2")
    );
    assert_eq!(
        [&found["words"][4]["word"], &found["words"][4]["reason"]],
        ["think", "skipped"]
    );
    assert_near(&found["utterances"][1]["completeness"], 50.0, 0.0);

    let aligned = json(&[
        "grade",
        &files.write("w.csv", "canonical,phone_scores\nSH IH P,\"1 0,05 1\"\n"),
    ]);
    let single = json(&[
        "grade",
        "--canonical",
        "SH IH P",
        "--heard",
        "SH IH P",
        "--phone-scores",
        "1 0.05 1",
    ]);
    assert!(aligned["words"][0]["flagged"] == true && aligned["score"] == single["score"]);
}

#[test]
fn scores_and_times_may_be_one_for_each_token() {
    let line = [
        "grade",
        "--text",
        "a car",
        "--heard-notation",
        "espeak",
        "--heard",
        "sil ɐ k ɑːɹ sil",
    ];
    let found = json(
        &[
            &line[..],
            &[
                "--phone-scores",
                "1 1 0.02 1 1",
                "--phone-times",
                "1e-05-1 1-1.1 1.1-1.2 1.2-1.4 1.4-2",
            ],
        ]
        .concat(),
    );
    assert_eq!(
        column(&found["words"][1]["phones"], "start_s"),
        [1.1, 1.2, 1.2]
    );
    assert_eq!(column(&found["words"], "flagged"), [false, true]);
}

#[test]
fn calibrate_saves_a_profile_that_grade_takes() {
    let files = Files::new();
    let table = files.write(
        "s.csv",
        &[
            "text,heard\n",
            &"I think so,AY F IH NG K S OW\nI think so,AY TH IH NG K S OW\n".repeat(30),
        ]
        .concat(),
    );
    let profile = files.path("p.json");
    let summary = json(&["calibrate", &table, "--out", &profile]);
    assert_eq!(
        (&summary["words"], &summary["false_alarms"][0]),
        (
            &180.into(),
            &serde_json::json!({"error": "th → f", "count": 30.0})
        )
    );

    let flagged = |profile: &[&str]| {
        json(
            &[
                &["grade", "--text", "thought", "--heard", "F AO T"],
                profile,
            ]
            .concat(),
        )["words"][0]["flagged"]
            == true
    };
    assert!(flagged(&[]) && !flagged(&["--profile", &profile]));
    let posteriors = files.record("a", "S OW");
    assert_fails(
        run(&[
            "grade",
            "--text",
            "so",
            "--posteriors",
            &posteriors,
            "--profile",
            &profile,
        ]),
        "fitted on one-best phones, and these words have posteriors",
    );
    assert_fails(
        run(&[
            "grade",
            "--text",
            "so",
            "--heard",
            "S OW",
            "--profile",
            &table,
        ]),
        "cannot use the profile",
    );
    assert_fails(
        run(&["calibrate", &table, "--out", &table]),
        "is also an input",
    );
    assert_fails(
        run(&[
            "calibrate",
            &files.write("few.csv", "text,heard\nso,S OW\n"),
            "--out",
            &profile,
        ]),
        "at least 100 words",
    );
    assert!(
        run(&["calibrate"])
            .unwrap()
            .contains("commonest false alarms")
    );
}

#[test]
fn train_and_evaluate_take_posteriors_and_measure_phones_words_and_utterances() {
    let files = Files::new();
    let mut rows =
        String::from("item,speaker,utterance,canonical,phone_ratings,utterance_rating,teacher\n");
    for number in 0..24 {
        let (first, rating) = [("TH", 1), ("F", 2), ("S", 4)][number % 3];
        files.record(&number.to_string(), &format!("W IY {first} IH NG K"));
        let ids = format!("{},{number}", number / 6);
        rows += &format!(
            "{number}a,{ids},W IY,1 1,{rating},1\n{number}b,{ids},TH IH NG K,{rating} 1 1 1,{rating},{rating}\n"
        );
    }
    let (table, folder, model) = (
        files.write("w.csv", &rows),
        files.path(""),
        files.path("m.json"),
    );
    assert_eq!(
        json(&[
            "train",
            &table,
            "--raters=teacher",
            "--posteriors",
            &folder,
            "--out",
            &model
        ])["recogniser"],
        "posteriors"
    );
    let found = json(&[
        "evaluate",
        &table,
        "--raters=teacher",
        "--posteriors",
        &folder,
        "--model",
        &model,
    ]);
    for predictor in found["predictors"].as_array().unwrap() {
        for (level, count) in [("phones", 72), ("words", 24), ("utterances", 12)] {
            let own = &predictor["levels"][level];
            assert!(
                own["count"] == count && own["pearson"].as_f64().unwrap() > 0.7,
                "{level}: {own}"
            );
        }
    }
    let wrong = files.write("x.csv", &rows.replace("W IY,1 1,", "W IY,1,"));
    assert_fails(
        run(&[
            "evaluate",
            &wrong,
            "--raters=teacher",
            "--posteriors",
            &folder,
        ]),
        "line 2: column `phone_ratings`: expected 2",
    );
}
