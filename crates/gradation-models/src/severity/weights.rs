//! The weight of each key.

use std::fmt;
use std::sync::Arc;

use phono_rules::Segment;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::features::{Description, Shape, Template};
use crate::error::Error;
use crate::model::Model;
use crate::scale::Probability;

/// Weights are whole multiples of this. They are then short in a file, and read back exactly.
const STEP: f32 = 1.0 / 1024.0;

/// Keys below this, which most templates give, are looked up in an array.
const SMALL: u64 = 1 << 18;

/// How many rated errors had the key, and its weight in each channel.
type Entry = (u32, [i16; 4]);

/// How many rated errors were like this one, from most alike to least, and how it sounds.
///
/// A count is 0 where the predictor does not use that kind of evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Errors with the same rule: the same change between the same phones.
    pub rule: u32,
    /// Errors with the same change, anywhere.
    pub pair: u32,
    /// Errors of any kind in the same phone, or insertions of the same phone.
    pub phone: u32,
    /// The same, for the phone's class.
    pub class: u32,
    /// The perceptual distance of the change, from 0 to 1.
    pub distance: Option<Probability>,
}

#[derive(Clone)]
pub(crate) struct Weights(Arc<Tables>);

struct Tables {
    all: FxHashMap<u64, Entry>,
    /// A copy of the small keys' entries. Mostly it is never touched, and so takes no memory.
    small: Vec<Entry>,
    /// Whether no key depends on the word or the phones, as in the built-in model.
    is_general: bool,
}

/// Puts the keys of one template next to each other.
#[inline]
const fn slot(key: u64) -> usize {
    ((key & 63) << 12 | key >> 6) as usize
}

impl Weights {
    fn new(all: FxHashMap<u64, Entry>) -> Self {
        let mut small = vec![(0, [0; 4]); SMALL as usize];
        all.iter()
            .filter(|&(&key, _)| key < SMALL)
            .for_each(|(&key, &entry)| small[slot(key)] = entry);
        let is_general = all.keys().all(|&key| Template::is_general_key(key));
        Self(Arc::new(Tables {
            all,
            small,
            is_general,
        }))
    }

    /// What is assumed before any rating: an accented phone weighs more than the word itself, and
    /// a wrong phone more again.
    pub fn untrained() -> Self {
        Self::new(FxHashMap::default()).plus([
            (Template::Clean.key(false, 0), 0, [-0.18, 0.0, 0.0, 0.0]),
            (Template::Kind.key(false, 0), 0, [-0.15, 0.35, 0.0, 0.0]),
        ])
    }

    /// These weights, with more for some keys: a count, and a change in each channel.
    pub fn plus(&self, changes: impl IntoIterator<Item = (u64, u32, [f64; 4])>) -> Self {
        let mut all = self.0.all.clone();
        for (key, count, change) in changes {
            let (seen, weights) = self.get(key);
            let moved = |channel: usize| {
                weights[channel].saturating_add((change[channel] / f64::from(STEP)).round() as i16)
            };
            all.insert(
                key,
                (seen.saturating_add(count), std::array::from_fn(moved)),
            );
        }
        all.retain(|_, entry| *entry != Entry::default());
        Self::new(all)
    }

    pub fn len(&self) -> usize {
        self.0.all.len()
    }

    #[inline(always)]
    fn get(&self, key: u64) -> Entry {
        if key < SMALL {
            self.0.small[slot(key)]
        } else {
            self.0.all.get(&key).copied().unwrap_or_default()
        }
    }

    /// As much of a word's shape as these weights ask about.
    #[inline]
    pub fn shape(&self, canonical: &[Segment]) -> Shape {
        if self.0.is_general {
            Shape::general()
        } else {
            Shape::of(canonical)
        }
    }

    /// The log burden of a word without errors.
    #[inline]
    pub fn of_word(&self, shape: &Shape) -> f64 {
        let mut sum = 0.0;
        shape.word_terms(
            #[inline(always)]
            |_, key, scale| sum += scale * f32::from(self.get(key).1[0]),
        );
        f64::from(sum * STEP)
    }

    /// The log burden of an error, and the counts behind it.
    #[inline]
    pub fn of_error(&self, shape: &Shape, error: &Description) -> (f64, Evidence) {
        let (mut sums, mut evidence) = ([0.0_f32; 4], Evidence::default());
        shape.error_terms(
            error,
            #[inline(always)]
            |template, key, scale| {
                let (count, weights) = self.get(key);
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += scale * f32::from(weight);
                }
                match template {
                    Template::Rule => evidence.rule = count,
                    Template::Pair => evidence.pair = count,
                    Template::Phone => evidence.phone = count,
                    Template::Class => evidence.class = count,
                    _ => {}
                }
            },
        );
        let sum: f32 = sums
            .iter()
            .zip(error.channels())
            .map(|(sum, channel)| sum * channel)
            .sum();
        (f64::from(sum * STEP), evidence)
    }
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.0.all == other.0.all
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} keys", self.len())
    }
}

/// One flat list with six numbers for each key, in rising order: how far it is past the key before, its
/// count, and its weights. That is much shorter than nested lists, and so quicker to read at start-up.
impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<_> = self.0.all.iter().collect();
        entries.sort_unstable_by_key(|entry| entry.0);
        let (mut numbers, mut previous) = (Vec::<i64>::new(), 0);
        for (&key, &(count, weights)) in entries {
            numbers.extend(
                [(key - previous) as i64, count.into()]
                    .into_iter()
                    .chain(weights.map(i64::from)),
            );
            previous = key;
        }
        numbers.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let numbers = Vec::<i64>::deserialize(deserializer)?;
        let (rows, rest) = numbers.as_chunks::<6>();
        Error::limit("entries in a model", rows.len(), Model::MAX_ENTRIES)
            .map_err(de::Error::custom)?;
        let mut all = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
        let mut key = 0_i64;
        for (index, &[step, count, a, b, c, d]) in rows.iter().enumerate() {
            let mut read = || {
                key = key
                    .checked_add(step)
                    .filter(|_| step >= i64::from(index > 0))?;
                let [a, b, c, d] = [a, b, c, d].map(|weight| i16::try_from(weight).ok());
                Some((key as u64, (u32::try_from(count).ok()?, [a?, b?, c?, d?])))
            };
            let (key, entry) = read().ok_or_else(|| {
                de::Error::custom(format_args!("entry {index} of the weights is out of range"))
            })?;
            all.insert(key, entry);
        }
        if rest.is_empty() {
            Ok(Self::new(all))
        } else {
            Err(de::Error::custom("the weights end within an entry"))
        }
    }
}
