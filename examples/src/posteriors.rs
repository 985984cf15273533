//! A CTC recogniser's output on disk: `vocab.json`, and one `.npy` matrix for each utterance.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use npyz::{DType, NpyFile, Order, TypeChar, half::f16};
use phono_rules::{CtcError, Posteriors, Vocabulary};
use serde::Deserialize;

use crate::options::{NotationOptions, with_hint};
use crate::table::read_text;

/// `--posteriors` and `--frame-ms`.
#[derive(Debug, Clone, Args)]
pub struct PosteriorOptions {
    /// A CTC recogniser's logits or log probabilities, in place of `heard`: DIR/vocab.json, and frames ×
    /// tokens in DIR/UTTERANCE.npy. The rows of one `utterance`, in order, are its prompt. The tokens are
    /// in --heard-notation
    #[arg(long, value_name = "DIR", group = "speech")]
    pub posteriors: Option<PathBuf>,
    /// The length of a frame of the posteriors
    #[arg(long, value_name = "MS", default_value_t = 20.0, requires = "posteriors", value_parser = frame_ms)]
    frame_ms: f64,
}

fn frame_ms(text: &str) -> Result<f64> {
    let length = text.parse()?;
    ensure!(
        (1.0..=1000.0).contains(&length),
        "it must be from 1 to 1000"
    );
    Ok(length)
}

impl PosteriorOptions {
    /// The vocabulary in the folder that was named, which no output may overwrite.
    pub fn vocabulary(&self) -> Option<PathBuf> {
        self.posteriors
            .as_ref()
            .map(|folder| folder.join("vocab.json"))
    }

    /// The folder that was named, if one was.
    pub fn folder(&self, notations: NotationOptions) -> Result<Option<Recordings<'static>>> {
        let Some(folder) = &self.posteriors else {
            return Ok(None);
        };
        ensure!(
            !folder.is_file(),
            "--posteriors: with a table, name the folder that holds vocab.json, not {}",
            folder.display()
        );
        self.open(folder, notations).map(Some)
    }

    /// The one matrix that was named, if one was. Its vocabulary lies beside it.
    pub fn file(&self, notations: NotationOptions) -> Result<Option<Posteriors>> {
        let Some(path) = &self.posteriors else {
            return Ok(None);
        };
        ensure!(
            !path.is_dir(),
            "--posteriors: for one prompt, name its .npy file, not the folder {}",
            path.display()
        );
        let folder = path.parent().unwrap_or(Path::new(""));
        self.open(folder, notations)?.read_file(path).map(Some)
    }

    fn open(&self, folder: &Path, notations: NotationOptions) -> Result<Recordings<'static>> {
        let path = folder.join("vocab.json");
        let read = |text: &str| {
            Vocabulary::new(tokens(text)?, notations.heard()).map_err(|error| match &error {
                CtcError::Token { cause, .. } => with_hint(&error, cause, "--heard-notation"),
                _ => error.into(),
            })
        };
        let vocabulary = read(&read_text(&path)?).with_context(|| path.display().to_string())?;
        let frame_seconds = self.frame_ms / 1000.0;
        Ok(Recordings::new(folder, "npy", move |path| {
            let (values, shape) = read_matrix(path)?;
            Ok(Posteriors::new(&values, shape, &vocabulary)?.with_frame_seconds(frame_seconds)?)
        }))
    }
}

/// The tokens of a `vocab.json`, in the order of their columns.
fn tokens(json: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "each token with its column, or a list of tokens"
    )]
    enum Stored {
        Columns(BTreeMap<String, usize>),
        List(Vec<String>),
    }
    let mut columns = match serde_json::from_str(json)? {
        Stored::Columns(columns) => Vec::from_iter(columns),
        Stored::List(tokens) => return Ok(tokens),
    };
    columns.sort_by_key(|entry| entry.1);
    let check = |(expected, (token, column)): (usize, (String, usize))| match column.cmp(&expected)
    {
        std::cmp::Ordering::Equal => Ok(token),
        std::cmp::Ordering::Less => Err(anyhow!(
            "{token:?} shares column {column} with another token"
        )),
        std::cmp::Ordering::Greater => Err(anyhow!("no token has column {expected}")),
    };
    columns.into_iter().enumerate().map(check).collect()
}

type Reader<'a> = dyn Fn(&Path) -> Result<Posteriors> + 'a;

/// A folder with a file for each utterance, which gives its posteriors.
pub struct Recordings<'a> {
    folder: PathBuf,
    extension: &'a str,
    read: Box<Reader<'a>>,
}

impl<'a> Recordings<'a> {
    /// The files `UTTERANCE.extension`, and how to read one.
    pub fn new(
        folder: &Path,
        extension: &'a str,
        read: impl Fn(&Path) -> Result<Posteriors> + 'a,
    ) -> Self {
        Self {
            folder: folder.to_owned(),
            extension,
            read: Box::new(read),
        }
    }

    /// Where an utterance's file is.
    pub fn path(&self, utterance: &str) -> PathBuf {
        self.folder.join(format!("{utterance}.{}", self.extension))
    }

    /// An utterance's posteriors.
    pub fn read(&self, utterance: &str) -> Result<Posteriors> {
        self.read_file(&self.path(utterance))
    }

    fn read_file(&self, path: &Path) -> Result<Posteriors> {
        (self.read)(path).with_context(|| path.display().to_string())
    }
}

/// A matrix of floats, row after row, and its shape. It may be a batch of one.
pub fn read_matrix(path: &Path) -> Result<(Vec<f32>, [usize; 2])> {
    let file = NpyFile::new(BufReader::new(File::open(path)?)).context("this is no .npy file")?;
    let ([rows, columns] | [1, rows, columns] | [rows, 1, columns]) = *file.shape() else {
        bail!(
            "the array has the shape {:?}, and must be frames × tokens",
            file.shape()
        );
    };
    ensure!(
        rows.saturating_mul(columns) <= crate::table::MAX_FILE_BYTES / 4,
        "{rows} × {columns} values are more than the limit of {}",
        crate::table::MAX_FILE_BYTES / 4
    );
    let (rows, columns, order) = (rows as usize, columns as usize, file.order());
    let values = match file.dtype() {
        DType::Plain(own) if own.type_char() == TypeChar::Float => match own.size_field() {
            2 => file
                .into_vec()
                .map(|all: Vec<f16>| all.into_iter().map(f32::from).collect()),
            4 => file.into_vec(),
            _ => file
                .into_vec()
                .map(|all: Vec<f64>| all.into_iter().map(|own| own as f32).collect()),
        },
        other => bail!("the array holds {}, and must hold floats", other.descr()),
    };
    let values: Vec<f32> = values.context("the file is cut short or damaged")?;
    let by_row = |at: usize| values[at % columns * rows + at / columns];
    Ok(match order {
        Order::C => (values, [rows, columns]),
        Order::Fortran => ((0..values.len()).map(by_row).collect(), [rows, columns]),
    })
}
