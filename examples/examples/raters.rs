//! Judges raters, and gives each item a consensus of its ratings.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::raters::run)
}
