use capt_eval::{Claim, Diagnosis, DiagnosisParams, Error, PhoneProfile, Scope};
use perceptual_distance::DistanceTable;
use phono_rules::Phoneme::{self, *};
use phono_rules::{Outcome, Phone, PhoneCounts};

use crate::assert_near;

/// From (target, what it became, count), where `None` is a deletion.
fn counts(rows: &[(Phoneme, Option<Phoneme>, u64)]) -> PhoneCounts {
    let mut counts = PhoneCounts::new();
    for &(target, said, count) in rows {
        counts.record(
            Some(target.phone()),
            said.map_or(Outcome::Nothing, |said| said.phone().into()),
            count,
        );
    }
    counts
}

fn three_consonants() -> Diagnosis {
    let table = DistanceTable::new(
        [Th, F, S],
        &[[0.0, 0.2, 0.5], [0.2, 0.0, 0.8], [0.5, 0.8, 0.0]],
    )
    .unwrap();
    let table = table.with_gap_costs(&[0.4; 3], &[0.4; 3]).unwrap();
    let counts = counts(&[
        (Th, Some(Th), 50),
        (Th, Some(F), 30),
        (Th, Some(S), 10),
        (Th, None, 10),
        (F, Some(F), 80),
        (F, Some(Th), 20),
        (S, Some(S), 95),
        (S, Some(Th), 5),
    ]);
    DiagnosisParams::new(0.1, 10)
        .unwrap()
        .run(&counts, &table)
        .unwrap()
}

#[test]
fn the_papers_counts_give_its_order_of_consonants() {
    // Tables 2 and 4: the total and the number correct.
    let printed = [
        (R, 10800, 5516),
        (Z, 4400, 2551),
        (Th, 1200, 702),
        (Jh, 500, 299),
        (V, 3100, 1899),
        (D, 8200, 5452),
        (Dh, 6100, 4189),
        (B, 4200, 4166),
        (F, 4000, 3964),
        (Hh, 5800, 5744),
        (G, 1900, 1876),
        (W, 4400, 4300),
        (Sh, 2100, 2031),
        (S, 10600, 10081),
    ];
    let rows = printed.map(|(phone, total, correct)| {
        [
            (phone, Some(phone), correct),
            (phone, None, total - correct),
        ]
    });
    let diagnosis = Diagnosis::new(&counts(rows.as_flattened())).unwrap();
    let names = |profiles: Vec<&PhoneProfile>| {
        Vec::from_iter(profiles.iter().map(|p| p.phone.label())).join(" ")
    };
    assert_eq!(
        names(diagnosis.hardest(Scope::Consonants)),
        "r z th jh v d dh"
    );
    assert_eq!(
        names(diagnosis.easiest(Scope::Consonants)),
        "b f hh g w sh s"
    );
    assert_near(diagnosis.phones[0].correct_rate, 0.511, 5e-4);
    assert!(diagnosis.hardest(Scope::Vowels).is_empty());
}

#[test]
fn the_papers_r_has_its_printed_apd() {
    // Tables 6 and 10, with 1 % of another phone, which is not common.
    let table = DistanceTable::new([R, W], &[[0.0, 0.5233], [0.5233, 0.0]]).unwrap();
    let table = table.with_gap_costs(&[0.4047, 0.5], &[0.5, 0.5]).unwrap();
    let counts = counts(&[
        (R, Some(R), 575),
        (R, None, 358),
        (R, Some(W), 57),
        (R, Some(L), 10),
    ]);
    let diagnosis = DiagnosisParams::default().run(&counts, &table).unwrap();
    assert_near(diagnosis.phones[0].confusion_apd, 0.4640, 1e-9);
    assert_eq!(diagnosis.practice[0].to_string(), "r → 0, w");
}

#[test]
fn correlations_include_unconfused_pairs_and_match_scipy() {
    let diagnosis = three_consonants();
    let main = diagnosis
        .correlation(Claim::RateByDistance, Scope::Consonants)
        .unwrap();
    assert_eq!(main.pearson.unwrap().n(), 6);
    assert_near(main.pearson.unwrap().r(), -0.9311562829, 1e-9);
    assert_near(main.spearman.unwrap().r(), -0.9701425001, 1e-9);
    let by_apd = diagnosis
        .correlation(Claim::CorrectByApd, Scope::All)
        .unwrap();
    assert_near(by_apd.pearson.unwrap().r(), 0.9819805061, 1e-9);
    assert!(
        diagnosis
            .correlation(Claim::RateByDistance, Scope::Vowels)
            .unwrap()
            .pearson
            .is_none()
    );
}

#[test]
fn a_phone_without_a_common_confusion_has_an_apd_but_needs_no_practice() {
    let diagnosis = three_consonants();
    assert_near(
        diagnosis.phones[0].confusion_apd,
        (0.2 + 0.5 + 0.4) / 3.0,
        1e-12,
    );
    assert_near(diagnosis.phones[2].confusion_apd, 0.5, 1e-12);
    // th: 30 × 0.2 + 10 × 0.5 + 10 × 0.4 = 15, and f: 20 × 0.2 = 4.
    assert_eq!(diagnosis.practice.len(), 2);
    assert_near(diagnosis.practice[0].share, 15.0 / 19.0, 1e-12);
}

#[test]
fn rare_phones_are_profiled_but_not_ranked() {
    let diagnosis = Diagnosis::new(&counts(&[(Zh, Some(Sh), 1), (S, Some(S), 10)])).unwrap();
    assert_eq!(
        (diagnosis.phones.len(), diagnosis.ranked(Scope::All).count()),
        (2, 1)
    );
    assert_eq!(Diagnosis::new(&PhoneCounts::new()), Err(Error::NoPhones));
}

#[test]
fn a_stored_diagnosis_loads_and_is_checked() {
    let json = serde_json::to_string(&three_consonants()).unwrap();
    assert_eq!(
        serde_json::from_str::<Diagnosis>(&json).unwrap(),
        three_consonants()
    );
    let damaged = json.replace("\"common_rate\":0.1", "\"common_rate\":10");
    assert!(serde_json::from_str::<Diagnosis>(&damaged).is_err());
}

/// Each phone is said correctly so many times in 200.
fn said_correctly(phones: impl IntoIterator<Item = (Phone, u64)>) -> Diagnosis {
    let mut counts = PhoneCounts::new();
    for (phone, correct) in phones {
        counts.record(Some(phone), phone.into(), correct);
        counts.record(Some(phone), Outcome::Nothing, 200 - correct);
    }
    Diagnosis::new(&counts).unwrap()
}

#[test]
fn the_phones_that_the_first_language_lacks_are_tested_as_scipy_tests_them() {
    let rates = [
        (Th, 100),
        (Dh, 120),
        (V, 160),
        (Z, 190),
        (L, 120),
        (P, 160),
        (T, 180),
        (S, 194),
        (M, 198),
    ];
    let diagnosis = said_correctly(rates.map(|(own, correct)| (own.phone(), correct)));
    let first_language = ["l", "pʰ", "t̪", "s", "m", "ɕ"].map(|own| own.parse().unwrap());
    let transfer = diagnosis.transfer(first_language);
    assert_eq!(transfer.lacking, [Th, Dh, V, Z].map(Phoneme::phone));
    // There are no vowels to test.
    let [_, test] = transfer.tests[..] else {
        panic!("{:?}", transfer.tests)
    };
    assert_eq!(
        (test.scope, test.lacking, test.shared),
        (Scope::Consonants, 4, 5)
    );
    assert_eq!((test.lacking_of_hardest, test.hardest), (3, 5));
    assert_near(test.lacking_correct_rate, 570.0 / 800.0, 1e-12);
    assert_near(test.shared_correct_rate, 852.0 / 1000.0, 1e-12);
    // SciPy's `mannwhitneyu`, with `alternative="less"` and every permutation, gives U = 5.
    assert_near(test.harder_share, 15.0 / 20.0, 1e-12);
    assert_near(test.p_value, 17.0 / 126.0, 1e-12);
}

#[test]
fn a_test_of_transfer_needs_phones_of_both_kinds() {
    let diagnosis = said_correctly([(Th.phone(), 0), (S.phone(), 200)]);
    assert_eq!(diagnosis.transfer([]).tests, []);
    assert_eq!(diagnosis.transfer([Th.phone(), S.phone()]).tests, []);
    // Two phones can be ordered in two ways, however clear their rates are.
    let p = |known: Phoneme| diagnosis.transfer([known.phone()]).tests[0].p_value;
    assert_eq!((p(S), p(Th)), (0.5, 1.0));
}

#[test]
fn among_many_phones_the_test_of_transfer_is_close_to_scipys() {
    let letters = || "pbtdkɡfvszxɣ".chars();
    let pairs = letters().flat_map(|a| {
        letters()
            .filter(move |&b| a != b)
            .map(move |b| format!("{a}\u{361}{b}"))
    });
    let phones: Vec<Phone> = pairs.take(120).map(|own| own.parse().unwrap()).collect();
    let correct = |index: usize| {
        (200.0 * ((index * 37 % 101) as f64 / 101.0) * if index < 40 { 0.8 } else { 1.0 }) as u64
    };
    let diagnosis = said_correctly(
        phones
            .iter()
            .enumerate()
            .map(|(index, &own)| (own, correct(index))),
    );
    let test = diagnosis.transfer(phones[40..].iter().copied()).tests[0];
    // Its normal approximation gives 0.0508.
    assert!((test.p_value - 0.0508).abs() < 0.002, "{test:?}");
}
