//! How well distances predict what listeners confuse.

use std::collections::BTreeMap;

use capt_examples::real_data;
use capt_examples::table::Table;
use kappa_agreement::Correlation;

use crate::Matrix;
use crate::native::segments;

/// Each table with the Spearman correlation of PanPhon's weighted feature distance, to two places.
const CONSONANTS: [(&str, f64); 4] = [
    ("miller_nicely1955_consonants", 0.35),
    ("cutler2004_consonants_native_cv", 0.36),
    ("cutler2004_consonants_native_vc", 0.45),
    ("cutler2004_consonants_dutch_cv", 0.42),
];
const VOWELS: [(&str, f64); 4] = [
    ("peterson_barney1952_vowels", 0.38),
    ("cutler2004_vowels_native_cv", 0.28),
    ("cutler2004_vowels_native_vc", 0.34),
    ("cutler2004_vowels_dutch_vc", 0.30),
];

type Cells = BTreeMap<[String; 2], f64>;

/// The similarity of each pair. From counts it is `(p_ij + p_ji) / (p_ii + p_jj)`.
fn similarities(name: &str) -> Cells {
    let table = Table::read(real_data::path(&format!("confusions/{name}.csv"))).unwrap();
    let mut rows = table.rows(&["stimulus", "response"]).unwrap();
    let pair = ["stimulus", "response"].map(|name| rows.column(name).unwrap());
    let counted = rows.optional("count").unwrap();
    let value = counted.unwrap_or_else(|| rows.column("similarity").unwrap());
    let mut cells = Cells::new();
    while let Some(row) = rows.next_row().unwrap() {
        cells.insert(
            pair.map(|column| row.text(column).to_owned()),
            row.number(value).unwrap(),
        );
    }
    let share = |a: &String, b: &String| {
        let row = cells.iter().filter(|(pair, _)| pair[0] == *a);
        cells[&[a.clone(), b.clone()]] / row.map(|(_, count)| count).sum::<f64>()
    };
    let pairs = cells.iter().filter(|([a, b], _)| a < b);
    let similar = pairs.map(|(pair @ [a, b], &value)| match counted {
        Some(_) => (
            pair.clone(),
            (share(a, b) + share(b, a)) / (share(a, a) + share(b, b)),
        ),
        None => (pair.clone(), value),
    });
    similar.collect()
}

fn spearman(matrix: &Matrix, table: &Cells) -> f64 {
    let pairs = table
        .iter()
        .map(|([a, b], similarity)| (matrix.get(a, b).unwrap(), -similarity));
    let (distances, dissimilarities): (Vec<_>, Vec<_>) = pairs.unzip();
    Correlation::spearman(&distances, &dissimilarities)
        .unwrap()
        .r()
}

#[test]
#[ignore = "needs real data"]
fn distances_predict_what_listeners_confuse() {
    let native = segments();
    let methods = [
        Matrix::of(&[]),
        Matrix::of(&[&native, "--articulatory-weight", "0"]),
        Matrix::of(&[&native, "--articulatory-weight", "1"]),
        Matrix::of(&[&native, "--method", "paper"]),
    ];
    println!(
        "Spearman with dissimilarity: default, audio alone, articulation alone, paper; PanPhon"
    );
    for (class, tables, target) in [("consonants", CONSONANTS, 0.62), ("vowels", VOWELS, 0.52)] {
        let mut means = [0.0; 4];
        for (name, panphon) in tables {
            let table = similarities(name);
            let found = methods.each_ref().map(|matrix| spearman(matrix, &table));
            println!("{name:32} {found:.3?}; {panphon:.2}");
            assert!(found[0] > panphon + 0.005, "{name}");
            means
                .iter_mut()
                .zip(found)
                .for_each(|(mean, r)| *mean += r / 4.0);
        }
        println!("{:32} {means:.3?}", format!("mean over {class}"));
        assert!(means[0] >= target && means[0] > means[3], "{class}");
    }
}
