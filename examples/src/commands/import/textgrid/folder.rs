//! Where a corpus keeps its TextGrids and recordings, and what their paths say.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// L2-ARCTIC's speakers.
const FIRST_LANGUAGES: [(&str, [&str; 4]); 6] = [
    ("Arabic", ["ABA", "SKA", "YBAA", "ZHAA"]),
    ("Hindi", ["ASI", "RRBI", "SVBI", "TNI"]),
    ("Korean", ["HJK", "HKK", "YDCK", "YKWK"]),
    ("Mandarin", ["BWC", "LXC", "NCC", "TXHC"]),
    ("Spanish", ["EBVS", "ERMS", "MBMPS", "NJS"]),
    ("Vietnamese", ["HQTV", "PNV", "THV", "TLV"]),
];

pub fn first_language(speaker: &str) -> Option<&'static str> {
    FIRST_LANGUAGES
        .iter()
        .find(|own| own.1.contains(&speaker))
        .map(|own| own.0)
}

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The TextGrids under a folder.
#[derive(Debug, Default)]
pub struct Found {
    /// In alphabetical order.
    pub files: Vec<PathBuf>,
    /// The folders `textgrid` that were passed over for an `annotation` beside them. In L2-ARCTIC they
    /// hold forced alignments, in which every word would seem well said.
    pub unannotated: usize,
    visited: Vec<PathBuf>,
}

impl Found {
    pub fn add(&mut self, folder: &Path) -> Result<()> {
        let unreadable = || format!("cannot read the folder {}", folder.display());
        // A link may lead back up.
        let real = folder.canonicalize().with_context(unreadable)?;
        if self.visited.contains(&real) {
            return Ok(());
        }
        self.visited.push(real);
        let entries = folder.read_dir().with_context(unreadable)?;
        let mut paths: Vec<_> = entries
            .map(|own| own.map(|own| own.path()))
            .collect::<Result<_, _>>()
            .with_context(unreadable)?;
        paths.sort();
        // macOS puts a hidden `._NAME` beside each file.
        for path in paths.into_iter().filter(|own| !name(own).starts_with('.')) {
            if !path.is_dir() {
                let is_grid = path
                    .extension()
                    .is_some_and(|own| own.eq_ignore_ascii_case("textgrid"));
                self.files.extend(is_grid.then_some(path));
            } else if name(&path) == "textgrid" && folder.join("annotation").is_dir() {
                self.unannotated += 1;
            } else {
                self.add(&path)?;
            }
        }
        self.visited.pop();
        Ok(())
    }
}

/// The folder that a TextGrid belongs to, above any that is named for its kind of file.
pub fn home(file: &Path) -> &Path {
    let folder = file.parent().unwrap_or(file);
    let is_kind = ["annotation", "annotations", "textgrid", "textgrids"]
        .contains(&&*name(folder).to_lowercase());
    folder.parent().filter(|_| is_kind).unwrap_or(folder)
}

/// Its folder's name. L2-ARCTIC's spontaneous speech has one file for each speaker instead.
pub fn speaker(file: &Path) -> String {
    match name(home(file)) {
        folder if folder == "suitcase_corpus" => stem(file).to_uppercase(),
        folder => folder,
    }
}

/// The recording of `file`, beside it or in a folder `wav`; or where it should be.
pub fn recording(file: &Path) -> Result<PathBuf, PathBuf> {
    let places = [
        file.to_owned(),
        home(file).join("wav").join(name(file)),
        home(file).join(name(file)),
    ];
    let mut paths = places
        .iter()
        .flat_map(|place| ["wav", "WAV"].map(|own| place.with_extension(own)));
    paths
        .find(|own| own.is_file())
        .ok_or_else(|| file.with_extension("wav"))
}

/// The way from the folder `from` to `to`, with `/` between its steps. Both are absolute.
pub fn relative(to: &Path, from: &Path) -> String {
    let shared = to
        .components()
        .zip(from.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return to.display().to_string();
    }
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to
        .components()
        .skip(shared)
        .map(|own| own.as_os_str().to_string_lossy());
    Vec::from_iter(up.chain(down)).join("/")
}
