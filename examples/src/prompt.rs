//! One word or sentence on the command line, in place of a table.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gradation_models::Feedback;
use phono_rules::{Lexicon, Pronunciation};

use crate::options::NotationOptions;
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
    #[arg(long, group = "prompt", requires = "speech")]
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

/// Reads the file that `--lexicon` names, or without one gives the built-in lexicon.
pub fn read_lexicon(path: Option<&Path>, notations: NotationOptions) -> Result<Lexicon> {
    let Some(path) = path else {
        return Ok(Lexicon::english());
    };
    let lexicon = notations
        .parse_lexicon(&read_text(path)?)
        .with_context(|| path.display().to_string())?;
    ensure!(
        !lexicon.is_empty(),
        "{}: the lexicon has no words",
        path.display()
    );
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
