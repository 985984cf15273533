//! The `evaluate`, `calibrate`, `diagnose`, `grade`, `import` and `train` programs, on small tables and on real data.

mod baselines;
mod diagnose;
mod evaluate;
mod grade;
mod grader_accuracy;
mod import;
mod learners;
mod page;
mod recogniser_accuracy;
mod recognisers;
mod saved_forms;
mod sheets;
mod untidy;

use anyhow::Result;
use capt_examples::commands;
use clap::Parser;
use serde_json::Value;
use tempfile::TempDir;

/// Runs a command line, and gives what it prints.
fn run(line: &[&str]) -> Result<String> {
    let mut out = Vec::new();
    match line[0] {
        "align" => _ = commands::align::run(&Parser::try_parse_from(line)?, &mut out)?,
        "calibrate" => commands::calibrate::run(&Parser::try_parse_from(line)?, &mut out)?,
        "evaluate" => commands::evaluate::run(&Parser::try_parse_from(line)?, &mut out)?,
        "diagnose" => commands::diagnose::run(&Parser::try_parse_from(line)?, &mut out)?,
        "grade" => _ = commands::grade::run(&Parser::try_parse_from(line)?, &mut out)?,
        "import" => commands::import::run(&Parser::try_parse_from(line)?, &mut out)?,
        "raters" => commands::raters::run(&Parser::try_parse_from(line)?, &mut out)?,
        "train" => commands::train::run(&Parser::try_parse_from(line)?, &mut out)?,
        _ => commands::distances::run(&Parser::try_parse_from(line)?, &mut out)?,
    }
    Ok(String::from_utf8(out)?)
}

fn json(line: &[&str]) -> Value {
    serde_json::from_str(&run(&[line, &["--json"]].concat()).unwrap()).unwrap()
}

fn assert_fails(result: Result<String>, message: &str) {
    let error = format!("{:#}", result.unwrap_err());
    assert!(error.contains(message), "{error}");
}

fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        found
            .as_f64()
            .is_some_and(|found| (found - expected).abs() <= tolerance),
        "{found} is not {expected}"
    );
}

/// A folder that lasts as long as a test.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }
}

fn data(file: &str) -> String {
    capt_examples::real_data::path(file).display().to_string()
}
