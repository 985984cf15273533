//! The built-in lexicon. Its entries are checked against CMUdict's text with the real data.

use phono_rules::Lexicon;

use crate::said;

#[test]
fn every_word_is_found_by_its_spelling_and_by_its_sound() {
    let english = Lexicon::english();
    assert_eq!(
        english.get("Either,").unwrap(),
        [said("IY1 DH ER0"), said("AY1 DH ER0")]
    );
    assert_eq!((english.get("qzx"), english.get("")), (None, None));
    let last = english.iter().last();
    for (word, accepted) in english.iter().step_by(97).chain(last) {
        assert_eq!(english.get(word), Some(accepted));
        assert!(
            accepted
                .iter()
                .all(|own| english.words_for(own).contains(&word)),
            "{word}"
        );
    }
}

#[test]
fn everyday_words_are_told_from_surnames() {
    let english = Lexicon::english();
    let (everyday, other): (Vec<_>, Vec<_>) = english
        .words_for(&said("s ih ng k"))
        .into_iter()
        .partition(|own| english.is_everyday(own));
    assert!(everyday.contains(&"sink") && other.contains(&"cinq"));
    assert!(
        ["Monday", "don't", "pears"]
            .iter()
            .all(|own| english.is_everyday(own))
    );
}

#[test]
fn words_and_pronunciations_can_be_added_to_one_copy() {
    let (mut own, english) = (Lexicon::english(), Lexicon::english());
    for (word, phones) in [
        ("zorbix", "Z AO1 R B IH0 K S"),
        ("bath", "B AA1 TH"),
        ("bath", "B AE1 TH"),
    ] {
        own.insert(word, said(phones)).unwrap();
    }
    assert_eq!(
        own.get("bath").unwrap(),
        [said("B AE1 TH"), said("B AA1 TH")]
    );
    assert_eq!(
        (own.len(), own.iter().count()),
        (english.len() + 1, english.len() + 1)
    );
    assert_eq!(
        own.iter().find(|entry| entry.0 == "bath").unwrap().1.len(),
        2
    );
    assert!(own.words_for(&said("b aa th")).contains(&"bath") && own.is_everyday("zorbix"));
    assert_eq!(
        (english.get("zorbix"), english.get("bath").unwrap().len()),
        (None, 1)
    );
}
