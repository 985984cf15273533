//! The built-in table, users' own tables, and distances for phones that neither holds.

use perceptual_distance::Phoneme::{self, *};
use perceptual_distance::{DistanceTable, MAX_TABLE_PHONES, Phone};
use phono_rules::{Aligner, Diacritic, Notation};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{assert_close, assert_refused, ipa, seeded};

/// Every letter of the IPA chart, and some affricates and diphthongs.
fn chart() -> Vec<Phone> {
    let letters = "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟʍwɥɕʑɓɗʄɠʛʘǀǃǂǁ\
                   iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ";
    let joined = ["t͡s", "t͡ɕ", "p͡f", "k͡p", "aɪ", "ɛɪ", "əʊ", "ɪ͡ə"].map(ipa);
    letters
        .chars()
        .map(|letter| ipa(&letter.to_string()))
        .chain(joined)
        .collect()
}

/// Thousands of phones: the chart, plain and with each diacritic.
pub fn many_phones() -> Vec<Phone> {
    let marked = |phone: Phone| {
        Diacritic::ALL
            .iter()
            .filter_map(move |&mark| phone.with(mark))
    };
    let mut phones: Vec<Phone> = chart()
        .into_iter()
        .flat_map(|phone| marked(phone).chain([phone]))
        .collect();
    phones.sort_unstable();
    phones.dedup();
    phones
}

fn small() -> DistanceTable {
    let matrix = [[0.0, 0.2, 0.6], [0.2, 0.0, 1.0], [0.6, 1.0, 0.0]];
    DistanceTable::new([S, Z, M], &matrix).unwrap()
}

#[test]
fn the_built_in_table_holds_cmudicts_phonemes_scaled_by_the_largest() {
    let table = DistanceTable::american_english();
    let missing = Vec::from_iter(
        Phoneme::ALL
            .into_iter()
            .filter(|p| !table.phones().contains(&p.phone())),
    );
    assert_eq!((table.phones().len(), missing), (39, vec![Ax]));
    let distances: Option<Vec<f64>> = table.matrix().concat().into_iter().collect();
    assert_eq!(distances.unwrap().into_iter().fold(0.0, f64::max), 1.0);
}

#[test]
fn ih_to_ix_is_nearer_than_ae_to_aa() {
    let table = DistanceTable::american_english();
    let named = |name| Phone::from_arpabet(name).unwrap();
    assert!(table.distance(Ih, named("ix")) < table.distance(Ae, Aa));
    assert!(table.distance(Ih, named("ix")) < table.distance(Ae, named("a")));
}

#[test]
fn an_unrecorded_phone_is_near_its_english_counterpart() {
    let table = DistanceTable::american_english();
    let counterparts = [
        ("ɨ", Ih),
        ("ə", Ah),
        ("ɚ", Er),
        ("ɒ", Aa),
        ("e", Ey),
        ("iː", Iy),
        ("ʉ", Uw),
        ("ɾ", D),
        ("x", K),
        ("x", Hh),
        ("ʁ", R),
        ("r", R),
        ("tʰ", T),
        ("ɫ", L),
        ("ɕ", Sh),
        ("β", V),
    ];
    for (phone, english) in counterparts {
        let nearest = table.neighbours(ipa(phone));
        assert!(
            nearest[..2].iter().any(|near| near.0 == english.phone()),
            "{phone}: {nearest:?}"
        );
        assert_eq!(table.get(ipa(phone), english), None);
    }
}

#[test]
fn an_unrecorded_phone_takes_after_the_recorded_ones() {
    let with = |d| {
        DistanceTable::new([S, Z, M], &[[0.0, d, 0.6], [d, 0.0, 1.0], [0.6, 1.0, 0.0]]).unwrap()
    };
    for d in [0.2, 0.8] {
        assert_close(with(d).distance(ipa("sʲ"), Z), d, 0.1);
    }
}

#[test]
fn a_distorted_phone_is_nearer_than_any_other_phone_and_yet_not_the_same() {
    let table = DistanceTable::american_english();
    let sounds = Notation::Arpabet.parse("R R* W W* <unk>").unwrap();
    for (i, &a) in sounds.iter().enumerate() {
        for (j, &b) in sounds.iter().enumerate() {
            let distance = table.segment_distance(a, b);
            assert_eq!(distance, table.segment_distance(b, a));
            assert_eq!(distance > 0.0, i != j);
        }
    }
    assert!(table.segment_distance(sounds[0], sounds[1]) < table.neighbours(R)[0].1);
    assert_close(small().distortion(S), (0.2 + 0.6) / 2.0 / 2.0, 1e-12);
}

#[test]
fn a_weak_sound_is_cheaper_to_delete_than_a_loud_one() {
    let table = DistanceTable::american_english();
    for (weak, loud) in [(Th, Sh), (T, Aa), (Ax, Ay), (V, Z)] {
        assert!(table.deletion(weak) < table.deletion(loud));
        assert!(table.insertion(weak) < table.insertion(loud));
    }
}

#[test]
fn both_forms_of_apd_are_means() {
    let table = small()
        .with_gap_costs(&[0.3, 0.4, 0.5], &[0.1, 0.1, 0.1])
        .unwrap();
    assert_close(table.average_distance(S).unwrap(), 0.4, 1e-12);
    assert_close(
        table
            .average_distance_to(S, [Some(Z.phone()), None])
            .unwrap(),
        0.25,
        1e-12,
    );
    assert_eq!(table.average_distance(Aa), None);
    assert_eq!(table.average_distance_to(S, Vec::<Phone>::new()), None);
    assert_eq!((table.deletion(Z), table.insertion(Z)), (0.4, 0.1));
    assert_eq!(table.neighbours(M), [(S.phone(), 0.6), (Z.phone(), 1.0)]);
}

#[test]
fn any_table_serves_as_the_aligners_costs() {
    let ops = |table: &DistanceTable, canonical, heard| {
        let [canonical, heard] =
            [canonical, heard].map(|text| Notation::Arpabet.parse(text).unwrap());
        Aligner::new(table.clone())
            .align_segments(&canonical, &heard)
            .unwrap()
            .to_string()
    };
    assert_eq!(
        ops(&DistanceTable::default(), "b ae d", "b ae t ah"),
        "MMMI"
    );
    let gaps = [0.5; 3];
    let odd = DistanceTable::new(
        [S, Z, M],
        &[[0.0, 0.9, 0.1], [0.9, 0.0, 0.9], [0.1, 0.9, 0.0]],
    );
    assert_eq!(
        ops(&small().with_gap_costs(&gaps, &gaps).unwrap(), "s", "z m"),
        "MI"
    );
    assert_eq!(
        ops(
            &odd.unwrap().with_gap_costs(&gaps, &gaps).unwrap(),
            "s",
            "z m"
        ),
        "IM"
    );
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let phones = many_phones();
    assert!(phones.len() > 4000, "more than the table remembers");
    let ask = |table: &DistanceTable, phone| {
        (
            table.distance(phone, T),
            table.deletion(phone),
            table.distortion(phone),
        )
    };
    let (forwards, backwards) = (small(), small());
    let mut answers = Vec::from_iter(phones.iter().map(|&phone| ask(&forwards, phone)));
    for &phone in phones.iter().rev() {
        assert_eq!(Some(ask(&backwards, phone)), answers.pop());
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_place() {
    let pair = |there, back| DistanceTable::new([S, Z], &[[0.0, there], [back, 0.0]]);
    assert_refused(pair(0.2, 0.3), "from s to z differs");
    assert_refused(pair(0.0, 0.0), "from s to z is 0");
    assert_refused(pair(1.5, 1.5), "from s to z is 1.5");
    assert_refused(pair(f64::NAN, f64::NAN), "from s to z is NaN");
    assert_refused(
        DistanceTable::new([S, Z], &[[0.1, 0.2], [0.2, 0.0]]),
        "from s to s",
    );
    assert_refused(
        DistanceTable::new([S, S], &[[0.0, 0.2], [0.2, 0.0]]),
        "s is listed twice",
    );
    assert_refused(
        DistanceTable::new([S, Z], &[[0.0], [0.2]]),
        "the row of s has 1",
    );
    assert_refused(DistanceTable::new([S], &[[0.0]]), "there are 1");
    let too_many = many_phones().into_iter().take(MAX_TABLE_PHONES + 1);
    assert_refused(DistanceTable::new(too_many, &[[0.0]]), "there are 1025");
    assert_refused(
        small().with_gap_costs(&[0.5; 3], &[0.5, -1.0, 0.5]),
        "z costs -1",
    );
}

#[test]
fn a_stored_table_is_the_same_and_is_checked() {
    let partial = DistanceTable::new([S, Aa], &[[Some(0.0), None], [None, Some(0.0)]]).unwrap();
    for table in [DistanceTable::american_english(), partial] {
        let loaded: DistanceTable =
            serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap();
        assert_eq!(loaded, table);
        assert_eq!(loaded.distance(ipa("x"), Aa), table.distance(ipa("x"), Aa));
    }
    let load = |pointer, value: Value| {
        let mut stored = json!(DistanceTable::american_english());
        *stored.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value::<DistanceTable>(stored)
    };
    assert_refused(load("/format", json!(2)), "format 2");
    assert_refused(load("/matrix/0/1", json!(0.9)), "differs");
    assert_refused(load("/insertion", Value::Null), "`insertion` has 0 entries");
}

#[test]
fn distances_are_symmetric_and_positive_between_any_two_phones() {
    let phones = many_phones();
    let tables = [DistanceTable::american_english(), small()];
    let check = |a: Phone, b: Phone| {
        for table in &tables {
            let distance = table.distance(a, b);
            assert_eq!(distance, table.distance(b, a), "{a} {b}");
            assert!(distance <= 1.0 && (distance > 0.0) == (a != b), "{a} {b}");
            for cost in [table.deletion(a), table.insertion(a), table.distortion(a)] {
                assert!(cost > 0.0 && cost <= 1.0, "{a}");
            }
        }
    };
    let chart = chart();
    chart
        .iter()
        .for_each(|&a| chart.iter().for_each(|&b| check(a, b)));
    proptest!(seeded(2000), |(a in 0..phones.len(), b in 0..phones.len())| {
        check(phones[a], phones[b]);
        check(phones[a], phones[a].bare());
    });
}
