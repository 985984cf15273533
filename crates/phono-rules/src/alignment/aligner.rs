//! The cheapest alignment of two strings.

use serde::{Deserialize, Serialize};

use super::costs::SegmentCosts;
use super::search::cheapest;
use super::{AlignError, Alignment, Costs, PhoneticCosts};
use crate::{Phone, Segment};

/// Aligns strings at the least total cost, in time and memory proportional to the product of the
/// lengths of the parts that differ. Words need no allocation, so one aligner serves any number of
/// calls and threads.
///
/// Equal symbols at the start are always paired, and then equal symbols at the end. Between them,
/// ties are broken from left to right: a deletion goes before an insertion, and that before a pair.
///
/// ```
/// use phono_rules::{Aligner, Pronunciation};
///
/// let (north, heard): (Pronunciation, Pronunciation) = ("n ao r th".parse()?, "l ao f".parse()?);
/// assert_eq!(Aligner::default().align_segments(&north, &heard)?.to_string(), "MMDM");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Aligner<C = PhoneticCosts> {
    costs: C,
}

impl Default for Aligner {
    fn default() -> Self {
        Self::new(PhoneticCosts::default())
    }
}

impl<C> Aligner<C> {
    /// An aligner with the given [`Costs`].
    pub const fn new(costs: C) -> Self {
        Self { costs }
    }

    /// The costs.
    pub const fn costs(&self) -> &C {
        &self.costs
    }

    /// Aligns two strings of phones, or of any symbols that the costs know.
    ///
    /// # Errors
    /// If a string is longer than [`MAX_PHONES`](crate::MAX_PHONES), or a cost is invalid.
    #[inline]
    pub fn align<T: Copy + PartialEq>(
        &self,
        canonical: &[T],
        heard: &[T],
    ) -> Result<Alignment, AlignError>
    where
        C: Costs<T>,
    {
        Ok(cheapest(&self.costs, canonical, heard, |a, b| a == b)?.0)
    }

    /// The total cost of the alignment that [`align`](Self::align) finds.
    ///
    /// # Errors
    /// As [`align`](Self::align).
    pub fn distance<T: Copy + PartialEq>(
        &self,
        canonical: &[T],
        heard: &[T],
    ) -> Result<f32, AlignError>
    where
        C: Costs<T>,
    {
        Ok(cheapest(&self.costs, canonical, heard, |a, b| a == b)?.1)
    }

    /// Aligns many pairs, in parallel with the `rayon` feature.
    ///
    /// # Errors
    /// As [`align`](Self::align), for the first pair that fails.
    pub fn align_all<T, S>(&self, pairs: &[(S, S)]) -> Result<Vec<Alignment>, AlignError>
    where
        T: Copy + PartialEq,
        S: AsRef<[T]> + Sync,
        C: Costs<T> + Sync,
    {
        crate::batch::try_map(pairs, |(canonical, heard)| {
            self.align(canonical.as_ref(), heard.as_ref())
        })
    }
}

impl<C: Costs<Phone>> Aligner<C> {
    /// Aligns two pronunciations by their phones, whatever their stress and marks.
    ///
    /// # Errors
    /// As [`align`](Self::align).
    pub fn align_segments(
        &self,
        canonical: &[Segment],
        heard: &[Segment],
    ) -> Result<Alignment, AlignError> {
        Ok(self.cheapest_of_segments(canonical, heard)?.0)
    }

    #[inline]
    pub(crate) fn cheapest_of_segments(
        &self,
        canonical: &[Segment],
        heard: &[Segment],
    ) -> Result<(Alignment, f32), AlignError> {
        cheapest(&SegmentCosts(&self.costs), canonical, heard, |a, b| {
            a.phone() == b.phone()
        })
    }
}
