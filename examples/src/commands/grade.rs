//! The `grade` program.

mod json;
mod north_wind;
mod sheet;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use gradation_models::{
    Background, ContextLevel, DistanceGrader, Feedback, GradedSentence, Grader, Model, Predictor,
    Word,
};
use phono_rules::{Lexicon, Notation, Policy, Pronunciation};

use crate::hypotheses::Hypotheses;
use crate::model_file::read_model;
use crate::options::NotationOptions;
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::{self, PromptOptions};
use crate::table::Table;
use crate::words::{WordRows, context_columns};
use sheet::{Line, Sheet};

/// Grades each word as listeners would, from 1 (native-like) to 4 (worst), and says what to
/// practise first.
///
/// Without arguments it grades a made-up reading of "The North Wind and the Sun". A row that cannot
/// be read is reported, the others are still graded, and the exit status is 1.
#[derive(Debug, Parser)]
#[command(name = "grade")]
pub struct Args {
    /// A table with the columns `canonical` and `heard`, and optionally `item`, `word`, `speaker`
    /// and `utterance`
    #[arg(value_name = "WORDS.csv", conflicts_with_all = ["heard", "canonical", "text"])]
    words: Option<PathBuf>,
    #[command(flatten)]
    single: PromptOptions,
    /// A CMUdict, Kaldi or Montreal Forced Aligner dictionary. Feedback names the words in it that
    /// an error makes
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// A model that `train` saved, in place of the built-in English one
    #[arg(long, value_name = "M.json")]
    model: Option<PathBuf>,
    /// Grade by perceptual distance alone, as Jia et al. propose
    #[arg(long, conflicts_with = "model")]
    by_distance: bool,
    /// A recogniser's best few for each word, with the columns `item`, `heard` and `probability`
    #[arg(long, value_name = "H.csv", requires = "words")]
    hypotheses: Option<PathBuf>,
    /// What a score may draw on: word, utterance or speaker
    #[arg(long, value_name = "LEVEL", default_value_t)]
    context: ContextLevel,
    #[command(flatten)]
    notations: NotationOptions,
    /// Which differences are errors, if not as in the model: default, strict, non-rhotic,
    /// cot-caught or non-rhotic-cot-caught
    #[arg(long)]
    policy: Option<Policy>,
    /// The most priorities to give
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<ExitCode> {
    let model = choose_model(args)?;
    let (single, notations) = (&args.single, args.notations);
    let mut lexicon = args
        .lexicon
        .as_deref()
        .map(|path| prompt::read_lexicon(path, notations))
        .transpose()?;

    let sheet = match (&args.words, &single.canonical, &single.text, &lexicon) {
        (Some(path), ..) => grade_table(args, &model, &Table::read(path)?)?,
        (_, Some(_), ..) => {
            let read = || {
                let word =
                    notations.word(single.accepted(notations)?, &single.heard(notations)?)?;
                Ok(single
                    .word
                    .as_deref()
                    .into_iter()
                    .fold(word, Word::with_spelling))
            };
            Sheet::of_words(
                vec![Line::grade(single.item(), read(), &model)],
                &model,
                args.context,
            )
        }
        (_, _, Some(text), Some(lexicon)) => {
            grade_sentence(args, &model, text, lexicon, &single.heard(notations)?)?
        }
        _ => {
            note(
                "no words were given, so this is a made-up learner reading \"The North Wind and the Sun\"",
            );
            let lexicon = lexicon.insert(Lexicon::parse(north_wind::LEXICON, Notation::Arpabet)?);
            grade_sentence(
                args,
                &model,
                north_wind::PROMPT,
                lexicon,
                &Notation::Arpabet.parse(north_wind::HEARD)?,
            )?
        }
    };

    let feedback = lexicon
        .iter()
        .fold(Feedback::new().with_limit(args.top), Feedback::with_lexicon);
    if args.json {
        json::write(&sheet, &model, args.context, &feedback, out)?;
    } else {
        text::write(&sheet, sheet::own_scale(&model), &feedback, out)?;
    }
    let mut unread = sheet.unread();
    let Some(first) = unread.next() else {
        return Ok(ExitCode::SUCCESS);
    };
    note(format_args!(
        "{} word(s) could not be graded; the first: {first}",
        1 + unread.count()
    ));
    Ok(ExitCode::FAILURE)
}

fn choose_model(args: &Args) -> Result<Model> {
    if args.by_distance {
        return Ok(
            DistanceGrader::new(Default::default(), args.policy.unwrap_or_default().into()).into(),
        );
    }
    let model = args
        .model
        .as_deref()
        .map_or_else(|| Ok(Grader::english().into()), read_model)?;
    match (model, args.policy) {
        (model, None) => Ok(model),
        (Model::Default(grader), Some(policy)) => Ok(grader.with_comparer(policy).into()),
        (model, Some(policy)) if model.comparer().policy() == policy => Ok(model),
        _ => bail!(
            "--policy: this model's rules hold only under the policy that it was trained with"
        ),
    }
}

fn grade_table(args: &Args, model: &Model, table: &Table) -> Result<Sheet> {
    let mut rows = WordRows::new(table, args.notations, context_columns(args.context))?;
    let read_hypotheses = |path| Hypotheses::read(&Table::read(path)?, args.notations);
    let mut hypotheses = args.hypotheses.as_ref().map(read_hypotheses).transpose()?;
    let (progress, lines) = (Progress::new("reading words"), table.line_count());
    let mut graded = Vec::with_capacity(lines.min(1 << 20));
    while let Some(row) = rows.next_or_bad() {
        graded.push(match row {
            Ok(row) => {
                progress.set(row.row.line(), lines);
                let attach = |word: Result<Word>, hypotheses: &mut Hypotheses| {
                    hypotheses.attach(&row.item, word?)
                };
                Line::grade(
                    &row.item,
                    hypotheses.iter_mut().fold(row.to_word(), attach),
                    model,
                )
            }
            Err(bad) => Line::grade(&bad.item, Err(bad.error), model),
        });
    }
    if graded.is_empty() {
        bail!("{} has no rows below its header", table.name());
    }
    let sheet = Sheet::of_words(graded, model, args.context);
    // A bad row leaves its hypotheses unused, which says nothing about the ids.
    if sheet.unread().next().is_none() {
        hypotheses.map(Hypotheses::finish).transpose()?;
    }
    Ok(sheet)
}

fn grade_sentence(
    args: &Args,
    model: &Model,
    prompt: &str,
    lexicon: &Lexicon,
    heard: &Pronunciation,
) -> Result<Sheet> {
    let background = if args.context == ContextLevel::Word {
        Background::None
    } else {
        Background::Sentence
    };
    Ok(Sheet::of_sentence(
        GradedSentence::new(model, prompt, lexicon, heard, background)?,
        heard,
    ))
}
