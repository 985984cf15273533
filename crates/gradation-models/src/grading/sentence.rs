//! A whole sentence, graded.

use std::ops::Range;

use phono_rules::{ExtraSpeech, Lexicon, Pronunciation};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Abstention, Error};
use crate::evidence::{Found, Sentence, Speech, Word};
use crate::feedback::{Feedback, Priority};
use crate::grading::context::{Context, ContextLevel, Tally};
use crate::grading::grader::Grader;
use crate::grading::phones::GradedPhone;
use crate::grading::prediction::Prediction;
use crate::grading::predictor::Predictor;
use crate::grading::summary::{Summary, Totals};
use crate::parallel;
use crate::scale::Grade;

/// Several words in a row for which nothing was heard were skipped, if they have so many phones.
const LONG_SILENCE: usize = 7;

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
    /// Nothing was heard for it, and a recogniser is unlikely to have missed it. It scores 4, but has no
    /// errors of pronunciation to practise.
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

impl Tally {
    /// Counts a word, whatever became of it.
    pub fn add_verdict(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Graded(_, prediction) => self.add(prediction),
            Verdict::Skipped => self.add_unsaid(true),
            Verdict::Abstained(_, Abstention::NotAssessed) => self.add_unsaid(false),
            Verdict::Abstained(..) | Verdict::Unknown => {}
        }
    }
}

/// One word of a [`GradedSentence`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SentenceWord {
    /// The word as the prompt has it, without punctuation.
    pub spelling: String,
    /// Its bytes in the prompt, if that was given as text.
    #[serde(default)]
    pub text_span: Option<Range<usize>>,
    /// The most probable of the sentence's hypotheses that has the word's best reading.
    pub hypothesis: usize,
    /// The word's phones in that hypothesis. Its errors' heard indices count from the start of this.
    pub span: Range<usize>,
    /// When it was said, where there are times.
    #[serde(default)]
    pub seconds: Option<Range<f64>>,
    /// What became of it.
    pub verdict: Verdict,
    /// Its [phones](Prediction::phones), if it has a score.
    #[serde(default)]
    pub phones: Vec<GradedPhone>,
    /// Whether [`Feedback`] finds an error in it that is worth pointing out.
    #[serde(default)]
    pub flagged: bool,
    /// Whether it is a [homograph](Word::is_ambiguous) whose wrong reading would pass.
    #[serde(default)]
    pub ambiguous: bool,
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

/// A reading of a prompt, graded as a whole, word by word and phone by phone. See [`Grader::grade_sentence`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GradedSentence {
    /// Every word of the prompt, in order.
    pub words: Vec<SentenceWord>,
    /// The best hypothesis of all that was said.
    #[serde(default)]
    pub heard: Pronunciation,
    /// Its fillers, false starts and added words. They are in no word's score.
    pub extra: Vec<ExtraSpeech>,
    /// Its accuracy, completeness and fluency, and whether it was an attempt at the prompt.
    #[serde(default)]
    pub summary: Summary,
    /// The words without context, to [merge](Tally::merge) into the learner's history. If the sentence
    /// was no attempt at the prompt, they all count as skipped.
    pub tally: Tally,
}

impl GradedSentence {
    /// Grades a sentence with any predictor, and with context if you wish.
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
    /// As [`Sentence::new`].
    pub fn new<'a>(
        predictor: &(impl Predictor + ?Sized),
        prompt: &str,
        lexicon: &Lexicon,
        speech: impl Into<Speech<'a>>,
        background: Background,
    ) -> Result<Self, Error> {
        let sentence = Sentence::new(prompt, lexicon, speech, &predictor.comparer())?;
        Ok(Self::of(
            predictor,
            sentence,
            background,
            &Feedback::new().with_lexicon(lexicon),
        ))
    }

    /// As [`new`](Self::new), for a sentence that is cut into words already, and with your own feedback.
    pub fn of(
        predictor: &(impl Predictor + ?Sized),
        sentence: Sentence,
        background: Background,
        feedback: &Feedback,
    ) -> Self {
        let skipped = skipped(predictor, &sentence);
        let said = sentence.words.iter().zip(&skipped).filter(|own| !own.1);
        let (said, mut tally) = (said.filter_map(|own| own.0.word.as_ref()), Tally::default());
        let history = match background {
            Background::History(history) => history,
            _ => Tally::default(),
        };
        let predictions = if background == Background::None {
            let alone = Vec::from_iter(said.map(|word| predictor.predict(word, &Context::NONE)));
            tally = alone.iter().flatten().collect();
            alone
        } else {
            predictor.predict_together(&Vec::from_iter(said), &mut |alone| {
                tally = Tally::default();
                alone.iter().for_each(|own| tally.merge(own));
                let context = |own| Context {
                    utterance: tally.without(own),
                    history,
                };
                alone.iter().map(context).collect()
            })
        };
        Self::assemble(sentence, &skipped, predictions, tally, feedback)
    }

    /// Grades many sentences, each with as much context as `level` allows. A
    /// [speaker's](Sentence::with_speaker) other sentences are the history of each.
    pub fn all(
        predictor: &(impl Predictor + ?Sized),
        sentences: Vec<Sentence>,
        level: ContextLevel,
        feedback: &Feedback,
    ) -> Vec<Self> {
        let speaker = |sentence: &Sentence| {
            sentence
                .words
                .iter()
                .find_map(|found| found.word.as_ref()?.speaker().map(str::to_owned))
        };
        let mut backgrounds = vec![
            if level == ContextLevel::Word {
                Background::None
            } else {
                Background::Sentence
            };
            sentences.len()
        ];
        if level == ContextLevel::Speaker {
            let alone = parallel::map(&sentences, |own| {
                Self::of(predictor, own.clone(), Background::None, feedback).tally
            });
            let mut totals: FxHashMap<String, Tally> = FxHashMap::default();
            for (name, own) in sentences
                .iter()
                .zip(&alone)
                .filter_map(|own| Some((speaker(own.0)?, own.1)))
            {
                totals.entry(name).or_default().merge(own);
            }
            for ((sentence, own), background) in sentences.iter().zip(&alone).zip(&mut backgrounds)
            {
                *background = speaker(sentence).map_or(*background, |name| {
                    Background::History(totals[&name].without(own))
                });
            }
        }
        let placed = Vec::from_iter(sentences.into_iter().zip(backgrounds));
        parallel::map_owned(placed, |(sentence, background)| {
            Self::of(predictor, sentence, background, feedback)
        })
    }

    fn assemble(
        sentence: Sentence,
        skipped: &[bool],
        predictions: Vec<Result<Prediction, Abstention>>,
        mut tally: Tally,
        feedback: &Feedback,
    ) -> Self {
        let (mut predictions, mut totals) = (predictions.into_iter(), Totals::default());
        let grade = |(found, &is_skipped): (Found, &bool)| {
            let ambiguous = found.word.as_ref().is_some_and(Word::is_ambiguous);
            let (verdict, phones) = match found.word {
                None => (Verdict::Unknown, Vec::new()),
                Some(word) if is_skipped => (Verdict::Skipped, GradedPhone::skipped(&word)),
                Some(word) => {
                    let prediction = predictions.next().unwrap_or(Err(Abstention::NotAssessed));
                    let phones = prediction
                        .as_ref()
                        .map(|own| own.phones(&word))
                        .unwrap_or_default();
                    (Verdict::new(word, prediction), phones)
                }
            };
            totals.add(&verdict, &phones);
            if verdict.graded().is_none() {
                tally.add_verdict(&verdict);
            }
            SentenceWord {
                flagged: verdict
                    .graded()
                    .is_some_and(|(word, own)| feedback.flags(word, own)),
                ambiguous,
                spelling: found.spelling,
                text_span: found.text_span,
                hypothesis: found.hypothesis,
                span: found.span,
                seconds: found.seconds,
                verdict,
                phones,
            }
        };
        let mut words = Vec::from_iter(sentence.words.into_iter().zip(skipped).map(grade));
        for extra in &sentence.extra {
            totals.add_extra(&sentence.heard, extra.span.clone());
        }
        let summary = totals.summary(sentence.timing);
        if !summary.on_prompt {
            tally = tally.all_skipped();
            for word in &mut words {
                if let Verdict::Graded(_, prediction) = &mut word.verdict {
                    prediction.off_prompt = true;
                }
            }
        }
        Self {
            words,
            heard: sentence.heard,
            extra: sentence.extra,
            summary,
            tally,
        }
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

/// Which words were skipped.
fn skipped(predictor: &(impl Predictor + ?Sized), sentence: &Sentence) -> Vec<bool> {
    let mut skipped = Vec::with_capacity(sentence.words.len());
    for run in sentence
        .words
        .chunk_by(|a, b| a.unheard().is_some() && b.unheard().is_some())
    {
        let phones: usize = run
            .iter()
            .filter_map(Found::unheard)
            .map(|word| word.accepted()[0].len())
            .sum();
        let is_doubted = |own: Prediction| !own.is_unsaid();
        let is_skipped = |word| {
            run.len() > 1 && phones >= LONG_SILENCE
                || !predictor
                    .predict(word, &Context::NONE)
                    .is_ok_and(is_doubted)
        };
        skipped.extend(
            run.iter()
                .map(|found| found.unheard().is_some_and(is_skipped)),
        );
    }
    skipped
}

impl Grader {
    /// Finds each word of `prompt` in what was heard, and grades it without context.
    ///
    /// `speech` is a [`Pronunciation`], a recogniser's output as [`Heard`](crate::Heard), or a reference to
    /// its [`Posteriors`](phono_rules::Posteriors). A skipped word scores 4; extra speech and words that
    /// the lexicon lacks are reported, and have no score.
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
    /// assert_eq!(first.to_string(), "the th of “thin” said as the s of “sun”: put the tongue tip lightly between the teeth");
    /// assert_eq!(first.examples[0].sounds_like.as_deref(), Some("sink"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`GradedSentence::new`].
    pub fn grade_sentence<'a>(
        &self,
        prompt: &str,
        lexicon: &Lexicon,
        speech: impl Into<Speech<'a>>,
    ) -> Result<GradedSentence, Error> {
        GradedSentence::new(self, prompt, lexicon, speech, Background::None)
    }
}
