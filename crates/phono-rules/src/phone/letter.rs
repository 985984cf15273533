//! The letters of the IPA chart.

use super::Phoneme::{self, *};
use super::features::{Backness, Consonant, Features, Height, Manner, Place, Quality, Vowel};
use Backness::*;
use Height::*;
use Manner::*;
use Place::*;

/// An IPA letter, numbered from 1 so that 0 can mean "none" in a packed phone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letter(pub(super) u8);

impl Letter {
    #[inline]
    pub(crate) const fn from_symbol(symbol: char) -> Option<Self> {
        let number = if (symbol as usize) < LATIN.len() {
            LATIN[symbol as usize]
        } else {
            search(symbol)
        };
        if number == 0 {
            None
        } else {
            Some(Self(number))
        }
    }

    #[inline]
    pub(crate) const fn symbol(self) -> char {
        self.entry().symbol
    }

    #[inline]
    pub(crate) const fn features(self) -> Features {
        self.entry().features
    }

    /// The phoneme that an English listener is likeliest to take the letter for.
    #[inline]
    pub(crate) const fn english(self) -> Phoneme {
        self.entry().english
    }

    #[inline]
    const fn entry(self) -> &'static Entry {
        &CHART[self.0 as usize - 1]
    }
}

const fn search(symbol: char) -> u8 {
    let mut number = CHART.len();
    while number > 0 && CHART[number - 1].symbol != symbol {
        number -= 1;
    }
    number as u8
}

/// Letter numbers by code point, to the end of Unicode's Latin and IPA blocks.
static LATIN: [u8; 0x370] = {
    let mut numbers = [0; 0x370];
    let mut index = 0;
    while index < CHART.len() {
        if (CHART[index].symbol as usize) < numbers.len() {
            numbers[CHART[index].symbol as usize] = index as u8 + 1;
        }
        index += 1;
    }
    numbers
};

struct Entry {
    symbol: char,
    features: Features,
    english: Phoneme,
}

const VOICELESS: u8 = 0;
const VOICED: u8 = 1;
const LATERAL: u8 = 2;
const SIBILANT: u8 = 4;
const RHOTIC: u8 = 8;
const ROUNDED: bool = true;
const UNROUNDED: bool = false;

const fn consonant(
    symbol: char,
    place: Place,
    manner: Manner,
    flags: u8,
    english: Phoneme,
) -> Entry {
    let features = Features::Consonant(Consonant {
        place,
        manner,
        voiced: flags & VOICED != 0,
        lateral: flags & LATERAL != 0,
        sibilant: flags & SIBILANT != 0,
        rhotic: flags & RHOTIC != 0,
    });
    Entry {
        symbol,
        features,
        english,
    }
}

const fn vowel(
    symbol: char,
    height: Height,
    backness: Backness,
    rounded: bool,
    english: Phoneme,
) -> Entry {
    let quality = Quality {
        height,
        backness,
        rounded,
    };
    let features = Features::Vowel(Vowel {
        quality,
        glide: None,
        rhotic: false,
    });
    Entry {
        symbol,
        features,
        english,
    }
}

/// `ʌ` and `a` stand a step nearer the centre than their cardinal values, where English and most
/// transcribers put them.
static CHART: [Entry; 114] = [
    consonant('p', Bilabial, Plosive, VOICELESS, P),
    consonant('b', Bilabial, Plosive, VOICED, B),
    consonant('t', Alveolar, Plosive, VOICELESS, T),
    consonant('d', Alveolar, Plosive, VOICED, D),
    consonant('ʈ', Retroflex, Plosive, VOICELESS, T),
    consonant('ɖ', Retroflex, Plosive, VOICED, D),
    consonant('c', Palatal, Plosive, VOICELESS, K),
    consonant('ɟ', Palatal, Plosive, VOICED, G),
    consonant('k', Velar, Plosive, VOICELESS, K),
    consonant('ɡ', Velar, Plosive, VOICED, G),
    consonant('q', Uvular, Plosive, VOICELESS, K),
    consonant('ɢ', Uvular, Plosive, VOICED, G),
    consonant('ʡ', Pharyngeal, Plosive, VOICELESS, K),
    consonant('ʔ', Glottal, Plosive, VOICELESS, T),
    consonant('ȶ', AlveoloPalatal, Plosive, VOICELESS, T),
    consonant('ȡ', AlveoloPalatal, Plosive, VOICED, D),
    consonant('m', Bilabial, Nasal, VOICED, M),
    consonant('ɱ', Labiodental, Nasal, VOICED, M),
    consonant('n', Alveolar, Nasal, VOICED, N),
    consonant('ɳ', Retroflex, Nasal, VOICED, N),
    consonant('ȵ', AlveoloPalatal, Nasal, VOICED, N),
    consonant('ɲ', Palatal, Nasal, VOICED, N),
    consonant('ŋ', Velar, Nasal, VOICED, Ng),
    consonant('ɴ', Uvular, Nasal, VOICED, Ng),
    consonant('ʙ', Bilabial, Trill, VOICED, B),
    consonant('r', Alveolar, Trill, VOICED | RHOTIC, R),
    consonant('ʀ', Uvular, Trill, VOICED | RHOTIC, R),
    consonant('ⱱ', Labiodental, Tap, VOICED, V),
    consonant('ɾ', Alveolar, Tap, VOICED | RHOTIC, D),
    consonant('ɽ', Retroflex, Tap, VOICED | RHOTIC, R),
    consonant('ɺ', Alveolar, Tap, VOICED | RHOTIC | LATERAL, L),
    consonant('ɸ', Bilabial, Fricative, VOICELESS, F),
    consonant('β', Bilabial, Fricative, VOICED, V),
    consonant('f', Labiodental, Fricative, VOICELESS, F),
    consonant('v', Labiodental, Fricative, VOICED, V),
    consonant('θ', Dental, Fricative, VOICELESS, Th),
    consonant('ð', Dental, Fricative, VOICED, Dh),
    consonant('s', Alveolar, Fricative, VOICELESS | SIBILANT, S),
    consonant('z', Alveolar, Fricative, VOICED | SIBILANT, Z),
    consonant('ʃ', Postalveolar, Fricative, VOICELESS | SIBILANT, Sh),
    consonant('ʒ', Postalveolar, Fricative, VOICED | SIBILANT, Zh),
    consonant('ʂ', Retroflex, Fricative, VOICELESS | SIBILANT, Sh),
    consonant('ʐ', Retroflex, Fricative, VOICED | SIBILANT, Zh),
    consonant('ɕ', AlveoloPalatal, Fricative, VOICELESS | SIBILANT, Sh),
    consonant('ʑ', AlveoloPalatal, Fricative, VOICED | SIBILANT, Zh),
    consonant('ç', Palatal, Fricative, VOICELESS, Hh),
    consonant('ʝ', Palatal, Fricative, VOICED, Y),
    consonant('x', Velar, Fricative, VOICELESS, Hh),
    consonant('ɣ', Velar, Fricative, VOICED, G),
    consonant('ɧ', Velar, Fricative, VOICELESS | SIBILANT, Sh),
    consonant('χ', Uvular, Fricative, VOICELESS, Hh),
    consonant('ʁ', Uvular, Fricative, VOICED | RHOTIC, R),
    consonant('ħ', Pharyngeal, Fricative, VOICELESS, Hh),
    consonant('ʕ', Pharyngeal, Fricative, VOICED, Hh),
    consonant('ʜ', Pharyngeal, Fricative, VOICELESS, Hh),
    consonant('ʢ', Pharyngeal, Fricative, VOICED, Hh),
    consonant('h', Glottal, Fricative, VOICELESS, Hh),
    consonant('ɦ', Glottal, Fricative, VOICED, Hh),
    consonant('ɬ', Alveolar, Fricative, VOICELESS | LATERAL, L),
    consonant('ɮ', Alveolar, Fricative, VOICED | LATERAL, L),
    consonant('ʋ', Labiodental, Approximant, VOICED, V),
    consonant('ɹ', Alveolar, Approximant, VOICED | RHOTIC, R),
    consonant('ɻ', Retroflex, Approximant, VOICED | RHOTIC, R),
    consonant('j', Palatal, Approximant, VOICED, Y),
    consonant('ɥ', LabialPalatal, Approximant, VOICED, Y),
    consonant('ɰ', Velar, Approximant, VOICED, W),
    consonant('w', LabialVelar, Approximant, VOICED, W),
    consonant('ʍ', LabialVelar, Approximant, VOICELESS, W),
    consonant('l', Alveolar, Approximant, VOICED | LATERAL, L),
    consonant('ɭ', Retroflex, Approximant, VOICED | LATERAL, L),
    consonant('ȴ', AlveoloPalatal, Approximant, VOICED | LATERAL, L),
    consonant('ʎ', Palatal, Approximant, VOICED | LATERAL, L),
    consonant('ʟ', Velar, Approximant, VOICED | LATERAL, L),
    consonant('ɓ', Bilabial, Implosive, VOICED, B),
    consonant('ɗ', Alveolar, Implosive, VOICED, D),
    consonant('ᶑ', Retroflex, Implosive, VOICED, D),
    consonant('ʄ', Palatal, Implosive, VOICED, Jh),
    consonant('ɠ', Velar, Implosive, VOICED, G),
    consonant('ʛ', Uvular, Implosive, VOICED, G),
    consonant('ʘ', Bilabial, Click, VOICELESS, P),
    consonant('ǀ', Dental, Click, VOICELESS, T),
    consonant('ǃ', Postalveolar, Click, VOICELESS, T),
    consonant('ǂ', Palatal, Click, VOICELESS, K),
    consonant('ǁ', Alveolar, Click, VOICELESS | LATERAL, K),
    vowel('i', Close, Front, UNROUNDED, Iy),
    vowel('y', Close, Front, ROUNDED, Uw),
    vowel('ɨ', Close, Central, UNROUNDED, Ih),
    vowel('ʉ', Close, Central, ROUNDED, Uw),
    vowel('ɯ', Close, Back, UNROUNDED, Uw),
    vowel('u', Close, Back, ROUNDED, Uw),
    vowel('ɪ', NearClose, NearFront, UNROUNDED, Ih),
    vowel('ʏ', NearClose, NearFront, ROUNDED, Uh),
    vowel('ᵻ', NearClose, Central, UNROUNDED, Ih),
    vowel('ᵿ', NearClose, Central, ROUNDED, Uh),
    vowel('ʊ', NearClose, NearBack, ROUNDED, Uh),
    vowel('e', CloseMid, Front, UNROUNDED, Eh),
    vowel('ø', CloseMid, Front, ROUNDED, Er),
    vowel('ɘ', CloseMid, Central, UNROUNDED, Ax),
    vowel('ɵ', CloseMid, Central, ROUNDED, Uh),
    vowel('ɤ', CloseMid, Back, UNROUNDED, Ah),
    vowel('o', CloseMid, Back, ROUNDED, Ow),
    vowel('ə', Mid, Central, UNROUNDED, Ax),
    vowel('ɛ', OpenMid, Front, UNROUNDED, Eh),
    vowel('œ', OpenMid, Front, ROUNDED, Er),
    vowel('ɜ', OpenMid, Central, UNROUNDED, Ah),
    vowel('ɞ', OpenMid, Central, ROUNDED, Ah),
    vowel('ʌ', OpenMid, NearBack, UNROUNDED, Ah),
    vowel('ɔ', OpenMid, Back, ROUNDED, Ao),
    vowel('æ', NearOpen, Front, UNROUNDED, Ae),
    vowel('ɐ', NearOpen, Central, UNROUNDED, Ah),
    vowel('a', Open, NearFront, UNROUNDED, Aa),
    vowel('ɶ', Open, Front, ROUNDED, Ae),
    vowel('ɑ', Open, Back, UNROUNDED, Aa),
    vowel('ɒ', Open, Back, ROUNDED, Aa),
];
