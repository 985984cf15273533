//! The `import` program.

mod textgrid;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::output::{TextTable, write_json};
use crate::program::note;
use crate::progress::Progress;
use crate::save::write_file;
use crate::speechocean::{Corpus, Transcription};

/// Writes the tables that `train`, `evaluate` and `grade` read, from a corpus as it is published.
///
/// Without arguments it prints the words table of three sentences of speechocean762.
#[derive(Debug, Parser)]
#[command(name = "import")]
pub struct Args {
    #[command(subcommand)]
    source: Option<Source>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Source {
    /// Mandarin-speaking learners of English, scored by five experts (Zhang et al., 2021)
    ///
    /// Writes words.csv and ratings.csv in each of OUT/agreed, OUT/named and OUT/marked, and in
    /// OUT/prompts for use with --posteriors. It replaces no file that holds anything else.
    Speechocean762 {
        /// The corpus's folder, which holds train/, test/ and the score files. No audio is read
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The folder to write into
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
    /// TextGrids from Praat, the Montreal Forced Aligner or L2-ARCTIC, long or short
    ///
    /// Writes OUT/words.csv and OUT/segments.csv from the tiers of words and phones. A phone's label may
    /// mark an error as `canonical,heard,kind`. It replaces no file that holds anything else.
    Textgrid(textgrid::Options),
}

#[derive(Serialize)]
struct Summary {
    speakers: usize,
    words: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    notation: Option<phono_rules::Notation>,
    tables: Vec<Written>,
}

#[derive(Serialize)]
struct Written {
    file: String,
    rows: usize,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let summary = match &args.source {
        Some(Source::Speechocean762 { folder, out }) => {
            speechocean(&Corpus::read(folder)?, Some(out))?
        }
        Some(Source::Textgrid(options)) => {
            let tables = options.read()?;
            let files = [
                ("words.csv", &tables.words),
                ("segments.csv", &tables.segments),
            ];
            Summary {
                speakers: tables.speakers,
                words: tables.words.rows().len(),
                notation: Some(tables.notation),
                tables: save(
                    files
                        .into_iter()
                        .map(|(name, table)| File::new(options.out.join(name), table)),
                )?,
            }
        }
        None if args.json => speechocean(&Corpus::excerpt()?, None)?,
        None => {
            note(format_args!(
                "no corpus was given, so this is {}",
                Corpus::EXCERPT
            ));
            return Ok(out.write_all(
                &Corpus::excerpt()?
                    .words_table(Transcription::Named)
                    .to_csv()?,
            )?);
        }
    };
    if args.json {
        return write_json(out, &summary);
    }
    let mut table = TextTable::new(["file", "rows"]);
    for written in &summary.tables {
        table.row([written.file.clone(), written.rows.to_string()]);
    }
    let notation = summary
        .notation
        .map_or(String::new(), |own| format!(", for --notation {own}"));
    Ok(write!(
        out,
        "{} words by {} speakers{notation}\n\n{table}",
        summary.words, summary.speakers
    )?)
}

fn speechocean(corpus: &Corpus, out: Option<&Path>) -> Result<Summary> {
    if corpus.unread_names > 0 {
        note(format_args!(
            "{} name(s) of what was said are not ARPAbet, and became <unk>",
            corpus.unread_names
        ));
    }
    let progress = Progress::new("making tables");
    let files = |out: &Path| {
        let kinds = Transcription::ALL.map(Some).into_iter().chain([None]);
        save(kinds.enumerate().flat_map(|(done, kind)| {
            progress.set(done, Transcription::ALL.len() + 1);
            let folder = out.join(kind.map_or("prompts", Transcription::name));
            let words =
                kind.map_or_else(|| corpus.prompts_table(), |kind| corpus.words_table(kind));
            let ratings = corpus.ratings_table(kind.unwrap_or(Transcription::Agreed));
            [
                File::new(folder.join("words.csv"), &words),
                File::new(folder.join("ratings.csv"), &ratings),
            ]
        }))
    };
    Ok(Summary {
        speakers: corpus.speakers(),
        words: corpus.words.len(),
        notation: None,
        tables: out.map(files).transpose()?.unwrap_or_default(),
    })
}

/// A table that is ready to write.
struct File {
    path: PathBuf,
    text: Vec<u8>,
    rows: usize,
}

impl File {
    fn new(path: PathBuf, table: &TextTable) -> Result<Self> {
        let text = table.to_csv()?;
        // These are common names, and the file may be someone's only copy of their own study.
        if path.exists() && !std::fs::read(&path).is_ok_and(|own| own == text) {
            bail!(
                "{} exists and holds something else; remove it, or choose another --out",
                path.display()
            );
        }
        Ok(Self {
            path,
            text,
            rows: table.rows().len(),
        })
    }
}

/// Writes the files, once all of them are ready.
fn save(files: impl Iterator<Item = Result<File>>) -> Result<Vec<Written>> {
    let write = |File { path, text, rows }| {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        write_file(&path, text)?;
        Ok(Written {
            file: path.display().to_string(),
            rows,
        })
    };
    files
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .map(write)
        .collect()
}
