//! Fitting the default predictor on listeners whose habits are known.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gradation_models::{
    ContextLevel, Error, Example, Fit, Grader, GraderParams, Method, RatingScale, predict_all,
};
use phono_rules::Comparer;

use crate::{assert_fails, assert_near, corpus, graded, rated, word};

fn score(grader: &Grader, canonical: &str, heard: &str) -> f64 {
    grader.grade(&word(canonical, heard)).unwrap().score
}

#[test]
fn it_learns_what_listeners_mind_and_carries_it_to_new_words() {
    for ratings in [[1.0, 4.0, 2.0], [1.0, 2.0, 4.0]] {
        let grader = GraderParams::new().fit(&corpus(ratings)).unwrap();
        for (heard, rating) in ["p ae t s", "p ae t", "p uw t s"].into_iter().zip(ratings) {
            assert_near(score(&grader, "p ae t s", heard), rating, 0.4);
        }
        let training = grader.training();
        assert_eq!(
            (training.words, training.mispronounced, training.speakers),
            (192, 128, 8)
        );
        let evidence = grader.grade(&word("b ae t s", "b uw t s")).unwrap().errors[0].evidence;
        assert_eq!((evidence.rule, evidence.pair, evidence.phone), (8, 64, 64));
    }
}

#[test]
fn the_order_of_the_examples_makes_no_difference() {
    let mut examples = corpus([1.0, 2.5, 3.7]);
    examples
        .extend([1.1, 2.3, 3.9].map(|rating| rated(word("sh ih p", "sh iy p"), &[rating, 2.0])));
    for method in Method::ALL {
        assert_eq!(
            method.fit(&examples).unwrap().to_json(),
            method.fit(examples.iter().rev()).unwrap().to_json(),
            "{method}"
        );
    }
}

#[test]
fn reversed_ratings_are_refused_until_the_scale_says_so() {
    let reversed = corpus([4.0, 2.0, 1.0]);
    for method in Method::ALL {
        assert!(
            matches!(
                method.fit(&reversed),
                Err(Error::Reversed { words: 192, .. })
            ),
            "{method}"
        );
    }
    assert_fails(
        GraderParams::adapting(&Grader::english()).fit(&reversed),
        "reversed",
    );

    let scale = RatingScale::new(4.0, 1.0).unwrap();
    let turn = |example: &Example| {
        Example::on_scale(
            example.word().clone(),
            example.ratings().map(|rating| rating.0),
            scale,
        )
        .unwrap()
    };
    let turned: Vec<_> = reversed.iter().map(turn).collect();
    assert_eq!(
        Method::Default.fit(&turned),
        Method::Default.fit(&corpus([1.0, 3.0, 4.0]))
    );
}

#[test]
fn reversed_ratings_are_refused_where_every_word_has_one_error() {
    let examples = |accented: f64, wrong: f64| {
        let pair = |start| {
            [("iy*", accented), ("aa", wrong)].map(|(vowel, rating)| {
                rated(
                    word(&format!("{start} iy m"), &format!("{start} {vowel} m")),
                    &[rating],
                )
            })
        };
        Vec::from_iter(
            ["b", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "t"]
                .into_iter()
                .flat_map(pair),
        )
    };
    assert!(Method::Maximum.fit(&examples(1.0, 4.0)).is_ok());
    assert_fails(Method::Maximum.fit(&examples(4.0, 1.0)), "reversed");
}

#[test]
fn adapting_follows_the_new_ratings_and_keeps_what_they_do_not_touch() {
    let adapted = GraderParams::adapting(&Grader::english())
        .fit(&corpus([1.0, 4.0, 2.0]))
        .unwrap();
    assert!(score(&adapted, "p ae t s", "p ae t") > score(&adapted, "p ae t s", "p uw t s") + 1.0);
    assert!(score(&adapted, "r ay s", "r* ay s") < score(&adapted, "r ay s", "l ay s"));
}

#[test]
fn ratings_that_the_errors_decide_completely_do_not_derail_the_fit() {
    let grader = GraderParams::new().fit(&corpus([1.0, 4.0, 4.0])).unwrap();
    assert_near(score(&grader, "b ae t s", "b ae t s"), 1.0, 0.1);
    assert_near(score(&grader, "b ae t s", "b ae t"), 4.0, 0.1);
}

#[test]
fn one_example_is_enough_to_fit() {
    let grader = GraderParams::new()
        .fit(&[rated(word("b ae d", "b ae t"), &[3.0])])
        .unwrap();
    assert!(score(&grader, "g uh d", "g uh d") < score(&grader, "g uh d", "g uh t"));
    assert_eq!(GraderParams::new().fit(&[]), Err(Error::NoExamples));
}

#[test]
fn a_recogniser_identifies_marked_phones_and_adds_no_errors_of_its_own() {
    let example =
        rated(word("th ih n", "<unk> ih n"), &[3.0]).with_recognised("s iy n".parse().unwrap());
    let grader = GraderParams::new().fit(&[example]).unwrap();
    let errors = grader.grade(&word("th ih n", "s iy n")).unwrap().errors;
    assert_eq!((errors[0].evidence.rule, errors[1].evidence.rule), (1, 0));
}

#[test]
fn a_corpus_gives_each_word_only_its_own_speaker_as_context() {
    let slip = |speaker| word("sh ih p", "sh iy p").with_speaker(speaker);
    let mut words = vec![slip("weak"), slip("strong"), slip("alone")];
    words.extend(vec![word("th r iy", "m ah g").with_speaker("weak"); 20]);
    words.extend(vec![word("th r iy", "th r iy").with_speaker("strong"); 20]);
    let predictions = predict_all(&Grader::english(), &words, ContextLevel::Speaker);
    let [weak, strong, alone] = [0, 1, 2].map(|index| predictions[index].clone().unwrap().score);
    assert!(strong < alone && alone < weak);
    assert_eq!(alone, graded(&words[2]).score);
}

#[test]
fn bad_ratings_are_named() {
    let word = || word("t uw", "t ah");
    assert_fails(
        Example::new(word(), [2.0, 5.0]),
        "the rating 5 is off the scale",
    );
    assert_fails(Example::new(word(), []), "at least one rating");
    assert_fails(rated(word(), &[2.0]).with_weights([-1.0]), "weight 0 is -1");
    assert_near(
        rated(word(), &[2.0, 4.0])
            .with_weights([3.0, 1.0])
            .unwrap()
            .score(),
        2.5,
        1e-12,
    );
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_makes_no_difference() {
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| Method::ALL.map(|method| method.fit(&corpus([1.0, 2.5, 3.5])).unwrap()))
    };
    assert_eq!(fit(1), fit(3));
}

/// The corpus, with each word's ratings taken from another word by lot.
fn shuffled(seed: u64) -> Vec<Example> {
    let examples = corpus([1.0, 3.0, 4.0]);
    let mut scores = Vec::from_iter(examples.iter().map(Example::score).enumerate());
    scores.sort_by_key(|(index, _)| {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((index, seed))
    });
    let rate = |(example, (_, score)): (&Example, _)| rated(example.word().clone(), &[score; 3]);
    examples.iter().zip(scores).map(rate).collect()
}

#[test]
fn ratings_that_are_shuffled_against_their_words_are_refused() {
    let adapting = GraderParams::adapting(&Grader::english());
    for seed in 0..3 {
        let examples = shuffled(seed);
        assert_fails(adapting.fit(&examples), "no better than a constant");
        assert_fails(
            adapting.clone().recognised().fit(&examples),
            "no better than a constant",
        );
        for method in Method::ALL {
            let found = method
                .with_comparer(Comparer::default())
                .fit_validated(&examples);
            assert!(matches!(found, Err(Error::Unrelated { .. })), "{method}");
        }
    }
    assert_fails(adapting.fit(&corpus([1.0; 3])), "do not follow the errors");
    for method in Method::ALL {
        let (params, examples) = (
            method.with_comparer(Comparer::default()),
            corpus([1.0, 3.0, 4.0]),
        );
        assert_eq!(
            params.fit_validated(&examples).unwrap(),
            params.fit(&examples).unwrap()
        );
    }
}

#[test]
fn ten_words_give_no_held_out_figure_and_move_a_model_only_a_little() {
    let base = Grader::english();
    // Even if every listener finds nothing wrong with any of them.
    for ratings in [[1.0, 2.0, 4.0], [1.0; 3]] {
        let again = |own: &Example| rated(own.word().clone(), &[own.score(); 5]);
        let examples = Vec::from_iter(corpus(ratings).iter().step_by(20).map(again));
        let adapted = GraderParams::adapting(&base).fit(&examples).unwrap();
        assert_eq!(adapted.training().held_out, [None; 3]);
        for (canonical, heard) in [
            ("k ae t", "k ae t"),
            ("k ae t", "d ao g"),
            ("th ih ng k", "s ih ng k"),
            ("dh ih s", "d ih s"),
        ] {
            assert_near(
                score(&adapted, canonical, heard),
                score(&base, canonical, heard),
                0.4,
            );
        }
    }
}
