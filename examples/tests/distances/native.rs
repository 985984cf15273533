//! Tables measured in real speech. The check of loudness and sample rate needs `sox`.

use std::fs;
use std::path::Path;
use std::process::Command;

use capt_examples::commands::distances::segments::Segments;
use capt_examples::real_data;
use phono_rules::Notation;

use crate::{Matrix, run};

pub fn segments() -> String {
    real_data::path("native/segments.csv").display().to_string()
}

#[test]
#[ignore = "needs real data"]
fn the_documented_command_reproduces_the_built_in_table() {
    let folder = tempfile::tempdir().unwrap();
    let csv = folder.path().join("table.csv");
    run(&[&segments(), "--csv", csv.to_str().unwrap()]).unwrap();
    let found = fs::read_to_string(csv).unwrap();
    let expected = include_str!("../../../crates/perceptual-distance/data/american-english.csv");
    let [found, expected] = [&found, expected]
        .map(|text| Vec::from_iter(text.lines().flat_map(|line| line.split(','))));
    assert_eq!(found.len(), expected.len());
    let differing = Vec::from_iter(found.iter().zip(&expected).filter(|(a, b)| a != b));
    println!(
        "{} of {} cells differ from the built-in table",
        differing.len(),
        found.len()
    );
    for (found, expected) in differing {
        // Another processor's FFT may round the last of the four decimals the other way.
        let [a, b] = [found, expected].map(|cell| cell.parse::<f64>().unwrap());
        assert!((a - b).abs() < 1.5e-4, "{found} for {expected}");
    }
}

/// Copies the speech into `folder` through sox, and returns the new segments table.
fn convert(folder: &Path, format: &[&str], effects: &[&str]) -> String {
    let source = real_data::path("native/segments.csv");
    for file in Segments::read(&source, Notation::Arpabet).unwrap().files() {
        let target = folder.join(file.strip_prefix(source.parent().unwrap()).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        let mut sox = Command::new("sox");
        sox.args(["-R", "-V1"])
            .arg(file)
            .args(format)
            .arg(target)
            .args(effects);
        assert!(sox.status().expect("this check needs sox").success());
    }
    let table = folder.join("segments.csv");
    fs::write(&table, fs::read(source).unwrap()).unwrap();
    table.display().to_string()
}

#[test]
#[ignore = "needs real data"]
fn distances_barely_change_with_loudness_or_sample_rate() {
    let measure =
        |table: &str| ["default", "paper"].map(|method| Matrix::of(&[table, "--method", method]));
    let original = measure(&segments());
    println!("largest change in any distance: default, paper");
    let changes: [(_, &[&str], &[&str]); 3] = [
        (
            "40 dB softer, float",
            &["-e", "float", "-b", "32"],
            &["gain", "-40"],
        ),
        ("20 dB softer, 16-bit", &["-D"], &["gain", "-20"]),
        ("44.1 kHz, 16-bit", &[], &["gain", "-1", "rate", "44100"]),
    ];
    for (name, format, effects) in changes {
        let folder = tempfile::tempdir().unwrap();
        let changed = measure(&convert(folder.path(), format, effects));
        let found = [0, 1].map(|method| changed[method].largest_change(&original[method]));
        println!("{name:24} {found:.4?}");
        assert!(found.iter().all(|&change| change < 0.02), "{name}");
    }
}
