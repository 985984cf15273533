//! The `diagnose` program: what a group of learners gets wrong, and how well a detector finds it.

mod corpus;
mod json;
mod report;
mod tables;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use capt_eval::{Convention, Diagnosis, DiagnosisParams};
use clap::Parser;
use perceptual_distance::DistanceTable;

use crate::options::{NotationOptions, PolicyOption};
use crate::output::{paragraph, write_json};
use crate::report::check_page;
use crate::table::{Table, read_text};
use corpus::Corpus;

/// Says which phones a group of learners gets wrong, whether they confuse those that sound alike,
/// and what they should practise. With a `detected` column, it also scores that detector.
///
/// Without arguments it diagnoses simulated learners.
#[derive(Debug, Parser)]
#[command(name = "diagnose")]
pub struct Args {
    /// A table of words or utterances with the columns `canonical` and `heard`, and optionally `l1`,
    /// `word` and `detected`
    #[arg(value_name = "WORDS.csv")]
    words: Option<PathBuf>,
    /// Use only the rows with this first language in their `l1` column
    #[arg(long, value_name = "NAME", requires = "words")]
    l1: Option<String>,
    #[command(flatten)]
    notations: NotationOptions,
    #[command(flatten)]
    policy: PolicyOption,
    /// A confusion is common if it takes this share of a phone's occurrences
    #[arg(long, value_name = "RATE", default_value_t = DiagnosisParams::default().common_rate())]
    common: f64,
    /// Rank and correlate only the phones that occur this often
    #[arg(long, value_name = "N", default_value_t = DiagnosisParams::default().least_total())]
    least_total: u64,
    /// A table that `distances --out` stored, in place of the built-in one
    #[arg(long, value_name = "T.json")]
    distances: Option<PathBuf>,
    /// How to count the detector's decisions: canonical, which counts its insertions, or
    /// three-alignments, which does not
    #[arg(long, default_value_t)]
    convention: Convention,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the tables and plots
    #[arg(long, value_name = "R.html")]
    report: Option<PathBuf>,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let params = DiagnosisParams::new(args.common, args.least_total).context("--common")?;
    if let Some(path) = &args.report {
        check_page(path, args.words.iter().chain(&args.distances))?;
    }
    let distances = match &args.distances {
        Some(path) => serde_json::from_str(&read_text(path)?)
            .with_context(|| format!("{} is not a table from `distances --out`", path.display()))?,
        None => DistanceTable::american_english(),
    };
    let corpus = match &args.words {
        Some(path) => Corpus::read(&Table::read(path)?, args)?,
        None => Corpus::simulated(args)?,
    };
    let diagnosis: Diagnosis =
        (params.run(&corpus.counts, &distances)).with_context(|| corpus.source.clone())?;

    let summary = tables::summary(&corpus, &diagnosis, args);
    if let Some(path) = &args.report {
        report::page(&summary, &corpus, &diagnosis)?.save(path)?;
    }
    if args.json {
        return write_json(out, &json::of(&corpus, &diagnosis, args));
    }
    writeln!(out, "{}", paragraph(&summary))?;
    let sections = (tables::detection(&corpus).into_iter())
        .chain(tables::extremes(&diagnosis))
        .chain([
            tables::correlations(&diagnosis),
            tables::practice(&diagnosis),
        ]);
    for section in sections.filter(|section| !section.table.rows().is_empty()) {
        write!(out, "\n{section}")?;
    }
    Ok(())
}
