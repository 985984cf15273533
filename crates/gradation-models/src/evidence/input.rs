//! The kinds of a recogniser's output.

use serde::{Deserialize, Serialize};

/// The kinds of output that a recogniser gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// Its best guess alone. Only a [`Profile`](crate::Profile) tells that from a transcription.
    OneBest,
    /// Its best few, with probabilities or log scores.
    Hypotheses,
    /// A score or a confidence for each phone.
    Scores,
    /// The probability of each token in each frame.
    Posteriors,
}

impl Input {
    /// Whether what is learnt of one holds for the other.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self == other
            || [self, other]
                .iter()
                .all(|own| matches!(own, Self::OneBest | Self::Hypotheses))
    }
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(
            [
                "one-best phones",
                "hypotheses",
                "phone scores",
                "posteriors",
            ][*self as usize],
        )
    }
}
