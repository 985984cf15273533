//! Tests through the public API.

mod detection;
mod diagnosis;
mod resampling;
mod study;
mod trial;

use capt_eval::{Protocol, Trial};
use gradation_models::{Abstention, Example, Prediction, Word};

fn assert_near(found: impl Into<Option<f64>>, expected: f64, tolerance: f64) {
    let found = found.into().expect("the figure is defined");
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

fn mispronounced(speaker: usize) -> Word {
    Word::arpabet("b ae d", "b ae t")
        .unwrap()
        .with_speaker(&speaker.to_string())
}

/// A trial of (speaker, listeners' score, predicted score).
fn trial_of(rows: &[(usize, f64, Option<f64>)], protocol: &Protocol) -> Trial {
    let example =
        |&(speaker, score, _): &(_, _, _)| Example::new(mispronounced(speaker), [score]).unwrap();
    let examples: Vec<Example> = rows.iter().map(example).collect();
    let predictions = rows.iter().map(|row| {
        let score = row.2.ok_or(Abstention::UnseenTranscription)?;
        Ok(Prediction::new(score).unwrap())
    });
    Trial::from_predictions("given", &examples, predictions, protocol).unwrap()
}
