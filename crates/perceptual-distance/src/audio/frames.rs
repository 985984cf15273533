//! A matrix with a row of features for each frame.

#[cfg(feature = "rayon")]
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::error::{AudioError, check_count};
use super::framing::Framer;

/// The most values in one [`Frames`]: 200 hours of 13 MFCCs.
pub const MAX_FRAME_VALUES: usize = 1 << 30;

/// Frames computed in one go. It bounds scratch space, and is a thread's unit of work.
const BATCH: usize = 256;

/// One row of features for each frame, stored row after row. There is at least one row.
///
/// ```
/// use perceptual_distance::audio::Framing;
///
/// let frames = Framing::default().frames(&[0.25; 800], 16_000)?;
/// assert_eq!((frames.rows().len(), frames.width()), (3, 400));
/// assert_eq!(frames.mean()[0], 0.25);
/// # Ok::<(), perceptual_distance::audio::AudioError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    try_from = "Vec<Vec<T>>",
    into = "Vec<Vec<T>>",
    bound(
        serialize = "T: Copy + Serialize",
        deserialize = "T: Copy + Into<f64> + Deserialize<'de>"
    )
)]
pub struct Frames<T> {
    width: usize,
    values: Vec<T>,
}

impl<T> Frames<T> {
    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows, in time order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width)
    }

    /// All values, row after row.
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }
}

impl<T: Copy + Into<f64>> Frames<T> {
    /// The mean of the rows.
    pub fn mean(&self) -> Vec<f64> {
        let count = self.rows().len() as f64;
        let mut mean = vec![0.0; self.width];
        for row in self.rows() {
            for (mean, &value) in mean.iter_mut().zip(row) {
                *mean += value.into() / count;
            }
        }
        mean
    }
}

impl<T: Copy + Default + Send> Frames<T> {
    /// Calls `fill(signal, first frame, rows)` on each batch of frames.
    pub(super) fn compute(
        framer: &Framer,
        samples: &[f32],
        width: usize,
        fill: impl Fn(&[f32], usize, &mut [T]) + Sync,
    ) -> Result<Self, AudioError> {
        let signal = framer.prepare(samples)?;
        let size = framer.count(&signal).saturating_mul(width);
        check_count("the number of feature values", size, 1..=MAX_FRAME_VALUES)?;
        let mut values = vec![T::default(); size];
        #[cfg(feature = "rayon")]
        let batches = values.par_chunks_mut(BATCH * width);
        #[cfg(not(feature = "rayon"))]
        let batches = values.chunks_mut(BATCH * width);
        batches
            .enumerate()
            .for_each(|(batch, rows)| fill(&signal, batch * BATCH, rows));
        Ok(Self { width, values })
    }
}

/// Copies each lane of a row of vectors into a row of its own, for as many `rows` as there are.
#[inline(always)]
pub(super) fn unpack<T: Copy>(vectors: &[T], lanes: usize, rows: &mut [T]) {
    for (lane, row) in rows.chunks_exact_mut(vectors.len() / lanes).enumerate() {
        for (value, vector) in row.iter_mut().zip(vectors.chunks_exact(lanes)) {
            *value = vector[lane];
        }
    }
}

impl<T: Copy + Into<f64>> TryFrom<Vec<Vec<T>>> for Frames<T> {
    type Error = AudioError;

    fn try_from(rows: Vec<Vec<T>>) -> Result<Self, AudioError> {
        let width = rows
            .first()
            .map(Vec::len)
            .filter(|&width| width > 0)
            .ok_or(AudioError::Empty)?;
        for row in &rows {
            check_count("the length of a row", row.len(), width..=width)?;
        }
        let values = rows.concat();
        match values.iter().position(|&value| !value.into().is_finite()) {
            Some(index) => Err(AudioError::Sample {
                index,
                value: values[index].into() as f32,
            }),
            None => Ok(Self { width, values }),
        }
    }
}

impl<T: Copy> From<Frames<T>> for Vec<Vec<T>> {
    fn from(frames: Frames<T>) -> Self {
        frames.rows().map(<[T]>::to_vec).collect()
    }
}
