//! One word or sentence on the command line, in place of a table.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gradation_models::Feedback;
use phono_rules::{EntryError, Lexicon, LexiconError, Pronunciation};

use crate::options::{NotationOptions, with_hint};
use crate::program::note;
use crate::table::read_text;

/// `--canonical`, `--word`, `--text` and `--heard`.
#[derive(Debug, Clone, Args)]
pub struct PromptOptions {
    /// One word's phones; separate several accepted pronunciations with " | "
    #[arg(long, value_name = "PHONES", group = "prompt", requires = "speech")]
    pub canonical: Option<String>,
    /// That word's spelling, so that its weak forms are accepted
    #[arg(long, requires = "canonical")]
    pub word: Option<String>,
    /// A sentence, whose words are looked up in the lexicon and found in what was heard
    #[arg(
        long,
        group = "prompt",
        requires = "speech",
        allow_hyphen_values = true
    )]
    pub text: Option<String>,
    /// The phones that were heard
    #[arg(long, value_name = "PHONES", group = "speech", requires = "prompt")]
    pub heard: Option<String>,
}

impl PromptOptions {
    /// What the one word is called in the output.
    pub fn item(&self) -> &str {
        self.word.as_deref().unwrap_or("1")
    }

    /// The accepted pronunciations in `--canonical`.
    pub fn accepted(&self, notations: NotationOptions) -> Result<Vec<Pronunciation>> {
        notations
            .parse_accepted(self.canonical.as_deref().unwrap_or_default())
            .context("--canonical")
    }

    /// The phones in `--heard`.
    pub fn heard(&self, notations: NotationOptions) -> Result<Pronunciation> {
        notations
            .parse_heard(self.heard.as_deref().unwrap_or_default())
            .context("--heard")
    }
}

/// The most unread lines of a dictionary that are listed.
const LISTED_LINES: usize = 20;

/// `--lexicon`, and the options that change it.
#[derive(Debug, Clone, Default, Args)]
pub struct LexiconOptions {
    /// A dictionary in place of the built-in CMUdict, such as Britfone, WikiPron, or one of Kaldi or the
    /// Montreal Forced Aligner
    #[arg(long, value_name = "FILE")]
    pub lexicon: Option<PathBuf>,
    /// Accept the aligner's dictionary as it is listed, with its casual variants and folded glides
    #[arg(long, requires = "lexicon")]
    pub as_listed: bool,
    /// A dictionary of words to add. A word that is there already gets these pronunciations instead
    #[arg(long, value_name = "FILE")]
    pub add_words: Option<PathBuf>,
    /// Add a word, or pin a homograph's reading, as in "wind=W IH1 N D". It may be repeated
    #[arg(long, value_name = "WORD=PHONES")]
    pub pronounce: Vec<String>,
}

impl LexiconOptions {
    /// The files that it reads.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.lexicon.iter().chain(&self.add_words)
    }

    /// The lexicon, with its changes.
    pub fn read(&self, notations: NotationOptions) -> Result<Lexicon> {
        let read =
            |path: &PathBuf| parse_lexicon(path, &read_text(path)?, notations, self.as_listed);
        let mut lexicon = self
            .lexicon
            .as_ref()
            .map_or_else(|| Ok(Lexicon::english()), read)?;
        let mut pinned = Lexicon::new();
        for text in &self.pronounce {
            let mut add = || {
                let (word, phones) = text.split_once('=').context("write it as WORD=PHONES")?;
                anyhow::Ok(
                    notations
                        .parse_accepted(phones)?
                        .into_iter()
                        .try_for_each(|own| pinned.insert(word, own))?,
                )
            };
            add().with_context(|| format!("--pronounce `{text:.60}`"))?;
        }
        for changes in self
            .add_words
            .as_ref()
            .map(read)
            .transpose()?
            .iter()
            .chain([&pinned])
        {
            changes
                .iter()
                .try_for_each(|(word, accepted)| lexicon.pin(word, accepted))?;
        }
        Ok(lexicon)
    }
}

/// Reads a dictionary's file, or without one gives the built-in lexicon.
pub fn read_lexicon(path: Option<&Path>, notations: NotationOptions) -> Result<Lexicon> {
    let lexicon = path.map(Path::to_owned);
    LexiconOptions {
        lexicon,
        ..LexiconOptions::default()
    }
    .read(notations)
}

/// Reads the text of the dictionary at `path`, and lists the lines that cannot be read. An error names the
/// option that would read it.
pub fn parse_lexicon(
    path: &Path,
    text: &str,
    notations: NotationOptions,
    as_listed: bool,
) -> Result<Lexicon> {
    let (name, parse) = (
        path.display(),
        if as_listed {
            Lexicon::parse_as_listed
        } else {
            Lexicon::parse
        },
    );
    let explain = |error: LexiconError| match &error.cause {
        EntryError::Phones { cause, .. } => with_hint(&error, cause, "--notation"),
        _ => error.into(),
    };
    let lexicon = parse(text, notations.canonical())
        .map_err(explain)
        .with_context(|| name.to_string())?;
    let unread = lexicon.unread_lines();
    for error in unread.iter().take(LISTED_LINES) {
        note(format_args!("{name}, {error}; the word is left out"));
    }
    if unread.len() > LISTED_LINES {
        note(format_args!(
            "{name}: {} more lines cannot be read",
            unread.len() - LISTED_LINES
        ));
    }
    ensure!(!lexicon.is_empty(), "{name}: the lexicon has no words");
    Ok(lexicon)
}

/// The default feedback. With a lexicon it also flags doubtful errors that make another word. Among
/// hypotheses those are mostly the recogniser's, so there it needs asking for.
pub fn feedback(lexicon: &Lexicon, is_wanted: bool) -> Feedback<'_> {
    match is_wanted {
        true => Feedback::new().with_lexicon(lexicon),
        false => Feedback::new(),
    }
}
