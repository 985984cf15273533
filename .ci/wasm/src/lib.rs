//! One lesson, from posteriors and from phones to exercises, for Node to call.

use std::ffi::{CString, c_char};

use capt_kit::prelude::*;
use serde_json::{Value, json};

/// All that an app would be sent.
pub fn lesson() -> Result<Value, Box<dyn std::error::Error>> {
    let tokens = ["<pad>", "aɪ", "θ", "s", "ɪ", "ŋ", "k", "oʊ"];
    let frames = [0, 1, 1, 0, 3, 3, 4, 0, 5, 6, 0, 3, 3, 7, 0];
    let logit = |heard, token| {
        if token == heard {
            9.0
        } else {
            (token % 3) as f32
        }
    };
    let logits = frames.map(|heard| std::array::from_fn::<_, 8, _>(|token| logit(heard, token)));
    let vocabulary = Vocabulary::new(tokens, Notation::Ipa)?;
    let posteriors = Posteriors::new(
        logits.as_flattened(),
        [frames.len(), tokens.len()],
        &vocabulary,
    )?;

    let (grader, lexicon) = (Grader::english(), Lexicon::english());
    let phones = Notation::Ipa.parse("də ˈɹaɪt ˈhoʊtɛl")?;
    let sentences = [
        GradedSentence::new(
            &grader,
            "I think so.",
            &lexicon,
            &posteriors,
            Background::Sentence,
        )?,
        grader.grade_sentence("The light hotel", &lexicon, phones)?,
    ];
    let mut progress = Progress::new();
    sentences.iter().for_each(|own| progress.add(own));
    let exercises = Exercises::new(&lexicon);
    let next = progress
        .priorities(3)
        .into_iter()
        .map(|own| json!([own.to_string(), exercises.exercise(&own, 3)]));
    Ok(json!({ "sentences": sentences, "progress": progress, "next": Vec::from_iter(next) }))
}

/// The lesson as JSON that ends in a zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn lesson_json() -> *mut c_char {
    let json = lesson().expect("the input is sound").to_string();
    CString::new(json)
        .expect("JSON has no zero byte")
        .into_raw()
}
