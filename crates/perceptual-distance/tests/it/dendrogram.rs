//! Clustering, against merges worked out by hand.

use perceptual_distance::Phoneme::{M, N, S, Z};
use perceptual_distance::{Dendrogram, DistanceTable, Linkage, Phone};
use serde_json::{Value, json};

use crate::{assert_close, assert_refused};

fn table() -> DistanceTable {
    let matrix = [
        [0.0, 0.1, 0.3, 1.0],
        [0.1, 0.0, 0.5, 0.9],
        [0.3, 0.5, 0.0, 0.8],
        [1.0, 0.9, 0.8, 0.0],
    ];
    DistanceTable::new([M, N, Z, S], &matrix).unwrap()
}

fn tree(linkage: Linkage) -> Dendrogram {
    Dendrogram::new(&table(), [M, N, Z, S], linkage).unwrap()
}

fn names(groups: Vec<Vec<Phone>>) -> Vec<String> {
    let mut names = Vec::from_iter(groups.into_iter().map(|mut group| {
        group.sort_by_key(|phone| phone.label());
        String::from_iter(group.into_iter().map(Phone::label))
    }));
    names.sort();
    names
}

#[test]
fn each_linkage_has_its_heights() {
    for (linkage, heights) in [
        (Linkage::Single, [0.1, 0.3, 0.8]),
        (Linkage::Average, [0.1, 0.4, 0.9]),
        (Linkage::Complete, [0.1, 0.5, 1.0]),
    ] {
        let tree = tree(linkage);
        for (index, height) in heights.into_iter().enumerate() {
            assert_close(tree.merges()[index].height, height, 1e-12);
        }
        assert_eq!(
            tree,
            Dendrogram::new(&table(), [S, M, Z, N], linkage).unwrap()
        );
    }
}

#[test]
fn a_tree_is_cut_by_count_or_by_height() {
    let tree = tree(Linkage::Average);
    assert_eq!(names(tree.clusters(0)), ["mnsz"]);
    assert_eq!(names(tree.clusters(2)), ["mnz", "s"]);
    assert_eq!(names(tree.clusters(9)), ["m", "n", "s", "z"]);
    assert_eq!(names(tree.cut(0.1)), ["mn", "s", "z"]);
}

#[test]
fn the_built_in_tree_has_the_familiar_groups() {
    let table = DistanceTable::american_english();
    let tree = Dendrogram::new(&table, table.phones().to_vec(), Linkage::Average).unwrap();
    let groups = Vec::from_iter((1..39).flat_map(|count| names(tree.clusters(count))));
    for group in ["mnng", "fth", "bdg", "dhv"] {
        assert!(groups.iter().any(|found| found == group), "{group}");
    }
}

#[test]
fn a_stored_tree_is_the_same_and_is_checked() {
    let table = DistanceTable::american_english();
    let wide = Dendrogram::new(
        &table,
        crate::table::many_phones().into_iter().take(300),
        Linkage::Average,
    )
    .unwrap();
    assert_eq!(
        serde_json::from_value::<Dendrogram>(json!(wide)).unwrap(),
        wide
    );

    let load = |pointer, value: Value| {
        let mut stored = json!(tree(Linkage::Average));
        *stored.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value::<Dendrogram>(stored)
    };
    assert_refused(load("/merges/0/right", json!(5)), "merge 0");
    assert_refused(load("/merges/2/height", json!(0.2)), "merge 2");
    assert_refused(load("/merges", json!([])), "has 0 entries");
    assert_refused(Dendrogram::new(&table, [M, M], Linkage::Single), "twice");
}
