//! Prompts and dictionaries through `grade`, which must flag no word that was read well.

use anyhow::Result;
use capt_examples::commands::grade;
use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

fn words(text: &str, heard: &str, options: &[&str]) -> Result<Vec<Value>> {
    let mut out = Vec::new();
    let line = [
        &["grade", "--json", "--text", text, "--heard", heard],
        options,
    ]
    .concat();
    _ = grade::run(&Parser::try_parse_from(line)?, &mut out)?;
    Ok(serde_json::from_value(
        serde_json::from_slice::<Value>(&out)?["words"].take(),
    )?)
}

fn file(folder: &TempDir, bytes: &[u8]) -> String {
    let path = folder.path().join("lexicon.txt");
    std::fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

#[test]
fn a_right_reading_is_graded_correct_and_each_word_keeps_its_bytes() {
    for (text, heard) in [
        ("$5 million", "F AY1 V M IH1 L Y AH0 N D AA1 L ER0 Z"),
        ("$2.50", "T UW1 D AA1 L ER0 Z F IH1 F T IY0"),
        ("May 5", "M EY1 F IH1 F TH"),
        (
            "20°C",
            "T W EH1 N T IY0 D IH0 G R IY1 Z S EH1 L S IY0 AH0 S",
        ),
        ("-5", "M AY1 N AH0 S F AY1 V"),
        ("World War I", "W ER1 L D W AO1 R W AH1 N"),
        ("Act X", "AE1 K T T EH1 N"),
        ("the IT team", "DH IY0 AY2 T IY1 T IY1 M"),
        ("‘cause and effect’", "K AO1 Z AH0 N D IH0 F EH1 K T"),
        ("'We love our sons'", "W IY1 L AH1 V AW1 ER0 S AH1 N Z"),
        (
            "don`t ﬁrst in\u{AD}put",
            "D OW1 N T F ER1 S T IH1 N P UH2 T",
        ),
        ("the kettle's lid", "DH AH0 K EH1 T AH0 L Z L IH1 D"),
    ] {
        for word in words(text, heard, &[]).unwrap() {
            assert_eq!(
                json!([word["grade"], word["flagged"], word["errors"]]),
                json!([1, false, []]),
                "{text}"
            );
            let [start, end] = [0, 1].map(|at| word["text_span"][at].as_u64().unwrap() as usize);
            assert_eq!(word["word"], text[start..end]);
        }
    }
}

#[test]
fn a_homograph_is_marked_and_words_can_be_pinned_or_added() {
    let (text, heard) = (
        "The wind is Tarvo's",
        "DH AH0 W AY1 N D IH1 Z T AA1 R V OW0 Z",
    );
    let summary = |options: &[&str]| {
        let words = words(text, heard, options).unwrap();
        json!([
            words[1]["ambiguous"],
            words[1]["flagged"],
            words[3]["grade"]
        ])
    };
    assert_eq!(summary(&[]), json!([true, false, null]));
    assert_eq!(
        summary(&[
            "--pronounce",
            "wind=W IH1 N D",
            "--pronounce",
            "Tarvo=T AA1 R V OW0"
        ]),
        json!([false, true, 1])
    );
    let folder = TempDir::new().unwrap();
    let own = file(&folder, b"tarvo T AA1 R V OW0\nwind W IH1 N D");
    assert_eq!(summary(&["--add-words", &own]), json!([false, true, 1]));
    let error = words(text, heard, &["--pronounce", "wind"]).unwrap_err();
    assert_eq!(
        format!("{error:#}"),
        "--pronounce `wind`: write it as WORD=PHONES"
    );
}

#[test]
fn a_dictionary_may_have_a_latin_1_line_and_a_bad_one() {
    let folder = TempDir::new().unwrap();
    let own = file(
        &folder,
        b";;; CMUdict\r\nA  AH0\r\nD\xC9J\xC0  D EY2 JH AA1\r\nVIEW  V Y UW1\r\nVU  V XX\r\n",
    );
    let words = words("Déjà vu", "D EY JH AA V UW", &["--lexicon", &own]).unwrap();
    assert_eq!(
        json!([words[0]["grade"], words[1]["reason"]]),
        json!([1, "not in the lexicon"])
    );
}
