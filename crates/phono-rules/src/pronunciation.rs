//! A string of phones with stress and annotators' marks.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Diacritic, Notation, ParseError, Phone, Phoneme};

/// The stress of a syllable, kept on its vowel.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Stress {
    /// The transcription does not say, or the segment is a consonant.
    #[default]
    Unmarked,
    /// ARPAbet's `0`, or no mark in IPA that marks stress elsewhere.
    Unstressed,
    /// ARPAbet's `2`, IPA's `ˌ`.
    Secondary,
    /// ARPAbet's `1`, IPA's `ˈ`.
    Primary,
}

impl Stress {
    /// Whether the stress is primary or secondary.
    #[inline]
    pub const fn is_stressed(self) -> bool {
        matches!(self, Self::Primary | Self::Secondary)
    }
}

/// What an annotator or a recogniser says about a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// `R*`: the phone was recognisable, but heavily accented.
    Distorted,
    /// `<unk>` or `err`: a wrong sound that was not identified.
    Unrecognisable,
    /// `spn`: noise or speech that nobody assessed.
    Noise,
}

/// One place in a pronunciation: a phone with its stress and mark, or a mark alone.
///
/// It also knows whether it [follows a pause](Self::follows_pause), which plays no part in equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment {
    phone: Option<Phone>,
    mark: Option<Mark>,
    stress: Stress,
    pause: Pause,
}

/// Whether a pause comes before a segment. The same sounds are the same, however they are timed.
#[derive(Clone, Copy, Debug, Eq)]
struct Pause(bool);

impl PartialEq for Pause {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Pause {
    #[inline]
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Pause {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Pause {
    #[inline]
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Segment {
    /// A wrong sound that was not identified.
    pub const UNRECOGNISABLE: Self = Self::marked(Mark::Unrecognisable);

    /// A stretch that nobody assessed.
    pub const NOISE: Self = Self::marked(Mark::Noise);

    /// A phone without stress or mark.
    #[inline]
    pub const fn new(phone: Phone) -> Self {
        Self {
            phone: Some(phone),
            mark: None,
            stress: Stress::Unmarked,
            pause: Pause(false),
        }
    }

    /// A heavily accented `phone`.
    #[inline]
    pub const fn distorted(phone: Phone) -> Self {
        Self {
            mark: Some(Mark::Distorted),
            ..Self::new(phone)
        }
    }

    const fn marked(mark: Mark) -> Self {
        Self {
            phone: None,
            mark: Some(mark),
            stress: Stress::Unmarked,
            pause: Pause(false),
        }
    }

    /// The segment with `stress`. One without a phone stays as it is.
    #[inline]
    pub const fn with_stress(self, stress: Stress) -> Self {
        if self.phone.is_some() {
            Self { stress, ..self }
        } else {
            self
        }
    }

    /// The segment with a pause before it.
    pub const fn after_pause(self) -> Self {
        Self {
            pause: Pause(true),
            ..self
        }
    }

    /// Whether a pause, such as `sil`, parts it from the segment before. Words seldom have one
    /// inside, so it counts when [phones are given to words](crate::Comparer::find_words).
    #[inline]
    pub const fn follows_pause(self) -> bool {
        self.pause.0
    }

    /// The phone, unless the segment is unrecognisable or noise.
    #[inline]
    pub const fn phone(self) -> Option<Phone> {
        self.phone
    }

    /// The annotator's mark, if there is one.
    #[inline]
    pub const fn mark(self) -> Option<Mark> {
        self.mark
    }

    /// The stress.
    #[inline]
    pub const fn stress(self) -> Stress {
        self.stress
    }

    /// The [nearest English phonemes](Phone::nearest_english) as CMUdict would write them: `ah` for
    /// schwa, and `ah` before a syllabic consonant. A segment without a phone has none.
    #[inline]
    pub fn phonemes(self) -> impl Iterator<Item = Phoneme> {
        let own = self.phone.map(Phone::nearest_english);
        let is_syllabic = own.is_some_and(|own| !own.is_vowel())
            && self
                .phone
                .is_some_and(|phone| phone.has(Diacritic::Syllabic));
        let own = own.map(|own| if own == Phoneme::Ax { Phoneme::Ah } else { own });
        is_syllabic.then_some(Phoneme::Ah).into_iter().chain(own)
    }

    /// Whether the two are equal apart from stress.
    #[inline]
    pub fn sounds_like(self, other: Self) -> bool {
        self.phone == other.phone && self.mark == other.mark
    }
}

impl From<Phone> for Segment {
    #[inline]
    fn from(phone: Phone) -> Self {
        Self::new(phone)
    }
}

/// Prints the phone's [label](Phone::label), its stress as an ARPAbet digit, and its mark.
impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.phone.map(Phone::label_text).unwrap_or_default();
        match (self.stress.digit(), self.mark.map_or("", Mark::symbol)) {
            ("", "") => f.pad(&label),
            (digit, mark) => f.pad(&[&label, digit, mark].concat()),
        }
    }
}

impl Stress {
    pub(crate) const fn digit(self) -> &'static str {
        match self {
            Self::Unmarked => "",
            Self::Unstressed => "0",
            Self::Primary => "1",
            Self::Secondary => "2",
        }
    }

    pub(crate) const fn from_digit(digit: u8) -> Option<Self> {
        match digit {
            b'0' => Some(Self::Unstressed),
            b'1' => Some(Self::Primary),
            b'2' => Some(Self::Secondary),
            _ => None,
        }
    }
}

impl Mark {
    pub(crate) const fn symbol(self) -> &'static str {
        match self {
            Self::Distorted => "*",
            Self::Unrecognisable => "<unk>",
            Self::Noise => "spn",
        }
    }
}

impl FromStr for Segment {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Ok(&[segment]) = Notation::Arpabet.parse(text).as_deref() {
            return Ok(segment);
        }
        let unmarked = text.strip_suffix('*').unwrap_or(text);
        let stress = unmarked.bytes().next_back().and_then(Stress::from_digit);
        let phone = Phone::from_label(&unmarked[..unmarked.len() - usize::from(stress.is_some())])?;
        let segment = if unmarked == text {
            Self::new(phone)
        } else {
            Self::distorted(phone)
        };
        Ok(segment.with_stress(stress.unwrap_or_default()))
    }
}

/// The segments of a word or an utterance. A pause is not one of them, but
/// [marks](Segment::follows_pause) the next.
///
/// [`Notation`] reads and writes pronunciations. `Display`, `FromStr` and serde use a form that
/// loses no phone: lower-case ARPAbet, with IPA for the phones that ARPAbet lacks. Serde keeps the pauses too.
///
/// ```
/// use phono_rules::{Mark, Pronunciation, Stress};
///
/// let heard: Pronunciation = "sil R* AY1 S".parse()?;
/// assert_eq!(heard.len(), 3);
/// assert_eq!(heard[0].mark(), Some(Mark::Distorted));
/// assert_eq!(heard[1].stress(), Stress::Primary);
/// assert_eq!(heard.to_string(), "r* ay1 s");
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pronunciation(SmallVec<Segment, 8>);

impl Pronunciation {
    /// A pronunciation without segments: nothing was heard.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The segments. A pronunciation also dereferences to them.
    #[inline]
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    /// Adds a segment at the end.
    #[inline]
    pub fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    /// The phones, leaving out segments that have none.
    pub fn phones(&self) -> impl Iterator<Item = Phone> {
        self.iter().filter_map(|segment| segment.phone)
    }

    /// The same phones and marks without stress.
    pub fn without_stress(&self) -> Self {
        self.iter()
            .map(|segment| segment.with_stress(Stress::Unmarked))
            .collect()
    }

    /// The same, with a pause wherever `seconds`, one range for each segment, leave 0.15 s or more.
    #[must_use]
    pub fn with_pauses(mut self, seconds: &[Range<f64>]) -> Self {
        for (segment, pair) in self.0.iter_mut().skip(1).zip(seconds.windows(2)) {
            segment.pause.0 |= pair[1].start - pair[0].end >= 0.15;
        }
        self
    }

    /// Whether it is nothing but `spn`, so that the word cannot be assessed.
    pub fn is_noise(&self) -> bool {
        !self.is_empty() && self.iter().all(|&segment| segment == Segment::NOISE)
    }

    #[inline]
    pub(crate) fn segments_mut(&mut self) -> &mut [Segment] {
        &mut self.0
    }
}

impl Clone for Pronunciation {
    #[inline]
    fn clone(&self) -> Self {
        self.segments().into()
    }
}

impl Deref for Pronunciation {
    type Target = [Segment];

    #[inline]
    fn deref(&self) -> &[Segment] {
        &self.0
    }
}

impl From<&[Segment]> for Pronunciation {
    #[inline]
    fn from(segments: &[Segment]) -> Self {
        Self(SmallVec::from(segments))
    }
}

impl<S: Into<Segment>> FromIterator<S> for Pronunciation {
    fn from_iter<I: IntoIterator<Item = S>>(segments: I) -> Self {
        Self(segments.into_iter().map(Into::into).collect())
    }
}

impl From<Phoneme> for Segment {
    #[inline]
    fn from(phoneme: Phoneme) -> Self {
        Self::new(phoneme.phone())
    }
}

impl fmt::Display for Pronunciation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels: Vec<String> = self.iter().map(Segment::to_string).collect();
        f.pad(&labels.join(" "))
    }
}

impl FromStr for Pronunciation {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Notation::Arpabet.parse(text).or_else(|error| {
            let (mut read, mut pause) = (Self::new(), Pause(false));
            for token in text.split_whitespace() {
                let before = std::mem::replace(&mut pause, Pause(token == "sil"));
                if !pause.0 {
                    let segment = token.parse().map_err(|_| error.clone())?;
                    read.push(Segment {
                        pause: before,
                        ..segment
                    });
                }
            }
            Ok(read)
        })
    }
}

crate::serde_text::serde_as_text!(Segment);

impl Serialize for Pronunciation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stretches = self.chunk_by(|_, next| !next.follows_pause());
        let texts = Vec::from_iter(stretches.map(|own| Self::from(own).to_string()));
        serializer.serialize_str(&texts.join(" sil "))
    }
}

impl<'de> Deserialize<'de> for Pronunciation {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl AsRef<[Segment]> for Pronunciation {
    #[inline]
    fn as_ref(&self) -> &[Segment] {
        self
    }
}
