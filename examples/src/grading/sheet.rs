//! Graded words, from a table or from sentences, in one form to print.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use anyhow::Result;
use gradation_models::{
    ContextLevel, Feedback, GradedPhone, GradedSentence, Model, Prediction, Priority, RatingScale,
    Summary, Tally, Verdict, Word, predict_all,
};
use phono_rules::Pronunciation;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::sentences::group;

#[derive(Default)]
pub(crate) struct Sheet {
    pub lines: Vec<Line>,
    pub utterances: Vec<Whole>,
    pub extra: Vec<Extra>,
    /// For the built-in words, the experts' mean grade of each line.
    pub experts: Vec<f64>,
}

pub(crate) struct Line {
    pub item: Box<str>,
    /// Why the word cannot be graded, or what became of it. A skipped word has no `Word`.
    pub verdict: Result<Verdict, String>,
    pub found: Option<Box<Found>>,
}

/// What is known of a word that was looked for in a sentence.
#[derive(Default)]
pub(crate) struct Found {
    pub utterance: Option<String>,
    pub speaker: Option<String>,
    pub spelling: String,
    pub text_span: Option<Range<usize>>,
    /// Its place among the heard phones.
    pub span: Range<usize>,
    pub seconds: Option<Range<f64>>,
    pub phones: Vec<GradedPhone>,
    /// Its index among the sheet's utterances.
    pub whole: Option<usize>,
    /// Whether its grade is withheld, since the utterance was no attempt at the prompt.
    pub is_withheld: bool,
}

/// One utterance, summed up.
#[derive(Serialize)]
pub(crate) struct Whole {
    pub utterance: Option<String>,
    pub speaker: Option<String>,
    pub score: Option<f64>,
    #[serde(flatten)]
    pub summary: Summary,
    /// Its prompt, if that was given as text.
    #[serde(skip)]
    pub text: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Extra {
    pub utterance: Option<String>,
    /// How many words come before it.
    pub position: usize,
    pub heard: String,
}

/// The scale that the model's users rate on, unless that is the grades themselves.
pub(crate) fn own_scale(model: &Model) -> Option<RatingScale> {
    Some(model.scale()).filter(|&scale| scale != RatingScale::GRADES)
}

/// One speaker's words, summed up.
pub(crate) struct Learner<'a> {
    pub speaker: &'a str,
    pub tally: Tally,
    pub priorities: Vec<Priority>,
}

impl Line {
    pub fn new(item: Box<str>, verdict: Result<Verdict>) -> Self {
        Self {
            item,
            verdict: verdict.map_err(|error| format!("{error:#}")),
            found: None,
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

    pub fn spelling(&self) -> Option<&str> {
        let found = self
            .found
            .as_ref()
            .map(|own| &*own.spelling)
            .filter(|own| !own.is_empty());
        found.or_else(|| self.word()?.spelling())
    }

    pub fn utterance(&self) -> Option<&str> {
        self.found
            .as_ref()
            .map_or_else(|| self.word()?.utterance(), |own| own.utterance.as_deref())
    }

    pub fn speaker(&self) -> Option<&str> {
        self.found
            .as_ref()
            .map_or_else(|| self.word()?.speaker(), |own| own.speaker.as_deref())
    }

    pub fn seconds(&self) -> Option<Range<f64>> {
        self.found
            .as_ref()
            .map_or_else(|| self.word()?.heard().seconds(), |own| own.seconds.clone())
    }

    pub fn phones(&self) -> Cow<'_, [GradedPhone]> {
        match (&self.found, self.graded()) {
            (Some(found), _) => Cow::Borrowed(&found.phones),
            (None, graded) => graded
                .map(|(word, own)| own.phones(word))
                .unwrap_or_default()
                .into(),
        }
    }

    /// Why a word that was read has no prediction.
    pub fn reason(&self) -> Option<String> {
        match &self.verdict {
            Ok(_) if self.found.as_ref().is_some_and(|own| own.is_withheld) => {
                Some("no attempt".to_owned())
            }
            Ok(Verdict::Abstained(_, reason)) => Some(reason.to_string()),
            Ok(Verdict::Skipped) => Some("skipped".to_owned()),
            Ok(Verdict::Unknown) => Some("not in the lexicon".to_owned()),
            _ => None,
        }
    }
}

fn tally<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Tally {
    let mut tally = Tally::default();
    lines
        .into_iter()
        .flat_map(|line| &line.verdict)
        .for_each(|verdict| tally.add_verdict(verdict));
    tally
}

impl Sheet {
    /// Grades each item's word, or notes why it has none.
    pub fn of_words(
        words: impl IntoIterator<Item = (Box<str>, Result<Word>)>,
        model: &Model,
        level: ContextLevel,
    ) -> Self {
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        let words = words.into_iter().enumerate().map(|(row, (item, word))| {
            let place = |word: Word| {
                let key = word
                    .utterance()
                    .map(|name| FxBuildHasher.hash_one((word.speaker(), name)));
                let position = key.map_or(row, |key| {
                    *counts.entry(key).and_modify(|own| *own += 1).or_default()
                });
                word.with_position(position)
            };
            (item, word.map(place))
        });
        let lines: Vec<Line> = if level == ContextLevel::Word {
            let grade = |(item, word): (_, Result<Word>)| {
                Line::new(item, word.map(|word| Verdict::of(word, model)))
            };
            words.map(grade).collect()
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
        // A lone word is an utterance too.
        let named = Vec::from_iter(
            lines
                .iter()
                .filter(|line| line.utterance().is_some() || lines.len() == 1),
        );
        let whole = |indices: Vec<usize>| {
            let own = || indices.iter().map(|&index| named[index]);
            Whole {
                utterance: named[indices[0]].utterance().map(str::to_owned),
                speaker: named[indices[0]].speaker().map(str::to_owned),
                score: tally(own()).score(),
                summary: Summary::of(own().flat_map(|line| &line.verdict)),
                text: None,
            }
        };
        let groups = group(named.iter().map(|line| (line.speaker(), line.utterance())));
        Self {
            utterances: groups.into_iter().map(whole).collect(),
            lines,
            ..Self::default()
        }
    }

    /// Notes a sentence as a whole, and gives a line for each of its words, named by its spelling.
    pub fn add_sentence(
        &mut self,
        utterance: Option<String>,
        speaker: Option<String>,
        text: Option<String>,
        sentence: GradedSentence,
    ) -> Vec<Line> {
        self.extra.extend(sentence.extra.iter().map(|extra| Extra {
            utterance: utterance.clone(),
            position: extra.position,
            heard: Pronunciation::from(&sentence.heard[extra.span.clone()]).to_string(),
        }));
        self.utterances.push(Whole {
            utterance: utterance.clone(),
            speaker: speaker.clone(),
            score: sentence.score(),
            summary: sentence.summary,
            text,
        });
        let whole = Some(self.utterances.len() - 1);
        let lines = sentence.words.into_iter().map(|word| Line {
            item: word.spelling.as_str().into(),
            verdict: Ok(word.verdict),
            found: Some(Box::new(Found {
                utterance: utterance.clone(),
                speaker: speaker.clone(),
                spelling: word.spelling,
                text_span: word.text_span,
                span: word.span,
                seconds: word.seconds,
                phones: word.phones,
                whole,
                is_withheld: false,
            })),
        });
        lines.collect()
    }

    /// Takes back the grades of each utterance that was no attempt at its prompt.
    #[cfg(feature = "listen")]
    pub fn withhold_non_attempts(&mut self) {
        for line in &mut self.lines {
            if let (Some(found), Ok(verdict)) = (&mut line.found, &mut line.verdict)
                && found
                    .whole
                    .is_some_and(|own| !self.utterances[own].summary.on_prompt)
            {
                *verdict = Verdict::Unknown;
                (found.is_withheld, found.span, found.seconds) = (true, 0..0, None);
                found.phones.clear();
            }
        }
        for whole in self
            .utterances
            .iter_mut()
            .filter(|own| !own.summary.on_prompt)
        {
            let summary = &mut whole.summary;
            (whole.score, summary.accuracy, summary.fluency) = (None, None, None);
            summary.completeness = Some(0.0);
            self.extra.retain(|own| own.utterance != whole.utterance);
        }
    }

    /// The mean score.
    pub fn score(&self) -> Option<f64> {
        tally(&self.lines).score()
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
        let mut by_speaker: FxHashMap<&str, Vec<&Line>> = FxHashMap::default();
        for line in self
            .lines
            .iter()
            .filter(|line| line.verdict.as_ref().is_ok_and(|own| own.score().is_some()))
        {
            if let Some(speaker) = line.speaker() {
                by_speaker.entry(speaker).or_default().push(line);
            }
        }
        let learners = by_speaker.into_iter().map(|(speaker, lines)| Learner {
            speaker,
            tally: tally(lines.iter().copied()),
            priorities: feedback.priorities(lines.into_iter().filter_map(Line::graded)),
        });
        let mut learners: Vec<_> = learners.collect();
        learners.sort_unstable_by_key(|learner| learner.speaker);
        learners
    }
}
