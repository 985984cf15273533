//! Reads a sentences table, and gathers the rows of a words table into sentences.

use anyhow::{Context, Result, anyhow, bail, ensure};
use gradation_models::{Sentence, Word};
use phono_rules::{Comparer, Lexicon, PromptWord};
use rustc_hash::FxHashMap;

use crate::hypotheses::Hypotheses;
use crate::options::NotationOptions;
use crate::posteriors::Recordings;
use crate::progress::Progress;
use crate::speech::SpeechColumns;
use crate::table::Table;
use crate::words::NOT_WITH_HYPOTHESES;

/// One reading of a prompt.
#[derive(Debug)]
pub struct Utterance {
    /// Its id.
    pub name: String,
    /// Who spoke.
    pub speaker: Option<String>,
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
        }
    }
}

/// Where the speech of a table is, and how to find words in it.
#[derive(Debug)]
pub struct Source<'a> {
    /// How phones are written.
    pub notations: NotationOptions,
    /// The comparer of the predictor that will grade the words.
    pub comparer: Comparer,
    /// Posteriors, which stand in for `heard`.
    pub recordings: Option<&'a Recordings>,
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
        mut hypotheses: Option<&mut Hypotheses>,
        also_required: &[&str],
    ) -> Result<Vec<Utterance>> {
        let speech = if self.recordings.is_some() {
            "utterance"
        } else {
            "heard"
        };
        let mut rows = table.rows(&[&["text", speech], also_required].concat())?;
        let (text, name, speaker) = (
            rows.column("text")?,
            rows.optional("utterance")?,
            rows.optional("speaker")?,
        );
        let speech = self
            .recordings
            .is_none()
            .then(|| SpeechColumns::new(&mut rows))
            .transpose()?;
        let (progress, lines) = (Progress::new("reading sentences"), table.line_count());
        let (mut utterances, mut prompts) = (Vec::new(), Vec::new());
        while let Some(row) = rows.next_unchecked() {
            progress.set(row.line(), lines);
            let id = name.map_or_else(
                || Ok((utterances.len() + prompts.len() + 1).to_string()),
                |own| row.id(own).map(Into::into),
            );
            let speaker = speaker
                .map(|own| row.name(own).into_owned())
                .filter(|own| !own.is_empty());
            let checked = row
                .check()
                .and(id.as_ref().map(|_| ()).map_err(|error| anyhow!("{error}")));
            let id = id.unwrap_or_default();
            let Some(speech) = &speech else {
                prompts.push((id, speaker, checked.map(|()| row.text(text).to_owned())));
                continue;
            };
            let sentence = checked.and_then(|()| {
                let mut heard = speech.read(&row, self.notations, &[])?;
                if let Some(hypotheses) = &mut hypotheses {
                    ensure!(!speech.has_measures(), row.error(NOT_WITH_HYPOTHESES));
                    heard = hypotheses.heard(&id, heard.best())?.unwrap_or(heard);
                }
                Sentence::new(row.text(text), lexicon, heard, &self.comparer)
                    .map_err(|error| row.error(error))
            });
            utterances.push(Utterance::new(id, speaker, sentence));
        }
        if let Some(recordings) = self.recordings {
            let groups = group(prompts.iter().map(|own| &*own.0));
            for (done, rows) in groups.iter().enumerate() {
                progress.set(done, groups.len());
                let (name, speaker, _) = &prompts[rows[0]];
                let read = || {
                    one_speaker(name, rows.iter().map(|&row| prompts[row].1.as_deref()))?;
                    let texts = rows.iter().map(|&row| {
                        prompts[row]
                            .2
                            .as_deref()
                            .map_err(|error| anyhow!("{error}"))
                    });
                    let (text, posteriors) = (
                        texts.collect::<Result<Vec<_>>>()?.join(" "),
                        recordings.read(name)?,
                    );
                    Sentence::new(&text, lexicon, &posteriors, &self.comparer)
                        .with_context(|| recordings.path(name).display().to_string())
                };
                utterances.push(Utterance::new(name.clone(), speaker.clone(), read()));
            }
        }
        if utterances.is_empty() {
            bail!("{} has no rows below its header", table.name());
        }
        Ok(utterances)
    }
}

impl Recordings {
    /// Finds the rows of each utterance in its posteriors, and gives their indices with it. A row is its
    /// utterance's id and its word, unless that could not be read.
    pub fn sentences(
        &self,
        rows: &[(&str, Option<&Word>)],
        comparer: &Comparer,
    ) -> Vec<(Vec<usize>, Utterance)> {
        let (groups, progress) = (
            group(rows.iter().map(|row| row.0)),
            Progress::new("reading posteriors"),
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
            "the utterance `{utterance:.60}` is of both `{first:.60}` and `{second:.60}`, and has only one file of posteriors; give each its own id"
        ),
        None => Ok(()),
    }
}
