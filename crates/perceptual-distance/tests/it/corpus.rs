//! Tables measured in synthetic speech.

use perceptual_distance::Phoneme::{Aa, F, Iy, S, Sh, Uw};
use perceptual_distance::audio::{
    AuditoryParams, Corpus, FeatureExtractor, Lpc, LpcParams, Method, PaperParams, Recording,
};
use serde_json::{Value, json};

use crate::signals::{corpus, largest_change, methods, segments, sentence};
use crate::{assert_close, assert_refused, ipa};

fn audio_only() -> Method {
    Method::Auditory(AuditoryParams {
        articulatory_weight: 0.0,
    })
}

fn euclidean(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}

#[test]
fn the_papers_distances_are_euclidean_and_scaled_within_each_class() {
    let samples = sentence(110.0, 16_000);
    let table = corpus(Method::paper(), &samples, 16_000).table().unwrap();
    let recording = Recording::new(&samples, 16_000).unwrap();
    let sound = |index: usize| &recording.samples()[1600 * index..][..1600];

    let hz = Vec::from_iter((1..=64).map(|point| f64::from(point) * 112.5));
    let lpc = Lpc::new(16_000, LpcParams::default()).unwrap();
    let vowels = [0, 2, 4].map(|index| lpc.spectra(sound(index), &hz).unwrap().mean());

    let mut consonants = [1, 3, 5].map(|index| {
        let found = FeatureExtractor::new(16_000)
            .unwrap()
            .measure(sound(index))
            .unwrap();
        let bands = Vec::from_iter(found.bark_rates.into_iter().skip(1).step_by(2));
        [&[found.zero_crossing_rate], &found.mfccs[1..=6], &bands].concat()
    });
    for feature in 0..17 {
        let values = consonants.each_ref().map(|features| features[feature]);
        let mean = values.iter().sum::<f64>() / 3.0;
        let deviation = euclidean(&values, &[mean; 3]) / 3f64.sqrt();
        consonants
            .iter_mut()
            .for_each(|features| features[feature] /= deviation.max(1e-5));
    }

    for (phones, features) in [([Iy, Aa, Uw], vowels), ([S, Sh, F], consonants)] {
        let pairs = [(0, 1), (0, 2), (1, 2)];
        let raw = pairs.map(|(a, b)| euclidean(&features[a], &features[b]));
        let largest = raw.into_iter().fold(0.0, f64::max);
        for ((a, b), raw) in pairs.into_iter().zip(raw) {
            assert_close(
                table.get(phones[a], phones[b]).unwrap(),
                raw / largest,
                1e-4,
            );
        }
    }
    assert_eq!(table.get(Iy, S), None);
    assert!(!table.has_gap_costs());
}

#[test]
fn the_default_has_every_distance_on_one_scale() {
    let table = corpus(Method::default(), &sentence(110.0, 16_000), 16_000)
        .table()
        .unwrap();
    let distances: Option<Vec<f64>> = table.matrix().concat().into_iter().collect();
    assert_eq!(distances.unwrap().into_iter().fold(0.0, f64::max), 1.0);
    assert!(table.has_gap_costs());
    assert!(table.distance(S, Sh) < table.distance(S, Aa));
    assert!(table.distance(ipa("ɕ"), Sh) < table.distance(ipa("ɕ"), F));
}

#[test]
fn distances_follow_the_audio_and_not_only_the_labels() {
    // The speaker lisps: s is said as f, and softly.
    let clear = sentence(110.0, 16_000);
    let mut lisped = clear.clone();
    lisped.copy_within(8000..9600, 1600);
    let mut soft = clear.clone();
    soft[1600..3200].iter_mut().for_each(|x| *x *= 0.05);
    let table = |method, samples| corpus(method, samples, 16_000).table().unwrap();

    for method in [audio_only(), Method::paper()] {
        assert!(table(method, &lisped).distance(S, F) < 0.1);
        assert!(table(method, &clear).distance(S, F) > 0.5);
    }
    let default = Method::default();
    assert!(table(default, &lisped).distance(S, F) < 0.7 * table(default, &clear).distance(S, F));
    assert!(table(default, &soft).deletion(S) < 0.7 * table(default, &clear).deletion(S));
}

#[test]
fn loudness_changes_nothing() {
    let samples = sentence(110.0, 16_000);
    for method in methods() {
        for gain in [1e-4, 0.3, 32_768.0] {
            let scaled = Vec::from_iter(samples.iter().map(|x| x * gain));
            let change = largest_change(
                &corpus(method, &scaled, 16_000),
                &corpus(method, &samples, 16_000),
            );
            assert!(change < 1e-4, "{change} at gain {gain} by {method:?}");
        }
    }
}

#[test]
fn order_and_sharding_change_no_bit() {
    let takes = [("ann", 210.0), ("bob", 110.0), ("ann", 190.0)].map(|(speaker, pitch)| {
        (
            Recording::new(&sentence(pitch, 16_000), 16_000).unwrap(),
            segments(speaker),
        )
    });
    for method in methods() {
        let [mut whole, mut merged] = [(); 2].map(|()| Corpus::new(method).unwrap());
        for (recording, labels) in &takes {
            whole.add_all(recording, labels).unwrap();
        }
        for (recording, labels) in takes.iter().rev() {
            let mut shard = Corpus::new(method).unwrap();
            for label in labels.iter().rev() {
                shard.add(recording, label).unwrap();
            }
            let stored = serde_json::to_string(&shard).unwrap();
            merged
                .merge(&serde_json::from_str(&stored).unwrap())
                .unwrap();
        }
        assert_eq!(merged.segments_of(S), 3);
        assert_eq!(merged.table().unwrap(), whole.table().unwrap());
    }
}

#[test]
fn what_cannot_make_a_table_is_refused() {
    let mut empty = Corpus::new(Method::default()).unwrap();
    assert_refused(empty.table(), "there are 0");
    assert_refused(
        empty.merge(&Corpus::new(Method::paper()).unwrap()),
        "different methods",
    );
    let mut wide = corpus(Method::default(), &sentence(110.0, 16_000), 16_000);
    assert_refused(
        wide.merge(&corpus(Method::default(), &sentence(110.0, 8000), 8000)),
        "8000 Hz",
    );

    let weight = AuditoryParams {
        articulatory_weight: f64::NAN,
    };
    assert_refused(
        Corpus::new(Method::Auditory(weight)),
        "articulatory_weight is NaN",
    );
    let with_mfccs = |mfccs| {
        Corpus::new(Method::Paper(PaperParams {
            mfccs,
            ..PaperParams::default()
        }))
    };
    assert_refused(with_mfccs([1, 2, 3, 4, 5, 13]), "mfccs is 13");
    assert_refused(with_mfccs([1, 2, 3, 4, 5, 5]), "lists 5 twice");
}

#[test]
fn a_stored_corpus_is_checked() {
    let good =
        serde_json::to_value(corpus(Method::default(), &sentence(110.0, 16_000), 16_000)).unwrap();
    let load = |pointer, value: Value| {
        let mut stored = good.clone();
        *stored.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value::<Corpus>(stored)
    };
    assert!(load("/counts/s", json!(2)).is_ok());
    assert_refused(load("/format", json!(2)), "format 2");
    assert_refused(load("/rate", Value::Null), "sample rate");
    assert_refused(load("/counts/s", json!(0)), "sums of s");
    assert_refused(
        load("/sums/consonants/ann/s/weight", json!("0")),
        "sums of s",
    );
    assert_refused(load("/sums/vowels/ann/i/features", json!([])), "sums of i");
    assert_refused(load("/sums/vowels", json!({})), "sums of");
    assert_refused(load("/method", json!(Method::paper())), "sums of");
}
