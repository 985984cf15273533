//! ARPAbet, as CMUdict, Kaldi and TIMIT write it.

use std::ops::Range;

use super::Transcript;
use super::error::Fault;
use super::token::{Annotation, tokens};
use crate::phone::{NAMED, NAMED_COUNT};
use crate::{Diacritic, Phone, Phoneme, Segment, Stress};

/// The phonemes, by the low five bits of each letter of their names, which ignore case.
static BY_LETTERS: [Option<Phoneme>; 1024] = {
    let mut table = [None; 1024];
    let mut index = 0;
    while index < Phoneme::COUNT {
        let name = Phoneme::ALL[index].name().as_bytes();
        table[key(name[0], if name.len() > 1 { name[1] } else { 0 })] = Some(Phoneme::ALL[index]);
        index += 1;
    }
    table
};

#[inline]
const fn key(first: u8, second: u8) -> usize {
    (first as usize & 31) << 5 | second as usize & 31
}

#[inline]
pub(super) fn read(text: &str, transcript: &mut Transcript) -> Result<(), Fault> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let Some((segment, length)) = plain_phoneme(window(bytes, at)) else {
            return read_dialects(text, at, transcript);
        };
        transcript.push(segment, at..at + length);
        at += length + 1;
    }
    Ok(())
}

/// The four bytes from `at`, which is 0 or within `bytes`, with spaces past the end.
#[inline]
fn window(bytes: &[u8], at: usize) -> u32 {
    const SPACES: u32 = u32::from_le_bytes([b' '; 4]);
    let start = at.min(bytes.len().saturating_sub(4));
    let four = match bytes[start..].first_chunk() {
        Some(&four) => four,
        None => std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(b' ')),
    };
    (u32::from_le_bytes(four) ^ SPACES) >> (8 * (at - start)) ^ SPACES
}

/// Reads the usual token, a phoneme with an optional digit or `*` before a space, and gives its
/// length. Token lengths are unpredictable, so they are computed without branching.
#[inline]
fn plain_phoneme(window: u32) -> Option<(Segment, usize)> {
    const STRESSES: [Stress; 4] = [
        Stress::Unstressed,
        Stress::Primary,
        Stress::Secondary,
        Stress::Unmarked,
    ];
    let byte = |index: usize| (window >> (8 * index)) as u8;
    let is_letter = |byte: u8| (byte | 32).wrapping_sub(b'a') < 26;
    let two = is_letter(byte(1));
    let letters = 1 + usize::from(two);
    let suffix = byte(letters);
    let length = letters + usize::from(suffix != b' ');
    let phoneme = BY_LETTERS[key(byte(0), byte(1) * u8::from(two))]?;
    let digit = usize::from(suffix.wrapping_sub(b'0').min(3));
    let fits = u8::from((digit < 3) & phoneme.is_vowel())
        + u8::from(suffix == b' ')
        + u8::from(suffix == b'*');
    let segment = if suffix == b'*' {
        Segment::distorted(phoneme.phone())
    } else {
        phoneme.into()
    };
    (fits + u8::from(is_letter(byte(0))) + u8::from(byte(length) == b' ') == 3)
        .then_some((segment.with_stress(STRESSES[digit]), length))
}

/// Reads any tokens from byte `from` on.
fn read_dialects(text: &str, from: usize, transcript: &mut Transcript) -> Result<(), Fault> {
    let mut closure: Option<Phoneme> = None;
    for span in tokens(&text[from..], char::is_whitespace) {
        let span = from + span.start..from + span.end;
        let closed = closure.take();
        match Token::read(&text[span.clone()]).ok_or(Fault::Unknown(span.clone()))? {
            Token::Annotation(annotation) => transcript.annotate(annotation, span),
            Token::Closure(stop) => {
                closure = Some(stop);
                let unreleased = stop.phone().with(Diacritic::Unreleased);
                transcript.push(unreleased.unwrap_or(stop.phone()).into(), span);
            }
            Token::Segment(segment) if closed.is_some_and(|stop| releases(segment, stop)) => {
                transcript.replace_last(segment, span.end);
            }
            Token::Segment(segment) => transcript.push(segment, span),
        }
    }
    Ok(())
}

fn releases(segment: Segment, closure: Phoneme) -> bool {
    match segment.phone().and_then(Phone::phoneme) {
        Some(Phoneme::Ch) => closure == Phoneme::T,
        Some(Phoneme::Jh) => closure == Phoneme::D,
        release => release == Some(closure),
    }
}

enum Token {
    Segment(Segment),
    Closure(Phoneme),
    Annotation(Annotation),
}

impl Token {
    fn read(token: &str) -> Option<Self> {
        let token = match token.as_bytes() {
            // Kaldi's word positions: begin, inside, end, singleton.
            [_, .., b'_', position] if b"BIESbies".contains(position) => &token[..token.len() - 2],
            _ => token,
        };
        if let Some((segment, _)) = plain_phoneme(window(token.as_bytes(), 0)) {
            return Some(Self::Segment(segment));
        }
        if let Some(annotation) = Annotation::from_token(token) {
            return Some(Self::Annotation(annotation));
        }
        match token.to_ascii_lowercase().as_str() {
            "pau" => Some(Self::Annotation(Annotation::Pause)),
            "epi" => Some(Self::Annotation(Annotation::Blank)),
            "pcl" => Some(Self::Closure(Phoneme::P)),
            "bcl" => Some(Self::Closure(Phoneme::B)),
            "tcl" => Some(Self::Closure(Phoneme::T)),
            "dcl" => Some(Self::Closure(Phoneme::D)),
            "kcl" => Some(Self::Closure(Phoneme::K)),
            "gcl" => Some(Self::Closure(Phoneme::G)),
            name => named_segment(name).map(Self::Segment),
        }
    }
}

/// Reads any lower-case name, with a stress digit and a `*` in either order.
fn named_segment(token: &str) -> Option<Segment> {
    let name = token.trim_end_matches(['0', '1', '2', '*']);
    let (digit, distorted) = match token.as_bytes()[name.len()..] {
        [] => (None, false),
        [b'*'] => (None, true),
        [digit] => (Some(digit), false),
        [digit, b'*'] | [b'*', digit] => (Some(digit), true),
        _ => return None,
    };
    let name = if name == "h" { "hh" } else { name };
    let phone = NAMED[..NAMED_COUNT].iter().find(|named| named.0 == name)?.1;
    let stress = match digit {
        Some(digit) => Stress::from_digit(digit).filter(|_| phone.is_syllabic())?,
        None => Stress::Unmarked,
    };
    Some(
        if distorted {
            Segment::distorted(phone)
        } else {
            phone.into()
        }
        .with_stress(stress),
    )
}

/// The first token that betrays `text` as ARPAbet, although its letters are valid in another
/// notation, where they would be read as quite different sounds.
pub(super) fn giveaway(text: &str) -> Option<Range<usize>> {
    const ONLY_ARPABET: [&str; 14] = [
        "ah", "ax", "eh", "er", "ih", "iy", "uh", "uw", "ch", "hh", "jh", "ng", "sh", "zh",
    ];
    if !text.is_ascii()
        || !text.trim().contains(' ')
        || read(text, &mut Transcript::default()).is_err()
    {
        return None;
    }
    tokens(text, char::is_whitespace).find(|span| {
        let token = &text[span.clone()];
        let capitals = token.len() == 2 && token.bytes().all(|byte| byte.is_ascii_uppercase());
        (capitals && token != "OY")
            || ONLY_ARPABET.contains(&token)
            || (token.len() == 3 && token.ends_with(['0', '1', '2']))
    })
}

/// Whether `text` looks like ARPAbet with a slip in it rather than like another notation.
pub(super) fn is_mistyped(text: &str) -> bool {
    let one_case = text == text.to_ascii_uppercase() || text == text.to_ascii_lowercase();
    let plain = text
        .chars()
        .all(|symbol| symbol.is_ascii_alphanumeric() || " *?_".contains(symbol));
    (plain && one_case)
        || text.split_whitespace().any(|token| {
            token.len() > 1
                && plain_phoneme(window(token.as_bytes(), 0))
                    .is_some_and(|_| !["th", "aw", "ow"].contains(&token))
        })
}
