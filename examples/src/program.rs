//! What every program's `main` does around its command.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::{ExitCode, Termination};

use anyhow::Result;
use clap::Parser;

use crate::output::plain;

/// Parses the arguments and runs a command on buffered standard output.
///
/// The command returns `()` or its own [`ExitCode`]. An error is printed and exits with 1, wrong
/// arguments exit with 2, and a reader that closes the pipe early, as `head` does, is no error.
///
/// ```no_run
/// # use std::{io::Write, process::ExitCode};
/// #[derive(clap::Parser)]
/// struct Args {}
///
/// fn run(_args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
///     Ok(writeln!(out, "done")?)
/// }
///
/// fn main() -> ExitCode {
///     capt_examples::program::main(run)
/// }
/// ```
pub fn main<A: Parser, T: Termination>(
    command: impl FnOnce(&A, &mut dyn Write) -> Result<T>,
) -> ExitCode {
    let args = A::parse();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = command(&args, &mut out);
    let flushed = out.flush();
    match result.and_then(|outcome| Ok(flushed.map(|()| outcome)?)) {
        Ok(outcome) => outcome.report(),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Prints a remark on standard error, where it does not disturb `--json`.
pub fn note(message: impl Display) {
    tell("note", message);
}

fn tell(kind: &str, message: impl Display) {
    // With standard error closed there is nowhere left to report to.
    let _ = writeln!(io::stderr(), "{kind}: {}", plain(&message.to_string()));
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
