//! What holds for the built-in model on any word.

use gradation_models::{Context, Grade, Grader, Heard, Probability, Word};
use phono_rules::{Phoneme, Pronunciation, Segment};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{graded, word};

fn phones(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Pronunciation> {
    prop::collection::vec(select(&Phoneme::ALL[..]), sizes).prop_map(Pronunciation::from_iter)
}

fn segment() -> impl Strategy<Value = Segment> {
    let phone = || select(&Phoneme::ALL[..]).prop_map(Phoneme::phone);
    prop_oneof![
        4 => phone().prop_map(Segment::new),
        1 => phone().prop_map(Segment::distorted),
        1 => Just(Segment::UNRECOGNISABLE),
        1 => select(&["ʁ", "x", "y", "ɾ", "ʔ", "tʰ"][..]).prop_map(|ipa| Segment::new(ipa.parse().unwrap())),
    ]
}

/// A substitution, a deletion or an insertion at some place.
fn edit(heard: &mut Vec<Segment>, (place, kind, segment): (Index, u8, Segment)) {
    match kind {
        0 if !heard.is_empty() => *place.get_mut(heard) = segment,
        1 if !heard.is_empty() => _ = heard.remove(place.index(heard.len())),
        _ => heard.insert(place.index(heard.len() + 1), segment),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn one_more_error_never_lowers_the_score(
        canonical in phones(1..9),
        edits in prop::collection::vec((any::<Index>(), 0..3_u8, segment()), 1..4),
    ) {
        let grade = |heard: &[Segment]| graded(&Word::new([canonical.clone()], Pronunciation::from(heard)).unwrap());
        let mut heard = canonical.to_vec();
        for change in edits {
            // A word that was not said scores 4, and any attempt at it less.
            prop_assume!(!heard.is_empty());
            let before = grade(&heard);
            edit(&mut heard, change);
            let after = grade(&heard);
            let place = |error: &gradation_models::GradedError| (error.rule(), error.edit.canonical);
            let mut remaining = after.errors.iter().map(place);
            // An edit can also undo an error, or merge with it.
            if before.errors.iter().all(|error| remaining.any(|other| other == place(error))) {
                prop_assert!(after.score >= before.score);
                prop_assert!(after.errors.iter().all(|error| error.severity <= after.score + 1e-12));
            }
        }
    }

    #[test]
    fn any_readable_word_gets_a_score_that_is_the_mean_of_its_probabilities(
        accepted in prop::collection::vec(phones(1..7), 1..3),
        hypotheses in prop::collection::vec((prop::collection::vec(segment(), 0..8), 1e-9..0.25_f64), 1..5),
    ) {
        let heard = Heard::from_probabilities(hypotheses.iter().map(|(phones, p)| (phones[..].into(), *p))).unwrap();
        let word = Word::new(accepted, heard).unwrap();
        let prediction = graded(&word);
        let probabilities = prediction.probabilities.unwrap().map(Probability::get);
        let mean: f64 = probabilities.iter().zip(1..).map(|(p, grade)| p * f64::from(grade)).sum();
        prop_assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9 && (mean - prediction.score).abs() < 1e-9);
        for error in &prediction.errors {
            prop_assert!(error.edit.canonical_span().end <= word.accepted()[error.accepted].len());
            prop_assert!(error.edit.heard_span().end <= word.heard().hypotheses()[error.hypothesis].phones.len());
        }
    }

    #[test]
    fn context_moves_the_score_and_never_invents_an_error(canonical in phones(1..9)) {
        let awful = graded(&word("th r iy", "m ah g"));
        let context = Context { utterance: [&awful; 5].into_iter().collect(), history: [&awful; 500].into_iter().collect() };
        let clean = Word::new([canonical.clone()], canonical).unwrap();
        let moved = Grader::english().grade_in(&clean, &context).unwrap();
        prop_assert!(moved.score > graded(&clean).score);
        prop_assert!(moved.errors.is_empty() && moved.grade == Grade::Correct);
    }
}

#[test]
fn words_past_a_limit_are_refused_and_the_longest_is_graded() {
    let long = |phone: &str, count| format!("{phone} ").repeat(count);
    crate::assert_fails(Word::arpabet("", "t"), "at least one canonical phone");
    crate::assert_fails(Word::arpabet("t", &long("t", 5000)), "4096");
    crate::assert_fails(Word::arpabet("t", "t qq"), "heard phones");
    crate::assert_near(graded(&word(&long("iy", 4096), "")).score, 4.0, 1e-3);
}
