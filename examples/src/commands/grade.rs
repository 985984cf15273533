//! The `grade` program.

mod json;
mod sheet;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use gradation_models::{
    Background, ContextLevel, DistanceGrader, Example, Feedback, GradedSentence, Grader, Model,
    Predictor, Word,
};
use phono_rules::{Lexicon, Policy, Pronunciation};

use crate::hypotheses::Hypotheses;
use crate::model_file::read_model;
use crate::options::NotationOptions;
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::{self, PromptOptions};
use crate::speechocean::{Corpus, Transcription};
use crate::table::Table;
use crate::words::{WordRows, context_columns};
use sheet::Sheet;

/// Grades each word as listeners would, from 1 (native-like) to 4 (worst), and says what to
/// practise first.
///
/// Without arguments it grades a real learner from speechocean762, beside what the experts gave. A
/// row that cannot be read is reported, the others are still graded, and the exit status is 1.
#[derive(Debug, Parser)]
#[command(name = "grade")]
pub struct Args {
    /// A table with the columns `canonical` and `heard`, and optionally `item`, `word`, `speaker`
    /// and `utterance`
    #[arg(value_name = "WORDS.csv", conflicts_with_all = ["heard", "canonical", "text"])]
    words: Option<PathBuf>,
    #[command(flatten)]
    single: PromptOptions,
    /// A CMUdict, Kaldi or Montreal Forced Aligner dictionary, in place of the built-in CMUdict.
    /// Feedback names the words in it that an error makes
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
    /// Which differences are errors, if not as in the model: default, careful (a dropped -ed or -s
    /// counts), strict, or non-rhotic, cot-caught or non-rhotic-cot-caught, each also with careful-
    /// before it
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
    let lexicon = prompt::read_lexicon(args.lexicon.as_deref(), notations)?;

    let sheet = match (&args.words, &single.canonical, &single.text) {
        (Some(path), ..) => grade_table(args, &model, &Table::read(path)?)?,
        (_, Some(_), _) => {
            let read = || {
                let word = Word::new(
                    single.accepted(notations)?,
                    notations.evidence(&single.heard(notations)?),
                )?;
                Ok(single
                    .word
                    .as_deref()
                    .into_iter()
                    .fold(word, Word::with_spelling))
            };
            Sheet::of_words([(single.item().into(), read())], &model, args.context)
        }
        (_, _, Some(text)) => {
            grade_sentence(args, &model, text, &lexicon, &single.heard(notations)?)?
        }
        _ => grade_excerpt(args, &model)?,
    };

    // With a lexicon, feedback also keeps the recogniser's sure slips that happen to make a word.
    let feedback = match (&args.hypotheses, &args.lexicon) {
        (Some(_), None) => Feedback::new(),
        _ => Feedback::new().with_lexicon(&lexicon),
    };
    let feedback = feedback.with_limit(args.top);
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
    let words = std::iter::from_fn(|| {
        Some(match rows.next_or_bad()? {
            Ok(row) => {
                progress.set(row.row.line(), lines);
                let attach = |word: Result<Word>, hypotheses: &mut Hypotheses| {
                    hypotheses.attach(&row.item, word?)
                };
                (
                    row.item.as_ref().into(),
                    hypotheses.iter_mut().fold(row.to_word(), attach),
                )
            }
            Err(bad) => (bad.item.into(), Err(bad.error)),
        })
    });
    let sheet = Sheet::of_words(words, model, args.context);
    if sheet.lines.is_empty() {
        bail!("{} has no rows below its header", table.name());
    }
    // A bad row leaves its hypotheses unused, which says nothing about the ids.
    if sheet.unread().next().is_none() {
        hypotheses.map(Hypotheses::finish).transpose()?;
    }
    Ok(sheet)
}

fn grade_excerpt(args: &Args, model: &Model) -> Result<Sheet> {
    note(format_args!(
        "no words were given, so this is {}",
        Corpus::EXCERPT
    ));
    let (mut words, mut experts) = (Vec::new(), Vec::new());
    for rated in Corpus::excerpt()?.words {
        let word = Word::new([rated.canonical.clone()], rated.heard(Transcription::Named))?;
        let word = word
            .with_spelling(&rated.spelling)
            .with_speaker(&rated.speaker)
            .with_utterance(&rated.utterance);
        let grades = rated.ratings(Transcription::Named).map(|own| own.1.into());
        experts.push(Example::new(word.clone(), grades)?.score());
        words.push((rated.spelling.into(), Ok(word)));
    }
    Ok(Sheet {
        experts,
        ..Sheet::of_words(words, model, args.context)
    })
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
        GradedSentence::new(
            model,
            prompt,
            lexicon,
            args.notations.evidence(heard),
            background,
        )?,
        heard,
    ))
}
