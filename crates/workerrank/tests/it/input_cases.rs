//! Inputs that break other tools.

use workerrank::{
    Consensus, ConsensusParams, Diagnostics, Error, ItemId, Method, Need, RaterGraph, Ratings,
    Scale, Suspicion, Weights, WorkerRank,
};

use crate::crowds::{Design, GRADERS, GUESSER, Habit};
use crate::{METHODS, assert_close, table};

fn kappas(ratings: &Ratings, weights: &Weights) -> Vec<f64> {
    let graph = RaterGraph::new(ratings, weights).unwrap();
    graph.edges().iter().map(|edge| edge.kappa).collect()
}

fn two_raters(scale: &str, first: &str, second: &str, copies: usize) -> Ratings {
    let rows = [("a", first), ("b", second)].map(|(rater, labels)| {
        (labels.split(' ').enumerate()).map(move |(item, label)| (item.to_string(), rater, label))
    });
    let rows = std::iter::repeat_n(rows, copies).flatten().flatten();
    Ratings::from_rows(&scale.parse().unwrap(), rows).unwrap()
}

#[test]
fn weights_come_from_the_declared_scale() {
    let unused = table("1-4", "12 21 44 42");
    assert_close(&kappas(&unused, &Weights::Quadratic), &[0.52], 1e-12);
    let named = two_raters("low,mid,high", "low mid high high", "low high high mid", 1);
    assert_close(&kappas(&named, &Weights::Linear), &[0.429], 5e-4);
}

#[test]
fn a_rater_never_counts_twice() {
    let [once, twice] = [1, 2].map(|copies| two_raters("1-2", "1 2 1", "1 2 2", copies));
    assert_close(&kappas(&twice, &Weights::Quadratic), &[0.4], 1e-12);
    for method in METHODS {
        assert_eq!(
            Consensus::new(&once, method),
            Consensus::new(&twice, method)
        );
    }
}

#[test]
fn without_variation_nobody_is_a_spammer_and_alpha_is_undefined() {
    let ratings = table("1-4", "22 22 22");
    assert!(kappas(&ratings, &Weights::Quadratic).is_empty());
    for method in METHODS {
        let consensus = Consensus::new(&ratings, method).unwrap();
        assert!(consensus.items().iter().all(|item| item.score == Some(2.0)));
        assert!(consensus.raters().iter().all(|r| r.suspicion.is_none()));
        let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
        assert_eq!(diagnostics.before().alpha, None);
    }
}

#[test]
fn one_rater_does_not_outvote_six() {
    let ratings = table("1-4", &format!("4111111 {}", "1111111 ".repeat(19)));
    let consensus = Consensus::new(&ratings, Method::Default).unwrap();
    assert!(consensus.labels().iter().all(|label| label.index() == 0));
    assert!(consensus.raters().iter().all(|rater| rater.weight == 1.0));
}

#[test]
fn of_an_expert_and_a_guesser_neither_can_be_judged_without_gold() {
    let design = Design {
        scale: "1-4",
        skew: 0.2,
        items: 300,
        raters: 2,
        per_item: 2,
        habit: |place, _| {
            if place == 0.0 {
                Habit::Knower(1.0)
            } else {
                GUESSER
            }
        },
        ..GRADERS
    };
    for seed in 0..30 {
        let crowd = design.simulate(seed);
        let ratings = crowd.ratings();
        let consensus = Consensus::new(&ratings, Method::Default).unwrap();
        assert!(!consensus.tells_raters_apart());
        let [expert, guesser] = [0, 1].map(|rater| consensus.raters()[rater].score);
        assert!(
            (expert - guesser).abs() < 1e-9 && guesser < 0.4,
            "{guesser}"
        );

        let gold = crowd.gold(&ratings);
        let params = ConsensusParams::new(Method::Default).gold(gold.answers().take(200));
        assert!(params.fit(&ratings).unwrap().raters()[1].weight < 0.01);
    }
}

#[test]
fn five_raters_who_seldom_slip_get_mostly_good_items_right() {
    let design = Design {
        scale: "1-4",
        skew: 0.01,
        items: 300,
        raters: 5,
        habit: |_, _| Habit::Knower(0.975),
        ..GRADERS
    };
    for seed in 0..30 {
        let crowd = design.simulate(seed);
        let consensus = Consensus::new(&crowd.ratings(), Method::Default).unwrap();
        assert_eq!(consensus.labels(), crowd.answers(), "{seed}");
        assert!(!consensus.tells_raters_apart());
    }
}

#[test]
fn a_tie_needs_more_ratings() {
    for (scale, items) in [
        ("nominal:1-2", "11 11 22 12"),
        ("1-4", "11 11 22 12"),
        ("nominal:1-3", "11111 11112 22222 11223"),
    ] {
        for method in [Method::Mean, Method::Default] {
            let consensus = Consensus::new(&table(scale, items), method).unwrap();
            assert_eq!(consensus.items_in_need(), [ItemId::new(3)], "{items}");
        }
    }
}

#[test]
fn a_missing_rating_is_no_disagreement() {
    let ratings = table("1-2", "11 22 1.");
    let consensus = Consensus::new(&ratings, Method::Default).unwrap();
    assert_eq!(consensus.items()[2].need, Some(Need::SingleRating));
    let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
    assert_eq!(diagnostics.before().alpha.unwrap().value(), 1.0);
}

#[test]
fn ranking_uses_the_edges_weights() {
    let path = RaterGraph::from_edges(3, [(0, 1, 0.8), (1, 2, 0.1)]).unwrap();
    let ranking = WorkerRank::default().rank(&path).unwrap();
    assert_close(ranking.scores(), &[0.442596, 0.499162, 0.058241], 1e-6);
}

#[test]
fn an_item_that_only_a_bad_rater_saw_lets_no_bad_rater_in() {
    let design = Design {
        raters: 12,
        items: 600,
        habit: |place, _| {
            if place < 0.25 {
                GUESSER
            } else {
                (GRADERS.habit)(0.2, 0.5)
            }
        },
        ..GRADERS
    };
    let mut crowd = design.simulate(3);
    let without = Consensus::new(&crowd.ratings(), Method::Default).unwrap();
    crowd.rows.push((600, 0, 4));
    let with = Consensus::new(&crowd.ratings(), Method::Default).unwrap();
    assert_eq!(with.items()[600].need, Some(Need::OnlySuspects));
    assert!(with.items_in_need().contains(&ItemId::new(600)));
    for (rater, standing) in with.raters().iter().enumerate() {
        assert_eq!(
            standing.suspicion,
            (rater < 3).then_some(Suspicion::Spammer)
        );
        assert!(rater >= 3 || standing.weight < 0.01);
    }
    assert_eq!(with.labels()[..600], without.labels());
}

#[test]
fn the_least_tables_have_an_answer_and_an_empty_one_a_reason() {
    let empty = Ratings::from_arrays::<u8, u8, u8>(&Scale::integers(1, 4).unwrap(), &[], &[], &[]);
    let empty = empty.unwrap();
    for method in METHODS {
        assert_eq!(Consensus::new(&empty, method), Err(Error::NoRatings));
        let one = table("1-4", "3");
        let consensus = Consensus::new(&one, method).unwrap();
        assert_eq!(consensus.items()[0].score, Some(3.0));
        let judged_on = |items: &[ItemId]| ConsensusParams::new(method).judged_on(items.to_vec());
        assert_eq!(judged_on(&[]).fit(&one), Err(Error::NoJudgedItems));
        let unknown = judged_on(&[ItemId::new(1)]).fit(&one);
        assert_eq!(unknown, Err(Error::UnknownItem { index: 1, items: 1 }));
    }
}
