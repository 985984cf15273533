//! The `diagnose` program: what a group of learners gets wrong, and how well a detector finds it.

mod corpus;
mod json;
mod report;
mod tables;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use capt_eval::{Convention, Diagnosis, DiagnosisParams};
use clap::Parser;
use perceptual_distance::DistanceTable;
use phono_rules::{Notation, Phone};

use crate::options::{NotationOptions, PolicyOption, with_hint};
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
    /// The phones of the learners' first language, with spaces or commas between them. Those that it
    /// lacks are marked, and tested for being harder
    #[arg(long, value_name = "PHONES")]
    l1_phones: Option<String>,
    /// How --l1-phones are written, if not in --notation
    #[arg(long, value_name = "NOTATION", requires = "l1_phones")]
    l1_notation: Option<Notation>,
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

impl Args {
    fn first_language(&self) -> Result<Option<Vec<Phone>>> {
        let Some(text) = &self.l1_phones else {
            return Ok(None);
        };
        let (text, notation) = (
            text.replace(',', " "),
            self.l1_notation.unwrap_or(self.notations.canonical()),
        );
        // The whole list shows which notation would fit, where one phone may not.
        notation
            .parse(&text)
            .map_err(|error| with_hint(&error, &error, "--l1-notation"))?;
        let phones: Vec<_> = text
            .split_whitespace()
            .map(|own| notation.parse_phone(own))
            .collect::<Result<_, _>>()?;
        ensure!(!phones.is_empty(), "it has no phones");
        Ok(Some(phones))
    }
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let params = DiagnosisParams::new(args.common, args.least_total).context("--common")?;
    let first_language = args.first_language().context("--l1-phones")?;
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

    let transfer = first_language.map(|phones| diagnosis.transfer(phones));
    let transfer = transfer.as_ref();
    let summary = tables::summary(&corpus, &diagnosis, transfer, args);
    if let Some(path) = &args.report {
        report::page(&summary, &corpus, &diagnosis, transfer)?.save(path)?;
    }
    if args.json {
        return write_json(out, &json::of(&corpus, &diagnosis, transfer, args));
    }
    writeln!(out, "{}", paragraph(&summary))?;
    let sections = (tables::detection(&corpus).into_iter())
        .chain(tables::extremes(&diagnosis, transfer))
        .chain(transfer.map(tables::transfer))
        .chain([
            tables::correlations(&diagnosis),
            tables::practice(&diagnosis),
        ]);
    for section in sections.filter(|section| !section.table.rows().is_empty()) {
        write!(out, "\n{section}")?;
    }
    Ok(())
}
