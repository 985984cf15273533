//! The `align` program, and `phono-rules` on real transcriptions.
//!
//! Besides the data folder, the checks on real data need `espeak-ng` and `fstcompile` on the path, and the
//! path of `cmudict.dict` in the environment variable `CMUDICT`.

mod alignments;
mod lexicons;
mod natives;
mod program;
mod prompts;
mod reading;
mod variants;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use capt_examples::real_data;
use phono_rules::{Lexicon, Notation};

type Row = BTreeMap<String, String>;

fn rows(file: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(real_data::path(file)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

static CMUDICT_TEXT: LazyLock<String> = LazyLock::new(|| {
    let path = std::env::var_os("CMUDICT").expect("this check needs CMUDICT");
    std::fs::read_to_string(path).unwrap()
});

static CMUDICT: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::parse(&CMUDICT_TEXT, Notation::Arpabet).unwrap());

/// 10,000 words spread evenly over those of CMUdict that are only letters. Each `sample` below 11
/// has different words.
fn sample_words(sample: usize) -> Vec<&'static str> {
    let words = CMUDICT.iter().map(|(word, _)| word);
    let words: Vec<&str> = words
        .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
        .collect();
    let spread = (0..10_000).map(|index| words[index * words.len() / 10_000 + sample]);
    spread.collect()
}

/// espeak-ng's IPA for each of `lines`.
fn espeak(lines: &[impl AsRef<str>], options: &[&str]) -> Vec<String> {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    for line in lines {
        writeln!(input, "{}", line.as_ref()).unwrap();
    }
    let output = Command::new("espeak-ng")
        .args(["-q", "--ipa"])
        .args(options)
        .stdin(Stdio::from(input.reopen().unwrap()))
        .output()
        .expect("this check needs espeak-ng");
    let text = String::from_utf8(output.stdout).unwrap();
    let said: Vec<String> = text.lines().map(str::to_owned).collect();
    assert_eq!(said.len(), lines.len());
    said
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}
