use phono_rules::{GeneralRule, Policy, Rule, RuleError};

use crate::{compare, errors, rules_of, said};

#[test]
fn the_papers_worked_examples_give_its_rules() {
    let aching = ["ey → ae / # _ k", "k → ch / ey _ ih"];
    let salient = ["ey → ae / s _ l", "iy → 0 / l _ ax"];
    for (canonical, heard, rules) in [
        ("ey k ih ng", "ae ch ih ng", aching),
        ("s ey l iy ax n t", "s ae l ax n t", salient),
    ] {
        assert_eq!(errors(canonical, heard), rules);
        assert_eq!(
            rules_of(&compare(Policy::strict(), canonical, &said(heard))),
            rules
        );
    }
}

#[test]
fn rules_print_and_parse_back() {
    for text in [
        "0 → ax / t _ #",
        "r → r* / # _ #",
        "t → <unk> / s _ aa",
        "r → [r] / x _ tʰ",
        "ow → [ou] / # _ #",
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.to_string(), text);
        assert_eq!(text.replace('→', "->").parse(), Ok(rule));
    }
    assert_eq!(
        "TH->F/#_IH".parse::<Rule>().unwrap().to_string(),
        "th → f / # _ ih"
    );
}

#[test]
fn what_is_no_rule_is_refused_with_the_cause() {
    let error = |text: &str| text.parse::<Rule>().unwrap_err();
    assert!(matches!(
        error("t d / # _ #"),
        RuleError::Malformed {
            expected: "an arrow",
            ..
        }
    ));
    assert!(matches!(error("t → d"), RuleError::Malformed { .. }));
    assert!(matches!(
        error("t → d / xx _ #"),
        RuleError::Phone {
            part: "left context",
            ..
        }
    ));
    assert!(matches!(
        error("t → spn / # _ #"),
        RuleError::Phone {
            part: "outcome",
            ..
        }
    ));
    assert!(matches!(error("t → t / # _ #"), RuleError::NoChange(_)));
    assert!(matches!(error("0 → 0 / # _ #"), RuleError::NoChange(_)));
}

#[test]
fn a_general_rule_covers_its_classes() {
    let rule: GeneralRule = "[voiced stop] → 0 / [nasal] _".parse().unwrap();
    assert_eq!(rule.to_string(), "[voiced stop] → 0 / [nasal] _");
    for (text, covered) in [
        ("d → 0 / n _ #", true),
        ("g → 0 / ng _ er", true),
        ("t → 0 / n _ #", false),
        ("d → 0 / # _ ey", false),
        ("d → t / n _ #", false),
    ] {
        assert_eq!(rule.covers(text.parse().unwrap()), covered, "{text}");
    }
}

#[test]
fn edits_do_not_apply_to_another_word() {
    let comparison = compare(Policy::default(), "b ae d", &said("b ae t"));
    assert!(said("b ae g").apply(comparison.errors()).is_err());
    assert!(said("b").apply(comparison.errors()).is_err());
}
