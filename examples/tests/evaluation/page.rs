//! `grade --report`.

use super::{Files, assert_fails, run};

fn page(arguments: &[&str]) -> String {
    let files = Files::new();
    run(&[&["grade", "--report", &files.path("r.html")], arguments].concat()).unwrap();
    std::fs::read_to_string(files.path("r.html")).unwrap()
}

/// The first prompt as text, with brackets around the letters that are not correct.
fn marked(page: &str) -> String {
    let prompt = page.split("<p class=\"prompt\">").nth(1).unwrap();
    let pieces = prompt.split("</p>").next().unwrap().split('<');
    let text = |piece: &str| match piece.split_once('>') {
        Some(("span class=\"ungraded\"", text)) => format!("({text})"),
        Some(("span class=\"minor\"" | "span class=\"medium\"" | "span class=\"major\"", text)) => {
            format!("[{text}]")
        }
        other => other.map_or(piece, |own| own.1).to_owned(),
    };
    pieces.map(text).collect()
}

#[test]
fn the_letters_of_each_wrong_sound_are_marked() {
    for (text, heard, expected) in [
        (
            "“I thought so,” Phil said.",
            "AY S AO T S OW P IH L S EH D",
            "“I [th]ought so,” [Ph]il said.",
        ),
        (
            "The knight's box",
            "DH AH L AY T S B AA K",
            "The k[n]ight's bo[x]",
        ),
        ("school", "EH S K UW L", "[‸]school"),
        ("café  3 zzyzxq", "K AE P EY S R IY", "ca[f]é  [3] (zzyzxq)"),
    ] {
        let found = marked(&page(&["--text", text, "--heard", heard]));
        assert_eq!(found, expected);
    }
    let unspelled = page(&["--canonical", "TH IH NG K", "--heard", "S IH NG K"]);
    assert_eq!(marked(&unspelled).trim(), "/[th] ih ng k/");
}

#[test]
fn errors_are_explained_before_the_priorities_and_nothing_is_played() {
    let page = page(&["--text", "I think so", "--heard", "AY S IH NG K"]);
    let places = [
        "It sounds like “sink”",
        "This word was left out",
        "Practise first",
        "1×, in think",
    ];
    assert!(places.map(|own| page.find(own).expect(own)).is_sorted());
    assert!(!page.contains("<button"));
}

#[test]
fn users_text_stays_text() {
    let files = Files::new();
    let table = "utterance,speaker,text,heard\n<i>,<i>,<i> red <!--,L EH D\n<i>2,,red,<i>\n";
    let words = "item,word,canonical,heard\n<i>,<i>red,R EH D,L EH D\n";
    for table in [table, words] {
        let page = page(&[&files.write("t.csv", table)]);
        assert!(!page.contains("<i>") && !page.contains("<!--") && page.contains("&lt;i&gt;"));
    }
}

#[test]
fn only_a_page_is_replaced() {
    let files = Files::new();
    let (notes, page) = (files.write("notes.txt", "mine"), files.path("r.html"));
    assert_fails(
        run(&["grade", "--report", &notes]),
        "notes.txt is no report",
    );
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "mine");
    for _ in 0..2 {
        run(&["grade", "--report", &page]).unwrap();
    }
}
