//! Every job of every crate, at its standard size and at a hundredth of it.
//!
//! `cargo bench -p capt-benches -- workerrank/` chooses by crate, job or size.

use std::cell::LazyCell;
use std::time::Duration;

use capt_benches::inputs::words::Dictionary;
use capt_benches::jobs::CRATES;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let dictionary = LazyCell::new(Dictionary::simulated);
    for (name, jobs) in CRATES {
        let mut group = criterion.benchmark_group(*name);
        group.sampling_mode(SamplingMode::Flat);
        for job in *jobs {
            // An unoptimised build only shows that the jobs run.
            let sizes = if cfg!(debug_assertions) { 1 } else { 2 };
            for size in [job.size / 100, job.size]
                .into_iter()
                .filter(|&size| size > 0)
                .take(sizes)
            {
                // A job that is filtered out never generates its input.
                let work = LazyCell::new(|| (job.prepare)(size, &dictionary).expect(job.name));
                group.throughput(Throughput::Elements(size as u64));
                group.bench_function(BenchmarkId::new(job.name, size), |bencher| {
                    let work = &*work;
                    bencher.iter(|| work.run().expect(job.name));
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
