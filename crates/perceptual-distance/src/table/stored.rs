//! A table's checked numbers, and their stored form.

use phono_rules::Phone;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{DistanceTable, MAX_TABLE_PHONES};
use crate::TableError;

/// The format also fixes how distances are estimated for phones that a table does not hold.
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entries {
    pub phones: Vec<Phone>,
    distances: Vec<Option<f64>>,
    /// The costs of deletion, then of insertion.
    pub gaps: Option<[Vec<f64>; 2]>,
}

impl Entries {
    pub fn new<D: Copy + Into<Option<f64>>>(
        phones: Vec<Phone>,
        matrix: &[impl AsRef<[D]>],
    ) -> Result<Self, TableError> {
        check_size(phones.len())?;
        check_distinct(&phones)?;
        check_length("the matrix", matrix.len(), phones.len())?;
        let mut distances = Vec::with_capacity(phones.len().pow(2));
        for (&from, row) in phones.iter().zip(matrix) {
            check_length(
                format_args!("the row of {from}"),
                row.as_ref().len(),
                phones.len(),
            )?;
            for (&to, &distance) in phones.iter().zip(row.as_ref()) {
                distances.push(match distance.into() {
                    None | Some(0.0) if from == to => Some(0.0),
                    Some(value) if from == to || !in_range(value) => {
                        return Err(TableError::Distance { from, to, value });
                    }
                    distance => distance,
                });
            }
        }
        let entries = Self {
            phones,
            distances,
            gaps: None,
        };
        match entries
            .pairs()
            .find(|&(i, j)| entries.get(i, j) != entries.get(j, i))
        {
            Some((i, j)) => Err(TableError::Asymmetric(entries.phones[i], entries.phones[j])),
            None => Ok(entries),
        }
    }

    pub fn with_gaps(self, deletion: &[f64], insertion: &[f64]) -> Result<Self, TableError> {
        for (name, costs) in [("`deletion`", deletion), ("`insertion`", insertion)] {
            check_length(name, costs.len(), self.phones.len())?;
            if let Some((&phone, &value)) = self
                .phones
                .iter()
                .zip(costs)
                .find(|(_, cost)| !in_range(**cost))
            {
                return Err(TableError::GapCost { phone, value });
            }
        }
        Ok(Self {
            gaps: Some([deletion.to_vec(), insertion.to_vec()]),
            ..self
        })
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        self.distances[row * self.phones.len() + column]
    }

    /// The indices above the diagonal.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.phones.len()).flat_map(|j| (0..j).map(move |i| (i, j)))
    }

    pub fn matrix(&self) -> Vec<Vec<Option<f64>>> {
        self.distances
            .chunks(self.phones.len())
            .map(<[_]>::to_vec)
            .collect()
    }
}

fn in_range(value: f64) -> bool {
    value > 0.0 && value <= 1.0
}

pub(crate) fn check_size(phones: usize) -> Result<(), TableError> {
    if (2..=MAX_TABLE_PHONES).contains(&phones) {
        Ok(())
    } else {
        Err(TableError::Size(phones))
    }
}

pub(crate) fn check_distinct(phones: &[Phone]) -> Result<(), TableError> {
    let mut seen = FxHashSet::default();
    match phones.iter().find(|&&phone| !seen.insert(phone)) {
        Some(&phone) => Err(TableError::Repeated(phone)),
        None => Ok(()),
    }
}

pub(crate) fn check_length(
    name: impl ToString,
    found: usize,
    expected: usize,
) -> Result<(), TableError> {
    if found == expected {
        return Ok(());
    }
    Err(TableError::Length {
        name: name.to_string(),
        found,
        expected,
    })
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "DistanceTable")]
pub(super) struct Stored {
    format: u32,
    phones: Vec<Phone>,
    matrix: Vec<Vec<Option<f64>>>,
    deletion: Option<Vec<f64>>,
    insertion: Option<Vec<f64>>,
}

impl From<DistanceTable> for Stored {
    fn from(table: DistanceTable) -> Self {
        let (deletion, insertion) = table.0.entries.gaps.clone().map(<(_, _)>::from).unzip();
        Self {
            format: FORMAT,
            phones: table.phones().to_vec(),
            matrix: table.matrix(),
            deletion,
            insertion,
        }
    }
}

impl TryFrom<Stored> for DistanceTable {
    type Error = TableError;

    fn try_from(stored: Stored) -> Result<Self, TableError> {
        if stored.format != FORMAT {
            return Err(TableError::Version {
                found: stored.format,
                supported: FORMAT,
            });
        }
        let entries = Entries::new(stored.phones, &stored.matrix)?;
        Ok(Self::from_entries(
            match (stored.deletion, stored.insertion) {
                (None, None) => entries,
                (deletion, insertion) => entries.with_gaps(
                    &deletion.unwrap_or_default(),
                    &insertion.unwrap_or_default(),
                )?,
            },
        ))
    }
}
