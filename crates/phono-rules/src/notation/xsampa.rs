//! X-SAMPA, the ASCII spelling of the IPA.

use super::ipa::{TIE, TIE_AFTER};
use crate::phone::Letter;

/// The IPA for the longest spelling at the start of `text`, and that spelling's length.
pub(super) fn next(text: &str) -> Option<(&'static str, usize)> {
    let matching = SPELLINGS.iter().filter(|(spelling, _)| {
        spelling.as_bytes().first() == text.as_bytes().first() && text.starts_with(spelling)
    });
    matching
        .map(|&(spelling, ipa)| (ipa, spelling.len()))
        .max_by_key(|&(_, length)| length)
}

/// The X-SAMPA for one segment's IPA symbols, if it has them all.
pub(super) fn spell(symbols: impl Iterator<Item = char>) -> Option<String> {
    let spelling = |symbol: char| {
        SPELLINGS
            .iter()
            .find(|(_, ipa)| ipa.chars().eq([symbol]))
            .map(|&(spelling, _)| spelling)
    };
    let mut text = String::new();
    let (mut tied, mut has_letter) = (false, false);
    for symbol in symbols {
        if symbol == TIE {
            (tied, has_letter) = (true, false);
            continue;
        }
        has_letter |= Letter::from_symbol(symbol).is_some();
        if !has_letter && !matches!(symbol, 'ˈ' | 'ˌ') {
            return None;
        }
        text.push_str(spelling(symbol)?);
        // `_` is the standard tie bar, but before most letters it spells a diacritic.
        if std::mem::take(&mut tied) {
            text.push_str(spelling(TIE_AFTER)?);
        }
    }
    Some(text)
}

/// Each spelling with its IPA. Where a symbol has two, the first is written.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("a", "a"), ("b", "b"), ("b_<", "ɓ"), ("c", "c"), ("d", "d"), ("d`", "ɖ"),
    ("d_<", "ɗ"), ("d`_<", "ᶑ"), ("e", "e"), ("f", "f"), ("g", "ɡ"), ("g_<", "ɠ"),
    ("h", "h"), ("h\\", "ɦ"), ("i", "i"), ("j", "j"), ("j\\", "ʝ"), ("k", "k"),
    ("l", "l"), ("l`", "ɭ"), ("l\\", "ɺ"), ("m", "m"), ("n", "n"), ("n`", "ɳ"),
    ("o", "o"), ("p", "p"), ("p\\", "ɸ"), ("q", "q"), ("r", "r"), ("r`", "ɽ"),
    ("r\\", "ɹ"), ("r\\`", "ɻ"), ("s", "s"), ("s`", "ʂ"), ("s\\", "ɕ"), ("t", "t"),
    ("t`", "ʈ"), ("u", "u"), ("v", "v"), ("P", "ʋ"), ("v\\", "ʋ"), ("w", "w"),
    ("x", "x"), ("x\\", "ɧ"), ("y", "y"), ("z", "z"), ("z`", "ʐ"), ("z\\", "ʑ"),
    ("A", "ɑ"), ("B", "β"), ("B\\", "ʙ"), ("C", "ç"), ("D", "ð"), ("E", "ɛ"),
    ("F", "ɱ"), ("G", "ɣ"), ("G\\", "ɢ"), ("G\\_<", "ʛ"), ("H", "ɥ"), ("H\\", "ʜ"),
    ("I", "ɪ"), ("I\\", "ᵻ"), ("J", "ɲ"), ("J\\", "ɟ"), ("J\\_<", "ʄ"), ("K", "ɬ"),
    ("K\\", "ɮ"), ("L", "ʎ"), ("L\\", "ʟ"), ("M", "ɯ"), ("M\\", "ɰ"), ("N", "ŋ"),
    ("N\\", "ɴ"), ("O", "ɔ"), ("O\\", "ʘ"), ("Q", "ɒ"), ("R", "ʁ"), ("R\\", "ʀ"),
    ("S", "ʃ"), ("T", "θ"), ("U", "ʊ"), ("U\\", "ᵿ"), ("V", "ʌ"), ("W", "ʍ"),
    ("X", "χ"), ("X\\", "ħ"), ("Y", "ʏ"), ("Z", "ʒ"), ("@", "ə"), ("@\\", "ɘ"),
    ("{", "æ"), ("}", "ʉ"), ("1", "ɨ"), ("2", "ø"), ("3", "ɜ"), ("3\\", "ɞ"),
    ("4", "ɾ"), ("5", "ɫ"), ("6", "ɐ"), ("7", "ɤ"), ("8", "ɵ"), ("9", "œ"),
    ("&", "ɶ"), ("?", "ʔ"), ("?\\", "ʕ"), ("<\\", "ʢ"), (">\\", "ʡ"), ("!\\", "ǃ"),
    ("|\\", "ǀ"), ("|\\|\\", "ǁ"), ("=\\", "ǂ"), ("\"", "ˈ"), ("%", "ˌ"), (":", "ː"),
    (":\\", "ˑ"), ("`", "˞"), ("_j", "ʲ"), ("'", "ʲ"), ("~", "\u{0303}"), ("_~", "\u{0303}"),
    ("=", "\u{0329}"), ("_=", "\u{0329}"), ("_\"", "\u{0308}"), ("_+", "\u{031F}"), ("_-", "\u{0320}"), ("_0", "\u{0325}"),
    ("_>", "ʼ"), ("_?\\", "ˤ"), ("_?", "ˀ"), ("_^", "\u{032F}"), ("_}", "\u{031A}"), ("_A", "\u{0318}"),
    ("_a", "\u{033A}"), ("_B", "\u{030F}"), ("_c", "\u{031C}"), ("_d", "\u{032A}"), ("_G", "ˠ"), ("_e", "ˠ"),
    ("_F", "\u{0302}"), ("_\\", "\u{0302}"), ("_H", "\u{0301}"), ("_h", "ʰ"), ("_k", "\u{0330}"), ("_L", "\u{0300}"),
    ("_l", "ˡ"), ("_M", "\u{0304}"), ("_m", "\u{033B}"), ("_N", "\u{033C}"), ("_n", "ⁿ"), ("_O", "\u{0339}"),
    ("_o", "\u{031E}"), ("_q", "\u{0319}"), ("_R", "\u{030C}"), ("_/", "\u{030C}"), ("_r", "\u{031D}"), ("_T", "\u{030B}"),
    ("_t", "\u{0324}"), ("_v", "\u{032C}"), ("_w", "ʷ"), ("_X", "\u{0306}"), ("_x", "\u{033D}"), ("_1", "˩"),
    ("_2", "˨"), ("_3", "˧"), ("_4", "˦"), ("_5", "˥"), ("!", "ꜜ"), ("^", "ꜛ"),
    ("_", "\u{0361}"), (")", "\u{0362}"), (".", "."), ("-", "."), ("-\\", "‿"), ("|", "|"),
    ("/", "/"), ("[", "["), ("]", "]"), ("#", "#"), ("*", "*"),
];
