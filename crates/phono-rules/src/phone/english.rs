//! The phonemes of English, and the phones that have an ARPAbet name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Diacritic, Features, Phone};

macro_rules! phonemes {
    ($($(#[$doc:meta])* $phoneme:ident = $name:literal $symbols:expr,)*) => {
        /// One of CMUdict's 39 phonemes, or schwa: a dense inventory to index arrays by.
        ///
        /// ```
        /// use phono_rules::{Phone, Phoneme};
        ///
        /// assert_eq!("ʉː".parse::<Phone>()?.nearest_english(), Phoneme::Uw);
        /// assert_eq!(Phoneme::ALL[Phoneme::Th.index()].phone().to_string(), "θ");
        /// # Ok::<(), phono_rules::ParseError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Phoneme {
            $($(#[$doc])* $phoneme,)*
        }

        impl Phoneme {
            /// Every phoneme by its [index](Self::index): the 16 vowels, then the 24 consonants.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$phoneme),*];
        }

        /// The phones with an ARPAbet name: the phonemes, then TIMIT's and the papers' extras.
        pub(crate) static NAMED: [(&str, Phone); NAMED_COUNT] = [
            $(($name, Phone::spelled(&$symbols)),)*
            ("ix", Phone::IX),
            ("axr", Phone::AXR),
            ("ux", Phone::UX),
            ("ax-h", Phone::spelled(&['ə', '\u{325}'])),
            ("ee", Phone::spelled(&['ɤ'])),
            ("a", Phone::spelled(&['a'])),
            ("dx", Phone::FLAP),
            ("nx", Phone::NASAL_FLAP),
            ("q", Phone::GLOTTAL_STOP),
            ("el", Phone::spelled(&['l', '\u{329}'])),
            ("em", Phone::spelled(&['m', '\u{329}'])),
            ("en", Phone::spelled(&['n', '\u{329}'])),
            ("eng", Phone::spelled(&['ŋ', '\u{329}'])),
            ("hv", Phone::spelled(&['ɦ'])),
            ("wh", Phone::spelled(&['ʍ'])),
        ];
    };
}

pub(crate) const NAMED_COUNT: usize = Phoneme::COUNT + 15;

phonemes! {
    /// `ɑ` as in *father*.
    Aa = "aa" ['ɑ'],
    /// `æ` as in *bat*.
    Ae = "ae" ['æ'],
    /// `ʌ` as in *but*.
    Ah = "ah" ['ʌ'],
    /// `ɔ` as in *bought*.
    Ao = "ao" ['ɔ'],
    /// `aʊ` as in *bout*.
    Aw = "aw" ['a', 'ʊ'],
    /// `ə` as in *about*.
    Ax = "ax" ['ə'],
    /// `aɪ` as in *bite*.
    Ay = "ay" ['a', 'ɪ'],
    /// `ɛ` as in *bet*.
    Eh = "eh" ['ɛ'],
    /// `ɝ` as in *bird*.
    Er = "er" ['ɜ', '˞'],
    /// `eɪ` as in *bait*.
    Ey = "ey" ['e', 'ɪ'],
    /// `ɪ` as in *bit*.
    Ih = "ih" ['ɪ'],
    /// `i` as in *beat*.
    Iy = "iy" ['i'],
    /// `oʊ` as in *boat*.
    Ow = "ow" ['o', 'ʊ'],
    /// `ɔɪ` as in *boy*.
    Oy = "oy" ['ɔ', 'ɪ'],
    /// `ʊ` as in *book*.
    Uh = "uh" ['ʊ'],
    /// `u` as in *boot*.
    Uw = "uw" ['u'],
    /// `b` as in *bee*.
    B = "b" ['b'],
    /// `tʃ` as in *cheese*.
    Ch = "ch" ['t', 'ʃ'],
    /// `d` as in *day*.
    D = "d" ['d'],
    /// `ð` as in *this*.
    Dh = "dh" ['ð'],
    /// `f` as in *fee*.
    F = "f" ['f'],
    /// `ɡ` as in *go*.
    G = "g" ['ɡ'],
    /// `h` as in *he*.
    Hh = "hh" ['h'],
    /// `dʒ` as in *jaw*.
    Jh = "jh" ['d', 'ʒ'],
    /// `k` as in *key*.
    K = "k" ['k'],
    /// `l` as in *lay*.
    L = "l" ['l'],
    /// `m` as in *me*.
    M = "m" ['m'],
    /// `n` as in *no*.
    N = "n" ['n'],
    /// `ŋ` as in *sing*.
    Ng = "ng" ['ŋ'],
    /// `p` as in *pea*.
    P = "p" ['p'],
    /// `ɹ` as in *ray*.
    R = "r" ['ɹ'],
    /// `s` as in *sea*.
    S = "s" ['s'],
    /// `ʃ` as in *she*.
    Sh = "sh" ['ʃ'],
    /// `t` as in *tea*.
    T = "t" ['t'],
    /// `θ` as in *thin*.
    Th = "th" ['θ'],
    /// `v` as in *vow*.
    V = "v" ['v'],
    /// `w` as in *we*.
    W = "w" ['w'],
    /// `j` as in *yes*.
    Y = "y" ['j'],
    /// `z` as in *zoo*.
    Z = "z" ['z'],
    /// `ʒ` as in *measure*.
    Zh = "zh" ['ʒ'],
}

impl Phoneme {
    /// The number of phonemes.
    pub const COUNT: usize = 40;

    /// The phoneme's place in [`ALL`](Self::ALL).
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The phone that stands for the phoneme.
    #[inline]
    pub const fn phone(self) -> Phone {
        NAMED[self.index()].1
    }

    /// The ARPAbet name, in lower case.
    pub const fn name(self) -> &'static str {
        NAMED[self.index()].0
    }

    /// Whether the phoneme is a vowel.
    #[inline]
    pub const fn is_vowel(self) -> bool {
        self.index() < Self::B.index()
    }
}

impl fmt::Display for Phoneme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<Phoneme> for Phone {
    #[inline]
    fn from(phoneme: Phoneme) -> Self {
        phoneme.phone()
    }
}

/// A multiplicative hash without collisions on the named phones, found at compile time.
static PERFECT_HASH: (u64, [u8; 512]) = {
    let mut multiplier = 0x9E37_79B9_7F4A_7C15_u64;
    loop {
        let mut slots = [u8::MAX; 512];
        let mut index = 0;
        while index < NAMED_COUNT && slots[slot(NAMED[index].1, multiplier)] == u8::MAX {
            slots[slot(NAMED[index].1, multiplier)] = index as u8;
            index += 1;
        }
        if index == NAMED_COUNT {
            break (multiplier, slots);
        }
        multiplier = multiplier.wrapping_mul(0x5851_F42D_4C95_7F2D);
    }
};

#[inline]
const fn slot(phone: Phone, multiplier: u64) -> usize {
    (phone.0.get().wrapping_mul(multiplier) >> 55) as usize
}

impl Phone {
    pub(crate) const IX: Self = Self::spelled(&['ɨ']);
    pub(crate) const AXR: Self = Self::spelled(&['ə', '˞']);
    pub(crate) const UX: Self = Self::spelled(&['ʉ']);
    pub(crate) const FLAP: Self = Self::spelled(&['ɾ']);
    pub(crate) const NASAL_FLAP: Self = Self::spelled(&['ɾ', '\u{303}']);
    pub(crate) const GLOTTAL_STOP: Self = Self::spelled(&['ʔ']);

    /// The phone's place in [`NAMED`].
    #[inline]
    pub(crate) fn named_index(self) -> Option<usize> {
        let index = usize::from(PERFECT_HASH.1[slot(self, PERFECT_HASH.0)]);
        (NAMED.get(index)?.1 == self).then_some(index)
    }

    /// The ARPAbet name of exactly this phone, in lower case.
    #[inline]
    pub fn arpabet(self) -> Option<&'static str> {
        self.named_index().map(|index| NAMED[index].0)
    }

    /// The English phoneme that is exactly this phone.
    #[inline]
    pub fn phoneme(self) -> Option<Phoneme> {
        Phoneme::ALL.get(self.named_index()?).copied()
    }

    /// The English phoneme that a listener is likeliest to take this phone for.
    #[inline]
    pub fn nearest_english(self) -> Phoneme {
        self.phoneme().unwrap_or_else(|| self.assimilate())
    }

    fn assimilate(self) -> Phoneme {
        let broad = self.broad();
        if let Some(phoneme) = broad.phoneme() {
            return phoneme;
        }
        let (first, last) = (
            broad.first_letter().english(),
            broad.last_letter().english(),
        );
        match broad.features() {
            Features::Vowel(vowel)
                if vowel.rhotic && matches!(first, Phoneme::Ax | Phoneme::Ah) =>
            {
                Phoneme::Er
            }
            Features::Vowel(_) if first.is_vowel() => first,
            _ if broad == Self::NASAL_FLAP => Phoneme::N,
            _ => match (first, last) {
                (Phoneme::T, Phoneme::Sh) | (Phoneme::K, Phoneme::Sh) => Phoneme::Ch,
                (Phoneme::D, Phoneme::Zh) | (Phoneme::G, Phoneme::Y) => Phoneme::Jh,
                (_, Phoneme::Hh | Phoneme::W | Phoneme::Y) => first,
                _ => last,
            },
        }
    }

    /// The phone as a broad transcription of English writes it.
    ///
    /// Detail that English does not use to tell words apart goes (length, aspiration, tone and so
    /// on), and other spellings of an English phoneme become the usual one. A phone with an ARPAbet
    /// name stays as it is, and a foreign sound keeps its letter.
    ///
    /// ```
    /// use phono_rules::Phone;
    ///
    /// for (narrow, broad) in [("iː", "i"), ("aj", "aɪ"), ("cʰ", "k"), ("ɫ", "l"), ("xʷ", "x")] {
    ///     assert_eq!(narrow.parse::<Phone>()?.broad().to_string(), broad);
    /// }
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    #[inline]
    pub fn broad(self) -> Self {
        if self.named_index().is_some() {
            self
        } else {
            self.broaden()
        }
    }

    fn broaden(self) -> Self {
        use Phoneme::*;
        let bare = self.bare();
        let (first, last) = (bare.first_letter().symbol(), bare.last_letter().symbol());
        let long = self.has(Diacritic::Long);
        let respelled = match (bare.letters().count(), first, last) {
            _ if self.has(Diacritic::Rhotic) && matches!(first, 'ɜ' | 'ɐ' | 'ʌ') => {
                return Er.phone();
            }
            (1, 'ɾ', _) if self.has(Diacritic::Nasalised) => return Self::NASAL_FLAP,
            (1, 'r' | 'ɹ' | 'ɻ', _) if self.has(Diacritic::Syllabic) => return Self::AXR,
            (1, 'ɜ', _) if long => Er.phone(),
            (1, 'e', _) if long => Ey.phone(),
            (1, 'ᵻ', _) => Self::IX,
            (1, 'ɐ' | 'ɜ' | 'ɘ' | 'ɒ' | 'e' | 'o' | 'ᵿ', _)
            | (1, 'r' | 'ɻ' | 'c' | 'ɟ' | 'ɲ' | 'ʎ' | 'ç' | 'ɱ', _) => {
                bare.first_letter().english().phone()
            }
            (2, 'e' | 'ɛ', 'ɪ' | 'i' | 'j') => Ey.phone(),
            (2, 'a' | 'ɑ' | 'ʌ' | 'ɐ', 'ɪ' | 'i' | 'j' | 'e') => Ay.phone(),
            (2, 'ɔ' | 'o', 'ɪ' | 'i' | 'j') => Oy.phone(),
            (2, 'a' | 'ɑ' | 'æ', 'ʊ' | 'u' | 'w' | 'o') => Aw.phone(),
            (2, 'o' | 'ə' | 'ɔ' | 'ɜ', 'ʊ' | 'u' | 'w' | 'ʉ') => Ow.phone(),
            (2, 'i' | 'ɪ', 'i' | 'j') => Iy.phone(),
            (2, 'u' | 'ʊ', 'u' | 'w') => Uw.phone(),
            _ => bare,
        };
        let contrastive = [Diacritic::Syllabic, Diacritic::Rhotic, Diacritic::Ejective];
        contrastive
            .into_iter()
            .filter(|&diacritic| self.has(diacritic))
            .filter(|&diacritic| diacritic != Diacritic::Syllabic || !self.is_vowel())
            .fold(respelled, |phone, diacritic| {
                phone.with(diacritic).unwrap_or(phone)
            })
    }
}
