//! A progress bar for long work.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// A bar on standard error. It shows only on a terminal, and is cleared when dropped.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    /// A bar for the work that `label` names.
    pub fn new(label: &str) -> Self {
        let style =
            ProgressStyle::with_template(&format!("{label} {{bar:30}} {{percent}}% {{elapsed}}"))
                .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            started: Instant::now(),
        }
    }

    /// Shows that `done` of `total` steps are done.
    pub fn set(&self, done: usize, total: usize) {
        if !self.bar.is_hidden() && self.started.elapsed() >= QUIET_TIME {
            self.bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }
}
