//! Writes files without ever leaving half of one, or replacing a file of another kind.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// How a report starts.
pub const PAGE: &str = concat!(
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1"><title>"#
);
/// How a model starts, after its version.
pub const MODEL: &str = r#"{"predictor""#;
/// How a profile starts, after its version.
pub const PROFILE: &str = r#"{"recogniser""#;
/// How the table of `distances --csv` starts.
pub const DISTANCES_CSV: &str = "phone,deletion,insertion,";

/// So much of a file tells its kind.
const TELLING_BYTES: usize = 4096;

/// Refuses an output path that is one of the `inputs`, is a folder, or lies in a folder that does
/// not exist. Call it before the work, so that a slip costs no time.
pub fn check_target(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let name = path.display();
    if path.is_dir() {
        bail!("cannot write {name}: it is a folder");
    }
    if !folder_of(path).is_dir() {
        bail!(
            "cannot write {name}: there is no folder {}",
            folder_of(path).display()
        );
    }
    if let Ok(target) = path.canonicalize()
        && inputs.into_iter().any(|input| {
            input
                .as_ref()
                .canonicalize()
                .is_ok_and(|input| input == target)
        })
    {
        bail!("{name} is also an input, and would be overwritten; choose another name");
    }
    Ok(())
}

/// As [`check_target`] for each output that has a path. Also refuses one path for two of them, and to
/// replace a file of another kind. Each comes with the text that its kind of file starts with.
pub fn check_outputs(
    outputs: &[(&Option<PathBuf>, &str)],
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let (inputs, mut taken) = (Vec::from_iter(inputs), Vec::new());
    for (path, start) in outputs {
        let Some(path) = path else { continue };
        check_target(path, &inputs)?;
        let place = (folder_of(path).canonicalize()?, path.file_name());
        ensure!(
            !taken.contains(&place),
            "{} is named for two outputs",
            path.display()
        );
        taken.push(place);
        check_kind(path, start.as_bytes())?;
    }
    Ok(())
}

/// Refuses to replace a file that is not empty, and is of another kind than these `contents`.
pub fn check_kind(path: &Path, contents: &[u8]) -> Result<()> {
    let (name, mut start) = (path.display(), Vec::new());
    if path.is_file() {
        let read = fs::File::open(path)
            .and_then(|file| file.take(TELLING_BYTES as u64).read_to_end(&mut start));
        read.with_context(|| format!("cannot tell what {name} holds"))?;
    }
    let kind = Kind::of(contents);
    ensure!(
        start.is_empty() || Kind::of(&start) == kind,
        "{name} is no {}, and would be overwritten; choose another name, or remove it",
        kind.name()
    );
    Ok(())
}

/// What a file is, as far as its start tells.
#[derive(PartialEq)]
enum Kind {
    Report,
    /// By its first key, after any version.
    Json(String),
    Array,
    Network,
    Symbols,
    /// By its header.
    Table(String),
}

impl Kind {
    fn of(bytes: &[u8]) -> Self {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(TELLING_BYTES)]);
        let line = start.lines().next().unwrap_or_default();
        let is_state = |field: &str| field.parse::<u32>().is_ok();
        match Vec::from_iter(line.split(' '))[..] {
            _ if line.starts_with(PAGE) => Self::Report,
            _ if bytes.starts_with(b"\x93NUMPY") => Self::Array,
            _ if line.starts_with('{') => {
                let mut keys = start.split('"').skip(1).step_by(2);
                Self::Json(
                    keys.find(|key| !key.starts_with("format"))
                        .unwrap_or_default()
                        .into(),
                )
            }
            ["<eps>", "0"] => Self::Symbols,
            ["0"] => Self::Network,
            ["0", to, _, _, _] if is_state(to) => Self::Network,
            // The further columns are whichever phones were measured.
            _ if line.starts_with(DISTANCES_CSV) => Self::Table(DISTANCES_CSV.into()),
            _ => Self::Table(line.into()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Report => "report".into(),
            Self::Json(_) if *self == Self::of(MODEL.as_bytes()) => "model".into(),
            Self::Json(_) if *self == Self::of(PROFILE.as_bytes()) => "profile".into(),
            Self::Json(_) => "JSON file of this program's".into(),
            Self::Array => "NumPy array".into(),
            Self::Network => "OpenFst network".into(),
            Self::Symbols => "OpenFst symbol table".into(),
            Self::Table(header) => format!("table with the columns `{header:.80}`"),
        }
    }
}

/// Writes a file in one step: after a failure, an existing file is as it was. It replaces only a file
/// of the same [kind](check_kind).
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    check_kind(path, contents.as_ref())?;
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        // A pipe or a device is written to, not replaced.
        if !existing.is_file() {
            return fs::write(path, contents);
        }
        if existing.permissions().readonly() {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
    }
    // A link keeps pointing to the file.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Unlike a plain temporary file, this one gets the permissions of any new file.
    let mut file =
        tempfile::Builder::new().make_in(folder_of(&target), |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.json");
        let new = r#"{"format_version":2,"predictor":2}"#;
        write_file(&path, "{\n  \"format_version\": 1,\n  \"predictor\": 1}").unwrap();
        write_file(&path, new).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), new);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_not_a_target_under_any_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("words.csv");
        fs::write(&input, "").unwrap();
        let check = |name: &str| check_target(&folder.path().join(name), [&input]);
        assert!(
            check("./words.csv")
                .unwrap_err()
                .to_string()
                .contains("also an input")
        );
        assert!(
            check("absent/report.html")
                .unwrap_err()
                .to_string()
                .contains("no folder")
        );
        assert!(check("report.html").is_ok());
    }
}
