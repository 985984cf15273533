//! What the label of a phone says.

use std::collections::BTreeMap;

use phono_rules::Notation;

use super::file::without_trigraphs;

/// What should have been said in an interval, and what was. Each is empty for nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub canonical: String,
    pub heard: String,
    /// Whether it was written as L2-ARCTIC writes an error: `canonical,heard,kind`.
    pub is_error: bool,
    /// Whether a side could not be read, and became a mark.
    pub is_unread: bool,
}

impl Label {
    pub fn read(text: &str, notation: Notation) -> Self {
        let text = if notation == Notation::Xsampa {
            text.to_owned()
        } else {
            without_trigraphs(text)
        };
        let fields = Vec::from_iter(text.split(',').map(str::trim));
        let (canonical, heard) = match fields[..] {
            [canonical, heard, kind] if kind.len() == 1 && "sdaSDA".contains(kind) => {
                (phone(canonical, notation), phone(heard, notation))
            }
            [plain] => (phone(plain, notation), phone(plain, notation)),
            _ => (None, None),
        };
        Self {
            is_error: fields.len() == 3,
            is_unread: canonical.is_none() || heard.is_none(),
            // Where nobody knows what should have been said, the word cannot be assessed.
            heard: heard
                .unwrap_or(if canonical.is_some() { "<unk>" } else { "spn" })
                .to_owned(),
            canonical: canonical.unwrap_or("spn").to_owned(),
        }
    }

    pub fn is_pause(&self) -> bool {
        self.canonical.is_empty() && self.heard.is_empty()
    }
}

/// Whether the label of a word or a phone is a pause.
pub fn is_pause(label: &str) -> bool {
    label == "<p:>"
        || Notation::Arpabet
            .parse(label)
            .is_ok_and(|own| own.is_empty())
}

/// The phone as it is written, or without a slip of the hand after it, as in L2-ARCTIC's `D_` and `ER)`.
fn phone(text: &str, notation: Notation) -> Option<&str> {
    if is_pause(text) {
        return Some("");
    }
    let mended = text.trim_end_matches(|own: char| own.is_ascii() && !own.is_ascii_alphabetic());
    let mended = Some(mended).filter(|own| notation == Notation::Arpabet && !own.is_empty());
    [text]
        .into_iter()
        .chain(mended)
        .find(|own| notation.parse(own).is_ok())
}

/// The notation that reads nearly all of the labels, given with their counts; or else the most.
pub fn notation_of(labels: &BTreeMap<&str, usize>) -> Notation {
    let unread = |notation: Notation| {
        let unread = labels
            .iter()
            .filter(|own| Label::read(own.0, notation).is_unread);
        unread.map(|own| own.1).sum::<usize>()
    };
    // Nearly any letters are valid X-SAMPA, so a few slips must not decide.
    let slips = labels.values().sum::<usize>() / 5;
    let notations = [Notation::Arpabet, Notation::Ipa, Notation::Xsampa];
    let is_ascii = labels
        .keys()
        .all(|own| own.is_ascii() && !own.contains('\\'));
    let least = notations
        .into_iter()
        .min_by_key(|&own| unread(own))
        .unwrap_or_default();
    if is_ascii && unread(Notation::Arpabet) <= slips && least == Notation::Xsampa {
        Notation::Arpabet
    } else {
        least
    }
}
