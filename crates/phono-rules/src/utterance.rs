//! A whole utterance: the prompt's words against one unsegmented string of phones.

mod segmentation;
mod unknown;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Phoneme::{Ch, Jh, Sh, Y, Zh};
use crate::alignment::check_length;
use crate::comparison::check_accepted;
use crate::{
    AlignError, Comparer, Comparison, Costs, Lexicon, Phone, PromptWord, Pronunciation, Segment,
    WordContext,
};

/// The most words in one utterance.
pub const MAX_WORDS: usize = 2048;

/// The most phones in all the accepted pronunciations of one utterance's words.
pub const MAX_PROMPT_PHONES: usize = 32_768;

/// What became of a word of the prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "nearly every word is said")]
pub enum Reading {
    /// It was said, well or badly. Heard indices count from the start of the word's span.
    Said(Comparison),
    /// Nothing was heard for it.
    Skipped,
    /// Its pronunciation is not known. Its span is what its neighbours leave.
    Unknown,
}

/// One word of an [`Utterance`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UtteranceWord {
    /// The word as the prompt has it, without punctuation.
    pub spelling: String,
    /// Its accepted pronunciations; none if it is unknown.
    pub accepted: Vec<Pronunciation>,
    /// The heard segments that belong to it.
    pub span: Range<usize>,
    /// What became of it.
    pub reading: Reading,
    previous: Option<Phone>,
    next: Option<Phone>,
}

impl UtteranceWord {
    /// The word's errors and alignment, if it was said.
    pub fn comparison(&self) -> Option<&Comparison> {
        match &self.reading {
            Reading::Said(comparison) => Some(comparison),
            Reading::Skipped | Reading::Unknown => None,
        }
    }

    /// The spelling and the neighbouring sounds with which the word was compared.
    pub fn context(&self) -> WordContext<'_> {
        WordContext {
            spelling: Some(&self.spelling),
            previous: self.previous,
            next: self.next,
        }
    }
}

/// Speech that belongs to no word of the prompt: a filler, a false start, a repeated or added word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExtraSpeech {
    /// How many of the prompt's words come before it.
    pub position: usize,
    /// Its heard segments.
    pub span: Range<usize>,
}

/// A reading of a prompt, word by word. The spans of the words and of the extra speech together
/// cover what was heard, without overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Utterance {
    /// Every word of the prompt, in order.
    pub words: Vec<UtteranceWord>,
    /// The extra speech, in order.
    pub extra: Vec<ExtraSpeech>,
}

impl<C: Costs> Comparer<C> {
    /// Finds each word of `prompt` in one string of heard phones, and its errors.
    ///
    /// A word for which nothing was heard is [skipped](Reading::Skipped), not a row of deletions.
    /// Two or more stray phones between words are [extra speech](ExtraSpeech), while a single one
    /// is an insertion in the word beside it, unless pauses part it from both. A word that the lexicon lacks is
    /// [unknown](Reading::Unknown), and the others are still aligned.
    ///
    /// ```
    /// use phono_rules::{Comparer, Lexicon, Notation, Reading};
    ///
    /// let lexicon = Lexicon::parse("i AY1\nthink TH IH1 NG K\nso S OW1", Notation::Arpabet)?;
    /// let heard = Notation::Ipa.parse("aɪsɪŋk")?;
    /// let utterance = Comparer::default().compare_utterance("I think so.", &lexicon, &heard)?;
    /// let think = &utterance.words[1];
    /// assert_eq!(think.span, 1..5);
    /// assert_eq!(think.comparison().unwrap().errors()[0].rule.to_string(), "th → s / # _ ih");
    /// assert_eq!(utterance.words[2].reading, Reading::Skipped);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Past [`MAX_WORDS`], [`MAX_PROMPT_PHONES`] or [`MAX_PHONES`](crate::MAX_PHONES) heard phones,
    /// or if a cost is invalid.
    pub fn compare_utterance(
        &self,
        prompt: &str,
        lexicon: &Lexicon,
        heard: &[Segment],
    ) -> Result<Utterance, AlignError> {
        self.compare_words(&lexicon.prompt(prompt), heard)
    }

    /// As [`compare_utterance`](Self::compare_utterance), for words that the caller has looked up.
    ///
    /// # Errors
    /// As [`compare_utterance`](Self::compare_utterance).
    pub fn compare_words(
        &self,
        prompt: &[PromptWord<'_>],
        heard: &[Segment],
    ) -> Result<Utterance, AlignError> {
        let Segmentation { words, extra } = self.find_words(prompt, heard)?;
        let read = |(
            word,
            WordPlace {
                span,
                previous,
                next,
            },
        ): (&PromptWord<'_>, _)| {
            let reading = if word.accepted.is_empty() {
                Reading::Unknown
            } else if span.is_empty() {
                Reading::Skipped
            } else {
                let context = WordContext {
                    spelling: Some(word.spelling),
                    previous,
                    next,
                };
                Reading::Said(self.compare_in(&word.accepted, &heard[span.clone()], context)?)
            };
            Ok(UtteranceWord {
                spelling: word.spelling.to_owned(),
                accepted: word.accepted.to_vec(),
                span,
                reading,
                previous,
                next,
            })
        };
        let words = prompt
            .iter()
            .zip(words)
            .map(read)
            .collect::<Result<_, _>>()?;
        Ok(Utterance { words, extra })
    }

    /// The first half of [`compare_words`](Self::compare_words): where each word is, without its errors.
    ///
    /// # Errors
    /// As [`compare_utterance`](Self::compare_utterance).
    pub fn find_words(
        &self,
        prompt: &[PromptWord<'_>],
        heard: &[Segment],
    ) -> Result<Segmentation, AlignError> {
        check_length(heard.len())?;
        let phones = prompt
            .iter()
            .flat_map(|word| word.accepted.iter())
            .map(|own| own.len())
            .sum();
        if prompt.len() > MAX_WORDS || phones > MAX_PROMPT_PHONES {
            return Err(AlignError::PromptTooLong {
                words: prompt.len(),
                phones,
            });
        }
        prompt
            .iter()
            .filter(|word| !word.accepted.is_empty())
            .try_for_each(|word| check_accepted(&word.accepted))?;

        let mut spans = segmentation::word_spans(self.aligner().costs(), prompt, heard)?;
        self.yield_to_unknown(prompt, &mut spans, heard)?;
        Ok(Segmentation::new(prompt, spans, heard))
    }
}

/// One string of heard phones, cut into a prompt's words. See [`Comparer::find_words`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segmentation {
    /// Where each word of the prompt is.
    pub words: Vec<WordPlace>,
    /// The extra speech, in order.
    pub extra: Vec<ExtraSpeech>,
}

impl Segmentation {
    /// From each word's span, in order.
    pub(crate) fn new(
        prompt: &[PromptWord<'_>],
        spans: Vec<Range<usize>>,
        heard: &[Segment],
    ) -> Self {
        let ends = [0].into_iter().chain(spans.iter().map(|span| span.end));
        let starts = spans.iter().map(|span| span.start).chain([heard.len()]);
        let between = ends
            .zip(starts)
            .enumerate()
            .map(|(position, (end, start))| ExtraSpeech {
                position,
                span: end..start,
            });
        let extra = between.filter(|extra| !extra.span.is_empty()).collect();
        let place = |(index, span)| WordPlace::new(span, prompt.get(index + 1), heard);
        let words = spans.into_iter().enumerate().map(place).collect();
        Self { words, extra }
    }
}

/// Where a word is among the heard phones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WordPlace {
    /// Its heard segments; none if it was skipped.
    pub span: Range<usize>,
    /// The sound before it, for its [`WordContext`].
    pub previous: Option<Phone>,
    /// The sound after it.
    pub next: Option<Phone>,
}

impl WordPlace {
    fn new(span: Range<usize>, following: Option<&PromptWord<'_>>, heard: &[Segment]) -> Self {
        let previous = heard[..span.start]
            .last()
            .and_then(|segment| segment.phone());
        let mut next = heard.get(span.end).and_then(|segment| segment.phone());
        // In *didja*, the `y` of *you* is heard only in the sound before it.
        let nearest = |own: Option<&Segment>| own?.phone().map(Phone::nearest_english);
        let first = following.and_then(|word| word.accepted.first()?.first());
        if nearest(first) == Some(Y)
            && matches!(nearest(heard[span.clone()].last()), Some(Ch | Jh | Sh | Zh))
        {
            next = next.map(|_| Y.phone());
        }
        Self {
            span,
            previous,
            next,
        }
    }
}
