//! The tests of `phono-rules`, through its public API.

mod alignment;
mod british;
mod counts;
#[cfg(feature = "english")]
mod english;
mod input_cases;
mod letters;
mod lexicon;
mod limits;
mod notations;
mod policy;
mod posteriors;
mod prompts;
mod properties;
mod published;
mod rule_sets;
mod rules;
mod stored;
mod syllables;
mod utterances;
#[cfg(feature = "english")]
mod written_prompts;

use phono_rules::{Comparer, Comparison, Notation, Phone, Policy, Pronunciation};

fn said(text: &str) -> Pronunciation {
    text.parse().unwrap()
}

fn phone(label: &str) -> Phone {
    Phone::from_label(label).unwrap()
}

/// The segments of `text`, each as IPA, with spaces between them.
fn segments(notation: Notation, text: &str) -> String {
    let read = notation
        .parse(text)
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    Notation::Ipa.render(&read.without_stress()).unwrap()
}

fn compare(policy: Policy, canonical: &str, heard: &Pronunciation) -> Comparison {
    let accepted = Notation::Arpabet.parse_accepted(canonical).unwrap();
    Comparer::new(policy).compare(&accepted, heard).unwrap()
}

fn rules_of(comparison: &Comparison) -> Vec<String> {
    comparison.rules().map(|rule| rule.to_string()).collect()
}

/// The errors under the default policy.
fn errors(canonical: &str, heard: &str) -> Vec<String> {
    rules_of(&compare(Policy::default(), canonical, &said(heard)))
}

const NONE: [&str; 0] = [];
