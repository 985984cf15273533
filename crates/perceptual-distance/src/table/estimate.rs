//! Distances for phones that were not recorded, from those that were.

use std::borrow::Cow;

use phono_rules::{Phone, Phoneme};
use rustc_hash::FxHashMap;

use super::stored::Entries;
use super::{LEAST_DISTANCE, mean};
use crate::articulation::Articulation;

/// A recorded phone says nothing about one that is this far from it in articulation.
const REACH: f64 = 1.5;

/// The distance for a unit of articulation where a table has no pair to measure it by.
const FALLBACK_UNIT: f64 = 0.45;

/// A distorted phone is measured against this many neighbours.
const NEIGHBOURS: usize = 3;

/// Where a phone stands among the recorded ones.
#[derive(Clone)]
struct Placement {
    articulation: Articulation,
    /// The index of the nearest recorded phone, which may be the phone itself.
    anchor: usize,
    /// How far the anchor's measurements carry over: 1 for a recorded phone only.
    trust: f64,
}

/// How far a phone is from the recorded ones.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// The mean distance to the others of its class.
    pub average: Option<f64>,
    pub distortion: f64,
}

pub(super) struct Estimator {
    recorded: Vec<(Phone, Articulation)>,
    /// The table's mean distance for a unit of articulation.
    unit: f64,
    /// The recorded phones and the English phonemes, worked out in advance.
    placements: FxHashMap<Phone, Placement>,
    spreads: FxHashMap<Phone, Spread>,
}

impl Estimator {
    pub fn new(entries: &Entries) -> Self {
        let recorded: Vec<_> = entries
            .phones
            .iter()
            .map(|&phone| (phone, Articulation::of(phone)))
            .collect();
        let (measured, expected) = entries
            .pairs()
            .filter_map(|(i, j)| Some((entries.get(i, j)?, recorded[i].1.distance(&recorded[j].1))))
            .fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        let placed = recorded
            .iter()
            .enumerate()
            .map(|(anchor, &(phone, articulation))| {
                (
                    phone,
                    Placement {
                        articulation,
                        anchor,
                        trust: 1.0,
                    },
                )
            });
        let mut estimator = Self {
            unit: if expected > 0.0 {
                measured / expected
            } else {
                FALLBACK_UNIT
            },
            placements: placed.collect(),
            spreads: FxHashMap::default(),
            recorded,
        };
        for phone in entries
            .phones
            .iter()
            .copied()
            .chain(Phoneme::ALL.map(Phoneme::phone))
        {
            let placement = estimator.place(phone).into_owned();
            estimator.placements.insert(phone, placement);
            let spread = estimator.spread(entries, phone);
            estimator.spreads.insert(phone, spread);
        }
        estimator
    }

    /// The index of a recorded phone.
    pub fn index(&self, phone: Phone) -> Option<usize> {
        self.placements
            .get(&phone)
            .filter(|placed| placed.trust == 1.0)
            .map(|placed| placed.anchor)
    }

    #[inline]
    fn place(&self, phone: Phone) -> Cow<'_, Placement> {
        self.placements
            .get(&phone)
            .map_or_else(|| Cow::Owned(self.search(phone)), Cow::Borrowed)
    }

    fn search(&self, phone: Phone) -> Placement {
        let articulation = Articulation::of(phone);
        // A tie goes to the lesser phone, so that the order of the table's rows does not matter.
        let (mut nearest, mut anchor) = ((f64::MAX, phone), 0);
        for (index, (other, features)) in self.recorded.iter().enumerate() {
            let candidate = (articulation.distance(features), *other);
            if candidate < nearest {
                (nearest, anchor) = (candidate, index);
            }
        }
        Placement {
            articulation,
            anchor,
            trust: (1.0 - nearest.0 / REACH).max(0.0),
        }
    }

    pub fn distance(&self, entries: &Entries, a: Phone, b: Phone) -> f64 {
        if a == b {
            0.0
        } else {
            self.between(entries, &self.place(a), &self.place(b))
        }
    }

    /// The distance between two different phones.
    fn between(&self, entries: &Entries, a: &Placement, b: &Placement) -> f64 {
        let trust = a.trust * b.trust;
        let unit = match entries.get(a.anchor, b.anchor) {
            Some(measured) if trust == 1.0 => return measured,
            Some(measured) if a.anchor != b.anchor => {
                let expected = self.recorded[a.anchor]
                    .1
                    .distance(&self.recorded[b.anchor].1);
                self.local_unit(measured / expected, trust)
            }
            _ => self.unit,
        };
        (unit * a.articulation.distance(&b.articulation)).clamp(LEAST_DISTANCE, 1.0)
    }

    fn local_unit(&self, at_anchors: f64, trust: f64) -> f64 {
        trust * at_anchors + (1.0 - trust) * self.unit
    }

    /// The cost of deleting or inserting a phone, given those of the recorded phones.
    pub fn gap(&self, costs: Option<&[f64]>, phone: Phone) -> f64 {
        let placed = self.place(phone);
        let unit = match costs.map(|costs| costs[placed.anchor]) {
            Some(cost) if placed.trust == 1.0 => return cost,
            Some(cost) => self.local_unit(
                cost / self.recorded[placed.anchor].1.presence(),
                placed.trust,
            ),
            None => self.unit,
        };
        (unit * placed.articulation.presence()).clamp(LEAST_DISTANCE, 1.0)
    }

    pub fn spread(&self, entries: &Entries, phone: Phone) -> Spread {
        if let Some(&spread) = self.spreads.get(&phone) {
            return spread;
        }
        let placed = self.place(phone);
        let mut others: Vec<(f64, bool)> = entries
            .phones
            .iter()
            .filter(|&&other| other != phone)
            .map(|&other| {
                (
                    self.between(entries, &placed, &self.place(other)),
                    other.is_vowel(),
                )
            })
            .collect();
        others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let class = others.iter().filter(|other| other.1 == phone.is_vowel());
        let nearest = mean(others.iter().take(NEIGHBOURS).map(|other| other.0));
        Spread {
            average: mean(class.map(|other| other.0)),
            distortion: nearest.unwrap_or(1.0) / 2.0,
        }
    }
}
