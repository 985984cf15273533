//! The program's input: a table, one word or sentence, or the built-in learner.

use anyhow::{Context, Result, bail};
use gradation_models::{ContextLevel, Example, Predictor, Sentence, Speech, Word};
use phono_rules::PromptWord;

use super::Args;
use crate::grading::{Job, Sheet};
use crate::hypotheses::Hypotheses;
use crate::program::note;
use crate::sentences::has_sentences;
use crate::speechocean::{Corpus, Transcription};
use crate::table::Table;
use crate::words::context_columns;

pub(super) fn grade(args: &Args, job: &Job) -> Result<Sheet> {
    match &args.words {
        Some(path) => table(args, job, &Table::read(path)?),
        None if args.single.canonical.is_some() || args.single.text.is_some() => single(args, job),
        None if args.posteriors.posteriors.is_some() => {
            bail!("--posteriors needs a table, or --text")
        }
        None => excerpt(job),
    }
}

fn table(args: &Args, job: &Job, table: &Table) -> Result<Sheet> {
    let recordings = args.posteriors.folder(args.notations)?;
    let hypotheses = Hypotheses::open(args.hypotheses.as_deref(), args.notations)?;
    // Each row of sentences is an utterance, and with a profile that context is only the default.
    let is_implied = has_sentences(table) || args.profile.profile.is_some();
    let required = match args.context {
        ContextLevel::Utterance if is_implied => &[],
        level => context_columns(level),
    };
    job.table(table, required, recordings.as_ref(), hypotheses)
}

fn single(args: &Args, job: &Job) -> Result<Sheet> {
    let (single, notations, comparer) = (&args.single, args.notations, job.model.comparer());
    let (posteriors, heard) = (args.posteriors.file(notations)?, || args.heard());
    let sentence = match (&single.text, &posteriors) {
        (Some(text), Some(posteriors)) => Sentence::new(text, job.lexicon, posteriors, &comparer),
        (Some(text), None) => Sentence::new(text, job.lexicon, heard()?, &comparer),
        (None, Some(posteriors)) => {
            let word = PromptWord {
                spelling: single.word.as_deref().unwrap_or_default(),
                accepted: single.accepted(notations)?.into(),
            };
            Sentence::of_words(&[word], Speech::from(posteriors), &comparer)
        }
        (None, None) => {
            let read = || {
                let word = Word::new(single.accepted(notations)?, heard()?)?;
                Ok(single
                    .word
                    .as_deref()
                    .into_iter()
                    .fold(word, Word::with_spelling))
            };
            return Ok(Sheet::of_words(
                [(single.item().into(), read())],
                job.model,
                job.context,
            ));
        }
    };
    let sentence = match &args.posteriors.posteriors {
        Some(path) => sentence.with_context(|| path.display().to_string())?,
        None => sentence?,
    };
    Ok(job.sentence(sentence, single.text.as_deref()))
}

fn excerpt(job: &Job) -> Result<Sheet> {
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
        ..Sheet::of_words(words, job.model, job.context)
    })
}
