//! Natural classes of phones.

use super::Phone;
use super::features::{Backness, Features, Manner, named_values};

named_values! {
    /// A natural class of phones. Each phone is in one of the first two, and in one of the rest.
    ///
    /// ```
    /// use phono_rules::{PhoneClass, Phoneme};
    ///
    /// assert_eq!(Phoneme::Z.phone().class(), PhoneClass::VoicedFricative);
    /// assert!(PhoneClass::Consonant.contains(Phoneme::Z.phone()));
    /// ```
    PhoneClass {
        Vowel = "vowel",
        Consonant = "consonant",
        FrontVowel = "front vowel",
        CentralVowel = "central vowel",
        BackVowel = "back vowel",
        Diphthong = "diphthong",
        VoicelessStop = "voiceless stop",
        VoicedStop = "voiced stop",
        Affricate = "affricate",
        VoicelessFricative = "voiceless fricative",
        VoicedFricative = "voiced fricative",
        Nasal = "nasal",
        Liquid = "liquid",
        Glide = "glide",
    }
}

impl PhoneClass {
    /// Whether `phone` is in the class.
    pub fn contains(self, phone: Phone) -> bool {
        self == phone.class() || self == phone.class().major()
    }

    /// [`Vowel`](Self::Vowel) or [`Consonant`](Self::Consonant), whichever includes this class.
    pub const fn major(self) -> Self {
        match self {
            Self::Vowel
            | Self::FrontVowel
            | Self::CentralVowel
            | Self::BackVowel
            | Self::Diphthong => Self::Vowel,
            _ => Self::Consonant,
        }
    }
}

impl Phone {
    /// The narrowest class that the phone is in.
    pub fn class(self) -> PhoneClass {
        match self.features() {
            Features::Vowel(vowel) if vowel.glide.is_some() => PhoneClass::Diphthong,
            Features::Vowel(vowel) => match vowel.quality.backness {
                Backness::Front | Backness::NearFront => PhoneClass::FrontVowel,
                Backness::Central => PhoneClass::CentralVowel,
                Backness::NearBack if !vowel.quality.rounded => PhoneClass::CentralVowel,
                Backness::NearBack | Backness::Back => PhoneClass::BackVowel,
            },
            Features::Consonant(own) => match own.manner {
                Manner::Approximant if own.is_glide() => PhoneClass::Glide,
                Manner::Approximant | Manner::Tap | Manner::Trill => PhoneClass::Liquid,
                Manner::Nasal => PhoneClass::Nasal,
                Manner::Affricate => PhoneClass::Affricate,
                Manner::Fricative if own.voiced => PhoneClass::VoicedFricative,
                Manner::Fricative => PhoneClass::VoicelessFricative,
                _ if own.voiced => PhoneClass::VoicedStop,
                _ => PhoneClass::VoicelessStop,
            },
        }
    }
}
