//! What `grade` and `listen` share: grading a table, and showing the result as text, JSON or a page.

mod job;
mod json;
mod page;
mod sheet;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::program::note;
use crate::report::check_page;
pub(crate) use job::Job;
pub(crate) use page::Sounds;
pub(crate) use sheet::Sheet;

const NO_ATTEMPT: &str = "No attempt at the prompt was heard: only silence, noise or other words.";

/// `--top`, `--json` and `--report`.
#[derive(Debug, Args)]
pub(crate) struct OutputOptions {
    /// The most priorities to give
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Save the page that a learner would see
    #[arg(long, value_name = "R.html")]
    report: Option<PathBuf>,
}

impl OutputOptions {
    /// Refuses a page that cannot be saved, before the work is done.
    pub fn check(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        match &self.report {
            Some(path) => check_page(path, inputs),
            None => Ok(()),
        }
    }

    /// Prints the sheet and saves its page. The status is a failure if a row could not be graded.
    pub fn write(
        &self,
        sheet: &Sheet,
        job: &Job,
        sounds: &Sounds,
        out: &mut dyn Write,
    ) -> Result<ExitCode> {
        if let Some(path) = &self.report {
            page::build(sheet, &job.feedback, sounds).save(path)?;
        }
        if self.json {
            json::write(sheet, job.model, job.context, &job.feedback, out)?;
        } else {
            text::write(sheet, sheet::own_scale(job.model), &job.feedback, out)?;
        }
        let mut unread = sheet.unread();
        let Some(first) = unread.next() else {
            return Ok(ExitCode::SUCCESS);
        };
        note(format_args!(
            "{} row(s) could not be graded; the first: {first}",
            1 + unread.count()
        ));
        Ok(ExitCode::FAILURE)
    }
}
