//! What each kind of difference costs the aligner.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::AlignError;
use crate::phone::{NAMED, NAMED_COUNT};
use crate::{Features, Phone, Phoneme, Place, Segment};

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

/// The default costs: a substitution costs the [feature distance](Phone::feature_distance), and a
/// gap costs less for the weak sounds that come and go easily (schwa, glottals, glides and r).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PhoneticCosts {
    gap: f32,
    weak_gap: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    gap: f32,
    weak_gap: f32,
}

impl TryFrom<Unchecked> for PhoneticCosts {
    type Error = AlignError;

    fn try_from(costs: Unchecked) -> Result<Self, AlignError> {
        Self::new(costs.gap, costs.weak_gap)
    }
}

impl Default for PhoneticCosts {
    fn default() -> Self {
        Self {
            gap: 0.5,
            weak_gap: 0.4375,
        }
    }
}

impl PhoneticCosts {
    /// Costs with other prices for a gap, and for the gap of a weak sound.
    ///
    /// # Errors
    /// If one is not between 0 and 1e9.
    pub fn new(gap: f32, weak_gap: f32) -> Result<Self, AlignError> {
        Ok(Self {
            gap: validate(gap)?,
            weak_gap: validate(weak_gap)?,
        })
    }

    #[inline]
    fn gap(&self, phone: Phone) -> f32 {
        let weak = phone
            .named_index()
            .map_or_else(|| is_weak(phone), |index| ENGLISH.weak[index]);
        if weak { self.weak_gap } else { self.gap }
    }
}

impl Costs for PhoneticCosts {
    #[inline]
    fn substitution(&self, canonical: Phone, heard: Phone) -> f32 {
        match (canonical.named_index(), heard.named_index()) {
            (Some(canonical), Some(heard)) => ENGLISH.substitution[canonical][heard],
            _ => substitution(canonical, heard),
        }
    }

    #[inline]
    fn deletion(&self, canonical: Phone) -> f32 {
        self.gap(canonical)
    }

    #[inline]
    fn insertion(&self, heard: Phone) -> f32 {
        self.gap(heard)
    }
}

/// The costs of the phones with ARPAbet names, worked out once.
struct EnglishCosts {
    substitution: [[f32; NAMED_COUNT]; NAMED_COUNT],
    weak: [bool; NAMED_COUNT],
}

static ENGLISH: LazyLock<EnglishCosts> = LazyLock::new(|| EnglishCosts {
    substitution: NAMED
        .map(|(_, canonical)| NAMED.map(|(_, heard)| substitution(canonical, heard))),
    weak: NAMED.map(|(_, phone)| is_weak(phone)),
});

/// In 1024ths, so that sums are exact and a tie does not depend on the order of addition.
fn substitution(canonical: Phone, heard: Phone) -> f32 {
    f32::from((canonical.feature_distance(heard) * 1024.0) as u16) / 1024.0
}

fn is_weak(phone: Phone) -> bool {
    match phone.features() {
        Features::Consonant(own) => own.is_glide() || own.rhotic || own.place == Place::Glottal,
        Features::Vowel(_) => matches!(phone.nearest_english(), Phoneme::Ax | Phoneme::Ah),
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
}
