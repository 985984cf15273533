//! How different two phones should sound, judging by their articulatory features alone.
//!
//! The unit is a difference in voicing. Weights follow how well each feature survives noise: voicing,
//! sonorance and sibilance well, manner less so, and place worst. An aligner's feature distance
//! weighs them otherwise, since it asks what a speaker is likely to change.

use phono_rules::{
    Backness, Consonant, Diacritic, Features, Height, Manner, Phone, Place, Quality,
};

/// The weights of squared differences in [`Articulation::source`].
const SOURCE_WEIGHTS: [f32; 8] = [
    1.0, // voiced
    1.0, // sonorant
    1.0, // sibilant
    0.5, // nasal
    0.5, // continuant
    0.4, // lateral
    0.4, // rhotic
    0.4, // trilled, implosive or clicked
];
/// The square that a difference of place tends to.
const PLACE: f32 = 0.5;
/// One step of height on the vowel chart, which is about 0.6 Bark of F1.
const STEP: f32 = 0.25;
/// The distance that two vowels stay within.
const FARTHEST_VOWELS: f32 = 1.8;
/// The square of being a syllable's peak or not.
const SYLLABIC: f32 = 0.6;
/// The square of having the formants of a vowel or not.
const VOCALIC: f32 = 1.5;
/// What is left of the distance between two kinds of r, which listeners take for one another.
const RHOTIC_KINSHIP: f32 = 0.6;
/// One diacritic that the other phone lacks, and the least between different phones.
const DIACRITIC: f32 = 0.07;

/// A vowel's place in steps: height, backness and rounding at its start and end, then tenseness.
type Colour = [f32; 7];

/// A phone's features as numbers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Articulation {
    source: [f32; 8],
    /// A consonant's places in steps from the lips; the two differ in a double articulation.
    places: Option<[f32; 2]>,
    /// The formants of a vowel or an approximant.
    colour: Option<Colour>,
    syllabic: bool,
    /// A bit for each diacritic that nothing above reflects.
    diacritics: u64,
}

impl Articulation {
    pub fn of(phone: Phone) -> Self {
        let mut articulation = match phone.bare().features() {
            Features::Consonant(consonant) => Self::of_consonant(consonant),
            Features::Vowel(vowel) => {
                let tense = vowel.glide.is_some() || is_tense(vowel.quality);
                Self {
                    source: [1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0],
                    places: None,
                    colour: Some(colour(
                        vowel.quality,
                        vowel.glide.unwrap_or(vowel.quality),
                        tense,
                    )),
                    syllabic: true,
                    diacritics: 0,
                }
            }
        };
        phone
            .diacritics()
            .for_each(|diacritic| articulation.apply(diacritic));
        articulation
    }

    fn of_consonant(consonant: Consonant) -> Self {
        let (sonorant, continuant, unusual) = match consonant.manner {
            Manner::Plosive => (0.0, 0.0, 0.0),
            Manner::Implosive => (0.2, 0.0, 0.5),
            Manner::Click => (0.0, 0.0, 1.5),
            Manner::Affricate => (0.0, 0.25, 0.0),
            Manner::Fricative => (0.0, 1.0, 0.0),
            Manner::Nasal => (1.0, 0.0, 0.0),
            Manner::Tap => (0.4, 0.3, 0.0),
            Manner::Trill => (0.8, 0.6, 1.0),
            // `ʋ` lies between `v` and `w`.
            Manner::Approximant if consonant.place == Place::Labiodental => (0.5, 1.0, 0.0),
            Manner::Approximant => (1.0, 1.0, 0.0),
        };
        // A tap is as much a short d as an r.
        let rhotic = f32::from(consonant.rhotic)
            * if consonant.manner == Manner::Tap {
                0.5
            } else {
                1.0
            };
        Self {
            source: [
                consonant.voiced.into(),
                sonorant,
                consonant.sibilant.into(),
                (consonant.manner == Manner::Nasal).into(),
                continuant,
                consonant.lateral.into(),
                rhotic,
                unusual,
            ],
            places: Some(places(consonant.place)),
            colour: (consonant.manner == Manner::Approximant).then(|| {
                let quality = vowel_like(consonant);
                colour(quality, quality, is_tense(quality))
            }),
            syllabic: false,
            diacritics: 0,
        }
    }

    fn apply(&mut self, diacritic: Diacritic) {
        let [voiced, _, _, nasal, _, _, rhotic, _] = &mut self.source;
        match diacritic {
            // A devoiced d keeps the weak burst and the long vowel before it that mark a d.
            Diacritic::Voiceless if *voiced == 1.0 => *voiced = 0.75,
            Diacritic::Voiced if *voiced == 0.0 => *voiced = 0.25,
            Diacritic::Nasalised if *nasal == 0.0 => *nasal = 0.25,
            Diacritic::Rhotic => *rhotic = 1.0,
            Diacritic::Syllabic => self.syllabic = true,
            Diacritic::NonSyllabic if self.colour.is_some_and(|c| c[..3] == c[3..6]) => {
                self.syllabic = false;
            }
            _ => self.diacritics |= 1 << (diacritic as u32 % u64::BITS),
        }
    }

    /// Symmetric and positive; about 2.3 between a vowel and a voiceless obstruent.
    pub fn distance(&self, other: &Self) -> f64 {
        let source: f32 = (0..8)
            .map(|i| SOURCE_WEIGHTS[i] * (self.source[i] - other.source[i]).powi(2))
            .sum();
        let syllabic = f32::from(self.syllabic != other.syllabic);
        let primary = match (self.places, other.places, self.colour, other.colour) {
            (Some(a), Some(b), ..) => {
                let kin = self.source[6].min(other.source[6]) > 0.0;
                let primary = (source + between_places(a, b)).sqrt();
                primary * if kin { RHOTIC_KINSHIP } else { 1.0 } + 2.0 * DIACRITIC * syllabic
            }
            (None, None, Some(a), Some(b)) => {
                (source + between_colours(a, b)).sqrt().min(FARTHEST_VOWELS)
                    + 2.0 * DIACRITIC * syllabic
            }
            (.., Some(a), Some(b)) => {
                (source + SYLLABIC * syllabic + (0.5 * between_colours(a, b)).min(VOCALIC)).sqrt()
            }
            _ => (source + SYLLABIC * syllabic + VOCALIC).sqrt(),
        };
        let diacritics = (self.diacritics ^ other.diacritics).count_ones().min(3) as f32;
        (primary + DIACRITIC * diacritics).max(DIACRITIC).into()
    }

    /// The distance from nothing: about two features, and more where a syllable goes with it.
    pub fn presence(&self) -> f64 {
        if self.syllabic { 1.8 } else { 1.4 }
    }
}

fn places(place: Place) -> [f32; 2] {
    match place {
        Place::Bilabial => [0.0; 2],
        Place::Labiodental => [1.0; 2],
        Place::Dental => [2.0; 2],
        Place::Alveolar => [3.0; 2],
        Place::Postalveolar => [4.0; 2],
        Place::Retroflex => [4.2; 2],
        Place::AlveoloPalatal => [4.4; 2],
        Place::Palatal => [6.0; 2],
        Place::Velar => [7.0; 2],
        Place::Uvular => [7.5; 2],
        Place::Pharyngeal => [9.0; 2],
        Place::Glottal => [10.0; 2],
        Place::LabialPalatal => [0.0, 6.0],
        Place::LabialVelar => [0.0, 7.0],
    }
}

/// A square. Listeners hear that the place is another far better than they hear how far off it is.
fn between_places(a: [f32; 2], b: [f32; 2]) -> f32 {
    let square = |i: usize| {
        let steps = (a[i] - b[i]).abs();
        PLACE * steps / (steps + 1.0)
    };
    (square(0) + square(1)) / 2.0
}

/// The vowel whose formants an approximant has.
fn vowel_like(approximant: Consonant) -> Quality {
    let (height, backness, rounded) = match approximant.place {
        _ if approximant.rhotic => (Height::Mid, Backness::Central, false),
        _ if approximant.lateral => (Height::CloseMid, Backness::NearBack, true),
        Place::Palatal => (Height::Close, Backness::Front, false),
        Place::LabialPalatal => (Height::Close, Backness::Front, true),
        Place::Velar => (Height::Close, Backness::Back, false),
        _ => (Height::Close, Backness::Back, true),
    };
    Quality {
        height,
        backness,
        rounded,
    }
}

/// Vowels on the rim of the chart are long and tense, except for `ɛ`, `œ` and `ɨ`, which serves
/// as a reduced vowel.
fn is_tense(quality: Quality) -> bool {
    match quality.backness {
        Backness::Front => quality.height != Height::OpenMid,
        Backness::Back => true,
        _ => quality.height == Height::Open || (quality.height == Height::Close && quality.rounded),
    }
}

fn colour(start: Quality, end: Quality, tense: bool) -> Colour {
    let [a, b] = [start, end].map(|quality| {
        let height = f32::from(quality.height as u8);
        // The chart narrows towards the open vowels, where rounding also matters less.
        let width = 1.0 - height / 15.0;
        let backness = match (quality.height, quality.backness) {
            // Transcribers write `a` for the open central vowel.
            (Height::Open, Backness::NearFront) => 0.0,
            // Rounding lowers F2, which draws the front vowels towards the back ones.
            (_, backness) if quality.rounded => 0.6 * f32::from(backness as u8) - 0.4,
            (_, backness) => f32::from(backness as u8) - 2.0,
        };
        [
            height,
            1.25 * width * backness,
            1.5 * width * f32::from(quality.rounded),
        ]
    });
    [a[0], a[1], a[2], b[0], b[1], b[2], 1.5 * f32::from(tense)]
}

/// A square, in which the start and the end count half each.
fn between_colours(a: Colour, b: Colour) -> f32 {
    let square = |i: usize| (a[i] - b[i]).powi(2);
    STEP * STEP * ((0..6).map(square).sum::<f32>() / 2.0 + square(6))
}
