//! The lines of a dictionary's text.

use std::borrow::Cow;

use super::EntryError;
use crate::notation::excerpt;
use crate::{Notation, Pronunciation};

/// A line with a word on it.
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// As it is written, without a variant's number.
    pub word: &'a str,
    pub phones: &'a str,
}

impl Line<'_> {
    /// Puts the line's pronunciations in `accepted`. A pause is an empty one.
    pub fn read(
        &self,
        notation: Notation,
        accepted: &mut Vec<Pronunciation>,
    ) -> Result<(), EntryError> {
        if self.phones.is_empty() {
            return Err(EntryError::NoPronunciation(excerpt(self.word)));
        }
        let phones = match notation {
            Notation::Ipa | Notation::Espeak if self.phones.contains(", ") => {
                self.phones.replace(", ", "| ").into()
            }
            _ => Cow::Borrowed(self.phones),
        };
        notation
            .parse_accepted_into(&phones, accepted)
            .map_err(|cause| EntryError::Phones {
                word: excerpt(self.word),
                cause,
            })
    }
}

/// Every line but comments, blank lines and a header.
pub(crate) fn lines(text: &str, notation: Notation) -> impl Iterator<Item = Line<'_>> {
    let lines = text.trim_start_matches('\u{FEFF}').lines();
    let line = move |(text, number)| {
        let (word, phones) = split(text, notation)?;
        Some(Line {
            number,
            word,
            phones,
        })
    };
    (lines.flat_map(|line| line.split('\r')).zip(1..))
        .filter_map(line)
        .skip_while(is_header)
}

fn is_header(line: &Line<'_>) -> bool {
    let phones = line.phones.to_ascii_lowercase();
    ["phone", "pronunciation", "transcription", "ipa", "arpabet"]
        .iter()
        .any(|name| phones.starts_with(name))
        && ["word", "words", "spelling", "orthography"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(line.word))
}

fn split(line: &str, notation: Notation) -> Option<(&str, &str)> {
    let line = without_comment(line.trim());
    let (first, after_first) = first_field(line);
    // CMUdict has words such as `#hash-mark` and `;semi-colon`. A spreadsheet's empty row is all separators.
    if line.starts_with(";;;")
        || first.bytes().all(|byte| byte == b'#')
        || line.bytes().all(is_separator)
    {
        return None;
    }
    // A word before a tab may have spaces in it, but Kaldi also writes `word 1.0<tab>phones`.
    let (word, mut rest) = match line.split_once('\t') {
        Some((word, rest)) if !is_probability(first_field(word).1, notation) => {
            (unquoted(word.trim_end()), unquoted(rest.trim_start()))
        }
        _ => cells(line, notation).unwrap_or((first, after_first)),
    };
    let is_between = |own: char| own.is_whitespace() || own == ',' || own == ';';
    while rest.starts_with(|own: char| own.is_ascii_digit() || own == '.')
        && let (field, after) = rest.split_once(is_between).unwrap_or((rest, ""))
        && is_probability(field, notation)
    {
        rest = after.trim_start();
    }
    // A further column, such as a part of speech, is no more phones. Tabs may also part single phones.
    if let Some((phones, _)) = rest.split_once('\t')
        && (phones.trim_end().contains(' ') || !phones.is_ascii() && phones.chars().count() > 3)
    {
        rest = phones.trim_end();
    }
    Some((without_variant_number(word), rest))
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b';')
}

/// The word and the rest, if a comma or a semicolon parts them.
fn cells(line: &str, notation: Notation) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let closing_quote = line.strip_prefix('"').and_then(|rest| rest.find('"'));
    let at = (closing_quote.unwrap_or(1)..bytes.len()).find(|&at| {
        is_separator(bytes[at]) && !(is_digit(at.saturating_sub(1)) && is_digit(at + 1))
    })?;
    let word = unquoted(&line[..at]);
    // A comma after phones parts two pronunciations, and one after a space is a stress mark.
    let is_spelling = !word.contains(' ')
        || notation == Notation::Arpabet
        || closing_quote.is_some()
        || !word.ends_with(' ')
            && word
                .bytes()
                .all(|own| own.is_ascii_alphabetic() || b" '-".contains(&own));
    let rest = line[at + 1..].trim_end_matches([',', ';']);
    is_spelling.then(|| (word.trim_end(), unquoted(rest.trim())))
}

fn unquoted(cell: &str) -> &str {
    let inside = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|own| !own.is_empty()).unwrap_or(cell)
}

fn first_field(text: &str) -> (&str, &str) {
    let (field, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (field, rest.trim_start())
}

fn without_comment(text: &str) -> &str {
    let starts_field = |&(at, _): &(usize, &str)| text[..at].ends_with(char::is_whitespace);
    text.match_indices('#')
        .find(starts_field)
        .map_or(text, |(at, _)| text[..at].trim_end())
}

/// In X-SAMPA a bare digit is a phone.
fn is_probability(field: &str, notation: Notation) -> bool {
    field.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && field.parse::<f64>().is_ok()
        && (notation != Notation::Xsampa || field.contains('.'))
}

fn without_variant_number(word: &str) -> &str {
    match word
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u32>().is_ok() => stem,
        _ => word,
    }
}
