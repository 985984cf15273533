use phono_rules::Notation::{Arpabet, Ipa};
use phono_rules::{EntryError, Lexicon};

use crate::said;

#[test]
fn every_format_gives_the_same_lexicon() {
    let expected = Lexicon::parse("to T UW1\nto(2) T AH0\ncafé K AE0 F EY1", Arpabet).unwrap();
    for text in [
        "\u{FEFF};;; CMUdict\r\nTO  T UW1\r\nTO(1)  T AH0\r\n\r\nCAFE\u{301}  K AE0 F EY1\r\n",
        "!SIL SIL\nto T UW1\nto T AH0\nto T UW1\ncafé K AE0 F EY1",
        "to 1.0 T_B UW1_E\nto 1e-3 T_B AH0_E\ncafé 1 K_B AE0_I F_I EY1_E",
        "to 1.0\tT UW1\nto 0.5\tT AH0\ncafé 1.0\tK AE0 F EY1",
        "to\t0.99\t0.1\t1.0\t1.0\tT UW1\nto\t0.5\t0.1\t1.0\t1.0\tT AH0\ncafé\tK AE0 F EY1",
        "to T UW1\rto T AH0\rcafé K AE0 F EY1",
    ] {
        assert_eq!(Lexicon::parse(text, Arpabet).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_dictionary_may_be_in_ipa() {
    let lexicon = Lexicon::parse(
        "like\t0.99\tl aj k\nice cream\t/ˈaɪs kɹiːm/\n<unk>\tspn",
        Ipa,
    )
    .unwrap();
    assert_eq!(lexicon.get("like").unwrap()[0].len(), 3);
    assert_eq!(lexicon.get("Ice Cream").unwrap()[0].len(), 6);
}

#[test]
fn a_bad_line_is_named() {
    let error = Lexicon::parse("a AH0\r\n\r\ncat K XX T", Arpabet).unwrap_err();
    let message =
        "line 3: the pronunciation of \"cat\": unknown arpabet symbol \"XX\" at character 3";
    assert_eq!(error.to_string(), message);
    let error = Lexicon::parse("cat # no phones", Arpabet).unwrap_err();
    assert_eq!(error.cause, EntryError::NoPronunciation("cat".into()));
}

#[test]
fn a_prompt_is_read_as_people_write_it() {
    let text = "'em AH0 M\nem EH1 M\nu.s. Y UW2 EH1 S\nus AH1 S\nwell W EH1 L\nread R EH1 D\ndon't D OW1 N T";
    let lexicon = Lexicon::parse(text, Arpabet).unwrap();
    let words = lexicon.prompt("“Don’t—'em, U.S. (us.) well-read … 42 &”");
    let found: Vec<_> = words
        .iter()
        .map(|word| (word.spelling, word.accepted.len()))
        .collect();
    let expected = [
        ("Don’t", 1),
        ("'em", 1),
        ("U.S.", 1),
        ("us", 1),
        ("well", 1),
        ("read", 1),
        ("42", 0),
        ("&", 0),
    ];
    assert_eq!(found, expected);
}

#[test]
fn words_are_found_by_sound_after_an_insertion_too() {
    let mut lexicon = Lexicon::parse("two T UW1", Arpabet).unwrap();
    assert_eq!(lexicon.words_for(&said("tʰ uː")), ["two"]);
    lexicon.insert("Too", said("T UW1")).unwrap();
    assert_eq!(lexicon.words_for(&said("t uw")), ["too", "two"]);
}
