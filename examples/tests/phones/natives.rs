//! A native speaker must not be corrected.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use phono_rules::{Comparer, Comparison, Notation, Phone, Pronunciation, Reading, Segment};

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

    let rows = rows("recognised/words.csv");
    let everyday: BTreeSet<&str> = rows.iter().map(|row| row["word"].as_str()).collect();
    let known = everyday
        .into_iter()
        .filter(|word| CMUDICT.get(word).is_some());
    assert!(
        share_without_error(
            "espeak-ng, everyday words",
            &said_by_espeak(known.collect())
        )[0] >= 95.0
    );
}

#[test]
#[ignore = "needs real data"]
fn espeak_is_not_corrected_in_sentences() {
    let mut prompts = BTreeMap::<_, String>::new();
    for row in rows("recognised/words.csv") {
        *prompts.entry(row["utterance"].clone()).or_default() += &format!("{} ", row["word"]);
    }
    let prompts: Vec<String> = prompts.into_values().collect();
    let mut corrections = Corrections::default();
    for (prompt, ipa) in prompts.iter().zip(espeak(&prompts, &["-v", "en-us"])) {
        let heard = Notation::Espeak.parse(&ipa).unwrap();
        let utterance = Comparer::default().compare_utterance(prompt, &CMUDICT, &heard);
        for word in utterance
            .unwrap()
            .words
            .iter()
            .filter(|word| word.reading != Reading::Unknown)
        {
            corrections.add(&word.spelling, &heard[word.span.clone()], word.comparison());
        }
    }
    assert!(corrections.report("espeak-ng, words in sentences, default", 14) >= 97.0);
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
