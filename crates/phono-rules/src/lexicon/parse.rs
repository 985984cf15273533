//! Reading a dictionary's text.

use rustc_hash::FxHashSet;
use thiserror::Error;

use super::{EntryError, Lexicon, aligner, fold, line};
use crate::Notation;

/// A line of a lexicon's text cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct LexiconError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: EntryError,
}

impl Lexicon {
    /// Reads a dictionary as it is published: CMUdict, Britfone, ipa-dict, WikiPron, the Montreal
    /// Forced Aligner's, Kaldi's `lexicon.txt` and `lexiconp.txt`, or two columns from a spreadsheet.
    ///
    /// A line holds a word, any probabilities, and the phones, with spaces, a tab, a comma or a
    /// semicolon between them. `word(2)` and a repeated word add pronunciations. A header, lines that
    /// start with `;;;`, text after a separate `#`, and entries that are only a pause are passed over.
    ///
    /// A line that cannot be read is [listed](Self::unread_lines), and its word is unknown.
    ///
    /// The aligner's English dictionaries are made fit for teaching. The glides that they fold into a
    /// consonant (`cʷ`, the `mʲ` of *music*) become phones, and a variant is left out if it is an
    /// ordinary learner's error in another: *think* as `t̪ ɪ n`, *cat* without its t.
    /// [`parse_as_listed`](Self::parse_as_listed) does neither.
    ///
    /// ```
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("CAT, k ˈæ t\nDOG, d ˈɒ g\nEEL, ˈiː ☃", Notation::Ipa)?;
    /// assert_eq!((lexicon.len(), lexicon.unread_lines()[0].line), (2, 3));
    /// # Ok::<(), phono_rules::LexiconError>(())
    /// ```
    ///
    /// # Errors
    /// If half of the lines or more cannot be read, as in another notation. The error is the first of them.
    pub fn parse(text: &str, notation: Notation) -> Result<Self, LexiconError> {
        let mut lexicon = Self::parse_as_listed(text, notation)?;
        if notation != Notation::Arpabet
            && lexicon.is_english()
            && aligner::is_aligners(&lexicon.entries)
        {
            lexicon.entries.iter_mut().for_each(aligner::teach);
        }
        Ok(lexicon)
    }

    /// As [`parse`](Self::parse), but every pronunciation is accepted just as it is listed.
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn parse_as_listed(text: &str, notation: Notation) -> Result<Self, LexiconError> {
        let (mut lexicon, mut accepted) = (Self::new(), Vec::new());
        let (mut unread, mut unknown, mut lines) = (Vec::new(), FxHashSet::default(), 0);
        for line in line::lines(text, notation) {
            lines += 1;
            let read = line.read(notation, &mut accepted).and_then(|()| {
                let mut spoken = accepted.drain(..).filter(|own| !own.is_empty());
                spoken.try_for_each(|own| lexicon.insert(line.word, own))
            });
            if let Err(cause) = read {
                unread.push(LexiconError {
                    line: line.number,
                    cause,
                });
                unknown.insert(fold(line.word));
            }
            // A file of another kind need not be read to its end.
            if unread.len() >= 1000 && 2 * unread.len() >= lines {
                break;
            }
        }
        if unread.is_empty() {
            return Ok(lexicon);
        }
        if 2 * unread.len() >= lines {
            return Err(unread.swap_remove(0));
        }
        // With one of its pronunciations missing, a word that was said well could be blamed.
        lexicon
            .entries
            .retain(|entry| !unknown.contains(&entry.word));
        let words = lexicon.entries.iter().map(|entry| entry.word.clone());
        lexicon.by_word = words.zip(0..).collect();
        lexicon.added = (0..lexicon.entries.len()).collect();
        lexicon.unread = unread;
        Ok(lexicon)
    }

    /// The lines that [`parse`](Self::parse) could not read.
    pub fn unread_lines(&self) -> &[LexiconError] {
        &self.unread
    }
}
