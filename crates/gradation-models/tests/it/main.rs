//! The public API, tested as a user would call it.

#[cfg(feature = "english")]
mod advice;
#[cfg(feature = "english")]
mod exercises;
mod familiar_errors;
mod feedback;
mod laws;
mod paper;
#[cfg(feature = "english")]
mod posteriors;
mod profile;
mod progress;
mod recogniser;
mod sentence;
#[cfg(feature = "english")]
mod severity;
mod stored;
mod training;
#[cfg(feature = "english")]
mod utterance;

use gradation_models::{Example, Grader, Prediction, Word};

fn word(canonical: &str, heard: &str) -> Word {
    Word::arpabet(canonical, heard).unwrap()
}

fn graded(word: &Word) -> Prediction {
    Grader::english().grade(word).unwrap()
}

fn rated(word: Word, ratings: &[f64]) -> Example {
    Example::new(word, ratings.iter().copied()).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[track_caller]
fn assert_fails<T>(result: Result<T, impl ToString>, message: &str) {
    let error = result.err().expect("it should fail").to_string();
    assert!(error.contains(message), "{error}");
}

/// Eight speakers whose listeners give `ratings` to: no error, a dropped final s, and a wrong vowel.
fn corpus(ratings: [f64; 3]) -> Vec<Example> {
    let mut examples = Vec::new();
    for speaker in 0..8 {
        for (number, start) in ["b", "d", "f", "g", "k", "l", "m", "n"]
            .into_iter()
            .enumerate()
        {
            for (end, rating) in ["ae t s", "ae t", "uw t s"].into_iter().zip(ratings) {
                let word = word(&format!("{start} ae t s"), &format!("{start} {end}"));
                let word = word
                    .with_speaker(&format!("s{speaker}"))
                    .with_utterance(&format!("u{number}"));
                examples.push(rated(word, &[rating; 3]));
            }
        }
    }
    examples
}
