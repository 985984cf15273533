//! The `calibrate` program.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use capt_eval::SimulatedStudy;
use clap::Parser;
use gradation_models::{Grader, Input, Profile, Word};
use phono_rules::Lexicon;
use serde::Serialize;

use crate::hypotheses::Hypotheses;
use crate::options::{NotationOptions, PolicyOption};
use crate::output::{TextTable, percent, write_json};
use crate::posteriors::PosteriorOptions;
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::{feedback, read_lexicon};
use crate::save::{PROFILE, check_outputs, write_file};
use crate::sentences::{Source, has_sentences};
use crate::table::Table;
use crate::words::WordRows;

/// The false alarms that are listed.
const COMMONEST: usize = 10;

/// Learns how a recogniser errs from its output for well-said speech, and saves that as a profile for
/// `grade --profile`. It needs no ratings, and a few hundred words.
///
/// Every row is used. Without a table it runs on simulated words. If it fails, an existing file stays as
/// it was.
#[derive(Debug, Parser)]
#[command(name = "calibrate")]
pub struct Args {
    /// A words or a sentences table, as `grade` takes, of speech that has no errors
    #[arg(value_name = "TABLE.csv")]
    table: Option<PathBuf>,
    /// Where to save the profile; needed unless the words are simulated
    #[arg(long, value_name = "P.json")]
    out: Option<PathBuf>,
    /// The recogniser's best few, with the columns `item`, `heard` and `probability`
    #[arg(
        long,
        value_name = "H.csv",
        requires = "table",
        conflicts_with = "posteriors"
    )]
    hypotheses: Option<PathBuf>,
    #[command(flatten)]
    posteriors: PosteriorOptions,
    /// A dictionary, in place of the built-in CMUdict
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    #[command(flatten)]
    notations: NotationOptions,
    #[command(flatten)]
    policy: PolicyOption,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    input: Option<Input>,
    words: usize,
    /// For each phone.
    error_rate: Option<f64>,
    /// The share of these words that is flagged, with the typical profile and held out of their own.
    flagged_before: f64,
    flagged: Option<f64>,
    false_alarms: Vec<FalseAlarm>,
    out: Option<String>,
}

#[derive(Serialize)]
struct FalseAlarm {
    error: String,
    count: f64,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let vocabulary = args.posteriors.vocabulary();
    let inputs = [&args.table, &args.hypotheses, &args.lexicon, &vocabulary];
    check_outputs(&[(&args.out, PROFILE)], inputs.into_iter().flatten())?;
    if args.table.is_some() && args.out.is_none() {
        bail!("say where to save the profile, with --out P.json");
    }
    let lexicon = read_lexicon(args.lexicon.as_deref(), args.notations)?;
    let (words, source) = match &args.table {
        Some(path) => (
            read(args, &Table::read(path)?, &lexicon)?,
            path.display().to_string(),
        ),
        None if vocabulary.is_some() => bail!("--posteriors needs a TABLE.csv with the prompts"),
        None => (simulate()?, "the simulated words".to_owned()),
    };
    let grader = Grader::english().with_comparer(args.policy.comparer());
    let feedback = feedback(
        &lexicon,
        args.hypotheses.is_none() || args.lexicon.is_some(),
    );
    let profile = Profile::fit(&words, &grader, &feedback).context(source)?;
    if let Some(path) = &args.out {
        write_file(path, profile.to_json() + "\n")?;
    }

    let typical = grader.with_profile(Profile::typical());
    let is_flagged = |word: &&Word| {
        typical
            .grade(word)
            .is_ok_and(|own| !feedback.flagged(word, &own).is_empty())
    };
    let commonest = profile.false_alarms().into_iter().take(COMMONEST);
    let summary = Summary {
        input: profile.input(),
        words: profile.words(),
        error_rate: profile.error_rate(),
        flagged_before: words.iter().filter(is_flagged).count() as f64 / profile.words() as f64,
        flagged: profile.flagged().map(f64::from),
        false_alarms: Vec::from_iter(commonest.map(|(target, said, count)| FalseAlarm {
            error: format!("{} → {said}", target.map_or("0", |own| own.name())),
            count,
        })),
        out: args.out.as_ref().map(|path| path.display().to_string()),
    };
    if args.json {
        write_json(out, &summary)
    } else {
        print(&summary, out)
    }
}

fn read(args: &Args, table: &Table, lexicon: &Lexicon) -> Result<Vec<Word>> {
    let (recordings, comparer) = (
        args.posteriors.folder(args.notations)?,
        args.policy.comparer(),
    );
    let mut hypotheses = Hypotheses::open(args.hypotheses.as_deref(), args.notations)?;
    let mut words = Vec::new();
    if has_sentences(table) {
        let source = Source {
            notations: args.notations,
            comparer,
            recordings: recordings.as_ref(),
        };
        for utterance in source.read_sentences(table, lexicon, hypotheses.as_mut(), &[])? {
            words.extend(utterance.sentence?.into_words().flatten());
        }
    } else {
        let mut rows = WordRows::of(table, args.notations, &[], recordings.is_some())?;
        let (progress, lines) = (Progress::new("reading words"), table.line_count());
        while let Some(row) = rows.next_word()? {
            progress.set(row.row.line(), lines);
            words.push(row.with_hypotheses(hypotheses.as_mut())?);
        }
        if let Some(recordings) = recordings {
            words = recordings.attach(words, &comparer)?;
        }
    }
    hypotheses.map(Hypotheses::finish).transpose()?;
    Ok(words)
}

/// The errors of a simulated study stand in for a recogniser's.
fn simulate() -> Result<Vec<Word>> {
    note(
        "no table was given, so these are made-up words, whose figures say nothing about a real recogniser",
    );
    let word = |own: capt_eval::SimulatedWord| {
        Ok(Word::new([own.canonical], own.heard)?.with_speaker(&own.speaker))
    };
    SimulatedStudy::with_speakers(0, 4)?
        .words
        .into_iter()
        .map(word)
        .collect()
}

fn print(summary: &Summary, out: &mut dyn Write) -> Result<()> {
    let mut table = TextTable::new([
        "input".into(),
        summary.input.map(|own| own.to_string()).unwrap_or_default(),
    ]);
    for (name, value) in [
        ("well-said words", summary.words.to_string()),
        ("phones that it gets wrong", percent(summary.error_rate)),
        (
            "words flagged with the typical profile",
            percent(summary.flagged_before),
        ),
        ("with this one, held out", percent(summary.flagged)),
        (
            "saved to",
            summary.out.clone().unwrap_or("nowhere; pass --out".into()),
        ),
    ] {
        table.row([name, &value]);
    }
    let mut commonest = TextTable::new(["commonest false alarms", "count"]);
    for own in &summary.false_alarms {
        commonest.row([own.error.clone(), format!("{:.0}", own.count)]);
    }
    Ok(write!(out, "{table}\n{commonest}")?)
}
