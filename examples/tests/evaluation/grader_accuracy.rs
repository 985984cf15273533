//! The default predictor and the built-in model against listeners: the figures of the manual.
//!
//! The bounds catch a loss of accuracy. The manual compares the figures with their targets.

use std::collections::BTreeMap;

use capt_eval::{Protocol, Study, Table7, Trial};
use capt_examples::study::{Needs, StudyOptions};
use capt_examples::table::Table;
use clap::Parser;
use gradation_models::{
    ContextLevel, DistanceGrader, Example, Feedback, Fit, Grader, GraderParams, Ingredient,
    Predictor, Word, predict_all,
};
use kappa_agreement::Correlation;
use perceptual_distance::DistanceTable;
use phono_rules::{Lexicon, Phoneme, Segment};

use crate::{Files, data, json, run};

/// A corpus, and the ids of its test words.
fn load(corpus: &str, hypotheses: bool) -> (Study, Vec<String>) {
    load_from(&data(corpus), hypotheses)
}

/// speechocean762's tables, as `import` writes them.
pub(crate) fn imported() -> Files {
    let files = Files::new();
    run(&[
        "import",
        "speechocean762",
        &data("speechocean762"),
        "--out",
        &files.path(""),
    ])
    .unwrap();
    files
}

fn load_from(folder: &str, hypotheses: bool) -> (Study, Vec<String>) {
    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        study: StudyOptions,
    }
    let mut line = vec![
        String::new(),
        format!("{folder}/words.csv"),
        format!("{folder}/ratings.csv"),
    ];
    line.push("--consensus=mean".into());
    line.extend(hypotheses.then(|| format!("--hypotheses={}", data("recognised/hypotheses.csv"))));
    let needs = Needs {
        test: true,
        group: Some("item"),
        ..Needs::default()
    };
    let loaded = Line::parse_from(line).study.load(needs).unwrap();
    let items = loaded
        .study
        .test_indices
        .iter()
        .map(|&index| loaded.groups[index].clone())
        .collect();
    (loaded.study, items)
}

fn column(file: &str, key: &str, value: &str) -> BTreeMap<String, f64> {
    let table = Table::read(data(file)).unwrap();
    let mut rows = table.rows(&[key, value]).unwrap();
    let (key, value) = (rows.column(key).unwrap(), rows.column(value).unwrap());
    let mut values = BTreeMap::new();
    while let Some(row) = rows.next_row().unwrap() {
        values.insert(row.text(key).to_owned(), row.number(value).unwrap());
    }
    values
}

/// Prints and returns Pearson's r and kappa on the mispronounced words.
fn measure<'a>(
    name: &str,
    predictor: &dyn Predictor,
    test: impl IntoIterator<Item = &'a Example>,
    context: ContextLevel,
) -> (f64, f64) {
    let protocol = Protocol {
        context,
        ..Protocol::default()
    };
    let trial = Trial::run(predictor, test, &protocol).unwrap();
    let (metrics, calibration) = (trial.metrics().unwrap(), trial.calibration());
    assert_eq!(metrics.coverage(), Some(1.0));
    let (r, kappa) = (metrics.pearson.unwrap().r(), metrics.kappa.unwrap().value());
    let errors = [calibration.scores, calibration.probabilities]
        .map(|found| found.map(|found| found.expected_error));
    println!(
        "{name}, {context}: {} words, r {r:.3}, kappa {kappa:.3}, calibration errors {errors:.3?}",
        metrics.tested
    );
    (r, kappa)
}

#[test]
#[ignore = "needs the real data"]
fn marked_words() {
    let (study, _) = load("marked", false);
    let trained = GraderParams::new().fit(&study.train).unwrap();
    let [word, _, speaker] =
        ContextLevel::ALL.map(|level| measure("marked, trained", &trained, &study.test, level));
    assert!(word.0 >= 0.735 && word.1 >= 0.69 && speaker.0 >= 0.79);
    for level in ContextLevel::ALL {
        measure("marked, built in", &Grader::english(), &study.test, level);
    }
    measure(
        "marked, by distance",
        &DistanceGrader::default(),
        &study.test,
        ContextLevel::Word,
    );

    for paper in Table7::new(&study.train, &study.test, &Protocol::default())
        .unwrap()
        .into_trials()
    {
        let covered = paper
            .words()
            .iter()
            .filter(|word| word.answer.is_some())
            .map(|word| &study.test[word.index]);
        let ours = measure(
            &format!("marked, where {} answers", paper.name()),
            &trained,
            covered,
            ContextLevel::Word,
        );
        let theirs = paper.metrics().unwrap();
        let theirs = (theirs.pearson.unwrap().r(), theirs.kappa.unwrap().value());
        println!("    {} itself: {theirs:.3?}", paper.name());
        assert!(ours.0 > theirs.0 && ours.1 > theirs.1);
    }
}

#[test]
#[ignore = "needs the real data"]
fn what_each_ingredient_adds() {
    let equal: Vec<Vec<f64>> = Phoneme::ALL
        .iter()
        .map(|a| Phoneme::ALL.iter().map(|b| f64::from(a != b)).collect())
        .collect();
    let deaf = DistanceTable::new(Phoneme::ALL, &equal)
        .unwrap()
        .with_gap_costs(&[1.0; 40], &[1.0; 40])
        .unwrap();
    for (corpus, hypotheses) in [("marked", false), ("recognised", true)] {
        let (study, _) = load(corpus, hypotheses);
        let r = |name: &str, params: GraderParams| {
            measure(
                &format!("{corpus}, {name}"),
                &params.fit(&study.train).unwrap(),
                &study.test,
                ContextLevel::Word,
            )
            .0
        };
        let mut params = GraderParams::new();
        let all = r("everything", params.clone());
        for ingredient in Ingredient::ALL {
            params = params.without(ingredient);
            assert!(r(&format!("also without {ingredient:?}"), params.clone()) < all + 0.005);
        }
        assert!(
            r(
                "also without distances",
                params.with_distances(deaf.clone())
            ) < all - 0.02
        );
    }
}

#[test]
#[ignore = "needs the real data"]
fn recognised_words_against_the_experts_accuracy() {
    let ((study, items), (best_only, _)) = (load("recognised", true), load("recognised", false));
    let accuracy = column("recognised/accuracy.csv", "item", "accuracy");
    let accuracy: Vec<f64> = items.iter().map(|item| accuracy[item]).collect();
    let measure = |name: &str, grader: &Grader, study: &Study| {
        let found = ContextLevel::ALL.map(|level| {
            let predictions = predict_all(grader, study.test.iter().map(Example::word), level);
            let scores: Vec<f64> = predictions
                .into_iter()
                .map(|prediction| prediction.unwrap().score)
                .collect();
            -Correlation::pearson(&scores, &accuracy).unwrap().r()
        });
        println!(
            "recognised, {name}: |r| {found:.3?} over {} words",
            accuracy.len()
        );
        found
    };
    let trained = measure(
        "trained",
        &GraderParams::new().fit(&study.train).unwrap(),
        &study,
    );
    assert!(trained[0] >= 0.58 && trained[2] >= 0.66);
    measure(
        "trained, best hypothesis only",
        &GraderParams::new().fit(&best_only.train).unwrap(),
        &best_only,
    );
    let built_in = measure("built in", &Grader::english(), &study);
    let few = study
        .train
        .iter()
        .step_by(study.train.len() / 300)
        .take(300);
    let adapted = measure(
        "built in, adapted with 300 words",
        &GraderParams::adapting(&Grader::english()).fit(few).unwrap(),
        &study,
    );
    assert!(adapted[0] > built_in[0] && adapted[2] > built_in[2]);
}

#[test]
#[ignore = "needs the real data"]
fn feedback_spares_perfect_words() {
    let (study, _) = load("recognised", true);
    let mut lexicon = Lexicon::new();
    for word in study.train.iter().chain(&study.test).map(Example::word) {
        lexicon
            .insert(word.spelling().unwrap(), word.accepted()[0].clone())
            .unwrap();
    }
    let trained = GraderParams::new().fit(&study.train).unwrap();
    // The most perfect words that each may flag.
    for (name, grader, feedback, most) in [
        ("built in", &Grader::english(), Feedback::new(), 0.025),
        (
            "built in, with a lexicon",
            &Grader::english(),
            Feedback::new().with_lexicon(&lexicon),
            0.044,
        ),
        ("trained", &trained, Feedback::new(), 0.025),
    ] {
        let is_flagged = |word: &&Word| {
            !feedback
                .flagged(word, &grader.grade(word).unwrap())
                .is_empty()
        };
        let count = |chosen: fn(f64) -> bool| {
            let words: Vec<&Word> = study
                .test
                .iter()
                .filter(|example| chosen(example.score()))
                .map(Example::word)
                .collect();
            let flagged = words.iter().copied().filter(is_flagged).count();
            (flagged, words.len(), flagged as f64 / words.len() as f64)
        };
        let (perfect, bad) = (count(|score| score == 1.0), count(|score| score >= 2.5));
        println!(
            "feedback, {name}: perfect words flagged {perfect:.3?}, grades 3 and 4 caught {bad:.3?}"
        );
        assert!(perfect.2 <= most && bad.2 > 0.28);
    }
}

#[test]
#[ignore = "needs the real data"]
fn accents_with_the_built_in_model() {
    let all = json(&["grade", &data("accents/words.csv"), "--notation", "ipa"]);
    let likeness = column("accents/speakers.csv", "speaker", "nativelikeness");
    let pair = |speaker: &serde_json::Value| {
        (
            speaker["score"].as_f64().unwrap(),
            likeness[speaker["speaker"].as_str().unwrap()],
        )
    };
    let (scores, likeness): (Vec<f64>, Vec<f64>) =
        all["speakers"].as_array().unwrap().iter().map(pair).unzip();
    let rho = Correlation::spearman(&scores, &likeness).unwrap();
    println!(
        "accents: Spearman {:.3} {} over {} speakers",
        rho.r(),
        rho.interval(),
        scores.len()
    );
    assert!(-rho.r() >= 0.767);
}

#[test]
#[ignore = "needs the real data"]
fn agreed_and_named_errors_with_the_built_in_model() {
    let (files, grader) = (imported(), Grader::english());
    let bias = |examples: &[&Example]| {
        let mean = |score: &dyn Fn(&Example) -> f64| {
            examples.iter().map(|own| score(own)).sum::<f64>() / examples.len() as f64
        };
        let (ours, experts) = (
            mean(&|own| grader.grade(own.word()).unwrap().score),
            mean(&Example::score),
        );
        println!(
            "    mean {ours:.2} against the experts' {experts:.2}, over {} words",
            examples.len()
        );
        ours - experts
    };
    let agreed = load_from(&files.path("agreed"), false).0;
    let [(r, kappa), ..] =
        ContextLevel::ALL.map(|level| measure("agreed, built in", &grader, &agreed.test, level));
    let wrong = agreed
        .test
        .iter()
        .filter(|own| own.word().is_mispronounced(&grader.comparer()));
    assert!(bias(&Vec::from_iter(wrong)).abs() <= 0.15 && r >= 0.83 && kappa >= 0.77);

    // Our copy names errors of training speakers only. The fit sees those words, and not the names.
    println!("words whose wrong phones are all named");
    let named = load_from(&files.path("named"), false).0;
    let has_unknown = |own: &Example| own.word().heard().best().contains(&Segment::UNRECOGNISABLE);
    let pairs = named.train.iter().zip(&agreed.train);
    let named = pairs.filter(|(named, agreed)| has_unknown(agreed) && !has_unknown(named));
    assert!(bias(&Vec::from_iter(named.map(|pair| pair.0))).abs() <= 0.3);
}

#[test]
#[ignore = "needs the real data"]
fn the_documented_commands_make_the_built_in_model() {
    let files = imported();
    let [words, ratings, out] =
        ["agreed/words.csv", "agreed/ratings.csv", "english.json"].map(|name| files.path(name));
    run(&[
        "train",
        &words,
        &ratings,
        "--consensus",
        "mean",
        "--agreed",
        "--out",
        &out,
    ])
    .unwrap();

    // Another platform's logarithms can differ in the last bit, and so move a weight by one step.
    let made = capt_examples::model_file::read_grader(Some(out.as_ref())).unwrap();
    for example in load("recognised", true).0.train {
        let [made, built_in] =
            [&made, &Grader::english()].map(|grader| grader.grade(example.word()).unwrap().score);
        assert!(
            (made - built_in).abs() < 0.01,
            "{made} against {built_in} for {:?}",
            example.word()
        );
    }
}
