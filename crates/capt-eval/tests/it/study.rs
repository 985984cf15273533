use std::collections::BTreeSet;

use capt_eval::{ConsensusMethod, Error, SimulatedStudy, Split, Study};
use gradation_models::{Example, RatingScale};
use kappa_agreement::{Correlation, Ratings, Scale};

use crate::mispronounced;

#[test]
fn the_simulation_has_the_papers_shape() {
    let simulated = SimulatedStudy::new(3).unwrap();
    let speakers = |split| {
        BTreeSet::from_iter(
            simulated
                .words
                .iter()
                .filter(|w| w.split == split)
                .map(|w| &w.speaker),
        )
    };
    assert_eq!(
        (speakers(Split::Train).len(), speakers(Split::Test).len()),
        (50, 50)
    );
    assert!(speakers(Split::Train).is_disjoint(&speakers(Split::Test)));
    assert_eq!(
        BTreeSet::from_iter(simulated.words.iter().map(|word| &word.spelling)).len(),
        436
    );
    assert_eq!(
        BTreeSet::from_iter(simulated.words.iter().map(|word| &word.utterance)).len(),
        100 * 86
    );
    assert_eq!(simulated.ratings.raters().len(), 287);
    let tasks = || simulated.raters.iter().map(|rater| rater.tasks);
    assert_eq!((tasks().sum::<usize>(), tasks().min()), (200 * 3, Some(1)));
    assert!(tasks().max() > Some(10));
    assert!(
        simulated
            .ratings
            .by_item()
            .unwrap()
            .iter()
            .all(|row| row.len() == 3)
    );
}

#[test]
fn every_size_of_simulation_fills_its_tasks() {
    for speakers in 2..6 {
        let simulated = SimulatedStudy::with_speakers(speakers as u64, speakers).unwrap();
        assert_eq!(simulated.ratings.len(), 3 * simulated.words.len());
    }
    assert_ne!(
        SimulatedStudy::with_speakers(0, 2),
        SimulatedStudy::with_speakers(1, 2)
    );
    assert!(
        SimulatedStudy::with_speakers(0, 1).is_err()
            && SimulatedStudy::with_speakers(0, usize::MAX).is_err()
    );
}

#[test]
fn weighing_the_raters_brings_scores_nearer_to_the_truth() {
    let simulated = SimulatedStudy::with_speakers(5, 20).unwrap();
    let r = |method| {
        let study = simulated.study(method).unwrap();
        let truth = Vec::from_iter(
            study
                .test_indices
                .iter()
                .map(|&index| simulated.words[index].severity),
        );
        Correlation::pearson(
            &truth,
            &Vec::from_iter(study.test.iter().map(Example::score)),
        )
        .unwrap()
        .r()
    };
    assert!(r(ConsensusMethod::Default) > r(ConsensusMethod::Mean));
}

/// Thirty items and three raters, of whom the last is erratic, and answers `on_test` from item 20 on.
fn study(on_test: usize, method: ConsensusMethod) -> Study {
    let label = |item: usize, rater| match (rater, item) {
        (2, 20..) => on_test,
        (2, _) => 1 + (item / 3 + item) % 4,
        _ => 1 + item % 4,
    };
    let rows: Vec<[Option<f64>; 3]> = (0..30)
        .map(|item| [0, 1, 2].map(|rater| Some(label(item, rater) as f64)))
        .collect();
    let ratings = Ratings::from_matrix(&Scale::integers(1, 4).unwrap(), &rows).unwrap();
    let split = |item| if item < 20 { Split::Train } else { Split::Test };
    let words = (0..31).map(|item| (item.to_string(), mispronounced(item), split(item)));
    Study::new(words, &ratings, RatingScale::GRADES, method).unwrap()
}

#[test]
fn test_ratings_have_no_effect_on_training_examples() {
    for method in [
        ConsensusMethod::Mean,
        ConsensusMethod::Paper,
        ConsensusMethod::Default,
    ] {
        let (first, second) = (study(1, method), study(4, method));
        assert_eq!(
            (first.train.len(), first.test.len(), first.unrated),
            (20, 10, 1)
        );
        assert_eq!(first.train, second.train, "{method}");
    }
}

#[test]
fn a_scale_may_run_either_way_and_names_are_unique() {
    let ratings = Ratings::from_rows(
        &Scale::integers(0, 10).unwrap(),
        [("a", "x", "10"), ("b", "x", "5")],
    )
    .unwrap();
    let join = |words: [(&str, Split); 2]| {
        let words = words.map(|(name, split)| (name, mispronounced(0), split));
        Study::new(
            words,
            &ratings,
            RatingScale::new(10.0, 0.0).unwrap(),
            ConsensusMethod::Mean,
        )
    };
    let study = join([("b", Split::Train), ("a", Split::Train)]).unwrap();
    assert_eq!(
        Vec::from_iter(study.train.iter().map(Example::score)),
        [1.0, 2.5]
    );
    assert_eq!(study.train_indices, [1, 0]);
    assert_eq!(
        join([("a", Split::Train), ("a", Split::Test)]),
        Err(Error::RepeatedItem("a".into()))
    );
    assert_eq!(
        join([("a", Split::Test), ("c", Split::Train)]),
        Err(Error::NoTrainingWords)
    );
}
