//! Reads a saved model.

use std::path::Path;

use anyhow::{Context, Result};
use gradation_models::{Grader, Model};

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
