//! Known answers.

use workerrank::{ConsensusParams, Gold, ItemId, Label, Method};

use crate::crowds::{Design, GRADERS, Habit};
use crate::{METHODS, assert_close, table};

#[test]
fn raters_are_scored_against_the_answers() {
    let ratings = table("1-4", "11. 22. 44. 42. 334");
    let mut gold = Gold::new(&ratings);
    for (answer, item) in ["2", "1", "4", "2"].into_iter().zip(0..) {
        let answer = ratings.scale().label(answer).unwrap();
        gold.insert(ItemId::new(item), answer).unwrap();
    }
    let scores = gold.check_raters().unwrap();
    assert_close(&[scores[0].kappa().unwrap()], &[0.52], 1e-12);
    let accuracies: Vec<_> = scores.iter().map(|score| score.accuracy()).collect();
    assert_eq!(accuracies, [Some(0.25), Some(0.5), None]);
}

#[test]
fn an_answer_is_the_verdict_and_a_bad_one_is_named() {
    let ratings = table("1-4", "11 22 44");
    let answer = |value| (ItemId::new(1), Label::Real(value));
    for method in METHODS {
        let fit = |answers: &[_]| {
            ConsensusParams::new(method)
                .gold(answers.to_vec())
                .fit(&ratings)
        };
        let verdict = fit(&[answer(3.0), answer(3.0)]).unwrap().items()[1];
        assert_eq!(
            (verdict.score, verdict.uncertainty, verdict.need),
            (Some(3.0), 0.0, None)
        );
        let message = |answers: &[_]| fit(answers).unwrap_err().to_string();
        assert_eq!(
            message(&[answer(5.0)]),
            "the gold answer of item `1` is off the scale"
        );
        assert!(message(&[answer(3.0), answer(2.0)]).contains("twice"));
    }
}

#[test]
fn a_few_answers_overturn_a_majority_that_reads_the_scale_upside_down() {
    let design = Design {
        raters: 10,
        items: 600,
        habit: |place, _| {
            if place < 0.65 {
                Habit::Reversed
            } else {
                Habit::Knower(0.9)
            }
        },
        ..GRADERS
    };
    for seed in 0..3 {
        let crowd = design.simulate(seed);
        let ratings = crowd.ratings();
        let gold = crowd.gold(&ratings);
        let params = ConsensusParams::new(Method::Default).gold(gold.answers().take(30));
        let consensus = params.fit(&ratings).unwrap();
        assert!(
            consensus.ranking()[..3]
                .iter()
                .all(|rater| rater.index() >= 7)
        );
        let accuracy = gold.check_labels(&consensus.labels()).unwrap().accuracy();
        assert!(accuracy > Some(0.9), "{accuracy:?}");
    }
}
