//! From a file to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{error_at, records};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads a text file, without its byte-order mark. It may be in UTF-8, in UTF-16 with such a mark,
/// or in an older encoding such as Windows-1252.
pub fn read_text(path: &Path) -> Result<String> {
    let (name, bytes) = (path.display(), read_bytes(path)?);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector gives the same answer for valid UTF-8, but takes far longer.
    let guess = if str::from_utf8(&bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        detector.feed(&bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    let (text, encoding, is_damaged) = guess.decode(&bytes);
    let line_of = |bad: char| {
        let readable = text.split(bad).next().unwrap_or_default();
        1 + records::line_ends(readable.as_bytes())
    };
    if text.trim_end_matches('\0').contains('\0') {
        bail!("{name} {}", not_text(&bytes, line_of('\0')));
    }
    if is_damaged {
        let cause = format!("this is not {} text, as the rest is", encoding.name());
        bail!(error_at(name, line_of('\u{fffd}'), cause));
    }
    Ok(text.into_owned())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let too_large = || anyhow!("{name} is larger than the limit of {MAX_FILE_BYTES} bytes");
    let unreadable = || format!("cannot read {name}");
    let file = File::open(path).with_context(unreadable)?;
    let size = file.metadata().with_context(unreadable)?.len();
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size to check beforehand.
    let mut limited = file.take(MAX_FILE_BYTES + 1);
    if limited.read_to_end(&mut bytes).with_context(unreadable)? as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Says what a file with a zero byte on this line is.
fn not_text(bytes: &[u8], line: usize) -> String {
    match infer::get(bytes).map(|kind| kind.extension()) {
        Some(kind @ ("xlsx" | "xls" | "ods")) => {
            format!("is a workbook ({kind}), not text; save its sheet as \"CSV UTF-8\"")
        }
        Some(kind @ ("zip" | "msi")) => format!(
            "is a workbook or an archive ({kind}), not text; save its sheet as \"CSV UTF-8\", or unpack it"
        ),
        Some(kind) => format!("is a {kind} file, not text"),
        None => format!(
            "has a zero byte on line {line}, so it is damaged, no text, or UTF-16 without a byte-order mark; save it as UTF-8"
        ),
    }
}
