//! What each kind of difference costs the aligner.

use serde::{Deserialize, Serialize};

use super::AlignError;
use super::phonetic::Role;
use crate::{Phone, Phoneme, Segment};

/// The price of each difference between two strings of `T`. Pairing equal symbols is free.
///
/// Costs must lie between 0 and 1e9. A closure over two options is a cost model, with `None` for
/// the missing side of a gap:
///
/// ```
/// use phono_rules::Aligner;
///
/// let aligner = Aligner::new(|canonical: Option<i32>, heard: Option<i32>| match (canonical, heard) {
///     (Some(a), Some(b)) => (a - b).abs() as f32,
///     _ => 3.0,
/// });
/// assert_eq!(aligner.align(&[1, 9, 20], &[2, 19])?.to_string(), "MDM");
/// # Ok::<(), phono_rules::AlignError>(())
/// ```
pub trait Costs<T = Phone> {
    /// The cost of hearing `heard` in place of a different `canonical`.
    fn substitution(&self, canonical: T, heard: T) -> f32;

    /// The cost of not hearing `canonical`.
    fn deletion(&self, canonical: T) -> f32;

    /// The cost of an extra `heard`.
    fn insertion(&self, heard: T) -> f32;

    /// How the symbol bears on the costs around it. `Role` cannot be named outside this crate, so
    /// only [`PhoneticCosts`](crate::PhoneticCosts) depend on context.
    #[doc(hidden)]
    #[inline]
    fn role(&self, _: T) -> Role {
        Role::default()
    }

    /// The cost of any pair, of `equal` symbols too, given their roles.
    #[doc(hidden)]
    #[inline]
    fn pairing(&self, canonical: T, heard: T, _: [Role; 2], equal: bool) -> f32 {
        if equal {
            0.0
        } else {
            self.substitution(canonical, heard)
        }
    }
}

impl<T, F: Fn(Option<T>, Option<T>) -> f32> Costs<T> for F {
    fn substitution(&self, canonical: T, heard: T) -> f32 {
        self(Some(canonical), Some(heard))
    }

    fn deletion(&self, canonical: T) -> f32 {
        self(Some(canonical), None)
    }

    fn insertion(&self, heard: T) -> f32 {
        self(None, Some(heard))
    }
}

/// Levenshtein's costs: 1 for any difference, between symbols of any type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitCosts;

impl<T> Costs<T> for UnitCosts {
    fn substitution(&self, _: T, _: T) -> f32 {
        1.0
    }

    fn deletion(&self, _: T) -> f32 {
        1.0
    }

    fn insertion(&self, _: T) -> f32 {
        1.0
    }
}

#[inline]
pub(super) fn is_valid(cost: f32) -> bool {
    (0.0..=1e9).contains(&cost)
}

pub(crate) fn validate(cost: f32) -> Result<f32, AlignError> {
    if is_valid(cost) {
        Ok(cost)
    } else {
        Err(AlignError::InvalidCost { cost })
    }
}

/// Extends costs of phones to segments. A segment without a phone could be anything, so it pairs
/// with any other for half a gap.
pub(crate) struct SegmentCosts<'a, C>(pub &'a C);

impl<C: Costs> Costs<Segment> for SegmentCosts<'_, C> {
    #[inline]
    fn substitution(&self, canonical: Segment, heard: Segment) -> f32 {
        match (canonical.phone(), heard.phone()) {
            (Some(canonical), Some(heard)) => self.0.substitution(canonical, heard),
            _ => 0.5 * self.0.deletion(Phoneme::T.phone()),
        }
    }

    #[inline]
    fn deletion(&self, canonical: Segment) -> f32 {
        self.0
            .deletion(canonical.phone().unwrap_or(Phoneme::Ax.phone()))
    }

    #[inline]
    fn insertion(&self, heard: Segment) -> f32 {
        self.0
            .insertion(heard.phone().unwrap_or(Phoneme::Ax.phone()))
    }

    #[inline]
    fn role(&self, segment: Segment) -> Role {
        segment
            .phone()
            .map_or(Role::default(), |phone| self.0.role(phone))
    }

    #[inline]
    fn pairing(&self, canonical: Segment, heard: Segment, roles: [Role; 2], equal: bool) -> f32 {
        match (canonical.phone(), heard.phone()) {
            (Some(canonical), Some(heard)) => self.0.pairing(canonical, heard, roles, equal),
            _ if equal => 0.0,
            _ => self.substitution(canonical, heard),
        }
    }
}
