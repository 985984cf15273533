//! The `listen` program on the shipped recording, saved in many ways.
//!
//! The five experts of speechocean762 gave *shut* 3 of 10 and *breath* 5, and the other words more than 6.
//! In both they faulted the vowel.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use capt_examples::commands::{grade, listen};
use capt_examples::wav::Wav;
use clap::Parser;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tempfile::TempDir;

const PROMPT: &str = "I shut my eyes for one breath.";
const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/listen");

fn run(arguments: &[&str]) -> Result<(String, ExitCode)> {
    let mut out = Vec::new();
    let status = listen::run(
        &Parser::try_parse_from([&["listen"], arguments].concat())?,
        &mut out,
    )?;
    Ok((String::from_utf8(out)?, status))
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&run(&[arguments, &["--json"]].concat()).unwrap().0).unwrap()
}

fn failure(arguments: &[&str]) -> String {
    format!("{:#}", run(arguments).unwrap_err())
}

fn learner() -> Vec<f32> {
    Wav::open(&Path::new(SHIPPED).join("learner.wav"))
        .unwrap()
        .mono()
        .unwrap()
}

fn words(graded: &Value) -> &[Value] {
    graded["words"].as_array().unwrap()
}

fn flagged(graded: &Value) -> Vec<&str> {
    let flagged = words(graded).iter().filter(|word| word["flagged"] == true);
    flagged.map(|word| word["word"].as_str().unwrap()).collect()
}

/// The worst word is flagged, and none that the experts passed.
#[track_caller]
fn assert_faulted(graded: &Value) {
    let flagged = flagged(graded);
    assert!(
        matches!(flagged[..], ["shut"] | ["shut", "breath"]),
        "{flagged:?}"
    );
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// In 32-bit floats, with the channels' samples in turn.
    fn record(&self, name: &str, samples: &[f32], rate: u32, channels: u32) -> String {
        let (bytes, tag) = (4 * samples.len() as u32, |text: &[u8; 4]| {
            u32::from_le_bytes(*text)
        });
        let riff = [tag(b"RIFF"), 36 + bytes, tag(b"WAVE"), tag(b"fmt "), 16];
        let format = [
            3 | channels << 16,
            rate,
            4 * channels * rate,
            (4 * channels) | 32 << 16,
        ];
        let all = riff.into_iter().chain(format).chain([tag(b"data"), bytes]);
        let all = all.chain(samples.iter().map(|own| own.to_bits()));
        self.write(name, Vec::from_iter(all.flat_map(u32::to_le_bytes)))
    }
}

#[test]
#[ignore = "needs the acoustic model"]
fn the_shipped_learner_is_faulted_as_by_the_experts() {
    let graded = json(&[]);
    let mut worst = words(&graded).to_vec();
    worst.sort_by(|a, b| {
        b["score"]
            .as_f64()
            .partial_cmp(&a["score"].as_f64())
            .unwrap()
    });
    assert_eq!([&worst[0]["word"], &worst[1]["word"]], ["shut", "breath"]);
    assert_faulted(&graded);
    assert_eq!(graded["feedback"][0]["target"], "ah");
    assert!(run(&[]).unwrap().0.contains("Practise first:"));
}

#[test]
#[ignore = "needs the acoustic model"]
fn rate_channels_loudness_and_silence_make_little_difference() {
    let (folder, samples, clean) = (Folder::new(), learner(), json(&[]));
    let between =
        |pair: &[f32]| [0.0, 1.0, 2.0].map(|step| pair[0] + (pair[1] - pair[0]) * step / 3.0);
    let stereo = Vec::from_iter(
        samples
            .windows(2)
            .flat_map(between)
            .flat_map(|own| [own, 0.0]),
    );
    let quiet = Vec::from_iter(samples.iter().map(|own| own * 1e-4 + 1e-3));
    let late = [vec![0.0; 160_000], samples, vec![0.0; 80_000]].concat();
    for (path, delay) in [
        (folder.record("stereo.wav", &stereo, 48_000, 2), 0.0),
        (folder.record("quiet.wav", &quiet, 16_000, 1), 0.0),
        (folder.record("late.wav", &late, 16_000, 1), 10.0),
    ] {
        let graded = json(&[&path, "--text", PROMPT]);
        assert_faulted(&graded);
        for (found, expected) in words(&graded).iter().zip(words(&clean)) {
            let gap = |key: &str| found[key].as_f64().unwrap() - expected[key].as_f64().unwrap();
            assert!(
                gap("score").abs() < 0.5 && (gap("start_s") - delay).abs() < 0.07,
                "{path}: {found}"
            );
        }
    }
}

#[test]
#[ignore = "needs the acoustic model"]
fn a_minute_of_speech_keeps_its_words_and_times() {
    let (folder, samples) = (Folder::new(), learner());
    let path = folder.record("long.wav", &samples.repeat(15), 16_000, 1);
    let graded = json(&[&path, "--text", &[PROMPT; 15].join(" ")]);
    let seconds = samples.len() as f64 / 16_000.0;
    for (index, word) in words(&graded).iter().enumerate() {
        assert_eq!(
            (word["start_s"].as_f64().unwrap() / seconds) as usize,
            index / 7,
            "{word}"
        );
    }
    assert_eq!(
        flagged(&graded)
            .iter()
            .filter(|&&own| own == "shut")
            .count(),
        15
    );
}

#[test]
#[ignore = "needs the acoustic model"]
fn silence_noise_and_another_sentence_are_no_attempt() {
    let (folder, mut rng) = (Folder::new(), rand_pcg::Pcg64::seed_from_u64(1));
    let noise = Vec::from_iter((0..48_000).map(|_| rng.random_range(-0.3..0.3)));
    let hum = Vec::from_iter((0..48_000).map(|at| (at as f32 / 50.0).sin()));
    for (samples, text) in [
        (vec![], PROMPT),
        (vec![0.0; 48_000], PROMPT),
        (vec![0.0; 48_000], "a"),
        (noise.clone(), PROMPT),
        (noise, "see"),
        (hum, "moon"),
        (learner(), "The children played football in the garden."),
        (learner(), "Kangaroo"),
    ] {
        let path = folder.record("take.wav", &samples, 16_000, 1);
        let graded = json(&[&path, "--text", text]);
        assert_eq!(graded["utterances"][0]["on_prompt"], false, "{text}");
        assert_eq!(
            [&graded["score"], &graded["feedback"]],
            [&Value::Null, &json!([])]
        );
        let is_withheld = |word: &Value| word["score"].is_null() && word["reason"] == "no attempt";
        assert!(words(&graded).iter().all(is_withheld), "{text}");
    }
}

#[test]
#[ignore = "needs the acoustic model"]
fn a_damaged_file_is_named_and_the_rest_are_graded() {
    let folder = Folder::new();
    folder.write("damaged.wav", "RIFF");
    folder.record("nan.wav", &[0.0, f32::NAN], 16_000, 1);
    folder.record("good.wav", &learner(), 16_000, 1);
    let rows = ["damaged", "nan", "absent", "good"].map(|name| format!("{name},{PROMPT}\n"));
    let table = folder.write("t.csv", format!("utterance,text\n{}", rows.concat()));
    let (out, status) = run(&[&table, "--audio", &folder.path(""), "--json"]).unwrap();
    let graded: Value = serde_json::from_str(&out).unwrap();
    let causes = [
        "damaged.wav: it is not an intact WAV",
        "nan.wav: sample 1 is not a number",
        "absent.wav",
    ];
    for (word, cause) in words(&graded).iter().zip(causes) {
        assert!(word["error"].as_str().unwrap().contains(cause), "{word}");
    }
    assert_faulted(&graded);
    assert_eq!(status, ExitCode::FAILURE);
}

#[test]
#[ignore = "needs the acoustic model"]
fn saved_posteriors_give_grade_the_same_words() {
    let folder = Folder::new();
    let rows = "u,I,AY\nu,shut,SH AH T\nu,my,M AY\nu,eyes,AY Z\nu,for,F AO | F AO R\nu,one,W AH N\nu,breath,B R EH TH\n";
    let table = folder.write("t.csv", format!("utterance,word,canonical\n{rows}"));
    folder.record("u.wav", &learner(), 16_000, 1);
    let (audio, saved) = (folder.path(""), folder.path("saved"));
    let heard = json(&[&table, "--audio", &audio, "--save-posteriors", &saved]);
    let (model, mut out) = (format!("{SHIPPED}/grader.json"), Vec::new());
    let line = [
        "grade",
        &table,
        "--posteriors",
        &saved,
        "--model",
        &model,
        "--json",
    ];
    let status = grade::run(&Parser::parse_from(line), &mut out).unwrap();
    assert_eq!(status, ExitCode::SUCCESS);
    let graded: Value = serde_json::from_slice(&out).unwrap();
    assert_eq!(words(&heard).len(), words(&graded).len());
    for (heard, graded) in words(&heard).iter().zip(words(&graded)) {
        let gap = |key: &str| heard[key].as_f64().unwrap() - graded[key].as_f64().unwrap();
        assert!(
            gap("score").abs() < 1e-6 && gap("start_s") == 0.0,
            "{heard}"
        );
    }
    assert_faulted(&heard);

    let theirs = folder.write("u.npy", "another recogniser's");
    let error = failure(&[&table, "--audio", &audio, "--save-posteriors", &audio]);
    assert!(error.contains("another recogniser's output"), "{error}");
    assert_eq!(fs::read(theirs).unwrap(), b"another recogniser's");
}

#[test]
#[ignore = "needs the acoustic model"]
fn the_page_holds_the_sound_and_a_button_for_each_word() {
    let folder = Folder::new();
    json(&["--report", &folder.path("r.html")]);
    let page = fs::read_to_string(folder.path("r.html")).unwrap();
    for word in PROMPT.trim_end_matches('.').split(' ') {
        assert!(
            page.contains(&format!("aria-label=\"Play {word}\"")),
            "{word}"
        );
    }
    // Base 64 takes four letters for three bytes, and a sample has two bytes.
    let sound = page
        .split("data-samples=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert_eq!(sound.len(), (2 * learner().len()).div_ceil(3) * 4);
    assert!(!page.contains("http") && !page.contains("src="));
}

#[test]
fn bad_input_is_refused_before_the_model_is_needed() {
    let folder = Folder::new();
    let (good, text) = (
        folder.record("good.wav", &[0.0; 800], 16_000, 1),
        folder.write("a.wav", "text"),
    );
    let (slow, long) = (
        folder.record("slow.wav", &[0.0; 800], 100, 1),
        folder.record("long.wav", &vec![0.0; 4000 * 60 * 31], 4000, 1),
    );
    let cut = folder.write(
        "cut.wav",
        &fs::read(format!("{SHIPPED}/learner.wav")).unwrap()[..50_044],
    );
    let nowhere = folder.path("nowhere");
    for (arguments, cause) in [
        (&[&*good][..], "give --text for a recording"),
        (
            &[&text, "--text", "a"],
            "a.wav: it is not an intact WAV file",
        ),
        (
            &[&cut, "--text", "a"],
            "cut.wav: it is cut short, with 50000 of its 119040 bytes",
        ),
        (&[&slow, "--text", "a"], "it has 100 samples a second"),
        (&[&long, "--text", "a"], "31.0 minutes, and the limit is 30"),
        (&[&text, "--audio", &nowhere], "nowhere is no folder"),
        (
            &[&good, "--text", "a", "--acoustic-model", &nowhere],
            "there is no",
        ),
        (&[&good, "--text", "a", "--report", &good], "also an input"),
        (&[&good, "--text", "a", "--report", &slow], "is no report"),
    ] {
        let error = failure(arguments);
        assert!(error.contains(cause), "{error}");
    }
}
