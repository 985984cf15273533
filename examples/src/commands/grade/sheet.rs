//! Graded words, from a table or a sentence, in one form to print.

use std::ops::Range;

use anyhow::Result;
use gradation_models::{
    ContextLevel, Feedback, GradedSentence, Model, Prediction, Priority, RatingScale, Tally,
    Verdict, Word, predict_all,
};
use phono_rules::Pronunciation;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub(super) struct Sheet {
    pub lines: Vec<Line>,
    /// The mean score.
    pub score: Option<f64>,
    pub extra: Vec<Extra>,
    /// For the built-in words, the experts' mean grade of each line.
    pub experts: Vec<f64>,
}

pub(super) struct Line {
    pub item: Box<str>,
    /// Why the word cannot be graded, or what became of it. A skipped word has no `Word`.
    pub verdict: Result<Verdict, String>,
    /// For a word of a sentence, its place among the heard phones.
    pub span: Option<Range<usize>>,
}

#[derive(Serialize)]
pub(super) struct Extra {
    /// How many words come before it.
    pub position: usize,
    pub heard: Pronunciation,
}

/// The scale that the model's users rate on, unless that is the grades themselves.
pub(super) fn own_scale(model: &Model) -> Option<RatingScale> {
    match model {
        Model::Default(grader) => {
            Some(grader.scale()).filter(|&scale| scale != RatingScale::GRADES)
        }
        _ => None,
    }
}

/// One speaker's words, summed up.
pub(super) struct Learner<'a> {
    pub speaker: &'a str,
    pub tally: Tally,
    pub priorities: Vec<Priority>,
}

impl Line {
    fn new(item: Box<str>, verdict: Result<Verdict>) -> Self {
        Self {
            item,
            verdict: verdict.map_err(|error| format!("{error:#}")),
            span: None,
        }
    }

    pub fn word(&self) -> Option<&Word> {
        match &self.verdict {
            Ok(Verdict::Graded(word, _) | Verdict::Abstained(word, _)) => Some(word),
            _ => None,
        }
    }

    pub fn graded(&self) -> Option<(&Word, &Prediction)> {
        self.verdict.as_ref().ok()?.graded()
    }

    /// Why a word that was read has no prediction.
    pub fn reason(&self) -> Option<String> {
        match &self.verdict {
            Ok(Verdict::Abstained(_, reason)) => Some(reason.to_string()),
            Ok(Verdict::Skipped) => Some("skipped".to_owned()),
            Ok(Verdict::Unknown) => Some("not in the lexicon".to_owned()),
            _ => None,
        }
    }
}

impl Sheet {
    /// Grades each item's word, or notes why it has none.
    pub fn of_words(
        words: impl IntoIterator<Item = (Box<str>, Result<Word>)>,
        model: &Model,
        level: ContextLevel,
    ) -> Self {
        let lines: Vec<Line> = if level == ContextLevel::Word {
            let grade = |(item, word): (_, Result<Word>)| {
                Line::new(item, word.map(|word| Verdict::of(word, model)))
            };
            words.into_iter().map(grade).collect()
        } else {
            let words = Vec::from_iter(words);
            let mut predictions =
                predict_all(model, words.iter().flat_map(|own| &own.1), level).into_iter();
            let mut judge = |word| {
                Verdict::new(
                    word,
                    predictions.next().expect("there is one for each word"),
                )
            };
            words
                .into_iter()
                .map(|(item, word)| Line::new(item, word.map(&mut judge)))
                .collect()
        };
        let score = lines
            .iter()
            .filter_map(Line::graded)
            .map(|graded| graded.1)
            .collect::<Tally>()
            .score();
        Self {
            lines,
            score,
            extra: Vec::new(),
            experts: Vec::new(),
        }
    }

    pub fn of_sentence(sentence: GradedSentence, heard: &Pronunciation) -> Self {
        let extra = sentence.extra.iter().map(|extra| Extra {
            position: extra.position,
            heard: heard[extra.span.clone()].into(),
        });
        let (score, extra) = (sentence.score(), extra.collect());
        let lines = sentence.words.into_iter().map(|word| Line {
            item: word.spelling.into(),
            verdict: Ok(word.verdict),
            span: Some(word.span),
        });
        Self {
            lines: lines.collect(),
            score,
            extra,
            experts: Vec::new(),
        }
    }

    pub fn graded(&self) -> impl Iterator<Item = (&Word, &Prediction)> {
        self.lines.iter().filter_map(Line::graded)
    }

    /// Why each row that cannot be read cannot.
    pub fn unread(&self) -> impl Iterator<Item = &String> {
        self.lines
            .iter()
            .filter_map(|line| line.verdict.as_ref().err())
    }

    /// Each named speaker, in order of name.
    pub fn learners(&self, feedback: &Feedback) -> Vec<Learner<'_>> {
        let mut by_speaker: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (word, prediction) in self.graded() {
            if let Some(speaker) = word.speaker() {
                by_speaker
                    .entry(speaker)
                    .or_default()
                    .push((word, prediction));
            }
        }
        let learners = by_speaker.into_iter().map(|(speaker, graded)| Learner {
            speaker,
            tally: graded.iter().map(|entry| entry.1).collect(),
            priorities: feedback.priorities(graded),
        });
        let mut learners: Vec<_> = learners.collect();
        learners.sort_unstable_by_key(|learner| learner.speaker);
        learners
    }
}
