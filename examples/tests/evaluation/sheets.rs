//! A teacher's sheet, with the words and a column for each rater.

use anyhow::Result;
use serde_json::Value;

use crate::evaluate::{RATINGS, WORDS, evaluate};
use crate::{Files, assert_fails, run};

/// Runs a command line in which `T` is a file with this text.
pub fn on(text: &str, line: &str) -> Result<String> {
    let files = Files::new();
    let (table, model) = (files.write("t.csv", text), files.path("m.json"));
    let words = line.split(' ').map(|word| match word {
        "T" => table.as_str(),
        "M" => model.as_str(),
        word => word,
    });
    run(&Vec::from_iter(words.chain(["--json"])))
}

fn count(text: &str, line: &str, list: &str) -> usize {
    let found: Value = serde_json::from_str(&on(text, line).unwrap()).unwrap();
    found[list].as_array().unwrap().len()
}

/// `WORDS` with `RATINGS` beside them, and a further column if it has a name.
fn sheet(name: &str, cell: &str) -> String {
    let marks = [
        "3,4,4", "4,4,", "2,,", "1,,", "4,,", "3,,", "2,,", "3,,", "1,,",
    ];
    let (header, body) = WORDS.split_once('\n').unwrap();
    let rows = body.lines().zip(marks);
    let rows = rows.map(|(word, marks)| format!("{word},{marks},{cell}\n"));
    format!("{header},x,y,z,{name}\n{}", String::from_iter(rows)).replace(',', ";")
}

/// Sixteen items that three raters disagree on, with a fourth column.
fn panel(name: &str, cell: impl Fn(f64) -> f64) -> String {
    let row = |i: u32| {
        let (x, y, z) = (1 + i % 4, 1 + i / 4, 1 + (i * 3 + 2) % 4);
        format!("i{i},{x},{y},{z},{}\n", cell(f64::from(x + y + z)))
    };
    format!("item,x,y,z,{name}\n{}", String::from_iter((0..16).map(row)))
}

const EVALUATE: &str = "evaluate --consensus mean --predictors lookup,max T";

#[test]
fn one_sheet_gives_the_figures_of_two_files() {
    let expected = evaluate(WORDS, RATINGS, &[]).unwrap();
    for (text, options) in [
        (sheet("", ""), " --raters all"),
        (sheet("L1", "2"), " T --raters all"),
        (sheet("Remarks", ""), " --raters ALL"),
        (sheet("Remarks", "too fast"), " --raters Z,x,y"),
        (sheet("Average", "3"), " --raters x,y,z"),
    ] {
        assert_eq!(
            on(&text, &format!("{EVALUATE}{options}")).unwrap(),
            expected
        );
    }
    for found in [
        on(
            &sheet("Year", "2"),
            &format!("{EVALUATE} --raters all --by year"),
        ),
        on(
            &sheet("", ""),
            "train T --raters all --predictor max --out M",
        ),
    ] {
        let found: Value = serde_json::from_str(&found.unwrap()).unwrap();
        assert_eq!(found["raters"], 3);
    }
    for line in ["raters T --raters all", "raters T --raters all --nominal"] {
        assert_eq!(count(&sheet("", ""), line, "workers"), 3);
    }
}

#[test]
fn a_column_that_is_no_raters_is_named_with_the_remedy() {
    let all = &*format!("{EVALUATE} --raters all");
    let continuous = "raters T --raters all --scale continuous";
    for (text, line, message) in [
        (sheet("Remarks", "too fast"), all, "`Remarks` is no rater"),
        (
            sheet("Remarks", "fast"),
            "raters T --raters all --nominal",
            "`Remarks` shares",
        ),
        (sheet("Average", "3"), all, "`Average`: by its name"),
        (
            sheet("Total score", "3"),
            continuous,
            "`Total score`: by its name",
        ),
        (panel("Min", |_| 1.0), continuous, "`Min`: by its name"),
        (panel("Count", |_| 3.0), continuous, "`Count`: by its name"),
        (
            RATINGS.into(),
            "raters T --raters all",
            "`worker` suggests a row",
        ),
        (
            sheet("", ""),
            "raters T --raters x,q",
            "no column is named `q`",
        ),
    ] {
        let error = format!("{:#}", on(&text, line).unwrap_err());
        assert!(
            error.contains(message) && error.contains("--raters"),
            "{error}"
        );
    }
    let average = panel("Average", |sum| (sum / 3.0).round());
    assert_eq!(
        count(&average, "raters T --raters x,y,z,average", "workers"),
        4
    );
    assert_fails(on(WORDS, EVALUATE), "no column is a rater's");
}

#[test]
fn the_user_names_the_raters_from_a_list_that_is_ready_to_paste() {
    let table = "item,Year,Anna,Ben\nw0,1,4,4\nw1,2,3,3\n";
    for line in ["raters T", "raters T --wide", "raters T --wide --nominal"] {
        assert_fails(on(table, line), "pass --raters Year,Anna,Ben ");
    }
    assert_eq!(count(table, "raters T --raters Anna,Ben", "workers"), 2);
    for line in [EVALUATE, "train T --out M"] {
        assert_fails(on(&sheet("Year", "2"), line), "pass --raters x,y,z,Year ");
    }
    let awkward = "item;Li,Na;O'Hara\nw0;1;2\n";
    assert_fails(on(awkward, "raters T"), r#"--raters '"Li,Na",O'\''Hara' "#);
    assert_eq!(
        count(awkward, r#"raters T --raters "Li,Na",O'Hara"#, "workers"),
        2
    );
    let transposed = "Rater,w0,w1\nAnna,1,2\nBen,1,3\n";
    assert_fails(
        on(transposed, "raters T --raters all"),
        "transpose the table",
    );
}

#[test]
fn a_row_of_totals_is_no_item() {
    let (line, table) = (
        "raters T --raters all --scale continuous",
        panel("w", |_| 2.0),
    );
    for foot in [
        "Total,40,40,40,32",
        "Total,,,,152",
        "Grand total:,1,2,3,4\nSD,1,1,1,0",
        "Summe,40,40,40,32",
        "Mittel,2.5,2.5,2.5,2",
    ] {
        let error = on(&format!("{table}{foot}\n"), line)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("line 18") && error.contains("remove the row"),
            "{error}"
        );
    }
    assert_fails(
        on(&table.replace("i0,", "Mean,"), line),
        "line 2: `Mean` looks",
    );
    assert_eq!(count(&table.replace("i7,", "total,"), line, "items"), 16);

    let sheet = sheet("", "");
    assert_fails(
        on(
            &format!("{sheet}Total;;;;;;23;8;4;\n"),
            &format!("{EVALUATE} --raters all"),
        ),
        "`Total` looks like a summary",
    );
    assert_eq!(count(&sheet.replace("09;", "total;"), line, "items"), 9);
}

#[test]
fn a_speakers_words_are_not_merged_into_one_item() {
    let table = "Speaker,Word,x,y\nann,ship,1,2\nann,this,3,3\n";
    assert_fails(
        on(table, "raters T --raters all"),
        "line 3: column `Speaker`: the item `ann` is also on line 2",
    );
}

#[test]
fn two_spellings_of_a_rater_are_refused_unless_declared_distinct() {
    for other in ["anna", "Anna.", "Ａｎｎａ"] {
        let long = format!("item,worker,label\na,Anna,1\nb,Anna,2\na,{other},2\n");
        let wide = format!("item,Anna,{other}\na,1,2\nb,2,\n");
        let message = format!("the rater `{other}` looks like `Anna`");
        assert_fails(
            on(&long, "raters T"),
            &format!("line 4: {message} on line 2"),
        );
        assert_fails(on(&wide, "raters T --raters all"), &message);
        assert_eq!(count(&long, "raters T --distinct-raters", "workers"), 2);
        let named = format!("raters T --distinct-raters --raters Anna,{other}");
        assert_eq!(count(&wide, &named, "workers"), 2);
    }
    let ratings = RATINGS.replace("09,x", "09,X");
    assert_fails(evaluate(WORDS, &ratings, &[]), "--distinct-raters");
    assert!(
        evaluate(WORDS, &ratings, &["--distinct-raters"])
            .unwrap()
            .contains("\"raters\"")
    );
}

#[test]
fn errors_name_the_remedy() {
    let table = "item;Anna;Ben\n01;3,5;3\n";
    for (line, message) in [
        ("raters T", "pass --raters Anna,Ben "),
        ("raters T --nominal", "pass --raters Anna,Ben "),
        (
            "raters T --raters all --scale 1-5",
            "pass --scale continuous:1-5",
        ),
        ("raters T --scale 5-1", "write --scale 1-5\n"),
        (
            "train T --scale 5-1",
            "write --scale 1-5, with --best high if a perfect word gets 5",
        ),
        (
            "evaluate T --scale continuous:100-0",
            "write --scale continuous:0-100, with --best",
        ),
        (
            "evaluate T --scale 3..-3",
            "write --scale -3..3, with --best",
        ),
        ("evaluate --wide", "WORDS.csv"),
        ("raters --raters a,b", "RATINGS.csv"),
    ] {
        assert_fails(on(table, line), message);
    }
    assert_fails(evaluate(WORDS, table, &[]), "pass --raters Anna,Ben ");
}
