//! The weight of each key.

use phono_rules::Rule;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::features::{Channels, Shape, Template};
use crate::Evidence;

/// Weights are whole multiples of this. They are then short in a file, and read back exactly.
const STEP: f32 = 1.0 / 1024.0;

/// How many rated errors had the key, and its weight in each channel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Entry(u32, [i16; 4]);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Weights(#[serde(with = "crate::sorted_map")] FxHashMap<u64, Entry>);

impl Weights {
    /// What is assumed before any rating: an accented phone weighs more than the word itself, an
    /// insertion more again, and a wrong phone most.
    pub fn untrained() -> Self {
        let mut weights = Self(FxHashMap::default());
        weights.add(Template::Clean.key(false, 0), 0, &[-0.18, 0.0, 0.0, 0.0]);
        weights.add(Template::Kind.key(false, 0), 0, &[-0.15, 0.35, 0.0, 0.0]);
        weights.add(Template::Kind.key(true, 0), 0, &[-0.1, 0.2, 0.0, 0.0]);
        weights
    }

    /// Adds to a key's count and to its four weights.
    pub fn add(&mut self, key: u64, count: u32, change: &[f64]) {
        let Entry(seen, weights) = self.0.get(&key).copied().unwrap_or_default();
        let moved = |channel: usize| {
            weights[channel].saturating_add((change[channel] / f64::from(STEP)).round() as i16)
        };
        let entry = Entry(seen.saturating_add(count), std::array::from_fn(moved));
        if entry != Entry::default() {
            self.0.insert(key, entry);
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The log burden of a word without errors.
    #[inline]
    pub fn of_word(&self, shape: &Shape) -> f64 {
        let mut sum = 0.0;
        shape.word_terms(|_, key, scale| {
            sum += self
                .0
                .get(&key)
                .map_or(0.0, |entry| scale * f32::from(entry.1[0]))
        });
        f64::from(sum * STEP)
    }

    /// The log burden of an error, and the counts behind it.
    #[inline]
    pub fn of_error(
        &self,
        shape: &Shape,
        rule: Rule,
        at: usize,
        channels: Channels,
    ) -> (f64, Evidence) {
        let (mut sums, mut evidence) = ([0.0_f32; 4], Evidence::default());
        shape.error_terms(rule, at, |template, key, scale| {
            let Some(&Entry(count, weights)) = self.0.get(&key) else {
                return;
            };
            sums =
                std::array::from_fn(|channel| sums[channel] + scale * f32::from(weights[channel]));
            match template {
                Template::Rule => evidence.rule = count,
                Template::Pair => evidence.pair = count,
                Template::Phone => evidence.phone = count,
                Template::Class => evidence.class = count,
                _ => {}
            }
        });
        let sum: f32 = sums
            .iter()
            .zip(channels)
            .map(|(sum, channel)| sum * channel)
            .sum();
        (f64::from(sum * STEP), evidence)
    }
}
