use kappa_agreement::{
    Contingency, Counts, Error, ItemId, Metric, RaterId, Ratings, RatingsBuilder, RepeatPolicy,
};

use crate::{assert_near, matrix, scale};

fn repeated(scale_text: &str, policy: RepeatPolicy, labels: &[&str]) -> Result<Ratings, Error> {
    let mut builder = RatingsBuilder::new(&scale(scale_text)).repeats(policy);
    builder.push("other", "bo", "1")?;
    labels
        .iter()
        .try_for_each(|label| builder.push("word", "ann", label))?;
    builder.build()
}

#[test]
fn conflicting_repeats_keep_the_typical_label() {
    for (scale, labels, kept) in [
        ("1-5", &["5", "1", "2"][..], "2"),
        ("1-5", &["4", "3"], "3"),
        ("nominal:1-5", &["5", "1", "2", "5"], "5"),
        ("nominal:1-5", &["5", "2"], "2"),
        ("continuous", &["4", "3"], "3.5"),
    ] {
        let ratings = repeated(scale, RepeatPolicy::Typical, labels).unwrap();
        assert_eq!(
            (ratings.len(), ratings.repeats().rows),
            (2, labels.len() - 1)
        );
        assert_eq!(ratings.repeats().conflicts[0].kept.as_deref(), Some(kept));
        assert_eq!(
            ratings,
            repeated(scale, RepeatPolicy::Reject, &[kept]).unwrap()
        );
    }
}

#[test]
fn dropping_a_conflict_leaves_no_empty_item_or_rater() {
    let ratings = repeated("1-5", RepeatPolicy::Drop, &["1", "2"]).unwrap();
    assert_eq!((ratings.items().len(), ratings.raters().len()), (1, 1));
    assert_eq!(ratings.repeats().conflicts[0].kept, None);
}

#[test]
fn rejecting_a_conflict_names_it() {
    let error = repeated("1-5", RepeatPolicy::Reject, &["2", "1"]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "rater `ann` gave item `word` different labels: 1, 2"
    );
}

#[test]
fn text_ids_keep_leading_zeros() {
    let ratings = Ratings::from_rows(&scale("1-2"), [("7", "a", "1"), ("007", "a", "2")]).unwrap();
    assert_eq!(ratings.items().find("007"), Some(ItemId::new(0)));
    assert_eq!(ratings.item_means().unwrap(), [2.0, 1.0]);
}

#[test]
fn scattered_integer_ids_are_numbered_in_order() {
    let ratings = Ratings::from_arrays(
        &scale("1-3"),
        &[u64::MAX, 5, 1 << 40],
        &[9, 9, 2],
        &[1, 2, 3],
    )
    .unwrap();
    assert_eq!(ratings.items().numbers(), Some(&[5, 1 << 40, u64::MAX][..]));
    assert_eq!(ratings.item_means().unwrap(), [2.0, 3.0, 1.0]);
    assert_eq!(ratings.raters().find("9"), Some(RaterId::new(1)));
}

#[test]
fn bad_arrays_name_the_value_and_its_place() {
    let message = |items: &[i32], labels: &[i64]| {
        Ratings::from_arrays(&scale("1-4"), items, &[0, 1], labels)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message(&[0, 0], &[1, 5]),
        "`5` at index 1 is not on the scale 1-4"
    );
    assert_eq!(
        message(&[0, 0], &[65_537, 1]),
        "`65537` at index 0 is not on the scale 1-4"
    );
    assert!(message(&[0, -1], &[1, 1]).starts_with("the item id -1 at index 1"));
    assert_eq!(message(&[0, 0], &[1]), "expected 2 labels, found 1");
}

#[test]
fn a_subset_keeps_names_and_drops_what_is_left_empty() {
    let subset =
        matrix("1-3", &[[1, 0, 0], [2, 3, 1], [0, 0, 2]]).filter(|_, rater| rater.index() > 0);
    assert_eq!(subset.items().numbers(), Some(&[1, 2][..]));
    assert_eq!(subset.raters().numbers(), Some(&[1, 2][..]));
    assert_eq!(
        subset
            .values_by_rater()
            .unwrap()
            .row(RaterId::new(1))
            .labels,
        [1.0, 2.0]
    );
    assert!(subset.by_item().unwrap().row(ItemId::new(2)).is_empty());
    assert!(subset.filter(|_, _| false).is_empty());
}

/// Long enough to be split over threads under the `rayon` feature.
#[test]
fn long_slices_are_counted_and_checked_to_the_end() {
    let (first, mut second) = ([1_u8, 2, 2].repeat(400_000), [1_u8, 1, 2].repeat(400_000));
    let table = Contingency::from_slices(&scale("1-2"), &first, &second).unwrap();
    assert_eq!(
        table.rows().collect::<Vec<_>>(),
        [[400_000, 0], [400_000, 400_000]]
    );
    second[1_199_999] = 0;
    let error = Contingency::from_slices(&scale("1-2"), &first, &second);
    assert!(matches!(
        error,
        Err(Error::OffScale {
            index: Some(1_199_999),
            ..
        })
    ));
}

#[test]
fn the_first_of_several_bad_labels_is_named() {
    let mut second = [1; 11];
    (second[1], second[8]) = (7, 9);
    let error = Contingency::from_slices(&scale("1-2"), &[1; 11], &second).unwrap_err();
    assert_eq!(error.to_string(), "`7` at index 1 is not on the scale 1-2");
}

#[test]
fn shards_merge_into_the_whole() {
    let table = |first: &[i32], second: &[i32]| {
        Contingency::from_slices(&scale("1-3"), first, second).unwrap()
    };
    let mut merged = table(&[1, 2], &[1, 3]);
    merged.merge(&table(&[3, 2], &[3, 3])).unwrap();
    assert_eq!(merged, table(&[1, 2, 3, 2], &[1, 3, 3, 3]));
    let other = Contingency::new(&scale("0-2")).unwrap();
    assert!(matches!(
        merged.merge(&other),
        Err(Error::DifferentScales { .. })
    ));

    let mut counts = Counts::from(&table(&[1, 2], &[1, 3]));
    counts
        .merge(&Counts::new(&scale("1-3"), &[[0, 0, 2], [0, 1, 1]]).unwrap())
        .unwrap();
    assert_eq!(counts.items(), 4);
    let whole = merged.alpha(Metric::Ordinal).unwrap().value();
    assert_near(counts.alpha(Metric::Ordinal).unwrap().value(), whole, 1e-12);
}
