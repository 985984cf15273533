//! Reads a sentences table, and gathers the rows of a words table into sentences.

use anyhow::{Context, Result, bail, ensure};
use gradation_models::{Sentence, Word};
use phono_rules::{Comparer, Lexicon, PromptWord};
use rustc_hash::FxHashMap;

use crate::hypotheses::Hypotheses;
use crate::names::check_table;
use crate::options::NotationOptions;
use crate::posteriors::Recordings;
use crate::progress::Progress;
use crate::speech::SpeechColumns;
use crate::table::{Column, Row, Rows, Table};
use crate::words::NOT_WITH_HYPOTHESES;

/// One reading of a prompt.
#[derive(Debug)]
pub struct Utterance {
    /// Its id.
    pub name: String,
    /// Who spoke.
    pub speaker: Option<String>,
    /// Its prompt, if that was given as text.
    pub text: Option<String>,
    /// Its words, or why it cannot be read.
    pub sentence: Result<Sentence>,
}

impl Utterance {
    fn new(name: String, speaker: Option<String>, sentence: Result<Sentence>) -> Self {
        let named = |sentence: Sentence| match &speaker {
            Some(speaker) => sentence.with_speaker(speaker).with_utterance(&name),
            None => sentence.with_utterance(&name),
        };
        Self {
            sentence: sentence.map(named),
            name,
            speaker,
            text: None,
        }
    }

    fn with_text(self, text: String) -> Self {
        Self {
            text: Some(text),
            ..self
        }
    }
}

/// Where the speech of a table is, and how to find words in it.
pub struct Source<'a> {
    /// How phones are written.
    pub notations: NotationOptions,
    /// The comparer of the predictor that will grade the words.
    pub comparer: Comparer,
    /// Posteriors, which stand in for `heard`.
    pub recordings: Option<&'a Recordings<'a>>,
}

/// Whether a table has a `text` for each row, and no `canonical`.
pub fn has_sentences(table: &Table) -> bool {
    table.rows(&["canonical"]).is_err() && table.rows(&["text"]).is_ok()
}

impl Source<'_> {
    /// Reads a table with the columns `text` and `heard`, and optionally `utterance` and `speaker`. The
    /// `hypotheses` are named by utterance.
    pub fn read_sentences(
        &self,
        table: &Table,
        lexicon: &Lexicon,
        hypotheses: Option<&mut Hypotheses>,
        also_required: &[&str],
    ) -> Result<Vec<Utterance>> {
        let rows = |speech| table.rows(&[&["text", speech], also_required].concat());
        // Utterances are told apart by their speakers too, but hypotheses name only the utterance.
        check_table(
            table.rows(&["text"])?,
            hypotheses.as_ref().map(|_| "utterance"),
        )?;
        let progress = Progress::new("reading sentences");
        let utterances = match self.recordings {
            Some(recordings) => {
                self.recorded(rows("utterance")?, lexicon, recordings, &progress)?
            }
            None => {
                let lines = table.line_count();
                let progress = |row: &Row| progress.set(row.line(), lines);
                self.transcribed(rows("heard")?, lexicon, hypotheses, progress)?
            }
        };
        if utterances.is_empty() {
            bail!("{} has no rows below its header", table.name());
        }
        Ok(utterances)
    }

    /// Each row is an utterance.
    fn transcribed(
        &self,
        mut rows: Rows,
        lexicon: &Lexicon,
        mut hypotheses: Option<&mut Hypotheses>,
        progress: impl Fn(&Row),
    ) -> Result<Vec<Utterance>> {
        let (columns, speech) = (Columns::new(&mut rows)?, SpeechColumns::new(&mut rows)?);
        let mut utterances = Vec::new();
        while let Some(row) = rows.next_unchecked() {
            progress(&row);
            let prompt = columns.read(&row, utterances.len() + 1);
            let sentence = prompt.checked.and_then(|()| {
                let mut heard = speech.read(&row, self.notations, &[])?;
                if let Some(hypotheses) = &mut hypotheses {
                    ensure!(!speech.has_measures(), row.error(NOT_WITH_HYPOTHESES));
                    heard = hypotheses
                        .heard(&prompt.name, heard.best())?
                        .unwrap_or(heard);
                }
                Sentence::new(&prompt.text, lexicon, heard, &self.comparer)
                    .map_err(|error| row.error(error))
            });
            let utterance = Utterance::new(prompt.name, prompt.speaker, sentence);
            utterances.push(utterance.with_text(prompt.text));
        }
        Ok(utterances)
    }

    /// The rows of one utterance, in order, are its prompt.
    fn recorded(
        &self,
        mut rows: Rows,
        lexicon: &Lexicon,
        recordings: &Recordings,
        progress: &Progress,
    ) -> Result<Vec<Utterance>> {
        let (columns, mut prompts) = (Columns::new(&mut rows)?, Vec::new());
        while let Some(row) = rows.next_unchecked() {
            prompts.push(columns.read(&row, prompts.len() + 1));
        }
        let groups = group(prompts.iter().map(|own| &own.name));
        let utterance = |(done, rows): (usize, &Vec<usize>)| {
            progress.set(done, groups.len());
            let parts = || rows.iter().map(|&row| &prompts[row]);
            let Prompt { name, speaker, .. } = &prompts[rows[0]];
            let text = Vec::from_iter(parts().map(|own| &*own.text)).join(" ");
            let read = || {
                one_speaker(name, parts().map(|own| own.speaker.as_deref()))?;
                if let Some(error) = parts().find_map(|own| own.checked.as_ref().err()) {
                    bail!("{error}");
                }
                Sentence::new(&text, lexicon, &recordings.read(name)?, &self.comparer)
                    .with_context(|| recordings.path(name).display().to_string())
            };
            Utterance::new(name.clone(), speaker.clone(), read()).with_text(text)
        };
        Ok(groups.iter().enumerate().map(utterance).collect())
    }
}

/// The columns of a sentences table, besides those of its speech.
struct Columns {
    text: Column,
    name: Option<Column>,
    speaker: Option<Column>,
}

/// A row of them.
struct Prompt {
    name: String,
    speaker: Option<String>,
    text: String,
    /// Why the row cannot be used.
    checked: Result<()>,
}

impl Columns {
    fn new(rows: &mut Rows) -> Result<Self> {
        Ok(Self {
            text: rows.column("text")?,
            name: rows.optional("utterance")?,
            speaker: rows.optional("speaker")?,
        })
    }

    /// Without ids, a row is named by its `number`.
    fn read(&self, row: &Row, number: usize) -> Prompt {
        let (name, checked) = match self.name.map(|own| row.id(own)) {
            None => (number.to_string(), Ok(())),
            Some(Ok(id)) => (id.into(), Ok(())),
            Some(Err(error)) => (String::new(), Err(error)),
        };
        let speaker = self.speaker.and_then(|own| row.optional_name(own));
        Prompt {
            name,
            speaker: speaker.map(Into::into),
            text: row.text(self.text).to_owned(),
            checked: row.check().and(checked),
        }
    }
}

impl Recordings<'_> {
    /// Finds the rows of each utterance in its posteriors, and gives their indices with it. A row is its
    /// utterance's id and its word, unless that could not be read.
    pub fn sentences(
        &self,
        rows: &[(&str, Option<&Word>)],
        comparer: &Comparer,
    ) -> Vec<(Vec<usize>, Utterance)> {
        let (groups, progress) = (
            group(rows.iter().map(|row| row.0)),
            Progress::new("reading recordings"),
        );
        let total = groups.len();
        let find = |(done, indices): (usize, Vec<usize>)| {
            progress.set(done, total);
            let (name, words) = (rows[indices[0]].0, || {
                indices.iter().map(|&index| rows[index].1)
            });
            let prompt = Vec::from_iter(words().map(|word| PromptWord {
                spelling: word.and_then(Word::spelling).unwrap_or_default(),
                accepted: word.map_or(&[][..], Word::accepted).into(),
            }));
            let speaker = words().flatten().find_map(Word::speaker).map(str::to_owned);
            let read = || {
                one_speaker(name, words().flatten().map(Word::speaker))?;
                Sentence::of_words(&prompt, &self.read(name)?, comparer)
                    .with_context(|| self.path(name).display().to_string())
            };
            let utterance = Utterance::new(name.to_owned(), speaker, read());
            (indices, utterance)
        };
        groups.into_iter().enumerate().map(find).collect()
    }

    /// The same words, each with its part of its utterance's posteriors as what was heard.
    pub fn attach(&self, mut words: Vec<Word>, comparer: &Comparer) -> Result<Vec<Word>> {
        let rows = Vec::from_iter(
            words
                .iter()
                .map(|word| (word.utterance().unwrap_or_default(), Some(word))),
        );
        for (indices, utterance) in self.sentences(&rows, comparer) {
            for (index, word) in indices
                .into_iter()
                .zip(utterance.sentence?.into_words().flatten())
            {
                words[index] = word;
            }
        }
        Ok(words)
    }
}

/// The indices of each name, in the order of the first of each.
pub fn group(names: impl Iterator<Item = impl std::hash::Hash + Eq>) -> Vec<Vec<usize>> {
    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (index, name) in names.enumerate() {
        match *numbers.entry(name).or_insert(groups.len()) {
            known if known < groups.len() => groups[known].push(index),
            _ => groups.push(vec![index]),
        }
    }
    groups
}

fn one_speaker<'a>(utterance: &str, speakers: impl Iterator<Item = Option<&'a str>>) -> Result<()> {
    let mut named = speakers.flatten();
    match named
        .next()
        .and_then(|first| Some((first, named.find(|&own| own != first)?)))
    {
        Some((first, second)) => bail!(
            "the utterance `{utterance:.60}` is of both `{first:.60}` and `{second:.60}`, and has only one file; give each its own id"
        ),
        None => Ok(()),
    }
}
