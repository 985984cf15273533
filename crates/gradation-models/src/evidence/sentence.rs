//! A sentence before it is graded: each word of the prompt, with what was heard for it.

use std::ops::Range;

use phono_rules::{
    Comparer, ExtraSpeech, Lexicon, Posteriors, PromptWord, Pronunciation, Segment, Segmentation,
};

use super::frames::Frames;
use super::{Delivery, Heard, Timing, Word};
use crate::error::Error;

/// A word is unheard if its absence is at least this probable.
const UNHEARD: f64 = 0.9;

/// What there is of a whole sentence. A [`Pronunciation`], a [`Heard`] and a reference to
/// [`Posteriors`] each convert into it.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(
    clippy::large_enum_variant,
    reason = "it is made to be passed on at once"
)]
pub enum Speech<'a> {
    /// Phones without word boundaries.
    Phones(Heard),
    /// A CTC recogniser's frames.
    Posteriors(&'a Posteriors),
}

impl<H: Into<Heard>> From<H> for Speech<'_> {
    fn from(heard: H) -> Self {
        Self::Phones(heard.into())
    }
}

impl<'a> From<&'a Posteriors> for Speech<'a> {
    fn from(posteriors: &'a Posteriors) -> Self {
        Self::Posteriors(posteriors)
    }
}

/// A reading of a prompt, cut into its words.
///
/// [`Grader::grade_sentence`](crate::Grader::grade_sentence) makes one and grades it. Make it yourself to
/// take its words as [examples](crate::Example) or for a [`Profile`](crate::Profile), or to
/// [grade many together](crate::GradedSentence::all).
///
/// ```
/// use gradation_models::Sentence;
/// use phono_rules::{Comparer, Lexicon, Notation};
///
/// let lexicon = Lexicon::parse("very V EH1 R IY0\ngood G UH1 D", Notation::Arpabet)?;
/// let heard = Notation::Ipa.parse("wɛɹigʊd")?;
/// let sentence = Sentence::new("Very good!", &lexicon, heard, &Comparer::default())?.with_speaker("ann");
/// let good = sentence.into_words().flatten().last().unwrap();
/// assert_eq!((good.heard().best().len(), good.speaker()), (3, Some("ann")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Sentence {
    pub(crate) words: Vec<Found>,
    pub(crate) extra: Vec<ExtraSpeech>,
    /// The best hypothesis.
    pub(crate) heard: Pronunciation,
    pub(crate) timing: Option<Timing>,
}

/// One word of the prompt, and where it is.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Found {
    pub spelling: String,
    pub text_span: Option<Range<usize>>,
    pub hypothesis: usize,
    pub span: Range<usize>,
    pub seconds: Option<Range<f64>>,
    /// `None` if the lexicon lacks it.
    pub word: Option<Word>,
}

impl Found {
    /// The word, if nothing was heard for it.
    pub fn unheard(&self) -> Option<&Word> {
        self.word.as_ref().filter(|word| {
            let best = &word.heard().hypotheses()[0];
            best.phones.is_empty() && best.probability.get() >= UNHEARD
        })
    }
}

impl Word {
    /// Whether it is a homograph with more than one of its readings accepted, as
    /// [`PromptWord::is_ambiguous`] says. That needs its spelling.
    pub fn is_ambiguous(&self) -> bool {
        let (spelling, accepted) = (self.spelling().unwrap_or_default(), self.accepted().into());
        PromptWord { spelling, accepted }.is_ambiguous()
    }
}

impl Sentence {
    /// Looks up the prompt's words, and finds each in the speech. Give the
    /// [comparer](crate::Predictor::comparer) of the predictor that will grade them.
    ///
    /// Each hypothesis is cut into words by itself, and a word's readings are pooled over them.
    ///
    /// # Errors
    /// For a prompt without words; as [`Comparer::compare_posteriors`]; or past the limits of [`Heard`]
    /// and of [`Comparer::compare_utterance`].
    pub fn new<'a>(
        prompt: &str,
        lexicon: &Lexicon,
        speech: impl Into<Speech<'a>>,
        comparer: &Comparer,
    ) -> Result<Self, Error> {
        Self::of_prompt(prompt, &lexicon.prompt(prompt), speech, comparer)
    }

    /// As [`new`](Self::new), for the words that [`Lexicon::prompt`] found in `prompt`, some of which you
    /// may have pinned. They keep their places in the text.
    ///
    /// ```
    /// use gradation_models::Sentence;
    /// use phono_rules::{Comparer, Lexicon, Notation::Arpabet};
    ///
    /// let lexicon = Lexicon::parse("wind W AY1 N D\nwind(2) W IH1 N D\nup AH1 P", Arpabet)?;
    /// let prompt = "Wind up";
    /// let mut words = lexicon.prompt(prompt);
    /// words[0].accepted = Arpabet.parse_accepted("W AY1 N D")?.into();
    /// let sentence = Sentence::of_prompt(prompt, &words, Arpabet.parse("W IH N D AH P")?, &Comparer::default())?;
    /// assert_eq!(sentence.into_words().flatten().next().unwrap().accepted().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_prompt<'a>(
        prompt: &str,
        words: &[PromptWord<'_>],
        speech: impl Into<Speech<'a>>,
        comparer: &Comparer,
    ) -> Result<Self, Error> {
        let mut sentence = Self::of_words(words, speech, comparer)?;
        for (found, word) in sentence.words.iter_mut().zip(words) {
            found.text_span = word.span_in(prompt);
        }
        Ok(sentence)
    }

    /// As [`new`](Self::new), for words that you have looked up.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_words<'a>(
        prompt: &[PromptWord<'_>],
        speech: impl Into<Speech<'a>>,
        comparer: &Comparer,
    ) -> Result<Self, Error> {
        if prompt.is_empty() {
            return Err(Error::Empty("word in the prompt"));
        }
        let (heard, mut cuts, frames) = match speech.into() {
            Speech::Phones(heard) => {
                heard.check_size()?;
                let cut = |own: &super::Hypothesis| comparer.find_words(prompt, &own.phones);
                let cuts = heard
                    .hypotheses()
                    .iter()
                    .map(cut)
                    .collect::<Result<Vec<_>, _>>()?;
                (heard, cuts, Vec::new())
            }
            Speech::Posteriors(posteriors) => {
                let found = comparer.compare_posteriors(prompt, posteriors)?;
                let frames = Frames::of(&found.words);
                let heard = Heard::from(found.heard).with_times(found.seconds)?;
                (heard, vec![found.segmentation], frames)
            }
        };
        let mut frames = frames.into_iter();
        let find = |(index, word)| find_word(word, &heard, &cuts, index, frames.next());
        let words: Vec<Found> = prompt
            .iter()
            .enumerate()
            .map(find)
            .collect::<Result<_, _>>()?;
        let timed = |found: &Found| {
            let phones = found
                .word
                .as_ref()
                .map_or(found.span.len(), |word| word.accepted()[0].len());
            Some((found.seconds.clone()?, phones))
        };
        let mut sentence = Self {
            timing: Timing::of(words.iter().filter_map(timed)),
            words,
            extra: std::mem::take(&mut cuts[0].extra),
            heard: heard.into_best(),
        };
        if sentence.timing.is_some() || !sentence.extra.is_empty() {
            sentence.note_delivery();
        }
        Ok(sentence)
    }

    fn note_delivery(&mut self) {
        let mut deliveries = vec![Delivery::default(); self.words.len() + 1];
        for extra in &self.extra {
            deliveries[extra.position].extra[0] = extra.span.len();
            if let Some(before) = extra.position.checked_sub(1) {
                deliveries[before].extra[1] = extra.span.len();
            }
        }
        let timed = self.words.iter().enumerate();
        let timed = Vec::from_iter(
            timed.filter_map(|(index, found)| Some((index, found.seconds.clone()?))),
        );
        for pair in timed.windows(2) {
            // The words between, for which nothing was heard, have that much room.
            let (words, pause) = (
                pair[0].0..pair[1].0,
                (pair[1].1.start - pair[0].1.end).max(0.0),
            );
            for index in words {
                (deliveries[index].pauses[1], deliveries[index + 1].pauses[0]) = (pause, pause);
            }
        }
        for (found, delivery) in self.words.iter_mut().zip(deliveries) {
            let sentence = self.timing;
            found.word = found.word.take().map(|word| {
                word.with_delivery(Delivery {
                    sentence,
                    ..delivery
                })
            });
        }
    }

    /// Says who spoke, as [`Word::with_speaker`] does.
    #[must_use]
    pub fn with_speaker(self, speaker: &str) -> Self {
        self.with_each(|word| word.with_speaker(speaker))
    }

    /// Names the sentence, as [`Word::with_utterance`] does.
    #[must_use]
    pub fn with_utterance(self, utterance: &str) -> Self {
        self.with_each(|word| word.with_utterance(utterance))
    }

    fn with_each(mut self, change: impl Fn(Word) -> Word) -> Self {
        self.words
            .iter_mut()
            .for_each(|found| found.word = found.word.take().map(&change));
        self
    }

    /// Each word of the prompt, in order; `None` for one that the lexicon lacks.
    pub fn into_words(self) -> impl Iterator<Item = Option<Word>> {
        self.words.into_iter().map(|found| found.word)
    }
}

/// Word `index` of the prompt, from its span in each hypothesis.
fn find_word(
    expected: &PromptWord,
    heard: &Heard,
    cuts: &[Segmentation],
    index: usize,
    frames: Option<Frames>,
) -> Result<Found, Error> {
    let span = |hypothesis: usize| cuts[hypothesis].words[index].span.clone();
    // Noise may have swallowed a word's edge, or a whole word anywhere in the stretch that it is in.
    let noise_beside = |hypothesis: usize| {
        let (own, all) = (span(hypothesis), &heard.hypotheses()[hypothesis].phones);
        [own.start.wrapping_sub(1), own.end].map(|at| {
            let mut stretches = cuts[hypothesis].extra.iter().filter(|_| own.is_empty());
            let stretch = stretches.find(|extra| extra.span.contains(&at));
            let span = stretch.map_or(at..at.saturating_add(1), |extra| extra.span.clone());
            all.get(span)
                .is_some_and(|own| own.contains(&Segment::NOISE))
        })
    };
    let phones = |hypothesis: usize| match span(hypothesis) {
        own if own.is_empty() && noise_beside(hypothesis).contains(&true) => &[Segment::NOISE],
        own => &heard.hypotheses()[hypothesis].phones[own],
    };
    let own = if cuts.len() == 1 && phones(0).len() == span(0).len() {
        heard.part(span(0), cuts[0].words.len(), frames)
    } else {
        heard.pooled(phones, cuts[0].words.len())
    };
    let best = own.hypotheses().iter().find(|own| !own.phones.is_noise());
    let best = best.map_or(own.best(), |best| &best.phones);
    let hypothesis = (0..cuts.len())
        .find(|&number| phones(number) == best.segments())
        .unwrap_or(0);
    let (place, seconds) = (&cuts[hypothesis].words[index], own.seconds());
    let word = |heard: Heard| {
        let word = Word::new(expected.accepted.iter().cloned(), heard)?;
        let word = if expected.spelling.is_empty() {
            word
        } else {
            word.with_spelling(expected.spelling)
        };
        let word = word.with_position(index);
        Ok::<_, Error>(
            word.with_neighbours(place.previous, place.next)
                .with_noise_beside(noise_beside(hypothesis)),
        )
    };
    Ok(Found {
        spelling: expected.spelling.to_owned(),
        text_span: None,
        hypothesis,
        span: place.span.clone(),
        seconds,
        word: (!expected.accepted.is_empty())
            .then(|| word(own))
            .transpose()?,
    })
}
