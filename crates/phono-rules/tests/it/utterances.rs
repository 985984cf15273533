use phono_rules::{Comparer, Lexicon, Notation, Pronunciation, Reading};

use crate::{rules_of, said};

pub const LEXICON: &str =
    "we W IY1\nheat HH IY1 T\nto T UW1\nthe DH AH0\nthe(2) DH IY0\nschool S K UW1 L
big B IH1 G\nroom R UW1 M\na AH0\nin IH0 N\nthink TH IH1 NG K\ndid D IH1 D\nyou Y UW1";

/// Each word or stretch of extra speech that is not simply right, with what became of it.
fn remarks(prompt: &str, heard: &str) -> Vec<String> {
    let (lexicon, heard) = (
        Lexicon::parse(LEXICON, Notation::Arpabet).unwrap(),
        said(heard),
    );
    let utterance = Comparer::default()
        .compare_utterance(prompt, &lexicon, &heard)
        .unwrap();
    let mut remarks = Vec::new();
    for word in &utterance.words {
        let remark = match &word.reading {
            Reading::Said(comparison) if !comparison.is_assessed() => "not assessed".into(),
            Reading::Said(comparison) => rules_of(comparison).join(", "),
            Reading::Skipped => "skipped".into(),
            Reading::Unknown => {
                format!("unknown {}", Pronunciation::from(&heard[word.span.clone()]))
            }
        };
        remarks.extend((!remark.is_empty()).then(|| format!("{}: {remark}", word.spelling)));
    }
    for extra in utterance.extra {
        remarks.push(format!(
            "extra at {}: {}",
            extra.position,
            Pronunciation::from(&heard[extra.span])
        ));
    }
    remarks
}

#[test]
fn each_word_gets_its_own_errors() {
    let found = remarks("We think the school", "w iy s ih ng k d ah eh s k uw l");
    assert_eq!(
        found,
        [
            "think: th → s / # _ ih",
            "the: dh → d / # _ ah",
            "school: 0 → eh / # _ s"
        ]
    );
    assert_eq!(
        remarks("big room", "b ih g ah r uw m"),
        ["big: 0 → ah / g _ #"]
    );
}

#[test]
fn connected_speech_is_not_corrected() {
    assert_eq!(
        remarks("we heat to the room", "w iy hh iy t ax dh ax r uw m"),
        crate::NONE
    );
    assert_eq!(
        remarks("did you think", "d ih jh ax th ih ng k"),
        crate::NONE
    );
}

#[test]
fn skipped_words_are_not_deletions() {
    assert_eq!(remarks("the big room", "dh ah r uw m"), ["big: skipped"]);
    assert_eq!(remarks("in a room", "ih n r uw m"), ["a: skipped"]);
    assert_eq!(
        remarks("we heat the room", "w iy hh iy t"),
        ["the: skipped", "room: skipped"]
    );
    assert_eq!(remarks("big room", ""), ["big: skipped", "room: skipped"]);
}

#[test]
fn extra_speech_is_not_a_mispronunciation() {
    assert_eq!(
        remarks("the big room", "dh ah b ih g ah m r uw m"),
        ["extra at 2: ah m"]
    );
    assert_eq!(
        remarks("big room", "ow k ey b ih g r uw m"),
        ["extra at 0: ow k ey"]
    );
    assert_eq!(
        remarks("big room", "b ih g spn r uw m"),
        ["extra at 1: spn"]
    );
    assert_eq!(remarks("", "hh ay"), ["extra at 0: hh ay"]);
    let repeated = remarks("the big room", "dh ah b ih g b ih g r uw m");
    assert!(
        matches!(&repeated[..], [only] if only.starts_with("extra") && only.ends_with(": b ih g"))
    );
}

#[test]
fn a_missing_word_is_reported_and_the_rest_are_aligned() {
    let found = remarks("we think Zelda did", "w iy s ih ng k z eh l d ah d ih d");
    assert_eq!(
        found,
        ["think: th → s / # _ ih", "Zelda: unknown z eh l d ah"]
    );
}

#[test]
fn a_word_heard_as_noise_is_not_assessed() {
    assert_eq!(
        remarks("the big room", "dh ah spn r uw m"),
        ["big: not assessed"]
    );
}

#[test]
fn pauses_mark_the_next_segment_and_survive_storage() {
    let follows = |own: &Pronunciation| Vec::from_iter(own.iter().map(|own| own.follows_pause()));
    for (notation, text) in [
        (Notation::Arpabet, "sil S <pad> OW SIL T sp"),
        (Notation::Ipa, "soʊ sil x"),
    ] {
        let read = notation.parse(text).unwrap();
        let stored: Pronunciation =
            serde_json::from_str(&serde_json::to_string(&read).unwrap()).unwrap();
        assert_eq!(
            [follows(&read), follows(&stored)],
            [[false, false, true]; 2],
            "{text}"
        );
    }
    assert_eq!(Notation::Ipa.parse("sil").unwrap(), said("s iy l"));
}
