//! The built-in table of American English.

use std::error::Error;
use std::sync::LazyLock;

use phono_rules::Phone;

use crate::DistanceTable;

/// What the `distances` example program writes with `--csv`: a header, then for each phone its
/// name, its costs of deletion and insertion, and its distance to every phone.
const AMERICAN_ENGLISH: &str = include_str!("../data/american-english.csv");

impl DistanceTable {
    /// The 39 phonemes of CMUdict, measured by the default method in 31 minutes of read speech by
    /// three US speakers: `bdl` and `slt` of CMU ARCTIC, and the speaker of LJ Speech.
    ///
    /// The table is read on the first call and shared from then on.
    pub fn american_english() -> Self {
        static TABLE: LazyLock<DistanceTable> =
            LazyLock::new(|| read(AMERICAN_ENGLISH).expect("the built-in table is valid"));
        TABLE.clone()
    }
}

impl Default for DistanceTable {
    /// The [built-in table](Self::american_english).
    fn default() -> Self {
        Self::american_english()
    }
}

fn read(csv: &str) -> Result<DistanceTable, Box<dyn Error>> {
    let (mut phones, mut rows) = (Vec::new(), Vec::new());
    for (name, numbers) in csv.lines().skip(1).filter_map(|line| line.split_once(',')) {
        phones.push(Phone::from_arpabet(name)?);
        rows.push(
            numbers
                .split(',')
                .map(str::parse)
                .collect::<Result<Vec<f64>, _>>()?,
        );
    }
    let column = |index: usize| Vec::from_iter(rows.iter().map(|row| row[index]));
    let matrix = Vec::from_iter(rows.iter().map(|row| &row[2..]));
    Ok(DistanceTable::complete(
        phones,
        &matrix,
        &column(0),
        &column(1),
    )?)
}
