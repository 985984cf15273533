//! From the characters of IPA, espeak or X-SAMPA text to letters with their diacritics.

use std::ops::Range;

use smallvec::SmallVec;

use super::error::Fault;
use super::ipa::{TIE, TIE_AFTER};
use super::{Notation, espeak, lookalike, misaki, xsampa};
use crate::phone::Letter;
use crate::{Diacritic, Manner, Phone, Stress};

/// A letter with its diacritics, and how it is joined to the letter before.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub phone: Phone,
    pub start: usize,
    pub end: usize,
    pub link: Link,
    pub stress: Stress,
    pub distorted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Adjacent,
    Tied,
    Apart,
}

/// Turns symbols into units.
#[derive(Default)]
pub(super) struct Scanner {
    pub units: SmallVec<Unit, 16>,
    /// Whether a diacritic would attach to the last unit.
    open: bool,
    /// Whether a boundary stands after the last unit.
    apart: bool,
    tie: Option<Range<usize>>,
    /// A stress mark that awaits its letter.
    pub stress: Option<(Stress, Range<usize>)>,
    prefixes: SmallVec<(Diacritic, Range<usize>), 1>,
}

impl Scanner {
    /// Scans one token, and gives the range of its units.
    pub fn token(
        &mut self,
        notation: Notation,
        text: &str,
        span: Range<usize>,
    ) -> Result<Range<usize>, Fault> {
        let first = self.units.len();
        (self.open, self.apart) = (false, true);
        let token = &text[span.clone()];
        let mut at = 0;
        while let Some(typed) = token[at..].chars().next() {
            let own = span.start + at;
            // A token that was written one symbol at a time has spaces in it.
            if typed.is_whitespace() {
                at += typed.len_utf8();
                continue;
            }
            // espeak writes the glide between two vowels as a token of its own.
            if (notation, at, typed) == (Notation::Espeak, 0, 'ʲ') {
                at += typed.len_utf8();
                self.open = first > 0;
                let symbol = if self.open { typed } else { 'j' };
                self.symbol(symbol, own..span.start + at, first)?;
                continue;
            }
            let respelled = match notation {
                Notation::Xsampa => Some(
                    xsampa::next(&token[at..])
                        .ok_or(Fault::Unknown(own..own + typed.len_utf8()))?,
                ),
                Notation::Espeak => espeak::next(token, at),
                Notation::Misaki => misaki::next(&token[at..]),
                // Allosaurus has this one capital among its tokens.
                _ if token == "I" => Some(("ɪ", 1)),
                _ => None,
            };
            if let (None, Some(letter)) = (respelled, Letter::from_symbol(typed)) {
                at += typed.len_utf8();
                self.letter(letter, own..span.start + at)?;
                continue;
            }
            if self.leads_in(typed, &token[at + typed.len_utf8()..]) {
                self.prefixes
                    .push((Diacritic::Prenasalised, own..own + typed.len_utf8()));
                at += typed.len_utf8();
                continue;
            }
            let (symbols, length) =
                respelled.unwrap_or((&token[at..at + typed.len_utf8()], typed.len_utf8()));
            let mut proper: SmallVec<char, 4> = SmallVec::new();
            symbols
                .chars()
                .for_each(|symbol| lookalike::respell(symbol, |symbol| proper.push(symbol)));
            proper
                .into_iter()
                .try_for_each(|symbol| self.symbol(symbol, own..own + length, first))?;
            at += length;
        }
        self.close()?;
        Ok(first..self.units.len())
    }

    /// Whether `typed` is a raised nasal that belongs to the consonant after it. Only a plosive has a
    /// nasal release.
    fn leads_in(&self, typed: char, after: &str) -> bool {
        let manner = |phone: Phone| phone.consonant().map(|own| own.manner);
        let mut next = None;
        matches!(typed, 'ⁿ' | 'ᵐ' | 'ᵑ' | 'ᶮ')
            && self
                .units
                .last()
                .is_some_and(|last| manner(last.phone) != Some(Manner::Plosive))
            && after.trim_start().chars().next().is_some_and(|symbol| {
                lookalike::respell(symbol, |symbol| next = next.or(Letter::from_symbol(symbol)));
                let next = next.and_then(|letter| Phone::from_letter(letter).consonant());
                next.is_some_and(|own| own.is_obstruent())
            })
    }

    fn symbol(&mut self, symbol: char, span: Range<usize>, first: usize) -> Result<(), Fault> {
        if let Some(letter) = Letter::from_symbol(symbol) {
            return self.letter(letter, span);
        }
        let unattached = || Fault::Unattached(span.clone());
        let follows_letter = self.units.len() > first + 1;
        let last = self.units.last_mut().filter(|_| self.open);
        match symbol {
            TIE => self.tie = Some(last.map(|_| span.clone()).ok_or_else(unattached)?),
            TIE_AFTER => last.filter(|_| follows_letter).ok_or_else(unattached)?.link = Link::Tied,
            '*' => last.ok_or_else(unattached)?.distorted = true,
            'ˈ' | 'ˌ' => {
                self.close()?;
                self.stress = Some((
                    if symbol == 'ˈ' {
                        Stress::Primary
                    } else {
                        Stress::Secondary
                    },
                    span,
                ));
            }
            // An optional sound may be a diacritic, as in `ə(ʳ)` and `i(ː)`.
            '(' | ')' => self.apart = true,
            '/' | '[' | ']' | '⟦' | '⟧' | '\\' | '.' | '·' | '‧' | '-' | '‿' | '|' | '‖' | '#'
            | '↗' | '↘' => self.close()?,
            '\u{200B}' | '\u{200C}' | '\u{200E}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' => {}
            _ => return self.diacritic(symbol, span),
        }
        Ok(())
    }

    fn letter(&mut self, letter: Letter, span: Range<usize>) -> Result<(), Fault> {
        let mut phone = Phone::from_letter(letter);
        let start = self
            .prefixes
            .first()
            .map_or(span.start, |(_, span)| span.start);
        for (prefix, span) in self.prefixes.drain(..) {
            phone = phone.with(prefix).ok_or(Fault::Overloaded(span))?;
        }
        let link = match self.tie.take() {
            Some(_) => Link::Tied,
            None if self.apart => Link::Apart,
            None => Link::Adjacent,
        };
        let stress = self
            .stress
            .take()
            .map(|(stress, _)| stress)
            .unwrap_or_default();
        self.units.push(Unit {
            phone,
            start,
            end: span.end,
            link,
            stress,
            distorted: false,
        });
        (self.open, self.apart) = (true, false);
        Ok(())
    }

    fn diacritic(&mut self, symbol: char, span: Range<usize>) -> Result<(), Fault> {
        let diacritic = Diacritic::from_symbol(symbol);
        let prefix = diacritic.and_then(Diacritic::as_prefix);
        let awaits_letter = !self.open || self.tie.is_some();
        if let Some(prefix) = prefix.filter(|_| awaits_letter) {
            self.prefixes.push((prefix, span));
            return Ok(());
        }
        // Tones and steps belong to a syllable, and may stand apart from its last letter.
        let reaches = self.open || diacritic.is_some_and(|own| own >= Diacritic::Downstep);
        let Some(last) = self.units.last_mut().filter(|_| reaches) else {
            return Err(if diacritic.is_some() {
                Fault::Unattached(span)
            } else {
                Fault::Unknown(span)
            });
        };
        last.end = span.end;
        last.phone = match (accented_letter(last.phone, symbol), diacritic) {
            (Some(phone), _) => phone,
            (None, Some(diacritic)) => last.phone.with(diacritic).ok_or(Fault::Overloaded(span))?,
            (None, None) => return Err(Fault::Unknown(span)),
        };
        Ok(())
    }

    /// Ends a run of letters, at a boundary or the end of a token.
    fn close(&mut self) -> Result<(), Fault> {
        (self.open, self.apart) = (false, true);
        let waiting = self
            .tie
            .take()
            .or_else(|| self.prefixes.pop().map(|(_, span)| span));
        waiting.map_or(Ok(()), |span| Err(Fault::Unattached(span)))
    }
}

/// The phone that a letter and an accent spell together: `ç`, and the Americanist `š ž č ǰ`.
fn accented_letter(phone: Phone, accent: char) -> Option<Phone> {
    let letter = |symbol| Some(phone.with_first_letter(Letter::from_symbol(symbol)?));
    match (phone.first_letter().symbol(), accent) {
        ('c', '\u{327}') => letter('ç'),
        ('s', '\u{30C}') => letter('ʃ'),
        ('z', '\u{30C}') => letter('ʒ'),
        ('c', '\u{30C}') => crate::Phoneme::T.phone().join(letter('ʃ')?),
        ('j', '\u{30C}') => crate::Phoneme::D.phone().join(letter('ʒ')?),
        _ => None,
    }
}
