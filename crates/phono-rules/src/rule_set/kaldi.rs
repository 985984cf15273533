//! A network in the symbols of a recogniser's own dictionary, as Kaldi and OpenFst read it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{RuleSet, RuleSetError};
use crate::lexicon::line;
use crate::{Notation, Phone, Phoneme, Pronunciation, Segment};

/// No pronunciation is written with a smaller probability, since Kaldi refuses 0.
const LEAST_PROBABILITY: f64 = 1e-9;

/// Words and pronunciations as text, each pronunciation with its probability.
/// [`RuleSet::extend_dictionary`] makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct KaldiLexicon {
    words: BTreeMap<String, Vec<(f64, String)>>,
}

/// The three texts that OpenFst's `fstcompile` reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenFst {
    /// The arcs and the final state.
    pub fst: String,
    /// The phones, for `--isymbols`.
    pub input_symbols: String,
    /// The words, for `--osymbols`.
    pub output_symbols: String,
}

impl RuleSet {
    /// The text of a recogniser's dictionary, with up to `limit` mispronunciations added to each word.
    ///
    /// Unlike a [`network`](Self::network), it fits the recogniser as it is. Spellings and pronunciations
    /// stay as they are written, entries such as `!SIL SIL` stay, and a mispronunciation has only
    /// phones that the dictionary has. The text is read as [`Lexicon::parse_as_listed`](crate::Lexicon::parse_as_listed)
    /// reads it, and the lines that are listed there as unread are left out.
    ///
    /// ```
    /// use phono_rules::{GeneralRule, Notation, RuleSet};
    ///
    /// let mut rules = RuleSet::new();
    /// rules.insert("th → s / # _".parse::<GeneralRule>()?, 0.2)?;
    /// rules.insert("n → ng / _ #".parse::<GeneralRule>()?, 0.5)?;
    /// let extended = rules.extend_dictionary("!SIL SIL\nIS ih z\nSO s ow\nTHIN th ih n", Notation::Arpabet, 10)?;
    /// assert!(extended.to_lexiconp().ends_with("SO 1.0 s ow\nTHIN 1.0 th ih n\nTHIN 0.25 s ih n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`variants`](Self::variants).
    pub fn extend_dictionary(
        &self,
        text: &str,
        notation: Notation,
        limit: usize,
    ) -> Result<KaldiLexicon, RuleSetError> {
        let mut words = BTreeMap::<&str, (Vec<Pronunciation>, Vec<String>)>::new();
        let mut read = Vec::new();
        for line in line::lines(text, notation) {
            if line.read(notation, &mut read).is_err() {
                continue;
            }
            let is_tokenised = read.len() == 1
                && !line.phones.starts_with(['/', '['])
                && line.phones.split_whitespace().count() >= read[0].len();
            let (accepted, written) = words.entry(line.word).or_default();
            for own in read.drain(..) {
                let rendered = (!is_tokenised)
                    .then(|| notation.render(&own).ok())
                    .flatten();
                let tokens = Vec::from_iter(
                    rendered
                        .as_deref()
                        .unwrap_or(line.phones)
                        .split_whitespace(),
                )
                .join(" ");
                if !written.contains(&tokens) {
                    accepted.push(own);
                    written.push(tokens);
                }
            }
        }
        let symbols = Symbols::new(words.values().flat_map(|own| &own.1), notation);
        let slots = self.slots(words.values().flat_map(|own| &own.0), |phone| {
            symbols.nearest(phone)
        });
        let extend = |(word, (accepted, written)): &(&str, (Vec<_>, Vec<String>))| {
            let is_speech = accepted
                .iter()
                .any(|own: &Pronunciation| own.phones().next().is_some());
            let paths = self.paths(accepted, if is_speech { limit } else { 0 }, &slots)?;
            let write = |(index, path): (usize, super::Variant)| {
                let text = written
                    .get(index)
                    .cloned()
                    .or_else(|| symbols.write(&path.pronunciation))?;
                Some((path.probability, text))
            };
            Ok((
                (*word).to_owned(),
                paths.into_iter().enumerate().filter_map(write).collect(),
            ))
        };
        Ok(KaldiLexicon::new(crate::batch::try_map(
            &Vec::from_iter(words),
            extend,
        )?))
    }
}

/// How a dictionary writes its phones: for each broad phone its tokens, the commonest first.
struct Symbols(FxHashMap<Phone, Vec<(Segment, String)>>);

impl Symbols {
    fn new<'a>(written: impl Iterator<Item = &'a String>, notation: Notation) -> Self {
        let mut counts = FxHashMap::<&str, usize>::default();
        for token in written.flat_map(|own| own.split(' ')) {
            *counts.entry(token).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(token, count)| (std::cmp::Reverse(count), token));
        let mut symbols = FxHashMap::<_, Vec<_>>::default();
        for (token, _) in counts {
            if let Ok(&[segment]) = notation.parse(token).as_deref()
                && let Some(phone) = segment.phone()
            {
                symbols
                    .entry(phone.broad())
                    .or_default()
                    .push((segment, token.to_owned()));
            }
        }
        Self(symbols)
    }

    /// The broad phone that the dictionary has for `phone`, in one token or letter by letter.
    fn nearest(&self, phone: Phone) -> Option<Phone> {
        let spelled_otherwise = match phone.broad() {
            own if own == Phoneme::Ax.phone() => Phoneme::Ah.phone(),
            Phone::AXR => Phoneme::Er.phone(),
            own => own,
        };
        let is_written = |&own: &Phone| self.token(own.into()).is_some();
        [phone.broad(), spelled_otherwise]
            .into_iter()
            .find(is_written)
    }

    fn token(&self, segment: Segment) -> Option<String> {
        let phone = segment.phone()?;
        let Some(tokens) = self.0.get(&phone.broad()) else {
            let parts = phone.parts().map(|part| self.token(part.into()));
            return (phone.letter_count() > 1)
                .then(|| Some(parts.collect::<Option<Vec<_>>>()?.join(" ")))?;
        };
        let unlikeness = |(own, _): &&(Segment, String)| {
            let (stress, wanted) = (own.stress(), segment.stress());
            (
                own.phone() != Some(phone),
                stress.is_stressed() != wanted.is_stressed(),
                stress != wanted,
            )
        };
        Some(tokens.iter().min_by_key(unlikeness)?.1.clone())
    }

    fn write(&self, said: &[Segment]) -> Option<String> {
        let tokens: Option<Vec<_>> = said.iter().map(|&own| self.token(own)).collect();
        Some(tokens?.join(" "))
    }
}

impl KaldiLexicon {
    pub(super) fn new(words: Vec<(String, Vec<(f64, String)>)>) -> Self {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for (word, paths) in words {
            let symbol = word.replace(
                |letter: char| letter.is_whitespace() || letter.is_control(),
                "_",
            );
            let usable = |(probability, phones): (f64, _)| {
                (
                    if probability > LEAST_PROBABILITY {
                        probability.min(1.0)
                    } else {
                        LEAST_PROBABILITY
                    },
                    phones,
                )
            };
            all.entry(symbol)
                .or_default()
                .extend(paths.into_iter().map(usable));
        }
        Self { words: all }
    }

    /// The text of Kaldi's `lexiconp.txt`. As Kaldi expects, each word's likeliest pronunciation
    /// has probability 1. Spaces within a word become `_`.
    pub fn to_lexiconp(&self) -> String {
        let mut text = String::new();
        for (word, paths) in &self.words {
            let best = paths.iter().map(|own| own.0).fold(0.0, f64::max);
            for (probability, phones) in paths {
                text += &format!("{word} {:?} {phones}\n", (probability / best) as f32);
            }
        }
        text
    }

    /// A transducer from phones to words, in OpenFst's text format. Each pronunciation is a loop
    /// through state 0, which is the start and final, and its first arc has the word and the
    /// negative logarithm of its probability. Spaces within a word become `_`.
    pub fn to_openfst(&self) -> OpenFst {
        let (mut fst, mut symbols, mut states) = (String::new(), BTreeSet::new(), 0);
        for (word, paths) in &self.words {
            for (probability, phones) in paths {
                let (mut from, mut phones) = (0, phones.split_whitespace().peekable());
                while let Some(phone) = phones.next() {
                    let is_last = phones.peek().is_none();
                    states += usize::from(!is_last);
                    let to = if is_last { 0 } else { states };
                    fst += &match from {
                        0 => format!("0 {to} {phone} {word} {:.6}\n", probability.ln().abs()),
                        _ => format!("{from} {to} {phone} <eps>\n"),
                    };
                    symbols.insert(phone);
                    from = to;
                }
            }
        }
        fst += "0\n";
        OpenFst {
            fst,
            input_symbols: symbol_table(symbols),
            output_symbols: symbol_table(self.words.keys().map(String::as_str)),
        }
    }
}

fn symbol_table<'a>(symbols: impl IntoIterator<Item = &'a str>) -> String {
    let others = symbols.into_iter().filter(|&own| own != "<eps>");
    let numbered = ["<eps>"].into_iter().chain(others).enumerate();
    numbered
        .map(|(number, symbol)| format!("{symbol} {number}\n"))
        .collect()
}
