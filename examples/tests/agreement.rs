//! Agreement coefficients against the values that other tools compute on textbook tables.

use capt_examples::real_data;
use kappa_agreement::{Agreement, Contingency, IccForm, Metric, Ratings, Scale, Weights};
use serde_json::{Value, from_value};

/// A figure's key in the reference file, and our value for it.
type Figures = Vec<(&'static str, f64)>;

fn weights(case: &Value, words: &[&str]) -> Weights {
    match words {
        [] | ["unweighted" | "identity"] => Weights::Unweighted,
        ["linear" | "equal"] => Weights::Linear,
        ["quadratic" | "squared"] => Weights::Quadratic,
        ["ordinal"] => Weights::Ordinal,
        ["weights", name, rest @ ..] => {
            let rows: Vec<Vec<f64>> =
                from_value(case["disagreement_weights"][name].clone()).unwrap();
            let column = |index: usize| rows.iter().map(|row| row[index]).collect();
            let transposed = (0..rows.len()).map(column).collect();
            Weights::Custom(if rest.contains(&"transposed") {
                transposed
            } else {
                rows
            })
        }
        _ => panic!("unknown weights {words:?}"),
    }
}

fn figures(found: Agreement) -> Figures {
    let error = found.standard_error().unwrap();
    let mut figures = vec![
        ("value", found.value()),
        ("se", error),
        ("se_5dp", error),
        ("pa", found.observed()),
        ("pe", found.expected()),
    ];
    if let Some(null_error) = found.null_standard_error() {
        figures.extend([("se0", null_error), ("z", found.value() / null_error)]);
    }
    figures
}

fn of_table(case: &Value, words: &[&str]) -> Figures {
    let rows: Vec<Vec<u64>> = from_value(case["table"].clone()).unwrap();
    let table =
        Contingency::from_counts(&Scale::integers(1, rows.len() as i32).unwrap(), &rows).unwrap();
    let weights = weights(case, &words[1..]);
    let found = match words[0] {
        "cohen" | "kappa2.table" => table.cohen(&weights),
        "scott2.table" => table.scott(&weights),
        "gwet.ac1.table" => table.gwet(&weights),
        "bp2.table" => table.brennan_prediger(&weights),
        "krippen2.table" => table.alpha(weights),
        other => panic!("unknown statistic {other}"),
    };
    figures(found.unwrap())
}

fn of_ratings(case: &Value, words: &[&str]) -> Figures {
    let rows: Vec<Vec<Option<i32>>> = from_value(case["ratings"].clone()).unwrap();
    let labels = || rows.iter().flatten().flatten().copied();
    let scale = Scale::integers(labels().min().unwrap(), labels().max().unwrap()).unwrap();
    let ratings = Ratings::from_matrix(&scale, &rows).unwrap();
    let weights = || weights(case, &words[1..]);
    let found = match words {
        ["alpha", metric] => ratings.alpha(from_value::<Metric>(Value::from(*metric)).unwrap()),
        ["fleiss" | "fleiss.kappa.raw", ..] => ratings.fleiss(&weights()),
        ["gwet" | "gwet.ac1.raw", ..] => ratings.gwet(&weights()),
        ["conger" | "conger.kappa.raw", ..] => ratings.conger(&weights()),
        ["bp" | "bp.coeff.raw" | "randolph", ..] => ratings.brennan_prediger(&weights()),
        ["krippendorff" | "krippen.alpha.raw", ..] => ratings.alpha(weights()),
        ["kendall", ..] => return vec![("value", ratings.kendall_w().unwrap())],
        _ => return of_icc(&ratings, words[0]),
    };
    figures(found.unwrap())
}

fn of_icc(ratings: &Ratings, name: &str) -> Figures {
    let form = match name {
        "ICC1" | "ICC(1,1)" => IccForm::OneWay,
        "ICC2" | "ICC(A,1)" => IccForm::Agreement,
        "ICC3" | "ICC(C,1)" => IccForm::Consistency,
        "ICC1k" | "ICC(1,k)" => IccForm::OneWayMean,
        "ICC2k" | "ICC(A,k)" => IccForm::AgreementMean,
        "ICC3k" | "ICC(C,k)" => IccForm::ConsistencyMean,
        other => panic!("unknown statistic {other}"),
    };
    let icc = ratings.icc(form).unwrap();
    let (df1, df2) = icc.degrees_of_freedom();
    vec![
        ("value", icc.value()),
        ("F", icc.f().unwrap()),
        ("p", icc.p_value()),
        ("df1", df1 as f64),
        ("df2", df2 as f64),
        ("ci95/0", icc.interval().low()),
        ("ci95/1", icc.interval().high()),
    ]
}

#[test]
#[ignore = "needs the real data"]
fn values_and_standard_errors_match_the_reference() {
    let text = std::fs::read_to_string(real_data::path("agreement_reference.json")).unwrap();
    let reference: Value = serde_json::from_str(&text).unwrap();
    let (mut compared, mut wrong) = (0, Vec::new());
    // The case with edges is a ranking, not an agreement.
    for case in reference["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["edges"].is_null())
    {
        let missing = case["ratings"].to_string().contains(",null");
        for row in case["computed"].as_array().unwrap() {
            let (tool, statistic) = (row["tool"].as_str().unwrap(), row["stat"].as_str().unwrap());
            let words: Vec<&str> = statistic.split(' ').collect();
            // The file's notes: R's irr is wrong on this table.
            if case["id"] == "fleiss1971" && tool.starts_with("R irr ") && words[0] == "alpha" {
                continue;
            }
            let ours = if case["table"].is_null() {
                of_ratings(case, &words)
            } else {
                of_table(case, &words)
            };
            for (key, found) in ours {
                let Some(expected) = row.pointer(&format!("/{key}")).and_then(Value::as_f64) else {
                    continue;
                };
                let tolerance = match key {
                    "se_5dp" => 5.1e-6,
                    // The notes again: here Python's irrCAC departs from R's, which we follow.
                    "se" if missing && words[0] == "krippendorff" => 1e-4,
                    _ => 1e-9,
                };
                compared += 1;
                if (found - expected).abs() > tolerance {
                    wrong.push(format!(
                        "{} {tool} {statistic} {key}: {found}, not {expected}",
                        case["id"]
                    ));
                }
            }
        }
    }
    println!(
        "agreement: {} of {compared} reference figures match",
        compared - wrong.len()
    );
    assert!(compared > 900 && wrong.is_empty(), "{wrong:#?}");
}
