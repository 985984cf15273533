//! The table of distances.

mod estimate;
mod memo;
mod stored;

use std::fmt;
use std::sync::Arc;

use phono_rules::{Costs, Mark, Phone, Segment};
use serde::{Deserialize, Serialize};

use crate::TableError;
use estimate::Estimator;
use stored::Entries;
pub(crate) use stored::{check_distinct, check_length, check_size};

/// The most phones in a table or a dendrogram.
pub const MAX_TABLE_PHONES: usize = 1024;

/// Different phones are at least this far apart, whatever was measured.
pub(crate) const LEAST_DISTANCE: f64 = 1e-4;

/// How far apart phones sound, from 0 for the same phone to 1 for the most unlike.
///
/// A table holds distances between the phones that were recorded for it, and gives one for any other
/// phone too: it takes the distance between the articulatory features, and stretches it as the
/// recordings stretch the distance between the nearest recorded phones. Distances are symmetric and
/// positive between different phones, but need not obey the triangle inequality.
///
/// Clones share their data. A table serialises with a format version, and is checked on loading.
///
/// ```
/// use perceptual_distance::DistanceTable;
/// use phono_rules::Phone;
/// use phono_rules::Phoneme::{Aa, Ae, Ih, T};
///
/// let table = DistanceTable::american_english();
/// let (ix, aspirated_t) = (Phone::from_arpabet("ix")?, "tʰ".parse::<Phone>()?);
/// assert!(table.distance(T, aspirated_t) < table.distance(Ih, ix));
/// assert!(table.distance(Ih, ix) < table.distance(Ae, Aa));
/// assert!(table.deletion(T) < table.deletion(Aa));
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "stored::Stored", into = "stored::Stored")]
pub struct DistanceTable(Arc<Shared>);

struct Shared {
    entries: Entries,
    estimator: Estimator,
}

impl DistanceTable {
    /// A table of your own distances: a row for each phone, of `f64` or, where some are unknown, of
    /// `Option<f64>`.
    ///
    /// ```
    /// use perceptual_distance::DistanceTable;
    /// use phono_rules::Phoneme::{L, R};
    ///
    /// let table = DistanceTable::new([R, L], &[[0.0, 0.4], [0.4, 0.0]])?;
    /// assert_eq!(table.distance(L, R), 0.4);
    /// # Ok::<(), perceptual_distance::TableError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless there are 2 to [`MAX_TABLE_PHONES`] phones, all different, and the matrix is square and
    /// symmetric, with 0 on its diagonal and values above 0 and at most 1 elsewhere.
    pub fn new<D: Copy + Into<Option<f64>>>(
        phones: impl IntoIterator<Item = impl Into<Phone>>,
        matrix: &[impl AsRef<[D]>],
    ) -> Result<Self, TableError> {
        Entries::new(phones.into_iter().map(Into::into).collect(), matrix).map(Self::from_entries)
    }

    /// The same table with a cost for deleting and for inserting each of its phones, in their order.
    ///
    /// # Errors
    ///
    /// Unless each phone has one cost of each kind, above 0 and at most 1.
    pub fn with_gap_costs(self, deletion: &[f64], insertion: &[f64]) -> Result<Self, TableError> {
        self.0
            .entries
            .clone()
            .with_gaps(deletion, insertion)
            .map(Self::from_entries)
    }

    /// [`new`](Self::new) and [`with_gap_costs`](Self::with_gap_costs) in one step.
    pub(crate) fn complete(
        phones: Vec<Phone>,
        matrix: &[impl AsRef<[f64]>],
        deletion: &[f64],
        insertion: &[f64],
    ) -> Result<Self, TableError> {
        let entries = Entries::new(phones, matrix)?.with_gaps(deletion, insertion)?;
        Ok(Self::from_entries(entries))
    }

    fn from_entries(entries: Entries) -> Self {
        Self(Arc::new(Shared {
            estimator: Estimator::new(&entries),
            entries,
        }))
    }

    /// The recorded phones.
    pub fn phones(&self) -> &[Phone] {
        &self.0.entries.phones
    }

    /// The distance that the table holds for two phones, with nothing estimated: `None` if either was
    /// not recorded, and in the paper's method between a vowel and a consonant.
    pub fn get(&self, a: impl Into<Phone>, b: impl Into<Phone>) -> Option<f64> {
        let index = |phone| self.0.estimator.index(phone);
        self.0.entries.get(index(a.into())?, index(b.into())?)
    }

    /// [`get`](Self::get) for all the recorded phones, row by row.
    pub fn matrix(&self) -> Vec<Vec<Option<f64>>> {
        self.0.entries.matrix()
    }

    /// The distance between any two phones.
    ///
    /// It takes constant time. A phone that was not recorded costs one pass over those that were, when
    /// it is first asked for.
    pub fn distance(&self, a: impl Into<Phone>, b: impl Into<Phone>) -> f64 {
        self.0
            .estimator
            .distance(&self.0.entries, a.into(), b.into())
    }

    /// The cost of leaving a phone out, on the scale of [`distance`](Self::distance).
    pub fn deletion(&self, phone: impl Into<Phone>) -> f64 {
        self.gap(phone.into(), 0)
    }

    /// The cost of adding a phone, on the scale of [`distance`](Self::distance).
    pub fn insertion(&self, phone: impl Into<Phone>) -> f64 {
        self.gap(phone.into(), 1)
    }

    fn gap(&self, phone: Phone, kind: usize) -> f64 {
        self.0.estimator.gap(
            self.0.entries.gaps.as_ref().map(|gaps| &gaps[kind][..]),
            phone,
        )
    }

    /// Whether the table holds costs of deletion and insertion. If not, as in the paper's method,
    /// they are estimated from articulatory features alone.
    pub fn has_gap_costs(&self) -> bool {
        self.0.entries.gaps.is_some()
    }

    /// How far a distorted phone, `R*`, is from the phone: halfway to its three nearest neighbours,
    /// since it is off its target and yet no other phone.
    pub fn distortion(&self, phone: impl Into<Phone>) -> f64 {
        self.0
            .estimator
            .spread(&self.0.entries, phone.into())
            .distortion
    }

    /// The distance between two segments of a transcription, with their marks. Stress is ignored.
    ///
    /// A distorted phone lies its [`distortion`](Self::distortion) away from the phone, in a direction
    /// of its own. An unrecognisable sound is as far from a phone as the others of its class are on
    /// [average](Self::average_distance).
    ///
    /// ```
    /// use perceptual_distance::DistanceTable;
    /// use phono_rules::Notation;
    ///
    /// let sounds = Notation::Arpabet.parse("R R* L <unk>")?;
    /// let from_r = |index| DistanceTable::american_english().segment_distance(sounds[0], sounds[index]);
    /// assert!(0.0 < from_r(1) && from_r(1) < from_r(2) && from_r(2) < from_r(3));
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    pub fn segment_distance(&self, a: Segment, b: Segment) -> f64 {
        match (a.phone(), b.phone()) {
            (Some(x), Some(y)) if a.mark() == b.mark() => self.distance(x, y),
            (Some(x), Some(y)) => {
                let distorted = if a.mark() == Some(Mark::Distorted) {
                    x
                } else {
                    y
                };
                self.distance(x, y)
                    .hypot(self.distortion(distorted))
                    .min(1.0)
            }
            (Some(phone), None) | (None, Some(phone)) => {
                self.average_distance(phone).unwrap_or(1.0)
            }
            (None, None) => f64::from(a.mark() != b.mark()),
        }
    }

    /// The average perceptual distance (APD) from a vowel to the table's other vowels, or from a
    /// consonant to its other consonants: equation 4 of Jia et al. `None` if there are no others.
    pub fn average_distance(&self, phone: impl Into<Phone>) -> Option<f64> {
        self.0
            .estimator
            .spread(&self.0.entries, phone.into())
            .average
    }

    /// The average perceptual distance (APD) from a phone to what it is commonly confused with, where
    /// `None` stands for its deletion: equation 5 of Jia et al. `None` if there are no confusions.
    ///
    /// ```
    /// use perceptual_distance::DistanceTable;
    /// use phono_rules::Phoneme::{R, W};
    ///
    /// // The paper's figures for /r/, in its Tables 6 and 10.
    /// let table = DistanceTable::new([R, W], &[[0.0, 0.5233], [0.5233, 0.0]])?
    ///     .with_gap_costs(&[0.4047, 0.5], &[0.5, 0.5])?;
    /// let apd = table.average_distance_to(R, [None, Some(W.phone())]).unwrap();
    /// assert!((apd - 0.4640).abs() < 1e-9);
    /// # Ok::<(), perceptual_distance::TableError>(())
    /// ```
    pub fn average_distance_to(
        &self,
        phone: impl Into<Phone>,
        confusions: impl IntoIterator<Item = impl Into<Option<Phone>>>,
    ) -> Option<f64> {
        let phone = phone.into();
        mean(confusions.into_iter().map(|heard| match heard.into() {
            Some(heard) => self.distance(phone, heard),
            None => self.deletion(phone),
        }))
    }

    /// The other recorded phones with their distances from `phone`, nearest first. Pairs of recorded
    /// phones that the table has no distance for are left out.
    ///
    /// ```
    /// use perceptual_distance::DistanceTable;
    /// use phono_rules::Phoneme::{F, Th};
    ///
    /// assert_eq!(DistanceTable::american_english().neighbours(Th)[0].0, F.phone());
    /// ```
    pub fn neighbours(&self, phone: impl Into<Phone>) -> Vec<(Phone, f64)> {
        let phone = phone.into();
        let recorded = self.0.estimator.index(phone).is_some();
        let distance = |other| {
            if recorded {
                self.get(phone, other)
            } else {
                Some(self.distance(phone, other))
            }
        };
        let others = self.phones().iter().filter(|&&other| other != phone);
        let mut neighbours: Vec<_> = others
            .filter_map(|&other| Some((other, distance(other)?)))
            .collect();
        neighbours.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        neighbours
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// A table prices an alignment by how the phones sound.
///
/// ```
/// use perceptual_distance::DistanceTable;
/// use phono_rules::{Aligner, Notation};
///
/// let (north, heard) = (Notation::Arpabet.parse("n ao r th")?, Notation::Arpabet.parse("l ao f")?);
/// let aligner = Aligner::new(DistanceTable::american_english());
/// assert_eq!(aligner.align_segments(&north, &heard)?.to_string(), "MMDM");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Costs for DistanceTable {
    fn substitution(&self, canonical: Phone, heard: Phone) -> f32 {
        self.distance(canonical, heard) as f32
    }

    fn deletion(&self, canonical: Phone) -> f32 {
        Self::deletion(self, canonical) as f32
    }

    fn insertion(&self, heard: Phone) -> f32 {
        Self::insertion(self, heard) as f32
    }
}

impl PartialEq for DistanceTable {
    fn eq(&self, other: &Self) -> bool {
        self.0.entries == other.0.entries
    }
}

impl fmt::Debug for DistanceTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceTable")
            .field("phones", &self.phones())
            .finish_non_exhaustive()
    }
}
