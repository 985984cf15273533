//! How much two labels disagree.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::{Error, check_length};
use crate::{Category, Scale};

/// How much two different labels disagree. Only the ratios between weights matter.
///
/// ```
/// use kappa_agreement::{Scale, Weights};
///
/// let matrix = Weights::Quadratic.matrix(&Scale::integers(1, 3)?)?;
/// assert_eq!(matrix.disagreements()[..3], [0.0, 0.25, 1.0]);
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Weights {
    /// All disagreements count alike.
    Unweighted,
    /// `|a − b|`, on the scale's numbers.
    Linear,
    /// `(a − b)²`, on the scale's numbers.
    Quadratic,
    /// Gwet's ordinal weights: `m (m + 1) / 2` for grades `m` steps apart. These are not
    /// Krippendorff's ordinal metric, which depends on the data.
    Ordinal,
    /// `((a − b) / (a + b))²`, on a scale without negative numbers.
    Ratio,
    /// Disagreements, with a row and a column for each category: at least 0, and 0 on the
    /// diagonal. Rows belong to the first rater of a [`Contingency`](crate::Contingency).
    Custom(Vec<Vec<f64>>),
}

impl Weights {
    /// The usual choice: quadratic on an ordered scale, unweighted on a nominal one.
    pub fn default_for(scale: &Scale) -> Self {
        if scale.is_ordered() {
            Self::Quadratic
        } else {
            Self::Unweighted
        }
    }

    /// The weight of every pair of a scale's categories.
    ///
    /// # Errors
    /// If the scale is continuous, is nominal where the weights need an order, or has negative
    /// numbers under [`Ratio`](Self::Ratio); or if custom weights have the wrong shape or a bad
    /// value.
    pub fn matrix(&self, scale: &Scale) -> Result<WeightMatrix, Error> {
        scale.require_categories("a table of weights")?;
        let (size, values) = (scale.category_count(), scale.values());
        match self {
            Self::Unweighted => {}
            Self::Custom(rows) => check_custom(rows, size)?,
            _ => scale.require_order("weighting by distance")?,
        }
        let signed = *self == Self::Ratio && values[0] < 0.0;
        scale.require(
            !signed,
            "weighting by ratio",
            "a scale without negative numbers",
        )?;
        Ok(WeightMatrix::from_fn(size, |row, column| {
            let (a, b) = (values[row], values[column]);
            let steps = row.abs_diff(column) as f64;
            match self {
                Self::Unweighted => steps.min(1.0),
                Self::Linear => (a - b).abs(),
                Self::Quadratic => (a - b).powi(2),
                Self::Ordinal => steps * (steps + 1.0),
                Self::Ratio => ratio_distance(a, b),
                Self::Custom(rows) => rows[row][column],
            }
        }))
    }
}

pub(crate) fn ratio_distance(a: f64, b: f64) -> f64 {
    if a == b {
        0.0
    } else {
        ((a - b) / (a + b)).powi(2)
    }
}

fn check_custom(rows: &[Vec<f64>], size: usize) -> Result<(), Error> {
    check_length("rows of weights", size, rows.len())?;
    for (row, weights) in rows.iter().enumerate() {
        check_length("weights in a row", size, weights.len())?;
        for (column, &value) in weights.iter().enumerate() {
            if !value.is_finite() || value < 0.0 || (row == column && value != 0.0) {
                return Err(Error::Weight { value, row, column });
            }
        }
    }
    Ok(())
}

/// [`Weights`] worked out for one scale: disagreements from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct WeightMatrix {
    size: usize,
    disagreements: Vec<f64>,
}

impl WeightMatrix {
    pub(crate) fn from_fn(size: usize, weight: impl Fn(usize, usize) -> f64) -> Self {
        let mut disagreements: Vec<f64> = (0..size * size)
            .map(|cell| weight(cell / size, cell % size))
            .collect();
        let greatest = disagreements.iter().copied().fold(0.0, f64::max);
        if greatest > 0.0 {
            disagreements
                .iter_mut()
                .for_each(|weight| *weight /= greatest);
        }
        Self {
            size,
            disagreements,
        }
    }

    /// The number of categories.
    pub fn size(&self) -> usize {
        self.size
    }

    /// All the weights, row by row.
    pub fn disagreements(&self) -> &[f64] {
        &self.disagreements
    }

    /// The weight of one pair, if both are on the scale.
    #[inline]
    pub fn disagreement(&self, first: Category, second: Category) -> Option<f64> {
        let row = self.rows().nth(first.index())?;
        row.get(second.index()).copied()
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.disagreements.chunks_exact(self.size)
    }

    #[inline]
    pub(crate) fn at(&self, row: usize, column: usize) -> f64 {
        self.disagreements[row * self.size + column]
    }

    /// The mean of the two directions of each pair.
    pub(crate) fn symmetric(&self) -> Self {
        Self::from_fn(self.size, |row, column| {
            self.at(row, column) + self.at(column, row)
        })
    }

    /// Each row's mean over columns drawn with the `second` shares, and each column's over rows
    /// drawn with the `first`.
    pub(crate) fn margins(&self, first: &[f64], second: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let column = |index: usize| -> f64 {
            self.rows()
                .zip(first)
                .map(|(row, share)| row[index] * share)
                .sum()
        };
        (
            self.rows().map(|row| dot(row, second)).collect(),
            (0..self.size).map(column).collect(),
        )
    }

    /// The variance of the weight of two independent labels, less what each explains alone.
    pub(crate) fn null_variance(&self, first: &[f64], second: &[f64]) -> f64 {
        let (by_row, by_column) = self.margins(first, second);
        let mean = dot(first, &by_row);
        let cells = (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column)));
        cells
            .map(|(a, b)| {
                first[a] * second[b] * (self.at(a, b) - by_row[a] - by_column[b] + mean).powi(2)
            })
            .sum()
    }

    /// Cohen's kappa of a square of counts, row by row, without its standard error: for callers
    /// that compare many pairs of raters.
    ///
    /// `None` if kappa is undefined or the square has the wrong size.
    pub fn kappa<C: Copy + Into<u64>>(&self, counts: &[C]) -> Option<f64> {
        if counts.len() != self.disagreements.len() {
            return None;
        }
        let count = |&count: &C| count.into() as f64;
        let mut columns: SmallVec<f64, 16> = smallvec::from_elem(0.0, self.size);
        for row in counts.chunks_exact(self.size) {
            columns
                .iter_mut()
                .zip(row)
                .for_each(|(sum, cell)| *sum += count(cell));
        }
        let (mut observed, mut expected) = (0.0, 0.0);
        for (row, weights) in counts.chunks_exact(self.size).zip(self.rows()) {
            observed += row
                .iter()
                .zip(weights)
                .map(|(c, w)| count(c) * w)
                .sum::<f64>();
            expected += row.iter().map(count).sum::<f64>() * dot(&columns, weights);
        }
        let kappa = 1.0 - observed * columns.iter().sum::<f64>() / expected;
        kappa.is_finite().then_some(kappa)
    }
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
