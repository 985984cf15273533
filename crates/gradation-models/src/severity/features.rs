//! What a word and an error have in common with others.
//!
//! A *term* is a key, such as "a final voiced stop", with a scale. Each key has a weight for each of
//! four *channels*, and the log burden of an error is the sum of scale × weight × channel over its
//! terms. General keys have large scales, so the ridge lets them move first, and a specific key
//! learns only what is left. Keys are part of the stored format.

use std::sync::LazyLock;

use phono_rules::{PhoneClass, Phoneme, Rule, RuleKind, Segment, Stress};
use smallvec::SmallVec;

/// A constant; how wrong the sound is; whether it is a substitution; whether it is a deletion.
pub(crate) type Channels = [f32; 4];

/// A word's own terms use the first channel only.
pub(crate) const WORD_CHANNELS: Channels = [1.0, 0.0, 0.0, 0.0];

/// An error, in the terms that its burden depends on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Description {
    pub rule: Rule,
    /// Its canonical index.
    pub at: usize,
    /// Whether it is a misplaced stress, which has nothing in common with errors of its vowel.
    pub is_stress: bool,
    /// Whether an insertion has the most general term of the other errors, besides its own.
    pub shares_kind: bool,
    /// 0 for an accented phone, and 1 for an unspecified wrong one.
    pub wrongness: f32,
    /// The share of its burden that counts.
    pub share: f64,
    /// The perceptual distance of the change.
    pub distance: f64,
}

impl Description {
    #[inline]
    pub fn channels(&self) -> Channels {
        let is = |kind| f32::from(self.rule.kind() == kind);
        [
            1.0,
            self.wrongness,
            is(RuleKind::Substitution),
            is(RuleKind::Deletion),
        ]
    }
}

/// A kind of evidence that the default predictor shares between errors.
///
/// [`GraderParams::without`](crate::GraderParams::without) leaves one out, to measure what it adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ingredient {
    /// Which word it is, and which of its phones.
    Word,
    /// The full rule, and each of the neighbouring phones.
    Rule,
    /// The target phone, and what was said for it.
    Phone,
    /// The classes of those phones.
    Class,
    /// The place in the word, and the word's length.
    Position,
}

impl Ingredient {
    /// Every ingredient, from the most specific.
    pub const ALL: [Self; 5] = [
        Self::Word,
        Self::Rule,
        Self::Phone,
        Self::Class,
        Self::Position,
    ];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Template {
    Clean = 0,
    CleanLength = 1,
    CleanWord = 2,
    CleanPhone = 3,
    Word = 4,
    Kind = 5,
    Vowel = 6,
    Length = 7,
    Syllables = 8,
    Class = 9,
    VowelPlace = 10,
    ClassCluster = 11,
    Syllable = 12,
    LengthClass = 13,
    Phone = 14,
    PhonePlace = 15,
    WordIndex = 16,
    Left = 17,
    Right = 18,
    Pair = 19,
    ClassPair = 20,
    Rule = 21,
    PairPlace = 22,
    ClassRule = 23,
    Stress = 24,
}

impl Template {
    pub const fn uses(self, ingredient: Ingredient) -> bool {
        use Template::*;
        match ingredient {
            Ingredient::Word => matches!(self, CleanWord | Word | WordIndex),
            Ingredient::Rule => matches!(self, Left | Right | Rule),
            Ingredient::Phone => matches!(self, CleanPhone | Phone | PhonePlace | Pair | PairPlace),
            Ingredient::Class => {
                matches!(
                    self,
                    Vowel | Class | VowelPlace | ClassCluster | ClassPair | ClassRule
                )
            }
            Ingredient::Position => matches!(
                self,
                CleanLength
                    | Length
                    | Syllables
                    | VowelPlace
                    | ClassCluster
                    | Syllable
                    | LengthClass
                    | PhonePlace
                    | PairPlace
            ),
        }
    }

    const GENERAL: [Self; 3] = [Self::Clean, Self::Kind, Self::Stress];

    /// Whether it is one of the few that say nothing of the word or the phones.
    pub fn is_general(self) -> bool {
        Self::GENERAL.contains(&self)
    }

    /// Whether `key` is of a [general](Self::is_general) template.
    pub fn is_general_key(key: u64) -> bool {
        Self::GENERAL.iter().any(|&own| own as u64 == key & 31)
    }

    /// Whether the key's count is reported as [`Evidence`](crate::Evidence).
    pub const fn is_evidence(self) -> bool {
        matches!(self, Self::Rule | Self::Pair | Self::Phone | Self::Class)
    }

    /// Keys stay below 2⁵³, so that tools that hold JSON numbers as doubles do not change them.
    #[inline]
    pub const fn key(self, insertion: bool, value: u64) -> u64 {
        (value << 1 | insertion as u64) << 5 | self as u64
    }
}

/// The codes that are no phoneme's index.
const EDGE: u64 = 40;
const NOTHING: u64 = 41;
const UNKNOWN: u64 = 42;
const ACCENTED: u64 = 43;

/// The code that is no class's number. All fit in four bits.
const NO_CLASS: u64 = 15;

static CLASSES: LazyLock<[PhoneClass; Phoneme::COUNT]> =
    LazyLock::new(|| Phoneme::ALL.map(|phoneme| phoneme.phone().class()));

/// A longer word is treated as this long.
const LONGEST: usize = 16;

/// A canonical pronunciation as English phonemes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    phonemes: SmallVec<Phoneme, 16>,
    /// A 32-bit FNV-1a hash of them, blind to the difference between `ah` and `ax`.
    word: u32,
    /// Where its first three vowels are.
    vowels: [u16; 3],
}

impl Shape {
    #[inline]
    pub fn of(canonical: &[Segment]) -> Self {
        let mut shape = Self {
            phonemes: SmallVec::new(),
            word: 0x811c_9dc5,
            vowels: [u16::MAX; 3],
        };
        let mut vowels = 0;
        for (at, segment) in (0..).zip(canonical) {
            let phoneme = segment
                .phone()
                .map_or(Phoneme::Ax, |phone| phone.nearest_english());
            let named = if phoneme == Phoneme::Ax {
                Phoneme::Ah
            } else {
                phoneme
            };
            shape.word = (shape.word ^ named.index() as u32).wrapping_mul(0x0100_0193);
            if let Some(place) = shape.vowels.get_mut(vowels) {
                *place = if phoneme.is_vowel() { at } else { u16::MAX };
            }
            vowels += usize::from(phoneme.is_vowel());
            let schwa = phoneme == Phoneme::Ah && segment.stress() == Stress::Unstressed;
            shape
                .phonemes
                .push(if schwa { Phoneme::Ax } else { phoneme });
        }
        shape
    }

    /// The shape of any word, for a model that has only general terms.
    pub fn general() -> Self {
        Self {
            phonemes: SmallVec::new(),
            word: 0,
            vowels: [u16::MAX; 3],
        }
    }

    /// About 0 for a word of three phones.
    fn length(&self) -> f32 {
        2.0 * ((self.phonemes.len().min(LONGEST) as f32).ln() - 1.1)
    }

    /// The terms of the word itself: what listeners hold against it when the transcription shows nothing.
    #[inline]
    pub fn word_terms(&self, mut term: impl FnMut(Template, u64, f32)) {
        let mut add = inlined(
            #[inline(always)]
            |template: Template, value: u64, scale: f32| {
                term(template, template.key(false, value), scale)
            },
        );
        add(Template::Clean, 0, 5.0);
        if self.phonemes.is_empty() {
            return;
        }
        add(Template::CleanLength, 0, self.length());
        add(Template::CleanWord, self.word.into(), 1.0);
        add(Template::Word, self.word.into(), 1.0);
        for phoneme in self.phonemes.iter().take(LONGEST) {
            add(Template::CleanPhone, phoneme.index() as u64, 0.5);
        }
    }

    /// The terms of an error in this word.
    #[inline]
    pub fn error_terms(&self, error: &Description, mut term: impl FnMut(Template, u64, f32)) {
        const KIND_SCALE: f32 = 3.0;
        let (rule, at) = (error.rule, error.at);
        let insertion = rule.target().is_none();
        if error.is_stress || insertion && error.shares_kind {
            term(Template::Kind, Template::Kind.key(false, 0), KIND_SCALE);
        }
        if error.is_stress {
            return term(Template::Stress, Template::Stress.key(false, 0), KIND_SCALE);
        }
        term(Template::Kind, Template::Kind.key(insertion, 0), KIND_SCALE);
        if self.phonemes.is_empty() {
            return;
        }
        let said = rule.outcome().phone().map(|phone| phone.nearest_english());
        let own = if insertion {
            said
        } else {
            self.phonemes.get(at).copied()
        };
        let (left, right) = (
            self.phonemes.get(at.wrapping_sub(1)),
            self.phonemes.get(at + usize::from(!insertion)),
        );

        let code =
            |phoneme: Option<&Phoneme>| phoneme.map_or(EDGE, |phoneme| phoneme.index() as u64);
        let classes = &*CLASSES;
        let class = |phoneme: Option<Phoneme>| {
            phoneme.map_or(NO_CLASS, |phoneme| classes[phoneme.index()] as u64)
        };
        let vowel =
            |phoneme: Option<&Phoneme>| phoneme.map_or(2, |phoneme| u64::from(phoneme.is_vowel()));
        let vowels_before = |at: usize| {
            self.vowels
                .iter()
                .filter(|&&place| usize::from(place) < at)
                .count()
        };
        let outcome = match rule.kind() {
            RuleKind::Deletion => NOTHING,
            RuleKind::Distortion => ACCENTED,
            _ => said.map_or(UNKNOWN, |said| said.index() as u64),
        };
        let (phone, own_class, own_vowel) = (code(own.as_ref()), class(own), vowel(own.as_ref()));
        let place = u64::from(left.is_none()) | u64::from(right.is_none()) << 1;
        let pair = pack([phone, outcome]);

        let mut add = inlined(
            #[inline(always)]
            |template: Template, value: u64, scale: f32| {
                term(template, template.key(insertion, value), scale)
            },
        );
        add(Template::Vowel, own_vowel, 1.5);
        add(Template::Length, 0, self.length());
        add(
            Template::Syllables,
            0,
            vowels_before(self.phonemes.len()) as f32 - 1.2,
        );
        add(Template::Class, own_class, 0.7);
        add(Template::VowelPlace, pack([own_vowel, place]), 0.7);
        add(
            Template::ClassCluster,
            pack([own_class, 3 * vowel(left) + vowel(right)]),
            0.7,
        );
        add(Template::Syllable, vowels_before(at) as u64, 0.7);
        add(
            Template::LengthClass,
            self.phonemes.len().min(7) as u64,
            0.7,
        );
        add(
            Template::ClassRule,
            own_class << 8 | class(left.copied()) << 4 | class(right.copied()),
            0.5,
        );
        add(Template::Phone, phone, 0.7);
        add(Template::PhonePlace, pack([phone, place]), 0.7);
        add(Template::Word, self.word.into(), 1.0);
        add(
            Template::WordIndex,
            pack([self.word.into(), at.min(63) as u64]),
            0.7,
        );
        add(Template::Left, pack([phone, code(left)]), 0.5);
        add(Template::Right, pack([phone, code(right)]), 0.5);
        add(Template::Rule, pack([pair, code(left), code(right)]), 0.5);
        add(
            Template::Pair,
            pair,
            if rule.kind() == RuleKind::Substitution {
                1.0
            } else {
                0.3
            },
        );
        if rule.kind() == RuleKind::Substitution {
            add(Template::ClassPair, pack([own_class, class(said)]), 1.0);
            add(Template::PairPlace, pack([pair, place]), 0.7);
        }
    }
}

/// A closure can take an attribute only as an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

/// Every field but the first is below 64.
#[inline]
fn pack<const N: usize>(fields: [u64; N]) -> u64 {
    fields
        .into_iter()
        .fold(0, |packed, field| packed << 6 | field)
}
