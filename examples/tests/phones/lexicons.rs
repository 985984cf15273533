//! Whole dictionaries, as their makers publish them.

use std::collections::BTreeSet;

use capt_examples::real_data;
use capt_examples::table::read_text;
use phono_rules::Notation::{self, Arpabet, Espeak, Ipa};
use phono_rules::{Comparer, GeneralRule, Lexicon, Phoneme, Pronunciation, RuleSet, Segment};

use crate::natives::vocabulary;
use crate::percent;

fn text(name: &str) -> String {
    read_text(&real_data::path(&format!("lexicons/{name}"))).unwrap()
}

pub fn published(name: &str) -> Lexicon {
    Lexicon::parse(&text(name), Ipa).unwrap()
}

/// Each file, its notation, what follows a word in it, and the lines that are no pronunciation.
const FILES: [(&str, Notation, &str, usize); 6] = [
    ("cmudict-0.7b", Arpabet, "  ", 0),
    ("britfone.main.3.0.1.csv", Ipa, ", ", 0),
    ("english_uk_mfa.dict", Ipa, "\t", 0),
    ("english_us_mfa.dict", Ipa, "\t", 0),
    ("ipa-dict-en_UK.txt", Ipa, "\t", 0),
    ("wikipron-eng_latn_us_broad.tsv", Ipa, "\t", 2),
];

#[test]
#[ignore = "needs real data"]
fn each_dictionary_loads_whole_with_its_words_under_their_spellings() {
    for (name, notation, separator, bad) in FILES {
        let text = text(name);
        let lexicon = Lexicon::parse(&text, notation).unwrap();
        let mut words = BTreeSet::new();
        for (line, number) in text
            .lines()
            .zip(1..)
            .filter(|own| !own.0.starts_with(";;;"))
        {
            let word = line.split_once(separator).unwrap().0;
            let word = word
                .rsplit_once('(')
                .filter(|_| word.ends_with(')'))
                .map_or(word, |own| own.0);
            if lexicon.unread_lines().iter().all(|own| own.line != number) {
                assert!(lexicon.get(word).is_some(), "{name}: {line}");
                words.insert(word.to_lowercase().replace('ʼ', "'"));
            }
        }
        println!(
            "{name}: {} words; unread: {:?}",
            lexicon.len(),
            lexicon.unread_lines()
        );
        assert_eq!(
            (lexicon.len(), lexicon.unread_lines().len()),
            (words.len(), bad),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs real data"]
fn each_token_of_the_espeak_recognisers_is_read() {
    let tokens: Vec<String> = serde_json::from_str(&text("wav2vec2-espeak-tokens.json")).unwrap();
    for token in &tokens {
        let read = Espeak.parse(&format!("u {token} p")).expect(token);
        // A lone tone or glide belongs to the sound before it.
        assert!(read.len() > 2 || ["1", "ʲ"].contains(&&**token), "{token}");
    }
    println!("all {} tokens read", tokens.len());
}

#[test]
#[ignore = "needs real data"]
fn the_aligners_dictionary_does_not_pass_learners_errors() {
    let (text, english) = (text("english_us_mfa.dict"), Lexicon::english());
    let lexicons = [
        Lexicon::parse_as_listed(&text, Ipa).unwrap(),
        Lexicon::parse(&text, Ipa).unwrap(),
    ];
    let stopped = |own: &Segment| match own.phone().unwrap().nearest_english() {
        Phoneme::Th => Phoneme::T.into(),
        Phoneme::Dh => Phoneme::D.into(),
        _ => *own,
    };
    let cut = |said: &Pronunciation| {
        Pronunciation::from(
            &said[..said.len() - usize::from(!said.phones().last().unwrap().is_vowel())],
        )
    };
    type Change<'a> = &'a dyn Fn(&Pronunciation) -> Pronunciation;
    let errors: [(_, Change); 2] = [
        ("th as a stop", &|said| said.iter().map(stopped).collect()),
        ("no last consonant", &cut),
    ];
    for (name, change) in errors {
        let passes = |lexicon: &Lexicon, word: &str| {
            let heard = change(&english.get(word)?[0]);
            Some(
                Comparer::default()
                    .compare_in(lexicon.get(word)?, &heard, word)
                    .unwrap()
                    .errors()
                    .is_empty(),
            )
        };
        let mut words = vocabulary();
        words.retain(|word| {
            passes(&english, word) == Some(false) && lexicons[0].get(word).is_some()
        });
        let [listed, taught] = lexicons.each_ref().map(|own| {
            words
                .iter()
                .filter(|word| passes(own, word).unwrap())
                .count()
        });
        println!(
            "{name}, in {} words: passes in {listed} as listed, and in {taught} by default",
            words.len()
        );
        assert!(percent(taught, words.len()) < 2.0);
    }
}

#[test]
#[ignore = "needs real data"]
fn an_extended_dictionary_has_only_its_own_words_and_phones() {
    let mut rules = RuleSet::new();
    for rule in [
        "th → s / _",
        "t → dx / _",
        "ey → ay / _",
        "ih → ax / _",
        "r → x / _",
    ] {
        rules
            .insert(rule.parse::<GeneralRule>().unwrap(), 0.2)
            .unwrap();
    }
    for (name, notation, separator, _) in FILES
        .into_iter()
        .filter(|own| !own.0.starts_with("ipa-dict"))
    {
        let text = text(name);
        let lines = Vec::from_iter(
            text.lines()
                .filter(|own| !own.starts_with(";;;"))
                .step_by(20),
        );
        let phones = lines
            .iter()
            .flat_map(|own| own.split_once(separator).unwrap().1.split_whitespace());
        let extended = rules
            .extend_dictionary(&lines.join("\n"), notation, 2)
            .unwrap()
            .to_lexiconp();
        let written = extended.lines().flat_map(|own| own.split(' ').skip(2));
        assert_eq!(
            BTreeSet::from_iter(written),
            BTreeSet::from_iter(phones),
            "{name}"
        );
        assert!(extended.lines().count() > lines.len());
    }
}

#[test]
#[ignore = "needs real data"]
fn derived_endings_agree_with_cmudicts_own() {
    let english = Lexicon::english();
    for ending in ["'s", "s", "ed", "ing"] {
        let is_held_out =
            |word: &str| word.ends_with(ending) && english.is_everyday(word.trim_end_matches("'s"));
        let mut stems = Lexicon::new();
        for (word, accepted) in english
            .iter()
            .filter(|own| english.is_everyday(own.0) && !is_held_out(own.0))
        {
            stems.pin(word, accepted).unwrap();
        }
        let (mut derived, mut agreed) = (0, 0);
        for (word, listed) in english
            .iter()
            .filter(|own| is_held_out(own.0) && stems.get(own.0).is_none())
        {
            if let [found] = &stems.prompt(word)[..]
                && !found.accepted.is_empty()
            {
                let passes = |said: &Pronunciation| {
                    Comparer::default()
                        .compare_in(&found.accepted, said, word)
                        .unwrap()
                        .errors()
                        .is_empty()
                };
                derived += 1;
                agreed += usize::from(listed.iter().any(passes));
            }
        }
        println!(
            "-{ending}: {agreed} of {derived} ({:.1} %)",
            percent(agreed, derived)
        );
        assert!(percent(agreed, derived) > 95.0);
    }
}
