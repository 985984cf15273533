//! The `import` program.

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
}

#[derive(Serialize)]
struct Summary {
    speakers: usize,
    words: usize,
    tables: Vec<Written>,
}

#[derive(Serialize)]
struct Written {
    file: String,
    rows: usize,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (corpus, tables) = match &args.source {
        Some(Source::Speechocean762 { folder, out }) => {
            let corpus = Corpus::read(folder)?;
            let tables = save(&corpus, out)?;
            (corpus, tables)
        }
        None => (Corpus::excerpt()?, Vec::new()),
    };
    if corpus.unread_names > 0 {
        note(format_args!(
            "{} name(s) of what was said are not ARPAbet, and became <unk>",
            corpus.unread_names
        ));
    }
    let summary = Summary {
        speakers: corpus.speakers(),
        words: corpus.words.len(),
        tables,
    };
    if args.json {
        return write_json(out, &summary);
    }
    if args.source.is_none() {
        note(format_args!(
            "no corpus was given, so this is {}",
            Corpus::EXCERPT
        ));
        return Ok(out.write_all(&corpus.words_table(Transcription::Named).to_csv()?)?);
    }
    let mut table = TextTable::new(["file", "rows"]);
    for written in &summary.tables {
        table.row([written.file.clone(), written.rows.to_string()]);
    }
    Ok(write!(
        out,
        "{} words by {} speakers\n\n{table}",
        summary.words, summary.speakers
    )?)
}

fn save(corpus: &Corpus, out: &Path) -> Result<Vec<Written>> {
    let progress = Progress::new("making tables");
    let mut files = Vec::new();
    for (done, kind) in Transcription::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .enumerate()
    {
        progress.set(done, Transcription::ALL.len() + 1);
        let folder = out.join(kind.map_or("prompts", Transcription::name));
        for (name, table) in [
            (
                "words.csv",
                kind.map_or_else(|| corpus.prompts_table(), |kind| corpus.words_table(kind)),
            ),
            (
                "ratings.csv",
                corpus.ratings_table(kind.unwrap_or(Transcription::Agreed)),
            ),
        ] {
            let (path, text) = (folder.join(name), table.to_csv()?);
            // These are common names, and the file may be someone's only copy of their own study.
            if path.exists() && !std::fs::read(&path).is_ok_and(|own| own == text) {
                bail!(
                    "{} exists and holds something else; remove it, or choose another --out",
                    path.display()
                );
            }
            files.push((path, text, table.rows().len()));
        }
    }
    let write = |(path, text, rows): (PathBuf, _, _)| {
        let folder = path.parent().unwrap_or(out);
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        write_file(&path, text)?;
        Ok(Written {
            file: path.display().to_string(),
            rows,
        })
    };
    files.into_iter().map(write).collect()
}
