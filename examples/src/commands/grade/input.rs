//! From the program's input to graded words.

use anyhow::{Context, Result, anyhow, bail};
use gradation_models::{
    ContextLevel, Example, Feedback, GradedSentence, Model, Predictor, Sentence, Speech, Word,
};
use phono_rules::{Lexicon, PromptWord};

use super::Args;
use super::sheet::{Found, Line, Sheet};
use crate::hypotheses::Hypotheses;
use crate::posteriors::Recordings;
use crate::program::note;
use crate::progress::Progress;
use crate::sentences::{Source, Utterance, has_sentences};
use crate::speechocean::{Corpus, Transcription};
use crate::table::Table;
use crate::words::{WordRows, context_columns};

pub(super) struct Job<'a> {
    pub args: &'a Args,
    pub model: &'a Model,
    pub lexicon: &'a Lexicon,
    pub feedback: &'a Feedback<'a>,
}

impl Job<'_> {
    pub fn grade(&self) -> Result<Sheet> {
        let (args, single) = (self.args, &self.args.single);
        match &args.words {
            Some(path) => self.table(&Table::read(path)?),
            None if single.canonical.is_some() || single.text.is_some() => self.single(),
            None if args.posteriors.posteriors.is_some() => {
                bail!("--posteriors needs a table, or --text")
            }
            None => self.excerpt(),
        }
    }

    fn single(&self) -> Result<Sheet> {
        let (single, notations, comparer) = (
            &self.args.single,
            self.args.notations,
            self.model.comparer(),
        );
        let (posteriors, heard) = (self.args.posteriors.file(notations)?, || self.args.heard());
        let sentence = match (&single.text, &posteriors) {
            (Some(text), Some(posteriors)) => {
                Sentence::new(text, self.lexicon, posteriors, &comparer)
            }
            (Some(text), None) => Sentence::new(text, self.lexicon, heard()?, &comparer),
            (None, Some(posteriors)) => {
                let word = PromptWord {
                    spelling: single.word.as_deref().unwrap_or_default(),
                    accepted: single.accepted(notations)?.into(),
                };
                Sentence::of_words(&[word], Speech::from(posteriors), &comparer)
            }
            (None, None) => {
                let read = || {
                    let word = Word::new(single.accepted(notations)?, heard()?)?;
                    Ok(single
                        .word
                        .as_deref()
                        .into_iter()
                        .fold(word, Word::with_spelling))
                };
                return Ok(Sheet::of_words(
                    [(single.item().into(), read())],
                    self.model,
                    self.args.context,
                ));
            }
        };
        let sentence = match &self.args.posteriors.posteriors {
            Some(path) => sentence.with_context(|| path.display().to_string())?,
            None => sentence?,
        };
        let mut sheet = Sheet::default();
        for graded in
            GradedSentence::all(self.model, vec![sentence], self.args.context, self.feedback)
        {
            sheet.lines = sheet.add_sentence(None, None, graded);
        }
        Ok(sheet)
    }

    fn table(&self, table: &Table) -> Result<Sheet> {
        let args = self.args;
        let recordings = args.posteriors.folder(args.notations)?;
        let mut hypotheses = Hypotheses::open(args.hypotheses.as_deref(), args.notations)?;
        // Each row of sentences is an utterance, and with a profile that context is only the default.
        let required = match (
            args.context,
            has_sentences(table) || args.profile.profile.is_some(),
        ) {
            (ContextLevel::Utterance, true) => &[],
            (level, _) => context_columns(level),
        };
        let sheet = if has_sentences(table) {
            let source = Source {
                notations: args.notations,
                comparer: self.model.comparer(),
                recordings: recordings.as_ref(),
            };
            self.sentences(source.read_sentences(
                table,
                self.lexicon,
                hypotheses.as_mut(),
                required,
            )?)
        } else {
            let mut rows = WordRows::of(table, args.notations, required, recordings.is_some())?;
            match &recordings {
                Some(recordings) => self.recorded_words(&mut rows, recordings),
                None => self.words(&mut rows, table.line_count(), hypotheses.as_mut()),
            }
        };
        if sheet.lines.is_empty() {
            bail!("{} has no rows below its header", table.name());
        }
        // A bad row leaves its hypotheses unused, which says nothing about the ids.
        if sheet.unread().next().is_none() {
            hypotheses.map(Hypotheses::finish).transpose()?;
        }
        Ok(sheet)
    }

    fn words(
        &self,
        rows: &mut WordRows,
        lines: usize,
        mut hypotheses: Option<&mut Hypotheses>,
    ) -> Sheet {
        let progress = Progress::new("reading words");
        let words = std::iter::from_fn(|| {
            Some(match rows.next_or_bad()? {
                Ok(row) => {
                    progress.set(row.row.line(), lines);
                    (
                        row.item.as_ref().into(),
                        row.with_hypotheses(hypotheses.as_deref_mut()),
                    )
                }
                Err(bad) => (bad.item.into(), Err(bad.error)),
            })
        });
        Sheet::of_words(words, self.model, self.args.context)
    }

    /// A row that cannot be read keeps its place in its utterance, as a word that the lexicon lacks does.
    fn recorded_words(&self, rows: &mut WordRows, recordings: &Recordings) -> Sheet {
        let read = Vec::from_iter(std::iter::from_fn(|| {
            Some(match rows.next_or_bad()? {
                Ok(row) => (
                    row.item.to_string(),
                    row.utterance.as_deref().unwrap_or_default().to_owned(),
                    row.to_word(),
                ),
                Err(bad) => (bad.item, bad.utterance, Err(bad.error)),
            })
        }));
        let prompts = Vec::from_iter(read.iter().map(|row| (&*row.1, row.2.as_ref().ok())));
        let (indices, utterances): (Vec<_>, _) = recordings
            .sentences(&prompts, &self.model.comparer())
            .into_iter()
            .unzip();
        let (mut sheet, mut lines) = (Sheet::default(), Vec::new());
        for (indices, found) in indices
            .into_iter()
            .zip(self.grade_all(utterances, &mut sheet))
        {
            match found {
                Ok(found) => lines.extend(indices.into_iter().zip(found)),
                Err(failed) => {
                    lines.extend(indices.into_iter().map(|index| (index, failed.line())))
                }
            }
        }
        lines.sort_unstable_by_key(|own| own.0);
        let name = |((_, line), (item, _, word)): ((_, Line), (String, _, Result<Word>))| Line {
            item: item.into(),
            verdict: word.map_err(|error| format!("{error:#}")).and(line.verdict),
            found: line.found,
        };
        sheet.lines = lines.into_iter().zip(read).map(name).collect();
        sheet
    }

    fn sentences(&self, utterances: Vec<Utterance>) -> Sheet {
        let mut sheet = Sheet::default();
        let lines = self.grade_all(utterances, &mut sheet).into_iter();
        sheet.lines = lines
            .flat_map(|own| own.unwrap_or_else(|failed| vec![failed.line()]))
            .collect();
        sheet
    }

    /// The lines of each utterance.
    fn grade_all(
        &self,
        utterances: Vec<Utterance>,
        sheet: &mut Sheet,
    ) -> Vec<Result<Vec<Line>, Failed>> {
        let (mut names, mut sentences) = (Vec::new(), Vec::new());
        for Utterance {
            name,
            speaker,
            sentence,
        } in utterances
        {
            names.push((name, speaker, sentence.map(|own| sentences.push(own))));
        }
        let mut graded =
            GradedSentence::all(self.model, sentences, self.args.context, self.feedback)
                .into_iter();
        let lines = |(name, speaker, read): (String, _, Result<()>)| match read {
            Ok(()) => Ok(sheet.add_sentence(
                Some(name),
                speaker,
                graded.next().expect("there is one for each sentence"),
            )),
            Err(error) => Err(Failed { name, error }),
        };
        names.into_iter().map(lines).collect()
    }

    fn excerpt(&self) -> Result<Sheet> {
        note(format_args!(
            "no words were given, so this is {}",
            Corpus::EXCERPT
        ));
        let (mut words, mut experts) = (Vec::new(), Vec::new());
        for rated in Corpus::excerpt()?.words {
            let word = Word::new([rated.canonical.clone()], rated.heard(Transcription::Named))?;
            let word = word
                .with_spelling(&rated.spelling)
                .with_speaker(&rated.speaker)
                .with_utterance(&rated.utterance);
            let grades = rated.ratings(Transcription::Named).map(|own| own.1.into());
            experts.push(Example::new(word.clone(), grades)?.score());
            words.push((rated.spelling.into(), Ok(word)));
        }
        Ok(Sheet {
            experts,
            ..Sheet::of_words(words, self.model, self.args.context)
        })
    }
}

/// An utterance that cannot be read.
struct Failed {
    name: String,
    error: anyhow::Error,
}

impl Failed {
    fn line(&self) -> Line {
        Line {
            found: Some(Box::new(Found {
                utterance: Some(self.name.clone()),
                ..Found::default()
            })),
            ..Line::new(self.name.as_str().into(), Err(anyhow!("{:#}", self.error)))
        }
    }
}
