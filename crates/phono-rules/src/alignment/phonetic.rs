//! The default costs. All are in 1024ths, so that sums are exact and a tie does not depend on the
//! order of addition.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{AlignError, Costs, validate};
use crate::phone::{NAMED, NAMED_COUNT};
use crate::{Consonant, Diacritic, Features, Height, Manner, Phone, Phoneme, Place, Vowel};

/// What a first vowel pays for being paired with a later one.
const ANCHOR: f32 = 0.1875;
/// The shares of its cost that a gap keeps after the other string's end, and when it is absorbed.
const AT_END: f32 = 0.875;
const ABSORBED: f32 = 0.25;

/// The default costs, from articulatory features and from how sounds are known to change.
///
/// - Consonants are the frame of a word. Vowels change and drop more cheaply, and so do the weak
///   sounds: schwa, glottals, glides and r.
/// - A substitution follows the [feature distance](Phone::feature_distance). A nasal seldom stands
///   for an oral sound, and a consonant stands for a vowel only if it is like one.
/// - One vowel for another, or one consonant for another, is a pair and not two gaps.
/// - The first vowels of the two strings attract each other, and the end of a word wears away first.
/// - A nasal or an r is nearly free to drop after a vowel that has taken on its colour.
///
/// ```
/// use phono_rules::{Costs, Phoneme::{F, K, Th}, PhoneticCosts};
///
/// let costs = PhoneticCosts::default();
/// assert!(costs.substitution(Th.phone(), F.phone()) < costs.substitution(Th.phone(), K.phone()));
/// ```
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PhoneticCosts {
    consonant_gap: f32,
    vowel_gap: f32,
    #[serde(skip)]
    english: English,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    consonant_gap: f32,
    vowel_gap: f32,
}

impl TryFrom<Unchecked> for PhoneticCosts {
    type Error = AlignError;

    fn try_from(costs: Unchecked) -> Result<Self, AlignError> {
        Self::new(costs.consonant_gap, costs.vowel_gap)
    }
}

/// The default prices of a consonant's gap and of a vowel's.
const GAPS: [f32; 2] = [0.5, 0.3125];

impl Default for PhoneticCosts {
    fn default() -> Self {
        Self {
            consonant_gap: GAPS[0],
            vowel_gap: GAPS[1],
            english: English(&ENGLISH),
        }
    }
}

impl fmt::Debug for PhoneticCosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PhoneticCosts")
            .field("consonant_gap", &self.consonant_gap)
            .field("vowel_gap", &self.vowel_gap)
            .finish()
    }
}

impl PhoneticCosts {
    /// Costs with other prices for the gap of a consonant and of a vowel, which by default are 0.5
    /// and 0.3125. Substitutions cost what they did.
    ///
    /// # Errors
    /// If one is not between 0 and 1e9.
    pub fn new(consonant_gap: f32, vowel_gap: f32) -> Result<Self, AlignError> {
        Ok(Self {
            consonant_gap: validate(consonant_gap)?,
            vowel_gap: validate(vowel_gap)?,
            ..Self::default()
        })
    }

    #[inline]
    fn role_of(&self, phone: Phone) -> Role {
        match phone.named_index() {
            Some(index) => self.english.0.roles[index],
            None => Role::of(phone),
        }
    }
}

impl Costs for PhoneticCosts {
    #[inline]
    fn substitution(&self, canonical: Phone, heard: Phone) -> f32 {
        let roles = [self.role_of(canonical), self.role_of(heard)];
        self.pairing(canonical, heard, roles, false)
    }

    #[inline]
    fn deletion(&self, canonical: Phone) -> f32 {
        self.role_of(canonical)
            .gap([self.consonant_gap, self.vowel_gap])
    }

    #[inline]
    fn insertion(&self, heard: Phone) -> f32 {
        self.deletion(heard)
    }

    #[inline]
    fn role(&self, phone: Phone) -> Role {
        self.role_of(phone)
    }

    #[inline]
    fn pairing(&self, canonical: Phone, heard: Phone, roles: [Role; 2], _: bool) -> f32 {
        let [row, column] = roles.map(|role| usize::from(role.number).wrapping_sub(1));
        let known = self
            .english
            .0
            .substitution
            .get(row)
            .and_then(|row| row.get(column));
        known
            .copied()
            .unwrap_or_else(|| substitution(canonical, heard))
    }
}

/// What the costs need to know of a phone, besides its distance from others. The default role has
/// no effect on any cost.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub struct Role {
    /// The phone's place among the named ones, from 1; 0 for any other.
    number: u8,
    /// The share of a full gap, in 16ths, that its own costs.
    weight: u8,
    is_vowel: bool,
    /// For a consonant, the colour that it can leave on a vowel. For a vowel, those that it has.
    gives: u8,
    takes: u8,
}

impl Role {
    #[inline(never)]
    fn of(phone: Phone) -> Self {
        let number = phone.named_index().map_or(0, |index| index as u8 + 1);
        let colour = |nasal: bool, rhotic: bool| u8::from(nasal) | u8::from(rhotic) << 1;
        match phone.features() {
            Features::Consonant(own) => Self {
                number,
                weight: match own.place {
                    Place::Glottal => 10,
                    _ if own.is_glide() || own.rhotic => 14,
                    _ => 16,
                },
                gives: colour(own.manner == Manner::Nasal, own.rhotic),
                ..Self::default()
            },
            Features::Vowel(own) => Self {
                number,
                weight: match phone.nearest_english() {
                    Phoneme::Ax | Phoneme::Ah => 13,
                    _ => 16,
                },
                is_vowel: true,
                takes: colour(phone.has(Diacritic::Nasalised), own.rhotic),
                ..Self::default()
            },
        }
    }

    #[inline]
    fn gap(self, gaps: [f32; 2]) -> f32 {
        gaps[usize::from(self.is_vowel)] * (f32::from(self.weight) / 16.0)
    }

    #[inline]
    pub(super) fn is_vowel(self) -> bool {
        self.is_vowel
    }

    /// The share of its cost that this phone's gap keeps after `host` in the other string.
    #[inline]
    pub(super) fn gap_share(self, host: Self, at_end: bool) -> f32 {
        let absorbed = self.gives & host.takes != 0;
        let at_end = at_end & (self.weight > 0);
        [1.0, AT_END, ABSORBED, ABSORBED][usize::from(at_end) | usize::from(absorbed) << 1]
    }

    /// Whether either phone can absorb the other.
    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.gives & other.takes | other.gives & self.takes != 0
    }

    /// What pairing the two adds, where exactly one of them is its string's first vowel or not.
    #[inline]
    pub(super) fn anchor(self, other: Self, one_is_first: bool) -> f32 {
        [0.0, ANCHOR][usize::from(self.is_vowel & other.is_vowel & one_is_first)]
    }
}

/// The costs of the phones with ARPAbet names, worked out once.
struct EnglishCosts {
    substitution: [[f32; NAMED_COUNT]; NAMED_COUNT],
    roles: [Role; NAMED_COUNT],
}

static ENGLISH: LazyLock<EnglishCosts> = LazyLock::new(|| EnglishCosts {
    substitution: NAMED
        .map(|(_, canonical)| NAMED.map(|(_, heard)| substitution(canonical, heard))),
    roles: NAMED.map(|(_, phone)| Role::of(phone)),
});

/// Holding the table spares each look-up the check that it has been built.
#[derive(Clone, Copy)]
struct English(&'static EnglishCosts);

impl PartialEq for English {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[inline(never)]
fn substitution(canonical: Phone, heard: Phone) -> f32 {
    let distance = canonical.feature_distance(heard);
    let cost = match (canonical.features(), heard.features()) {
        _ if canonical == heard => 0.0,
        (Features::Vowel(_), Features::Vowel(_)) => 0.3125 * distance,
        (Features::Consonant(a), Features::Consonant(b)) => {
            let two_gaps = Role::of(canonical).gap(GAPS) + Role::of(heard).gap(GAPS);
            between_consonants(a, b, distance).min(two_gaps - GAPS[0] * (1.0 - AT_END) - 1.0 / 64.0)
        }
        (Features::Vowel(vowel), Features::Consonant(consonant))
        | (Features::Consonant(consonant), Features::Vowel(vowel)) => {
            distance * unlikeness(vowel, consonant)
        }
    };
    f32::from((cost * 1024.0) as u16) / 1024.0
}

fn between_consonants(a: Consonant, b: Consonant, distance: f32) -> f32 {
    let cost = 0.0625 + 0.8125 * distance;
    let is_alveolar_stop =
        |own: Consonant| (own.manner, own.place) == (Manner::Plosive, Place::Alveolar);
    let (nasal, other) = if a.manner == Manner::Nasal {
        (a, b)
    } else {
        (b, a)
    };
    if nasal.manner == Manner::Nasal && other.manner != Manner::Nasal && !other.lateral {
        cost + if other.is_obstruent() { 0.25 } else { 0.125 }
    } else if is_alveolar_stop(a) && b.manner == Manner::Affricate
        || is_alveolar_stop(b) && a.manner == Manner::Affricate
    {
        // An affricate has the place of its release, but begins as this stop.
        cost / 2.0
    } else {
        cost
    }
}

/// Liquids, glides and `v` turn into vowels. Other consonants do not.
fn unlikeness(vowel: Vowel, consonant: Consonant) -> f32 {
    let is_like_u = vowel.quality.rounded && vowel.quality.height <= Height::NearClose;
    match consonant.manner {
        _ if consonant.is_glide() => 1.25,
        _ if consonant.rhotic => 1.0,
        Manner::Approximant => 1.0,
        Manner::Fricative if is_like_u && consonant.place <= Place::Labiodental => 0.8125,
        _ => 2.0,
    }
}
