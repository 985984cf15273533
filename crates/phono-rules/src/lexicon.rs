//! Words and their accepted pronunciations.

mod aligner;
#[cfg(feature = "english")]
mod english;
pub(crate) mod line;
mod parse;
mod prompt;
mod text;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thiserror::Error;

pub use parse::LexiconError;
pub use prompt::PromptWord;
pub(crate) use text::fold;

use crate::notation::excerpt;
use crate::{MAX_ACCEPTED, MAX_PHONES, ParseError, Phoneme, Pronunciation, Segment};

/// Why a word cannot go into a lexicon.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum EntryError {
    /// The pronunciation cannot be read.
    #[error("the pronunciation of {word:?}: {cause}")]
    Phones {
        /// The word.
        word: String,
        /// What is wrong. Positions count from the start of the pronunciation.
        cause: ParseError,
    },
    /// The word has no phones.
    #[error("{0:?} has no pronunciation")]
    NoPronunciation(String),
    /// The word is empty.
    #[error("a pronunciation has no word")]
    NoWord,
    /// The word is past [`MAX_ACCEPTED`] pronunciations, or [`MAX_PHONES`] phones in all.
    #[error(
        "{0:?} is past the limit of {MAX_ACCEPTED} pronunciations and {MAX_PHONES} phones in all"
    )]
    TooLarge(String),
}

/// A pronouncing dictionary. Words are found whatever their case, and may have several
/// pronunciations. `Lexicon::english` is built in, and [`Lexicon::parse`] reads your own.
///
/// ```
/// use phono_rules::{Lexicon, Notation};
///
/// let text = "either IY1 DH ER0\neither(2) AY1 DH ER0 # British\nsink S IH1 NG K";
/// let lexicon = Lexicon::parse(text, Notation::Arpabet)?;
/// assert_eq!(lexicon.get("Either,").map(<[_]>::len), Some(2));
/// assert_eq!(lexicon.words_for(&Notation::Ipa.parse("sɪŋk")?), ["sink"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, Vec<Pronunciation>>")]
pub struct Lexicon {
    built_in: Option<&'static dyn BuiltIn>,
    /// The words that were added, and copies of the built-in ones that were changed.
    entries: Vec<Entry>,
    /// The indices of the former.
    added: Vec<usize>,
    by_word: FxHashMap<Box<str>, usize>,
    /// Built when it is first needed, since most callers only look words up.
    by_sound: OnceLock<FxHashMap<SoundKey, SmallVec<usize, 2>>>,
    unread: Vec<LexiconError>,
}

#[derive(Clone, Debug)]
struct Entry {
    word: Box<str>,
    accepted: SmallVec<Pronunciation, 1>,
    is_everyday: bool,
}

/// A dictionary that is compiled in. Its words are numbered in alphabetical order.
trait BuiltIn: Debug + Sync + RefUnwindSafe {
    fn len(&self) -> usize;
    fn entry(&self, number: usize) -> &Entry;
    fn find(&self, word: &str) -> Option<usize>;
    fn sounding_like(&self, phonemes: &[Phoneme]) -> SmallVec<usize, 2>;
}

type SoundKey = SmallVec<Phoneme, 16>;

impl Lexicon {
    /// A lexicon without words.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pronunciation of `word`, after any that it has. A repeat changes nothing.
    ///
    /// # Errors
    /// If the word or the pronunciation is empty, or the word is past the limits.
    pub fn insert(&mut self, word: &str, pronunciation: Pronunciation) -> Result<(), EntryError> {
        let key = fold(word.trim());
        if key.is_empty() {
            return Err(EntryError::NoWord);
        }
        if pronunciation.is_empty() {
            return Err(EntryError::NoPronunciation(excerpt(word)));
        }
        let known = self.entry(&key).map_or(&[][..], |entry| &entry.accepted);
        if known.contains(&pronunciation) {
            return Ok(());
        }
        let phones = known.iter().map(|own| own.len()).sum::<usize>() + pronunciation.len();
        if known.len() == MAX_ACCEPTED || phones > MAX_PHONES {
            return Err(EntryError::TooLarge(excerpt(word)));
        }
        self.own_entry(key).accepted.push(pronunciation);
        Ok(())
    }

    /// Makes `accepted` the only pronunciations of `word`, which need not be in the lexicon yet. This
    /// pins a [homograph's](PromptWord::is_ambiguous) reading in every prompt.
    ///
    /// ```
    /// use phono_rules::{Lexicon, Notation::Arpabet};
    ///
    /// let mut lexicon = Lexicon::parse("wind W AY1 N D\nwind(2) W IH1 N D", Arpabet)?;
    /// assert!(lexicon.prompt("Wind!")[0].is_ambiguous());
    /// lexicon.pin("wind", &Arpabet.parse_accepted("W IH1 N D")?)?;
    /// assert!(!lexicon.prompt("Wind!")[0].is_ambiguous());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`insert`](Self::insert), or if there is no pronunciation. The lexicon is then as it was.
    pub fn pin(&mut self, word: &str, accepted: &[Pronunciation]) -> Result<(), EntryError> {
        let mut checked = Self::new();
        accepted
            .iter()
            .try_for_each(|own| checked.insert(word, own.clone()))?;
        let Entry { word, accepted, .. } =
            (checked.entries.pop()).ok_or_else(|| EntryError::NoPronunciation(excerpt(word)))?;
        self.own_entry(word).accepted = accepted;
        Ok(())
    }

    /// The entry for `key`, to change: a new one, or a copy if it is built in.
    fn own_entry(&mut self, key: Box<str>) -> &mut Entry {
        self.by_sound.take();
        let index = self
            .by_word
            .get(&key)
            .copied()
            .unwrap_or(self.entries.len());
        if index == self.entries.len() {
            let built_in = self.entry(&key).cloned();
            self.added.extend(built_in.is_none().then_some(index));
            self.by_word.insert(key.clone(), index);
            self.entries.push(built_in.unwrap_or(Entry {
                word: key,
                accepted: SmallVec::new(),
                is_everyday: true,
            }));
        }
        &mut self.entries[index]
    }

    /// Whether English endings and letter names apply. A short word list is taken to be English.
    fn is_english(&self) -> bool {
        self.len() < 1000
            || ["the", "with"]
                .iter()
                .all(|word| self.entry(word).is_some())
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        match self.by_word.get(key) {
            Some(&index) => Some(&self.entries[index]),
            None => self
                .built_in
                .and_then(|all| Some(all.entry(all.find(key)?))),
        }
    }

    /// The accepted pronunciations of `word`, in the order in which they were added. Punctuation
    /// around the word, and accents on its letters, are ignored unless the lexicon has the word with
    /// them. [`prompt`](Self::prompt) also reads numbers and compounds.
    pub fn get(&self, word: &str) -> Option<&[Pronunciation]> {
        self.exactly(word).or_else(|| self.find(word))
    }

    fn exactly(&self, word: &str) -> Option<&[Pronunciation]> {
        self.entry(&fold(word)).map(|entry| &*entry.accepted)
    }

    /// Whether `word` is one that a listener would think of, and not a surname or a rarity.
    ///
    /// In the built-in lexicon, those are the words in SCOWL's lists up to size 35, its size for a
    /// small dictionary. Every word that you add or [parse](Self::parse) counts as one.
    pub fn is_everyday(&self, word: &str) -> bool {
        self.entry(&fold(word))
            .is_some_and(|entry| entry.is_everyday)
    }

    /// The words, in lower case and alphabetical order, that a listener could take `heard` for:
    /// those with the same [nearest English phonemes](crate::Phone::nearest_english), whatever the stress.
    pub fn words_for(&self, heard: &[Segment]) -> Vec<&str> {
        let index = self.by_sound.get_or_init(|| {
            let mut index = FxHashMap::<_, SmallVec<_, _>>::default();
            for (number, entry) in self.entries.iter().enumerate() {
                for key in entry.accepted.iter().filter_map(|own| sound_key(own)) {
                    index.entry(key).or_default().push(number);
                }
            }
            index
        });
        let Some(key) = sound_key(heard) else {
            return Vec::new();
        };
        let own = index.get(&key).into_iter().flatten();
        let mut words: Vec<&str> = own.map(|&number| &*self.entries[number].word).collect();
        if let Some(built_in) = self.built_in {
            let numbers = built_in.sounding_like(&key).into_iter();
            let listed = numbers.map(|number| &*built_in.entry(number).word);
            words.extend(listed.filter(|&word| !self.by_word.contains_key(word)));
        }
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Each word, in lower case, with its pronunciations, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[Pronunciation])> {
        let built_in = self.len() - self.added.len();
        (0..self.len()).map(move |number| {
            let entry = match self.built_in {
                Some(all) if number < built_in => {
                    let entry = all.entry(number);
                    self.by_word
                        .get(&entry.word)
                        .map_or(entry, |&index| &self.entries[index])
                }
                _ => &self.entries[self.added[number - built_in]],
            };
            (&*entry.word, &*entry.accepted)
        })
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.built_in.map_or(0, BuiltIn::len) + self.added.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

fn sound_key(segments: &[Segment]) -> Option<SoundKey> {
    let is_known = segments.iter().all(|own| own.phone().is_some());
    is_known.then(|| segments.iter().flat_map(|own| own.phonemes()).collect())
}

impl PartialEq for Lexicon {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .all(|(word, accepted)| other.exactly(word) == Some(accepted))
    }
}

impl Serialize for Lexicon {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter()
            .collect::<BTreeMap<_, _>>()
            .serialize(serializer)
    }
}

impl TryFrom<BTreeMap<String, Vec<Pronunciation>>> for Lexicon {
    type Error = EntryError;

    fn try_from(words: BTreeMap<String, Vec<Pronunciation>>) -> Result<Self, EntryError> {
        let mut lexicon = Self::new();
        for (word, accepted) in words {
            if accepted.is_empty() {
                return Err(EntryError::NoPronunciation(excerpt(&word)));
            }
            accepted
                .into_iter()
                .try_for_each(|own| lexicon.insert(&word, own))?;
        }
        Ok(lexicon)
    }
}
