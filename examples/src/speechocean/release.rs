//! The parts of the corpus's two score files that we read.

use std::collections::BTreeMap;

use serde::Deserialize;

pub(super) type Utterances<W, A> = BTreeMap<String, Utterance<W, A>>;

#[derive(Deserialize)]
pub(super) struct Utterance<W, A> {
    /// From 0 to 10.
    pub accuracy: Option<A>,
    pub words: Vec<W>,
}

/// A word of `scores.json`, which sums up the experts.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Scores {
    pub text: String,
    pub phones: Phones,
    /// The experts' mean for each phone: 2 is right, 1 heavily accented, and 0 wrong or missing.
    pub phones_accuracy: Vec<f64>,
    #[serde(default)]
    pub mispronunciations: Vec<Mispronunciation>,
}

/// The corpus has been published with either.
#[derive(Deserialize)]
#[serde(untagged, expecting = "phones, as a list or as one string")]
pub(super) enum Phones {
    List(Vec<String>),
    Text(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Mispronunciation {
    pub index: usize,
    pub pronounced_phone: String,
}

/// A word of `scores-detail.json`, with an entry for each expert.
#[derive(Deserialize)]
pub(super) struct Details {
    /// From 0 to 10.
    pub accuracy: Vec<f64>,
    /// The phones, where `{X}` is heavily accented, `(X)` wrong or missing, and `[X]` added.
    pub phones: Vec<String>,
}
