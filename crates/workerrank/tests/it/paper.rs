//! The rater graph, equation 3 and the covering set.

use workerrank::{Consensus, Error, Method, RaterGraph, Suspicion, Weights, WorkerRank};

use crate::crowds::GRADERS;
use crate::{assert_close, table};

#[test]
fn an_edge_is_cohens_kappa_over_the_shared_items() {
    let ratings = GRADERS.simulate(1).ratings();
    for weights in [Weights::Quadratic, Weights::Linear, Weights::Unweighted] {
        let mut expected = Vec::new();
        for first in ratings.raters().iter() {
            for second in ratings.raters().iter().filter(|&second| second > first) {
                let kappa = ratings.contingency(first, second).unwrap().cohen(&weights);
                let kappa = kappa.map_or(0.0, |kappa| kappa.value());
                expected.extend((kappa > 1e-9).then_some((first, second, kappa)));
            }
        }
        let graph = RaterGraph::new(&ratings, &weights).unwrap();
        assert_eq!(graph.edges().len(), expected.len());
        for (edge, (first, second, kappa)) in graph.edges().iter().zip(expected) {
            assert_eq!((edge.first, edge.second), (first, second));
            assert_close(&[edge.kappa], &[kappa], 1e-12);
        }
        assert_eq!(graph.to_petgraph().edge_count(), graph.edges().len());
    }
}

#[test]
fn the_scores_are_those_that_repeating_equation_3_reaches() {
    let graph = RaterGraph::new(&GRADERS.simulate(2).ratings(), &Weights::Quadratic).unwrap();
    let (count, edges) = (graph.rater_count(), graph.edges().iter());
    let both = edges.flat_map(|e| [(e.first, e.second, e.kappa), (e.second, e.first, e.kappa)]);
    let mut sums = vec![0.0; count];
    (both.clone()).for_each(|(from, _, kappa)| sums[from.index()] += kappa);
    for damping in [0.0, 0.85, 0.99] {
        let mut scores = vec![1.0 / count as f64; count];
        for _ in 0..2000 {
            let mut next = vec![(1.0 - damping) / count as f64; count];
            for (from, to, kappa) in both.clone() {
                next[to.index()] += damping * kappa / sums[from.index()] * scores[from.index()];
            }
            scores = next;
        }
        let ranking = WorkerRank::default().damping(damping).rank(&graph).unwrap();
        assert_close(ranking.scores(), &scores, 1e-9);
    }
}

#[test]
fn negative_and_undefined_kappas_make_no_edge() {
    // Raters 0 and 1 agree, rater 2 says the opposite, and rater 3 shares one item.
    let ranking = WorkerRank::default().fit(&table("1-2", "1121 221. 112. 221."));
    let scores = [0.25, 0.25, 0.0025, 0.0025];
    assert_close(ranking.unwrap().scores(), &scores, 1e-12);
}

#[test]
fn failing_to_converge_is_an_error() {
    let result = (WorkerRank::default().max_iterations(2)).fit(&GRADERS.simulate(1).ratings());
    assert!(matches!(
        result,
        Err(Error::NotConverged { iterations: 2, .. })
    ));
}

#[test]
fn bad_settings_and_edges_are_named() {
    let graph = RaterGraph::from_edges(2, [(0, 1, 0.5)]).unwrap();
    for damping in [1.0, -0.1, f64::NAN] {
        let error = WorkerRank::default().damping(damping).rank(&graph);
        assert!(error.unwrap_err().to_string().contains("damping"));
    }
    for edge in [(0, 0, 0.5), (0, 2, 0.5), (0, 1, 1.5), (0, 1, f64::NAN)] {
        let result = RaterGraph::from_edges(2, [edge]);
        assert!(matches!(result, Err(Error::Edge { .. })));
    }
    let twice = RaterGraph::from_edges(2, [(0, 1, 0.5), (1, 0, 0.5)]).unwrap_err();
    assert_eq!(
        twice.to_string(),
        "the edge between raters 0 and 1 is given twice"
    );
}

#[test]
fn the_cut_falls_at_the_first_rater_who_completes_the_cover() {
    // Kappas: 0–1 0.8, 1–2 0.1, 2–3 0.05, so the order is 1, 0, 2, 3. Rater 2 completes the cover.
    let ratings = table("1-4", "12.. .344 ..21 4...");
    let graph = RaterGraph::from_edges(4, [(0, 1, 0.8), (1, 2, 0.1), (2, 3, 0.05)]).unwrap();
    let kept = WorkerRank::default()
        .rank(&graph)
        .unwrap()
        .covering_set(&ratings);
    let kept: Vec<usize> = kept.unwrap().iter().map(|rater| rater.index()).collect();
    assert_eq!(kept, [1, 0, 2]);
}

#[test]
fn the_papers_consensus_is_the_mean_of_the_raters_above_the_cut() {
    // Rater 2 contradicts the others, and they cover every item only together.
    let ratings = table("1-4", "124 214 441 431 3.1 .24");
    let consensus = Consensus::new(&ratings, Method::Paper).unwrap();
    let scores: Vec<f64> = consensus
        .items()
        .iter()
        .flat_map(|item| item.score)
        .collect();
    assert_eq!(scores, [1.5, 1.5, 4.0, 3.5, 3.0, 2.0]);
    let labels: Vec<usize> = consensus.labels().iter().map(|l| l.index() + 1).collect();
    assert_eq!(labels, [2, 2, 4, 4, 3, 2]);
    assert_eq!(consensus.raters()[2].suspicion, Some(Suspicion::BelowCut));
}
