//! Bias, overlap, groups and the distribution, against hand calculations.

use workerrank::{Consensus, Diagnostics, Error, Method};

use crate::{assert_close, table};

#[test]
fn profiles_and_groups() {
    let ratings = table("1-4", "123... 24.... 2..... ...41. .....3");
    let consensus = Consensus::new(&ratings, Method::Mean).unwrap();
    let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
    let raters = diagnostics.raters();

    let counts: Vec<_> = raters
        .iter()
        .map(|r| (r.ratings, r.overlap, r.group))
        .collect();
    assert_eq!(
        counts,
        [
            (3, 2, 0),
            (2, 2, 0),
            (1, 1, 0),
            (1, 1, 1),
            (1, 1, 1),
            (1, 0, 2)
        ]
    );
    // Rater 0: (1 − 2.5 + 2 − 4) / 2. Rater 5 has nobody to compare with.
    let biases: Vec<f64> = raters.iter().flat_map(|rater| rater.bias).collect();
    assert_close(&biases, &[-1.75, 1.0, 1.5, 3.0, -3.0], 1e-12);
    assert_eq!(raters[0].repetition, Some(2.0 / 3.0));
    let groups: Vec<_> = diagnostics
        .groups()
        .iter()
        .map(|g| (g.raters, g.items))
        .collect();
    assert_eq!(groups, [(3, 3), (2, 1), (1, 1)]);
    assert_eq!(diagnostics.before().distribution, [2, 3, 2, 2]);
    assert_eq!(diagnostics.before(), diagnostics.after());
}

#[test]
fn dropping_a_guesser_restores_agreement() {
    let guesses = (0..64).map(|n| format!("{0}{0}{0}{1} ", n % 4 + 1, n / 4 % 4 + 1));
    let ratings = table("1-4", &guesses.collect::<String>());
    let consensus = Consensus::new(&ratings, Method::Default).unwrap();
    let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
    // Half of the pairs agree perfectly, and half by chance.
    assert_close(
        &[diagnostics.before().alpha.unwrap().value()],
        &[0.5],
        0.005,
    );
    assert_eq!(diagnostics.after().alpha.unwrap().value(), 1.0);
    assert_eq!(diagnostics.after().distribution, [48; 4]);
}

#[test]
fn a_consensus_of_another_table_is_refused() {
    let consensus = Consensus::new(&table("1-4", "12. 3.4"), Method::Mean).unwrap();
    for other in ["12 34", "123 ..4"] {
        let result = Diagnostics::new(&table("1-4", other), &consensus);
        assert_eq!(result, Err(Error::OtherTable));
    }
}
