//! Our side of `benches/compare`: runs one job in a process of its own and prints JSON.
//!
//! ```text
//! job time NAME DICTIONARY FOLDER   the best of several runs; input and answer go to FOLDER
//! job once NAME DICTIONARY SIZE     one run, on an input of that size
//! ```

use std::time::Duration;

use anyhow::{Context, Result, bail};
use capt_benches::arrays::Arrays;
use capt_benches::inputs::words::Dictionary;
use capt_benches::jobs::{JOBS, Job, prepare};
use cpu_time::ProcessTime;

/// As on the Python side: at least this many runs, and more until this much time has passed.
const RUNS: usize = 3;
const BUDGET: Duration = Duration::from_secs(1);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, name, dictionary, last] = &arguments[..] else {
        bail!("this program is run by benches/compare");
    };
    let text =
        std::fs::read_to_string(dictionary).with_context(|| format!("reading {dictionary}"))?;
    let dictionary = Dictionary::from_lines(&text).context("the dictionary is empty")?;
    let (size, times) = match mode.as_str() {
        "time" => {
            let &(_, size) = JOBS
                .iter()
                .find(|job| job.0 == name)
                .context("no such job")?;
            let job = prepare(name, size, &dictionary)?;
            let mut times = Vec::new();
            while times.len() < RUNS || times.iter().sum::<Duration>() < BUDGET {
                times.push(time(&*job)?);
            }
            job.export(&Arrays(last.into()))?;
            (size, times)
        }
        "once" => {
            let size = last.parse()?;
            (size, vec![time(&*prepare(name, size, &dictionary)?)?])
        }
        _ => bail!("there is no mode named {mode}"),
    };
    let seconds = times.iter().min().map(Duration::as_secs_f64);
    let first = times.first().map(Duration::as_secs_f64);
    println!(
        "{}",
        serde_json::json!({ "size": size, "seconds": seconds, "first_seconds": first })
    );
    Ok(())
}

fn time(job: &dyn Job) -> Result<Duration> {
    let start = ProcessTime::try_now()?;
    job.time()?;
    Ok(start.try_elapsed()?)
}
