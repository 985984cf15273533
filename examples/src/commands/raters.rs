//! The `raters` program.

mod agreement;
mod charts;
mod findings;
mod gold;
mod input;
mod records;
mod sections;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use kappa_agreement::Scale;
use workerrank::Method;

use crate::options::parse_scale;
use crate::output::write_json;
use crate::ratings::{RaterOptions, RatingColumns};
use crate::save::{PAGE, check_outputs, write_file};
use crate::table::Table;
use findings::Findings;
pub use gold::read_gold;

/// Judges raters, measures their agreement, and gives each item a consensus of its ratings.
#[derive(Debug, Parser)]
#[command(name = "raters")]
pub struct Args {
    /// A table with the columns item, worker and label [default: a simulated study]
    #[arg(value_name = "RATINGS.csv", group = "table")]
    ratings: Option<PathBuf>,
    /// The labels: 1-5, low,mid,high, continuous or continuous:0-100 [default: 1-4]
    #[arg(long, allow_hyphen_values = true, value_parser = parse_scale)]
    scale: Option<Scale>,
    /// The labels have no order; without --scale, they are those in the file
    #[arg(long)]
    nominal: bool,
    /// How raters are judged: default, paper (WorkerRank) or mean (all count alike)
    #[arg(long, default_value_t)]
    method: Method,
    /// Known answers, with the columns item and label; raters are also judged by them
    #[arg(long, value_name = "GOLD.csv", requires = "ratings")]
    gold: Option<PathBuf>,
    #[command(flatten)]
    layout: RaterOptions,
    /// The columns' names; with --raters, the item's is enough [default: item,worker,label]
    #[arg(long, value_name = "ITEM,WORKER,LABEL", requires = "ratings")]
    columns: Option<String>,
    /// Writes every item's score, label and uncertainty to a CSV file
    #[arg(long, value_name = "ITEMS.csv")]
    out: Option<PathBuf>,
    /// Writes every rater's figures to a CSV file
    #[arg(long, value_name = "WORKERS.csv")]
    out_workers: Option<PathBuf>,
    /// Writes a page with charts
    #[arg(long, value_name = "REPORT.html")]
    report: Option<PathBuf>,
    /// The most rows of a printed table
    #[arg(long, value_name = "N", default_value_t = 30)]
    rows: usize,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn columns(&self) -> Result<RatingColumns> {
        match &self.columns {
            None => Ok(RatingColumns::default()),
            Some(item) if self.layout.is_wide() && !item.contains(',') => Ok(RatingColumns {
                item: item.trim().into(),
                ..RatingColumns::default()
            }),
            Some(names) => (names.parse()).map_err(|error| anyhow::anyhow!("--columns: {error}")),
        }
    }
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let outputs = [
        (&args.out, records::ITEMS_HEADER),
        (&args.out_workers, records::WORKERS_HEADER),
        (&args.report, PAGE),
    ];
    check_outputs(&outputs, args.ratings.iter().chain(&args.gold))?;
    let columns = args.columns()?;
    let (source, ratings) = input::read(args, &columns)?;
    let gold = (args.gold.as_ref())
        .map(|path| read_gold(&Table::read(path)?, &ratings, &columns))
        .transpose()?;
    let findings = Findings::new(source, &ratings, args.method, gold.as_ref())?;

    if let Some(path) = &args.out {
        write_file(path, records::items_csv(&findings)?)?;
    }
    if let Some(path) = &args.out_workers {
        write_file(path, records::workers_csv(&findings)?)?;
    }
    if let Some(path) = &args.report {
        charts::report(&findings)?.save(path)?;
    }
    match args.json {
        true => write_json(out, &records::Json::new(&findings)),
        false => sections::print(&findings, args.rows, out),
    }
}
