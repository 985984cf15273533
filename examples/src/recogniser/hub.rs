//! Where the acoustic model's weights are.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hf_hub::HFClientSync;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};

use crate::program::note;
use crate::progress::Progress;

/// Its name on Hugging Face.
pub const ACOUSTIC_MODEL: &str = "facebook/wav2vec2-base-960h";
const FILE: &str = "model.safetensors";
const MEGABYTES: u32 = 378;

/// The file in `folder`, or without one in Hugging Face's cache, to which it is downloaded once.
pub(super) fn weights(folder: Option<&Path>) -> Result<PathBuf> {
    if let Some(folder) = folder {
        let path = folder.join(FILE);
        ensure!(
            path.is_file(),
            "--acoustic-model: there is no {}; name the folder that holds the {FILE} of {ACOUSTIC_MODEL}",
            path.display()
        );
        return Ok(path);
    }
    cached().with_context(|| {
        format!(
            "cannot download {ACOUSTIC_MODEL} ({MEGABYTES} MB). Go online for the first run, or put its \
             {FILE} in a folder and name that with --acoustic-model. The cause"
        )
    })
}

fn cached() -> Result<PathBuf> {
    let (owner, name) = hf_hub::split_id(ACOUSTIC_MODEL);
    let model = HFClientSync::new()?.model(owner, name);
    let request = || model.download_file().filename(FILE);
    if let Ok(path) = request().local_files_only(true).send() {
        return Ok(path);
    }
    let is_set = |value: String| ["1", "on", "true", "yes"].contains(&&*value.to_lowercase());
    ensure!(
        !env::var("HF_HUB_OFFLINE").is_ok_and(is_set),
        "HF_HUB_OFFLINE is set"
    );
    note(format_args!(
        "downloading {ACOUSTIC_MODEL} ({MEGABYTES} MB) to {}; later runs find it there",
        hf_hub::resolve_cache_dir().display()
    ));
    Ok(request().progress(Progress::new("downloading")).send()?)
}

impl ProgressHandler for Progress {
    fn on_progress(&self, event: &ProgressEvent) {
        let (done, all) = match event {
            ProgressEvent::Download(DownloadEvent::Progress { files })
                if let [file] = &files[..] =>
            {
                (file.bytes_completed, file.total_bytes)
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => (*bytes_completed, *total_bytes),
            _ => return,
        };
        self.set(done as usize, all as usize);
    }
}
