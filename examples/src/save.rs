//! Writes files without ever leaving half of one, or overwriting an input.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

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

/// Replaces a file in one step: after a failure, an existing file is as it was.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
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
        write_file(&path, "old").unwrap();
        write_file(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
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
