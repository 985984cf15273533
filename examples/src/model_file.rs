//! Reads a saved model or profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use gradation_models::{Grader, Input, Model, Profile, Word};

use crate::table::read_text;

/// The model in a file that `train` wrote.
pub fn read_model(path: &Path) -> Result<Model> {
    Model::from_json(&read_text(path)?)
        .with_context(|| format!("cannot use the model {}", path.display()))
}

/// The default predictor in a file, or without one the built-in model.
pub fn read_grader(path: Option<&Path>) -> Result<Grader> {
    match path {
        Some(path) => {
            Grader::try_from(read_model(path)?).with_context(|| path.display().to_string())
        }
        None => Ok(Grader::english()),
    }
}

/// `--profile`.
#[derive(Debug, Clone, Args)]
pub struct ProfileOption {
    /// Says that `heard` is a recogniser's, and which: a profile that `calibrate` saved, or `typical`.
    /// Hypotheses, phone scores and posteriors have the typical one by default
    #[arg(long, value_name = "P.json|typical")]
    pub profile: Option<PathBuf>,
}

impl ProfileOption {
    /// The profile that was named, if one was.
    pub fn read(&self) -> Result<Option<Profile>> {
        let read = |path: &PathBuf| match path.as_os_str().eq_ignore_ascii_case("typical") {
            true => Ok(Profile::typical()),
            false => Profile::from_json(&read_text(path)?)
                .with_context(|| format!("cannot use the profile {}", path.display())),
        };
        self.profile.as_ref().map(read).transpose()
    }
}

/// Refuses a profile that would do nothing for some of the words.
pub fn check_profile<'a>(
    profile: Option<&Profile>,
    mut words: impl Iterator<Item = &'a Word>,
) -> Result<()> {
    if let Some(profile) = profile
        && let Some(word) = words.find(|word| !profile.fits(word.heard()))
    {
        let [fitted, given] =
            [profile.input(), word.heard().input()].map(|own| own.unwrap_or(Input::OneBest));
        bail!(
            "--profile: it was fitted on {fitted}, and these words have {given}; calibrate on the same kind of input"
        );
    }
    Ok(())
}
