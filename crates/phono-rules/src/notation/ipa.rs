//! How the letters of IPA, espeak and X-SAMPA text group into segments.

use std::ops::Range;

use smallvec::SmallVec;

use super::error::Fault;
use super::scanner::{Link, Scanner, Unit};
use super::token::{Annotation, tokens};
use super::{Notation, Transcript, arpabet, espeak, lookalike};
use crate::phone::Letter;
use crate::{Diacritic, Features, Height, Manner, Phone, Segment, Stress};

pub(crate) const TIE: char = '\u{361}';

/// Ties the two letters before it, as `)` does in X-SAMPA.
pub(super) const TIE_AFTER: char = '\u{362}';

enum Piece {
    /// The units of one token.
    Units(Range<usize>),
    Annotation(Annotation, Range<usize>),
}

pub(super) fn read(
    notation: Notation,
    text: &str,
    transcript: &mut Transcript,
) -> Result<(), Fault> {
    if let Some(span) = arpabet::giveaway(text) {
        return Err(Fault::Unknown(span));
    }
    let is_separator =
        |symbol: char| symbol.is_whitespace() || (symbol == '_' && notation != Notation::Xsampa);
    let separated = text.trim().contains(is_separator);
    let mut scanner = Scanner::default();
    let mut pieces: SmallVec<Piece, 16> = SmallVec::new();
    let mut spans = tokens(text, is_separator).peekable();
    while let Some(mut span) = spans.next() {
        let token = &text[span.clone()];
        // A flag's letters are no phones, and only espeak has flags.
        if let Some(length) = espeak::language_switch(token).filter(|_| notation == Notation::Ipa) {
            return Err(Fault::Unknown(span.start..span.start + length));
        }
        // By itself, each of these is likelier to be a word.
        let is_word = || {
            token == text.trim()
                && notation != Notation::Espeak
                && ["sil", "sp", "err", "[sil]", "[sp]", "[err]"].contains(&token)
        };
        pieces.push(match Annotation::from_token(token).filter(|_| !is_word()) {
            Some(annotation) => Piece::Annotation(annotation, span),
            None => {
                while let Some(next) = spans.next_if(|next| continues(notation, text, &span, next))
                {
                    span.end = next.end;
                }
                Piece::Units(scanner.token(notation, text, span)?)
            }
        });
    }
    if let Some((_, span)) = scanner.stress {
        return Err(Fault::Unattached(span));
    }
    // espeak can also tie with a zero-width joiner, and ipa-dict keeps those.
    if notation == Notation::Espeak || text.contains('\u{200D}') {
        untie_vowels(&mut scanner.units);
    }
    let units = &scanner.units;
    let is_word =
        |piece: &Piece| matches!(piece, Piece::Units(token) if is_a_word(&units[token.clone()]));
    let segmented = separated && !pieces.iter().any(is_word);
    if segmented {
        join_spelled_diphthongs(&mut pieces, text, &mut scanner.units);
    }
    let units = &scanner.units;
    for piece in pieces {
        match piece {
            Piece::Annotation(annotation, span) => transcript.annotate(annotation, span),
            Piece::Units(token) => {
                let token = &units[token];
                let whole = as_one_segment(token.iter().map(|unit| unit.phone)).filter(|&phone| {
                    let unbroken = token.iter().skip(1).all(|unit| unit.link != Link::Apart);
                    segmented && unbroken && (notation != Notation::Espeak || is_affricate(phone))
                });
                match whole.or_else(|| as_doubled(token).filter(|_| notation == Notation::Espeak)) {
                    Some(phone) => push_segment(phone, token, transcript),
                    None => push_segments(notation, token, transcript)?,
                }
            }
        }
    }
    settle_stress(transcript.pronunciation.segments_mut());
    Ok(())
}

/// Whether the token `next` is more of the one before: a diacritic or a tie bar by itself, or the
/// letter after such a tie bar or raised nasal.
fn continues(notation: Notation, text: &str, token: &Range<usize>, next: &Range<usize>) -> bool {
    let is_mark = |typed: char| {
        let mut is_mark = Letter::from_symbol(typed).is_none() && !matches!(typed, 'ˈ' | 'ˌ');
        if is_mark {
            lookalike::respell(typed, |symbol| {
                is_mark &= symbol == TIE || Diacritic::from_symbol(symbol).is_some()
            });
        }
        is_mark
    };
    let (own, after) = (&text[token.clone()], &text[next.clone()]);
    // The usual case: a letter follows a token that is too short to end in a space and a mark.
    if own.len() < 4 && after.starts_with(|own| Letter::from_symbol(own).is_some()) {
        return false;
    }
    let is_more = match (notation, after) {
        (Notation::Xsampa, _) => after == ":",
        // WikiPron has a tilde between two pronunciations.
        (_, "~") | (Notation::Espeak, "ʲ") => false,
        _ => after.chars().all(is_mark) || own.ends_with(" \u{361}") || own.ends_with(" ⁿ"),
    };
    is_more && text[token.end..next.start].trim().is_empty()
}

/// Whether the two are the halves of an English closing diphthong.
pub(super) fn is_spelled_diphthong(first: Phone, second: Phone) -> bool {
    let halves = (
        first.first_letter().symbol(),
        second.first_letter().symbol(),
    );
    matches!(halves, ('a' | 'e' | 'ɔ', 'ɪ') | ('a' | 'o' | 'ə', 'ʊ'))
        && first == first.bare()
        && (first.letter_count(), second.letter_count()) == (1, 1)
        && second.diacritics().all(|own| own == Diacritic::NonSyllabic)
}

/// Makes one token of `a ɪ` and its like, unless the text has a token that is a whole diphthong.
fn join_spelled_diphthongs(pieces: &mut SmallVec<Piece, 16>, text: &str, units: &mut [Unit]) {
    let has_diphthong = |piece: &Piece| matches!(piece, Piece::Units(token) if token.len() > 1 && units[token.start].phone.is_vowel());
    if pieces.iter().any(has_diphthong) {
        return;
    }
    pieces.dedup_by(|second, first| {
        let (Piece::Units(first), Piece::Units(second)) = (first, second) else {
            return false;
        };
        let ([a], [b]) = (&units[first.clone()], &units[second.clone()]) else {
            return false;
        };
        // A stress mark or a syllable break keeps them apart.
        let joins =
            is_spelled_diphthong(a.phone, b.phone) && text[a.end..b.start].trim().is_empty();
        if joins {
            units[second.start].link = Link::Tied;
            first.end = second.end;
        }
        joins
    });
}

/// The long sound that espeak writes as a token with the same sound twice, such as `e̞e̞`.
fn as_doubled(token: &[Unit]) -> Option<Phone> {
    match token {
        [first, second]
            if first.phone == second.phone
                && second.link != Link::Apart
                && second.stress == Stress::Unmarked =>
        {
            first.phone.with(Diacritic::Long)
        }
        _ => None,
    }
}

/// espeak ties all the letters of a fused token, such as `ə͡l`. Its diphthongs need no tie.
fn untie_vowels(units: &mut [Unit]) {
    for at in 1..units.len() {
        if units[at].link == Link::Tied
            && (units[at - 1].phone.is_vowel() || units[at].phone.is_vowel())
        {
            units[at].link = Link::Adjacent;
        }
    }
}

/// Whether a token has a consonant before a vowel, which shows that spaces separate words.
fn is_a_word(token: &[Unit]) -> bool {
    let onset = |unit: &Unit| unit.phone.consonant().is_some_and(|own| !own.is_glide());
    token
        .windows(2)
        .any(|pair| pair[1].link != Link::Tied && onset(&pair[0]) && pair[1].phone.is_vowel())
}

fn is_affricate(phone: Phone) -> bool {
    phone
        .consonant()
        .is_some_and(|own| own.manner == Manner::Affricate)
}

/// The one phone that `parts` make if they are all consonants, or a vowel and then vowels or glides.
pub(super) fn as_one_segment(mut parts: impl Iterator<Item = Phone>) -> Option<Phone> {
    let first = parts.next()?;
    parts.try_fold(first, |joined, next| {
        let fits = if first.is_vowel() {
            next.features().vocalic_quality().is_some()
        } else {
            !next.is_vowel()
        };
        joined.join(next).filter(|_| fits)
    })
}

/// Whether two adjacent letters are an affricate or a diphthong even without a tie bar.
fn joins(first: Phone, second: Phone, before_vowel: bool) -> bool {
    let pair = (
        first.first_letter().symbol(),
        second.first_letter().symbol(),
    );
    if first.letter_count() > 1 || second.letter_count() > 1 {
        return false;
    }
    let Features::Vowel(start) = first.features() else {
        let unbroken = !first.diacritics().any(|own| own >= Diacritic::Unreleased);
        return unbroken
            && matches!(
                pair,
                ('t', 'ʃ' | 'ɕ') | ('d', 'ʒ' | 'ʑ') | ('ʈ' | 't', 'ʂ') | ('ɖ' | 'd', 'ʐ')
            );
    };
    if second.is_vowel() && second.has(Diacritic::NonSyllabic) {
        return true;
    }
    let closing = match pair {
        ('a' | 'e' | 'ɔ', 'j') | ('a' | 'o' | 'ə', 'w') => !before_vowel,
        ('ə', end) => end == 'ʊ',
        ('ɪ', 'i') | ('ʊ', 'u') | ('a' | 'ɑ', 'e' | 'o') => true,
        (_, 'ɪ' | 'i' | 'ʊ' | 'u') => start.quality.height >= Height::CloseMid,
        _ => false,
    };
    closing && !start.rhotic && !first.has(Diacritic::Long) && !second.has(Diacritic::Syllabic)
}

/// Whether `phone` reads back as one segment when it is written without a tie bar.
pub(crate) fn joins_unaided(phone: Phone) -> bool {
    let mut parts = phone.parts();
    match (parts.next(), parts.next(), parts.next()) {
        (Some(first), Some(second), None) => {
            joins(first, second, false) && !second.diacritics().any(Diacritic::is_prefix)
        }
        (_, second, _) => second.is_none(),
    }
}

/// Splits a run of letters into segments.
fn push_segments(
    notation: Notation,
    units: &[Unit],
    transcript: &mut Transcript,
) -> Result<(), Fault> {
    // These put a stress mark on the vowel, where it parts nothing: the w of `ðeəwˌɒz` starts a syllable.
    let marks_vowels = matches!(notation, Notation::Espeak | Notation::Misaki);
    let is_near =
        |unit: &Unit| unit.link != Link::Apart || marks_vowels && unit.stress.is_stressed();
    let mut start = 0;
    while let Some(first) = units.get(start) {
        let (mut phone, mut end) = (first.phone, start + 1);
        while let Some(next) = units.get(end) {
            let after = units.get(end + 1);
            let before_vowel = after.is_some_and(|after| is_near(after) && after.phone.is_vowel());
            let taken = after.is_some_and(|after| after.link == Link::Tied);
            let joined = match next.link {
                Link::Tied => Some(
                    phone
                        .join(next.phone)
                        .ok_or(Fault::Overloaded(next.start..next.end))?,
                ),
                Link::Adjacent if !taken && joins(phone, next.phone, before_vowel) => {
                    phone.join(next.phone)
                }
                _ => None,
            };
            let Some(joined) = joined else { break };
            (phone, end) = (joined, end + 1);
        }
        push_segment(phone, &units[start..end], transcript);
        start = end;
    }
    Ok(())
}

fn push_segment(phone: Phone, units: &[Unit], transcript: &mut Transcript) {
    let (Some(first), Some(last)) = (units.first(), units.last()) else {
        return;
    };
    let distorted = units.iter().any(|unit| unit.distorted);
    let segment = if distorted {
        Segment::distorted(phone)
    } else {
        phone.into()
    };
    transcript.push(segment.with_stress(first.stress), first.start..last.end);
}

/// Moves each stress mark from the start of its syllable to the vowel. If there is any mark, the
/// other vowels are unstressed.
fn settle_stress(segments: &mut [Segment]) {
    if segments
        .iter()
        .all(|segment| segment.stress() == Stress::Unmarked)
    {
        return;
    }
    let mut onset: Option<usize> = None;
    for index in 0..segments.len() {
        let own = segments[index].stress();
        if !segments[index].phone().is_some_and(Phone::is_syllabic) {
            onset = if own.is_stressed() {
                Some(index)
            } else {
                onset
            };
        } else if let Some(onset) = onset.take().filter(|_| !own.is_stressed()) {
            segments[index] = segments[index].with_stress(segments[onset].stress());
            segments[onset] = segments[onset].with_stress(Stress::Unmarked);
        } else if !own.is_stressed() {
            segments[index] = segments[index].with_stress(Stress::Unstressed);
        }
    }
}
