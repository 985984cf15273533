//! Tables as people save them give the results of the clean ones.

use crate::diagnose::{self, diagnose};
use crate::evaluate::{RATINGS, WORDS, evaluate};

fn forms(clean: &str) -> Vec<String> {
    let (header, body) = clean.split_once('\n').unwrap();
    let backwards = Vec::from_iter(body.lines().rev()).join("\n");
    vec![
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace(',', "\t"),
        clean.replace(',', " ; "),
        format!("{}\n{body}", header.to_uppercase().replace(',', " , ")),
        clean.replace('\n', ",extra\n\n,,\n"),
        format!("Spring term, group 2\n\n{clean}"),
        format!("{header}\n{backwards}"),
    ]
}

#[test]
fn evaluate_reads_every_form() {
    let expected = evaluate(WORDS, RATINGS, &[]).unwrap();
    let points = RATINGS.replace(",3\n", ",3.0\n") + "09,y,\n";
    let commas = points.replace(',', ";").replace('.', ",");
    for (words, ratings) in forms(WORDS).iter().zip(forms(RATINGS)) {
        assert_eq!(
            evaluate(words, &ratings, &[]).unwrap(),
            expected,
            "{words:?}"
        );
    }
    for ratings in [points, commas] {
        assert_eq!(
            evaluate(WORDS, &ratings, &[]).unwrap(),
            expected,
            "{ratings:?}"
        );
    }
}

#[test]
fn diagnose_reads_every_form() {
    let expected = diagnose(diagnose::WORDS, &[]).unwrap();
    for words in forms(diagnose::WORDS) {
        assert_eq!(diagnose(&words, &[]).unwrap(), expected, "{words:?}");
    }
}
