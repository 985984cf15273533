//! The `train` program.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Parser;
use gradation_models::{ContextLevel, Example, GraderParams, Input, Method, Model, Predictor};
use phono_rules::Pronunciation;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model_file::read_grader;
use crate::output::{TextTable, decimal, paragraph, write_json};
use crate::progress::Progress;
use crate::save::{MODEL, check_outputs, write_file};
use crate::study::{Loaded, Needs, StudyOptions};
use crate::table::Table;
use crate::words::read_heard;

/// Fits a predictor to rated words, and saves it for `grade --model`.
///
/// It uses the rows whose `split` is `train`, or all where there is no such column. The default
/// predictor learns every level of context that the columns allow; --context chooses the one whose
/// held-out figure is shown. From --posteriors or a column `phone_scores` it learns how far to believe
/// that recogniser, and keeps the built-in severities. Without files it trains on a simulated study.
/// A model that does clearly worse on held-out words than a constant, or than the model that it adapts,
/// is refused. If it fails, an existing model file stays as it was.
#[derive(Debug, Parser)]
#[command(name = "train")]
pub struct Args {
    #[command(flatten)]
    study: StudyOptions,
    /// Where to save the model; needed unless the study is simulated
    #[arg(long, value_name = "M.json")]
    out: Option<PathBuf>,
    /// lookup, max or linear (the paper's three), or default
    #[arg(long, default_value_t)]
    predictor: Method,
    /// Start from the built-in English model, or with --adapt=M.json from that one. A few hundred
    /// ratings are enough
    #[arg(long, value_name = "M.json", num_args = 0..=1, require_equals = true)]
    adapt: Option<Option<PathBuf>>,
    /// The transcriptions hold only errors that the raters agree on. Fit as the built-in model is
    /// fitted: learn what an accented and a wrong phone cost, and nothing about particular words
    #[arg(long, conflicts_with_all = ["adapt", "hypotheses", "posteriors"])]
    agreed: bool,
    /// What a recogniser heard, with the columns `item` and `heard`. It says what the phones that
    /// WORDS.csv marks as `X*` or `<unk>` became
    #[arg(long, value_name = "R.csv", requires = "words")]
    recognised: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    predictor: &'a str,
    source: &'a str,
    simulated: bool,
    policy: &'static str,
    consensus: String,
    context: ContextLevel,
    recogniser: Option<Input>,
    words: usize,
    mispronounced: usize,
    raters: usize,
    distrusted_raters: usize,
    rules: Option<usize>,
    transcriptions: Option<usize>,
    ridge: Option<f64>,
    thresholds: Option<[f64; 3]>,
    held_out_pearson: Option<f64>,
    out: Option<String>,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    check_outputs(
        &[(&args.out, MODEL)],
        args.study.inputs().chain(args.recognised.clone()),
    )?;
    if args.study.words.is_some() && args.out.is_none() {
        bail!("say where to save the model, with --out M.json");
    }
    if args.predictor != Method::Default
        && (args.agreed || args.adapt.is_some() || args.recognised.is_some())
    {
        bail!(
            "--adapt, --agreed and --recognised are for the default predictor, not `{}`",
            args.predictor
        );
    }
    let base = args
        .adapt
        .as_ref()
        .map(|path| read_grader(path.as_deref()))
        .transpose()?;

    // An adapted model keeps its own policy, unless another is named.
    let study = StudyOptions {
        policy: (args.study.policy).or(base.as_ref().map(|base| base.comparer().policy())),
        ..args.study.clone()
    };
    let mut loaded = study.load(Needs {
        group: args.recognised.as_ref().map(|_| "item"),
        ..Needs::default()
    })?;
    if let Some(path) = &args.recognised {
        add_recognised(&mut loaded, path, args)?;
    }
    let (examples, comparer) = (&loaded.study.train, study.comparer());
    let fitted = match (args.predictor, base) {
        (Method::Default, base) => {
            let params = base
                .as_ref()
                .map_or_else(GraderParams::new, GraderParams::adapting);
            let params = if base.is_some() && args.study.policy.is_none() {
                params
            } else {
                params.with_comparer(comparer)
            };
            let params = if args.agreed { params.agreed() } else { params };
            let progress = Progress::new("training");
            params
                .fit_with_progress(examples, |done, total| progress.set(done, total))
                .map(Model::from)
        }
        (method, _) => method.with_comparer(comparer).fit_validated(examples),
    };
    let model = fitted
        .map_err(with_hint)
        .with_context(|| loaded.source.clone())?
        .with_scale(args.study.scale.rating_scale()?);
    if let Some(path) = &args.out {
        write_file(path, model.to_json() + "\n")?;
    }

    let summary = summarise(args, &loaded, &model);
    if args.json {
        write_json(out, &summary)
    } else {
        print(&summary, out)
    }
}

fn with_hint(error: gradation_models::Error) -> anyhow::Error {
    match error {
        gradation_models::Error::Reversed { .. } => {
            anyhow::anyhow!("{error}, and say so with --best low or --best high")
        }
        other => other.into(),
    }
}

fn add_recognised(loaded: &mut Loaded, path: &Path, args: &Args) -> Result<()> {
    let table = Table::read(path)?;
    let mut rows = table.rows(&["item", "heard"])?;
    let (item, heard) = (rows.column("item")?, rows.column("heard")?);
    let mut recognised: FxHashMap<String, Pronunciation> = FxHashMap::default();
    while let Some(row) = rows.next_row()? {
        let id = row.id(item)?;
        if recognised
            .insert(
                id.to_string(),
                read_heard(&row, heard, args.study.notations)?,
            )
            .is_some()
        {
            bail!(row.error(format_args!(
                "the item `{id:.60}` is on an earlier line too"
            )));
        }
    }
    let unused = recognised.len();
    let add = |(example, &index): (Example, &usize)| {
        recognised
            .remove(&loaded.groups[index])
            .into_iter()
            .fold(example, Example::with_recognised)
    };
    loaded.study.train = std::mem::take(&mut loaded.study.train)
        .into_iter()
        .zip(&loaded.study.train_indices)
        .map(add)
        .collect();
    if recognised.len() == unused {
        bail!(
            "{} has none of the training words; ids are text, so leading zeros count",
            path.display()
        );
    }
    Ok(())
}

fn summarise<'a>(args: &Args, loaded: &'a Loaded, model: &'a Model) -> Summary<'a> {
    let (study, comparer, context) = (&loaded.study, model.comparer(), args.study.context);
    let grader = match model {
        Model::Default(grader) => Some(grader),
        _ => None,
    };
    let count = || {
        study
            .train
            .iter()
            .filter(|example| example.word().is_mispronounced(&comparer))
            .count()
    };
    Summary {
        predictor: model.name(),
        source: &loaded.source,
        simulated: loaded.is_simulated,
        policy: comparer.policy().name(),
        consensus: args.study.consensus.to_string(),
        context,
        recogniser: grader.and_then(|grader| grader.training().recogniser),
        words: study.train.len(),
        mispronounced: grader.map_or_else(count, |grader| grader.training().mispronounced),
        raters: study.raters,
        distrusted_raters: study.distrusted_raters,
        rules: match model {
            Model::Maximum(model) => Some(model.rules().len()),
            Model::Linear(model) => Some(model.rules().len()),
            _ => None,
        },
        transcriptions: if let Model::Lookup(lookup) = model {
            Some(lookup.transcriptions())
        } else {
            None
        },
        ridge: grader
            .map(|grader| grader.training())
            .filter(|own| own.recogniser.is_none())
            .map(|own| own.ridge),
        thresholds: grader.map(|grader| grader.thresholds(context).starts()),
        held_out_pearson: grader.and_then(|grader| grader.training().held_out[context as usize]),
        out: args.out.as_ref().map(|path| path.display().to_string()),
    }
}

fn print(summary: &Summary, out: &mut dyn Write) -> Result<()> {
    let count = |count: Option<usize>| count.map(|count| count.to_string());
    let held_out = format!("held-out r ({} context)", summary.context);
    let lines = [
        ("policy", Some(summary.policy.to_owned())),
        ("consensus", Some(summary.consensus.clone())),
        (
            "learnt to believe",
            summary.recogniser.map(|input| input.to_string()),
        ),
        ("rated words", count(Some(summary.words))),
        ("mispronounced", count(Some(summary.mispronounced))),
        (
            "raters",
            Some(format!(
                "{} ({} distrusted)",
                summary.raters, summary.distrusted_raters
            )),
        ),
        ("rules", count(summary.rules)),
        ("transcriptions", count(summary.transcriptions)),
        ("ridge", summary.ridge.map(|ridge| decimal(ridge, 1))),
        (
            "grades 2, 3, 4 begin at",
            summary
                .thresholds
                .map(|starts| starts.map(|start| decimal(start, 2)).join(", ")),
        ),
        (&held_out, summary.held_out_pearson.map(|r| decimal(r, 3))),
        (
            "saved to",
            Some(summary.out.clone().unwrap_or("nowhere; pass --out".into())),
        ),
    ];
    let mut table = TextTable::new(["predictor", summary.predictor]);
    for (name, value) in lines {
        if let Some(value) = value {
            table.row([name, &value]);
        }
    }
    Ok(write!(out, "{}\n\n{table}", paragraph(summary.source))?)
}
