//! Table 7 on speechocean762, against prototypes in SciPy.

use crate::{assert_near, data, json};

/// Pearson's r, kappa and coverage of lookup, the maximum rule score and linear regression.
type Baselines = [[f64; 3]; 3];

const MARKED: Baselines = [
    [0.704, 0.674, 0.69],
    [0.659, 0.633, 0.85],
    [0.650, 0.622, 0.85],
];
const RECOGNISED: Baselines = [
    [0.398, 0.383, 0.33],
    [0.344, 0.274, 0.64],
    [0.378, 0.373, 0.64],
];

/// Gives the number of tested words.
fn check(corpus: &str, policy: &str, baselines: Baselines, tolerance: f64) -> u64 {
    let (words, ratings) = (
        data(&format!("{corpus}/words.csv")),
        data(&format!("{corpus}/ratings.csv")),
    );
    let options = [
        "--consensus",
        "mean",
        "--predictors",
        "lookup,max,linear",
        "--policy",
        policy,
    ];
    let all = json(&[&["evaluate", &words, &ratings], &options[..]].concat());
    assert_eq!(all["policy"], policy);
    for (found, baseline) in all["predictors"].as_array().unwrap().iter().zip(baselines) {
        let keys = ["pearson", "kappa", "coverage"];
        let figures = keys.map(|key| found[key].as_f64().unwrap());
        println!(
            "{corpus}, {policy}, {} on {} words: {figures:.3?}, baseline {baseline:?}",
            found["name"], found["tested"]
        );
        keys.iter()
            .zip(baseline)
            .for_each(|(key, expected)| assert_near(&found[key], expected, tolerance));
    }
    all["predictors"][0]["tested"].as_u64().unwrap()
}

#[test]
#[ignore = "needs the real data"]
fn strict_comparison_matches_the_baselines() {
    assert_eq!(check("marked", "strict", MARKED, 0.02), 2675);
    assert_eq!(check("recognised", "strict", RECOGNISED, 0.02), 3738);
}

#[test]
#[ignore = "needs the real data"]
fn the_default_policy_tests_fewer_words_and_stays_near_them() {
    assert!(check("marked", "default", MARKED, 0.02) < 2675);
    // The baselines also count the words whose only differences this policy forgives.
    assert!(check("recognised", "default", RECOGNISED, 0.05) < 3738);
}
