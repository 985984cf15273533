use std::io::Cursor;

use serde::Deserialize;

use super::*;
use crate::wav::Wav;

#[derive(Deserialize)]
struct Reference {
    hidden_states: Vec<Thinned>,
    posteriors: Thinned,
    impressions: Thinned,
}

/// Every `step`th of `count` values.
#[derive(Deserialize)]
struct Thinned {
    count: usize,
    step: usize,
    values: Vec<f32>,
}

impl Thinned {
    fn assert_matches(&self, found: &[f32], tolerance: f32, what: &str) {
        assert_eq!(found.len(), self.count, "{what}");
        for (found, expected) in found.iter().step_by(self.step).zip(&self.values) {
            assert!(
                (found - expected).abs() < tolerance,
                "{what}: {found} is not {expected}"
            );
        }
    }
}

/// `training/reference.py` writes the expected values.
#[test]
#[ignore = "needs the acoustic model"]
fn the_networks_match_transformers_and_pytorch() {
    let reference = include_str!("../../data/listen/reference.json");
    let reference: Reference = serde_json::from_str(reference).unwrap();
    let wav = Wav::new(Cursor::new(include_bytes!("../../data/listen/learner.wav")));
    let samples = sound::samples(wav.unwrap()).unwrap();

    let file = File::open(hub::weights(None).unwrap()).unwrap();
    let whole = Wav2Vec2::read(&mut Weights::new(file).unwrap(), 12).unwrap();
    let states = whole.hidden_states(&pieces::standardised(samples));
    assert_eq!(states.len(), reference.hidden_states.len());
    for (layer, expected) in reference.hidden_states.iter().enumerate() {
        expected.assert_matches(&states[layer], 2e-4, &format!("layer {layer}"));
    }
    let heard = Head::built_in().unwrap().apply(states);
    reference
        .posteriors
        .assert_matches(&heard.posteriors, 2e-3, "posteriors");
    reference
        .impressions
        .assert_matches(&heard.impressions, 2e-4, "impressions");
}

#[test]
fn damaged_weights_are_named() {
    let head = include_bytes!("../../data/listen/head.safetensors");
    assert!(head.len() <= 5_000_000);
    let failure =
        |bytes: &'static [u8]| Weights::new(Cursor::new(bytes)).err().unwrap().to_string();
    assert!(failure(&head[..head.len() - 1]).contains("cut short"));
    assert!(failure(b"version https://git-lfs.github.com/spec/v1").contains("no safetensors"));
    let mut weights = Weights::new(Cursor::new(head)).unwrap();
    let error = weights.read("out.bias", &[41]).unwrap_err().to_string();
    assert_eq!(error, "`out.bias` has the shape [40], and must have [41]");
}
