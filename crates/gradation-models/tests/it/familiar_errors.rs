//! Twenty familiar errors in the order that teaching practice puts them, written down before any
//! model was fitted. The built-in model is held to the clear cases: bands that are not neighbours.

use gradation_models::{Grade, Grader, Word};

/// From harmless to worst: `(what it is, canonical, heard)`.
const BANDS: [&[(&str, &str, &str)]; 5] = [
    // What native speakers do.
    &[
        ("a flapped t", "w ao1 t er0", "w ao dx er"),
        ("a reduced vowel", "r ow1 z ih0 z", "r ow z ix z"),
    ],
    // An accent that leaves the word plain.
    &[
        ("an accented r", "r ay s", "r* ay s"),
        ("a centralised vowel", "s ih1 t", "s ix t"),
        ("a devoiced plural", "d ao g z", "d ao g s"),
        ("this/dis", "dh ih s", "d ih s"),
    ],
    // Noticed, and understood.
    &[
        ("think/fink", "th ih ng k", "f ih ng k"),
        ("bad/bat", "b ae d", "b ae t"),
        ("ship/sheep", "sh ih p", "sh iy p"),
        ("school/eschool", "s k uw l", "eh s k uw l"),
        ("very/wery", "v eh r iy", "w eh r iy"),
        ("think/sink", "th ih ng k", "s ih ng k"),
    ],
    // Another word, or no word.
    &[
        ("rice/lice", "r ay s", "l ay s"),
        ("a dropped final consonant", "b ow t", "b ow"),
        ("light/night", "l ay t", "n ay t"),
        ("fan/pan", "f ae n", "p ae n"),
        ("an unrelated vowel", "b iy t", "b aa t"),
    ],
    // Past recognition.
    &[
        ("three/sully", "th r iy", "s ah l ey"),
        ("world/wa", "w er l d", "w aa"),
        ("nothing said", "th ih ng k", ""),
    ],
];

fn score(canonical: &str, heard: &str) -> f64 {
    Grader::english()
        .grade(&Word::arpabet(canonical, heard).unwrap())
        .unwrap()
        .score
}

#[test]
fn errors_two_bands_apart_are_in_order() {
    let mut wrong = Vec::new();
    for (band, milder) in BANDS.iter().enumerate() {
        for &(mild, canonical, heard) in *milder {
            let low = score(canonical, heard);
            for &(severe, canonical, heard) in BANDS.iter().skip(band + 2).copied().flatten() {
                let high = score(canonical, heard);
                if low >= high {
                    wrong.push(format!(
                        "{mild} ({low:.2}) is not below {severe} ({high:.2})"
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_bands_rise_on_average() {
    let means = BANDS
        .map(|band| band.iter().map(|&(_, c, h)| score(c, h)).sum::<f64>() / band.len() as f64);
    assert!(means.is_sorted(), "{means:?}");
}

#[test]
fn the_ends_get_the_end_grades() {
    let grade = |c, h| {
        Grader::english()
            .grade(&Word::arpabet(c, h).unwrap())
            .unwrap()
            .grade
    };
    assert!(
        BANDS[0]
            .iter()
            .all(|&(_, c, h)| grade(c, h) == Grade::Correct)
    );
    assert!(
        BANDS[1]
            .iter()
            .all(|&(_, c, h)| grade(c, h) <= Grade::Minor)
    );
    assert!(
        BANDS[3]
            .iter()
            .all(|&(_, c, h)| grade(c, h) >= Grade::Minor)
    );
    assert!(
        BANDS[4]
            .iter()
            .all(|&(_, c, h)| grade(c, h) >= Grade::Medium)
    );
}
