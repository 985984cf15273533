//! Distances for phones that were not recorded, from those that were.

use std::sync::OnceLock;

use phono_rules::Phone;
use rustc_hash::FxHashMap;

use super::memo::Memo;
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
struct Placement {
    phone: Phone,
    articulation: Articulation,
    /// The index of the nearest recorded phone, which may be the phone itself.
    anchor: usize,
    /// How far the anchor's measurements carry over: 1 for a recorded phone only.
    trust: f64,
    spread: OnceLock<Spread>,
}

impl Placement {
    /// The distance in articulation alone.
    fn apart(&self, other: &Self) -> f64 {
        self.articulation.distance(&other.articulation)
    }
}

/// How far a phone is from the recorded ones.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// The mean distance to the others of its class.
    pub average: Option<f64>,
    pub distortion: f64,
}

pub(super) struct Estimator {
    /// The table's phones, in its order.
    recorded: Vec<Placement>,
    indices: FxHashMap<Phone, usize>,
    /// The other phones that have been asked for.
    others: Memo<Placement>,
    /// The table's mean distance for a unit of articulation.
    unit: f64,
}

impl Estimator {
    pub fn new(entries: &Entries) -> Self {
        let phones = || entries.phones.iter().copied().zip(0..);
        let recorded: Vec<_> = phones()
            .map(|(phone, anchor)| Placement {
                phone,
                articulation: Articulation::of(phone),
                anchor,
                trust: 1.0,
                spread: OnceLock::new(),
            })
            .collect();
        let (measured, expected) = entries
            .pairs()
            .filter_map(|(i, j)| Some((entries.get(i, j)?, recorded[i].apart(&recorded[j]))))
            .fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        Self {
            recorded,
            indices: phones().collect(),
            others: Memo::new(),
            unit: if expected > 0.0 {
                measured / expected
            } else {
                FALLBACK_UNIT
            },
        }
    }

    /// The index of a recorded phone.
    #[inline]
    pub fn index(&self, phone: Phone) -> Option<usize> {
        self.indices.get(&phone).copied()
    }

    /// Calls `then` with the phone's placement.
    #[inline]
    fn placed<T>(&self, phone: Phone, then: impl FnOnce(&Placement) -> T) -> T {
        let known = match self.index(phone) {
            Some(index) => Some(&self.recorded[index]),
            None => self.others.get(phone, || self.search(phone)),
        };
        match known {
            Some(placement) => then(placement),
            None => then(&self.search(phone)),
        }
    }

    #[cold]
    fn search(&self, phone: Phone) -> Placement {
        let articulation = Articulation::of(phone);
        // A tie goes to the lesser phone, so that the order of the table's rows does not matter.
        let (mut nearest, mut anchor) = ((f64::MAX, phone), 0);
        for (index, other) in self.recorded.iter().enumerate() {
            let candidate = (articulation.distance(&other.articulation), other.phone);
            if candidate < nearest {
                (nearest, anchor) = (candidate, index);
            }
        }
        Placement {
            phone,
            articulation,
            anchor,
            trust: (1.0 - nearest.0 / REACH).max(0.0),
            spread: OnceLock::new(),
        }
    }

    pub fn distance(&self, entries: &Entries, a: Phone, b: Phone) -> f64 {
        if a == b {
            return 0.0;
        }
        self.placed(a, |a| self.placed(b, |b| self.between(entries, a, b)))
    }

    /// The distance between two different phones.
    #[inline]
    fn between(&self, entries: &Entries, a: &Placement, b: &Placement) -> f64 {
        let trust = a.trust * b.trust;
        let unit = match entries.get(a.anchor, b.anchor) {
            Some(measured) if trust == 1.0 => return measured,
            Some(measured) if a.anchor != b.anchor => {
                let expected = self.recorded[a.anchor].apart(&self.recorded[b.anchor]);
                self.local_unit(measured / expected, trust)
            }
            _ => self.unit,
        };
        (unit * a.apart(b)).clamp(LEAST_DISTANCE, 1.0)
    }

    fn local_unit(&self, at_anchors: f64, trust: f64) -> f64 {
        trust * at_anchors + (1.0 - trust) * self.unit
    }

    /// The cost of deleting or inserting a phone, given those of the recorded phones.
    pub fn gap(&self, costs: Option<&[f64]>, phone: Phone) -> f64 {
        self.placed(phone, |placed| {
            let unit = match costs.map(|costs| costs[placed.anchor]) {
                Some(cost) if placed.trust == 1.0 => return cost,
                Some(cost) => self.local_unit(
                    cost / self.recorded[placed.anchor].articulation.presence(),
                    placed.trust,
                ),
                None => self.unit,
            };
            (unit * placed.articulation.presence()).clamp(LEAST_DISTANCE, 1.0)
        })
    }

    pub fn spread(&self, entries: &Entries, phone: Phone) -> Spread {
        self.placed(phone, |placed| {
            *placed.spread.get_or_init(|| self.survey(entries, placed))
        })
    }

    fn survey(&self, entries: &Entries, from: &Placement) -> Spread {
        let mut others: Vec<(f64, bool)> = self
            .recorded
            .iter()
            .filter(|other| other.phone != from.phone)
            .map(|other| (self.between(entries, from, other), other.phone.is_vowel()))
            .collect();
        others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let class = others
            .iter()
            .filter(|other| other.1 == from.phone.is_vowel());
        let nearest = mean(others.iter().take(NEIGHBOURS).map(|other| other.0));
        Spread {
            average: mean(class.map(|other| other.0)),
            distortion: nearest.unwrap_or(1.0) / 2.0,
        }
    }
}
