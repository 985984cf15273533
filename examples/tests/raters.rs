//! The `raters` program, from its arguments to its output.

use std::fs;

use capt_examples::commands::raters::{Args, run};
use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Two raters who give 1 2 4 4 and 2 1 4 2.
const PAIR: &str = "item,worker,label\na,x,1\nb,x,2\nc,x,4\nd,x,4\na,y,2\nb,y,1\nc,y,4\nd,y,2\n";

const OLD: &str = "item,score,label,uncertainty,ratings,need\nkept\n";

/// A folder of files. An argument that has a dot in it names a file in the folder.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Result<String, String> {
        let place = |word: &str| match word.contains('.') {
            true => self.0.path().join(word),
            false => word.into(),
        };
        let words = ["raters"].into_iter().chain(arguments.split_whitespace());
        let args = Args::try_parse_from(words.map(place)).map_err(|error| error.to_string())?;
        let mut out = Vec::new();
        run(&args, &mut out).map_err(|error| format!("{error:#}"))?;
        Ok(String::from_utf8(out).unwrap())
    }

    fn json(&self, arguments: &str) -> Value {
        let text = self.run(&format!("{arguments} --json")).unwrap();
        let mut found: Value = serde_json::from_str(&text).unwrap();
        found["source"].take();
        found
    }
}

fn column(found: &Value, list: &str, key: &str) -> Value {
    let records = found[list].as_array().unwrap().iter();
    records.map(|record| record[key].clone()).collect()
}

fn rounded(value: &Value) -> f64 {
    (value.as_f64().unwrap() * 1000.0).round() / 1000.0
}

#[test]
fn the_built_in_study_says_that_it_is_simulated_and_its_cheats_are_found() {
    let folder = Folder::with(&[]);
    assert!(folder.run("").unwrap().starts_with("A simulated study"));
    let found = folder.json("");
    for (place, worker) in found["workers"].as_array().unwrap().iter().enumerate() {
        let expected = match worker["worker"].as_str().unwrap() {
            "guesser" => json!("spammer"),
            name if name.starts_with("copier") => json!("colluder"),
            _ => Value::Null,
        };
        assert_eq!(worker["suspicion"], expected);
        assert_eq!(place < 8, expected.is_null());
    }
    let alpha = |key: &str| rounded(&found[key]["alpha"]);
    assert!(alpha("agreement_without_suspects") > alpha("agreement") + 0.2);
}

#[test]
fn the_papers_method_on_two_raters() {
    let found = Folder::with(&[("r.csv", PAIR)]).json("r.csv --method paper");
    assert_eq!(rounded(&found["agreement"]["cohen"]), 0.52);
    assert_eq!(rounded(&found["workers"][1]["score"]), 0.5);
    assert_eq!(column(&found, "items", "item"), json!(["a", "b", "c", "d"]));
    assert_eq!(
        column(&found, "items", "score"),
        json!([1.5, 1.5, 4.0, 3.0])
    );
    assert_eq!(column(&found, "items", "label"), json!([2, 2, 4, 3]));
    assert_eq!(
        column(&found, "distribution", "ratings"),
        json!([2, 3, 0, 3])
    );
}

#[test]
fn other_layouts_give_the_same_result() {
    let renamed = PAIR.replace("item,worker,label", "Clip,Judge,Mark");
    let folder = Folder::with(&[
        ("r.csv", PAIR),
        ("renamed.csv", &renamed),
        (
            "wide.csv",
            "x;Clip;y\r\n1;a;2,0\r\n2;b;1\r\n4;c;4\r\n4;d;2\r\n",
        ),
    ]);
    for scale in ["", "--nominal", "--scale continuous"] {
        let expected = folder.json(&format!("r.csv {scale}"));
        for layout in [
            "renamed.csv --columns clip,judge,mark",
            "wide.csv --raters all --columns clip",
        ] {
            assert_eq!(folder.json(&format!("{layout} {scale}")), expected);
        }
    }
}

#[test]
fn named_labels_keep_their_declared_order_or_have_none() {
    let table = "item,x,y,z\na,low,Low,high\nb,high,high,high\nc,mid,mid,NA\n";
    let folder = Folder::with(&[("r.csv", table)]);
    let ordered = folder.json("r.csv --raters all --scale low,mid,high --method mean");
    assert_eq!(
        column(&ordered, "items", "label"),
        json!(["mid", "high", "mid"])
    );
    let nominal = folder.json("r.csv --raters all --nominal");
    assert_eq!(
        column(&nominal, "items", "label"),
        json!(["low", "high", "mid"])
    );
    assert!(nominal["items"][0]["score"].is_null());
    // Of 8 labels, 2 are in disagreeing pairs; by chance (64 − 4 − 16 − 4) / 7 would be.
    assert_eq!(rounded(&nominal["agreement"]["alpha"]), 0.65);
}

#[test]
fn a_column_of_remarks_is_not_taken_for_a_rater() {
    let folder = Folder::with(&[("r.csv", "item,x,y,note\na,cat,cat,seen\nb,dog,cat,\n")]);
    let error = folder.run("r.csv --raters all --nominal").unwrap_err();
    assert!(error.contains("column `note` shares no label"), "{error}");
}

#[test]
fn undefined_agreement_has_its_reason() {
    let folder = Folder::with(&[("r.csv", "item,x,y\na,2,2\nb,2,2\nc,2,2\n")]);
    let agreement = &folder.json("r.csv --raters all")["agreement"];
    assert!(agreement["alpha"].is_null() && agreement["alpha_undefined"].is_string());
    assert_eq!(agreement["raw"], 1.0);
    let text = folder.run("r.csv --raters all --report r.html").unwrap();
    assert!(text.contains("Agreement is unknown (") && !text.contains("NaN"));
}

#[test]
fn gold_items_get_their_answers_and_score_the_raters() {
    let folder = Folder::with(&[
        ("r.csv", PAIR),
        ("g.csv", "item,label\na,1\nd,4\nunrated,2\n"),
    ]);
    let found = folder.json("r.csv --gold g.csv");
    assert_eq!(column(&found, "workers", "worker"), json!(["x", "y"]));
    assert_eq!(
        column(&found, "workers", "gold_accuracy"),
        json!([1.0, 0.0])
    );
    assert_eq!(found["items"][3]["score"], 4.0);
    assert_eq!(found["gold"]["items"], 2);
}

#[test]
fn saved_files_keep_ids_as_text() {
    let folder = Folder::with(&[(
        "r.csv",
        "item,<b>x,@y\n=1+1,1,2\n007,4,4\n+49123,3,3\n-007,2,2\n",
    )]);
    let outputs = "--out i.csv --out-workers w.csv --report r.html";
    folder
        .run(&format!("r.csv --raters all --method mean {outputs}"))
        .unwrap();
    let items = folder.read("i.csv");
    let starts = [
        "item,score,label,uncertainty,ratings,need",
        "'+49123,3.0,3,",
        "'-007,2.0,2,",
        "007,4.0,4,",
        "'=1+1,1.5,2,",
    ];
    assert_eq!(items.lines().count(), 5);
    assert!(
        items
            .lines()
            .zip(starts)
            .all(|(line, start)| line.starts_with(start)),
        "{items}"
    );
    assert!(folder.read("w.csv").contains("\n'@y,1.0,"));
    let page = folder.read("r.html");
    assert!(page.contains("&lt;b&gt;x") && page.contains("<svg") && !page.contains("<b>"));
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let folder = Folder::with(&[
        ("r.csv", PAIR),
        ("off.csv", "item,label\na,1\nb,7\n"),
        ("twice.csv", "item,label\na,1\na,2\n"),
        ("other.csv", "item,label\nz,1\n"),
        ("old.csv", OLD),
    ]);
    for (arguments, message) in [
        (
            "--scale 1-3 --out old.csv",
            "r.csv, line 4: column `label`: `4` is not on the scale",
        ),
        (
            "--gold off.csv",
            "off.csv, line 3: column `label`: `7` is not on the scale",
        ),
        (
            "--gold twice.csv",
            "line 3: the gold answer of item `a` is given twice",
        ),
        ("--gold other.csv", "no answer for any item"),
        ("--out r.csv", "also an input"),
        ("--out old.csv --report ./old.csv", "two outputs"),
        ("--method best", "`best` is not a consensus method"),
        ("--method paper --scale continuous", "a scale of categories"),
        ("--columns item", "--columns: name three different columns"),
    ] {
        let error = folder.run(&format!("r.csv {arguments}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!([folder.read("r.csv"), folder.read("old.csv")], [PAIR, OLD]);
}

#[test]
fn a_small_honest_panel_has_no_suspect_and_is_told_so() {
    // Mostly good words, and a second rater who is a little harsh and misses the only bad one.
    let rows = ["1,2,1,1", "1,2,1,1", "4,1,4,1", "2,1,2,2", "1,1,1,2"].into_iter();
    let rows = rows.chain(["1,1,1,1"; 25]).enumerate();
    let rows = String::from_iter(rows.map(|(n, row)| format!("w{n},{row}\n")));
    let folder = Folder::with(&[
        ("r.csv", &format!("item,a,b,c,d\n{rows}")),
        ("two.csv", PAIR),
    ]);
    let found = folder.json("r.csv --raters all");
    assert_eq!(
        column(&found, "workers", "suspicion"),
        json!([null, null, null, null])
    );
    assert_eq!(
        column(&found, "workers", "weight"),
        json!([1.0, 1.0, 1.0, 1.0])
    );
    assert_eq!(found["raters_told_apart"], false);
    assert!(
        folder
            .run("r.csv --raters all")
            .unwrap()
            .contains("cannot tell the raters apart")
    );
    assert!(
        folder
            .run("two.csv")
            .unwrap()
            .contains("Nobody can be judged")
    );
    let needs = column(&folder.json("two.csv --nominal"), "items", "need");
    assert_eq!(needs, json!(["tie", "tie", null, "tie"]));
}

/// Shrout and Fleiss 1979, Tables 2 and 4.
#[test]
fn the_icc_that_suits_the_design_comes_first() {
    let panel = "item,a,b,c,d\n1,9,2,5,8\n2,6,1,3,2\n3,8,4,6,8\n4,7,1,2,6\n5,10,5,6,9\n6,6,2,4,7\n";
    let folder = Folder::with(&[
        ("panel.csv", panel),
        ("apart.csv", "item,a,b,c,d\nx,1,2,,\ny,,,5,6\n"),
        ("equal.csv", "item,a,b,c\nx,2,2,2\ny,3,,\n"),
        ("flawless.csv", "item,a,b,c\nx,2,2,2\ny,3,3,3\n"),
    ]);
    let line = |file| format!("{file}.csv --raters all --scale 1-10");
    let agreement = |file| folder.json(&line(file))["agreement"].take();
    let found = agreement("panel");
    for (key, printed) in [
        ("icc", 0.17),
        ("icc_two_way", 0.29),
        ("icc_two_way_mean", 0.62),
    ] {
        assert!((rounded(&found[key]) - printed).abs() < 0.005, "{key}");
    }
    assert_eq!(found["suitable_icc"], "icc_two_way");
    let text = folder.run(&line("panel")).unwrap();
    assert!(text.find("ICC(2,1), one").unwrap() < text.find("ICC(1,1), one").unwrap());
    assert_eq!(agreement("apart")["suitable_icc"], "icc");

    let found = agreement("equal");
    assert!(found["icc"].is_null() && found["fleiss_interval"].is_null());
    let found = agreement("flawless");
    assert!(found["icc"] == 1.0 && found["icc_interval"].is_null());
}
