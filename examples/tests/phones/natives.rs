//! A native speaker must not be corrected.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use phono_rules::{
    Accent, Comparer, Comparison, Lexicon, Notation, Phone, Pronunciation, Reading, Segment,
};

use crate::lexicons::published;
use crate::{CMUDICT, espeak, percent, rows, sample_words};

/// The errors that were found in native speech, by the change that they make.
#[derive(Default)]
struct Corrections {
    words: usize,
    clean: usize,
    examples: BTreeMap<String, Vec<String>>,
}

impl Corrections {
    fn add(&mut self, word: &str, heard: &[Segment], comparison: Option<&Comparison>) {
        self.words += 1;
        self.clean += usize::from(comparison.is_some_and(|own| own.errors().is_empty()));
        for rule in comparison.into_iter().flat_map(Comparison::rules) {
            let target = rule.target().map_or("0".to_owned(), Phone::label);
            let examples = self
                .examples
                .entry(format!("{target} → {}", rule.outcome()));
            examples
                .or_default()
                .push(format!("{word} as {}", Pronunciation::from(heard)));
        }
    }

    /// Prints the commonest changes, and gives the share of words without an error.
    fn report(self, name: &str, changes: usize) -> f64 {
        let share = percent(self.clean, self.words);
        println!(
            "{name}: no error in {} of {} ({share:.1} %)",
            self.clean, self.words
        );
        let mut commonest: Vec<_> = self.examples.into_iter().collect();
        commonest.sort_by_key(|(_, examples)| Reverse(examples.len()));
        for (change, examples) in commonest.iter().take(changes) {
            println!(
                "  {change:10} {:4}  {}",
                examples.len(),
                examples[examples.len() / 2]
            );
        }
        share
    }
}

/// The share of words without an error against CMUdict, under the default policy and with *cot*
/// and *caught* merged.
fn share_without_error(name: &str, said: &[(&str, Pronunciation)]) -> [f64; 2] {
    let [_, default, merged] =
        [("strict", 0), ("default", 10), ("cot-caught", 0)].map(|(policy, changes)| {
            let (comparer, mut corrections) = (
                Comparer::new(policy.parse().unwrap()),
                Corrections::default(),
            );
            for (word, heard) in said {
                let comparison = comparer.compare_in(CMUDICT.get(word).unwrap(), heard, *word);
                corrections.add(word, heard, Some(&comparison.unwrap()));
            }
            corrections.report(&format!("{name}, {policy}"), changes)
        });
    [default, merged]
}

fn said_by_espeak(words: Vec<&str>) -> Vec<(&str, Pronunciation)> {
    let ipa = espeak(&words, &["-v", "en-us"]);
    let read = ipa
        .iter()
        .map(|ipa| Notation::Espeak.parse(ipa).expect(ipa));
    words.into_iter().zip(read).collect()
}

#[test]
#[ignore = "needs real data"]
fn espeak_agrees_with_cmudict() {
    // Most of CMUdict is names, which espeak-ng guesses from their spelling.
    assert!(
        share_without_error("espeak-ng, any words", &said_by_espeak(sample_words(5)))[0] >= 68.0
    );

    let vocabulary = vocabulary();
    let known = vocabulary
        .iter()
        .map(String::as_str)
        .filter(|word| CMUDICT.get(word).is_some());
    assert!(
        share_without_error(
            "espeak-ng, everyday words",
            &said_by_espeak(known.collect())
        )[0] >= 95.0
    );
}

/// The words of speechocean762.
pub fn vocabulary() -> BTreeSet<String> {
    rows("recognised/words.csv")
        .into_iter()
        .map(|row| row["word"].clone())
        .collect()
}

/// Its sentences.
fn sentences() -> Vec<String> {
    let mut prompts = BTreeMap::<_, String>::new();
    for row in rows("recognised/words.csv") {
        *prompts.entry(row["utterance"].clone()).or_default() += &format!("{} ", row["word"]);
    }
    prompts.into_values().collect()
}

/// The share of the known words without an error, where `said` is espeak-ng's reading of `prompts`.
fn share_in_sentences(
    name: &str,
    prompts: &[String],
    said: &[String],
    lexicon: &Lexicon,
    accent: Accent,
) -> f64 {
    let (comparer, mut corrections) = (Comparer::new(accent.into()), Corrections::default());
    for (prompt, ipa) in prompts.iter().zip(said) {
        let heard = Notation::Espeak.parse(ipa).unwrap();
        let words = comparer
            .compare_utterance(prompt, lexicon, &heard)
            .unwrap()
            .words;
        for word in words.iter().filter(|word| word.reading != Reading::Unknown) {
            corrections.add(&word.spelling, &heard[word.span.clone()], word.comparison());
        }
    }
    corrections.report(name, 8)
}

#[test]
#[ignore = "needs real data"]
fn espeak_is_not_corrected_in_sentences() {
    let prompts = sentences();
    let said = espeak(&prompts, &["-v", "en-us"]);
    assert!(
        share_in_sentences(
            "espeak-ng, words in sentences, default",
            &prompts,
            &said,
            &CMUDICT,
            Accent::GENERAL_AMERICAN
        ) >= 97.0
    );
}

#[test]
#[ignore = "needs real data"]
fn british_speech_is_left_alone_as_american_speech_is() {
    let dictionaries = [
        "britfone.main.3.0.1.csv",
        "english_uk_mfa.dict",
        "ipa-dict-en_UK.txt",
    ]
    .map(|name| (name, published(name)));
    // The policy was not revised on these prompts.
    let unseen = rows("native/prompts.csv").into_iter().map(|row| {
        row["text"]
            .replace(|own: char| !own.is_alphanumeric() && own != '\'', " ")
            .to_lowercase()
    });
    for (kind, prompts, least) in [
        ("words", Vec::from_iter(vocabulary()), 98.2),
        ("sentences", sentences(), 99.5),
        ("unseen sentences", unseen.collect(), 97.0),
    ] {
        let [american, british] = ["en-us", "en-gb"].map(|voice| espeak(&prompts, &["-v", voice]));
        share_in_sentences(
            &format!("{kind}, CMUdict"),
            &prompts,
            &american,
            &CMUDICT,
            Accent::GENERAL_AMERICAN,
        );
        for (name, lexicon) in &dictionaries {
            assert!(
                share_in_sentences(
                    &format!("{kind}, {name}"),
                    &prompts,
                    &british,
                    lexicon,
                    Accent::BRITISH
                ) >= least
            );
        }
    }
}

#[test]
#[ignore = "needs real data"]
fn what_us_speakers_say_is_seldom_corrected() {
    let rows = rows("accents/words.csv");
    let mut forms = BTreeSet::new();
    for row in &rows {
        let accepted = Notation::Ipa.parse_accepted(&row["canonical"]).unwrap();
        forms.extend(accepted.into_iter().map(|own| (row["word"].as_str(), own)));
    }
    // The rest are regional, or are also what learners get wrong, as `s` for a final `z` is.
    let [default, merged] = share_without_error("US speakers' forms", &Vec::from_iter(forms));
    assert!(default >= 84.0 && merged >= 88.0);
}

#[test]
#[ignore = "needs real data"]
fn learners_are_still_corrected() {
    let (mut errors, mut forgiven) = (0, 0);
    for row in rows("learners/utterances.csv") {
        let [canonical, heard] =
            ["canonical", "heard"].map(|side| Notation::Arpabet.parse(&row[side]).unwrap());
        let comparison = Comparer::default().compare(&[canonical], &heard).unwrap();
        errors += comparison.errors().len();
        forgiven += comparison.forgiven().len();
    }
    let kept = percent(errors, errors + forgiven);
    println!(
        "L2-ARCTIC: {kept:.1} % of {} annotated differences stay errors",
        errors + forgiven
    );
    assert!(kept >= 85.0);
}
