//! Letters and their phones. The expected units are those of phonics teaching.

use phono_rules::{Letters, Notation, Pronunciation};
use proptest::prelude::*;

/// Each phone's letters, and after a bar the silent ones.
fn spelled(word: &str, phones: &Pronunciation) -> String {
    let letters = Letters::new(word, phones).unwrap();
    let text = |all: Vec<_>| Vec::from_iter(all.into_iter().map(|bytes| &word[bytes])).join(" ");
    format!(
        "{}|{}",
        text(letters.phones().collect()),
        text(letters.silent().collect())
    )
}

#[test]
fn digraphs_are_one_unit_and_silent_letters_are_known() {
    for (word, phones, expected) in [
        ("knife", "N AY1 F", "n i f|k e"),
        ("debt", "D EH1 T", "d e t|b"),
        ("though", "DH OW1", "th ou|gh"),
        ("laugh", "L AE1 F", "l au gh|"),
        ("island", "AY1 L AH0 N D", "i l a n d|s"),
        ("walked", "W AO1 K T", "w a k d|l e"),
        ("guess", "G EH1 S", "g e ss|u"),
        ("station", "S T EY1 SH AH0 N", "s t a ti o n|"),
        ("singer", "S IH1 NG ER0", "s i ng er|"),
        ("finger", "F IH1 NG G ER0", "f i n g er|"),
        ("box", "B AA1 K S", "b o x x|"),
        ("cute", "K Y UW1 T", "c u u t|e"),
        ("one", "W AH1 N", "o o n|e"),
        ("didn't", "D IH1 D AH0 N T", "d i d n n t|"),
        ("TV", "T IY2 V IY1", "T T V V|"),
        ("Café", "K AE0 F EY1", "C a f é|"),
        ("cafe\u{301}", "K AE0 F EY1", "c a f e\u{301}|"),
        ("ﬁt", "F IH1 T", "ﬁ ﬁ t|"),
        ("ice-cream", "AY1 S K R IY2 M", "i c c r ea m|e"),
    ] {
        let phones = phones.parse().unwrap();
        assert_eq!(spelled(word, &phones), expected);
        assert!(Letters::new(word, &phones).unwrap().is_regular(), "{word}");
    }
}

#[test]
fn a_british_or_a_narrow_dictionary_aligns_too() {
    for (word, phones, expected) in [
        ("car", "k ɑː", "c ar|"),
        ("teacher", "t iː tʃ ə", "t ea ch er|"),
        ("water", "w ɑ ɾ ɚ", "w a t er|"),
        ("bottle", "b ɒ t l̩", "b o tt le|"),
    ] {
        assert_eq!(
            spelled(word, &Notation::Ipa.parse(phones).unwrap()),
            expected
        );
    }
}

#[test]
fn what_spelling_does_not_explain_is_a_fallback_and_a_number_has_no_letters() {
    let mister: Pronunciation = "M IH1 S T ER0".parse().unwrap();
    assert_eq!(spelled("Mr", &mister), "M M M M r|");
    assert!(!Letters::new("Mr", &mister).unwrap().is_regular());
    for word in ["21st", "", "?", "先生", &"a".repeat(65)] {
        assert_eq!(Letters::new(word, &mister), None, "{word}");
    }
    assert_eq!(Letters::new("a", &Pronunciation::new()), None);
}

#[cfg(feature = "english")]
#[test]
#[expect(clippy::disallowed_macros, reason = "the docs quote the figure")]
fn nearly_all_everyday_words_align_without_a_fallback() {
    let english = phono_rules::Lexicon::english();
    let everyday = Vec::from_iter(english.iter().filter(|own| english.is_everyday(own.0)));
    let is_regular = |(word, all): &&(&str, &[Pronunciation])| {
        all.iter()
            .all(|own| Letters::new(word, own).is_some_and(|own| own.is_regular()))
    };
    let share = everyday.iter().filter(is_regular).count() as f64 / everyday.len() as f64;
    println!("{share:.4} of {}", everyday.len());
    assert!(share >= 0.99, "{share}");
}

proptest! {
    #[test]
    fn any_word_gives_each_phone_some_letters_in_order(
        word in "[a-zA-Z][a-zé\u{301}ﬁß' -]{0,14}",
        phones in prop::collection::vec(prop::sample::select(phono_rules::Phoneme::ALL.to_vec()), 1..12),
    ) {
        let phones = Pronunciation::from_iter(phones.into_iter().map(|own| own.phone()));
        let spans = Vec::from_iter(Letters::new(&word, &phones).unwrap().phones());
        prop_assert_eq!(spans.len(), phones.len());
        prop_assert!(spans.iter().all(|own| word.get(own.clone()).is_some_and(|own| !own.is_empty())));
        prop_assert!(spans.is_sorted_by_key(|own| own.start));
        prop_assert!(phones.spell_syllables(&word).is_none_or(|own| own.len() == phones.syllables().count()));
    }
}
