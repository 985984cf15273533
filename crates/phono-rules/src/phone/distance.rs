//! How far apart two phones are, by their articulation.

use super::features::{Consonant, Features, Manner, Place, Quality, Vowel};
use super::{Diacritic, Phone};

/// The least distance between two phones that differ at all.
const LEAST: f32 = 0.02;

impl Phone {
    /// A graded distance by articulatory features: symmetric, 0 between equal phones only, and 1
    /// between a vowel and a voiceless stop.
    ///
    /// A diacritic counts about 0.03, voicing 0.12, and a step in place or manner 0.1 to 0.3. Two
    /// vowels are at most 0.6 apart and two consonants 0.85.
    ///
    /// ```
    /// use phono_rules::Phoneme::{F, K, Th};
    ///
    /// assert!(Th.phone().feature_distance(F.phone()) < Th.phone().feature_distance(K.phone()));
    /// ```
    pub fn feature_distance(self, other: Self) -> f32 {
        if self == other {
            return 0.0;
        }
        let primary = match (self.features(), other.features()) {
            (Features::Consonant(a), Features::Consonant(b)) => between_consonants(a, b),
            (Features::Vowel(a), Features::Vowel(b)) => between_vowels(a, b),
            (Features::Vowel(vowel), Features::Consonant(consonant))
            | (Features::Consonant(consonant), Features::Vowel(vowel)) => {
                let syllabic = self.is_syllabic() && other.is_syllabic();
                vowel_to_consonant(vowel, consonant) * if syllabic { 0.7 } else { 1.0 }
            }
        };
        let unshared = (self.secondary_set() ^ other.secondary_set())
            .count_ones()
            .min(4);
        (primary + 0.03 * unshared as f32).clamp(LEAST, 1.0)
    }

    /// One bit for each diacritic that the primary features do not already reflect.
    fn secondary_set(self) -> u64 {
        use Diacritic::{Dental, Rhotic, Voiced, Voiceless};
        self.diacritics()
            .filter(|own| !matches!(own, Voiceless | Voiced | Dental | Rhotic))
            .fold(0, |set, own| set | 1 << own as u8)
    }
}

fn differ(a: bool, b: bool) -> f32 {
    f32::from(u8::from(a != b))
}

fn between_consonants(a: Consonant, b: Consonant) -> f32 {
    let distance = 0.40 * between_places(a.place, b.place)
        + 0.42 * between_manners(a.manner, b.manner)
        + 0.12 * differ(a.voiced, b.voiced)
        + 0.10 * differ(a.lateral, b.lateral)
        + 0.05 * differ(a.sibilant, b.sibilant)
        + 0.08 * differ(a.rhotic, b.rhotic);
    // The kinds of r stand in for each other however they are made.
    distance.min(0.85) * if a.rhotic && b.rhotic { 0.45 } else { 1.0 }
}

/// From 0 to 1, along the vocal tract. A double articulation is near both of its places.
fn between_places(a: Place, b: Place) -> f32 {
    let (a_spots, b_spots) = (spots(a), spots(b));
    let gaps = a_spots
        .iter()
        .flat_map(|a| b_spots.iter().map(move |b| (a - b).abs()));
    let nearest = gaps.fold(f32::MAX, f32::min);
    match (a, b) {
        _ if a == b => 0.0,
        // A consonant from any place can lose its oral gesture and become glottal.
        (Place::Glottal, _) | (_, Place::Glottal) => (0.1 + nearest).min(0.65),
        _ => (0.1 + nearest).min(1.0),
    }
}

fn spots(place: Place) -> &'static [f32] {
    match place {
        Place::Bilabial => &[0.0],
        Place::Labiodental => &[0.1],
        Place::Dental => &[0.45],
        Place::Alveolar => &[0.55],
        Place::Postalveolar => &[0.72],
        Place::Retroflex => &[0.74],
        Place::AlveoloPalatal => &[0.8],
        Place::Palatal => &[0.92],
        Place::Velar => &[1.12],
        Place::Uvular => &[1.24],
        Place::Pharyngeal => &[1.36],
        Place::Glottal => &[1.44],
        Place::LabialPalatal => &[0.0, 0.92],
        Place::LabialVelar => &[0.0, 1.2],
    }
}

/// From 0 to 1: least between manners one step of lenition apart.
fn between_manners(a: Manner, b: Manner) -> f32 {
    use Manner::*;
    let oral_stop = |manner| {
        if matches!(manner, Implosive | Click) {
            Plosive
        } else {
            manner
        }
    };
    match (
        oral_stop(a).min(oral_stop(b)),
        oral_stop(a).max(oral_stop(b)),
    ) {
        _ if a == b => 0.0,
        (Plosive, Plosive) | (Trill, Tap) => 0.2,
        (Plosive, Affricate | Tap) | (Affricate, Fricative) => 0.3,
        (Trill | Tap, Approximant) => 0.35,
        (Plosive, Fricative) | (Fricative, Approximant) => 0.5,
        (Nasal, Trill | Tap | Approximant) | (Fricative, Trill | Tap) => 0.65,
        (Plosive, Nasal | Trill) => 0.75,
        (Plosive | Affricate, Approximant) => 0.85,
        _ => 1.0,
    }
}

/// From 0 to 1, across the vowel chart.
fn between_qualities(a: Quality, b: Quality) -> f32 {
    let height = f32::from((a.height as u8).abs_diff(b.height as u8)) / 6.0;
    // The chart narrows towards the open vowels.
    let width = 1.0 - f32::from(a.height as u8 + b.height as u8) / 36.0;
    let backness = width * f32::from((a.backness as u8).abs_diff(b.backness as u8)) / 4.0;
    (0.75 * height.hypot(0.8 * backness) + 0.16 * differ(a.rounded, b.rounded)).min(1.0)
}

fn between_vowels(a: Vowel, b: Vowel) -> f32 {
    let end = |vowel: Vowel| vowel.glide.unwrap_or(vowel.quality);
    let distance = 0.36 * between_qualities(a.quality, b.quality)
        + 0.20 * between_qualities(end(a), end(b))
        + 0.06 * differ(a.glide.is_some(), b.glide.is_some())
        + 0.12 * differ(a.rhotic, b.rhotic);
    distance.min(0.6)
}

fn vowel_to_consonant(vowel: Vowel, consonant: Consonant) -> f32 {
    use super::{Backness, Height};
    let like = |height, backness, rounded| {
        between_qualities(
            vowel.quality,
            Quality {
                height,
                backness,
                rounded,
            },
        )
    };
    if let Some(quality) = Features::Consonant(consonant).vocalic_quality() {
        return 0.3 + 0.6 * between_qualities(vowel.quality, quality);
    }
    // An r is vocalised to a central vowel, and an l to a back one.
    match consonant.manner {
        _ if consonant.rhotic && vowel.rhotic => 0.25,
        Manner::Approximant if consonant.rhotic => {
            0.5 + 0.5 * like(Height::Mid, Backness::Central, false)
        }
        Manner::Approximant => 0.55 + 0.4 * like(Height::CloseMid, Backness::Back, true),
        _ if consonant.rhotic => 0.65 + 0.3 * like(Height::Mid, Backness::Central, false),
        Manner::Nasal => 0.85,
        _ if consonant.voiced || consonant.place == Place::Glottal => 0.95,
        _ => 1.0,
    }
}
