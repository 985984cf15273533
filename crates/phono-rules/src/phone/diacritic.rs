//! The diacritics of the IPA.

macro_rules! diacritics {
    ($($(#[$doc:meta])* $name:ident = $symbol:literal $english:literal,)*) => {
        /// A secondary feature of a phone, written as a mark on or beside its letter.
        ///
        /// ```
        /// use phono_rules::{Diacritic, Phone};
        ///
        /// assert!("tʰ".parse::<Phone>()?.has(Diacritic::Aspirated));
        /// assert_eq!(Diacritic::Aspirated.name(), "aspirated");
        /// # Ok::<(), phono_rules::ParseError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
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

            /// The diacritic that `symbol` is when it follows a letter.
            #[expect(unreachable_patterns, reason = "three symbols also stand before a letter")]
            pub(crate) const fn from_symbol(symbol: char) -> Option<Self> {
                match symbol {
                    $($symbol => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// What the diacritic says of a phone, in English: "aspirated", "with nasal release".
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => $english,)*
                }
            }
        }

        impl std::fmt::Display for Diacritic {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

diacritics! {
    /// Voiceless: `◌̥`.
    Voiceless = '\u{0325}' "voiceless",
    /// Voiced: `◌̬`.
    Voiced = '\u{032C}' "voiced",
    /// Breathy voiced: `◌̤`.
    Breathy = '\u{0324}' "breathy voiced",
    /// Creaky voiced: `◌̰`.
    Creaky = '\u{0330}' "creaky voiced",
    /// Dental: `◌̪`.
    Dental = '\u{032A}' "dental",
    /// Apical: `◌̺`.
    Apical = '\u{033A}' "apical",
    /// Laminal: `◌̻`.
    Laminal = '\u{033B}' "laminal",
    /// Linguolabial: `◌̼`.
    Linguolabial = '\u{033C}' "linguolabial",
    /// Retroflex: `◌̣`.
    Retroflex = '\u{0323}' "retroflex",
    /// Advanced: `◌̟`.
    Advanced = '\u{031F}' "advanced",
    /// Retracted: `◌̠`.
    Retracted = '\u{0320}' "retracted",
    /// Raised: `◌̝`.
    Raised = '\u{031D}' "raised",
    /// Lowered: `◌̞`.
    Lowered = '\u{031E}' "lowered",
    /// More rounded: `◌̹`.
    MoreRounded = '\u{0339}' "more rounded",
    /// Less rounded: `◌̜`.
    LessRounded = '\u{031C}' "less rounded",
    /// With advanced tongue root: `◌̘`.
    AdvancedRoot = '\u{0318}' "with advanced tongue root",
    /// With retracted tongue root: `◌̙`.
    RetractedRoot = '\u{0319}' "with retracted tongue root",
    /// Strongly articulated: `◌͈`.
    Fortis = '\u{0348}' "strongly articulated",
    /// Weakly articulated: `◌͉`.
    Lenis = '\u{0349}' "weakly articulated",
    /// Syllabic: `◌̩`.
    Syllabic = '\u{0329}' "syllabic",
    /// Non-syllabic: `◌̯`.
    NonSyllabic = '\u{032F}' "non-syllabic",
    /// Centralised: `◌̈`.
    Centralised = '\u{0308}' "centralised",
    /// Mid-centralised: `◌̽`.
    MidCentralised = '\u{033D}' "mid-centralised",
    /// Nasalised: `◌̃`.
    Nasalised = '\u{0303}' "nasalised",
    /// Extra short: `◌̆`.
    ExtraShort = '\u{0306}' "extra short",
    /// Extra high tone: `◌̋`.
    ExtraHighTone = '\u{030B}' "extra high tone",
    /// High tone: `◌́`.
    HighTone = '\u{0301}' "high tone",
    /// Mid tone: `◌̄`.
    MidTone = '\u{0304}' "mid tone",
    /// Low tone: `◌̀`.
    LowTone = '\u{0300}' "low tone",
    /// Extra low tone: `◌̏`.
    ExtraLowTone = '\u{030F}' "extra low tone",
    /// Rising tone: `◌̌`.
    RisingTone = '\u{030C}' "rising tone",
    /// Falling tone: `◌̂`.
    FallingTone = '\u{0302}' "falling tone",
    /// Without audible release: `◌̚`.
    Unreleased = '\u{031A}' "unreleased",
    /// R-coloured: `˞`.
    Rhotic = '˞' "r-coloured",
    /// Velarised: `ˠ`.
    Velarised = 'ˠ' "velarised",
    /// Pharyngealised: `ˤ`.
    Pharyngealised = 'ˤ' "pharyngealised",
    /// Labialised: `ʷ`.
    Labialised = 'ʷ' "labialised",
    /// Palatalised: `ʲ`.
    Palatalised = 'ʲ' "palatalised",
    /// With nasal release: `ⁿ`.
    NasalRelease = 'ⁿ' "with nasal release",
    /// With lateral release: `ˡ`.
    LateralRelease = 'ˡ' "with lateral release",
    /// With sibilant release: `ˢ`.
    SibilantRelease = 'ˢ' "with sibilant release",
    /// With dental fricative release: `ᶿ`.
    DentalRelease = 'ᶿ' "with dental fricative release",
    /// With velar fricative release: `ˣ`.
    VelarRelease = 'ˣ' "with velar fricative release",
    /// With mid central vowel release: `ᵊ`.
    SchwaRelease = 'ᵊ' "with mid central vowel release",
    /// Aspirated: `ʰ`.
    Aspirated = 'ʰ' "aspirated",
    /// With breathy release: `ʱ`.
    BreathyRelease = 'ʱ' "with breathy release",
    /// Ejective: `ʼ`.
    Ejective = 'ʼ' "ejective",
    /// Glottalised: `ˀ`.
    Glottalised = 'ˀ' "glottalised",
    /// Half long: `ˑ`.
    HalfLong = 'ˑ' "half long",
    /// Long: `ː`.
    Long = 'ː' "long",
    /// Followed by a downstep: `ꜜ`.
    Downstep = 'ꜜ' "followed by a downstep",
    /// Followed by an upstep: `ꜛ`.
    Upstep = 'ꜛ' "followed by an upstep",
    /// Prenasalised, before the letter: `ⁿ`.
    Prenasalised = 'ⁿ' "prenasalised",
    /// Preaspirated, before the letter: `ʰ`.
    Preaspirated = 'ʰ' "preaspirated",
    /// Preglottalised, before the letter: `ˀ`.
    Preglottalised = 'ˀ' "preglottalised",
    /// Pitch level 1, the lowest: `˩`.
    Pitch1 = '˩' "pitch level 1",
    /// Pitch level 2: `˨`.
    Pitch2 = '˨' "pitch level 2",
    /// Pitch level 3: `˧`.
    Pitch3 = '˧' "pitch level 3",
    /// Pitch level 4: `˦`.
    Pitch4 = '˦' "pitch level 4",
    /// Pitch level 5, the highest: `˥`.
    Pitch5 = '˥' "pitch level 5",
}

impl Diacritic {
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
