//! Tells single quotation marks from the apostrophes of *'em* and *goin'*.

use super::tokens::Token;
use crate::Lexicon;
use crate::lexicon::text::{is_apostrophe, is_in_word};

/// What an apostrophe before a word is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// Part of the word, if the lexicon has it so.
    Elision,
    Quotation,
    /// As in *'cause the boys' dog barked*.
    Either,
}

impl Token<'_> {
    pub(super) fn apostrophe_before(&self) -> Option<char> {
        self.text_before()
            .chars()
            .next_back()
            .filter(|&own| is_apostrophe(own))
    }

    pub(super) fn apostrophe_after(&self) -> Option<char> {
        self.text_after()
            .chars()
            .next()
            .filter(|&own| is_apostrophe(own))
    }

    /// What the mark that would open a quotation is, if this token may end it.
    fn closes(&self) -> Option<Opening> {
        let mut marks = self
            .text_after()
            .chars()
            .take_while(|&own| !is_in_word(own) && !own.is_whitespace());
        let at = marks.position(is_apostrophe)?;
        let may_be_apostrophe =
            at == 0 && (self.folded.ends_with(['s', 'n']) || self.folded.len() < 3);
        Some(if may_be_apostrophe {
            Opening::Either
        } else {
            Opening::Quotation
        })
    }
}

/// For each token, what an apostrophe before it would be.
pub(super) fn openings(tokens: &[Token<'_>], lexicon: &Lexicon) -> Vec<Opening> {
    let mut openings = vec![Opening::Elision; tokens.len()];
    let mut ahead = Opening::Elision;
    for (token, opening) in tokens.iter().zip(&mut openings).rev() {
        ahead = match (token.closes(), ahead) {
            (Some(Opening::Quotation), _) | (_, Opening::Quotation) => Opening::Quotation,
            (closes, _) => closes.unwrap_or(ahead),
        };
        let Some(mark) = token.apostrophe_before().filter(|&own| own != '’') else {
            continue;
        };
        if lexicon
            .exactly(token.widened(Some(mark), None).text)
            .is_some()
        {
            *opening = ahead;
        } else {
            (*opening, ahead) = (Opening::Quotation, Opening::Elision);
        }
    }
    // No quotation starts inside another: *'Get 'em now'*.
    let mut is_open = false;
    for (token, opening) in tokens.iter().zip(&mut openings) {
        if is_open {
            *opening = Opening::Elision;
        }
        is_open = (is_open || *opening == Opening::Quotation) && token.closes().is_none();
    }
    openings
}
