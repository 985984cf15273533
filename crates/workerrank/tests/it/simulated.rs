//! The default method on crowds whose truth is known.

#![allow(
    clippy::disallowed_macros,
    reason = "the manual quotes the figures that these tests print"
)]

use workerrank::kappa_agreement::Correlation;
use workerrank::{Category, Consensus, DawidSkene, Method, Ratings, Scale, Suspicion};

use crate::crowds::{Design, GRADERS, kinds};

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_default_keeps_up_with_the_better_of_the_mean_and_dawid_skene() {
    let (mut faults, mut gains) = (Vec::new(), Vec::new());
    for (name, design) in kinds() {
        let runs = [0, 1, 2].map(|seed| {
            let crowd = design.simulate(seed);
            let ratings = crowd.ratings();
            let gold = crowd.gold(&ratings);
            let kappa =
                |labels: Vec<Category>| gold.check_labels(&labels).unwrap().kappa().unwrap();
            let default = Consensus::new(&ratings, Method::Default).unwrap();
            let known = gold.check_raters().unwrap();
            let pairs = (default.raters().iter().zip(&known))
                .filter_map(|(standing, known)| Some((standing.score, known.kappa()?)));
            let (scores, kappas): (Vec<f64>, Vec<f64>) = pairs.unzip();
            let suspicions = default.raters().iter().flat_map(|rater| rater.suspicion);
            [
                kappa(default.labels()),
                kappa(Consensus::new(&ratings, Method::Mean).unwrap().labels()),
                kappa(DawidSkene::new(&ratings).unwrap().labels()),
                Correlation::spearman(&scores, &kappas).unwrap().r(),
                1.0 - gold
                    .check_labels(&default.labels())
                    .unwrap()
                    .accuracy()
                    .unwrap(),
                mean(default.items().iter().map(|item| item.uncertainty)),
                suspicions
                    .filter(|&found| found != Suspicion::Spammer)
                    .count() as f64,
            ]
        });
        let [default, plain, classic, ranking, wrong, expected, colluders] =
            std::array::from_fn(|n| mean(runs.map(|run| run[n])));
        println!(
            "{name:32} default {default:.3}, mean {plain:.3}, Dawid-Skene {classic:.3}; \
             ranking {ranking:.2}; wrong {wrong:.3}, expected {expected:.3}; colluders {colluders:.1}"
        );
        gains.push(default - plain.max(classic));
        if default < plain.max(classic) - 0.025 {
            faults.push(name);
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
    assert!(mean(gains) > 0.01);
}

#[test]
fn a_score_does_not_grow_with_volume_and_its_doubt_shrinks() {
    // Raters 0 and 1 answer alike, but rater 1 does a tenth of the work.
    let design = Design {
        raters: 6,
        per_item: 6,
        habit: |_, _| (GRADERS.habit)(0.5, 0.5),
        ..GRADERS
    };
    let mut crowd = design.simulate(1);
    crowd
        .rows
        .retain(|&(item, rater, _)| rater != 1 || item % 10 == 0);
    let consensus = Consensus::new(&crowd.ratings(), Method::Default).unwrap();
    let [busy, idle] = [0, 1].map(|rater| consensus.raters()[rater]);
    let [small, large] = [busy, idle].map(|rater| rater.standard_error.unwrap());
    assert!((busy.score - idle.score).abs() < 2.0 * large);
    assert!((2.5..4.0).contains(&(large / small)), "about √10");
}

#[test]
fn guessers_and_colluders_rank_last_and_change_few_labels() {
    for scale in ["1-2", "1-5", "nominal:1-4"] {
        let habit = |place: f64, _| crate::crowds::Habit::Knower(0.5 + 0.4 * place);
        let design = Design {
            scale,
            items: 600,
            raters: 30,
            habit,
            ..GRADERS
        };
        for (raters, share, stray) in [
            (1, 1.0, 0.0),
            (3, 0.3, 0.0),
            (10, 0.2, 0.0),
            (10, 1.0, 0.0),
            (10, 0.2, 0.3),
        ] {
            let mut crowd = design.simulate(4);
            let clean = Consensus::new(&crowd.ratings(), Method::Default)
                .unwrap()
                .labels();
            crowd.invade(raters, share, stray);
            let consensus = Consensus::new(&crowd.ratings(), Method::Default).unwrap();
            let case = format!("{scale}: {raters} on {share}, straying on {stray}");
            for rater in &consensus.ranking()[30..] {
                let suspicion = consensus.raters()[rater.index()].suspicion;
                assert!(rater.index() >= 30 && suspicion.is_some(), "{case}");
            }
            let labels = consensus.labels().into_iter().zip(clean);
            assert!(
                mean(labels.map(|(new, old)| f64::from(new == old))) > 0.95,
                "{case}"
            );
        }
    }
}

#[test]
fn on_a_continuous_scale_the_scores_beat_the_mean() {
    let habit = |place: f64, chance: f64| crate::crowds::Habit::Grader {
        bias: 30.0 * (chance - 0.5),
        noise: 4.0 + 30.0 * place * place,
    };
    let crowd = Design {
        scale: "0-200",
        habit,
        ..GRADERS
    }
    .simulate(1);
    let (items, raters, values): (Vec<_>, Vec<_>, Vec<_>) = (crowd
        .rows
        .iter()
        .map(|&(item, rater, grade)| (item, rater, grade as f64)))
    .collect();
    let ratings = Ratings::from_values(&Scale::continuous(), &items, &raters, &values).unwrap();
    let [plain, default] = [Method::Mean, Method::Default].map(|method| {
        let consensus = Consensus::new(&ratings, method).unwrap();
        let pairs = consensus.items().iter().zip(&crowd.truth);
        mean(pairs.map(|(item, &truth)| (item.score.unwrap() - truth as f64).powi(2))).sqrt()
    });
    println!("root mean square error: default {default:.2}, mean {plain:.2}");
    assert!(default < 0.8 * plain);
}
