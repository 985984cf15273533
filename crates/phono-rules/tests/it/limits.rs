use phono_rules::Notation::{Arpabet, Ipa};
use phono_rules::{
    AlignError, Aligner, Comparer, EntryError, Lexicon, MAX_ACCEPTED, MAX_PHONES, MAX_VARIANTS,
    MAX_WORD_PHONES, MAX_WORDS, ParseError, Pronunciation, RuleSetError, UnitCosts,
};

use crate::rule_sets::rule_set;
use crate::said;

#[test]
fn an_alignment_has_a_longest_side() {
    let (aligner, long) = (Aligner::new(UnitCosts), vec![0; MAX_PHONES + 1]);
    assert_eq!(aligner.distance(&long[1..], &[1]), Ok(MAX_PHONES as f32));
    assert_eq!(
        aligner.align(&[1], &long),
        Err(AlignError::TooLong {
            phones: MAX_PHONES + 1
        })
    );
}

#[test]
fn a_word_has_a_bounded_number_of_pronunciations() {
    let too_many = vec!["T UW"; MAX_ACCEPTED + 1].join(" | ");
    assert_eq!(
        Arpabet.parse_accepted(&too_many),
        Err(ParseError::TooManyAlternatives)
    );
    assert_eq!(
        Ipa.parse_accepted(&"a(t)".repeat(40)),
        Err(ParseError::TooManyAlternatives)
    );
    let none: [Pronunciation; 0] = [];
    assert_eq!(
        Comparer::default().compare(&none, &[]),
        Err(AlignError::AcceptedCount { count: 0 })
    );
    let long = said(&"t ".repeat(MAX_PHONES + 1));
    assert!(matches!(
        Lexicon::new().insert("t", long),
        Err(EntryError::TooLarge(_))
    ));
}

#[test]
fn a_phone_holds_a_bounded_number_of_symbols() {
    for text in ["a͡e͡i͡o", "tʰʷʲˠˤː"] {
        assert!(matches!(
            Ipa.parse(text),
            Err(ParseError::Overloaded { position: 7, .. })
        ));
    }
}

#[test]
fn a_prompt_has_a_bounded_number_of_words() {
    let prompt = "a ".repeat(MAX_WORDS + 1);
    let result = Comparer::default().compare_utterance(&prompt, &Lexicon::new(), &[]);
    assert!(matches!(result, Err(AlignError::PromptTooLong { .. })));
}

#[test]
fn variants_are_bounded_and_their_search_ends() {
    let rules = rule_set(&[("t → 0 / _", 0.5)]);
    let too_many = rules.variants(&said("t"), MAX_VARIANTS + 1);
    assert_eq!(
        too_many,
        Err(RuleSetError::TooManyVariants(MAX_VARIANTS + 1))
    );
    let word = said(&"t ".repeat(MAX_WORD_PHONES + 1));
    assert_eq!(
        rules.variants(&word, 1),
        Err(RuleSetError::TooLong(word.len()))
    );
    // 2^64 sets of edits lead to only 63 strings.
    assert!((1..64).contains(&rules.variants(&word[..64], 100).unwrap().len()));
}
