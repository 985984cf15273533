use phono_rules::{
    AlignError, Aligner, Comparer, Phone, Phoneme, PhoneticCosts, UnitCosts, WordContext,
};

use crate::{rules_of, said};

fn ops(canonical: &str, heard: &str) -> String {
    let alignment = Aligner::default().align_segments(&said(canonical), &said(heard));
    alignment.unwrap().to_string()
}

#[test]
fn the_phone_that_changed_is_blamed() {
    for (canonical, heard, expected) in [
        ("s k uw l", "eh s k uw", "IMMMD"),
        ("m ih l k", "m iy ow k", "MMMM"),
        ("s t r iy t", "s ah t ah l iy t ow", "MIMIMMMI"),
        ("w er l d", "w ao d", "MMDM"),
        ("f r eh n d z", "f l eh n s", "MMMMDM"),
        ("k ae n t", "k æ̃ d", "MMDM"),
        ("t ay g er", "t ay", "MMDD"),
        ("k ae t", "k <unk> t", "MMM"),
    ] {
        assert_eq!(ops(canonical, heard), expected, "{canonical} / {heard}");
    }
}

#[test]
fn one_vowel_or_consonant_for_another_is_always_a_pair() {
    for a in Phoneme::ALL {
        for b in Phoneme::ALL
            .into_iter()
            .filter(|b| b.is_vowel() == a.is_vowel())
        {
            assert_eq!(ops(&format!("s {a}"), &format!("s {b}")), "MM", "{a} {b}");
            assert_eq!(ops(&format!("{a} s"), &format!("{b} s")), "MM", "{a} {b}");
        }
    }
}

#[test]
fn ties_are_broken_as_stated() {
    let aligner = Aligner::new(UnitCosts);
    let ops = |a: &str, b: &str| {
        aligner
            .align(a.as_bytes(), b.as_bytes())
            .unwrap()
            .to_string()
    };
    assert_eq!(ops("aa", "a"), "MD");
    assert_eq!(ops("ab", "c"), "DM");
    assert_eq!(ops("c", "ab"), "IM");
    assert_eq!(ops("ab", "ba"), "DMI");
}

#[test]
fn unit_costs_give_the_levenshtein_distance() {
    let distance = Aligner::new(UnitCosts).distance(b"kitten", b"sitting");
    assert_eq!(distance, Ok(3.0));
}

#[test]
fn columns_and_edits_index_both_strings() {
    let (canonical, heard) = (said("s k uw l"), said("eh s k uw"));
    let comparison = Comparer::default().compare(&[canonical], &heard).unwrap();
    let columns = comparison.alignment().columns();
    let indices: Vec<_> = columns
        .map(|own| (own.canonical_index(), own.heard_index()))
        .collect();
    assert_eq!(indices[..2], [(None, Some(0)), (Some(0), Some(1))]);
    let spans: Vec<_> = comparison
        .errors()
        .iter()
        .map(|own| (own.canonical_span(), own.heard_span()))
        .collect();
    assert_eq!(spans, [(0..0, 0..1), (3..4, 4..4)]);
}

#[test]
fn the_callers_alignment_is_used_if_it_fits() {
    let with = |ops: &str| {
        let (canonical, heard) = (said("b ae d"), said("b ae t ah"));
        Comparer::default().compare_aligned(
            &canonical,
            &heard,
            ops.parse()?,
            WordContext::default(),
        )
    };
    assert_eq!(
        rules_of(&with("MMIM").unwrap()),
        ["0 → t / ae _ d", "d → ah / ae _ #"]
    );
    assert_eq!(
        with("MMM"),
        Err(AlignError::LengthMismatch {
            covered: (3, 3),
            given: (3, 4)
        })
    );
    assert_eq!(
        with("MX"),
        Err(AlignError::UnknownOp {
            letter: 'X',
            position: 2
        })
    );
}

#[test]
fn other_costs_change_the_alignment() {
    let cheap_gaps = Aligner::new(PhoneticCosts::new(0.01, 0.01).unwrap());
    assert_eq!(
        cheap_gaps
            .align_segments(&said("p"), &said("z"))
            .unwrap()
            .ops()
            .len(),
        2
    );
}

#[test]
fn a_cost_out_of_range_is_refused() {
    for bad in [f32::NAN, -1.0, f32::INFINITY] {
        let aligner = Aligner::new(move |_: Option<Phone>, _: Option<Phone>| bad);
        for heard in ["", "d", "d ao g"] {
            let result = aligner.align_segments(&said("k"), &said(heard));
            assert!(matches!(result, Err(AlignError::InvalidCost { .. })));
        }
        assert!(PhoneticCosts::new(0.5, bad).is_err());
    }
}

#[test]
fn a_batch_equals_its_pairs() {
    let pairs: Vec<_> = (0..3000u32)
        .map(|n| (n.to_le_bytes(), (n * 7).to_be_bytes()))
        .collect();
    let aligner = Aligner::new(UnitCosts);
    let singly: Result<Vec<_>, _> = pairs.iter().map(|(a, b)| aligner.align(a, b)).collect();
    assert_eq!(aligner.align_all(&pairs), singly);
}
