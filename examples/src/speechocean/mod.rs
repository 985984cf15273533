//! speechocean762 (Zhang et al., Interspeech 2021), from its public release to our tables.

mod release;
mod word;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::output::TextTable;
use crate::table::{error_at, read_text};
use release::{Details, Scores, Utterances};
pub use word::{RatedWord, Transcription};

/// The rated words of the corpus, by utterance.
#[derive(Debug)]
pub struct Corpus {
    /// The words.
    pub words: Vec<RatedWord>,
    /// How many names of what was said could not be read.
    pub unread_names: usize,
}

/// A file's name and its text.
type File = (String, String);

impl Corpus {
    /// What the [excerpt](Self::excerpt) is, with its credit.
    pub const EXCERPT: &str = "a Mandarin-speaking learner of speechocean762 (Zhang et al., 2021; CC BY 4.0), \
        as its five experts transcribed and graded three sentences";

    /// Reads the release. Its score files are in `folder` or in `folder/resource`.
    pub fn read(folder: &Path) -> Result<Self> {
        let read =
            |path: &Path| Ok::<File, anyhow::Error>((path.display().to_string(), read_text(path)?));
        let find = |name: &str| {
            let places = [folder.join("resource").join(name), folder.join(name)];
            let path = places.iter().find(|path| path.exists()).with_context(|| {
                format!("{} has no {name} or resource/{name}; name the folder that holds train/ and test/", folder.display())
            })?;
            read(path)
        };
        let (scores, details) = (find("scores.json")?, find("scores-detail.json")?);
        let split =
            |name| Ok::<_, anyhow::Error>((name, read(&folder.join(name).join("utt2spk"))?));
        Self::parse(&scores, &details, &[split("train")?, split("test")?])
    }

    /// Three sentences of one training speaker.
    pub fn excerpt() -> Result<Self> {
        let file = |text: &str| ("the built-in excerpt".to_owned(), text.to_owned());
        Self::parse(
            &file(include_str!("../../data/speechocean762/scores.json")),
            &file(include_str!("../../data/speechocean762/scores-detail.json")),
            &[(
                "train",
                file(include_str!("../../data/speechocean762/utt2spk")),
            )],
        )
    }

    fn parse(scores: &File, details: &File, splits: &[(&'static str, File)]) -> Result<Self> {
        let summaries: Utterances<Scores, f64> =
            serde_json::from_str(&scores.1).context(scores.0.clone())?;
        let markups: Utterances<Details, serde::de::IgnoredAny> =
            serde_json::from_str(&details.1).context(details.0.clone())?;
        let mut corpus = Self {
            words: Vec::new(),
            unread_names: 0,
        };
        for (utterance, (speaker, split)) in speakers(splits)? {
            let lacks = |file: &File| {
                format!(
                    "{} lacks the utterance {utterance} of {split}/utt2spk",
                    file.0
                )
            };
            let whole = summaries.get(utterance).with_context(|| lacks(scores))?;
            let (summary, utterance_grade) =
                (&whole.words, whole.accuracy.map(|own| 4.0 - 0.3 * own));
            let markup = &markups
                .get(utterance)
                .with_context(|| lacks(details))?
                .words;
            ensure!(
                summary.len() == markup.len(),
                "the utterance {utterance} has {} words in {}, and {} in {}",
                summary.len(),
                scores.0,
                markup.len(),
                details.0
            );
            for (index, (summary, markup)) in summary.iter().zip(markup).enumerate() {
                let word = RatedWord::new(
                    (split, speaker, utterance, index),
                    summary,
                    markup,
                    utterance_grade,
                    &mut corpus.unread_names,
                );
                corpus.words.push(word.with_context(|| {
                    format!(
                        "{} with {}: utterance {utterance}, word {} ({:.40})",
                        scores.0,
                        details.0,
                        index + 1,
                        summary.text
                    )
                })?);
            }
        }
        ensure!(
            !corpus.words.is_empty(),
            "the utt2spk files list no utterance with words"
        );
        Ok(corpus)
    }

    /// The number of speakers.
    pub fn speakers(&self) -> usize {
        BTreeSet::from_iter(self.words.iter().map(|word| &word.speaker)).len()
    }

    /// The words table, with one kind of transcription as what was heard.
    pub fn words_table(&self, kind: Transcription) -> TextTable {
        let mut table = TextTable::new([
            "item",
            "speaker",
            "utterance",
            "split",
            "word",
            "canonical",
            "heard",
        ]);
        for word in &self.words {
            let [canonical, heard] =
                [&word.canonical, word.heard(kind)].map(|own| own.to_string().to_uppercase());
            let heard = heard.replace("<UNK>", "<unk>");
            table.row([
                &*word.item,
                &word.speaker,
                &word.utterance,
                word.split,
                &word.spelling,
                &canonical,
                &heard,
            ]);
        }
        table
    }

    /// The words table for a recogniser's posteriors: nothing heard, and the experts' grades for each
    /// phone and for the utterance.
    pub fn prompts_table(&self) -> TextTable {
        let mut table = TextTable::new([
            "item",
            "speaker",
            "utterance",
            "split",
            "word",
            "canonical",
            "phone_ratings",
            "utterance_rating",
        ]);
        let short = |grade: &f64| ((grade * 1000.0).round() / 1000.0).to_string();
        for word in &self.words {
            table.row([
                &*word.item,
                &word.speaker,
                &word.utterance,
                word.split,
                &word.spelling,
                &word.canonical.to_string().to_uppercase(),
                &Vec::from_iter(word.phone_grades.iter().map(short)).join(" "),
                &word.utterance_grade.as_ref().map(short).unwrap_or_default(),
            ]);
        }
        table
    }

    /// The ratings that go with a words table.
    pub fn ratings_table(&self, kind: Transcription) -> TextTable {
        let mut table = TextTable::new(["item", "worker", "label"]);
        for word in &self.words {
            for (expert, grade) in word.ratings(kind) {
                table.row([
                    word.item.clone(),
                    format!("expert{}", expert + 1),
                    grade.to_string(),
                ]);
            }
        }
        table
    }
}

/// Each utterance's speaker and split, from Kaldi's `utt2spk` files.
fn speakers<'a>(
    splits: &'a [(&'static str, File)],
) -> Result<BTreeMap<&'a str, (&'a str, &'static str)>> {
    let mut speakers = BTreeMap::new();
    for (split, (name, text)) in splits {
        for (line, number) in text.lines().zip(1..) {
            match Vec::from_iter(line.split_whitespace())[..] {
                [] => {}
                [utterance, speaker] if speakers.insert(utterance, (speaker, *split)).is_none() => {
                }
                [utterance, _] => bail!(error_at(
                    name,
                    number,
                    format_args!("the utterance {utterance:.60} is listed twice")
                )),
                _ => bail!(error_at(
                    name,
                    number,
                    "expected an utterance and its speaker"
                )),
            }
        }
    }
    Ok(speakers)
}
