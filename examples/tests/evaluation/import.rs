//! The `import` program, on a made-up corpus in the release's layout.

mod textgrid;

use crate::{Files, assert_fails, json, run};

const SCORES: &str = r#"{
"01": {"words": [
  {"text": "BEAR", "phones": "B EH0 R", "phones-accuracy": [2.0, 0.4, 1.4],
   "mispronunciations": [{"canonical-phone": "EH", "index": 1, "pronounced-phone": "AR"}]}]},
"02": {"words": [
  {"text": "LISA", "phones": ["L", "IY1", "S", "AH0"], "phones-accuracy": [0, 1.5, 0.5, 2],
   "mispronunciations": [{"canonical-phone": "L", "index": 0, "pronounced-phone": "<DEL>"}]},
  {"text": "IS", "phones": ["IH0", "Z"], "phones-accuracy": [2, 2]}]}}"#;
const DETAILS: &str = r#"{
"01": {"words": [{"accuracy": [3, 7, 10], "phones": ["B (EH0) (R)", "B {EH0} [L] R", "B EH0 R"]}]},
"02": {"words": [
  {"accuracy": [4, 6, 9], "phones": ["(L) IY1 S AH0", "(L) IY1 {S} AH0", "(L) IY1 S AH0"]},
  {"accuracy": [10, 10, 0], "phones": ["IH0 Z [AH]", "IH0 Z", "IH0 Z [AH]"]}]}}"#;

fn corpus(scores: &str) -> Files {
    let files = Files::new();
    for (split, utt2spk) in [("train", "01 007\r\n"), ("test", "02\t008\n\n")] {
        std::fs::create_dir(files.path(split)).unwrap();
        files.write(&format!("{split}/utt2spk"), utt2spk);
    }
    files.write("scores.json", scores);
    files.write("scores-detail.json", DETAILS);
    files
}

fn import(files: &Files) -> anyhow::Result<String> {
    run(&[
        "import",
        "speechocean762",
        &files.path(""),
        "--out",
        &files.path("out"),
    ])
}

#[test]
fn the_experts_marks_become_three_transcriptions() {
    let files = corpus(SCORES);
    import(&files).unwrap();
    let last_cells = |name: &str| {
        let text = std::fs::read_to_string(files.path(&format!("out/{name}.csv"))).unwrap();
        Vec::from_iter(
            text.lines()
                .skip(1)
                .map(|line| line.rsplit(',').next().unwrap().to_owned()),
        )
    };
    assert_eq!(
        last_cells("agreed/words"),
        ["B <unk> R*", "<unk> IY S* AH", "IH Z"]
    );
    assert_eq!(
        last_cells("named/words"),
        ["B AA R R*", "IY S* AH", "IH Z AH"]
    );
    assert_eq!(
        last_cells("marked/words"),
        ["B EH* L R", "<unk> IY S* AH", "IH Z"]
    );
    assert_eq!(last_cells("agreed/ratings").concat(), "421332114");
    assert_eq!(last_cells("marked/ratings").concat(), "413214");
    let words = std::fs::read_to_string(files.path("out/named/words.csv")).unwrap();
    assert!(
        words.contains("01.0,007,01,train,bear,B EH R,")
            && words.contains("02.0,008,02,test,lisa,L IY1 S AH0,")
    );

    let (words, ratings) = (
        files.path("out/agreed/words.csv"),
        files.path("out/agreed/ratings.csv"),
    );
    assert_eq!(
        json(&[
            "train",
            &words,
            &ratings,
            "--agreed",
            "--out",
            &files.path("m.json")
        ])["words"],
        1
    );
}

#[test]
fn it_can_run_again_and_replaces_nothing_else() {
    let files = corpus(SCORES);
    import(&files).unwrap();
    import(&files).unwrap();
    let own = files.write("out/marked/ratings.csv", "precious");
    assert_fails(
        import(&files),
        "marked/ratings.csv exists and holds something else",
    );
    assert_eq!(std::fs::read_to_string(own).unwrap(), "precious");
}

#[test]
fn a_damaged_corpus_is_refused_with_the_place() {
    for (from, to, message) in [
        (
            "[2, 2]",
            "[2]",
            "utterance 02, word 2 (IS): it has 2 phones, and 1 scores",
        ),
        ("0.4", "7", "word 1 (BEAR): the phone score 7"),
        ("\"index\": 1", "\"index\": 3", "the index 3"),
        ("\"02\"", "\"03\"", "lacks the utterance 02 of test/utt2spk"),
        ("]}}", "", "scores.json: EOF"),
    ] {
        let files = corpus(&SCORES.replace(from, to));
        assert_fails(import(&files), message);
        assert!(!std::path::Path::new(&files.path("out")).exists());
    }
    assert_fails(import(&Files::new()), "has no scores.json");
}
