//! The `grade` program.

mod input;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use clap::builder::ArgPredicate;
use gradation_models::{ContextLevel, DistanceGrader, Grader, Heard, Model, Predictor};
use phono_rules::Policy;

use crate::grading::{Job, OutputOptions};
use crate::model_file::{ProfileOption, check_profile, read_model};
use crate::options::NotationOptions;
use crate::posteriors::PosteriorOptions;
use crate::prompt::{self, LexiconOptions, PromptOptions};
use crate::speech::Said;

/// Grades each word as listeners would, from 1 (native-like) to 4 (worst), and says what to
/// practise first.
///
/// Without arguments it grades a real learner from speechocean762, beside what the experts gave. A
/// row that cannot be read is reported, the others are still graded, and the exit status is 1.
#[derive(Debug, Parser)]
#[command(name = "grade")]
pub struct Args {
    /// A table with the columns `canonical` and `heard`, and optionally `item`, `word`, `speaker`
    /// and `utterance`; or one of sentences, with `text` in place of `canonical`. Either may have
    /// `phone_scores` and `phone_times`
    #[arg(value_name = "TABLE.csv", conflicts_with_all = ["heard", "canonical", "text"])]
    words: Option<PathBuf>,
    #[command(flatten)]
    single: PromptOptions,
    /// A score from 0 to 1 for each phone of --heard, such as a forced aligner gives
    #[arg(long, value_name = "SCORES", requires = "heard")]
    phone_scores: Option<String>,
    /// The seconds of each phone of --heard, as in "0.1-0.18 0.18-0.3"
    #[arg(long, value_name = "TIMES", requires = "heard")]
    phone_times: Option<String>,
    #[command(flatten)]
    lexicon: LexiconOptions,
    /// A model that `train` saved, in place of the built-in English one
    #[arg(long, value_name = "M.json")]
    model: Option<PathBuf>,
    /// Grade by perceptual distance alone, as Jia et al. propose
    #[arg(long, conflicts_with = "model")]
    by_distance: bool,
    /// A recogniser's best few for each word or sentence, with the columns `item` (or `utterance`), `heard`
    /// and `probability`
    #[arg(
        long,
        value_name = "H.csv",
        requires = "words",
        conflicts_with = "posteriors"
    )]
    hypotheses: Option<PathBuf>,
    #[command(flatten)]
    posteriors: PosteriorOptions,
    #[command(flatten)]
    profile: ProfileOption,
    /// What a score may draw on: word, utterance or speaker. With --posteriors or --profile the default is
    /// utterance
    #[arg(
        long,
        value_name = "LEVEL",
        default_value_t,
        default_value_ifs = ["posteriors", "profile"].map(|own| (own, ArgPredicate::IsPresent, "utterance"))
    )]
    context: ContextLevel,
    #[command(flatten)]
    notations: NotationOptions,
    /// Which differences are errors, if not as in the model: default, careful (a dropped -ed or -s
    /// counts), strict, or non-rhotic, cot-caught or non-rhotic-cot-caught, each also with careful-
    /// before it
    #[arg(long)]
    policy: Option<Policy>,
    #[command(flatten)]
    output: OutputOptions,
}

impl Args {
    /// `--heard`, with its scores and times.
    fn heard(&self) -> Result<Heard> {
        let said = Said::read(
            self.single.heard.as_deref().unwrap_or_default(),
            self.notations,
        )
        .context("--heard")?;
        let heard = match &self.phone_scores {
            Some(scores) => said.with_scores(scores).context("--phone-scores")?,
            None => self.notations.evidence(&said.phones),
        };
        match &self.phone_times {
            Some(times) => said.with_times(heard, times).context("--phone-times"),
            None => Ok(heard),
        }
    }
}

/// Runs the program.
pub fn run(args: &Args, out: &mut dyn Write) -> Result<ExitCode> {
    let inputs = [&args.words, &args.model, &args.hypotheses];
    let posteriors = [&args.posteriors.posteriors, &args.posteriors.vocabulary()];
    let inputs = inputs
        .into_iter()
        .chain(posteriors)
        .chain([&args.profile.profile]);
    args.output
        .check(inputs.flatten().chain(args.lexicon.files()))?;
    let (mut model, profile) = (choose_model(args)?, args.profile.read()?);
    if let Some(profile) = profile.clone() {
        model = Grader::try_from(model)
            .context("--profile")?
            .with_profile(profile)
            .into();
    }
    let lexicon = args.lexicon.read(args.notations)?;
    let names_other_words = args.hypotheses.is_none() || args.lexicon.lexicon.is_some();
    let job = Job {
        model: &model,
        lexicon: &lexicon,
        feedback: prompt::feedback(&lexicon, names_other_words).with_limit(args.output.top),
        notations: args.notations,
        context: args.context,
    };
    let sheet = input::grade(args, &job)?;
    check_profile(profile.as_ref(), sheet.graded().map(|graded| graded.0))?;
    args.output.write(&sheet, &job, &|_| None, out)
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
