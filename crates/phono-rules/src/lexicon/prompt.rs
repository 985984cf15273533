//! The words of a prompt, as people write it.

use unicode_normalization::char::is_combining_mark;

use super::Lexicon;
use crate::Pronunciation;

/// A word that the learner was asked to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PromptWord<'a> {
    /// The word as it is written.
    pub spelling: &'a str,
    /// Its accepted pronunciations; none if they are not known.
    pub accepted: &'a [Pronunciation],
}

impl Lexicon {
    /// Splits a prompt into its words and looks each one up.
    ///
    /// Punctuation is dropped. A compound that the lexicon lacks, such as *well-read*, becomes its
    /// parts. A word that is missing stays, without pronunciations.
    ///
    /// ```
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("it's IH1 T S\nice AY1 S\ncold K OW1 L D", Notation::Arpabet)?;
    /// let words = lexicon.prompt("“It’s ice-cold, Zoë!”");
    /// let known: Vec<_> = words.iter().map(|word| (word.spelling, word.accepted.len())).collect();
    /// assert_eq!(known, [("It’s", 1), ("ice", 1), ("cold", 1), ("Zoë", 0)]);
    /// # Ok::<(), phono_rules::LexiconError>(())
    /// ```
    pub fn prompt<'a>(&'a self, text: &'a str) -> Vec<PromptWord<'a>> {
        let look_up = |token: &'a str| {
            let (spelling, accepted) = self.find(token);
            (!spelling.is_empty()).then(|| PromptWord {
                spelling,
                accepted: accepted.unwrap_or_default(),
            })
        };
        let mut words = Vec::new();
        for whole in text
            .split(|letter: char| letter.is_whitespace() || "—–…".contains(letter))
            .filter_map(look_up)
        {
            let parts = || {
                whole
                    .spelling
                    .split(|letter| !is_in_word(letter) && !is_apostrophe(letter))
                    .filter_map(look_up)
            };
            if whole.accepted.is_empty() && parts().any(|part| !part.accepted.is_empty()) {
                words.extend(parts());
            } else {
                words.push(whole);
            }
        }
        words
    }

    /// The word in `token` and its pronunciations. Apostrophes (*'em*) and then a full stop (*U.S.*)
    /// are kept where the lexicon has the word with them.
    pub(super) fn find<'a>(&self, token: &'a str) -> (&'a str, Option<&[Pronunciation]>) {
        let bare = token.trim_matches(|letter| !is_in_word(letter));
        if bare.is_empty() {
            return (bare, None);
        }
        let elided = token.trim_matches(|letter| !is_in_word(letter) && !is_apostrophe(letter));
        let start = token.len() - token.trim_start_matches(|letter| !is_in_word(letter)).len();
        let abbreviated = token
            .get(start..=start + bare.len())
            .filter(|own| own.ends_with('.'));
        let dotted = abbreviated.filter(|_| bare.contains('.'));
        let mut candidates = [dotted, Some(elided), Some(bare), abbreviated, Some(token)]
            .into_iter()
            .flatten();
        candidates
            .find_map(|word| Some((word, Some(self.exactly(word)?))))
            .unwrap_or((bare, None))
    }
}

/// Symbols that are read aloud count, so that they are reported when the lexicon lacks them.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || is_combining_mark(letter) || "&%+=@$€£".contains(letter)
}

pub(super) fn is_apostrophe(letter: char) -> bool {
    matches!(letter, '\'' | '’' | '‘' | 'ʼ' | '´')
}
