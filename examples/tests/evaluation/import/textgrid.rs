//! `import textgrid`. Praat itself wrote the files in `tests/textgrids`, through `write.py` there.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::{Files, assert_fails, json, run};

fn praats(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/tests/textgrids/{name}.TextGrid",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn corpus(contents: &[(&str, &[u8])]) -> Files {
    let files = Files::new();
    for (name, bytes) in contents {
        let path = files.path(&format!("in/{name}"));
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    files
}

fn command(files: &Files, options: &[&str]) -> Result<String> {
    run(&[
        &[
            "import",
            "textgrid",
            &files.path("in"),
            "--out",
            &files.path("out"),
        ],
        options,
    ]
    .concat())
}

/// The rows of the words table and of the segments table.
fn import(files: &Files, options: &[&str]) -> Result<[Vec<String>; 2]> {
    command(files, options)?;
    let rows = |name| {
        fs::read_to_string(files.path(name))
            .unwrap()
            .lines()
            .skip(1)
            .map(String::from)
            .collect()
    };
    Ok(["out/words.csv", "out/segments.csv"].map(rows))
}

/// A short TextGrid from each tier's name and its intervals' ends and labels.
fn short(tiers: &[(&str, &[(u32, &str)])]) -> Vec<u8> {
    let mut text = format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0 9 <exists> {}\n",
        tiers.len()
    );
    for (name, intervals) in tiers {
        text += &format!("\"IntervalTier\" \"{name}\" 0 9 {}\n", intervals.len());
        let mut start = 0;
        for &(end, label) in *intervals {
            text += &format!(
                "{} {end} \"{label}\" ! a comment\n",
                std::mem::replace(&mut start, end)
            );
        }
    }
    text.into()
}

#[test]
fn praats_long_and_short_files_give_the_same_tables_in_any_encoding() {
    let arpabet = ["DH IH1 S,D IH1 S", "K AE1 T,K EH* AH"];
    let ipa = ["ð ɪ s,d ɪ s", "k æ t,k ɛ* ə"];
    for (kind, [this, cat]) in [("ascii", arpabet), ("utf16", ipa), ("trigraphs", ipa)] {
        for length in ["long", "short"] {
            let files = corpus(&[("ann/one.TextGrid", &praats(&format!("{kind}-{length}")))]);
            let [words, segments] = import(&files, &[]).unwrap();
            let expected = [
                format!("one.0,ann,one,this,{this},0.1-0.2 0.2-0.3 0.3-0.4"),
                format!("one.1,ann,one,cat,{cat},0.4-0.5 0.5-0.7 0.8-0.9"),
            ];
            assert_eq!(words, expected, "{kind}-{length}");
            assert_eq!(segments.len(), 6);
            assert!(
                segments[3]
                    .to_lowercase()
                    .starts_with("../in/ann/one.wav,ann,0.4,0.5,k")
            );
        }
    }
}

#[test]
fn l2_arctic_gives_its_annotations_with_their_recordings_and_first_languages() {
    let (annotated, aligned) = (praats("ascii-long"), short(&[("phones", &[(1, "S")])]));
    let files = corpus(&[
        ("ABA/annotation/a1.TextGrid", &annotated),
        ("ABA/textgrid/a1.TextGrid", &aligned),
        ("ABA/wav/a1.wav", b""),
        ("BWC/annotation/a1.TextGrid", &annotated),
        ("BWC/annotation/._a1.TextGrid", b"\0"),
    ]);
    let [words, segments] = import(&files, &[]).unwrap();
    assert_eq!(words.len(), 4);
    assert!(words[2].starts_with("BWC_a1.0,BWC,BWC_a1,this,") && words[2].ends_with(",Mandarin"));
    assert_eq!(segments[0], "../in/ABA/wav/a1.wav,ABA,0.1,0.2,D");

    let table = files.path("out/words.csv");
    assert_eq!(json(&["diagnose", &table, "--l1", "Arabic"])["rows"], 2);
    let this = &json(&["grade", &table])["words"][0];
    assert_eq!(
        json!([this["errors"][0]["rule"], this["start_s"], this["end_s"]]),
        json!(["dh → d / # _ ih", 0.1, 0.4])
    );
}

#[test]
fn slips_in_labels_are_mended_or_marked() {
    let phones = [
        (1, " D_ "),
        (2, "AO1 , ER) , S"),
        (3, "G,err,s"),
        (4, "Z,ZZ,s"),
        (5, "B"),
        (6, "IY1"),
    ];
    let files = corpus(&[(
        "a.textgrid",
        &short(&[("Words", &[(4, "dogs"), (6, "be")]), ("Phones", &phones)]),
    )]);
    assert_eq!(
        import(&files, &[]).unwrap()[0][0],
        "a.0,in,a,dogs,D AO1 G Z,D ER err <unk>,0-1 1-2 2-3 3-4"
    );
}

#[test]
fn the_aligners_tiers_name_their_speakers_and_its_recordings_lie_elsewhere() {
    let grid = short(&[
        ("Ann - words", &[(2, "no"), (3, "<eps>"), (4, "<unk>")]),
        (
            "Ann - phones",
            &[(1, "n"), (2, "ow"), (3, "sil"), (4, "spn")],
        ),
        ("Ben - words", &[(4, ""), (6, "=me")]),
        ("Ben - phones", &[(4, ""), (5, "mʲ"), (6, "iː")]),
    ]);
    let files = corpus(&[("day/talk.TextGrid", &grid)]);
    fs::create_dir_all(files.path("audio/day")).unwrap();
    files.write("audio/day/talk.wav", "");
    let [words, segments] = import(&files, &["--audio", &files.path("audio")]).unwrap();
    let expected = [
        "talk_Ann.0,Ann,talk_Ann,no,n ow,n ow,0-1 1-2",
        "talk_Ann.1,Ann,talk_Ann,<unk>,spn,spn,3-4",
        "talk_Ben.0,Ben,talk_Ben,'=me,mʲ iː,mʲ iː,4-5 5-6",
    ];
    assert_eq!(words, expected);
    assert_eq!(segments[4], "../audio/day/talk.wav,Ben,5,6,iː");
}

#[test]
fn a_transcription_of_what_was_heard_takes_its_targets_from_the_lexicon() {
    let grid = short(&[
        ("ortho", &[(2, "Thee!"), (3, "zqx")]),
        ("said", &[(1, "D"), (2, "IY"), (3, "S")]),
    ]);
    let files = corpus(&[("a.TextGrid", &grid)]);
    assert_fails(
        command(&files, &[]),
        "Its interval tiers are: `ortho`, `said`",
    );
    let [words, _] = import(
        &files,
        &[
            "--words-tier",
            "ortho",
            "--phones-tier",
            "said",
            "--look-up",
        ],
    )
    .unwrap();
    assert_eq!(
        words,
        [
            "a.0,in,a,Thee!,DH IY1,D IY,0-1 1-2",
            "a.1,in,a,zqx,spn,S,2-3"
        ]
    );
}

#[test]
fn a_damaged_file_is_named_with_its_line_and_nothing_is_written() {
    let long = String::from_utf8(praats("ascii-long")).unwrap();
    for (text, message) in [
        (
            long.replacen("xmax = 0.4", "xmax = 0,4", 1),
            "a.TextGrid, line 21: an end time should stand here, not `0,4`",
        ),
        (
            long.replacen("xmax = 0.4", "xmax = 0.05", 1),
            "line 22: the interval ends at 0.05 s",
        ),
        (
            long.replacen("intervals: size = 4", "intervals: size = 3", 1),
            "a tier's class should stand here",
        ),
        (
            long.replacen("size = 4", "size = 2", 1),
            "more here than the sizes",
        ),
        (long[..long.len() / 2].to_owned(), "the file ends where"),
        (
            long.replace("TextGrid", "Pitch 1"),
            "this is not a TextGrid",
        ),
        (String::new(), "this is not a TextGrid"),
    ] {
        let files = corpus(&[
            ("a.TextGrid", text.as_bytes()),
            ("0.TextGrid", long.as_bytes()),
        ]);
        assert_fails(command(&files, &[]), message);
        assert!(!Path::new(&files.path("out")).exists());
    }
    let files = corpus(&[("a.TextGrid", &praats("utf16-long"))]);
    assert_fails(
        command(&files, &["--notation", "arpabet"]),
        "is not arpabet",
    );
    assert_fails(
        command(&corpus(&[("a.wav", b"")]), &[]),
        "holds no .TextGrid",
    );
}

#[test]
fn it_replaces_no_table_that_holds_something_else() {
    let files = corpus(&[("a.TextGrid", &praats("ascii-short"))]);
    assert_eq!(import(&files, &[]).unwrap(), import(&files, &[]).unwrap());
    let own = files.write("out/segments.csv", "precious");
    assert_fails(command(&files, &[]), "holds something else");
    assert_eq!(fs::read_to_string(own).unwrap(), "precious");
}
