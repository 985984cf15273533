//! From a sentence or a table to graded words.

use anyhow::{Result, anyhow, bail};
use gradation_models::{ContextLevel, Feedback, GradedSentence, Model, Predictor, Sentence, Word};
use phono_rules::Lexicon;

use super::sheet::{Found, Line, Sheet};
use crate::hypotheses::Hypotheses;
use crate::options::NotationOptions;
use crate::posteriors::Recordings;
use crate::progress::Progress;
use crate::sentences::{Source, Utterance, has_sentences};
use crate::table::Table;
use crate::words::WordRows;

/// What grades, and how.
pub(crate) struct Job<'a> {
    pub model: &'a Model,
    pub lexicon: &'a Lexicon,
    pub feedback: Feedback<'a>,
    pub notations: NotationOptions,
    pub context: ContextLevel,
}

impl Job<'_> {
    /// One sentence, and its prompt if that was given as text.
    pub fn sentence(&self, sentence: Sentence, text: Option<&str>) -> Sheet {
        let mut sheet = Sheet::default();
        for graded in GradedSentence::all(self.model, vec![sentence], self.context, &self.feedback)
        {
            sheet.lines = sheet.add_sentence(None, None, text.map(str::to_owned), graded);
        }
        sheet
    }

    /// A table of words or of sentences, which must have the `required` columns too.
    pub fn table(
        &self,
        table: &Table,
        required: &[&str],
        recordings: Option<&Recordings>,
        mut hypotheses: Option<Hypotheses>,
    ) -> Result<Sheet> {
        let sheet = if has_sentences(table) {
            let source = Source {
                notations: self.notations,
                comparer: self.model.comparer(),
                recordings,
            };
            self.sentences(source.read_sentences(
                table,
                self.lexicon,
                hypotheses.as_mut(),
                required,
            )?)
        } else {
            let mut rows = WordRows::of(table, self.notations, required, recordings.is_some())?;
            match recordings {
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
        Sheet::of_words(words, self.model, self.context)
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
            text,
            sentence,
        } in utterances
        {
            names.push((name, speaker, text, sentence.map(|own| sentences.push(own))));
        }
        let mut graded =
            GradedSentence::all(self.model, sentences, self.context, &self.feedback).into_iter();
        let lines = |(name, speaker, text, read): (String, _, _, Result<()>)| match read {
            Ok(()) => Ok(sheet.add_sentence(
                Some(name),
                speaker,
                text,
                graded.next().expect("there is one for each sentence"),
            )),
            Err(error) => Err(Failed { name, error }),
        };
        names.into_iter().map(lines).collect()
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
