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
/// arguments exit with 2, and a reader that closes the pipe early, as `head` does, changes nothing.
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
    let mut out = BufWriter::with_capacity(1 << 16, UntilClosed(io::stdout().lock()));
    let result = command(&args, &mut out);
    let flushed = out.flush();
    match result.and_then(|outcome| Ok(flushed.map(|()| outcome)?)) {
        Ok(outcome) => outcome.report(),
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

/// Output that is dropped once its reader has gone, so that the command still ends with its own status.
struct UntilClosed<W>(W);

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(instead),
        other => other,
    }
}

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::grade;

    #[test]
    fn a_closed_pipe_does_not_change_the_exit_status() {
        for (heard, status) in [("S", ExitCode::SUCCESS), ("Q9", ExitCode::FAILURE)] {
            let table = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&table, format!("canonical,heard\nS,S\nS,{heard}\n")).unwrap();
            let args = grade::Args::parse_from(["grade", table.path().to_str().unwrap()]);
            let (_, closed) = io::pipe().unwrap();
            assert_eq!(grade::run(&args, &mut UntilClosed(closed)).unwrap(), status);
        }
    }
}
