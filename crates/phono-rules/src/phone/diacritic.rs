//! The diacritics of the IPA.

macro_rules! diacritics {
    ($($(#[$doc:meta])* $name:ident = $symbol:literal,)*) => {
        /// A secondary feature of a phone, written as a mark on or beside its letter.
        ///
        /// ```
        /// use phono_rules::{Diacritic, Phone};
        ///
        /// assert!("tʰ".parse::<Phone>()?.has(Diacritic::Aspirated));
        /// # Ok::<(), phono_rules::ParseError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Diacritic {
            $($(#[$doc])* $name,)*
        }

        impl Diacritic {
            /// Every diacritic, in the order in which several on one letter are written.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The diacritic's IPA symbol.
            pub const fn symbol(self) -> char {
                match self {
                    $(Self::$name => $symbol,)*
                }
            }
        }
    };
}

diacritics! {
    /// Voiceless: `◌̥`.
    Voiceless = '\u{0325}',
    /// Voiced: `◌̬`.
    Voiced = '\u{032C}',
    /// Breathy voiced: `◌̤`.
    Breathy = '\u{0324}',
    /// Creaky voiced: `◌̰`.
    Creaky = '\u{0330}',
    /// Dental: `◌̪`.
    Dental = '\u{032A}',
    /// Apical: `◌̺`.
    Apical = '\u{033A}',
    /// Laminal: `◌̻`.
    Laminal = '\u{033B}',
    /// Linguolabial: `◌̼`.
    Linguolabial = '\u{033C}',
    /// Retroflex: `◌̣`.
    Retroflex = '\u{0323}',
    /// Advanced: `◌̟`.
    Advanced = '\u{031F}',
    /// Retracted: `◌̠`.
    Retracted = '\u{0320}',
    /// Raised: `◌̝`.
    Raised = '\u{031D}',
    /// Lowered: `◌̞`.
    Lowered = '\u{031E}',
    /// More rounded: `◌̹`.
    MoreRounded = '\u{0339}',
    /// Less rounded: `◌̜`.
    LessRounded = '\u{031C}',
    /// With advanced tongue root: `◌̘`.
    AdvancedRoot = '\u{0318}',
    /// With retracted tongue root: `◌̙`.
    RetractedRoot = '\u{0319}',
    /// Strongly articulated: `◌͈`.
    Fortis = '\u{0348}',
    /// Weakly articulated: `◌͉`.
    Lenis = '\u{0349}',
    /// Syllabic: `◌̩`.
    Syllabic = '\u{0329}',
    /// Non-syllabic: `◌̯`.
    NonSyllabic = '\u{032F}',
    /// Centralised: `◌̈`.
    Centralised = '\u{0308}',
    /// Mid-centralised: `◌̽`.
    MidCentralised = '\u{033D}',
    /// Nasalised: `◌̃`.
    Nasalised = '\u{0303}',
    /// Extra short: `◌̆`.
    ExtraShort = '\u{0306}',
    /// Extra high tone: `◌̋`.
    ExtraHighTone = '\u{030B}',
    /// High tone: `◌́`.
    HighTone = '\u{0301}',
    /// Mid tone: `◌̄`.
    MidTone = '\u{0304}',
    /// Low tone: `◌̀`.
    LowTone = '\u{0300}',
    /// Extra low tone: `◌̏`.
    ExtraLowTone = '\u{030F}',
    /// Rising tone: `◌̌`.
    RisingTone = '\u{030C}',
    /// Falling tone: `◌̂`.
    FallingTone = '\u{0302}',
    /// Without audible release: `◌̚`.
    Unreleased = '\u{031A}',
    /// R-coloured: `˞`.
    Rhotic = '˞',
    /// Velarised: `ˠ`.
    Velarised = 'ˠ',
    /// Pharyngealised: `ˤ`.
    Pharyngealised = 'ˤ',
    /// Labialised: `ʷ`.
    Labialised = 'ʷ',
    /// Palatalised: `ʲ`.
    Palatalised = 'ʲ',
    /// With nasal release: `ⁿ`.
    NasalRelease = 'ⁿ',
    /// With lateral release: `ˡ`.
    LateralRelease = 'ˡ',
    /// With sibilant release: `ˢ`.
    SibilantRelease = 'ˢ',
    /// With dental fricative release: `ᶿ`.
    DentalRelease = 'ᶿ',
    /// With velar fricative release: `ˣ`.
    VelarRelease = 'ˣ',
    /// With mid central vowel release: `ᵊ`.
    SchwaRelease = 'ᵊ',
    /// Aspirated: `ʰ`.
    Aspirated = 'ʰ',
    /// With breathy release: `ʱ`.
    BreathyRelease = 'ʱ',
    /// Ejective: `ʼ`.
    Ejective = 'ʼ',
    /// Glottalised: `ˀ`.
    Glottalised = 'ˀ',
    /// Half long: `ˑ`.
    HalfLong = 'ˑ',
    /// Long: `ː`.
    Long = 'ː',
    /// Followed by a downstep: `ꜜ`.
    Downstep = 'ꜜ',
    /// Followed by an upstep: `ꜛ`.
    Upstep = 'ꜛ',
    /// Prenasalised, before the letter: `ⁿ`.
    Prenasalised = 'ⁿ',
    /// Preaspirated, before the letter: `ʰ`.
    Preaspirated = 'ʰ',
    /// Preglottalised, before the letter: `ˀ`.
    Preglottalised = 'ˀ',
    /// Pitch level 1, the lowest: `˩`.
    Pitch1 = '˩',
    /// Pitch level 2: `˨`.
    Pitch2 = '˨',
    /// Pitch level 3: `˧`.
    Pitch3 = '˧',
    /// Pitch level 4: `˦`.
    Pitch4 = '˦',
    /// Pitch level 5, the highest: `˥`.
    Pitch5 = '˥',
}

impl Diacritic {
    /// The diacritic that `symbol` is when it follows a letter.
    pub(crate) const fn from_symbol(symbol: char) -> Option<Self> {
        let mut index = 0;
        while index < Self::ALL.len() {
            if Self::ALL[index].symbol() == symbol {
                return Some(Self::ALL[index]);
            }
            index += 1;
        }
        None
    }

    /// The diacritic that this one's symbol is when it precedes a letter.
    pub(crate) const fn as_prefix(self) -> Option<Self> {
        match self {
            Self::NasalRelease => Some(Self::Prenasalised),
            Self::Aspirated => Some(Self::Preaspirated),
            Self::Glottalised => Some(Self::Preglottalised),
            _ => None,
        }
    }

    pub(crate) const fn is_prefix(self) -> bool {
        matches!(
            self,
            Self::Prenasalised | Self::Preaspirated | Self::Preglottalised
        )
    }

    /// Diacritics are kept sorted by rank. Pitch levels share one, since their order is a contour.
    pub(super) const fn rank(self) -> u8 {
        if self as u8 > Self::Pitch1 as u8 {
            Self::Pitch1 as u8
        } else {
            self as u8
        }
    }
}
