use phono_rules::{GeneralRule, Lexicon, Notation::Arpabet, RuleSet};

use crate::counts::count;
use crate::said;

pub fn rule_set(rules: &[(&str, f64)]) -> RuleSet {
    let mut set = RuleSet::new();
    for (rule, probability) in rules {
        set.insert(rule.parse::<GeneralRule>().unwrap(), *probability)
            .unwrap();
    }
    set
}

fn variants(rules: &RuleSet, word: &str, limit: usize) -> Vec<String> {
    let variants = rules.variants(&said(word), limit).unwrap();
    variants
        .iter()
        .map(|own| format!("{} {:.3}", own.pronunciation, own.probability))
        .collect()
}

#[test]
fn variants_come_most_probable_first_and_bounded() {
    let rules = rule_set(&[
        ("th → s / _", 0.5),
        ("th → f / _", 0.2),
        ("0 → ax / [consonant] _ #", 0.1),
    ]);
    let all = [
        "s ih1 n 0.450",
        "f ih1 n 0.180",
        "s ih1 n ax0 0.050",
        "th ih1 n ax0 0.030",
        "f ih1 n ax0 0.020",
    ];
    assert_eq!(variants(&rules, "TH IH1 N", 10), all);
    assert_eq!(variants(&rules, "TH IH1 N", 2), all[..2]);
    assert!(variants(&rules, "TH IH1 N", 0).is_empty());
    assert!(variants(&rules, "S IY1", 10).is_empty());
}

#[test]
fn a_narrower_rule_overrides_a_wider_one() {
    let rules = rule_set(&[("[voiceless stop] → 0 / _ #", 0.4), ("k → 0 / ng _ #", 0.0)]);
    assert_eq!(variants(&rules, "b ae k", 5), ["b ae 0.400"]);
    assert!(variants(&rules, "b ae ng k", 5).is_empty());
}

#[test]
fn rules_do_not_feed_each_other_or_erase_the_word() {
    let rules = rule_set(&[
        ("th → s / _", 1.0),
        ("s → sh / _", 1.0),
        ("ay → 0 / _", 0.5),
    ]);
    assert_eq!(variants(&rules, "th", 5), ["s 1.000"]);
    assert!(variants(&rules, "ay", 5).is_empty());
}

#[test]
fn generalised_rules_reach_contexts_that_counted_ones_do_not() {
    let corpus = [("b ae d", "b ae t"), ("r eh d", "r eh t"), ("d ey", "d ey")];
    let counts = count(&corpus.repeat(10)).0;
    assert!(variants(&counts.rule_set(), "d uw d", 1).is_empty());
    assert!(variants(&counts.generalise(), "d uw d", 1)[0].starts_with("d uw t "));
}

#[test]
fn a_probability_out_of_range_is_refused() {
    let rule: GeneralRule = "t → d / _".parse().unwrap();
    for probability in [-0.1, 1.1, f64::NAN] {
        assert!(RuleSet::new().insert(rule, probability).is_err());
    }
}

#[test]
fn a_network_is_written_for_kaldi_and_openfst() {
    let lexicon = Lexicon::parse("the DH AH0\nthe(2) DH IY0\noh\tOW1", Arpabet).unwrap();
    let rules = rule_set(&[("dh → d / _ ah", 0.2), ("ah → iy / _", 0.4)]);
    let network = rules.network(&lexicon, 1).unwrap();
    // DH AH0 is kept with 0.8 × 0.6, DH IY0 always, and D AH0 has 0.2 × 0.6. Each is then halved.
    let kaldi = "oh 1.0 OW1\nthe 0.48 DH AH0\nthe 1.0 DH IY0\nthe 0.12 D AH0\n";
    assert_eq!(network.to_lexiconp(Arpabet).unwrap(), kaldi);
    assert_eq!(
        Lexicon::parse(kaldi, Arpabet)
            .unwrap()
            .get("the")
            .unwrap()
            .len(),
        3
    );
    let texts = network.to_openfst(Arpabet).unwrap();
    let arcs = "0 0 OW1 oh 0.000000\n0 1 DH the 1.427116\n1 0 AH0 <eps>\n0 2 DH the 0.693147\n\
        2 0 IY0 <eps>\n0 3 D the 2.813411\n3 0 AH0 <eps>\n0\n";
    assert_eq!(texts.fst, arcs);
    assert_eq!(texts.output_symbols, "<eps> 0\noh 1\nthe 2\n");
    assert_eq!(
        texts.input_symbols,
        "<eps> 0\nAH0 1\nD 2\nDH 3\nIY0 4\nOW1 5\n"
    );
}
