use phono_rules::{AlignError, Outcome, PhoneCounts, Policy, RuleCounts};

use crate::{compare, phone, said};

const CORPUS: [(&str, &str); 6] = [
    ("b ae d", "b ae d"),
    ("b ae d", "b ae t"),
    ("b ae d", "b ae"),
    ("m ae d", "m ae t ah"),
    ("d ey", "d* ey"),
    ("d ey", "spn"),
];

pub fn count(corpus: &[(&str, &str)]) -> (RuleCounts, PhoneCounts) {
    let (mut rules, mut phones) = (RuleCounts::new(), PhoneCounts::new());
    for (canonical, heard) in corpus {
        let comparison = compare(Policy::default(), canonical, &said(heard));
        rules.add(&[said(canonical)], &comparison).unwrap();
        phones.add(&[said(canonical)], &comparison).unwrap();
    }
    (rules, phones)
}

#[test]
fn a_rule_has_its_rate_in_its_context() {
    let counts = count(&CORPUS).0;
    let rate = |rule: &str| counts.rate(rule.parse().unwrap());
    assert_eq!(rate("d → t / ae _ #"), Some(0.5));
    assert_eq!(rate("0 → ah / d _ #"), Some(0.25));
    assert_eq!(rate("d → d* / # _ ey"), Some(1.0));
    assert_eq!(rate("b → p / # _ ae"), Some(0.0));
    assert_eq!(rate("z → s / ae _ #"), None);
    let commonest = counts.rates()[0];
    assert_eq!((commonest.count, commonest.opportunities), (2, 4));
}

#[test]
fn the_rates_of_a_phone_include_deletions() {
    let (counts, d) = (count(&CORPUS).1, phone("d"));
    assert_eq!((counts.total(d), counts.correct_rate(d)), (5, Some(0.2)));
    assert_eq!(counts.mispronunciation_rate(phone("t"), d), Some(0.4));
    assert_eq!(counts.mispronunciation_rate(Outcome::Nothing, d), Some(0.2));
    assert_eq!(counts.insertions(), [(phone("ah").into(), 1)]);
    assert_eq!(counts.correct_rate(phone("z")), None);
}

#[test]
fn the_second_papers_counts_give_its_rate() {
    let (mut counts, aa) = (PhoneCounts::new(), phone("aa"));
    counts.record(Some(aa), aa.into(), 3545);
    counts.record(Some(aa), Outcome::Unrecognisable, 7300 - 3545);
    assert!((counts.correct_rate(aa).unwrap() - 0.486).abs() < 0.0005);
}

#[test]
fn shards_merge_into_the_whole() {
    let ((mut rules, mut phones), rest) = (count(&CORPUS[2..]), count(&CORPUS[..2]));
    rules.merge(&rest.0);
    phones.merge(&rest.1);
    assert_eq!((rules, phones), count(&CORPUS));
}

#[test]
fn a_comparison_of_another_word_is_refused() {
    let comparison = compare(Policy::default(), "b ae d", &said("b ae t"));
    let mut counts = RuleCounts::new();
    assert!(matches!(
        counts.add(&[said("b ih d")], &comparison),
        Err(AlignError::OtherWord { .. })
    ));
    assert!(
        PhoneCounts::new()
            .add(&[said("b ae")], &comparison)
            .is_err()
    );
    assert_eq!(counts, RuleCounts::new());
}
