//! Writes our tables from a public corpus.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::import::run)
}
