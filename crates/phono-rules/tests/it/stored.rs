use std::fmt::Debug;

use phono_rules::{
    Comparer, Comparison, Diacritic, Lexicon, Network, Notation, Phone, Policy, RuleCounts, RuleSet,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::counts::count;
use crate::utterances::LEXICON;
use crate::{compare, phone, said};

/// Checks that `value` loads back equal, and gives its JSON.
fn stored<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> String {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
    json
}

fn assert_refused<T: DeserializeOwned + Debug>(json: &str, from: &str, to: &str) {
    assert!(json.contains(from), "{json}");
    serde_json::from_str::<T>(&json.replacen(from, to, 1)).unwrap_err();
}

#[test]
fn phones_are_stored_as_text() {
    assert_eq!(stored(&phone("ch")), "\"tʃ\"");
    assert_eq!(stored(&said("R* AY1 x <unk>")), "\"r* ay1 x <unk>\"");
    assert_eq!(stored(&Diacritic::NasalRelease), "\"nasal_release\"");
    assert_refused::<Phone>("\"t\"", "t", "ta");
}

#[test]
fn a_comparer_carries_its_policy_and_costs() {
    let json = stored(&Comparer::new("non-rhotic".parse().unwrap()));
    assert_refused::<Comparer>(&json, "0.5", "-0.5");
}

#[test]
fn a_comparison_must_fit_its_alignment() {
    let json = stored(&compare(
        Policy::default(),
        "S IH1 T IY0",
        &said("sh ih dx iy"),
    ));
    assert_refused::<Comparison>(&json, "MMMM", "MM");
    assert_refused::<Comparison>(&json, "\"canonical\":0", "\"canonical\":9");
    assert_refused::<Comparison>(&json, "\"assessed\":true", "\"assessed\":false");
}

#[test]
fn counts_rules_and_networks_are_checked_on_load() {
    let (rules, phones) = count(&[("th ih ng k", "s ih ng k"), ("th ih n", "th ih n")]);
    stored(&phones);
    assert_refused::<RuleCounts>(&stored(&rules), "ih\":1", "ih\":3");
    assert_refused::<RuleSet>(&stored(&rules.rule_set()), "0.5", "1.5");
    stored(&rules.generalise());
    let lexicon = Lexicon::parse(LEXICON, Notation::Arpabet).unwrap();
    assert_refused::<Lexicon>(&stored(&lexicon), "\"ah0\"", "\"\"");
    assert_refused::<Network>(
        &stored(&rules.rule_set().network(&lexicon, 2).unwrap()),
        "1.0",
        "2.0",
    );
    stored(
        &Comparer::default()
            .compare_utterance("the big zoo", &lexicon, &said("d ah z uw"))
            .unwrap(),
    );
}
