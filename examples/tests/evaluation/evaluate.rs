use anyhow::Result;
use serde_json::{Value, json};

use crate::{Files, assert_fails, assert_near, json, run};

pub const WORDS: &str = "item,speaker,split,word,canonical,heard
01,ann,train,rate,r ey t,r iy t
02,ann,train,rater,r ey t er,r iy t ax
03,bo,train,bad,b ae d,b ae t
04,bo,train,bad,b ae d,b ae d
05,cy,test,rate,r ey t,r iy t
06,cy,test,great,g r ey t,g r iy t
07,di,test,bad,b ae d,b ae t
08,di,test,so,s ow,s uw
09,di,test,so,s ow,s ow
";

pub const RATINGS: &str = "item,worker,label
01,x,3
01,y,4
01,z,4
02,x,4
02,y,4
03,x,2
04,x,1
05,x,4
06,x,3
07,x,2
08,x,3
09,x,1
";

pub fn evaluate(words: &str, ratings: &str, options: &[&str]) -> Result<String> {
    let files = Files::new();
    let (words, ratings) = (files.write("w.csv", words), files.write("r.csv", ratings));
    let call = [
        "evaluate",
        &words,
        &ratings,
        "--consensus",
        "mean",
        "--predictors",
        "lookup,max",
        "--json",
    ];
    run(&[&call, options].concat())
}

fn found(words: &str, ratings: &str, options: &[&str]) -> Value {
    serde_json::from_str(&evaluate(words, ratings, options).unwrap()).unwrap()
}

#[test]
fn a_small_study_gives_the_figures_of_a_hand_calculation() {
    let all = found(WORDS, RATINGS, &[]);
    assert_eq!(
        (&all["policy"], &all["rules"]),
        (&json!("default"), &json!(3))
    );
    // The maximum rule scores are 3.8, 3.8 and 2, for words rated 4, 3 and 2.
    let max = &all["predictors"][1];
    assert_eq!(
        json!([max["name"], max["tested"], max["predicted"]]),
        json!(["max", 4, 3])
    );
    assert_near(&max["pearson"], 0.75_f64.sqrt(), 1e-9);
    assert_near(&max["kappa"], 0.8, 1e-9);
    assert_near(&max["mae"], 1.0 / 3.0, 1e-9);
    assert_eq!(
        found(WORDS, RATINGS, &["--all-words"])["predictors"][1]["tested"],
        5
    );

    let groups = &found(WORDS, RATINGS, &["--by", "Speaker"])["predictors"][1]["groups"];
    assert_eq!(
        json!([groups[1]["name"], groups[1]["coverage"]]),
        json!(["di", 0.5])
    );
    assert_near(&groups[0]["mae"], 0.5, 1e-9);
}

#[test]
fn other_scales_and_layouts_give_the_same_figures() {
    let expected = found(WORDS, RATINGS, &[]);
    let named = [
        (",1", ",good"),
        (",2", ",fair"),
        (",3", ",poor"),
        (",4", ",bad"),
    ];
    let named = named
        .iter()
        .fold(RATINGS.to_owned(), |text, (grade, name)| {
            text.replace(grade, name)
        });
    assert_eq!(
        found(
            WORDS,
            &named,
            &["--scale", "bad,poor,fair,good", "--best", "high"]
        ),
        expected
    );
    let wide =
        "item,x,y,z\n01,3,4,4\n02,4,4,\n03,2,,\n04,1,,\n05,4,,\n06,3,,\n07,2,,\n08,3,,\n09,1,,\n";
    assert_eq!(found(WORDS, wide, &["--raters", "all"]), expected);
}

#[test]
fn without_a_split_column_speakers_are_held_out() {
    let unsplit = WORDS.replace("split", "note");
    let all = found(&unsplit, RATINGS, &[]);
    assert_eq!(
        json!([all["train"]["speakers"], all["test"]["speakers"]]),
        json!([2, 2])
    );
    let folded = found(&unsplit, RATINGS, &["--folds", "4"]);
    assert_eq!(folded["predictors"][0]["tested"], 7);
    assert_eq!(
        folded["predictors"][0]["folds"].as_array().unwrap().len(),
        4
    );
    // With the column, cross-validation leaves the test words alone.
    assert_eq!(
        found(WORDS, RATINGS, &["--folds", "2"])["predictors"][0]["tested"],
        3
    );
}

#[test]
fn hypotheses_replace_what_was_heard() {
    let files = Files::new();
    let hypotheses = files.write(
        "h.csv",
        "item,heard,probability\n08,s uw,0.1\n08,s ow,0.3\n",
    );
    assert_eq!(
        found(WORDS, RATINGS, &["--hypotheses", &hypotheses])["predictors"][0]["tested"],
        3
    );
}

#[test]
fn bad_input_is_named_with_its_line() {
    for (from, to, message) in [
        ("s uw", "s xx", "w.csv, line 9: column `heard`"),
        (
            "02,",
            "01,",
            "w.csv, line 3: the item `01` is also on line 2",
        ),
        (
            "06,cy,test",
            "06,cy,tset",
            "w.csv, line 7: column `split`: `tset` is not",
        ),
        (
            "06,cy",
            "06,ann",
            "w.csv, line 7: the speaker `ann` has both training and test words",
        ),
        (
            "speaker,split",
            "a,b",
            "w.csv, line 2: the word has no `speaker`",
        ),
        ("test", "dev", "no rated word has `test`"),
        ("train", "dev", "no training word has a rating"),
    ] {
        assert_fails(evaluate(&WORDS.replace(from, to), RATINGS, &[]), message);
    }
    for (from, to, message) in [
        (
            "03,x,2",
            "03,x,5",
            "r.csv, line 7: column `label`: `5` is not on the scale",
        ),
        ("03,x", "3,x", "r.csv, line 7: the item `3` is not in"),
    ] {
        assert_fails(evaluate(WORDS, &RATINGS.replace(from, to), &[]), message);
    }
    assert_fails(
        evaluate(WORDS, RATINGS, &["--context", "utterance"]),
        "no column is named `utterance`",
    );
    assert_fails(
        evaluate(WORDS, RATINGS, &["--scale", "continuous"]),
        "must have two ends",
    );
    assert!(
        evaluate(
            &WORDS.replace("06,cy", "06,ann"),
            RATINGS,
            &["--shared-speakers"]
        )
        .is_ok()
    );
}

#[test]
fn the_report_stands_alone_and_keeps_ids_as_text() {
    let files = Files::new();
    let (words, ratings) = (
        files.write("w.csv", &WORDS.replace("cy", "<i>cy")),
        files.write("r.csv", RATINGS),
    );
    let report = files.path("report.html");
    let printed = run(&[
        "evaluate", &words, &ratings, "--by", "speaker", "--report", &report,
    ])
    .unwrap();
    assert!(printed.contains("Table 7") && printed.contains("<i>cy"));
    let page = std::fs::read_to_string(report).unwrap();
    assert!(
        page.contains("&lt;i&gt;cy")
            && page.contains("<svg")
            && !page.contains("<i>")
            && !page.contains("src=")
    );
    assert_fails(
        run(&["evaluate", &words, &ratings, "--report", &words]),
        "also an input",
    );
}

#[test]
fn the_simulated_study_runs_the_papers_whole_chain() {
    let all = json(&[
        "evaluate",
        "--consensus",
        "paper",
        "--predictors",
        "lookup,max,linear",
        "--resamples",
        "100",
    ]);
    assert_eq!(
        json!([all["simulated"], all["raters"], all["test"]["speakers"]]),
        json!([true, 287, 50])
    );
    assert!(all["distrusted_raters"].as_u64() > Some(0));
    for predictor in all["predictors"].as_array().unwrap() {
        assert!(
            predictor["pearson"].as_f64() > Some(0.5) && predictor["coverage"].as_f64() < Some(1.0)
        );
    }
}
