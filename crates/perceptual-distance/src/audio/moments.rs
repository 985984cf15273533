//! Running sums of features for each speaker and phone, and the phones' means over all voices.

use std::collections::{BTreeMap, BTreeSet};

use phono_rules::Phone;
use serde::{Deserialize, Serialize};

/// Sums are kept as whole multiples of 2⁻⁴⁸. Integer addition is associative, so neither the order
/// of segments nor their division into shards changes a bit of the result.
const SCALE: f64 = (1u64 << 48) as f64;

/// Rounds of fitting phones and speakers in turn. Each shrinks the error by the share of their
/// phones that speakers do not have in common.
const ROUNDS: usize = 30;

/// One segment's features, and how much it counts.
#[derive(Debug, Clone)]
pub(super) struct Observation {
    pub weight: f64,
    pub values: Vec<f64>,
}

/// A sum in units of 1 / [`SCALE`]. It is stored as text, since JSON readers round large numbers.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Fixed(i128);

impl Fixed {
    fn new(value: f64) -> Self {
        Self((value * SCALE) as i128)
    }

    fn add(&mut self, more: Self) {
        self.0 = self.0.saturating_add(more.0);
    }

    fn value(self) -> f64 {
        self.0 as f64 / SCALE
    }
}

impl TryFrom<String> for Fixed {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<Fixed> for String {
    fn from(sum: Fixed) -> Self {
        sum.0.to_string()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Sums {
    weight: Fixed,
    /// For each feature, the weighted sums of its values and of their squares.
    features: Vec<[Fixed; 2]>,
}

impl Sums {
    fn add(&mut self, weight: Fixed, features: impl ExactSizeIterator<Item = [Fixed; 2]>) {
        self.weight.add(weight);
        self.features.resize(features.len(), Default::default());
        for ([sum, squares], more) in self.features.iter_mut().zip(features) {
            sum.add(more[0]);
            squares.add(more[1]);
        }
    }
}

/// The moments of one feature vector.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Moments {
    speakers: BTreeMap<String, BTreeMap<Phone, Sums>>,
}

/// What is typical of each phone once the differences between speakers are taken out.
#[derive(Debug, Default)]
pub(super) struct Centroids {
    pub means: BTreeMap<Phone, Vec<f64>>,
    /// Each feature's standard deviation over all segments, within speakers.
    pub deviations: Vec<f64>,
}

/// One feature of one speaker's segments of one phone.
struct Cell {
    speaker: usize,
    phone: usize,
    weight: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn sums(&mut self, speaker: &str, phone: Phone) -> &mut Sums {
        self.speakers
            .entry(speaker.to_owned())
            .or_default()
            .entry(phone)
            .or_default()
    }

    pub fn add(&mut self, speaker: &str, phone: Phone, observation: &Observation) {
        let weight = observation.weight;
        let powers = |&value: &f64| [weight * value, weight * value * value].map(Fixed::new);
        self.sums(speaker, phone)
            .add(Fixed::new(weight), observation.values.iter().map(powers));
    }

    pub fn merge(&mut self, other: &Self) {
        for (speaker, phones) in &other.speakers {
            for (&phone, sums) in phones {
                self.sums(speaker, phone)
                    .add(sums.weight, sums.features.iter().copied());
            }
        }
    }

    /// The phones that anybody said, in order.
    pub fn phones(&self) -> Vec<Phone> {
        let said = self.speakers.values().flat_map(BTreeMap::keys);
        Vec::from_iter(BTreeSet::from_iter(said.copied()))
    }

    /// A phone whose sums have no weight, or not `width` features.
    pub fn misshapen(&self, width: usize) -> Option<Phone> {
        let mut cells = self.speakers.values().flatten();
        cells
            .find(|(_, sums)| sums.weight.0 <= 0 || width == 0 || sums.features.len() != width)
            .map(|(&phone, _)| phone)
    }

    /// Fits `feature = phone's mean + speaker's offset` by least squares. Unlike subtracting each
    /// speaker's own mean, this is not misled where speakers say different phones.
    pub fn centroids(&self) -> Centroids {
        let phones = self.phones();
        let mut all = Vec::new();
        for (speaker, said) in self.speakers.values().enumerate() {
            let place = |phone| phones.partition_point(|other| other < phone);
            all.extend(
                said.iter()
                    .map(|(phone, sums)| (speaker, place(phone), sums)),
            );
        }

        let mut centroids = Centroids::default();
        for feature in 0..all.first().map_or(0, |(.., sums)| sums.features.len()) {
            let cell = |&(speaker, phone, sums): &(usize, usize, &Sums)| {
                let [sum, squares] = sums.features[feature].map(Fixed::value);
                Cell {
                    speaker,
                    phone,
                    weight: sums.weight.value(),
                    sum,
                    squares,
                }
            };
            let cells: Vec<Cell> = all.iter().map(cell).collect();
            let (means, deviation) = fit(&cells, phones.len(), self.speakers.len());
            for (&phone, mean) in phones.iter().zip(means) {
                centroids.means.entry(phone).or_default().push(mean);
            }
            centroids.deviations.push(deviation);
        }
        centroids
    }
}

/// The phones' means and the overall deviation of one feature.
fn fit(cells: &[Cell], phones: usize, speakers: usize) -> (Vec<f64>, f64) {
    let (mut means, mut offsets) = (vec![0.0; phones], vec![0.0; speakers]);
    for _ in 0..ROUNDS {
        group_means(cells, &mut means, |cell| {
            (cell.phone, offsets[cell.speaker])
        });
        group_means(cells, &mut offsets, |cell| {
            (cell.speaker, means[cell.phone])
        });
    }
    let mut centre = [0.0];
    group_means(cells, &mut centre, |cell| (0, offsets[cell.speaker]));
    let spread = |cell: &Cell| {
        let shift = centre[0] + offsets[cell.speaker];
        cell.squares - 2.0 * shift * cell.sum + shift * shift * cell.weight
    };
    let weight: f64 = cells.iter().map(|cell| cell.weight).sum();
    (
        means,
        (cells.iter().map(spread).sum::<f64>() / weight)
            .max(0.0)
            .sqrt(),
    )
}

/// The weighted mean of each group, where `place` gives a cell's group and what to subtract from it.
fn group_means(cells: &[Cell], means: &mut [f64], place: impl Fn(&Cell) -> (usize, f64)) {
    let mut weights = vec![0.0; means.len()];
    means.fill(0.0);
    for cell in cells {
        let (group, known) = place(cell);
        means[group] += cell.sum - known * cell.weight;
        weights[group] += cell.weight;
    }
    means
        .iter_mut()
        .zip(weights)
        .for_each(|(mean, weight)| *mean /= weight);
}

pub(super) fn euclidean(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}

#[cfg(test)]
mod tests {
    use phono_rules::Phoneme::{self, F, S, Z};

    use super::*;

    fn centroids(rows: &[(&str, Phoneme, f64)]) -> Centroids {
        let mut moments = Moments::default();
        for &(speaker, phoneme, value) in rows {
            moments.add(
                speaker,
                phoneme.phone(),
                &Observation {
                    weight: 1.0,
                    values: vec![value],
                },
            );
        }
        moments.centroids()
    }

    #[test]
    fn a_speakers_offset_is_not_taken_for_a_difference_between_phones() {
        // Both say s, which shows that the second voice adds 10 to everything.
        let found = centroids(&[("a", F, 0.0), ("a", S, 1.0), ("b", S, 11.0), ("b", Z, 13.0)]);
        let mean = |phoneme: Phoneme| found.means[&phoneme.phone()][0];
        assert!((mean(S) - mean(F) - 1.0).abs() < 1e-6);
        assert!((mean(Z) - mean(F) - 3.0).abs() < 1e-6);
        // The variance of 0, 1, 1 and 3 is 19/16.
        assert!((found.deviations[0] - (19.0f64 / 16.0).sqrt()).abs() < 1e-6);
    }

    #[test]
    fn speakers_with_no_phone_in_common_keep_their_values() {
        let found = centroids(&[("a", F, 2.0), ("b", S, 5.0)]);
        assert_eq!(
            (found.means[&F.phone()][0], found.means[&S.phone()][0]),
            (2.0, 5.0)
        );
    }
}
