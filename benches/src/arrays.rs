//! Hands arrays to the Python side.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// A folder of raw little-endian arrays. Each file's extension is its NumPy type.
#[derive(Debug)]
pub struct Arrays(pub PathBuf);

impl Arrays {
    /// Writes `name.i8`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn integers(&self, name: &str, values: impl IntoIterator<Item = i64>) -> Result<()> {
        self.write(name, "i8", values.into_iter().flat_map(i64::to_le_bytes))
    }

    /// Writes `name.f8`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn reals(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<()> {
        self.write(
            name,
            "f8",
            values
                .into_iter()
                .flat_map(|value| value.into().to_le_bytes()),
        )
    }

    fn write(&self, name: &str, extension: &str, bytes: impl Iterator<Item = u8>) -> Result<()> {
        let path = self.0.join(name).with_extension(extension);
        std::fs::write(&path, bytes.collect::<Vec<u8>>())
            .with_context(|| format!("writing {}", path.display()))
    }
}
