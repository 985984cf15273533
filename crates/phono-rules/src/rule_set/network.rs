//! The extended recognition network: a lexicon with each word's likely mispronunciations.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::variants::Slots;
use super::{KaldiLexicon, OpenFst, RuleSet, RuleSetError, Variant};
use crate::{Lexicon, Notation, Phone, Pronunciation, RenderError};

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

impl RuleSet {
    /// The network of every word in `lexicon`, with up to `limit` mispronunciations each. A word's
    /// accepted pronunciations are taken as equally likely. Parallel with the `rayon` feature.
    /// For a recogniser that is already trained, use [`extend_dictionary`](Self::extend_dictionary).
    ///
    /// # Errors
    /// As [`variants`](Self::variants).
    pub fn network(&self, lexicon: &Lexicon, limit: usize) -> Result<Network, RuleSetError> {
        let entries: Vec<_> = lexicon.iter().collect();
        let slots = self.slots(entries.iter().flat_map(|entry| entry.1), Some);
        let words = crate::batch::try_map(&entries, |&(word, accepted)| {
            Ok((word.to_owned(), self.paths(accepted, limit, &slots)?))
        })?;
        Ok(Network {
            words: words.into_iter().collect(),
        })
    }

    pub(super) fn paths(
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

    /// As [`KaldiLexicon::to_lexiconp`].
    ///
    /// # Errors
    /// If the notation has no symbol for a phone.
    pub fn to_lexiconp(&self, notation: Notation) -> Result<String, RenderError> {
        Ok(self.write(notation)?.to_lexiconp())
    }

    /// As [`KaldiLexicon::to_openfst`].
    ///
    /// # Errors
    /// If the notation has no symbol for a phone.
    pub fn to_openfst(&self, notation: Notation) -> Result<OpenFst, RenderError> {
        Ok(self.write(notation)?.to_openfst())
    }

    fn write(&self, notation: Notation) -> Result<KaldiLexicon, RenderError> {
        // A recogniser's symbols have no syllable breaks.
        let path = |own: &Variant| {
            Ok((
                own.probability,
                notation.render(&own.pronunciation)?.replace(" .", " "),
            ))
        };
        let word = |(word, paths): (&str, &[Variant])| {
            Ok((
                word.to_owned(),
                paths.iter().map(path).collect::<Result<_, _>>()?,
            ))
        };
        Ok(KaldiLexicon::new(
            self.words().map(word).collect::<Result<_, _>>()?,
        ))
    }
}
