//! The cheapest alignment of two strings.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::costs::{SegmentCosts, is_valid};
use super::{AlignError, Alignment, Costs, Op, PhoneticCosts, check_length};
use crate::{Phone, Segment};

/// Aligns strings at the least total cost, in time and memory proportional to the product of the
/// lengths of the parts that differ. Words need no allocation, so one aligner serves any number of
/// calls and threads.
///
/// Ties are broken in a fixed way. Equal symbols at the start are paired, then equal symbols at the
/// end. Between them, reading from the end, a pair goes before a deletion and a deletion before an
/// insertion.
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

#[inline]
fn cheapest<T: Copy>(
    costs: &impl Costs<T>,
    canonical: &[T],
    heard: &[T],
    same: impl Fn(T, T) -> bool,
) -> Result<(Alignment, f32), AlignError> {
    check_length(canonical.len().max(heard.len()))?;
    let start = canonical
        .iter()
        .zip(heard)
        .take_while(|&(&a, &b)| same(a, b))
        .count();
    let (canonical, heard) = (&canonical[start..], &heard[start..]);
    let end = canonical
        .iter()
        .rev()
        .zip(heard.iter().rev())
        .take_while(|&(&a, &b)| same(a, b))
        .count();
    let (canonical, heard) = (
        &canonical[..canonical.len() - end],
        &heard[..heard.len() - end],
    );

    let mut invalid = None;
    let mut checked = |cost: f32| {
        if !is_valid(cost) {
            invalid = Some(cost);
        }
        cost
    };
    let width = heard.len() + 1;
    let mut steps: SmallVec<[Op; 128]> = smallvec![Op::Insert; (canonical.len() + 1) * width];
    // For each heard symbol: the cost of inserting it, and the best total up to it in the last row.
    let mut row: SmallVec<[(f32, f32); 16]> = SmallVec::new();
    let mut total = 0.0;
    for &symbol in heard {
        let insertion = checked(costs.insertion(symbol));
        total += insertion;
        row.push((insertion, total));
    }
    let mut margin = 0.0;
    for (&target, steps) in canonical.iter().zip(steps.chunks_exact_mut(width).skip(1)) {
        let deletion = checked(costs.deletion(target));
        let mut diagonal = margin;
        margin += deletion;
        total = margin;
        steps[0] = Op::Delete;
        for ((&symbol, (insertion, above)), step) in heard.iter().zip(&mut row).zip(&mut steps[1..])
        {
            let paired = diagonal
                + if same(target, symbol) {
                    0.0
                } else {
                    checked(costs.substitution(target, symbol))
                };
            let (deleted, inserted) = (*above + deletion, total + *insertion);
            let (best, op) = if deleted < paired {
                (deleted, Op::Delete)
            } else {
                (paired, Op::Pair)
            };
            (total, *step) = if inserted < best {
                (inserted, Op::Insert)
            } else {
                (best, op)
            };
            diagonal = std::mem::replace(above, total);
        }
    }
    if let Some(cost) = invalid {
        return Err(AlignError::InvalidCost { cost });
    }

    let mut alignment = Alignment::pairs(end);
    let mut cell = steps.len() - 1;
    while cell > 0 {
        let op = steps[cell];
        alignment.0.push(op);
        cell -= usize::from(op != Op::Insert) * width + usize::from(op != Op::Delete);
    }
    alignment.0.extend(std::iter::repeat_n(Op::Pair, start));
    alignment.0.reverse();
    Ok((alignment, total))
}
