//! Words of a prompt that the lexicon does not list as they stand.

use phono_rules::Notation::{Arpabet, Ipa};
use phono_rules::{Comparer, Lexicon, MAX_ACCEPTED, MAX_PHONES, Phoneme, Pronunciation};

use crate::said;

const NUMBER_WORDS: &str = "a and oh zero one two three four five seven nine twelve nineteen twenty thirty \
    eighty eighties hundred thousand million first third fifth twelfth twentieth hundredth point percent \
    dollars o'clock page";

/// Each word has a made-up pronunciation of its own, and a second that ends in `z`.
fn number_words() -> Lexicon {
    let mut lexicon = Lexicon::new();
    for (word, phoneme) in NUMBER_WORDS.split_whitespace().zip(Phoneme::ALL) {
        for last in [Phoneme::S, Phoneme::Z] {
            lexicon
                .insert(word, [phoneme, last].into_iter().collect())
                .unwrap();
        }
    }
    lexicon
}

#[test]
fn a_number_has_its_usual_readings() {
    let lexicon = number_words();
    let phones = |words: &str| -> Pronunciation {
        let each = words.split(' ').map(|word| &lexicon.get(word).unwrap()[0]);
        each.flat_map(|own| own.iter().copied()).collect()
    };
    for (token, readings) in [
        ("3", "three"),
        ("0", "zero|oh"),
        ("(21st),", "twenty first"),
        ("3RD", "third"),
        ("5th", "fifth"),
        ("12th", "twelfth"),
        ("20th", "twentieth"),
        ("100th", "one hundredth|hundredth"),
        ("101", "one hundred one|a hundred and one|one oh one"),
        ("1,200", "one thousand two hundred|twelve hundred"),
        (
            "1984.",
            "nineteen eighty four|nineteen hundred eighty four|one thousand nine hundred and eighty four",
        ),
        ("1905", "nineteen oh five"),
        (
            "2005",
            "two thousand five|two thousand and five|twenty oh five",
        ),
        ("1980’s", "nineteen eighties"),
        ("2,000,030", "two million thirty"),
        ("007", "oh oh seven|zero zero seven"),
        ("0.25", "zero point two five|point two five"),
        ("2.5%", "two point five percent"),
        ("$20", "twenty dollars"),
        ("3:05", "three oh five"),
        ("3:00", "three o'clock|three"),
    ] {
        let words = lexicon.prompt(token);
        assert_eq!(words.len(), 1, "{token}");
        let expected: Vec<_> = readings.split('|').map(phones).collect();
        assert_eq!(words[0].accepted.first(), expected.first(), "{token}");
        assert!(
            expected.iter().all(|own| words[0].accepted.contains(own)),
            "{token}"
        );
    }
    // Two words with two pronunciations each.
    assert_eq!(lexicon.prompt("21")[0].accepted.len(), 4);
    let parts = lexicon.prompt("1,200-page");
    assert_eq!(
        Vec::from_iter(parts.iter().map(|own| own.spelling)),
        ["1,200", "page"]
    );
}

#[test]
fn what_is_no_readable_number_stays_unknown() {
    let lexicon = number_words();
    for token in [
        "6",
        "1/2",
        "1,20",
        "1.2.3",
        "3x",
        "$2.50",
        "3:75",
        "٣",
        "+3",
        &"1".repeat(16),
    ] {
        let words = lexicon.prompt(token);
        assert!(words.len() == 1 && words[0].accepted.is_empty(), "{token}");
    }
}

#[test]
fn a_listed_number_keeps_its_pronunciation() {
    let lexicon = Lexicon::parse("3 D R AY1\nthree TH R IY1", Arpabet).unwrap();
    assert_eq!(*lexicon.prompt("3")[0].accepted, [said("D R AY1")]);
}

#[test]
fn long_numbers_and_many_of_them_stay_within_the_limits() {
    let lexicon = number_words();
    let accepted = &lexicon.prompt("123,123,123")[0].accepted;
    assert!((2..=MAX_ACCEPTED).contains(&accepted.len()));
    assert!(accepted.iter().map(|own| own.len()).sum::<usize>() <= MAX_PHONES);
    let utterance =
        Comparer::default().compare_utterance(&"1984 ".repeat(500), &lexicon, &said("s"));
    assert!(
        utterance
            .unwrap()
            .words
            .iter()
            .all(|word| !word.accepted.is_empty())
    );
}

#[test]
fn a_listed_compound_may_be_said_as_its_parts() {
    let text = "twenty-one T W EH1 N T IY0 W AO2 N\ntwenty T W EH1 N T IY0\none W AH1 N";
    let lexicon = Lexicon::parse(text, Arpabet).unwrap();
    let heard = Ipa.parse("twˈɛntiwˌʌn").unwrap();
    let utterance = Comparer::default().compare_utterance("Twenty-one!", &lexicon, &heard);
    let words = utterance.unwrap().words;
    let comparison = words[0].comparison().unwrap();
    assert_eq!(
        (
            words.len(),
            comparison.accepted(),
            comparison.errors().len()
        ),
        (1, 1, 0)
    );
}

#[test]
fn a_word_is_tried_without_its_accents() {
    let text = "cafe K AE0 F EY1\nrose R OW1 Z\nrosé R OW0 Z EY1\nмои M OW1 IY0";
    let lexicon = Lexicon::parse(text, Arpabet).unwrap();
    for word in ["café", "“CAFE\u{301},”"] {
        assert_eq!(*lexicon.prompt(word)[0].accepted, [said("K AE0 F EY1")]);
    }
    assert_eq!(lexicon.get("Rosé.").unwrap(), [said("R OW0 Z EY1")]);
    assert_eq!(lexicon.get("мой"), None);
}
