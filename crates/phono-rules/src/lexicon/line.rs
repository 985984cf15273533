//! One line of a CMUdict, Kaldi or Montreal Forced Aligner dictionary.

use crate::Notation;

/// The word and the text of its phones; `None` for a comment or a blank line.
pub(super) fn split(line: &str, notation: Notation) -> Option<(&str, &str)> {
    let line = without_comment(line.trim());
    let (first, after_first) = first_field(line);
    // CMUdict has words such as `#hash-mark` and `;semi-colon`.
    if line.is_empty() || line.starts_with(";;;") || first.bytes().all(|byte| byte == b'#') {
        return None;
    }
    // A word before a tab may have spaces in it, but Kaldi also writes `word 1.0<tab>phones`.
    let (word, mut rest) = match line.split_once('\t') {
        Some((word, rest)) if !is_probability(first_field(word).1, notation) => {
            (word.trim_end(), rest.trim_start())
        }
        _ => (first, after_first),
    };
    while let (field, after) = first_field(rest)
        && is_probability(field, notation)
    {
        rest = after;
    }
    Some((without_variant_number(word), rest))
}

fn first_field(text: &str) -> (&str, &str) {
    let (field, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (field, rest.trim_start())
}

fn without_comment(text: &str) -> &str {
    let starts_field = |&(at, _): &(usize, &str)| text[..at].ends_with(char::is_whitespace);
    text.match_indices('#')
        .find(starts_field)
        .map_or(text, |(at, _)| text[..at].trim_end())
}

/// In X-SAMPA a bare digit is a phone.
fn is_probability(field: &str, notation: Notation) -> bool {
    field.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && field.parse::<f64>().is_ok()
        && (notation != Notation::Xsampa || field.contains('.'))
}

fn without_variant_number(word: &str) -> &str {
    match word
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u32>().is_ok() => stem,
        _ => word,
    }
}
