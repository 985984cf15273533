use capt_eval::Convention::{self, Canonical, ThreeAlignments};
use capt_eval::{DetectionCounts, DetectionScorer};
use phono_rules::{Notation::Arpabet, Policy};
use proptest::prelude::*;

use crate::assert_near;

fn score(
    policy: Policy,
    convention: Convention,
    [canonical, heard, detected]: [&str; 3],
) -> DetectionCounts {
    let (heard, detected) = (
        Arpabet.parse(heard).unwrap(),
        Arpabet.parse(detected).unwrap(),
    );
    let accepted = Arpabet.parse_accepted(canonical).unwrap();
    DetectionScorer::new(policy, convention)
        .score(&accepted, &heard, &detected)
        .unwrap()
}

/// TA, FR, FA, correct diagnoses, diagnosis errors.
fn decisions(c: DetectionCounts) -> [u64; 5] {
    [
        c.true_acceptances,
        c.false_rejections,
        c.false_acceptances,
        c.correct_diagnoses,
        c.diagnosis_errors,
    ]
}

#[test]
fn each_kind_of_decision_is_counted_by_both_conventions() {
    for (phones, expected) in [
        (["b ae d", "b ae d", "b ae d"], [3, 0, 0, 0, 0]),
        (["b ae d", "b ae d", "b eh d"], [2, 1, 0, 0, 0]),
        (["b ae d", "b ae d", "b ae"], [2, 1, 0, 0, 0]),
        (["b ae d", "b eh d", "b ae d"], [2, 0, 1, 0, 0]),
        (["b ae d", "b eh d", "b eh d"], [2, 0, 0, 1, 0]),
        (["b ae d", "b eh d", "b aa d"], [2, 0, 0, 0, 1]),
        (["b ae d", "b ae", "b ae"], [2, 0, 0, 1, 0]),
        (["b ae d", "b ae", "b ae d"], [2, 0, 1, 0, 0]),
        (["b ae d", "b ae", "b ae k"], [2, 0, 0, 0, 1]),
        (["b ae d", "b ae d uw", "b ae d"], [3, 0, 1, 0, 0]),
        (["b ae d", "b ae d uw", "b ae d uw"], [3, 0, 0, 1, 0]),
        (["b ae d", "b ae d uw", "b ae d iy"], [3, 0, 0, 0, 1]),
        (["b ae d", "b ae d uw s", "b ae d s"], [3, 0, 1, 1, 0]),
        (["b ae d", "", ""], [0, 0, 0, 3, 0]),
        (["b ae d", "spn", "b ae d"], [0; 5]),
    ] {
        for convention in Convention::ALL {
            assert_eq!(
                decisions(score(Policy::strict(), convention, phones)),
                expected,
                "{phones:?} {convention}"
            );
        }
    }
}

#[test]
fn only_the_default_counts_the_detectors_insertions() {
    let phones = ["b ae d", "b ae d", "b ae d uw"];
    assert_eq!(Convention::default(), Canonical);
    assert_eq!(
        decisions(score(Policy::strict(), Canonical, phones)),
        [3, 1, 0, 0, 0]
    );
    let lenient = score(Policy::strict(), ThreeAlignments, phones);
    assert_eq!(
        (decisions(lenient), lenient.uncounted_insertions),
        ([3, 0, 0, 0, 0], 1)
    );
    assert_near(lenient.phone_error_rate(), 1.0 / 3.0, 1e-12);
}

#[test]
fn what_the_policy_forgives_is_no_error_on_either_side() {
    for convention in Convention::ALL {
        let water = ["W AO1 T ER0", "w ao dx er", "w ao t er"];
        assert_eq!(
            decisions(score(Policy::default(), convention, water)),
            [4, 0, 0, 0, 0]
        );
        assert_eq!(
            decisions(score(Policy::strict(), convention, water)),
            [3, 0, 1, 0, 0]
        );
        for (phones, accepted) in [
            (["W AO1 T ER0", "w ao t er", "w ao dx er"], 4),
            (["iy dh er | ay dh er", "iy dh er", "ay dh er"], 3),
        ] {
            assert_eq!(
                decisions(score(Policy::default(), convention, phones)),
                [accepted, 0, 0, 0, 0]
            );
        }
    }
}

#[test]
fn rates_follow_their_definitions() {
    let counts = DetectionCounts {
        true_acceptances: 90,
        false_rejections: 10,
        false_acceptances: 20,
        correct_diagnoses: 24,
        diagnosis_errors: 6,
        ..DetectionCounts::default()
    };
    assert_near(counts.precision(), 0.75, 1e-12);
    assert_near(counts.recall(), 0.6, 1e-12);
    assert_near(counts.f1(), 2.0 / 3.0, 1e-12);
    assert_near(counts.false_acceptance_rate(), 0.4, 1e-12);
    assert_near(counts.false_rejection_rate(), 0.1, 1e-12);
    assert_near(counts.diagnosis_error_rate(), 0.2, 1e-12);
    assert_eq!(DetectionCounts::default().f1(), None);
}

proptest! {
    #[test]
    fn a_perfect_detector_is_perfect_and_the_real_errors_do_not_depend_on_the_detector(
        canonical in "((b|ae|d|s|uw) ){1,8}",
        heard in "((b|ae|d|s|uw|<unk>) ){0,8}",
        detected in "((b|ae|d|s|uw|spn) ){0,8}",
        is_strict: bool,
    ) {
        let policy = if is_strict { Policy::strict() } else { Policy::default() };
        for convention in Convention::ALL {
            let perfect = score(policy, convention, [&canonical, &heard, &heard]);
            prop_assert_eq!(perfect.false_rejections + perfect.false_acceptances + perfect.diagnosis_errors + perfect.phone_errors, 0);
            let other = score(policy, convention, [&canonical, &heard, &detected]);
            prop_assert_eq!(other.true_rejections() + other.false_acceptances, perfect.true_rejections());
        }
    }
}
