//! `--save-posteriors`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use npyz::{WriteOptions, WriterBuilder};

use crate::save::write_file;

/// A folder of our own posteriors.
pub(super) struct Saved(PathBuf);

impl Saved {
    /// Makes the folder and its `vocab.json`. One that holds another recogniser's output is refused.
    pub fn new(folder: &Path, tokens: &[String]) -> Result<Self> {
        let path = folder.join("vocab.json");
        let vocabulary = serde_json::to_vec(&BTreeMap::from_iter(tokens.iter().zip(0_u32..)))?;
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        if fs::read(&path).ok().as_ref() != Some(&vocabulary) {
            let is_output =
                |own: &Path| own == path || own.extension().is_some_and(|end| end == "npy");
            ensure!(
                !fs::read_dir(folder)?
                    .flatten()
                    .any(|own| is_output(&own.path())),
                "{} holds another recogniser's output; choose a new folder",
                folder.display()
            );
            write_file(&path, vocabulary)?;
        }
        Ok(Self(folder.to_owned()))
    }

    /// Saves the matrix of the recording `name`, under that name with another extension.
    pub fn write(&self, name: &Path, values: &[f32], shape: [usize; 2]) -> Result<()> {
        ensure!(
            name.components()
                .all(|own| matches!(own, Component::Normal(_))),
            "its posteriors would be saved outside {}; give the utterance a plain name",
            self.0.display()
        );
        let mut bytes = Vec::new();
        let options = WriteOptions::new()
            .default_dtype()
            .shape(&shape.map(|own| own as u64));
        let mut writer = options.writer(&mut bytes).begin_nd()?;
        writer.extend(values.iter().copied())?;
        writer.finish()?;
        let path = self.0.join(name).with_extension("npy");
        fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
        write_file(&path, bytes)
    }
}
