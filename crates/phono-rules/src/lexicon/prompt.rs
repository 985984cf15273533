//! The words of a prompt, as people write it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::phrase::{self, Phrase};
use super::{Lexicon, fold, numbers};
use crate::{MAX_PHONES, MAX_PROMPT_PHONES, Pronunciation};

/// A word that the learner was asked to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PromptWord<'a> {
    /// The word as it is written.
    pub spelling: &'a str,
    /// Its accepted pronunciations; none if they are not known.
    pub accepted: Cow<'a, [Pronunciation]>,
}

impl Lexicon {
    /// Splits a prompt into its words and looks each one up.
    ///
    /// Punctuation is dropped. A compound that the lexicon lacks, such as *well-read*, becomes its
    /// parts, and one that it has may also be said as its parts are. A number that it lacks (*3*,
    /// *21st*, *1,200*, *1984*, *1980s*, *2.5*, *50%*, *$5*, *3:30*) has its usual English readings, as
    /// far as the lexicon has their words. A word is tried without its accents too. One that is still
    /// missing stays, without pronunciations.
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
        // Numbers and compounds share half of what an utterance may have.
        let composed = text
            .split(is_between_words)
            .filter(|token| token.contains(is_composed));
        let pieces = composed.flat_map(parts).count();
        let budget = (MAX_PROMPT_PHONES / 2 / pieces.max(1)).min(MAX_PHONES);
        let look_up = |token| self.look_up(token, budget);
        let mut words = Vec::new();
        for whole in text.split(is_between_words).filter_map(look_up) {
            if whole.accepted.is_empty() {
                let parts: Vec<_> = parts(whole.spelling).filter_map(look_up).collect();
                if parts.iter().any(|part| !part.accepted.is_empty()) {
                    words.extend(parts);
                    continue;
                }
            }
            words.push(whole);
        }
        words
    }

    /// The word in `token`, if there is one. `budget` bounds the phones that are put together for it.
    fn look_up<'a>(&'a self, token: &'a str, budget: usize) -> Option<PromptWord<'a>> {
        let (spelling, listed) = self.find(token);
        let phrases: Vec<Phrase<'_>> = match listed {
            _ if !spelling.contains(is_composed) => Vec::new(),
            Some(_) => Vec::from_iter(self.phrase(spelling.split('-'))),
            None => numbers::readings(spelling)
                .iter()
                .filter_map(|words| self.phrase(words.split_whitespace()))
                .collect(),
        };
        let listed = listed.unwrap_or_default();
        let accepted = if phrases.is_empty() {
            listed.into()
        } else {
            phrase::pronounce(listed, &phrases, budget).into()
        };
        (!spelling.is_empty()).then_some(PromptWord { spelling, accepted })
    }

    fn phrase<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<Phrase<'_>> {
        words.map(|word| self.get(word)).collect()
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
        let candidates = [dotted, Some(elided), Some(bare), abbreviated, Some(token)];
        let mut candidates = candidates.into_iter().flatten();
        (candidates.clone())
            .find_map(|word| Some((word, Some(self.exactly(word)?))))
            .or_else(|| candidates.find_map(|word| Some((word, Some(self.unaccented(word)?)))))
            .unwrap_or((bare, None))
    }

    /// *Café* as *cafe*. In other scripts than the Latin one, a mark makes another letter.
    fn unaccented(&self, word: &str) -> Option<&[Pronunciation]> {
        if word.is_ascii() {
            return None;
        }
        let plain: String = fold(word)
            .nfd()
            .filter(|&own| !is_combining_mark(own))
            .collect();
        self.exactly(&plain).filter(|_| plain.is_ascii())
    }
}

fn is_between_words(letter: char) -> bool {
    letter.is_whitespace() || "—–…".contains(letter)
}

/// Whether `letter` shows that a word may be a number or a compound.
fn is_composed(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '-'
}

/// The parts of a compound. Only a hyphen parts two digits, since *1/2* is not *one two*.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    let is_digit = |own: char| own.is_ascii_digit();
    let cuts = word
        .match_indices(|letter| !is_in_word(letter) && !is_apostrophe(letter))
        .map(|(at, mark)| (at, at + mark.len()))
        .filter(move |&(at, after)| {
            &word[at..after] == "-"
                || !(word[..at].ends_with(is_digit) && word[after..].starts_with(is_digit))
        });
    cuts.chain([(word.len(), word.len())])
        .scan(0, |start, (at, after)| {
            Some(&word[std::mem::replace(start, after)..at])
        })
}

/// Symbols that are read aloud count, so that they are reported when the lexicon lacks them.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || is_combining_mark(letter) || "&%+=@$€£".contains(letter)
}

pub(super) fn is_apostrophe(letter: char) -> bool {
    matches!(letter, '\'' | '’' | '‘' | 'ʼ' | '´')
}
