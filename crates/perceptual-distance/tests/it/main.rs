//! Tests of the public API.

#[cfg(feature = "audio")]
mod corpus;
mod dendrogram;
#[cfg(feature = "audio")]
mod features;
#[cfg(feature = "audio")]
mod input_cases;
#[cfg(feature = "audio")]
mod peers;
#[cfg(feature = "audio")]
mod properties;
#[cfg(feature = "audio")]
mod signals;
mod table;

use perceptual_distance::Phone;
use proptest::test_runner::{Config, RngSeed};

fn ipa(text: &str) -> Phone {
    text.parse().unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(
        message.contains(cause),
        "{message:?} does not say {cause:?}"
    );
}

fn seeded(cases: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(cases)
    }
}
