//! Detection, and the perceptual-distance paper's finding, on L2-ARCTIC.

use capt_eval::{Claim, Diagnosis, Scope};
use capt_examples::options::NotationOptions;
use capt_examples::table::Table;
use capt_examples::words::WordRows;
use phono_rules::{Comparer, PhoneCounts, Policy, UnitCosts};

use crate::{Files, assert_near, data, json, run};

const LANGUAGES: [&str; 6] = [
    "Mandarin",
    "Arabic",
    "Hindi",
    "Korean",
    "Spanish",
    "Vietnamese",
];

#[test]
#[ignore = "needs the real data"]
fn a_published_detector_gets_its_known_figures() {
    for policy in ["strict", "default"] {
        let all = json(&[
            "diagnose",
            &data("learners/detection.csv"),
            "--policy",
            policy,
        ]);
        let [canonical, three] = [0, 1].map(|index| &all["detection_by_convention"][index]);
        println!("{policy}:\n{canonical}\n{three}");
        assert_eq!(&all["detection"], canonical);
        assert_near(&canonical["per"], 0.1521, 5e-5);
        // Other scorers give 51.4 to 51.6 % and 56.0 to 56.8 %, as they break ties.
        assert_near(&canonical["f1"], 0.515, 0.01);
        assert_near(&three["f1"], 0.564, 0.01);
        assert_near(&three["counts"]["uncounted_insertions"], 597.0, 10.0);
    }
}

#[test]
#[ignore = "needs the real data"]
fn learners_of_every_language_confuse_phones_that_sound_alike() {
    let files = Files::new();
    let papers = files.path("paper.json");
    run(&[
        "distances",
        &data("native/segments.csv"),
        "--method",
        "paper",
        "--out",
        &papers,
    ])
    .unwrap();
    for (name, options) in [
        ("built-in", &[][..]),
        ("paper's", &["--distances", &papers]),
    ] {
        for language in LANGUAGES {
            let all = json(
                &[
                    &[
                        "diagnose",
                        &data("learners/utterances.csv"),
                        "--l1",
                        language,
                    ],
                    options,
                ]
                .concat(),
            );
            let practice = all["practice"].as_array().unwrap().iter().take(5);
            let practice = Vec::from_iter(
                practice.map(|entry| format!("{} → {}", entry["phone"], entry["heard"][0])),
            );
            println!(
                "{language}, {name} distances: {}",
                practice.join(", ").replace('"', "")
            );
            for found in all["correlations"].as_array().unwrap() {
                let figures = ["pearson", "spearman"].map(|key| {
                    let ends =
                        [0, 1].map(|end| found[format!("{key}_interval")][end].as_f64().unwrap());
                    format!("{key} {:.2} {ends:.2?}", found[key].as_f64().unwrap())
                });
                println!(
                    "  {} {} n={}: {}",
                    found["claim"],
                    found["scope"],
                    found["n"],
                    figures.join(", ")
                );
                if found["claim"] == "rate_by_distance" {
                    assert!(found["spearman_interval"][1].as_f64().unwrap() < 0.0);
                }
            }
        }
    }
}

/// An aligner that prefers like phones could produce the finding by itself.
#[test]
#[ignore = "needs the real data"]
fn the_finding_does_not_come_from_the_aligner() {
    let comparer = Comparer::with_costs(Policy::strict(), UnitCosts);
    let table = Table::read(data("learners/utterances.csv")).unwrap();
    let mut rows = WordRows::new(&table, NotationOptions::default(), &[]).unwrap();
    let l1 = rows.optional("l1").unwrap().unwrap();
    let mut counts = LANGUAGES.map(|_| PhoneCounts::new());
    while let Some(word) = rows.next_word().unwrap() {
        let language = LANGUAGES
            .iter()
            .position(|&name| name == word.row.text(l1))
            .unwrap();
        counts[language]
            .add(
                &word.canonical,
                &comparer.compare(&word.canonical, &word.heard).unwrap(),
            )
            .unwrap();
    }
    for (language, counts) in LANGUAGES.iter().zip(&counts) {
        let diagnosis = Diagnosis::new(counts).unwrap();
        for scope in Scope::ALL {
            let rho = diagnosis
                .correlation(Claim::RateByDistance, scope)
                .unwrap()
                .spearman
                .unwrap();
            println!("{language}, {}, unit costs: {rho:.2}", scope.name());
            assert!(rho.interval().high() < 0.0);
        }
    }
}
