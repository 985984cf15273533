//! Large tables: what is answered, and what is refused.

use workerrank::{Consensus, DawidSkene, Error, Method, Ratings, Scale, WorkerRank};

fn complete(scale: &Scale, items: usize, raters: usize) -> Ratings {
    let label = |item: usize, rater: usize| 1 + (item + usize::from(rater.is_multiple_of(7))) % 2;
    let (items, raters, labels): (Vec<_>, Vec<_>, Vec<_>) = (0..items * raters)
        .map(|n| (n / raters, n % raters, label(n / raters, n % raters)))
        .collect();
    Ratings::from_arrays(scale, &items, &raters, &labels).unwrap()
}

#[test]
fn thousands_of_ratings_of_one_item_do_not_underflow() {
    let ratings = complete(&Scale::integers(1, 2).unwrap(), 4, 3000);
    let default = Consensus::new(&ratings, Method::Default).unwrap().labels();
    for labels in [default, DawidSkene::new(&ratings).unwrap().labels()] {
        let labels: Vec<usize> = labels.iter().map(|label| label.index()).collect();
        assert_eq!(labels, [0, 1, 0, 1]);
    }
}

#[test]
fn too_many_pairs_of_raters_are_refused() {
    let ratings = complete(&Scale::integers(1, 2).unwrap(), 2, 20_000);
    let error = WorkerRank::default().fit(&ratings).unwrap_err().to_string();
    assert!(
        error.contains("pairs of raters to compare: 199990000"),
        "{error}"
    );
}

#[test]
fn too_many_cells_are_refused() {
    let ratings = complete(&"nominal:1-1000".parse().unwrap(), 2, 200);
    let consensus = Consensus::new(&ratings, Method::Default);
    assert!(matches!(consensus, Err(Error::TooLarge { .. })));
    assert!(matches!(
        DawidSkene::new(&ratings),
        Err(Error::TooLarge { .. })
    ));
}
