//! A folder of TextGrids, from Praat, the Montreal Forced Aligner or L2-ARCTIC, as our tables.

mod file;
mod folder;
mod labels;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use phono_rules::Notation;

use crate::options::NotationOptions;
use crate::program::note;
use crate::progress::Progress;
use crate::prompt::read_lexicon;
use crate::table::read_text;
use file::{Interval, Tier};
pub use tables::Tables;

/// The options of `import textgrid`.
#[derive(Debug, Args)]
pub struct Options {
    /// The folder that holds the TextGrids, at any depth
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The folder to write into
    #[arg(long, value_name = "OUT")]
    pub out: PathBuf,
    /// The folder of the recordings, if it is another with the same layout, as the aligner's corpus is
    #[arg(long, value_name = "DIR")]
    audio: Option<PathBuf>,
    /// The tier of words, if it is not named `words` or `word`
    #[arg(long, value_name = "NAME")]
    words_tier: Option<String>,
    /// The tier of phones, if it is not named `phones`, `phone`, `phonemes` or `segments`
    #[arg(long, value_name = "NAME")]
    phones_tier: Option<String>,
    /// How phones are written: arpabet, ipa, espeak, xsampa or misaki. By default, whichever of arpabet,
    /// ipa and xsampa reads the labels
    #[arg(long)]
    notation: Option<Notation>,
    /// Take `canonical` from the lexicon, where the tier of phones says only what was heard
    #[arg(long)]
    look_up: bool,
    /// A dictionary for --look-up, in place of the built-in CMUdict
    #[arg(long, value_name = "FILE", requires = "look_up")]
    lexicon: Option<PathBuf>,
}

/// What one speaker says in one file.
#[derive(Debug)]
struct Utterance {
    /// As the user would name it.
    file: PathBuf,
    id: String,
    speaker: String,
    /// The recording, or where it should be.
    recording: Result<PathBuf, PathBuf>,
    words: Option<Vec<Interval>>,
    phones: Vec<Interval>,
}

impl Options {
    /// Reads every TextGrid, and makes the tables.
    pub fn read(&self) -> Result<Tables> {
        let utterances = self.utterances()?;
        let mut labels = BTreeMap::new();
        for phone in utterances.iter().flat_map(|own| &own.phones) {
            *labels.entry(phone.label.as_str()).or_default() += 1;
        }
        let notation = self
            .notation
            .unwrap_or_else(|| labels::notation_of(&labels));
        let notations = NotationOptions {
            notation,
            ..NotationOptions::default()
        };
        let lexicon = self
            .look_up
            .then(|| read_lexicon(self.lexicon.as_deref(), notations))
            .transpose()?;
        Tables::new(
            &utterances,
            notation,
            lexicon.as_ref(),
            &absolute(&self.out)?,
        )
    }

    fn utterances(&self) -> Result<Vec<Utterance>> {
        let mut found = folder::Found::default();
        found.add(&self.folder)?;
        ensure!(
            !found.files.is_empty(),
            "{} holds no .TextGrid file",
            self.folder.display()
        );
        if found.unannotated > 0 {
            note(format_args!(
                "passed over {} folder(s) named textgrid, for the annotation beside each",
                found.unannotated
            ));
        }
        let (root, audio) = (
            absolute(&self.folder)?,
            absolute(self.audio.as_ref().unwrap_or(&self.folder))?,
        );
        let stems = BTreeSet::from_iter(
            found
                .files
                .iter()
                .map(|own| folder::stem(own).to_lowercase()),
        );
        let (mut utterances, progress) = (Vec::new(), Progress::new("reading TextGrids"));
        for (done, file) in found.files.iter().enumerate() {
            progress.set(done, found.files.len());
            let within = file.strip_prefix(&self.folder)?;
            // Speakers often read the same prompts, under the same names.
            let folders = folder::home(within)
                .iter()
                .map(|own| own.to_string_lossy().into_owned() + "_");
            let prefix: String = folders
                .filter(|_| stems.len() < found.files.len())
                .collect();
            let id = prefix + &folder::stem(file);
            let tiers = file::parse(&read_text(file)?)
                .map_err(|cause| anyhow!("{}, {cause}", file.display()))?;
            for (speaker, words, phones) in self
                .by_speaker(tiers)
                .with_context(|| file.display().to_string())?
            {
                utterances.push(Utterance {
                    file: file.clone(),
                    id: speaker
                        .as_ref()
                        .map_or(id.clone(), |own| format!("{id}_{own}")),
                    speaker: speaker.unwrap_or_else(|| folder::speaker(&root.join(within))),
                    recording: folder::recording(&audio.join(within)),
                    words,
                    phones,
                });
            }
        }
        let mut files = BTreeMap::new();
        for own in &utterances {
            if let Some(other) = files.insert(&own.id, &own.file) {
                bail!(
                    "{} and {} would both be the utterance `{}`; rename one",
                    other.display(),
                    own.file.display(),
                    own.id
                );
            }
        }
        Ok(utterances)
    }

    /// The words and the phones of each speaker. With several, the aligner names its tiers `Ann - words`.
    #[expect(clippy::type_complexity, reason = "it is taken apart at once")]
    fn by_speaker(
        &self,
        tiers: Vec<Tier>,
    ) -> Result<Vec<(Option<String>, Option<Vec<Interval>>, Vec<Interval>)>> {
        let names =
            Vec::from_iter(tiers.iter().map(|own| format!("`{:.60}`", own.name))).join(", ");
        let is = |name: &str, chosen: &Option<String>, usual: &[&str]| match chosen {
            Some(chosen) => name.eq_ignore_ascii_case(chosen),
            None => usual.iter().any(|own| own.eq_ignore_ascii_case(name)),
        };
        let (mut words, mut phones) = (BTreeMap::new(), BTreeMap::new());
        for Tier { name, intervals } in tiers {
            let (speaker, kind) = match name.rsplit_once(" - ") {
                Some((speaker, kind)) => (Some(speaker.trim().to_owned()), kind.trim()),
                None => (None, name.trim()),
            };
            let is = |chosen, usual| is(kind, chosen, usual) || is(&name, chosen, &[]);
            let same_kind = if is(&self.words_tier, &["words", "word"]) {
                &mut words
            } else if is(
                &self.phones_tier,
                &["phones", "phone", "phonemes", "phoneme", "segments"],
            ) {
                &mut phones
            } else {
                continue;
            };
            ensure!(
                same_kind.insert(speaker, intervals).is_none(),
                "two of its tiers are of one kind; choose among {names} with --words-tier or --phones-tier"
            );
        }
        ensure!(
            !phones.is_empty(),
            "it has no tier of phones; name it with --phones-tier. Its interval tiers are: {names}"
        );
        ensure!(
            self.words_tier.is_none() || !words.is_empty(),
            "it has no tier that --words-tier names. Its interval tiers are: {names}"
        );
        let pair = |(speaker, phones)| {
            let words = words.remove(&speaker);
            (speaker, words, phones)
        };
        Ok(phones.into_iter().map(pair).collect())
    }
}

/// The real path of a folder, of which the last steps need not exist yet.
fn absolute(path: &Path) -> Result<PathBuf> {
    let path =
        std::path::absolute(path).with_context(|| format!("`{}` is no path", path.display()))?;
    let real = path
        .ancestors()
        .find_map(|own| Some(own.canonicalize().ok()?.join(path.strip_prefix(own).ok()?)));
    Ok(real.unwrap_or(path))
}
