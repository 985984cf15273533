//! The `align` program.

use std::process::ExitCode;

use anyhow::Result;
use capt_examples::commands::align::{self, Args};
use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

fn run(arguments: &[&str]) -> Result<(String, ExitCode)> {
    let args = Args::try_parse_from(["align"].iter().chain(arguments))?;
    let mut out = Vec::new();
    let status = align::run(&args, &mut out)?;
    Ok((String::from_utf8(out)?, status))
}

fn run_json(arguments: &[&str]) -> Value {
    serde_json::from_str(&run(&[arguments, &["--json"]].concat()).unwrap().0).unwrap()
}

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

const LEXICON: &str = "i AY1\nthink TH IH1 NG K\nso S OW1\n";
const WORDS: &str = "item,canonical,heard\n01,TH IH N,S IH N\n02,TH IH N,TH IH N\n";

#[test]
fn without_arguments_it_gives_the_papers_rules() {
    let (text, status) = run(&[]).unwrap();
    assert!(
        text.contains("k → ch / ey _ ih") && text.contains("iy → 0 / l _ ax"),
        "{text}"
    );
    assert_eq!(status, ExitCode::SUCCESS);
}

#[test]
fn one_word_may_be_in_two_notations() {
    let word = [
        "--canonical",
        "N AO1 R TH",
        "--heard",
        "nɔːf",
        "--heard-notation",
        "ipa",
    ];
    let found = &run_json(&word)["words"][0];
    assert_eq!(found["ops"], "MMDM");
    assert_eq!(found["rules"], json!(["r → 0 / ao _ th", "th → f / r _ #"]));
    let british = run_json(&[&word[..], &["--policy", "non-rhotic"]].concat());
    assert_eq!(british["words"][0]["rules"], json!(["th → f / r _ #"]));
}

#[test]
fn a_bad_row_is_reported_and_the_others_are_aligned() {
    let folder = TempDir::new().unwrap();
    let words = file(
        &folder,
        "w.csv",
        "item,canonical,heard\na,K AE T,K XX T\nb,T UW,\n",
    );
    let (text, status) = run(&[&words, "--json"]).unwrap();
    let found: Value = serde_json::from_str(&text).unwrap();
    let error = found["words"][0]["error"].as_str().unwrap();
    assert!(
        error.contains("line 2") && error.contains("\"XX\" at character 3"),
        "{error}"
    );
    assert_eq!(found["words"][1]["ops"], "DD");
    assert_eq!(status, ExitCode::FAILURE);
}

#[test]
fn a_table_from_a_spreadsheet_equals_the_clean_one() {
    let folder = TempDir::new().unwrap();
    let saved = "\u{FEFF}Week 3\r\n Item ;Note;Canonical;HEARD\r\n01;x;TH IH N;S IH N\r\n;;;\r\n02;;TH IH N;TH IH N\r\n";
    let clean = run_json(&[&file(&folder, "clean.csv", WORDS), "--rates"]);
    assert_eq!(
        run_json(&[&file(&folder, "saved.csv", saved), "--rates"]),
        clean
    );
    assert_eq!(clean["words"][0]["item"], "01");
    let rate = json!({"rule": "th → s / # _ ih", "count": 1, "opportunities": 2, "rate": 0.5});
    assert_eq!(clean["rates"], json!([rate]));
}

#[test]
fn a_sentence_is_split_into_its_words() {
    let folder = TempDir::new().unwrap();
    let lexicon = file(&folder, "lexicon.txt", LEXICON);
    let heard = "ah m ay s ih ng k";
    let arguments = [
        "--text",
        "I think so.",
        "--lexicon",
        &lexicon,
        "--heard",
        heard,
    ];
    let found = run_json(&arguments);
    assert_eq!(found["words"][1]["rules"], json!(["th → s / # _ ih"]));
    assert_eq!(found["words"][2]["status"], "skipped");
    assert_eq!(
        found["extra"],
        json!([{"position": 0, "span": {"start": 0, "end": 2}}])
    );
    assert!(run(&arguments).unwrap().0.contains("extra speech"));
}

#[test]
fn variants_are_written_for_kaldi_or_openfst() {
    let folder = TempDir::new().unwrap();
    let (words, lexicon) = (
        file(&folder, "w.csv", WORDS),
        file(&folder, "en.words.txt", LEXICON),
    );
    let arguments = [&words, "--lexicon", &lexicon, "--variants", "3"];
    // The rule applied in 1 of 2 + 0.5 places, so its odds are 2 to 3.
    let kaldi = "i 1.0 AY1\nso 1.0 S OW1\nthink 1.0 TH IH1 NG K\nthink 0.6666667 S IH1 NG K\n";
    assert_eq!(run(&arguments).unwrap().0, kaldi);

    let write = |prefix: &str| {
        let prefix = folder.path().join(prefix);
        run(&[&arguments[..], &["--openfst", prefix.to_str().unwrap()]].concat())
    };
    assert_eq!(write("network").unwrap().1, ExitCode::SUCCESS);
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("network.fst.txt").contains(" S think 0.916291\n"));
    assert!(write("en").is_err());
    assert_eq!(read("en.words.txt"), LEXICON);
}

#[test]
fn a_kaldi_lexicon_keeps_its_spellings_and_gains_no_phone() {
    let folder = TempDir::new().unwrap();
    let lexicon = file(
        &folder,
        "l.txt",
        "!SIL SIL\n<UNK> SPN\nBUTTER B AH1 T ER0\n",
    );
    let words = file(
        &folder,
        "w.csv",
        "canonical,heard\nB AH1 T ER0,V AH1 T ER0\n",
    );
    let (kaldi, _) = run(&[&words, "--lexicon", &lexicon, "--variants", "3"]).unwrap();
    assert_eq!(
        kaldi,
        "!SIL 1.0 SIL\n<UNK> 1.0 SPN\nBUTTER 1.0 B AH1 T ER0\n"
    );
}

#[test]
fn a_homograph_in_a_sentence_is_marked_until_it_is_pinned() {
    let ambiguous = |options: &[&str]| {
        run_json(&[&["--text", "wind", "--heard", "W AY N D"], options].concat())["words"][0]["ambiguous"].clone()
    };
    assert_eq!(
        [
            ambiguous(&[]),
            ambiguous(&["--pronounce", "wind=W IH1 N D"])
        ],
        [true, false]
    );
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    for arguments in [
        &["--lexicon", "l.txt"][..],
        &["--heard", "t"],
        &["--openfst", "n"],
        &["--pronounce", "a=EY"],
        &["--variants", "3"],
    ] {
        assert!(run(arguments).unwrap_err().is::<clap::Error>());
    }
}

#[test]
fn phones_in_another_notation_get_the_option_to_pass() {
    let folder = TempDir::new().unwrap();
    let words = file(
        &folder,
        "w.csv",
        "canonical,heard\nTH IH N,θɪn\nθɪn,TH IH N\nTH IH N,TH XX N\n",
    );
    let found = run_json(&[&words]);
    let error = |row: usize| found["words"][row]["error"].as_str().unwrap();
    assert!(error(0).ends_with("(pass --heard-notation ipa)"), "{found}");
    assert!(error(1).ends_with("(pass --notation ipa)"), "{found}");
    assert!(!error(2).contains("pass"), "{found}");

    for (lexicon, heard, hint) in [
        (LEXICON, "soʊ", "(pass --heard-notation ipa)"),
        ("so soʊ", "S OW", "(pass --notation ipa)"),
    ] {
        let lexicon = file(&folder, "lexicon.txt", lexicon);
        let error = run(&["--text", "so", "--lexicon", &lexicon, "--heard", heard]).unwrap_err();
        assert!(format!("{error:#}").ends_with(hint), "{error:#}");
    }
}
