//! The extended recognition network: a lexicon with each word's likely mispronunciations.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::variants::Slots;
use super::{RuleSet, RuleSetError, Variant};
use crate::{Lexicon, Notation, Phone, Pronunciation, RenderError};

/// No pronunciation is written with a smaller probability, since Kaldi refuses 0.
const LEAST_PROBABILITY: f64 = 1e-9;

/// Words with their accepted pronunciations and likely mispronunciations, for a recogniser to
/// choose among.
///
/// ```
/// use phono_rules::{GeneralRule, Lexicon, Notation, RuleSet};
///
/// let mut rules = RuleSet::new();
/// rules.insert("th → s / # _".parse::<GeneralRule>()?, 0.2)?;
/// let network = rules.network(&Lexicon::parse("thin TH IH1 N", Notation::Arpabet)?, 10)?;
/// assert_eq!(network.to_lexiconp(Notation::Arpabet)?, "thin 1.0 TH IH1 N\nthin 0.25 S IH1 N\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Network {
    #[serde(deserialize_with = "checked_words")]
    words: BTreeMap<String, Vec<Variant>>,
}

fn checked_words<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Vec<Variant>>, D::Error> {
    let words = BTreeMap::<String, Vec<Variant>>::deserialize(deserializer)?;
    let is_sound =
        |path: &Variant| !path.pronunciation.is_empty() && (0.0..=1.0).contains(&path.probability);
    for (word, paths) in &words {
        if word.is_empty() || paths.is_empty() || !paths.iter().all(is_sound) {
            return Err(serde::de::Error::custom(format_args!(
                "{word:?} needs pronunciations with phones, and probabilities between 0 and 1"
            )));
        }
    }
    Ok(words)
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
    /// The network of every word in `lexicon`, with up to `limit` mispronunciations each. A word's
    /// accepted pronunciations are taken as equally likely. Parallel with the `rayon` feature.
    ///
    /// # Errors
    /// As [`variants`](Self::variants).
    pub fn network(&self, lexicon: &Lexicon, limit: usize) -> Result<Network, RuleSetError> {
        let entries: Vec<_> = lexicon.iter().collect();
        let slots = self.slots(entries.iter().flat_map(|entry| entry.1));
        let words = crate::batch::try_map(&entries, |&(word, accepted)| {
            Ok((word.to_owned(), self.paths(accepted, limit, &slots)?))
        })?;
        Ok(Network {
            words: words.into_iter().collect(),
        })
    }

    fn paths(
        &self,
        accepted: &[Pronunciation],
        limit: usize,
        slots: &Slots,
    ) -> Result<Vec<Variant>, RuleSetError> {
        let (mut paths, mut wrong) = (Vec::new(), Vec::new());
        // One accepted pronunciation may turn out to be a variant of another.
        let wanted = limit
            .saturating_add(accepted.len() - 1)
            .min(super::MAX_VARIANTS.max(limit));
        for canonical in accepted {
            let (probability, variants) = self.expand(canonical, wanted, slots)?;
            paths.push(Variant {
                pronunciation: canonical.clone(),
                probability,
                edits: Vec::new(),
            });
            wrong.extend(variants);
        }
        wrong.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let phones = |own: &Pronunciation| own.phones().map(Phone::broad).collect::<Vec<_>>();
        let mut seen: FxHashSet<_> = accepted.iter().map(phones).collect();
        paths.extend(
            wrong
                .into_iter()
                .filter(|variant| seen.insert(phones(&variant.pronunciation)))
                .take(limit),
        );
        paths
            .iter_mut()
            .for_each(|path| path.probability /= accepted.len() as f64);
        Ok(paths)
    }
}

impl Network {
    /// Each word, in alphabetical order, with its accepted pronunciations and then its
    /// mispronunciations, the most probable first.
    pub fn words(&self) -> impl Iterator<Item = (&str, &[Variant])> {
        self.words
            .iter()
            .map(|(word, paths)| (word.as_str(), paths.as_slice()))
    }

    /// The text of Kaldi's `lexiconp.txt`. As Kaldi expects, each word's likeliest pronunciation
    /// has probability 1. Spaces within a word become `_`.
    ///
    /// # Errors
    /// If the notation has no symbol for a phone.
    pub fn to_lexiconp(&self, notation: Notation) -> Result<String, RenderError> {
        let mut text = String::new();
        for (word, paths) in self.words() {
            let best = paths.iter().map(usable_probability).fold(0.0, f64::max);
            for path in paths {
                let probability = (usable_probability(path) / best) as f32;
                text += &format!(
                    "{} {probability:?} {}\n",
                    symbol(word),
                    notation.render(&path.pronunciation)?
                );
            }
        }
        Ok(text)
    }

    /// A transducer from phones to words, in OpenFst's text format. Each pronunciation is a loop
    /// through state 0, which is the start and final, and its first arc has the word and the
    /// negative logarithm of its probability. Spaces within a word become `_`.
    ///
    /// # Errors
    /// If the notation has no symbol for a phone.
    pub fn to_openfst(&self, notation: Notation) -> Result<OpenFst, RenderError> {
        let (mut fst, mut phones, mut states) = (String::new(), BTreeSet::new(), 0);
        for (word, paths) in self.words() {
            for path in paths {
                let mut from = 0;
                for (phone, number) in notation
                    .render(&path.pronunciation)?
                    .split_whitespace()
                    .zip(1..)
                {
                    let is_last = number == path.pronunciation.len();
                    states += usize::from(!is_last);
                    let to = if is_last { 0 } else { states };
                    fst += &match number {
                        1 => format!(
                            "0 {to} {phone} {} {:.6}\n",
                            symbol(word),
                            usable_probability(path).ln().abs()
                        ),
                        _ => format!("{from} {to} {phone} <eps>\n"),
                    };
                    phones.insert(phone.to_owned());
                    from = to;
                }
            }
        }
        fst += "0\n";
        let words = self.words.keys().map(|word| symbol(word)).collect();
        Ok(OpenFst {
            fst,
            input_symbols: symbol_table(phones),
            output_symbols: symbol_table(words),
        })
    }
}

fn usable_probability(path: &Variant) -> f64 {
    if path.probability > LEAST_PROBABILITY {
        path.probability.min(1.0)
    } else {
        LEAST_PROBABILITY
    }
}

fn symbol(word: &str) -> String {
    word.replace(
        |letter: char| letter.is_whitespace() || letter.is_control(),
        "_",
    )
}

fn symbol_table(symbols: BTreeSet<String>) -> String {
    let symbols = ["<eps>"].into_iter().chain(
        symbols
            .iter()
            .map(String::as_str)
            .filter(|&own| own != "<eps>"),
    );
    symbols
        .enumerate()
        .map(|(number, symbol)| format!("{symbol} {number}\n"))
        .collect()
}
