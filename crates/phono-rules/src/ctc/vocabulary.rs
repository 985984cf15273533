//! What each column of a recogniser's output stands for.

use std::sync::Arc;

use super::CtcError;
use super::spelled::{Spelled, spelled};
use crate::notation::excerpt;
use crate::{Notation, Outcome, ParseError, Phone, Phoneme, Segment};

/// The sound of the blank, and of every other token that is no phone.
pub(super) const BLANK: usize = 0;

/// A recogniser's tokens, in the order of its columns. Clones share their data.
///
/// - The blank may be anywhere. It, word delimiters, pauses, noise, lone stress or length marks and
///   tags such as `<s>` are all *no phone*.
/// - Tokens with the same [broad](Phone::broad) phone are one sound, such as `i` and `iː`, or `AH0`
///   and `AH1`. So posteriors say nothing about stress.
/// - A fused token such as espeak's `ɑːɹ` stands for its phones in turn.
/// - Where the IPA is written one letter a token, `a` and then `ɪ` are the diphthong, and `t` and then
///   `ʃ` the affricate, unless a word delimiter parts them. TIMIT's closure and its release are one stop.
/// - `<unk>` is a sound that the recogniser cannot name.
///
/// ```
/// use phono_rules::{Notation, Vocabulary};
///
/// let vocabulary = Vocabulary::new(["i", "iː", "ɪɹ", "|", "<pad>"], Notation::Espeak)?;
/// assert_eq!((vocabulary.tokens(), vocabulary.phones().count()), (5, 3));
/// # Ok::<(), phono_rules::CtcError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary(pub(super) Arc<Tokens>);

#[derive(Debug, PartialEq)]
pub(super) struct Tokens {
    /// The distinct sounds, the blank first.
    pub sounds: Vec<Outcome>,
    /// The phoneme that each sound is nearest to.
    pub phonemes: Vec<Option<Phoneme>>,
    /// The first sound of each token, and then the sound of each of `spelled`.
    pub heads: Vec<usize>,
    /// Each fused token, with its last sound.
    pub tails: Vec<(usize, usize)>,
    pub spelled: Vec<Spelled>,
    /// The tokens that are no phone and no word delimiter.
    pub blanks: Vec<usize>,
}

impl Vocabulary {
    /// The most tokens.
    pub const MAX_TOKENS: usize = 4096;

    /// Reads the tokens.
    ///
    /// # Errors
    /// For a token that has letters and is no phone in `notation`, if no token is a blank or none a
    /// phone, or past [`Self::MAX_TOKENS`].
    pub fn new(
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
        notation: Notation,
    ) -> Result<Self, CtcError> {
        let tokens = Vec::from_iter(tokens);
        CtcError::limit("tokens", tokens.len(), Self::MAX_TOKENS)?;
        let mut sounds = vec![Outcome::Nothing];
        let mut number = |sound: Outcome| {
            sounds
                .iter()
                .position(|&own| own == sound)
                .unwrap_or_else(|| {
                    sounds.push(sound);
                    sounds.len() - 1
                })
        };
        let (mut heads, mut tails, mut blanks) = (Vec::new(), Vec::new(), Vec::new());
        for (index, token) in tokens.iter().map(AsRef::as_ref).enumerate() {
            let said = read(token, notation).map_err(|cause| CtcError::Token {
                index,
                token: excerpt(token),
                notation,
                cause,
            })?;
            heads.push(said.first().map_or(BLANK, |&first| number(first)));
            if said.is_empty() && !["|", " ", "▁"].contains(&token) {
                blanks.push(index);
            }
            if let [first, .., last] = said[..]
                && first != last
            {
                tails.push((index, number(last)));
            }
        }
        let phones = tokens
            .iter()
            .map(|token| notation.parse_phone(token.as_ref()).ok());
        let spelled = spelled(&Vec::from_iter(phones), notation != Notation::Arpabet);
        heads.extend(spelled.iter().map(|own| number(own.phone.into())));
        let phonemes = Vec::from_iter(sounds.iter().map(|own| own.phone().map(phoneme)));
        if phonemes.iter().all(Option::is_none) {
            return Err(CtcError::NoPhones);
        }
        if !heads.contains(&BLANK) {
            return Err(CtcError::NoBlank);
        }
        Ok(Self(Arc::new(Tokens {
            sounds,
            phonemes,
            heads,
            tails,
            spelled,
            blanks,
        })))
    }

    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.0.heads.len() - self.0.spelled.len()
    }

    /// The distinct phones that the recogniser can report.
    pub fn phones(&self) -> impl Iterator<Item = Phone> {
        self.0.sounds.iter().filter_map(|sound| sound.phone())
    }
}

/// The phoneme by which a phone is looked for among the frames. Many recognisers have no schwa.
pub(super) fn phoneme(phone: Phone) -> Phoneme {
    match phone.nearest_english() {
        Phoneme::Ax => Phoneme::Ah,
        other => other,
    }
}

fn read(token: &str, notation: Notation) -> Result<Vec<Outcome>, ParseError> {
    // SentencePiece marks the first token of a word.
    let token = token.trim().trim_start_matches('▁');
    let sound = |&segment: &Segment| match segment.phone() {
        Some(phone) => Some(phone.broad().into()),
        None => Outcome::of(segment),
    };
    let is_tag = matches!(token.as_bytes(), [b'<', .., b'>'] | [b'[', .., b']']);
    // In the IPA, square brackets would enclose phones.
    let notation = if is_tag { Notation::Arpabet } else { notation };
    match notation.parse(token) {
        Ok(said) => Ok(said.iter().filter_map(sound).collect()),
        Err(_) if is_tag || !token.chars().any(is_letter) => Ok(Vec::new()),
        Err(cause) => Err(cause),
    }
}

/// Unicode counts the marks of stress, length and aspiration as letters.
fn is_letter(symbol: char) -> bool {
    symbol.is_alphabetic() && !('\u{2B0}'..='\u{36F}').contains(&symbol)
}
