//! A sum of shallow decision trees.

use serde::{Deserialize, Serialize};

/// The questions in a tree. All its branches ask the same ones, which makes it smooth and quick.
pub(crate) const DEPTH: usize = 5;

/// A leaf is a whole multiple of this.
pub(crate) const STEP: f32 = 1.0 / 4096.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tree {
    /// Is this feature above this threshold?
    pub questions: [(u8, f32); DEPTH],
    /// By the answers, as bits with the first highest.
    pub leaves: [i16; 1 << DEPTH],
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Forest(pub Vec<Tree>);

impl Forest {
    #[inline]
    pub fn predict(&self, features: &[f32]) -> f64 {
        let is_above = |&(feature, threshold): &(u8, f32)| {
            features
                .get(usize::from(feature))
                .is_some_and(|&own| own > threshold)
        };
        let leaf = |tree: &Tree| {
            tree.questions
                .iter()
                .fold(0, |leaf, own| 2 * leaf + usize::from(is_above(own)))
        };
        let sum: i64 = self
            .0
            .iter()
            .map(|tree| i64::from(tree.leaves[leaf(tree)]))
            .sum();
        sum as f64 * f64::from(STEP)
    }
}
