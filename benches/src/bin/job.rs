//! Our side of `benches/compare`: does one thing in a process of its own and prints JSON.
//!
//! ```text
//! job list                                 every job's standard size and unit
//! job time   NAME SIZE DICTIONARY          the median of several runs
//! job export NAME SIZE DICTIONARY FOLDER   the same, then input and answer go to FOLDER
//! job check  NAME SIZE DICTIONARY          the same, then a fingerprint of the answer
//! job once   NAME SIZE DICTIONARY          one run
//! job files  UNIT SIZE DICTIONARY FOLDER   an example program's input goes to FOLDER
//! ```

use std::time::Instant;

use anyhow::{Context, Result, bail};
use capt_benches::arrays::Arrays;
use capt_benches::inputs::files;
use capt_benches::inputs::words::Dictionary;
use capt_benches::jobs::{self, Work};
use cpu_time::ProcessTime;
use serde_json::{Value, json};

/// As on the Python side: at least this many runs, and more until this many seconds have passed.
const RUNS: usize = 3;
const BUDGET: f64 = 1.0;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let found = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list"] => jobs::all()
            .map(|job| (job.name, json!([job.size, job.unit])))
            .collect(),
        ["time", name, size, words] => time(&*prepare(name, size, words)?, RUNS, BUDGET)?,
        ["once", name, size, words] => time(&*prepare(name, size, words)?, 1, 0.0)?,
        ["export", name, size, words, folder] => {
            let work = prepare(name, size, words)?;
            let times = time(&*work, RUNS, BUDGET)?;
            work.export(&Arrays(folder.into()))?;
            times
        }
        ["check", name, size, words] => {
            let work = prepare(name, size, words)?;
            let mut times = time(&*work, RUNS, BUDGET)?;
            times["fingerprint"] = work.fingerprint()?.into();
            times
        }
        ["files", unit, size, words, folder] => {
            return files::write(unit, size.parse()?, &dictionary(words)?, folder.as_ref());
        }
        _ => bail!("this program is run by benches/compare"),
    };
    println!("{found}");
    Ok(())
}

fn dictionary(path: &str) -> Result<Dictionary> {
    let text = std::fs::read_to_string(path).with_context(|| format!("reading {path}"))?;
    Dictionary::from_lines(&text).context("the dictionary is empty")
}

fn prepare(name: &str, size: &str, words: &str) -> Result<Box<dyn Work>> {
    let job = jobs::all().find(|job| job.name == name);
    let job = job.with_context(|| format!("there is no job named {name}"))?;
    (job.prepare)(size.parse()?, &dictionary(words)?)
}

/// The median CPU time and the median time on the clock.
fn time(work: &dyn Work, runs: usize, budget: f64) -> Result<Value> {
    let (mut cpu, mut clock, mut spent) = (Vec::new(), Vec::new(), 0.0);
    while cpu.len() < runs || spent < budget {
        let (began, start) = (Instant::now(), ProcessTime::try_now()?);
        work.run()?;
        let seconds = start.try_elapsed()?.as_secs_f64();
        clock.push(began.elapsed().as_secs_f64());
        cpu.push(seconds);
        spent += seconds;
    }
    Ok(json!({ "seconds": median(cpu), "clock_seconds": median(clock) }))
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}
