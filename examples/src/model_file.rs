//! Reads a saved model.

use std::path::Path;

use anyhow::{Context, Result};
use gradation_models::{Error, Grader, Model};

use crate::table::read_text;

/// The model in a file that `train` wrote.
pub fn read_model(path: &Path) -> Result<Model> {
    let named = || format!("cannot use the model {}", path.display());
    let count = path.metadata().map_or(0, |file| file.len()) as usize;
    if count > Model::MAX_BYTES {
        return Err(Error::Limit {
            what: "bytes",
            count,
            limit: Model::MAX_BYTES,
        })
        .with_context(named);
    }
    Model::from_json(&read_text(path)?).with_context(named)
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
