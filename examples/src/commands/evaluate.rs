//! The `evaluate` program: how closely predictors follow listeners on speakers that they never saw.

mod experiment;
mod json;
mod report;
mod tables;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use capt_eval::Bootstrap;
use clap::{Parser, ValueEnum};
use serde::Serialize;

use crate::model_file::ProfileOption;
use crate::output::{paragraph, write_json};
use crate::report::check_page;
use crate::study::StudyOptions;
use experiment::Experiment;

/// Fits predictors of severity on the training words, and measures them against the listeners on the
/// test words: Table 7 of Wang, Qian and Meng for your corpus, and more.
///
/// The `split` column says which words are which; without it, half of the speakers are held out.
/// Without arguments it runs on a simulated study.
#[derive(Debug, Parser)]
#[command(name = "evaluate")]
pub struct Args {
    #[command(flatten)]
    study: StudyOptions,
    #[command(flatten)]
    profile: ProfileOption,
    /// Test on every word, not only on the mispronounced ones. Phone scores and posteriors imply it
    #[arg(long)]
    all_words: bool,
    /// The predictors to measure. The last one is compared with each of the others [default:
    /// lookup,max,linear,default; or built-in,default for phone scores, posteriors or --profile]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    predictors: Vec<PredictorName>,
    /// Also measure a model that `train` stored, as it is
    #[arg(long, value_name = "M.json")]
    model: Vec<PathBuf>,
    /// Cross-validate over the training speakers in K folds, and leave the test words alone
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// Also give the figures for each value of this column, such as `speaker` or `l1`
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// The weights of kappa
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    weights: WeightsName,
    /// How often the bootstrap resamples the speakers
    #[arg(long, value_name = "N", default_value_t = Bootstrap::default().resamples())]
    resamples: usize,
    /// The seed of the bootstrap
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Accept a `split` that has a speaker on both sides
    #[arg(long)]
    shared_speakers: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the tables and plots
    #[arg(long, value_name = "R.html")]
    report: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum PredictorName {
    /// The paper's lookup of the transcription
    Lookup,
    /// The paper's maximum rule score
    Max,
    /// The paper's linear regression
    Linear,
    /// The default predictor, fitted on your training words
    Default,
    /// Perceptual distance alone, which is not fitted
    Distance,
    /// The built-in English model, as it is. It was fitted on speechocean762's training speakers
    BuiltIn,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum WeightsName {
    Unweighted,
    Linear,
    #[default]
    Quadratic,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    if let Some(path) = &args.report {
        check_page(
            path,
            args.study
                .inputs()
                .chain(args.model.iter().chain(&args.profile.profile).cloned()),
        )?;
    }
    let experiment = Experiment::run(args)?;
    if let Some(path) = &args.report {
        report::page(&experiment, args)?.save(path)?;
    }
    if args.json {
        return write_json(out, &json::of(&experiment, args));
    }
    writeln!(out, "{}", paragraph(&tables::summary(&experiment, args)))?;
    let sections = [
        tables::table7(&experiment, args),
        tables::further(&experiment),
    ]
    .into_iter()
    .chain(tables::levels(&experiment))
    .chain(tables::comparisons(&experiment))
    .chain(experiment.findings.last().map(tables::confusion))
    .chain(tables::groups(&experiment, args));
    for section in sections {
        write!(out, "\n{section}")?;
    }
    Ok(())
}
