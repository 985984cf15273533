//! A whole sentence: the prompt, a lexicon and the recogniser's unsegmented phones.

use std::ops::Range;

use phono_rules::{ExtraSpeech, Lexicon, PromptWord, Pronunciation, Segment, Segmentation};
use serde::{Deserialize, Serialize};

use crate::error::{Abstention, Error};
use crate::evidence::{Heard, Word};
use crate::feedback::{Feedback, Priority};
use crate::grading::context::{Context, Tally};
use crate::grading::grader::Grader;
use crate::grading::prediction::Prediction;
use crate::grading::predictor::Predictor;
use crate::scale::Grade;

/// A word whose absence is less probable than this is graded on all its readings.
const SURELY_SKIPPED: f64 = 0.9;

/// What else a sentence's words are judged against.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Background {
    /// Nothing: each word stands alone.
    #[default]
    None,
    /// The rest of the sentence.
    Sentence,
    /// That, and the learner's earlier words: the merged [`GradedSentence::tally`] of each sentence.
    History(Tally),
}

/// What became of a word of the prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It was said, and graded.
    Graded(Word, Prediction),
    /// The predictor gives no score, or the word is lost in noise. It does not count towards the sentence's.
    Abstained(Word, Abstention),
    /// Nothing was heard for it, with a probability of 0.9 or more. It scores 4, but has no errors of pronunciation to practise.
    Skipped,
    /// The lexicon lacks it. It does not count towards the sentence's score.
    Unknown,
}

impl Verdict {
    /// Grades a word without context, and keeps it with the result.
    pub fn of(word: Word, predictor: &(impl Predictor + ?Sized)) -> Self {
        let prediction = predictor.predict(&word, &Context::NONE);
        Self::new(word, prediction)
    }

    /// Keeps a word with what a predictor said of it.
    pub fn new(word: Word, prediction: Result<Prediction, Abstention>) -> Self {
        match prediction {
            Ok(prediction) => Self::Graded(word, prediction),
            Err(reason) => Self::Abstained(word, reason),
        }
    }

    /// The word and its prediction, if it was graded.
    pub fn graded(&self) -> Option<(&Word, &Prediction)> {
        match self {
            Self::Graded(word, prediction) => Some((word, prediction)),
            _ => None,
        }
    }

    /// The word's score: 4 if it was skipped, and none if it is unknown or was not assessed.
    pub fn score(&self) -> Option<f64> {
        self.graded()
            .map(|graded| graded.1.score)
            .or(self.grade().map(f64::from))
    }

    /// The word's grade, on the same terms as its score.
    pub fn grade(&self) -> Option<Grade> {
        self.graded()
            .map(|graded| graded.1.grade)
            .or(matches!(self, Self::Skipped).then_some(Grade::Major))
    }
}

/// One word of a [`GradedSentence`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SentenceWord {
    /// The word as the prompt has it, without punctuation.
    pub spelling: String,
    /// The most probable of the sentence's hypotheses that has the word's best reading.
    pub hypothesis: usize,
    /// The word's phones in that hypothesis. Its errors' heard indices count from the start of this.
    pub span: Range<usize>,
    /// What became of it.
    pub verdict: Verdict,
}

impl SentenceWord {
    /// The word's prediction, if it was graded.
    pub fn prediction(&self) -> Option<&Prediction> {
        self.verdict.graded().map(|graded| graded.1)
    }

    /// The [score](Verdict::score) of its verdict.
    pub fn score(&self) -> Option<f64> {
        self.verdict.score()
    }

    /// The [grade](Verdict::grade) of its verdict.
    pub fn grade(&self) -> Option<Grade> {
        self.verdict.grade()
    }
}

/// A reading of a prompt, graded word by word. See [`Grader::grade_sentence`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GradedSentence {
    /// Every word of the prompt, in order.
    pub words: Vec<SentenceWord>,
    /// Fillers, false starts and added words in the best hypothesis. They are not scored.
    pub extra: Vec<ExtraSpeech>,
    /// The graded words without context, to [merge](Tally::merge) into the learner's history.
    pub tally: Tally,
}

impl GradedSentence {
    /// Grades a sentence with any predictor, and with context if you wish.
    ///
    /// Each hypothesis is cut into words by itself, and a word's readings are pooled over them.
    ///
    /// ```
    /// use gradation_models::{Background, GradedSentence, Grader, Tally};
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("very V EH1 R IY0\ngood G UH1 D", Notation::Arpabet)?;
    /// let mut history = Tally::default();
    /// for heard in ["wɛɹi gʊt", "vɛɹi gʊd"] {
    ///     let heard = Notation::Ipa.parse(heard)?;
    ///     let sentence = GradedSentence::new(&Grader::english(), "Very good!", &lexicon, heard, Background::History(history))?;
    ///     history.merge(&sentence.tally);
    /// }
    /// assert_eq!((history.words(), history.mispronounced()), (4, Some(0.5)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For a prompt without words, or past the limits of [`Heard`] and of
    /// [`Comparer::compare_utterance`](phono_rules::Comparer::compare_utterance).
    pub fn new(
        predictor: &(impl Predictor + ?Sized),
        prompt: &str,
        lexicon: &Lexicon,
        heard: impl Into<Heard>,
        background: Background,
    ) -> Result<Self, Error> {
        let (heard, prompt, comparer) =
            (heard.into(), lexicon.prompt(prompt), predictor.comparer());
        heard.check_size()?;
        if prompt.is_empty() {
            return Err(Error::Empty("word in the prompt"));
        }
        let cuts = heard
            .hypotheses()
            .iter()
            .map(|hypothesis| comparer.find_words(&prompt, &hypothesis.phones));
        let mut cuts: Vec<Segmentation> = cuts.collect::<Result<_, _>>()?;
        let found = prompt
            .iter()
            .enumerate()
            .map(|(index, word)| find_word(word, &heard, &cuts, index));
        let (mut words, said): (Vec<SentenceWord>, Vec<Option<Word>>) =
            found.collect::<Result<_, _>>()?;

        let (mut tally, to_grade) = (Tally::default(), said.iter().flatten());
        let predictions: Vec<_> = if background == Background::None {
            let alone =
                Vec::from_iter(to_grade.map(|word| predictor.predict(word, &Context::NONE)));
            tally = alone.iter().flatten().collect();
            alone
        } else {
            predictor.predict_together(&Vec::from_iter(to_grade), &mut |alone| {
                tally = Tally::default();
                alone.iter().for_each(|own| tally.merge(own));
                let history = match background {
                    Background::History(history) => history,
                    _ => Tally::default(),
                };
                alone
                    .iter()
                    .map(|own| Context {
                        utterance: tally.without(own),
                        history,
                    })
                    .collect()
            })
        };
        let graded = words
            .iter_mut()
            .zip(said)
            .filter_map(|(entry, word)| Some((entry, word?)));
        for ((entry, word), prediction) in graded.zip(predictions) {
            entry.verdict = Verdict::new(word, prediction);
        }
        Ok(Self {
            words,
            extra: std::mem::take(&mut cuts[0].extra),
            tally,
        })
    }

    /// The mean of the words' [scores](SentenceWord::score); `None` if no word has one.
    pub fn score(&self) -> Option<f64> {
        let scores: Vec<f64> = self.words.iter().filter_map(SentenceWord::score).collect();
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// The graded words, as [`Feedback`] takes them. Chain those of many sentences for a history.
    pub fn graded(&self) -> impl Iterator<Item = (&Word, &Prediction)> {
        self.words.iter().filter_map(|word| word.verdict.graded())
    }

    /// What to practise first, by the default [`Feedback`].
    pub fn priorities(&self, lexicon: &Lexicon) -> Vec<Priority> {
        Feedback::new()
            .with_lexicon(lexicon)
            .priorities(self.graded())
    }
}

/// Word `index` of the prompt, from its span in each hypothesis. If it was said, it comes with the
/// [`Word`] whose grading replaces its verdict.
fn find_word(
    expected: &PromptWord,
    heard: &Heard,
    cuts: &[Segmentation],
    index: usize,
) -> Result<(SentenceWord, Option<Word>), Error> {
    let phones = |hypothesis: usize| {
        &heard.hypotheses()[hypothesis].phones[cuts[hypothesis].words[index].span.clone()]
    };
    let own = if heard.confidences().is_some() {
        heard.part(cuts[0].words[index].span.clone())
    } else {
        let readings = heard.hypotheses().iter().enumerate();
        let readings = readings.map(|(number, hypothesis)| {
            (
                Pronunciation::from(phones(number)),
                hypothesis.probability.get(),
            )
        });
        // The recogniser's doubt about the sentence is shared equally among its words.
        Heard::from_weights(
            readings.collect(),
            (1.0 - heard.doubt()).powf(1.0 / cuts[0].words.len() as f64),
        )
    };
    let hypothesis = (0..cuts.len())
        .find(|&number| phones(number) == own.best().segments())
        .unwrap_or(0);
    let (cut, all) = (&cuts[hypothesis], &heard.hypotheses()[hypothesis].phones);
    let place = &cut.words[index];
    // Noise may have swallowed a word's edge, or a whole word anywhere in the stretch that it is in.
    let is_noise = |at: usize| {
        let stretch = cut
            .extra
            .iter()
            .find(|extra| place.span.is_empty() && extra.span.contains(&at));
        let span = stretch.map_or(at..at.saturating_add(1), |extra| extra.span.clone());
        all.get(span)
            .is_some_and(|own| own.contains(&Segment::NOISE))
    };
    let noise = [place.span.start.wrapping_sub(1), place.span.end].map(is_noise);
    let word = |heard: Heard| {
        Word::new(expected.accepted.iter().cloned(), heard)
            .map(|word| word.with_spelling(expected.spelling))
    };
    let (verdict, said) = if expected.accepted.is_empty() {
        (Verdict::Unknown, None)
    } else if place.span.is_empty() && noise.contains(&true) {
        let noise = word(Pronunciation::from(&[Segment::NOISE][..]).into())?;
        (Verdict::Abstained(noise, Abstention::NotAssessed), None)
    } else if place.span.is_empty() && own.hypotheses()[0].probability.get() >= SURELY_SKIPPED {
        (Verdict::Skipped, None)
    } else {
        let said = word(if heard.is_narrow() { own.narrow() } else { own })?;
        let said = said
            .with_neighbours(place.previous, place.next)
            .with_noise_beside(noise);
        (Verdict::Unknown, Some(said))
    };
    let spelling = expected.spelling.to_owned();
    Ok((
        SentenceWord {
            spelling,
            hypothesis,
            span: place.span.clone(),
            verdict,
        },
        said,
    ))
}

impl Grader {
    /// Finds each word of `prompt` in what was heard, and grades it without context.
    ///
    /// `heard` is a [`Pronunciation`], or a recogniser's output as [`Heard`]. A skipped word scores
    /// 4; extra speech and words that the lexicon lacks are reported and not scored.
    /// [`GradedSentence::new`] takes context too.
    ///
    /// ```
    /// use gradation_models::Grader;
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("i AY1\nthink TH IH1 NG K\nsink S IH1 NG K\nso S OW1", Notation::Arpabet)?;
    /// let sentence = Grader::english().grade_sentence("I think so.", &lexicon, Notation::Ipa.parse("aɪsɪŋksoʊ")?)?;
    /// assert!(sentence.words[1].score() > sentence.words[2].score());
    /// let first = &sentence.priorities(&lexicon)[0];
    /// assert_eq!(first.to_string(), "θ said as s: put the tongue to the teeth, not the gum ridge");
    /// assert_eq!(first.examples[0].sounds_like.as_deref(), Some("sink"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`GradedSentence::new`].
    pub fn grade_sentence(
        &self,
        prompt: &str,
        lexicon: &Lexicon,
        heard: impl Into<Heard>,
    ) -> Result<GradedSentence, Error> {
        GradedSentence::new(self, prompt, lexicon, heard, Background::None)
    }
}
