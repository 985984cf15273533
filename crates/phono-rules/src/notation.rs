//! The notations in which phones are read and written.

mod arpabet;
mod error;
mod espeak;
mod ipa;
mod lookalike;
mod misaki;
mod scanner;
mod token;
mod xsampa;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use error::excerpt;
pub use error::{ParseError, RenderError, UnknownNotation};
pub(crate) use ipa::{TIE, joins_unaided};

use crate::{Mark, Phone, Phoneme, Pronunciation, Segment, Stress};

/// The most accepted pronunciations of one word.
pub const MAX_ACCEPTED: usize = 256;

/// A way of writing phones as text.
///
/// Every notation reads the marks `X*` (distorted), `<unk>` and `err` (unrecognisable) and `spn`
/// (not assessed), and the [pauses](Segment::follows_pause) `sil` and `sp`, also as tags such as
/// `[SIL]`. In the IPA, *seal* is therefore `siːl` or `ˈsil`, unless it stands alone. `<DEL>` and
/// `<pad>` are no phone. Any other symbol either becomes part of a phone, is a stress mark or a
/// boundary, or is an error.
///
/// ```
/// use phono_rules::Notation;
///
/// let bike = Notation::Ipa.parse("/ˈbaɪk/")?;
/// assert_eq!(Notation::Arpabet.render(&bike)?, "B AY1 K");
/// assert_eq!(Notation::Xsampa.render(&bike)?, "b \"aI k");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Notation {
    /// ARPAbet in either case, as CMUdict (`AH0`), Kaldi (`AO0_I`) and TIMIT (`ax`, `dx`, `tcl`)
    /// write it, with the papers' `ee` and `a`. A TIMIT closure and its release are one phone.
    #[default]
    Arpabet,
    /// The IPA. Where spaces separate the segments, each token is one phone. Otherwise letters
    /// join across a tie bar, and in the usual affricates (`tʃ`) and diphthongs (`aɪ`).
    ///
    /// Text may also have one symbol a token: a diacritic joins the letter before it, and unless
    /// some token is a whole diphthong, `a ɪ` and the other closing diphthongs of English are one phone.
    Ipa,
    /// The IPA of espeak-ng and of the wav2vec2-espeak recognisers. Fused tokens such as `ɑːɹ` are
    /// split, and tone digits, `th` for `tʰ` and `<pad>` are understood.
    Espeak,
    /// X-SAMPA, segmented as the IPA is.
    Xsampa,
    /// The IPA of misaki, the Kokoro synthesiser's phonemiser, where a capital is an English
    /// diphthong: *day* is `dˈA`.
    Misaki,
}

/// Where a reader puts its segments, each with the bytes of the text that it came from.
#[derive(Default)]
struct Transcript {
    pronunciation: Pronunciation,
    spans: Option<Vec<Range<usize>>>,
    /// The index of each segment that a pause comes before.
    pauses: Vec<usize>,
}

impl Transcript {
    #[inline]
    fn push(&mut self, segment: Segment, span: Range<usize>) {
        self.pronunciation.push(segment);
        if let Some(spans) = &mut self.spans {
            spans.push(span);
        }
    }

    fn annotate(&mut self, annotation: token::Annotation, span: Range<usize>) {
        match annotation {
            token::Annotation::Blank => {}
            token::Annotation::Pause if self.pronunciation.is_empty() => {}
            token::Annotation::Pause => self.pauses.push(self.pronunciation.len()),
            token::Annotation::Mark(segment) => self.push(segment, span),
        }
    }

    /// Puts `segment` in place of the last one, which now reaches to byte `end`.
    fn replace_last(&mut self, segment: Segment, end: usize) {
        if let Some(last) = self.pronunciation.segments_mut().last_mut() {
            *last = segment;
        }
        if let Some(span) = self.spans.as_mut().and_then(|spans| spans.last_mut()) {
            span.end = end;
        }
    }
}

impl Notation {
    /// Every notation.
    pub const ALL: [Self; 5] = [
        Self::Arpabet,
        Self::Ipa,
        Self::Espeak,
        Self::Xsampa,
        Self::Misaki,
    ];

    /// The name that `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Arpabet => "arpabet",
            Self::Ipa => "ipa",
            Self::Espeak => "espeak",
            Self::Xsampa => "xsampa",
            Self::Misaki => "misaki",
        }
    }

    /// Reads one pronunciation. Empty text means that nothing was heard.
    ///
    /// # Errors
    /// At the first symbol that cannot be read, with its position and any notation that fits.
    #[inline]
    pub fn parse(self, text: &str) -> Result<Pronunciation, ParseError> {
        self.parse_part(text, 0..text.len())
    }

    /// Reads one pronunciation, and gives the bytes of `text` that each segment came from. Pauses
    /// and fused tokens shift the indices, so this is how to find a segment's token and its times.
    ///
    /// ```
    /// let (heard, spans) = phono_rules::Notation::Arpabet.parse_with_spans("sil tcl t uw")?;
    /// assert_eq!((heard.len(), spans), (2, vec![4..9, 10..12]));
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn parse_with_spans(
        self,
        text: &str,
    ) -> Result<(Pronunciation, Vec<Range<usize>>), ParseError> {
        let mut transcript = Transcript {
            spans: Some(Vec::new()),
            ..Transcript::default()
        };
        self.read(text, &mut transcript)
            .map_err(|fault| fault.explain(self, text, 0..text.len()))?;
        Ok((
            transcript.pronunciation,
            transcript.spans.unwrap_or_default(),
        ))
    }

    /// Reads a word's accepted pronunciations, separated by `|`, or in IPA by commas as in
    /// `/tuː/, /tə/` and `/tuː, tə/`. A dictionary's optional sounds, as in `ˈwɔːtə(r)`, give a pronunciation with
    /// them and one without.
    ///
    /// ```
    /// let accepted = phono_rules::Notation::Arpabet.parse_accepted("IY1 DH ER0 | AY1 DH ER0")?;
    /// assert_eq!(accepted.len(), 2);
    /// # Ok::<(), phono_rules::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// As [`parse`](Self::parse), if one of several is empty, or past [`MAX_ACCEPTED`].
    pub fn parse_accepted(self, text: &str) -> Result<Vec<Pronunciation>, ParseError> {
        let mut accepted = Vec::with_capacity(1);
        self.parse_accepted_into(text, &mut accepted)?;
        Ok(accepted)
    }

    /// [`parse_accepted`](Self::parse_accepted) into a reused vector, which is cleared first.
    ///
    /// # Errors
    /// As [`parse_accepted`](Self::parse_accepted).
    pub fn parse_accepted_into(
        self,
        text: &str,
        accepted: &mut Vec<Pronunciation>,
    ) -> Result<(), ParseError> {
        accepted.clear();
        let bytes = text.as_bytes();
        let is_enclosed = self == Self::Ipa && text.trim_start().starts_with(['/', '[']);
        let bars = (0..bytes.len()).filter(|&at| match bytes[at] {
            // X-SAMPA spells its clicks `|\`.
            b'|' => bytes.get(at + 1) != Some(&b'\\'),
            b',' if is_enclosed && bytes.get(at + 1) == Some(&b' ') => true,
            b',' => self == Self::Ipa && matches!(bytes[..at], [.., b'/' | b']']),
            _ => false,
        });
        let mut start = 0;
        for end in bars.chain([text.len()]) {
            if self == Self::Ipa && text[start..end].contains('(') {
                self.push_optional_forms(text, start..end, accepted)?;
            } else {
                accepted.push(self.parse_part(text, start..end)?);
            }
            if end - start < text.len() && accepted.last().is_some_and(|last| last.is_empty()) {
                return Err(ParseError::EmptyAlternative {
                    number: accepted.len(),
                });
            }
            if accepted.len() > MAX_ACCEPTED {
                return Err(ParseError::TooManyAlternatives);
            }
            start = end + 1;
        }
        Ok(())
    }

    /// Reads exactly one phone. Its letters need no tie bar.
    ///
    /// # Errors
    /// As [`parse`](Self::parse), or if `text` is not one phone without a mark.
    pub fn parse_phone(self, text: &str) -> Result<Phone, ParseError> {
        let read = self.parse(text)?;
        let one_token = !text.trim().contains(char::is_whitespace);
        let phone = match *read {
            _ if read.iter().any(|segment| segment.mark().is_some()) => None,
            [segment] => segment.phone(),
            _ if one_token => ipa::as_one_segment(read.phones()),
            _ => None,
        };
        phone.ok_or_else(|| ParseError::NotOnePhone {
            text: error::excerpt(text),
        })
    }

    /// Writes a pronunciation with a space between segments.
    ///
    /// ARPAbet is a broad notation, so it writes each phone's [broad](Phone::broad) form. The other
    /// notations write `AH0` and `ER0` as `ə` and `ɚ`, and put a stress mark on its vowel. Two vowels
    /// that would be read as a diphthong have a syllable break between them: `d ɹ ˈɔ .ɪ ŋ`.
    ///
    /// # Errors
    /// If the notation has no symbol for a phone, as ARPAbet has none for `x`.
    pub fn render(self, pronunciation: &[Segment]) -> Result<String, RenderError> {
        let mut text = String::with_capacity(4 * pronunciation.len());
        for (index, &segment) in pronunciation.iter().enumerate() {
            text += if index > 0 { " " } else { "" };
            if let Some(phone) = segment.phone() {
                let before = pronunciation[..index].last().and_then(|own| own.phone());
                if self != Self::Arpabet
                    && !segment.stress().is_stressed()
                    && before.is_some_and(|before| ipa::is_spelled_diphthong(before, phone))
                {
                    text.push('.');
                }
                let spelled = self.spell(phone, segment.stress(), &mut text);
                spelled.ok_or(RenderError {
                    phone,
                    index,
                    notation: self,
                })?;
            }
            text += segment.mark().map_or("", Mark::symbol);
        }
        Ok(text)
    }

    fn spell(self, phone: Phone, stress: Stress, text: &mut String) -> Option<()> {
        if self == Self::Arpabet {
            let phone = phone.broad();
            text.extend(phone.arpabet()?.chars().map(|own| own.to_ascii_uppercase()));
            if stress != Stress::Unmarked && phone.is_syllabic() {
                *text += stress.digit();
            }
            return Some(());
        }
        let (phone, mark) = match (phone.phoneme(), stress) {
            (Some(Phoneme::Ah), Stress::Unstressed) => (Phoneme::Ax.phone(), None),
            (Some(Phoneme::Er), Stress::Unstressed) => (Phone::AXR, None),
            (_, Stress::Primary) => (phone, Some('ˈ')),
            (_, Stress::Secondary) => (phone, Some('ˌ')),
            _ => (phone, None),
        };
        if self == Self::Xsampa {
            *text += &xsampa::spell(mark.into_iter().chain(phone.symbols()))?;
        } else {
            text.extend(mark);
            *text += &phone.to_string();
        }
        Some(())
    }

    #[inline]
    fn parse_part(self, text: &str, part: Range<usize>) -> Result<Pronunciation, ParseError> {
        let mut transcript = Transcript::default();
        match self.read(&text[part.clone()], &mut transcript) {
            Ok(()) => Ok(transcript.pronunciation),
            Err(fault) => Err(fault.explain(self, text, part)),
        }
    }

    #[inline]
    fn read(self, text: &str, transcript: &mut Transcript) -> Result<(), error::Fault> {
        match self {
            Self::Arpabet => arpabet::read(text, transcript),
            _ => ipa::read(self, text, transcript),
        }?;
        for &at in &transcript.pauses {
            if let Some(segment) = transcript.pronunciation.segments_mut().get_mut(at) {
                *segment = segment.after_pause();
            }
        }
        Ok(())
    }

    /// Adds a pronunciation for each choice of the sounds in parentheses, the fullest first.
    fn push_optional_forms(
        self,
        text: &str,
        part: Range<usize>,
        accepted: &mut Vec<Pronunciation>,
    ) -> Result<(), ParseError> {
        let full = self.parse_part(text, part.clone())?;
        let text = &text[part];
        let (_, spans) = self.parse_with_spans(text)?;
        let mut forms = vec![Vec::from_iter(0..full.len())];
        for (open, _) in text.match_indices('(') {
            let close = text[open..].find(')').map_or(open, |length| open + length);
            let optional = |index: usize| (open..close).contains(&spans[index].start);
            let shorter: Vec<Vec<usize>> = forms
                .iter()
                .map(|form| {
                    form.iter()
                        .copied()
                        .filter(|&index| !optional(index))
                        .collect()
                })
                .filter(|form: &Vec<usize>| !form.is_empty() && !forms.contains(form))
                .collect();
            forms.extend(shorter);
            if forms.len() > MAX_ACCEPTED || open > 4 * crate::MAX_PHONES {
                return Err(ParseError::TooManyAlternatives);
            }
        }
        accepted.extend(
            forms
                .iter()
                .map(|form| form.iter().map(|&index| full[index]).collect()),
        );
        Ok(())
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Notation {
    type Err = UnknownNotation;

    fn from_str(name: &str) -> Result<Self, UnknownNotation> {
        let plain = name.trim().to_lowercase().replace('-', "");
        let known = Self::ALL
            .into_iter()
            .find(|notation| notation.name() == plain);
        known.ok_or_else(|| UnknownNotation(name.to_owned()))
    }
}
