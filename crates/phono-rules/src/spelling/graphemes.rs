//! How English spells its sounds, in American and British dictionaries.

use crate::Phoneme::{self, *};

pub(super) fn is_vowel(letter: u8) -> bool {
    b"aeiouy".contains(&letter)
}

/// What may spell a vowel that has lost its colour for want of stress.
const REDUCED: &[&str] = &[
    "a", "e", "i", "o", "u", "y", "ou", "ai", "ia", "io", "ie", "ei", "eo", "ea", "au", "ui", "oi",
    "oo", "ee", "eu", "oe", "ae", "ah", "ay", "ey", "uh", "eau", "iou", "eou",
];

/// The letters that may spell a phoneme. A consonant's letter may be doubled too.
pub(super) const fn ways(phoneme: Phoneme) -> &'static [&'static str] {
    match phoneme {
        Aa => &[
            "o", "a", "au", "aw", "ah", "ea", "e", "aa", "ow", "ou", "oa",
        ],
        Ae => &["a", "au", "ai", "ah", "i"],
        Ah | Ax | Ih => REDUCED,
        Ao => &["o", "a", "au", "aw", "ou", "oa", "oo", "u", "eo"],
        Aw => &["ou", "ow", "au", "ao"],
        Ay => &[
            "i", "y", "ie", "ei", "ye", "uy", "ai", "ay", "ey", "ae", "eye",
        ],
        Eh => &[
            "e", "ea", "a", "ai", "ay", "ie", "ei", "eo", "ae", "ey", "u", "eh",
        ],
        Er => &[
            "er", "or", "ar", "ur", "ir", "yr", "re", "r", "ear", "our", "eur", "ure", "ier",
            "ior", "iar", "eor", "ere",
        ],
        Ey => &[
            "a", "ai", "ay", "e", "ei", "ey", "ea", "ee", "et", "ae", "au", "eh",
        ],
        Iy => &[
            "e", "y", "i", "ee", "ea", "ie", "ei", "ey", "eo", "ae", "oe", "ay",
        ],
        Ow => &["o", "ow", "oa", "oe", "ou", "oh", "eau", "au", "ew", "oo"],
        Oy => &["oi", "oy", "aw", "uoy", "eu"],
        Uh => &["oo", "u", "ou", "o", "eu", "ew"],
        Uw => &[
            "u", "oo", "o", "ew", "ou", "ue", "ui", "eu", "oe", "ieu", "iew", "oeu", "eau", "uu",
        ],
        B => &["b"],
        Ch => &["ch", "t", "tch", "ti", "c", "te", "cz", "tsh"],
        D => &["d"],
        Dh | Th => &["th"],
        F => &["f", "ph", "gh", "pph"],
        G => &["g", "gh"],
        Hh => &["h", "j"],
        Jh => &["j", "g", "dg", "d", "dj", "gi", "di", "ch"],
        K => &["c", "k", "ck", "q", "ch", "qu", "cq", "cch", "kh"],
        L => &["l"],
        M => &["m", "n"],
        N => &["n"],
        Ng => &["ng", "n"],
        P => &["p"],
        R => &["r"],
        S => &["s", "c", "z"],
        Sh => &[
            "sh", "ti", "ci", "si", "ssi", "sci", "ch", "s", "c", "t", "sc", "sch", "ce", "shi",
        ],
        T => &["t", "d"],
        V => &["v", "f", "w", "ph"],
        W => &["w", "wh", "u", "o"],
        Y => &["y", "i", "j", "e"],
        Z => &["s", "z", "x"],
        Zh => &["s", "si", "g", "z", "j", "ti", "zi"],
    }
}

/// The letters that may spell two phonemes at once.
pub(super) fn ways_of_pair(first: Phoneme, second: Phoneme) -> &'static [&'static str] {
    match (first, second) {
        (K, S | Sh) | (G, Z | Zh) => &["x", "xi"],
        (Y, Uw | Uh | Ah | Ax | Ih) => &[
            "u", "ew", "eu", "ue", "eau", "iew", "ieu", "ui", "uu", "eue",
        ],
        (Y, Er) => &["ur", "ure", "eur"],
        (Y, Ao) => &["u"],
        (W, Ah | Aa) => &["o", "oi"],
        (T, S) => &["z", "zz"],
        (T, Th) => &["th"],
        (N, Y) => &["gn", "n"],
        // A schwa that is not written: *rhythm*, *didn't*, *table*, *fox's*.
        (Ah | Ax, M) => &["m"],
        (Ah | Ax, N) => &["n"],
        (Ah | Ax, L) => &["le", "l"],
        (Ah | Ax | Ih, Z) => &["s"],
        (Ah | Ax, V) => &["v"],
        (Ah | Ax, D) => &["d"],
        _ => &[],
    }
}

/// Whether a phoneme with no letter of its own commonly slips in after this one, spelled with `letter`.
pub(super) fn may_follow(
    before: Phoneme,
    letter: u8,
    phoneme: Phoneme,
    next: Option<&Phoneme>,
) -> bool {
    match (before, phoneme) {
        // warmth, prince
        (M, P) | (N, T) | (Ng, K) => true,
        // usual
        (Ah | Uw, W) => letter == b'u',
        // Second halves of affricates and diphthongs, where a dictionary writes them apart.
        (T, Sh) | (D, Zh) => true,
        (_, Ax | Ah) => before.is_vowel() && next == Some(&R),
        (Aa | Ae | Eh | Ey | Ao | Ow | Ax, Ih | Uh) => true,
        _ => false,
    }
}

/// How a letter is named, as in *TV*.
pub(super) fn name(letter: u8) -> &'static [Phoneme] {
    const NAMES: [&[Phoneme]; 26] = [
        &[Ey],
        &[B, Iy],
        &[S, Iy],
        &[D, Iy],
        &[Iy],
        &[Eh, F],
        &[Jh, Iy],
        &[Ey, Ch],
        &[Ay],
        &[Jh, Ey],
        &[K, Ey],
        &[Eh, L],
        &[Eh, M],
        &[Eh, N],
        &[Ow],
        &[P, Iy],
        &[K, Y, Uw],
        &[Aa, R],
        &[Eh, S],
        &[T, Iy],
        &[Y, Uw],
        &[V, Iy],
        &[D, Ah, B, Ah, L, Y, Uw],
        &[Eh, K, S],
        &[W, Ay],
        &[Z, Iy],
    ];
    NAMES
        .get(usize::from(letter.wrapping_sub(b'a')))
        .map_or(&[], |own| own)
}

/// Whether English often leaves the letter at this index unsaid, among such neighbours.
pub(super) fn may_be_silent(letters: &[u8], at: usize) -> bool {
    let (before, after) = (&letters[..at], &letters[at + 1..]);
    match (before, letters[at], after) {
        (_, b'a' | b'e' | b'i' | b'o' | b'u' | b'h' | b'w' | b'r', _) => true,
        // lamb, debt; muscle, excel, indict; handsome, Wednesday
        ([.., b'm'], b'b', _) | (_, b'b', [b't', ..]) => true,
        ([.., b's' | b'x'], b'c', _) | (_, b'c', [b't' | b'h', ..]) => true,
        ([.., b'n'], b'd', _) | (_, b'd', [b'n', ..]) => true,
        // night, sign, diaphragm, a casual -ing; knife, asked; walk; autumn, government
        (_, b'g', [b'h' | b'n' | b'm', ..]) | ([.., b'i', b'n'], b'g', _) => true,
        (_, b'k', [b'n', ..]) | ([.., b's'], b'k', _) => true,
        ([.., b'a' | b'o' | b'u'], b'l', _) => true,
        ([.., b'm'], b'n', _) | (_, b'n', [b'm', ..]) => true,
        // psalm, receipt, cupboard, coup; island, debris
        (_, b'p', [] | [b's' | b'n' | b't' | b'b', ..]) => true,
        ([.., b'i' | b'p' | b'u'], b's', [] | [b'l', ..]) => true,
        // listen, often, twenty, exactly, mortgage, depot, clothes
        ([.., b's' | b'f' | b'n' | b'c' | b'p' | b'r'], b't', _)
        | (_, b't', [] | [b'h' | b's', ..]) => true,
        _ => false,
    }
}
