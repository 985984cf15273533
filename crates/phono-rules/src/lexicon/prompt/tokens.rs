//! Cuts a prompt into tokens, and tells their words from the punctuation around them.

use std::borrow::Cow;
use std::ops::Range;

use crate::lexicon::text::{self, fold, is_apostrophe, is_hyphen, is_in_word, is_invisible};

/// A word, or whatever stands in the place of one.
#[derive(Clone)]
pub(super) struct Token<'a> {
    prompt: &'a str,
    pub start: usize,
    /// Without the punctuation around it.
    pub text: &'a str,
    pub folded: Box<str>,
}

impl<'a> Token<'a> {
    pub fn new(prompt: &'a str, span: Range<usize>) -> Self {
        let text = &prompt[span.clone()];
        Self {
            prompt,
            start: span.start,
            text,
            folded: fold(text),
        }
    }

    /// The word in `span` of the prompt, if it has one.
    pub fn within(prompt: &'a str, span: Range<usize>) -> Option<Self> {
        let all = &prompt[span.clone()];
        let mut start = all.find(is_in_word)?;
        let mut word = all.trim_end_matches(|letter| !is_in_word(letter));
        // A raised digit after a word is a footnote's, and after a unit or a number a power.
        let unnoted = word.trim_end_matches(text::is_raised_digit);
        if unnoted.len() > start + 2 && !unnoted.contains(|own: char| own.is_ascii_digit()) {
            word = unnoted.trim_end_matches(|letter| !is_in_word(letter));
        }
        if word[start..].starts_with(|own: char| own.is_numeric() || "$€£".contains(own)) {
            // The signs of *-5*, *.5* and *#1*, but not the end of *...5* or *--5*.
            for is_sign in [|own| own == '.' || own == '#', is_hyphen] {
                let mut before = all[..start].chars().rev();
                if let Some(sign) = before
                    .next()
                    .filter(|&own| is_sign(own) && before.next() != Some(own))
                {
                    start -= sign.len_utf8();
                }
            }
        }
        Some(Self::new(
            prompt,
            span.start + start..span.start + word.len(),
        ))
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// From the start of this token to the end of `last`.
    pub fn through(&self, last: &Self) -> Self {
        Self::new(self.prompt, self.start..last.end())
    }

    /// With the character before it, the one after it, or both.
    pub fn widened(&self, before: Option<char>, after: Option<char>) -> Self {
        let length = |own: Option<char>| own.map_or(0, char::len_utf8);
        Self::new(
            self.prompt,
            self.start - length(before)..self.end() + length(after),
        )
    }

    /// Normalised, in its own case.
    pub fn plain(&self) -> Cow<'a, str> {
        text::plain(self.text)
    }

    pub fn text_before(&self) -> &'a str {
        &self.prompt[..self.start]
    }

    pub fn text_after(&self) -> &'a str {
        &self.prompt[self.end()..]
    }

    pub fn has_stop(&self) -> bool {
        self.text.ends_with('.') || self.text_after().starts_with('.')
    }

    /// What lies between it and the `next` token.
    pub fn gap(&self, next: &Self) -> &'a str {
        &self.prompt[self.end()..next.start]
    }

    /// Whether no punctuation parts it from the `next` token, except perhaps an abbreviation's full stop.
    pub fn runs_into(&self, next: &Self) -> bool {
        let gap = self
            .gap(next)
            .trim_matches(|own: char| own.is_whitespace() || is_invisible(own));
        let is_short = self.text.len() <= 4 && self.text.ends_with(char::is_alphabetic);
        gap.is_empty()
            || gap == "."
                && is_short
                && (next.text.starts_with(char::is_numeric) || &*self.folded == "vol")
    }

    /// The parts of a compound. Nothing parts two digits, since *1/2* is not *one two*.
    pub fn parts(&self) -> Vec<Self> {
        let (word, is_digit) = (self.text, |own: char| own.is_ascii_digit());
        // A zero-width space may be all that there is between two words.
        let is_mark = |own| {
            !is_in_word(own) && !is_apostrophe(own) && (!is_invisible(own) || own == '\u{200B}')
        };
        let cuts = (word.match_indices(is_mark))
            .map(|(at, mark)| (at, at + mark.len()))
            .filter(|&(at, after)| {
                at > 0 && !(word[..at].ends_with(is_digit) && word[after..].starts_with(is_digit))
            });
        let mut start = 0;
        let part = |(at, after)| {
            Self::within(
                self.prompt,
                self.start + std::mem::replace(&mut start, after)..self.start + at,
            )
        };
        cuts.chain([(word.len(), word.len())])
            .filter_map(part)
            .collect()
    }
}

/// The prompt's tokens, in order.
pub(super) fn tokens(prompt: &str) -> Vec<Token<'_>> {
    let is_digit = |own: char| own.is_ascii_digit();
    let is_cut = |&(at, letter): &(usize, char)| {
        let after = &prompt[at + letter.len_utf8()..];
        match letter {
            // An en dash before a number is a minus, or joins a range.
            '–' => {
                !after.starts_with(|own| is_digit(own) || "$€£".contains(own))
                    || prompt[..at].ends_with(char::is_alphabetic)
            }
            '-' => after.starts_with('-'),
            '—' | '―' | '…' => true,
            _ => letter.is_whitespace(),
        }
    };
    let (mut tokens, mut start) = (Vec::<Token<'_>>::new(), 0);
    for (at, cut) in prompt
        .char_indices()
        .filter(is_cut)
        .chain([(prompt.len(), ' ')])
    {
        // A sign between two numbers is said, in one way or another.
        let is_sign = || {
            matches!(&prompt[start..at], "-" | "−" | "/" | "*" | "<" | ">")
                && prompt[..start].trim_end().ends_with(is_digit)
                && prompt[at..].trim_start().starts_with(is_digit)
        };
        let token = Token::within(prompt, start..at);
        tokens.extend(token.or_else(|| is_sign().then(|| Token::new(prompt, start..at))));
        start = at + cut.len_utf8();
    }
    tokens
}
