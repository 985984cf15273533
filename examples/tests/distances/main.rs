//! The `distances` program, on sounds made here and on real speech.

mod listeners;
mod native;
mod program;

use anyhow::Result;
use capt_examples::commands::distances::{self, Args};
use clap::Parser;
use serde_json::Value;

fn run(arguments: &[&str]) -> Result<String> {
    let args = Args::try_parse_from(["distances"].iter().chain(arguments))?;
    let mut out = Vec::new();
    distances::run(&args, &mut out)?;
    Ok(String::from_utf8(out)?)
}

/// What the program prints with `--json`.
struct Matrix {
    phones: Vec<String>,
    rows: Vec<Vec<Option<f64>>>,
    json: Value,
}

impl Matrix {
    fn of(arguments: &[&str]) -> Self {
        let json: Value =
            serde_json::from_str(&run(&[arguments, &["--json"]].concat()).unwrap()).unwrap();
        Self {
            phones: serde_json::from_value(json["phones"].clone()).unwrap(),
            rows: serde_json::from_value(json["matrix"].clone()).unwrap(),
            json,
        }
    }

    fn get(&self, a: &str, b: &str) -> Option<f64> {
        let index = |name| self.phones.iter().position(|phone| phone == name).unwrap();
        self.rows[index(a)][index(b)]
    }

    /// The greatest difference between a distance here and in `other`.
    fn largest_change(&self, other: &Self) -> f64 {
        assert_eq!(self.phones, other.phones);
        let pairs = self.rows.iter().flatten().zip(other.rows.iter().flatten());
        pairs
            .map(|(a, b)| (a.unwrap_or(-1.0) - b.unwrap_or(-1.0)).abs())
            .fold(0.0, f64::max)
    }
}
