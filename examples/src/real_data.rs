//! Finds the public data sets that the real-data checks measure on.

use std::path::{Path, PathBuf};

/// The path of `file`, such as `marked/words.csv`, in `../shared/data` beside the checkout, or in
/// the folder that the environment variable `CAPT_DATA` names.
///
/// # Panics
///
/// If it does not exist: a check that was asked for must not pass without measuring.
pub fn path(file: &str) -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    let path = std::env::var_os("CAPT_DATA")
        .map_or_else(beside_checkout, PathBuf::from)
        .join(file);
    assert!(path.exists(), "this check needs {}", path.display());
    path
}
