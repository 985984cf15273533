//! Laws that hold on any table.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use workerrank::{
    Consensus, ConsensusParams, DawidSkene, Diagnostics, Method, Ratings, Scale, WorkerRank,
};

use crate::crowds::{Design, GRADERS};
use crate::{METHODS, assert_close};

/// Labels by item and rater.
type Rows = BTreeMap<(u32, u32), u32>;

fn rows() -> impl Strategy<Value = Rows> {
    prop::collection::btree_map((0..12_u32, 0..8_u32), 1..=4_u32, 1..70)
}

fn scales() -> impl Strategy<Value = Scale> {
    let scales = ["1-4", "0-9", "0-40", "nominal:1-4", "continuous"];
    prop::sample::select(scales.to_vec()).prop_map(|scale| scale.parse().unwrap())
}

fn build(scale: &Scale, rows: impl Iterator<Item = (u32, u32, u32)>) -> Ratings {
    let (items, raters, labels): (Vec<_>, Vec<_>, Vec<_>) = rows.collect();
    Ratings::from_arrays(scale, &items, &raters, &labels).unwrap()
}

fn plain(rows: &Rows) -> impl DoubleEndedIterator<Item = (u32, u32, u32)> {
    rows.iter()
        .map(|(&(item, rater), &label)| (item, rater, label))
}

fn methods(scale: &Scale) -> impl Iterator<Item = Method> {
    (METHODS.into_iter()).filter(|&method| method != Method::Paper || !scale.is_continuous())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_order_of_the_rows_changes_nothing(rows in rows(), scale in scales()) {
        let (forward, backward) = (build(&scale, plain(&rows)), build(&scale, plain(&rows).rev()));
        for method in methods(&scale) {
            assert_eq!(Consensus::new(&forward, method), Consensus::new(&backward, method));
        }
    }

    #[test]
    fn renaming_raters_changes_no_rank_and_no_verdict(
        rows in rows(),
        scale in scales(),
        names in Just((0..8_u32).collect::<Vec<_>>()).prop_shuffle(),
    ) {
        let ratings = build(&scale, plain(&rows));
        let renamed = build(&scale, plain(&rows).map(|(i, r, l)| (i, names[r as usize], l)));
        for method in methods(&scale) {
            let [old, new] = [&ratings, &renamed].map(|t| Consensus::new(t, method).unwrap());
            for (&number, before) in ratings.raters().numbers().unwrap().iter().zip(old.raters()) {
                let id = renamed.raters().find(&names[number as usize].to_string()).unwrap();
                let after = new.raters()[id.index()];
                assert_close(&[after.score], &[before.score], 1e-7);
                assert_eq!(after.suspicion, before.suspicion);
            }
            assert_eq!(old.labels(), new.labels());
        }
    }

    #[test]
    fn worker_rank_hands_out_all_but_the_share_of_raters_without_edges(rows in rows()) {
        let ratings = build(&"1-4".parse().unwrap(), plain(&rows));
        let ranking = WorkerRank::default().fit(&ratings).unwrap();
        let (scores, count) = (ranking.scores(), ratings.raters().len() as f64);
        let alone = scores.iter().filter(|&&score| score < 0.01 / count + 1e-12).count() as f64;
        assert_close(&[scores.iter().sum()], &[1.0 - 0.99 * alone / count], 1e-9);

        let kept = ranking.covering_set(&ratings).unwrap();
        let covered = ratings.filter(|_, rater| kept.contains(&rater)).items().len();
        assert_eq!(covered, ratings.items().len());
        let cut = scores[kept[kept.len() - 1].index()] * (1.0 + 1e-8);
        assert!(ratings.filter(|_, rater| scores[rater.index()] > cut).items().len() < covered);
    }

    /// Loading checks every range, and JSON has no NaN.
    #[test]
    fn every_answer_is_in_range(rows in rows(), scale in scales()) {
        let ratings = build(&scale, plain(&rows));
        for method in methods(&scale) {
            let consensus = Consensus::new(&ratings, method).unwrap();
            let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
            for item in ratings.items().iter() {
                assert!(consensus.weights(item).iter().any(|&weight| weight > 0.0));
                let sum = consensus.probabilities(item).map_or(1.0, |p| p.iter().sum());
                assert_close(&[sum], &[1.0], 1e-9);
            }
            let both = (consensus, diagnostics);
            assert_eq!(both, serde_json::from_str(&serde_json::to_string(&both).unwrap()).unwrap());
        }
        if let Ok(model) = DawidSkene::new(&ratings) {
            assert_eq!(model, serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap());
        }
    }
}

#[test]
fn ratings_of_test_items_do_not_reach_raters_or_training_items() {
    for scale in ["1-5", "0-30", "nominal:1-5"] {
        let mut crowd = Design {
            scale,
            items: 300,
            raters: 12,
            ..GRADERS
        }
        .simulate(1);
        crowd.invade(3, 0.3, 0.0);
        let ratings = crowd.ratings();
        (crowd.rows.iter_mut().filter(|row| row.0 >= 200)).for_each(|row| row.2 = row.1 % 2);
        for method in METHODS {
            let params = ConsensusParams::new(method).judged_on(ratings.items().iter().take(200));
            let [old, new] = [&ratings, &crowd.ratings()].map(|table| params.fit(table).unwrap());
            assert_eq!(old.raters(), new.raters());
            assert_eq!(old.items()[..200], new.items()[..200]);
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_bit() {
    let mut crowd = Design {
        items: 9000,
        raters: 600,
        ..GRADERS
    }
    .simulate(1);
    crowd.invade(4, 0.05, 0.0);
    let ratings = crowd.ratings();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let all = METHODS.map(|method| Consensus::new(&ratings, method).unwrap());
            (all, DawidSkene::new(&ratings).unwrap())
        })
    });
    assert!(one == three);
}
