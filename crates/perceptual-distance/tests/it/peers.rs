//! Features against what librosa, Praat and SciPy compute. `tests/data/reference.py` has the calls.

use perceptual_distance::audio::{Frames, Lpc, LpcParams, Mfcc};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::assert_close;

fn reference() -> (Value, Vec<f32>) {
    let reference: Value = serde_json::from_str(include_str!("../data/reference.json")).unwrap();
    let samples: Vec<f32> = read(&reference["samples"]);
    (reference, samples.iter().map(|x| x / 32768.0).collect())
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

#[track_caller]
fn assert_frames<T: Copy + Into<f64>>(found: &Frames<T>, expected: &Value, tolerance: f64) {
    let expected: Frames<f64> = read(expected);
    assert_eq!(
        (found.rows().len(), found.width()),
        (expected.rows().len(), expected.width())
    );
    for (&found, &expected) in found.as_slice().iter().zip(expected.as_slice()) {
        assert_close(found.into(), expected, tolerance);
    }
}

#[test]
fn mfccs_are_librosas() {
    let (reference, samples) = reference();
    for case in read::<[Value; 5]>(&reference["mfcc"]) {
        let mfcc = Mfcc::new(read(&case["rate"]), read(&case["params"])).unwrap();
        assert_frames(&mfcc.compute(&samples).unwrap(), &case["values"], 1e-3);
    }
}

fn check_lpc(peer: &str, tolerance: f64) {
    let (reference, samples) = reference();
    for case in reference[peer].as_array().unwrap() {
        let lpc = Lpc::new(read(&case["rate"]), read(&case["params"])).unwrap();
        assert_frames(&lpc.compute(&samples).unwrap(), &case["values"], tolerance);
    }
}

#[test]
fn prediction_filters_are_librosas() {
    check_lpc("lpc", 1e-3);
}

#[test]
fn prediction_filters_are_praats() {
    check_lpc("praat_lpc", 1e-3);
}

#[test]
fn lpc_spectra_are_scipys_responses_of_librosas_filters() {
    let (reference, samples) = reference();
    let hz: Vec<f64> = read(&reference["spectra_hz"]);
    let lpc = Lpc::new(16_000, LpcParams::default()).unwrap();
    assert_frames(
        &lpc.spectra(&samples, &hz).unwrap(),
        &reference["spectra"],
        1e-2,
    );
}
