//! The `listen` program.

mod saved;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use gradation_models::{ContextLevel, Feedback, Grader, Model, Predictor, Probability, Sentence};
use phono_rules::{Notation, Policy, Posteriors, Vocabulary};

use crate::grading::{Job, OutputOptions, Sheet};
use crate::model_file::read_grader;
use crate::options::NotationOptions;
use crate::posteriors::Recordings;
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::LexiconOptions;
use crate::recogniser::{Recogniser, sound};
use crate::table::Table;
use crate::wav::Wav;
use crate::words::context_columns;
use saved::Saved;

/// The grader that was fitted to the phone head, with the head's profile.
const GRADER: &str = include_str!("../../data/listen/grader.json");

/// The belief from which an error is pointed out. The head seldom doubts good speech, so this is below the
/// library's default: the least tenth at which under 5 % of the development readers' lone words are flagged.
const CONFIDENCE: f64 = 0.4;

/// The library refuses fewer frames than the prompt has phones. Silence is added up to so many, so that a
/// recording that was stopped at once is no attempt, and not an error.
const LEAST_FRAMES: usize = 250;

const LEARNER: &[u8] = include_bytes!("../../data/listen/learner.wav");
const LEARNERS_PROMPT: &str = "I shut my eyes for one breath.";

/// Listens to a recording, grades each word as listeners would, from 1 (native-like) to 4 (worst),
/// and says what to practise first.
///
/// Without arguments it listens to a real learner from speechocean762. The first run downloads
/// facebook/wav2vec2-base-960h (378 MB) to Hugging Face's cache. A recording that cannot be read is
/// reported, the others are still graded, and the exit status is 1.
#[derive(Debug, Parser)]
#[command(name = "listen")]
pub struct Args {
    /// A WAV file, with --text. Or with --audio, a table that has `utterance` and either `text` or a
    /// `canonical` for each word
    #[arg(value_name = "FILE.wav|TABLE.csv")]
    input: Option<PathBuf>,
    /// What the speaker was to say
    #[arg(
        long,
        requires = "input",
        conflicts_with = "audio",
        allow_hyphen_values = true
    )]
    text: Option<String>,
    /// The folder of a table's recordings: DIR/UTTERANCE.wav
    #[arg(long, value_name = "DIR", requires = "input")]
    audio: Option<PathBuf>,
    /// A folder with the model.safetensors of facebook/wav2vec2-base-960h, in place of a download
    #[arg(long, value_name = "DIR")]
    acoustic_model: Option<PathBuf>,
    /// Save DIR/vocab.json and DIR/UTTERANCE.npy, which --posteriors of the other programs reads
    #[arg(long, value_name = "DIR")]
    save_posteriors: Option<PathBuf>,
    #[command(flatten)]
    lexicon: LexiconOptions,
    /// How the phones of --lexicon and of `canonical` are written
    #[arg(long, default_value_t)]
    notation: Notation,
    /// A model that `train` fitted to saved posteriors, in place of the one that ships
    #[arg(long, value_name = "M.json")]
    model: Option<PathBuf>,
    /// Which differences are errors, if not as in the model; see `grade --help`
    #[arg(long)]
    policy: Option<Policy>,
    /// What a score may draw on: word, utterance or speaker
    #[arg(long, value_name = "LEVEL", default_value = "utterance")]
    context: ContextLevel,
    #[command(flatten)]
    output: OutputOptions,
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<ExitCode> {
    let inputs = [&args.input, &args.model];
    args.output
        .check(inputs.into_iter().flatten().chain(args.lexicon.files()))?;
    let notations = NotationOptions {
        notation: args.notation,
        heard_notation: Some(Notation::Arpabet),
    };
    let lexicon = args.lexicon.read(notations)?;
    let job = Job {
        model: &choose_model(args)?,
        lexicon: &lexicon,
        feedback: Feedback::new()
            .with_lexicon(&lexicon)
            .with_confidence(Probability::new(CONFIDENCE)?)
            .with_limit(args.output.top),
        notations,
        context: args.context,
    };
    match (&args.input, &args.text, &args.audio) {
        (Some(path), _, Some(folder)) => table(args, &job, path, folder, out),
        (Some(path), Some(text), _) => {
            let samples = read(path).with_context(|| path.display().to_string())?;
            let name = Path::new(path.file_name().unwrap_or_default());
            single(args, &job, name, &samples, text, out)
        }
        (Some(path), None, None) => bail!(
            "{}: give --text for a recording, or --audio for a table",
            path.display()
        ),
        (None, ..) => {
            note(format_args!(
                "no recording was given, so this is a learner from speechocean762 (Zhang et al., 2021; \
                 CC BY 4.0), who was to say “{LEARNERS_PROMPT}”"
            ));
            let samples = sound::samples(Wav::new(Cursor::new(LEARNER))?)?;
            single(
                args,
                &job,
                Path::new("learner.wav"),
                &samples,
                LEARNERS_PROMPT,
                out,
            )
        }
    }
}

fn choose_model(args: &Args) -> Result<Model> {
    let grader = match &args.model {
        Some(path) => read_grader(Some(path))?,
        None => Grader::try_from(Model::from_json(GRADER)?)?,
    };
    Ok(match args.policy {
        Some(policy) => grader.with_comparer(policy).into(),
        None => grader.into(),
    })
}

fn read(path: &Path) -> Result<Vec<f32>> {
    sound::samples(Wav::open(path)?)
}

fn single(
    args: &Args,
    job: &Job,
    name: &Path,
    samples: &[f32],
    text: &str,
    out: &mut dyn Write,
) -> Result<ExitCode> {
    let progress = Progress::new("listening");
    let (posteriors, impression) =
        Listener::new(args)?.hear(name, samples, |done, all| progress.set(done, all))?;
    drop(progress);
    let sentence = Sentence::new(text, job.lexicon, &posteriors, &job.model.comparer())?;
    let sheet = finish(job.sentence(sentence, Some(text)), |_| Some(impression));
    let sounds = |_: Option<&str>| Some((samples.to_vec(), sound::RATE));
    args.output.write(&sheet, job, &sounds, out)
}

fn table(
    args: &Args,
    job: &Job,
    path: &Path,
    folder: &Path,
    out: &mut dyn Write,
) -> Result<ExitCode> {
    ensure!(
        folder.is_dir(),
        "--audio: {} is no folder",
        folder.display()
    );
    let table = Table::read(path)?;
    let listener = Listener::new(args)?;
    let impressions = RefCell::new(HashMap::new());
    let recordings = Recordings::new(folder, "wav", |path| {
        let name = path.strip_prefix(folder).unwrap_or(path);
        let (posteriors, impression) = listener.hear(name, &read(path)?, |_, _| ())?;
        impressions.borrow_mut().insert(path.to_owned(), impression);
        Ok(posteriors)
    });
    let required = context_columns(job.context);
    let sheet = finish(
        job.table(&table, required, Some(&recordings), None)?,
        |name| impressions.borrow().get(&recordings.path(name?)).copied(),
    );
    let sounds = |name: Option<&str>| Some((read(&recordings.path(name?)).ok()?, sound::RATE));
    args.output.write(&sheet, job, &sounds, out)
}

/// Experts judge a sentence by more than its phones, so its accuracy is scaled by the root of the
/// impression that it makes. That power was chosen on speechocean762's training speakers.
fn finish(mut sheet: Sheet, impression: impl Fn(Option<&str>) -> Option<f64>) -> Sheet {
    let mut said = vec![Vec::new(); sheet.utterances.len()];
    for line in sheet.lines.iter().filter(|line| line.graded().is_some()) {
        if let Some(whole) = line.found.as_ref().and_then(|own| own.whole) {
            said[whole].extend(line.phones().iter().map(|own| own.score));
        }
    }
    for (whole, scores) in sheet.utterances.iter_mut().zip(said) {
        if let Some(impression) = impression(whole.utterance.as_deref()) {
            let summary = &mut whole.summary;
            summary.accuracy = summary.accuracy.map(|own| own * impression.sqrt());
            summary.on_prompt &= !is_another_sentence(&scores, impression);
        }
    }
    sheet.withhold_non_attempts();
    sheet
}

/// Whether the phones score worse than those of anyone who sounds this good and is reading the prompt.
///
/// Of speechocean762's training speakers, those with an impression of 0.7 or more had a goodness near 1
/// on their own prompts, and mostly under 0.6 on each other's. The weakest, at about 0.5, overlap on
/// the two, so they get the benefit of the doubt. So do a few phones, which say little.
fn is_another_sentence(scores: &[f64], impression: f64) -> bool {
    let count = scores.len() as f64;
    let goodness = scores.iter().map(|own| (4.0 - own) / 3.0).sum::<f64>() / count;
    let limits = [0.6, 2.0 * impression - 0.85, 0.9 - 0.7 / count.sqrt()];
    limits.into_iter().all(|limit| goodness < limit)
}

/// The recogniser, and where its output is kept.
struct Listener {
    recogniser: Recogniser,
    vocabulary: Vocabulary,
    saved: Option<Saved>,
}

impl Listener {
    fn new(args: &Args) -> Result<Self> {
        let recogniser = Recogniser::load(args.acoustic_model.as_deref())?;
        let saved = args.save_posteriors.as_deref();
        let saved = saved.map(|folder| Saved::new(folder, recogniser.tokens()));
        Ok(Self {
            vocabulary: Vocabulary::new(recogniser.tokens(), Notation::Arpabet)?,
            saved: saved.transpose().context("--save-posteriors")?,
            recogniser,
        })
    }

    /// The posteriors and the impression. `name` is the recording's file within its folder.
    fn hear(
        &self,
        name: &Path,
        samples: &[f32],
        progress: impl FnMut(usize, usize),
    ) -> Result<(Posteriors, f64)> {
        let (mut heard, tokens) = (
            self.recogniser.hear(samples, progress),
            self.vocabulary.tokens(),
        );
        if let Some(saved) = &self.saved {
            saved.write(
                name,
                &heard.posteriors,
                [heard.posteriors.len() / tokens, tokens],
            )?;
        }
        while heard.posteriors.len() < LEAST_FRAMES * tokens {
            heard.posteriors.extend(self.recogniser.silence());
        }
        let shape = [heard.posteriors.len() / tokens, tokens];
        Ok((
            Posteriors::new(&heard.posteriors, shape, &self.vocabulary)?,
            heard.impression,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::is_another_sentence;

    #[test]
    fn half_the_phones_wrong_is_an_attempt_from_a_weak_speaker_or_in_a_short_word() {
        let half = [1.0, 4.0];
        assert!(is_another_sentence(&half.repeat(10), 0.9));
        assert!(!is_another_sentence(&half.repeat(10), 0.4));
        assert!(!is_another_sentence(&half, 1.0) && !is_another_sentence(&[], 1.0));
        assert!(!is_another_sentence(&[1.0, 1.0, 4.0].repeat(500), 1.0));
    }
}
